"""All that is worked out about one text, once."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, takewhile

from hygiene.compare.judgment import Relation
from hygiene.compare.tokens import Kind, Token, is_unspaced, tokenize
from hygiene.markdown.patterns import regex

_DATE = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?"
_BULLET = regex(r"[-*+] (?:\[[ xX]\] )?")
_STAMP = regex(rf"\A[\[(]?({_DATE})[\])]?(?: ?[-:–—])? |\((?:[A-Za-z]{{2,10}}:? ){{1,2}}({_DATE})\)\.?\Z")
_CITATION = regex(r" \(evidence: [^()]{1,1000}+\)\Z")
# Texts that share less of their terms than this are not compared.
LEAST_SHARE = 0.15
VERB_LAST = ("ja", "ko")
EDGE = Token(".", ".", Kind.BREAK, content=False)


@dataclass(frozen=True, slots=True, eq=False)
class ParsedNote:
    language: str
    tokens: tuple[Token, ...]
    terms: tuple[str, ...]
    """Of the content tokens, in order."""
    stamp: str
    """The date at which the text says that it was written."""
    predicate: int
    """Where the first verb, copula or colon stands; past the end if none was recognised."""
    event: bool
    """It tells what happened, not what holds."""
    standing: bool
    """It reads as a rule or a setting."""
    related: "dict[ParsedNote, Relation | None]" = field(default_factory=dict)
    related_when_apart: "dict[ParsedNote, Relation | None]" = field(default_factory=dict)
    """What comparing it with other texts gave, as notes of one time and of different times."""

    @property
    def term_set(self) -> frozenset[str]:
        """Not kept, since a set is several times the size of all the rest."""
        return frozenset(self.terms)

    def at(self, position: int) -> Token:
        return self.tokens[position] if 0 <= position < len(self.tokens) else EDGE

    @property
    def passing(self) -> bool:
        """It tells how things stand at the moment, which a later note may well contradict."""
        claim = list(
            takewhile(lambda token: not token.has("for") or token.term in ("of", "for"), self.tokens)
        )
        verb = self.at(self.predicate + 1) if self.at(self.predicate).has("is") else self.at(0)
        ongoing = verb.text.endswith("ing") and (verb is not self.at(0) or self.at(1).has("filler", "via"))
        return ongoing or any(token.has("state", "passing") for token in claim)


@lru_cache(maxsize=1 << 18)
def read(text: str) -> ParsedNote:
    text = _CITATION.sub("", text.strip())
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    stamp = _STAMP.search(text)
    if stamp:
        text = text[: stamp.start()] + text[stamp.end() :]
    language, tokens = tokenize(text)
    terms = tuple(token.term for token in tokens if token.content)
    predicate = next((at for at in range(len(tokens)) if _is_predicate(tokens, at, language)), len(tokens))
    return ParsedNote(
        language=language,
        tokens=tokens,
        terms=terms,
        stamp=(stamp[1] or stamp[2]) if stamp else "",
        predicate=predicate,
        event=_is_event(tokens, predicate, language),
        standing=_is_standing(tokens, predicate),
    )


def overlap(a: ParsedNote, b: ParsedNote) -> float:
    """Token Jaccard."""
    ours, theirs = words_of(a), words_of(b)
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if shared else 0.0


@lru_cache(maxsize=1 << 12)
def words_of(reading: ParsedNote) -> frozenset[str]:
    """Every word in lower case, and character pairs where there are no spaces: the basis of overlap."""
    spoken = [token for token in reading.tokens if token.content or token.text[0].isalnum()]
    characters = "".join(token.text for token in spoken if is_unspaced(token))
    pairs = [first + second for first, second in pairwise(characters)] or list(characters)
    return frozenset([*pairs, *(token.text.lower() for token in spoken if not is_unspaced(token))])


def _is_predicate(tokens: tuple[Token, ...], at: int, language: str) -> bool:
    token = tokens[at]
    if token.has("is", "was", "must", "topic") or token.term in ("has", "have", "can", "cannot"):
        return token.text != ":" or any(earlier.content for earlier in tokens[max(at - 3, 0) : at])
    if not token.content:
        return False
    if language != "en":
        return token.has("verb") and language not in VERB_LAST
    # Many English verbs are nouns too: "the build is", "test data is", "Deploys are".
    if at and tokens[at - 1].term in ("the", "a", "an", "our", "every"):
        return False
    for later in tokens[at + 1 : at + 4]:
        if later.has("is", "was", "must") and later.text != "=":
            return False
        if not later.content:
            break
    word = token.text.lower()
    if word.endswith("ed") and token.kind is not Kind.CODE:
        if at > 1 and tokens[at - 1].kind is Kind.NUMBER and tokens[at - 2].has("~order", "~bound"):
            return False  # "after 3 failed attempts"
        return len(word) > 4 or token.has("verb")
    if word.endswith("s") and not word.endswith(("ss", "us")):
        if at + 1 == len(tokens) or at == 0 or token.kind is not Kind.WORD:
            return at > 0 and token.has("verb")
        subject = tokens[at - 1]
        counted = subject.kind is Kind.NUMBER and (at == 1 or tokens[at - 2].has("setting"))
        return (
            subject.content and not (counted and not token.has("verb")) and not _is_plain_verb(tokens[at + 1])
        )
    return token.has("verb", "past") and not word.endswith("ing")


def _is_plain_verb(token: Token) -> bool:
    return token.has("verb") and token.kind is Kind.WORD and not token.text.endswith(("s", "ing"))


def _is_standing(tokens: tuple[Token, ...], predicate: int) -> bool:
    # A setting that is only mentioned in a later aside does not make a report a rule.
    claim = list(takewhile(lambda token: token.text not in ("(", ";", "."), tokens))
    if any(token.has("must") for token in claim):
        return True
    if any(token.has("state") for token in claim):
        return False
    labelled = any(token.text == ":" for token in claim)
    if predicate < len(tokens) and not labelled and not any(token.content for token in tokens[:predicate]):
        return True  # an order
    return any(token.has("setting", "choice") and token.text != "each" for token in claim)


def _is_event(tokens: tuple[Token, ...], predicate: int, language: str) -> bool:
    if language != "en":
        return any(token.has("was", "past") for token in tokens)
    if len(tokens) > 1 and tokens[0].text.endswith("ing") and tokens[0].has("verb") and tokens[1].has("via"):
        return True  # "Working on ..."
    if any(token.term in ("today", "yesterday") for token in tokens):
        return True
    if predicate < len(tokens) and tokens[predicate].text == ":":
        predicate += 1
    head = tokens[predicate : predicate + 3]
    if not head:
        return False
    if head[0].term in ("has", "have"):
        return any(token.term == "been" or token.text.endswith("ed") for token in head[1:])
    # "Preferred editor: vim" and "Decided to use uv" say what holds.
    standing = head[0].has("choice", "setting") and not head[0].has("change")
    return head[0].has("was", "past") or (
        head[0].text.endswith("ed") and not standing and head[0].term not in ("decid", "agreed", "need")
    )
