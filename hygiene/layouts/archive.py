"""`memory-archive/`: entries word for word by quarter, and an index with a line for each."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from hygiene.files.workspace import Workspace
from hygiene.layouts.facts import is_fact, read_fact
from hygiene.layouts.notes import read_note
from hygiene.markdown.dates import DateReader, quarter
from hygiene.markdown.document import Document
from hygiene.markdown.escape import escape_markdown, unescape_markdown
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import excerpt, one_line
from hygiene.model.edits import Archive, Insert, Spot
from hygiene.model.entries import Entry

_FORMAT = "<!-- hygiene:format 1 -->"
_HEAD = regex(r"## (\d{4}-\d\d-\d\d) ([a-z-]++) (.+)")
_SOURCE = regex(r"From (.*?): (.*)")
_INDEX_LINE = regex(r"[-*+] [^|]++\| \d{4}-\d\d-\d\d \|")
_INDEX_HEADER = (
    f"# Archive index\n\n{_FORMAT}\n\n"
    "One line an entry: id, date archived, operation, first words, file.\n"
    "`hygiene restore ID` brings one back.\n"
)


def end_of(document: Document, header: str, *lead: str) -> Spot:
    return Spot(document.path, len(document.lines), (*([] if document.lines else [header]), *lead))


def archive_inserts(
    workspace: Workspace, folder: str, entry: Entry, to: Archive, op: str, today: date
) -> list[Insert]:
    name = f"{quarter(today)}.md"
    book, index = workspace.documents([f"{folder}/{name}", f"{folder}/INDEX.md"])
    origin = escape_markdown(" > ".join(map(mask, (entry.file, *entry.headings[-1:]))))
    label = escape_markdown(entry.id)
    block = f"\n## {today} {op} {label}\n\nFrom {origin}: {escape_markdown(to.reason)}\n\n{entry.raw}"
    # Brackets and underscores stay as they are, so that the line can be found with grep.
    words = one_line(excerpt(entry.text or entry.raw, 100)).replace("<", "&lt;").replace("](", "]\\(")
    return [
        Insert(block, end_of(book, f"# Memory archive, {quarter(today)}\n\n{_FORMAT}")),
        Insert(f"- {one_line(entry.id)} | {today} | {op} | {words} | {name}", end_of(index, _INDEX_HEADER)),
    ]


class Archived(NamedTuple):
    entry: Entry
    """With its place in the archive, and the id that `restore` knows it by."""
    day: date | None
    op: str
    origin: str
    reason: str


def item_starts(document: Document) -> list[int]:
    """The first line of each archived entry in a quarter's file, or of each line of the index."""
    lines = document.bare
    heads = (n for n, line in enumerate(lines) if line.startswith("## ") and _HEAD.match(line))
    starts = [n for n in heads if any(_SOURCE.match(line) for line in lines[n + 1 : n + 3])]
    if starts:
        return [n - 1 if n and not lines[n - 1].strip() else n for n in starts]
    return [n for n, line in enumerate(lines) if _INDEX_LINE.match(line)]


def is_archive(document: Document) -> bool:
    return _FORMAT in document.bare[:3] and document.bare[0].startswith(
        ("# Memory archive", "# Archive index")
    )


def read_book(book: Document, dates: DateReader) -> Iterator[Archived]:
    """An archived section has headings of its own, so ours are known by their form."""
    lines = book.bare
    heads = [
        (n, match) for n, line in enumerate(lines) if line.startswith("## ") and (match := _HEAD.match(line))
    ]
    for (start, head), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=False):
        filled = [n for n in range(start + 1, end) if lines[n].strip()]
        if len(filled) < 2 or not (source := _SOURCE.match(lines[filled[0]])):
            continue
        first, end = filled[1], filled[-1] + 1
        entry = Entry(book.path, first, end, book.span(first, end), "", private=book.private)
        (read_fact if is_fact(entry.raw) else read_note)(entry, dates)
        entry.id = unescape_markdown(head[3].strip())
        dated = dates.at(head[1])
        origin, reason = map(unescape_markdown, source.groups())
        yield Archived(entry, dated.day if dated else None, head[2], origin, reason)


def books_in(workspace: Workspace, folder: str) -> list[str]:
    """Oldest first."""
    return sorted(path for path in workspace.markdown_in(folder) if not path.endswith("/INDEX.md"))
