"""What people have decided. A plan makes a new one of these with each step, and never changes the stored one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.model.records import Decision


@dataclass(frozen=True)
class Decided:
    decisions: tuple[Decision, ...]
    used: frozenset[str]
    """The decisions that have been carried out."""
    came_back: frozenset[str]
    """The fingerprints of what `undo` or `restore` brought back."""
    demoted: Mapping[str, datetime]
    """By fingerprint, when a fact became a note again."""
    revoked: frozenset[str] = frozenset()
    """The facts that this command has revoked."""

    def with_decision(self, decision: Decision) -> "Decided":
        revoked = {decision.target} if decision.action == "revoke" else set()
        return replace(self, decisions=(*self.decisions, decision), revoked=self.revoked | revoked)

    def with_used(self, names: Iterable[str]) -> "Decided":
        return replace(self, used=self.used.union(names))

    def with_returned(self, fingerprints: Iterable[str]) -> "Decided":
        return replace(self, came_back=self.came_back.union(fingerprints))

    def with_applied(self, proposals: Sequence[Proposal], now: datetime) -> "Decided":
        demoted = {e.fingerprint: now for p in proposals if p.op.has(Trait.NEW_AGE) for e in p.entries}
        spent = self.with_used(name for proposal in proposals for name in proposal.spends)
        return replace(spent, demoted={**self.demoted, **demoted})

    @cached_property
    def standing(self) -> dict[str, Decision]:
        """The last word on each proposal or finding, by its key, unless a run has carried it out."""
        last = {d.key: d for d in self.decisions if d.action not in ("request", "revoke")}
        return {key: d for key, d in last.items() if d.id not in self.used and d.action != "withdraw"}

    def verdict(self, key: str) -> str:
        return self.standing[key].action if key in self.standing else ""

    def objection_to(self, note: Entry) -> str:
        """What a verifier said when it kept the note out of Durable."""
        said = (
            self.standing.get(Proposal(Op.PROMOTE, [note]).key)
            if self.decisions and note.is_short_lived
            else None
        )
        if not (said and said.action == "reject" and said.by_verifier and said.reason):
            return ""
        return f"{excerpt(said.by, 30)} would not make it a fact: {excerpt(said.reason, 300)}"

    @cached_property
    def bound_groups(self) -> dict[tuple[str, str], Decision]:
        """For an operation and one entry's key, the decision that covers it."""
        decided = (d for d in self.standing.values() if d.action in ("approve", "reject"))
        return {(decision.op, key): decision for decision in decided for key in decision.entries}

    @cached_property
    def requests(self) -> list[Decision]:
        return [d for d in self.decisions if d.action == "request" and d.id not in self.used]
