"""Work that is called current, and has stood unchanged through much later work. This is age, and not proof."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from hygiene.claims.codebase import Codebase
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader, is_dated_file
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry

_RANGE = regex(r" ?(?:[–—-]|to|through) ?")
LEAST_DAYS, LEAST_COMMITS = 45, 50


class OldStatus(NamedTuple):
    entries: list[Entry]
    title: str
    why: str


def _sections(entries: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    found: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in (
        e for e in entries if not (e.ticked or e.is_named_in_logs or e.kind in ("file", "link")) and e.active
    ):
        title = next((title for title in entry.topic if cue("status-title").fullmatch(title)), "")
        if not title and (cue("status-lead").match(entry.text) or (entry.ages and entry.ticked is False)):
            title = excerpt(entry.text, 50)
        found[entry.file, title] += [entry] if title else []
    return {key: section for key, section in found.items() if section}


def _passed_range(entry: Entry, dates: DateReader, now: datetime) -> str:
    for first, last in pairwise(dates.every(entry.text) if cue("status-lead").match(entry.text) else ()):
        between = entry.text.partition(first.text)[2].partition(last.text)[0]
        if _RANGE.fullmatch(between) and last.ages_from and last.ages_from < now:
            return f"ended on {last.day}"
    return ""


def old_statuses(
    code: Codebase, entries: Iterable[Entry], dates: DateReader, now: datetime
) -> Iterator[OldStatus]:
    for (file, title), section in _sections(entries).items():
        if why := next(filter(None, (_passed_range(entry, dates, now) for entry in section)), ""):
            yield OldStatus(section, title, why)
            continue
        if len(code.git.log.subjects) <= LEAST_COMMITS or is_dated_file(file):
            continue
        written = [
            code.first_written(file, line.strip()) for entry in section for line in entry.raw.split("\n")[:3]
        ]
        if not all(written):
            continue
        last = max(filter(None, written), key=lambda commit: commit.authored)
        later = [commit for commit in code.git.log.commits if commit.authored > last.authored]
        work = [commit for commit in later if not commit.changes.keys() <= code.memory_files]
        days = max(((commit.authored - last.authored).days for commit in work), default=0)
        if len(work) >= LEAST_COMMITS and days >= LEAST_DAYS:
            why = f"has not changed since {last.named}, through {len(work):,} commits and {days} days"
            yield OldStatus(section, title, why)
