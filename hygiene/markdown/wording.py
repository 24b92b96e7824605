"""Finds text in a file however a formatter has wrapped or marked it since."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from hygiene.markdown.blocks import unformatted
from hygiene.markdown.document import Document
from hygiene.markdown.words import digest

Words = tuple[int, str]
"""The length and the hash of unformatted text."""


def words_of(text: str) -> Words:
    plain = "".join(map(unformatted, text.splitlines()))
    return len(plain), digest(plain)[:10]


class Wording:
    def __init__(self, document: Document, entries: Sequence[tuple[int, int]]) -> None:
        """`entries` are the first line of each entry, and the line after it."""
        self._document, self._entries = document, entries
        self._by_length: dict[int, dict[str, list[range]]] = {}
        self._whole: dict[Words, list[range]] = {}

    @cached_property
    def _lines(self) -> list[str]:
        return ["".join(map(unformatted, line.splitlines())) for line in self._document.bare]

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self._lines), initial=0))

    @cached_property
    def _ends(self) -> dict[int, int]:
        """By the offset at which a line of text ends, the number of the next line."""
        return {self._offsets[n + 1]: n + 1 for n, line in enumerate(self._lines) if line}

    @cached_property
    def _edges(self) -> set[int]:
        spans = [*self._entries, *((block.start, block.end) for block in self._document.blocks)]
        return {self._offsets[line] for span in spans for line in span}

    def find(self, words: Words) -> list[range]:
        """Each run of lines that has just these words."""
        length, name = words
        if length not in self._by_length:
            found = self._by_length[length] = {}
            ends, offsets, lines = self._ends, self._offsets, self._lines
            for start in (
                after - 1 for after in ends.values() if length and offsets[after - 1] + length in ends
            ):
                end = ends[offsets[start] + length]
                found.setdefault(digest("".join(lines[start:end]))[:10], []).append(range(start, end))
        return self._by_length[length].get(name, [])

    def whole(self, words: Words) -> list[range]:
        """Those that are no part of a longer entry."""
        if words not in self._whole:
            offsets, edges = self._offsets, self._edges
            self._whole[words] = [s for s in self.find(words) if {offsets[s.start], offsets[s.stop]} <= edges]
        return self._whole[words]
