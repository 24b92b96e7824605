"""`hygiene status` and `hygiene proposals` on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING

from click import style

from hygiene.markdown.words import excerpt, plural, printable, tally
from hygiene.model.operations import Op
from hygiene.output.terminal import PHASES, budget_table, coloured_diff, heading, waiting, with_root

if TYPE_CHECKING:
    from hygiene.engine.detail import Detail
    from hygiene.model.result import ProposalLine
    from hygiene.model.status import Status, Waiting

_MOST_LISTED = 15


def _when(moment: datetime | None) -> str:
    return moment.strftime("%a %Y-%m-%d %H:%M %Z") if moment else "never"


def _next(status: Status, mode: str, moment: datetime) -> str:
    return "due now" if status.due == mode else f"next due {_when(moment)}"


def _waiting(status: Status) -> Iterator[str]:
    def title(proposal: Waiting) -> str:
        verb = "Approved, waiting" if proposal.status == "approved" else "Waiting"
        return f"{verb} for {proposal.waits_for}"

    shown = sorted(sorted(status.proposals, key=lambda p: p.status)[:_MOST_LISTED], key=title)
    width = max((len(proposal.op) for proposal in shown), default=0)
    for name, group in groupby(shown, title):
        yield heading(name)
        yield from (
            f"  {style(p.id, fg='cyan')}  {p.op.ljust(width)}  {excerpt(p.reason, 120)}" for p in group
        )
    if more := status.to_decide + sum(not p.asked for p in status.proposals) - len(shown):
        yield f"\n{more:,} more waiting."


def render_status(status: Status, root: str) -> str:
    phase = f"Phase {status.phase} ({PHASES[status.phase]})"
    if status.report_only_days_left:
        phase += f", {plural(status.report_only_days_left, 'day')} left before phase {status.policy_phase}"
    elif not status.has_policy:
        phase += ", until `hygiene init` writes a policy"
    score = "No score yet" if status.score is None else f"Score {status.score} at the last run"
    stale = f", {plural(status.stale, 'stale entry', 'stale entries')}" if status.stale else ""
    lines = [style(phase, bold=True), f"{score}{stale}  [{', '.join(status.layouts)}]"]
    lines += [f"Audit: {status.audit}."] if status.audit.statements else []
    lines += [style(f"Paused: {status.paused}.", fg="yellow")] if status.paused else []
    lines += [style(f"Overdue: {status.overdue}", fg="yellow")] if status.overdue else []
    lines += [budget_table(status.budget, with_before=False)] if status.budget else []
    lines += [
        heading("Passes"),
        f"  light  last {_when(status.last_light)}; {_next(status, 'light', status.next_light)}",
        f"  full   last {_when(status.last_full)}; {_next(status, 'full', status.next_full)}",
    ]
    if status.automatic:
        lines.append(f"  Waiting for a pass that applies: {tally(Counter(status.automatic).elements())}")
    lines += _waiting(status)
    if status.to_decide or status.due:
        command = "hygiene proposals --review" if status.to_decide else "hygiene run --due"
        lines.append(f"\nNext: {with_root(command, root)}")
    return "\n".join(lines)


def render_proposals(proposals: list[ProposalLine], root: str) -> str:
    lines = list(waiting(proposals, None))
    if automatic := [proposal for proposal in proposals if proposal.gate == "auto"]:
        lines += [heading("Automatic"), *(f"  {p.id}  {p.op}  {p.reason}" for p in automatic)]
    if not lines:
        return "No proposal is open."
    return "\n".join(
        [*lines, f"\nNext: {with_root('hygiene proposals --review', root)}, or an id for its diff"]
    ).lstrip()


def render_detail(proposal: ProposalLine, detail: Detail) -> str:
    place = printable(proposal.file) + (f":{proposal.line}" if proposal.line else "")
    lines = [
        style(f"{proposal.id}  {proposal.op}: {Op.named(proposal.op).row.does}", bold=True),
        proposal.reason,
        f"{place}; {proposal.status}, gate {proposal.gate}, waits for {proposal.waits_for}",
        "",
        *coloured_diff(detail.diff),
    ]
    lines += [heading("Evidence"), *(f"  {line}" for line in detail.evidence)] if detail.evidence else []
    if detail.blocks:
        verdict = style("BLOCK", fg="red") + f" {'; '.join(detail.blocks)}"
    else:
        verdict = "nothing blocks it. Whether it is right is for you to judge."
    return "\n".join([*lines, f"\nChecks: {verdict}"])
