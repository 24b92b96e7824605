"""Sections and shorter runs of blocks, as things that move whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hygiene.layouts.native.files import NativeFile
from hygiene.markdown.blocks import Block, Heading
from hygiene.markdown.links import DEFINITION
from hygiene.model.entries import Entry


@dataclass(frozen=True)
class Passage:
    file: NativeFile
    lines: range

    @cached_property
    def blocks(self) -> list[Block]:
        return self.file.document.blocks_between(self.lines.start, self.lines.stop)

    @cached_property
    def entries(self) -> list[Entry]:
        return self.file.entries_between(self.lines.start, self.lines.stop)

    @property
    def heading(self) -> Heading | None:
        """Its own, where it starts with one."""
        return self.blocks[0].headings[-1] if self.blocks[0].kind == "heading" else None

    @property
    def above(self) -> tuple[Heading, ...]:
        """The headings that it stands under, less the file's title."""
        title = self.file.document.structure.title
        return tuple(h for h in self.blocks[0].headings if title != h.line < self.lines.start)

    @property
    def is_free(self) -> bool:
        """It can go and leave all else whole."""
        document, lines = self.file.document, self.lines
        return not (document.is_generated(lines.start, lines.stop) or document.structure.torn(set(lines)))

    def overlaps(self, other: "Passage") -> bool:
        first, second = self.lines, other.lines
        return self.file is other.file and first.start < second.stop and second.start < first.stop

    def as_entry(self) -> Entry:
        entry = Entry.lines_of(self.file.document, self.lines.start, self.lines.stop, self.file.files.layout)
        entry.headings = tuple(heading.title for heading in self.blocks[0].headings)
        entry.tier = "durable" if any(inner.tier == "durable" for inner in self.entries) else "other"
        return entry


def sections_of(file: NativeFile) -> Iterator[Passage]:
    """Outer ones first. Each ends before a tag or a marker that belongs to what is around or after it."""
    structure = file.document.structure
    for start, lines in structure.sections.items():
        if start != structure.title and start not in structure.generated:
            torn = structure.torn(set(lines), steps=False)
            end = min(
                (line for line in lines if line in torn or line in structure.generated), default=lines.stop
            )
            rest = (
                b for b in file.document.blocks_between(end, lines.stop) if b.kind not in ("other", "comment")
            )
            passage = Passage(file, range(start, end))
            # The definitions at the foot of a file are not its last section's.
            while end == len(file.document.lines) and DEFINITION.match(
                file.document.bare[passage.blocks[-1].start]
            ):
                passage = Passage(file, range(start, passage.blocks[-1].start))
            if all(block.start in structure.generated for block in rest) and passage.blocks[1:]:
                yield passage
