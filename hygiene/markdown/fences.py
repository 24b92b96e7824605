"""Fenced code. As in the block scanner, a fence that is never closed hides nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hygiene.markdown.patterns import regex
from hygiene.markdown.words import word_set

FENCE = regex(r"^([ \t]*+)(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
PROGRAMMING_LANGUAGES = word_set(
    "c cpp cs csharp css dart elixir go java javascript js jsx kotlin php py python rb ruby rust scala sql swift ts "
    "tsx typescript"
)
"""As fences name them. A build file or a workflow holds commands for a shell, and is not among them."""


class Fence(NamedTuple):
    lines: range
    """From the line that opens it to the one that closes it."""
    language: str

    @property
    def body(self) -> range:
        return self.lines[1:-1]


def closes(mark: str, line: str) -> bool:
    """True if the line closes the fence that these backticks or tildes opened."""
    match = FENCE.match(line)
    return bool(match and match[2].startswith(mark) and not match[3].strip())


def fences_in(lines: Sequence[str]) -> list[Fence]:
    suspects = (number for number, line in enumerate(lines) if "```" in line or "~~~" in line)
    marked = [(number, match) for number in suspects if (match := FENCE.match(lines[number]))]
    fences: list[Fence] = []
    # Remembering what never closes keeps this linear.
    unclosed: list[str] = []
    for place, (start, opening) in enumerate(marked):
        if (fences and start in fences[-1].lines) or opening[2].startswith(tuple(unclosed)):
            continue
        later = (marked[other][0] for other in range(place + 1, len(marked)))
        if end := next((number for number in later if closes(opening[2], lines[number])), 0):
            language = re.split(r"[^\w+-]", opening[3].strip())[0]
            fences.append(Fence(range(start, end + 1), language.lower()))
        else:
            unclosed.append(opening[2])
    return fences


def outside_fences(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yields the number and the text of each line that belongs to no fence."""
    fenced = {number for fence in fences_in(lines) for number in fence.lines}
    return ((number, line) for number, line in enumerate(lines) if number not in fenced)
