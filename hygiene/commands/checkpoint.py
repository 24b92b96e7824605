"""Grade the memory: re-entry, update, evidence, action. Changes no memory."""

import sys
from dataclasses import replace
from functools import partial

import click

from hygiene.checkpoint import evaluate_at
from hygiene.cli.agent_options import agent_options, chosen
from hygiene.cli.options import Call, at_most_one, common, progress
from hygiene.loop.options import AgentOptions
from hygiene.output.checkpoint import blank_form, checkpoint_markdown, checkpoint_text
from hygiene.reader.checkpoint import judge


@click.command()
@agent_options
@click.option("--at", metavar="DATE|COMMIT", help="Read the memory and the source as they were then.")
@click.option("--since", metavar="DATE|COMMIT", help="Compare with the checkpoint then.")
@click.option(
    "--format", "form", type=click.Choice(["text", "md"]), help="`md` is the full written evaluation."
)
@click.option("--blank", is_flag=True, help="Print the empty form, to fill in by hand.")
@common(path=True)
def command(
    call: Call, agent: AgentOptions, at: str | None, since: str | None, form: str | None, blank: bool
) -> None:
    at_most_one(format=form, json=call.as_json, blank=blank)
    if blank:
        call.show(blank_form())
        return
    with progress() as step:
        step("Grading the memory")
        project = call.project()
        by_agent = partial(judge, project, replace(agent, progress=step)) if chosen(agent) else None
        checkpoint = evaluate_at(project, at, since, by_agent)
    render = checkpoint_markdown if form == "md" else checkpoint_text
    call.show(checkpoint.to_json() if call.as_json else render(checkpoint))
    sys.exit(checkpoint.exit_code)
