"""What the checkpoint takes each layout's entries to mean."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from hygiene.checkpoint.inputs import CheckpointInputs, plain, quoted, roles_of
from hygiene.checkpoint.result import Standing
from hygiene.layouts import alphax, mapped, tiered
from hygiene.layouts.ledger import footers
from hygiene.layouts.ledger.layout import SESSIONS, Ledger
from hygiene.layouts.ledger.logs import Log
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader, format_duration
from hygiene.markdown.words import listing
from hygiene.model.entries import Entry

SENT_TO = (alphax.NAME, mapped.NAME, "serena", "guide")
"""An agent reads these only when it is told to."""


@dataclass(frozen=True)
class Pointer:
    standing: Standing
    written: str
    detail: str
    outdated: str = ""
    """Where the source has moved on: the word by which a newer note would show that it knows."""


def is_working_state(entry: Entry) -> bool:
    return entry.layout == alphax.NAME and entry.headings in (("current", "focus"), ("current", "state"))


class Plain:
    """An agent's own files, and the defaults for the others."""

    def __init__(self, inputs: CheckpointInputs) -> None:
        self.inputs, self.project = inputs, inputs.project

    def is_material(self, entry: Entry) -> bool:
        return entry.tier != "episodic"

    def is_by_section(self, entry: Entry) -> bool:
        """True if a whole section makes one claim, as in a document."""
        return entry.layout in ("memory-bank", "serena")

    def needs_source(self, entry: Entry) -> bool:
        orders = self.inputs.is_instruction(entry) or cue("directive").search(plain(entry.text[:200]))
        # A plan or a worry asserts nothing about the source.
        return not (orders or entry.kind == "lines" or any(map(roles_of, entry.headings[-1:])))

    def expiry(self, entry: Entry) -> str:
        if entry.tier == "scratch" and not entry.kept:
            return f"leaves Scratch after {format_duration(entry.ttl or self.project.policy.scratch_ttl)}"
        if entry.tier == "episodic" and not entry.kept:
            return f"due for compacting after {self.project.budget.max_episodic_days} days, unless it is promoted"
        return "never by age; when what it cites is gone, or a newer decision replaces it"

    def origin(self, entry: Entry) -> Iterator[Pointer]:
        return iter(())

    def uses(self, entry: Entry) -> list[datetime | None]:
        """When it was made and last used, where its layout keeps track."""
        return []


class Tiers(Plain):
    def is_material(self, entry: Entry) -> bool:
        return entry.tier == "durable" or entry.confidence == "decided"

    def needs_source(self, entry: Entry) -> bool:
        return entry.tier == "durable"

    def expiry(self, entry: Entry) -> str:
        if entry.is_fact:
            return f"due for review after {self.project.policy.durable_review_days} days, or when its evidence changes"
        return super().expiry(entry)


class LedgerFacts(Plain):
    def _logs(self, entry: Entry) -> list[Log]:
        ledger = self.project.memory.find(Ledger)
        return ledger.naming(entry.own_id) if ledger else []

    def is_material(self, entry: Entry) -> bool:
        return bool(entry.own_id)

    def needs_source(self, entry: Entry) -> bool:
        return True

    def expiry(self, entry: Entry) -> str:
        if entry.tier == "ledger" and not entry.kept and (ledger := self.project.memory.find(Ledger)):
            return f"archived when no log has named it for {ledger.policy.archive_window} sessions, or when superseded"
        return super().expiry(entry)

    def origin(self, entry: Entry) -> Iterator[Pointer]:
        """A fact's evidence is the log of the session that made it."""
        logs = self._logs(entry)
        origin = posixpath.basename(entry.fields.get("origin", "")).removesuffix(".md")
        origin = origin or next((log.name for log in logs if entry.own_id in log.created), "")
        path = f"{SESSIONS}/{origin}.md"
        if origin and self.project.codebase.exists(path):
            yield Pointer("holds", path, f"comes from {path}, which is there")
        elif re.match(r"\d{4}-\d\d-\d\d-\d{6}", origin):
            yield Pointer("dead", path, f"gives {path} as its origin, and there is no such log")
        elif logs:
            yield Pointer(
                "unchecked", f"{SESSIONS}/{logs[0].name}.md", "has no origin, though a log names it"
            )

    def uses(self, entry: Entry) -> list[datetime | None]:
        created = DateReader().at(entry.fields.get("created", ""))
        return [created.ages_from if created else None, *(log.started for log in self._logs(entry)[-1:])]


class AlphaXContext(Plain):
    def is_material(self, entry: Entry) -> bool:
        if key := entry.fields.get("key"):
            return key in ("evidence", "decisions", "source_anchors") or is_working_state(entry)
        titled = any(
            word in title.lower() for title in entry.headings[-1:] for word in ("anchor", "decision")
        )
        return entry.kind == "note" and (entry.file != alphax.CONTEXT or titled)

    def is_by_section(self, entry: Entry) -> bool:
        return len(entry.headings) > 1

    def needs_source(self, entry: Entry) -> bool:
        return (
            is_working_state(entry) or entry.fields.get("key") == "evidence" or entry.file == alphax.EVIDENCE
        )

    def expiry(self, entry: Entry) -> str:
        conditions = [quoted(condition.raw, 60) for condition in self.inputs.alphax.stale_if]
        return f"stale if {listing(conditions)}" if conditions else "none is stated; add `stale_if`"


_KINDS = {tiered.NAME: Tiers, mapped.NAME: Tiers, footers.NAME: LedgerFacts, alphax.NAME: AlphaXContext}


def kind_of(inputs: CheckpointInputs, entry: Entry) -> Plain:
    return _KINDS.get(entry.layout, Plain)(inputs)
