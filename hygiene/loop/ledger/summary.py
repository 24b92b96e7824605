"""The `## Memory Review` block. Its ids are no uses, since it is no `## Memory References` block."""

from collections import Counter
from collections.abc import Sequence

from hygiene.engine.plan import Plan
from hygiene.layouts.ledger.footers import NAME
from hygiene.layouts.ledger.layout import ARCHIVE, Ledger
from hygiene.markdown.dates import quarter
from hygiene.markdown.words import listing, plural, wrapped
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.rules.ledger.decay import OVER_ARCHIVED
from hygiene.rules.ledger.integrity import BOTH
from hygiene.rules.ledger.threads import (
    CONTRADICTION,
    DRIFT,
    INVARIANTS,
    INVARIANTS_DUE,
    STALLED,
    THREAD_STALE,
    Kind,
    open_thread,
)
from hygiene.rules.ledger.usage import Review

_MOST_IDS = 50


def _line(label: str, text: str) -> str:
    line = f"- {label + ':':<17}{text}"
    return wrapped(line, 100, rest=" " * 4)


def _tier_changes(plan: Plan) -> str:
    before = {entry.own_id: entry for entry in plan.start.memory.entries if entry.layout == NAME}
    after = {entry.own_id: entry for entry in plan.state.memory.entries if entry.layout == NAME}
    returned = [entry.own_id for entry in plan.start.memory.archived if entry.own_id in after]
    tiers = (
        [side[name].fields.get("tier") if name in side else "archived" for side in (before, after)]
        for name in dict.fromkeys([*before, *returned])
    )
    moves = Counter(f"{old}→{new}" for old, new in tiers if old != new)
    return f"{moves.total()}  ({', '.join(f'{n} {move}' for move, n in moves.items())})" if moves else "0"


def _gate(review: Review, kind: Kind) -> str:
    thread = open_thread(review, kind)
    return f" in {'a private thread' if thread.private else thread.own_id}" if thread else ""


def _invariants(review: Review, prompted: bool) -> str:
    ledger, gate = review.ledger, _gate(review, INVARIANTS)
    if prompted or gate:
        return ("prompted" if prompted else "still waiting") + gate
    left = ledger.policy.verify_invariants_every - ledger.logs_since("last_invariant_check")
    if left > 0:
        return f"not due (in {plural(left, 'session')})"
    return "due" if any(f.code == INVARIANTS_DUE for f in review.context.findings) else "none to confirm"


def summary(plan: Plan, ledger: Ledger, applied: bool, *, private: bool = False) -> str:
    """Unless it is for a `private` file, the ids of a ledger that git ignores are left out."""
    review, findings = Review(plan.state.context, ledger), plan.state.findings
    waiting = [p for p in plan.state.proposals if p.entries[0].layout == NAME]
    steps = plan.applied if applied else [p for p in waiting if p.gate == "auto"]
    raised = {p.target for p in steps if p.op is Op.RAISE}

    def ids(op: Op, among: Sequence[Proposal] = steps) -> list[str]:
        return [p.entries[0].id for p in among if p.op == op and p.entries[0].layout == NAME]

    named = private or not any(fact.private for fact in review.by_id.values())

    def counted(items: Sequence[str], where: str = "") -> str:
        return f"{len(items)}{where}" + f"  ({listing(items, _MOST_IDS)})" * named if items else "0"

    def gate(kind: Kind) -> str:
        return _gate(review, kind) * named

    book = f" → {ARCHIVE}/{quarter(plan.project.today)}.md"
    retired = [review.by_id[name] for name in ids(Op.RETIRE)]
    successions = [" → ".join(filter(None, (fact.own_id, review.successor(fact)))) for fact in retired]
    faults = [f"{f.entries[0].id}: {f.code}" for f in findings if f.code in (BOTH, OVER_ARCHIVED)]
    stalled = [f"{f.entries[0].id} {review.idle(f.entries[0])}" for f in findings if f.code == THREAD_STALE]
    held = [p for p in waiting if p.gate != "auto"]
    rows = {
        "Reactivated": counted(ids(Op.REACTIVATE)),
        "Superseded": counted(successions),
        "Archived": counted(ids(Op.FADE), book),
        "Swept threads": counted(ids(Op.SWEEP), book),
        "Held": counted([*ids(Op.FADE, held), *ids(Op.SWEEP, held), *ids(Op.RETIRE, held)]),
        "Condensed": counted(ids(Op.CONDENSE)) if ids(Op.CONDENSE) else "",
        "Archive-verify": "fail" + f" ({listing(faults, _MOST_IDS)})" * named if faults else "pass",
        "Tier changes": _tier_changes(plan)
        if applied
        else f"{plural(len(ids(Op.RETIER)), 'footer')} to refresh",
        "Invariants": _invariants(review, INVARIANTS.stem in raised),
        "Stalled threads": counted(stalled, gate(STALLED)),
        "Contradictions": f"raised{gate(CONTRADICTION)}" if CONTRADICTION.stem in raised else "",
        "Drift": f"raised{gate(DRIFT)}" if DRIFT.stem in raised else "",
        "Promoted core": counted(ids(Op.MAKE_CORE))
        + ("" if ledger.policy.enabled else "  (auto-core is off)"),
    }
    lines = [f"## Memory Review ({plan.project.today}, through {ledger.newest_log or 'no log'})"]
    if not applied:
        lines.append("- Report only: this is what a review would do.")
    return "\n".join([*lines, *(_line(label, text) for label, text in rows.items() if text)])
