"""Mend the stale facts that are proved or verified, and list the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from hygiene.cli.agent_options import agent_options, chosen
from hygiene.cli.options import Call, commit_option, common, person, progress
from hygiene.config.people import UNNAMED, Person
from hygiene.engine.detail import diff_between
from hygiene.engine.listing import waits_for
from hygiene.engine.plan import Plan
from hygiene.errors import RefusedError
from hygiene.loop.decide import Choice, approve, plan_for_decisions
from hygiene.loop.options import AgentOptions
from hygiene.loop.outcome import result_of
from hygiene.loop.writer import write
from hygiene.model.proposals import Proposal, is_verified
from hygiene.model.result import Result
from hygiene.output.terminal import render_fix
from hygiene.project import Project
from hygiene.reader.session import consult
from hygiene.rules.stale.codes import CHANGED_EVIDENCE, DEAD_EVIDENCE, DEAD_LINK, STALE_STATUS

# A repair may bring the next one to light, as when a file has moved and a name in it was changed.
_MOST_ROUNDS = 10
# With no name given, it speaks for no owner.
_THE_COMMAND = Person("hygiene fix")
_ABOUT_CLAIMS = (DEAD_EVIDENCE, CHANGED_EVIDENCE, DEAD_LINK, STALE_STATUS)


def _approve_each(
    plan: Plan, proposals: Sequence[Proposal], choice: Choice, refused: dict[str, str]
) -> set[str]:
    approvals = set()
    for proposal in (proposal for proposal in proposals if proposal.key not in refused):
        if proposal.gate == "human" and not (proposal.approval or proposal.shown_is_enough):
            refused[proposal.key] = (
                f"{proposal.id} needs a person's own look: `hygiene proposals {proposal.id}`"
            )
            continue
        try:
            approvals.add(approve(plan, proposal, choice).id)
        except RefusedError as error:
            refused[proposal.key] = str(error).removesuffix(". Nothing was recorded.")
    return approvals


def _left(plan: Plan) -> Iterator[str]:
    for proposal in (p for p in plan.state.proposals if p.is_from_the_audit and not p.verified):
        last = plan.decided.standing.get(proposal.key)
        why = (
            last.reason
            if last and last.action == "uncounted"
            else f"It waits for {waits_for(proposal, plan.phase)}."
        )
        yield f"Not mended: {proposal.entries[0].file}:{proposal.entries[0].line}. {why} See `hygiene proposals {proposal.id}`."


def plan_fix(project: Project, person: Person) -> Plan:
    plan, choice, refused = plan_for_decisions(project, "fix"), Choice((), person), dict[str, str]()
    if person is UNNAMED:  # Only to be shown, so no owner is needed.
        choice = replace(choice, override="shown only")
    elif choice.by_verifier:
        raise RefusedError("`fix` is a person's approval. A verifier uses `hygiene approve ID --verifier`.")
    # A correction's target outlasts an edit beside it, which its key does not.
    verified = {p.target for p in plan.state.proposals if is_verified(p) and p.is_from_the_audit}
    # Corrections come first, since a repair would change the statement that was verified.
    for repairs in (False, True):
        for _ in range(_MOST_ROUNDS):
            wanted = [
                p
                for p in plan.state.proposals
                if (p.is_repair if repairs else p.maker and p.target in verified)
            ]
            if not (approvals := _approve_each(plan, wanted, choice, refused)):
                break
            plan.apply_approved(approvals)
            verified -= {proposal.target for proposal in plan.applied}
    plan.reported = [finding for finding in plan.state.findings if finding.code in _ABOUT_CLAIMS]
    plan.notices += (*(f"Not mended: {why}." for why in refused.values()), *_left(plan))
    # A mended link may bring another page into view.
    files = {*plan.start.memory.documents, *plan.state.memory.documents}
    plan.report["diff"] = diff_between(project.workspace, plan.workspace, files)
    return plan


def fix(project: Project, person: Person, *, only_show: bool, commit: bool) -> Result:
    # With nothing to mend, not even a row of the run log is written.
    plan = plan_fix(project, person)
    if only_show or not plan.applied:
        result = result_of(plan, will_be_logged=False)
        for line in result.proposals:
            line.status = "open" if line.status == "applied" else line.status
        return result
    return write(project, lambda fresh: plan_fix(fresh, person), commit=commit, planned=plan)


@click.command()
@click.option("--diff", is_flag=True, help="Only show the changes. An agent's verdicts are still kept.")
@click.option("--by", metavar="NAME", help="Who approves them. On a terminal: the git user.")
@agent_options
@commit_option
@common(path=True)
def command(call: Call, diff: bool, by: str | None, commit: bool, agent: AgentOptions) -> None:
    who, project = person(call, by) or (UNNAMED if diff else _THE_COMMAND), call.project(is_guest=True)
    with progress() as step:
        step("Checking the memory")
        if chosen(agent) and not project.pause:
            reading, stored = consult(
                project, replace(agent, progress=step), commit=commit and not diff, curates=False
            )
            result = fix(project.reopened(), who, only_show=diff, commit=commit).after(reading, stored.wrote)
        else:
            result = fix(project, who, only_show=diff, commit=commit)
    call.finish(result, lambda: render_fix(result, call.root))
