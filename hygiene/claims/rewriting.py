"""A reader's new words for a statement. They take its place and its shape, and can forge nothing."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile

from hygiene.claims.statements import Statement
from hygiene.layouts.facts import reworded
from hygiene.markdown.blocks import BULLET, CONFLICT_LINE, heading_level, indent_of, reindent, unformatted
from hygiene.markdown.document import Document
from hygiene.markdown.fences import FENCE
from hygiene.markdown.links import DEFINITION
from hygiene.markdown.patterns import regex
from hygiene.markdown.pieces import pieces
from hygiene.markdown.secrets import MASK, find_secrets
from hygiene.markdown.spans import CODE_SPAN
from hygiene.markdown.words import digest, printable
from hygiene.model.entries import Entry

_MOST_ADDED_CHARACTERS = 1000
_REPEATABLE = ("bullet", "table row")
_STEP = regex(r"^([ \t]*+)(\d{1,9})(?=[.)]\s)")
_OPENS_A_BLOCK = regex(r"\s*+(?:[-=*_ ]{3,}$|§$|\|{7}|Last (?:hygiene|recall))")
# What agents, browsers or we ourselves would act on.
_MARKS = {
    "an HTML comment": regex(r"<!--|-->"),
    "an HTML tag": regex(r"</?[A-Za-z][\w-]*+(?=[\s/>])"),
    "a tag or a field": regex(
        r"(?im)\[(?:pin(?:ned)?|decided|observed|hypothesis|digest|record|(?:id|ttl) ?[:=][^\]]*+)\]"
        r"|\((?:evidence|owner|as_of|also seen):|^[ \t]*+(?:- )?(?:id|owner|status|evidence|as_of|supersedes):"
    ),
}


def fitted(statement: Statement, text: str) -> str:
    """With the bullet and the indentation of the old one, which a reader may leave out or add."""
    text, old = text.replace("\r\n", "\n").strip("\n").rstrip(), statement.text
    text = text.removeprefix(f"{statement.id} ")
    if statement.shape == "fact":
        return re.sub(r"\A\s*+(?:[-*+] )?(?:fact: )?", "", text)
    if statement.shape == "heading" and heading_level(old):
        return f"{'#' * heading_level(old)} {text.lstrip('# ')}"
    if statement.shape == "fence" and not FENCE.match(text.partition("\n")[0]):
        return "\n".join([old.partition("\n")[0], text, old.rpartition("\n")[2]])
    if statement.shape == "fence" and not text.partition("\n")[0].strip("`~ "):
        text = text.replace("\n", old.partition("\n")[0].lstrip("`~ ") + "\n", 1)
    if statement.shape == "paragraph" and old.startswith("> ") and not text.startswith(">"):
        return textwrap.indent(text, "> ")
    if statement.shape == "bullet" and (bullet := BULLET.match(old)):
        first, *rest = BULLET.sub("", text.lstrip(), count=1).split("\n")
        hanging = " " * len(bullet[0])
        shift = "" if indent_of(text) else indent_of(old)
        rest = [
            shift + row if BULLET.match(row) else row if indent_of(row) or not row else hanging + row
            for row in rest
        ]
        return "\n".join([bullet[0] + first, *rest])
    return reindent(text, indent_of(old)) if not indent_of(text) else text


def _cells(row: str) -> int:
    return len(re.findall(r"(?<!\\)\|", row))


def _forged(statement: Statement, text: str) -> str:
    lines = text.split("\n")
    if any(map(CONFLICT_LINE.match, lines)) or (statement.shape != "fence" and any(map(FENCE.match, lines))):
        return "a code fence or a conflict marker"
    if statement.shape in ("fence row", "heading") and len(lines) != statement.end - statement.start:
        return "another line"
    if statement.shape not in ("fence", "fence row", "heading"):
        contents = (BULLET.sub("", line).lstrip(" >") for line in lines)
        if any(map(heading_level, contents)) or any(map(_OPENS_A_BLOCK.match, lines)):
            return "a heading or a divider"
    shape = "paragraph" if statement.shape == "fact" else statement.shape
    found = list(pieces(lines))
    is_all_alike = sum(end - start for start, end, kind in found if kind == shape) == len(lines)
    # A second item would come between a fact and its footer.
    may_repeat = shape in _REPEATABLE and (statement.start or not statement.entry.is_whole)
    if shape not in ("fence row", "heading") and not (is_all_alike and (may_repeat or not found[1:])):
        return f"something other than one {statement.shape}"
    if shape in ("fence", "fence row"):
        return "an HTML comment" if text.count("<!--") > statement.text.count("<!--") else ""
    if shape == "table row" and any(_cells(line) != _cells(statement.text) for line in lines):
        return "another number of columns"
    old, new = (CODE_SPAN.sub("", side) for side in (statement.text, text))
    for name, mark in _MARKS.items():
        before, after = mark.findall(old), mark.findall(new)
        if len(after) > len(before) or (name == "an HTML comment" and after != before):
            return name
    comments = (re.findall(r"(?m)<!--.*?(?:-->|$)", side) for side in (statement.text, text))
    return "an HTML comment" if next(comments) != next(comments) else ""


def _dropped(statement: Statement, text: str) -> str:
    """Returns a date, a tag or a field that decides the note's life, and that the text lacks."""
    dated = statement.entry.dated if statement.entry.ages else None
    marks = [*_MARKS["a tag or a field"].findall(statement.text), *([dated.text] if dated else [])]
    return next((mark for mark in marks if mark in statement.text and mark not in text), "")


def text_fault(statement: Statement, text: str) -> str:
    """Why this text, once fitted, cannot stand there. Empty if it can."""
    if not re.search(r"\w", text) or text.split() == statement.text.split():
        return "`text` must give the statement as it should stand, and differ from it"
    if find_secrets(text) or text.count(MASK) > statement.text.count(MASK):
        return "the new text holds a suspected secret, or the mask of one"
    if printable(text) != text or len(text) > len(statement.text) + _MOST_ADDED_CHARACTERS:
        return f"the new text has a control character, or adds over {_MOST_ADDED_CHARACTERS:,} characters"
    if mark := _dropped(statement, text):
        return f"the new text must keep `{mark.strip()}`"
    return (forged := _forged(statement, text)) and f"the new text would forge structure: it has {forged}"


def _end_with_items(statement: Statement, lines: Sequence[str]) -> int:
    """The line of its entry after the last of the items under it."""
    end, depth = statement.end, len(indent_of(statement.text))
    for number in range(end, len(lines) if statement.shape == "bullet" else 0):
        if lines[number].strip() and (len(indent_of(lines[number])) <= depth or "<!--" in lines[number]):
            break
        end = number + 1 if lines[number].strip() else end
    return end


def _around_its_items(statement: Statement, lines: Sequence[str], text: str) -> tuple[int, str]:
    """Items that are added after it go below those under it. Returns where the edit ends, and its text."""
    end, new = _end_with_items(statement, lines), text.split("\n")
    starts = [start for start, _, _ in pieces(new) if indent_of(new[start]) == indent_of(statement.text)]
    own = max(starts, key=lambda n: SequenceMatcher(None, new[n], statement.text).ratio(), default=0)
    if not (cut := next((start for start in starts if start > own), 0)):
        return statement.end, text
    return end, "\n".join([*new[:cut], *lines[statement.end : end], *new[cut:]])


def _numbered(lines: list[str], step: int, number: int) -> None:
    """Gives a step its number. Where that is wider, what stands under the step moves with its text."""
    old, indent = lines[step], indent_of(lines[step])
    lines[step] = _STEP.sub(f"{indent}{number}", old, count=1)
    for below in (n for n in range(step + 1, len(lines)) if lines[n].strip()):
        if len(indent_of(lines[below])) <= len(indent):
            break
        lines[below] = " " * (len(lines[step]) - len(old)) + lines[below]


def _with_steps_renumbered(lines: Sequence[str], start: int, end: int, text: str) -> list[str]:
    """Puts the text in place of these lines. Later steps follow it, unless they all have one number."""
    new, later = text.split("\n") if text else [], list(lines[end:])
    if not (step := _STEP.match(lines[start])):
        return [*lines[:start], *new, *later]
    indent, first = step[1], int(step[2])

    def steps_in(part: Sequence[str]) -> dict[int, int]:
        """Returns the number of each step of this list, by its line."""
        inside = takewhile(lambda line: len(indent_of(line)) >= len(indent) or not line.strip(), part)
        return {n: int(m[2]) for n, m in enumerate(map(_STEP.match, inside)) if m and m[1] == indent}

    following = steps_in(later)
    neighbours = [*following.values(), *steps_in(lines[:start][::-1]).values()]
    steps = list(steps_in(new))
    for expected, (line, number) in enumerate(following.items(), first + 1):
        if number != expected:
            break
        steps.append(len(new) + line)
    new += later
    for count, line in enumerate(steps):
        _numbered(new, line, first if neighbours[:1] == [first] else first + count)
    return [*lines[:start], *new]


def _in_its_list(document: Document, statement: Statement, end: int, text: str) -> tuple[Entry, str]:
    """A step that goes or comes changes the numbers, so the whole list is edited."""
    entry = statement.entry
    lists = (
        steps for steps in document.structure.numbered_lists if any(s.start == entry.start for s in steps)
    )
    steps = next(lists, None) if not statement.start else None
    first, last = (steps[0].start, steps[-1].end) if steps else (entry.start, entry.end)
    offset = entry.start - first
    lines = _with_steps_renumbered(document.bare[first:last], statement.start + offset, end + offset, text)
    whole = replace(
        Entry.lines_of(document, first, last, entry.layout), tier=entry.tier, headings=entry.headings
    )
    # A decision on it outlasts an edit to another step.
    whole.key = digest(statement.key, unformatted("\n".join(entry.body.split("\n")[statement.start : end])))
    return whole, "\n".join(lines).strip("\n")


def _section(document: Document, heading: Entry) -> Entry:
    under = [block for block in document.blocks if any(h.line == heading.start for h in block.headings)]
    # The definitions at the foot of a section may serve links elsewhere.
    last = next(block for block in reversed(under) if not DEFINITION.match(document.bare[block.start]))
    section = Entry.lines_of(document, heading.start, last.end, heading.layout)
    return replace(section, tier=heading.tier, headings=heading.headings)


def taken_along(document: Document, statement: Statement) -> str:
    """Returns a hash of what stands under a heading or an item."""
    lines = statement.entry.body.split("\n")
    under = "\n".join(lines[statement.end : _end_with_items(statement, lines)])
    text = _section(document, statement.entry).raw if statement.shape == "heading" else under
    return digest(unformatted(text))[:12]


def rewritten(document: Document, statement: Statement, text: str) -> tuple[Entry, str]:
    """The lines to edit, and what they become. No text takes the statement away, and a heading's section with it."""
    entry = statement.entry
    if statement.shape == "fact":
        return entry, text and reworded(entry, text)
    if statement.shape == "heading" and not text:
        return _section(document, entry), ""
    # A step may have another number by now.
    text = fitted(statement, text) if text and statement.shape == "bullet" else text
    lines = entry.body.split("\n")
    end, text = _around_its_items(statement, lines, text) if text else (_end_with_items(statement, lines), "")
    if entry.is_whole:
        lines = _with_steps_renumbered(lines, statement.start, end, text)
        return entry, entry.with_body("\n".join(lines)) if text or statement.start else ""
    if (
        statement.shape == "bullet"
        and _STEP.match(statement.text)
        and len(list(pieces(text.split("\n")))) != 1
    ):
        return _in_its_list(document, statement, end, text)
    if (old := "\n".join(lines[statement.start : end])) == entry.raw:
        return entry, text
    # As lines of their own, two rows of one table can be decided apart.
    row = replace(entry, start=entry.start + statement.start, end=entry.start + end, kind="lines")
    row.raw = row.text = old
    row.key, row.id, row.own_id, row.fills_file = statement.key, "e-" + statement.key[:6], "", False
    row.fingerprint = statement.key
    if old != statement.text:
        row.key = digest(statement.key, old)
    return row, text
