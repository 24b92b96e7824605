"""Several projects: one table with the worst first, and one queue."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from click import style
from tabulate import tabulate

from hygiene.markdown.words import excerpt, printable
from hygiene.model.result import FindingLine
from hygiene.model.serialization import to_json
from hygiene.output.terminal import finding_lines, heading, with_root

_MOST_LISTED = 8


@dataclass
class Row:
    path: str
    shown: dict[str, Any]
    """As the command gives it in JSON for one project."""
    exit_code: int = 0
    error: str = ""
    score: int | None = None
    findings: list[FindingLine] | None = None
    queue: list[tuple[str, str, str]] = field(default_factory=list)
    """The id, the operation and the reason of each open proposal."""
    to_decide: int | None = None
    note: str = ""
    needs_attention: bool = False
    """`--quiet` prints it."""


def worst_first(rows: Sequence[Row]) -> list[Row]:
    return sorted(
        rows, key=lambda r: (not r.error, 101 if r.score is None else r.score, -(r.to_decide or 0), r.path)
    )


def as_json(rows: Sequence[Row], exit_code: int, **more: object) -> str:
    projects = [{"path": row.path} | row.shown for row in rows]
    return to_json({"projects": projects, **more, "exit_code": exit_code})


def _table(rows: Sequence[Row]) -> str:
    def count(row: Row, severity: str) -> int | None:
        return None if row.findings is None else sum(finding.severity == severity for finding in row.findings)

    columns: dict[str, list[Any]] = {
        "project": [printable(row.path).replace("\n", " ") for row in rows],
        "score": [row.score for row in rows],
        "errors": [count(row, "error") for row in rows],
        "warnings": [count(row, "warning") for row in rows],
        "to decide": [row.to_decide for row in rows],
        "": ["FAILED" if row.error else excerpt(row.note, 100) or None for row in rows],
    }
    used = {name: values for name, values in columns.items() if any(value is not None for value in values)}
    return "\n".join(
        line.rstrip() for line in tabulate(used, "keys", "plain", disable_numparse=[0]).split("\n")
    )


def _details(row: Row, most: int | None) -> Iterator[str]:
    findings = row.findings or []
    if row.error or findings:
        yield heading(printable(row.path))
    yield from [style(f"  {row.error}", fg="red")] if row.error else map(finding_lines, findings[:most])
    if more := len(findings) - len(findings[:most]):
        yield style(f"  ... and {more:,} more: {with_root('hygiene check', printable(row.path))}", dim=True)


def _queue(row: Row, most: int | None) -> Iterator[str]:
    yield "  " + with_root("hygiene proposals --review", printable(row.path))
    shown = row.queue[:most]
    yield from (f"    {style(name, fg='cyan')}  {op}  {excerpt(reason, 110)}" for name, op, reason in shown)
    if more := (row.to_decide or 0) - len(shown):
        yield f"    ... and {more:,} more"


def render_rows(rows: Sequence[Row], *, whole_queue: bool = False) -> str:
    lines = [_table(rows), *(line for row in rows for line in _details(row, _MOST_LISTED))]
    if waiting := [row for row in rows if row.to_decide]:
        lines.append(heading("To decide"))
        lines += (line for row in waiting for line in _queue(row, None if whole_queue else _MOST_LISTED))
    return "\n".join(lines)


def render_auto_memories(rows: Sequence[Row], gone: Sequence[str]) -> str:
    """In full, since no other command sees a folder that has not been opted in."""
    lines = [_table(rows), *(line for row in rows for line in _details(row, None))] if rows else []
    if gone:
        lines += [heading("Memory whose project is gone"), *(f"  {printable(path)}" for path in gone)]
    if any(row.to_decide for row in rows):
        lines.append(
            "\nNext, in a project: `hygiene init --private` (or `--claude-memory`), then `hygiene fix --diff`"
        )
    return "\n".join(lines).lstrip("\n") or "No auto memory was found."
