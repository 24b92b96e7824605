"""Memories that a checkpoint has nothing to hold against. Each test spoils one thing."""

from tests.helpers.support import NOW, STATE, fact, state_text

CONTEXT = ".alphaX/project-context.md"

PRIORITY = "- 2026-12-22 [decided] Priority: get voucher refunds out before the January sale\n"
RISK = "- 2026-12-21 [observed] The gateway might time out on refunds of more than 50 lines\n"
STEP = "- [ ] 2026-12-23 Add a retry test to tests/test_refunds.py, done when CI is green\n"
BOUNDARY = fact("scope.invoices", "Invoicing is out of scope for this service", evidence="docs/scope.md")
RETRIES = fact("refunds.retries", "MAX_RETRIES is 5 for a refund", evidence="src/refunds.py")

ALPHAX = """\
# Project context

```yaml
boundary:
  - Only the refund path; invoicing belongs to another team
source_anchors:
  - docs/scope.md
current:
  last_reviewed_at: 2026-12-22
  focus: Voucher refunds before the January sale
  state: Card refunds work, vouchers are half built
  stale_if:
    - docs/scope.md changes
    - finance picks another rounding rule
evidence:
  - id: ev-retries
    source: src/refunds.py
    supports: MAX_RETRIES is 5 for a refund
    freshness: current
decisions:
  - id: cents
    decision: Amounts are stored as integer cents in the ledger table
    evidence: ev-retries
top_risks:
  - The gateway drops refunds of more than 50 lines
open_items:
  - item: Split large refunds into batches
    owner: ana
unverified_claims:
  - The sandbox behaves like production
```
"""


def with_source(repo, when="2026-11-20T12:00:00Z"):
    repo.write("src/refunds.py", "MAX_RETRIES = 5\n")
    repo.write("tests/test_refunds.py", "def test_refund(): ...\n")
    repo.write("docs/scope.md", "# Scope\n\nRefunds only.\n")
    repo.commit("Start the refund service", when)
    return repo


def tiered(
    repo, scratch=STEP, episodic=PRIORITY + RISK, durable=BOUNDARY + RETRIES, when="2026-12-23T12:00:00Z"
):
    repo.write(STATE, state_text(scratch, episodic, durable))
    return repo.commit("Update the memory", when)


def alphax(repo, *edits):
    text = ALPHAX
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    repo.write(".git/info/exclude", ".alphaX/\n")
    repo.write(CONTEXT, text)


def footer(name, **fields):
    usual = {"created": "2026-12-20", "last_used": "2026-12-20", "uses": 1, "tier": "working"}
    fields = usual | {"origin": "2026-12-20-100000"} | fields
    return (
        f"  <!-- id: {name} | "
        + " | ".join(f"{k.replace('_by', '-by')}: {v}" for k, v in fields.items())
        + " -->\n"
    )


def ledger(repo, decisions=""):
    repo.write(
        "memory/continuity.md",
        "# Continuity\n\n## Project State\n\n- **project:** refunds\n- **status:** card refunds are live\n\n"
        "## Architectural Invariants\n\n- The service holds no card numbers.\n"
        + footer("no-card-numbers", tier="core")
        + "\n## Key Decisions\n\n- The refund worker polls the gateway every 30 seconds.\n"
        + footer("poll-interval")
        + decisions
        + "\n## Known Issues\n\n- Large refunds are dropped by the gateway.\n"
        + "\n## Open Threads\n\n- [ ] Batch large refunds in `src/refunds.py`.\n"
        + footer("batch-refunds"),
    )
    session(repo, "2026-12-20-100000", references="created: no-card-numbers, poll-interval, batch-refunds")


def session(repo, name, body="Worked on refunds.", references="referenced: batch-refunds"):
    repo.write(
        f"memory/sessions/{name}.md", f"# Session\n\n{body}\n\n## Memory References\n\n- {references}\n"
    )


def work(repo, *days, subject="More work"):
    for day in days:
        repo.write("src/other.py", f"# {day}\n")
        repo.commit(subject, f"{day}T12:00:00Z")


def checkpoint(repo, *options, now=NOW):
    outcome = repo.hygiene("checkpoint", "--json", *options, now=now, code=None)
    assert outcome.code == int("fail" in grades(outcome.json).values()), outcome.err
    return outcome.json


def grades(result):
    return {name: call["call"] for name, call in result["calls"].items()}


def call(repo, dimension, *options):
    """The grade, and all that is said for it."""
    found = checkpoint(repo, *options)["calls"][dimension]
    return found["call"], "\n".join([found["gap"], *(f"{r['place']} {r['text']}" for r in found["remarks"])])


ALL_PASS = dict.fromkeys(("re-entry", "update", "evidence", "action"), "pass")
ALL_FAIL = dict.fromkeys(ALL_PASS, "fail")
