"""Where two texts differ. Counting, not aligning, keeps this linear in their length."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hygiene.compare.reading import ParsedNote
from hygiene.compare.tokens import Kind, Token, is_unspaced

_SHOWN = 12


@dataclass(frozen=True, slots=True)
class Span:
    """A run of content tokens that the other text lacks, and the shared terms on either side of it."""

    reading: ParsedNote
    start: int
    end: int
    before: str
    after: str

    @property
    def tokens(self) -> list[Token]:
        return [token for token in self.reading.tokens[self.start : self.end] if token.content]


@dataclass(frozen=True, slots=True)
class Side:
    """What only one of the two texts has."""

    spans: list[Span]
    quantities: list[int]
    """The positions of numbers and units."""


def sides(a: ParsedNote, b: ParsedNote) -> tuple[Side, Side]:
    only_a, only_b = _unmatched(a.terms, b.terms)
    return _side(a, only_a), _side(b, only_b)


def weight(tokens: Iterable[Token]) -> float:
    """Count words. A character is about half of one, and a verb such as "use" says next to nothing."""
    return sum(0.5 if token.kind is Kind.CHARACTER else 1 for token in tokens if not token.has("light"))


def differing_words(a: ParsedNote, b: ParsedNote) -> tuple[str, str]:
    """Return the words of each text that the other lacks or, failing that, the words that moved."""
    left, right = ([token for token in side.tokens if token.kind is not Kind.BREAK] for side in (a, b))
    for spell in (str.lower, str):
        x, y = (tuple(spell(token.text) for token in side) for side in (left, right))
        if x != y:
            only_x, only_y = _unmatched(x, y)
            if not only_x and not only_y:
                only_x = only_y = {at for at in range(len(x)) if x[at] != y[at]}
            return _show(left, only_x), _show(right, only_y)
    return "", ""


def _unmatched(a: tuple[str, ...], b: tuple[str, ...]) -> tuple[set[int], set[int]]:
    # Trim the common ends first, so that a repeated word is blamed in the right place.
    shortest = min(len(a), len(b))
    head = tail = 0
    while head < shortest and a[head] == b[head]:
        head += 1
    while tail < shortest - head and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    x, y = a[head : len(a) - tail], b[head : len(b) - tail]
    return {head + at for at in _surplus(x, y)}, {head + at for at in _surplus(y, x)}


def _surplus(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Iterator[int]:
    available = Counter(theirs)
    for at, term in enumerate(ours):
        if available.get(term):
            available[term] -= 1
        else:
            yield at


def _side(reading: ParsedNote, unmatched: set[int]) -> Side:
    side = Side([], [])
    tokens = reading.tokens
    run: list[int] = []
    before = ""
    count = -1
    for at, token in enumerate(tokens):
        count += token.content
        shared = token.content and count not in unmatched
        if run and (shared or token.kind is Kind.BREAK):
            side.spans.append(Span(reading, run[0], run[-1] + 1, before, token.term if shared else ""))
            run = []
        if shared:
            before = token.term
        elif token.kind is Kind.NUMBER or (token.has("unit") and at and tokens[at - 1].kind is Kind.NUMBER):
            side.quantities.append(at)
        elif token.content and not token.has("light"):
            run.append(at)
    if run:
        side.spans.append(Span(reading, run[0], run[-1] + 1, before, ""))
    return side


def _show(tokens: list[Token], positions: set[int]) -> str:
    shown = ""
    previous = -1
    for at in sorted(positions)[:_SHOWN]:
        if shown and at > previous + 1:
            shown += " … "
        elif shown and not (is_unspaced(tokens[at]) and is_unspaced(tokens[previous])):
            shown += " "
        shown += tokens[at].text
        previous = at
    return shown + (" …" if len(positions) > _SHOWN else "")
