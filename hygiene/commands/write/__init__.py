"""Add a note, from TEXT or standard input, unless it is there already."""

import re
import sys

import click

from hygiene.cli.options import Call, commit_option, common, person, verbose_option
from hygiene.commands.write.note import MOST_CHARACTERS, Note
from hygiene.commands.write.planning import plan_write
from hygiene.errors import InputError
from hygiene.loop.writer import write
from hygiene.markdown.document import Document
from hygiene.markdown.secrets import mask
from hygiene.output.terminal import render_command

# Writers queue for the lock, and one that gave up would lose its note.
_PATIENCE = 600


# A note may start with a hyphen, and then any `h` in it would read as -h.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
# Unquoted words are taken too: an error about extra arguments would repeat a secret among them.
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option(
    "--tier", type=click.Choice(["scratch", "episodic", "durable"]), default="scratch", show_default=True
)
@click.option("--confidence", type=click.Choice(["observed", "decided", "hypothesis"]))
@click.option("--id", help="The fact's id. A later write under it updates the fact.")
@click.option("--evidence", help="A path, commit, pull request or URL.")
@click.option("--owner", help="Who answers for a durable fact.")
@click.option("--record", is_flag=True, help="An event that is never folded, merged or updated.")
@click.option("--by", metavar="NAME", help="The writer, who cannot approve their own proposal.")
@commit_option
@verbose_option
@common()
def command(
    call: Call, words: tuple[str, ...], by: str | None, record: bool, commit: bool, **fields: str | None
) -> None:
    if words == ("-h",):
        call.show(click.get_current_context().get_help())
        return
    if option := next((word for word in words if re.fullmatch(r"--[\w-]+(=\S*)?", word)), None):
        raise click.NoSuchOption(mask(option.partition("=")[0]))
    text = " ".join(words)
    if words in ((), ("-",)):
        if not sys.stdin or (sys.stdin.isatty() and not words):
            raise InputError("Give the note as an argument or on standard input.")
        text = Document.decode("standard input", sys.stdin.buffer.read(8 * MOST_CHARACTERS)).text
    writer = person(call, by)
    fields["text"] = text
    given = {name: value.encode("utf-8", "replace").decode() for name, value in fields.items() if value}
    note = Note(given.pop("text", ""), writer.name if writer else "agent", record=record, **given).as_meant()
    note.check()
    result = write(
        call.project(), lambda fresh: plan_write(fresh, note), commit=commit, wait_seconds=_PATIENCE
    )
    # The decision is the evaluator's. Where no entry came of it, "create" would claim that the note is stored.
    shown = result if result.entry else result.model_copy(update={"decision": None})
    call.finish(result, lambda: render_command(shown, call.root))
