"""New words may be right by themselves, and still not fit the text that stays around them."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from mimetypes import MimeTypes

from hygiene.claims.checkers.commands import GLOBAL, is_of_a_manager, words_of_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.mentions import Mention
from hygiene.claims.words import has_word
from hygiene.compare.tokens import Kind, tokenize
from hygiene.markdown.blocks import BULLET, heading_level
from hygiene.markdown.cues import cue
from hygiene.markdown.links import letters_of, links_in
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import without_code
from hygiene.model.entries import Entry
from hygiene.rules.context import Context

Stale = tuple[Mention, Verdict]
POINTERS = ("path", "link", "wikilink", "name")
# After a value and its unit, a remark that is about the value.
_EXPLAINED = regex(r"<>[`*\"']{0,3}(?: ?\w++)?(?: \(|, (?!`)| = )")
_BARE_SETTING = regex(r"(?i)(?>(?:[\W\d]|\b(?:is|set|to|by|defaults?)\b)*)")


def _times_in(line: str, words: str) -> int:
    return len(re.findall(rf"(?<![\w.]){re.escape(words)}(?!\w|\.\d)", line))


def _breaks_a_link(context: Context, mention: Mention) -> bool:
    if not heading_level(mention.line_text):
        return False
    links = links_in(context.memory.documents[mention.entry.file].text)
    return letters_of(mention.line_text) in (letters_of(link.anchor) for link in links if not link.target)


def _leaves_the_old_path(mention: Mention, verdict: Verdict, mends_the_rest: bool) -> bool:
    """An address, a link's target or title, or the program that runs the file would still go by the old path."""
    old, new, line = mention.claim.written, verdict.replacement, mention.line_text
    addresses = re.findall(r"https?://\S+", line)
    if not mends_the_rest:
        addresses += re.findall(r"\]\([^()]*+", mention.entry.raw[mention.claim.end :].partition("\n")[0])
    name = posixpath.basename(old)
    is_a_title = f"[{name}](" in line and name != posixpath.basename(new)
    # A shell also stops at a parenthesis.
    may_not_run = posixpath.splitext(old)[1] != posixpath.splitext(new)[1] or "(" in new
    return (
        is_a_title
        or any(old in address for address in addresses)
        or (mention.is_in_a_command and may_not_run)
    )


@cache
def _names_of_kind(ending: str) -> set[str]:
    """For `.js` they are "js" and "javascript"."""
    media_type = MimeTypes().types_map[True].get(ending, "")
    return {ending.lstrip("."), re.split("[/-]", media_type)[-1]} - {""}


def _tells_the_old_kind(mention: Mention, verdict: Verdict) -> bool:
    old, new = (posixpath.splitext(path)[1] for path in (mention.claim.written, verdict.replacement))
    if old == new and not verdict.replacement.endswith("/"):
        return False
    words = without_code(mention.line_text.replace(mention.claim.written, " "))
    if old and verdict.replacement.endswith("/"):
        return bool(cue("of-one-file").search(words))
    return any(_times_in(words.lower(), name) for name in _names_of_kind(old) - _names_of_kind(new))


def _follows_from_the_value(mention: Mention) -> bool:
    """True for "3600 (an hour)", and for "false, so nothing is cached"."""
    claim, line = mention.claim, mention.line_text
    at = claim.start - mention.entry.raw.rfind("\n", 0, claim.start) - 1
    is_a_row = line.lstrip().startswith("|")
    marked = f"{line[:at]}<>{line[at + len(claim.written) :]}" if is_a_row else mention.marked
    # Another setting in the same sentence has its own value.
    own = next((part for part in re.split(r"[,;] (?=`)", marked) if "<>" in part), marked)
    if not claim.written.lstrip("-")[:1].isdigit():
        # Any other words may tell what this choice does.
        return not _BARE_SETTING.fullmatch(own.replace(claim.name, " "))
    tokens = tokenize(BULLET.sub("", own).replace(claim.name, " ").replace("<>", " "))[1]
    is_one = any(first.text in ("a", "an") and unit.has("unit") for first, unit in pairwise(tokens))
    return is_one or bool(_EXPLAINED.search(own)) or any(token.kind is Kind.NUMBER for token in tokens)


def _may_mean_otherwise(mention: Mention, verdict: Verdict) -> bool:
    """The change that renamed one name of a sample may have changed the code around it."""
    claim = mention.claim
    is_of_a_shell = claim.written.startswith("-") or claim.written.isupper()
    # An underscore, or a small first letter in Go, makes a name private.
    old, new = claim.written, verdict.replacement
    is_seen_otherwise = old.startswith("_") != new.startswith("_") or old == new[:1].swapcase() + new[1:]
    return claim.form == "source" or (
        claim.kind == "name" and (is_seen_otherwise or (claim.form == "shell" and not is_of_a_shell))
    )


def _fits(context: Context, mention: Mention, verdict: Verdict, found: Sequence[Stale]) -> bool:
    claim, line = mention.claim, mention.line_text
    if _may_mean_otherwise(mention, verdict) or _breaks_a_link(context, mention):
        return False
    # A line that has both names may be about the difference between them.
    if claim.kind != "link" and _times_in(line.replace(claim.written, " "), verdict.replacement.rstrip("/")):
        return False
    later = [(m.claim, v) for m, v in found if m.line == mention.line and m.claim.start > claim.start]
    if claim.kind == "path" and (
        _leaves_the_old_path(mention, verdict, any(v.replacement for _, v in later))
        or _tells_the_old_kind(mention, verdict)
    ):
        return False
    if claim.kind in POINTERS:
        # In a command or in prose, a name with a space would be read as two.
        is_split = len(verdict.replacement.split()) > len(claim.written.split())
        return not is_split or claim.kind == "wikilink" or f"`{claim.written}`" in line
    if claim.kind == "setting" and _follows_from_the_value(mention):
        return False
    rest = mention.entry.raw[claim.end :].partition("\n")[0]
    return _times_in(rest, claim.written) <= sum(other.written == claim.written for other, _ in later)


def _keeps_its_manager(mention: Mention, repaired: Sequence[Stale]) -> bool:
    """True if its entry would still name the old tool, or that one's lockfile."""
    text = mention.entry.raw
    for claim in (m.claim for m, _ in repaired):
        text = text[: claim.start] + " " * len(claim.written) + text[claim.end :]
    lines = (line.lower().encode() for line in text.split("\n") if not GLOBAL.search(line))
    return any(
        has_word(line, word.lower()) for line in lines for word in words_of_manager(mention.claim.value)
    )


def without_unfit_repairs(
    context: Context, stale: Mapping[Entry, Sequence[Stale]]
) -> dict[Entry, list[Stale]]:
    kept = {
        entry: [(m, v) for m, v in found if not v.replacement or _fits(context, m, v, found)]
        for entry, found in stale.items()
    }
    # A file changes its package manager throughout, or it would mix two.
    mixed = set[tuple[str, str]]()
    for entry, found in stale.items():
        repaired = [(m, v) for m, v in kept[entry] if v.replacement]
        for mention, verdict in (pair for pair in found if is_of_a_manager(pair[1])):
            if (mention, verdict) not in repaired or _keeps_its_manager(mention, repaired):
                mixed.add((entry.file, verdict.subject))
    return {
        entry: [(m, v) for m, v in found if not (is_of_a_manager(v) and (entry.file, v.subject) in mixed)]
        for entry, found in kept.items()
    }
