"""For an agent's hooks: say what is false at a session's start, and what it has made false at its end."""

import sys
from contextlib import suppress

import click

from hygiene.cli.options import Call, common
from hygiene.hook.answer import Event, answer


@click.command()
@common(path=True)
def command(call: Call) -> None:
    # No fault of ours may stand in a session's way. `hygiene check` names it.
    with suppress(Exception):
        event = Event.model_validate_json(sys.stdin.buffer.read().removeprefix(b"\xef\xbb\xbf"))
        click.echo(answer(event, None if call.root == "." else call.root, call.now, call.request), nl=False)
