"""What a rule reports. Each kind of finding is a Code, declared beside the rule that reports it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from hygiene.markdown.words import digest, excerpt
from hygiene.model.entries import Entry

RULES_VERSION = 3
"""Raised when a release finds more in the same memory, so that the fall of the score is not taken for damage."""
Severity = Literal["error", "warning"]
Guard = Literal["frozen", "pinned", "disputed", "false"]
"""What a finding does to its entries: they are not compared, are not moved, need a person, or are not confirmed."""


class Cost(NamedTuple):
    """What a cause takes from the score."""

    area: Literal["budget", "rot", "trust", "coverage", "upkeep"]
    each: int
    most: int
    remedy: str
    cause: str = ""
    """Its name among the deductions, where that is not the code's."""
    by_line: bool = False
    """Each false line misleads an agent, though one commit made them all false."""


class Code(str):
    """The name of a kind of finding, with all that the score, the verifier and the docs know of it."""

    means: str
    cost: Cost | None
    severity: Severity
    light: bool
    """A light pass reports it. It reports every error anyway."""
    guards: tuple[Guard, ...]
    by_time: bool
    """No commit brings it, so `check --since` never fails on it."""
    revised: int
    """The version of the rules that brought it, or made it find more."""
    fault: str
    """Why the verifier blocks a fact that has it. `{}` stands for the finding's message."""

    def __new__(
        cls, name: str, means: str, cost: Cost | None = None, severity: Severity = "warning", *,
        light: bool = False, guards: tuple[Guard, ...] = (), by_time: bool = False,
        revised: int = 1, fault: str = "",
    ) -> Self:  # fmt: skip
        code = super().__new__(cls, name)
        code.means, code.cost, code.severity, code.fault = means, cost, severity, fault
        code.light, code.guards, code.by_time = light or severity == "error", guards, by_time
        code.revised = revised
        return code


class Place(NamedTuple):
    file: str
    line: int
    text: str
    """The words on that line that the finding is about."""
    private: bool = False


@dataclass(eq=False)
class Finding:
    code: Code
    message: str
    file: str = ""
    line: int | None = None
    entries: Sequence[Entry] = ()
    subject: str = ""
    """Tells apart findings of one code that have the same entries, or none."""
    exact: Sequence[Place] = ()
    """Where a rule knows the very words."""
    severity: Severity | None = None
    """The policy's, where it sets one."""

    @property
    def places(self) -> Sequence[Place]:
        if self.exact or not self.line:
            return self.exact
        written = [entry for entry in self.entries if entry.raw and entry.kind != "pending"]
        firsts = [Place(e.file, e.line, excerpt(e.text or e.raw, 100), e.private) for e in written]
        at_its_line = any((place.file, place.line) == (self.file, self.line) for place in firsts)
        own = Place(self.file, self.line, "", any(entry.private for entry in self.entries))
        return firsts if at_its_line else [own]

    @classmethod
    def on(cls, entries: Sequence[Entry], code: Code, message: str, subject: str = "") -> Self:
        return cls(code, message, entries[0].file, entries[0].line, entries, subject)

    @cached_property
    def key(self) -> str:
        return digest(self.code, self.subject, *(sorted(e.key for e in self.entries) or [self.file]))

    @property
    def id(self) -> str:
        return "f-" + self.key[:6]

    @property
    def is_false(self) -> bool:
        """True if it shows that exact lines are false."""
        return bool(self.exact) and "false" in self.code.guards

    @property
    def is_error(self) -> bool:
        return (self.severity or self.code.severity) == "error"


# The score reports this one, and no rule.
SCORE_DROP = Code("score-drop", "The score fell by more than `max_score_drop`.", None, "error", by_time=True)
