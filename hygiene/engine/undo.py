"""Takes back one round of a run: which of its changes can go, which are gone already, and which must stay."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hygiene.compare.same import statement_hash
from hygiene.engine.proof import prove_others_stay, reread, touched_lines
from hygiene.engine.reversal import Reversal
from hygiene.engine.rounds import plan_round
from hygiene.engine.splice import Splice
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.layouts.tiered import spot_after
from hygiene.markdown.wording import Words, words_of
from hygiene.markdown.words import excerpt
from hygiene.migration import complete_hunks
from hygiene.model.edits import Insert, Spot
from hygiene.model.entries import Entry, Tier
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.model.records import Hunk, Patch, Step, Touched
from hygiene.rules.context import Context

Name = tuple[str, str]
"""A proposal's id and an entry's id. Added text has no entry."""
_CHANGED = "what the run wrote has been edited, moved or removed since"


@dataclass(eq=False)
class Unit:
    """One entry's hunks, which are taken back together or not at all."""

    name: Name
    step: Step | None
    touched: Touched | None
    hunks: list[tuple[Reversal, Hunk]] = field(default_factory=list)
    done: set[int] = field(default_factory=set)
    """By `id()`, the hunks whose old text is back already."""
    obstacle: str = ""

    @property
    def live(self) -> list[tuple[Reversal, Hunk]]:
        return [(reversal, hunk) for reversal, hunk in self.hunks if hunk.role == "entry"]

    @property
    def removed(self) -> str:
        return next((hunk.removed for _, hunk in self.live if hunk.removed), "")

    @property
    def was_back(self) -> bool:
        return bool(self.done) and all(id(hunk) in self.done for _, hunk in self.live if hunk.removed)

    @property
    def stays_in_archive(self) -> bool:
        lost = (r for r, hunk in self.hunks if hunk.role == "archived" and not r.found(hunk))
        return any(self.name[1] in reversal.document.text for reversal in lost)

    @property
    def label(self) -> str:
        if self.removed:
            return f'{self.name[1]} "{excerpt(self.removed.lstrip("-*+ "), 60)}"'.lstrip()
        return f"{self.step.op if self.step else 'change'} {self.name[0]} in {self.hunks[0][0].document.path}"


class UndoPlanner:
    def __init__(self, context: Context, patches: Iterable[Patch], steps: Mapping[str, Step]) -> None:
        self.context, self.memory, self._steps = context, context.memory, steps
        self._touched = {(name, entry.id): entry for name, step in steps.items() for entry in step.entries}
        self._by_line = {(entry.file, entry.start): entry for entry in self.memory.entries}
        self._by_id: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.memory.entries:
            self._by_id[entry.own_id].append(entry)
        self._coming: Counter[tuple[str, Words]] = Counter()
        by_file: dict[str, Patch] = {}
        for patch in patches:
            merged = by_file.setdefault(patch.file, patch.model_copy(update={"hunks": []}))
            merged.hunks = sorted([*merged.hunks, *patch.hunks], key=lambda hunk: hunk.line)
        complete_hunks([hunk for patch in by_file.values() for hunk in patch.hunks], steps)
        self.reversals = [self._reversal(patch) for patch in by_file.values()]

    def _tier(self, hunk: Hunk) -> Tier:
        touched = self._touched.get((hunk.proposal, hunk.entry))
        return touched.tier if touched else hunk.tier

    def _reversal(self, patch: Patch) -> Reversal:
        document = self.context.workspace.document(patch.file)
        sections = [section for section in self.memory.sections if section.document.path == document.path]
        all_in_tiers = any(layout.keeps(document.path) for layout in self.memory.layouts)

        def fits(hunk: Hunk, line: int) -> bool:
            inside = [s.tier for s in sections if s.start + bool(s.level) <= line <= s.end]
            return self._tier(hunk) in (*inside, "other") or not (sections and (inside or all_in_tiers))

        return Reversal(document, patch, self.memory.entries, fits)

    def units(self, wanted: Callable[[Name], bool]) -> list[Unit]:
        units: dict[Name, Unit] = {}
        for reversal in self.reversals:
            for hunk in reversal.patch.hunks:
                if hunk.role in ("entry", "archived") and wanted(name := (hunk.proposal, hunk.entry)):
                    unit = Unit(name, self._steps.get(hunk.proposal), self._touched.get(name))
                    units.setdefault(name, unit).hunks.append((reversal, hunk))
        # An entry that gets its old words back counts as a copy before those that were removed.
        for unit in sorted(units.values(), key=lambda unit: not all(hunk.added for _, hunk in unit.live)):
            unit.obstacle = self._judge(unit)
        self._tie_additions(list(units.values()))
        return list(units.values())

    def _judge(self, unit: Unit) -> str:
        taken = [(reversal, hunk) for reversal, hunk in unit.live if not hunk.added]
        if any(r is other and r.stands_at(copy, hunk) for r, hunk in taken for other, copy in unit.live):
            unit.done = {id(hunk) for _, hunk in unit.live}
            return ""
        unit.done = {id(hunk) for reversal, hunk in taken if self._is_back(unit, reversal, hunk)}
        for reversal, hunk in unit.live:
            if hunk.added and not reversal.found(hunk):
                if not (reversal.copies_of(hunk) if hunk.removed else unit.done):
                    return _CHANGED
                unit.done.add(id(hunk))
        for reversal, hunk in taken:
            if id(hunk) not in unit.done and self._holders(unit, reversal):
                return "another entry has its id now"
            if id(hunk) not in unit.done and not reversal.document.exists and not reversal.patch.deleted_as:
                return f"{reversal.document.path} is gone"
        for reversal, hunk in unit.live:
            if hunk.removed and id(hunk) not in unit.done:
                self._coming[reversal.document.path, words_of(hunk.removed)] += 1
        return ""

    def _holders(self, unit: Unit, reversal: Reversal) -> list[Entry]:
        """The live entries that have taken its id, unless it shared that before the run too."""
        if not unit.touched or not unit.step or not (same := self._by_id.get(unit.touched.id or "?")):
            return []
        if sum(entry.id == unit.touched.id for entry in unit.step.entries) > 1:
            return []
        had_copies = any(hunk.copies > 1 for _, hunk in unit.live)
        if had_copies or reversal.document.path not in self.memory.documents:
            if not reversal.patch.deleted_as:
                return []
        ours = (e for e in same if not (e.file == reversal.document.path and reversal.wrote(e.start)))
        # Two notes may share an id; two facts may not.
        return [entry for entry in ours if entry.tier == unit.touched.tier and entry.kind != "note"]

    def _is_back(self, unit: Unit, reversal: Reversal, hunk: Hunk) -> bool:
        """As after `git checkout` or a merge. The file may have held the text more than once."""
        path, touched = reversal.document.path, unit.touched
        if touched and any(e.fingerprint == touched.fingerprint for e in self._holders(unit, reversal)):
            return True
        spans, copies = reversal.copies_of(hunk), hunk.copies or 1
        if touched and touched.statement and copies == 1 and hunk.heading in reversal.around.headings_named:
            # The same words under another subject are another statement.
            entries = (self._by_line.get((path, span.start)) for span in spans)
            pairs = zip(spans, entries, strict=True)
            spans = [span for span, entry in pairs if not entry or statement_hash(entry) == touched.statement]
        return len(spans) + self._coming[path, words_of(hunk.removed)] >= copies

    @staticmethod
    def _tie_additions(units: Sequence[Unit]) -> None:
        """A note must not come back beside the fact that it became. A digest or a stamp holds nothing up."""
        by_proposal: dict[str, list[Unit]] = defaultdict(list)
        for unit in units:
            by_proposal[unit.name[0]].append(unit)
        for group in by_proposal.values():
            added, others = ([u for u in group if bool(u.removed) == kind] for kind in (False, True))
            if group[0].step and group[0].step.operation.has(Trait.GROUPED | Trait.SILENT):
                for unit in (unit for unit in group if not unit.touched):
                    unit.obstacle, unit.hunks = "", unit.hunks if not unit.obstacle else []
            elif others and all(unit.was_back for unit in others):
                for unit in added:
                    unit.obstacle = ""
            elif added and (obstacle := next((unit.obstacle for unit in group if unit.obstacle), "")):
                for unit in group:
                    unit.obstacle = obstacle

    def carry_out(self, units: Sequence[Unit]) -> tuple[Workspace, Memory]:
        """Sets the obstacle of a unit whose entry would come back in another tier, and leaves it out."""
        while True:
            free = [unit for unit in units if not unit.obstacle]
            workspace, memory = self._reversed(free)
            if not (misplaced := self._misplaced(free, memory)):
                return workspace, memory
            for unit in misplaced:
                unit.obstacle = "its section is gone, and it would come back in another tier"
            self._tie_additions(units)

    def _misplaced(self, units: Sequence[Unit], after: Memory) -> list[Unit]:
        gained = Counter((e.file, e.raw.strip(), e.tier) for e in after.entries)
        gained -= Counter((e.file, e.raw.strip(), e.tier) for e in self.memory.entries)
        tiers: dict[tuple[str, str], set[Tier]] = defaultdict(set)
        for file, raw, tier in gained:
            tiers[file, raw].add(tier)

        def strays(reversal: Reversal, hunk: Hunk) -> bool:
            raw = hunk.removed.replace("\r", "").strip()
            got = tiers.get((reversal.document.path, raw), set()) - {"other"}
            return bool(got) and self._tier(hunk) not in {*got, "other"}

        return [
            u for u in units if any(strays(r, h) for r, h in u.live if not h.added and id(h) not in u.done)
        ]

    def _with_its_entry(self, splice: Splice) -> Splice:
        if splice.start < splice.end or splice.role != "entry":
            return splice
        above = (self._by_line.get((splice.file, line)) for line in range(splice.start - 1, -1, -1))
        if not (entry := next(filter(None, above), None)):
            return splice
        is_inside = splice.start < entry.end or "".join(splice.lines[:1]).startswith((" ", "\t", "|"))
        return replace(splice, start=entry.start) if is_inside else splice

    def _reversed(self, units: Sequence[Unit]) -> tuple[Workspace, Memory]:
        chosen = {id(hunk) for unit in units for _, hunk in unit.hunks if id(hunk) not in unit.done}
        documents, splices, homeless = [], [], []
        for reversal in self.reversals:
            hunks = [hunk for hunk in reversal.patch.hunks if id(hunk) in chosen]
            homeless += [(reversal, hunk) for hunk in hunks if not hunk.added and not reversal.found(hunk)]
            if own := reversal.splices(hunks) if hunks else []:
                documents.append(reread(reversal.reversed_document(own)))
                splices += own
        workspace = self.context.workspace.with_documents(documents)
        memory = self.context.project.read(workspace)
        # A row or a nested item goes back into the entry that it came from.
        widened = map(self._with_its_entry, splices)
        prove_others_stay(self.memory, memory, touched_lines(widened))
        if not homeless:
            return workspace, memory
        inserts = []
        for reversal, hunk in homeless:
            text = "\n".join(line.rstrip("\r\n") for line in reversal.old_lines(hunk)).strip("\n")
            document = workspace.document(reversal.document.path)
            homes = (layout.home_for(document.path, self._tier(hunk), text) for layout in memory.layouts)
            last = spot_after(document, document.blocks[-1:]) if document.blocks else Spot(document.path, 0)
            inserts.append(Insert(text, next(filter(None, homes), last), is_copy=True))
        context = replace(self.context, workspace=workspace, memory=memory)
        placed = plan_round(context, [(Proposal(Op.WRITE, []), inserts)])
        return placed.workspace, placed.memory
