"""Settings for next week. Each value is one that would have prevented what its reason names."""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise, takewhile

from hygiene.config.budget import Budget
from hygiene.critique.hindsight import Hindsight
from hygiene.critique.removals import Removal
from hygiene.layouts.ledger.layout import Ledger
from hygiene.layouts.ledger.settings import DecayPolicy
from hygiene.layouts.sizes import Size
from hygiene.markdown.dates import WorkingDays, format_duration
from hygiene.markdown.words import plural
from hygiene.model.operations import Op, Trait
from hygiene.model.records import Remark
from hygiene.records.history import FULL, LIGHT

_DAY = timedelta(days=1)
_DECAY_POLICY = "memory/decay-policy.md"
# One entry is a case for `[pin]`, and not for a setting. Nor is a rare miss among many removals.
_LEAST_ENTRIES, _LEAST_RATE = 2, 0.05
# What must live longer than this is no passing note, whatever the setting.
_LONGEST = {Op.EXPIRE: timedelta(days=14), Op.COMPACT: timedelta(days=60)}
_LONG_OVER = timedelta(days=7)
_HEADROOM = 1.1


def _suggest(file: str, setting: str, current: object, value: object, reason: str) -> Remark:
    text = f"Set `{setting}: {value}` in {file} (now {current}): {reason}."
    return Remark(
        kind="adjustment", text=text, file=file, setting=setting, current=str(current), value=str(value)
    )


def _is_a_pattern(wrong: Sequence[Removal], among: Sequence[Removal]) -> bool:
    entries = {removal.taken.entry.statement for removal in wrong}
    return len(entries) >= _LEAST_ENTRIES and len(wrong) >= _LEAST_RATE * len(among)


def _longer_life(past: Hindsight, removals: Sequence[Removal], op: Op) -> Iterator[Remark]:
    project, among = past.project, [removal for removal in removals if removal.op == op]
    life = project.policy.scratch_ttl if op == Op.EXPIRE else _DAY * project.budget.max_episodic_days
    current = _DAY * life.count if isinstance(life, WorkingDays) else life
    missed_at = {
        removal: age
        for removal in among
        if removal.back_at and (written := removal.taken.entry.written)
        if current < (age := removal.back_at - written) <= _LONGEST[op]
        and past.entry_of(removal.taken).ttl is None
    }
    if not _is_a_pattern(list(missed_at), among):
        return
    days = math.ceil(max(missed_at.values()) / _DAY)
    reason = f"{len(missed_at):,} notes that `{op}` took were wanted again, all within {plural(days, 'day')} of being written"
    if op == Op.EXPIRE:
        # Calendar days in place of working days could make a Friday's note go sooner than it does now.
        value = format_duration(WorkingDays(days)) if isinstance(life, WorkingDays) else f"{days}d"
        yield _suggest(project.locations.policy, "scratch_ttl", format_duration(life), value, reason)
    else:
        yield _suggest(project.locations.budget, "max_episodic_days", current.days, days, reason)


def _wider_window(past: Hindsight, removals: Sequence[Removal]) -> Iterator[Remark]:
    if not (ledger := past.plan.state.memory.find(Ledger)):
        return
    among = [removal for removal in removals if removal.op.has(Trait.FADES)]
    places, current = {log.name: n for n, log in enumerate(ledger.logs)}, ledger.policy.archive_window
    idle: dict[Removal, int] = {}
    for removal in (removal for removal in among if removal.how):
        named = [places[log.name] for log in ledger.naming(removal.taken.entry.id)]
        gaps = [later - earlier - 1 for earlier, later in pairwise(named)]
        gap = next((gap for gap in reversed(gaps) if gap > current), 0)
        if current < gap <= 3 * current:
            idle[removal] = gap
    if _is_a_pattern(list(idle), among):
        longest = max(idle.values())
        reason = f"{len(idle):,} faded facts were named again, after at most {longest} sessions without use"
        yield _suggest(_DECAY_POLICY, "archive_window", current, longest, reason)


def _with_headroom(value: int) -> int:
    """Up to a figure that a person would write."""
    wanted = math.ceil(round(value * _HEADROOM, 6))
    step = 10 ** max(0, len(str(wanted)) - 2)
    return int(math.ceil(wanted / step) * step)


def _evicted_for(past: Hindsight, size: Size, removals: Sequence[Removal]) -> tuple[int, str]:
    """The size that would have spared the evicted notes that came back, and the reason."""
    before = {run.run: run.budget[size.name][0] for run in past.history.runs if size.name in run.budget}
    tiers = {section.tier for section in size.sections}
    among = [r for r in removals if r.op == Op.EVICT and r.taken.entry.tier in tiers]
    wrong = [r for r in among if r.how and before.get(r.taken.record.run, 0) > size.limit]
    if not _is_a_pattern(wrong, among):
        return 0, ""
    peak = max(before[removal.taken.record.run] for removal in wrong)
    return peak, f"{len(wrong):,} notes that were evicted at {peak:,} {size.unit} came back"


def _long_over(past: Hindsight, size: Size) -> tuple[int, str]:
    """The peak of a size that has stayed over its cap with nothing on the way to help, and the reason."""
    passes = (run for run in reversed(past.history.runs) if run.op in (LIGHT, FULL))
    over = list(takewhile(lambda run: run.budget.get(size.name, (0, 0, 0))[1] > size.limit, passes))
    if size.value <= size.limit or not over or (span := past.project.now - over[-1].ts) < _LONG_OVER:
        return 0, ""
    freeing = (Op.FADE, Op.SWEEP, Op.RETIRE, Op.CONDENSE)
    if size.sections:
        freeing = (Op.EXPIRE, Op.DEDUPE, Op.COMPACT, Op.EVICT)
    leaving = {
        e for p in past.plan.state.proposals if p.op in freeing for e in p.entries[p.op is Op.DEDUPE :]
    }
    if size.sections:
        helped = size.value - sum(map(size.share_of, leaving)) <= size.limit
    else:
        freed = sum(1 if size.unit == "entries" else e.end - e.start for e in leaving if e.file == size.file)
        helped = size.value - freed <= size.limit
    if helped:
        return 0, ""
    return size.value, (
        f"it has been over the cap after every pass for {span.days} days, is at {size.value:,} {size.unit}, "
        "and no open proposal would bring it under"
    )


def _higher_caps(past: Hindsight, removals: Sequence[Removal]) -> Iterator[Remark]:
    """An agent's load limits are not the user's to raise, so they are passed over."""
    files = dict.fromkeys(Budget.model_fields, past.project.locations.budget)
    files |= dict.fromkeys(DecayPolicy.model_fields, _DECAY_POLICY)
    for size in (size for size in past.plan.state.context.sizes if size.name in files):
        needed, reason = max(_evicted_for(past, size, removals), _long_over(past, size))
        if needed:
            yield _suggest(files[size.name], size.name, size.limit, _with_headroom(needed), reason)


def adjustments(past: Hindsight, removals: Sequence[Removal]) -> Iterator[Remark]:
    for op in _LONGEST:
        yield from _longer_life(past, removals, op)
    yield from _wider_window(past, removals)
    yield from _higher_caps(past, removals)
