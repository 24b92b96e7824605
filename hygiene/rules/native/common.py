"""What the native rules share."""

import posixpath

from hygiene.claims.tense import is_past, is_sample
from hygiene.markdown.cues import cue
from hygiene.markdown.links import file_links
from hygiene.markdown.patterns import regex
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.rules.context import Context

_OPENS_WITH_A_PLACE = regex(r"[*_]{0,2}(?:`[^`\s]++`|\[|<?https?://|[\w./-]+\.\w{1,5}\b)")
_CROSS = regex(r"[❌✗✘🚫⛔]\ufe0f?\s*+")


def spoken_for(context: Context) -> set[Entry]:
    """Entries that an open proposal would edit. Leaving them for later lets all be approved at once."""
    return context.entries_in(lambda proposal: not proposal.op.has(Trait.CHOICE))


def are_parallel(first: str, second: str) -> bool:
    """Two headings, as "Service A" and "Service B" are."""
    ours, theirs = first.lower().split(), second.lower().split()
    return len(ours) == len(theirs) > 1 and sum(a != b for a, b in zip(ours, theirs, strict=True)) == 1


def is_qualified(kept: Entry, copy: Entry) -> bool:
    """True if a heading that the copy lacks retires the kept entry, or limits it to some occasions."""
    titles = [title for title in kept.topic if title not in copy.topic]
    return is_past(titles) or is_sample(titles) or any(map(cue("condition").search, titles))


def means_the_same_in(entry: Entry, path: str) -> bool:
    """A relative link leads elsewhere from another folder."""
    return posixpath.dirname(entry.file) == posixpath.dirname(path) or not file_links(entry.raw)


def is_reference(entry: Entry) -> bool:
    """A row of a list of further reading. Each file needs its own."""
    return bool(entry.topic and cue("references-title").match(entry.topic[-1])) and bool(
        _OPENS_WITH_A_PLACE.match(entry.text)
    )


def is_forbidden(entry: Entry) -> bool:
    return bool(entry.topic and cue("forbidding-title").match(entry.topic[-1][:200]))


def said(entry: Entry) -> str:
    cross = _CROSS.match(entry.text)
    text = entry.text[cross.end() :] if cross else entry.text
    if cue("denies").match(text) or entry.ages or entry.is_named_in_logs:
        return text if cross and not entry.ages else entry.text
    return f"Never {text[:1].lower()}{text[1:]}" if is_forbidden(entry) else entry.text
