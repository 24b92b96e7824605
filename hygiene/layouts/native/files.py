"""One file that an agent keeps."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from hygiene.config.agents import Files, When
from hygiene.layouts.reach import Reach
from hygiene.markdown.cues import cue
from hygiene.markdown.document import Document
from hygiene.markdown.imports import claude_imports, gemini_imports
from hygiene.markdown.patterns import regex
from hygiene.model.entries import Entry

_FIELD = regex(
    r"\s*+(name|description|type|status|modified|paths|globs|alwaysApply|applyTo|trigger|inclusion):(.*)"
)
PAGE = regex(r"(?<![\w./-])[\w./-]{1,200}\.md\b")
_WIDEST_FIRST: tuple[When, ...] = ("always", "scope", "on demand")
_READERS = {"claude": claude_imports, "gemini": gemini_imports}


def front_matter_fields(document: Document) -> dict[str, str]:
    """Line by line, since it is often not valid YAML. A list comes as its items with commas between."""
    blocks = document.blocks[:1] if document.span(0, 1).rstrip() == "---" else []
    lines = document.bare[1 : blocks[0].end - 1] if blocks and blocks[0].kind == "front-matter" else []
    fields: dict[str, str] = {}
    items: list[str] = []
    for line in reversed(lines):
        if line.lstrip().startswith("- "):
            items.append(line.lstrip("- ").strip("\"' "))
        elif line.strip() and not line.lstrip().startswith("#"):
            if match := _FIELD.match(line):
                value = match[2].strip()
                if match[1] not in ("name", "description"):
                    value = value.partition(" #")[0].strip("[] ").removesuffix("null")
                fields[match[1]] = value.strip("\"'") or ", ".join(reversed(items))
            items = []
    return fields


@dataclass(eq=False)
class NativeFile:
    document: Document
    files: Files
    """How it is read."""
    reaches: list[Reach] = field(default_factory=list)
    """Empty where no agent loads it."""
    front_matter: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def folder(self) -> str:
        return min((reach.where for reach in self.reaches), key=len, default="")

    @property
    def when(self) -> When:
        return next((when for when in _WIDEST_FIRST if any(r.when == when for r in self.reaches)), "never")

    @property
    def on_demand(self) -> bool:
        return self.when == "on demand"

    @property
    def is_index(self) -> bool:
        """An index, or what was spilled from one."""
        return self.files.syntax == "index"

    def entries_between(self, start: int, end: int) -> list[Entry]:
        first, last = (bisect_left(self.entries, line, key=lambda e: e.start) for line in (start, end))
        return self.entries[first:last]

    def as_entry(self) -> Entry:
        """Stands for the file itself, in a finding that is about none of its lines."""
        return Entry.lines_of(self.document, 0, 0, self.files.layout)


def is_prose(path: str) -> bool:
    """Any other file that is imported costs tokens, but is no memory."""
    return path.lower().endswith((".md", ".mdc", ".markdown", ".txt"))


def imports_in(document: Document, agent: str) -> Iterator[tuple[int, str]]:
    """Yields the line and the path of each import that the agent follows inside the project."""
    if "@" not in document.text:
        return
    first = document.blocks[0]
    start = first.end if first.kind == "front-matter" else 0
    for line, name in _READERS[agent](document.span(start, len(document.lines))):
        if name and not name.startswith(("~", "/")):
            yield start + line, posixpath.normpath(posixpath.join(posixpath.dirname(document.path), name))


def pages_to_read(document: Document) -> Iterator[str]:
    """Yields each path that the document may mean where it sends its reader to a page about today."""
    for block in document.blocks:
        text = document.span(block.start, block.end)
        if block.kind == "code" or ".md" not in text:
            continue
        if not cue("sends-the-reader").search(" ".join([text, *(h.title for h in block.headings[-1:])])):
            continue
        for name in (name for name in PAGE.findall(text) if not cue("dated-page").search(name)):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(document.path), name))
            yield posixpath.normpath(name)
