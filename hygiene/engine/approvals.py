"""True if an approval counts, and the record of it."""

import uuid
from typing import Any

from hygiene.config.people import Person
from hygiene.engine.leaks import LEAK, leaks
from hygiene.engine.listing import approve_command, owners_to_ask
from hygiene.engine.survey import Survey
from hygiene.engine.verifier import verify
from hygiene.markdown.secrets import find_secrets, mask
from hygiene.model.operations import Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.model.records import NAMELESS_VERIFIERS, Decision
from hygiene.project import Project


def new_decision(project: Project, **fields: Any) -> Decision:
    return Decision(ts=project.now, id=uuid.uuid4().hex[:12], **fields)


def decision_on(project: Project, proposal: Proposal, **fields: Any) -> Decision:
    entries = [entry.key for entry in proposal.entries] if proposal.op.has(Trait.GROUPED) else []
    return new_decision(
        project, key=proposal.key, target=proposal.id, op=proposal.op, entries=entries, **fields
    )


def answer_of(decision: Decision | None) -> Answer:
    if not decision:
        return Answer(by="hygiene")
    return Answer(by=decision.by, at=decision.ts).given(decision.values)


def objections(state: Survey, proposal: Proposal, approval: Decision) -> list[str]:
    """Why this approval cannot count. Empty if it can."""
    policy = state.context.project.policy
    answer, person = answer_of(approval), Person(approval.by, approval.email)
    rewords = proposal.op.has(Trait.CONFIRMS) and bool(answer.text)
    if (proposal.gate == "human" or rewords) and approval.via == "verifier":
        return ["this is a person's decision, and a verifier cannot make it"]
    if proposal.gate == "human" and approval.via == "uncommitted-tick":
        return ["an agent could have made an uncommitted tick; tick it again and commit before the next run"]
    if any(find_secrets(text) for text in (*approval.values.values(), approval.override)):
        return ["the text given holds a suspected secret"]
    if approval.by_verifier and not proposal.private and approval is not proposal.approval:
        if leaks(state.context.project, " ".join(approval.values.values())):
            return [f"the text given would go into a tracked file, and {LEAK}"]
    # To keep one wording is also to give the text.
    missing = [
        name for name in proposal.needs if not (getattr(answer, name) or (name == "text" and answer.keep))
    ]
    if missing and (not proposal.op.has(Trait.MAKES_FACT) or approval.via.endswith("tick")):
        return [f"it needs a value: {approve_command(proposal)}"]
    owners = owners_to_ask(proposal, proposal.edits(answer))
    absent = [owner for owner in owners if not person.speaks_for(owner, policy)]
    reasons = []
    # An approval that waits was given under the rules of its day.
    if approval is proposal.approval:
        absent = [] if proposal.op.has(Trait.MAKES_FACT) else absent
    elif proposal.maker and (approval.via == "uncommitted-tick" or approval.by.lower() in NAMELESS_VERIFIERS):
        reasons.append(
            f"{proposal.maker} made it, so whoever approves it must give a name (--by NAME, or commit the tick)"
        )
    if absent and not approval.override:
        reasons.append(
            f"it needs its owner, {mask(' and '.join(absent))}, not {approval.by}. List the owner's people under "
            "`owners` in the policy, or use --override REASON if the owner has left"
        )
    return reasons + verify(state, proposal, answer, person)
