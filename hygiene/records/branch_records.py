"""The records of a command on a side branch. They lie in a file of their own, so no merge can conflict.

Each line is an ordinary record with one more key, `in`, which names the file that it belongs to. The
next command on the default branch appends the lines to those files, and deletes this one.
"""

from collections import defaultdict
from dataclasses import dataclass

from hygiene.files.locations import RECORDS
from hygiene.files.source import Source
from hygiene.markdown.patterns import regex
from hygiene.model.records import Record

ARCHIVE = "archive"
"""In place of a file's name, for a record of what has left the archive."""
_NAME = regex(r"branch-([\w-]{1,60})\.jsonl")
_LINE = regex(r'\{"in": "(runs|activity|decisions|audit|archive|changes-\d{4}-Q\d)", ')


@dataclass(frozen=True)
class BranchRecords:
    name: str
    """The run's id and a random part. Its files in the archive bear the same name."""
    lines: dict[str, list[bytes]]
    """By the name of the file that they belong to."""
    is_folded: bool = False
    """It came back with a second merge of its branch, and is only to be deleted."""

    @property
    def path(self) -> str:
        return branch_path(self.name)


def branch_path(name: str) -> str:
    return f"{RECORDS}branch-{name}.jsonl"


def branch_line(file: str, record: Record) -> bytes:
    return f'{{"in": "{file}", {record.line()[1:]}'.encode()


def lines_by_file(data: bytes) -> dict[str, list[bytes]]:
    """A damaged line goes with the runs, where it is reported and kept."""
    lines = defaultdict(list)
    for line in filter(bytes.strip, data.splitlines()):
        start = _LINE.match(line[:40].decode("latin-1"))
        lines[start[1] if start else "runs"].append(b"{" + line[start.end() :] if start else line)
    return dict(lines)


def branch_names(source: Source) -> list[str]:
    """Oldest first."""
    return [match[1] for name in source.names(RECORDS.rstrip("/")) if (match := _NAME.fullmatch(name))]


def read_branch_records(source: Source) -> list[BranchRecords]:
    names = branch_names(source)
    folded = set((source.read(RECORDS + "runs.jsonl") or b"").splitlines()) if names else set()
    found = []
    for name in names:
        lines = lines_by_file(source.read(branch_path(name)) or b"")
        found.append(BranchRecords(name, lines, "runs" in lines and folded.issuperset(lines["runs"])))
    return found
