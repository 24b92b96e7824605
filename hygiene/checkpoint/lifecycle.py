"""How each claim is kept: in what form, why, where it is found, what ends it, and how to check it."""

from collections.abc import Sequence
from typing import get_args

from hygiene.checkpoint.faults import Fault
from hygiene.checkpoint.inputs import CheckpointInputs, place, quoted
from hygiene.checkpoint.result import Lifecycle, Standing
from hygiene.layouts import alphax
from hygiene.markdown.dates import format_duration
from hygiene.markdown.words import excerpt, listing
from hygiene.model.entries import Entry

_WORST_FIRST: tuple[Standing, ...] = get_args(Standing)


def _expiry(inputs: CheckpointInputs, entry: Entry) -> str:
    policy = inputs.project.policy
    if entry.layout == alphax.NAME:
        conditions = [quoted(condition.raw, 60) for condition in inputs.alphax.stale_if]
        return f"stale if {listing(conditions)}" if conditions else "none is stated; add `stale_if`"
    if entry.is_fact:
        return f"due for review after {policy.durable_review_days} days, or when its evidence changes"
    if entry.ages_out and entry.tier == "scratch":
        return f"leaves Scratch after {format_duration(entry.ttl or policy.scratch_ttl)}"
    if entry.ages_out:
        return (
            f"due for compacting after {inputs.project.budget.max_episodic_days} days, unless it is promoted"
        )
    if entry.tier == "ledger" and not entry.kept:
        return "archived when no log has named it within the archive window, or when superseded"
    return "never by age; when what it cites is gone, or a newer decision replaces it"


def _reason(inputs: CheckpointInputs, entry: Entry) -> str:
    if replaced := entry.fields.get("supersedes"):
        return f"update: it replaces {excerpt(replaced)}"
    if inputs.is_instruction(entry):
        return "action: it tells an agent how to work"
    if entry.confidence == "decided":
        return "update: it records a decision that later work must follow or replace"
    return "re-entry: it saves finding this out again"


def _lifecycle(inputs: CheckpointInputs, entry: Entry, standing: Standing, verification: str) -> Lifecycle:
    parts = {
        "id": entry.own_id,
        "confidence": entry.confidence or "not stated",
        "owner": entry.owner,
        "evidence": entry.evidence or entry.fields.get("origin") or "none",
    }
    stated = "; ".join(f"{name}: {quoted(value)[1:-1]}" for name, value in parts.items() if value)
    return Lifecycle(
        place=place(entry),
        claim=quoted(entry.text, 160)[1:-1],
        standing=standing,
        representation=f"{entry.layout} {entry.kind.replace('lines', 'block')}; {stated}",
        extraction_reason=_reason(inputs, entry),
        retrieval_path=" > ".join(excerpt(part, 80) for part in (entry.file, *entry.headings[-1:])),
        expiry_rule=_expiry(inputs, entry),
        verification=verification,
    )


def claims_in(inputs: CheckpointInputs, faults: Sequence[Fault]) -> list[Lifecycle]:
    """The facts, the decisions, and whatever cites a source or has been judged. The weakest come first."""
    worst = {entry: fault for fault in reversed(faults) if fault.kind.standing for entry in fault.entries}
    claims = []
    for entry in inputs.live:
        reads = inputs.survey.context.audit.of(entry)
        true = next((read.record for read in reads if read.state == "holds"), None)
        is_stated = entry.is_fact or entry.is_named_in_logs or entry.evidence or entry.confidence == "decided"
        if (fault := worst.get(entry)) and fault.kind.standing:
            claims.append(_lifecycle(inputs, entry, fault.kind.standing, fault.text))
        elif true and all(read.state in ("holds", "rule") for read in reads):
            claims.append(_lifecycle(inputs, entry, "holds", f"confirmed by {true.by}: {true.proof[0]}"))
        elif is_stated and entry.ticked is None:
            source = quoted(entry.evidence)[1:-1] or "the live source, or its owner"
            claims.append(_lifecycle(inputs, entry, "unchecked", f"Before reuse, consult {source}"))
    return sorted(claims, key=lambda claim: _WORST_FIRST.index(claim.standing))
