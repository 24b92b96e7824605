"""What a note is about: its telling words, for notes that share a subject and not a wording."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from hygiene.compare.lexicon import stem
from hygiene.compare.tokens import Kind, Token, is_unspaced, tokenize
from hygiene.markdown.patterns import regex

_LONGEST = 600
_PHRASE_WORDS = 3
_COMPOUND = regex(r"`[^`\n]{1,80}`|\b\w+(?:[_.:/=-]\w+)+|\b\w*[a-z][A-Z]\w*")
_PART = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{2,}(?![a-z])")
# They say what was done or how sure someone is, and nothing of the subject.
_EMPTY = frozenset(
    map(
        stem,
        """
        about add after again almost already another around away back before between both decide decision done
        down during each else enough even ever every finally first fix found give good got how however last
        later learn lesson like look lot made make many maybe merge more most much must need new next off old
        once one other otherwise out pr same see seem ship since something start such take thing think time
        today todo too took try turn two unless up use way well went what whether why work yesterday yet
        """.split(),  # noqa: SIM905
    )
)


def _is_telling(token: Token) -> bool:
    if not token.content or token.kind is Kind.NUMBER or token.has("past"):
        return False
    return is_unspaced(token) or (len(token.text) > 1 and stem(token.text.lower()) not in _EMPTY)


def _runs(text: str) -> Iterator[list[Token]]:
    tokens = tokenize(text[:_LONGEST])[1]
    return (list(run) for telling, run in groupby(tokens, _is_telling) if telling)


def _terms(run: Sequence[Token]) -> Iterator[str]:
    for single, tokens in groupby(run, lambda token: token.kind is Kind.CHARACTER):
        # One character of a script without spaces says little, so they count in pairs.
        terms = [token.term.lower() for token in tokens]
        yield from map("".join, pairwise(terms)) if single else terms


@lru_cache(maxsize=1 << 14)
def terms_of(text: str) -> frozenset[str]:
    """With the words inside each identifier, since another note may spell them out."""
    whole = {term for run in _runs(text) for term in _terms(run)}
    names = _COMPOUND.findall(text[:_LONGEST])
    parts = {stem(part.lower()) for name in names for part in _PART.findall(name)}
    return frozenset(whole | (parts - _EMPTY))


def _phrases(text: str) -> Iterator[tuple[str, frozenset[str]]]:
    for run in _runs(text):
        unspaced = all(map(is_unspaced, run))
        # A verb in the past parts a subject from what follows.
        parts = groupby(run, lambda token: bool(re.fullmatch(r"[A-Za-z][a-z]{2,}(?<!e)ed", token.text)))
        for part in (list(tokens) for is_verb, tokens in parts if not is_verb):
            part = part[:8] if unspaced else part[-_PHRASE_WORDS:]
            words = ("" if unspaced else " ").join(token.text for token in part)
            if (terms := frozenset(_terms(part))) and len(words) <= 40 and "://" not in words:
                yield words, terms


def subjects(texts: Sequence[str]) -> list[str]:
    """A phrase from each text that no earlier phrase speaks for. What most of them speak of comes first."""
    spread = Counter(term for text in texts for term in terms_of(text))

    def worth(phrase: tuple[str, frozenset[str]]) -> float:
        return sum(spread[term] ** 0.5 for term in sorted(phrase[1])[:_PHRASE_WORDS])

    best = filter(None, (max(_phrases(text), key=worth, default=None) for text in texts))
    chosen: list[str] = []
    said: set[str] = set()
    for words, terms in sorted(best, key=worth, reverse=True):
        if 2 * len(terms - said) > len(terms):
            chosen.append(words)
            said |= terms
    return chosen
