"""Turns one round's edits into splices, with the headings, blank lines and placeholders they need."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from hygiene.engine.splice import Splice, in_order
from hygiene.files.workspace import Workspace
from hygiene.layouts.archive import archive_inserts
from hygiene.layouts.base import Memory
from hygiene.markdown.blocks import ENTRY_SEPARATOR, Block, heading_level, is_gap, reindent
from hygiene.markdown.document import Document
from hygiene.model.edits import Archive, Edit, Insert, Move, Replace, SetField, Spot
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.model.proposals import Proposal
from hygiene.project import Project

_PLACEHOLDER = "_None yet._"


@dataclass
class Splicer:
    project: Project
    workspace: Workspace
    memory: Memory
    _texts: dict[Entry, str] = field(default_factory=dict)
    _rewrites: dict[Entry, Splice] = field(default_factory=dict)
    _inserts: dict[Spot, list[Splice]] = field(default_factory=lambda: defaultdict(list))

    def add(self, proposal: Proposal, edits: Sequence[Edit]) -> None:
        made = []
        for edit in edits:
            if isinstance(edit, Insert):
                made.append(self._insert(edit))
                continue
            entry = edit.entry
            text = self._texts.get(entry, entry.raw)
            if isinstance(edit, SetField):
                text = self.memory.layout_of(entry).set_field(text, edit.name, edit.value)
            elif isinstance(edit, Replace):
                if edit.old_to:
                    made += self._archive(entry, text, replace(edit.old_to, lives_on=True), proposal)
                text = edit.text
            elif isinstance(edit.to, Archive):
                made += self._archive(entry, text, edit.to, proposal)
            else:
                made.append(self._insert(Insert(text, edit.to), entry.id))
            self._texts[entry] = "" if isinstance(edit, Move) else text
            self._rewrites[entry] = self._rewrite(entry, self._texts[entry])
            made.append(self._rewrites[entry])
        for splice in made:
            # A redaction's record holds the secret, so it stays on this machine too.
            splice.proposal, splice.private = proposal.id, proposal.private or proposal.op.has(Trait.MASKS)

    def _rewrite(self, entry: Entry, text: str) -> Splice:
        document = self.workspace.document(entry.file)
        start, lines = entry.start, document.terminated(text) if text else []
        if len(lines) == entry.end - start:
            ends = (old[len(old.rstrip("\r\n")) :] for old in document.lines[start : entry.end])
            lines = [line + end for line, end in zip(text.split("\n"), ends, strict=True)]
            # A line that names the entry can be found again alone, so the record need hold no more.
            only_the_last_differs = lines[:-1] == [*document.lines[start : entry.end - 1]]
            if entry.own_id and entry.own_id in lines[-1] and only_the_last_differs:
                start, lines = entry.end - 1, lines[-1:]
        splice = Splice(entry.file, start, entry.end, lines, entry=entry.id, tier=entry.tier)
        return replace(splice, empties_file=entry.fills_file)

    def _insert(self, insert: Insert, entry: str = "") -> Splice:
        spot = insert.to
        text = insert.text if spot.indent is None else reindent(insert.text, spot.indent)
        document = self.workspace.document(spot.file)
        splice = Splice(document.path, spot.line, spot.line, document.terminated(text), entry=entry)
        self._inserts[spot].append(splice)
        return splice

    def _archive(self, entry: Entry, text: str, to: Archive, proposal: Proposal) -> list[Splice]:
        entry = replace(entry, raw=text)
        project, layout = self.project, self.memory.layout_of(entry)
        if not (inserts := layout.archive_inserts(self.workspace, entry, to, proposal.op, project.today)):
            folder = project.locations.archive(proposal.private)
            inserts = archive_inserts(self.workspace, folder, entry, to, proposal.op, project.today)
        splices = [self._insert(insert) for insert in inserts]
        for splice in splices:
            splice.role, splice.entry = "archived", entry.id
        return splices

    def by_file(self) -> dict[str, list[Splice]]:
        files: dict[str, list[Splice]] = defaultdict(list)
        written: set[tuple[str, int, tuple[str, ...]]] = set()
        cleared: set[tuple[str, int]] = set()
        # Plain inserts come first, so that none lands under another's new heading.
        for spot, inserts in sorted(self._inserts.items(), key=lambda item: item[0].lead):
            document = self.workspace.document(spot.file)
            private, splices = all(insert.private for insert in inserts), files[document.path]
            for depth, text in enumerate(spot.lead, 1):
                if (spot.file, spot.line, spot.lead[:depth]) not in written:
                    written.add((spot.file, spot.line, spot.lead[:depth]))
                    splices.append(_filler(document, spot.line, text, private))
            splices += inserts
            if spot.trail is not None:
                splices.append(_filler(document, spot.line, spot.trail, private))
            if spot.placeholder is not None and (spot.file, spot.placeholder) not in cleared:
                cleared.add((spot.file, spot.placeholder))
                line = spot.placeholder
                splices.append(Splice(document.path, line, line + 1, (), "filler", private=private))
        for splice in self._rewrites.values():
            files[splice.file].append(splice)
        for path, splices in files.items():
            document = self.workspace.document(path)
            splices += self._emptied_headings(document, splices)
            splices += self._placeholders(document, splices)
            files[path] = in_order(splices)
            _close_gaps(document, files[path])
            _drop_last_separator(document, files[path])
        return dict(files)

    def _emptied_headings(self, document: Document, splices: list[Splice]) -> list[Splice]:
        """A heading goes with the last entry under it, unless it is a tier's."""
        removals = [splice for splice in splices if not splice.lines]
        if not removals or any(layout.needs_headings(document.path) for layout in self.memory.layouts):
            return []
        structure = document.structure
        gone = {line for splice in removals for line in range(splice.start, splice.end)}
        staying = {block.start for block in structure.empty_headings()}
        staying |= {s.start for s in self.memory.sections if s.document.path == document.path and s.level}
        staying |= {splice.start for splice in splices if splice.lines and splice.end > splice.start}
        inserts: dict[int, int] = {}
        for splice in (splice for splice in splices if splice.start == splice.end):
            if first := next((line for line in splice.lines if line.strip()), ""):
                inserts.setdefault(splice.start, heading_level(first))

        def may_go(block: Block) -> bool:
            lines, level = structure.sections[block.start], block.headings[-1].level
            added = (inserts[n] for n in range(block.end, lines.stop + 1) if n in inserts)
            return block.start not in staying and all(0 < other <= level for other in added)

        private = all(splice.private for splice in removals)
        emptied = []
        for block in filter(may_go, structure.empty_headings(gone, may_go)):
            end = block.end
            while end < len(document.bare) and not document.bare[end].strip() and end not in inserts:
                end += 1
            emptied.append(Splice(document.path, block.start, end, (), "filler", private=private))
        return emptied

    def _placeholders(self, document: Document, splices: list[Splice]) -> list[Splice]:
        added = []
        for section in self.memory.sections:
            if section.document.path != document.path or not section.level:
                continue
            inside = [splice for splice in splices if section.start < splice.start <= section.end]
            gone = {line for splice in inside for line in range(splice.start, splice.end)}
            if gone and not any(splice.lines for splice in inside):
                body = document.blocks_between(section.start + 1, section.end)
                content = (block for block in body if not document.structure.is_divider(block))
                if all(gone.issuperset(range(block.start, block.end)) for block in content):
                    lines, line = document.terminated(_PLACEHOLDER), max(gone) + 1
                    added.append(
                        Splice(document.path, line, line, lines, "placeholder", private=document.private)
                    )
        return added


def _filler(document: Document, line: int, text: str, private: bool) -> Splice:
    return Splice(document.path, line, line, document.terminated(text), "filler", private=private)


def _close_gaps(document: Document, splices: list[Splice]) -> None:
    """An entry that stood between blank lines takes one of them along."""
    starts = {splice.start for splice in splices}
    blank_before: dict[int, bool] = {}
    for splice in splices:
        if splice.lines:
            blank_before[splice.end] = not splice.lines[-1].strip()
            continue
        blank = blank_before.get(splice.start, splice.start == 0 or is_gap(document.bare[splice.start - 1]))
        followed = splice.end < len(document.bare) and is_gap(document.bare[splice.end])
        if blank and followed and splice.end not in starts and splice.role == "entry":
            splice.end += 1
        blank_before[splice.end] = blank


def _drop_last_separator(document: Document, splices: list[Splice]) -> None:
    """When a file's last entries go, the separator before them parts nothing any more."""
    end, first = len(document.lines), None
    for splice in reversed(splices):
        if splice.end != end or splice.lines:
            break
        end, first = splice.start, splice
    if first and first.start and document.bare[first.start - 1] == ENTRY_SEPARATOR:
        first.start -= 1
