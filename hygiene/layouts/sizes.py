"""How much of a cap the memory takes."""

from collections.abc import Sequence
from dataclasses import dataclass

from hygiene.markdown.blocks import PLACEHOLDER
from hygiene.model.entries import Entry, Section

NO_CAP = 2**62


@dataclass(frozen=True)
class Size:
    name: str
    value: int
    limit: int
    file: str
    unit: str
    sections: Sequence[Section] = ()
    """Where eviction could free something. Empty for the caps that a layout's own rules watch."""

    @property
    def cap(self) -> int | None:
        return None if self.limit == NO_CAP else self.limit

    def share_of(self, entry: Entry) -> float:
        """How much it would shrink without the entry."""
        if not any(s.document.path == entry.file and s.start <= entry.start < s.end for s in self.sections):
            return 0
        lines = counted_lines(entry.raw.split("\n"))
        return {"tokens": size_in_bytes(lines) / 4, "lines": len(lines)}.get(self.unit, int(entry.active))


def counted_lines(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.strip() and not (len(line) < 24 and PLACEHOLDER.match(line))]


def size_in_bytes(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def body_of(section: Section) -> list[str]:
    return counted_lines(section.document.bare[section.start + bool(section.level) : section.end])
