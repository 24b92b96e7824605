"""Look a word up in the vocabulary of its language, and guess that language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from hygiene.markdown.patterns import regex

FUNCTION_TAGS = frozenset(
    {"filler", "not", "anti", "is", "was", "must", "via", "for", "to", "from", "and", "topic", "of"}
)

CONCEPT_TAGS = {
    "use": "verb choice light",
    "prefer": "verb choice",
    "need": "verb setting light",
    "move": "verb choice light change",
    "run": "verb",
    "keep": "verb setting locate",
    "locate": "verb locate light",
    "enable": "verb setting",
    "include": "verb several",
    "like": "verb",
    "pass": "verb state",
    "open": "state",
    "every": "setting light",
    "max": "setting ~bound",
    "min": "setting ~bound",
    "before": "~order",
    "after": "~order",
    "prod": "place",
    "dev": "place",
    "percent": "unit",
    **dict.fromkeys(["ms", "second", "minute", "hour", "day", "week", "month", "year"], "unit ~period"),
}
_AS_SPELLED = FUNCTION_TAGS | {"0", "past", "except", "state", "passing"}
_LATIN = ("en", "de", "fr", "es", "pt", "it", "nl")
_SCRIPTS = (("ko", "[가-힣]"), ("ja", "[\u3040-\u30ff]"), ("zh", "[\u4e00-\u9fff]"), ("ru", "[а-я]{2}"))
_RUSSIAN_ENDING = regex(r"(?:ами|ями|ого|его|ому|[аяеиую]т(?:ся)?|[аяие]ть(?:ся)?|[аеиоуыэюя][йемхвя]?|ь)\Z")
_KOREAN_ENDINGS = [
    unicodedata.normalize("NFD", ending)
    for ending in ("습니다", "\u11b8니다", "는다", "\u11ab다", "세요", "다", "지")
]


@dataclass(slots=True)
class Word:
    term: str = ""
    tags: set[str] = field(default_factory=set)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """Cut the commonest endings off a lower-case word. Crude, but the same for both notes of a pair."""
    if "а" <= word[-1] <= "я":
        return word[:3] + _RUSSIAN_ENDING.sub("", word[3:]) if len(word) < 40 else word
    if "가" <= word[-1] <= "힣":
        # Decomposed, because an ending can start inside the last syllable of the stem.
        letters = unicodedata.normalize("NFD", word)
        ending = next((ending for ending in _KOREAN_ENDINGS if letters.endswith(ending)), "")
        return letters.removesuffix(ending) or word
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    for ending, shortest in (("ment", 9), ("ing", 6), ("ed", 5), ("ly", 7)):
        if len(word) >= shortest and word.endswith(ending) and not word.endswith("eed"):
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and word.isascii():
        word = word.removesuffix("e")
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word


def _word_list(language: str) -> str:
    folder = Path(__file__).with_name("words")
    return "\n".join((folder / f"{name}.txt").read_text("utf-8") for name in ("all", language))


@cache
def entries(language: str) -> dict[str, Word]:
    table: dict[str, Word] = {}
    for line in _word_list(language).replace("\n  ", " ").split("\n"):
        head, _, words = line.partition(": ")
        for position, word in enumerate(words.split()):
            # English content words are filed under their stem, to match in every form.
            inflects = language == "en" and head not in _AS_SPELLED
            entry = table.setdefault(f"{stem(word)}~" if inflects else word, Word())
            if head == "0":
                entry.term = str(position)
                entry.tags.add("number")
            elif head[0] in "=-":
                entry.term = head[1:]
                entry.tags.update(CONCEPT_TAGS.get(entry.term, "").split())
                if head[0] == "-":
                    entry.tags.add("opposite")
            else:
                entry.tags.add(head)
    return table


def look_up(word: str, language: str) -> Word | None:
    table = entries(language)
    exact = table.get(word)
    if language == "en":
        inflected = table.get(f"{stem(word)}~")
        if exact and inflected and not exact.tags & (FUNCTION_TAGS | {"number"}):
            return Word(inflected.term, exact.tags | inflected.tags)
        return exact or inflected
    prefixes = (table.get(word[:length] + "*") for length in range(min(len(word), 14), 0, -1))
    return exact or next(filter(None, prefixes), None)


def language_of(text: str, words: Sequence[str]) -> str:
    if not text.isascii():
        for language, script in _SCRIPTS:
            # One quoted foreign word does not change the language of a paragraph.
            if len(re.findall(script, text)) * 20 > len(text):
                return language
    votes = Counter(language for word in words[:60] for language in _languages_with(word))
    return max(_LATIN, key=lambda language: votes[language])


@lru_cache(maxsize=1 << 15)
def _languages_with(word: str) -> tuple[str, ...]:
    # A short word in capitals is an acronym, and a longer one is shouted.
    if not word[0].isalpha() or (1 < len(word) < 5 and word.isupper()):
        return ()
    word = word.lower()
    if word[1:2] == "'" and word[0] in "ldncjs":
        return ("fr", "it")
    forms = [word, *(word[:length] + "*" for length in range(1, min(len(word), 14) + 1))]
    foreign = (language for language in _LATIN[1:] if not _spellings(language).isdisjoint(forms))
    return ("en", *foreign) if look_up(word, "en") else tuple(foreign)


@cache
def _spellings(language: str) -> frozenset[str]:
    """Enough to guess a language by, and much quicker to make than its table."""
    return frozenset(_word_list(language).split())
