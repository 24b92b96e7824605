"""Facts that should have been durable: notes that are archived, and written again, and again."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from hygiene.compare.same import same_key
from hygiene.critique.hindsight import Hindsight, Taken, may_hold
from hygiene.markdown.words import excerpt, plural
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.model.records import Remark
from hygiene.rules.tiered.recurring import SIGHTINGS_FOR_PROMOTION

_REMEMBERED = timedelta(days=90)
_MOST = 5
_LONGEST_IN_A_COMMAND = 200


def _days(past: Hindsight, moments: Sequence[datetime]) -> set[date]:
    # A date ages from the end of its day, which is already the next one.
    return {(moment - timedelta(seconds=1)).astimezone(past.project.policy.zone).date() for moment in moments}


def _candidates(past: Hindsight) -> Iterator[tuple[set[date], list[Taken]]]:
    oldest = past.project.now - _REMEMBERED
    for statement, takings in past.by_statement.items():
        aged_out = (taken for taken in takings if taken.step.operation.has(Trait.AGES_OUT))
        archived = [taken for taken in aged_out if taken.entry.written and taken.record.ts >= oldest]
        written = [taken.entry.written for taken in archived if taken.entry.written]
        written += map(past.written_at, past.live.get(statement, ()) if archived else ())
        # Copies that piled up before the first removal did not come back.
        if len(written) >= SIGHTINGS_FOR_PROMOTION and max(written) >= max(past.since, archived[0].record.ts):
            if len(days := _days(past, written)) >= SIGHTINGS_FOR_PROMOTION:
                yield days, archived


def _settled(past: Hindsight) -> set[str]:
    """What is durable or kept already, or is some proposal's question."""
    state = past.plan.state
    entries = [e for e in state.memory.entries if (e.tier in ("durable", "ledger") and e.active) or e.kept]
    entries += [e for p in state.proposals if p.op.has(Trait.MAKES_FACT) or p.request for e in p.entries]
    live = (entry for copies in past.live.values() for entry in copies)
    entries += [e for e in live if past.plan.decided.verdict(Proposal(Op.PROMOTE, [e]).key) == "reject"]
    return {same_key(entry.text) for entry in entries}


def _command(past: Hindsight, entry: Entry) -> str:
    memory = past.plan.state.memory
    tiers = next((layout.notes_file for layout in memory.layouts if layout.uses_the_budget), "")
    # `write` would copy a private note into a shared file.
    if not tiers or (entry.private and not memory.documents[tiers].private):
        return ""
    whole = excerpt(entry.text, _LONGEST_IN_A_COMMAND) == entry.text and not entry.text.startswith("-")
    text = shlex.quote(entry.text) if whole else "TEXT"
    return f"hygiene write {text} --tier durable --owner NAME --evidence PATH"


def recurring_notes(past: Hindsight) -> Iterator[Remark]:
    candidates = sorted(_candidates(past), key=lambda pair: -len(pair[0]))
    settled, room = _settled(past) if candidates else set(), _MOST
    for days, archived in candidates:
        entry = past.entry_of(archived[-1])
        if not entry.text or entry.confidence == "hypothesis" or same_key(entry.text) in settled:
            continue
        if may_hold(entry):
            yield Remark(
                kind="should-be-durable",
                text=f"A note keeps coming back: written on {len(days)} days since {min(days)}, and archived "
                f"{plural(len(archived), 'time')}. It should be a durable fact.",
                entries=[f'"{excerpt(entry.text, 120)}"'],
                command=_command(past, entry),
                private=entry.private,
            )
            if not (room := room - 1):
                return
