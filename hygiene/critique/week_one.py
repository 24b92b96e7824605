"""The end of the report-only week: what would have been applied, and whether to go on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from hygiene.critique.removals import Removal
from hygiene.engine.plan import Plan
from hygiene.markdown.words import plural, tally
from hygiene.model.operations import Op, Trait
from hygiene.model.records import Remark
from hygiene.records.history import FULL, LIGHT
from hygiene.rules.unreadable import CONFLICT_MARKER

# A weekly pass may start a little earlier than it did the week before.
_LAST_DAY = timedelta(days=1)


def _ends_now(plan: Plan) -> bool:
    """On the week's last day, and in the first full pass after it. Not where someone cut the week short."""
    project = plan.project
    passes = [run for run in project.history.runs if run.op in (LIGHT, FULL) and run.ts <= project.now]
    end = project.applying_from
    if not passes or not project.policy.report_only_days or project.now < max(end - _LAST_DAY, passes[0].ts):
        return False
    week = [run for run in passes if run.ts < end]
    was_given = any(run.op == FULL and run.ts >= end for run in passes)
    return bool(week) and all(run.phase == 1 for run in week) and not was_given


def _held_back(plan: Plan) -> Counter[str]:
    """Nothing is applied in phase 1, so each pass counts again what the earlier ones held back.

    A light pass counts only its own operations, and an idle one leaves no count. So what still waits counts too.
    """
    phase = max(2, plan.project.policy.phase)
    ready = (p for p in plan.start.proposals if p.gate == "auto" or (p.approval and p.phase <= phase))
    held: Counter[str] = Counter(p.op for p in ready if not p.op.has(Trait.SILENT))
    for run in plan.project.history.runs:
        if run.phase == 1 and run.op in (LIGHT, FULL):
            held |= Counter(run.unapplied)
    return held


def _objections(plan: Plan, removals: Sequence[Removal]) -> Iterator[str]:
    project = plan.project
    unasked = {*(op for op in Op if op.row.gate == "auto"), *project.policy.auto_apply}
    decisions = plan.decided.standing.values()
    if rejected := tally(d.op for d in decisions if d.action == "reject" and d.op in unasked):
        yield f"people rejected what a run does unasked ({rejected})"
    if wrong := tally(removal.op for removal in removals if removal.how):
        yield f"removals came back ({wrong})"
    if any(finding.code == CONFLICT_MARKER for finding in plan.state.findings):
        yield "a merge conflict in the memory would stop every run"


def _how_to_go_on(plan: Plan) -> str:
    project = plan.project
    if not project.has_policy:
        return " `hygiene init` writes a policy that applies them."
    return f" Set `phase: 2` in {project.locations.policy}." if project.policy.phase == 1 else ""


def _how_to_wait(plan: Plan) -> str:
    project = plan.project
    if project.policy.phase == 1:
        return "Keep reporting for another week."
    days = (project.now - project.history.pass_times()[0]).days + 7
    return f"For another week of reports, set `report_only_days: {days}` in {project.locations.policy}."


def week_one(plan: Plan, removals: Sequence[Removal]) -> Iterator[Remark]:
    if not _ends_now(plan):
        return
    project, held = plan.project, _held_back(plan)
    changes = f"{plural(held.total(), 'change')} ({tally(held.elements())})" if held else "nothing"
    state = "is over" if plan.phase > 1 or project.now >= project.applying_from else "ends within a day"
    opening = f"The report-only week {state}. It would have applied {changes}."
    if objections := list(_objections(plan, removals)):
        text = f"{opening} Do not go on yet: {'; '.join(objections)}. {_how_to_wait(plan)}"
        yield Remark(kind="week-one", text=text, value="wait")
    else:
        text = f"{opening} Go on: nothing was rejected or taken back.{_how_to_go_on(plan)}"
        yield Remark(kind="week-one", text=text, value="go-on")
