"""Whether a note has had its time."""

from datetime import datetime, timedelta, tzinfo

from hygiene.markdown.dates import Lifetime, WorkingDays, days_named
from hygiene.model.entries import Entry


def has_outlived(entry: Entry, life: Lifetime, *, since: datetime, now: datetime, zone: tzinfo) -> bool:
    """`life` is its tier's. The note's own goes before that, and before the days that it speaks of."""
    if entry.ttl is not None:
        return now > since + entry.ttl
    if now <= (life.end(since.astimezone(zone)) if isinstance(life, WorkingDays) else since + life):
        return False
    if entry.kind != "note" or not entry.is_short_lived:
        return True
    # A date ages from the end of its day, which is already the next one.
    written = (since - timedelta(seconds=1)).astimezone(zone).date()
    return all(day < now.astimezone(zone).date() for day in days_named(entry.text, written))
