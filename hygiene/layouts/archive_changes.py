"""A change to a file of the archive, as whole entries. It can be made to another version of that file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hygiene.files.workspace import Workspace
from hygiene.layouts.archive import item_starts
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.model.records import Unarchived, read_records
from hygiene.records.branch_records import ARCHIVE, BranchRecords

BRANCH_FILE = regex(r"(INDEX|\d{4}-Q\d)\.(\d{8}T[\w-]{1,50})\.md")


def _items(document: Document) -> list[range]:
    starts = item_starts(document)
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(document.lines)], strict=False)]


def _texts(document: Document) -> list[str]:
    return [document.span(lines.start, lines.stop) for lines in _items(document)]


def _less(texts: Sequence[str], others: Sequence[str]) -> list[str]:
    spare, left = Counter(others), []
    for text in texts:
        if spare[text]:
            spare[text] -= 1
        else:
            left.append(text)
    return left


@dataclass(frozen=True)
class ArchiveChange:
    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    header: str = ""
    """What a new file starts with."""

    @classmethod
    def between(cls, old: Document, new: Document) -> "ArchiveChange":
        before, after = _texts(old), _texts(new)
        return cls(_less(after, before), _less(before, after), header_of(new))

    def unless_in(self, document: Document) -> "ArchiveChange":
        """Leaves out the additions that the document has already."""
        return replace(self, added=_less(self.added, _texts(document)))

    def applied_to(self, document: Document) -> Document:
        if not (self.added or document.exists):
            return document
        going, lines = Counter(self.removed), list(document.lines)
        for item in reversed(_items(document)) if going else ():
            if going[text := document.span(item.start, item.stop)]:
                going[text] -= 1
                del lines[item.start : item.stop]
        if self.added and not lines:
            lines = document.terminated(self.header)
        return document.with_lines(
            [*lines, *(line for text in self.added for line in document.terminated(text))]
        )


def header_of(document: Document) -> str:
    return document.span(0, next(iter(item_starts(document)), len(document.lines)))


def with_branches_folded(workspace: Workspace, folder: str, branches: Sequence[BranchRecords]) -> Workspace:
    by_name = {records.name: records for records in branches}
    added: dict[str, list[tuple[str, str]]] = {name: [] for name in by_name}
    for name in workspace.source.names(folder):
        if match := BRANCH_FILE.fullmatch(name):
            added.setdefault(match[2], []).append((name, f"{match[1]}.md"))
    for name in sorted(added):
        records = by_name.get(name, BranchRecords(name, {}))
        removals = read_records(Unarchived, records.path, b"\n".join(records.lines.get(ARCHIVE, ())), [])
        changes = [(removal.file, ArchiveChange(removed=removal.removed)) for removal in removals]
        for own, file in added[name]:
            document = workspace.document(f"{folder}/{own}")
            change = ArchiveChange.between(Document(""), document)
            # A file in which no entry can be made out has been edited, and stays as it is.
            if change.added:
                changes.append((file, change))
                workspace = workspace.with_documents([replace(document, lines=(), exists=False)])
        for file, change in () if records.is_folded else changes:
            workspace = workspace.with_documents([change.applied_to(workspace.document(f"{folder}/{file}"))])
    return workspace


def as_branch_files(
    before: Workspace, planned: Sequence[Document], name: str, now: datetime
) -> Iterator[Document | Unarchived]:
    """Turns the planned files of the archive into this command's own files and records."""
    for document in planned:
        change = ArchiveChange.between(before.document(document.path), document)
        if change.added:
            own = before.document(f"{document.path.removesuffix('.md')}.{name}.md")
            yield replace(change, removed=()).applied_to(own)
        if change.removed:
            yield Unarchived(ts=now, file=document.path.rpartition("/")[2], removed=list(change.removed))
