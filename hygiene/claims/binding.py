"""Binds a literal to what it named when the memory first had it, and says what a change since then proves."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, FileEdit
from hygiene.claims.mentions import Mention
from hygiene.claims.tense import is_on_its_way_out
from hygiene.config.agents import REFERENCE_LAYOUTS
from hygiene.git.log import Commit
from hygiene.markdown.cues import cue


def origin_of(code: Codebase, mention: Mention) -> Commit | None:
    """Returns the commit that brought the literal into the memory, or None if no commit has it."""
    return code.first_written(mention.entry.file, mention.literal)


def loss(
    code: Codebase, paths: Iterable[str], since: Commit | None, has: Callable[[str, str], object]
) -> FileEdit | None:
    """Returns the edit that took from a file what it had at `since`. `has` is asked about a path and a text."""
    for path in paths:
        edits = [edit for edit in code.edits_of([path]) if code.is_after(edit.commit, since)]
        if not edits or (since and not has(path, code.old_text(edits[-1].old))):
            continue
        for edit in edits:
            if has(path, code.old_text(edit.old)) and not has(path, code.old_text(edit.new)):
                return edit
    return None


def doubt(verdict: Verdict, why: str) -> Verdict:
    """Turns a suspicion into a question for the reader, with what was seen."""
    commit = f" in {verdict.commit.named}" if verdict.commit else ""
    return Verdict(
        verdict.claim,
        "unknown",
        f"{verdict.detail}{commit}, but {why}",
        subject=verdict.subject,
        is_a_doubt=True,
    )


def _was_written_before(code: Codebase, mention: Mention, commit: Commit) -> bool:
    """True if the sentence has stood as it is since before the commit, so that its writer cannot have known."""
    if worded := code.first_written(mention.entry.file, mention.sentence):
        return code.is_after(commit, worded)
    dated = mention.entry.date
    return bool(dated and dated.ages_from and dated.ages_from <= commit.authored)


def _is_in_another_language(mention: Mention) -> bool:
    """The cues are English, so they cannot show that such a sentence knows of no change."""
    return any(letter.isalpha() and not letter.isascii() for letter in mention.sentence)


def _may_be_anyones(mention: Mention, verdict: Verdict) -> bool:
    """A skill that names `mkdocs.yml` need not mean the one that this project once had."""
    is_general = mention.entry.layout in REFERENCE_LAYOUTS and "/" not in mention.claim.name
    return not verdict.is_unambiguous or (is_general and not mention.rows)


def settled(code: Codebase, mention: Mention, verdict: Verdict) -> Verdict:
    """Decides whether what a checker suspects is a finding, and whether its repair is certain."""
    commit = verdict.commit
    if not verdict.is_stale or mention.entry.kind == "link" == mention.claim.kind:
        return verdict
    if not mention.is_asserted:
        return doubt(verdict, "the note may not mean it as a fact of today")
    if commit and _was_written_before(code, mention, commit):
        # What an example shows may not hold of the new name, nor that the old one is on its way out.
        is_unsure = mention.is_aside or is_on_its_way_out(
            mention.sentence.partition(mention.claim.written)[2]
        )
        return replace(verdict, replacement="", is_void=False) if is_unsure else verdict
    if not mention.is_of_today:
        return doubt(verdict, "the note may say so itself")
    if not commit or mention.claim.kind in ("link", "wikilink"):
        return verdict
    if not verdict.new_path and _is_in_another_language(mention) and code.commits_of(mention.entry.file):
        return doubt(verdict, "the note may say so itself")
    if not verdict.new_path and code.first_written(mention.entry.file, mention.sentence) is commit:
        return doubt(verdict, "that commit also wrote the sentence")
    origin = origin_of(code, mention)
    if (
        origin
        and not code.is_after(commit, origin)
        and (origin is commit or _may_be_anyones(mention, verdict))
    ):
        return doubt(verdict, "the note was written with that, or after it")
    rest = mention.line_text.replace(mention.claim.written, " ")
    if verdict.new_path and (verdict.replacement or verdict.new_path).rstrip("/") in rest:
        return doubt(verdict, "the line has both names")
    # Git cannot date a file that it does not track, so there only the words show what the writer knew.
    if code.commits_of(mention.entry.file) or cue("change").search(mention.sentence):
        return replace(verdict, replacement="", is_void=False)
    return verdict
