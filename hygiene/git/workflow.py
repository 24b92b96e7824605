"""The GitHub workflow's remote, and the work tree that it makes for itself."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hygiene.errors import ApplyError, InputError
from hygiene.git.commit import signature
from hygiene.git.merge import merge_options
from hygiene.git.run import run_git, run_remote
from hygiene.git.view import GitView

WORKFLOW_EMAIL = "memory-hygiene-workflow@localhost"
_SHOW = ("show", "--format=", "--remerge-diff", "--no-renames")
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


def _git(folder: Path, *arguments: str, now: datetime | None = None) -> str:
    # The memory is never in large file storage, and a smudge would download all that is.
    more = signature(WORKFLOW_EMAIL, now) | {"GIT_NO_LAZY_FETCH": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    return run_git(folder, *_NO_HOOKS, *arguments, more=more).checked(f"`git {arguments[0]}` failed")


@dataclass(frozen=True)
class Remote:
    """Reached from the job's checkout, which holds the credentials."""

    folder: Path

    def _ask(self, *arguments: str) -> str:
        return run_remote(self.folder, *_NO_HOOKS, *arguments).checked(f"`git {arguments[0]}` failed")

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
        return _git(self.folder, "rev-parse", tracking).strip()

    def push(self, commit: str, branch: str) -> None:
        """Never forced, so nobody's commit can be lost."""
        self._ask("push", "--progress", "origin", f"{commit}:refs/heads/{branch}")


@dataclass(frozen=True)
class DetachedTree:
    """A work tree with no branch. Paths are relative to its top."""

    top: Path
    now: datetime

    def _run(self, *arguments: str) -> str:
        return _git(self.top, *arguments, now=self.now)

    def head(self) -> str:
        return self._run("rev-parse", "HEAD").strip()

    def switch(self, commit: str) -> None:
        self._run("checkout", "--quiet", "--force", "--detach", commit)

    def is_ours(self, commit: str) -> bool:
        """To amend or rebase one of our commits makes a person its committer."""
        return self._run("show", "-s", "--format=%ae %ce", commit).split() == [WORKFLOW_EMAIL] * 2

    def commits(self, base: str, tip: str, path: str = "") -> list[str]:
        """Returns those after `base`, newest first. With a path, only those that changed it and are no merge."""
        only = ("--no-merges", "--", f":(literal){path}") if path else ()
        return self._run("rev-list", "--topo-order", f"{base}..{tip}", *only).split()

    def changed_since(self, base: str) -> set[str]:
        return set(self._run("diff", "--name-only", "-z", base, "HEAD").split("\0")) - {""}

    def changed_by(self, commit: str) -> set[str]:
        """A merge counts by what its author did beyond merging."""
        return set(self._run(*_SHOW, commit, "--name-only", "-z").split("\0")) - {""}

    def changed_lines(self, commit: str, path: str, sign: str) -> list[str]:
        patch = self._run(*_SHOW, commit, "-U0", "--", f":(literal){path}").split("\n")
        return [line[1:].rstrip() for line in patch if line[:1] == sign and line[:4] != sign * 3 + " "]

    def merge(self, commit: str, message: str, rules: dict[str, str]) -> bool:
        """Returns False after a conflict, and leaves the files as they were."""
        with merge_options(rules) as options:
            try:
                self._run(*options, "merge", "--quiet", "-m", message, commit)
            except ApplyError:
                self._run("reset", "--quiet", "--hard")
                return False
        return True

    def join(self, first: str, second: str, message: str, *, files_of: str = "") -> str:
        """Makes a merge commit that has the files of some commit, or else those of the work tree."""
        if not files_of:
            self._run("add", "--all", "--force")
        tree = f"{files_of}^{{tree}}" if files_of else self._run("write-tree").strip()
        return self._run("commit-tree", "-p", first, "-p", second, "-m", message, tree).strip()


@contextmanager
def temporary_work_tree(view: GitView, commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hygiene-", dir=view.git_dir) as folder:
        top = Path(folder, "checkout")
        _git(view.root, "worktree", "add", "--quiet", "--detach", str(top), commit)
        try:
            yield top
        finally:
            _git(view.root, "worktree", "remove", "--force", str(top))
