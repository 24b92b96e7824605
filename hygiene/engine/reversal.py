"""Takes a patch back on a file that may have been edited since. What was written since stays."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from hygiene.engine.splice import Splice, Surroundings, in_order, line_hash, spliced
from hygiene.markdown.blocks import PLACEHOLDER, heading_level, indent_of, scan, width_of
from hygiene.markdown.document import Document, split_lines
from hygiene.markdown.wording import Wording, words_of
from hygiene.migration import archived_by_id
from hygiene.model.entries import Entry
from hygiene.model.records import Hunk, Patch


def _level_of_removed(hunk: Hunk) -> int:
    """Of the heading that a filler took away, or 0."""
    blocks = scan(hunk.removed.splitlines()) if hunk.role == "filler" and not hunk.added else []
    return blocks[0].headings[-1].level if blocks and blocks[0].kind == "heading" else 0


class Reversal:
    def __init__(
        self, document: Document, patch: Patch, entries: Sequence[Entry], fits: Callable[[Hunk, int], bool]
    ) -> None:
        """`fits` says whether removed text may come back at a line."""
        if patch.deleted_as and not document.exists:
            encoding, bom = patch.deleted_as
            document = replace(document, eol=patch.eol, encoding=encoding, bom=bytes.fromhex(bom))
        elif (
            patch.code_page and not document.bom and document.encoding == "utf-8" and document.text.isascii()
        ):
            document = replace(document, encoding=patch.code_page)
        self.document, self.patch, self.around = document, patch, Surroundings(document)
        self._lines: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(document.bare):
            self._lines[line_hash(line)].append(number)
        spans = [(entry.start, entry.end) for entry in entries if entry.file == document.path]
        self.wording, self._fits = Wording(document, spans), fits
        self._lengths: dict[int, int] = {}
        self._claimed: set[int] = set()
        self._shift = 0
        self.places: dict[int, int] = {}
        """By the hunk's `id()`: where it now stands. Text that was changed since has no place."""
        for hunk in patch.hunks:
            if hunk.role != "filler" and (place := self._locate(hunk)) is not None:
                self.places[id(hunk)], self._shift = place, place - hunk.line
        self._locate_fillers()

    def _locate(self, hunk: Hunk) -> int | None:
        if hunk.added:
            alike = self._lines.get(hunk.added[1], [])
            if 0 < len(alike) <= hunk.twins and hunk.heading not in map(self.around.heading, alike):
                return None  # Only its twins are left, and they are someone's own lines.
            start = self._find_added(hunk)
            return self._find_reformatted(hunk) if start is None else start
        for find in (self._find_gap, self._find_neighbour):
            if (line := find(hunk)) is not None and self._fits(hunk, line):
                return line
        return None

    def _length(self, hunk: Hunk) -> int:
        return self._lengths.get(id(hunk), hunk.added[0] if hunk.added else 0)

    def _find_reformatted(self, hunk: Hunk) -> int | None:
        find = self.wording.find if hunk.removed else self.wording.whole
        spans = [span for span in (find(hunk.words) if hunk.words else ()) if self._claimed.isdisjoint(span)]
        spans = spans or [
            span for span in archived_by_id(self.document, hunk) if self._claimed.isdisjoint(span)
        ]
        spans = [s for s in spans if hunk.role != "entry" or not self._continues(s.start, s.stop)]
        if not spans:
            return None
        expected = hunk.line + self._shift
        span = min(
            spans, key=lambda s: (self.around.heading(s.start) != hunk.heading, abs(s.start - expected))
        )
        led_by_a_blank = hunk.added and hunk.added[1] == line_hash("")
        if led_by_a_blank and span.start and not self.document.bare[span.start - 1].strip():
            span = range(span.start - 1, span.stop)
        self._claimed.update(span)
        self._lengths[id(hunk)] = len(span)
        return span.start

    def copies_of(self, hunk: Hunk) -> list[range]:
        """Where its removed text stands now, less what the run itself wrote."""
        find = self.wording.find if hunk.added else self.wording.whole
        return [span for span in find(words_of(hunk.removed)) if span.start not in self._claimed]

    def stands_at(self, added: Hunk, removed: Hunk) -> bool:
        """True if an entry that the run moved is under its old heading again."""
        place = self.places.get(id(added)) if added.added else None
        return place is not None and added.heading != self.around.heading(place) == removed.heading

    def wrote(self, line: int) -> bool:
        return line in self._claimed

    def _expected(self, hunk: Hunk) -> list[int]:
        """Where it stands if its section is as the run left it, or has moved like the hunk before it."""
        shifted = hunk.line + self._shift
        headings = self.around.headings_named.get(hunk.heading, [])
        middle = bisect_left(headings, shifted - hunk.depth)
        by_heading = (line + hunk.depth for line in headings[max(0, middle - 3) : middle + 3])
        return [*sorted(by_heading, key=lambda line: abs(line - shifted)), shifted]

    def _holds(self, hunk: Hunk, start: int) -> bool:
        count, _, whole = hunk.added or (0, "", "")
        if not 0 <= start <= len(self.document.bare) - count or start in self._claimed:
            return False
        return line_hash(*self.document.bare[start : start + count]) == whole

    def _find_added(self, hunk: Hunk) -> int | None:
        count, first, _ = hunk.added or (0, "", "")
        expected = hunk.line + self._shift
        holding = (start for start in self._expected(hunk) if self._holds(hunk, start))
        in_place = (start for start in holding if hunk.heading in ("", self.around.heading(start)))
        found = list(in_place)[:1] or [n for n in self._lines.get(first, ()) if self._holds(hunk, n)]
        if not found:
            return None
        start = min(found, key=lambda n: (self.around.heading(n) != hunk.heading, abs(n - expected)))
        after = self.around.next_text(start + count)
        has_a_new_neighbour = self.around.hash_at(after) not in (hunk.below, "")
        if hunk.role == "entry" and has_a_new_neighbour and self._continues(start, after):
            return None
        self._claimed.update(range(start, start + count))
        return start

    def _continues(self, start: int, line: int) -> bool:
        bare, line = self.document.bare, self.around.next_text(line)
        return line < len(bare) and width_of(bare[line]) >= width_of(bare[start]) + 2

    def _find_gap(self, hunk: Hunk) -> int | None:
        around, bare, expected = self.around, self.document.bare, hunk.line + self._shift

        def nearest(name: str, offset: int) -> int | None:
            lines = [n for n in self._lines.get(name, ()) if around.heading(n + offset) == hunk.heading]
            return min(lines, key=lambda n: abs(n - expected), default=None)

        def past_blanks(line: int, most: int) -> int:
            return min(around.next_text(line), line + most)

        if not hunk.above:
            return past_blanks(0, hunk.gap)
        for line in self._expected(hunk):
            if 0 < line <= len(bare) and around.heading(line) == hunk.heading:
                previous = around.previous_text(line)
                neighbours = around.hash_at(previous), around.hash_at(around.next_text(line))
                if neighbours == (hunk.above, hunk.below) and line - previous - 1 == hunk.gap:
                    return line
        if (above := nearest(hunk.above, 1)) is not None:
            if around.hash_at(around.next_text(above + 1)) == hunk.below:
                return past_blanks(above + 1, hunk.gap)
            # The entry above may have grown; never come back in the middle of it.
            return past_blanks(around.end_of_block(above), hunk.gap)
        if (below := nearest(hunk.below, 0)) is not None:
            return around.previous_text(below) + 1 if heading_level(bare[below]) else below
        if heading := around.headings_named.get(hunk.heading):
            return past_blanks(around.end_of_block(heading[0]), 1)
        return None

    def _find_neighbour(self, hunk: Hunk) -> int | None:
        """Its heading was renamed or deleted. The entries beside it may still show the place."""
        around, bare = self.around, self.document.bare

        def only(name: str) -> int | None:
            lines = self._lines.get(name, [])
            return lines[0] if len(lines) == 1 and around.heading_line(lines[0] + 1) != lines[0] else None

        if (above := only(hunk.above)) is not None:
            return min(around.next_text(end := around.end_of_block(above)), end + hunk.gap)
        below = only(hunk.below)
        return below if below is not None and not indent_of(bare[below]) else None

    def _locate_fillers(self) -> None:
        """Blank lines and headings look alike, so each is known by the hunk that it came with."""
        hunks = self.patch.hunks
        for order in (range(len(hunks) - 1, -1, -1), range(len(hunks))):
            for number in order:
                hunk, beside = hunks[number], number - order.step
                if hunk.role != "filler" or id(hunk) in self.places or not 0 <= beside < len(hunks):
                    continue
                first, second = sorted((number, beside))
                touching = hunks[first].line + (hunks[first].added or (0,))[0] == hunks[second].line
                if touching and (place := self.places.get(id(hunks[beside]))) is not None:
                    place += self._length(hunks[beside]) if beside < number else -self._length(hunk)
                    if not hunk.added or self._holds(hunk, place):
                        self.places[id(hunk)] = place

    def found(self, hunk: Hunk) -> bool:
        return id(hunk) in self.places

    def old_lines(self, hunk: Hunk) -> list[str]:
        text, encoding = hunk.removed, self.document.encoding
        if self.patch.code_page and not encoding.startswith("utf-"):
            with suppress(UnicodeError):
                text = text.encode(self.patch.code_page).decode(encoding)
        lines = split_lines(text)
        # A clone may have other line ends than the checkout that the run saw.
        if self.document.eol == self.patch.eol:
            return lines
        return [line.rstrip("\r\n") + self.document.eol for line in lines]

    def splices(self, wanted: Sequence[Hunk]) -> list[Splice]:
        chosen = {id(hunk) for hunk in wanted if self.found(hunk)}
        hunks = (hunk for hunk in self.patch.hunks if id(hunk) in chosen)
        going = {self.places[id(hunk)] + offset for hunk in hunks for offset in range(self._length(hunk))}
        returning = {self.places[id(h)] for h in self.patch.hunks if id(h) in chosen and h.removed}
        for hunk in reversed(self.patch.hunks):
            if hunk.role == "filler" and self.found(hunk) and self._is_idle(hunk, going, returning):
                chosen.add(id(hunk))
                going.update(range(self.places[id(hunk)], self.places[id(hunk)] + self._length(hunk)))
        chosen |= self._headings_for(chosen)
        splices = [
            Splice(self.document.path, start, start + self._length(hunk), self.old_lines(hunk), hunk.role)
            for hunk in self.patch.hunks
            if id(hunk) in chosen and (start := self.places[id(hunk)]) >= 0
        ]
        for line in {self.around.next_text(start) for start in returning} - going:
            if line < len(self.document.bare) and PLACEHOLDER.match(self.document.bare[line]):
                splices.append(Splice(self.document.path, line, line + 1, (), "placeholder"))
        return in_order(splices)

    def _headings_for(self, chosen: set[int]) -> set[int]:
        """Headings that went with their last entry come back with the first that returns."""
        needed: set[int] = set()
        above: list[tuple[int, Hunk]] = []
        for hunk in self.patch.hunks:
            above = [(level, heading) for level, heading in above if heading.line == hunk.line]
            if level := _level_of_removed(hunk):
                above = [*(pair for pair in above if pair[0] < level), (level, hunk)]
            elif above and hunk.removed and id(hunk) in chosen:
                for _, heading in above:
                    place, lines = self.places[id(hunk)], self.old_lines(heading)
                    start = self.around.next_text(place)
                    # A namesake that stood there right after the run is another section.
                    is_new = self.around.hash_at(start) != hunk.below
                    if is_new and self.document.lines[start : start + 1] == tuple(lines[:1]):
                        self.places[id(hunk)] = self.around.next_text(self.around.end_of_block(start))
                    elif id(heading) not in needed:
                        self.places[id(heading)] = place
                        needed.add(id(heading))
        return needed

    def _is_idle(self, filler: Hunk, going: set[int], returning: set[int]) -> bool:
        """True if the undo removes everything that this filler was added for."""
        bare, start = self.document.bare, self.places[id(filler)]
        end = start + self._length(filler)
        if _level_of_removed(filler) or (start - 1 not in going and end not in going):
            return False
        after = next((n for n in range(end, len(bare)) if n not in going and bare[n].strip()), len(bare))
        own_level = next(filter(None, map(heading_level, bare[start:end])), 6)
        if filler.removed and any(start <= line <= after for line in returning):
            return False
        if not filler.removed and not any(line.strip() for line in bare[start:end]):
            following = next((bare[n] for n in range(end, len(bare)) if n not in going), "")
            return start - 1 in going or not following.strip() or bool(heading_level(following))
        return after == len(bare) or 0 < heading_level(bare[after]) <= own_level

    def reversed_document(self, splices: Sequence[Splice]) -> Document:
        document = spliced(self.document, splices)[0]
        if self.patch.created and not document.text.strip():
            return replace(document, lines=(), exists=False)
        if splices and splices[-1].end == len(self.document.lines):
            return document.with_lines(list(document.lines), self.patch.open_end)
        return document
