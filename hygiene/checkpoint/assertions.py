"""Which notes are material claims: those that an agent would act on as true."""

from dataclasses import dataclass, field

from hygiene.checkpoint.inputs import CheckpointInputs, place, quoted
from hygiene.checkpoint.kinds import is_working_state, kind_of
from hygiene.checkpoint.result import Standing
from hygiene.markdown.cues import cue
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry


@dataclass(eq=False)
class Assertion:
    entries: list[Entry]
    """A topic file, or a section of a document, is one claim."""
    needs_source: bool
    """A rule, a preference or a recorded decision is its author's word, and is judged only on what it cites."""
    standing: Standing = "missing"
    is_confirmed: bool = False
    """By a reader. Without that, `holds` says only that the evidence is there."""
    detail: str = ""
    pointers: list[str] = field(default_factory=list)

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def place(self) -> str:
        return place(self.entry)

    @property
    def label(self) -> str:
        return name_of(self.entry)


def name_of(entry: Entry) -> str:
    return excerpt(entry.own_id) if entry.own_id else quoted(entry.text, 60)


def is_decision(entry: Entry) -> bool:
    titles = (*entry.headings[-1:], entry.file.rpartition("/")[2])
    if entry.confidence == "decided" or cue("decision").search(entry.text[:120]):
        return True
    return any("decision" in title.lower() for title in titles)


def _continues(inputs: CheckpointInputs, last: Entry, entry: Entry) -> bool:
    if last.file != entry.file or "key" in entry.fields:
        return is_working_state(last) and is_working_state(entry)
    by_section = kind_of(inputs, entry).is_by_section(entry)
    explains = any(map(cue("explanation-title").match, entry.headings[-1:]))
    return bool(inputs.topic_of(entry)) or (by_section and (explains or last.headings == entry.headings))


def assertions_in(inputs: CheckpointInputs) -> list[Assertion]:
    units: list[list[Entry]] = []
    stated = (entry for entry in inputs.live if entry.ticked is None and entry.kind != "link")
    for entry in (entry for entry in stated if kind_of(inputs, entry).is_material(entry)):
        if units and _continues(inputs, units[-1][-1], entry):
            units[-1].append(entry)
        else:
            units.append([entry])
    return [
        Assertion(entries, any(e.evidence or kind_of(inputs, e).needs_source(e) for e in entries))
        for entries in units
    ]
