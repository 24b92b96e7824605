"""Changes to spans of lines, and the hunks that let them be taken back."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hygiene.errors import ApplyError
from hygiene.markdown.document import Document
from hygiene.markdown.wording import Wording, words_of
from hygiene.markdown.words import digest
from hygiene.model.entries import Entry, Tier
from hygiene.model.records import Hunk, Patch


@dataclass
class Splice:
    file: str
    start: int
    end: int
    lines: Sequence[str]
    role: Literal["entry", "archived", "filler", "placeholder"] = "entry"
    proposal: str = ""
    entry: str = ""
    private: bool = False
    """Its record must stay on this machine."""
    empties_file: bool = False
    tier: Tier = "other"


def line_hash(*lines: str) -> str:
    return digest(*(line.rstrip() for line in lines))[:10]


class Surroundings:
    """Names a place by hashes, since the lines around it may be private or hold a secret."""

    def __init__(self, document: Document) -> None:
        self.lines = document.bare
        self._blocks = document.blocks
        self._names: dict[int, str] = {}
        self.headings_named: dict[str, list[int]] = {}
        for block in document.blocks:
            if block.kind == "heading":
                # Two tiers may have the same sub-heading. The file's title is left out, as it may be reworded.
                title = next(iter(self._names), None)
                outer = (self.lines[h.line] for h in block.headings[:-1] if h.level > 1 or h.line != title)
                self._names[block.start] = name = line_hash(*outer, self.lines[block.start])
                self.headings_named.setdefault(name, []).append(block.start)
        self._headings = list(self._names)

    def heading_line(self, line: int) -> int | None:
        index = bisect_right(self._headings, line - 1)
        return self._headings[index - 1] if index else None

    def heading(self, line: int) -> str:
        found = self.heading_line(line)
        return "" if found is None else self._names[found]

    def end_of_block(self, line: int) -> int:
        return self._blocks[bisect_right(self._blocks, line, key=lambda block: block.start) - 1].end

    def previous_text(self, line: int) -> int:
        return next((n for n in range(line - 1, -1, -1) if self.lines[n].strip()), -1)

    def next_text(self, line: int) -> int:
        return next((n for n in range(line, len(self.lines)) if self.lines[n].strip()), len(self.lines))

    def hash_at(self, line: int) -> str:
        return line_hash(self.lines[line]) if 0 <= line < len(self.lines) else ""


def in_order(splices: Sequence[Splice]) -> list[Splice]:
    return sorted(splices, key=lambda splice: (splice.start, splice.end > splice.start))


def spliced(document: Document, splices: Sequence[Splice]) -> tuple[Document, list[int]]:
    """The new document, and where each splice starts in it. The splices come `in_order`."""
    lines: list[str] = []
    starts, position = [], 0
    for splice in splices:
        if splice.start < position:
            raise ApplyError(
                f"{document.path}:{splice.start + 1}: two edits overlap, so nothing was changed."
            )
        lines += document.lines[position : splice.start]
        starts.append(len(lines))
        lines += splice.lines
        position = splice.end
    # When the last line goes, the one before it keeps its line end.
    lost_last_line = position == len(document.lines) and bool(splices) and not splices[-1].lines
    new = document.with_lines([*lines, *document.lines[position:]], False if lost_last_line else None)
    if any(splice.empties_file for splice in splices) and not new.text.strip():
        new = replace(new, lines=(), exists=False)
    return new, starts


def patch_for(
    number: int, old: Document, new: Document, placed: Sequence[tuple[Splice, int]], entries: Sequence[Entry]
) -> Patch:
    before = Wording(old, [(entry.start, entry.end) for entry in entries if entry.file == old.path])
    around = Surroundings(new) if any(splice.role != "archived" for splice, _ in placed) else None
    reworded = any(splice.lines and splice.end > splice.start for splice, _ in placed)
    old_lines = Counter(map(str.rstrip, old.bare) if reworded else ())
    old_lines.subtract(line.rstrip() for s, _ in placed if reworded for line in old.bare[s.start : s.end])
    hunks = []
    for splice, start in placed:
        hunk = Hunk(role=splice.role, line=start, proposal=splice.proposal, entry=splice.entry)
        hunk.removed = "".join(old.lines[splice.start : splice.end])
        if splice.lines:
            hunk.added = (len(splice.lines), line_hash(splice.lines[0]), line_hash(*splice.lines))
            hunk.words = words_of("".join(splice.lines)) if splice.role in ("entry", "archived") else None
            hunk.twins = old_lines[splice.lines[0].rstrip()] if hunk.removed and splice.role == "entry" else 0
        elif splice.role == "entry":
            hunk.copies, hunk.tier = len(before.whole(words_of(hunk.removed))), splice.tier
        if around and splice.role != "archived":
            above = around.previous_text(start)
            hunk.heading, hunk.depth = around.heading(start), start - (around.heading_line(start) or 0)
            hunk.above, hunk.gap = around.hash_at(above), start - above - 1
            hunk.below = around.hash_at(around.next_text(start + len(splice.lines)))
        hunks.append(hunk)
    return Patch(
        round=number,
        file=old.path,
        hunks=hunks,
        eol=old.eol,
        open_end=old.open_end,
        created=not old.exists,
        code_page=None if old.encoding.startswith("utf-") else old.encoding,
        deleted_as=None if new.exists else (old.encoding, old.bom.hex()),
    )
