"""The append-only records under `.hygiene/`: one JSON object a line, each with its format version.

Later releases must read these unchanged. Add fields with defaults; never rename or reuse one.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from hygiene.errors import InputError
from hygiene.markdown.document import known_encoding
from hygiene.model.entries import Tier
from hygiene.model.operations import Op

FORMAT = 1
NAMELESS_VERIFIERS = ("verifier", "memory-verifier")
READER = "reader (agent)"
"""Ends the name of an agent that we have started. Its corrections count only once they are verified."""


def _plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 9000:
        raise ValueError("the year is out of range")
    return moment


def _hex(text: str) -> str:
    return bytes.fromhex(text).hex()


# A record may be a stranger's. One that breaks these bounds counts as damaged.
_Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]
_RunId = Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]
_Short = Annotated[str, Field(max_length=500)]
_Count = Annotated[int, Field(ge=0, le=10**8)]


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Record(_Stored):
    v: int = FORMAT
    ts: _Moment

    def line(self) -> str:
        return (
            json.dumps({"v": self.v} | self.model_dump(mode="json", exclude_defaults=True, by_alias=True))
            + "\n"
        )


class Group(_Stored):
    op: str
    entries: list[str]


class Run(Record):
    """One command that wrote. It holds no text of any entry."""

    run: _RunId
    op: str
    phase: int = 0
    applied: dict[str, _Count] = {}
    unapplied: dict[str, _Count] = {}
    """The `auto` proposals that the phase held back."""
    score: tuple[int, int] | None = None
    deductions: dict[str, int] = {}
    rules: int = 1
    """The version of the rules that gave the score."""
    budget: dict[str, tuple[int, int, int]] = {}
    """Before, after and limit."""
    findings: list[str] = []
    open: list[str] = []
    groups: dict[str, Group] = {}
    """What each grouped proposal listed when it was first shown."""
    seen: list[str] = []
    unseen: list[str] = []
    used: list[str] = []
    """Decisions and requests that this run carried out."""
    nominated: list[tuple[str, str]] = []
    undoes: str = ""
    incomplete: bool = False
    """The undo left something, so its run can be undone again."""
    hunks: int | None = None
    """How many its changes have in all, private ones included, so that undo can tell if any are missing."""
    forms: dict[str, str] = {}
    """For each entry that a proposal or decision names, the hash of its unformatted text. Empty ends that."""
    snapshot: str = ""
    tokens: int = 0
    ledger_through: str = ""
    """The newest session log that a full pass saw."""
    review: str = ""
    row: str = ""
    """Its notes for the run log, if it ran on a side branch. A later command adds the row."""


class Idle(Record):
    """A light pass that changed nothing. It is kept on its machine, until a row of the run log counts it."""


# Touched, Step and Hunk come by the entry, and a dataclass with slots is a fifth of the size of a model.
@dataclass(slots=True, kw_only=True)
class Touched:
    id: str
    fingerprint: str
    statement: str = ""
    """A hash that equal statements share."""
    tier: Tier = "other"
    written: _Moment | None = None
    """The moment that a note aged from."""
    stays: bool = False
    """After the run the memory still made this statement, so to meet it later proves nothing."""


@dataclass(slots=True, kw_only=True)
class Step:
    proposal: str
    op: str
    entries: list[Touched]
    by: str = ""
    run: str = ""
    """For a step that was taken back, the run that made it."""
    reversed: list[str] | None = None
    """For such a step, the `entry` of each hunk that was taken back."""

    @property
    def operation(self) -> Op:
        return Op.named(self.op)


class Remark(_Stored):
    """One point of a critique. Only `entries` and `command` quote the memory."""

    kind: str
    """`week-one`, `false-positive`, `should-be-durable` or `adjustment`."""
    text: str
    op: str = ""
    entries: list[str] = []
    command: str = ""
    file: str = ""
    setting: str = ""
    current: str = ""
    value: str = ""
    """The suggested value of the setting. For `week-one`, `go-on` or `wait`."""
    private: bool = False

    def __str__(self) -> str:
        quoted = f"({', '.join(self.entries)})" if self.entries else ""
        return " ".join(filter(None, (self.text, quoted, self.command and f"Run: {self.command}")))


class Listed(_Stored):
    """A proposal as the list of open ones shows it."""

    id: str
    op: str
    waits_for: str
    reason: str
    asked: bool = True


class Activity(Record):
    """The part of a run that names entries, and so is private where they are."""

    run: _RunId
    steps: list[Step] = []
    returned: list[Step] = []
    """Earlier steps that `undo` or `restore` took back."""
    facts: dict[str, str] | None = None
    """The durable facts by id, with the hash of each statement; absent while they stay the same."""
    critique: list[Remark] = []
    listed: list[Listed] | None = None
    """For `status`, which runs no rule. Absent while it stays the same."""
    work_tree: str | None = None
    """In the private store, which all work trees share: the one that `facts` and `listed` describe."""


class Decision(Record):
    id: str
    action: Literal["approve", "reject", "withdraw", "uncounted", "request", "revoke", "nominate"]
    key: str
    """Of the proposal or finding. For `revoke`, of the fact."""
    target: str = ""
    """Its id, as people saw it."""
    op: str = ""
    entries: list[str] = []
    by: str = ""
    email: str = ""
    via: Literal["command", "verifier", "tick", "uncommitted-tick", "merge"] = "command"
    values: dict[str, str] = {}
    reason: str = ""
    override: str = ""
    successor: str = ""
    run: str = ""
    harm: _Count = 0
    """How badly a verifier thinks that the old text would mislead, from 1 to 3."""

    @property
    def by_verifier(self) -> bool:
        return self.via == "verifier" or self.by.lower() in NAMELESS_VERIFIERS


class Proof(_Stored):
    """A quote from a file, something that exists or is absent, a count, or a commit."""

    model_config = ConfigDict(str_strip_whitespace=True)

    path: _Short = ""
    quote: Annotated[str, Field(max_length=1000)] = ""
    exists: _Short = ""
    absent: _Short = ""
    count: _Short = ""
    total: _Count | None = Field(default=None, alias="is")
    within: _Short = Field(default="", alias="in")
    commit: Annotated[str, Field(max_length=64)] = ""

    def __str__(self) -> str:
        where = f" in {self.within}" if self.within else ""
        if self.count:
            return f"there are {self.total} of {self.count}{where}"
        if self.absent:
            return f"there is no {self.absent}{where}"
        if self.commit or self.exists:
            return f"commit {self.commit}" if self.commit else f"{self.exists} exists"
        return f"{self.path} has: {self.quote}"


Judged = Literal["holds", "wrong", "obsolete", "rule", "unknown"]


class Audited(Record):
    """A reader's verdict on one statement. The last one counts."""

    key: str
    verdict: Judged
    by: Annotated[str, Field(min_length=1, max_length=200)]
    proof: Annotated[list[Proof], Field(max_length=10)] = []
    text: str = ""
    """For `wrong`, the statement as it should stand."""
    successor: str = ""
    """The key that it will then have, and for which the same proof holds."""
    added: list[str] = []
    """The keys of the further items or rows that the text brings."""
    repaired: str = ""
    """The key that a certain repair will give the statement, for which the verdict holds too."""
    names: Annotated[list[_Short], Field(max_length=20)] = []
    """For `rule`, the code that the statement names."""
    seen: str = ""
    """A hash of that code, or for `obsolete` of what stood under the statement."""
    proposal: str = ""
    """For `obsolete`, the key of the removal as it first stood. To decline that is final."""
    findings: list[str] = []
    """A hash of each literal that a checker had found false and left, so that no reader is asked about it twice."""


@dataclass(slots=True, kw_only=True)
class Hunk:
    """One change to one file, with enough of its surroundings to take it back after other edits."""

    role: Literal["entry", "archived", "filler", "placeholder"]
    line: _Count
    """Its first line after the change, from 0."""
    proposal: str = ""
    entry: str = ""
    removed: str = ""
    added: tuple[_Count, str, str] | None = None
    """How many lines, the hash of the first and the hash of all."""
    heading: str = ""
    depth: _Count = 0
    """Lines from that heading, which edits to other sections do not disturb."""
    above: str = ""
    gap: _Count = 0
    below: str = ""
    words: tuple[_Count, str] | None = None
    """The length and the hash of the added text, unformatted."""
    copies: _Count = 0
    """How often the removed text stood in the file. 0 where it was not counted."""
    twins: _Count = 0
    """For reworded text, how many lines that the run did not write read like its first."""
    tier: Tier = "other"


class Patch(_Stored):
    round: int
    file: str
    hunks: list[Hunk]
    eol: Annotated[str, Field(pattern=r"^(?:\n|\r\n?)$")] = "\n"
    open_end: bool = False
    created: bool = False
    code_page: Annotated[str, AfterValidator(known_encoding)] | None = None
    """What a file that is not Unicode was read as. The same bytes come back, however it is read then."""
    deleted_as: (
        tuple[Annotated[str, AfterValidator(known_encoding)], Annotated[str, AfterValidator(_hex)]] | None
    ) = None
    """The encoding and the BOM, in hex, of a file that the patch deleted."""


class Change(Record):
    run: _RunId
    patches: list[Patch] = Field(default_factory=list)
    work_tree: str | None = None
    """In the private store, which all work trees share: the one whose files were changed."""


class Unarchived(Record):
    """What a branch has taken back out of one file of the archive. The default branch removes it there."""

    file: Annotated[str, Field(pattern=r"^(?:INDEX|\d{4}-Q\d)\.md$")]
    removed: list[str]


R = TypeVar("R", bound=Record)


def read_records(kind: type[R], path: str, data: bytes, skipped: list[str]) -> Iterator[R]:
    """A torn or foreign line is passed over and named in `skipped`; the file is never rewritten."""
    seen = set()
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip() or line in seen or line.startswith((b"<<<<<<<", b"=======", b">>>>>>>")):
            continue
        seen.add(line)
        try:
            record = kind.model_validate_json(line)
            version = record.v
        except ValidationError:
            record, version = None, _version_of(line)
        if version > FORMAT:
            raise InputError(f"{path}:{number}: written by a newer memory-hygiene. Upgrade this one.")
        if record:
            yield record
        else:
            skipped.append(f"{path}:{number}")


def _version_of(line: bytes) -> int:
    try:
        return int(json.loads(line)["v"])
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
        return FORMAT
