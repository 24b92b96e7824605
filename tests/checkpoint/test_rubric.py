"""The twelve cells, each earned by a memory."""

import pytest

from tests.checkpoint.memories import (
    ALL_FAIL,
    ALL_PASS,
    BOUNDARY,
    PRIORITY,
    RETRIES,
    RISK,
    STEP,
    call,
    checkpoint,
    grades,
    tiered,
    work,
)
from tests.helpers.support import STATE, fact, later, state_text

HISTORY = (
    "- 2026-12-21 [observed] Upgraded the payment SDK to 9.2\n"
    "- 2026-12-22 [observed] Fixed rounding in src/refunds.py\n"
    "- [x] 2026-12-22 Add a retry test to tests/test_refunds.py\n"
)


def test_a_sound_memory_passes_all_four_and_ends_with_its_own_step(shop):
    tiered(shop)
    result = checkpoint(shop)
    assert grades(result) == ALL_PASS
    for found in result["calls"].values():
        assert found["evidence"][0].startswith(f"{STATE}:")
        assert found["gap"] == ""
    assert "Add a retry test" in result["next_action"]


def test_an_empty_memory_passes_nothing(shop):
    tiered(shop, "", "", "")
    result = checkpoint(shop)
    assert grades(result) == ALL_FAIL
    assert all(found["evidence"] == [] for found in result["calls"].values())
    assert result["parked"] == []


def test_what_init_writes_is_empty_too(shop):
    shop.hygiene("init")
    shop.hygiene("run")
    assert grades(checkpoint(shop)) == ALL_FAIL


@pytest.mark.parametrize(
    ("memory", "gap"),
    [
        ({"episodic": PRIORITY}, "No risk is stated"),
        ({"durable": RETRIES}, "No boundary is stated"),
        ({"scratch": ""}, "No next action is stated"),
        ({"episodic": RISK}, "The priority can only be guessed"),
    ],
)
def test_reentry_is_partial_where_one_part_needs_confirming(shop, memory, gap):
    tiered(shop, **memory)
    grade, said = call(shop, "re-entry")
    assert grade == "partial"
    assert said.startswith(gap + ".")


def test_reentry_fails_on_background_alone(shop):
    tiered(shop, "", HISTORY)
    assert checkpoint(shop)["calls"]["re-entry"]["summary"] == "only background, no working state"
    assert call(shop, "re-entry")[0] == "fail"


@pytest.mark.parametrize(
    ("days", "grade"),
    [
        ((), "pass"),
        (("2027-01-02",), "pass"),
        (("2027-01-20",), "partial"),
        (("2027-01-05", "2027-01-20", "2027-02-10"), "fail"),
        (("2027-05-01",), "fail"),
    ],
)
def test_reentry_ages_by_the_work_done_since_and_not_by_the_clock(shop, days, grade):
    tiered(shop)
    work(shop, *days)
    result = checkpoint(shop, now=later(days=160))
    assert result["calls"]["re-entry"]["call"] == grade


def test_commits_to_the_memory_alone_are_no_work(shop):
    tiered(shop)
    tiered(
        shop, episodic=PRIORITY + RISK + "- 2027-05-01 [observed] Quiet month\n", when="2027-05-01T12:00:00Z"
    )
    assert grades(checkpoint(shop, now=later(days=130)))["re-entry"] == "pass"


OLD_PORT = "The staging database listens on port 5432"
NEW_PORT = "The staging database listens on port 5433"


def test_update_passes_where_the_old_is_visibly_replaced(shop):
    tiered(
        shop,
        durable=fact("db.old", OLD_PORT, status="revoked") + fact("db.new", NEW_PORT, supersedes="db.old"),
    )
    grade, said = call(shop, "update")
    assert grade == "pass"
    assert "db.old is visibly set aside" in said


def test_update_is_partial_until_a_conflict_is_resolved(shop):
    tiered(shop, durable=fact("db.old", OLD_PORT) + fact("db.new", NEW_PORT, as_of="2026-12-10"))
    grade, said = call(shop, "update")
    assert grade == "partial"
    assert "db.old conflicts with db.new" in said
    assert "db.old" in checkpoint(shop)["next_action"]

    shop.hygiene("approve", shop.proposal("resolve")["id"], "--keep", "db.new", "--by", "ana")
    grade, said = call(shop, "update")
    assert grade == "pass"
    assert "`resolve` was applied" in said


def test_update_is_partial_where_a_superseded_fact_is_still_active(shop):
    tiered(
        shop, durable=BOUNDARY + fact("scope.all", "We own billing end to end", supersedes="scope.invoices")
    )
    grade, said = call(shop, "update")
    assert grade == "partial"
    assert "scope.invoices is still active" in said


def test_update_fails_where_the_source_has_moved_on_and_is_partial_once_a_note_knows(shop):
    tiered(shop)
    shop.write("src/refunds.py", "MAX_RETRIES = 8\n")
    shop.commit("Retry more", "2026-12-24T08:00:00Z")
    grade, said = call(shop, "update")
    assert grade == "fail"
    assert "says MAX_RETRIES is 5, and src/refunds.py says 8" in said
    assert checkpoint(shop)["next_action"].startswith("Correct or retire refunds.retries")

    tiered(
        shop,
        scratch=STEP + "- 2026-12-24 [observed] A refund gets 8 tries since today\n",
        when="2026-12-24T09:00:00Z",
    )
    assert call(shop, "update")[0] == "partial"


def test_a_deleted_file_overtakes_its_fact_and_a_renamed_one_does_not(shop):
    tiered(shop)
    shop.git("mv", "docs/scope.md", "docs/limits.md")
    shop.commit("Rename", "2026-12-24T08:00:00Z")
    assert grades(checkpoint(shop)) == ALL_PASS | {"evidence": "partial"}
    shop.git("rm", "-q", "docs/limits.md")
    shop.commit("Drop", "2026-12-24T09:00:00Z")
    assert grades(checkpoint(shop))["update"] == "fail"


@pytest.mark.parametrize(
    ("note", "subject", "grade"),
    [
        ("The session cache runs on Redis", "Migrate the cache from Redis to Valkey", "fail"),
        ("We use npm", "Replace npm with pnpm", "fail"),
        ("The job queue runs on Redis", "Migrate the cache from Redis to Valkey", "pass"),
        ("The cache moved off Redis", "Migrate the cache from Redis to Valkey", "pass"),
        ("A regex has to run in linear time", "Replace regex with parser", "pass"),
        ("We use plain cookies", "Switch from plain to signed cookies", "pass"),
        ("We use npm", 'Revert "Replace npm with pnpm"', "pass"),
    ],
)
def test_a_commit_that_switches_overtakes_only_the_notes_on_that_matter(shop, note, subject, grade):
    tiered(shop, durable=fact("stack", note))
    work(shop, "2026-12-24", subject=subject)
    assert call(shop, "update")[0] == grade


def test_a_newer_decision_beside_the_old_fact_is_partial(shop):
    decision = "- 2026-12-22 [decided] Switched the cache from Redis to Valkey\n"
    tiered(shop, episodic=decision, durable=fact("cache", "The session cache runs on Redis"))
    grade, said = call(shop, "update")
    assert grade == "partial"
    assert "still names redis" in said


@pytest.mark.parametrize(
    ("note", "grade"),
    [("The current release is v1.4.0", "fail"), ("The current version is 3.11.2 of Python", "pass")],
)
def test_a_later_release_overtakes_only_this_projects_version(shop, note, grade):
    work(shop, "2026-11-25", subject="Release v1.4.0")
    tiered(shop, durable=fact("version", note))
    work(shop, "2026-12-24", subject="chore(release): v1.10.0")
    assert call(shop, "update")[0] == grade


def test_update_cannot_pass_with_nothing_to_check_against(shop):
    tiered(shop, durable=fact("tone", "Error messages are written in plain words", evidence=""))
    found = checkpoint(shop)["calls"]["update"]
    assert (found["call"], found["evidence"]) == ("partial", [])


@pytest.mark.parametrize(
    ("evidence", "standing", "gap"),
    [
        ("", "missing", "1 with no evidence"),
        ("discussed at standup", "vague", "1 worded too vaguely"),
        ("docs/never-there.md", "dead", "1 with a dead pointer"),
        (STATE, "missing", "1 with no evidence"),
    ],
)
def test_evidence_is_partial_with_one_weak_claim_and_says_in_what_way(shop, evidence, standing, gap):
    tiered(
        shop, durable=BOUNDARY + RETRIES + fact("window", "Refunds are open for a month", evidence=evidence)
    )
    result = checkpoint(shop)
    assert result["calls"]["evidence"]["call"] == "partial"
    assert gap in result["calls"]["evidence"]["gap"]
    assert result["claims"][0]["standing"] == standing


def test_evidence_that_changed_after_it_was_confirmed_is_partial(shop):
    tiered(shop)
    shop.append("docs/scope.md", "And vouchers.\n")
    sha = shop.commit("Widen the scope", "2026-12-24T08:00:00Z")
    grade, said = call(shop, "evidence")
    assert grade == "partial"
    assert sha[:7] in said


def test_an_address_is_allowed_evidence_but_earns_no_pass_alone(shop):
    linked = fact("fees", "The gateway keeps its fee on a refund", evidence="https://example.com/fees")
    tiered(shop, durable=BOUNDARY + linked)
    assert call(shop, "evidence")[0] == "pass"
    tiered(shop, durable=linked)
    assert call(shop, "evidence")[0] == "partial"


def test_a_hedge_over_sound_evidence_is_a_question_and_costs_nothing(shop):
    tiered(shop, durable=fact("scope", "Invoicing is probably not ours", evidence="docs/scope.md"))
    result = checkpoint(shop)
    assert result["calls"]["evidence"]["call"] == "pass"
    assert any("Only the wording is weak" in question for question in result["questions"])


def test_evidence_fails_on_assertions_from_memory_alone(shop):
    guess = "- 2026-12-22 [hypothesis] Retries are safe everywhere (evidence: src/refunds.py)\n"
    tiered(shop, durable=RETRIES + fact("window", "Refunds are open for a month", evidence="") + guess)
    grade, said = call(shop, "evidence")
    assert grade == "fail"
    assert "window cites nothing" in said
    assert "is a hypothesis" in said


@pytest.mark.parametrize(
    ("note", "grade"),
    [
        (STEP, "pass"),
        ("- 2026-12-23 Next: @ben reruns the load test on staging", "pass"),
        ("- 2026-12-23 Blocked on finance choosing a rounding rule", "pass"),
        (
            "- 2026-12-23 No further action needed, the flake is gone (evidence: tests/test_refunds.py)",
            "pass",
        ),
        ("- 2026-12-23 No further action needed", "partial"),
        ("- [ ] Tidy things up", "partial"),
        ("- 2026-12-23 Maybe look at src/refunds.py at some point", "partial"),
        ("- [ ] (backlog) Rewrite src/refunds.py", "partial"),
        ("- [ ] 2026-06-01 Rewrite src/refunds.py", "partial"),
        ("- 2026-12-23 The voucher bug is still open", "partial"),
        (HISTORY, "fail"),
        ("- 2026-12-23 The deploy was blocked by a full disk", "fail"),
        ("- 2026-12-23 Upgraded to Next.js 15", "fail"),
    ],
)
def test_action(shop, note, grade):
    tiered(shop, scratch=note)
    assert call(shop, "action")[0] == grade


def calls_of(repo):
    return {name: call["call"] for name, call in repo.json("checkpoint", code=None)["calls"].items()}


def test_a_switch_that_was_reverted_overtakes_nothing(repo):
    repo.write("CLAUDE.md", "- We use npm for packages.\n")
    repo.commit()
    for day, subject, failed in (
        (2, "Switch from npm to pnpm", True),
        (3, 'Revert "Switch from npm to pnpm"', False),
    ):
        repo.write("package.json", subject)
        repo.commit(subject, when=f"2026-05-0{day}T12:00:00Z")
        assert (calls_of(repo)["update"] == "fail") == failed


@pytest.mark.parametrize(
    "decision", ["We dropped Redis; sessions now live in Postgres.", "Sessions move from Redis to Postgres."]
)
def test_a_newer_decision_in_other_words_is_mixed_in(repo, decision):
    old = fact("sessions", "Sessions are cached in Redis")
    repo.write(STATE, state_text(durable=old, episodic=f"- 2026-12-20 [decided] {decision}"))
    repo.commit()
    assert calls_of(repo)["update"] == "partial"


@pytest.mark.parametrize("lead", ["Still to do:", "Next up,", "Tomorrow @ben will"])
def test_a_next_step_in_everyday_words(repo, lead):
    repo.write(STATE, state_text(scratch=f"- 2026-12-24 [observed] {lead} add the setup steps to README.md."))
    assert calls_of(repo)["action"] == "pass"
