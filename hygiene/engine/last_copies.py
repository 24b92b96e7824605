"""Keeps the operations of one command from taking every copy of a statement between them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hygiene.model.edits import Archive, Edit, Move
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.model.proposals import Proposal
from hygiene.rules.context import Context


class LastCopies:
    """Watches one round. `kept` lasts for the command, and has the file and the text of each last copy."""

    def __init__(self, context: Context, kept: set[tuple[str, str]]) -> None:
        self._context, self._kept = context, kept
        self._leaving: set[str] = set()
        self._successors: set[str] = set()

    @cached_property
    def _by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self._context.memory.entries}

    def _taken(self, proposal: Proposal, edits: Sequence[Edit]) -> Iterator[tuple[Entry, str]]:
        """Yields each entry that is archived or spilled, with the id of its successor."""
        for move in (edit for edit in edits if isinstance(edit, Move)):
            if isinstance(move.to, Archive):
                yield move.entry, move.to.successor
            elif proposal.op.has(Trait.STACKED):
                yield from ((entry, "") for entry in self._context.memory.entries_within(move.entry))

    def allow(self, proposal: Proposal, edits: Sequence[Edit]) -> bool:
        is_fold = proposal.op.has(Trait.FOLDS)
        for entry, successor in self._taken(proposal, edits):
            if entry.id in self._successors or (is_fold and successor in self._leaving):
                return False
            # Whoever approved this saw other copies, which have been folded since.
            if proposal.approval and not is_fold and (entry.file, entry.text) in self._kept:
                return False
        return True

    def note(self, proposal: Proposal, edits: Sequence[Edit]) -> None:
        for entry, successor in self._taken(proposal, edits):
            self._leaving.add(entry.id)
            if proposal.op.has(Trait.FOLDS) and (survivor := self._by_id.get(successor)):
                self._successors.add(successor)
                if not self._would_leave_as_soon(entry, survivor):
                    self._kept.add((survivor.file, survivor.text))

    def _would_leave_as_soon(self, copy: Entry, survivor: Entry) -> bool:
        written, other = map(self._context.written_at, (copy, survivor)) if copy.ages_out else (None, None)
        return bool(written and other and written <= other)
