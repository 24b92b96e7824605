"""A clone and its upstream, for `--sync`."""

import os
import posixpath
from dataclasses import dataclass

from hygiene.errors import ApplyError, InputError
from hygiene.git.branches import branches_of
from hygiene.git.commit import identity
from hygiene.git.merge import merge_options
from hygiene.git.run import Reply, run_git, run_remote
from hygiene.git.view import GitView
from hygiene.markdown.words import excerpt


@dataclass(frozen=True)
class Clone:
    git: GitView
    branch: str
    remote: str
    remote_ref: str
    upstream: str
    """The ref that tracks `remote_ref` here."""

    @classmethod
    def of(cls, git: GitView) -> "Clone":
        branch, _, upstream, _ = branches_of(git)
        remote, ref = (git.config(f"branch.{branch}.{key}") for key in ("remote", "merge"))
        if not (remote and ref and upstream):
            raise InputError(
                "--sync needs a branch with an upstream. Set one with `git branch --set-upstream-to`."
            )
        return cls(git, branch, remote, ref, upstream)

    def _ask(self, *arguments: str, stdin: str = "") -> str:
        return run_git(self.git.top, *arguments, stdin=stdin.encode()).checked("--sync could not compare")

    def fetch(self, patience: int = 0) -> Reply:
        where = (self.remote, f"+{self.remote_ref}:{self.upstream}")
        return run_remote(self.git.root, "fetch", "--progress", "--no-tags", "--", *where, patience=patience)

    def never_on_the_remote(self, commits: list[str]) -> list[str]:
        """Returns those that no tip of the upstream has had, as far as its reflog goes."""
        if not commits or not self.git.resolve(self.upstream):
            return commits
        tips = [self.upstream, *self._ask("rev-list", "--walk-reflogs", self.upstream, "--").split()]
        question = "".join(f"{name}\n" for name in (*commits, *(f"^{tip}" for tip in tips)))
        unseen = set(self._ask("rev-list", "--ignore-missing", "--stdin", stdin=question).split())
        return [commit for commit in commits if commit in unseen]

    def commits_to_push(self, ours: list[str]) -> list[str]:
        """Returns them newest first. Raises unless they are all `ours`."""
        commits = self._ask("rev-list", "--topo-order", f"{self.upstream}..HEAD", "--").split()
        if foreign := next((commit for commit in commits if commit not in ours), ""):
            subject = excerpt(self._ask("log", "-1", "--format=%s", foreign, "--"))
            raise ApplyError(
                f'--sync pushes only commits that it made and never pushed before, and {foreign[:7]} ("{subject}") '
                "is not one. Push it yourself, or drop it with `git reset --keep @{upstream}`."
            )
        return commits

    def require_no_file_in_the_way(self) -> None:
        """Git overwrites an ignored file without asking."""
        changes = ("diff-tree", "-r", "-z", "--no-renames", "--name-status", "HEAD", self.upstream)
        fields = os.fsdecode(run_git(self.git.top, *changes).data).split("\0")
        added = [path for letter, path in zip(fields[::2], fields[1::2], strict=False) if letter == "A"]
        taken = [path for path in map(self._first_in_the_way, added) if path]
        others = self._ask("--literal-pathspecs", "ls-files", "--others", "-z", "--", *taken) if taken else ""
        if path := others.partition("\0")[0]:
            raise ApplyError(f"--sync would overwrite {path}, which git does not track here. Move it away.")

    def _first_in_the_way(self, path: str) -> str:
        """Whatever stands at the path, or a file that stands where it needs a folder."""
        top, parent = self.git.top, path
        while parent and not os.path.lexists(top / parent):
            parent = posixpath.dirname(parent)
        is_folder = (top / parent).is_dir() and not (top / parent).is_symlink()
        return "" if parent != path and is_folder else parent

    def merge(self, rules: dict[str, str], message: str) -> None:
        """Merges the upstream. With no message, only a fast-forward will do."""
        how = ("--ff", "-m", message) if message else ("--ff-only",)
        more = identity(self.git) | {"GIT_NO_LAZY_FETCH": "0"}
        with merge_options({self.git.prefix + path: rule for path, rule in rules.items()}) as options:
            options += ["-c", f"branch.{self.branch}.mergeOptions="]
            reply = run_git(self.git.root, *options, "merge", "--quiet", *how, self.upstream, more=more)
        if not reply.ok and self.git.resolve("MERGE_HEAD"):
            run_git(self.git.root, "merge", "--abort").checked(
                "--sync could not take back a merge that conflicts"
            )
        reply.checked("--sync could not catch up, so nothing was changed. Run `git pull` in this clone")

    def push(self, commit: str) -> Reply:
        fetched = self.git.resolve(self.upstream)
        if not self.git.run("merge-base", "--is-ancestor", fetched, commit).ok:
            raise ApplyError(
                "--sync did not push, since the remote has moved on. It will try again next time."
            )
        # This is a fast-forward. The lease refuses it if the remote was rewound since the fetch.
        lease, refspec = f"--force-with-lease={self.remote_ref}:{fetched}", f"{commit}:{self.remote_ref}"
        return run_remote(self.git.root, "push", "--progress", lease, "--", self.remote, refspec)
