"""Run one pass: measure, propose, snapshot, apply what is safe, log."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from hygiene.cli.agent_options import agent_options, chosen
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
from hygiene.loop.due import Due, first_standby_today, nothing_due, run_due, what_is_due
from hygiene.loop.options import RunOptions
from hygiene.markdown.words import printable
from hygiene.model.result import Result
from hygiene.project import Project


def _pass(project: Project, options: RunOptions, due: Due | None) -> Result:
    # Only now, since an hourly call that finds nothing due should not pay for loading the rules.
    from hygiene.loop.passes import run_pass

    def make_pass(now: Project) -> Result:
        return run_due(now, due, options) if due else run_pass(now, options)

    if options.agent and not (due and due.light):
        from hygiene.reader.passes import with_agent

        result = with_agent(project, options, make_pass)
    else:
        result = make_pass(project)
    week_is_over = any(remark.kind == "week-one" for remark in result.remarks)
    result.is_news = bool((result.exit_code or result.committed is False or week_is_over) and result.wrote)
    if options.quiet and due and result.stood_by:
        result.is_news = first_standby_today(project)
    return result


def _waiting_audit(project: Project) -> str:
    """A server may have made the pass, and cannot have read anything without an agent."""
    from hygiene.engine.survey import survey
    from hygiene.loop.llm import tokens_left
    from hygiene.reader.queue import to_read

    count = len(to_read(survey(project), private=False)) if tokens_left(project) else 0
    return f" Statements that wait for the audit: {count:,}. Next: hygiene audit" if count else ""


def _news(result: Result, root: str) -> list[str]:
    if not result.wrote:
        return []
    from hygiene.output.lines import news_of

    return news_of(result, root)


def run(project: Project, options: RunOptions) -> Result:
    if options.sync:
        from hygiene.loop.sync import pull, push

        options.progress("Pulling")
        project = pull(project)
    due = what_is_due(project, options.phase) if options.due else None
    if options.due and not due and not project.pause:
        result = nothing_due(project)
    else:
        result = _pass(project, options, due)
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
    help="For cron: print only a new false line, a failure, a score drop, a pass that stands by, and the verdict on week one.",
)
@agent_options
@commit_option
@sync_option
@session_log_option
@verbose_option
@several()
def command(
    call: Call, full: bool, report_only: bool, apply: bool, phase: int | None, brief: bool, **flags: Any
) -> None:
    flags["agent"] = chosen(flags["agent"])
    options = RunOptions(
        **flags, phase=1 if report_only else 3 if apply else phase, anywhere=bool(apply or phase)
    )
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
        agent = options.agent and replace(options.agent, progress=step)
        result = run(project, replace(options, progress=step, agent=agent))
    if (
        result.mode == "none"
        and not (result.notices or brief or call.as_json)
        and not what_is_due(project, options.phase)
    ):
        call.keep(project, "" if options.quiet else "Nothing is due.")
    news = _news(result, str(project.root)) if options.quiet else []
    if options.quiet and not result.is_news:
        if news:
            call.show("\n".join(news))
        return

    def render() -> str:
        if result.mode == "none":
            return "\n".join(result.notices) or "Nothing is due." + (_waiting_audit(project) if brief else "")
        if options.quiet and result.stood_by:
            return f"A pass of {printable(str(project.root))} is due, and stands by: {result.stood_by}."
        from hygiene.output.terminal import render_pass

        if not brief:
            return "\n".join([render_pass(result, call.root, has_policy=project.has_policy), *news])
        from hygiene.output.brief import brief_pass

        return brief_pass(result)

    call.finish(result, render)
