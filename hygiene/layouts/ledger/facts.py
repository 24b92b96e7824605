"""Where each fact of a file begins and ends. As a rule it is a top-level bullet that ends in a footer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hygiene.layouts.archive import Archived
from hygiene.layouts.ledger.footers import NAME, Footer, footers_in, split_footer
from hygiene.layouts.notes import place_entry, read_note, tags_in
from hygiene.markdown.blocks import BULLET, Block
from hygiene.markdown.dates import DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.links import without_links
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest, excerpt
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding

BAD_FOOTER = Code(
    "bad-footer",
    "The footer of a ledger fact is malformed.",
    Cost("trust", 5, 10, "mend the footer"),
    "error",
    guards=("frozen",),
)

# Any mark but a tick, such as `[~]` for work in progress, leaves a thread open.
_BOX = regex(r"\[ ?([xX✓✔]|[~/?!>\xa0-]?) ?\](?![(\[])\s*")


class Fact(NamedTuple):
    entry: Entry
    doubt: str
    """Why it is not clear what the footer covers, if so."""
    problem: Finding | None


class LedgerEntry(Entry):
    __slots__ = ()
    is_whole = is_named_in_logs = True

    @property
    def body(self) -> str:
        return split_footer(self.raw)[0]

    def with_body(self, body: str) -> str:
        return f"{body}\n{split_footer(self.raw)[1]}"

    def marks_of_supersession(self, successor: str) -> Mapping[str, str]:
        # Unmarked, the next log that names it would bring it back.
        return {"tier": "superseded", "superseded-by": successor} if self.own_id else {}

    @property
    def is_superseded(self) -> bool:
        return self.fields.get("tier") == "superseded"


def is_invariant(entry: Entry) -> bool:
    return any("architectural invariant" in title.lower() for title in entry.headings)


def _entry(document: Document, block: Block, start: int, end: int, footer: Footer) -> Entry:
    lines = document.bare[start:end]
    line = lines[footer.line - start]
    lines[footer.line - start] = line[: footer.start] + line[footer.end :]
    text = "\n".join(lines).strip()
    bullet = BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    box = _BOX.match(text) if bullet else None
    entry = LedgerEntry(document.path, start, end, document.span(start, end), NAME)
    entry.kind = "thread" if box else "fact"
    entry.text, entry.ticked = (text[box.end() :], box[1] in ("x", "X", "✓", "✔")) if box else (text, None)
    entry.own_id, entry.fields, entry.private = footer.fields.get("id", ""), footer.fields, document.private
    entry.headings = tuple(heading.title for heading in block.headings)
    tags = re.findall(r"[\w-]+", footer.fields.get("tags", "").lower())
    entry.tags = frozenset((*tags_in(entry.text), *tags))
    tier = footer.fields.get("tier", "").lower()
    entry.tier = "durable" if tier == "core" or (is_invariant(entry) and tier != "superseded") else "ledger"
    entry.fingerprint = digest(entry.own_id, str(entry.ticked), entry.text)
    return entry


def _problem(entry: Entry, footer: Footer) -> Finding | None:
    if not footer.fault:
        return None
    message = f"The footer of {entry.label} is malformed: {footer.fault}. The fact is left alone."
    return Finding(BAD_FOOTER, message, entry.file, footer.line + 1, [entry])


def _beginning(block: Block, footerless: list[Block]) -> tuple[int, str]:
    """Where the text under a block's first footer begins, given the footerless blocks before it."""
    first = block
    if block.kind == "comment" and footerless:
        items = [earlier for earlier in footerless if earlier.kind == "item"]
        first = items[-1] if items else footerless[-1]
        if first is not footerless[-1]:
            return first.start, "it is not one bullet of its own"
        footerless = footerless[:-1]
    if first.kind != "item":
        return first.start, "it is not one bullet of its own"
    covers_more = footerless and footerless[-1].kind == "item" and footerless[-1].end == first.start
    return first.start, "its footer may also cover the bullets above it" if covers_more else ""


def _facts(document: Document) -> Iterator[Fact]:
    footerless: list[Block] = []
    for block in document.blocks if "<!--" in document.text else ():
        is_text = block.kind not in ("code", "front-matter")
        footers = footers_in(document.bare, block.start, block.end) if is_text else []
        # In a file's quoted preamble, `created: YYYY-MM-DD` is a sample and no fault.
        footers = [f for f in footers if not (f.fault and document.bare[f.line].startswith(">"))]
        if not footers:
            if block.kind in ("heading", "other", "front-matter"):
                footerless = []
            else:
                footerless.append(block)
            continue
        start, doubt = _beginning(block, footerless)
        doubt = "it is not one bullet of its own" if len(footers) > 1 else doubt
        for footer in footers:
            # A comment that was left open runs on into whatever follows.
            whole = footer is footers[-1] and not (footer.fault and block.kind == "comment")
            end = block.end if whole else footer.line + 1
            entry = _entry(document, block, start, end, footer)
            yield Fact(entry, doubt, _problem(entry, footer))
            start = end
        footerless = []


def _as_whole_file(document: Document, fact: Fact) -> Fact:
    """A thread that has a file to itself takes the title and the notes around its bullet along."""
    entry = fact.entry
    boxes = (BULLET.sub("", document.bare[b.start], 1) for b in document.blocks if b.kind == "item")
    is_clear = entry.kind == "thread" and sum(bool(_BOX.match(text)) for text in boxes) == 1
    entry.start, entry.end, entry.raw, entry.fills_file = 0, len(document.lines), document.text, True
    return fact._replace(doubt="" if is_clear else "no one tick box in its file says that it is closed")


# A plan reads the memory again after every round, and most files are then as they were.
_read: WeakKeyDictionary[Document, list[Fact]] = WeakKeyDictionary()


def read_facts(document: Document, *, thread_file: bool = False) -> list[Fact]:
    if document not in _read:
        facts = list(_facts(document))
        _read[document] = [_as_whole_file(document, facts[0])] if thread_file and len(facts) == 1 else facts
    return _read[document]


def _opening(entry: Entry) -> str:
    """On one line, and with links as their words."""
    return without_links(" ".join(entry.text[:4000].split()))


def status_and_title(entry: Entry) -> tuple[str, str]:
    """Facts open with a bold title, and threads put their status in brackets before it."""
    text = _opening(entry)
    status = re.match(r"\((?>(?:[^()]|\([^()]{0,300}\)){0,1500})\)", text)
    rest = text[status.end() :].lstrip() if status else text
    title = re.match(r"\*\*(.{8,600}?)\*\*", rest)
    return (status[0][1:-1].replace("**", "") if status and title else ""), title[1] if title else ""


def summary_of(entry: Entry) -> str:
    title = status_and_title(entry)[1]
    return excerpt((title if len(title) > 24 else _opening(entry)).replace("**", "").replace("<!--", ""), 100)


def _reason(entry: Entry, index: Document) -> str:
    """A line of the index reads `- id — summary — reason — file`."""
    rows = (line.split(" — ") for line in index.bare if entry.own_id and entry.own_id in line)
    listed = next((row[-2] for row in rows if len(row) > 3 and row[0].strip("-*` ") == entry.own_id), "")
    return listed or next(iter(entry.headings[1:2]), "archived")


def archived_in(book: Document, facts: Sequence[Entry], index: Document) -> Iterator[Archived]:
    dates, own = DateReader(), [fact for fact in facts if fact.file == book.path]
    covered = {line for fact in own for line in range(fact.start, fact.end)}
    for block in (block for block in book.blocks if block.kind == "item" and block.start not in covered):
        entry = read_note(place_entry(book, block, "", "other", (), dates), dates)
        title = "".join(entry.headings[-1:])
        _, is_earlier_text, name = title.partition("Earlier text of ")
        own.append(replace(entry, id=name if is_earlier_text else ""))
    for entry in own:
        day = next((dated.day for title in entry.headings if (dated := dates.within(title))), None)
        yield Archived(entry, day, "", "".join(entry.headings[-1:]), _reason(entry, index))
