"""A fact's footer: `<!-- id: x | created: D | last_used: D | uses: N | tier: T -->`."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from hygiene.markdown.fences import outside_fences
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import CODE_SPAN, without

NAME = "ledger"
_OPENING = regex(r"(?i)<!--[ \t\xa0]*+(?:id|created|last_used|uses|tier)[ \t\xa0]*+:")
_ALWAYS_THERE = ("id", "created", "last_used", "uses", "tier")
_TIERS = ("working", "active", "archive-candidate", "archived", "core", "superseded")
_NO_ID = {"none", "n/a", "na", "null", "nil", "tbd", "unknown", "invalidated"}


class Footer(NamedTuple):
    line: int
    start: int
    end: int
    fields: dict[str, str]
    fault: str


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _fault(pairs: list[tuple[str, str]]) -> str:
    fields = dict(pairs)
    if missing := [name for name in _ALWAYS_THERE if not fields.get(name)]:
        return f"it lacks {', '.join(missing)}"
    names = [name for name, _ in pairs]
    if len(names) > len(fields) and (twice := [name for name in _ALWAYS_THERE if names.count(name) > 1]):
        return f"it has `{twice[0]}` twice"
    if not re.fullmatch(r"\w[\w./-]{0,199}", fields["id"]):
        return "its id must be one kebab-case word"
    if not re.fullmatch("[0-9]{1,9}", fields["uses"]):
        return "`uses` must be a whole number"
    # A mistyped `core` must not be taken for a tier that decays.
    if fields["tier"].lower() not in _TIERS:
        return f"`tier` must be one of {', '.join(_TIERS)}"
    wrong = [name for name in ("created", "last_used") if not _is_date(fields[name])]
    return f"`{wrong[0]}` must be a date, YYYY-MM-DD" if wrong else ""


# Every round of a plan reads the footers again, and few of them have changed.
@lru_cache(maxsize=2**15)
def _parsed(line: str) -> tuple[int, int, dict[str, str], str] | None:
    # A footer quoted as code is only a sample.
    if not (opening := _OPENING.search(without(CODE_SPAN, line))):
        return None
    inside, closed, _ = line[opening.start() + 4 :].partition("-->")
    parts = (part.partition(":") for part in inside.split("|"))
    pairs = [(name.strip().lower(), value.strip()) for name, _, value in parts]
    if len(pairs) == 1 and pairs[0][0] != "id":
        return None
    fault = _fault(pairs) if closed else "it must end with `-->` on the same line"
    return opening.start(), opening.start() + 4 + len(inside) + len(closed), dict(pairs), fault


def _footer(line: str, number: int) -> Footer | None:
    parsed = _parsed(line) if "<!--" in line else None
    return Footer(number, *parsed) if parsed else None


def footers_in(lines: Sequence[str], start: int, end: int) -> list[Footer]:
    return [footer for n, line in outside_fences(lines[start:end]) if (footer := _footer(line, start + n))]


def _own_footer(lines: list[str]) -> Footer | None:
    end = max((number + 1 for number, line in enumerate(lines) if line.strip()), default=0)
    found = footers_in(lines, 0, end) or [f for n in range(end) if (f := _footer(lines[n], n))]
    return found[-1] if found else None


def set_field(raw: str, name: str, value: str) -> str:
    lines = raw.split("\n")
    if not (footer := _own_footer(lines)):
        return raw
    line = lines[footer.line]
    inside = line[footer.start : footer.end - 3]
    pattern = rf"((?:\||^<!--)\s*+{re.escape(name)}\s*+:\s*+)(?:[^|]*[^|\s])?"
    inside, found = re.subn(pattern, lambda match: match[1] + value, inside, count=1, flags=re.IGNORECASE)
    inside = inside if found else f"{inside.rstrip().removesuffix('|').rstrip()} | {name}: {value} "
    lines[footer.line] = line[: footer.start] + inside + line[footer.end - 3 :]
    return "\n".join(lines)


def split_footer(raw: str) -> tuple[str, str]:
    """The text without the footer, and the footer as a line of its own."""
    lines = raw.split("\n")
    if not (footer := _own_footer(lines)):
        return raw, ""
    line = lines[footer.line]
    rest = (line[: footer.start] + line[footer.end :]).rstrip()
    lines[footer.line : footer.line + 1] = [rest] if rest else []
    return "\n".join(lines).rstrip("\n"), f"  {line[footer.start : footer.end]}" if rest else line


def new_footer(name: str, today: date, tier: str) -> str:
    return f"  <!-- id: {name} | created: {today} | last_used: {today} | uses: 0 | tier: {tier} -->"


def words_of(text: str) -> list[str]:
    """Whatever could be an id, kebab-case or not."""
    return [word for found in re.findall(r"[\w./-]+", text) if (word := found.strip("./-"))]


def ids_in(value: str) -> list[str]:
    """The ids in a field such as `supersedes`, less remarks and words for "nothing"."""
    return [word for word in words_of(re.sub(r"\([^()]*\)", "", value)) if word.lower() not in _NO_ID]
