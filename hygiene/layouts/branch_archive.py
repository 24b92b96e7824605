"""What commands on side branches have done to the archive.

Such a command changes no file of the archive. It adds `2026-Q4.NAME.md` and `INDEX.NAME.md` beside
them, and records what it took out. Every command plans on the archive with those changes made, and one
on the default branch writes that down.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from hygiene.history.branch_records import ARCHIVE, BranchRecords
from hygiene.layouts.archive_changes import ArchiveChange
from hygiene.model.records import Unarchived, read_records
from hygiene.repo.workspace import Workspace
from hygiene.text.document import Document
from hygiene.text.patterns import regex

BRANCH_FILE = regex(r"(INDEX|\d{4}-Q\d)\.(\d{8}T[\w-]{1,50})\.md")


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
