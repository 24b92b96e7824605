"""Hashes, counts and quotations of text."""

import hashlib
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask

_CONTROL = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def digest(*parts: str) -> str:
    """Stored records hold these values, so the recipe can never change."""
    return hashlib.blake2b("\0".join(parts).encode("utf-8", "replace"), digest_size=8).hexdigest()


def estimate_tokens(size_in_bytes: int) -> int:
    return (size_in_bytes + 3) // 4


def printable(text: str) -> str:
    """A note must not be able to steer the terminal that shows it."""
    return _CONTROL.sub("\ufffd", text)


def safe_to_show(text: str) -> str:
    return printable(mask(text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def lines_only_in(text: str, other: str) -> str:
    """Returns them joined into one line."""
    theirs = set(other.split("\n"))
    return " ".join(line for line in text.split("\n") if line not in theirs)


def excerpt(text: str, width: int = 60) -> str:
    """Masks before it cuts, since half a secret no longer looks like one."""
    line = one_line(mask(text[: width * 8 + 400]))
    if len(line) <= width:
        return line
    cut = line[: width - 3]
    return (cut.rsplit(" ", 1)[0] if " " in cut[width // 2 :] else cut) + "..."


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def listing(items: Sequence[str], most: int = 3) -> str:
    more = len(items) - most
    return ", ".join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


def tally(names: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in Counter(names).items())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> str:
    """No word is broken, since it may be a path or an id."""
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
