"""A reader's new words for a statement. They take its place and its shape, and can forge nothing."""

import re
from dataclasses import replace

from hygiene.claims.statements import Statement, pieces
from hygiene.layouts.ledger.footers import split_footer
from hygiene.layouts.rewording import reworded
from hygiene.model.entries import Entry
from hygiene.text.markdown import BULLET, CODE_SPAN, CONFLICT_LINE, FENCE, heading_level, indent_of, reindent
from hygiene.text.patterns import regex
from hygiene.text.secrets import MASK, find_secrets
from hygiene.text.words import printable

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
    if statement.shape == "bullet" and (bullet := BULLET.match(old)):
        first, *rest = BULLET.sub("", text.lstrip(), count=1).split("\n")
        hanging = " " * len(bullet[0])
        return "\n".join(
            [bullet[0] + first, *(row if indent_of(row) else row and hanging + row for row in rest)]
        )
    return reindent(text, indent_of(old)) if not indent_of(text) else text


def _cells(row: str) -> int:
    return len(re.findall(r"(?<!\\)\|", row))


def _forged(statement: Statement, text: str) -> str:
    lines = text.split("\n")
    if any(FENCE.match(line) or CONFLICT_LINE.match(line) for line in lines):
        return "a code fence or a conflict marker"
    if statement.shape == "fence row":
        return (
            "another line"
            if lines[1:]
            else "an HTML comment"
            if text.count("<!--") > statement.text.count("<!--")
            else ""
        )
    if any(heading_level(BULLET.sub("", line).lstrip(" >")) or _OPENS_A_BLOCK.match(line) for line in lines):
        return "a heading or a divider"
    shape = "paragraph" if statement.shape == "fact" else statement.shape
    if list(pieces(lines)) != [(0, len(lines), shape)]:
        return f"something other than one {statement.shape}"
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


def rewritten(statement: Statement, text: str) -> tuple[Entry, str]:
    """The lines to edit, and what they become. No text takes the statement away."""
    entry = statement.entry
    if statement.shape == "fact":
        return entry, text and reworded(entry, text)
    if entry.has_footer:
        body, footer = split_footer(entry.raw)
        lines = body.split("\n")
        lines[statement.start : statement.end] = [text] if text else []
        return entry, "\n".join([*lines, footer]) if text or statement.start else ""
    if statement.text == entry.raw:
        return entry, text
    # As lines of their own, two rows of one table can be decided apart.
    row = replace(entry, start=entry.start + statement.start, end=entry.start + statement.end, kind="lines")
    row.raw = row.text = statement.text
    row.key, row.id, row.own_id, row.fills_file = statement.key, "e-" + statement.key[:6], "", False
    row.fingerprint = statement.key
    return row, text
