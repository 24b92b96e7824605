"""Cut a text into tokens, each with a kind, a term to match on, and tags from the vocabulary."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from hygiene.compare.lexicon import FUNCTION_TAGS, entries, language_of, look_up, stem
from hygiene.markdown.patterns import regex

_NUMBER = regex(r"[-+vV]?\d++(?>(?:[-.,:/]\d++)*)(?:\.x)?")
_ORDINAL = regex(r"(\d++)(?:st|nd|rd|th|er|e|º|ª)")
_WITH_UNIT = regex(r"(-?\d++(?:[.,]\d++)?)([A-Za-z]{1,4})")
_ELISION = regex(r"((?:[ldncjs]|qu|dell|all|un)')(.+)", re.IGNORECASE)
_KOREAN_ENDING = regex(
    r"(.+?)(에서|으로|부터|[은는이가을를에로의와과]|했습니다|되었습니다|되었다|했다|됐다|입니다|이다"
    r"|합니다|됩니다|하세요|한다|된다|해야|하지|되지|하기|할)"
)
_KATAKANA = regex("[\u30a0-\u30ff]+")
_NO_TAGS: frozenset[str] = frozenset()
_BREAKS = frozenset(",;.!?()[]|—–-、。")


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    """Capitalised."""
    CODE = auto()
    """A path, URL, flag or identifier."""
    NUMBER = auto()
    CHARACTER = auto()
    """One character of a script without spaces."""
    FUNCTION = auto()
    BREAK = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    text: str
    term: str
    kind: Kind
    tags: frozenset[str] = frozenset()
    content: bool = True

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@cache
def _piece_pattern(ascii_only: bool) -> re.Pattern[str]:
    """The ranges of other scripts take long to compile, and most memories have no use for them."""
    unspaced = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    letter = r"\w" if ascii_only else rf"(?:[^\W{unspaced}가-힣]|[\u0300-\u036f\u0900-\u0dff])"
    scripts = "" if ascii_only else f"| [{unspaced}]++ | [가-힣]++ | °[CF]"
    return re.compile(
        rf"""https?://[^\s<>()\[\]`]*[^\s<>()\[\]`.,;]
        {scripts}
        | (?:(?<!{letter})(?:--|\*\.|~/|\./|[-+./@\#]))?(?>{letter}+)
          (?>(?:(?:[-./@'\\]|::|(?<=\d)[,:](?=\d))(?>{letter}+))*) (?:\+\+|\#(?!\d)|/(?!\S))?
        | [<>=!]= | -> | <- | => | ~~ | \n[ \t]*+[-*+](?=\s) | [^\s*`"'“”«»「」\#\ufe0f]""",
        re.VERBOSE,
    )


def tokenize(text: str) -> tuple[str, tuple[Token, ...]]:
    """Return the language of the text and its tokens."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    pieces = _piece_pattern(text.isascii()).findall(text)
    language = language_of(text, pieces)
    return language, tuple(token for piece in pieces for token in _tokens_of(piece, language))


def is_unspaced(token: Token) -> bool:
    return "\u3040" <= token.text[0] <= "\u9fff" or token.kind is Kind.CHARACTER


@lru_cache(maxsize=1 << 15)
def _tokens_of(piece: str, language: str) -> tuple[Token, ...]:
    return tuple(_token(part, language) for part in _split(piece, language))


def _split(piece: str, language: str) -> Iterator[str]:
    first = piece[0]
    if first == "\n":
        yield ";"
    elif "\u3040" <= first <= "\u9fff" or "\u0e00" <= first <= "\u0e7f":
        yield from _segment(piece, language)
    elif "가" <= first <= "힣":
        ending = None if piece in entries("ko") or len(piece) > 20 else _KOREAN_ENDING.fullmatch(piece)
        yield from ending.groups() if ending else (piece,)
    elif ordinal := _ORDINAL.fullmatch(piece):
        yield ordinal[1]
    elif parts := _WITH_UNIT.fullmatch(piece) or (language in ("fr", "it") and _ELISION.fullmatch(piece)):
        yield from parts.groups()
    elif first == "_" and piece[1:-1].isalpha() and piece[-1] == "_":
        yield piece[1:-1]
    else:
        yield piece


def _segment(run: str, language: str) -> Iterator[str]:
    """Take the longest known word at each place, or else one character."""
    table = entries(language)
    start = 0
    while start < len(run):
        if loanword := _KATAKANA.match(run, start):
            word = loanword[0]
        else:
            known = (run[start : start + size] for size in range(9, 1, -1))
            word = next((word for word in known if word in table), run[start])
        yield word
        start += len(word)


def _token(text: str, language: str) -> Token:
    word = text.lower()
    if word.endswith("'s") and word != "it's":
        word = word[:-2]
    entry = look_up(word, language)
    tags = frozenset(entry.tags) if entry else _NO_TAGS
    if tags & FUNCTION_TAGS and not (text in ("US", "IT", "OS") or "opposite" in tags):
        return Token(text, word, Kind.FUNCTION, tags, content=False)
    if entry and "number" in tags:
        return Token(text, entry.term, Kind.NUMBER)
    if _NUMBER.fullmatch(text):
        return Token(text, re.sub(r",(?=\d{3}\b)|:00\Z", "", word.lstrip("v+")), Kind.NUMBER)
    if text in _BREAKS:
        return Token(text, text, Kind.BREAK, content=False)
    if not entry and len(text) == 1:
        if "\u3040" <= text <= "\u309f" or (not text.isalnum() and unicodedata.category(text) != "Mn"):
            return Token(text, text, Kind.FUNCTION, content=False)
        if text >= "\u0e00":
            return Token(text, text, Kind.CHARACTER)
    if language == "ko" and text in ("하지", "되지", "하기", "할"):
        return Token(text, text, Kind.FUNCTION, content=False)
    if not entry and re.search(r"[\d_./@#\\:+]|^-", word):
        return Token(text, text.removesuffix("'s"), Kind.CODE)
    # German capitalises every noun.
    named = text != text.lower() and (language != "de" or not text.istitle())
    term = (entry and entry.term) or stem(word.replace("-", ""))
    return Token(text, term, Kind.NAME if named else Kind.WORD, tags)
