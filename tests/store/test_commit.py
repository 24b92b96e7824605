"""`--commit` takes a removal together with its archive and records, or leaves the index as it was."""

import pytest

from tests.helpers.scenarios import CONTINUITY, ledger
from tests.helpers.support import Repo, later
from tests.helpers.tiers import OLD, applying


def undone_in_a_clone(repo, tmp_path, *command):
    clone = Repo.clone(repo.root, tmp_path / "clone")
    clone.hygiene(*command, now=later(days=20))
    return clone


@pytest.mark.parametrize("ignored", ["*.jsonl", ".*", "memory-archive/", "*-Q4.*"])
def test_ignore_rules_hide_nothing_that_a_removal_needs(repo, tmp_path, ignored):
    repo.write(".gitignore", ignored + "\n")
    assert applying(repo).json("run", "--commit")["committed"]
    assert OLD in repo.git("show", "HEAD:memory-archive/2026-Q4.md")
    clone = undone_in_a_clone(repo, tmp_path, "restore", "walrus")
    assert OLD in clone.read() and not clone.archive()


def test_what_an_earlier_command_left_goes_into_the_next_commit(repo, tmp_path):
    repo.write("CLAUDE.md", rules := "- Format the code before you commit\n" * 2)
    applying(repo, "").hygiene("approve", repo.proposal("dedupe")["id"], "--by", "ana")
    repo.hygiene("run", "--light", "--commit", now=later(days=10))
    assert not repo.git("status", "--short")
    assert undone_in_a_clone(repo, tmp_path, "undo").read("CLAUDE.md") == rules


def test_a_removal_into_an_ignored_ledger_archive_is_not_committed(tmp_path):
    repo, _ = ledger(tmp_path / "ledger")
    repo.write(".gitignore", "archive/\n")
    assert repo.json("run", "--apply", "--commit")["committed"] is False
    assert "zipped-exports" in repo.git("show", f"HEAD:{CONTINUITY}")


def test_a_failing_hook_leaves_the_index_as_it_was(repo):
    applying(repo).append("MEMORY-STATE.md", "- 2026-12-25 Staged by hand\n")
    repo.git("add", "--all")
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    before = repo.git("ls-files", "--stage")
    assert "not committed" in repo.hygiene("run", "--commit", code=3).err
    assert repo.git("ls-files", "--stage") == before
