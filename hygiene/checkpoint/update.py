"""Update: was what is superseded replaced, is it still beside the new, or does it stand alone?"""

from collections.abc import Iterator

from hygiene.checkpoint.assertions import Assertion, name_of
from hygiene.checkpoint.inputs import CheckpointInputs, place
from hygiene.checkpoint.outdated import Outdated
from hygiene.checkpoint.result import Call, Observation
from hygiene.layouts import alphax
from hygiene.markdown.words import listing, plural
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.rules.conflicts import CONFLICT
from hygiene.rules.ledger.threads import CONTRADICTION
from hygiene.rules.ledger.usage import is_superseded, linked_ids
from hygiene.rules.vanished import VANISHED_FACT

_SHOWN = 8


def mixed_in(inputs: CheckpointInputs) -> Iterator[Outdated]:
    """Old notes whose successor, or rival, is in the memory too."""
    live = set(inputs.live)
    for finding in inputs.findings(CONFLICT):
        if len({entry.text for entry in finding.entries if entry in live}) > 1:
            first, *others = (entry for entry in finding.entries if entry in live)
            rivals = listing([f"{name_of(entry)} ({place(entry)})" for entry in others])
            yield Outdated(first, f"conflicts with {rivals}, and neither is marked as replaced", False)
    by_id = {entry.own_id: entry for entry in inputs.live if entry.own_id}
    for entry in inputs.live:
        for name in linked_ids(entry, "supersedes") if entry.confidence != "hypothesis" else ():
            if name in by_id and name != entry.own_id:
                yield Outdated(by_id[name], f"is still active, and {name_of(entry)} supersedes it", False)
        if entry.ticked is False and CONTRADICTION.matches(entry):
            yield Outdated(entry, "records a contradiction that nobody has settled", False)
    for proposal in inputs.survey.proposals:
        if proposal.op is Op.RETIRE and proposal.entries[0] in live:
            yield Outdated(proposal.entries[0], "is superseded in a session log, and not marked so", False)
    items = [entry for entry in inputs.live if entry.layout == alphax.NAME and entry.fields.get("freshness")]
    renewed = {item.text for item in items if item.fields["freshness"].startswith("current")}
    for item in items:
        if item.fields["freshness"].startswith("stale") and item.text not in renewed:
            yield Outdated(item, "is marked stale, and nothing current has taken its place", False)


def _replacements(inputs: CheckpointInputs) -> Iterator[Observation]:
    def shown(entry: Entry, words: str) -> Observation:
        return Observation(basis="observed", text=f"{name_of(entry)} {words}", place=place(entry))

    files = set()
    for entry in inputs.retired:
        # A topic file that is superseded as a whole counts once.
        if not inputs.topic_of(entry) or entry.file not in files:
            yield shown(entry, "is visibly set aside")
        files.add(entry.file)
    for entry in filter(is_superseded, inputs.project.memory.archived):
        yield shown(entry, "is archived as superseded")
    marked = {entry.own_id for entry in (*inputs.retired, *inputs.project.memory.archived, *inputs.live)}
    for entry in inputs.live:
        if gone := [name for name in linked_ids(entry, "supersedes") if name not in marked]:
            yield shown(entry, f"has replaced {listing(gone)}")
    taken_back = {step.proposal for record in inputs.project.history.activity for step in record.returned}
    for record, step in inputs.project.history.steps():
        stands = record.ts <= inputs.project.now and step.proposal not in taken_back
        if stands and step.operation.has(Trait.OVERRULES):
            names = listing([entry.id for entry in step.entries])
            yield Observation(
                basis="observed", text=f"`{step.op}` was applied to {names}", place=f"run {record.run}"
            )


def judge_update(inputs: CheckpointInputs, claims: list[Assertion], outdated: list[Outdated]) -> Call:
    replaced = list(_replacements(inputs))
    findings = inputs.findings(VANISHED_FACT)
    vanished = [
        Observation(basis="missing", text=finding.message, place=finding.file) for finding in findings
    ]
    inputs.questions.append(
        "Has anyone changed direction in a conversation or a ticket that the repository does not show?"
    )
    if outdated:
        outdated = sorted(outdated, key=lambda old: not old.alone)
        first, alone = outdated[0], sum(old.alone for old in outdated)
        remarks = [
            Observation(basis=old.basis, text=f"{name_of(old.entry)} {old.why}", place=place(old.entry))
            for old in outdated[:_SHOWN]
        ]
        remarks += [*vanished, *replaced[:3]]
        which = f"{name_of(first.entry)} ({place(first.entry)})"
        if alone:
            summary = f"{plural(alone, 'note stands', 'notes stand')} alone against newer evidence"
            gap = "The memory does not know of the change, so an agent would act on the old note."
            remedy = f"Correct or retire {which}: it {first.why}."
            return Call.of("fail", summary, remarks, gap, remedy)
        summary = f"{plural(len(outdated), 'old note is', 'old notes are')} still mixed in beside the new"
        gap = "Old and new both read as true."
        return Call.of("partial", summary, remarks, gap, f"Settle {which}: it {first.why}.")
    if vanished:
        summary = f"{plural(len(vanished), 'fact')} left with no record of why"
        remedy = "Put back what vanished, or record its removal: see `hygiene proposals`."
        return Call.of(
            "partial", summary, vanished + replaced[:3], "A removal cannot be told from a loss.", remedy
        )
    if replaced:
        summary = (
            f"{plural(len(replaced), 'note')} visibly replaced, and none left standing against newer evidence"
        )
        return Call.of("pass", summary, replaced[:_SHOWN])
    if holding := [claim for claim in claims if claim.standing == "holds"]:
        remarks = [
            Observation(basis="observed", text=f"{c.label} {c.detail}", place=c.place) for c in holding[:3]
        ]
        return Call.of("pass", "no contradiction found, and what the notes cite is still there", remarks)
    gap = "No note is marked as replaced, and none cites anything that could show it to be out of date."
    remedy = "Cite a file or commit for the main decisions, so that a change can be noticed."
    return Call.of("partial", "no contradiction found, but nothing to check against", [], gap, remedy)
