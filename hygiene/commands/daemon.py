"""Run the schedules of one or many projects, in the foreground."""

from pathlib import Path

import click

from hygiene.cli.agent_options import agent_options, chosen
from hygiene.cli.options import Call, commit_option, common, sync_option
from hygiene.errors import InputError
from hygiene.loop.options import AgentOptions, RunOptions
from hygiene.markdown.dates import timestamp
from hygiene.model.serialization import to_json
from hygiene.schedule.daemon import Event, serve


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--every",
    type=click.FloatRange(0.05, 86400),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How often to wake up.",
)
@agent_options
@commit_option
@sync_option
@common()
def command(
    call: Call, paths: tuple[str, ...], every: float, commit: bool, sync: bool, agent: AgentOptions
) -> None:
    def log(event: Event) -> None:
        fields = {
            "ts": timestamp(event.ts),
            "event": event.kind,
            "project": event.project,
            "message": event.message,
        }
        call.show(to_json(fields, indent=None) if call.as_json else "  ".join(filter(None, fields.values())))

    named = [*paths, call.root] if call.root != "." or not paths else paths
    roots = list(dict.fromkeys(Path(path).resolve() for path in named))
    # One missing folder among several may be a disk that is not mounted yet.
    if not any(root.is_dir() for root in roots):
        raise InputError(f"{named[0]}: no such folder.")
    serve(
        roots,
        RunOptions(commit=commit or sync, agent=chosen(agent)),
        log,
        every=every,
        start=call.now,
        sync=sync,
    )
