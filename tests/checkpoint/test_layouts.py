"""One working state, kept in each layout and worded in each one's way."""

import pytest

from tests.checkpoint.memories import ALL_PASS, call, checkpoint, footer, grades, ledger, work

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
NOTES = ["Focus: voucher refunds.", "Next: batch large refunds in src/refunds.py."]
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
    "hermes": {"memories/MEMORY.md": "\n§\n".join(NOTES)},
    "claude-memory": {".claude/memory/MEMORY.md": INDEX, ".claude/memory/state.md": TOPIC + LABELS},
    "openclaw": {
        "SOUL.md": "Never change invoicing.\n",
        "MEMORY.md": "- Refunds are tried five times, in src/refunds.py\n",
        "memory/2026-12-22.md": "".join(f"- {line}\n" for line in NOTES),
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
    assert "Batch large refunds" in checkpoint(shop)["next_action"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_windows_file_reads_the_same(shop, encoding):
    keep(shop, {"CLAUDE.md": ENGLISH.replace("\n", "\r\n").encode(encoding)})
    assert grades(checkpoint(shop)) == ALL_PASS


def test_look_alike_titles_and_checklists_are_no_working_state(shop):
    guide = SECTIONS.format("Focus rings", "Scoped styles", "Status codes", "Next.js")
    keep(shop, {"CLAUDE.md": guide + "\n## Before each pull request\n\n- [ ] Run `pytest -q`\n"})
    result = checkpoint(shop)
    assert grades(result) == ALL_PASS
    assert result["next_action"] == "Nothing in the memory needs mending."


def test_an_unfilled_memory_bank_is_empty(shop):
    blank = "# Active Context\n\nThis file tracks the current state.\n\n## Current Focus\n\n-\n\n## Next Steps\n\n- [Step 1]\n"
    keep(shop, {"memory-bank/activeContext.md": blank})
    assert "pass" not in grades(checkpoint(shop)).values()


def test_an_undated_note_takes_its_age_from_git(shop):
    shop.write("CLAUDE.md", ENGLISH)
    shop.commit("Remember", "2026-11-20T13:00:00Z")
    work(shop, "2026-12-01", "2026-12-10", "2026-12-23")
    assert call(shop, "re-entry")[0] == "partial"
    shop.edit("CLAUDE.md", "Voucher refunds", "Gift card refunds")
    assert call(shop, "re-entry")[0] == "pass"


def test_what_the_agent_never_loads_cannot_be_recovered(shop):
    filler = "".join(f"- Refund case {n} is covered\n" for n in range(205))
    keep(shop, {".claude/memory/MEMORY.md": filler + "- Next: batch refunds in src/refunds.py\n"})
    assert call(shop, "re-entry")[0] == "fail"


def test_an_instruction_that_cites_a_deleted_file_fails_update(shop):
    keep(shop, {"CLAUDE.md": ENGLISH})
    shop.git("rm", "-q", "docs/scope.md")
    sha = shop.commit("Drop the scope", "2026-12-23T12:00:00Z")
    grade, said = call(shop, "update")
    assert grade == "fail"
    assert "docs/scope.md" in said
    assert sha[:7] in said


def test_a_ledger_passes_on_its_threads_and_origins(shop):
    ledger(shop)
    shop.commit("Session", "2026-12-20T11:00:00Z")
    assert grades(checkpoint(shop)) == ALL_PASS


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
    shop.commit("Session", "2026-12-20T11:00:00Z")
    shop.git("rm", "-q", "docs/scope.md")
    shop.commit("Drop the docs", "2026-12-22T12:00:00Z")
    assert call(shop, "update")[0] == grade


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
