"""Notes and links are kept, or the write is refused."""

import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

from hygiene.store import drain
from hygiene.store import drain as open_files
from tests.helpers.support import STATE, STORE, Repo, later
from tests.helpers.tiers import OLD, applying

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" and not shutil.which("lsof"), reason="nothing here can show who has a file open"
)
LATE = "- 2026-12-25 A late note\n"


@pytest.fixture
def no_hard_links(monkeypatch):
    def link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", link)


def test_a_file_that_is_held_open_is_drained_until_it_is_closed(repo, monkeypatch):
    monkeypatch.setattr(drain, "_KEEP_SECONDS", -1)
    with (applying(repo).root / STATE).open("a") as held:
        for hours in range(3):
            repo.hygiene("run", now=later(hours=hours))
        held.write(LATE)
    repo.hygiene("run", now=later(hours=3))
    assert repo.read().count(LATE) == 1 and OLD not in repo.read()
    assert not any(LATE in path.read_text() for path in (repo.root / STORE).glob("drain/*/old"))


def test_without_hard_links_a_write_to_the_replaced_file_is_kept(repo, no_hard_links, monkeypatch):
    real = Path.replace

    def replace_under_a_writer(staged, target):
        with (target if target.name == STATE else Path(os.devnull)).open("a") as writer:
            real(staged, target)
            writer.write(LATE)

    applying(repo)
    monkeypatch.setattr(Path, "replace", replace_under_a_writer)
    repo.hygiene("run")
    assert repo.read().count(LATE) == 1 and OLD in repo.archive()


def test_without_hard_links_a_file_that_is_held_open_is_not_replaced(repo, no_hard_links, monkeypatch):
    monkeypatch.setattr(drain, "_WAIT_TO_START_SECONDS", 0.05)
    with (applying(repo).root / STATE).open("a") as held:
        assert "may have it open" in repo.hygiene("run", code=3).err
        held.write(LATE)
    assert OLD in repo.read() and LATE in repo.read() and not repo.archive()


@pytest.mark.skipif(not shutil.which("lsof"), reason="lsof is not on PATH")
def test_lsof_answers_where_there_are_no_leases(tmp_path, monkeypatch):
    monkeypatch.setattr(open_files, "by_lease", lambda _: None)
    with (tmp_path / "a").open("a"):
        os.link(tmp_path / "a", tmp_path / "b")
        assert open_files.may_have_a_writer(tmp_path / "b")
    assert not open_files.may_have_a_writer(tmp_path / "b")


def test_a_hard_linked_file_is_refused_and_stays_linked(repo, tmp_path):
    os.link(applying(repo).root / STATE, tmp_path / "twin.md")
    assert "hard link" in repo.hygiene("run", code=3).err
    assert (tmp_path / "twin.md").samefile(repo.root / STATE) and OLD in repo.read()


def test_a_late_note_outlives_its_work_tree(repo, tmp_path):
    applying(repo).git("worktree", "add", "-q", str(tmp_path / "linked"), "-b", "feature")
    linked = Repo(tmp_path / "linked")
    with (linked.root / STATE).open("a") as held:
        linked.hygiene("write", "The voucher form needs a picker", "--by", "ana")
        held.write("- 2026-12-25 The stork job is late\n")
    repo.hygiene("run", "--phase", "1")
    assert "stork" not in repo.read()
    repo.git("worktree", "remove", "--force", str(linked.root))
    repo.hygiene("run", "--phase", "1")
    assert "stork" in repo.read()
