"""The files that a pattern names. Nothing outside the project is searched."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from hygiene.errors import InputError
from hygiene.files.workspace import Workspace
from hygiene.globs import matching
from hygiene.markdown.patterns import regex

_INSTRUCTION_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_AGENTS_FOLDER = regex(r"/\.(?:claude|cursor)/")
_WILD = regex(r"[*?\[]")
# Instruction files there are someone else's, or samples.
_NOT_OURS = {"node_modules", "vendor", "third_party", "fixtures", "testdata", "templates", "examples"}


def folder_of(path: str) -> str:
    """The folder that an instruction file speaks for."""
    above, *inside = _AGENTS_FOLDER.split("/" + path)
    return above.lstrip("/") if inside else posixpath.dirname(path)


class Finder:
    def __init__(self, workspace: Workspace, excludes: Callable[[str], bool]) -> None:
        self.workspace, self.source, self.excludes = workspace, workspace.source, excludes
        self.outside: list[str] = []
        """Links that lead out of the project."""
        self.dangling: dict[str, str] = {}
        """Links that lead nowhere, each with its target."""
        self.damaged: dict[str, str] = {}
        """Files that cannot be read as text, each with the cause."""

    def readable(self, paths: Sequence[str]) -> list[str]:
        """Reads the files, and returns those that are text. One damaged file stops no check of the others."""
        try:
            self.workspace.documents(path for path in paths if path not in self.damaged)
        except InputError as error:
            if len(paths) > 1:
                return [found for path in paths for found in self.readable([path])]
            self.damaged[paths[0]] = str(error)
        return [path for path in paths if path not in self.damaged]

    @cached_property
    def _paths(self) -> Sequence[str]:
        git = self.workspace.git
        try:
            # With no repository this could be a home folder, so look only below an instruction file.
            rooted = any(map(self.workspace.exists, _INSTRUCTION_FILES))
            return [*git.files, *git.untracked] if git else list(self.source.walk()) if rooted else []
        except InputError:
            return []

    @cached_property
    def _instruction_folders(self) -> list[str]:
        """Git does not list an ignored file, so each name is looked for wherever one of them is."""
        named = [path for path in self._paths if path.endswith(_INSTRUCTION_FILES)]
        named += (path for path in self._paths if "/." in path and _AGENTS_FOLDER.search(path))
        return self._ours(set(map(folder_of, named)))

    @staticmethod
    def _ours(folders: set[str]) -> list[str]:
        nested = sorted(folders - {""})
        return ["", *(f for f in nested if not any(p in _NOT_OURS or p[0] == "." for p in f.split("/")))]

    def instructions(self, pattern: str) -> list[str]:
        """Here a leading `**/` stands for the folders that may have instructions of their own."""
        if not pattern.startswith("**/"):
            return self.matching(pattern)
        name, folders = pattern.removeprefix("**/"), self._instruction_folders
        if "/" not in name and name not in _INSTRUCTION_FILES and not _WILD.search(name):
            folders = self._ours({posixpath.dirname(p) for p in self._paths if p.endswith("/" + name)})
        return [path for folder in folders for path in self._below(folder, name)]

    def matching(self, pattern: str) -> list[str]:
        if pattern.removeprefix("**/") in _INSTRUCTION_FILES and pattern.startswith("**/"):
            return self.instructions(pattern)
        return self._below("", pattern)

    def _below(self, top: str, pattern: str) -> list[str]:
        paths = self._expanded(top, pattern) if _WILD.search(pattern) else [posixpath.join(top, pattern)]
        return self._files_among(paths)

    def _expanded(self, top: str, pattern: str) -> list[str]:
        first, _, rest = pattern.partition("/")
        if first != "**" and rest:
            names = matching(self.source.names(top), first) if _WILD.search(first) else [first]
            return [path for name in names for path in self._expanded(posixpath.join(top, name), rest)]
        # A pattern that names no extension means Markdown, not pictures.
        ending = posixpath.splitext(pattern)[1].lower()
        ending = ending if re.fullmatch(r"\.\w+", ending) else ".md"
        below = self.workspace.markdown_in(top, deep=first == "**", ending=ending)
        inside = (path[len(top) :].lstrip("/") for path in below)
        return [posixpath.join(top, path) for path in matching(inside, pattern, by_folder=True)]

    def _files_among(self, paths: Sequence[str]) -> list[str]:
        found = [path for path in paths if not self.excludes(path)]
        kinds = {path: "file" if path in self.workspace.planned else self.source.kind(path) for path in found}
        self.outside += [p for p, kind in kinds.items() if kind == "outside" and p not in self.outside]
        for path in (path for path, kind in kinds.items() if kind == "missing"):
            folder, name = posixpath.split(path)
            if (target := self.source.real(path)) and target != path and name in self.source.names(folder):
                self.dangling[path] = target
        return [path for path, kind in kinds.items() if kind == "file" and self.workspace.exists(path)]
