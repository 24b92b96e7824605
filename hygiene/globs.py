"""The one matcher of names against patterns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain


def each_match(
    names: Iterable[str], patterns: str | Sequence[str], *, by_folder: bool = False
) -> Iterator[str]:
    """Yields the names that fit a pattern. With `by_folder`, `*` stays within a name and `**` is any folders."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    # The library is slow to load, so a name must first have the longest plain piece of a pattern.
    pieces = (max(re.split(r"(?s)\[.*\]|[*?/\\]", pattern), key=len) for pattern in patterns)
    names = filter(re.compile("|".join(map(re.escape, pieces))).search, filter(None, names))
    if not patterns or not (first := next(names, "")):
        return
    from wcmatch import fnmatch, glob

    flags = glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
    if by_folder:
        expressions, _ = glob.translate(patterns, flags=flags | glob.GLOBSTAR, limit=0)
    else:
        expressions, _ = fnmatch.translate(patterns, flags=flags, limit=0)
    yield from filter(re.compile("|".join(expressions) or "(?!)").fullmatch, chain([first], names))


def matching(names: Iterable[str], patterns: str | Sequence[str], *, by_folder: bool = False) -> list[str]:
    return list(each_match(names, patterns, by_folder=by_folder))
