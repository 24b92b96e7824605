"""True if a number names a thing, as in "pump 2", or gives a value, as in "port 81"."""

import re
from functools import lru_cache
from itertools import takewhile

from hygiene.compare.reading import EDGE, VERB_LAST, ParsedNote
from hygiene.compare.tokens import Kind
from hygiene.markdown.patterns import regex

REFERENCE = regex(r"#\d+|[A-Z]{1,10}-\d+|(?=[a-f]*\d)[0-9a-f]{7,40}")
_PLURAL = regex("[^su]s$")
_DATE = regex(r"\d{4}-\d\d-\d\d")


@lru_cache(maxsize=1 << 18)
def things_named(reading: ParsedNote) -> tuple[str, ...]:
    """Return the tickets, commits and numbered things that the text speaks of."""
    return tuple(
        token.term.lstrip("#")
        for at, token in enumerate(reading.tokens)
        if (token.kind is Kind.NUMBER and _is_a_name(reading, at))
        or (token.kind is Kind.CODE and REFERENCE.fullmatch(token.text))
    )


def _is_a_name(reading: ParsedNote, at: int) -> bool:
    """Tell whether the number at this position is a name, as in "ticket 7", rather than an amount."""
    token, before, after = reading.tokens[at], reading.at(at - 1), reading.at(at + 1)
    if after.has("numbered"):
        return True
    if after.has("unit"):
        return before.has("label") and reading.language in VERB_LAST
    said = reading.at(at + 2 + reading.at(at + 2).has("filler"))
    if after.has("is") and (said.has("light") or (said.has("setting") and not said.has("verb"))):
        return False  # "Node 20 is required"
    has_a_verb = after.has("past", "is", "was") or after.text.endswith("ed")
    if before.has("label") and (at - 1 != reading.predicate or has_a_verb):
        return True
    if token.text[0] == "0" and len(token.text) > 2 and token.text.isdigit():
        return True
    if "." in token.text and after.content and (before.term == "the" or token.text[0] == "v"):
        return True  # "the 4.2 changes"
    if before.has("~bound"):
        return False
    if before.text == "(" and after.content:
        return True  # an aside, not the claim
    if _numbers_a_thing(reading, at):
        return True
    if _DATE.fullmatch(token.text) and reading.predicate == len(reading.tokens) and not reading.standing:
        return True  # "Team lunch on 2026-05-04" is one of many
    if at > reading.predicate:
        return before.kind is Kind.NAME and reading.at(at - 2).has("for", "several")
    if at + 1 == reading.predicate < len(reading.tokens):
        return True
    if not before.content:
        return at == 0 and not token.term.isdigit()
    opens = at < 4 and sum(earlier.content for earlier in reading.tokens[:at]) == 1
    return opens and not before.has("setting") and after is not EDGE


def _numbers_a_thing(reading: ParsedNote, at: int) -> bool:
    """A whole number after a plain noun, where nothing speaks of a setting or of a choice of version."""
    number, noun, after = reading.tokens[at], reading.at(at - 1), reading.at(at + 1)
    if not number.text.isdecimal() or noun.kind is not Kind.WORD or noun.has("verb", "unit", "past"):
        return False
    if any(tag[0] == "~" for tag in noun.tags) or at - 1 == reading.predicate:
        return False
    english, introduced = reading.language == "en", reading.at(at - 2).has("via", "of", "for")
    if english and (_PLURAL.search(noun.text) or (noun.text.endswith(("ed", "ing")) and not introduced)):
        return False
    # "3 retries" counts something, and so may any word that we do not know.
    if after.content and not after.has("passing", "state", "past"):
        # A sentence needs a verb. Where none is known, its last word is more likely one than a plural.
        may_be_the_verb = reading.predicate == len(reading.tokens) and not reading.at(at + 2).content
        is_plural = _PLURAL.search(after.text) and not may_be_the_verb
        if not (english and introduced and after.kind is Kind.WORD) or is_plural:
            return False
    earlier = reading.tokens[max(at - 4, 0) : at]
    phrase = takewhile(lambda token: token.content, reversed(earlier))
    chosen = any(token.has("choice") or token.term in ("need", "run", "pin") for token in earlier)
    return not chosen and not any(token.has("setting") for token in phrase)


def is_fixed(reading: ParsedNote, at: int) -> bool:
    """Tell whether someone chose this number (a version, a time of day, a delay) rather than measured it."""
    before = reading.at(at - 1)
    is_version = before.kind is Kind.NAME and at > 1 and not reading.at(at + 1).has("unit")
    return is_version or before.has("~order") or bool(re.fullmatch(r"\d\d?:\d\d", reading.tokens[at].text))
