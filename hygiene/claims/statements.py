"""Cuts the memory into what a reader judges: a heading, a bullet, a paragraph, a row of a table, or a fence."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from hygiene.markdown.blocks import heading_level, is_label, unformatted
from hygiene.markdown.dates import is_dated_file
from hygiene.markdown.patterns import regex
from hygiene.markdown.pieces import TABLE_RULE, Shape, pieces
from hygiene.markdown.words import digest
from hygiene.model.entries import Entry, short_ids

_ONLY_SYNTAX = regex(r"\W*+(?:end|else|pass|fi|done|try|break|return(?: nil| None| err)?|(?<=</)\w++)\W*+$")
_WORD = regex(r"\w")


@dataclass(eq=False, slots=True)
class Statement:
    entry: Entry
    start: int
    end: int
    """Lines of its entry, from 0."""
    text: str
    shape: Shape
    lead: str = ""
    """A table's header, or the label above a list."""
    key: str = ""
    id: str = ""
    section: tuple[str, int] = ("", 0)
    """Its file, and the line of the heading that it is or stands under."""

    @property
    def line(self) -> int:
        return self.entry.line + self.start

    @property
    def end_line(self) -> int:
        return self.entry.start + self.end

    @property
    def places(self) -> Iterator[tuple[str, int]]:
        return ((self.entry.file, line) for line in range(self.line, self.end_line + 1))


def key_of(file: str, text: str, copy: int = 1) -> str:
    """A formatter leaves it the same."""
    return digest(file, unformatted(text), str(copy))


def _is_history(entry: Entry) -> bool:
    """A log tells of its own day, and a working note expires. An open task and a decision outlast their tier."""
    stays = entry.ticked is False or entry.leading_word in ("todo", "fixme") or entry.confidence == "decided"
    if (entry.is_short_lived and not stays) or entry.kind == "file" or entry.ticked:
        return True
    return not entry.active or entry.is_superseded or is_dated_file(entry.file)


def _in_entry(entry: Entry, label: str) -> Iterator[Statement]:
    if entry.is_fact:
        yield Statement(entry, 0, entry.end - entry.start, entry.text, "fact")
        return
    lines = entry.body.split("\n")
    header = next((a for a, b in pairwise(lines) if "|" in b and TABLE_RULE.match(b)), "")
    for start, end, shape in pieces(lines):
        text = "\n".join(lines[start:end])
        if _WORD.search(text.partition("\n")[2] if shape == "fence" else text):
            yield Statement(entry, start, end, text, shape, header if shape == "table row" else label)


def _is_bare_label(text: str) -> bool:
    return is_label(text) and len(text.split()) < 7


def _rows_of(fence: Statement) -> Iterator[Statement]:
    for number, line in enumerate(fence.text.split("\n")[1:-1], fence.start + 1):
        if _WORD.search(line) and not _ONLY_SYNTAX.match(line):
            yield replace(fence, start=number, end=number + 1, text=line, shape="fence row")


def statements_of(entries: Iterable[Entry], judged: Container[str] = ()) -> list[Statement]:
    """`entries` include the headings. A fence is judged by its rows where `judged` has the key of one of them."""
    found: list[Statement] = []
    copies: Counter[str] = Counter()
    firsts: dict[Statement, str] = {}

    def keyed(statement: Statement) -> Statement:
        # A heading has a count of its own, so that it takes no stored key from a comment in a fence.
        file = statement.entry.file + ("#" if statement.shape == "heading" else "")
        copies[first := key_of(file, statement.text)] += 1
        statement.key = first if copies[first] == 1 else key_of(file, statement.text, copies[first])
        firsts[statement] = first
        return statement

    label, place = "", None
    for entry in (entry for entry in entries if not (entry.generated or _is_history(entry))):
        if entry.kind == "heading":
            # A document's title stands over no section, and says something only if it has code or a number.
            is_title = heading_level(entry.raw) == 1 and (not place or place[0] != entry.file)
            if not is_title or re.search(r"[`\d]", entry.raw):
                found.append(keyed(Statement(entry, 0, entry.end - entry.start, entry.raw, "heading")))
            continue
        label, place = label if place == (entry.file, entry.headings) else "", (entry.file, entry.headings)
        for statement in _in_entry(entry, label):
            if statement.shape == "paragraph":
                statement.lead, label = "", statement.text if _is_bare_label(statement.text) else ""
            rows = list(map(keyed, _rows_of(statement))) if statement.shape == "fence" else []
            found += rows if any(row.key in judged for row in rows) else [keyed(statement)]
    # When one of several equal lines changes, the next takes its number, and must not take its verdict too.
    for statement in found:
        if (count := copies[firsts[statement]]) > 1 and statement.key not in judged:
            statement.key = digest(statement.key, str(count))
    ids = short_ids("s-", (statement.key for statement in found))
    section = ("", 0)
    for statement in found:
        if statement.shape == "heading" or statement.entry.file != section[0]:
            section = statement.entry.file, statement.line
        statement.id, statement.section = ids[statement.key], section
    return found
