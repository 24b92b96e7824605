"""Text from a git-ignored file reaches no tracked file and no branch."""

import os
import re
from pathlib import Path

import pytest

from tests.helpers.support import Repo, codes, ops
from tests.layouts.native.helpers import FOLDER, INDEX, approve_all, markdown_files, notes, topic

WORD = "zanzibar"
LOCAL = ".claude/agent-memory-local/me"
RULE = f"- Ask the {WORD} team before touching the billing tables\n"

# What git ignores, the files, and the operations that approving everything applies.
CASES = {
    "repeat": ("CLAUDE.local.md", {"CLAUDE.local.md": RULE * 2}, ["dedupe"]),
    "ignored import": ("mine.md", {"CLAUDE.md": "@mine.md\n", "mine.md": RULE * 2}, ["dedupe"]),
    "index": (
        LOCAL,
        {f"{LOCAL}/MEMORY.md": f"- [{WORD}]({WORD}-gone.md)\n", f"{LOCAL}/{WORD}.md": topic(WORD)},
        ["reindex", "reindex"],
    ),
    "spill": (FOLDER, {INDEX: notes(210) + RULE}, ["spill"]),
    "ignored index": (INDEX, {INDEX: RULE, f"{FOLDER}/shared.md": topic("shared")}, ["reindex"]),
    "logs": ("memory/", {"SOUL.md": "Be brief.\n", f"memory/2026-01-05-{WORD}.md": RULE}, ["compact"]),
    "one log": (
        "memory/*-06*",
        {"memory/2026-01-05.md": "- A public day\n", f"memory/2026-01-06-{WORD}.md": RULE},
        ["compact", "compact"],
    ),
    "bank": ("memory-bank/", {"memory-bank/progress.md": RULE.replace("- ", "- 2026-01-05 ")}, ["compact"]),
    "rename": (
        "CLAUDE.local.md",
        {
            "CLAUDE.md": "- Start at src/old.py\n",
            "CLAUDE.local.md": f"- The {WORD} hack hides in src/old.py\n",
        },
        ["repoint", "repoint"],
    ),
}


def assert_unpublished(repo):
    repo.commit("Everything that git would take")
    objects = repo.git(
        "cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)"
    ).splitlines()
    assert WORD not in repo.git("show", *(line.split()[0] for line in objects)).lower()


def set_up(repo, ignored, files):
    repo.write(".gitignore", ignored + "\n")
    repo.write("src/old.py", "print()\n")
    for path, text in files.items():
        repo.write(path, text)
    repo.commit()
    repo.git("mv", "src/old.py", "src/new.py")
    repo.commit()


@pytest.mark.parametrize("case", CASES)
def test_no_operation_publishes_ignored_text(repo, case):
    ignored, files, applied = CASES[case]
    set_up(repo, ignored, files)
    before = markdown_files(repo)
    repo.hygiene("run", "--commit")
    assert ops(approve_all(repo), "applied") == applied
    repo.hygiene("run", "--apply", "--commit")
    assert_unpublished(repo)
    repo.hygiene("undo")
    assert markdown_files(repo) == before
    assert_unpublished(repo)


@pytest.mark.parametrize("keep", ["8080", "9090"])
def test_a_conflict_with_an_ignored_file_is_settled_privately(repo, keep):
    local = f"- The API listens on port 9090 (evidence: {WORD}.md)\n"
    set_up(
        repo, "CLAUDE.local.md", {"CLAUDE.md": "- The API listens on port 8080\n", "CLAUDE.local.md": local}
    )
    repo.hygiene("run")
    assert_unpublished(repo)
    repo.hygiene("approve", repo.proposal("resolve")["id"], "--keep", keep, "--by", "ana")
    assert not repo.check()["findings"]
    assert_unpublished(repo)


def test_a_rejection_is_private_too(repo):
    set_up(repo, "CLAUDE.local.md", {"CLAUDE.local.md": RULE * 2})
    repo.hygiene("reject", repo.proposal("dedupe")["id"], "--by", "ana", "--reason", f"{WORD} matters twice")
    assert not repo.check()["proposals"]
    assert_unpublished(repo)


@pytest.mark.parametrize(
    ("ignored", "files", "code"),
    [
        (INDEX, {INDEX: notes(210) + RULE}, "load-limit"),
        ("z*.md", {INDEX: "- Nothing yet to link\n", f"{FOLDER}/{WORD}.md": topic(WORD)}, "orphan"),
    ],
)
def test_nothing_is_proposed_that_would_publish(repo, ignored, files, code):
    set_up(repo, ignored, files)
    result = repo.json("run")
    assert (codes(result), result["proposals"]) == ([code], [])
    assert_unpublished(repo)


def test_tracked_text_is_not_spilled_into_an_ignored_folder(repo):
    set_up(repo, "memory/", {"SOUL.md": "Be brief.\n", "MEMORY.md": notes(30, width=1000)})
    approve_all(repo)
    assert "OPS-20" in repo.read("MEMORY-more.md")


@pytest.fixture
def auto_memory(repo):
    set_up(repo, "", {"CLAUDE.md": "- Format before you commit\n"})
    name = re.sub("[^A-Za-z0-9]", "-", str(repo.root.resolve()))
    folder = Repo(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", name, "memory"))
    folder.write(
        "MEMORY.md", f"- [Gone]({WORD}-gone.md)\n- The {WORD} hack hides in src/old.py\n" + notes(210)
    )
    folder.write(f"{WORD}.md", topic(WORD))
    return folder


def test_the_auto_memory_is_not_looked_at_unasked(repo, auto_memory):
    for result in (repo.check(), repo.json("init")):
        assert "init --claude-memory" in " ".join(result["notices"])
    assert not repo.check()["findings"]


def test_the_auto_memory_once_opted_in_is_kept_privately(repo, auto_memory):
    before = auto_memory.files()
    repo.hygiene("init", "--claude-memory")
    result = repo.json("run", "--commit")
    assert codes(result) == ["dead-evidence", "dead-link", "load-limit", "orphan"]
    assert ops(approve_all(repo), "applied") == ["reindex", "repoint", "spill"]
    assert auto_memory.read("MEMORY.md").startswith(f"- The {WORD} hack hides in src/new.py\n")
    assert auto_memory.files().keys() == {"MEMORY.md", "MEMORY-more.md", f"{WORD}.md"}
    assert_unpublished(repo)
    assert str(auto_memory.root) not in repo.git("log", "--all", "-p")
    repo.hygiene("undo")
    assert auto_memory.files() == before
