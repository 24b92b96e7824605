"""Show what a full pass would find and propose. Writes nothing."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import click

from hygiene.cache.clock import Clock
from hygiene.cli.options import Call, at_most_one, progress, several, verbose_option
from hygiene.files.claude_memory import auto_memories
from hygiene.loop.passes import check
from hygiene.model.findings import SCORE_DROP
from hygiene.model.result import Result
from hygiene.output import sarif
from hygiene.output.annotations import annotations, in_actions, inert, shareable
from hygiene.output.lines import render_check
from hygiene.project import Project

FORMATS: dict[str, Callable[[Result, Project], str]] = {
    "json": lambda result, _: result.to_json(),
    "sarif": sarif.render,
}


def _check_many(call: Call, work: Callable[[Project], Result], claude_memory: bool) -> None:
    from hygiene.cli.many import Target, finish, row_of_result, rows_of

    if not claude_memory:
        finish(call, rows_of(call, work, row_of_result))
    if call.roots or call.root != ".":
        raise click.UsageError("--claude-memory finds the projects itself. Give no PATH.")
    found = list(auto_memories())
    # Outside a repository there is no history to check against, and the folder may be a whole home.
    targets = []
    for memory, project in ((memory, project) for memory, project in found if project):
        has_git = any((top / ".git").exists() for top in (project, *project.parents))
        targets.append(Target(str(project), (str(memory),)) if has_git else Target(str(memory)))
    gone = [str(memory) for memory, project in found if not project]
    finish(call, rows_of(call, work, row_of_result, targets), gone=gone)


@click.command()
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--since", metavar="REF", help="Fail only on findings that are new since this commit.")
@click.option("--format", "form", type=click.Choice(["text", *FORMATS]), help="Default: text.")
@click.option(
    "--select", multiple=True, metavar="CODE[,CODE]", help="Show, and fail on, only these findings."
)
@click.option("--all", "everything", is_flag=True, help="List every finding and every size.")
@click.option("--score", is_flag=True, help="Show what the score's deductions are for.")
@verbose_option
@click.option(
    "--claude-memory", is_flag=True, help="Every auto memory of Claude Code, each with its own project."
)
@several()
def command(
    call: Call,
    strict: bool,
    since: str | None,
    form: str | None,
    claude_memory: bool,
    select: tuple[str, ...],
    everything: bool,
    score: bool,
) -> None:
    codes = [code.strip() for given in select for code in given.split(",") if code.strip()]
    at_most_one(format=form, json=call.as_json)
    if claude_memory or call.roots is not None:
        if form not in (None, "text", "json"):
            raise click.UsageError(f"--format {form} is for one project.")
        call = replace(call, as_json=call.as_json or form == "json")
        _check_many(call, partial(check, strict=strict, since=since, select=codes), claude_memory)
    project = call.project()
    # As a pre-commit hook before the first commit, where everything is new.
    if since == "HEAD" and project.git and not project.git.resolve("HEAD"):
        since = None
    with progress() as step:
        step("Checking the memory")
        result = check(project, strict=strict, since=since, select=codes)
    if form in FORMATS or call.as_json:
        text = FORMATS[form or "json"](result, project)
    else:
        text = render_check(result, call.root, everything=everything, with_score=score)
        text = inert(text) if in_actions() else text
    if in_actions():
        shown = shareable([f for f in result.findings if f.new or not since], project)
        for line in annotations(shown, project.git.prefix if project.git else ""):
            click.echo(line, err=call.as_json or form in FORMATS)
    else:
        # The id of a score's drop, and the end of a week that has not begun, follow the clock.
        drops = any(finding.code == SCORE_DROP for finding in result.findings)
        counts_from_now = isinstance(result.applying_from, Clock) and (call.as_json or form == "json")
        call.keep(project, text, result.exit_code, lasts=not (drops or counts_from_now))
    call.show(text)
    sys.exit(result.exit_code)
