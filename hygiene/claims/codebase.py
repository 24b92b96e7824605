"""The project's files now and in history, as the checkers ask about them. Nothing in it is ever run."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from hygiene.claims.checker import EvidenceChecker
from hygiene.errors import InputError
from hygiene.repo.git import GitView
from hygiene.repo.log import Commit
from hygiene.repo.past import Past
from hygiene.repo.run import ObjectReader
from hygiene.text.document import Document
from hygiene.text.patterns import regex

SOURCE_ENDINGS = (".py", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".go", ".rs", ".java", ".kt", ".rb")
_MOST_BYTES = 2**20
_MOST_KEPT_BYTES, _MOST_READ_BYTES = 32 * 2**20, 96 * 2**20
_PROSE = regex(
    r"(?i)\.(?:mdx?|mdc|rst|txt|adoc|lock|sum|svg|map|snap|log|csv|tsv|jsonl|ipynb|patch|diff|min\.\w+|png|jpe?g|gif|ico"
    r"|pdf|woff2?|ttf|zip|gz|jar|bin|mp[34]|webp)$|-lock\.\w+$|(?:^|/)(?:change(?:log|s)|news|license|\.cursorrules)[^/]*$"
    r"|(?:^|/)(?:docs?|vendor|third_party|node_modules|archived?|\.hygiene)/(?!.*\.(?:py|tsx?|go|rs|java|rb)$)"
)
_TEST = regex(
    r"(?:^|/)(?:tests?|specs?|__tests__|testdata|fixtures|examples?|e2e)/|(?:^|/)test_|[_.](?:test|spec)s?\.|Tests?\."
)


@cache
def is_code(path: str) -> bool:
    """Docs and changelogs go on naming what is gone."""
    return not _PROSE.search(path) or path.endswith("CMakeLists.txt")


def is_source(path: str) -> bool:
    return path.endswith(SOURCE_ENDINGS)


@cache
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


T = TypeVar("T")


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


class Codebase:
    def __init__(
        self,
        evidence: EvidenceChecker,
        git: GitView,
        memory: Mapping[str, Document],
        unchecked: dict[str, str],
    ) -> None:
        """What cannot be read is noted in `unchecked`, with the cause."""
        self.evidence, self.git, self.unchecked = evidence, git, unchecked
        self.memory, self.memory_files = memory, set(memory)
        self.past = evidence.past or Past(git, evidence.exists)
        self._worked_out: dict[Hashable, Any] = {}
        self.passed_over: set[str] = set()
        self._kept: dict[str, bytes] = {}
        self._read: dict[str, bytes] = {}
        self._kept_bytes = self._read_bytes = 0
        self._trees: dict[str, dict[str, str]] = {}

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

    @cached_property
    def staged(self) -> Commit:
        asks = not self.git.revision and self.git.has_commits
        fields = (
            self.git.ask("diff-index", "--cached", "--relative", "--no-renames", "-z", "HEAD", "--")
            if asks
            else ""
        )
        parts, never = fields.split("\0"), datetime.max.replace(tzinfo=UTC)
        return Commit(
            "", never, never, "the staged changes", dict(zip(parts[1::2], parts[::2], strict=False))
        )

    def commits_of(self, path: str) -> list[Commit]:
        """Newest first. What is staged counts, so that a hook can stop the commit that makes a note false."""
        staged = any(name == path or name.startswith(path + "/") for name in self.staged.changes)
        return [self.staged] * staged + self.git.log.by_path().get(path, [])

    def edits_of(self, paths: Iterable[str]) -> list[FileEdit]:
        edits = [
            FileEdit(c, path, *c.objects(path))
            for path in paths
            for c in self.commits_of(path)
            if path in c.changes
        ]
        return sorted(edits, key=lambda edit: edit.commit.committed, reverse=True)

    def deleted_in(self, path: str) -> Commit | None:
        last = next(iter(self.commits_of(path)), None)
        return last if last and last.letter(path) in ("D", "") else None

    def is_ignored(self, *paths: str) -> bool:
        """What is gone may have been a folder, unless its name ends like a file's."""
        files = (path for path in paths if path not in self.files)
        return bool(
            self.git.ignored(
                n for p in files for n in ((p,) if "." in p.rpartition("/")[2][1:] else (p, p + "/"))
            )
        )

    def in_submodule(self, path: str) -> bool:
        return any(path[:end] in self.files for end, letter in enumerate(path) if letter == "/")

    def read(self, path: str) -> bytes:
        """The file as it is now. Empty where it is binary or huge, or may not be quoted."""
        if self.git.revision:
            return self.blob(self.tree(self.git.revision).get(path, "0"))
        if path in self._read:
            return self._read[path]
        if not self.evidence.may_quote(path):
            return b""
        try:
            data = self.evidence.source.read(path) or b""
        except InputError:
            data = b"\0"
        if len(data) > _MOST_BYTES or b"\0" in data[:8000]:
            self.passed_over.add(path)
            return b""
        if self._read_bytes < _MOST_READ_BYTES:
            self._read[path] = data
            self._read_bytes += len(data)
        return data

    def may_hold(self, word: str, left: str) -> bool:
        """Whether a file that was passed over may have the word. `left` is the file that last had it."""
        if left in self.passed_over:
            self.unchecked[f"the names in {left}"] = "it is binary or larger than 1 MiB"
            return True
        if any(word in (self.evidence.content(path) or "") for path in self.passed_over if is_source(path)):
            return True
        return word.encode() in self._untracked_code

    @cached_property
    def _untracked_code(self) -> bytes:
        """It can keep a name alive, and is used for nothing else."""
        texts, room = [], _MOST_KEPT_BYTES
        for path in filter(is_source, sorted(self.git.untracked)):
            with suppress(InputError):
                texts.append((self.evidence.source.read(path) or b"")[:_MOST_BYTES])
                if (room := room - len(texts[-1])) < 0:
                    break
        return b"\n".join(texts)

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "replace")

    @cached_property
    def _reader(self) -> ObjectReader:
        return ObjectReader(self.git.root, _MOST_BYTES)

    def blob(self, name: str) -> bytes:
        if (data := self._kept.get(name)) is not None or not name.strip("0"):
            return data or b""
        if (data := self._reader.read(name)) is None:
            self.git.failures.setdefault("earlier versions of files", f"no object {name[:7]}")
        if self._kept_bytes > _MOST_KEPT_BYTES:
            self._kept, self._kept_bytes = {}, 0
        data = self._kept[name] = b"" if data is None or b"\0" in data[:8000] else data
        self._kept_bytes += len(data)
        return data

    def old_text(self, name: str) -> str:
        return self.blob(name).decode("utf-8-sig", "replace")

    def tree(self, commit: str) -> dict[str, str]:
        """The object of each file."""
        if commit not in self._trees:
            rows = (row.partition("\t") for row in self.git.ask("ls-tree", "-r", "-z", commit).split("\0"))
            self._trees[commit] = {
                path: about.rpartition(" ")[2] for about, _, path in rows if about.startswith("100")
            }
        return self._trees[commit]

    def first_written(self, file: str, words: str) -> Commit | None:
        """The commit since which the file has had these words. Unlike blame, an edit beside them does not count."""
        found, wanted = None, words.encode()
        for edit in (edit for edit in self.edits_of([file]) if edit.commit.sha):
            if wanted in self.blob(edit.new):
                found = edit.commit
                if wanted not in self.blob(edit.old):
                    break
        return found

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._worked_out:
            self._worked_out[key] = make()
        made: T = self._worked_out[key]
        return made
