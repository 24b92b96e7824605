"""In GitHub Actions: run a pass, push it, keep one pull request."""

import click

from hygiene.cli.agent_options import agent_options, chosen
from hygiene.cli.options import Call, at_most_one, common
from hygiene.loop.options import AgentOptions
from hygiene.output.annotations import inert
from hygiene.output.terminal import render_pass
from hygiene.schedule.github.job import WorkflowOptions, run_workflow


@click.command()
@click.option("--direct", is_flag=True, help="Commit to the default branch, with no pull request.")
@click.option(
    "--repairs", is_flag=True, help="Make the repairs on the branch, so that merging approves them."
)
@click.option(
    "--daily", is_flag=True, help="On a schedule, make the pass that is due, which may be a light one."
)
@agent_options
@common(path=True)
def command(call: Call, direct: bool, repairs: bool, daily: bool, agent: AgentOptions) -> None:
    at_most_one(direct=direct, repairs=repairs)
    project = call.project()
    result, pull_request = run_workflow(project, WorkflowOptions(direct, repairs, daily, chosen(agent)))
    if result.wrote and not direct:
        notice = f"Pull request: {pull_request}" if pull_request else "No pull request is needed."
        result.notices.append(notice)
    call.finish(result, lambda: inert(render_pass(result, call.root, has_policy=project.has_policy)))
