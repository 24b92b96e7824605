"""The workflow's own work tree. It holds what is committed and no more, so no ignored text can reach a report."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hygiene.errors import ApplyError, InputError
from hygiene.project import Project
from hygiene.repo.git import GitView
from hygiene.repo.locations import RECORDS, Locations
from hygiene.repo.run import Reply, run_git, run_remote
from hygiene.repo.writing import signature
from hygiene.text.words import excerpt

EMAIL = "memory-hygiene-workflow@localhost"
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


def git(folder: Path, *arguments: str, now: datetime | None = None) -> str:
    # The memory is never in large file storage, and a smudge would download all that is.
    more = signature(EMAIL, now) | {"GIT_NO_LAZY_FETCH": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    return _output(run_git(folder, *_NO_HOOKS, *arguments, more=more), arguments[0])


def _output(reply: Reply, command: str) -> str:
    if not reply.ok:
        raise ApplyError(f"`git {command}` failed: {excerpt(reply.complaint or reply.text, 500)}")
    return reply.text


@dataclass(frozen=True)
class Remote:
    """Reached from the job's checkout, which holds the credentials."""

    folder: Path

    def _ask(self, *arguments: str) -> str:
        return _output(run_remote(self.folder, *_NO_HOOKS, *arguments), arguments[0])

    def default_branch(self) -> str:
        first = self._ask("ls-remote", "--symref", "origin", "HEAD").partition("\t")[0]
        if not first.startswith("ref: refs/heads/"):
            raise InputError("The remote `origin` has no default branch. Push one first.")
        return first.removeprefix("ref: refs/heads/")

    def fetch(self, branch: str) -> str:
        """Its tip, or nothing where there is no such branch."""
        if not self._ask("ls-remote", "origin", f"refs/heads/{branch}"):
            return ""
        tracking = f"refs/remotes/origin/{branch}"
        self._ask("fetch", "--progress", "--no-tags", "origin", f"+refs/heads/{branch}:{tracking}")
        return git(self.folder, "rev-parse", tracking).strip()

    def push(self, commit: str, branch: str) -> None:
        """Never forced, so nobody's commit can be lost."""
        self._ask("push", "--progress", "origin", f"{commit}:refs/heads/{branch}")


@dataclass(frozen=True)
class Checkout:
    top: Path
    prefix: str
    now: datetime

    def git(self, *arguments: str) -> str:
        return git(self.top, *arguments, now=self.now)

    def head(self) -> str:
        return self.git("rev-parse", "HEAD").strip()

    def switch(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)

    def project(self, commit: str | None = None) -> Project:
        return Project.open(self.top / self.prefix, self.now, commit, signature(EMAIL, self.now))

    def traces(self, locations: Locations) -> set[str]:
        """The files, from the top, that a command touches even when it changes no entry."""
        records = [locations.records(name, False) for name in ("runs", "activity")]
        paths = [*records, RECORDS + ".gitattributes", locations.run_log, locations.proposals]
        return {self.prefix + path for path in paths}

    def is_ours(self, commit: str) -> bool:
        """To amend or rebase one of our commits makes a person its committer."""
        return self.git("show", "-s", "--format=%ae %ce", commit).split() == [EMAIL, EMAIL]


@contextmanager
def own_checkout(view: GitView, commit: str, now: datetime) -> Iterator[Checkout]:
    with tempfile.TemporaryDirectory(prefix="hygiene-", dir=view.git_dir) as folder:
        top = Path(folder, "checkout")
        git(view.root, "worktree", "add", "--quiet", "--detach", str(top), commit)
        try:
            yield Checkout(top, view.prefix, now)
        finally:
            git(view.root, "worktree", "remove", "--force", str(top))
