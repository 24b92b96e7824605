"""With no agent, a call fails only on proof, and never passes over one."""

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
        assert found["evidence"]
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
    ("days", "grade"),
    [
        ((), "pass"),
        (("2027-01-02",), "pass"),
        (("2027-01-20",), "partial"),
        (("2027-01-05", "2027-01-20", "2027-02-10"), "partial"),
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


def test_update_is_partial_until_a_conflict_is_resolved(shop):
    tiered(shop, durable=fact("db.old", OLD_PORT) + fact("db.new", NEW_PORT, as_of="2026-12-10"))
    grade, said = call(shop, "update")
    assert grade == "partial"
    assert "db.new" in said
    assert "db.old" in checkpoint(shop)["next_action"]

    shop.hygiene("approve", shop.proposal("resolve")["id"], "--keep", "db.new", "--by", "ana")
    assert call(shop, "update")[0] == "pass"


def test_update_is_partial_where_a_superseded_fact_is_still_active(shop):
    tiered(
        shop, durable=BOUNDARY + fact("scope.all", "We own billing end to end", supersedes="scope.invoices")
    )
    grade, said = call(shop, "update")
    assert grade == "partial"
    assert "scope.invoices is still active" in said


def test_evidence_that_changed_after_it_was_confirmed_is_partial(shop):
    tiered(shop)
    shop.append("docs/scope.md", "And vouchers.\n")
    sha = shop.commit("Widen the scope", "2026-12-24T08:00:00Z")
    grade, said = call(shop, "evidence")
    assert grade == "partial"
    assert sha[:7] in said


@pytest.mark.parametrize("path", [STATE, "CLAUDE.md"])
def test_a_false_value_fails_update_whatever_else_the_memory_says(shop, path):
    knows = "- 2026-12-22 A refund gets 8 tries now"
    shop.write(path, state_text(knows, durable=RETRIES) if path == STATE else "- `MAX_RETRIES` is 5.\n")
    shop.commit("Remember", "2026-12-22T12:00:00Z")
    assert call(shop, "update")[0] == "pass"
    shop.write("src/refunds.py", "MAX_RETRIES = 8\n")
    shop.commit("Retry more", "2026-12-24T08:00:00Z")
    result = checkpoint(shop)
    assert (grades(result)["update"], grades(result)["evidence"]) == ("fail", "partial")
    assert result["next_action"].startswith(f"Correct or retire {path}:")
    assert result["claims"][0]["standing"] == "contradicted"


def test_plain_instructions_pass_however_old_they_are(shop):
    shop.write("CLAUDE.md", "# Style\n\n- Keep functions short.\n- Money is never a float.\n")
    shop.commit("Remember", "2026-11-21T12:00:00Z")
    work(shop, "2026-12-01", "2026-12-10", "2026-12-23")
    assert grades(checkpoint(shop)) == ALL_PASS


@pytest.mark.parametrize(
    ("fields", "grade", "standing"),
    [
        ({"evidence": "https://example.com/fees"}, "pass", "unchecked"),
        ({"evidence": ""}, "partial", "missing"),
        ({"evidence": "docs/never-there.md"}, "fail", "dead"),
        ({"confidence": "hypothesis"}, "fail", "missing"),
    ],
)
def test_evidence(shop, fields, grade, standing):
    tiered(shop, durable=BOUNDARY + fact("window", "Refunds are open for a month", **fields))
    result = checkpoint(shop)
    assert (grades(result)["evidence"], result["claims"][0]["standing"]) == (grade, standing)


@pytest.mark.parametrize(
    ("note", "grade"),
    [
        (STEP, "pass"),
        ("- 2026-12-23 Next: @ben reruns the load test on staging", "pass"),
        ("### Blockers\n\n- Finance has to choose a rounding rule", "pass"),
        ("### Backlog\n\n- [ ] Rewrite src/refunds.py", "partial"),
        ("- [ ] 2026-06-01 Rewrite src/refunds.py", "partial"),
        ("- [ ] (backlog) Rewrite src/refunds.py", "partial"),
        (HISTORY, "partial"),
        ("- 2026-12-23 Upgraded to Next.js 15", "partial"),
    ],
)
def test_action(shop, note, grade):
    tiered(shop, scratch=note)
    assert call(shop, "action")[0] == grade
