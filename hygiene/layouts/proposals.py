"""The parts of `MEMORY-STATE.md` that are ours: the stamp, and the marked lines under `## Hygiene proposals`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from hygiene.layouts.tiered import sections_of
from hygiene.markdown.blocks import PLACEHOLDER, Block, unformatted
from hygiene.markdown.dates import DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex

_TITLE = "Hygiene proposals"
_NOTHING = "_None yet._"
_MARKER = regex(r"<!--\s+hygiene:(p-[0-9a-f]{6,16}|auto|more|note)(\s+approved)?\s+-->")
# How each of our lines opens. A formatter may have wrapped it, so that its marker stands lines below.
_OPENING = regex(
    r"\s*+[-*+] *+(?:\\?\[.{0,3}?\\?\] *+)?(?:(?:\*\*|__)[\w-]+(?:\*\*|__)|Not counted|[\d,]+ more)"
)
_TICKED = regex(r"\s*+[-*+] ?\[ ?[xX✓✔] ?\]")
_STAMP = regex(r"(?i)^(\s*+(?:[-*+>] )?[*_]{0,2}Last hygiene[*_]{0,2}:[*_]{0,2}[ \t\xa0]*+)(.*)")


@dataclass(frozen=True)
class Box:
    proposal: str
    line: int
    ticked: bool
    shown_as_approved: bool


def marked(text: str, name: str, approved: bool = False) -> str:
    return f"{text} <!-- hygiene:{name}{' approved' * approved} -->"


def _body(document: Document) -> range | None:
    found = next(((heading, end) for kind, heading, end in sections_of(document) if kind == "hygiene"), None)
    if not found:
        return None
    return range(document.blocks_between(found[0].line, found[1])[0].end, found[1])


def _marked(document: Document) -> Iterator[tuple[range, re.Match[str]]]:
    """The lines of each item of ours, and its marker in the text of its block."""
    body = _body(document)
    for block in document.blocks_between(body.start, body.stop) if body else ():
        text, free = document.span(block.start, block.end), block.start
        for marker in _MARKER.finditer(text):
            first, last = (block.start + text.count("\n", 0, end) for end in marker.span())
            above = (n for n in range(first, free - 1, -1) if _OPENING.match(document.bare[n]))
            if last >= free:
                yield range(max(free, next(above, first)), last + 1), marker
            free = last + 1


def boxes(document: Document) -> list[Box]:
    found = ((lines.start, marker) for lines, marker in _marked(document) if marker[1].startswith("p-"))
    return [Box(m[1], line, bool(_TICKED.match(document.bare[line])), bool(m[2])) for line, m in found]


def stray_notes(document: Document) -> list[Block]:
    body, ours = _body(document), {lines.start for lines, _ in _marked(document)}
    blocks = document.blocks_between(body.start, body.stop) if body else []
    return [block for block in blocks if block.kind == "item" and block.start not in ours]


def _with_empty_section(document: Document) -> Document:
    """Never last in a tiered file, where it would catch the notes that agents append."""
    sections = sections_of(document)
    later = [heading for kind, heading, _ in sections if kind in ("noise", "open") and heading.level > 1]
    before = next(iter(later), sections[-1][1] if sections else None)
    lines = list(document.lines)
    if before:
        lines[before.line : before.line] = document.terminated(
            f"{'#' * before.level} {_TITLE}\n\n{_NOTHING}\n"
        )
    else:
        lines += document.terminated(f"\n## {_TITLE}\n\n{_NOTHING}")
    return document.with_lines(lines)


def with_proposals(document: Document, proposals: Sequence[str]) -> Document:
    """Only marked lines are rewritten. What someone typed after a marker gets a line of its own."""
    if proposals and _body(document) is None:
        document = _with_empty_section(document)
    if (body := _body(document)) is None:
        return document
    kept: list[str] = []
    place = None
    marked_items = list(_marked(document))
    typed_after = {lines[-1]: m.string[m.end() :].partition("\n")[0].strip() for lines, m in marked_items}
    ours = {number for lines, _ in marked_items for number in lines}
    for number in body:
        line = document.bare[number]
        if number in ours:
            place = len(kept) if place is None else place
            kept += document.terminated(typed_after[number]) if typed_after.get(number) else []
        elif place is None and proposals and PLACEHOLDER.match(line):
            place = len(kept)
        else:
            kept.append(document.lines[number])
    if place is None:
        if not proposals:
            return document
        place, kept = 1, [document.eol, *kept] if kept and not kept[0].strip() else [document.eol] * 2 + kept
    text = "\n".join(proposals) or ("" if any(line.strip() for line in kept) else _NOTHING)
    if text:
        text = text.encode(document.encoding, "xmlcharrefreplace").decode(document.encoding)
        kept[place:place] = document.terminated(text)
    lines = [*document.lines[: body.start], *kept, *document.lines[body.stop :]]
    # What a formatter has made of the same lines is left alone.
    unchanged = unformatted("".join(kept)) == unformatted(document.span(body.start, body.stop))
    unchanged = unchanged and not any(typed_after.values())
    return document if unchanged else document.with_lines(lines)


def _stamp_line(document: Document) -> tuple[int, re.Match[str]] | None:
    first_section = min(
        (heading.line for _, heading, _ in sections_of(document) if heading.level > 1), default=None
    )
    for block in document.blocks:
        in_preamble = first_section is None or block.start < first_section
        if block.kind == "paragraph" or (in_preamble and block.kind in ("item", "heading")):
            for number in range(block.start, block.end):
                if match := _STAMP.match(document.bare[number]):
                    return number, match
    return None


def stamped_date(document: Document, now: datetime) -> datetime | None:
    found = _stamp_line(document)
    dated = DateReader().at(found[1][2]) if found else None
    return dated.ages_from if dated and not dated.fault(now) else None


def with_stamp(document: Document, today: date) -> Document:
    if not (found := _stamp_line(document)):
        return document
    number, match = found
    old = DateReader().at(match[2])
    never = re.match(r"(?i)[_*`]?never[_*`]?|[-—](?!\S)|$", match[2])
    rest = match[2][len(old.text) :] if old else match[2][never.end() :] if never else " " + match[2]
    label = match[1] if match[1][-1].isspace() else match[1] + " "
    lines = list(document.lines)
    lines[number] = f"{label}{today}{rest}" + lines[number][len(document.bare[number]) :]
    return document.with_lines(lines)


def new_proposals_file(document: Document) -> Document:
    text = f"# Memory hygiene\n\nLast hygiene: never\n\n## {_TITLE}\n\n{_NOTHING}"
    return document.with_lines(document.terminated(text))
