"""The relation "same": the only one that is acted on without a person.

The key forgives a short list of differences and keeps everything else. A missed duplicate costs a
proposal; a wrong one loses a statement.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest
from hygiene.model.entries import Entry

_HAN = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_QUOTES = str.maketrans("‘’“”„", '\'\'"""')
_WIDE = {"，": ",", "；": ";", "：": ":", "？": "?", "！": "!"}

_FENCE = regex(r"`{3,}|~{3,}")
_OPENER = regex(r"""`+|"|(?<!\w)'""")
# A line that can only be the rest of a wrapped sentence: no list number, no `key:`, no `name=`.
_WRAPPED = regex(r" {0,3}(?!\d++[.)]\s)(?![\w.-]++\s*+[:=])(?:[\w(\"]|`(?!``)|\*\*\w)")
# Only `**bold**` between word boundaries: `*test*` may be a glob and `_fields_` a name.
_BOLD = regex(
    rf"(?<![^\s(\[{_HAN}，。：])\*\*(?=[\w\0])([^*]++)(?<![\s/])\*\*(?=$|[\s)\]{_HAN}，。：]|[.,;:!?](?:\s|$))"
)
_SPACES = regex("[ \t\u00a0\u202f\u3000]+")
_WIDE_MARK = regex(rf"(?<=[{_HAN}])([，；：？！,;:?!]) ?")
_SCRIPT_GAP = regex(rf"(?<=[{_HAN}]) (?=[A-Za-z0-9\0])|(?<=[A-Za-z0-9\0]) (?=[{_HAN}])")
_UNIT_GAP = regex(r"(?<![^\s(])(\d++) (?=(?:[KMGT]i?B|ms|kg|km|mg)(?:$|[\s.,;)]))")
_FINAL_STOP = regex(r"(?<=[\w)\]%\0])[.。]\Z")

# A capital is forgiven only on a first word that is never a name (unlike Make, Go or Main).
_OPENING_WORD = regex(
    r"(?:The|This|These|That|There|We|Our|All|Every|Each|Always|Never|Do|Don't|Use|Prefer|Avoid|Keep|Run"
    r"|Only|When|Before|After|If|Please|Der|Die|Das|Les|Une|Toujours|Siempre|Nunca|Sempre)(?= \w| \0)"
)


@lru_cache(maxsize=1 << 17)
def same_key(text: str) -> str:
    """Return a key that is equal for two texts only when they certainly say the same thing."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()
    if "\0" in text:  # NUL stands for a literal below
        return text
    blocks = list(_blocks(text))
    return "\n".join(
        _prose(block, first=number == 0, last=number == len(blocks) - 1) if is_prose else block
        for number, (is_prose, block) in enumerate(blocks)
    )


def _blocks(text: str) -> Iterator[tuple[bool, str]]:
    """Yield the opening paragraph unwrapped, then the lines whose layout may carry meaning."""
    lines = text.split("\n")
    if _FENCE.match(text):
        yield False, text
        return
    end = 1
    while (
        end < len(lines) and _WRAPPED.match(lines[end]) and not lines[end - 1].rstrip().endswith((":", "\\"))
    ):
        end += 1
    yield True, " ".join(line.strip() for line in lines[:end])
    # After a fence or a blank line, indented text may be code.
    literal = False
    for line in lines[end:]:
        body = line.lstrip()
        literal = literal or not body or bool(_FENCE.search(body))
        if not literal and body.startswith(("- ", "* ", "+ ")):
            yield False, line[: len(line) - len(body)] + "- " + _prose(body[2:], first=False, last=True)
        else:
            yield False, line


def _prose(text: str, *, first: bool, last: bool) -> str:
    text, literals = _set_aside(text)
    text = _SPACES.sub(" ", _BOLD.sub(r"\1", text) if "**" in text else text).strip()
    if not text.isascii():
        text = _WIDE_MARK.sub(lambda mark: _WIDE.get(mark[1], mark[1]), text)
        text = _SCRIPT_GAP.sub("", text)
    text = _UNIT_GAP.sub(r"\1", text)
    if last:
        text = _FINAL_STOP.sub("", text)
    if first and _OPENING_WORD.match(text):
        text = text[0].lower() + text[1:]
    return "".join(part + literal for part, literal in zip(text.split("\0"), [*literals, ""], strict=True))


def _set_aside(text: str) -> tuple[str, list[str]]:
    """Replace each code span and quotation by NUL, so that nothing inside it is normalised."""
    plain = text if text.isascii() else text.translate(_QUOTES)
    parts: list[str] = []
    literals: list[str] = []
    position = 0
    while opener := _OPENER.search(plain, position):
        close = plain.find(opener[0], opener.end())
        end = len(plain) if close < 0 else close + len(opener[0])
        literal = text[opener.start() : end]
        parts.append(plain[position : opener.start()])
        literals.append(literal if "`" in literal else plain[opener.start() : end])
        position = end
    return "\0".join([*parts, plain[position:]]), literals


def statement_hash(entry: Entry) -> str:
    return digest(*statement_key(entry))[:12] if entry.text else ""


def statement_key(entry: Entry) -> tuple[str, ...]:
    """Equal for entries that say the same. One rule under two headings is two statements."""
    return same_key(entry.text), *entry.topic
