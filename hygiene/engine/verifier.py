"""The check that every durable change passes, at approval and again at apply.

It judges the fact as the operation would leave it. A new fact must have no fault, a repair is blocked
only by a fault that it introduces, and a removal or a redaction never is.
"""

from collections.abc import Iterable, Sequence

from hygiene.compare.same import statement_key
from hygiene.config.people import Person
from hygiene.engine.rounds import plan_round
from hygiene.engine.survey import Survey, survey_of
from hygiene.model.edits import Edit, SetField
from hygiene.model.entries import Entry
from hygiene.model.operations import Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.budget import OVER_BUDGET
from hygiene.rules.conflicts import CONFLICT
from hygiene.rules.context import Context, Options
from hygiene.rules.stale.codes import DEAD_EVIDENCE

_DURABLE_CAPS = ("max_tokens_durable", "durable_max_facts")


def _faults(state: Survey, facts: Iterable[Entry], dismissed: Sequence[set[str]] = ()) -> dict[str, str]:
    judged, found = set(facts), dict[str, str]()
    for finding in (*state.findings, *state.silenced):
        if finding.code == CONFLICT and {entry.text for entry in finding.entries} in dismissed:
            continue
        if finding.code.fault and not judged.isdisjoint(finding.entries):
            found[finding.code] = finding.code.fault.format(finding.message.rstrip("."))
        elif finding.code == OVER_BUDGET and finding.subject in _DURABLE_CAPS:
            found[finding.subject] = f"Durable would be over its cap: {finding.message.rstrip('.')}"
    return found


def _twins(state: Survey, written: Sequence[Entry]) -> list[str]:
    statements = {statement_key(fact) for fact in written}
    others = (fact for fact in state.memory.tier("durable") if fact.active and fact not in written)
    twins = (fact for fact in others if statement_key(fact) in statements)
    return [f"Durable has it already, as {fact.label}" for fact in twins][:1]


def _only_redates(edits: Sequence[Edit]) -> bool:
    """One date for another can bring no fault, which spares a trial for each of many refreshes."""
    dates = [edit for edit in edits if isinstance(edit, SetField) and edit.name == "as_of"]
    grows = any(len(edit.value) > len(edit.entry.fields.get("as_of", "")) for edit in dates)
    return len(dates) == len(edits) and not grows


def verify(state: Survey, proposal: Proposal, answer: Answer, approver: Person) -> list[str]:
    """The reasons to BLOCK. None is a PASS."""
    reasons = []
    if proposal.maker and approver.answers_to(proposal.maker):
        reasons.append(f"{proposal.maker} made this proposal, so someone else must approve it")
    if proposal.op.has(Trait.UNCHECKED) or not (proposal.durable or proposal.op.has(Trait.MAKES_FACT)):
        return reasons
    # The words of such a repair come from the project, and only the tiers have caps and fields to break.
    if proposal.is_repair and not any(entry.takes_evidence for entry in proposal.entries):
        return reasons
    if _only_redates(edits := proposal.edits(answer)):
        return reasons
    trial = plan_round(state.context, [(proposal, edits)])
    known = {entry.key for entry in state.memory.entries}
    written = [fact for fact in trial.memory.tier("durable") if fact.key not in known]
    if not written:
        return reasons
    after = survey_of(
        Context(state.context.project, trial.workspace, trial.memory, Options(), state.context.decided)
    )
    is_new = proposal.op.has(Trait.MAKES_FACT) or (proposal.op.has(Trait.CHOICE) and bool(proposal.request))
    # Evidence that an approval gives must hold, whatever was there before.
    new_evidence = answer.evidence and proposal.entries[0].takes_evidence
    mended = proposal.mends or (DEAD_EVIDENCE if new_evidence else "")
    # A row is edited alone, and the findings are on its whole table or list.
    rows = [entry for entry in proposal.entries if entry.kind == "lines"]
    around = (
        e
        for e in state.memory.entries
        for r in rows
        if e.file == r.file and e.start < r.end and r.start < e.end
    )
    excused = set() if is_new else _faults(state, [*proposal.entries, *around]).keys() - {mended}
    # A conflict that a person has ruled to be none is resolved.
    dismissed = [{entry.text for entry in f.entries} for f in state.silenced if f.code == CONFLICT]
    reasons += [why for fault, why in _faults(after, written, dismissed).items() if fault not in excused]
    return reasons + (_twins(after, written) if is_new else [])
