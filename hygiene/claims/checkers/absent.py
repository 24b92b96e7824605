"""A path that git never had. History proves nothing of it, so only what stands around it can."""

import posixpath
import re
from collections.abc import Hashable, Sequence

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_source
from hygiene.claims.meanings import may_be_ignored, meanings_of, resolved
from hygiene.claims.mentions import Mention
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing

# Paths that never existed are mostly examples, unless the rest of their tree or list is plainly this repository.
_LEAST_ROWS_THAT_HOLD, _LEAST_SHARE_THAT_HOLDS = 5, 0.5
_ROW_START = regex(r"[ \t]*+(?:[-*+] |\| ?)[ *`]*+")


def _in_another_case(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    twins = code.live.ending(claim.name, any_case=True) if "/" in claim.name and "." in claim.name else []
    if len(twins) != 1 or mention.rows:
        return None
    replacement = claim.written.replace(claim.name, twins[0][-len(claim.name) :])
    return Verdict(
        claim, "obsolete", f"is spelled {twins[0]}", twins[0], subject=claim.name, replacement=replacement
    )


def listing_of(mention: Mention) -> Hashable:
    """Names the tree that it is a row of, or the section whose items or table rows open with paths as it does."""
    if mention.rows:
        return id(mention.rows)
    claim, entry = mention.claim, mention.entry
    opens_a_row = _ROW_START.fullmatch(entry.raw, entry.raw.rfind("\n", 0, claim.start) + 1, claim.start)
    is_a_path = claim.written.endswith("/") or is_source(claim.name)
    return (entry.file, entry.headings) if opens_a_row and is_a_path else None


def _in_a_listing(code: Codebase, mention: Mention, rows: Sequence[Mention]) -> Verdict | None:
    meanings = meanings_of(code, mention)
    if not meanings or code.git.shallow or cue("placeholder-path").search(mention.claim.name):
        return None

    def holds(row: Mention) -> bool:
        return not code.live.all.isdisjoint(meanings_of(code, row)) if row.rows else bool(resolved(code, row))

    def is_trusted() -> bool:
        holding = {row.claim.name for row in rows if holds(row)}
        return len(holding) >= max(_LEAST_ROWS_THAT_HOLD, _LEAST_SHARE_THAT_HOLDS * len(rows))

    if not code.once((_in_a_listing, rows[0]), is_trusted):
        return None
    # Tools make such folders, and people ignore them in settings that no clone has.
    if re.fullmatch(r"\.[\w-]+/", mention.claim.written) or cue("made").search(mention.line_text):
        return None
    # A row may be a call or a label.
    if mention.claim.written.endswith(")"):
        return None
    # A tree may leave out a level.
    if code.live.ending(mention.claim.written.strip("/")) or may_be_ignored(code, mention):
        return None
    if any(code.exists(path) or code.in_submodule(path) for path in meanings):
        return None
    detail = f"is {'in the drawn tree' if mention.rows else 'listed'}, but not in the repository"
    return Verdict(mention.claim, "obsolete", detail, subject=list(meanings)[-1])


def looks_ours(code: Codebase, mention: Mention) -> bool:
    top, _, rest = mention.claim.name.partition("/")
    return bool(rest) and (top in code.tracked or top in code.gone.all) and mention.claim.form != "source"


def made_up(code: Codebase, mention: Mention) -> Verdict | None:
    """Most such paths are plans, samples and output, unless the one source file of that name lies near by."""
    path, meanings = mention.claim.name, meanings_of(code, mention)
    if not (meanings and looks_ours(code, mention) and mention.is_of_today) or may_be_ignored(code, mention):
        return None
    if "*" in path or resolved(code, mention) or code.exists(path) or code.in_submodule(path):
        return None
    near = sorted(code.tracked.intersection(code.live.ending(posixpath.basename(path))))
    detail = "does not exist" + f"; there is {listing(near, 2)}" * bool(near)
    tops = tuple(posixpath.join(base, path.partition("/")[0], "") for base in meanings.values())
    is_cited = mention.claim.form == "prose" and is_source(path) and not mention.is_in_a_command
    if (
        is_cited
        and len(near) == 1
        and near[0].startswith(tops)
        and "..." not in path
        and not code.git.shallow
    ):
        return Verdict(mention.claim, "obsolete", detail, subject=path, is_unambiguous=True)
    return Verdict(mention.claim, "unknown", detail, is_a_doubt=True)


def never_existed(code: Codebase, mention: Mention, rows: Sequence[Mention]) -> Verdict | None:
    """`rows` are those of the tree or the list that it stands in."""
    verdict = _in_another_case(code, mention) or (_in_a_listing(code, mention, rows) if rows else None)
    return verdict or made_up(code, mention)
