"""In a project that has none of our files, `fix`, `audit` and `undo` add none."""

import pytest

from tests.claims.helpers import change
from tests.helpers.support import Repo, later
from tests.reader.helpers import FALSE, MENDED, POLICY, start


@pytest.fixture
def mended(repo, agent):
    start(repo)
    change(repo, {POLICY: None})
    repo.hygiene("fix", "--agent", "command")
    assert repo.git("status", "--porcelain", "--ignored").split() == ["M", "CLAUDE.md"]
    return repo


def test_undo_leaves_nothing(mended):
    mended.hygiene("undo")
    assert not mended.git("status", "--porcelain", "--ignored")


def test_commit_takes_only_the_memory(repo, agent):
    start(repo)
    change(repo, {POLICY: None})
    repo.hygiene("fix", "--agent", "command", "--commit")
    assert repo.git("show", "--name-only", "--format=").split() == ["CLAUDE.md"]
    assert not repo.git("status", "--porcelain", "--ignored")


@pytest.mark.parametrize("command", ["init", "run"])
def test_a_later_start_adopts_the_records_so_that_a_clone_can_undo(mended, tmp_path, command):
    mended.hygiene(command, now=later(hours=1))
    mended.commit()
    clone = Repo.clone(mended.root, tmp_path / "clone")
    assert clone.check()["audit"]["unread"] == 0 and FALSE in clone.archive()
    clone.hygiene("undo", now=later(hours=2))
    assert FALSE in clone.read("CLAUDE.md") and FALSE not in clone.archive()


def test_a_private_start_adopts_them_too(mended):
    mended.hygiene("init", "--private")
    mended.hygiene("undo")
    assert not mended.git("status", "--porcelain", "--ignored")


def test_they_are_joined_to_those_that_a_pull_brings(mended, tmp_path):
    other = Repo.clone(mended.root, tmp_path / "other")
    other.hygiene("run", "--commit", now=later(hours=1))
    mended.git("pull", "-q", other.root, "main")
    assert MENDED in mended.read("CLAUDE.md")
    mended.hygiene("undo", now=later(hours=2))
    assert FALSE in mended.read("CLAUDE.md")
    assert [
        mended.read("memory-run-log.md").count(words) for words in ("| ts ", "| fix ", "hygiene-full")
    ] == [1, 1, 1]
