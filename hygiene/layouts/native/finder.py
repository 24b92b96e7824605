"""The files that a pattern names. Nothing outside the project is searched."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from hygiene.errors import InputError
from hygiene.repo.workspace import Workspace
from hygiene.text.patterns import regex

_INSTRUCTION_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_AGENTS_FOLDER = regex(r"/\.(?:claude|cursor)/")
_WILD = regex(r"[*?\[]")
# Instruction files there are someone else's, or samples.
_NOT_OURS = {"node_modules", "vendor", "third_party", "fixtures", "testdata", "templates", "examples"}


def _matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    """Both come as lists of names. `*` stays within a name, and `**` is any number of folders."""
    reached = {0}
    for part in pattern:
        if part == "**" and reached:
            reached = set(range(min(reached), len(path) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(path) and fnmatch.fnmatchcase(path[n], part)}
    return len(path) in reached


def folder_of(path: str) -> str:
    """The folder that an instruction file speaks for."""
    return (
        _AGENTS_FOLDER.split("/" + path)[0].lstrip("/")
        if _AGENTS_FOLDER.search("/" + path)
        else posixpath.dirname(path)
    )


class Finder:
    def __init__(self, workspace: Workspace, excludes: Callable[[str], bool]) -> None:
        self.workspace, self.source, self.excludes = workspace, workspace.source, excludes
        self.outside: list[str] = []
        """Links that lead out of the project."""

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
        named = (
            p
            for p in self._paths
            if p.endswith(_INSTRUCTION_FILES) or ("/." in p and _AGENTS_FOLDER.search(p))
        )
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
        return self._files_among(
            self._expanded(top, pattern) if _WILD.search(pattern) else [posixpath.join(top, pattern)]
        )

    def _expanded(self, top: str, pattern: str) -> list[str]:
        first, _, rest = pattern.partition("/")
        if first != "**" and rest:
            names = fnmatch.filter(self.source.names(top), first) if _WILD.search(first) else [first]
            return [path for name in names for path in self._expanded(posixpath.join(top, name), rest)]
        # A pattern that names no extension means Markdown, not pictures.
        ending = posixpath.splitext(pattern)[1].lower()
        ending = ending if re.fullmatch(r"\.\w+", ending) else ".md"
        below = self.workspace.markdown_in(top, deep=first == "**", ending=ending)
        return [p for p in below if _matches(p[len(top) :].lstrip("/").split("/"), pattern.split("/"))]

    def _files_among(self, paths: Sequence[str]) -> list[str]:
        found = [path for path in paths if not self.excludes(path)]
        kinds = {path: "file" if path in self.workspace.planned else self.source.kind(path) for path in found}
        self.outside += [p for p, kind in kinds.items() if kind == "outside" and p not in self.outside]
        return [path for path, kind in kinds.items() if kind == "file" and self.workspace.exists(path)]
