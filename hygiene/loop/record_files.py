"""Which files a command's records and archived entries go to: the shared ones, or a branch's own."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hygiene.engine.plan import Plan
from hygiene.errors import ApplyError
from hygiene.files.locations import RECORDS
from hygiene.files.source import MAX_RECORDS_BYTES
from hygiene.layouts.archive_changes import as_branch_files
from hygiene.loop.bookkeeping import adds_branch_files, new_records
from hygiene.markdown.document import Document
from hygiene.migration import EARLIER_ARCHIVE_ATTRIBUTES
from hygiene.model.records import Record
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.records.branch_records import ARCHIVE, branch_line, branch_path
from hygiene.store.transaction import FileChange

# For two clones that both write on the default branch. A union keeps a line that both sides added only
# once, so it suits files in which every line stands alone.
_RECORDS_ATTRIBUTES = b"*.jsonl merge=union -text\n"
_ARCHIVE_ATTRIBUTES = b"INDEX.md merge=union\n????-Q?.md merge=hygiene\n"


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
        unarchived = [(ARCHIVE, False, record) for record in self._unarchived]
        for name, private, record in (*unarchived, *new_records(self.plan, result)):
            if self._branch and not private:
                added[branch_path(self._branch)] += branch_line(name, record)
            else:
                added[project.locations.records(name, private)] += record.line().encode()
        appended = [_appended(project, path, lines) for path, lines in added.items()]
        deleted = [FileChange(records.path, project.source.read(records.path), None) for records in folded]
        return [*self._attributes(), *appended, *deleted]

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
        if is_new or (old or b"").replace(b"\r", b"") == EARLIER_ARCHIVE_ATTRIBUTES:
            yield FileChange(path, old, _ARCHIVE_ATTRIBUTES)
