"""The four edits. Operations return these, and the proof, the diff and undo know nothing else."""

from dataclasses import dataclass

from hygiene.model.entries import Entry


@dataclass(frozen=True)
class Spot:
    """A place between two lines. Layouts find these; rules pass them on."""

    file: str
    line: int
    lead: tuple[str, ...] = ()
    """What must come first, such as a missing heading. Edits that share a lead write it once."""
    trail: str | None = None
    indent: str | None = None
    placeholder: int | None = None
    """The line of a `_None yet._` that gives way."""


@dataclass(frozen=True)
class Archive:
    reason: str
    successor: str = ""
    lives_on: bool = False
    """The entry stays, in other words; this is only its earlier text."""


@dataclass(frozen=True)
class Insert:
    text: str
    to: Spot
    is_copy: bool = False
    """The memory had this very text, so its headings and fences are not new."""


@dataclass(frozen=True)
class Move:
    entry: Entry
    to: Spot | Archive


@dataclass(frozen=True)
class Replace:
    entry: Entry
    text: str
    """Empty only for lines that are no entry, such as a line of an index."""
    old_to: Archive | None = None


@dataclass(frozen=True)
class SetField:
    entry: Entry
    name: str
    value: str


Edit = Insert | Move | Replace | SetField


def edited_entry(edit: Edit) -> Entry | None:
    return None if isinstance(edit, Insert) else edit.entry
