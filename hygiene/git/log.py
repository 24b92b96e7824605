"""The commits and the paths that they changed. Listing those is slow, so it goes only as deep as is asked."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from hygiene.markdown.words import excerpt

_SUBMODULE = "160000"


@dataclass(frozen=True, slots=True, eq=False)
class Commit:
    sha: str
    authored: datetime
    committed: datetime
    subject: str
    changes: dict[str, str]
    """Path, relative to the project, to git's line for the change: modes, old and new object, and letter."""

    def letter(self, path: str) -> str:
        """A, M, D or T. Empty for a folder."""
        return self.changes.get(path, "")[-1:]

    def objects(self, path: str) -> tuple[str, str]:
        """The file before and after. Where there was none, or a submodule, the name is all zeros."""
        was, now, old, new, _ = self.changes[path].split()
        return "0" if was.endswith(_SUBMODULE) else old, "0" if now == _SUBMODULE else new

    @property
    def short(self) -> str:
        return self.sha[:7]

    def __str__(self) -> str:
        return f"{self.short} {self.authored.date()} {excerpt(self.subject, 50)}"

    @property
    def named(self) -> str:
        """For a message. The staged changes stand in for the commit that they will become."""
        if not self.sha:
            return self.subject
        return f'{self.short} ({self.authored.date()}, "{excerpt(self.subject, 60)}")'


def from_seconds(seconds: str) -> datetime:
    return datetime.fromtimestamp(int(seconds or 0), UTC)


class CommitLog:
    def __init__(self, ask: Callable[..., str], revision: str) -> None:
        self._ask, self._revision = ask, revision
        self._depth, self._by_path = 0, dict[str, list[Commit]]()

    def after(self, commit: str) -> "CommitLog":
        return CommitLog(self._ask, f"{commit}..{self._revision}")

    @cached_property
    def subjects(self) -> list[Commit]:
        """Every commit, newest first. Its `changes` are empty until something has read that deep."""
        rows = self._ask("log", "-z", "--no-color", "--format=%H %at %ct %s", self._revision, "--").split(
            "\0"
        )
        fields = (row.split(" ", 3) for row in rows if row)
        return [
            Commit(sha, from_seconds(at), from_seconds(ct), subject, {}) for sha, at, ct, subject in fields
        ]

    def by_path(self, since: datetime | None = None) -> dict[str, list[Commit]]:
        """For each file, and each folder above one, its commits, newest first: at least those after `since`."""
        depth = len(self.subjects)
        while since and depth > self._depth and self.subjects[depth - 1].authored <= since:
            depth -= 1
        if unread := {commit.sha: commit for commit in self.subjects[self._depth : depth]}:
            self._depth = depth
            options = ("--stdin", "-r", "--root", "--relative", "--no-renames", "--raw", "-z")
            fields = filter(
                None, self._ask("diff-tree", *options, stdin="\n".join(unread) + "\n").split("\0")
            )
            for field in fields:
                if field in unread:
                    commit = unread[field]
                    continue
                commit.changes[path := next(fields)] = field
                while path and self._by_path.setdefault(path, [])[-1:] != [commit]:
                    self._by_path[path].append(commit)
                    path = path.rpartition("/")[0]
        return self._by_path

    @property
    def commits(self) -> list[Commit]:
        self.by_path()
        return self.subjects

    def last_touching(self, path: str) -> Commit | None:
        return next(iter(self._by_path.get(path) or self.by_path().get(path, [])), None)


@dataclass(frozen=True, slots=True)
class Authorship:
    name: str
    email: str
    when: datetime


def authors_in(porcelain: str, *, shallow: bool) -> Iterable[tuple[int, Authorship]]:
    """Yields each line of a blame that a commit is known to have written."""
    fields: dict[str, str] = {}
    for line in porcelain.split("\n"):
        if not line.startswith("\t"):
            name, _, value = line.partition(" ")
            fields["at" if re.fullmatch("[0-9a-f]{40,64}", name) and name.strip("0") else name] = value
            continue
        if "at" in fields and not (shallow and "boundary" in fields):
            email, when = fields["author-mail"].strip("<>"), from_seconds(fields["author-time"])
            yield int(fields["at"].split()[1]) - 1, Authorship(fields["author"], email, when)
        fields = {}
