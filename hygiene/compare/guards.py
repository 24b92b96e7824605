"""Checks that replacing one text by another loses and reverses nothing."""

from collections import Counter
from functools import lru_cache

from hygiene.compare.judgment import Relation
from hygiene.compare.polarity import clauses
from hygiene.compare.reading import read
from hygiene.compare.relation import relate
from hygiene.compare.same import same_key
from hygiene.compare.tokens import Kind, Token, tokenize

_SENTENCE_ENDS = ".;。；\n"


def keeps_literals(source: str, result: str) -> bool:
    """Tell whether the result has every number, path, identifier, URL and negation of the source."""
    return _literals(source) <= _literals(result)


def extends(old: str, new: str) -> bool:
    """Tell whether the new text holds the old one word for word, adds to it, and takes nothing back."""
    kept, whole = same_key(old), same_key(new)
    start = whole.find(kept) if kept else -1
    if start < 0 and kept[:1].islower():  # the key lowers a first word such as "The"
        start = whole.find(kept[0].upper() + kept[1:])
    if start < 0 or relate(old, new, False) is Relation.CONFLICT or not keeps_literals(old, new):
        return False
    before, after = whole[:start], whole[start + len(kept) :]
    # Words in front of a sentence can reverse it, and letters behind it change its last word.
    if before.strip(" ") and before.rstrip(" ")[-1] not in _SENTENCE_ENDS:
        return False
    if after and not (after[0] in " ,\n" or after[0] in _SENTENCE_ENDS):
        return False
    addition = read(f"{before} {after}")
    added = addition.tokens
    if not any(token.content for token in added) or after.rstrip().endswith("?"):
        return False
    if any(token.has("except", "retract") for token in added):
        return False
    # A negation is let through only in a clause that is plainly about something else.
    said = read(old).term_set
    for clause in clauses(addition):
        terms = {token.term for token in clause if token.content and not token.has("light")}
        if any(map(_is_negation, clause)) and (len(terms) < 2 or terms & said):
            return False
    return True


def _is_negation(token: Token) -> bool:
    return token.has("not", "anti") or token.text == "~~"


@lru_cache(maxsize=1 << 12)
def _literals(text: str) -> Counter[str]:
    _, tokens = tokenize(text)
    literals = Counter({token.text: 1 for token in tokens if token.kind in (Kind.NUMBER, Kind.CODE)})
    literals["not"] = sum(_is_negation(token) or token.has("opposite") for token in tokens)
    return literals
