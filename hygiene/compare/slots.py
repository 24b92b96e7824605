"""True if a word that differs names another subject, or gives another value to the same one."""

from enum import Enum, auto

from hygiene.compare.difference import Span, weight
from hygiene.compare.lexicon import stem
from hygiene.compare.numbers import REFERENCE
from hygiene.compare.polarity import negates
from hygiene.compare.reading import VERB_LAST
from hygiene.compare.tokens import Kind, Token
from hygiene.markdown.patterns import regex

_PATH = regex(r"/|\.[A-Za-z]{1,5}\Z|\A\.")


class Slot(Enum):
    SUBJECT = auto()
    VALUE = auto()
    POLARITY = auto()
    SPELLING = auto()
    WORDING = auto()
    UNKNOWN = auto()


def slot_of(a: Span, b: Span, shared: float) -> Slot:
    """Judge the replacement of `a` by `b`, in texts that have `shared` words in common."""
    x, y = a.tokens, b.tokens
    both = x + y
    if any(REFERENCE.fullmatch(token.text) for token in both):
        return Slot.SUBJECT
    if _run_together(x) == _run_together(y) and all(token.kind is not Kind.CODE for token in both):
        return Slot.SPELLING
    if all(token.has("~order") for token in both) or _moved(a, b) or _moved(b, a):
        return Slot.VALUE
    if _in_subject(a) and _in_subject(b):
        if _holds_office(a) and _holds_office(b):
            return Slot.VALUE
        return Slot.WORDING if _is_verb(a) and _is_verb(b) and not _rivals(x, y) else Slot.SUBJECT
    if len(both) == 2 and negates(x[0], y[0]):
        return Slot.POLARITY
    if len(both) == 2 and _other_participles(x[0].text, y[0].text):
        return Slot.UNKNOWN
    if max(weight(x), weight(y)) <= 3 and _is_value(a, y, shared) and _is_value(b, x, shared):
        return Slot.VALUE
    if any(token.kind in (Kind.CODE, Kind.NAME) or token.has("place") for token in x) and any(
        token.kind in (Kind.CODE, Kind.NAME) or token.has("place") for token in y
    ):
        return Slot.SUBJECT
    return Slot.WORDING if _is_verb(a) and _is_verb(b) else Slot.UNKNOWN


def _other_participles(a: str, b: str) -> bool:
    """What is "base64-encoded" may also be "HS256-signed"."""
    ends = {word.rpartition("-")[2] for word in (a, b) if "-" in word and word.endswith("ed")}
    return len(ends) == 2


def narrows(span: Span) -> bool:
    """Tell whether these added words make the text speak of a special case."""
    if any(token.has("place", "except", "~order") or token.kind is Kind.CODE for token in span.tokens):
        return True
    lead = _lead(span)
    if lead.has("for", "except", "via", "anti"):
        return lead.term not in ("because", "since")
    return not span.before and _in_subject(span) and not _is_verb(span)


def may_deny(span: Span) -> bool:
    """Tell whether these added words may hold a "no" that we missed: "is halted", "does not sell X"."""
    lead = _lead(span)
    plain = all(token.kind is Kind.WORD for token in span.tokens)
    return plain and (lead.has("is") or (lead.has("not") and span.reading.at(span.end).content))


def _lead_position(span: Span) -> int:
    at = span.start - 1
    while span.reading.at(at).has("filler") and not span.reading.at(at).has("except"):
        at -= 1
    return at


def _lead(span: Span) -> Token:
    """The token that introduces the span, articles aside."""
    return span.reading.at(_lead_position(span))


def _in_subject(span: Span) -> bool:
    reading = span.reading
    earlier = [token for token in reading.tokens[: span.start] if token.content]
    if reading.language in VERB_LAST:
        if reading.at(span.end).has("of", "topic"):
            return True
        if reading.predicate == len(reading.tokens):
            return not any(token.has("choice") for token in reading.tokens[span.end : span.end + 2])
    if reading.predicate < len(reading.tokens):
        # A German or Dutch verb may come last, after the value.
        verb_last = reading.language in ("de", "nl") and reading.predicate >= len(reading.tokens) - 2
        return not earlier or (span.start < reading.predicate and not verb_last)
    return not earlier or (weight(earlier) < 2 and not _lead(span).has("via"))


def _run_together(tokens: list[Token]) -> str:
    return stem("".join(token.text.lower().replace("-", "") for token in tokens) or "-")


def _moved(old: Span, new: Span) -> bool:
    """One text says where a thing is, and the other that it went elsewhere."""
    return (
        bool(old.before)
        and old.before == new.before
        and any(token.has("change") for token in new.reading.tokens[: new.start])
        and _lead(new).has("to", "via")
        and all(span.tokens[-1].kind is Kind.NAME and not span.after for span in (old, new))
    )


def _holds_office(span: Span) -> bool:
    """Only one can be "the release manager", or own the billing service."""
    following = span.reading.tokens[span.end :]
    is_a_name = span.start == 0 and all(token.kind is Kind.NAME for token in span.tokens)
    verb = " ".join(token.text for token in following[:2])
    return is_a_name and verb in ("is the", "is our", "owns the", "leads the")


def _is_verb(span: Span) -> bool:
    tokens, reading = span.tokens, span.reading
    if len(tokens) > 2 or any(token.kind is Kind.CODE or token.has("place") for token in tokens):
        return False
    if reading.language in VERB_LAST:
        return not span.after and not reading.at(span.end).has("via")
    if span.start and any(token.kind is Kind.NAME for token in tokens):
        return False
    following = reading.at(span.end)
    if span.start <= reading.predicate < span.end:
        return True
    if _lead(span).has("must", "not") or (_lead(span).has("is") and following.has("via", "for")):
        return True
    return following.term in ("the", "a", "an", "all", "your", "les", "le", "la", "el", "los", "las", "il")


def _families(tokens: list[Token]) -> set[str]:
    return {tag for token in tokens for tag in token.tags if tag[0] == "~"}


def _rivals(x: list[Token], y: list[Token]) -> bool:
    return bool(_families(x) & _families(y)) and all(_families([token]) for token in x + y)


def _is_value(span: Span, other: list[Token], shared: float) -> bool:
    reading, tokens, lead = span.reading, span.tokens, _lead(span)
    position = _lead_position(span)
    if any(token.has("for", "via") for token in reading.tokens[span.start + 1 : span.end]):
        return False  # "Swift for phones": the purpose changed with the value
    if reading.at(position - lead.has("via")).has("several"):
        return False
    if _rivals(tokens, other):
        return not lead.has("for")
    if _families(tokens) and _families(other) and not _families(tokens) & _families(other):
        return False
    named = all(token.kind in (Kind.NAME, Kind.CODE) for token in tokens)
    is_place = any(token.has("place") for token in tokens)
    is_path = any(token.kind is Kind.CODE and _PATH.search(token.text) for token in tokens)
    has_setting = any(token.has("setting") for token in reading.tokens[max(position - 4, 0) : span.start])
    following = reading.at(span.end)
    if reading.language in VERB_LAST:
        chosen = any(token.has("choice", "locate") for token in reading.tokens[span.end : span.end + 2])
        return not is_place and not is_path and shared >= 2 and (named or chosen or has_setting)
    if lead.text in ("called", "named") and reading.at(position - 1).has("is"):
        return named
    if lead.has("is"):
        if lead.text == ":" and (span.after or not (has_setting or shared >= 2)):
            return False
        return lead.text == "=" or (not following.content and (named or has_setting))
    if lead.has("choice"):
        # A project uses many things, but only one for each purpose.
        return not is_path and not is_place and (bool(span.after) or shared >= 3)
    if lead.has("setting") and not lead.has("verb", "light") and not following.content:
        return not is_path and not is_place and shared >= 2
    governor = reading.at(position - 1)
    if not lead.has("via", "to", "from") or is_place or shared < (1 if governor.has("locate") else 2):
        return False
    if reading.language == "en" and reading.at(1).term in ("a", "an"):
        return False  # "Book a room with ..." is an errand, not a rule
    if is_path:
        return governor.has("locate") or governor.text == "written"
    if following.content and not named:
        return False  # "on the billing page": which page, not where
    if reading.language == "en" and reading.at(reading.predicate).has("is"):
        # "is hosted on X" gives a value; "is slow on X" gives a circumstance.
        return governor.has("verb", "is", "setting") or governor.text.endswith("ed")
    code = any(token.kind is Kind.CODE for token in tokens)
    return governor.has("verb") or (not code and (named or lead.has("via")))
