"""A reader's new words for a statement. They take its place and its shape, and can forge nothing."""

import re
from dataclasses import replace

from hygiene.claims.statements import Statement
from hygiene.layouts.facts import reworded
from hygiene.markdown.blocks import BULLET, CONFLICT_LINE, heading_level, indent_of, reindent
from hygiene.markdown.document import Document
from hygiene.markdown.fences import FENCE
from hygiene.markdown.patterns import regex
from hygiene.markdown.pieces import pieces
from hygiene.markdown.secrets import MASK, find_secrets
from hygiene.markdown.spans import CODE_SPAN
from hygiene.markdown.words import printable
from hygiene.model.entries import Entry

_MOST_ADDED_CHARACTERS = 1000
_OPENS_A_BLOCK = regex(r"\s*+(?:[-=*_ ]{3,}$|§$|\|{7}|Last (?:hygiene|recall))")
# What agents, browsers or we ourselves would act on.
_MARKS = {
    "an HTML comment": regex(r"<!--|-->"),
    "an HTML tag": regex(r"</?[A-Za-z][\w-]*+(?=[\s/>])"),
    "a tag or a field": regex(
        r"(?im)\[(?:pin(?:ned)?|decided|observed|hypothesis|digest|record|(?:id|ttl) ?[:=][^\]]*+)\]"
        r"|\((?:evidence|owner|as_of|also seen):|^\s*+(?:- )?(?:id|owner|status|evidence|as_of|supersedes):"
    ),
}


def fitted(statement: Statement, text: str) -> str:
    """With the bullet and the indentation of the old one, which a reader may leave out or add."""
    text, old = text.replace("\r\n", "\n").strip("\n").rstrip(), statement.text
    if statement.shape == "fact":
        return re.sub(r"\A\s*+(?:[-*+] )?(?:fact: )?", "", text)
    if statement.shape == "heading" and heading_level(old):
        return f"{'#' * heading_level(old)} {text.lstrip('# ')}"
    if statement.shape == "fence" and not FENCE.match(text):
        return "\n".join([old.partition("\n")[0], text, old.rpartition("\n")[2]])
    if statement.shape == "bullet" and (bullet := BULLET.match(old)):
        first, *rest = BULLET.sub("", text.lstrip(), count=1).split("\n")
        hanging = " " * len(bullet[0])
        rest = [row if indent_of(row) or not row else hanging + row for row in rest]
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
    if shape not in ("fence row", "heading") and list(pieces(lines)) != [(0, len(lines), shape)]:
        return f"something other than one {statement.shape}"
    if shape in ("fence", "fence row"):
        return "an HTML comment" if text.count("<!--") > statement.text.count("<!--") else ""
    if shape == "table row" and _cells(text) != _cells(statement.text):
        return "another number of columns"
    old, new = (CODE_SPAN.sub("", side) for side in (statement.text, text))
    for name, mark in _MARKS.items():
        before, after = mark.findall(old), mark.findall(new)
        if len(after) > len(before) or (name == "an HTML comment" and after != before):
            return name
    comments = (re.findall(r"<!--.*?-->", side) for side in (statement.text, text))
    return "an HTML comment" if next(comments) != next(comments) else ""


def text_fault(statement: Statement, text: str) -> str:
    """Why this text, once fitted, cannot stand there. Empty if it can."""
    if not re.search(r"\w", text) or text.split() == statement.text.split():
        return "`text` must give the statement as it should stand, and differ from it"
    if find_secrets(text) or text.count(MASK) > statement.text.count(MASK):
        return "the new text holds a suspected secret, or the mask of one"
    if printable(text) != text or len(text) > len(statement.text) + _MOST_ADDED_CHARACTERS:
        return f"the new text has a control character, or adds over {_MOST_ADDED_CHARACTERS:,} characters"
    return (forged := _forged(statement, text)) and f"the new text would forge structure: it has {forged}"


def has_items_under_it(statement: Statement) -> bool:
    following = "".join(statement.entry.raw.split("\n")[statement.end :][:1])
    is_nested = len(indent_of(following)) > len(indent_of(statement.text)) and "<!--" not in following
    return statement.shape == "bullet" and is_nested and bool(following.strip())


def rewritten(document: Document, statement: Statement, text: str) -> tuple[Entry, str]:
    """The lines to edit, and what they become. No text takes the statement away, and a heading's section with it."""
    entry = statement.entry
    if statement.shape == "fact":
        return entry, text and reworded(entry, text)
    if statement.shape == "heading" and not text:
        under = [block for block in document.blocks if any(h.line == entry.start for h in block.headings)]
        section = Entry.lines_of(document, entry.start, under[-1].end, entry.layout)
        return replace(section, tier=entry.tier), ""
    if entry.is_whole:
        lines = entry.body.split("\n")
        lines[statement.start : statement.end] = [text] if text else []
        return entry, entry.with_body("\n".join(lines)) if text or statement.start else ""
    if statement.text == entry.raw:
        return entry, text
    # As lines of their own, two rows of one table can be decided apart.
    row = replace(entry, start=entry.start + statement.start, end=entry.start + statement.end, kind="lines")
    row.raw = row.text = statement.text
    row.key, row.id, row.own_id, row.fills_file = statement.key, "e-" + statement.key[:6], "", False
    row.fingerprint = statement.key
    return row, text
