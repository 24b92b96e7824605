"""What the evaluator is told about a note, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Action = Literal["create", "skip", "update", "consolidate"]


class Relation(StrEnum):
    SAME = "same"
    CONFLICT = "conflict"
    SIMILAR = "similar"
    DISTINCT = "distinct"


@dataclass(frozen=True, slots=True)
class Statement:
    key: str
    """The caller's unique id for the entry. It appears in markers, so it must hold no note text."""
    text: str
    scope: str = ""
    """Only statements in one scope are compared."""
    observed_at: str = ""
    """Set for a dated observation. Two different times make a changed measurement history."""
    anchor: str = ""
    """A fact's own id."""
    record: bool = False
    """A record is never folded, merged or updated."""


@dataclass(frozen=True, slots=True)
class Judgment:
    action: Action
    targets: tuple[str, ...] = ()
    """Keys of stored statements, closest first. For "create": those that conflict or are similar."""
    relation: Relation = Relation.DISTINCT
    """Between the note and its targets. Only "same" allows the note's text to be dropped."""
    left: str = ""
    """The words of the first target that differ from the note."""
    right: str = ""
    """The words of the note that differ from the first target."""
    reason: str = ""
    """A fixed phrase, never note text."""
    by_model: bool = False
