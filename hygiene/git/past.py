"""What git knows of cited paths, commits and pull requests. Questions are gathered, and asked together."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from hygiene.git.log import Commit
from hygiene.git.view import RENAME_LIMIT, GitView
from hygiene.markdown.patterns import regex

_PR_IN_SUBJECT = regex(r"(?i)(?:[#!]|\bPR[ -]?)(\d{1,9})\b")
_MOST_RENAMES = 20


@dataclass(frozen=True)
class Fate:
    """What history says became of a missing path."""

    commit: Commit | None = None
    new_path: str = ""


class Past:
    def __init__(self, git: GitView, exists: Callable[[str], bool]) -> None:
        self.git, self.exists = git, exists
        self._commits: dict[str, bool] = {}
        self._renames: dict[str, dict[str, str]] = {}

    def look_up_commits(self, names: Iterable[str]) -> None:
        """Names are hexadecimal, and reach git on its standard input."""
        asked = sorted(set(names) - self._commits.keys())
        if asked and self.git.revision:
            # Another branch may hold a commit, but a past state knows only its own ancestors.
            known = {commit.sha[:size] for size in set(map(len, asked)) for commit in self.git.log.subjects}
            self._commits |= {name: name in known for name in asked}
        elif asked:
            question = "\n".join(asked) + "\n"
            answers = self.git.ask(
                "cat-file", "--batch-check", stdin=question, about="cited commits"
            ).splitlines()
            missing = {answer.split()[0] for answer in answers if answer.endswith(" missing")}
            self._commits |= {name: name not in missing for name in asked}

    def has_commit(self, name: str) -> bool:
        self.look_up_commits([name])
        return self._commits[name]

    @cached_property
    def pull_requests(self) -> dict[int, Commit]:
        return {
            int(n): commit for commit in self.git.log.subjects for n in _PR_IN_SUBJECT.findall(commit.subject)
        }

    def changes_since(self, path: str, since: datetime, is_file: bool) -> list[Commit]:
        """Less the commit that only brought the path here."""
        known = self.git.log.by_path(since if is_file else None).get(path, [])
        commits = [commit for commit in (known if is_file else known[:-1]) if commit.authored > since]
        return commits[:-1] if commits and commits[-1].letter(path) == "A" else commits

    def is_cut_off(self, path: str, since: datetime) -> bool:
        """True if a shallow clone begins too late to show what happened to the path since then."""
        commits = self.git.log.by_path().get(path) if self.git.shallow else None
        return bool(commits and commits[-1].committed > since)

    def _deleted_in(self, path: str) -> Commit | None:
        last = self.git.log.last_touching(path)
        return last if last and last.letter(path) in ("D", "") else None

    def look_up_renames(self, paths: Iterable[str]) -> None:
        asked = {commit.sha for commit in map(self._deleted_in, paths) if commit} - self._renames.keys()
        if not asked:
            return
        self._renames |= {sha: {} for sha in asked}
        fields = iter(self.git.ask_renames("diff-tree", "--stdin", "-r", stdin="\n".join(asked) + "\n"))
        renames: dict[str, str] = {}
        for field in fields:
            if field in asked:
                renames = self._renames[field]
            elif field.startswith("R"):
                old = next(fields)
                renames[old] = next(fields)

    def fate(self, path: str) -> Fate:
        first = self._deleted_in(path)
        for _ in range(_MOST_RENAMES):
            if not path or not self.git.log.last_touching(path):
                break
            self.look_up_renames([path])
            commit = self._deleted_in(path)
            committed = _renamed_to(path, self._renames[commit.sha] if commit else {})
            path = committed or _renamed_to(path, self.git.staged_renames)
            if path and self.exists(path):
                return Fate(first, path)
        return Fate(first)

    def may_have_moved(self, path: str) -> bool:
        """True if git moved some of it, or could not see where it went: outside the project, or among too many."""
        if not (commit := self._deleted_in(path)):
            return False
        letters = Counter(map(commit.letter, commit.changes))
        if self.git.prefix or letters["A"] * letters["D"] > RENAME_LIMIT**2:
            return True
        return any(f"{old}/".startswith(path + "/") for old in self._renames.get(commit.sha, {}))


def _renamed_to(path: str, renames: dict[str, str]) -> str:
    if path in renames:
        return renames[path]
    inside = ((new, old.removeprefix(path)) for old, new in renames.items() if old.startswith(path + "/"))
    folders = {new.removesuffix(rest) for new, rest in inside if new.endswith(rest)}
    return folders.pop() if len(folders) == 1 else ""
