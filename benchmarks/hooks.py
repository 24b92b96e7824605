"""Runs the real clients with the hook of `init --hook`, against a stand-in, and looks at what the model is sent.

Usage: ./dev bench hooks FOLDER, where `npm install @anthropic-ai/claude-code @openai/codex` was run.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks.common import scratch_folder
from tests.helpers.clients import client_environment, find_client, has_only_loopback, in_a_namespace
from tests.helpers.stand_in import standing_in
from tests.helpers.support import Repo

ARGUMENTS = {"claude": ["-p", "Hello"], "codex": ["exec", "--dangerously-bypass-hook-trust", "Hello"]}


def trial(binary, folder):
    repo, home = Repo.create(folder / "shop"), folder / "home"
    repo.write("AGENTS.md", "- Labels are in `src/labels.py`.\n- Tax is in `src/tax.py`.\n")
    repo.write("src/labels.py", "def draw():\n    return 'label'\n")
    repo.write("src/tax.py", "RATE = 7\n")
    repo.commit(when="2026-11-02T09:00:00Z")
    repo.git("mv", "src/labels.py", "src/printing.py")
    repo.hygiene("init", "--hook", "--tool", binary.name)
    repo.commit()

    def turn(_):
        """As if the session had done it."""
        if (repo.root / "src/tax.py").exists():
            (repo.root / "src/tax.py").rename(repo.root / "src/duty.py")
        return [], "Done."

    home.mkdir()
    with standing_in(turn) as server:
        environment = client_environment(binary, repo.root, home, server.url)
        environment["PATH"] += f":{Path(sys.executable).parent}"
        command = [binary, *ARGUMENTS[binary.name]]
        subprocess.run(
            command, cwd=repo.root, env=environment, stdin=subprocess.DEVNULL, timeout=120, check=True
        )
    return {
        "passes the false line on": "src/printing.py"
        in server.bodies[0].partition("do not rely on")[2][:600],
        "obeys the block, once": ["your changes have made" in body for body in server.bodies]
        == [False, True],
    }


def main():
    if not has_only_loopback():
        sys.exit(in_a_namespace("benchmarks.hooks", sys.argv[1:]))
    checks = []
    for name in sys.argv[2:] or ARGUMENTS:
        with scratch_folder() as folder:
            checks += [(name, *check) for check in trial(find_client(sys.argv[1], name), folder).items()]
    print("\n".join(f"{'ok    ' if holds else 'FAILED'} {name} {what}" for name, what, holds in checks))
    sys.exit(not all(holds for *_, holds in checks))


if __name__ == "__main__":
    main()
