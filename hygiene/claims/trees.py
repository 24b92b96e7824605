"""Reads a drawn folder tree, with box lines or by indentation alone."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hygiene.markdown.patterns import regex

_ROW = regex(
    r"((?>(?:[├└+`\\|][─-]+|[ \t\xa0│|])*))(?:[^\x00-\u2bff]\ufe0f? )?([\w.@\[\]()*<>{}$,/+~-]{1,200})(?=\s|$)(.*)"
)
_BRANCH = regex(r"[├└+`\\|][─-]")
_FILE_OR_FOLDER = regex(r"/|\w\.[A-Za-z]\w*$|^\.\w|file$")


class TreeRow(NamedTuple):
    line: int
    column: int
    name: str
    path: str
    """With the names of the rows above it."""
    remark: str


def _is_cut_off(name: str) -> bool:
    """Words in brackets, such as `[config files]`, stand for no one file."""
    return any(name.count(opening) != name.count(closing) for opening, closing in ("()", "[]"))


def rows_of(lines: Sequence[str]) -> list[TreeRow]:
    """Empty where the lines are no tree."""
    rows: list[TreeRow] = []
    above: list[TreeRow] = []
    drawn = sum(bool(re.search(r"[├└]──|\|--", line[:80])) for line in lines) > 1
    for number, line in enumerate(lines):
        match = _ROW.match(line)
        if not match or not re.search(r"\w", match[2]) or _is_cut_off(match[2]):
            continue
        if not (_BRANCH.search(match[1]) or _FILE_OR_FOLDER.search(match[2])):
            continue
        above = [row for row in above if row.column < match.start(2)]
        parent = above[-1].path + "/" if above else ""
        rows.append(TreeRow(number, match.start(2), match[2], parent + match[2].strip("/"), match[3]))
        # Only a folder holds the rows below it.
        above += [rows[-1]] if match[2].endswith("/") or (drawn and "." not in match[2][1:]) else []
    filled = sum(bool(line.strip(" │|.")) for line in lines)
    nested = any(row.path != row.name.strip("/") for row in rows)
    return rows if len(rows) > 1 and len(rows) >= 0.6 * filled and (drawn or nested) else []


def without_rows(lines: list[str], gone: Collection[int]) -> list[str]:
    """Where the last row of a folder goes, the row before it closes the branch."""
    lines = list(lines)
    for number in sorted(gone, reverse=True):
        if (column := lines[number].find("└")) >= 0:
            for earlier in range(number - 1, -1, -1):
                mark = lines[earlier][column : column + 1]
                if mark not in ("│", "├"):
                    break
                row, closed = lines[earlier], "└" if mark == "├" else " "
                lines[earlier] = row[:column] + closed + row[column + 1 :]
                if mark == "├":
                    break
    return [line for number, line in enumerate(lines) if number not in gone]
