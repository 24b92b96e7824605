"""Cuts a block into the pieces that can be judged and replaced alone."""

from collections.abc import Iterator, Sequence
from typing import Literal

from hygiene.markdown.blocks import BULLET
from hygiene.markdown.fences import FENCE, fences_in
from hygiene.markdown.patterns import regex

_ONLY_MARKUP = regex(r"\s*+(?:<!--.*-->|</?[A-Za-z][^<>]*+>)\s*+$")


Shape = Literal["heading", "bullet", "paragraph", "table row", "fence", "fence row", "fact"]
TABLE_RULE = regex(r"[ \t|:]*+-[ \t|:-]*+$")


def pieces(lines: Sequence[str]) -> Iterator[tuple[int, int, Shape]]:
    """Yields the first line, the line after the last, and the shape of each. A table's head is none."""
    fences = {number: fence.lines for fence in fences_in(lines) for number in fence.lines}
    start = 0
    shape: Shape | None = None
    for number, line in enumerate([*lines, ""]):
        is_row = line.lstrip().startswith("|")
        stands_alone = (
            number in fences or is_row or not line.strip() or FENCE.match(line) or _ONLY_MARKUP.match(line)
        )
        if shape and (stands_alone or BULLET.match(line)):
            yield start, number, shape
            shape = None
        if number in fences:
            if number == fences[number].start:
                yield number, fences[number].stop, "fence"
        elif is_row:
            if not TABLE_RULE.match(line) and not TABLE_RULE.match("".join(lines[number + 1 : number + 2])):
                yield number, number + 1, "table row"
        elif not shape and not stands_alone:
            start, shape = number, "bullet" if BULLET.match(line) else "paragraph"
