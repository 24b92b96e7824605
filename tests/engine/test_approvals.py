"""Who may approve, and what becomes of an approval or a rejection."""

import pytest

from tests.engine.helpers import approve, decisions, finding, refused, reject, remember, section, written
from tests.helpers.support import STATE, TOKEN, Repo, codes, fact, later, ops, state_text

DUE = fact("window", "Refunds take 30 days", as_of="2026-06-01")
DEAD = fact("deploy", "Releases use a script", evidence="release.sh", owner="@platform")


@pytest.mark.parametrize(
    ("name", "said"), [("p-zzzzzz", "is no open proposal"), ("p-", "could be p-"), ("", "could be p-")]
)
def test_an_unknown_or_ambiguous_id_records_nothing(repo, name, said):
    remember(repo, DUE, DEAD)
    assert said in refused(repo, {"id": name}, code=2)
    assert said in reject(repo, {"id": name}, code=2).err
    assert said in repo.hygiene("proposals", name or " ", code=2).err


def test_the_start_of_an_id_will_do_but_not_a_digit_or_two(repo):
    remember(repo, DUE)
    name = repo.proposal("refresh")["id"]
    assert "Type more" in refused(repo, {"id": name[2:4]}, code=2)
    assert "Applied" in approve(repo, {"id": name[2:6].upper()}).out


def test_an_outdated_id_is_refused(repo):
    remember(repo, DUE)
    (proposal,) = repo.json("run")["proposals"]
    repo.edit(STATE, "30 days", "14 days")
    assert "its entry has changed" in refused(repo, proposal, code=2)


def test_one_blocked_approval_stops_the_others_of_its_command(repo):
    remember(repo, DUE, DEAD)
    assert "needs its owner" in refused(repo, repo.proposal("refresh"), repo.proposal("revoke")["id"])


def test_off_a_terminal_an_approval_needs_a_name(repo):
    remember(repo, DUE)
    assert "--by NAME" in repo.hygiene("approve", repo.proposal("refresh")["id"], code=2).err


def test_an_approval_dies_when_its_entry_is_edited_and_the_run_says_so(repo):
    remember(repo, DUE)
    proposal = repo.proposal("refresh")
    approve(repo, proposal, "--later")
    repo.edit(STATE, "30 days", "14 days")
    result = repo.json("run", "--apply")
    assert (ops(result, "applied"), ops(result, "open")) == ([], ["refresh"])
    assert f"{proposal['id']} was not counted: its entry has changed" in " ".join(result["notices"])
    assert f"Not counted, the approval of {proposal['id']}" in repo.read()


def test_an_approval_outlives_edits_to_other_entries(repo):
    remember(repo, DUE)
    approve(repo, repo.proposal("refresh"), "--later")
    repo.edit(STATE, "- id: window", fact("first", "Money is in cents") + "- id: window")
    assert ops(repo.json("run", "--apply"), "applied") == ["refresh"]


def test_an_undone_approval_is_not_applied_again(repo):
    remember(repo, DEAD)
    approve(repo, repo.proposal("revoke"), by="@platform")
    repo.hygiene("undo")
    result = repo.json("run", "--apply")
    assert (codes(result), ops(result, "open")) == (["dead-evidence"], ["revoke"])


def test_a_rejected_proposal_stays_away_in_a_clone_until_its_entry_changes(repo, tmp_path):
    remember(repo, DEAD)
    reject(repo, repo.proposal("revoke"), "--reason", f"it is generated with {TOKEN}")
    assert TOKEN not in str(decisions(repo, "reject"))
    repo.commit()
    clone = Repo.clone(repo.root, tmp_path / "clone")
    result = clone.json("run", "--apply", now=later(days=1))
    assert (codes(result), result["proposals"]) == (["dead-evidence"], [])
    clone.edit(STATE, "a script", "the script")
    assert ops(clone.check(later(days=1)), "open") == ["revoke"]


@pytest.mark.parametrize(
    ("code", "faulty"),
    [
        ("dead-evidence", DEAD),
        ("review-due", DUE),
        ("no-owner", fact("a", "Money is in cents", owner="")),
        ("hypothesis-in-durable", fact("a", "It is the clock", confidence="hypothesis")),
    ],
)
def test_a_rejected_finding_takes_its_proposal_along(repo, code, faulty):
    remember(repo, faulty)
    reject(repo, finding(repo, code))
    result = repo.check()
    assert (result["findings"], result["proposals"]) == ([], [])


def test_an_error_is_not_dismissed_by_nobody(repo):
    remember(repo, scratch=f"- 2026-12-25 [observed] The bot uses {TOKEN}")
    assert "--by NAME" in repo.hygiene("reject", finding(repo, "secret")["id"], code=2).err


def test_a_rejection_withdraws_an_approval_that_waits(repo):
    remember(repo, DUE)
    proposal = repo.proposal("refresh")
    approve(repo, proposal, "--verifier")
    reject(repo, proposal)
    assert repo.json("run", "--apply")["proposals"] == []


def test_a_verifier_cannot_pass_a_human_gate(repo):
    remember(repo, DEAD)
    assert "a verifier cannot" in refused(repo, repo.proposal("revoke"), "--verifier", by="@platform")


def test_all_of_a_kind_leaves_out_what_needs_a_person(repo):
    remember(repo, DUE, fact("cents", "Money is in cents", as_of="2026-06-01"), DEAD)
    assert "one by one" in repo.hygiene("approve", "--op", "revoke", "--all", "--by", "@platform", code=1).err
    assert "No `merge`" in repo.hygiene("approve", "--op", "merge", "--all", "--by", "ana", code=2).err
    assert ops(repo.json("approve", "--op", "refresh", "--all", "--by", "ana"), "applied") == ["refresh"] * 2


def test_two_repairs_of_one_fact_can_be_approved_together(repo):
    remember(repo, fact("window", "Refunds take 30 days", as_of="2026-06-01", owner=""))
    approve(repo, repo.proposal("assign"), repo.proposal("refresh")["id"], "--owner", "ben")
    assert fact("window", "Refunds take 30 days", as_of="2026-12-25", owner="ben") in repo.read()


@pytest.mark.parametrize(
    ("owner", "by", "passes"),
    [
        ("ana", "Ana", True),
        ("@ana", "ana", True),
        ("@ana, @ben", "ben", True),
        ("Ana Silva <ana@example.com>", "ana@example.com", True),
        ("@platform", "cy", True),
        ("@platform", "dee@example.com", True),
        ("@platform", "ana", False),
        ("anastasia", "ana", False),
    ],
)
def test_removing_an_owned_fact_needs_its_owner(repo, owner, by, passes):
    policy = 'owners: {"@platform": [cy, dee@example.com]}\n'
    remember(repo, fact("deploy", "Releases use a script", evidence="release.sh", owner=owner), policy=policy)
    approve(repo, repo.proposal("revoke"), by=by, code=0 if passes else 1)
    assert ("deploy" not in section(repo, "Durable")) == passes


def test_an_override_stands_in_for_an_owner_who_has_left_and_is_recorded(repo):
    remember(repo, DEAD)
    proposal = repo.proposal("revoke")
    assert "--override REASON" in refused(repo, proposal, "--override", " ")
    assert "Only a person" in refused(repo, proposal, "--verifier", "--override", "gone", code=2)
    approve(repo, proposal, "--override", "the team was dissolved")
    (record,) = decisions(repo, "revoke")
    assert (record["target"], record["by"], record["override"]) == ("deploy", "ana", "the team was dissolved")
    assert record["ts"].startswith("2026-12-25")
    assert "release.sh" in record["reason"]
    assert DEAD in repo.archive()


def test_a_conflict_needs_the_owner_of_the_side_that_goes(repo):
    remember(repo, fact("a", "The port is 5432"), fact("b", "The port is 5433", owner="ben"))
    proposal = repo.proposal("resolve")
    assert "needs a value" in refused(repo, proposal)
    assert "must name one" in refused(repo, proposal, "--keep", "port", code=2)
    assert "needs its owner, ben" in refused(repo, proposal, "--keep", "a")
    approve(repo, proposal, "--keep", "5433")
    assert "5432" not in section(repo, "Durable")


@pytest.mark.parametrize("op", ["promote", "refresh", "repoint", "assign", "revoke", "demote", "resolve"])
def test_no_policy_can_list_a_durable_operation_as_automatic(repo, op):
    remember(repo, DUE, policy=f"auto_apply: [{op}]\n")
    assert "auto_apply" in repo.hygiene("run", "--apply", code=2).err


def test_the_loosest_policy_changes_no_durable_fact_unasked(rotten):
    loosest = (
        "phase: 3\nreport_only_days: 0\nhuman_tags: []\nauto_apply: [compact, evict, condense, reindex]\n"
    )
    rotten.write("memory-hygiene.yaml", loosest)
    rotten.write("memory-budget.md", "- max_tokens_total: 10\n- max_tokens_durable: 10\n- max_entries: 1\n")
    twins = fact("one", "Invoices are numbered") + fact("two", "Invoices are numbered")
    rotten.edit(STATE, "- id: db.port\n", twins + "- id: db.port\n")
    before = section(rotten, "Durable")
    assert "compact" in ops(rotten.json("run", now=later(days=400)), "applied")
    assert section(rotten, "Durable") == before


def test_a_pause_stops_decisions_too(repo, monkeypatch):
    remember(repo, DUE)
    before = written(repo)
    monkeypatch.setenv("MEMORY_PAUSE", "1")
    assert "Paused" in approve(repo, repo.proposal("refresh")).out
    assert written(repo) == before


def test_the_name_verifier_does_not_pass_for_a_person(rotten):
    before = rotten.read()
    assert (
        "a verifier cannot"
        in rotten.hygiene("approve", rotten.proposal("demote")["id"], "--by", "Verifier", code=1).err
    )
    assert rotten.read() == before


def test_the_name_verifier_cannot_override_an_owner(rotten):
    line = ["approve", rotten.proposal("refresh")["id"], "--by", "verifier", "--override", "gone"]
    assert "Only a person" in rotten.hygiene(*line, code=2).err


def test_an_approval_reports_only_itself(rotten):
    first, second = (rotten.proposal(op)["id"] for op in ("compact", "demote"))
    assert first in rotten.hygiene("approve", first, "--verifier").out
    out = rotten.hygiene("approve", second, "--by", "ana", "--later").out
    assert second in out and first not in out


def test_a_prohibition_states_no_value_of_a_setting(repo):
    repo.write("app.toml", "max_retries = 3\n")
    repo.write(STATE, state_text(durable=fact("retries", "Never set max_retries to 0", evidence="app.toml")))
    repo.commit()
    assert repo.check()["findings"] == []
