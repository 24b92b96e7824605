import pytest

from tests.checkpoint.memories import (
    ALL_FAIL,
    ALL_PASS,
    ALPHAX,
    CONTEXT,
    alphax,
    call,
    checkpoint,
    grades,
    work,
)
from tests.helpers.support import later


def test_a_project_with_only_alphax_passes(shop):
    alphax(shop)
    result = checkpoint(shop)
    assert (result["layouts"], grades(result)) == (["alphax"], ALL_PASS)
    assert f"{CONTEXT}:10: priority" in result["calls"]["re-entry"]["evidence"][0]
    assert "Split large refunds" in result["next_action"]
    assert any("finance picks another rounding rule" in question for question in result["questions"])


def test_no_break_spaces_indent_as_well(shop):
    alphax(shop, ("  ", "\xa0\xa0"))
    assert grades(checkpoint(shop)) == ALL_PASS


def test_it_is_missing_at_a_commit_because_git_ignores_it(shop):
    alphax(shop)
    result = checkpoint(shop, "--at", "HEAD")
    assert grades(result) == ALL_FAIL
    assert "count as missing" in result["notices"][0]


def test_a_context_of_empty_keys_is_empty(shop):
    shop.write(CONTEXT, "```yaml\nboundary:\ncurrent:\n  focus: <what matters>\nevidence: []\n```\n")
    assert grades(checkpoint(shop)) == ALL_FAIL


def test_a_context_without_yaml_is_read_as_markdown(shop):
    shop.write(
        CONTEXT,
        "# Context\n\n## Current focus\n\nVoucher refunds\n\n## Next steps\n\n- Batch them in src/refunds.py\n",
    )
    assert call(shop, "action")[0] == "pass"


def test_a_met_stale_if_fails_update(shop):
    alphax(shop)
    shop.append("docs/scope.md", "And invoices.\n")
    sha = shop.commit("Take on invoices", "2026-12-24T08:00:00Z")
    result = checkpoint(shop)
    assert grades(result) == ALL_PASS | {"update": "fail", "re-entry": "partial"}
    assert sha[:7] in result["calls"]["update"]["evidence"][0]


@pytest.mark.parametrize(
    ("condition", "grade"),
    [
        ("after 2026-12-23", "fail"),
        ("after 2027-01-15", "pass"),
        ("older than 1 days", "fail"),
        ("older than 30 days", "pass"),
        ("src/other.py drops voucher support", "pass"),
    ],
)
def test_only_a_condition_that_a_rule_can_judge_is_scored(shop, condition, grade):
    alphax(shop, ("docs/scope.md changes", condition))
    work(shop, "2026-12-01", "2026-12-24")
    assert call(shop, "update")[0] == grade


def test_an_old_review_is_stale(shop):
    alphax(shop)
    work(shop, "2027-01-10", "2027-01-20", "2027-02-10")
    assert grades(checkpoint(shop, now=later(days=60)))["re-entry"] == "partial"


def test_stale_evidence_with_no_successor_is_still_mixed_in(shop):
    alphax(shop, ("freshness: current", "freshness: stale"))
    assert grades(checkpoint(shop)) == ALL_PASS | {"update": "partial", "evidence": "partial"}


def test_a_dead_anchor_fails_the_evidence(shop):
    alphax(shop, ("  - docs/scope.md\ncurrent", "  - docs/spec.md\ncurrent"))
    grade, said = call(shop, "evidence")
    assert grade == "fail"
    assert "no such path" in said


def test_a_value_that_its_source_contradicts_fails_update(shop):
    alphax(shop, ("MAX_RETRIES is 5", "MAX_RETRIES is 7"))
    assert call(shop, "update")[0] == "fail"


def test_an_item_that_is_done_is_no_step(shop):
    alphax(shop, ("    owner: ana\n", "    status: done\n"))
    assert call(shop, "action")[0] == "partial"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("  focus: Voucher", "  focus: Now: voucher"), ":10: not valid YAML"),
        (("top_risks:", "boundary:"), ":24: `boundary` is already set on line 4"),
        (("2026-12-22", "last week"), ":9: `last_reviewed_at: last week` is no date"),
        (("2026-12-22", "03/04/2026"), "could be day/month or month/day"),
        ((ALPHAX[ALPHAX.index("boundary:") :], "- a list\n```\n"), ":4: the YAML block must hold keys"),
    ],
)
def test_a_broken_context_names_its_line(shop, edit, message):
    alphax(shop, edit)
    error = shop.hygiene("checkpoint", code=2).err
    assert error.startswith(f"hygiene: {CONTEXT}:")
    assert message in error
