"""Facts leave for the archive when they fade or are superseded, and come back when a log names them."""

from collections import Counter

from hygiene.markdown.words import plural
from hygiene.model.edits import Archive, Edit, Move, Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.context import Output
from hygiene.rules.ledger.holds import Holds
from hygiene.rules.ledger.retier import field_edits, superseded_fields
from hygiene.rules.ledger.usage import Review, decays, is_superseded, tier_of
from hygiene.rules.ledger.window import Window

OVERDUE = Code(
    "overdue", "No log has named a fact within the archive window.", Cost("rot", 1, 4, "run a full pass")
)
OVER_ARCHIVED = Code(
    "over-archived",
    "A recent log names an archived fact.",
    Cost("coverage", 5, 20, "run a full pass"),
    "error",
)


def _retire(review: Review, fact: Entry) -> Proposal:
    successor = review.successor(fact)
    reason = f"superseded by {successor}" if successor else "superseded"
    edits = [*field_edits(fact, superseded_fields(review, fact)), Move(fact, Archive(reason, successor))]
    proposal = Proposal(Op.RETIRE, [fact], f"{fact.label} is {reason}", edits)
    _hold(proposal, list(filter(None, (review.dispute(fact), review.ledger.doubts.get(fact)))))
    if fact.tier == "durable":
        proposal.gate = "human"
    return proposal


def _hold(proposal: Proposal, reasons: list[str]) -> None:
    if reasons:
        proposal.gate, proposal.evidence = "review", "\n".join(reasons).split("\n")
        more = f" (and {len(reasons) - 1} more)" if reasons[1:] else ""
        proposal.reason += f", but is held: {proposal.evidence[0]}{more}"


def leaving(review: Review, window: Window) -> Output:
    limit, holds = review.ledger.policy.archive_window, Holds(review, window)
    for fact in review.sound:
        if fact.own_id in review.archived:
            continue
        if is_superseded(fact) or fact.own_id in review.successors:
            yield _retire(review, fact)
        elif decays(fact) and not fact.kept and (idle := review.idle(fact)) is not None and idle > limit:
            why = f"{fact.label} has not been named for {plural(idle, 'session')}"
            fades = review.tier_by_use(fact) == "archived"
            # A closed thread that no log ever named is swept by its age, but nobody missed a count.
            if review.ledger.gap(fact.own_id) is not None:
                stay = "" if fades else f" It stays while it counts as {review.tier_by_use(fact)}."
                yield Finding.on([fact], OVERDUE, f"{why}; the window is {limit}.{stay}")
            if not fades:
                continue
            op, reason = (Op.SWEEP, "completed thread swept") if fact.kind == "thread" else (Op.FADE, "faded")
            proposal = Proposal(op, [fact], why, [Move(fact, Archive(reason))])
            _hold(proposal, holds.reasons(fact))
            yield proposal


def reactivate(review: Review, fact: Entry, reason: str) -> Proposal:
    ledger = review.ledger

    def edits(_: Answer) -> list[Edit]:
        logs = ledger.naming(fact.own_id)
        fields = {"last_used": str(logs[-1].day), "uses": str(len(logs))} if logs else {}
        untouchable = tier_of(fact) == "core" or is_superseded(fact) or fact in ledger.malformed
        marks = [] if untouchable else field_edits(fact, fields | {"tier": "active"})
        unlisted = [Replace(line, "") for line in ledger.index_lines(fact.own_id)]
        return [*marks, Move(fact, ledger.spot_for_return(fact)), *unlisted]

    proposal = Proposal(Op.REACTIVATE, [fact], reason, edits)
    _hold(proposal, [ledger.doubts[fact]] if fact in ledger.doubts else [])
    return proposal


def returning(review: Review) -> Output:
    ledger, live = review.ledger, {fact.own_id for fact in review.live}
    copies = Counter(fact.own_id for fact in review.context.memory.archived)
    for name, fact in review.archived.items():
        gap = ledger.gap(name)
        if name in live or gap is None or gap > ledger.policy.archive_window:
            continue
        if is_superseded(fact) or name in review.successors:
            continue
        reason = f"{fact.label} is archived, yet log {ledger.naming(name)[-1].name} names it"
        if copies[name] > 1:
            advice = f"The archive holds {copies[name]} copies; delete all but one, and it comes back."
            yield Finding.on([fact], OVER_ARCHIVED, f"{reason}. {advice}")
        elif fact.private and not ledger.continuity.private:
            advice = "Git ignores the archive, so it is for you to move it to a tracked file."
            yield Finding.on([fact], OVER_ARCHIVED, f"{reason}. {advice}")
        else:
            yield Finding.on([fact], OVER_ARCHIVED, f"{reason}, inside the window.")
            yield reactivate(review, fact, reason)
