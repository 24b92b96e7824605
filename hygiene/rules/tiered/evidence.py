"""Durable facts whose evidence is gone, has changed, or has not been looked at for too long."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from hygiene.claims.checkers.evidence import check_evidence, prepare_evidence
from hygiene.claims.claim import Verdict
from hygiene.claims.fields import pieces_of
from hygiene.claims.relevance import may_bear_on
from hygiene.compare.same import statement_hash
from hygiene.layouts.facts import reworded
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Archive, Edit, Replace, SetField
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.model.records import Audited
from hygiene.rules.audited import FOUND_FALSE
from hygiene.rules.context import Context, Output
from hygiene.rules.stale.codes import CHANGED_EVIDENCE, DEAD_EVIDENCE, MANY_PATHS
from hygiene.rules.tiered.facts import active_facts, revoke, with_remedy

REVIEW_DUE = Code(
    "review-due",
    "A fact was last confirmed over `durable_review_days` ago.",
    Cost("trust", 1, 4, "approve `refresh`"),
)


def _as_of(context: Context, fact: Entry) -> datetime | None:
    return context.written_at(fact) if fact.dated else None


def verdicts_for(context: Context, fact: Entry) -> list[Verdict]:
    return check_evidence(context.project.codebase, fact.evidence, _as_of(context, fact), fact.text)


def with_new_path(text: str, old: str, new: str) -> str:
    pattern = rf"(?<![\w./-]){re.escape(old)}(?![\w-]|[./]\w)"
    return re.sub(pattern, lambda _: new + "/" * old.endswith("/"), text)


def mended_evidence(evidence: str, gone: list[Verdict]) -> str:
    """With new paths for what moved, and without what is dead."""
    for verdict in gone:
        if verdict.new_path:
            evidence = with_new_path(evidence, verdict.claim.written_path, verdict.new_path)
        else:
            cites = re.compile(rf"(?<![\w./-]){re.escape(verdict.claim.written)}(?![\w-]|[./]\w)")
            evidence = ", ".join(piece for piece in pieces_of(evidence) if not cites.search(piece))
    return evidence


def gone_among(verdicts: list[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.state == "obsolete"]


def _repoint(context: Context, fact: Entry, gone: list[Verdict]) -> Proposal:
    evidence = mended_evidence(fact.evidence, gone)
    # A fact may name its own evidence, and would be false with the old path.
    text = mended_evidence(fact.text, [verdict for verdict in gone if verdict.new_path])
    rewords = fact.kind == "fact" and text != fact.text and "\n" not in text

    def edits(answer: Answer) -> list[Edit]:
        cites = SetField(fact, "evidence", answer.evidence or evidence)
        return [cites, SetField(fact, "fact", text)] if rewords else [cites]

    needs = () if evidence and evidence != fact.evidence else ("evidence",)
    proposal = Proposal(Op.REPOINT, [fact], f"{fact.label}: {gone[0]}", edits, evidence, needs=needs)
    proposal.gate = "human" if rewords and context.is_sensitive(fact) else "auto"
    proposal.mends, proposal.is_repair = DEAD_EVIDENCE, not needs and all(v.new_path for v in gone)
    return proposal


def refresh(context: Context, fact: Entry, why: str) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        project = context.project
        # An approval that waited says nothing of the days since.
        confirmed = answer.at or project.now
        made: list[Edit] = []
        if answer.text:
            made.append(Replace(fact, reworded(fact, answer.text), Archive(f"corrected by {answer.by}")))
        if answer.evidence:
            made.append(SetField(fact, "evidence", answer.evidence))
        return [*made, SetField(fact, "as_of", str(confirmed.astimezone(project.policy.zone).date()))]

    proposal = Proposal(Op.REFRESH, [fact], f"{fact.label}: {why}", edits)
    if record := _confirmation(context, fact):
        proposal.reason += f"; {excerpt(record.by, 30)} found that it holds"
        proposal.evidence, proposal.maker = list(map(str, record.proof)), record.by
    return proposal


def _confirmation(context: Context, fact: Entry) -> Audited | None:
    """A reader's `holds` whose proof stands, and which is not due for review."""
    reads = context.audit.of(fact) if context.is_audited else ()
    return next((r.record for r in reads if r.state == "holds" and not context.audit.is_due(r)), None)


def _after_a_verifier(context: Context, fact: Entry, remedy: Proposal) -> Proposal:
    """A verifier that turns the remedy down doubts the fact, and its owner must hear of that."""
    rejection = context.decided.standing.get(remedy.key)
    if remedy.op.takes or not rejection or rejection.action != "reject" or not rejection.by_verifier:
        return remedy
    raised = revoke(
        fact, f"{excerpt(rejection.by, 30)} doubts it: {excerpt(rejection.reason, 300) or 'no reason given'}"
    )
    raised.target = rejection.id
    # Once the owner has stood by the fact, it is to be confirmed as before.
    return replace(remedy, target=rejection.id) if context.decided.verdict(raised.key) == "reject" else raised


def _is_due(context: Context, fact: Entry) -> bool:
    project, checked = context.project, context.written_at(fact)
    return bool(checked and project.now - checked > timedelta(days=project.policy.durable_review_days))


def _judge(context: Context, fact: Entry, verdicts: list[Verdict]) -> Output:
    project = context.project
    changed = sorted(
        (v for v in verdicts if v.state in ("wrong", "unconfirmed")), key=lambda v: not v.mismatch
    )
    if gone := gone_among(verdicts):
        finding = Finding.on([fact], DEAD_EVIDENCE, f"{fact.label} cites {'; '.join(map(str, gone))}.")
        all_dead = all((v in gone and not v.new_path) or v.claim.kind == "words" for v in verdicts)
        why = f"its evidence is gone, {gone[0]}"
        remedy = revoke(fact, why) if all_dead else _repoint(context, fact, gone)
    elif changed:
        finding = Finding.on([fact], CHANGED_EVIDENCE, f"{fact.label} cites {'; '.join(map(str, changed))}.")
        why = f"{changed[0].claim.written} has changed since it was confirmed"
        remedy = revoke(fact, changed[0].detail) if changed[0].mismatch else refresh(context, fact, why)
    elif _is_due(context, fact):
        days = project.policy.durable_review_days
        why = f"not confirmed for over {days} days"
        finding = Finding.on([fact], REVIEW_DUE, f"{fact.label} was last confirmed over {days} days ago.")
        remedy = refresh(context, fact, why)
    else:
        return
    if context.flagged(fact, FOUND_FALSE):
        yield finding
    else:
        yield from with_remedy(context, finding, _after_a_verifier(context, fact, remedy))


def _whole_project_missing(context: Context, checked: dict[Entry, list[Verdict]]) -> set[str]:
    paths = [v for verdicts in checked.values() for v in verdicts if v.claim.kind == "path"]
    names = {verdict.claim.name for verdict in paths if verdict.state != "unknown"}
    if len(names) < MANY_PATHS or any(map(context.project.codebase.exists, names)):
        return set()
    return names


def _idle_changes(context: Context, checked: dict[Entry, list[Verdict]]) -> set[tuple[Entry, Verdict]]:
    """Someone who has vouched for a fact is not asked again at every commit to a busy file.

    Until its regular review, only a change that could bear on it counts.
    """
    project = context.project
    changed = [fact for fact, verdicts in checked.items() if any(v.first_change for v in verdicts)]
    if not changed:
        return set()
    steps = (
        step for _, step in project.history.steps() if step.operation.has(Trait.CONFIRMS | Trait.MAKES_FACT)
    )
    vouched = {entry.statement for step in steps for entry in step.entries}
    quiet = [fact for fact in changed if statement_hash(fact) in vouched and not _is_due(context, fact)]
    return {(f, v) for f in quiet for v in checked[f] if not may_bear_on(project.codebase, f.text, v)}


def _changes_after_a_proof(
    context: Context, checked: dict[Entry, list[Verdict]]
) -> set[tuple[Entry, Verdict]]:
    """While a reader's quote stands, later commits to its file ask nothing. Nor do those that it corrected for."""
    return {
        (fact, verdict)
        for fact, verdicts in checked.items()
        for verdict in verdicts
        if verdict.first_change and (record := _confirmation(context, fact))
        if (record.successor or verdict.first_change[0].authored > record.ts)
        and any(p.path == verdict.first_change[1] for p in record.proof)
    }


def evidence(context: Context) -> Output:
    leaving = context.entries_in(lambda p: p.op.takes and p.op.has(Trait.UNCHECKED))
    facts = [fact for fact in active_facts(context) if fact not in leaving]
    oldest = min(filter(None, (_as_of(context, fact) for fact in facts)), default=None)
    prepare_evidence(context.project.codebase, (fact.evidence for fact in facts), oldest)
    checked = {fact: verdicts_for(context, fact) for fact in facts}
    if missing := _whole_project_missing(context, checked):
        citing = [fact for fact in facts if any(v.claim.name in missing for v in checked[fact])]
        message = f"All {len(missing)} cited paths are missing. Was a folder renamed, or the memory moved?"
        yield Finding.on(citing, DEAD_EVIDENCE, message)
        for fact in citing:
            if moved := [verdict for verdict in checked.pop(fact) if verdict.new_path]:
                yield _repoint(context, fact, moved)
    idle = _idle_changes(context, checked) | _changes_after_a_proof(context, checked)
    for fact, verdicts in checked.items():
        verdicts = [Verdict(v.claim, "holds") if (fact, v) in idle else v for v in verdicts]
        yield from _judge(context, fact, verdicts)
