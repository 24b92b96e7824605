"""False positives: removals that someone took back, or that the memory made up for by itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from hygiene.critique.hindsight import Hindsight, Taken, may_hold
from hygiene.markdown.words import tally
from hygiene.model.operations import Op, Trait
from hygiene.model.records import Remark
from hygiene.model.report import Rate
from hygiene.records.history import History

SOON = timedelta(days=14)
_MOST_NAMED = 5

_Return = tuple[str, datetime]
"""How an entry came back, and when."""


@dataclass(frozen=True)
class Removal:
    taken: Taken
    how: str = ""
    """Empty while it stands. Else `undone`, `restored`, `reactivated` or `written again`."""
    back_at: datetime | None = None

    @property
    def op(self) -> Op:
        return self.taken.step.operation


def taken_back(history: History) -> dict[tuple[str, str, str], _Return]:
    """By run, proposal and entry: what `undo` and `restore` have brought back."""
    undos = {run.run for run in history.runs if run.undoes}
    return {
        (step.run, step.proposal, entry.id): ("undone" if record.run in undos else "restored", record.ts)
        for record in history.activity
        for step in record.returned
        for entry in step.entries
    }


def _reactivated(past: Hindsight) -> dict[Taken, _Return]:
    steps = [
        (record.ts, step.entries[0].id) for record, step in past.history.steps() if step.op == Op.REACTIVATE
    ]
    steps += [(past.project.now, p.entries[0].id) for p in past.plan.applied if p.op is Op.REACTIVATE]
    times: dict[str, list[datetime]] = {}
    for moment, name in steps:
        times.setdefault(name, []).append(moment)
    return {
        taken: ("reactivated", moment)
        for taken in past.taken
        for moment in reversed(times.get(taken.entry.id, ()))
        if timedelta() < moment - taken.record.ts <= SOON
    }


def _written_again(past: Hindsight) -> dict[Taken, _Return]:
    found: dict[Taken, _Return] = {}
    for statement, takings in past.by_statement.items():
        if takings[-1].record.ts < past.since - SOON:
            continue
        seen: list[tuple[Taken, datetime]] = []
        for earlier, later in pairwise(takings):
            written = later.entry.written or later.record.ts
            # Two branches, since merged, may each have taken the one entry.
            twice = later.entry.fingerprint == earlier.entry.fingerprint and written <= earlier.record.ts
            if later.record.run != earlier.record.run and not twice:
                seen.append((earlier, written))
        if live := past.live.get(statement):
            seen.append((takings[-1], min(map(past.written_at, live))))
        for taken, written in seen:
            moment = min(max(written, taken.record.ts), past.project.now)
            if not taken.entry.stays and moment - taken.record.ts <= SOON and may_hold(past.entry_of(taken)):
                found[taken] = ("written again", moment)
    return found


def recent_removals(past: Hindsight) -> list[Removal]:
    """Those of the window, and the older ones that came back inside it."""
    if not past.taken:
        return []
    by_command, by_itself = taken_back(past.history), _written_again(past) | _reactivated(past)
    removals: dict[object, Removal] = {}
    for taken in past.taken:
        back = by_command.get((taken.record.run, taken.step.proposal, taken.entry.id)) or by_itself.get(taken)
        unit = (taken.record.run, taken.step.proposal) if taken.step.operation.has(Trait.FOLDS) else taken
        if back and back[1] >= past.since:
            removals[unit] = Removal(taken, *back)
        elif taken.record.ts >= past.since:
            removals.setdefault(unit, Removal(taken))
    return list(removals.values())


def rates_of(removals: Sequence[Removal]) -> list[Rate]:
    wrong = Counter(removal.op for removal in removals if removal.how)
    rates = [Rate(op, count, wrong[op]) for op, count in Counter(r.op for r in removals).items()]
    return sorted(rates, key=lambda rate: (-rate.came_back, -rate.removed, rate.op))


def share(part: int, whole: int) -> str:
    return "under 1%" if 0 < part * 100 < whole else f"{part / whole:.0%}"


def false_positives(past: Hindsight, removals: Sequence[Removal], rates: Sequence[Rate]) -> Iterator[Remark]:
    for rate in (rate for rate in rates if rate.came_back):
        wrong = [removal for removal in reversed(removals) if removal.op == rate.op and removal.how]
        named = list({r.taken.entry.statement or r: r.taken for r in wrong}.values())[:_MOST_NAMED]
        entries = [past.entry_of(taken) for taken in named]
        yield Remark(
            kind="false-positive",
            text=f"`{rate.op}` was wrong in {rate.came_back:,} of {rate.removed:,} removals "
            f"({share(rate.came_back, rate.removed)}): {tally(removal.how for removal in wrong)}.",
            op=rate.op,
            entries=[entry.label for entry in entries],
            private=any(entry.private for entry in entries),
        )
