"""Scratch past its time to live."""

from hygiene.layouts.ageing import has_outlived
from hygiene.markdown.dates import format_duration
from hygiene.model.edits import Archive, Move
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.rules.additions import end_of_tier
from hygiene.rules.context import Context, Output
from hygiene.rules.unreadable import BAD_DATE

EXPIRED_SCRATCH = Code(
    "expired-scratch",
    "A scratch note is past its time to live.",
    Cost("rot", 1, 4, "run a pass in phase 2"),
    light=True,
)


def _carry(context: Context, entry: Entry, finding: Finding) -> Proposal:
    # Its sub-heading goes along where that gives the note its subject or its date.
    under = [entry.inherited_date.text] if entry.inherited_date and not entry.dated else []
    edits = [Move(entry, end_of_tier(context, "episodic", (*under, *entry.topic)))]
    reason = f"{entry.label} is a decision, a lesson or a prohibition, so it outlives Scratch"
    return Proposal(Op.CARRY, [entry], reason, edits, settles=finding)


def expired_scratch(context: Context) -> Output:
    project = context.project
    for entry in context.memory.tier("scratch"):
        if entry.kept or context.flagged(entry, BAD_DATE) or not (written := context.written_at(entry)):
            continue
        ttl = project.policy.scratch_ttl if entry.ttl is None else entry.ttl
        if not has_outlived(entry, ttl, since=written, now=project.now, zone=project.policy.zone):
            continue
        reason = f"older than its {format_duration(ttl)} in Scratch"
        yield (finding := Finding.on([entry], EXPIRED_SCRATCH, f"{entry.label} is {reason}."))
        if entry.is_meant_to_last and entry.can_be_promoted:
            yield _carry(context, entry, finding)
        else:
            # With no Episodic to go to, a decision is not archived unasked.
            proposal = Proposal(
                Op.EXPIRE, [entry], f"{entry.label} is {reason}", [Move(entry, Archive(reason))]
            )
            proposal.gate, proposal.settles = "review" if entry.is_meant_to_last else "auto", finding
            yield proposal
