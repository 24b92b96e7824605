"""Grade the memory: re-entry, update, evidence, action. Writes nothing."""

import sys

import click

from hygiene.checkpoint import evaluate_at
from hygiene.cli.options import Call, at_most_one, common, progress
from hygiene.output.checkpoint import blank_form, checkpoint_markdown, checkpoint_text


@click.command()
@click.option("--at", metavar="DATE|COMMIT", help="Read the memory and the source as they were then.")
@click.option("--since", metavar="DATE|COMMIT", help="Compare with the checkpoint then.")
@click.option(
    "--format", "form", type=click.Choice(["text", "md"]), help="`md` is the full written evaluation."
)
@click.option("--blank", is_flag=True, help="Print the empty form, to fill in by hand.")
@common(path=True)
def command(call: Call, at: str | None, since: str | None, form: str | None, blank: bool) -> None:

    at_most_one(format=form, json=call.as_json, blank=blank)
    if blank:
        call.show(blank_form())
        return
    with progress() as step:
        step("Grading the memory")
        checkpoint = evaluate_at(call.project(), at, since)
    render = checkpoint_markdown if form == "md" else checkpoint_text
    call.show(checkpoint.to_json() if call.as_json else render(checkpoint))
    sys.exit(checkpoint.exit_code)
