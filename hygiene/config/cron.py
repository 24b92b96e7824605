"""Schedules with cron's own meaning. APScheduler reads the same five fields differently."""

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from itertools import islice, pairwise

from cronsim import CronSim, CronSimError

_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def five_fields(expression: str) -> str:
    return _ALIASES.get(expression.strip().lower(), " ".join(expression.split()))


def firings(expression: str, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    """The times that a schedule fires, strictly after `after`."""
    # In the hour that repeats when clocks go back, CronSim may offer a time that has passed.
    upcoming = CronSim(five_fields(expression), datetime.fromtimestamp(after.timestamp(), zone))
    return (moment for moment in upcoming if moment.timestamp() > after.timestamp())


def next_firing(expression: str, after: datetime, zone: tzinfo) -> datetime:
    return next(firings(expression, after, zone))


def longest_gap(expression: str, after: datetime, zone: tzinfo) -> timedelta:
    upcoming = islice(firings(expression, after, zone), 8)
    return max(later - earlier for earlier, later in pairwise(upcoming))


def weekdays(field: str) -> list[int]:
    """The days that a weekday field names, with Sunday as 0."""
    week = islice(CronSim(f"0 0 * * {field}", datetime(2024, 1, 1)), 7)
    return sorted({day.isoweekday() % 7 for day in week})


def validate(expression: str) -> str:
    if len(five_fields(expression).split()) != 5:
        raise ValueError("a schedule has five fields: minute, hour, day of month, month, weekday")
    try:
        next(CronSim(five_fields(expression), datetime(2024, 1, 1)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"this schedule would never fire ({str(error).lower() or 'no such day'})") from None
    return expression
