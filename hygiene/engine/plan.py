"""What a command means to do, worked out on copies until nothing more follows from it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hygiene.engine.approvals import answer_of, decision_on, new_decision, objections
from hygiene.engine.rounds import Planned, plan_round
from hygiene.engine.survey import Survey, survey_of
from hygiene.errors import ApplyError
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.model.edits import Archive, Edit, Move, SetField, edited_entry
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Trait
from hygiene.model.proposals import Proposal
from hygiene.model.records import Audited, Decision, Patch, Step
from hygiene.project import Project
from hygiene.rules.context import Context, Options
from hygiene.rules.unreadable import CONFLICT_MARKER

Progress = Callable[[str], None]
_ROUNDS_WITH_REPEATS = 20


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


@dataclass
class Plan:
    project: Project
    op: str
    """The name of the command in the run log."""
    phase: int = 1
    options: Options = field(default_factory=Options)
    progress: Progress = lambda _: None
    applied: list[Proposal] = field(default_factory=list)
    patches: list[tuple[Patch, bool]] = field(default_factory=list)
    decisions: list[tuple[Decision, bool]] = field(default_factory=list)
    audited: list[tuple[Audited, bool]] = field(default_factory=list)
    returned: list[tuple[Step, bool]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    reported: list[Finding] = field(default_factory=list)
    """For a command that is no pass, the findings that it lists."""
    not_returned: list[str] = field(default_factory=list)
    undoes: str = ""
    review: str = ""
    report: dict[str, object] = field(default_factory=dict)
    """More keys for the Result."""
    rounds: int = 0

    def __post_init__(self) -> None:
        self.project.require_memory()
        self.progress("Reading the memory")
        self.decided = self.project.history.decided
        self._last_copies: set[tuple[str, str]] = set()
        self.move_to(self.project.workspace, self.project.memory)
        self.start = self.state

    @property
    def workspace(self) -> Workspace:
        return self.state.context.workspace

    def look_again(self) -> None:
        """After a decision, which changes what the rules propose."""
        self.move_to(self.workspace, self.state.memory)

    def move_to(self, workspace: Workspace, memory: Memory) -> None:
        self.state: Survey = survey_of(Context(self.project, workspace, memory, self.options, self.decided))
        self.nominate(self.state.nominated)

    def nominate(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.options = replace(self.options, nominated=self.options.nominated.union(pairs))

    def recall_groups(self, ids: Iterable[str]) -> None:
        """A group may have grown since it was shown; its old id still means the entries that it had."""
        current = {proposal.id for proposal in self.state.proposals}
        shown = {name: self.project.history.groups.get(name) for name in ids if name not in current}
        members = {(group.op, key): name for name, group in shown.items() if group for key in group.entries}
        if members:
            self.options = replace(self.options, shown_groups={**self.options.shown_groups, **members})
            self.look_again()

    def decide(self, decision: Decision, private: bool = False) -> None:
        self.decisions.append((decision, private))
        self.decided = self.decided.with_decision(decision)

    def refuse(self, proposal: Proposal, reasons: Sequence[str], what: str) -> None:
        reason = "; ".join(reasons) + "."
        refusal = decision_on(self.project, proposal, action="uncounted", reason=reason)
        if proposal.approval:
            refusal.key = proposal.approval.key
        self.decide(refusal, proposal.private)
        self.notices.append(f"{what} {proposal.id} ({proposal.op}) was not counted: {reason}")

    def settle(self, allowed: Callable[[Proposal], bool]) -> None:
        """Applies what is allowed, and what that makes possible, up to a fixed point."""
        while True:
            # When an entry leaves, an identical one takes over its id, so a removal may come up again.
            may_repeat = self.rounds < _ROUNDS_WITH_REPEATS
            done = {p.key for p in self.applied if not (may_repeat and p.op.row.effect == "removes")}
            ready = [p for p in self.state.proposals if allowed(p) and p.key not in done]
            decided = len(self.decisions)
            if steps := list(self._compatible(ready)):
                self.apply(steps)
            elif len(self.decisions) > decided:
                self.look_again()
            else:
                return

    def apply_approved(self, approvals: Collection[str]) -> None:
        """Those that this command has just decided, by the ids of the decisions."""
        for proposal in self.state.proposals:
            decision = self.decided.standing.get(proposal.key)
            proposal.approval = decision if decision and decision.id in approvals else proposal.approval
        self.settle(lambda proposal: bool(proposal.approval and proposal.approval.id in approvals))

    def _compatible(self, ready: Sequence[Proposal]) -> Iterator[Planned]:
        """Where two want one line, the first in the table has it and the other waits a round."""
        claimed: dict[str, dict[int, bool]] = defaultdict(dict)
        kinds: set[str] = set()
        last_copies = LastCopies(self.state.context, self._last_copies)
        for proposal in ready:
            if proposal.op.has(Trait.SERIAL) and proposal.op in kinds:
                continue
            if proposal.approval and (reasons := objections(self.state, proposal, proposal.approval)):
                self.refuse(proposal, reasons, "The approval of")
                continue
            edits = proposal.edits(answer_of(proposal.approval))
            if not last_copies.allow(proposal, edits):
                continue
            # Fields can be set together, which spares a second approval from dying with the first.
            shares = all(isinstance(edit, SetField) for edit in edits)
            lines = [
                (e.file, n) for e in filter(None, map(edited_entry, edits)) for n in range(e.start, e.end)
            ]
            if any(line in claimed[file] and not (shares and claimed[file][line]) for file, line in lines):
                continue
            for file, line in lines:
                claimed[file][line] = shares
            kinds.add(proposal.op)
            last_copies.note(proposal, edits)
            yield proposal, edits

    def require_no_conflict_markers(self) -> None:
        for finding in (*self.state.findings, *self.state.silenced):
            if finding.code == CONFLICT_MARKER:
                raise ApplyError(f"{finding.file}:{finding.line}: {finding.message}")

    def apply(self, steps: Sequence[Planned]) -> None:
        self.require_no_conflict_markers()
        self.progress(f"Planning {len(steps):,} changes")
        planned = plan_round(self.state.context, steps, self.rounds)
        self.rounds += 1
        self.patches += planned.patches
        self.decided = self.decided.with_applied([proposal for proposal, _ in steps], self.project.now)
        for proposal, edits in steps:
            self.applied.append(proposal)
            for fact, successor in _revoked(proposal, edits):
                self._record_revocation(proposal, fact, successor)
        self.move_to(planned.workspace, planned.memory)

    def _record_revocation(self, proposal: Proposal, fact: Entry, successor: str) -> None:
        approval = proposal.approval
        record = new_decision(self.project, action="revoke", key=fact.key, target=fact.id, op=proposal.op)
        record.by, record.override = (approval.by, approval.override) if approval else ("hygiene", "")
        record.reason, record.successor, record.run = proposal.reason, successor, self.project.run_id
        self.decide(record, proposal.private)


def _revoked(proposal: Proposal, edits: Sequence[Edit]) -> Iterator[tuple[Entry, str]]:
    """No durable fact leaves without a revoke record."""
    if proposal.op.has(Trait.ON_FACT) and proposal.op.takes and not edits:
        yield proposal.entries[0], ""
    for edit in edits:
        if isinstance(edit, Move) and edit.entry.tier == "durable" and proposal.op.takes:
            yield edit.entry, edit.to.successor if isinstance(edit.to, Archive) else ""
