"""Which files a command's records and archived entries go to: the shared ones, or a branch's own."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hygiene.commands.bookkeeping import adds_branch_files, new_records
from hygiene.engine.plan import Plan
from hygiene.errors import ApplyError
from hygiene.history.branch_records import ARCHIVE, branch_line, branch_path
from hygiene.layouts.branch_archive import as_branch_files
from hygiene.model.records import Record
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.repo.locations import RECORDS
from hygiene.repo.source import MAX_RECORDS_BYTES
from hygiene.store.transaction import FileChange
from hygiene.text.document import Document

# For two clones that both write on the default branch. A union keeps a line that both sides added only
# once, so it suits files in which every line stands alone.
_RECORDS_ATTRIBUTES = b"*.jsonl merge=union -text\n"
_ARCHIVE_ATTRIBUTES = b"INDEX.md merge=union\n????-Q?.md merge=hygiene\n"
_EARLIER_ARCHIVE_ATTRIBUTES = b"*.md merge=union\n"


def _appended(project: Project, path: str, lines: bytes) -> FileChange:
    project.writable_tree().locate(path)
    old = project.source.read(path)
    kept = old or b""
    if len(kept) + len(lines) >= MAX_RECORDS_BYTES:
        raise ApplyError(
            f"{project.source.shown(path)}: it would pass its size limit, so nothing was changed. "
            "Move its oldest lines elsewhere."
        )
    is_torn = kept and not kept.endswith(b"\n")
    return FileChange(path, old, kept + (b"\n" if is_torn else b"") + lines)


class RecordFiles:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.project = plan, plan.project
        self._archive = self.project.source.real(self.project.locations.archive(False)) or ""
        self._branch = f"{self.project.run_id}-{os.urandom(3).hex()}" if adds_branch_files(plan) else ""
        self._unarchived: list[Record] = []

    def _is_in_the_archive(self, document: Document) -> bool:
        return document.path.startswith(self._archive + "/")

    def documents(self, planned: Sequence[Document]) -> list[Document]:
        """The planned documents, with a branch's own files in place of the archive's."""
        if not self._branch:
            return list(planned)
        documents = [document for document in planned if not self._is_in_the_archive(document)]
        archive = [document for document in planned if self._is_in_the_archive(document)]
        for made in as_branch_files(self.project.workspace, archive, self._branch, self.project.now):
            if isinstance(made, Document):
                documents.append(made)
            else:
                self._unarchived.append(made)
        return documents

    def changes(self, result: Result) -> list[FileChange]:
        project, added = self.project, defaultdict[str, bytes](bytes)
        folded = [] if self._branch else project.history.branches
        for name, lines in project.history.branch_lines.items() if folded else ():
            added[project.locations.records(name, False)] += b"\n".join([*lines, b""])
        records = [
            *((ARCHIVE, False, record) for record in self._unarchived),
            *new_records(self.plan, result),
        ]
        for name, private, record in records:
            if self._branch and not private:
                added[branch_path(self._branch)] += branch_line(name, record)
            else:
                added[project.locations.records(name, private)] += record.line().encode()
        return [
            *self._attributes(),
            *(_appended(project, path, lines) for path, lines in added.items()),
            *(FileChange(records.path, project.source.read(records.path), None) for records in folded),
        ]

    def _attributes(self) -> Iterator[FileChange]:
        source = self.project.source
        if self.project.locations.is_private:
            return
        if source.kind(path := RECORDS + ".gitattributes") == "missing":
            yield FileChange(path, None, _RECORDS_ATTRIBUTES)
        path = f"{self._archive}/.gitattributes"
        if self._branch or source.real(path) != path:
            return
        old = source.read(path)
        is_new = old is None and any(map(self._is_in_the_archive, self.plan.workspace.changed()))
        if is_new or (old or b"").replace(b"\r", b"") == _EARLIER_ARCHIVE_ATTRIBUTES:
            yield FileChange(path, old, _ARCHIVE_ATTRIBUTES)
