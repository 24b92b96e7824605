"""No state of the cache changes a result, whatever happens to the project."""

import random
import shutil
import time

import pytest

from hygiene.cache import load, store
from tests.claims.helpers import change
from tests.helpers.support import Repo, later

MEMORY = """# Notes

- Refunds are in `src/pay.py`, in `send_refund`.
- We use Node 20.
- See [the guide](docs/guide.md#set-up), and `build/out.js`.
- Run `make lint`.
- Always use pnpm.
"""
FILES = {
    "CLAUDE.md": MEMORY,
    "src/pay.py": "def send_refund():\n    return 1\n",
    "build/out.js": "out()\n",
    "docs/guide.md": "# Guide\n\n## Set up\n",
    "Makefile": "lint:\n\truff check\n",
    ".nvmrc": "20\n",
    ".gitignore": "CLAUDE.local.md\n",
}


def toggle(path, text):
    def step(repo):
        if (repo.root / path).exists() and repo.read(path) == text:
            repo.write(path, FILES[path]) if path in FILES else (repo.root / path).unlink()
        else:
            repo.write(path, text)

    return step


def remove(path):
    return lambda repo: (repo.root / path).unlink(missing_ok=True)


STEPS = [
    toggle("src/pay.py", "def post_refund():\n    return 1\n"),
    toggle("docs/guide.md", "# Guide\n\n## Set in\n"),
    toggle("Makefile", "test:\n\truff check\n"),
    toggle(".nvmrc", "22\n"),
    toggle("CLAUDE.md", MEMORY + "- Never use pnpm.\n"),
    toggle("CLAUDE.md", MEMORY.replace("Always", "Mostly")),
    toggle("CLAUDE.local.md", "- See [mine](gone.md).\n"),
    toggle("memory-hygiene.yaml", "findings: [{code: dead-link, severity: error}]\n"),
    toggle(".git/info/exclude", "build/\n"),
    remove("build/out.js"),
    lambda repo: repo.git("add", "-A"),
    lambda repo: repo.git("checkout", "-qf", "--detach", "main"),
    lambda repo: repo.git("update-index", "--assume-unchanged", "Makefile"),
    *[lambda repo: repo.commit()] * 4,
]


def damaged(folder, chance, foreign):
    for file in folder.iterdir():
        data = bytearray(file.read_bytes() or b"x")
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        file.write_bytes(data[: chance.choice([None, len(data) // 2])])


def from_elsewhere(folder, chance, foreign):
    shutil.copytree(foreign, folder, dirs_exist_ok=True)


def of_another_version(folder, chance, foreign):
    for file in folder.glob("results-*"):
        store(str(file), b"1\n" + load(str(file)).partition(b"\n")[2].replace(b"false", b"true"))


def unwritable(folder, chance, foreign):
    """Modes do not hold root back, but a folder in a file's place does."""
    for file in folder.iterdir():
        file.unlink()
        file.mkdir()


def warm(folder, chance, foreign):
    pass


def project(root, files=FILES):
    change(repo := Repo.create(root), files)
    (root / ".git/info").mkdir(exist_ok=True)
    return repo


@pytest.mark.parametrize("seed", range(5))
def test_results_are_equal_with_any_cache(tmp_path, seed):
    chance, repo = random.Random(seed), project(tmp_path / "ours")
    other = project(tmp_path / "other", FILES | {".nvmrc": "18\n"})
    other.process("check", "--json")
    folder, aside, answers = repo.root / ".git/hygiene-cache", tmp_path / "aside", set()
    states = [warm] * 8 + [damaged, from_elsewhere, of_another_version, unwritable]
    for number, state in enumerate(chance.sample(states, len(states))):
        for step in chance.sample(STEPS, chance.choice([0, 1, 1, 2, 3])):
            step(repo)
        folder.mkdir(exist_ok=True)
        state(folder, chance, other.root / ".git/hygiene-cache")
        time.sleep(0.03)  # A file that has only just changed is not trusted.
        cached = repo.process("check", "--json", now=later(minutes=number))
        shutil.rmtree(aside, ignore_errors=True)
        folder.rename(aside)
        assert cached == repo.hygiene("check", "--json", now=later(minutes=number), code=None)
        shutil.rmtree(folder, ignore_errors=True)
        if state is not unwritable:
            aside.rename(folder)
        answers.add(tuple(finding["message"] for finding in cached.json["findings"]))
    assert len(answers) > 1
