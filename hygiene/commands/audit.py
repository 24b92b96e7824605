"""Print what a reader should check next, or take its verdicts."""

from typing import BinaryIO

import click

from hygiene.cli.options import Call, at_most_one, commit_option, common, person, progress
from hygiene.markdown.document import Document
from hygiene.output.audit import packet_lines, render_packet, render_submission
from hygiene.reader.by_model import audit_by_model
from hygiene.reader.packet import packet
from hygiene.reader.submit import submit

_MOST_BYTES = 20 * 2**20


@click.command()
@click.option("--tokens", type=click.IntRange(min=1), help="The packet's size, estimated. Default: 12,000.")
@click.option(
    "--submit", "verdicts", type=click.File("rb"), metavar="FILE", help="Verdicts as JSON Lines, or -."
)
@click.option(
    "--by", metavar="NAME", help="With --submit: who read it. Someone else approves its corrections."
)
@click.option("--model", is_flag=True, help="Send the packet, with source excerpts, to HYGIENE_LLM_URL.")
@click.option("--private", is_flag=True, help="Add the notes that git does not track to the packet.")
@commit_option
@common(path=True)
def command(
    call: Call,
    tokens: int | None,
    verdicts: BinaryIO | None,
    by: str | None,
    model: bool,
    private: bool,
    commit: bool,
) -> None:

    at_most_one(submit=verdicts, model=model)
    if verdicts:
        if not (who := person(call, by)):
            raise click.UsageError("Say who read it: --by NAME.")
        if len(data := verdicts.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise click.UsageError("The verdicts are over 20 MiB. Submit them in parts.")
        with progress() as step:
            step("Checking the verdicts")
            result = submit(
                call.project(), Document.decode("the verdicts", data).text, who.name[:200], commit=commit
            )
    elif model:
        with progress() as step:
            step("Asking the model")
            result = audit_by_model(
                call.project(),
                tokens,
                lambda made: "\n".join(packet_lines(made)),
                commit=commit,
                private=private,
            )
    else:
        with progress() as step:
            step("Looking up the facts")
            made = packet(call.project(), tokens, as_json=call.as_json, private=private)
        call.show(made.to_json() if call.as_json else render_packet(made, call.root))
        return
    call.finish(result, lambda: render_submission(result, call.root))
