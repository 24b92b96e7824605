"""Run one pass: measure, propose, snapshot, apply what is safe, log."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import click

from hygiene.cli.options import (
    Call,
    at_most_one,
    commit_option,
    progress,
    session_log_option,
    several,
    sync_option,
    verbose_option,
)
from hygiene.errors import HygieneError
from hygiene.loop.due import Due, first_standby_today, nothing_due, remember_silence, run_due, what_is_due
from hygiene.loop.options import RunOptions
from hygiene.markdown.words import printable
from hygiene.model.result import Result
from hygiene.project import Project


def _pass(project: Project, options: RunOptions, due: Due | None) -> Result:
    # Only now, since an hourly call that finds nothing due should not pay for loading the rules.
    from hygiene.loop.passes import run_pass

    result = run_due(project, due, options) if due else run_pass(project, options)
    week_is_over = any(remark.kind == "week-one" for remark in result.remarks)
    result.is_news = bool((result.exit_code or result.committed is False or week_is_over) and result.wrote)
    if options.quiet and due and result.stood_by:
        result.is_news = first_standby_today(project)
    return result


def run(project: Project, options: RunOptions) -> Result:
    if options.sync:
        from hygiene.loop.sync import pull, push

        options.progress("Pulling")
        project = pull(project)
    due = what_is_due(project, options.phase) if options.due else None
    if options.due and not due and not project.pause:
        result = nothing_due(project)
        if options.phase is None:
            remember_silence(project, "run")
    else:
        result = _pass(project, options, due)
        if result.wrote:
            with suppress(HygieneError):  # The pass is done, whatever has happened to the files since.
                remember_silence(project.reopened(), "run")
    if options.sync:
        options.progress("Pushing")
        push(project)
    return result


@click.command()
@click.option("--light", is_flag=True, help="Measure, and handle expired scratch only.")
@click.option("--full", is_flag=True, help="Everything. This is the default.")
@click.option("--due", is_flag=True, help="The pass that the schedule calls for, if any.")
@click.option("--report-only", is_flag=True, help="Phase 1: change no entry.")
@click.option("--apply", is_flag=True, help="Phase 3, now and on any branch.")
@click.option("--phase", type=click.IntRange(1, 3), help="This phase, now and on any branch.")
@click.option("--brief", is_flag=True, help="Print a short digest, for an agent.")
@click.option(
    "--quiet",
    is_flag=True,
    help="For cron: print only a failure, a score drop, a pass that stands by, and the verdict on week one.",
)
@commit_option
@sync_option
@session_log_option
@verbose_option
@several()
def command(
    call: Call, full: bool, report_only: bool, apply: bool, phase: int | None, brief: bool, **flags: Any
) -> None:
    chosen = 1 if report_only else 3 if apply else phase
    options = RunOptions(**flags, phase=chosen, anywhere=bool(apply or phase))
    options = replace(options, commit=options.commit or options.sync)
    at_most_one(light=options.light, full=full, due=options.due)
    at_most_one(report_only=report_only, apply=apply, phase=phase)
    at_most_one(brief=brief, json=call.as_json)
    at_most_one(quiet=options.quiet, json=call.as_json)
    if call.roots is not None:
        from hygiene.cli.many import finish, row_of_result, rows_of

        if options.session_log:
            raise click.UsageError("--session-log belongs to one project.")
        finish(call, rows_of(call, partial(run, options=options), row_of_result), quiet=options.quiet)
    project = call.project()
    with progress() as step:
        result = run(project, replace(options, progress=step))
    if options.quiet and not result.is_news:
        return

    def render() -> str:
        if result.mode == "none":
            return "\n".join(result.notices) or "Nothing is due."
        if options.quiet and result.stood_by:
            return f"A pass of {printable(str(project.root))} is due, and stands by: {result.stood_by}."
        from hygiene.output.terminal import render_pass

        if not brief:
            return render_pass(result, call.root, has_policy=project.has_policy)
        from hygiene.output.brief import brief_pass

        return brief_pass(result)

    call.finish(result, render)
