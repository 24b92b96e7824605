"""`hygiene workflow`: catch up, run a full pass, push, and keep one pull request."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hygiene.errors import ApplyError, InputError
from hygiene.files.locations import RECORDS
from hygiene.git.view import GitView
from hygiene.git.workflow import Remote, temporary_work_tree
from hygiene.layouts.proposals import new_proposals_file, with_stamp
from hygiene.loop.by_merge import REPAIR_ROOM, size_of, unmerged_repairs
from hygiene.loop.due import nothing_due, what_is_due
from hygiene.loop.options import AgentOptions, RunOptions
from hygiene.loop.passes import check, run_pass
from hygiene.loop.writer import PRIVATE_SNAPSHOT, paused_result
from hygiene.markdown.escape import code_block, code_span
from hygiene.markdown.words import excerpt, safe_to_show, tally
from hygiene.model.records import Decision, Run
from hygiene.model.result import Result
from hygiene.output.terminal import PHASES
from hygiene.project import Project
from hygiene.reader.passes import with_agent
from hygiene.records.schedule import branch_name
from hygiene.schedule.github.api import PullRequests
from hygiene.schedule.github.catching_up import Checkout, catch_up
from hygiene.schedule.github.definition import repository_of
from hygiene.schedule.templates import render

_MOST_LINES, _WIDTH = 25, 200
_LONGEST_BODY = 65_000
_ATTEMPTS = 3
_LATENESS = timedelta(hours=3)


def report(
    result: Result,
    unmerged: Sequence[Run],
    repairs: Sequence[Decision],
    proposals_file: str,
    *,
    to_merge: bool,
) -> str:
    """Where the body would be too long, the lists get shorter. The repairs never do."""
    waiting = [proposal for proposal in result.proposals if proposal.status != "applied"]
    standing = [finding for finding in result.unanswered() if not finding.mended]
    # A reviewer may have taken one out by hand.
    repairs = [repair for repair in repairs if all(repair.target != proposal.id for proposal in waiting)]
    shown_whole = {repair.target for repair in repairs}
    body = partial(
        render,
        "github/report.md",
        result=result,
        phase=PHASES[result.phase],
        over=[line for line in result.budget if line.is_over],
        repairs=repairs,
        applied=[p for p in result.proposals if p.status == "applied" and p.id not in shown_whole],
        earlier=[(run.run, tally(Counter(run.applied).elements())) for run in unmerged],
        automatic=[proposal for proposal in waiting if proposal.gate == "auto"],
        to_decide=[proposal for proposal in waiting if proposal.gate != "auto"],
        errors=[finding for finding in standing if finding.severity == "error"],
        warnings=[finding for finding in standing if finding.severity == "warning"],
        proposals_file=proposals_file,
        to_merge=to_merge,
        quoted=lambda text, width=_WIDTH: code_span(excerpt(re.sub("`+", "'", text), width)),
        whole=lambda text: code_span(safe_to_show(text)),
        fenced=lambda text: code_block(safe_to_show(text), "diff"),
    )
    text = body(most=_MOST_LINES)
    return text if len(text) <= _LONGEST_BODY else body(most=_MOST_LINES // 4)


class WorkflowOptions(NamedTuple):
    direct: bool = False
    repairs: bool = False
    daily: bool = False
    agent: AgentOptions | None = None


@dataclass(frozen=True)
class _Pass:
    result: Result
    commit: str = ""
    worth_merging: bool = False
    unmerged: list[Run] = field(default_factory=list)
    """Earlier runs whose changes are still only on the branch."""
    repairs: list[Decision] = field(default_factory=list)


def _phase(project: Project, direct: bool) -> int:
    """GitHub starts jobs late, so the second may come minutes short of a week after the first.

    That would cost another week. A pull request changes nothing until it is merged, so there it counts.
    """
    nearly = bool(project.history.pass_times()) and project.applying_from - project.now <= _LATENESS
    return project.policy.phase if nearly and not direct else project.phase


def _run_and_commit(checkout: Checkout, options: WorkflowOptions, arrived: set[str]) -> Result:
    project = checkout.project()
    if project.git and project.git.ignored([RECORDS]):
        raise InputError(
            f"{RECORDS} is git-ignored, so each run would forget the last. Take it out of .gitignore."
        )
    # A file that is private by its name may be committed all the same. Its archive would end with this job.
    for document in project.memory.documents.values():
        if document.private:
            project.writable_tree().locate(document.path).unlink()
    before = checkout.head()
    project = checkout.project()
    request = RunOptions(
        phase=_phase(project, options.direct), anywhere=True, commit=True, agent=options.agent
    )
    if options.daily and os.environ.get("GITHUB_EVENT_NAME") == "schedule":
        if not (due := what_is_due(project, request.phase)):
            return nothing_due(project)
        request = replace(request, light=due.light)
    if options.repairs or (options.agent and not options.direct):
        request = replace(
            request, repair_room=REPAIR_ROOM - sum(map(size_of, unmerged_repairs(project, arrived)))
        )
    result = with_agent(project, request, lambda fresh: run_pass(fresh, request))
    if request.light and result.wrote:
        # The body is written anew, and must still list what waits.
        result.proposals += (p for p in check(checkout.project()).proposals if p.gate != "auto")
    if result.wrote and checkout.head() == before:
        raise ApplyError(f"Nothing was pushed. {result.notices[-1]}")
    return result


def _worth_merging(checkout: Checkout, base: str) -> bool:
    """True if the branch holds more than the traces that every pass leaves."""
    before, after = checkout.project(base), checkout.project(checkout.head())
    locations = after.locations
    verdicts = checkout.prefix + locations.records("audit", False)
    if checkout.changed_since(base) - checkout.traces(locations) - {verdicts}:
        return True
    documents = (project.workspace.document(locations.proposals) for project in (before, after))
    stamped = (with_stamp(d if d.exists else new_proposals_file(d), after.today).text for d in documents)
    return len(set(stamped)) > 1


def _make_pass(project: Project, view: GitView, base: str, tip: str, options: WorkflowOptions) -> _Pass:
    with temporary_work_tree(view, base) as top:
        checkout = Checkout(top, project.now, view.prefix)
        default = checkout.project(base)
        if default.pause:
            return _Pass(paused_result(default))
        # With an App token, our own push starts the workflow again.
        is_a_push = os.environ.get("GITHUB_EVENT_NAME") == "push"
        if is_a_push and not options.direct and (not tip or checkout.is_ours(tip)):
            return _Pass(nothing_due(default))
        caught_up = not tip or catch_up(checkout, base, tip)
        arrived = {run.run for run in default.history.runs}
        unmerged = [run for run in checkout.project().history.runs if run.applied and run.run not in arrived]
        result = _run_and_commit(checkout, options, arrived)
        if not caught_up:
            result.exit_code = 1
            result.notices.append(
                "Someone has committed to this branch, and it conflicts with the default one, so the pass did not "
                "see the latest memory. Merge the default branch into this one, and push."
            )
        repairs = unmerged_repairs(checkout.project(), arrived)
        commit = checkout.head() if result.wrote else ""
        return _Pass(result, commit, _worth_merging(checkout, base), unmerged, repairs)


def _push_a_pass(project: Project, view: GitView, default: str, options: WorkflowOptions) -> _Pass:
    direct = options.direct
    remote, target = Remote(project.root), default if direct else branch_name(view)
    for _ in range(_ATTEMPTS):
        base, tip = remote.fetch(default), remote.fetch(target)
        made = _make_pass(project, view, base, "" if direct else tip, options)
        try:
            if made.commit:
                remote.push(made.commit, target)
            return made
        except ApplyError as error:
            if remote.fetch(target) == (base if direct else tip):
                raise ApplyError(
                    f"{error} The workflow needs `contents: write`, and leave to push to {target}."
                ) from None
    raise ApplyError(f"Others kept pushing to {target}, so their commits stand. Run the workflow again.")


def run_workflow(project: Project, options: WorkflowOptions) -> tuple[Result, str]:
    """The pass, and the address of the pull request if one is open."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        raise InputError(
            "This command pushes, and runs only in GitHub Actions. See `hygiene schedule github`."
        )
    view = repository_of(project)
    if view.shallow:
        raise InputError(
            "This clone is shallow, so entries cannot be dated. Check out with `fetch-depth: 0`."
        )
    pulls = None if options.direct else PullRequests.from_environment()
    default = Remote(project.root).default_branch()
    made = _push_a_pass(project, view, default, options)
    result = made.result
    # The snapshot ends with this job. Undo needs only the records, and git has the earlier bytes.
    result.snapshot = None
    result.notices = [notice for notice in result.notices if not notice.startswith(PRIVATE_SNAPSHOT)]
    to_merge = made.worth_merging and not options.direct
    text = report(result, made.unmerged, made.repairs, project.locations.proposals, to_merge=to_merge)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(text)
    if not pulls or not made.commit:
        return result, ""
    return result, pulls.keep(branch_name(view), default, text, needed=made.worth_merging)
