"""True if words speak of today. An example, a story and a note that says the thing is gone do not."""

import re
from collections.abc import Iterable
from functools import lru_cache

from hygiene.claims.claim import Claim
from hygiene.config.agents import INSTRUCTION_LAYOUTS
from hygiene.markdown.blocks import BULLET
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import is_dated_file
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import sentences
from hygiene.model.entries import Entry

_EARLIER_IN_A_LIST = regex(r" `[^`]++`(?:, `[^`]++`)*,?(?: or| and)? `?$")
# A name may itself hold a cue word, as `old_client.py` does.
_NAME = regex(r"(?a)(?<![\w./-])(?=[\w./-]{0,200}?(?:[/_]|\.\w\w))[\w./-]++")
BOLD_TITLE = regex(r"\*\*([^*]{4,300})\*\*")
_ARCHIVED = regex(r"(?i)(?:^|/)_?archived?/")


def is_record(entry: Entry) -> bool:
    """It tells what was so on its day."""
    if entry.is_fact:
        return not entry.active
    if entry.is_named_in_logs:
        return bool(entry.ticked) or entry.is_superseded or records_an_event(entry.text)
    if entry.date or entry.ticked or entry.kind == "file":
        return True
    return _is_of_the_past(entry.file, entry.topic, entry.layout in INSTRUCTION_LAYOUTS)


@lru_cache(maxsize=256)
def _is_of_the_past(file: str, topic: tuple[str, ...], is_an_instruction: bool) -> bool:
    """Instructions are for today, so there a heading must be about the past, and not just have such a word."""
    titles = filter(_has_one_subject, topic) if is_an_instruction else topic
    return is_past(titles) or is_dated_file(file) or bool(_ARCHIVED.search(file))


def _has_one_subject(title: str) -> bool:
    """True if at most one word stands before its cue, as in "Bugs fixed"."""
    found = cue("past-title").search(title)
    return bool(found and len(re.findall(r"[^\W\d]+", title[: found.start()])) < 2)


def is_past(titles: Iterable[str]) -> bool:
    return any(map(cue("past-title").search, titles))


def is_sample(titles: Iterable[str]) -> bool:
    return any(cue("sample-title").search(_NAME.sub(" ", title)) for title in titles)


def sentence_around(text: str, claim: Claim) -> tuple[str, str]:
    """Returns what stands before the claim in its sentence, and what after."""
    before, after = text[max(0, claim.start - 600) : claim.start], text[claim.end : claim.end + 600]
    if claim.form in ("shell", "source", "tree"):
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return sentences(before)[-1], sentences(after)[0]


def is_asserted(claim: Claim, before: str, after: str) -> bool:
    """False where the words that govern the literal make it a condition, a warning or a thing of the past."""
    words = _NAME.sub(" ", f"{before} {after}")
    if (
        cue("unsettled").search(words)
        or cue("denied").search(before[-120:])
        or cue("another-project").search(before)
        or cue("succeeded").match(after)
        or (claim.kind == "version" and cue("of-that-version").search(f"{before[-60:]}<>{after[:40]}"))
    ):
        return False
    # Words in quotation marks are someone's saying, such as a sample prompt.
    return not (
        claim.form == "prose" and before.count('"') % 2 and " " in before.rpartition('"')[2] and '"' in after
    )


def is_warned_of(entry: Entry, claim: Claim) -> bool:
    """An item that is only a name ends the sentence of its lead-in, such as "Never commit:"."""
    is_bare = entry.topic and BULLET.sub("", entry.text).strip("`*") == claim.written
    return bool(is_bare and cue("warning").search(entry.topic[-1].partition(":")[0]))


def is_aside(claim: Claim, before: str, after: str) -> bool:
    """True for an example, a file that is still to be made, and a part of a story."""
    if cue("example").search(before):
        return True
    if claim.kind == "path" and cue("to-make").search(_EARLIER_IN_A_LIST.sub(" ", before[-120:])):
        return True
    return claim.form in ("prose", "span") and bool(cue("story").search(_NAME.sub(" ", f"{before} {after}")))


def may_know_of_a_change(before: str, after: str) -> bool:
    """These words count only in a sentence that may have been written after the change."""
    words = _NAME.sub(" ", f"{before} {after}")
    return bool(cue("gone").search(words) or cue("tentative").search(words) or cue("warning").search(before))


def is_on_its_way_out(after: str) -> bool:
    """`after` is the rest of a name's sentence."""
    return bool(cue("to-go").search(_NAME.sub(" ", after)))


def says_it_is_gone(text: str, name: str) -> bool:
    return name in text and any(
        cue("gone").search(_NAME.sub(" ", part)) for part in sentences(text) if name in part
    )


def records_an_event(text: str) -> bool:
    opening = text[:160]
    title = BOLD_TITLE.match(text)
    outcome = title and re.search(
        r"(?i)(?<!\bis )(?<!\bbe )(?<!\bare )\b(?:shipped|released|completed)\W*$", title[1]
    )
    is_rule = cue("rule").search(title[1] if title else sentences(opening)[0])
    return not is_rule and bool(
        cue("event").match(opening) or cue("event-shouted").search(opening) or outcome
    )
