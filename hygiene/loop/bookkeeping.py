"""What a command writes beside its edits: the proposals, the stamp, the run log and the records."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hygiene.compare.same import statement_hash
from hygiene.engine.listing import MOST_LINES, MOST_LOADED_LINES, box_lines, waits_for
from hygiene.engine.plan import Plan
from hygiene.files.locations import PRIVATE_PROPOSALS, RECORDS
from hygiene.layouts.proposals import new_proposals_file, with_proposals, with_stamp
from hygiene.loop.outcome import open_proposals
from hygiene.markdown.dates import quarter
from hygiene.markdown.document import Document
from hygiene.markdown.words import excerpt, plural, tally
from hygiene.model.entries import Entry
from hygiene.model.findings import RULES_VERSION, SCORE_DROP, Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal, is_question
from hygiene.model.records import Activity, Change, Group, Listed, Record, Run, Step, Touched
from hygiene.model.result import Result
from hygiene.records.history import FULL, LIGHT
from hygiene.records.runlog import Row, with_row
from hygiene.rules.native.unloaded import leads_to
from hygiene.rules.unreadable import conflict_marker
from hygiene.rules.vanished import facts_to_remember


def _notes(plan: Plan, result: Result) -> str:
    """What really happened. It names no entry, since some are private."""
    parts = [f"phase {plan.phase}"] if plan.op in (LIGHT, FULL) else []
    applied = tally(p.op for p in plan.applied if not p.op.has(Trait.SILENT))
    decided = tally(d.action for d, _ in plan.decisions if d.action != "revoke")
    parts += [f"took back {'part of ' * bool(plan.not_returned)}{plan.undoes}"] if plan.undoes else []
    parts += [f"returned {plural(len(result.returned), 'entry', 'entries')}"] if plan.returned else []
    parts += [f"applied {applied}"] if applied else [] if plan.returned else ["applied nothing"]
    parts += [f"verdicts: {tally(record.verdict for record, _ in plan.audited)}"] if plan.audited else []
    parts += [f"decisions: {decided}"] if decided else []
    parts += [f"cost ${result.cost_usd:.4f}"] if result.cost_usd else []
    if waiting := len(carried.open if (carried := plan.options.carried) else open_proposals(plan)):
        parts.append(f"{waiting:,} open")
    if result.score:
        parts.append(f"score {result.score.before} to {result.score.after}")
    if remarks := tally(f"{r.kind} {r.value}" if r.kind == "week-one" else r.kind for r in result.remarks):
        parts.append(f"critique: {remarks}")
    if idle := len(plan.project.history.idle):
        parts.append(f"after {plural(idle, 'light pass', 'light passes')} that changed nothing")
    parts += [f"score-drop: {f.message}" for f in result.findings if f.code == SCORE_DROP]
    return "; ".join([*parts, f"run {result.run}"])


def adds_branch_files(plan: Plan) -> bool:
    return plan.project.adds_branch_files(is_pass=plan.op in (LIGHT, FULL))


def visible_documents(plan: Plan, result: Result) -> Iterator[Document]:
    project, workspace = plan.project, plan.workspace
    is_pass = plan.op in (LIGHT, FULL)
    shared, local, log = workspace.documents(
        [project.locations.proposals, PRIVATE_PROPOSALS, project.locations.run_log]
    )
    waiting = open_proposals(plan)
    private = [] if shared.private else [p for p in waiting if p.private]
    public = [p for p in waiting if shared.private or not p.private]
    hidden = sum(proposal.gate != "auto" for proposal in private)
    most = MOST_LOADED_LINES if leads_to(workspace, plan.state.memory, shared.path) else MOST_LINES
    pages = {shared: box_lines(plan.decided, project.now, public, plan.phase, hidden=hidden, most=most)}
    if private or local.exists:
        pages[local] = box_lines(plan.decided, project.now, private, plan.phase, most=1000)
    for layout in plan.state.memory.layouts:
        if layout.uses_the_budget and layout.notes_file != shared.path:
            pages[workspace.document(layout.notes_file)] = []
    for document, lines in pages.items():
        if conflict_marker(document) or not (document.exists or is_pass or lines):
            continue
        if (project.on_a_side_branch or project.source.is_guest) and not document.private:
            continue
        if not plan.options.carried:
            document = with_proposals(document if document.exists else new_proposals_file(document), lines)
        yield with_stamp(document, project.today) if is_pass else document
    if not adds_branch_files(plan):
        for run in project.history.unlogged:
            log = with_row(log, Row(run.ts, run.op, run.tokens, run.row))
        yield with_row(log, Row(project.now, plan.op, result.tokens, _notes(plan, result)))


def _steps(plan: Plan, private: bool) -> Iterator[Step]:
    applied = [proposal for proposal in plan.applied if proposal.private == private]
    takes = any(proposal.op.takes for proposal in applied)
    left = {statement_hash(entry) for entry in plan.state.memory.entries} if takes else set()

    def touched(entry: Entry) -> Touched:
        statement, ages = statement_hash(entry), entry.is_short_lived
        return Touched(
            id=entry.id,
            fingerprint=entry.fingerprint,
            statement=statement,
            tier=entry.tier,
            written=plan.start.context.written_at(entry) if ages else None,
            stays=statement in left,
        )

    for proposal in applied:
        by = proposal.approval.by if proposal.approval else proposal.maker
        yield Step(proposal=proposal.id, op=proposal.op, entries=list(map(touched, proposal.entries)), by=by)


def _listed(plan: Plan, private: bool) -> list[Listed]:
    waiting = [p for p in open_proposals(plan) if p.gate != "auto" and p.private == private]
    room = MOST_LINES - len({p.op for p in open_proposals(plan) if p.gate == "auto"})
    most = 1000 if private else room - (len(waiting) > room)
    listed = []
    for p in sorted(waiting, key=lambda p: not is_question(p))[:most]:
        whom, reason = waits_for(p, plan.phase), excerpt(p.reason, 150)
        listed.append(Listed(id=p.id, op=p.op, waits_for=whom, reason=reason, asked=is_question(p)))
    return listed


def _new_forms(plan: Plan, waiting: Sequence[Proposal]) -> dict[str, str]:
    """What has changed of `History.forms`."""
    known = plan.project.history.forms
    named = {entry.key for proposal in waiting if proposal.gate != "auto" for entry in proposal.entries}
    met: list[Finding | Proposal] = [*plan.start.findings, *plan.start.silenced, *plan.start.proposals]
    named |= {entry.key for item in met if plan.decided.verdict(item.key) for entry in item.entries}
    forms = {e.key: e.form for e in plan.state.memory.entries if e.key in named or e.key in known}
    return {key: "" for key in known if key not in forms} | {
        k: v for k, v in forms.items() if known.get(k) != v
    }


def _run_record(plan: Plan, result: Result) -> Run:
    history, memory, waiting = plan.project.history, plan.state.memory, open_proposals(plan)
    undated = {entry.fingerprint for entry in memory.entries if not entry.date and entry.ages}
    still_here = {entry.fingerprint for entry in memory.entries}
    run = Run(ts=plan.project.now, run=result.run, op=plan.op, phase=plan.phase, undoes=plan.undoes)
    run.row = _notes(plan, result) if adds_branch_files(plan) else ""
    run.incomplete = bool(plan.undoes and plan.not_returned)
    run.hunks = sum(len(patch.hunks) for patch, _ in plan.patches) if plan.applied else None
    run.forms = _new_forms(plan, waiting)
    run.applied = dict(Counter(proposal.op for proposal in plan.applied))
    run.unapplied = dict(Counter(proposal.op for proposal in waiting if proposal.gate == "auto"))
    run.open = sorted({proposal.op if proposal.gate == "auto" else proposal.id for proposal in waiting})
    if carried := plan.options.carried:
        run.open, run.unapplied = carried.open, carried.unapplied
    new_groups = (p for p in waiting if p.op.has(Trait.GROUPED) and p.id not in history.groups)
    run.groups = {p.id: Group(op=p.op, entries=[entry.key for entry in p.entries]) for p in new_groups}
    run.seen = sorted(undated - history.first_seen.keys())
    run.unseen = sorted(history.first_seen.keys() - still_here)
    run.nominated = sorted(plan.options.nominated - history.nominated)
    run.used = sorted(plan.decided.used - history.decided.used)
    run.snapshot, run.tokens, run.review = result.snapshot or "", result.tokens, result.review or ""
    if plan.op in (LIGHT, FULL) or Op.EVICT in run.applied:
        hidden = private_sizes(plan)
        shared = (line for line in result.budget if line.name not in hidden)
        run.budget = {b.name: (b.before, b.after, b.limit) for b in shared if b.limit is not None}
    if result.score:
        run.score, run.rules = (result.score.before, result.score.after), RULES_VERSION
        run.deductions = {deduction.cause: deduction.points for deduction in result.score.deductions}
    if plan.op in (LIGHT, FULL):
        left = {finding.id for finding in plan.state.findings}
        run.findings = [finding.id for finding in result.findings if finding.id in left]
    if plan.op == FULL:
        run.ledger_through = max((layout.newest_log for layout in memory.layouts), default="")
    return run


def private_sizes(plan: Plan) -> set[str]:
    """Sizes are named after their files, and a private file's name is private too."""
    sizes = plan.start.context.sizes
    return {
        size.name for size in sizes if size.file in size.name and plan.workspace.document(size.file).private
    }


def is_idle(plan: Plan, result: Result) -> bool:
    """A light pass that has nothing to record but its time."""
    project = plan.project
    if plan.op != LIGHT or project.policy.log_idle_passes or not (last := project.history.last_pass):
        return False
    if plan.applied or plan.decisions or result.exit_code or last.phase != plan.phase:
        return False
    if project.history.branches and not adds_branch_files(plan):
        return False
    # A note with no date and no commit ages from the first record of it.
    known, context = project.history.first_seen, plan.state.context
    undated = (e for e in plan.state.memory.entries if e.ages and not e.date)
    return all(entry.fingerprint in known or context.committed_at(entry) for entry in undated)


def new_records(plan: Plan, result: Result) -> Iterator[tuple[str, bool, Record]]:
    """Each record with the name of the file that it joins, and whether that is the private one."""
    project = plan.project
    for private in (False, True):
        work_tree = project.source.work_tree if private or project.locations.is_private else None
        if patches := [patch for patch, hidden in plan.patches if hidden == private]:
            change = Change(ts=project.now, run=result.run, patches=patches)
            if not all(patch.file.startswith(("/", RECORDS)) for patch in patches):
                change.work_tree = work_tree
            yield f"changes-{quarter(project.now.date())}", private, change
        activity = Activity(ts=project.now, run=result.run, work_tree=work_tree)
        activity.steps = list(_steps(plan, private))
        activity.critique = [remark for remark in result.remarks if remark.private == private]
        activity.returned = [step for step, hidden in plan.returned if hidden == private]
        facts = facts_to_remember(project, plan.state.memory, plan.decided.revoked, private)
        activity.facts = None if facts == project.history.facts(private) else facts
        listed = _listed(plan, private)
        activity.listed = (
            None if plan.options.carried or listed == (project.history.listed(private) or []) else listed
        )
        has_changed = activity.listed is not None or activity.facts is not None
        if has_changed or activity.steps or activity.returned or activity.critique:
            yield "activity", private, activity
        for decision, hidden in plan.decisions:
            if hidden == private:
                yield "decisions", private, decision
    yield from (("audit", private, record) for record, private in plan.audited)
    yield "runs", False, _run_record(plan, result)
