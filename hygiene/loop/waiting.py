"""Whether someone's approval may be waiting for a pass, judged without running a rule."""

from hygiene.files.locations import PRIVATE_PROPOSALS
from hygiene.layouts.proposals import boxes
from hygiene.model.operations import Op
from hygiene.model.records import Decision
from hygiene.project import Project


def approval_may_wait(project: Project, phase: int) -> bool:
    documents = project.workspace.documents([project.locations.proposals, PRIVATE_PROPOSALS])
    if any(box.ticked and not box.shown_as_approved for document in documents for box in boxes(document)):
        return True
    last = project.history.last_full_pass

    def unsettled(approval: Decision) -> bool:
        if not last or approval.ts >= last.ts or last.phase < phase:
            return True
        # An older one may have arrived since, by a merge.
        return approval.target in last.open and Op.named(approval.op).row.phase <= phase

    return any(unsettled(d) for d in project.history.decided.standing.values() if d.action == "approve")
