"""What layouts read and rules judge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from types import MappingProxyType
from typing import ClassVar, Literal

from hygiene.markdown.blocks import unformatted
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import Dated
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest, excerpt

Tier = Literal["scratch", "episodic", "durable", "ledger", "other"]
"""`ledger` holds the facts that decay by use; `other` is kept whatever its age and is no rule."""
Kind = Literal["note", "fact", "thread", "link", "file", "heading", "lines", "pending"]
"""`lines` is text that an edit needs and that is no entry; `pending` is not in any file yet."""

_OPEN_TASK = regex(r"\n[ \t]++(?:[-*+]|\d{1,9}[.)]) \[ \]")
_LEADING_WORD = regex(
    r"[*_]{0,2}(\w{2,20})(?: ?\([^()]{1,30}\))?[*_]{0,2}(?: ?[:：]| [-–—] )|(TODO|FIXME|SECURITY)\b"
)
_NO_FIELDS: Mapping[str, str] = MappingProxyType({})


@dataclass(eq=False, slots=True)
class Entry:
    file: str
    start: int
    end: int
    raw: str
    """Its lines as written, joined by newlines."""
    layout: str
    kind: Kind = "note"
    tier: Tier = "other"
    text: str = ""
    """The statement alone: no bullet, date, confidence or evidence."""
    headings: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    """The headings that say what it is about: neither dates nor the names of tiers."""
    own_id: str = ""
    dated: Dated | None = None
    inherited_date: Dated | None = None
    also_seen: tuple[Dated, ...] = ()
    confidence: str = ""
    evidence: str = ""
    owner: str = ""
    tags: frozenset[str] = frozenset()
    ticked: bool | None = None
    ttl: timedelta | None = None
    fields: Mapping[str, str] = field(default_factory=lambda: _NO_FIELDS)
    private: bool = False
    ages: bool = False
    """Its tier and the policy say how long it lives."""
    fills_file: bool = False
    """Its file exists for it alone, and goes when it does."""
    generated: bool = False
    """Another tool writes it, so it is neither edited nor compared."""
    fingerprint: str = ""
    """Of its text alone, less the fields that we compute, so it survives a move."""
    key: str = ""
    id: str = ""

    # What an entry can do depends on its layout, which says so in a subclass.
    is_whole: ClassVar[bool] = False
    """It is a unit of its format, so it keeps its lines together and its heading says nothing."""
    takes_evidence: ClassVar[bool] = False
    """Its evidence, owner and dates can be set."""
    can_be_promoted: ClassVar[bool] = False
    """Its file has tiers that it can move to."""
    is_named_in_logs: ClassVar[bool] = False
    """Session logs use its id, so it lives by use and not by date."""
    can_be_folded: ClassVar[bool] = True

    def as_a(self, kind: type[Entry]) -> Entry:
        return kind(**{name: getattr(self, name) for name in Entry.__slots__})

    @property
    def body(self) -> str:
        """Its lines, less those in which its layout keeps its state."""
        return self.raw

    def with_body(self, body: str) -> str:
        return body

    def marks_of_supersession(self, successor: str) -> Mapping[str, str]:
        """Returns the fields to set before it is archived in favour of another."""
        return {}

    @property
    def is_superseded(self) -> bool:
        return False

    @property
    def is_fact(self) -> bool:
        """True for a durable fact with an owner, evidence and a date of review."""
        return self.takes_evidence and self.tier == "durable"

    @property
    def date(self) -> Dated | None:
        """Its own date, or else that of its heading or file."""
        return self.dated or self.inherited_date

    @property
    def is_short_lived(self) -> bool:
        return self.tier in ("scratch", "episodic")

    @classmethod
    def lines_of(cls, document: Document, start: int, end: int, layout: str = "") -> Entry:
        raw = document.span(start, end)
        key = digest(document.path, raw)
        entry = cls(document.path, start, end, raw, layout, "lines", text=raw, private=document.private)
        entry.fingerprint, entry.key, entry.id = digest(raw), key, "e-" + key[:6]
        entry.generated = document.is_generated(start, end)
        return entry

    @property
    def line(self) -> int:
        return self.start + 1

    @property
    def ages_out(self) -> bool:
        """True for a note that leaves the memory in time, whatever else happens."""
        return self.is_short_lived and not self.kept

    @property
    def active(self) -> bool:
        return self.fields.get("status", "").lower() not in ("revoked", "superseded")

    @property
    def leading_word(self) -> str:
        """In a note that ages, "Security:" or "TODO:" counts like the tag or the open box."""
        match = _LEADING_WORD.match(self.text) if self.ages else None
        return (match[1] or match[2]).lower() if match else ""

    @property
    def is_meant_to_last(self) -> bool:
        """A decision, a lesson or a prohibition, by its tag or by its words."""
        if not self.ages or self.confidence in ("decided", "hypothesis"):
            return self.confidence == "decided"
        forbids = self.kind == "note" and self.ticked is None and cue("prohibition").search(self.text[:500])
        return bool(forbids or cue("meant-to-last").match(self.text))

    @property
    def kept(self) -> bool:
        """Age is no reason to take it."""
        if self.is_short_lived and _OPEN_TASK.search(self.raw):
            return True
        if self.ticked is None and self.leading_word in ("todo", "fixme"):
            return True
        return self.ticked is False or "pin" in self.tags or "pinned" in self.tags

    @property
    def form(self) -> str:
        """Like `key`, but the same after a formatter has been over it."""
        return digest(self.file, *map(unformatted, (*self.headings[-1:], self.raw)))[:12]

    @property
    def label(self) -> str:
        return excerpt(self.own_id, 80) if self.own_id else f'"{excerpt(self.text or self.raw, 50)}"'


@dataclass(frozen=True)
class Section:
    """The lines of one tier in one file, from its heading on."""

    document: Document
    tier: Tier
    start: int
    end: int
    level: int
    cap_name: str = ""
    max_tokens: int | None = None
    """Set where the policy maps the section; the budget file caps the others."""


def short_ids(prefix: str, keys: Iterable[str]) -> dict[str, str]:
    """Six digits of each key, and all of it for the rare keys that share those."""
    groups: dict[str, set[str]] = {}
    for key in keys:
        groups.setdefault(key[:6], set()).add(key)
    return {key: prefix + (key if len(same) > 1 else start) for start, same in groups.items() for key in same}
