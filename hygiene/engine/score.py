"""One number from 0 to 100, with every deduction beside its remedy."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hygiene.config.agents import has_skills
from hygiene.markdown.words import listing
from hygiene.model.findings import RULES_VERSION, SCORE_DROP, Cost, Finding
from hygiene.model.records import Run
from hygiene.model.result import Coverage, DeductionLine
from hygiene.project import Project
from hygiene.records.history import FULL, LIGHT
from hygiene.rules import all_codes
from hygiene.rules.upkeep import HYGIENE_OVERDUE

# What a project lacks is no finding, and costs all the same.
_NO_BUDGET = Cost("upkeep", 3, 3, "`hygiene init` writes one", "no-budget")
_NO_SKILLS = Cost("upkeep", 2, 2, "`hygiene init --tool NAME` installs them", "no-skills")
_NEVER_RUN = Cost("upkeep", 3, 3, "`hygiene run`", "never-run")
_UNREAD = Cost("trust", 1, 5, "have an agent run `hygiene audit`", "unread")
_WITH_A_POLICY = (_NO_BUDGET, _NO_SKILLS, _NEVER_RUN, _UNREAD)


@dataclass(frozen=True)
class Score:
    deductions: list[DeductionLine]
    revised: Mapping[str, int]
    """By cause, the version of the rules that last made it find more."""

    @property
    def value(self) -> int:
        return max(0, 100 - sum(deduction.points for deduction in self.deductions))

    @property
    def by_cause(self) -> dict[str, int]:
        return {deduction.cause: deduction.points for deduction in self.deductions}

    def having_run(self) -> "Score":
        return Score(
            [d for d in self.deductions if d.cause not in (HYGIENE_OVERDUE, _NEVER_RUN.cause)], self.revised
        )


def score(project: Project, findings: Iterable[Finding], coverage: Coverage, carried: Run | None) -> Score:
    """`carried` has the points for what a light pass does not look at."""
    counts, revised = Counter[Cost](), {}
    for finding in findings:
        if cost := finding.code.cost:
            cause = cost.cause or str(finding.code)
            counts[cost._replace(cause=cause)] += max(1, cost.by_line * len(finding.exact))
            revised[cause] = finding.code.revised
    overdue = any(cost.cause == HYGIENE_OVERDUE for cost in counts)
    has_caps = any(layout.uses_the_budget for layout in project.memory.layouts)
    counts[_NO_BUDGET] = has_caps and not project.workspace.exists(project.locations.budget)
    counts[_NO_SKILLS] = not project.locations.home and not has_skills(project.source)
    counts[_NEVER_RUN] = not project.history.pass_times() and not overdue
    unread = coverage.unread + coverage.proof_gone
    counts[_UNREAD] = math.ceil(_UNREAD.most * unread / max(1, coverage.statements))
    revised[_UNREAD.cause] = 2
    if not project.has_policy:
        # Nobody loses points for not installing us.
        for cost in _WITH_A_POLICY:
            del counts[cost]
    points = {cost: min(cost.most, cost.each * count) for cost, count in counts.items() if count}
    if carried:
        for code in all_codes():
            if not code.cost or code.light:
                continue
            cost = code.cost._replace(cause=code.cost.cause or str(code))
            if earlier := carried.deductions.get(cost.cause):
                points[cost] = max(earlier, points.get(cost, 0))
    deductions = [
        DeductionLine(cause=c.cause, area=c.area, points=points[c], remedy=c.remedy) for c in points
    ]
    return Score(sorted(deductions, key=lambda d: (-d.points, d.area, d.cause)), revised)


class _Start(NamedTuple):
    value: int
    deductions: dict[str, int]
    run: str
    rules: int


def _previous(project: Project) -> _Start | None:
    """The score that the last pass or the decisions after it reached, less what an undo, restore or audit cost."""
    allowance, decided = 0, None
    for run in reversed(project.history.runs):
        if run.score and run.op in (LIGHT, FULL):
            value = max(run.score[1] - allowance, decided or 0)
            return _Start(value, run.deductions, run.run if run.applied else "", run.rules)
        if run.score and run.op == "approve" and decided is None:
            decided = run.score[1] - allowance
        if run.score and run.op in ("undo", "restore", "audit"):
            allowance += run.score[0] - run.score[1]
    return None


def score_drop(project: Project, before: Score, after: Score) -> tuple[Finding | None, str]:
    """The finding, or else what to say of a fall that only newer rules explain."""
    in_this_run = _Start(before.value, before.by_cause, project.run_id, RULES_VERSION)
    most = project.policy.max_score_drop
    for start in (
        start for start in (in_this_run, _previous(project)) if start and start.value - after.value > most
    ):
        grown = {cause: points - start.deductions.get(cause, 0) for cause, points in after.by_cause.items()}
        grown = {cause: points for cause, points in grown.items() if points > 0} or after.by_cause
        # Writing a policy brings these, and nothing has been lost by that.
        brought = sum(
            grown.get(cost.cause, 0) for cost in _WITH_A_POLICY if cost.cause not in start.deductions
        )
        if start.value - after.value - brought <= most:
            continue
        causes = listing([f"{cause} -{points}" for cause, points in grown.items()], 5)
        fell = f"The score fell from {start.value} to {after.value}"
        by_new_rules = sum(
            points for cause, points in grown.items() if after.revised.get(cause, 1) > start.rules
        )
        if start.value - after.value - by_new_rules <= most:
            return None, f"{fell} because this release finds more in the same memory: {causes}."
        if start.run == project.run_id:
            when, remedy = "in this run", f"`hygiene undo {start.run}` takes it back."
        else:
            undo = f"hygiene undo {start.run}".strip()
            when, remedy = "since the last pass", f"See `git log -p`; if a run caused it, `{undo}`."
        message = f"{fell} {when}: {causes}. {remedy}"
        return Finding(SCORE_DROP, message, project.locations.run_log, subject=project.run_id), ""
    return None, ""
