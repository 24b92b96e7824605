"""One checker a kind. History gives the precision: it was so, and a commit made it not so."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from hygiene.claims.binding import settled
from hygiene.claims.checkers import (
    commands,
    counts,
    dependencies,
    lines,
    links,
    names,
    paths,
    values,
    versions,
)
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase
from hygiene.claims.mentions import Mention

Checker = Callable[[Codebase, Sequence[Mention]], Iterable[tuple[Mention, Verdict]]]
"""It leaves out the claims of which it can say nothing. What it suspects, binding settles."""
CHECKERS: dict[str, Checker] = {
    "path": paths.check,
    "link": links.check,
    "wikilink": links.check_names,
    "name": names.check,
    "command": commands.check,
    "version": versions.check,
    "dependency": dependencies.check,
    "setting": values.check,
    "line": lines.check,
    "count": counts.check,
}


def verdicts_on(code: Codebase, mentions: Iterable[Mention]) -> list[tuple[Mention, Verdict]]:
    by_kind: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_kind[mention.claim.kind].append(mention)
    found = (
        pair for kind, check in CHECKERS.items() if kind in by_kind for pair in check(code, by_kind[kind])
    )
    return [(m, settled(code, m, verdict)) for m, verdict in found if _may_name(code, verdict.new_path)]


def _may_name(code: Codebase, path: str) -> bool:
    """A note is left alone while what may have succeeded its subject is not in git yet."""
    path = path.rstrip("/")
    return not path or path in code.tracked or path in code.memory_files
