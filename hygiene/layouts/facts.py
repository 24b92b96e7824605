"""The syntax of a durable fact: `- id:` and indented fields. It looks like YAML and is not."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from hygiene.layouts.notes import note_text, tags_in
from hygiene.markdown.blocks import BULLET, indent_of, width_of
from hygiene.markdown.dates import DateReader
from hygiene.markdown.imports import without_imports
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import one_line, word_set
from hygiene.model.entries import Entry

_FIELD = regex(r"(?:\*\*|`)?([A-Za-z][A-Za-z_-]{0,20}|[Aa]s [Oo]f)(?:\*\*|`)? ?:(?:\*\*)?[ \t\xa0]*+")
_KNOWN = {"id", "fact", "confidence", "owner", "evidence", "status", "as_of", "supersedes", "tags"}


_EMPTY = word_set("- — ? ~ [] none null n/a tbd todo unknown nobody unassigned") | {""}


@dataclass
class _Field:
    name: str
    first: int
    last: int
    value_column: int


def _fields(lines: list[str]) -> list[_Field]:
    found: list[_Field] = []
    depth = 0
    for number, line in enumerate(lines):
        bullet = BULLET.match(line)
        match = _FIELD.match(line, bullet.end() if bullet else len(indent_of(line)))
        name = re.sub("[ -]", "_", match[1].lower()) if match else ""
        name = {"owners": "owner", "asof": "as_of"}.get(name, name)
        width = width_of(line)
        fresh = name in _KNOWN and all(name != field.name for field in found)
        spaced = bool(match) and (match is None or match[0][-1].isspace() or match.end() == len(line))
        if match and (len(found) < 2 or width <= depth + 1) and (fresh or (spaced and name not in _KNOWN)):
            found.append(_Field(name, number, number, match.end()))
            depth = width
        elif not found:
            break
        elif line.strip() and not line.lstrip().startswith("<!--"):
            found[-1].last = number
    return found


def _value(lines: list[str], field: _Field) -> str:
    parts = [lines[field.first][field.value_column :].strip()]
    rest = [line.strip() for line in lines[field.first + 1 : field.last + 1]]
    if parts[0] in (">", "|", ">-", "|-", ""):
        parts = []
    if rest and not parts and all(BULLET.match(line) for line in rest):
        return ", ".join(BULLET.sub("", line, 1) for line in rest)
    value = " ".join(filter(None, parts + rest))
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" and value.count(value[0]) == 2
    return value[1:-1] if quoted else value


def is_fact(raw: str) -> bool:
    names = [field.name for field in _fields(raw.split("\n"))]
    return bool(names) and names[0] in _KNOWN and ("id" in names or ("fact" in names and len(names) > 1))


def read_fact(entry: Entry, dates: DateReader) -> Entry:
    lines = entry.raw.split("\n")
    values = {field.name: _value(lines, field) for field in _fields(lines)}
    values = {name: value for name, value in values.items() if value.lower() not in _EMPTY}
    entry.kind, entry.fields = "fact", values
    entry.own_id, entry.text = values.get("id", "").strip("`*"), values.get("fact", "")
    entry.confidence = values.get("confidence", "").strip("[]`*").lower().partition(" ")[0]
    entry.owner, entry.evidence = values.get("owner", ""), values.get("evidence", "")
    entry.dated = dates.within(values.get("as_of", ""))
    tags = set(tags_in(entry.raw))
    flag, status = (values.get(name, "").lower() for name in ("contested", "status"))
    if flag in ("true", "yes") or status == "contested":
        tags.add("contested")
    entry.tags = frozenset(tags)
    return entry


def set_fact_field(raw: str, name: str, value: str) -> str:
    lines = raw.split("\n")
    fields = _fields(lines)
    if old := next((field for field in fields if field.name == name), None):
        line = lines[old.first]
        label, padding = line[: old.value_column], line[max(old.value_column, len(line.rstrip())) :]
        lines[old.first : old.last + 1] = [(label if label[-1].isspace() else label + " ") + value + padding]
    else:
        sample = lines[fields[1].first] if len(fields) > 1 else indent_of(lines[0]) + "  "
        bullet = BULLET.match(sample)
        later = {"owner": ("evidence", "status", "as_of"), "evidence": ("status", "as_of")}.get(name, ())
        position = next((field.first for field in fields[1:] if field.name in later), fields[-1].last + 1)
        lines.insert(position, f"{bullet[0] if bullet else indent_of(sample)}{name}: {value}")
    return "\n".join(lines)


def fact_text(fields: Mapping[str, str]) -> str:
    """Each value stays on its line, so that no text can pose as another field."""
    return "- " + "\n  ".join(f"{name}: {' '.join(value.split())}" for name, value in fields.items() if value)


def as_text(text: str) -> str:
    """Someone's words on one line, where they can pose as no heading, comment, box, import or other entry."""
    return without_imports(as_value(text))


def as_value(text: str) -> str:
    """Like `as_text`, for a field whose value is compared, such as the owner `@ana.lee`."""
    line = one_line(text).replace("<!--", "&lt;!--").replace("-->", "--&gt;")
    return re.sub(r"\[([ xX])\](?!\()", r"\\[\1\\]", line) if re.match(r"[-*+ ]*+\[", line) else line


def reworded(entry: Entry, text: str) -> str:
    """Its raw text with another statement, and all else as it was."""
    if entry.kind == "fact" and entry.takes_evidence:
        return set_fact_field(entry.raw, "fact", as_text(text))
    if entry.text in entry.raw:
        before, _, after = entry.raw.rpartition(entry.text)
        return before + as_text(text) + after
    when = entry.dated.text if entry.dated else ""
    return note_text(when, entry.confidence or "observed", as_text(text), entry.evidence).replace(
        "-  [", "- [", 1
    )
