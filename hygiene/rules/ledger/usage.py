"""The arithmetic of decay: what each fact's footer should say, from all the logs."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from hygiene.layouts.ledger.facts import is_invariant
from hygiene.layouts.ledger.footers import NAME, ids_in
from hygiene.layouts.ledger.layout import Ledger
from hygiene.model.edits import Edit, Insert, Replace, Spot
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost
from hygiene.model.operations import Op
from hygiene.rules.context import Context

DANGLING = Code("dangling", "A fact names an id that no fact has.", Cost("trust", 1, 3, "mend the link"))


def tier_of(fact: Entry) -> str:
    return fact.fields.get("tier", "").lower()


def linked_ids(fact: Entry, field: str) -> list[str]:
    return ids_in(fact.fields[field]) if field in fact.fields else []


def is_superseded(fact: Entry) -> bool:
    invalidated = "invalidated" in fact.fields.get("superseded-by", "")
    return tier_of(fact) == "superseded" or invalidated or bool(linked_ids(fact, "superseded-by"))


def decays(fact: Entry) -> bool:
    return not (is_superseded(fact) or tier_of(fact) == "core" or is_invariant(fact) or fact.ticked is False)


@dataclass
class Review:
    """One look at a ledger, shared by its rules."""

    context: Context
    ledger: Ledger

    @cached_property
    def live(self) -> list[Entry]:
        return [entry for entry in self.context.memory.entries if entry.layout == NAME]

    @cached_property
    def sound(self) -> list[Entry]:
        """The live facts that may be edited. One whose footer or id is in doubt is left alone."""
        counts = Counter(entry.own_id for entry in self.live)
        return [e for e in self.live if e not in self.ledger.malformed and counts[e.own_id] == 1]

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.own_id: entry for entry in (*self.context.memory.archived, *self.live)}

    @cached_property
    def archived(self) -> dict[str, Entry]:
        return {entry.own_id: entry for entry in self.context.memory.archived if entry.own_id}

    @cached_property
    def successors(self) -> dict[str, str]:
        """What the logs say was superseded, and by what."""
        events = [event for log in self.ledger.logs for event in log.supersessions]
        ids = {name.lower(): name for name in self.by_id} if events else {}
        # In "old → replaced by the new design" the arrow points at prose.
        clear = ((old, new) for old, new in events if not new or new in ids or "-" in new)
        return {ids[old]: ids.get(new, new) for old, new in clear if old in ids and old != new}

    def successor(self, fact: Entry) -> str:
        return next(iter(linked_ids(fact, "superseded-by")), self.successors.get(fact.own_id, ""))

    @cached_property
    def _retired_before(self) -> set[str]:
        steps = (step for _, step in self.context.project.history.steps() if step.op == Op.RETIRE)
        return {entry.id for step in steps for entry in step.entries}

    def dispute(self, fact: Entry) -> str:
        """Why the logs' word that it is superseded is not enough."""
        if is_superseded(fact):
            return ""
        if self.successors.get(self.successor(fact)) == fact.own_id:
            return "the logs also say the reverse"
        return "someone has brought it back since" if fact.own_id in self._retired_before else ""

    def is_known(self, name: str) -> bool:
        return name in self.by_id or name in self.ledger.other_facts

    def idle(self, fact: Entry) -> int | None:
        """Its gap. A thread that no log has named counts from the day it was made."""
        gap = self.ledger.gap(fact.own_id)
        if gap is None and fact.kind == "thread":
            return self.ledger.logs_after(date.fromisoformat(fact.fields["created"]))
        return gap

    def tier_by_use(self, fact: Entry) -> str:
        """For a fact that decays. `archived` once it has faded."""
        ledger, policy, idle = self.ledger, self.ledger.policy, self.idle(fact)
        if idle is None:
            return tier_of(fact)
        young = ledger.logs_after(date.fromisoformat(fact.fields["created"])) <= policy.working_window
        if young and len(ledger.naming(fact.own_id)) <= 1:
            return "working"
        if idle <= policy.active_window:
            return "active"
        return "archive-candidate" if idle <= policy.archive_window else "archived"

    def counted_fields(self, fact: Entry) -> dict[str, str]:
        logs = self.ledger.naming(fact.own_id)
        if is_superseded(fact) or tier_of(fact) == "core" or not logs:
            return {}
        fields = {"last_used": str(logs[-1].day), "uses": str(len(logs))}
        if decays(fact):
            tier = self.tier_by_use(fact)
            fields["tier"] = "archive-candidate" if tier == "archived" else tier
        return fields

    @cached_property
    def _log_names(self) -> set[str]:
        return {log.name for log in self.ledger.logs}

    def lacks_origin(self, fact: Entry) -> bool:
        """It names none, or a log that does not exist. An origin in other words is its writer's."""
        name = posixpath.basename(origin := fact.fields.get("origin", "")).removesuffix(".md")
        return not origin or (
            bool(re.fullmatch(r"\d{4}-\d\d-\d\d-\d{6}", name)) and name not in self._log_names
        )

    def origin(self, fact: Entry) -> str:
        return next((log.name for log in self.ledger.naming(fact.own_id) if fact.own_id in log.created), "")


def stamp_edits(ledger: Ledger, name: str, today: date) -> list[Edit]:
    line = ledger.stamp_line(name, today)
    if old := ledger.stamp(name):
        return [Replace(old, line)] if old.raw != line else []
    blocks = ledger.section("Project State")
    if blocks and blocks[-1].kind == "item":
        return [Insert(line, Spot(ledger.continuity.path, blocks[-1].end))]
    return [Insert(line, ledger.end_of_section("Project State"))]


def superseded_by_the_logs(context: Context) -> set[Entry]:
    """A log that supersedes a fact has settled its conflict with the successor."""
    if not (ledger := context.memory.find(Ledger)):
        return set()
    review = Review(context, ledger)
    names = {name for name in review.successors if not review.dispute(review.by_id[name])}
    return {fact for fact in review.live if fact.own_id in names}
