"""The pass: measure, flag, propose, gate, snapshot, apply, verify, log."""

import shutil
from collections import Counter
from collections.abc import Sequence

from hygiene.engine.plan import Plan, Progress
from hygiene.engine.survey import Survey, require_known_codes, survey
from hygiene.engine.ticks import all_boxes, read_ticks
from hygiene.errors import ApplyError
from hygiene.git.branches import unfinished_operation, wrong_branch
from hygiene.loop.by_merge import make_repairs
from hygiene.loop.ledger.review import close_review
from hygiene.loop.llm import configured_model
from hygiene.loop.options import RunOptions
from hygiene.loop.outcome import result_of
from hygiene.loop.waiting import approval_may_wait
from hygiene.markdown.words import excerpt, safe_to_show
from hygiene.model.findings import RULES_VERSION
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal, is_verified
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.records.history import FULL, LIGHT
from hygiene.rules.context import Options
from hygiene.store.adoption import adopted
from hygiene.store.transaction import JOURNAL


def _light_plan(project: Project, phase: int, progress: Progress) -> Plan | None:
    """With the light rules alone. None where the score or the list of proposals has to be made anew."""
    last = next(reversed(project.history.runs), None)
    if not last or not last.score or last.rules != RULES_VERSION:
        return None
    if last.score[1] < 100 and not last.deductions:
        return None
    if last.phase != phase or project.history.branches or approval_may_wait(project, phase):
        return None
    plan = Plan(project, LIGHT, phase, Options(carried=last), progress)
    if any(box.shown_as_approved for _, box in all_boxes(plan)):
        return None
    # What a light pass leaves waiting must be listed already.
    own = [p for p in plan.state.proposals if p.op.has(Trait.LIGHT)]
    waiting = {p.id: 1 for p in own if p.gate != "auto"} | Counter(
        p.op for p in own if p.gate == "auto" and phase == 1
    )
    listed = (line for private in (False, True) for line in project.history.listed(private) or ())
    known = {line.id: 1 for line in listed if Op.named(line.op).has(Trait.LIGHT)}
    known |= {op: count for op, count in last.unapplied.items() if Op.named(op).has(Trait.LIGHT)}
    return plan if waiting == known else None


def plan_pass(project: Project, options: RunOptions, *, apply: bool = True) -> Plan:
    phase = options.phase or project.phase
    model = configured_model(project) if apply and not options.light else None
    op = LIGHT if options.light else FULL
    if not (plan := _light_plan(project, phase, options.progress) if options.light else None):
        plan = Plan(project, op, phase, Options(model, markers=True), options.progress)
        read_ticks(plan)

    def allowed(proposal: Proposal) -> bool:
        in_scope = proposal.phase <= phase and (proposal.op.has(Trait.LIGHT) or not options.light)
        return in_scope and (proposal.gate == "auto" or proposal.approval is not None)

    if apply and phase > 1:
        plan.require_no_conflict_markers()
        if options.repair_room > 0 and not options.light:
            # What a verifier has approved is shown with its evidence, like the repairs.
            plan.settle(lambda proposal: allowed(proposal) and not is_verified(proposal))
            make_repairs(plan, options.repair_room)
        plan.settle(allowed)
    if not options.light:
        close_review(plan, applied=apply and phase > 1, session_log=options.session_log)
    return plan


def reason_to_stand_by(project: Project, options: RunOptions) -> str:
    """Passes in two places would conflict, so a run in the wrong one acts like `check`."""
    git = project.git
    if project.unwritable and (options.phase or project.phase) == 1 and not shutil.which("git"):
        return "without git, it is not known which files are private"
    if git and (operation := unfinished_operation(git)):
        if (options.phase or project.phase) > 1:
            project.require_memory()
            raise ApplyError(f"A git {operation} is in progress, so nothing was changed. Finish it first.")
        return f"a git {operation} is in progress"
    if options.anywhere:
        return ""
    if project.is_left_to_ci:
        return "the policy says `runner: ci`, and this is not CI"
    return wrong_branch(git, project.policy.branches == "any") if git else ""


def run_pass(project: Project, options: RunOptions) -> Result:
    from hygiene.loop.writer import paused_result, write

    if project.pause:
        return paused_result(project)
    if reason := reason_to_stand_by(project, options):
        result = result_of(plan_pass(project, options, apply=False), will_be_logged=False)
        result.stood_by = safe_to_show(reason)
        result.notices.append(
            f"Nothing was written: {reason}. `--apply` or `--phase N` runs here all the same."
        )
        return result
    return write(
        adopted(project), lambda fresh: plan_pass(fresh, options), commit=options.commit, wait_seconds=3
    )


def _lost_quotes(before: Survey, after: Survey) -> list[str]:
    """The author of a change knows best whether the statement still holds. It is no finding."""
    shared = (audited for audited in after.context.audit.all if not audited.statement.entry.private)
    if not (lost := [audited for audited in shared if audited.state == "unconfirmed"]):
        return []
    known = {audited.statement.key for audited in before.context.audit.all if audited.state == "unconfirmed"}
    new = (
        (f"{s.entry.file}:{s.line}", excerpt(s.text, 100), why) for s, _, _, why in lost if s.key not in known
    )
    return [
        safe_to_show(f'{at}: is this still true? "{text}" has lost its proof: {why}.')
        for at, text, why in new
    ]


def check(
    project: Project, *, strict: bool = False, since: str | None = None, select: Sequence[str] = ()
) -> Result:
    require_known_codes(select, "--select")
    plan = plan_pass(project, RunOptions(), apply=False)
    result = result_of(plan, will_be_logged=False)
    project.cache.save()
    result.notices += project.memory.notices
    if project.source.kind(JOURNAL) == "folder":
        result.notices.append(
            "A command was interrupted. The next one that writes will finish or roll it back."
        )
    if since:
        before = project.at(since)
        then = survey(before)
        result.notices += _lost_quotes(then, plan.start)
        known = {finding.id for finding in then.findings}
        # An edit beside stale words gives their finding a new id, and makes nothing false.
        lines = {(f.code, f.subject): len(f.exact) for f in then.findings}
        known |= {f.id for f in plan.start.findings if 0 < len(f.exact) <= lines.get((f.code, f.subject), 0)}
        # What git could not show of the earlier state may have been there already.
        if doubts := [line for line in before.unchecked if line not in result.unchecked]:
            result.unchecked += doubts
            result.notices += doubts
        # What only time has brought, and what git does not track, is not the change's doing.
        own = (f for f in plan.start.findings if not (f.code.by_time or any(e.private for e in f.entries)))
        brought = {finding.id for finding in own} - known
        for line in result.findings:
            line.new = line.id in brought
    if select:
        result.findings = [line for line in result.findings if line.code in select]
        entries = {entry for line in result.findings for entry in line.entries}
        result.proposals = [line for line in result.proposals if not entries.isdisjoint(line.entries)]
    counted = [line for line in result.findings if line.new or not since]
    result.exit_code = int(any(strict or line.severity == "error" for line in counted))
    return result
