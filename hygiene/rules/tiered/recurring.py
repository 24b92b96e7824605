"""Lessons that are learned again and again, in other words, and archived each time."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from hygiene.layouts import tiered
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.project import Project
from hygiene.rules.additions import addition, missing_values, pending_entry
from hygiene.rules.context import Context

SIGHTINGS_FOR_PROMOTION = 3
_QUARTERS, _MOST_NOTES, _MOST_SHOWN = 5, 3000, 8


class Sighting(NamedTuple):
    day: date
    note: Entry
    is_live: bool


def _sightings(project: Project, file: str) -> Iterator[Sighting]:
    """A private note is not put up for a shared file."""
    for found in project.archived(_QUARTERS):
        if Op.named(found.op).has(Trait.AGES_OUT) and found.origin.partition(" > ")[0] == file:
            if project.memory.documents[file].private or not found.entry.private:
                day = found.entry.dated and found.entry.dated.day
                yield Sighting(day or found.day or project.today, found.entry, False)
    for note in (e for e in project.memory.entries if e.layout == tiered.NAME and e.tier != "durable"):
        dated = note.date
        yield Sighting((dated and dated.day) or project.today, note, True)


def _may_be_a_lesson(note: Entry) -> bool:
    is_note = (
        note.confidence != "hypothesis" and note.ticked is None and note.tags.isdisjoint(("digest", "record"))
    )
    is_one_paragraph = bool(note.text) and "\n\n" not in note.text
    return is_note and is_one_paragraph and not note.kept and not find_secrets(note.raw)


def _lessons(project: Project, file: str) -> list[list[Sighting]]:
    """Those that no durable fact tells."""
    seen = [sighting for sighting in _sightings(project, file) if _may_be_a_lesson(sighting.note)][
        -_MOST_NOTES:
    ]
    # Notes that are all still there have not been lost yet.
    if len(seen) < SIGHTINGS_FOR_PROMOTION or all(sighting.is_live for sighting in seen):
        return []
    from hygiene.compare.recurrence import lessons_in

    facts = [fact.text for fact in project.memory.tier("durable", tiered.NAME) if fact.active]
    groups = lessons_in([sighting.note.text for sighting in seen], SIGHTINGS_FOR_PROMOTION, known=facts)
    lessons = ([seen[number] for number in group] for group in groups)
    lost = (lesson for lesson in lessons if not all(sighting.is_live for sighting in lesson))
    return [lesson for lesson in lost if len({s.day for s in lesson}) >= SIGHTINGS_FOR_PROMOTION]


def _nomination(context: Context, note: Entry, lesson: Sequence[Sighting]) -> Proposal:
    fact = pending_entry(
        context, {"tier": "durable", "text": " ".join(note.text.split()), "evidence": note.evidence}
    )
    days = sorted({sighting.day for sighting in lesson})
    return Proposal(
        Op.PROMOTE, [fact], f"{fact.label} was noted on {len(days)} days since {days[0]}",
        lambda answer: [addition(context, fact, answer)], needs=missing_values(fact),
        evidence=[f"{s.day}: {excerpt(s.note.text, 300)}" for s in sorted(lesson, key=lambda s: s.day)[-_MOST_SHOWN:]],
    )  # fmt: skip


def recurring_lessons(context: Context, spoken_for: set[str]) -> Iterator[Proposal]:
    """An answer on one wording holds for all. `spoken_for` has the texts that are put up already."""
    project, tiers = context.project, context.project.memory.find(tiered.Tiered)
    if not tiers or context.memory.takes_notes != tiered.NAME:
        return
    shown = {name for run in project.history.runs[-1:] for name in run.open}
    answered = {
        d.key for d in context.decided.decisions if d.action == "reject" or d.id in context.decided.used
    }
    for lesson in project.once(_lessons, lambda: _lessons(project, tiers.notes_file)):
        wordings = [_nomination(context, sighting.note, lesson).numbered() for sighting in lesson]
        is_put_up = any(sighting.note.text in spoken_for for sighting in lesson)
        if not is_put_up and answered.isdisjoint(proposal.key for proposal in wordings):
            yield min(
                wordings, key=lambda p: (context.decided.verdict(p.key) != "approve", p.id not in shown)
            )
