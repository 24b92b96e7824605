"""A read-only view of git. Each kind of question is asked once and remembered."""

import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from hygiene.git.log import Authorship, Commit, CommitLog, authors_in
from hygiene.git.run import Reply, require_minimum_version, run_git

FILE_LIST, OLD_FILES = "the list of files", "earlier versions of files"
RENAME_LIMIT = 1000
"""In a commit that adds and deletes more files than this, git pairs only those that are unchanged."""
_OBJECT = re.compile(rb"([0-9a-f]+) (\w+) (\d+)\n")


@dataclass(eq=False)
class GitView:
    root: Path
    git_dir: Path
    common_dir: Path
    """All work trees of the repository share it."""
    shallow: bool
    prefix: str
    revision: str | None
    """History is read up to this, or up to the work tree."""
    signature: Mapping[str, str]
    """Git's variables for whom to commit as. Only the workflow's own checkout has them."""

    def __post_init__(self) -> None:
        self.failures: dict[str, str] = {}
        """By what could not be looked up, the cause. Such a question gets an empty answer."""
        self.unsure: dict[str, str] = {}
        """Paths of which git could not say whether it ignores them, with the cause. They count as ignored."""
        self.variables: Mapping[str, str] = {}
        """For an index and objects other than the repository's own."""
        self._ignored: dict[str, bool] = {}
        self._blames: dict[str, dict[int, Authorship]] = {}

    @classmethod
    def discover(
        cls, root: Path, revision: str | None = None, signature: Mapping[str, str] | None = None
    ) -> "GitView | None":
        require_minimum_version(os.environ.get("PATH", os.defpath))
        folders = ("--path-format=absolute", "--git-dir", "--git-common-dir")
        answer = run_git(root, "rev-parse", *folders, "--is-shallow-repository", "--show-prefix")
        if not answer.ok:
            return None
        git_dir, common_dir, shallow, prefix = os.fsdecode(answer.data).split("\n")[:4]
        return cls(
            root, Path(git_dir), Path(common_dir), shallow == "true", prefix, revision, signature or {}
        )

    @property
    def top(self) -> Path:
        """The top of the work tree, where the project may lie in a subfolder."""
        return (self.root / ("../" * self.prefix.count("/"))).resolve()

    def run(self, *arguments: str, stdin: bytes = b"") -> Reply:
        """In a hook of this repository, git sees the index that is about to be committed."""
        named = os.environ.get("GIT_INDEX_FILE")
        index = Path(named).resolve() if named else None
        more = {"GIT_INDEX_FILE": str(index)} if index and index.parent == self.git_dir else {}
        return run_git(self.root, *arguments, stdin=stdin, more=self.variables or more)

    def _asked(self, about: str, *arguments: str, stdin: str = "", fine: str = "\0") -> Reply:
        answer = self.run(*arguments, stdin=stdin.encode("utf-8", "replace"))
        # Before the first commit there is no history to miss.
        is_failure = not answer.ok and about and fine not in answer.cause
        if is_failure and (self.has_commits or arguments[0] == "ls-files"):
            self.failures.setdefault(about, answer.cause)
        return answer

    def ask(self, *arguments: str, stdin: str = "", about: str = "history") -> str:
        """A failure is noted under `about`, unless that is empty."""
        answer = self._asked(about, *arguments, stdin=stdin)
        return answer.text if answer.ok else ""

    def probe(self, *arguments: str) -> str:
        """For a question to which status 1 means no. Any other failure is noted."""
        answer = self.run(*arguments)
        if answer.status > 1:
            self.failures.setdefault("the repository's refs and settings", answer.cause)
        return answer.text.strip() if answer.ok else ""

    @cached_property
    def has_commits(self) -> bool:
        return bool(self.probe("rev-parse", "--verify", "--quiet", "HEAD"))

    def resolve(self, name: str) -> str:
        """Returns nothing for a name that is no commit, whatever git's reason."""
        answer = self.run("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
        return answer.text.strip() if answer.ok else ""

    def config(self, key: str) -> str:
        return self.probe("config", key)

    @property
    def is_sound(self) -> bool:
        """True if it has answered every question. A partial clone may lack old files all the same."""
        return not self.unsure and self.failures.keys() <= {OLD_FILES}

    def own_files(self) -> list[Path]:
        """The files that decide what git ignores and shows, and whose changes no command reports."""
        home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
        named = self.probe("config", "--type=path", "--get-regexp", r"^core\.(excludes|attributes)file$")
        files = [self.top / line.partition(" ")[2] for line in named.splitlines()]
        files += (
            self.common_dir / name
            for name in ("shallow", "info/exclude", "info/attributes", "info/grafts", "objects/pack")
        )
        return [*files, self.git_dir / "index", home / "ignore", home / "attributes"]

    def remote_settings(self, name: str) -> str:
        """Returns the lines of one setting, for all remotes."""
        return self.probe("config", "--get-regexp", rf"^remote\..*\.{name}$")

    def attribute(self, name: str, paths: Iterable[str]) -> dict[str, str]:
        """Returns the attribute's value for each path that has one."""
        question = "\0".join(f"./{path}" for path in paths)
        fields = self.ask("check-attr", "-z", "--stdin", name, stdin=question, about=FILE_LIST).split("\0")
        values = zip(fields[::3], fields[2::3], strict=False)
        return {path[2:]: value for path, value in values if value != "unspecified"}

    def tree(self, commit: str) -> dict[str, tuple[str, str]] | None:
        """Returns the mode and the object of each file below the project, or None if git cannot list them."""
        listed = self._asked("history", "ls-tree", "-r", "-z", commit)
        rows = ((row.partition("\t")[2], row.split(None, 3)) for row in listed.text.split("\0") if row)
        return {path: (row[0], row[2]) for path, row in rows if row[1] == "blob"} if listed.ok else None

    def files_at(self, commit: str, paths: Iterable[str]) -> list[bytes | None]:
        return self.blobs([f"{commit}:./{path}" for path in paths])

    @cached_property
    def staged(self) -> Commit:
        """The staged changes, as the commit that they will become."""
        fields: list[str] = []
        if self.has_commits and not self.revision:
            fields = self.ask(
                "diff-index", "--cached", "--relative", "--no-renames", "-z", "HEAD", "--"
            ).split("\0")
        never = datetime.max.replace(tzinfo=UTC)
        return Commit(
            "", never, never, "the staged changes", dict(zip(fields[1::2], fields[::2], strict=False))
        )

    def sizes(self, objects: Sequence[str]) -> dict[str, int]:
        rows = map(
            str.split, self.ask("cat-file", "--batch-check", stdin="\n".join(objects), about="").splitlines()
        )
        return {row[0]: int(row[2]) for row in rows if len(row) == 3}

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """The content of each object or `COMMIT:PATH`, or None where there is none."""
        question = "".join(("?" if "\n" in name else name) + "\n" for name in names)
        answer = self._asked(OLD_FILES, "cat-file", "--batch", stdin=question) if names else None
        stream, found = io.BytesIO(answer.data if answer else b""), list[bytes | None]()
        for _ in names:
            header = _OBJECT.fullmatch(stream.readline())
            data = stream.read(int(header[3]) + 1)[:-1] if header else None
            found.append(data if header and header[2] == b"blob" else None)
        return found

    def ask_renames(self, command: str, *options: str, stdin: str = "") -> list[str]:
        """A partial clone lacks the old contents, but can still show a file that moved unchanged."""
        rest = (f"-l{RENAME_LIMIT}", "--relative", "--diff-filter=R", "--name-status", "-z", *options)
        answer = self._asked("files that moved and changed", command, "-M", *rest, stdin=stdin)
        text = answer.text
        if not answer.ok:
            text = self.ask(command, "-M100%", *rest, stdin=stdin, about="files that moved")
        return text.split("\0")

    @cached_property
    def _tags(self) -> dict[str, str]:
        """Each file that is not ignored, with its letter in `git ls-files -v`."""
        if self.revision:
            names = self.ask("ls-tree", "-r", "-z", "--name-only", self.revision).split("\0")
            return dict.fromkeys(filter(None, names), "H")
        which = ("--cached", "--others", "--exclude-standard")
        rows = self.ask("ls-files", "-v", "-z", *which, about=FILE_LIST).split("\0")
        return {row[2:]: row[0] for row in rows if row}

    @cached_property
    def files(self) -> list[str]:
        """The tracked files."""
        return sorted(path for path, tag in self._tags.items() if tag != "?")

    @cached_property
    def untracked(self) -> set[str]:
        """The files that git neither tracks nor ignores."""
        return {path for path, tag in self._tags.items() if tag == "?"}

    def publishes(self, path: str) -> bool:
        """True if a commit would hold the file's text as it stands in the work tree."""
        return self._tags.get(path, "?") != "?" and not self.withholds(path)

    def withholds(self, path: str) -> bool:
        """True if git is told to overlook the file's changes, or to commit it through a filter such as git-crypt."""
        return self._tags.get(path, "?") not in ("H", "M", "?") or path in self._filtered

    @cached_property
    def _filtered(self) -> set[str]:
        filters = {} if self.revision else self.attribute("filter", self._tags)
        return {path for path, name in filters.items() if name not in ("unset", "lfs")}

    @cached_property
    def not_checked_out(self) -> set[str]:
        """The files and folders that a sparse checkout leaves out."""
        skipped = (path for path, tag in self._tags.items() if tag in "Ss")
        files = (path.split("/") for path in skipped if not os.path.lexists(self.root / path))
        return {"/".join(parts[:n]) for parts in files for n in range(1, len(parts) + 1)}

    def loose_files(self) -> list[str]:
        """The ignored and untracked files that lie beside tracked ones, such as `.env`."""
        listed = self.ask("ls-files", "--others", "--directory", "-z", about=FILE_LIST).split("\0")
        return [path for path in listed if path and not path.endswith("/")]

    def has_word(self, word: str) -> bool:
        """True if a tracked file holds it, in any case."""
        return self.run("grep", "--cached", "-q", "-i", "-F", "-f", "-", stdin=word.encode()).ok

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # To git, a blank line with a CR matches every name that ends in a slash, so a file inside is asked about too.
        asked = {path: {path, path + "any" * path.endswith("/")} for path in paths}
        if unknown := [name for names in asked.values() for name in names if name not in self._ignored]:
            self._check_ignore(unknown)
        return {path for path, names in asked.items() if all(self._ignored[name] for name in names)}

    def _check_ignore(self, paths: list[str], folder: str = "") -> None:
        # "./" keeps a leading colon from being read as pathspec magic.
        names = {path: os.fsencode("./" + path.removeprefix(folder)) for path in paths}
        answer = run_git(
            self.root / folder, "check-ignore", "-z", "--stdin", stdin=b"\0".join(names.values())
        )
        half_read = re.search(r"unable to access '[^\n]*(?:\.gitignore|info/exclude)'", answer.complaint)
        if answer.status in (0, 1) and not half_read:
            hits = set(answer.data.split(b"\0"))
            self._ignored |= {path: name in hits for path, name in names.items()}
        elif len(paths) > 1:
            # One path inside a submodule or behind a link fails the whole question.
            self._check_ignore(paths[: len(paths) // 2])
            self._check_ignore(paths[len(paths) // 2 :])
        elif (inner := re.search(r"is in submodule '(.*)'", answer.cause)) and not folder:
            inside = inner[1].removeprefix(self.prefix) + "/"
            self._ignored[paths[0]] = False
            if os.path.lexists(self.root / inside / ".git"):
                self._check_ignore(paths, inside)
        elif "beyond a symbolic link" in answer.cause or "outside repository" in answer.cause:
            self._ignored[paths[0]] = False  # No memory file: those are asked about by their real paths.
        else:
            self._ignored[paths[0]], self.unsure[paths[0]] = True, answer.cause

    @cached_property
    def log(self) -> CommitLog:
        return CommitLog(self.ask, self.revision or "HEAD")

    @cached_property
    def staged_renames(self) -> dict[str, str]:
        if self.revision or not self.has_commits:
            return {}
        fields = self.ask_renames("diff-index", "--cached", "HEAD")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def blame(self, path: str) -> dict[int, Authorship]:
        """By line, from 0. Uncommitted lines are absent, and so are those that a shallow clone cut off."""
        if path not in self._blames:
            revision = [self.revision] if self.revision else []
            rest = ("-w", "--line-porcelain", "--no-textconv", *revision, "--", path)
            answer = self.run("blame", *rest)
            if not answer.ok and "no such path" not in answer.cause:
                # The file that `blame.ignoreRevsFile` names may be missing or broken.
                answer = self._asked(
                    "the dates of lines", "blame", "--no-ignore-revs-file", *rest, fine="no such path"
                )
            self._blames[path] = dict(authors_in(answer.text if answer.ok else "", shallow=self.shallow))
        return self._blames[path]


class NoHistory(GitView):
    """Stands in where there is no repository: it has these files, and knows nothing else."""

    def __init__(self, root: Path, files: Iterable[str]) -> None:
        super().__init__(root, root, root, True, "", None, {})
        self._tags, self.has_commits = dict.fromkeys(files, "H"), False

    def ask(self, *arguments: str, stdin: str = "", about: str = "") -> str:
        return ""

    def ignored(self, paths: Iterable[str]) -> set[str]:
        return set()
