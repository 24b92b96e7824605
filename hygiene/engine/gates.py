"""Sets each proposal's gate and phase, and finds the approval that stands for it."""

from hygiene.engine.forgery import forged_by
from hygiene.model.entries import Entry, short_ids
from hygiene.model.operations import RANK, Op, Trait, stricter
from hygiene.model.proposals import Answer, Proposal, is_question
from hygiene.model.records import Decision
from hygiene.rules.context import Context


def _set_gate(context: Context, proposal: Proposal) -> None:
    op, layouts = proposal.op, context.memory.layouts
    listed = op in context.project.policy.auto_apply
    gate = stricter(proposal.gate, "auto" if listed else op.row.gate)
    proposal.phase = 2 if op.has(Trait.EARLY) and not proposal.durable else op.row.phase
    if any(layout.needs_review(entry.file, listed) for layout in layouts for entry in proposal.entries):
        gate = stricter(gate, "review")
    # No policy can make a durable change automatic.
    if proposal.durable and op.row.effect not in ("bookkeeping", "adds"):
        gate = stricter(gate, "review")
        proposal.phase = proposal.phase if op.has(Trait.SAME_PHASE) else 3
    if op.moves and any(entry.fingerprint in context.decided.came_back for entry in proposal.entries):
        gate = stricter(gate, "review")
    if op.takes and any(map(context.is_sensitive, proposal.entries)):
        gate, proposal.shown_is_enough = "human", False
    last = context.decided.standing.get(proposal.key)
    # What one verifier has left to a person, no other one decides.
    if proposal.is_from_the_audit and last and last.action == "uncounted" and last.by_verifier:
        gate, proposal.shown_is_enough = "human", False
    proposal.gate = gate


def _approval(context: Context, proposal: Proposal) -> Decision | None:
    decision = context.decided.standing.get(proposal.key)
    if proposal.op.has(Trait.GROUPED) and not decision:
        bound = [context.decided.bound_groups.get((proposal.op, entry.key)) for entry in proposal.entries]
        decision = bound[0] if all(other is bound[0] for other in bound) else None
    # A merge approves only what its own run has made.
    if not decision or decision.action != "approve" or decision.via == "merge":
        return None
    # The gate may have risen since, as when the entry has become party to a conflict.
    return None if proposal.gate == "human" and decision.via in ("verifier", "uncommitted-tick") else decision


def _verification(context: Context, proposal: Proposal) -> Decision | None:
    decision = context.decided.standing.get(proposal.key)
    if not decision or not decision.by_verifier:
        return None
    is_endorsed = decision.action == "nominate" and proposal.shown_is_enough
    return decision if is_endorsed or decision is proposal.approval else None


def _would_tear(context: Context, proposal: Proposal) -> bool:
    """The proof would refuse it, so it is not offered."""
    op, entries = proposal.op, proposal.entries
    if op.row.effect != "adds" and any(entry.generated for entry in entries):
        return True
    if op.has(Trait.FOLDS):
        sections = [entry for entry in entries if entry.kind == "lines"]
        alone = (
            e for e in entries if not any(s.file == e.file and s.start < e.start < s.end for s in sections)
        )
        return not all(context.free_to_go([entry]) for entry in alone)
    return op.row.effect in ("removes", "moves") and len(context.free_to_go(entries)) < len(entries)


def _cannot_be_saved(context: Context, proposal: Proposal) -> bool:
    """A new path may have letters that the file's code page lacks."""
    encodings = {
        context.workspace.document(entry.file).encoding for entry in proposal.entries if proposal.is_repair
    }
    code_pages = (encoding for encoding in encodings if not encoding.startswith("utf-"))
    return any(proposal.target.encode(page, "replace").decode(page) != proposal.target for page in code_pages)


def _would_forge(context: Context, proposal: Proposal) -> bool:
    """The proof would refuse it, so it stays a finding."""
    if proposal.needs or not (proposal.is_repair or proposal.is_from_the_audit):
        return False
    return bool(forged_by(context.workspace, context.memory, proposal, proposal.edits(Answer())))


def _waits_for_a_correction(proposal: Proposal, corrected: list[Entry]) -> bool:
    """One fact is one decision. What its correction does not settle is asked afterwards."""
    fact = proposal.entries[0]
    if proposal.op not in (Op.REFRESH, Op.REVOKE) or proposal.approval or proposal.maker or proposal.target:
        return False
    return fact.is_fact and any(
        e.file == fact.file and e.start < fact.end and fact.start < e.end for e in corrected
    )


def gated(context: Context) -> list[Proposal]:
    """The proposals that stand, in the order of the table of operations."""
    standing: dict[str, Proposal] = {}
    taken: set[Entry] = set()
    to_repair = context.entries_in(lambda proposal: proposal.is_repair or proposal.is_from_the_audit)
    for proposal in sorted(context.proposals, key=lambda p: (RANK[p.op], not p.is_repair)):
        op = proposal.op
        if not op.has(Trait.IN_PLACE) and any(context.flagged(entry, "pinned") for entry in proposal.entries):
            continue
        if any(is_refused(context, proposal) for is_refused in (_would_tear, _cannot_be_saved, _would_forge)):
            continue
        if op.has(Trait.CONFIRMS) and any(context.flagged(entry, "false") for entry in proposal.entries):
            continue
        _set_gate(context, proposal)
        proposal.approval = _approval(context, proposal)
        proposal.verified = _verification(context, proposal)
        # Folding first would change what the repair covers, so that the two could not be approved together.
        is_fold = op.has(Trait.FOLDS) and not op.has(Trait.CHOICE) and not proposal.request
        if is_fold and is_question(proposal) and not to_repair.isdisjoint(proposal.entries):
            continue
        # A repair is still worth deciding while a conflict waits; anything else would be a second question.
        yields = (
            op.row.effect not in ("adds", "repairs") and not op.has(Trait.GROUPED) and not proposal.request
        )
        if yields and not proposal.approval and not taken.isdisjoint(proposal.entries):
            continue
        if op.takes and not proposal.request and not op.has(Trait.CHOICE):
            taken.update(proposal.entries)
        standing.setdefault(proposal.key, proposal)
    corrected = [entry for p in standing.values() if p.op is Op.CORRECT for entry in p.entries]
    standing = {key: p for key, p in standing.items() if not _waits_for_a_correction(p, corrected)}
    for key, name in short_ids("p-", standing).items():
        standing[key].id = name
    return list(standing.values())
