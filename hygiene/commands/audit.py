"""Have an agent read and verify the memory, print what a reader should check next, or take its verdicts."""

import sys
from dataclasses import replace
from typing import BinaryIO

import click

from hygiene.cli.agent_options import agent_options
from hygiene.cli.options import Call, at_most_one, commit_option, common, person, progress
from hygiene.loop.decide import plan_for_decisions
from hygiene.loop.options import AgentOptions
from hygiene.loop.outcome import result_of
from hygiene.loop.writer import paused_result
from hygiene.markdown.document import Document
from hygiene.model.result import Result
from hygiene.output.audit import render_packet, render_submission
from hygiene.project import Project
from hygiene.reader.instructions import instructions_for
from hygiene.reader.packet import packet
from hygiene.reader.session import consult
from hygiene.reader.submit import submit

_MOST_BYTES = 20 * 2**20


def _by_agent(project: Project, agent: AgentOptions, commit: bool) -> Result:
    if project.pause:
        return paused_result(project)
    reading, stored = consult(project, agent, commit=commit)
    plan = plan_for_decisions(project.reopened(), "audit")
    plan.report |= {"run": stored.run, "committed": stored.committed, "exit_code": int(bool(reading.refused))}
    return result_of(plan, will_be_logged=False).after(reading, stored.wrote)


@click.command()
@agent_options
@click.option("--model", is_flag=True, help="The same as --agent model.")
@click.option(
    "--submit", "verdicts", type=click.File("rb"), metavar="FILE", help="Verdicts as JSON Lines, or -."
)
@click.option(
    "--by", metavar="NAME", help="With --submit: who read it. Someone else approves its corrections."
)
@click.option(
    "--instructions", type=click.Choice(["reader", "verifier"]), help="Print what that role is told."
)
@commit_option
@common(path=True)
def command(
    call: Call,
    agent: AgentOptions,
    model: bool,
    verdicts: BinaryIO | None,
    by: str | None,
    instructions: str | None,
    commit: bool,
) -> None:
    at_most_one(submit=verdicts, model=model, instructions=instructions)
    if instructions:
        call.show(instructions_for(instructions).rstrip())
        return
    if verdicts:
        if not (who := person(call, by)):
            raise click.UsageError("Say who read it: --by NAME.")
        if len(data := verdicts.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise click.UsageError("The verdicts are over 20 MiB. Submit them in parts.")
        with progress() as step:
            step("Checking the verdicts")
            result = submit(
                call.project(is_guest=True),
                Document.decode("the verdicts", data).text,
                who.name[:200],
                commit=commit,
            )
    elif name := "model" if model else agent.name:
        with progress() as step:
            result = _by_agent(call.project(is_guest=True), replace(agent, name=name, progress=step), commit)
    else:
        with progress() as step:
            step("Looking up the facts")
            tokens = sys.maxsize if agent.everything else agent.tokens
            made = packet(call.project(is_guest=True), tokens, as_json=call.as_json, private=agent.private)
        call.show(made.to_json() if call.as_json else render_packet(made, call.root))
        return
    call.finish(result, lambda: render_submission(result, call.root))
