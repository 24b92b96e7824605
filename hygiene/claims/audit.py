"""How each statement stands with the audit. Stored proofs are looked for again, for no tokens."""

from collections import Counter
from collections.abc import Callable, Iterable, Set
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from hygiene.claims.claim import State
from hygiene.claims.proofs import Proofs
from hygiene.claims.statements import Statement, statements_of
from hygiene.markdown.blocks import BULLET
from hygiene.markdown.words import estimate_tokens
from hygiene.model.entries import Entry
from hygiene.model.records import Audited
from hygiene.model.result import Coverage


class AuditedStatement(NamedTuple):
    statement: Statement
    state: State
    record: Audited | None = None
    fault: str = ""
    """Why its proof no longer stands."""

    @property
    def is_false(self) -> bool:
        return self.state in ("wrong", "obsolete")


def latest_verdicts(records: Iterable[Audited]) -> dict[str, Audited]:
    """Returns the last verdict on each key. A correction's proof also holds for its new text."""
    last: dict[str, Audited] = {}
    for record in records:
        last |= dict.fromkeys(filter(None, (record.key, record.repaired)), record)
        for key in {record.successor, *record.added} - {"", record.key}:
            last[key] = record.model_copy(update={"verdict": "holds"})
    return last


def _is_made(statement: Statement, record: Audited, keys: Set[str]) -> bool:
    """A correction leaves the key as it was where it changes only a mark, or adds a row."""
    if record.verdict != "wrong" or record.key not in (record.successor, *record.added):
        return False
    if record.added:
        return keys >= {record.successor, *record.added}
    now, wanted = (BULLET.sub("", text).split() for text in (statement.text, record.text))
    return now == wanted


def _is_spent(record: Audited, keys: Set[str]) -> bool:
    """Its correction stands in the file, so a statement that has the old words now is another one."""
    return (
        record.verdict == "wrong"
        and record.key not in (record.successor, *record.added)
        and record.successor in keys
    )


class AuditState:
    def __init__(
        self,
        entries: Iterable[Entry],
        records: Iterable[Audited],
        proofs: Callable[[], Proofs],
        review_before: datetime,
    ) -> None:
        """`proofs` is called only if a verdict has one. A verdict older than `review_before` is due again."""
        self._review_before, self.verdicts = review_before, latest_verdicts(records)
        pairs = [(each, self.verdicts.get(each.key)) for each in statements_of(entries, self.verdicts)]
        if stored := [proof for _, record in pairs if record for proof in record.proof]:
            proofs().prepare(stored)
        self.all: list[AuditedStatement] = []
        keys = {statement.key for statement, _ in pairs}
        for statement, record in pairs:
            if record and _is_made(statement, record, keys):
                record = record.model_copy(update={"verdict": "holds"})
            if not record or _is_spent(record, keys):
                self.all.append(AuditedStatement(statement, "unread"))
            elif record.verdict not in ("rule", "unknown") and (fault := proofs().lost(record.proof)):
                self.all.append(AuditedStatement(statement, "unconfirmed", record, fault))
            else:
                self.all.append(AuditedStatement(statement, record.verdict, record))

    def of(self, entry: Entry) -> list[AuditedStatement]:
        return self._by_entry.get(entry, [])

    @cached_property
    def _by_entry(self) -> dict[Entry, list[AuditedStatement]]:
        return {entry: list(own) for entry, own in groupby(self.all, lambda each: each.statement.entry)}

    def is_due(self, audited: AuditedStatement) -> bool:
        """True if it is time for its regular review. A rule has none."""
        return (
            audited.record is not None and audited.state != "rule" and audited.record.ts < self._review_before
        )

    @property
    def coverage(self) -> Coverage:
        counts = Counter(each.state for each in self.all)
        return Coverage(
            statements=len(self.all), confirmed=counts["holds"], rules=counts["rule"], unknown=counts["unknown"],
            false=counts["wrong"] + counts["obsolete"], proof_gone=counts["unconfirmed"], unread=counts["unread"],
            unread_tokens=estimate_tokens(sum(len(each.statement.text) for each in self.all if each.state == "unread")),
        )  # fmt: skip
