"""Notes that tell one lesson in other words: they share rare words, and read like advice."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from hygiene.compare.terms import terms_of
from hygiene.markdown.cues import cue

_LEAST_LIKENESS, _LEAST_SHARED = 0.18, 2
# A note that gives no advice may be any day's work on the same subject.
_LEAST_LIKENESS_OF_A_REPORT = 0.28
# A word of more notes than this leads to none of them.
_MOST_HOLDERS = 60


def is_advice(text: str) -> bool:
    """Only English is judged. Text in another script passes."""
    return bool(cue("advice").search(text))


def _neighbours(terms: Sequence[frozenset[str]]) -> list[dict[int, float]]:
    holders: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(terms):
        for term in own:
            holders[term].append(number)
    # Smoothed, so that among a handful of notes the shared words are not taken for common ones.
    weight = {term: math.log((len(terms) + 50) / (len(some) + 2)) for term, some in holders.items()}
    sizes = [sum(weight[term] for term in sorted(own)) for own in terms]
    found: list[dict[int, float]] = []
    for number, own in enumerate(terms):
        met = Counter(other for term in own if len(holders[term]) <= _MOST_HOLDERS for other in holders[term])
        alike = {}
        for other in (other for other, count in met.items() if other != number and count >= _LEAST_SHARED):
            shared = sum(weight[term] for term in sorted(own & terms[other]))
            alike[other] = shared / math.sqrt(sizes[number] * sizes[other])
        found.append({other: likeness for other, likeness in alike.items() if likeness >= _LEAST_LIKENESS})
    return found


def lessons_in(texts: Sequence[str], least: int, known: Sequence[str] = ()) -> list[list[int]]:
    """Groups of at least so many that no `known` text tells. Each begins with the text that is most like the others."""
    advice = list(map(is_advice, texts))
    neighbours = _neighbours([terms_of(text) for text in (*texts, *known)])
    notes = [
        {other: likeness for other, likeness in near.items() if other < len(texts)} for near in neighbours
    ]
    pull = [sum(likeness for other, likeness in sorted(near.items()) if advice[other]) for near in notes]
    taken, groups = set[int](), []
    for centre in sorted((n for n in range(len(texts)) if advice[n]), key=lambda n: (-pull[n], -n)):
        near = (
            n for n, likeness in notes[centre].items() if advice[n] or likeness >= _LEAST_LIKENESS_OF_A_REPORT
        )
        group = [centre, *sorted(other for other in near if other not in taken)]
        if centre not in taken and len(group) >= least and 2 * sum(advice[n] for n in group) >= len(group):
            is_known = any(2 * len(told.keys() & group) > len(group) for told in notes[len(texts) :])
            groups += [] if is_known else [group]
            taken.update(group)
    return groups
