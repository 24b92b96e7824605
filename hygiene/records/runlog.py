"""`memory-run-log.md`: an append-only table that other tools write to as well."""

import re
from dataclasses import dataclass
from datetime import datetime

from hygiene.markdown.dates import DateReader, timestamp
from hygiene.markdown.document import Document
from hygiene.markdown.escape import escape_markdown

HEADER = "| ts | op | tokens | notes |\n|----|----|--------|-------|"
NEW_LOG = f"# Memory Run Log\n\n<!-- hygiene:format 1 -->\n\n{HEADER}"
_COLUMNS = ["ts", "op", "tokens", "notes"]


@dataclass(frozen=True)
class Row:
    ts: datetime
    op: str
    tokens: int
    notes: str


def _cells(line: str) -> list[str]:
    inner = line.strip().strip("|")
    cells = re.split(r"(?<!\\)\|", inner) if "\\|" in inner else inner.split("|")
    return [cell.strip(" \t`*") for cell in cells]


def _columns_in(line: str) -> list[str] | None:
    names = [cell.lower() for cell in _cells(line)]
    return names if {"ts", "op"} <= set(names) else None


def read_rows(document: Document) -> list[Row]:
    rows, columns = [], _COLUMNS
    dates = DateReader(lines=document.bare)
    for line in document.bare:
        if "|" not in line:
            continue
        cells = dict(zip(columns, _cells(line), strict=False))
        dated = dates.at(cells.get("ts", ""))
        if dated and dated.start and "op" in cells:
            tokens = cells.get("tokens", "").replace(",", "")
            spent = int(tokens) if re.fullmatch(r"\d{1,12}", tokens) else 0
            rows.append(Row(dated.start, cells["op"].lower(), spent, cells.get("notes", "")))
        else:
            columns = _columns_in(line) or columns
    return rows


def with_row(document: Document, row: Row) -> Document:
    end = next((n + 1 for n in reversed(range(len(document.bare))) if document.bare[n].strip()), 0)
    columns, lead = None, f"\n{HEADER}\n" if end else NEW_LOG + "\n"
    if end and "|" in document.bare[end - 1]:
        headers = (_columns_in(line) for line in reversed(document.bare[:end]) if "ts" in line.lower())
        columns = next(filter(None, headers), None)
    cells = {"ts": timestamp(row.ts), "op": row.op, "tokens": str(row.tokens)}
    cells["notes"] = escape_markdown(row.notes)
    text = ("" if columns else lead) + "| " + " | ".join(cells.get(n, "") for n in columns or _COLUMNS) + " |"
    lines = [*document.lines[:end], *document.terminated(text), *document.lines[end:]]
    return document.with_lines(lines, open_end=False)
