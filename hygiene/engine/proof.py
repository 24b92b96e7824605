"""The proof that nothing is lost, made on the planned bytes and not on the edits that gave them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hygiene.compare.same import same_key
from hygiene.config.agents import DOCUMENTS
from hygiene.engine.forgery import prove_no_forgery
from hygiene.engine.splice import Splice
from hygiene.errors import ApplyError
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.layouts.reach import Reach, covers
from hygiene.markdown.blocks import is_gap
from hygiene.markdown.document import Document
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Archive, Edit, Insert, Move, Replace, SetField, Spot, edited_entry
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal

Steps = Sequence[tuple[Proposal, Sequence[Edit]]]


def _generated(document: Document) -> list[str]:
    return [document.bare[line] for line in sorted(document.structure.generated)]


def _empty_headings(document: Document, edits: Sequence[Edit] = ()) -> Counter[str]:
    """Less those that the edits only reword, as a redaction does."""
    reworded = {line for edit in edits if isinstance(edit, Replace) for line in edit.text.split("\n")}
    empty = document.structure.empty_headings()
    return Counter(block.headings[-1].title for block in empty if document.bare[block.start] not in reworded)


def _damage(memory: Memory, old: Document, new: Document, edits: Sequence[Edit]) -> Iterator[str]:
    if old.structure.generated and _generated(old) != _generated(new):
        yield "edit a block that another tool generates"
    # A new note may hold any text, and takes nothing apart.
    if not edits:
        return
    yield from (f"leave {fault}" for fault in new.structure.faults() - old.structure.faults())
    names = {pair.name for pair in old.structure.pairs}
    for name in names & (new.structure.halves - old.structure.halves).keys():
        yield f"leave half of <{excerpt(name)}>"
    if not any(layout.needs_headings(old.path) for layout in memory.layouts):
        for title in _empty_headings(new, edits) - _empty_headings(old):
            yield f'leave nothing under "{excerpt(title)}"'
    gone: dict[tuple[str, bool], set[int]] = {}
    for move in (edit for edit in edits if isinstance(edit, Move)):
        place = move.to.file if isinstance(move.to, Spot) else ""
        gone.setdefault((place, move.entry.ages), set()).update(range(move.entry.start, move.entry.end))
    for (_, ages), lines in gone.items():
        if torn := old.structure.torn(lines, steps=not ages):
            yield f"part line {min(torn) + 1} from the rest of its list or pair"


def prove_structure(memory: Memory, planned: Sequence[Document], edits: Sequence[Edit]) -> None:
    by_file: dict[str, list[Edit]] = {}
    for edit in edits:
        if not isinstance(edit, Insert):
            by_file.setdefault(edit.entry.file, []).append(edit)
    for new in planned:
        old = memory.documents.get(new.path)
        for damage in _damage(memory, old, new, by_file.get(new.path, [])) if old else ():
            raise ApplyError(f"{new.path}: the plan would {damage}, so nothing was changed. Edit it by hand.")


def _files(memory: Memory) -> dict[str, Sequence[Reach]]:
    return {path: reaches for layout in memory.layouts for path, reaches in layout.readers().items()}


def _folded(before: Memory, steps: Steps) -> Iterator[tuple[Entry, Entry | None]]:
    """Each entry that goes because another says it too, with that other where its words may change."""
    archived = {
        e.entry for _, edits in steps for e in edits if isinstance(e, Move) and isinstance(e.to, Archive)
    }
    editing = (p for p, _ in steps if p.op.row.effect != "removes" or not _folds(p))
    edited = {entry.id: entry for proposal in editing for entry in proposal.entries if entry not in archived}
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
    spills = any(proposal.op is Op.SPILL for proposal, _ in steps)
    for path, reaches in _files(before).items():
        # A page that was only ever named is still named, by the file that the words have moved to.
        if spills and all(reach.agent == DOCUMENTS.layout for reach in reaches):
            continue
        # A file may be replaced by an import of its twin, and then has the same readers by another way.
        mine = [reach._replace(condition="") for reach in now.get(path, ())]
        if path not in emptied and not covers(mine, reaches):
            raise ApplyError(
                f"{path}: after the plan an agent would no longer load it, so nothing was changed."
            )
    folded = list(_folded(before, steps))
    left: dict[str, set[Reach]] = {}
    for entry in after.entries if folded else ():
        left.setdefault(same_key(entry.text), set()).update(after.reaches(entry))
    for entry, reworded in folded:
        if reworded:
            is_kept = before.stands_in_for(reworded, entry)
        else:
            is_kept = covers(list(left.get(same_key(entry.text), ())), before.reaches(entry))
        if not is_kept:
            raise ApplyError(
                f"{entry.file}:{entry.line}: an agent that loads {entry.label} would not get the copy that stays, "
                "so nothing was changed. Keep the one that all of them load."
            )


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
        # A page is read only while another points to it. Whether that may end is for `prove_loading` to say.
        if not lines and entry.layout == DOCUMENTS.layout and entry.file not in after.documents:
            continue
        if lines and not lines.isdisjoint(range(entry.start, entry.end)):
            continue
        left[entry.file, entry.tier, entry.raw] -= 1
        if left[entry.file, entry.tier, entry.raw] < 0:
            raise _fail(entry, "disturb an entry that it does not name")


def touched_lines(spans: Iterable[Splice | Entry]) -> dict[str, set[int]]:
    touched: dict[str, set[int]] = defaultdict(set)
    for span in spans:
        touched[span.file].update(range(span.start, span.end))
    return touched


def prove(before: tuple[Workspace, Memory], after: tuple[Sequence[Document], Memory], steps: Steps) -> None:
    (workspace, memory), (planned, planned_memory) = before, after
    all_edits = [edit for _, edits in steps for edit in edits]
    named = touched_lines(filter(None, map(edited_entry, all_edits)))
    prove_others_stay(memory, planned_memory, named)
    prove_loading(memory, planned_memory, steps)
    prove_structure(memory, planned, all_edits)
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
        if owner := next((entry for entry in memory.entries if line in entry.raw), None):
            raise _fail(owner, "lose text")
        raise ApplyError("The plan would lose a line. Nothing was changed.")

    for proposal, edits in steps:
        for edit in edits:
            path = edit.entry.file if isinstance(edit, Replace) else ""
            if isinstance(edit, Insert | Move) and isinstance(edit.to, Spot):
                path = edit.to.file
            if proposal.private and path and not workspace.document(path).private:
                raise _fail(proposal.entries[0], "copy text from an ignored file to a tracked one")
