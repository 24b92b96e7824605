"""Cuts a native file into entries. Bullets and paragraphs are notes; code and tables are only lines."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hygiene.config.agents import REFERENCE_LAYOUTS
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.notes import place_entry, read_note, tags_in
from hygiene.markdown.blocks import BULLET, ENTRY_SEPARATOR, Block, is_label
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader, is_dated_file
from hygiene.markdown.document import Document
from hygiene.markdown.imports import claude_imports, gemini_imports
from hygiene.markdown.links import file_links
from hygiene.markdown.patterns import regex
from hygiene.model.entries import Entry, Tier

_MOST_PAIRS = 200
_PROMOTION_MARK = "<!-- openclaw-memory-promotion:"
_LAST_UPDATED = regex(r"(?i)\W{0,5}last (?:updated|modified|reviewed)\b")
_BOLD_LABEL = regex(r"\*\*[^*\n]{1,40}(?::\*\*|\*\*:)")
_STAMP = regex(
    r"(?i)\W{0,5}(?:created|written|revised|updated|modified|added|date|generated)(?: on| at)?\W{1,5}"
    r"(?:\d{1,4}[-./]\d|[a-z]{3,9}\.? \d|\d\d? [a-z]{3,9} \d)[^\n]{0,24}$"
)


class _Procedure(Entry):
    """A step of a skill, a line of a journal, or a line whose import brings in more than its own words."""

    __slots__ = ()
    can_be_folded = False


def _pieces(document: Document, blocks: Sequence[Block], dates: DateReader) -> Iterator[Block]:
    """A memory bank writes dated lines one under another, with no bullet."""
    for block in blocks:
        lines = range(block.start + 1, block.end) if block.kind == "paragraph" else ()
        cuts = [n for n in lines if document.bare[n].startswith("[") and dates.at(document.bare[n], 1)]
        for start, end in zip([block.start, *cuts], [*cuts, block.end], strict=True):
            yield replace(block, start=start, end=end) if cuts else block


def _says_something(text: str) -> bool:
    """A lone word, a stamp or an unfilled `[template]` is no statement."""
    if not text or (len(text.split()) < 2 and text.isascii()) or re.fullmatch(r"\[[^\[\]]*\]", text):
        return False
    if all(_STAMP.match(line) for line in text.split("\n")):
        return False
    return not (_LAST_UPDATED.match(text) or cue("boilerplate").match(text))


def _is_log_entry(entry: Entry) -> bool:
    dated = entry.date
    # A label stays or goes with its list, whose topic it is.
    topic = (*entry.topic, entry.text) if entry.kind == "lines" else entry.topic
    is_standing = any(map(cue("standing-section").search, topic))
    return bool(dated) and not is_standing and not cue("boilerplate").match(entry.text)


def _tag_around(document: Document, block: Block) -> tuple[str, ...]:
    """`<always>` and `<when_reviewing>` part two lists as headings would. One around a heading says less than it."""
    heading = block.headings[-1].line if block.headings else -1
    pairs = (pair for pair in document.structure.pairs if not pair.is_marker and block.start in pair.lines)
    return tuple(pair.name for pair in pairs if pair.lines.start > heading)[:1]


def _leads_in(document: Document, block: Block) -> bool:
    """A line right above a list, with no full stop, says what the list is of."""
    line, below = document.bare[block.start], document.span(block.start + 1, block.start + 2)
    return bool(BULLET.match(below)) and not line.rstrip("*_ ").endswith((".", "!", "。"))


def _forms(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    """Returns the headings that the file has more than once. Each such section may be filled in for its own task."""
    counts = Counter(tuple(h.title for h in headings) for headings in {block.headings for block in blocks})
    return {titles for titles, count in counts.items() if count > 1}


def entries_of(
    document: Document, blocks: Sequence[Block], layout: str, tier: Tier, dates: DateReader
) -> Iterator[Entry]:
    label, mark, has_tags = "", None, 0 < len(document.structure.pairs) <= _MOST_PAIRS
    labels, forms = Counter[tuple[object, str]](), _forms(blocks)
    for block in _pieces(document, blocks, dates):
        # A document's title says nothing that tells one of its notes from another.
        below = [heading for heading in block.headings if heading.level > 1 or heading.line > 2]
        entry = place_entry(document, block, layout, tier, below, dates)
        if block.kind in ("item", "paragraph") and not entry.raw.lstrip().startswith(("|", "<", "@")):
            read_note(entry, dates)
        entry.topic += _tag_around(document, block) if has_tags else ()
        if forms and _BOLD_LABEL.match(entry.text) and tuple(h.title for h in block.headings) in forms:
            entry.tags |= {"record"}
        labels_a_list = block.kind == "paragraph" and (is_label(entry.text) or _leads_in(document, block))
        if block.kind == "item":
            # "For the API:" and "For the worker:" part two lists as headings would.
            entry.topic += (label,) if label else ()
            entry.tags |= {"step"} if entry.raw.lstrip()[0].isdigit() else set()
            if mark and mark.end == block.start:
                entry.start, entry.raw = mark.start, document.span(mark.start, block.end)
        else:
            # Each example in a section may have its own "What happens:".
            labels[block.headings, entry.text] += 1
            label = f"{entry.text} {labels[block.headings, entry.text]}" if labels_a_list else ""
        mark = block if block.kind == "comment" and entry.raw.startswith(_PROMOTION_MARK) else None
        if block.kind in ("item", "paragraph", "code") and len(entry.raw.strip()) > 1:
            if labels_a_list or not _says_something(entry.text):
                entry.kind, entry.text = "lines", entry.raw
            yield entry


def _hermes_entries(file: NativeFile, dates: DateReader) -> Iterator[Entry]:
    document = file.document
    cuts = [number for number, line in enumerate(document.bare) if line == ENTRY_SEPARATOR]
    for start, end in zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(document.lines)], strict=True):
        if document.span(start, end).strip():
            block = Block("paragraph", start, end, ())
            yield read_note(place_entry(document, block, file.files.layout, "durable", (), dates), dates)


def _log_entry(file: NativeFile, dates: DateReader) -> Iterator[Entry]:
    document = file.document
    if document.text.strip():
        entry = Entry.lines_of(document, 0, len(document.lines), file.files.layout)
        entry.kind, entry.tier, entry.fills_file = "file", "episodic", True
        entry.text, entry.tags = document.path, frozenset(tags_in(entry.raw))
        entry.ticked = False if re.search(r"(?m)^[ \t]*+[-*+] \[ \]", entry.raw) else None
        entry.inherited_date = dates.at(posixpath.basename(document.path)[:10])
        yield entry


def read_entries(file: NativeFile, dates: DateReader) -> list[Entry]:
    document, files = file.document, file.files
    if files.syntax in ("hermes", "log"):
        return list((_hermes_entries if files.syntax == "hermes" else _log_entry)(file, dates))
    # A rule or a preference is durable, whatever file it is in.
    tier = "durable" if file.front_matter.get("type") in ("user", "feedback") else files.tier
    entries = list(entries_of(document, document.blocks, files.layout, tier, dates))
    stamp = file.front_matter.get("modified") or next(filter(_LAST_UPDATED.match, document.bare), "")
    file.front_matter["dated"] = "yes" if dates.within(stamp) else ""
    for entry in entries:
        if file.is_index and file_links(entry.raw):
            entry.kind, entry.tier = "link", "other"
        elif entry.tier == "episodic" and not _is_log_entry(entry):
            entry.tier = "other"
    is_kept_whole = files.layout in REFERENCE_LAYOUTS or is_dated_file(file.path)
    return [entry.as_a(_Procedure) if is_kept_whole or _imports(entry) else entry for entry in entries]


def _imports(entry: Entry) -> bool:
    return any(claude_imports(entry.raw)) or any(gemini_imports(entry.raw))
