"""Compares the value that a fact gives a named setting with the value that its file gives."""

import math
import re
from collections.abc import Iterator

from hygiene.claims.claim import Mismatch
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import MASK, mask
from hygiene.markdown.spans import sentences

_STATED = regex(
    r"(?<![\w.-])(?P<tick>`?)(?P<name>[A-Za-z_][\w.-]{1,80}+)`?"
    r"(?:(?P<assigns> ?= ?| (?:is set to|set to|defaults to) )| ?: ?| (?:is|to|equals) )"
    r"(?:[`\"'](?P<quoted>[^`\"'\n]{1,80})[`\"']"
    r"|(?P<number>-?\d[\d_.,]{0,30}+)(?P<unit>[a-z%]{1,3}| [a-z%]{1,12})?(?![\w-])"
    r"|(?P<word>[A-Za-z][\w.+-]{0,80}+)(?=[`,;)]| and |$))",
    re.IGNORECASE,
)
_LITERAL = r"(?:[\"']([^\"'\n]{0,80})[\"']|([\w.+-]{1,80}+))[ \t]*+(?=[,;})#\r\n]|//|$)"
_NUMBER = regex(r"(-?\d[\d_,]*+(?:\.\d+)?)([a-z%]{0,3})")
_VERSION = regex(r"v?(?<!\d)\d+(?:\.\d+){2,5}")
_SWITCH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
_COMMENT = regex(r"^[ \t]*+(?:#|//|;|--)")
_CONFIG = regex(r"(?i)(?:\.(?:ya?ml|ini|cfg|conf|properties|sh)|(?:^|[/.])env(?:\.\w+)?|Dockerfile)$")
# A fact may say "30 seconds" of a file's 30000.
_TIME_SCALES = (7, 24, 60, 1440, 3600, 60_000, 86_400, 3_600_000, 86_400_000)
_SCALES = (*_TIME_SCALES, 100, 1000, 1024, 10**6, 2**20, 10**9, 2**30)


def same_value(stated: str, found: str, has_unit: bool) -> bool | None:
    """None where the two are not the same kind of value, and so say nothing of each other."""
    stated, found = stated.lower(), found.lower()
    first, second = _NUMBER.fullmatch(stated), _NUMBER.fullmatch(found)
    if first and second:
        small, large = sorted(float(re.sub("[_,]", "", number[1])) for number in (first, second))
        scales = _SCALES if has_unit or first[2] or second[2] else ()
        return any(math.isclose(small * scale, large) for scale in (1, *scales))
    if stated in _SWITCH and found in _SWITCH:
        return _SWITCH[stated] == _SWITCH[found]
    if first or second or stated in _SWITCH or found in _SWITCH:
        return None
    return stated == found


def values_of(name: str, content: str, path: str, *, exact: bool = False) -> Iterator[str]:
    """What the file assigns to the name, or gives as the default where it reads it from the environment."""
    if exact and name not in content:
        return
    assigns = r"[\"']?(?:(?:: ?| )[\w&\[\]| ]{1,30}? ?(?==))?[ \t]{0,40}(?::=|=|:(?!-))(?!=)[ \t]{0,40}(?:Field\((?:default=)?)?"
    falls_back = r"[\"'], ?(?:default=)?|[\"']?[)\]]? ?(?:\|\||\?\?|or) ?|:-"
    # A pattern that opens with plain letters is found many times faster.
    pattern = rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?:{assigns}|{falls_back}){_LITERAL}"
    words_are_values = bool(_CONFIG.search(path))
    for match in re.finditer(pattern, content, 0 if exact else re.IGNORECASE):
        before = content[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        bare = (match[2] or "").lower()
        # In code a bare word is a variable, whose value we cannot know.
        is_value = not bare or bare in _SWITCH or _NUMBER.fullmatch(bare) or _VERSION.fullmatch(bare)
        if (is_value or words_are_values) and not _COMMENT.match(before):
            yield match[1] or match[2] or ""


def changed_setting(statement: str, path: str, content: str) -> Mismatch | None:
    for match in _STATED.finditer(statement[:2000]):
        name = match["name"]
        stated = match["quoted"] or (match["number"] or match["word"]).rstrip(".,")
        # "LOG_LEVEL is configurable" states no value.
        if match["word"] and not match["assigns"] and stated.lower() not in _SWITCH:
            continue
        before = sentences(statement[: match.end()])[-1].removesuffix(match[0])
        if cue("not-asserted").search(re.split("[,;:]", before)[-1]):
            continue
        given = values_of(name, content, path)
        compared = {value: same_value(stated, value, bool(match["unit"])) for value in given}
        differing = [value for value, same in compared.items() if same is False]
        if not differing or any(compared.values()):
            continue
        # An ordinary word may also name some local variable, while the setting itself stands elsewhere.
        is_identifier = match["tick"] or name.isupper() or re.search(r"[_.-]|[a-z][A-Z]", name)
        if is_identifier or not re.search(rf"(?<![\w.]){re.escape(stated)}(?!\w|\.\d)", content):
            assigned = f'{name} = "{differing[0]}"'
            unit = match["unit"] if match["unit"] and match["unit"][0] != " " else ""
            return Mismatch(name, stated + unit, differing[0] if mask(assigned) == assigned else MASK)
    return None
