"""Print, or write, a ready schedule for this project."""

import sys
from typing import Any

import click

from hygiene.cli.agent_options import agent_options, chosen, flags_of
from hygiene.cli.options import Call, common
from hygiene.errors import InputError, RefusedError
from hygiene.files.locations import LOCAL
from hygiene.loop.options import AgentOptions
from hygiene.model.serialization import to_json
from hygiene.project import Project
from hygiene.schedule import local
from hygiene.schedule.github.definition import repository_of, workflow
from hygiene.schedule.github.source import EXAMPLE, checked, origin_of_this_copy
from hygiene.schedule.templates import Schedule
from hygiene.store.lock import save

_LOCAL = ("cron", "systemd", "launchd")
_OPTIONS = {
    "commit": _LOCAL,
    "sync": _LOCAL,
    "tool": ("loop",),
    "direct": ("github",),
    "daily": ("github",),
    "install-from": ("github",),
}


def _source(given: str | None) -> str:
    if spec := given or origin_of_this_copy():
        return checked(spec)
    question = "Where can the workflow install memory-hygiene from? This copy came from no remote git URL."
    if not sys.stdin or not sys.stdin.isatty():
        raise InputError(f"{question} Say it with `--install-from {EXAMPLE}`.")
    return checked(click.prompt(f"{question}\nFor example {EXAMPLE}", err=True))


def _write(project: Project, schedule: Schedule, force: bool) -> None:
    for path, text in schedule.files.items():
        if not (force or path.startswith(LOCAL) or project.source.read(path) in (None, text.encode())):
            raise RefusedError(f"{path}: exists and differs, so it was kept. `--force` replaces it.")
        save(project, path, text)


@click.command()
@click.argument("kind", type=click.Choice([*_LOCAL, "github", "loop"]))
@click.option("--write", is_flag=True, help="Write it inside the project, and print how to install it.")
@click.option("--force", is_flag=True, help="With --write: replace a workflow file that differs.")
@click.option("--commit", is_flag=True, help="cron, systemd, launchd: commit each pass.")
@click.option("--sync", is_flag=True, help="cron, systemd, launchd: pull before each pass, and push it.")
@click.option(
    "--tool",
    multiple=True,
    type=click.Choice(["claude", "grok", "codex", "cursor"]),
    help="loop: for this agent.",
)
@click.option("--direct", is_flag=True, help="github: commit to the default branch, with no pull request.")
@click.option("--daily", is_flag=True, help="github: add the light pass.")
@click.option("--install-from", metavar="SPEC", help="github: the URL that pip installs this product from.")
@agent_options
@common(path=True)
def command(call: Call, kind: str, write: bool, force: bool, agent: AgentOptions, **options: Any) -> None:
    for name, kinds in _OPTIONS.items():
        if options[name.replace("-", "_")] and kind not in kinds:
            raise click.UsageError(f"--{name} is for {', '.join(kinds)}, not for {kind}.")
    flags = [f"--{name}" for name in ("commit", "sync") if options[name]]
    project = call.project()
    project.require_memory()
    if project.locations.is_private and (kind == "github" or flags):
        raise click.UsageError("A private project is neither committed nor run on GitHub.")
    for_the_agent = flags_of(chosen(agent))
    if kind == "github":
        repository_of(project)
        source = _source(options["install_from"])
        schedule = workflow(
            project, source, direct=options["direct"], daily=options["daily"], agent=for_the_agent
        )
    elif kind == "loop":
        schedule = local.loop(project, options["tool"], for_the_agent)
    elif kind == "cron":
        schedule = local.cron(project, flags + for_the_agent, is_written=write)
    elif kind == "systemd":
        schedule = local.systemd(project, flags + for_the_agent)
    else:
        schedule = local.launchd(project, flags + for_the_agent)

    notes = list(schedule.notes)
    if project.locations.is_private and kind in _LOCAL:
        notes.append("This one schedule serves every private project, also those that you add later.")
    if kind in _LOCAL and (secrets := local.secrets_left_out()):
        notes.append(f"Left out, as secrets: {', '.join(secrets)}. Give them to the scheduler yourself.")
    if not project.has_policy:
        notes.append("With no policy, runs only report. `hygiene init` writes one.")
    if project.policy.runner == "ci" and kind != "github":
        notes.append("The policy says `runner: ci`, so runs on this machine will write nothing.")
    if write and project.pause:
        notes.append(f"Paused ({project.pause}), so nothing was written.")
    elif write:
        _write(project, schedule, force)
    elif schedule.install:
        notes.append("With --write it is saved, and the command that installs it is printed.")
    wrote = list(map(project.source.shown, schedule.files)) if write and not project.pause else []

    if call.as_json:
        shown = {
            "files": {project.source.shown(path): text for path, text in schedule.files.items()},
            "wrote": wrote,
            "install": schedule.install if wrote else None,
        }
        call.show(to_json({"kind": kind, **shown, "notices": notes}))
    elif wrote:
        install = ["", "Install it with:", f"  {schedule.install}"] if schedule.install else []
        call.show("\n".join([*(f"wrote  {path}" for path in wrote), *notes, *install]))
    else:
        # Standard output is the schedule alone, so that it can be piped.
        call.show("\n".join(schedule.files.values()).rstrip("\n"))
        for note in notes:
            click.echo(note, err=True)
