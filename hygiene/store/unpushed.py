"""The commits that we made in this clone and have never pushed. `--sync` pushes no others."""

from collections.abc import Iterable

from hygiene.project import Project
from hygiene.repo.git import GitView
from hygiene.repo.locations import LOCAL
from hygiene.store.disk import write_atomically

_FILE = LOCAL + "unpushed"
_MOST = 1000


def unpushed_commits(project: Project) -> list[str]:
    return (project.source.read(_FILE) or b"").decode("ascii", "replace").split()


def keep_unpushed(project: Project, commits: Iterable[str]) -> None:
    write_atomically(project.writable_tree().locate(_FILE), "\n".join([*commits][-_MOST:]).encode())


def remember_commit(project: Project, git: GitView, commit: str, parent: str) -> None:
    """A hook may have put a commit of its own on top, which is not ours to push."""
    if git.resolve(f"{commit}^") == parent:
        keep_unpushed(project, [*unpushed_commits(project), commit])
