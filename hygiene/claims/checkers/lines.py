"""A `file:line`, bound to the line that stood there when the note was written."""

from collections.abc import Iterator, Sequence

from hygiene.claims.binding import origin_of
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase
from hygiene.claims.meanings import resolved
from hygiene.claims.mentions import Mention

# An agent that opens a file at a line still sees what is this near.
_NEAR = 50


def _verdict(code: Codebase, mention: Mention) -> Verdict | None:
    claim, paths = mention.claim, resolved(code, mention)
    if len(paths) != 1 or not (origin := origin_of(code, mention)):
        return None
    edits = [edit for edit in code.edits_of(paths) if code.is_after(edit.commit, origin)]
    then = code.old_text(edits[-1].old).split("\n") if edits else []
    if not 0 < claim.last_line <= len(then) or then.count(line := then[claim.last_line - 1]) > 1:
        return None
    if line not in (now := code.text(paths[0]).split("\n")):
        return Verdict(claim, "unknown", "has changed since the note was written", is_a_doubt=True)
    if abs((number := now.index(line) + 1) - claim.last_line) <= _NEAR:
        return None
    return Verdict(claim, "wrong", f"is now line {number}", subject=f"lines of {paths[0]}")


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    return ((mention, verdict) for mention in mentions if (verdict := _verdict(code, mention)))
