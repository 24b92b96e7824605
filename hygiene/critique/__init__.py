"""The loop looks at its own record: what it should not have removed, what it should have kept for good,
and which settings would have served better. It suggests, and changes nothing."""

from dataclasses import dataclass

from hygiene.critique.adjustments import adjustments
from hygiene.critique.hindsight import Hindsight
from hygiene.critique.recurring import recurring_notes
from hygiene.critique.removals import false_positives, rates_of, recent_removals
from hygiene.critique.week_one import week_one
from hygiene.engine.plan import Plan
from hygiene.model.records import Remark
from hygiene.model.report import Rate


@dataclass(frozen=True)
class Critique:
    remarks: list[Remark]
    rates: list[Rate]


def critique(plan: Plan) -> Critique:
    past = Hindsight(plan)
    removals = recent_removals(past)
    rates = rates_of(removals)
    remarks = [*week_one(plan, removals), *false_positives(past, removals, rates)]
    return Critique([*remarks, *recurring_notes(past), *adjustments(past, removals)], rates)
