"""Markdown as CommonMark reads it, for questions about what agents and renderers will make of a text."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without `text_join`, an escaped character stays a token of its own.
    return MarkdownIt("commonmark").enable("table").disable("text_join")


def tokens(text: str) -> Iterator[tuple[int, "Token"]]:
    """Yields every token, inline ones too, with the line on which its block starts."""
    line = 0
    for token in _parser().parse(text):
        line = token.map[0] if token.map else line
        for each in (token, *(token.children or ())):
            yield line, each
