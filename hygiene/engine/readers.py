"""The proof that no agent loses a statement by a fold, or a whole file by any edit."""

from collections.abc import Iterator, Sequence

from hygiene.compare.same import same_key
from hygiene.errors import ApplyError
from hygiene.layouts.base import Memory
from hygiene.layouts.reach import Reach, covers
from hygiene.model.edits import Archive, Edit, Move
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.model.proposals import Proposal

Steps = Sequence[tuple[Proposal, Sequence[Edit]]]


def _files(memory: Memory) -> dict[str, Sequence[Reach]]:
    return {path: reaches for layout in memory.layouts for path, reaches in layout.readers().items()}


def _folded(before: Memory, steps: Steps) -> Iterator[tuple[Entry, Entry | None]]:
    """Each entry that goes because another says it too, with that other where its words may change."""
    archived = {
        e.entry for _, edits in steps for e in edits if isinstance(e, Move) and isinstance(e.to, Archive)
    }
    edited = {
        entry.id: entry
        for p, _ in steps
        if p.op.row.effect != "removes" or not _folds(p)
        for entry in p.entries
        if entry not in archived
    }
    for proposal, edits in steps:
        for move in edits if _folds(proposal) else ():
            if isinstance(move, Move) and isinstance(move.to, Archive):
                if move.entry.kind == "lines":
                    yield from ((entry, None) for entry in before.entries_within(move.entry))
                else:
                    yield move.entry, edited.get(move.to.successor)


def _folds(proposal: Proposal) -> bool:
    return proposal.op.has(Trait.FOLDS) and not proposal.op.has(Trait.OVERRULES) and not proposal.request


def prove_loading(before: Memory, after: Memory, steps: Steps) -> None:
    now = _files(after)
    emptied = {entry.file for proposal, _ in steps for entry in proposal.entries if entry.fills_file}
    for path, reaches in _files(before).items():
        # A file may be replaced by an import of its twin, and then has the same readers by another way.
        mine = [reach._replace(condition="") for reach in now.get(path, ())]
        if path not in emptied and not covers(mine, reaches):
            raise ApplyError(
                f"{path}: after the plan an agent would no longer load it, so nothing was changed."
            )
    folded = list(_folded(before, steps))
    holders: dict[str, list[Entry]] = {}
    for entry in after.entries if folded else ():
        holders.setdefault(same_key(entry.text), []).append(entry)
    for entry, reworded in folded:
        if reworded:
            is_kept = before.stands_in_for(reworded, entry)
        else:
            left = [
                reach for other in holders.get(same_key(entry.text), ()) for reach in after.reaches(other)
            ]
            is_kept = covers(left, before.reaches(entry))
        if not is_kept:
            raise ApplyError(
                f"{entry.file}:{entry.line}: an agent that loads {entry.label} would not get the copy that stays, "
                "so nothing was changed. Keep the one that all of them load."
            )
