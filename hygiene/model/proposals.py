"""What a rule proposes to change, and what a decision supplies."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Self

from hygiene.markdown.words import digest
from hygiene.model.edits import Edit
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Finding
from hygiene.model.operations import Gate, Op
from hygiene.model.records import Decision

NO_ROOM = "room in Durable"
NOTHING = "nothing (these lapse by themselves)"


@dataclass(frozen=True)
class Answer:
    """What a decision supplies to the operation that it approves."""

    by: str = ""
    text: str = ""
    owner: str = ""
    evidence: str = ""
    keep: str = ""
    at: datetime | None = None

    def given(self, values: Mapping[str, str]) -> Answer:
        text, owner, evidence, keep = (
            values.get(name, getattr(self, name)) for name in ("text", "owner", "evidence", "keep")
        )
        return Answer(self.by, text, owner, evidence, keep, self.at)


@dataclass(eq=False)
class Proposal:
    op: Op
    entries: Sequence[Entry]
    reason: str = ""
    changes: Sequence[Edit] | Callable[[Answer], Sequence[Edit]] = ()
    """Its edits, or a function that makes them from what the approval supplies."""
    target: str = ""
    gate: Gate = "auto"
    """A rule may raise it; the gates then raise it to what the operation and the entries demand."""
    needs: tuple[str, ...] = ()
    """The fields of Answer that an approval must fill."""
    evidence: Sequence[str] = ()
    settles: Finding | None = None
    """The finding that a rejection silences too, because it says that nothing is wrong."""
    mends: Code | None = None
    """The fault that it answers for, which the verifier then does not excuse."""
    is_repair: bool = False
    """The project itself shows its one right answer, so `hygiene fix` applies it."""
    repaired: Mapping[tuple[str, int, str], str] = field(default_factory=dict)
    """By its file, line and words, what each stale literal becomes. Empty if it answers for whole entries."""
    shown_is_enough: bool = False
    """Its gate is `human`, but once it is verified a person need only see it in a diff."""
    verified: Decision | None = None
    """A verifier's word that it is right."""
    maker: str = ""
    for_owner: str = ""
    """The maker wrote it in this owner's name."""
    request: str = ""
    """The stored `hygiene write` that it stands for."""
    phase: int = 2
    approval: Decision | None = None
    id: str = ""

    def edits(self, answer: Answer) -> Sequence[Edit]:
        return self.changes(answer) if callable(self.changes) else self.changes

    @cached_property
    def key(self) -> str:
        return digest(self.op, self.target, *sorted(entry.key for entry in self.entries))

    @property
    def is_from_the_audit(self) -> bool:
        """A reader's verdict stands behind it: a correction, a removal or a refresh."""
        return bool(self.maker) and not self.request

    def numbered(self) -> Self:
        """For one that a command makes. The gates give the others their ids."""
        self.id = "p-" + self.key[:6]
        return self

    @property
    def spends(self) -> list[str]:
        """The stored decisions that applying it uses up, so that an undo does not revive them."""
        return list(filter(None, (self.approval.id if self.approval else "", self.request)))

    @cached_property
    def private(self) -> bool:
        return any(entry.private for entry in self.entries)

    @cached_property
    def durable(self) -> bool:
        return any(entry.tier == "durable" for entry in self.entries)


@dataclass(eq=False)
class Blocked(Proposal):
    until: str = NOTHING


def is_question(proposal: Proposal) -> bool:
    return proposal.gate != "auto" and not proposal.approval and not isinstance(proposal, Blocked)


def is_verified(proposal: Proposal) -> bool:
    """True for a correction or a repair that a verifier has found right, and that waits to be applied."""
    return bool(proposal.verified) and (proposal.is_from_the_audit or proposal.is_repair)
