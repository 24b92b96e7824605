"""The project's files now and in history, as the checkers ask about them. Nothing in it is ever run."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from hygiene.cache.results import Results
from hygiene.errors import InputError
from hygiene.files.source import Source
from hygiene.git.log import Commit
from hygiene.git.past import Past
from hygiene.git.queries import is_outside_the_project
from hygiene.git.run import ObjectReader
from hygiene.git.view import OLD_FILES, GitView, NoHistory
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.memo import Memo, T

SOURCE_ENDINGS: tuple[str, ...] = (
    ".py",
    ".js",
    ".ts",
    ".tsx",
    ".jsx",
    ".mjs",
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".rb",
)
SOURCE_ENDINGS += (".c", ".h", ".cc", ".cpp", ".cs", ".php", ".swift")
_MOST_BYTES = 2**20
_MOST_KEPT_BYTES, _MOST_READ_BYTES = 32 * 2**20, 96 * 2**20
_PROSE = regex(
    r"(?i)\.(?:mdx?|mdc|rst|txt|adoc|lock|sum|svg|map|snap|log|csv|tsv|jsonl|ipynb|patch|diff|min\.\w+|png|jpe?g|gif|ico"
    r"|pdf|woff2?|ttf|zip|gz|jar|bin|mp[34]|webp)$|-lock\.\w+$|(?:^|/)(?:change(?:log|s)|news|license|\.cursorrules)[^/]*$"
    r"|(?:^|/)(?:docs?|vendor|third_party|node_modules|archived?|\.hygiene)/(?!.*\.(?:py|tsx?|go|rs|java|rb)$)"
)
_TEST = regex(
    r"(?:^|/)(?:tests?|specs?|__tests__|testdata|_*fixtures_*|examples?|e2e)/|(?:^|/)test_|[_.](?:test|spec)s?\.|Tests?[./]"
)


@cache
def is_code(path: str) -> bool:
    """Docs and changelogs go on naming what is gone."""
    return not _PROSE.search(path) or path.endswith("CMakeLists.txt")


def is_vendored(path: str) -> bool:
    return not {"vendor", "third_party", "third-party", "node_modules"}.isdisjoint(path.split("/"))


def is_source(path: str) -> bool:
    return path.endswith(SOURCE_ENDINGS)


@cache
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


class FileEdit(NamedTuple):
    """What one commit did to one file."""

    commit: Commit
    path: str
    old: str
    new: str


class PathIndex:
    """Files and the folders above them. People cite one by the end of its path."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.all: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self.all.add(path)
            self._by_name[path.rpartition("/")[2].lower()].append(path)

    def ending(self, end: str, *, any_case: bool = False) -> list[str]:
        named = self._by_name.get(end.rpartition("/")[2].lower(), [])
        if any_case:
            return [path for path in named if f"/{path}".lower().endswith(f"/{end.lower()}")]
        return [path for path in named if f"/{path}".endswith(f"/{end}")]


def _with_folders(paths: Iterable[str]) -> Iterable[str]:
    found: dict[str, None] = {}
    for path in paths:
        while path and path not in found:
            found[path] = None
            path = path.rpartition("/")[0]
    return found


class Codebase(Memo):
    def __init__(
        self,
        source: Source,
        git: GitView,
        memory: Mapping[str, Document],
        unchecked: dict[str, str],
        cache: Results,
    ) -> None:
        """What cannot be read is noted in `unchecked`, with the cause."""
        self.source, self.git, self.unchecked, self.cache = source, git, unchecked, cache
        self.memory, self.memory_files = memory, set(memory)
        self.has_git = not isinstance(git, NoHistory)
        self.past = Past(git, self.exists)
        self.passed_over: set[str] = set()
        self._kept: dict[str, bytes] = {}
        self._read: dict[str, bytes] = {}
        self._kept_bytes = self._read_bytes = self._lacked = 0

    def kept(self, key: Sequence[str], make: Callable[[], T]) -> T:
        """Keeps what history shows between commands, unless git lacks some of what it was made from."""
        lacked = self._lacked
        result = self.once(tuple(key), make if self.git.shallow else lambda: self.cache.get(key, make))
        if self._lacked > lacked:
            self.cache.forget(key)
        return result

    def version_of(self, path: str) -> list[str]:
        """Names a file's history for a key: its last commit, and what is staged."""
        return [commit.sha or commit.changes.get(path, "") for commit in self.commits_of(path)[:2]]

    def exists(self, path: str) -> bool:
        return "\0" not in path and self.source.kind(path) in ("file", "folder")

    def is_inside(self, path: str) -> bool:
        if not path.isprintable() or path.split("/")[0] in ("", "..", ".git", "~"):
            return False
        return self.source.kind(path) != "outside"

    def may_quote(self, path: str) -> bool:
        """The one test for what may reach a record, a proposal, a report or a packet: tracked content.

        A link counts as the file that it leads to. Without git, no link is followed.
        """
        real = self.source.real(path)
        return real is not None and (self.git.publishes(real) if self.has_git else real == path)

    def content(self, path: str) -> str | None:
        """Returns None for a file that is no text or may not be quoted."""

        def decoded() -> str | None:
            with suppress(InputError):
                if self.may_quote(path) and (data := self.source.read(path)) is not None:
                    return Document.decode(path, data).text
            return None

        return self.once((Codebase.content, path), decoded)

    @cached_property
    def project_files(self) -> list[str]:
        """The tracked files, or without git all of them."""
        try:
            return self.git.files if self.has_git else list(self.source.walk())
        except InputError:
            return []

    @cached_property
    def files(self) -> set[str]:
        return set(self.git.files)

    @cached_property
    def tracked(self) -> set[str]:
        """The tracked files, and the folders above them."""
        return set(_with_folders(self.git.files))

    @cached_property
    def live(self) -> PathIndex:
        """With the files that are not added yet, which can show that a note holds but are never named."""
        return PathIndex(_with_folders([*self.git.files, *sorted(self.git.untracked)]))

    @cached_property
    def gone(self) -> PathIndex:
        return PathIndex(path for path in self.git.log.by_path() if path not in self.live.all)

    @cached_property
    def code_files(self) -> list[str]:
        return [path for path in self.git.files if is_code(path) and path not in self.memory_files]

    def commits_of(self, path: str) -> list[Commit]:
        """Newest first. What is staged counts, so that a hook can stop the commit that makes a note false."""
        commits = self.git.log.by_path().get(path, [])
        return [self.git.staged, *commits] if path in self._staged_paths else commits

    @cached_property
    def _staged_paths(self) -> set[str]:
        return set(_with_folders(self.git.staged.changes))

    def edits_of(self, paths: Iterable[str]) -> list[FileEdit]:
        commits = ((commit, path) for path in paths for commit in self.commits_of(path))
        edits = [FileEdit(c, path, *c.objects(path)) for c, path in commits if path in c.changes]
        return sorted(edits, key=lambda edit: edit.commit.committed, reverse=True)

    def deleted_in(self, path: str) -> Commit | None:
        last = next(iter(self.commits_of(path)), None)
        return last if last and last.letter(path) in ("D", "") else None

    def is_ignored(self, *paths: str) -> bool:
        """What is gone may have been a folder, unless its name ends like a file's."""
        files = (path for path in paths if path not in self.files)
        names = list(files)
        folders = [path + "/" for path in names if "." not in path.rpartition("/")[2][1:]]
        return bool(self.git.ignored([*names, *folders]))

    def in_submodule(self, path: str) -> bool:
        return any(path[:end] in self.files for end, letter in enumerate(path) if letter == "/")

    def read(self, path: str) -> bytes:
        """The file as it is now. Empty where it is binary or huge, or may not be quoted."""
        if self.git.revision:
            return self.blob(self.tree(self.git.revision).get(path, "0"))
        if path in self._read:
            return self._read[path]
        if not self.may_quote(path):
            return b""
        try:
            data = self.source.read(path) or b""
        except InputError:
            data = b"\0"
        if len(data) > _MOST_BYTES or b"\0" in data[:8000]:
            self.passed_over.add(path)
            return b""
        if self._read_bytes < _MOST_READ_BYTES:
            self._read[path] = data
            self._read_bytes += len(data)
        return data

    def is_partly_hidden(self) -> bool:
        """True if a sparse checkout leaves out code, where any name may live on."""
        hidden = self.once(
            Codebase.is_partly_hidden, lambda: self.git.not_checked_out.intersection(self.code_files)
        )
        if hidden:
            self.unchecked["names, scripts and dependencies"] = (
                "a sparse checkout leaves out some of the code"
            )
        return bool(hidden)

    def may_hold(self, word: str, edit: FileEdit) -> bool:
        """True if code that is out of view may have the word, which that edit took from its last file."""
        left = edit.path
        makes_a_submodule = ".gitmodules" in edit.commit.changes
        if self.is_partly_hidden() or makes_a_submodule or self.in_submodule(left):
            return True
        if self.git.prefix and is_outside_the_project(self.git, word):
            return True
        if left in self.passed_over:
            self.unchecked[f"the names in {left}"] = "it is binary or larger than 1 MiB"
            return True
        if any(word in (self.content(path) or "") for path in self.passed_over if is_source(path)):
            return True
        return word.encode() in self._untracked_code

    @cached_property
    def _untracked_code(self) -> bytes:
        """It can keep a name alive, and is used for nothing else."""
        texts, room = [], _MOST_KEPT_BYTES
        for path in filter(is_source, sorted(self.git.untracked)):
            with suppress(InputError):
                texts.append((self.source.read(path) or b"")[:_MOST_BYTES])
                if (room := room - len(texts[-1])) < 0:
                    break
        return b"\n".join(texts)

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "replace")

    @cached_property
    def _reader(self) -> ObjectReader:
        return ObjectReader(self.git.root, _MOST_BYTES, self.git.variables)

    def blob(self, name: str) -> bytes:
        if (data := self._kept.get(name)) is not None or not name.strip("0"):
            return data or b""
        if (data := self._reader.read(name)) is None:
            self.git.failures.setdefault(OLD_FILES, f"no object {name[:7]}")
            self._lacked += 1
            return b""
        if self._kept_bytes > _MOST_KEPT_BYTES:
            self._kept, self._kept_bytes = {}, 0
        is_text = b"\0" not in data[:8000] or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        data = self._kept[name] = data if is_text else b""
        self._kept_bytes += len(data)
        return data

    def old_text(self, name: str) -> str:
        return self.blob(name).decode("utf-8-sig", "replace")

    def tree(self, commit: str) -> dict[str, str]:
        """The object of each file."""

        def regular_files() -> dict[str, str]:
            files = self.git.tree(commit) or {}
            return {path: name for path, (mode, name) in files.items() if mode.startswith("100")}

        return self.once((Codebase.tree, commit), regular_files)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {commit.sha: place for place, commit in enumerate(self.git.log.subjects)}

    def is_after(self, commit: Commit, other: Commit | None) -> bool:
        """Goes by the order of the log, since rebased commits share their time. Every commit is after None."""
        return not other or self._places.get(commit.sha, -1) < self._places.get(other.sha, -1)

    def first_written(self, file: str, words: str) -> Commit | None:
        """Returns the commit in which the memory first had these words. Unlike blame, it ignores edits beside them."""
        data = words.encode(self.memory[file].encoding if file in self.memory else "utf-8", "replace")
        sha = self.kept(
            ("origin", file, data.hex(), *self.version_of(file)), lambda: self._trace(file, data, None)
        )
        return self.git.log.subjects[self._places[sha]] if sha in self._places else None

    def _trace(self, file: str, words: bytes, before: Commit | None) -> str:
        for commit in reversed(self.commits_of(file)):
            if not commit.sha or (before and not self.is_after(before, commit)):
                break
            if file in commit.changes and words in self.blob(commit.objects(file)[1]):
                source = self._moved_from(commit, words)
                return (source and self._trace(source, words, commit)) or commit.sha
        return ""

    def _moved_from(self, commit: Commit, words: bytes) -> str:
        """Returns the page that lost the words in this commit, as when a file is renamed or split."""
        pages, lacked = self.once((Codebase._lost_lines, commit), lambda: self._lost_lines(commit))
        self._lacked += lacked
        for path, lost in pages.items():
            if words in lost and words not in self.blob(commit.objects(path)[1]):
                return path
        return ""

    def _lost_lines(self, commit: Commit) -> tuple[dict[str, bytes], bool]:
        lost, lacked = {}, self._lacked
        for path in commit.changes:
            if path.endswith((".md", ".mdc", "rules")) and commit.letter(path) != "A":
                old, new = (set(self.blob(name).split(b"\n")) for name in commit.objects(path))
                lost[path] = b"\n".join(old - new)
        return lost, self._lacked > lacked
