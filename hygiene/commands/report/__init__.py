"""Show the trend, what was done, what waits, the critique and the checkpoint.

Of the memory as it stands, or of RUN: a run's id, or the start of one.
"""

import sys
from pathlib import Path

import click

from hygiene.cli.options import Call, at_most_one, common, progress
from hygiene.commands.report.gather import report_of
from hygiene.errors import InputError
from hygiene.files.disk import write_atomically
from hygiene.files.locations import RECORDS
from hygiene.git.run import why_unreadable
from hygiene.git.view import GitView
from hygiene.markdown.document import Document
from hygiene.output.report import REPORT_FORMATS, render
from hygiene.project import Project

_BY_SUFFIX = {f".{end}": form for form, ends in {**REPORT_FORMATS, "json": ["json"]}.items() for end in ends}


def _would_be_memory(project: Project, path: str) -> bool:
    if path.startswith(RECORDS) and Path(path).name.startswith("report"):
        return False
    if project.is_memory(path) or path == project.locations.policy or ".git" in path.split("/"):
        return True
    if not path.lower().endswith(".md"):
        return False
    trial = Document.decode(path, b"# Report\n\n- A line of a report\n")
    return path in project.read(project.workspace.with_documents([trial])).documents


def _git_may_take(file: Path) -> bool:
    if git := GitView.discover(file.parent):
        return not git.ignored([file.name]) or bool(git.unsure)
    return bool(why_unreadable(file.parent))


def check_destination(project: Project, output: Path, private: bool) -> None:
    try:
        target = output.resolve()
        is_folder = target.is_dir()
    except (OSError, RuntimeError):
        raise InputError(
            f"{output}: no file can have this name, as it is too long or a loop of links."
        ) from None
    if is_folder:
        raise InputError(f"{output}: is a folder. Name a file, such as {output / 'report.html'}.")
    if not target.parent.is_dir():
        raise InputError(f"{output}: its folder does not exist. Make it first.")
    inside = target.is_relative_to(project.root)
    if _would_be_memory(project, (target.relative_to(project.root) if inside else target).as_posix()):
        raise InputError(
            f"{output}: this is, or would be read as, part of the memory. Put the report elsewhere."
        )
    if private and _git_may_take(target):
        raise InputError(
            f"{output}: git does not ignore it, so --private text could be committed. Ignore it, or write elsewhere."
        )


def save(output: Path, text: str) -> None:
    try:
        if output.exists() and not output.is_file():  # A pipe or a terminal.
            output.write_bytes(text.encode())
        else:
            write_atomically(output.resolve(), text.encode())
    except OSError as error:
        raise InputError(f"{output}: could not be written ({error.strerror}).") from None


@click.command()
@click.argument("run", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(REPORT_FORMATS)),
    help="Default: by the ending of --output, else text.",
)
@click.option("--output", "-o", metavar="FILE", help="Write it to this file.")
@click.option(
    "--private", is_flag=True, help="Quote files that git ignores, too. Text on a terminal always does."
)
@common()
def command(call: Call, run: str | None, form: str | None, output: str | None, private: bool) -> None:
    at_most_one(format=form, json=call.as_json)
    project, file = call.project(), Path(output) if output and output != "-" else None
    form = "json" if call.as_json else form or _BY_SUFFIX.get(file.suffix.lower() if file else "", "text")
    if file:
        check_destination(project, file, private)
    to_be_read_here = form == "text" and not file
    with progress() as step:
        report = report_of(
            project, run, private=private or (to_be_read_here and sys.stdout.isatty()), progress=step
        )
    root = call.root if to_be_read_here else "."
    text = report.to_json() + "\n" if form == "json" else render(report, form, root)
    if file:
        save(file, click.unstyle(text))
        click.echo(f"Wrote {click.format_filename(file)}.", err=True)
    elif to_be_read_here:
        call.show(text.rstrip("\n"))
    else:
        # The page says that it is UTF-8, whatever the locale is.
        click.echo(text.encode(), nl=False)
