"""What the rules have found, as it bears on each of the four calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from hygiene.checkpoint.inputs import CheckpointInputs, name_of, place
from hygiene.checkpoint.result import Grade, Standing
from hygiene.checkpoint.stale_if import why_met
from hygiene.layouts import alphax
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Op
from hygiene.rules.ledger.threads import CONTRADICTION
from hygiene.rules.ledger.usage import linked_ids
from hygiene.rules.tiered.evidence import verdicts_for


@dataclass(frozen=True)
class Kind:
    grades: Mapping[str, Grade]
    """The best that each dimension can get while it stands."""
    remedy: str
    standing: Standing | None = None


_FALSE = Kind({"update": "fail", "evidence": "partial"}, "Correct or retire", "contradicted")
_DEAD = Kind({"update": "fail", "evidence": "fail"}, "Correct or retire", "dead")
_BROKEN_LINK = Kind({"evidence": "fail"}, "Mend the link at", "dead")
_EXPIRED = Kind({"update": "fail", "re-entry": "partial"}, "Review the context, as asked at")
_UNREADABLE = Kind({"re-entry": "fail"}, "Mend")
_UNSETTLED = Kind({"update": "partial"}, "Settle")
_UNCONFIRMED = Kind({"update": "partial", "evidence": "partial"}, "Confirm or correct", "outdated")
_BY_CODE = {
    "dead-link": _BROKEN_LINK,
    "dead-evidence": _DEAD,
    "changed-evidence": _UNCONFIRMED,
    "review-due": _UNCONFIRMED,
    "hypothesis-in-durable": Kind({"evidence": "fail"}, "Demote", "missing"),
    "no-evidence": Kind({"evidence": "partial"}, "Cite a file, commit or pull request for", "missing"),
    "conflict-marker": _UNREADABLE,
    "never-loaded": Kind({"re-entry": "partial"}, "Have the agent load"),
    "stale-status": Kind({"re-entry": "partial"}, "Say what is current at"),
    **dict.fromkeys(("conflict", "superseded", "passed-date", "vanished-fact", "doubted-note"), _UNSETTLED),
}


@dataclass(frozen=True)
class Fault:
    kind: Kind
    place: str
    text: str
    entries: Sequence[Entry]

    @property
    def is_proof(self) -> bool:
        return "fail" in self.kind.grades.values()

    @classmethod
    def of(cls, kind: Kind, entry: Entry, words: str) -> "Fault":
        return cls(kind, place(entry), f"{name_of(entry)} {words}", [entry])


def _kind_of(inputs: CheckpointInputs, finding: Finding) -> Kind | None:
    kind = _BY_CODE.get(finding.code)
    if "false" in finding.code.guards:
        return kind if kind in (_DEAD, _BROKEN_LINK) else _FALSE
    if finding.code == "changed-evidence":
        # One code stands both for a file that has changed and for one that contradicts the fact.
        cited = (v for fact in finding.entries for v in verdicts_for(inputs.survey.context, fact))
        return _FALSE if any(verdict.mismatch for verdict in cited) else kind
    return _UNREADABLE if finding.code == "load-limit" and finding.is_error else kind


def _found(inputs: CheckpointInputs) -> Iterator[Fault]:
    for finding in inputs.survey.findings:
        if kind := _kind_of(inputs, finding):
            where = next((f"{at.file}:{at.line}" for at in finding.places), finding.file)
            yield Fault(kind, where, finding.message, finding.entries)


def _in_the_ledger(inputs: CheckpointInputs) -> Iterator[Fault]:
    facts = {entry.own_id: entry for entry in inputs.live if entry.is_named_in_logs}
    for fact in facts.values():
        for name in (
            name for name in linked_ids(fact, "supersedes") if name in facts and name != fact.own_id
        ):
            yield Fault.of(_UNSETTLED, facts[name], f"is still active, and {name_of(fact)} supersedes it")
        if fact.ticked is False and CONTRADICTION.matches(fact):
            yield Fault.of(_UNSETTLED, fact, "records a contradiction that nobody has settled")
    for proposal in inputs.survey.proposals:
        if proposal.op is Op.RETIRE and proposal.entries[0].own_id in facts:
            yield Fault.of(
                _UNSETTLED, proposal.entries[0], "is superseded in a session log, and not marked so"
            )


def _in_alphax(inputs: CheckpointInputs) -> Iterator[Fault]:
    """No rule reads `.alphaX/`, so its sources get the check that a fact's evidence does."""
    for entry in (entry for entry in inputs.live if entry.layout == alphax.NAME):
        is_anchor = entry.fields.get("key") == "source_anchors"
        citing = replace(entry, evidence=entry.evidence or entry.text * is_anchor, dated=None)
        for verdict in verdicts_for(inputs.survey.context, citing) if citing.evidence else ():
            if verdict.mismatch or verdict.state == "obsolete":
                yield Fault.of(_FALSE if verdict.mismatch else _DEAD, entry, f"cites {verdict}")
        if entry.fields.get("freshness", "").startswith("stale"):
            yield Fault.of(_UNCONFIRMED, entry, "is marked stale")
    for condition in inputs.alphax.stale_if:
        if why := why_met(inputs, condition):
            yield Fault.of(_EXPIRED, condition, f"is the context's own `stale_if`, and it is met: {why}")


def faults_in(inputs: CheckpointInputs) -> list[Fault]:
    """The proved ones first."""
    faults = (*_found(inputs), *_in_the_ledger(inputs), *_in_alphax(inputs))
    return sorted(faults, key=lambda fault: not fault.is_proof)
