"""Dates and durations as people type them. What could mean two days is never guessed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property, lru_cache

from hygiene.markdown.patterns import regex

_MONTH_NAMES = [
    "january januar janvier enero janeiro gennaio januari jan ene",
    "february februar février febrero fevereiro febbraio februari feb fév",
    "march märz mars marzo março maart mar mär",
    "april avril abril aprile apr avr abr",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno jun",
    "july juli juillet julio julho luglio jul",
    "august août agosto augustus aug ago",
    "september septembre septiembre setembro settembre sept sep",
    "october oktober octobre octubre outubro ottobre oct okt",
    "november novembre noviembre novembro nov",
    "december dezember décembre diciembre dezembro dicembre dec dez déc dic",
]
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_DAY = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?(?:"
    r"(?P<y1>\d{4})(?P<s1>[-/.‐‑–])(?P<m1>\d\d?)(?P=s1)(?P<d1>\d\d?)"
    r"|(?P<y2>\d{4}) ?[年년] ?(?P<m2>\d\d?) ?[月월] ?(?P<d2>\d\d?) ?[日일]"
    rf"|(?P<m3>{_MONTH})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?,? (?P<y3>\d{{4}})"
    rf"|(?P<d4>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<m4>{_MONTH})\.?,?[ -](?:de )?"
    r"(?P<y4>\d{4}|(?<=-)\d\d)"
    r"|(?P<d5>\d\d?)\. ?(?P<m5>\d\d?)\. ?(?P<y5>\d{4})"
    r"|(?P<a>\d\d?)(?P<s2>[-/])(?P<b>\d\d?)(?P=s2)(?P<y6>\d{4}|(?<=/)\d\d(?!/))"
    r")(?!\d)"
)
_TIME = (
    r"(?:(?:T|,? | at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d{1,9})?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?P<utc>Z|UTC|GMT)\b)?(?P<offset>[+-]\d\d(?::?\d\d)?(?![:\d]))?)?"
)
_DATE = regex(rf"(?<![0-9A-Za-z]){_DAY}{_TIME}", re.IGNORECASE)
# The full pattern is slow to compile and to run, and most text has a plain date or none.
_PLAIN_DATE = regex(rf"(?<![0-9A-Za-z])(?P<y1>\d{{4}})-(?P<m1>\d\d)-(?P<d1>\d\d)(?!\d){_TIME}", re.IGNORECASE)
_YEAR_HINT = regex(r"\d{4}|[-/]\d\d")
_LONGEST_DATE = 50
_SLASHED = regex(r"(?<![\d/-])(\d\d?)([-/])(\d\d?)\2(?:\d{4}|(?<=/)\d\d)(?![\d/])")
_DURATION = regex(r"(\d{1,6}(?:\.\d{1,3})?) ?(m|min|minutes?|h|hrs?|hours?|d|days?|w|weeks?)", re.I)
_WORKING_DAYS = regex(r"([1-9]\d{0,2}) ?(?:wd|(?:work(?:ing)?|business) ?days?)", re.I)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_SPOKEN_DAY = regex(
    rf"(?<!last )(?<!since )\b(?:(?P<next>next )?(?P<weekday>{'|'.join(_WEEKDAYS)})|(?P<span>(?:this|next) week)"
    rf"|(?P<m1>{_MONTH})\.? (?P<d1>\d\d?)(?:st|nd|rd|th)?|(?P<d2>\d\d?)(?:st|nd|rd|th|\.)? (?:of |de )?(?P<m2>{_MONTH})"
    rf"|the (?P<nth>\d\d?)(?:st|nd|rd|th)(?! of)|end of (?P<end>{_MONTH}|(?:the |this )?month)"
    rf"|(?:in|within|another) (?P<count>\d\d?|{'|'.join(_COUNTS)}) (?P<unit>day|week)s?"
    r")\b(?!\.?,? (?:de )?\d{4})",
    re.IGNORECASE,
)
_DATE_IN_A_NAME = regex(
    r"\d{4}-\d\d|(?<!\d)20\d\d([_.]?)(?:0[1-9]|1[012])\1[0-3]\d|(?<!\d)\d\d([-_.])\d\d\2(?=20\d\d)"
)
_OF_ONE_OCCASION = regex(r"(?i)(?<![a-z])(?:session|pr|issue)[-_]?\d")
_HALF_A_YEAR = timedelta(days=183)
# A longer span would overflow a date.
_LONGEST = timedelta(days=36500)
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
# The writer's clock may stand this far east of ours.
_CLOCK_SLACK = timedelta(hours=14)


@dataclass(frozen=True, slots=True)
class Dated:
    """A date as it was written. `start` is None where `problem` says why it cannot be read."""

    text: str
    start: datetime | None = None
    has_time: bool = False
    problem: str = ""

    @property
    def ages_from(self) -> datetime | None:
        return self.start if self.start is None or self.has_time else self.start + timedelta(days=1)

    @property
    def day(self) -> date | None:
        return self.start.date() if self.start else None

    def fault(self, now: datetime) -> str:
        return "lies in the future" if self.start and self.start > now + _CLOCK_SLACK else self.problem


@dataclass(frozen=True)
class DateReader:
    """Reads the dates of one file, whose other dates may settle whether the day comes first."""

    zone: tzinfo = UTC
    lines: Sequence[str] = ()
    _known: dict[str, Dated] = field(default_factory=dict, compare=False)

    @cached_property
    def day_first(self) -> bool | None:
        pairs = ((int(first), int(second)) for first, _, second in _SLASHED.findall("\n".join(self.lines)))
        orders = {pair[0] > 12 for pair in pairs if min(pair) <= 12 < max(pair) <= 31}
        return orders.pop() if len(orders) == 1 else None

    def at(self, text: str, position: int = 0) -> Dated | None:
        match = _PLAIN_DATE.match(text, position)
        if not match and _YEAR_HINT.search(text, position, position + _LONGEST_DATE):
            match = _DATE.match(text, position)
        return self._read(match) if match else None

    def within(self, text: str) -> Dated | None:
        match = _PLAIN_DATE.match(text) or (_YEAR_HINT.search(text) and _DATE.search(text))
        return self._read(match) if match else None

    def every(self, text: str) -> list[Dated]:
        return [self._read(match) for match in _DATE.finditer(text)]

    def _read(self, match: re.Match[str]) -> Dated:
        if match[0] not in self._known:
            self._known[match[0]] = self._parse(match)
        return self._known[match[0]]

    def _parse(self, match: re.Match[str]) -> Dated:
        if match.groupdict().get("a"):
            first, second, year = int(match["a"]), int(match["b"]), match["y6"]
            day_first = first > 12 if max(first, second) > 12 or first == second else self.day_first
            if day_first is None:
                return Dated(match[0], problem="could be day/month or month/day")
            day, month = (first, second) if day_first else (second, first)
        else:
            form = next(n for n in "12345" if match["y" + n])
            year, day, name = match["y" + form], int(match["d" + form]), match["m" + form]
            month = int(name) if name.isdigit() else _MONTHS.get(name.lower(), 0)
        with suppress(ValueError):
            written = date(int(year) + (2000 if len(year) == 2 else 0), month, day)
            if 1970 <= written.year < 9999:
                return Dated(match[0], datetime.combine(written, self._time(match)), bool(match["hour"]))
        return Dated(match[0], problem="is no real date")

    def _time(self, match: re.Match[str]) -> time:
        hour = int(match["hour"] or 0)
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        zone = UTC if match["utc"] else self.zone
        if offset := (match["offset"] or "").replace(":", ""):
            size = timedelta(hours=int(offset[1:3]), minutes=int(offset[3:] or 0))
            zone = timezone(-size if offset[0] == "-" else size)
        return time(hour, int(match["minute"] or 0), int(match["second"] or 0), tzinfo=zone)


def _spoken_day(match: re.Match[str], written: date) -> date | None:
    monday = written - timedelta(days=written.weekday())
    if match["span"]:
        return monday + timedelta(days=11 if match["span"].lower().startswith("next") else 4)
    if match["weekday"]:
        day = monday + timedelta(days=_WEEKDAYS.index(match["weekday"].casefold()))
        return day + timedelta(days=7 if match["next"] or day < written else 0)
    if match["unit"]:
        count = _COUNTS.get(match["count"].lower()) or int(match["count"])
        return written + timedelta(days=count * (7 if match["unit"].lower() == "week" else 1))
    month = _MONTHS.get((match["m1"] or match["m2"] or match["end"] or "").lower())
    number = match["d1"] or match["d2"] or match["nth"]
    for day in (written + timedelta(days=ahead) for ahead in range(_HALF_A_YEAR.days + 1)):
        is_the_day = day.day == int(number) if number else (day + timedelta(days=1)).day == 1
        if is_the_day and month in (None, day.month):
            return day
    return None


def days_named(text: str, written: date) -> Iterator[date]:
    """A weekday, or a date with no year, is taken for the next one: a note is better kept too long than lost."""
    yield from (dated.day for dated in DateReader().every(text) if dated.day)
    for match in _SPOKEN_DAY.finditer(text):
        # Some letters of other alphabets match ours only while case is ignored.
        with suppress(ValueError):
            yield from filter(None, [_spoken_day(match, written)])


@lru_cache(maxsize=4096)
def is_dated_file(path: str) -> bool:
    """True if its name, or its folder's, says that it tells of one day or one occasion."""
    folder, name = ["", *path.split("/")][-2:]
    return bool(_DATE_IN_A_NAME.search(f"{folder}/{name}") or _OF_ONE_OCCASION.search(name))


@dataclass(frozen=True)
class WorkingDays:
    """A span whose clock stands still on Saturdays and Sundays."""

    count: int

    def end(self, start: datetime) -> datetime:
        moment = start
        if start.weekday() > 4:
            moment = datetime.combine(
                start.date() + timedelta(days=7 - start.weekday()), time(), start.tzinfo
            )
        for _ in range(self.count):
            moment += timedelta(days=3 if moment.weekday() == 4 else 1)
        return moment


Lifetime = timedelta | WorkingDays


def parse_working_days(text: str) -> WorkingDays | None:
    match = _WORKING_DAYS.fullmatch(text.strip())
    return WorkingDays(int(match[1])) if match else None


def parse_duration(text: str) -> timedelta | None:
    match = _DURATION.fullmatch(text.strip())
    return min(timedelta(**{_UNITS[match[2][0].lower()]: float(match[1])}), _LONGEST) if match else None


def format_duration(span: Lifetime) -> str:
    if isinstance(span, WorkingDays):
        return f"{span.count} working day" + "s" * (span.count > 1)
    hours = span / timedelta(hours=1)
    return f"{hours / 24:g}d" if hours > 72 and hours % 24 == 0 else f"{hours:g}h"


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def quarter(day: date) -> str:
    return f"{day.year}-Q{(day.month + 2) // 3}"
