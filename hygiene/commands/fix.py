"""Mend the stale facts that have one right answer, and list the rest."""

from dataclasses import replace

import click

from hygiene.cli.options import Call, commit_option, common, person, progress
from hygiene.config.people import UNNAMED, Person
from hygiene.engine.detail import diff_between
from hygiene.engine.plan import Plan
from hygiene.errors import RefusedError
from hygiene.loop.decide import Choice, approve, plan_for_decisions
from hygiene.loop.outcome import result_of
from hygiene.loop.writer import write
from hygiene.model.result import Result
from hygiene.output.terminal import render_fix
from hygiene.project import Project
from hygiene.rules.stale.codes import CHANGED_EVIDENCE, DEAD_EVIDENCE, DEAD_LINK, STALE_STATUS

# A repair may bring the next one to light, as when a file has moved and a name in it was changed.
_MOST_ROUNDS = 10
_ABOUT_CLAIMS = (DEAD_EVIDENCE, CHANGED_EVIDENCE, DEAD_LINK, STALE_STATUS)


def _approve_repairs(plan: Plan, choice: Choice, refused: dict[str, str]) -> set[str]:
    approvals = set()
    for proposal in [p for p in plan.state.proposals if p.is_repair and p.key not in refused]:
        if proposal.gate == "human" and not proposal.approval:
            refused[proposal.key] = (
                f"{proposal.id} needs a person's own look: `hygiene proposals {proposal.id}`"
            )
            continue
        try:
            approvals.add(approve(plan, proposal, choice).id)
        except RefusedError as error:
            refused[proposal.key] = str(error).removesuffix(". Nothing was recorded.")
    return approvals


def plan_fix(project: Project, person: Person) -> Plan:
    plan, choice, refused = plan_for_decisions(project, "fix"), Choice((), person), dict[str, str]()
    if person is UNNAMED:  # Only to be shown, so no owner is needed.
        choice = replace(choice, override="shown only")
    elif choice.by_verifier:
        raise RefusedError("`fix` is a person's approval. A verifier uses `hygiene approve ID --verifier`.")
    for _ in range(_MOST_ROUNDS):
        if not (approvals := _approve_repairs(plan, choice, refused)):
            break
        plan.apply_approved(approvals)
    plan.reported = [finding for finding in plan.state.findings if finding.code in _ABOUT_CLAIMS]
    plan.notices += (f"Not mended: {why}." for why in refused.values())
    plan.report["diff"] = diff_between(project.workspace, plan.workspace, plan.start.memory.documents)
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
@click.option("--diff", is_flag=True, help="Only show the repairs. Writes nothing.")
@click.option("--by", metavar="NAME", help="Who approves them. On a terminal: the git user.")
@commit_option
@common(path=True)
def command(call: Call, diff: bool, by: str | None, commit: bool) -> None:

    if not (who := person(call, by)) and not diff:
        raise click.UsageError("Say who approves: --by NAME. With --diff, the repairs are only shown.")
    with progress() as step:
        step("Checking the memory")
        result = fix(call.project(), who or UNNAMED, only_show=diff, commit=commit)
    call.finish(result, lambda: render_fix(result, call.root))
