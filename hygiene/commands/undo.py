"""Take back a run; by default the last that applied anything."""

import click

from hygiene.cli.options import Call, commit_option, common
from hygiene.loop.undo import plan_undo


@click.command()
@click.argument("run", required=False)
@commit_option
@common()
def command(call: Call, run: str | None, commit: bool) -> None:
    call.write(lambda project: plan_undo(project, run), commit)
