"""Undo and restore say what they could not do, and never double a note or put it in another tier."""

import pytest

from tests.helpers.support import CHECKOUT, STATE, fact, later, ops
from tests.helpers.tiers import FRESH, OLD, applying, reflow, tiers_holding

DECIDED = (
    "- 2026-12-20 [decided] Refunds go through the walrus queue, whatever their size (evidence: README.md)"
)


@pytest.mark.parametrize("name", ["changes-2026-Q4", "runs", "activity"])
def test_a_damaged_record_never_makes_undo_lie(repo, name):
    applying(repo, f"- 2026-11-01 The otter job is slow\n{OLD}").hygiene("run", now=later(days=-30))
    repo.hygiene("run", "--commit")
    repo.write(path := f".hygiene/{name}.jsonl", repo.read(path)[:-20])
    if (done := repo.hygiene("undo", now=later(hours=1), code=None)).code:
        assert done.code == 1 and f"{path}:2" in done.err and not tiers_holding(repo, "walrus")
        repo.git("checkout", path)
        repo.hygiene("undo", now=later(hours=2))
    assert (tiers_holding(repo, "walrus"), tiers_holding(repo, "otter")) == (["Scratch"], [])


def test_runs_undone_out_of_order_can_be_finished_later(repo):
    first = applying(repo, f"{DECIDED}\n- 2026-12-01 The otter job is slow").json("run")["run"]
    repo.hygiene(
        "approve", repo.proposal("promote")["id"], "--by", "ana", "--owner", "ana", now=later(hours=1)
    )
    result = repo.json("undo", first, now=later(hours=2), code=1)
    assert "walrus" in result["not_returned"][0] and len(result["returned"]) == 1
    assert (tiers_holding(repo, "otter"), set(tiers_holding(repo, "walrus"))) == (["Scratch"], {"Durable"})
    for hours in (3, 4):
        repo.hygiene("undo", now=later(hours=hours))
    assert (tiers_holding(repo, "otter"), tiers_holding(repo, "walrus")) == (["Scratch"], ["Scratch"])
    repo.hygiene("undo", first, now=later(hours=5), code=1)


def test_a_note_does_not_come_back_beside_the_fact_that_it_became(repo):
    applying(repo, "", episodic=DECIDED)
    repo.hygiene("approve", repo.proposal("promote")["id"], "--by", "ana", "--owner", "ana")
    repo.edit(STATE, "owner: ana", "owner: ben")
    assert "walrus" in repo.hygiene("undo", code=1).err
    assert set(tiers_holding(repo, "walrus")) == {"Durable"}


def test_private_changes_are_named_as_missing_on_another_machine(repo):
    repo.write("mine.local.md", "- 2026-01-01 A private note\n")
    applying(repo).append("memory-hygiene.yaml", "include: [{path: mine.local.md, tier: scratch}]\n")
    repo.hygiene("run")
    (repo.root / ".git/hygiene/changes-2026-Q4.jsonl").unlink()
    assert "only on the machine" in repo.json("undo", code=1)["not_returned"][0]
    assert OLD in repo.read()


def test_undo_after_the_file_was_put_back_changes_only_the_archive(rotten):
    before = rotten.memory()
    rotten.hygiene("run", "--apply")
    rotten.git("checkout", STATE)
    rotten.hygiene("undo")
    assert rotten.memory() == before and not rotten.archive()


def test_identical_notes_come_back_as_often_as_they_were_there(repo):
    before = applying(repo, f"{OLD}\n{OLD}\n{FRESH}\n{FRESH}").memory()
    repo.hygiene("run")
    repo.append(STATE, OLD + "\n")
    repo.hygiene("undo")
    assert sorted(repo.memory().split("\n")) == sorted(before.split("\n"))


def test_a_fact_does_not_come_back_beside_another_with_its_id(repo):
    applying(repo, durable=fact("deploy", "Deploy with the script", evidence="gone.sh"))
    repo.hygiene("approve", repo.proposal("revoke")["id"], "--by", "ana")
    repo.edit(STATE, "_None yet._\n\n## Episodic", fact("deploy", "Deploy from CI") + "\n## Episodic")
    assert "its id" in repo.hygiene("restore", "deploy", code=1).err
    assert "with the script" in repo.archive() and "with the script" not in repo.memory()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Scratch", "## Scratch notes"),
        ("### Monday", "### Start"),
        ("### Monday\n", ""),
        ("## Scratch", "## Misc"),
    ],
)
@pytest.mark.parametrize("command", [["undo"], ["restore", "walrus"]])
def test_a_note_comes_back_to_its_tier_after_its_heading_changed(repo, old, new, command):
    notes = f"## Scratch\n\n### Monday\n\n{OLD}\n{FRESH}\n"
    applying(repo).write(STATE, notes + "\n## Durable facts\n\n- Use pnpm\n")
    repo.hygiene("run")
    repo.edit(STATE, old, new)
    repo.hygiene(*command)
    assert tiers_holding(repo, "walrus") == ["Scratch"] and not repo.archive()


@pytest.mark.parametrize("stored", [False, True], ids=["now", "format 1"])
def test_undo_survives_a_formatter(rotten, stored):
    if stored:
        rotten.copy_in(CHECKOUT / "tests/data/format-1").hygiene("undo", now=later(days=1))
    else:
        rotten.hygiene("run", "--apply")
    reflow(rotten, "*")
    # The first release kept too little to know an entry again that it had reworded.
    rotten.hygiene("undo", now=later(days=1), code=int(stored))
    assert tiers_holding(rotten, "flake") == tiers_holding(rotten, "attempts")[-1:] == ["Scratch"]
    assert not rotten.archive()


def test_a_tick_and_a_rejection_survive_a_formatter(repo):
    applying(
        repo,
        FRESH,
        episodic=OLD + " when the queue is long",
        durable="- Deploys wait for a green build on the main branch",
    )
    repo.hygiene("reject", repo.proposal("assign")["id"], "--by", "ana")
    repo.hygiene("run")
    reflow(repo, "*")
    wrapped = repo.read()
    assert [p["op"] for p in repo.json("status")["proposals"]] == ["compact"]
    assert "stray-note" not in str(repo.json("run")) and repo.read() == wrapped
    repo.edit(STATE, "* [ ]", "* [x]")
    result = repo.json("run")
    assert (ops(result, "applied"), ops(result, "open")) == (["compact"], [])
    assert "**compact**" not in repo.read()


def test_a_heading_comes_back_beside_its_namesake(repo):
    section = "## Notes\n\nKeep 3 snapshots of the database.\n\n"
    repo.write("CLAUDE.md", text := f"{section * 2}### Files\n\nUse tabs.\n")
    repo.commit()
    repo.hygiene("approve", repo.proposal("dedupe")["id"], "--by", "ben")
    assert repo.read("CLAUDE.md").count("## Notes") == 1
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == text


def test_an_undo_leaves_the_twin_of_a_line_that_is_gone(repo):
    own = "## Printing\n\n- Labels are in `lib/a.py`.\n"
    repo.write("CLAUDE.md", f"## Old\n\n- Labels are in `src/a.py`.\n\n{own}")
    repo.write("src/a.py", "labels = 1\n")
    repo.commit()
    repo.git("mv", "src", "lib")
    repo.commit(when="2026-06-01T12:00:00Z")
    assert repo.json("fix", "--by", "ben")["wrote"]
    repo.write("CLAUDE.md", own)
    repo.hygiene("undo", code=1)
    assert repo.read("CLAUDE.md") == own
