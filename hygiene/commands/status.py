"""Show sizes, phase, last and next passes, and what waits for whom."""

import math
from collections import Counter
from datetime import timedelta

import click

from hygiene.cli.options import Call, at_most_one, progress, several
from hygiene.config.cron import next_firing
from hygiene.files.locations import PRIVATE_PROPOSALS
from hygiene.layouts.ageing import has_outlived
from hygiene.layouts.base import Memory
from hygiene.layouts.proposals import boxes
from hygiene.loop.due import next_light, what_is_due
from hygiene.loop.ledger.live import live_memory
from hygiene.markdown.dates import Lifetime
from hygiene.markdown.words import safe_to_show
from hygiene.model.entries import Entry
from hygiene.model.records import Listed
from hygiene.model.result import BudgetLine, ProposalLine
from hygiene.model.status import Status, Waiting
from hygiene.output.brief import brief_status
from hygiene.output.status import render_status
from hygiene.project import Project
from hygiene.records.history import FULL, LIGHT
from hygiene.records.schedule import left_to_ci, passes_on_the_branch


def _waiting(line: Listed | ProposalLine, status: str) -> Waiting:
    texts = {"waits_for": safe_to_show(line.waits_for), "reason": safe_to_show(line.reason)}
    return Waiting(id=line.id, op=line.op, status=status, asked=line.asked, **texts)


def _proposals(project: Project) -> tuple[list[Waiting], int, dict[str, int]]:
    """Those that someone decides or has approved, how many of them are undecided, and the automatic ones."""
    history = project.history
    last = history.runs[-1] if history.runs else None
    still_open = {name for name in last.open if name.startswith("p-")} if last else set()
    documents = project.workspace.documents([project.locations.proposals, PRIVATE_PROPOSALS])
    ticked = any(box.ticked or box.shown_as_approved for document in documents for box in boxes(document))
    approved = any(
        d.action == "approve" and d.target in still_open for d in history.decided.standing.values()
    )
    recorded = [
        line for private in (False, True) for line in history.listed(private) or () if line.id in still_open
    ]
    if not ticked and not approved and (recorded or not still_open):
        listed = [_waiting(line, "open") for line in recorded]
        return listed, len(still_open) - sum(not p.asked for p in listed), last.unapplied if last else {}
    from hygiene.loop.options import RunOptions
    from hygiene.loop.outcome import proposal_lines
    from hygiene.loop.passes import plan_pass

    # Only the rules can tell whether an approval counts, and for which phase it waits.
    plan = plan_pass(project, RunOptions(), apply=False)
    wanted = [p for p in plan.state.proposals if ticked or approved or p.id in still_open or p.gate == "auto"]
    planned = proposal_lines(plan, wanted)
    waiting = [_waiting(line, line.status) for line in planned if line.gate != "auto"]
    automatic = Counter(p.op for p in planned if p.gate == "auto")
    return waiting, sum(p.asked for p in waiting), dict(automatic)


def _count_stale(project: Project, memory: Memory) -> int:
    lives: dict[str, Lifetime] = {
        "scratch": project.policy.scratch_ttl,
        "episodic": timedelta(days=project.budget.max_episodic_days),
        "durable": timedelta(days=project.policy.durable_review_days),
    }

    def is_stale(entry: Entry) -> bool:
        dated = entry.date
        if not entry.ages or entry.kept or "digest" in entry.tags or not entry.active:
            return False
        since = dated.ages_from if dated and entry.tier in lives else None
        return since is not None and has_outlived(
            entry, lives[entry.tier], since=since, now=project.now, zone=project.policy.zone
        )

    return sum(map(is_stale, memory.entries))


def status_of(project: Project) -> Status:
    policy, history, memory = project.policy, project.history, live_memory(project)
    if not memory.names:
        project.require_memory()
    due = None if project.pause or left_to_ci(policy, project.git) else what_is_due(project)
    in_ci = passes_on_the_branch(project.git, project.history)
    week_ends = [project.applying_from, *(at + timedelta(days=policy.report_only_days) for at in in_ci[:1])]
    left = max(timedelta(), min(week_ends) - project.now) if policy.phase > 1 else timedelta()
    proposals, to_decide, automatic = _proposals(project)
    return Status(
        phase=1 if left else policy.phase,
        policy_phase=policy.phase,
        has_policy=project.has_policy,
        report_only_days_left=math.ceil(left / timedelta(days=1)),
        paused=project.pause,
        layouts=memory.names,
        score=next((run.score[1] for run in reversed(history.runs) if run.score), None),
        budget=[
            BudgetLine.model_construct(name=s.name, before=s.value, after=s.value, limit=s.cap, unit=s.unit)
            for s in memory.sizes(policy, project.budget)
        ],
        stale=_count_stale(project, memory),
        sessions_since_review=next(
            (n for x in memory.layouts if (n := x.sessions_since_review()) is not None), None
        ),
        last_light=max(history.pass_times(LIGHT), default=None),
        last_full=max([*history.pass_times(FULL), *in_ci], default=None),
        next_light=next_light(policy, project.now),
        next_full=next_firing(policy.schedule.full, project.now, policy.zone),
        overdue=project.overdue,
        due=due.mode if due else "",
        proposals=proposals,
        to_decide=to_decide,
        automatic=automatic,
        audit=project.audit_of(memory).coverage,
    )


@click.command()
@click.option("--brief", is_flag=True, help="One line of size and staleness signals.")
@click.option("--quiet", is_flag=True, help="Print only if something waits or is overdue.")
@click.option("--if-present", is_flag=True, help="For a hook: a project with no memory is no error.")
@several()
def command(call: Call, brief: bool, quiet: bool, if_present: bool) -> None:
    at_most_one(brief=brief, json=call.as_json)
    at_most_one(quiet=quiet, json=call.as_json)
    if call.roots is not None:
        from hygiene.cli.many import finish, row_of_status, rows_of

        finish(call, rows_of(call, status_of, row_of_status), quiet=quiet)
    with progress() as step:
        step("Reading the memory")
        project = call.project()
        if if_present and not project.memory.names:
            return
        status = status_of(project)
    if quiet and not status.needs_attention:
        call.keep(project, "")
    if call.as_json:
        call.show(status.to_json())
    elif status.needs_attention or not quiet:
        call.show(brief_status(status, project.now) if brief else render_status(status, call.root))
