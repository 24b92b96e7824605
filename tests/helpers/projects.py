import json
import re

from click.testing import CliRunner

from hygiene.cli import cli
from tests.helpers.support import NOW, Outcome, Repo

STALE = "# Notes\n\n- Helpers live in `src/util.py`.\n"
TRUE = STALE.replace("util", "tools")


def moved(root, memory=None):
    """A project in which src/util.py has become src/tools.py."""
    repo = Repo.create(root)
    repo.write("src/util.py", "def tidy():\n    pass\n")
    if memory:
        repo.write("CLAUDE.md", memory)
    repo.commit()
    repo.git("mv", "src/util.py", "src/tools.py")
    repo.commit("Rename", when="2026-06-01T12:00:00Z")
    return repo


def auto_memory(home, root, text, ran_in=None):
    folder = home / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root))
    (folder / "memory").mkdir(parents=True)
    (folder / "memory/MEMORY.md").write_text(text)
    if ran_in:
        (folder / "session.jsonl").write_text("not json\n" + json.dumps({"cwd": str(ran_in)}) + "\n")
    return folder / "memory/MEMORY.md"


def hygiene(*arguments, now=NOW):
    done = CliRunner().invoke(cli, [*map(str, arguments), "--now", now.isoformat()], catch_exceptions=False)
    return Outcome(done.exit_code, done.stdout, done.stderr)


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
