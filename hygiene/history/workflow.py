"""The branch that the GitHub workflow pushes to, and what a teammate's clone can see of it."""

import re
from datetime import datetime

from hygiene.history.history import FULL, History
from hygiene.repo.git import GitView
from hygiene.repo.source import CommitTree


def slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "-", name.lower())[:60].strip("-")


def _named(name: str, git: GitView) -> str:
    """Each project in a repository has its own branch and workflow."""
    return f"{name}-{slug(git.prefix) or 'project'}" if git.prefix else name


def branch_name(git: GitView) -> str:
    return _named("hygiene/weekly", git)


def workflow_file(git: GitView) -> str:
    """Relative to the top of the repository."""
    return f".github/workflows/{_named('memory-hygiene', git)}.yml"


def has_workflow(git: GitView | None) -> bool:
    return git is not None and (git.top / workflow_file(git)).is_file()


def passes_on_the_branch(git: GitView | None, here: History) -> list[datetime]:
    """Oldest first, as last fetched. Those of a quiet week are recorded nowhere else."""
    if not git:
        return []
    tips = git.ask("for-each-ref", "--format=%(objectname)", f"refs/remotes/*/{branch_name(git)}").split()
    histories = (History(CommitTree(git, tip), here.locations, here.now) for tip in tips)
    return sorted(ts for history in histories for ts in history.pass_times(FULL))


def sees_every_branch(git: GitView) -> bool:
    """A shallow or single-branch clone, as CI makes them, does not."""
    wanted = git.probe("config", "--get-regexp", r"^remote\..*\.fetch$")
    return not git.shallow and (not wanted or "*" in wanted)
