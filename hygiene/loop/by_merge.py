"""Repairs that are made on the workflow's branch, so that merging its pull request is their approval."""

import difflib
from collections.abc import Container

from hygiene.engine.approvals import decision_on, objections
from hygiene.engine.detail import texts_of
from hygiene.engine.plan import Plan
from hygiene.markdown.words import safe_to_show
from hygiene.model.edits import edited_entry
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal, is_question, is_verified
from hygiene.model.records import READER, Decision
from hygiene.project import Project

REPAIR_ROOM = 30_000
"""Characters. Each repair is shown whole in a body of limited size, so the rest wait for the next pull request."""
_APPROVER = "merging the pull request"


def size_of(repair: Decision) -> int:
    return len(repair.reason) + sum(map(len, repair.values.values())) + 200


def unmerged_repairs(project: Project, arrived: Container[str]) -> list[Decision]:
    history = project.history
    made = (d for d in history.decided.decisions if d.via == "merge" and d.id in history.decided.used)
    return [d for d in made if d.run not in arrived and d.run not in history.undone]


def _diff(proposal: Proposal) -> str:
    lines = []
    for edit in proposal.edits(Answer()):
        old, new = (text.split("\n") if text else [] for text in texts_of(edit))
        if entry := edited_entry(edit):
            lines.append(f"@@ {entry.file}:{entry.line}")
            lines += (
                line for line in list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:] if line[0] != "@"
            )
    return "\n".join(lines)


def _is_for_a_merge(plan: Plan, proposal: Proposal) -> bool:
    """What someone has taken back is not made again, and what a verifier doubts is not made at all."""
    merges = (d for d in plan.decided.decisions if d.key == proposal.key and d.via == "merge")
    if proposal.private or any(
        d.id in plan.decided.used or d.run in plan.project.history.undone for d in merges
    ):
        return False
    if is_verified(proposal):
        return True
    last = plan.decided.standing.get(proposal.key)
    is_correction = proposal.op is Op.CORRECT and bool(proposal.maker) and not proposal.maker.endswith(READER)
    is_open = is_question(proposal) and proposal.gate == "review" and not (last and last.by_verifier)
    return (proposal.is_repair or is_correction) and is_open


def _harm(plan: Plan, proposal: Proposal) -> tuple[int, bool]:
    """A repair mends what was proved false, which counts as middling harm."""
    harm = proposal.verified.harm if proposal.verified else 0
    return harm or 2, plan.state.memory.loading_of(proposal.entries[0]) == "always"


def make_repairs(plan: Plan, room: int) -> None:
    approvals, waiting = set(), 0
    wanted = [p for p in plan.state.proposals if _is_for_a_merge(plan, p)]
    for proposal in sorted(wanted, key=lambda p: _harm(plan, p), reverse=True):
        checked = [f"{v.by}: {v.reason or 'approved'}"] if (v := proposal.verified) else []
        shown = {"diff": _diff(proposal), "shown_evidence": "\n".join([*proposal.evidence, *checked])}
        approval = decision_on(
            plan.project, proposal, action="approve", via="merge", by=_APPROVER, run=plan.project.run_id,
            reason=safe_to_show(proposal.reason), values={name: safe_to_show(text) for name, text in shown.items()},
        )  # fmt: skip
        if objections(plan.state, proposal, approval):
            continue
        if size_of(approval) > room:
            waiting += 1
            continue
        room -= size_of(approval)
        plan.decide(approval)
        approvals.add(approval.id)
    plan.apply_approved(approvals)
    plan.notices += [f"{waiting:,} more repairs wait until this pull request is merged."] if waiting else []
