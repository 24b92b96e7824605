"""The one matcher of names against patterns."""

from collections.abc import Iterable, Sequence


def matching(names: Iterable[str], patterns: str | Sequence[str], *, by_folder: bool = False) -> list[str]:
    """Returns the names that fit a pattern. With `by_folder`, `*` stays within a name and `**` is any folders."""
    if not patterns or not (names := list(names)):
        return []
    # It is slow to load, and many commands meet no pattern.
    from wcmatch import fnmatch, glob

    flags = glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
    if by_folder:
        return glob.globfilter(names, patterns, flags=flags | glob.GLOBSTAR, limit=0)
    return fnmatch.filter(names, patterns, flags=flags, limit=0)
