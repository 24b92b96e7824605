"""When a note was written, and how much work the repository has seen since."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal

from hygiene.checkpoint.inputs import CheckpointInputs
from hygiene.checkpoint.kinds import kind_of
from hygiene.git.log import Commit
from hygiene.markdown.dates import DateReader
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import plural
from hygiene.model.entries import Entry

BEHIND_DAYS, BEHIND_COMMITS = 14, 50
STALE_DAYS, STALE_COMMITS, ALWAYS_STALE_DAYS = 30, 3, 90
# Blame costs a process a file. Past this many, a line is as old as its file's last commit.
_MOST_BLAMES = 12
_STAMP = regex(r"(?i)\W{0,5}(?:last[ _](?:updated|modified|reviewed)|updated\W{0,3}:|modified:)")

Freshness = Literal["current", "undated", "behind", "stale"]
RANK: dict[Freshness, int] = {"current": 0, "undated": 1, "behind": 2, "stale": 3}


@dataclass(frozen=True)
class Age:
    state: Freshness
    words: str


class Timeline:
    def __init__(self, inputs: CheckpointInputs) -> None:
        self.inputs, self.project = inputs, inputs.project
        self._blamed: set[str] = set()
        self._stamps: dict[str, tuple[int, datetime] | None] = {}
        self._written: dict[Entry, datetime | None] = {}

    @cached_property
    def work(self) -> list[Commit]:
        """The commits that changed more than the memory, oldest first."""
        log = self.project.git.log.commits if self.project.git else []
        allowed = (commit for commit in reversed(log) if commit.authored <= self.project.now)
        real = (commit for commit in allowed if not all(map(self.inputs.is_memory, commit.changes)))
        return sorted(real, key=lambda commit: commit.authored)

    def written(self, entry: Entry) -> datetime | None:
        if entry not in self._written:
            self._written[entry] = self._date_of(entry)
        return self._written[entry]

    def _date_of(self, entry: Entry) -> datetime | None:
        dated = entry.date
        if dated and not dated.fault(self.project.now):
            return dated.ages_from
        if entry.is_named_in_logs and entry.own_id:
            # A review rewrites the footer and says nothing new, so its line does not count.
            edited = self._committed(entry.file, range(entry.start, max(entry.start + 1, entry.end - 1)))
            return max(filter(None, (edited, *kind_of(self.inputs, entry).uses(entry))), default=None)
        edited = self._committed(entry.file, range(entry.start, entry.end))
        if not (stamp := self._stamp(entry.file)):
            return edited
        stamped = self._committed(entry.file, range(stamp[0], stamp[0] + 1))
        return edited if edited and stamped and edited > stamped else stamp[1]

    def _stamp(self, path: str) -> tuple[int, datetime] | None:
        """The line and date of a file's "Last updated"."""
        if path not in self._stamps:
            lines = self.project.workspace.document(path).bare
            dates = DateReader.for_lines(lines, self.project.policy.zone)
            found = ((n, dates.within(line)) for n, line in enumerate(lines) if _STAMP.match(line))
            sound = (
                (n, d.ages_from) for n, d in found if d and d.ages_from and not d.fault(self.project.now)
            )
            self._stamps[path] = next(sound, None)
        return self._stamps[path]

    def _committed(self, path: str, lines: range) -> datetime | None:
        git = self.project.git
        if not git or git.shallow or self.project.workspace.document(path).private:
            return None
        if not (commits := git.log.by_path().get(path)):
            return self.project.now
        if path not in self._blamed and len(self._blamed) >= _MOST_BLAMES:
            return commits[0].authored
        self._blamed.add(path)
        blame = git.blame(path)
        return max((blame[n].when if n in blame else self.project.now for n in lines), default=None)

    def _day_of(self, written: datetime) -> date:
        """A date with no time is kept as the midnight that ends it."""
        return min(written - timedelta(microseconds=1), self.project.now).date()

    def age(self, entry: Entry) -> Age:
        if not (written := self.written(entry)):
            return Age("undated", "has no date, and git gives none")
        dated = entry.date
        day = dated.day if dated and dated.ages_from == written else self._day_of(written)
        if not self.work:
            days = max(0, (self.project.now - written).days)
            state: Freshness = (
                "stale" if days > ALWAYS_STALE_DAYS else "behind" if days > BEHIND_DAYS else "current"
            )
            return Age(state, f"dates from {day}, {plural(days, 'day')} before the cutoff")
        commits = len(self.work) - bisect_right(self.work, written, key=lambda commit: commit.authored)
        if not commits:
            return Age("current", f"dates from {day}, with no work committed since")
        last = self.work[-1]
        days = (last.authored - written).days
        words = f"dates from {day}, {plural(commits, 'commit')} and {plural(days, 'day')} before {last.short}"
        if days > ALWAYS_STALE_DAYS or (days > STALE_DAYS and commits >= STALE_COMMITS):
            return Age("stale", words)
        return Age("behind" if days > BEHIND_DAYS or commits > BEHIND_COMMITS else "current", words)

    def order(self, entry: Entry) -> tuple[int, float]:
        """Sorts the freshest first."""
        written = self.written(entry)
        return RANK[self.age(entry).state], -written.timestamp() if written else 0
