"""Facts that vanish, and the score that must not drop in silence."""

import pytest

from tests.engine.helpers import approve, decisions, finding, remember
from tests.helpers.support import STATE, Repo, codes, fact, later

FACTS = [
    fact("cents", "Money is in cents"),
    fact("e-mail", "Mail goes by SMTP"),
    fact("day", "We ship daily"),
]
NOTES = [f"- 2026-12-01 [decided] Ticket {n} is done (owner: ana) (evidence: README.md)\n" for n in range(3)]


@pytest.fixture
def repo(repo):
    remember(repo, *FACTS, *NOTES)
    repo.hygiene("run")
    repo.commit()
    return repo


def test_a_vanished_fact_is_a_finding_in_any_clone_until_its_revoke_is_recorded(repo, tmp_path):
    repo.edit(STATE, FACTS[0], "")
    repo.commit()
    clone = Repo.clone(repo.root, tmp_path / "clone")
    for _ in range(2):
        assert codes(clone.json("run", "--apply")) == ["vanished-fact"]
    proposal = clone.proposal("revoke")
    assert "it read: Money is in cents (owner: ana)" in clone.hygiene("proposals", proposal["id"]).out
    approve(clone, proposal)
    assert [record["target"] for record in decisions(clone, "revoke")] == ["cents"]
    assert codes(clone.check()) == []


def test_putting_it_back_ends_the_finding(repo):
    whole = repo.read()
    repo.edit(STATE, FACTS[0], "")
    repo.hygiene("run")
    repo.write(STATE, whole)
    assert codes(repo.check()) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("in cents", "in whole cents"), ("id: cents", "id: money"), ("Ticket 1 is", "Ticket 1 was")],
)
def test_a_reworded_or_renamed_fact_has_not_vanished(repo, old, new):
    repo.edit(STATE, old, new)
    assert codes(repo.check()) == []


def test_one_new_note_does_not_hide_other_losses(repo):
    repo.edit(STATE, "Ticket 2 is", "Ticket 2 was")
    repo.edit(STATE, NOTES[0], "")
    repo.edit(STATE, FACTS[1], "")
    names = [proposal["id"] for proposal in repo.check()["proposals"]]
    read = sorted(repo.json("proposals", name)["evidence"][0].split("read: ")[1] for name in names)
    assert read == ["Mail goes by SMTP (owner: ana)", "Ticket 0 is done (owner: ana)"]


def test_a_score_drop_fails_one_run_and_stands_in_the_log(repo):
    repo.edit(STATE, FACTS[0] + FACTS[1], "")
    message = finding(repo, "score-drop")["message"]
    assert "vanished-fact -16" in message
    assert "hygiene undo" in message
    assert "score-drop" in codes(repo.json("run", "--light", code=1))
    assert "score-drop" in repo.read("memory-run-log.md")
    assert "score-drop" not in codes(repo.json("run"))


def test_the_policy_says_how_large_a_drop_is(repo):
    repo.edit(STATE, FACTS[0] + FACTS[1], "")
    repo.write("memory-hygiene.yaml", "max_score_drop: 16\n")
    assert "score-drop" not in codes(repo.json("run"))


def test_losses_that_were_recorded_before_the_next_pass_are_no_drop(repo):
    repo.edit(STATE, "".join(FACTS), "")
    for proposal in repo.check()["proposals"]:
        approve(repo, proposal)
    assert codes(repo.json("run")) == []


def test_what_decisions_gained_cannot_hide_a_drop(repo):
    guesses = "- 2026-12-24 [hypothesis] It is the clock\n- 2026-12-24 [hypothesis] Nobody reads the logs\n"
    repo.edit(STATE, FACTS[0], guesses + FACTS[0])
    repo.hygiene("run", code=1)
    for proposal in repo.check()["proposals"]:
        approve(repo, proposal)
    repo.edit(STATE, FACTS[0] + FACTS[1], "")
    assert "score-drop" in codes(repo.json("run", code=1))


def test_an_undo_is_no_drop(rotten):
    rotten.hygiene("run", "--apply")
    names = [rotten.proposal(op)["id"] for op in ("demote", "revoke")]
    rotten.hygiene("approve", *names, "--by", "@platform")
    rotten.hygiene("run")
    rotten.hygiene("undo")
    assert "score-drop" not in codes(rotten.json("run"))


def test_expiring_notes_costs_nothing(repo):
    repo.append(STATE, "".join(f"- 2026-12-24 [observed] Ticket {n} is open\n" for n in range(12)))
    first = repo.json("run", "--apply")["score"]["after"]
    assert repo.json("run", "--apply", now=later(days=2))["score"]["after"] == first


def test_the_score_is_100_less_its_deductions_each_with_a_remedy(rotten):
    rotten.write("memory-hygiene.yaml", "phase: 1\n")
    score = rotten.check()["score"]
    assert score["after"] == 100 - sum(deduction["points"] for deduction in score["deductions"])
    assert {deduction["area"] for deduction in score["deductions"]} == {"rot", "trust", "upkeep"}
    out = rotten.hygiene("check", "--score", code=1).out
    assert all(deduction["remedy"] in out for deduction in score["deductions"])
