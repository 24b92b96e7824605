"""The files as a plan sees them: the source, with the planned documents laid over it."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from hygiene.errors import InputError
from hygiene.files.locations import LOCAL
from hygiene.files.source import FORBIDDEN, Source
from hygiene.git.view import GitView
from hygiene.markdown.document import Document

MAX_FILE_LINES = 500_000


def _private_by_name(path: str) -> bool:
    """Agents keep these on one machine, whether or not git can tell us so."""
    return path.startswith(LOCAL) or posixpath.isabs(path) or ":/" in path or (
        path.endswith(".local.md") or "agent-memory-local/" in path
    )  # fmt: skip


@dataclass(frozen=True)
class Workspace:
    source: Source
    git: GitView | None
    originals: dict[str, Document] = field(default_factory=dict)
    """Each file as it was first read. A plan is stale when one that it changes no longer matches."""
    planned: dict[str, Document] = field(default_factory=dict)
    _real_paths: dict[str, str] = field(default_factory=dict)
    encoding: str = ""
    all_private: bool = False
    """There is a repository that git cannot read, so any file may be an ignored one."""
    is_for_git: Callable[[str], bool] = lambda _: True
    """Says which files count as shared though git does not track them yet."""

    def _is_unpublished(self, path: str) -> bool:
        if not self.git or self.is_for_git(path):
            return bool(self.git and self.git.withholds(path))
        # Before the first commit, no file has been left out on purpose.
        return not self.git.publishes(path) and self.git.has_commits

    def is_private_name(self, path: str) -> bool:
        """True for a private file, and for a link to any file that only this machine has."""
        document = self.document(path)
        return document.private or (document.path != path and self._is_local_link(path))

    def _is_local_link(self, path: str) -> bool:
        parts = path.split("/")
        return all(self._is_unpublished("/".join(parts[:n])) for n in range(1, len(parts) + 1))

    def _real(self, path: str) -> str:
        if path not in self._real_paths:
            if (real := self.source.real(path)) is None:
                raise InputError(
                    f"{path}: {FORBIDDEN}, where nothing is read or written. "
                    "Run hygiene in the folder that holds the file itself."
                )
            self._real_paths[path] = real
        return self._real_paths[path]

    def documents(self, paths: Iterable[str]) -> list[Document]:
        """Two names of one file give one document, under its real path."""
        real = list(dict.fromkeys(map(self._real, paths)))
        unread = {path: self.source.read(path) for path in real if path not in self.originals}
        to_ask = [path for path in unread if not _private_by_name(path)]
        ignored = self.git.ignored(to_ask) if self.git and not self.git.revision else set()
        for path, data in unread.items():
            if data and data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n") > MAX_FILE_LINES:
                raise InputError(f"{path}: longer than the limit of {MAX_FILE_LINES:,} lines. Split it.")
            private = self.all_private or path in ignored or _private_by_name(path)
            private = private or (data is not None and self._is_unpublished(path))
            missing = Document(path, exists=False, private=private)
            self.originals[path] = (
                missing if data is None else Document.decode(path, data, private, self.encoding)
            )
        return [self.planned.get(path) or self.originals[path] for path in real]

    def document(self, path: str) -> Document:
        return self.documents([path])[0]

    def exists(self, path: str) -> bool:
        if path in self.planned:
            return self.planned[path].exists
        return self.source.kind(path) in ("file", "folder")

    def markdown_in(self, folder: str, *, deep: bool = False, ending: str = ".md") -> list[str]:
        direct = (posixpath.join(folder, name) for name in self.source.names(folder))
        paths = set(self.source.walk(folder) if deep else direct)
        for path in self.planned:
            if posixpath.dirname(path) == folder or (deep and path.startswith(folder + "/")):
                paths.add(path)
        return sorted(path for path in paths if path.lower().endswith(ending) and self._is_file(path))

    def _is_file(self, path: str) -> bool:
        if path in self.planned:
            return self.planned[path].exists
        return (path in self.originals and self.originals[path].exists) or self.source.kind(path) == "file"

    def with_documents(self, documents: Iterable[Document]) -> "Workspace":
        planned = self.planned | {document.path: document for document in documents}
        return replace(self, planned=planned)

    def changed(self) -> list[Document]:
        return [new for path, new in self.planned.items() if new.data != self.originals[path].data]
