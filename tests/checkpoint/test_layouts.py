"""One working state, kept in each layout and worded in each one's way."""

import pytest

from tests.checkpoint.memories import ALL_PASS, call, checkpoint, footer, grades, ledger, session, work
from tests.helpers.support import CORPUS, Repo, needs_corpus

SECTIONS = """\
# Refund service

## {0}

Voucher refunds, before the January sale.

## {1}

- Invoicing belongs to another team (docs/scope.md).

## {2}

- The gateway drops large refunds.

## {3}

1. Batch large refunds in `src/refunds.py`.

## Design

- A refund is tried five times, in src/refunds.py.
"""
ENGLISH = SECTIONS.format("Current focus", "Non-goals", "Gotchas", "Next steps")
LABELS = (
    "**Focus:** voucher refunds. **Out of scope:** invoicing, see docs/scope.md.\n"
    "**Risk:** the gateway drops large refunds, see src/refunds.py\n"
    "**Next:** batch them in src/refunds.py\n"
)
NESTED = (
    "- Priorities:\n  - Voucher refunds\n- Constraints:\n  - Invoicing stays as docs/scope.md has it\n"
    "- Known issues:\n  - src/refunds.py loses large refunds\n"
    "- TODO:\n  - [x] Card refunds\n  - [ ] Batch them in src/refunds.py\n"
)
PROSE = [
    "We are working on voucher refunds in src/refunds.py.",
    "Do not touch invoicing; docs/scope.md says why.",
    "The refund test in tests/test_refunds.py is flaky.",
    "The next step is to batch large refunds in src/refunds.py.",
]
TOPIC = "---\nname: state\ndescription: Where the work stands\ntype: project\n---\n\n"
INDEX = "- [State](state.md) — where the work stands\n"

MEMORIES = {
    "claude-instructions": {"CLAUDE.md": ENGLISH},
    "codex": {"AGENTS.md": LABELS},
    "gemini": {"GEMINI.md": NESTED},
    "memory-bank": {
        "memory-bank/activeContext.md": ENGLISH,
        "memory-bank/techContext.md": "Uses src/refunds.py.\n",
    },
    "serena": {".serena/memories/state.md": ENGLISH},
    "hermes": {"memories/MEMORY.md": "\n§\n".join(PROSE)},
    "claude-memory": {".claude/memory/MEMORY.md": INDEX, ".claude/memory/state.md": TOPIC + LABELS},
    "openclaw": {
        "SOUL.md": "Never change invoicing.\n",
        "MEMORY.md": "- Refunds are tried five times, in src/refunds.py\n",
        "memory/2026-12-22.md": "".join(f"- {line}\n" for line in PROSE),
    },
    "mapped": {"NOTES.md": LABELS, "memory-hygiene.yaml": "include:\n  - {path: NOTES.md, tier: durable}\n"},
}


def keep(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    repo.commit("Remember", "2026-12-22T12:00:00Z")


@pytest.mark.parametrize("layout", MEMORIES)
def test_every_layout_can_pass(shop, layout):
    keep(shop, MEMORIES[layout])
    result = checkpoint(shop)
    assert layout in result["layouts"]
    assert grades(result) == ALL_PASS
    assert "src/refunds.py" in result["next_action"]


@pytest.mark.parametrize(
    "titles",
    [
        ("🎯 1. Current Work Focus", "Technical Constraints", "Blockers & Risks", "What's Left to Build"),
        ("Status", "Scope", "Caveats", "To-do (this week)"),
        ("Aktueller Fokus", "Abgrenzung", "Risiken", "Nächste Schritte"),
        ("当前重点", "边界", "主要风险", "下一步"),
    ],
)
def test_titles_are_known_however_they_are_put(shop, titles):
    keep(shop, {"CLAUDE.md": SECTIONS.format(*titles)})
    assert grades(checkpoint(shop)) == ALL_PASS


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_windows_file_reads_the_same(shop, encoding):
    keep(shop, {"CLAUDE.md": ENGLISH.replace("\n", "\r\n").encode(encoding)})
    assert grades(checkpoint(shop)) == ALL_PASS


def test_look_alike_titles_and_checklists_are_no_working_state(shop):
    guide = SECTIONS.format("Focus rings", "Scoped styles", "Status codes", "Next.js")
    keep(shop, {"CLAUDE.md": guide + "\n## Before each pull request\n\n- [ ] Run `pytest -q`\n"})
    assert grades(checkpoint(shop)) == ALL_PASS | {"re-entry": "fail", "action": "fail"}


def test_an_unfilled_memory_bank_is_empty(shop):
    blank = "# Active Context\n\nThis file tracks the current state.\n\n## Current Focus\n\n-\n\n## Next Steps\n\n- [Step 1]\n"
    keep(shop, {"memory-bank/activeContext.md": blank})
    assert "pass" not in grades(checkpoint(shop)).values()


def test_steps_grouped_under_a_lead_in_are_found(shop):
    grouped = "These come first:\n\n1. **Reliability**:\n   - Batch large refunds in `src/refunds.py`."
    keep(shop, {"CLAUDE.md": ENGLISH.replace("1. Batch large refunds in `src/refunds.py`.", grouped)})
    assert checkpoint(shop)["next_action"].startswith('Take up "Batch large refunds')


def test_a_risk_table_counts(shop):
    table = "| Risk | Owner |\n|---|---|\n| Large refunds are dropped | ana |"
    keep(shop, {"CLAUDE.md": ENGLISH.replace("- The gateway drops large refunds.", table)})
    grade, said = call(shop, "re-entry")
    assert grade == "pass"
    assert "Large refunds are dropped" in said


def test_an_undated_note_takes_its_age_from_git_and_a_stamp_wins(shop):
    shop.write("CLAUDE.md", ENGLISH)
    shop.commit("Remember", "2026-11-20T13:00:00Z")
    work(shop, "2026-12-01", "2026-12-10", "2026-12-23")
    assert call(shop, "re-entry")[0] == "fail"
    shop.append("CLAUDE.md", "\nLast updated: 2026-12-23\n")
    assert call(shop, "re-entry")[0] == "pass"


def test_without_git_an_undated_state_cannot_be_called_recent(tmp_path):
    folder = Repo.create(tmp_path / "plain", git=False)
    folder.write("CLAUDE.md", ENGLISH)
    grade, said = call(folder, "re-entry")
    assert grade == "partial"
    assert "has no date" in said


def test_what_the_agent_never_loads_cannot_be_recovered(shop):
    filler = "".join(f"- Refund case {n} is covered\n" for n in range(205))
    keep(shop, {".claude/memory/MEMORY.md": filler + "- Next: batch refunds in src/refunds.py\n"})
    assert call(shop, "action")[0] == "fail"


def test_a_pointer_to_a_task_list_is_half_a_step(shop):
    keep(shop, {"CLAUDE.md": "Open work is listed in `TODO.md`.\n", "TODO.md": "- [ ] Batch refunds\n"})
    grade, said = call(shop, "action")
    assert grade == "partial"
    assert "only points to a list" in said


def test_an_instruction_that_cites_a_deleted_file_fails_update(shop):
    keep(shop, {"CLAUDE.md": ENGLISH})
    shop.git("rm", "-q", "docs/scope.md")
    sha = shop.commit("Drop the scope", "2026-12-23T12:00:00Z")
    grade, said = call(shop, "update")
    assert grade == "fail"
    assert f"cites docs/scope.md, deleted in {sha[:7]}" in said


def test_a_ledger_passes_on_its_threads_and_origins(shop):
    ledger(shop)
    shop.commit("Session", "2026-12-20T11:00:00Z")
    assert grades(checkpoint(shop)) == ALL_PASS


def test_a_session_log_gives_a_step_but_not_its_own_story(shop):
    ledger(shop)
    shop.edit("memory/continuity.md", "- [ ] Batch", "- [x] Batch")
    story = "**Follow-up:** carried on with `src/refunds.py`.\n\n**Blockers:**\n- `retry()` was wrong, and is mended."
    session(shop, "2026-12-22-100000", story)
    assert call(shop, "action")[0] == "fail"
    session(shop, "2026-12-23-100000", "## Remaining\n\n- Ship `src/refunds.py`.")
    assert call(shop, "action")[0] == "pass"


def test_the_step_of_a_thread_is_what_remains_of_it(shop):
    ledger(shop)
    shop.edit(
        "memory/continuity.md", "`src/refunds.py`.\n", "`src/refunds.py`.\n  Remaining: @ana signs it off.\n"
    )
    assert checkpoint(shop)["next_action"].startswith('Take up "@ana signs it off.')


def test_a_ledger_fact_whose_origin_is_no_log_is_weak(shop):
    ledger(shop, "- Vouchers round down.\n" + footer("rounding", origin="2026-12-01-090000"))
    grade, said = call(shop, "evidence")
    assert grade == "partial"
    assert "there is no such log" in said


@pytest.mark.parametrize(
    ("words", "grade"),
    [
        ("Refund limits are in docs/scope.md.", "fail"),
        ("docs/scope.md was removed.", "pass"),
        ("The upstream project keeps its guides in docs/.", "pass"),
    ],
)
def test_a_ledger_fact_is_overtaken_by_the_loss_of_a_file_that_it_relies_on(shop, words, grade):
    ledger(shop, f"- {words}\n" + footer("limits"))
    shop.git("rm", "-q", "docs/scope.md")
    shop.commit("Drop the docs", "2026-12-22T12:00:00Z")
    assert call(shop, "update")[0] == grade


def test_a_decision_in_a_later_log_wins_over_the_ledger(shop):
    ledger(shop)
    shop.commit("Session", "2026-12-20T11:00:00Z")
    session(
        shop, "2026-12-23-100000", "## Decisions\n\n- The refund worker polls the gateway every 10 seconds."
    )
    grade, said = call(shop, "update")
    assert grade == "fail"
    assert "poll-interval conflicts with a later decision" in said


@pytest.mark.parametrize(("marks", "grade"), [({}, "partial"), ({"superseded_by": "round-even"}, "pass")])
def test_a_superseded_ledger_fact_has_to_say_so(shop, marks, grade):
    old = "- Vouchers are cut to whole cents.\n" + footer("round-down", **marks)
    ledger(shop, old + "- Banker's rounding applies.\n" + footer("round-even", supersedes="round-down"))
    assert call(shop, "update")[0] == grade


def test_smoke_test_pointers_are_followed(shop):
    ledger(shop)
    questions = [
        '1. What must not change? *(→ continuity "Architectural Invariants")*',
        '2. What was decided? *(→ continuity "Verdicts" / recent sessions)*',
    ]
    shop.write("memory/smoke-test.md", "\n".join(questions) + "\n")
    result = checkpoint(shop)
    assert grades(result) == ALL_PASS
    assert [(len(q["leads_to"]), len(q["dead"])) for q in result["smoke_test"]] == [(1, 0), (1, 1)]

    shop.append("memory/smoke-test.md", '3. What is the aim? *(-> `memory/vision.md` / continuity "Aims")*\n')
    grade, said = call(shop, "re-entry")
    assert grade == "partial"
    assert "memory/smoke-test.md:3 smoke test: memory/vision.md is missing" in said


@needs_corpus
def test_mercury_gives_an_old_release_as_current_only_after_the_next_one(tmp_path):
    mercury = Repo.clone(CORPUS / "ledger/mercury.bundle", tmp_path / "mercury")
    assert call(mercury, "update", "--at", "2026-08-08")[0] == "pass"
    grade, said = call(mercury, "update")
    assert grade == "partial"
    assert "gives 4.11.4 as the current release, and 4.11.10 came" in said
