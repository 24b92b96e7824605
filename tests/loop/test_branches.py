import subprocess

import pytest

from tests.helpers.support import STATE, codes, fact, later
from tests.helpers.team import RUN_LOG, section, start


def conflicts(repo, branch):
    subprocess.run(["git", "merge", "-q", "--no-edit", branch], cwd=repo.root, capture_output=True)
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


@pytest.mark.parametrize("init", [False, True])
def test_our_files_merge_and_every_run_gets_its_row(repo, init):
    start(repo, scratch="- 2026-12-01 Old", episodic="- 2026-12-10 Shipped v1\n- 2026-12-25 [pin] Kept")
    if init:
        repo.hygiene("init")
    repo.hygiene("run", "--report-only")
    repo.commit()
    listed = section(repo, "Hygiene")
    repo.git("checkout", "-qb", "side")
    repo.hygiene("approve", repo.proposal("compact")["id"], "--by", "ben", "--commit", now=later(hours=1))
    assert section(repo, "Hygiene") == listed
    repo.git("checkout", "-q", "main")
    repo.hygiene("run", "--commit", now=later(days=1))
    assert conflicts(repo, "side") == []
    assert "Old" in repo.archive() and "Shipped v1" in repo.archive()
    for hours in (1, 2):
        repo.hygiene("run", now=later(days=1, hours=hours))
    assert repo.read(RUN_LOG).count("| approve |") == 1


def test_the_driver_keeps_new_notes_and_brings_back_no_archived_one(repo):
    start(repo, scratch="- 2026-12-01 Old", durable=fact("port", "The port is 80")).hygiene(
        "init", "--merge-driver"
    )
    repo.commit()
    for branch, port in (("a", 81), ("b", 82)):
        repo.git("checkout", "-qb", branch, "main")
        repo.append(STATE, f"- 2026-12-25 From {branch}\n")
        repo.commit()
        repo.git("checkout", "-qb", f"{branch}-port")
        repo.edit(STATE, "is 80", f"is {port}")
        repo.commit()
    repo.git("checkout", "-q", "main")
    repo.hygiene("run", "--commit")
    assert conflicts(repo, "a") == conflicts(repo, "b") == conflicts(repo, "a-port") == []
    assert section(repo, "Scratch") == " (session)\n\n- 2026-12-25 From a\n- 2026-12-25 From b\n"
    assert conflicts(repo, "b-port") == [STATE] and "is 81" in repo.read() and "is 82" in repo.read()


def test_an_idle_light_pass_leaves_no_trace_in_git_and_is_counted_later(repo):
    start(repo, "log_idle_passes: false\n").hygiene("run", "--commit", now=later(days=3))
    head = repo.git("rev-parse", "HEAD")
    for day in (4, 5):
        assert repo.json("run", "--due", "--commit", now=later(days=day))["mode"] == "light"
        assert repo.json("run", "--due", now=later(days=day, hours=1))["mode"] == "none"
    assert (repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")) == ("", head)
    assert codes(repo.check(later(days=12))) == []
    for day in (10, 11):
        repo.hygiene("run", now=later(days=day))
    assert repo.read(RUN_LOG).count("after 2 light passes") == 1


def test_a_pass_that_stands_by_says_so_once_a_day(repo):
    start(repo).git("checkout", "-qb", "side")
    said = [repo.hygiene("run", "--due", "--quiet", now=later(hours=hours)).out for hours in (0, 1, 24)]
    assert ["branch side" in text for text in said] == [True, False, True]
    assert repo.git("status", "--porcelain") == ""


def test_an_undo_on_a_branch_leaves_the_archive_to_merge(repo):
    start(repo, scratch="- 2026-12-01 Old\n- 2026-12-25 Newer").hygiene("init", "--merge-driver")
    repo.hygiene("run")
    repo.commit()
    repo.git("checkout", "-qb", "side")
    repo.hygiene("undo", "--commit")
    repo.git("checkout", "-q", "main")
    repo.hygiene("run", "--commit", now=later(days=4))
    assert conflicts(repo, "side") == []
    assert "Old" in repo.memory() and "Newer" in repo.archive()
