"""The first fortnight, and taking runs and entries back."""

import pytest

from tests.helpers.support import STATE, Repo, later, ops, state_text


@pytest.mark.parametrize("git", [True, False], ids=["repository", "plain folder"])
def test_a_fortnight_after_init(tmp_path, git):
    repo = Repo.create(tmp_path / "project", git=git)
    repo.hygiene("init")
    repo.edit("memory-hygiene.yaml", "scratch_ttl: 2 working days", "scratch_ttl: 48h")
    repo.edit(STATE, "## Scratch (session)\n\n_None yet._\n", "## Scratch (session)\n\n")
    for day in range(14):
        now = later(days=day)
        repo.append(STATE, f"- {now:%Y-%m-%d} [observed] Looked into ticket {100 + day}\n")
        before = repo.memory()
        result = repo.json("run", "--light" if day % 7 else "--full", now=now)
        assert result["phase"] == (1 if day < 7 else 2)
        assert (repo.memory() == before) == (day < 7)
    assert repo.memory().count("ticket") == 3 and repo.archive().count("ticket") == 11
    assert repo.read("memory-run-log.md").count("| hygiene-") == 8  # Idle light passes get no row.

    repo.append(STATE, "- Added since\n")
    repo.hygiene("undo", now=now)
    assert repo.memory() == before + "- Added since\n"


def test_init_overwrites_nothing(rotten):
    rotten.write("memory-budget.md", "- max_entries: 9\n")
    before = rotten.files()
    assert "memory-hygiene.yaml" in rotten.hygiene("init").out
    assert rotten.files().items() >= before.items()


def test_undo_brings_back_the_exact_bytes_and_empties_the_archive(rotten):
    before = rotten.memory()
    rotten.hygiene("run", "--apply")
    assert "20261225T090000Z (2 expire, 1 carry, 1 dedupe)" in rotten.hygiene("undo").out
    assert rotten.memory() == before and not rotten.archive()
    assert "| undo |" in rotten.read("memory-run-log.md")
    assert "nothing to undo" in rotten.hygiene("undo", code=2).err


def test_what_came_back_is_not_taken_again_unasked(rotten):
    rotten.hygiene("run", "--apply")
    rotten.hygiene("undo")
    result = rotten.json("run", "--apply", now=later(minutes=1))
    assert ops(result, "applied") == []
    assert rotten.proposal("expire", "cart flake")["gate"] == "review"


def test_undo_works_in_a_fresh_clone_after_a_squash(rotten, tmp_path):
    before = rotten.memory()
    rotten.git("switch", "-qc", "weekly")
    rotten.hygiene("run", "--apply", "--commit")
    rotten.git("switch", "-q", "main")
    rotten.git("merge", "--squash", "weekly")
    rotten.commit("Squashed")
    clone = Repo.clone(rotten.root.as_uri(), tmp_path / "clone", "--single-branch", "--depth=1")
    clone.hygiene("undo")
    assert clone.memory() == before


def test_undo_of_an_earlier_run_leaves_later_runs_standing(repo):
    notes = ["- 2026-12-01 First", "- 2026-12-24 Second", "- [ ] Third"]
    repo.write(STATE, state_text(scratch="\n".join(notes)))
    first = repo.json("run", "--apply")["run"]
    repo.hygiene("run", "--apply", now=later(days=3))
    repo.hygiene("undo", first, now=later(days=3))
    assert repo.memory().endswith(f"\n\n{notes[0]}\n{notes[2]}\n")
    assert "Second" in repo.archive() and "First" not in repo.archive()
    assert "undone already" in repo.hygiene("undo", first, code=1).err
    assert "names no run" in repo.hygiene("undo", "1999", code=2).err


def test_undo_loses_no_edit_that_was_made_since(rotten):
    rotten.hygiene("run", "--apply")
    rotten.edit(STATE, "stop after 5 attempts (", "stop after 7 attempts (")
    assert "Refund retries" in rotten.json("undo", code=1)["not_returned"][0]
    assert rotten.memory().count("Refund retries") == 1 and "7 attempts" in rotten.memory()
    assert "cart flake" in rotten.memory()


@pytest.mark.parametrize("by", ["text", "id"])
def test_restore_brings_back_one_entry(rotten, by):
    (name,) = rotten.proposal("expire", "cart flake")["entries"]
    rotten.hygiene("run", "--apply")
    assert f"- {name} | 2026-12-25 | expire | The cart flake" in rotten.read("memory-archive/INDEX.md")
    rotten.hygiene("restore", name if by == "id" else "CART flake")
    assert "(session)\n\n- 2026-12-18T14:02:00Z [hypothesis] The cart flake" in rotten.read()
    assert "cart flake" not in rotten.archive() + rotten.read("memory-archive/INDEX.md")
    assert "Debugging refunds" in rotten.archive()
    rotten.hygiene("undo")
    assert rotten.memory().count("cart flake") == 1 and "Debugging refunds" in rotten.memory()


def test_restore_refuses_what_is_unknown_or_ambiguous(rotten):
    rotten.hygiene("run", "--apply")
    assert "No archived entry" in rotten.hygiene("restore", "no such words", code=2).err
    assert "Name one by its id" in rotten.hygiene("restore", "cache", code=2).err
