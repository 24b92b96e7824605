"""`--sync`, for a server's clone: catch up first, and push our own commits afterwards."""

import os
import posixpath
from dataclasses import dataclass

from hygiene.commands.merging import driver_options
from hygiene.errors import ApplyError, InputError
from hygiene.project import Project
from hygiene.repo.branches import branches_of, require_no_operation
from hygiene.repo.git import GitView
from hygiene.repo.run import TIMED_OUT, Reply, run_git, run_remote
from hygiene.repo.writing import identity
from hygiene.store.commit import SUBJECT
from hygiene.store.lock import project_lock
from hygiene.store.unpushed import keep_unpushed, remember_commit, unpushed_commits
from hygiene.text.words import excerpt

_CATCH_UP = "could not catch up, so nothing was changed. Run `git pull` in this clone"


def _output(reply: Reply, failure: str) -> str:
    if not reply.ok:
        raise ApplyError(f"--sync {failure}: {excerpt(reply.complaint or reply.text, 300)}")
    return reply.text


@dataclass(frozen=True)
class _Clone:
    project: Project
    git: GitView
    branch: str
    remote: str
    remote_ref: str
    upstream: str
    """The ref that tracks `remote_ref` here."""

    @classmethod
    def of(cls, project: Project) -> "_Clone":
        if not (git := project.git) or project.locations.is_private:
            raise InputError("--sync needs a git repository, and a project that is not private.")
        branch, _, upstream, _ = branches_of(git)
        remote, ref = (git.probe("config", f"branch.{branch}.{key}") for key in ("remote", "merge"))
        if not (remote and ref and upstream):
            raise InputError(
                "--sync needs a branch with an upstream. Set one with `git branch --set-upstream-to`."
            )
        return cls(project, git, branch, remote, ref, upstream)

    def _ask(self, *arguments: str, stdin: str = "") -> str:
        return _output(run_git(self.git.top, *arguments, stdin=stdin.encode()), "could not compare")

    def fetch(self, patience: int = 0) -> Reply:
        where = (self.remote, f"+{self.remote_ref}:{self.upstream}")
        return run_remote(self.git.root, "fetch", "--progress", "--no-tags", "--", *where, patience=patience)

    def forget_what_was_pushed(self) -> None:
        """A commit that the remote has had, and has no more, was removed there on purpose."""
        if not (ours := unpushed_commits(self.project)) or not self.git.resolve(self.upstream):
            return
        tips = [self.upstream, *self._ask("rev-list", "--walk-reflogs", self.upstream, "--").split()]
        question = "".join(f"{name}\n" for name in (*ours, *(f"^{tip}" for tip in tips)))
        never_seen = set(self._ask("rev-list", "--ignore-missing", "--stdin", stdin=question).split())
        keep_unpushed(self.project, (commit for commit in ours if commit in never_seen))

    def commits_to_push(self) -> list[str]:
        """Newest first. Raises unless we made them all and never pushed one."""
        commits = self._ask("rev-list", "--topo-order", f"{self.upstream}..HEAD", "--").split()
        ours = set(unpushed_commits(self.project))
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

    def merge(self, *, has_own_commits: bool) -> None:
        head, more = self.git.resolve("HEAD"), identity(self.git) | {"GIT_NO_LAZY_FETCH": "0"}
        how = ("--ff", "-m", f"{SUBJECT} catch up") if has_own_commits else ("--ff-only",)
        with driver_options(self.project) as driver:
            settings = (*driver, "-c", f"branch.{self.branch}.mergeOptions=")
            reply = run_git(self.git.root, *settings, "merge", "--quiet", *how, self.upstream, more=more)
        if not reply.ok and self.git.resolve("MERGE_HEAD"):
            _output(run_git(self.git.root, "merge", "--abort"), "could not take back a merge that conflicts")
        _output(reply, _CATCH_UP)
        if has_own_commits:
            remember_commit(self.project, self.git, self.git.resolve("HEAD"), head)


def pull(project: Project) -> Project:
    """If a push of ours lost a race, a merge gets the clone going again."""
    clone = _Clone.of(project)
    require_no_operation(project.git)
    with project_lock(project, 60):
        clone.forget_what_was_pushed()
    # No lock is held while the remote is waited for.
    _output(clone.fetch(), "could not fetch")
    with project_lock(project, 60):
        has_own_commits = bool(clone.commits_to_push())
        clone.require_no_file_in_the_way()
        clone.merge(has_own_commits=has_own_commits)
    return Project.open(project.root, project.now)


def push(project: Project) -> None:
    clone = _Clone.of(project)
    fetched = clone.git.resolve(clone.upstream)
    if project.pause or not (commits := clone.commits_to_push()):
        return
    if not clone.git.run("merge-base", "--is-ancestor", fetched, commits[0]).ok:
        raise ApplyError("--sync did not push, since the remote has moved on. It will try again next time.")
    # This is a fast-forward. The lease refuses it if the remote was rewound since the fetch.
    lease, refspec = f"--force-with-lease={clone.remote_ref}:{fetched}", f"{commits[0]}:{clone.remote_ref}"
    pushed = run_remote(project.root, "push", "--progress", lease, "--", clone.remote, refspec)
    # A push that seems to have failed may have arrived. Unless the remote says, it counts as made.
    is_known = not pushed.ok and clone.fetch(patience=10).ok
    with project_lock(project, 60):
        if is_known:
            clone.forget_what_was_pushed()
        elif pushed.ok or pushed.status == TIMED_OUT:
            keep_unpushed(project, (commit for commit in unpushed_commits(project) if commit not in commits))
    _output(pushed, "could not push, and will try again next time")
