"""What a note says about the project, and how that stands."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hygiene.git.log import Commit
from hygiene.markdown.words import excerpt

Kind = Literal[
    "path", "link", "wikilink", "name", "command", "version", "dependency", "setting", "count",
    "line", "commit", "pr", "adr", "url", "foreign", "words",
]  # fmt: skip
Form = Literal["prose", "span", "shell", "source", "tree"]
"""Plain words, a code span, a fence of commands, a fence of other code, or a row of a drawn tree."""
State = Literal["holds", "wrong", "obsolete", "unconfirmed", "unknown", "rule", "unread"]
"""How a claim or a statement stands, whether a checker or a reader says so.

`obsolete` names something that is gone or has moved, and `wrong` gives another value than the project.
`unconfirmed` held once, but what showed that has changed. `rule` has nothing to check.
"""
_WORDING = {
    "holds": "is there",
    "obsolete": "dead",
    "wrong": "changed",
    "unconfirmed": "changed",
    "unknown": "unverifiable",
}


class Claim(NamedTuple):
    kind: Kind
    name: str
    written: str
    last_line: int = 0
    symbol: str = ""
    written_path: str = ""
    start: int = 0
    """Where `written` stands in its text, for a claim in prose."""
    value: str = ""
    """What is claimed of the name: a setting's value, a version, a count, a command's tool or a name's file."""
    form: Form = "prose"

    @property
    def end(self) -> int:
        return self.start + len(self.written)


@dataclass(frozen=True)
class Mismatch:
    name: str
    stated: str
    found: str


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    state: State
    detail: str = ""
    new_path: str = ""
    mismatch: Mismatch | None = None
    first_change: tuple[Commit, str] | None = field(default=None, compare=False)
    """The oldest commit that changed it, and the file."""
    subject: str = ""
    """What is gone or has changed. Claims with one subject make one finding."""
    commit: Commit | None = None
    """The one that made the claim false."""
    replacement: str = ""
    """What should stand for the written words, where there is one right answer."""
    is_void: bool = False
    """Nothing of it lives on, so a row that holds nothing else can go."""
    is_a_doubt: bool = False
    """A checker suspects it and cannot be sure, so it is a question for the reader."""
    is_unambiguous: bool = False
    """True for a whole path or a package manager, which mean the same whenever the note was written."""

    @property
    def is_stale(self) -> bool:
        return self.state in ("wrong", "obsolete", "unconfirmed")

    def __str__(self) -> str:
        state = "moved" if self.new_path else _WORDING[self.state]
        return f"{excerpt(self.claim.written, 100)}: {state}" + (self.detail and f" ({self.detail})")
