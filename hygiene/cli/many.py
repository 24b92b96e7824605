"""One command on several projects, side by side. One that fails does not stop the rest."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from typing import NamedTuple, TypeVar

import click

from hygiene.cli.options import Call, progress
from hygiene.errors import ApplyError, HygieneError
from hygiene.markdown.words import safe_to_show, tally
from hygiene.model.result import ProposalLine, Result
from hygiene.model.status import Status, Waiting
from hygiene.output.annotations import in_actions, inert
from hygiene.output.lines import news_of
from hygiene.output.many import Row, as_json, render_auto_memories, render_rows, worst_first
from hygiene.project import Project

_MOST_AT_ONCE = 8
T = TypeVar("T")


class Target(NamedTuple):
    path: str
    also: tuple[str, ...] = ()


def queue_of(proposals: Sequence[ProposalLine | Waiting]) -> list[tuple[str, str, str]]:
    return [(proposal.id, proposal.op, proposal.reason) for proposal in proposals if proposal.asked]


def row_of_result(path: str, result: Result) -> Row:
    applied = tally(p.op for p in result.proposals if p.status == "applied")
    queue = queue_of(result.proposals)
    row = Row(path, result.fields(), result.exit_code, queue=queue, to_decide=len(queue))
    row.score = result.score.after if result.score else None
    row.findings = [finding for finding in result.findings if not finding.mended]
    if result.mode == "none":
        row.findings = row.to_decide = None
        row.note = " ".join(result.notices) or "nothing is due"
    elif result.stood_by or applied:
        row.note = f"stands by: {result.stood_by}" if result.stood_by else f"applied {applied}"
    else:
        row.note = "some checks could not be made" if result.unchecked else ""
    news = list(map(click.unstyle, news_of(result, path))) if result.wrote else []
    row.note = "; ".join(filter(None, [row.note, *news[:-1][:3], *news[-1:]]))
    row.needs_attention = result.is_news or bool(news)
    return row


def row_of_status(path: str, status: Status) -> Row:
    row = Row(path, status.fields(), score=status.score, to_decide=status.to_decide)
    row.queue = queue_of(status.proposals)
    row.note, row.needs_attention = f"phase {status.phase}", status.needs_attention
    if status.paused or status.overdue:
        row.note += ", paused" if status.paused else ", OVERDUE"
    elif status.due:
        row.note += f", {status.due} pass due"
    return row


def _failure(path: str, message: str, exit_code: int = ApplyError.exit_code) -> Row:
    message = safe_to_show(message)
    return Row(path, {"error": message, "exit_code": exit_code}, exit_code, message, needs_attention=True)


def _row(
    work: Callable[[Project], T], row_of: Callable[[str, T], Row], now: datetime | None, target: Target
) -> Row:
    try:
        return row_of(target.path, work(Project.open(target.path, now, also=target.also)))
    except HygieneError as error:
        return _failure(target.path, str(error), error.exit_code)
    except Exception as error:
        return _failure(target.path, f"unexpected {type(error).__name__}: {error}")


def rows_of(
    call: Call, work: Callable[[Project], T], row_of: Callable[[str, T], Row], targets: Sequence[Target] = ()
) -> list[Row]:
    """`work` and `row_of` must be functions that another process can be given."""
    targets = targets or [Target(path) for path in call.roots or ()]
    distinct = {(os.path.realpath(target.path), target.also): target for target in targets}.values()
    rows: list[Row] = []
    workers = max(1, min(len(distinct), os.cpu_count() or 1, _MOST_AT_ONCE))
    with ProcessPoolExecutor(workers) as pool:
        futures = {pool.submit(_row, work, row_of, call.now, target): target.path for target in distinct}
        with progress() as step:
            for future, path in futures.items():
                step(f"{len(rows)} of {len(distinct)} projects done")
                error = future.exception()
                rows.append(_failure(path, f"its process ended: {error}") if error else future.result())
    return worst_first(rows)


def finish(
    call: Call,
    rows: Sequence[Row],
    *,
    quiet: bool = False,
    whole_queue: bool = False,
    gone: Sequence[str] | None = None,
) -> None:
    exit_code = max((row.exit_code for row in rows), default=0)
    if call.as_json:
        call.show(as_json(rows, exit_code, **({} if gone is None else {"gone": gone})))
    elif gone is not None:
        call.show(render_auto_memories(rows, gone))
    elif shown := [row for row in rows if row.needs_attention or not quiet]:
        text = render_rows(shown, whole_queue=whole_queue)
        call.show(inert(text) if in_actions() else text)
    elif not quiet:
        call.show("No project was found.")
    sys.exit(exit_code)
