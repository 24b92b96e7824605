"""Ticked boxes become decisions. One that cannot count is answered with the reason."""

from hygiene.engine.approvals import decision_on, new_decision, objections
from hygiene.engine.plan import Plan
from hygiene.files.locations import PRIVATE_PROPOSALS
from hygiene.layouts.proposals import Box, boxes
from hygiene.markdown.document import Document
from hygiene.markdown.words import digest

_OUTDATED = "its entry has changed or gone since, so the proposal no longer stands."
_RAISED = "it has become a person's decision since."


def all_boxes(plan: Plan) -> list[tuple[Document, Box]]:
    project = plan.project
    documents = project.workspace.documents([project.locations.proposals, PRIVATE_PROPOSALS])
    return [(document, box) for document in documents for box in boxes(document)]


def _lapse(plan: Plan, document: Document, box: Box, key: str, what: str, reason: str) -> None:
    lapsed = new_decision(plan.project, action="uncounted", key=key, target=box.proposal, reason=reason)
    plan.decide(lapsed, document.private)
    plan.notices.append(f"{what} {box.proposal} was not counted: {reason}")


def _count(plan: Plan, document: Document, box: Box) -> None:
    project = plan.project
    proposal = next((p for p in plan.state.proposals if p.id == box.proposal), None)
    if not proposal:
        _lapse(plan, document, box, digest(box.proposal), "The tick on", _OUTDATED)
        return
    if proposal.approval:
        return
    author = project.git.blame(document.path).get(box.line) if project.git else None
    who = {"by": author.name, "email": author.email, "via": "tick"} if author else {}
    who = who or {"by": "an uncommitted tick", "via": "uncommitted-tick"}
    approval = decision_on(project, proposal, action="approve", **who)
    if reasons := objections(plan.state, proposal, approval):
        if not author and project.git and project.git.shallow and proposal.gate == "human":
            reasons = ["a shallow clone cannot show who ticked it; fetch the full history and tick it again"]
        plan.refuse(proposal, reasons, "The tick on")
    else:
        plan.decide(approval, proposal.private)


def _answer_dead_approvals(plan: Plan, found: list[tuple[Document, Box]]) -> None:
    """Someone saw these as approved, and would wait for them in vain."""
    waiting = {d.target: d for d in plan.decided.standing.values() if d.action == "approve"}
    alive = {proposal.approval.id for proposal in plan.state.proposals if proposal.approval}
    still_open = {proposal.id for proposal in plan.state.proposals}
    for document, box in found:
        if box.shown_as_approved and (approval := waiting.get(box.proposal)) and approval.id not in alive:
            reason = _RAISED if box.proposal in still_open else _OUTDATED
            _lapse(plan, document, box, approval.key, "The approval of", reason)


def read_ticks(plan: Plan) -> None:
    found = all_boxes(plan)
    _answer_dead_approvals(plan, found)
    ticked = [(document, box) for document, box in found if box.ticked and not box.shown_as_approved]
    unticked = {box.proposal for _, box in found if box.shown_as_approved and not box.ticked}
    plan.recall_groups(box.proposal for _, box in ticked)
    for document, box in ticked:
        _count(plan, document, box)
    for proposal in plan.state.proposals:
        if proposal.approval and proposal.id in unticked:
            plan.decide(
                new_decision(plan.project, action="withdraw", key=proposal.approval.key), proposal.private
            )
            plan.notices.append(f"{proposal.id} was unticked, so its approval is withdrawn.")
    if ticked or unticked:
        plan.look_again()
