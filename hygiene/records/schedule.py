"""True if the passes still come, here or on the branch that the GitHub workflow pushes to."""

import re
from datetime import datetime, timedelta

from hygiene.config.cron import longest_gap
from hygiene.config.policy import Policy
from hygiene.files.source import CommitTree
from hygiene.git.queries import remote_tips
from hygiene.git.view import GitView
from hygiene.records.history import FULL, LIGHT, History

# A laptop that was shut for a week's holiday has not lost its schedule.
_LEAST_SILENCE = timedelta(days=8)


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
    tips = remote_tips(git, branch_name(git))
    histories = (History(CommitTree(git, tip), here.locations, here.now) for tip in tips)
    return sorted(ts for history in histories for ts in history.pass_times(FULL))


def sees_every_branch(git: GitView) -> bool:
    """A shallow or single-branch clone, as CI makes them, does not."""
    wanted = git.remote_settings("fetch")
    return not git.shallow and (not wanted or "*" in wanted)


def _patience(policy: Policy, now: datetime, expression: str) -> timedelta:
    return max(_LEAST_SILENCE, 2 * longest_gap(expression, now, policy.zone) + timedelta(days=1))


def left_to_ci(policy: Policy, git: GitView | None) -> bool:
    return policy.runner == "ci" or has_workflow(git)


def _overdue_in_ci(history: History, policy: Policy, git: GitView | None, last: datetime | None) -> str:
    """A workflow runs the full pass only, and records a quiet week on its own branch only."""
    patience = _patience(policy, history.now, policy.schedule.full)
    if last and history.now - last <= patience:
        return ""
    on_the_branch = passes_on_the_branch(git, history)
    if not on_the_branch and git and has_workflow(git) and not sees_every_branch(git):
        return ""
    silence = history.now - max(filter(None, [last, *on_the_branch]), default=history.now)
    if silence <= patience:
        return ""
    return (
        f"The last pass that this clone knows of was {silence.days} days ago. If `git fetch` brings no newer one, "
        "check the workflow: GitHub turns a schedule off after 60 idle days."
    )


def overdue_message(history: History, policy: Policy, git: GitView | None, stamp: datetime | None) -> str:
    """`stamp` is the date after `Last hygiene:`."""
    schedule, now = policy.schedule, history.now
    last = max(filter(None, [*history.pass_times()[-1:], stamp]), default=None)
    if left_to_ci(policy, git):
        return _overdue_in_ci(history, policy, git, last)
    if not last:
        return ""
    # Another clone knows nothing of idle light passes.
    expressions = (schedule.light, schedule.full) if policy.log_idle_passes else (schedule.full,)
    if now - last > min(_patience(policy, history.now, expression) for expression in expressions):
        return (
            f"The last pass was {(now - last).days} days ago. Check its schedule, or see `hygiene schedule`."
        )
    passes = history.pass_times(FULL)[-1:] or history.pass_times(LIGHT)[:1]
    if passes and now - passes[0] > _patience(policy, history.now, schedule.full):
        return f"No full pass has run for {(now - passes[0]).days} days. Schedule `hygiene run --due`."
    return ""
