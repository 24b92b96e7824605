"""Turns a plan into its Result. Secrets are masked here, once, for every renderer."""

from collections.abc import Sequence

from hygiene.engine.listing import approve_command, owners_to_ask, waits_for
from hygiene.engine.plan import Plan
from hygiene.engine.score import score_drop
from hygiene.engine.ticks import all_boxes
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import listing, safe_to_show
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal, is_question, is_verified
from hygiene.model.result import BudgetLine, FindingLine, PlaceLine, ProposalLine, Result, ScoreLine
from hygiene.records.history import FULL, LIGHT
from hygiene.rules.audited import FOUND_FALSE
from hygiene.rules.budget import OVER_BUDGET


def open_proposals(plan: Plan) -> list[Proposal]:
    """Only a full pass raises new questions. Other commands leave those that stood, and add their own."""
    proposals = [proposal for proposal in plan.state.proposals if not proposal.op.has(Trait.SILENT)]
    if plan.op == FULL:
        return proposals
    runs = plan.project.history.runs
    stood = {*(runs[-1].open if runs else ()), *(box.proposal for _, box in all_boxes(plan))}
    stood |= {group.op for name in list(stood) if (group := plan.project.history.groups.get(name))}
    if plan.op == LIGHT:
        stood |= {op for op in Op if op.has(Trait.LIGHT)}
    else:
        stood |= {p.id for p in proposals} - {p.id for p in plan.start.proposals}
    return [p for p in proposals if p.id in stood or p.op in stood or p.approval or p.request]


def finding_line(finding: Finding, new: bool) -> FindingLine:
    return FindingLine(
        id=finding.id,
        code=finding.code,
        severity="error" if finding.is_error else "warning",
        file=finding.file,
        line=finding.line,
        entries=[safe_to_show(entry.id) for entry in finding.entries],
        message=safe_to_show(finding.message),
        places=[
            PlaceLine(**place._replace(text=safe_to_show(place.text))._asdict()) for place in finding.places
        ],
        new=new,
        is_false=finding.is_false,
        is_exact=bool(finding.exact),
        in_the_budget=finding.code is OVER_BUDGET,
    )


def _mark_fixable(lines: Sequence[FindingLine], proposals: Sequence[Proposal]) -> None:
    ready = [p for p in proposals if is_verified(p) or (p.is_repair and p.gate != "human")]
    entries = {(entry.id, p.is_repair) for p in ready if not p.repaired for entry in p.entries}
    words = {place for p in ready for place in p.repaired}
    for line in (line for line in lines if line.is_false):
        is_answered = any((entry, line.code != FOUND_FALSE) in entries for entry in line.entries)
        for place in line.places:
            # A link's place has its anchor too.
            spellings = (place.text, place.text.partition("#")[0])
            place.fixable = is_answered or any((place.file, place.line, text) in words for text in spellings)
        line.fixable = any(place.fixable for place in line.places)


def _statements(finding: Finding) -> tuple[str, str, frozenset[str]]:
    return finding.code, finding.subject, frozenset(e.own_id or e.text for e in finding.entries)


def proposal_lines(plan: Plan, proposals: Sequence[Proposal]) -> list[ProposalLine]:
    applied, last = set(plan.applied), plan.project.history.last_full_pass
    before: dict[str, Entry] = {}
    for entry in (*plan.start.memory.entries, *plan.start.memory.archived):
        before |= {entry.own_id: entry, entry.text: entry, entry.fingerprint: entry, entry.key: entry}

    def line_before_the_run(entry: Entry) -> int | None:
        names = filter(None, (entry.key, entry.fingerprint, entry.own_id, entry.text))
        found = next((before[name] for name in names if name in before), entry)
        return None if entry.kind == "pending" else found.line if found.file == entry.file else entry.line

    return [
        ProposalLine(
            id=p.id,
            op=p.op,
            gate=p.gate,
            status="applied" if p in applied else "approved" if p.approval else "open",
            file=p.entries[0].file,
            line=line_before_the_run(p.entries[0]),
            entries=[safe_to_show(entry.id) for entry in p.entries],
            reason=safe_to_show(p.reason),
            phase=p.phase,
            waits_for="" if p in applied else safe_to_show(waits_for(p, plan.phase)),
            command="" if p in applied else approve_command(p),
            needs=list(p.needs),
            asked=p not in applied and is_question(p),
            is_news=p not in applied and bool(p.verified and not (last and p.verified.ts <= last.ts)),
            is_repair=p.is_repair,
            is_verified=p not in applied and is_verified(p),
            for_a_verifier=p.gate == "review" and not owners_to_ask(p),
        )
        for p in proposals
        if not p.op.has(Trait.SILENT)
    ]


def result_of(plan: Plan, *, will_be_logged: bool) -> Result:
    project, history, context = plan.project, plan.project.history, plan.state.context
    is_pass = plan.op in (LIGHT, FULL)
    before, after = plan.start.score, plan.state.score
    after = after.having_run() if is_pass and will_be_logged else after
    findings = plan.start.findings if is_pass else plan.reported
    waiting = open_proposals(plan)
    if plan.op == LIGHT:
        findings = [f for f in findings if f.code.light or f.is_error]
        asked = {p.id for p in waiting if p.gate != "auto"}
        if carried := plan.options.carried:
            asked = {name for name in carried.open if name.startswith("p-")}
        waiting = [proposal for proposal in waiting if proposal.op.has(Trait.LIGHT)]
        if standing := len(asked - {proposal.id for proposal in waiting}):
            plan.notices.append(f"Proposals of the last full pass that still stand: {standing}.")
    drop, excuse = score_drop(project, before, after) if is_pass else (None, "")
    plan.notices += [excuse] if excuse and excuse not in plan.notices else []

    known = {name for run in (history.last_full_pass, history.last_pass) if run for name in run.findings}
    lines = [finding_line(f, f.id not in known) for f in ([drop] if drop else []) + findings]
    if is_pass:
        _mark_fixable(lines, plan.start.proposals)
    if plan.applied and is_pass:
        # An edit gives an entry a new id, so a finding is known again by its statements.
        left = {_statements(finding) for finding in plan.state.findings}
        mended = {finding.id for finding in findings if _statements(finding) not in left}
        for line in lines:
            line.mended = line.id in mended
    lines.sort(key=lambda line: (line.severity != "error", not line.new, line.file, line.line or 0))

    sizes = {size.name: size.value for size in plan.state.context.sizes}
    skipped = [f"Passed over damaged records: {listing(history.skipped)}."] if history.skipped else []
    model = plan.options.model
    remarks = []
    if plan.op == FULL:
        from hygiene.critique import critique

        remarks = critique(plan).remarks
    unchecked = [safe_to_show(line) for line in project.unchecked]
    return Result(
        run=project.run_id,
        mode=plan.op.removeprefix("hygiene-"),
        phase=plan.phase,
        layouts=plan.start.memory.names,
        budget=[
            BudgetLine(name=s.name, before=s.value, after=sizes.get(s.name, 0), limit=s.cap, unit=s.unit)
            for s in plan.start.context.sizes
        ],
        score=ScoreLine(before=before.value, after=after.value, deductions=after.deductions),
        audit=context.audit.coverage,
        doubts=len(context.doubts)
        + sum(context.is_doubted(a.statement) for a in context.audit.all if not a.record),
        findings=lines,
        proposals=proposal_lines(plan, [*plan.applied, *waiting]),
        returned=[safe_to_show(entry.id) for step, _ in plan.returned for entry in step.entries],
        notices=[
            safe_to_show(notice)
            for notice in (
                *plan.notices,
                *project.assumed_encodings,
                *unchecked,
                *skipped,
                *(model.problems if model else ()),
            )
        ],
        unchecked=unchecked,
        not_returned=[safe_to_show(line) for line in plan.not_returned],
        applying_from=project.applying_from if project.phase < project.policy.phase else None,
        review=mask(plan.review) or None,
        critique=[safe_to_show(str(remark)) for remark in remarks],
        remarks=remarks,
        tokens=model.tokens_spent if model else 0,
        exit_code=1 if drop or plan.not_returned else 0,
    ).model_copy(update=plan.report)
