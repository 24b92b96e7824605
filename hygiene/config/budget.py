"""The budget file, `memory-budget.md`: a list of `key: value`, a table, or labels in words."""

import difflib
import re
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from hygiene.errors import InputError
from hygiene.files.locations import POLICY_FILE
from hygiene.markdown.blocks import BULLET
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt


class Budget(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    max_tokens_total: int = 4000
    max_tokens_durable: int = 1500
    max_tokens_scratch: int = 800
    max_tokens_episodic: int = 2000
    max_episodic_days: int = 7
    max_entries: int = 40
    scratch_max_lines: int = 80
    episodic_max_lines: int = 200
    durable_max_facts: int = 50
    daily_cap_tokens: int = 30000
    weekly_hygiene_cap_tokens: int = 80000
    promotion_cap: int = 3
    max_startup_tokens: int | None = None


# A label is known by its telling words, in any order.
_FILLER = {"max", "maximum", "cap", "caps", "limit", "budget", "recall", "of", "per", "run", "the", "tier"}
_FILLER |= {"hygiene", "memory"}
_CAP_WORD = regex(r"(?i)(?<![a-z])(?:max|maximum|caps?|limits?|tokens?|budget)(?![a-z])")
_NUMBER = regex(
    r"[~≤<= ]{0,4}(?:(?P<grouped>\d{1,3}(?:[,._' ’\xa0\u202f\u2009]\d{3})+)(?![\dk])"
    r"|(?P<plain>\d{1,12})(?:[.,](?P<fraction>\d{1,3}))? ?(?P<thousand>k\b)?)"
    r"(?![\d.,-]?\d)(?: ?(?P<unit>tokens?|lines?|days?|d|facts?|entries|items?)\b|(?!\w))",
    re.IGNORECASE,
)


def _telling(label: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label.partition("(")[0].replace("tart-up", "tartup"))
    return frozenset(word.removesuffix("s") for word in set(re.findall("[a-z]+", spaced.lower())) - _FILLER)


_KEYS = {_telling(key): key for key in Budget.model_fields}


def read_number(text: str) -> tuple[int, str] | None:
    """A whole number and its unit, from `4,000`, `4k` or `2000 tokens`."""
    if not (match := _NUMBER.match(text.strip())):
        return None
    value = float(re.sub(r"\D", "", match["grouped"] or "") or f"{match['plain']}.{match['fraction'] or 0}")
    value = round(value * (1000 if match["thousand"] else 1), 6)
    unit = (match["unit"] or "").lower()
    return (int(value), "days" if unit == "d" else unit) if value == int(value) else None


def settings(document: Document) -> Iterator[tuple[int, str, str]]:
    """Line number, label and value of each line that sets something."""
    for block in document.blocks:
        if block.kind in ("comment", "heading", "front-matter"):
            continue
        for number in range(block.start, block.end):
            line = re.sub(r"[`*\"\\]", "", BULLET.sub("", document.bare[number][:400], 1)).strip()
            cells = line.strip("|").split("|") if "|" in line else re.split("[:=：]", line, maxsplit=1)
            if len(cells) == 1 and re.match(r"[a-z]+_\w+\s+\d", line):
                cells = line.split(None, 1)
            if len(cells) > 1:
                yield number + 1, cells[0].strip(), cells[1].strip()


def _key_for(label: str, unit: str) -> str | None:
    words = _telling(label)
    tries = (words, words | _telling(unit), words | {"token"}, words - {"fact"} | _telling(unit))
    return next((_KEYS[attempt] for attempt in tries if words and attempt in _KEYS), None)


def read_budget(document: Document) -> tuple[Budget, list[tuple[int, str]]]:
    """The budget, and the lines that look like a cap but name none that we know."""
    values: dict[str, int] = {}
    unknown = []
    for line, label, text in settings(document):
        number = read_number(text)
        key = _key_for(label, number[1] if number else "")
        is_cap = bool(_CAP_WORD.search(label)) and len(label.split()) <= 6
        if key and number and number[0] <= (36500 if key == "max_episodic_days" else 10**12):
            if values.setdefault(key, number[0]) != number[0]:
                raise InputError(f"{document.path}:{line}: `{key}` is set twice, differently. Keep one.")
        elif key and is_cap and (text or "_" in label):
            raise InputError(
                f"{document.path}:{line}: `{key}` needs a whole number, such as 800, 4,000 or 4k, "
                f'and has "{excerpt(text, 30)}".'
            )
        elif re.search(r"(?i)(?<![a-z])ttl(?![a-z])", label) and re.match(r"\d", text):
            unknown.append(
                (line, f'"{excerpt(label, 40)}" has no effect here. Set `scratch_ttl` in {POLICY_FILE}.')
            )
        elif number and (is_cap or "_" in label or number[1].startswith("token")):
            nearest = difflib.get_close_matches(label.lower(), Budget.model_fields, 1, 0)[0]
            unknown.append((line, f'"{excerpt(label, 40)}" is not a cap that we know. Is it `{nearest}`?'))
    return Budget.model_validate(values) if values else Budget.model_construct(), unknown
