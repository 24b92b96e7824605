"""What stands inside a block: code spans, comments and sentences.

Text is hidden by putting spaces in its place, so that every position stays the same.
"""

import re

from hygiene.markdown.fences import outside_fences
from hygiene.markdown.patterns import regex

# By CommonMark, a span ends at a run of as many backticks, and may be wrapped inside its paragraph or item.
CODE_SPAN = regex(
    r"(?s)(?<![`\\])(`++)(?:(?!\n[ \t]*+(?:[\n|]|[-*+] |\d{1,9}[.)] |#{1,6} )).){1,500}?(?<!`)\1(?!`)"
)
COMMENT = regex(r"(?s)<!--(?>(?:(?!<!--|-->).)*)-->")
_SENTENCE_END = r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[^\W\da-z_]|[`*])|(?<=。)|\n[ \t]*+(?:[-*+]|\d+\.) |\n(?=\s{0,99}+[|\n])"


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: blanked(match[0]), text)


def without_fences(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    lines = text.split("\n")
    prose = dict(outside_fences(lines))
    return "\n".join(prose.get(number, " " * len(line)) for number, line in enumerate(lines))


def without_code(text: str) -> str:
    return without(CODE_SPAN, without_fences(text))


def with_spans_filled(text: str) -> str:
    """Puts letters in place of each code span, so that it counts as a word and as no markup."""
    return CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)


def code_spans(text: str) -> list[str]:
    """Returns each as written, with its backticks."""
    return [span[0] for span in CODE_SPAN.finditer(text)]


def sentences(text: str, *, clauses: bool = False) -> list[str]:
    """An item or a row ends a sentence too. With `clauses`, so does a semicolon."""
    return re.split(_SENTENCE_END + (r"|(?<=;)\s" if clauses else ""), text)
