"""Where each statement has been: the entries that runs took, and the live ones that say the same."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from hygiene.compare.same import statement_hash
from hygiene.engine.plan import Plan
from hygiene.layouts.facts import is_fact, read_fact
from hygiene.layouts.ledger.footers import split_footer
from hygiene.layouts.notes import read_note
from hygiene.markdown.dates import DateReader, quarter
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.model.records import Activity, Step, Touched
from hygiene.records.history import History

_Texts = dict[tuple[str, str, str, str], tuple[str, str]]
WINDOW = timedelta(days=28)
"""What the critique looks back on. A mistake is dropped from it when it is older."""


class TakenEntries:
    """Reads what undo keeps, which is the bulk of the records, and only when first asked."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._quarters: dict[str, _Texts] = {}

    @cached_property
    def _quarter_of(self) -> dict[str, str]:
        return {run.run: quarter(run.ts.date()) for run in self._history.runs}

    def _texts(self, run: str) -> _Texts:
        """Of the quarter that holds the run, so that older years cost nothing."""
        name = self._quarter_of.get(run, "")
        if name not in self._quarters:
            self._quarters[name] = {
                (change.run, hunk.proposal, hunk.entry, hunk.role): (patch.file, hunk.removed)
                for change in self._history.changes(name)
                for patch in change.patches
                for hunk in patch.hunks
                if hunk.removed or hunk.role == "archived"
            }
        return self._quarters[name]

    def was_archived(self, run: str, proposal: str, touched: Touched) -> bool:
        return (run, proposal, touched.id, "archived") in self._texts(run)

    def get(self, run: str, proposal: str, touched: Touched, private: bool) -> Entry:
        """With no text where the step replaced none, as when it only added."""
        file, removed = self._texts(run).get((run, proposal, touched.id, "entry"), ("", ""))
        raw = split_footer(removed.replace("\r", "").strip())[0]
        entry = Entry(file, 0, 0, raw, "", tier=touched.tier, private=private, id=touched.id)
        (read_fact if is_fact(raw) else read_note)(entry, DateReader())
        if not touched.id.startswith("e-") or not raw:
            entry.own_id = touched.id
        return entry


@dataclass(frozen=True, eq=False)
class Taken:
    """One entry in one step that removed or reworded it."""

    record: Activity
    step: Step
    entry: Touched
    private: bool


def may_hold(entry: Entry) -> bool:
    """A task or an event that is written again has happened again. Only what holds can be missed."""
    # Its vocabulary is slow to load, and most passes never get here.
    from hygiene.compare.reading import read

    if entry.tier in ("durable", "ledger"):
        return True
    return (
        entry.ticked is None and not entry.tags & {"record", "step", "digest"} and not read(entry.text).event
    )


class Hindsight:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.project, self.history = plan, plan.project, plan.project.history
        self.since = self.project.now - WINDOW
        self._former = TakenEntries(self.history)
        self.taken: list[Taken] = []
        for record, step in self.history.steps():
            if record.ts <= self.project.now and step.operation.takes:
                if not step.operation.has(Trait.MAKES_FACT):
                    private = self.history.is_private(record)
                    self.taken += (Taken(record, step, entry, private) for entry in step.entries)
        """Oldest first."""
        self.by_statement: dict[str, list[Taken]] = defaultdict(list)
        for taken in self.taken:
            if taken.entry.statement:
                self.by_statement[taken.entry.statement].append(taken)

    @cached_property
    def live(self) -> dict[str, list[Entry]]:
        """The entries that this pass met, by statement, where a run has taken that statement before."""
        found: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.plan.start.memory.entries:
            if (statement := statement_hash(entry)) in self.by_statement:
                found[statement].append(entry)
        return dict(found)

    def written_at(self, entry: Entry) -> datetime:
        ages = entry.is_short_lived
        return (self.plan.start.context.written_at(entry) if ages else None) or self.project.now

    def entry_of(self, taken: Taken) -> Entry:
        """In the words that it has now, or else had when it was taken."""
        if live := self.live.get(taken.entry.statement):
            return live[-1]
        return self._former.get(taken.record.run, taken.step.proposal, taken.entry, taken.private)
