"""Branches add files of their own, which merge with no attributes, and the default branch folds them in."""

import pytest

from tests.helpers.support import STATE, Repo, fact, later
from tests.helpers.team import RUN_LOG, start

FACTS = {name: fact(name, f"The {name} queue is {n}", evidence=f"{name}.py") for n, name in enumerate("abc")}
KEPT = "".join(f"{text}{fact(name * 2, f'Keep {name * 5} apart')}" for name, text in FACTS.items())
BOOK, INDEX = "memory-archive/2026-Q4.md", "memory-archive/INDEX.md"


@pytest.fixture
def team(repo):
    """Git honours no merge attribute here, as in GitHub's merge button."""
    repo.write(".git/info/attributes", "* merge\n")
    start(repo, scratch="- 2026-12-01 Old\n- 2026-12-25 [pin] Kept\n- 2026-12-25 Newer", durable=KEPT)
    repo.hygiene("run", "--commit")
    return repo


def revoke(repo, name, hours):
    now, proposal = later(hours=hours), repo.proposal("revoke", f"{name}.py")
    return repo.json("approve", proposal["id"], "--by", "ana", "--commit", now=now)["run"]


def branch_files(repo):
    return [path for path in repo.files() if "/branch-" in path or path.count(".2026")]


def test_three_branches_merge_and_each_fact_is_archived_whole(team, tmp_path):
    runs = {}
    for hours, name in enumerate("ab", 1):
        team.git("checkout", "-qb", name, "main")
        runs[name] = revoke(team, name, hours)
        assert team.git("diff", "--name-only", "--diff-filter=M", "main").split() == [STATE]
        assert FACTS[name] in team.archive() and not team.git("status", "--porcelain")
    team.git("checkout", "-q", "main")
    runs["c"] = revoke(team, "c", 3)
    for name in "ab":
        team.git("merge", "-q", "--no-edit", name)
    assert team.json("recall", "queue")["hits"][2]["archived"]

    team.hygiene("run", "--light", "--commit", now=later(hours=4))
    assert not branch_files(team) and not team.git("status", "--porcelain")
    assert all(team.read(BOOK).count(text) == 1 for text in FACTS.values())
    assert team.read(INDEX).count("| revoke |") == team.read(RUN_LOG).count("| approve |") == 3

    clone = Repo.clone(team.root, tmp_path / "clone")
    for run in runs.values():
        clone.hygiene("undo", run, now=later(hours=5))
    assert KEPT in clone.read() and "queue" not in clone.archive() + clone.read(INDEX)


def test_what_a_branch_restores_leaves_the_archive_once_it_is_merged(team):
    team.git("checkout", "-qb", "side")
    team.hygiene("restore", "Old", "--commit", now=later(hours=1))
    assert not any(hit["archived"] for hit in team.json("recall", "Old")["hits"])
    team.git("checkout", "-q", "main")
    revoke(team, "a", 2)
    team.git("merge", "-q", "--no-edit", "side")
    team.hygiene("run", "--light", now=later(hours=3))
    assert "Old" in team.memory() and "Old" not in team.archive() and FACTS["a"] in team.archive()


def test_files_that_a_second_squash_brings_back_are_not_folded_twice(team):
    team.git("checkout", "-qb", "side")
    revoke(team, "a", 1)
    team.git("checkout", "-q", "main")
    for hours in (2, 3):
        team.git("checkout", "side", "--", *team.git("diff", "--name-only", "side^", "side").split())
        team.commit()
        team.hygiene("run", "--light", "--commit", now=later(hours=hours))
    assert team.archive().count(FACTS["a"]) == team.read(RUN_LOG).count("| approve |") == 1
    assert not branch_files(team)


@pytest.mark.parametrize("place", ["detached", "runner: ci"])
def test_whoever_does_not_run_the_passes_adds_files(team, place):
    if place == "detached":
        team.git("checkout", "-q", "--detach")
    else:
        team.append("memory-hygiene.yaml", place + "\n")
    log = team.read(RUN_LOG)
    revoke(team, "a", 1)
    assert len(branch_files(team)) == 3 and team.read(RUN_LOG) == log


def test_the_union_rule_of_an_earlier_release_is_taken_off_the_archive(team):
    (team.root / ".git/info/attributes").unlink()
    team.write("memory-archive/.gitattributes", "*.md merge=union\n")
    team.hygiene("write", "A note", now=later(hours=1))
    assert "union" not in team.git("check-attr", "merge", BOOK)


@pytest.mark.parametrize("command", [["run"], ["write", "A note"], ["undo"], ["init"]])
def test_a_sparse_checkout_never_starts_our_files_anew(team, command):
    team.git("sparse-checkout", "set", "--cone", "src")
    before = team.files()
    assert "sparse-checkout add" in team.hygiene(*command, now=later(days=9), code=3).err
    assert team.files() == before and "sparse checkout" in team.check()["unchecked"][0]
    team.git("sparse-checkout", "add", ".hygiene", "memory-archive")
    team.hygiene(*command, now=later(days=9))
