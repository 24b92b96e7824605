"""Is the memory any good? Pass, partial or fail on re-entry, update, evidence and action. Reads only."""

from collections.abc import Callable
from datetime import datetime, timedelta

from hygiene.checkpoint.comparison import compare_checkpoints
from hygiene.checkpoint.grading import Grading
from hygiene.checkpoint.result import Call, Checkpoint
from hygiene.engine.survey import Survey
from hygiene.errors import InputError
from hygiene.git.queries import first_parents
from hygiene.git.view import GitView
from hygiene.layouts import alphax
from hygiene.markdown.dates import DateReader, timestamp
from hygiene.markdown.words import excerpt
from hygiene.project import Project

__all__ = ["Call", "Checkpoint", "evaluate", "evaluate_at"]


def _last_commit_by(git: GitView, moment: datetime, asked: str) -> str:
    """Along first parents, since work on a side branch was not part of the project until it was merged."""
    if not (line := first_parents(git)):
        raise InputError(f"{asked}: this repository has no commit yet.")
    if found := next((sha for when, sha in line if when <= moment), ""):
        return found
    first = timestamp(line[-1][0])
    remedy = "This clone is shallow: run `git fetch --unshallow`." if git.shallow else "Name a later date."
    raise InputError(f"{asked} is before the first commit, {line[-1][1][:7]} of {first}. {remedy}")


def project_at(project: Project, cutoff: str, option: str) -> Project:
    """Its clock stands at the cutoff too, so that nothing ages by time that had not passed."""
    cutoff = cutoff.strip()
    asked = f"{option} {excerpt(cutoff)}"
    if not (git := project.git):
        raise InputError(f"{asked}: the past is read from git, and {project.no_git}")
    dated = DateReader(project.policy.zone).at(cutoff)
    if dated and dated.text == cutoff:
        if not dated.ages_from or dated.fault(project.now):
            raise InputError(
                f"{asked} {dated.fault(project.now)}. Write a day that has begun, as YYYY-MM-DD."
            )
        moment = min(project.now, dated.ages_from - timedelta(seconds=0 if dated.has_time else 1))
        return Project.open(project.root, moment, _last_commit_by(git, moment, asked))
    if not (commit := git.resolve(cutoff)):
        hint = " This clone is shallow, so fetch more history." if git.shallow else ""
        raise InputError(f"{asked} is neither a date (YYYY-MM-DD) nor a commit in this repository.{hint}")
    return Project.open(project.root, first_parents(git, commit)[0][0], commit)


def evaluate(project: Project, surveyed: Survey | None = None) -> Checkpoint:
    """Give the project's survey if there is one already. Raises InputError where `.alphaX/` cannot be read."""
    return Grading(project, surveyed).checkpoint()


def evaluate_at(
    project: Project, at: str | None, since: str | None, judge: Callable[[Grading], None] | None = None
) -> Checkpoint:
    """`at` and `since` are dates or commits, as the user typed them. `judge` may revise the calls."""
    then = project if at is None else project_at(project, at, "--at")
    earlier = None if since is None else project_at(project, since, "--since")
    if earlier and earlier.now > then.now:
        raise InputError(
            f"--since ({timestamp(earlier.now)}) is later than the checkpoint ({timestamp(then.now)}). Swap them."
        )
    graded = Grading(then)
    # A memory that had not been started at the cutoff is an empty one. None at all is the wrong folder.
    if not graded.inputs.layouts and not project.workspace.exists(alphax.FOLDER):
        project.require_memory()
    if judge:
        judge(graded)
    checkpoint = graded.checkpoint()
    if earlier:
        checkpoint.since = compare_checkpoints(Grading(earlier), graded)
        if any(entry.private for entry in graded.inputs.live):
            checkpoint.notices.append(
                "Files that git ignores have no past, and are left out of the comparison."
            )
    return checkpoint
