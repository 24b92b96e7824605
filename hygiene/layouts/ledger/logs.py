"""The agents' session logs: the events from which every count is made."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from weakref import WeakKeyDictionary

from hygiene.layouts.ledger.footers import words_of
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex

_NAME = regex(r"(\d{4})-(\d\d)-(\d\d)(?:-(\d\d)(\d\d)(\d\d)(?:\D.*)?)?")
_KEBAB = r"[a-z0-9]++(?>(?:-[a-z0-9]++)*)"
_ID = regex(_KEBAB)
_REFERENCES = regex(r"(?i)##[ \t]++[^\w\n]{0,4}memory references\b")
_REVIEW = regex(r"(?i)##[ \t]++[^\w\n]{0,4}memory review\b")
_MISTYPED_REFERENCES = regex(r"(?m)^[^\w\n]{1,12}memory[ _-]+references?[^\w\n]{0,6}$")
_EVENT = regex(
    rf"(?:^superseded ?:|[,;]| -)[ -]{{0,20}}+({_KEBAB}) *+(?:(?:→|-{{1,2}}>|=>) *+({_KEBAB})|\(invalidated)"
)
_REMARK = regex(r"\((?!invalidated)[^()]*\)")
_CREATED_AFTER = regex(rf"(?<![a-z0-9-])({_KEBAB}) *+[(—–:-] *+created\b")


@dataclass(frozen=True, eq=False)
class Log:
    path: str
    name: str
    started: datetime | None
    """None for a name that says no time, which then has no place in the order."""
    date_only: bool
    lines: list[str]
    references: range | None
    """The lines of its last `## Memory References` block."""
    reference_text: str
    has_review: bool

    @property
    def day(self) -> date:
        return self.started.date() if self.started else date.min

    @cached_property
    def named(self) -> set[str]:
        text = self.reference_text
        unwrapped = re.sub(r"(?<=[a-z0-9])-\n[ \t]*", "-", text) if "-\n" in text else ""
        return {*_ID.findall(text), *_ID.findall(unwrapped), *words_of(text)}

    @cached_property
    def named_out_of_place(self) -> set[str]:
        """What stands under something like `### Memory References`, which declares no use."""
        _, *blocks = _MISTYPED_REFERENCES.split(self.prose)
        return {word for block in blocks for word in words_of(block.partition("\n#")[0])}

    @cached_property
    def _items(self) -> list[str]:
        plain = re.sub(r"[`*\[\]]", "", "\n" + self.reference_text)
        return [" ".join(item.split()).lstrip("-+ ") for item in re.split(r"\n(?=\S)", plain)]

    @cached_property
    def created(self) -> set[str]:
        if "created" not in self.reference_text:
            return set()
        labelled = (item.partition(":") for item in self._items)
        # What stands in brackets is a remark, and may name other facts.
        created = (rest for label, _, rest in labelled if label.startswith("created"))
        lists = (re.sub(r"\([^()]*\)", "", rest).partition(" — ")[0] for rest in created)
        return {name for text in lists for name in _ID.findall(text)} | {
            name for item in self._items for name in _CREATED_AFTER.findall(item)
        }

    @cached_property
    def supersessions(self) -> list[tuple[str, str]]:
        """Old id and new id; the second is empty for a fact that was invalidated."""
        items = self._items if "superseded" in self.reference_text else []
        lists = (_REMARK.sub("()", item) for item in items if item.startswith("superseded"))
        return [event for text in lists if _EVENT.match(text) for event in _EVENT.findall(text)]

    @cached_property
    def prose(self) -> str:
        kept, skipping = [], False
        for line in self.lines:
            if line.startswith("## "):
                skipping = bool(_REFERENCES.match(line) or _REVIEW.match(line))
            if not skipping:
                kept.append(line)
        return "\n".join(kept).lower()


_read: WeakKeyDictionary[Document, Log] = WeakKeyDictionary()


def read_log(document: Document) -> Log:
    if document not in _read:
        _read[document] = _parse(document)
    return _read[document]


def _parse(document: Document) -> Log:
    name, started = document.path.rpartition("/")[2][:-3], None
    if match := _NAME.fullmatch(name):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            started = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    lines = document.bare
    starts = [number for number, line in enumerate(lines) if line.startswith(("## ", "##\t"))]
    spans = zip(starts, [*starts[1:], len(lines)], strict=False)
    blocks = [range(start + 1, end) for start, end in spans if _REFERENCES.match(lines[start])]
    text = "\n".join(lines[number] for block in blocks for number in block).lower()
    has_review = any(_REVIEW.match(lines[start]) for start in starts)
    date_only = bool(match and not match[4])
    references = blocks[-1] if blocks else None
    return Log(document.path, name, started, date_only, lines, references, text, has_review)
