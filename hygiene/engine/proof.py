"""The proof that nothing is lost, made on the planned bytes and not on the edits that gave them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hygiene.engine.forgery import prove_no_forgery
from hygiene.engine.readers import prove_loading
from hygiene.engine.splice import Splice
from hygiene.engine.wholeness import prove_structure
from hygiene.errors import ApplyError
from hygiene.layouts.base import Memory
from hygiene.model.edits import Archive, Edit, Insert, Move, Replace, SetField, Spot, edited_entry
from hygiene.model.entries import Entry
from hygiene.model.proposals import Proposal
from hygiene.repo.workspace import Workspace
from hygiene.text.document import Document
from hygiene.text.markdown import is_gap


def _fail(entry: Entry, cause: str) -> ApplyError:
    return ApplyError(
        f"{entry.file}:{entry.line}: the plan would {cause} ({entry.label}), so nothing was changed. "
        "Look for odd indentation or an unclosed code fence near that line."
    )


def _words(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in lines if not is_gap(line)]


def reread(document: Document) -> Document:
    """What a reader of the written file will get."""
    if document.data is None:
        return document
    again = Document.decode(document.path, document.data, document.private, document.encoding)
    if again.bare != document.bare:
        raise ApplyError(f"{document.path}: the planned text would not read back. Save the file as UTF-8.")
    return document


def prove_others_stay(before: Memory, after: Memory, touched: dict[str, set[int]]) -> None:
    """Every entry outside the touched lines reads back the same, in the same tier."""
    left = Counter((entry.file, entry.tier, entry.raw) for entry in after.entries)
    for entry in before.entries:
        lines = touched.get(entry.file)
        if lines and not lines.isdisjoint(range(entry.start, entry.end)):
            continue
        left[entry.file, entry.tier, entry.raw] -= 1
        if left[entry.file, entry.tier, entry.raw] < 0:
            raise _fail(entry, "disturb an entry that it does not name")


def touched_lines(splices: Iterable[Splice]) -> dict[str, set[int]]:
    touched: dict[str, set[int]] = defaultdict(set)
    for splice in splices:
        touched[splice.file].update(range(splice.start, splice.end))
    return touched


def prove(
    before: tuple[Workspace, Memory],
    after: tuple[Sequence[Document], Memory],
    steps: Sequence[tuple[Proposal, Sequence[Edit]]],
) -> None:
    (workspace, memory), (planned, planned_memory) = before, after
    named: dict[str, set[int]] = defaultdict(set)
    for _, edits in steps:
        for entry in filter(None, map(edited_entry, edits)):
            named[entry.file].update(range(entry.start, entry.end))
    prove_others_stay(memory, planned_memory, named)
    prove_loading(memory, planned_memory, steps)
    prove_structure(memory, planned, [edit for _, edits in steps for edit in edits])
    prove_no_forgery(before, after, steps)

    # Line by line, whatever the files held and no edit rewrote must still be in one of them.
    had: Counter[str] = Counter()
    for document in planned:
        old = workspace.document(document.path)
        had.update(_words(old.bare))
        had.subtract(_words(document.bare))
        # The archive names the heading of each entry, so one that is left with none may go.
        gone = named.get(document.path, set())
        for block in old.structure.empty_headings(gone, lambda _: True) if gone else ():
            had.subtract(_words(old.bare[block.start : block.end]))
    for _, edits in steps:
        for entry in {
            e.entry for e in edits if isinstance(e, SetField) or (isinstance(e, Replace) and not e.old_to)
        }:
            had.subtract(_words(entry.raw.split("\n")))
        for spot in (e.to for e in edits if isinstance(e, Insert | Move)):
            if isinstance(spot, Spot) and spot.placeholder is not None:
                had.subtract(_words([workspace.document(spot.file).bare[spot.placeholder]]))
    for line in +had:
        owner = next((entry for entry in memory.entries if line in entry.raw), None)
        raise (
            _fail(owner, "lose text")
            if owner
            else ApplyError("The plan would lose a line. Nothing was changed.")
        )

    for proposal, edits in steps:
        for edit in edits:
            target = edit.to if isinstance(edit, Insert | Move) else None
            path = (
                target.file
                if isinstance(target, Spot)
                else edit.entry.file
                if isinstance(edit, Replace)
                else ""
            )
            if proposal.private and path and not isinstance(target, Archive):
                if not workspace.document(path).private:
                    raise _fail(proposal.entries[0], "copy text from an ignored file to a tracked one")
