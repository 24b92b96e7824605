"""A change to a file of the archive, as whole entries. It can be made to another version of that file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hygiene.layouts.archive import item_starts
from hygiene.text.document import Document


def _items(document: Document) -> list[range]:
    starts = item_starts(document)
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(document.lines)], strict=False)]


def _texts(document: Document) -> list[str]:
    return [document.span(lines.start, lines.stop) for lines in _items(document)]


def _less(texts: Sequence[str], others: Sequence[str]) -> list[str]:
    spare, left = Counter(others), []
    for text in texts:
        if spare[text]:
            spare[text] -= 1
        else:
            left.append(text)
    return left


@dataclass(frozen=True)
class ArchiveChange:
    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    header: str = ""
    """What a new file starts with."""

    @classmethod
    def between(cls, old: Document, new: Document) -> "ArchiveChange":
        before, after = _texts(old), _texts(new)
        return cls(_less(after, before), _less(before, after), header_of(new))

    def unless_in(self, document: Document) -> "ArchiveChange":
        """Leaves out the additions that the document has already."""
        return replace(self, added=_less(self.added, _texts(document)))

    def applied_to(self, document: Document) -> Document:
        if not (self.added or document.exists):
            return document
        going, lines = Counter(self.removed), list(document.lines)
        for item in reversed(_items(document)) if going else ():
            if going[text := document.span(item.start, item.stop)]:
                going[text] -= 1
                del lines[item.start : item.stop]
        if self.added and not lines:
            lines = document.terminated(self.header)
        return document.with_lines(
            [*lines, *(line for text in self.added for line in document.terminated(text))]
        )


def header_of(document: Document) -> str:
    return document.span(0, next(iter(item_starts(document)), len(document.lines)))
