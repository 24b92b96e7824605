"""An index that offers a note a bounded number of earlier notes to be compared with."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import chain

from hygiene.compare.judgment import Statement
from hygiene.compare.reading import LEAST_SHARE, read, words_of
from hygiene.compare.same import same_key
from hygiene.compare.tokens import Kind, is_unspaced

Key = str | int
"""A term, or the hash of a phrase."""

MOST_CANDIDATES = 20
_KEYS_PROBED = 10
_POSTINGS_READ = 24


@lru_cache(maxsize=1 << 16)
def parts(anchor: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, re.split(r"[-._]", anchor.lower()))))


def anchor_overlap(a: str, b: str) -> float:
    """Jaccard of the parts. Two parts match if equal, or if one starts the other, from three letters."""
    matched = _matched(a, b)
    return matched / (len(parts(a)) + len(parts(b)) - matched) if matched else 0.0


def anchors_match(a: str, b: str) -> bool:
    if anchor_overlap(a, b) < 0.6:
        return False
    matched = _matched(a, b)
    sizes = len(parts(a)), len(parts(b))
    return matched == min(sizes) or sum(sizes) - 2 * matched <= 2


def _matched(a: str, b: str) -> int:
    exact = set(parts(a)) & set(parts(b))
    free = [part for part in parts(b) if part not in exact]
    count = len(exact)
    for part in parts(a):
        if part not in exact and (twin := next((other for other in free if _starts(part, other)), None)):
            free.remove(twin)
            count += 1
    return count


def _starts(a: str, b: str) -> bool:
    return min(len(a), len(b)) >= 3 and (a.startswith(b) or b.startswith(a))


class Index:
    """The statements of one scope. Adding one and looking one up both take bounded time."""

    def __init__(self) -> None:
        self._statements: list[Statement] = []
        self._terms: list[tuple[str, ...]] = []
        self._by_text: dict[str, Statement] = {}
        self._by_anchor: dict[str, Statement] = {}
        self._by_anchor_part: defaultdict[str, list[int]] = defaultdict(list)
        # Most keys are one statement's alone, and a list for each would double the index.
        self._postings: dict[Key, int | list[int]] = {}

    def add(self, statement: Statement) -> None:
        if statement.record:
            return
        if statement.anchor:
            self._by_anchor.setdefault(statement.anchor, statement)
        # Copies stay out of the postings, where they would crowd out other candidates.
        if self._by_text.setdefault(same_key(statement.text), statement) is not statement:
            return
        number = len(self._statements)
        self._statements.append(statement)
        terms = read(statement.text).terms
        self._terms.append(terms if len(distinct := set(terms)) == len(terms) else tuple(distinct))
        for key in _keys(statement.text):
            found = self._postings.setdefault(key, number)
            if isinstance(found, list):
                found.append(number)
            elif found != number:
                self._postings[key] = [found, number]
        for part in parts(statement.anchor):
            self._by_anchor_part[part[:3]].append(number)

    def with_anchor(self, anchor: str) -> Statement | None:
        return self._by_anchor.get(anchor)

    def same_as(self, text: str) -> Statement | None:
        return self._by_text.get(same_key(text))

    def by_anchor(self, anchor: str) -> list[Statement]:
        """Return the statements whose anchors match this one fuzzily."""
        if not anchor:
            return []
        postings = [self._by_anchor_part.get(part[:3], []) for part in parts(anchor)]
        found = (self._statements[number] for number in _most_shared(postings, MOST_CANDIDATES // 4))
        return [statement for statement in found if anchors_match(anchor, statement.anchor)]

    def by_terms(self, text: str) -> list[Statement]:
        """Return the statements that share enough terms with the text, closest first."""
        looked_up = map(self._postings.get, _keys(text))
        postings = [[found] if isinstance(found, int) else found for found in looked_up if found is not None]
        terms = read(text).term_set
        ranked = []
        for number in _most_shared(postings, MOST_CANDIDATES):
            theirs = self._terms[number]
            shared = len(terms.intersection(theirs))
            share = shared / (len(terms) + len(theirs) - shared)
            if share >= LEAST_SHARE:
                ranked.append((share, number))
        # The sort is stable, so among equals the one that shares the rarest key stays in front.
        ranked.sort(key=lambda candidate: -candidate[0])
        return [self._statements[number] for _, number in ranked]


def _most_shared(postings: list[list[int]], limit: int) -> list[int]:
    """Let the rarest keys vote, each with its latest statements. A tie goes to the rarer key."""
    rarest = sorted(postings, key=len)[:_KEYS_PROBED]
    votes = Counter(chain.from_iterable(found[: -_POSTINGS_READ - 1 : -1] for found in rarest))
    # In a long list of look-alikes the latest ones win every vote, so the rarest key has seats of its own.
    reserved = rarest[0][-(limit // 4) :] if rarest else []
    # One word in common out of many is chance.
    backed = [number for number, count in votes.items() if count > 1] if len(rarest) > 6 else list(votes)
    return list(dict.fromkeys(reserved + sorted(backed, key=votes.__getitem__, reverse=True)))[:limit]


@lru_cache(maxsize=1)  # A statement is looked up, then added.
def _keys(text: str) -> tuple[Key, ...]:
    reading = read(text)
    terms = reading.terms
    if not terms:
        return ()
    # Where every word is common, a note's two ends and its wording without the numbers are still rare.
    frame = tuple(token.term for token in reading.tokens if token.content and token.kind is not Kind.NUMBER)
    phrases = [("frame", *sorted(frame)), ("head", *terms[:3]), ("tail", *terms[-3:])]
    keys: list[Key] = [*map(hash, phrases), *terms]
    if not text.isascii() and any(map(is_unspaced, reading.tokens)):
        keys += sorted(words_of(reading))
    return tuple(dict.fromkeys(keys))
