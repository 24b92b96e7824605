"""What a command adds to a ledger once its plan has settled: the stamp, the summary, and re-affirmations."""

import posixpath
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from hygiene.engine.plan import Plan
from hygiene.errors import InputError
from hygiene.layouts.ledger.footers import NAME
from hygiene.layouts.ledger.layout import SESSIONS, Ledger
from hygiene.markdown.document import Document
from hygiene.markdown.words import listing
from hygiene.model.edits import Edit, Insert, Spot
from hygiene.model.entries import Entry
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.model.records import Decision, Step, Touched
from hygiene.rules.ledger.usage import stamp_edits


def own_log(plan: Plan, name: str) -> Document:
    """The log that `--session-log` names. Any but the newest is a past log, which is never edited."""
    ledger = plan.state.memory.find(Ledger)
    if not ledger:
        raise InputError("--session-log is for a ledger, and this project has no memory/continuity.md.")
    root, newest = plan.project.root, ledger.logs[-1].path if ledger.logs else ""
    meanings = (root / name, root / SESSIONS / name, root / SESSIONS / f"{name}.md", Path(name))
    if not ledger.logs or all(path.resolve() != (root / newest).resolve() for path in meanings):
        advice = f"That is {newest}." if ledger.logs else "There is none yet."
        raise InputError(
            f"{name}: --session-log must name your own log, which exists and is the newest. {advice}"
        )
    return plan.workspace.document(newest)


def _apply(plan: Plan, op: Op, about: Sequence[Entry], edits: Sequence[Edit], reason: str) -> None:
    proposal = Proposal(op, about, reason, edits).numbered()
    plan.apply([(proposal, edits)])


def _declare_raised_threads(plan: Plan, session_log: str) -> None:
    """The agent's log says that it created them, and their footers then count that use."""
    met = {entry.own_id for entry in (*plan.start.memory.entries, *plan.start.memory.archived)}
    raised = [e for e in plan.state.memory.entries if e.layout == NAME and e.own_id not in met]
    if raised:
        _declare(plan, Op.STAMP, raised, "Created: {} (raised by the review)", session_log)


def close_review(plan: Plan, *, applied: bool, session_log: str | None) -> None:
    """Only an applied review advances the stamp. A pass never starts a log: each would age every fact."""
    log = own_log(plan, session_log) if session_log else None
    if not (ledger := plan.state.memory.find(Ledger)):
        return
    from hygiene.loop.ledger.summary import summary

    plan.review = summary(plan, ledger, applied)
    block = summary(plan, ledger, applied, private=True) if log and log.private else plan.review
    if session_log and not applied:
        plan.notices.append("The session log was left as it is, because this run applied no review.")
    if not applied or not ledger.logs:
        return
    did_something = any(proposal.entries[0].layout == NAME for proposal in plan.applied)
    if session_log:
        _declare_raised_threads(plan, session_log)
        ledger = plan.state.memory.find(Ledger) or ledger
    edits: list[Edit] = []
    if did_something or ledger.logs_since("last_review"):
        edits += stamp_edits(ledger, "last_review", plan.project.today)
    log = log and plan.workspace.document(log.path)
    if log and (did_something or block.partition("\n")[0] not in log.bare):
        text = block.replace("→", "->") if not log.encoding.startswith("utf-") else block
        gap = "\n" if log.bare and log.bare[-1].strip() else ""
        edits.append(Insert(gap + text, Spot(log.path, len(log.lines))))
    if edits:
        _apply(
            plan, Op.STAMP, [Entry.lines_of(ledger.continuity, 0, 0, NAME)], edits, "the review is recorded"
        )


def _declaration(plan: Plan, ledger: Ledger, lines: str, session_log: str | None) -> Insert:
    if session_log:
        document, block = own_log(plan, session_log), ledger.logs[-1].references
        if block is None:
            return Insert(f"\n## Memory References\n\n{lines}", Spot(document.path, len(document.lines)))
        end = next((n + 1 for n in reversed(block) if document.bare[n].strip()), block.start)
        return Insert(lines, Spot(document.path, end))
    newest = ledger.logs[-1].started if ledger.logs else None
    when = max(plan.project.now, newest + timedelta(seconds=1)) if newest else plan.project.now
    text = f"# Session ({when:%Y-%m-%dT%H:%M:%S}.000Z)\n\n**Agent:** memory-hygiene\n\n## Memory References\n\n{lines}"
    return Insert(text, Spot(posixpath.join(SESSIONS, f"{when:%Y-%m-%d-%H%M%S}.md"), 0))


def _declare(plan: Plan, op: Op, facts: Sequence[Entry], event: str, session_log: str | None) -> None:
    if ledger := plan.state.memory.find(Ledger):
        names = [fact.own_id for fact in facts]
        lines = "\n".join(f"- {event.format(name)}" for name in names)
        _apply(plan, op, facts, [_declaration(plan, ledger, lines, session_log)], listing(names))
        declared = set(names)
        plan.settle(lambda proposal: proposal.op is Op.RETIER and proposal.entries[0].own_id in declared)


def keep_facts(
    plan: Plan, kept: Sequence[tuple[Entry, Decision]], *, pin: bool, session_log: str | None
) -> None:
    """To reject a fade is to re-affirm the fact, which counts only once a log declares it."""
    if not kept:
        return
    # The rejections are spent: when such a fact fades again, that is a new question.
    plan.decided = plan.decided.with_used(decision.id for _, decision in kept)
    if not pin:
        # A name or a reason could read as an id, and so the record keeps those instead of the log.
        _declare(plan, Op.REAFFIRM, [fact for fact, _ in kept], "Referenced: {} (re-affirmed)", session_log)
        return
    from hygiene.rules.ledger.retier import make_core

    steps = []
    for fact, decision in kept:
        proposal = make_core(fact, f"pinned by {decision.by}").numbered()
        proposal.gate, proposal.approval = "human", decision
        steps.append((proposal, proposal.edits(Answer())))
    plan.apply(steps)


def bring_back(plan: Plan, wanted: str) -> bool:
    """`restore` for a fact that a person or another tool archived, so that no record of ours knows it."""
    if not (ledger := plan.state.memory.find(Ledger)):
        return False
    from hygiene.rules.ledger.decay import reactivate
    from hygiene.rules.ledger.usage import Review

    review = Review(plan.state.context, ledger)
    piece, live = " ".join(wanted.casefold().split()), {fact.own_id for fact in review.live}
    facts = [fact for name, fact in review.archived.items() if name not in live]
    matches = [fact for fact in facts if fact.own_id == wanted]
    matches = matches or [fact for fact in facts if piece and piece in " ".join(fact.text.casefold().split())]
    if len(matches) > 1:
        names = listing([fact.label for fact in matches], 10)
        raise InputError(f"{len(matches)} archived facts hold that text. Name one by its id: {names}.")
    for fact in matches:
        proposal = reactivate(review, fact, f"{fact.label} is restored").numbered()
        # As with any entry that came back, no run takes it again unasked.
        back = [Touched(id=fact.id, fingerprint=fact.fingerprint)]
        plan.returned.append((Step(proposal=proposal.id, op=Op.FADE, entries=back), fact.private))
        plan.decided = plan.decided.with_returned([fact.fingerprint])
        plan.apply([(proposal, proposal.edits(Answer()))])
    return bool(matches)
