"""The records and the run log, folded once into what rules and commands ask of the past."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property

from hygiene.errors import InputError
from hygiene.files.locations import LOCAL, RECORDS, Locations
from hygiene.files.source import Source
from hygiene.markdown.document import Document
from hygiene.markdown.words import excerpt, listing
from hygiene.model.operations import Trait
from hygiene.model.records import (
    Activity,
    Audited,
    Change,
    Decision,
    Group,
    Idle,
    Listed,
    R,
    Run,
    Step,
    read_records,
)
from hygiene.records.branch_records import ARCHIVE, BranchRecords, branch_names, read_branch_records
from hygiene.records.decided import Decided
from hygiene.records.runlog import Row, read_rows

LIGHT, FULL = "hygiene-light", "hygiene-full"


class History:
    def __init__(self, source: Source, locations: Locations, now: datetime) -> None:
        self.source, self.locations, self.now = source, locations, now
        self.skipped: list[str] = []
        self._read: dict[str, bytes | None] = {}

    def _records(self, kind: type[R], name: str, private: bool) -> Iterator[R]:
        path = self.locations.records(name, private)
        self._read[path] = data = self.source.read(path)
        lines = () if private else self.branch_lines.get(name, ())
        return read_records(kind, path, b"\n".join([data or b"", *lines]), self.skipped)

    @cached_property
    def branches(self) -> list[BranchRecords]:
        """The records that side branches have added, and that are not folded in yet."""
        return read_branch_records(self.source)

    @cached_property
    def branch_lines(self) -> dict[str, list[bytes]]:
        """Their lines, by the name of the file that each belongs to."""
        lines: dict[str, list[bytes]] = {}
        for records in (records for records in self.branches if not records.is_folded):
            for name, own in records.lines.items():
                lines.setdefault(name, []).extend(own if name != ARCHIVE else ())
        return {name: own for name, own in lines.items() if own}

    def take_over(self, earlier: "History") -> None:
        """Spares parsing the runs twice, before the lock and under it."""
        if not earlier.skipped and not earlier.is_outdated():
            self._read |= earlier._read
            vars(self).update(
                {name: value for name, value in vars(earlier).items() if name in ("runs", "rows")}
            )

    def is_outdated(self) -> bool:
        if [records.name for records in self.branches] != branch_names(self.source):
            return True
        return any(self.source.read(path) != data for path, data in self._read.items())

    @cached_property
    def runs(self) -> list[Run]:
        """In the order written, which a clock set back does not disturb."""
        return list(self._records(Run, "runs", False))

    @cached_property
    def rows(self) -> list[Row]:
        self._read[self.locations.run_log] = data = self.source.read(self.locations.run_log)
        return read_rows(Document.decode(self.locations.run_log, data or b"", encoding="latin-1"))

    @cached_property
    def _activity_by_privacy(self) -> dict[bool, list[Activity]]:
        return {private: list(self._records(Activity, "activity", private)) for private in (False, True)}

    @cached_property
    def activity(self) -> list[Activity]:
        order = {run.run: position for position, run in enumerate(self.runs)}
        both = self._activity_by_privacy
        return sorted([*both[False], *both[True]], key=lambda record: order.get(record.run, -1))

    @cached_property
    def decided(self) -> Decided:
        returned = (entry for record in self.activity for step in record.returned for entry in step.entries)
        restarted = ((at, step) for at, step in self.steps() if step.operation.has(Trait.NEW_AGE))
        return Decided(
            tuple(d for private in (False, True) for d in self._records(Decision, "decisions", private)),
            frozenset(name for run in self.runs for name in run.used),
            frozenset(entry.fingerprint for entry in returned),
            {entry.fingerprint: at.ts for at, step in restarted for entry in step.entries},
        )

    @cached_property
    def audited(self) -> list[Audited]:
        """By time, since a merge may have put the lines in any order."""
        both = (record for private in (False, True) for record in self._records(Audited, "audit", private))
        return sorted(both, key=lambda record: record.ts)

    def changes(self, in_quarter: str = "", *, private: bool | None = None) -> list[Change]:
        """What undo needs. It is the bulk of the records, so it is read only when asked for."""
        found: list[Change] = []
        for hidden in (False, True) if private is None else (private,):
            files = self.source.names((LOCAL if hidden else RECORDS).rstrip("/"))
            names = {name.removesuffix(".jsonl") for name in files if name.endswith(".jsonl")}
            for name in sorted(names.union(() if hidden else self.branch_lines)):
                if name.startswith(f"changes-{in_quarter}"):
                    found += self._records(Change, name, hidden)
        return found

    @cached_property
    def undone(self) -> set[str]:
        return {run.undoes for run in self.runs if not run.incomplete}

    @cached_property
    def forms(self) -> dict[str, str]:
        merged = {key: form for run in self.runs for key, form in run.forms.items()}
        return {key: form for key, form in merged.items() if form}

    @cached_property
    def idle(self) -> list[Idle]:
        return list(self._records(Idle, "idle", True))

    @property
    def unlogged(self) -> list[Run]:
        waiting = [run for run in self.runs if run.row]
        logged = {(row.ts, row.notes.rpartition("run ")[2]) for row in self.rows} if waiting else set()
        return [run for run in waiting if (run.ts, run.run) not in logged]

    def pass_times(self, op: str = "hygiene") -> list[datetime]:
        """Oldest first. Times that the clock has not reached count for nothing."""
        logged = {row.ts for row in self.rows if row.op.startswith(op)}
        recorded = {run.ts for run in self.runs if run.op.startswith(op)}
        recorded |= {idle.ts for idle in self.idle} if LIGHT.startswith(op) else set()
        return sorted(ts for ts in logged | recorded if ts <= self.now + timedelta(minutes=5))

    @cached_property
    def last_pass(self) -> Run | None:
        return next((run for run in reversed(self.runs) if run.op in (LIGHT, FULL)), None)

    @cached_property
    def last_full_pass(self) -> Run | None:
        return next((run for run in reversed(self.runs) if run.op == FULL), None)

    @cached_property
    def groups(self) -> dict[str, Group]:
        return {name: group for run in self.runs for name, group in run.groups.items()}

    @cached_property
    def nominated(self) -> set[tuple[str, str]]:
        return {pair for run in self.runs for pair in run.nominated}

    @cached_property
    def first_seen(self) -> dict[str, datetime]:
        seen: dict[str, datetime] = {}
        for run in self.runs:
            for fingerprint in run.unseen:
                seen.pop(fingerprint, None)
            for fingerprint in run.seen:
                seen.setdefault(fingerprint, run.ts)
        return seen

    def is_private(self, record: Activity) -> bool:
        return id(record) in self._private_records

    @cached_property
    def _private_records(self) -> set[int]:
        return set(map(id, self._activity_by_privacy[True]))

    def steps(self) -> Iterator[tuple[Activity, Step]]:
        return ((record, step) for record in self.activity for step in record.steps)

    def _here(self, private: bool) -> Iterator[Activity]:
        """The activity of this work tree, newest first."""
        records = reversed(self._activity_by_privacy[private])
        return (record for record in records if record.work_tree in (None, self.source.work_tree))

    def facts(self, private: bool) -> dict[str, str]:
        return next((record.facts for record in self._here(private) if record.facts is not None), {})

    def listed(self, private: bool) -> list[Listed] | None:
        """None where only the first release has run."""
        return next((record.listed for record in self._here(private) if record.listed is not None), None)

    def tokens_since(self, start: datetime) -> int:
        spent: list[Row | Run] = [*self.rows, *self.unlogged]
        return sum(s.tokens for s in spent if s.ts > start and s.op.startswith(("hygiene", "write", "audit")))

    def new_run_id(self, stamp: str) -> str:
        taken = {run.run for run in self.runs}
        candidates = (stamp if n == 1 else f"{stamp}-{n}" for n in range(1, len(taken) + 2))
        return next(name for name in candidates if name not in taken)


def find_run(runs: Sequence[Run], name: str) -> Run:
    """By its id, or by the start of it, as in `2026-12-25`."""
    wanted = name.strip().upper()
    starts = (wanted, wanted.replace("-", ""))
    matches = [run for run in runs if run.run == wanted] or [
        r for r in runs if wanted and r.run.startswith(starts)
    ]
    # Two branches may each have had a run in the same second.
    if len({run.run for run in matches}) == 1:
        return next((run for run in matches if run.applied), matches[0])
    if not runs:
        raise InputError(
            f"`{excerpt(name)}` names no run: there has been none. Leave it out, or run `hygiene run`."
        )
    known = listing([run.run for run in reversed(matches or runs)], 5)
    if matches:
        raise InputError(f"`{excerpt(name)}` names several runs: {known}. Type more of it.")
    raise InputError(f"`{excerpt(name)}` names no run. The last were {known}. A folder is given with --root.")
