"""Which pass is due. The run log decides, so a scheduler only has to ask often enough.

Most calls find nothing due, so the rules are imported only once something may be waiting.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import islice
from typing import TYPE_CHECKING

from hygiene.config.cron import firings, next_firing
from hygiene.config.policy import Policy
from hygiene.errors import HygieneError
from hygiene.files.locations import LOCAL
from hygiene.loop.ledger.live import review_is_due
from hygiene.loop.options import RunOptions
from hygiene.loop.waiting import approval_may_wait
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.records.history import FULL

if TYPE_CHECKING:
    from hygiene.engine.plan import Plan

_STOOD_BY = LOCAL + "stood-by"


@dataclass(frozen=True)
class Due:
    light: bool
    why: str

    @property
    def mode(self) -> str:
        return "light" if self.light else "full"


def _left_to_the_full_pass(policy: Policy, firing: datetime) -> bool:
    """A day's only light pass gives way to a full one on that day, whether earlier or later."""
    eve = datetime.combine(firing.date(), time(), policy.zone) - timedelta(seconds=1)

    def that_day(expression: str) -> int:
        return sum(at.date() == firing.date() for at in islice(firings(expression, eve, policy.zone), 2))

    return that_day(policy.schedule.full) > 0 and that_day(policy.schedule.light) == 1


def next_light(policy: Policy, after: datetime) -> datetime:
    """Where every light pass gives way, the full pass that stands in for it."""
    for firing in islice(firings(policy.schedule.light, after, policy.zone), 31):
        if not _left_to_the_full_pass(policy, firing):
            return firing
    return next_firing(policy.schedule.full, after, policy.zone)


def _approval_waits(project: Project, phase: int) -> bool:
    if phase == 1 or not approval_may_wait(project, phase):
        return False
    from hygiene.loop.passes import plan_pass

    plan = plan_pass(project, RunOptions(phase=phase), apply=False)
    return any(proposal.approval and proposal.phase <= phase for proposal in plan.state.proposals)


def what_is_due(project: Project, phase: int | None = None) -> Due | None:
    policy, history = project.policy, project.history
    if not (full_passes := history.pass_times(FULL)):
        return Due(False, "no full pass has run yet")
    if next_firing(policy.schedule.full, full_passes[-1], policy.zone) <= project.now:
        return Due(False, "on schedule")
    if review_is_due(project):
        return Due(False, "the ledger asks for a review")
    if _approval_waits(project, phase or project.phase):
        return Due(False, "an approval waits")
    if next_light(policy, history.pass_times()[-1]) <= project.now:
        return Due(True, "on schedule")
    return None


def nothing_due(project: Project) -> Result:
    return Result(run=project.run_id, mode="none", phase=project.phase)


def run_due(project: Project, due: Due, options: RunOptions) -> Result:
    """Asks again under the lock, since two schedulers may have found the same pass due."""
    from hygiene.loop.passes import plan_pass, reason_to_stand_by, run_pass
    from hygiene.loop.writer import write
    from hygiene.store.adoption import adopted

    if project.pause or reason_to_stand_by(project, options):
        return run_pass(project, replace(options, light=due.light))

    def plan_if_still_due(fresh: Project) -> Plan | None:
        still = what_is_due(fresh, options.phase)
        return plan_pass(fresh, replace(options, light=still.light)) if still else None

    return write(adopted(project), plan_if_still_due, commit=options.commit, wait_seconds=3)


def first_standby_today(project: Project) -> bool:
    """A scheduler asks every hour, and the reason is worth one message a day."""
    from hygiene.store.lock import save

    with suppress(HygieneError):
        if project.source.read(_STOOD_BY) == str(project.today).encode():
            return False
        save(project, _STOOD_BY, str(project.today))
    return True
