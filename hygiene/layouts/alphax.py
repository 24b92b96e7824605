"""`.alphaX/`: a project context in YAML, and free notes beside it. Only `checkpoint` reads it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo

from hygiene.config.strict_yaml import KeyPath, Parsed, parse_yaml
from hygiene.errors import InputError
from hygiene.files.workspace import Workspace
from hygiene.layouts.native.reader import entries_of
from hygiene.layouts.notes import read_note
from hygiene.markdown.dates import Dated, DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.fences import fences_in
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, word_set
from hygiene.model.entries import Entry

NAME = "alphax"
FOLDER = ".alphaX"
CONTEXT, EVIDENCE, DECISIONS = (
    f"{FOLDER}/{name}.md" for name in ("project-context", "evidence", "decisions")
)

_KEYS = "boundary|source_anchors|current|evidence|decisions|top_risks|open_items|unverified_claims"
_KEY_LINE = regex(rf"\s*+(?:{_KEYS}):")
_SOURCES = ("evidence", "source", "sources", "path", "ref", "refs")
_DATES = ("date", "as_of", "decided_at", "updated_at", "at")
_WORDS = (
    "supports",
    "decision",
    "risk",
    "item",
    "action",
    "claim",
    "text",
    "summary",
    "title",
    "description",
)
_ABOUT_AN_ITEM = {*_SOURCES, *_DATES, *word_set("id owner by status freshness supersedes superseded_by")}
_FINISHED = ("done", "closed", "resolved", "complete", "completed", "cancelled", "fixed")
_NOTHING = regex(r"(?i)|<.*>|none|n/a|tbd|todo|-")


@dataclass
class AlphaX:
    documents: list[Document] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    """One from the YAML has its keys as headings, and its top key in `fields["key"]`."""
    reviewed: Dated | None = None
    stale_if: list[Entry] = field(default_factory=list)


def _yaml_lines(document: Document) -> range:
    """Inside the first fence that is marked as YAML or holds one of the keys. Older files have none."""
    for fence in fences_in(document.bare):
        has_a_key = any(_KEY_LINE.match(document.bare[number]) for number in fence.body)
        if fence.language in ("yaml", "yml") or (has_a_key and not fence.language):
            return fence.body
    return range(0)


def _flat(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key.replace('_', ' ')}: {_flat(v)}" for key, v in value.items() if _flat(v))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_flat, value)))
    text = str(value or "").strip()
    return "" if _NOTHING.fullmatch(text) else text


@dataclass
class _ContextReader:
    document: Document
    parsed: Parsed
    dates: DateReader

    def entries(self, value: object, path: KeyPath = ()) -> Iterator[Entry]:
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.entries(item, (*path, index))
        elif isinstance(value, dict) and not self._is_item(value, path):
            for key, item in value.items():
                yield from self.entries(item, (*path, key))
        elif text := _flat(value):
            line = self.parsed.line_of(path) - 1
            entry = Entry(self.document.path, line, line + 1, text, NAME, private=self.document.private)
            entry.headings = tuple(key.replace("_", " ") for key in path if isinstance(key, str))
            self._fill(entry, value) if isinstance(value, dict) else read_note(entry, self.dates)
            entry.fields = {**entry.fields, "key": str(path[0])}
            yield entry

    @staticmethod
    def _is_item(value: dict[str, object], path: KeyPath) -> bool:
        if path and isinstance(path[-1], int):
            return True
        return path not in ((), ("current",)) and any(key in value for key in (*_WORDS, *_SOURCES))

    def _fill(self, entry: Entry, item: dict[str, object]) -> None:
        entry.fields = fields = {key: _flat(value) for key, value in item.items()}
        words = next((key for key in _WORDS if fields.get(key)), "")
        rest = _flat({k: v for k, v in item.items() if k != words and k not in _ABOUT_AN_ITEM})
        entry.evidence = ", ".join(fields[key] for key in _SOURCES if fields.get(key))
        entry.text = "; ".join(filter(None, (fields.get(words), rest))) or entry.evidence or entry.raw
        entry.own_id, entry.owner = fields.get("id", ""), fields.get("owner") or fields.get("by", "")
        entry.dated = self.dates.within(" ".join(fields.get(key, "") for key in _DATES))
        entry.ticked = True if fields.get("status", "").lower() in _FINISHED else None
        fields["freshness"] = fields.get("freshness", "").lower()


def _read_context(document: Document, lines: range, dates: DateReader, found: AlphaX) -> None:
    # Text pasted from a page is indented with no-break spaces, which YAML takes for letters.
    text = document.span(lines.start, lines.stop).replace("\xa0", " ")
    parsed = parse_yaml(text, document.path, lines.start + 1)
    if parsed.value is not None and not isinstance(parsed.value, dict):
        raise InputError(
            f"{document.path}:{lines.start + 1}: the YAML block must hold keys, such as `current:` and `boundary:`."
        )
    for entry in _ContextReader(document, parsed, dates).entries(parsed.value):
        if entry.headings[-1] == "last reviewed at":
            if entry.raw.lower() in ("never", "unknown", "yyyy-mm-dd"):
                continue
            found.reviewed = dates.within(entry.raw)
            if not found.reviewed or found.reviewed.problem:
                fault = found.reviewed.problem if found.reviewed else "is no date"
                raise InputError(
                    f"{entry.file}:{entry.line}: `last_reviewed_at: {excerpt(entry.raw, 30)}` {fault}. Write YYYY-MM-DD."
                )
        else:
            (found.stale_if if "stale if" in entry.headings else found.entries).append(entry)


def read_alphax(workspace: Workspace, zone: tzinfo) -> AlphaX:
    found = AlphaX([d for d in workspace.documents([CONTEXT, EVIDENCE, DECISIONS]) if d.exists])
    for document in found.documents:
        dates = DateReader(zone, document.bare)
        is_context = document is workspace.document(CONTEXT)
        if lines := _yaml_lines(document) if is_context else range(0):
            _read_context(document, lines, dates, found)
        prose = [block for block in document.blocks if block.kind != "code" and block.start not in lines]
        found.entries += entries_of(document, prose, NAME, "other", dates)
        for entry in found.entries if is_context else ():
            entry.inherited_date = entry.inherited_date or found.reviewed
    return found
