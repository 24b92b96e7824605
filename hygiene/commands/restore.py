"""Bring back one archived entry, by its id or a piece of its text."""

import click

from hygiene.cli.options import Call, commit_option, common
from hygiene.loop.undo import plan_restore


@click.command()
@click.argument("entry")
@commit_option
@common()
def command(call: Call, entry: str, commit: bool) -> None:
    call.write(lambda project: plan_restore(project, entry), commit)
