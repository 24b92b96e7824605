"""The top-level blocks of a Markdown file, as spans of lines.

This agrees with CommonMark on well-formed files, and a test compares the two. It parts from it
where CommonMark would make us move the wrong lines: a fence or comment that is never closed hides
nothing, code pasted under a bullet belongs to that bullet, an indented list is still a list, a
dated line starts a note even without its bullet, and a tag on a line of its own belongs to no note.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hygiene.markdown.fences import FENCE, closes
from hygiene.markdown.patterns import regex

BULLET = regex(r"^([ \t\xa0]*+)(?:[-*+•‣◦–]|\d{1,9}[.)])(?:[ \t\xa0]+|$)")
PLACEHOLDER = regex(r"(?i)\s*+(?:[-*+] )?[_*(]{0,3}(?:none|nothing|empty)(?: yet)?\.?[_*)]{0,3}\.?\s*$")
CONFLICT_LINE = regex(r"(?:<{7}|>{7})(?: |$)")
ENTRY_SEPARATOR = "§"  # Hermes puts it on a line between two entries.
_LIST_MARK = regex(r"(?m)^[ \t]*+(?:[-*+•]|\d{1,9}[.)])(?=\s|$)|^§\r?$")
_RUN_OF_DASHES = regex("-{3,}")
_STYLE = dict.fromkeys(map(ord, " \t\r\n*_\\"))
_HEADING = regex(r" {0,3}(#{1,6})(?:[ \t\xa0]+|$|(?<=##)(?=[^\W\d]))(.*)")
_UNDERLINE = regex(r" {0,3}(?:={3,}|-{3,})\s*$")
_RULE = regex(r" {0,3}([-*_])(?>(?: ?\1){2,})\s*$")
_LONE_TAG = regex(r"</?[A-Za-z][\w-]{0,60}(?: [^<>]{0,300})?>\s*$")
_BARE_NOTE = regex(r"-?\d{4}-\d\d-\d\d\S{0,20} \[(?:observed|decided|hypothesis)\]")
_ENDS_ITEM = regex(r"<!--|[|>]|</?(?:details|div|table)\b|={7}$|\|{7}|Last (?:hygiene|recall)")

Kind = Literal["front-matter", "heading", "item", "paragraph", "code", "comment", "other"]


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    title: str
    line: int


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    start: int
    end: int
    headings: tuple[Heading, ...]
    """The headings that it stands under, outermost first. A heading stands under itself."""


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t\xa0"))]


def width_of(line: str) -> int:
    return len(indent_of(line).expandtabs(4))


def heading_level(line: str) -> int:
    match = _HEADING.match(line)
    return len(match[1]) if match else 0


def is_label(text: str) -> bool:
    """A line that names the list below it, though it is no heading."""
    return text.rstrip("*_ ").endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*]+\*\*", text))


def reindent(text: str, indent: str) -> str:
    """Shifts a block so that its first line starts with `indent`."""
    old = indent_of(text)
    if old == indent:
        return text
    return "\n".join(indent + line.removeprefix(old) if line else "" for line in text.split("\n"))


class _Scanner:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.headings: tuple[Heading, ...] = ()
        # Remembering what never closes keeps the scan linear.
        self.unclosed_fences: dict[str, int] = {}
        self.last_comment_end = max((n for n, line in enumerate(lines) if "-->" in line), default=-1)

    def blocks(self) -> list[Block]:
        position = self._front_matter_end()
        found = [Block("front-matter", 0, position, ())] if position else []
        while position < len(self.lines):
            if not self.lines[position].strip():
                position += 1
                continue
            kind, end = self._block(position)
            found.append(Block(kind, position, end, self.headings))
            position = end
        return found

    def _front_matter_end(self) -> int:
        lines = self.lines
        if len(lines) < 3 or lines[0].rstrip() != "---" or not re.match(r"[\w\"'-]+ *:|# ", lines[1]):
            return 0
        for number in range(1, len(lines)):
            if lines[number].rstrip() in ("---", "..."):
                return number + 1
            if lines[number].startswith("## "):
                break
        return 0

    def _block(self, start: int) -> tuple[Kind, int]:
        line = self.lines[start]
        if match := _HEADING.match(line):
            self._enter(len(match[1]), match[2].strip().rstrip("#").rstrip() or match[2], start)
            return "heading", start + 1
        if _RULE.match(line) or PLACEHOLDER.match(line) or CONFLICT_LINE.match(line) or _LONE_TAG.match(line):
            return "other", start + 1
        if BULLET.match(line) or _BARE_NOTE.match(line):
            return "item", self._item_end(start)
        if end := self._fence_end(start):
            return "code", end
        if line.lstrip().startswith("<!--"):
            closing = (n for n in range(start, self.last_comment_end + 1) if "-->" in self.lines[n])
            return "comment", next(closing, start) + 1
        if start + 1 < len(self.lines) and _UNDERLINE.match(self.lines[start + 1]):
            self._enter(1 if "=" in self.lines[start + 1] else 2, line.strip(), start)
            return "heading", start + 2
        end = start + 1
        while end < len(self.lines) and self.lines[end].strip() and not self._interrupts(self.lines[end]):
            end += 1
        return "paragraph", end

    def _enter(self, level: int, title: str, line: int) -> None:
        self.headings = (*(h for h in self.headings if h.level < level), Heading(level, title, line))

    @staticmethod
    def _interrupts(line: str) -> bool:
        starts = (BULLET, _HEADING, FENCE, _RULE, _BARE_NOTE, CONFLICT_LINE, _LONE_TAG)
        if line.startswith("<!--") or any(pattern.match(line) for pattern in starts):
            return True
        return line[0] in "_*(" and bool(PLACEHOLDER.match(line))

    def _fence_end(self, start: int, item_width: int | None = None) -> int:
        """The line after the closing fence, or 0. A fence inside an item cannot outlast the item."""
        opening = FENCE.match(self.lines[start])
        if not opening:
            return 0
        mark, length = opening[2][0], len(opening[2])
        if item_width is None and length >= self.unclosed_fences.get(mark, length + 1):
            return 0
        for number in range(start + 1, len(self.lines)):
            line = self.lines[number]
            if closes(opening[2], line):
                return number + 1
            if item_width is not None and width_of(line) < item_width + 2:
                if BULLET.match(line) or heading_level(line) > 1 or _BARE_NOTE.match(line):
                    return 0
        if item_width is None:
            self.unclosed_fences[mark] = length
        return 0

    def _item_end(self, start: int) -> int:
        lines, width = self.lines, width_of(self.lines[start])
        end = position = start + 1
        fences_close, after_text = True, True
        while position < len(lines):
            line = lines[position]
            if not line.strip():
                position += 1
                continue
            nested, adjacent = width_of(line) >= width + 2, position == end
            if FENCE.match(line) and (nested or adjacent or lines[end - 1].rstrip().endswith(":")):
                closed = self._fence_end(position, width if nested else None) if fences_close else 0
                fences_close, after_text = bool(closed), False
                position = closed or position + 1
            elif nested or (
                adjacent and after_text and not self._interrupts(line) and not _ENDS_ITEM.match(line)
            ):
                after_text = not line.rstrip().endswith("-->")
                position += 1
            else:
                break
            end = position
        return end


def scan(lines: Sequence[str]) -> list[Block]:
    return _Scanner(lines).blocks()


def unformatted(text: str) -> str:
    """What no formatter changes: the text without its bullets, spacing, emphasis and escapes.

    Stored records hold hashes of this, so the recipe can never change.
    """
    return _RUN_OF_DASHES.sub("--", _LIST_MARK.sub("", text).translate(_STYLE)).replace("~~~", "```")


def is_gap(line: str) -> bool:
    """A line that only parts two entries."""
    return not line.strip() or line == ENTRY_SEPARATOR
