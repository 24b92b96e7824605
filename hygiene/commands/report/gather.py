"""Puts a report together, without writing anything."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from hygiene.checkpoint import evaluate
from hygiene.checkpoint.result import Checkpoint
from hygiene.critique import critique
from hygiene.critique.hindsight import TakenEntries
from hygiene.critique.removals import taken_back
from hygiene.engine.detail import detail_of
from hygiene.engine.plan import Plan, Progress
from hygiene.errors import HygieneError, InputError
from hygiene.loop.bookkeeping import private_sizes
from hygiene.loop.options import RunOptions
from hygiene.loop.outcome import result_of
from hygiene.loop.passes import plan_pass
from hygiene.markdown.document import Document
from hygiene.markdown.words import excerpt
from hygiene.model.operations import Trait
from hygiene.model.records import Remark, Run
from hygiene.model.report import CallLine, CheckpointPart, DoneLine, Report, RunLine, WaitingLine
from hygiene.model.result import BudgetLine, DeductionLine, FindingLine, ProposalLine, Result
from hygiene.project import Project
from hygiene.records.history import FULL, find_run

_WITHHELD = "Left out, as it rests on files that git ignores."
_WIDTH = 240
_RECENT = timedelta(days=7)
_MOST_DIFFS = 20
# A diff reads the whole memory again, so a large one gets fewer.
_BYTES_FOR_DIFFS = 5_000_000

_Item = TypeVar("_Item")


def _without_ignored_files(project: Project) -> Project | None:
    """None where no such file has been read."""
    read = project.workspace.originals.values()
    gone = [Document(d.path, exists=False, private=True) for d in read if d.private and d.exists]
    return replace(project, workspace=project.workspace.with_documents(gone)) if gone else None


def _words(checkpoint: Checkpoint) -> set[str]:
    calls = checkpoint.calls.values()
    texts = {text for call in calls for text in (call.summary, call.gap, *call.evidence)}
    return texts | {checkpoint.next_action, ""}


def checkpoint_part(plan: Plan, private: bool) -> CheckpointPart:
    """The calls are always the true ones. A sentence is safe to pass on if the shared files alone yield it too."""
    try:
        checkpoint = evaluate(plan.project, plan.start)
        shared = None if private else _without_ignored_files(plan.project)
        safe = _words(evaluate(shared) if shared else checkpoint)
    except InputError as error:
        # A parser's message may quote the line that it could not read.
        place = str(error).partition(": ")[0]
        problem = str(error) if private else f"{place}: unreadable. Run hygiene checkpoint for the cause."
        return CheckpointPart(problem=problem)

    def shown(text: str) -> str:
        return text if text in safe else _WITHHELD

    calls = {}
    for name, call in checkpoint.calls.items():
        evidence = [line for line in call.evidence if line in safe]
        gap = shown(call.gap) if call.summary in safe or call.gap in safe else ""
        calls[name] = CallLine(call=call.call, summary=shown(call.summary), evidence=evidence, gap=gap)
    return CheckpointPart(
        calls=calls, next_action=shown(checkpoint.next_action), withheld=len(_words(checkpoint) - safe)
    )


def run_lines(project: Project, runs: Sequence[Run]) -> list[RunLine]:
    undone = project.history.undone
    return [
        RunLine(
            **run.model_dump(include=set(RunLine.model_fields)),
            mode=run.op.removeprefix("hygiene-"),
            undone=run.run in undone,
            undo=f"hygiene undo {shlex.quote(run.run)}" if run.applied and run.run not in undone else "",
        )
        for run in runs
    ]


def done_lines(project: Project, runs: Sequence[Run]) -> Iterator[tuple[DoneLine, bool]]:
    """Newest run first, each line with whether it is private."""
    history, names = project.history, {run.run for run in runs}
    former, back = TakenEntries(history), taken_back(history)
    undone = history.undone
    live = {entry.id: entry for entry in project.memory.entries}
    for record in (record for record in reversed(history.activity) if record.run in names):
        private = history.is_private(record)
        for step in (step for step in record.steps if not step.operation.has(Trait.SILENT)):
            archived = [e for e in step.entries if former.was_archived(record.run, step.proposal, e)]
            # The entry that others were folded into is not what changed.
            for touched in archived or step.entries:
                entry = former.get(record.run, step.proposal, touched, private)
                # Of a footer that was refreshed, the record holds that line alone.
                entry = entry if archived else live.get(touched.id, entry)
                how, _ = back.get((record.run, step.proposal, touched.id), ("", None))
                how = how or ("undone" if record.run in undone else "")
                line = DoneLine(
                    run=record.run,
                    ts=record.ts,
                    op=step.op,
                    entry=touched.id,
                    file=entry.file,
                    text="" if step.operation.has(Trait.MASKS) else excerpt(entry.text, _WIDTH),
                    by=step.by,
                    came_back=how,
                    restore=f"hygiene restore {shlex.quote(touched.id)}" if archived and not how else "",
                )
                yield line, private or entry.private


class _Privacy:
    """A report is made to be passed on, so what git ignores stays out of it unless it is asked for."""

    def __init__(self, show: bool) -> None:
        self.show, self.withheld = show, 0

    def sift(self, items: Iterable[tuple[_Item, bool]]) -> list[_Item]:
        pairs = list(items)
        shown = [item for item, private in pairs if self.show or not private]
        self.withheld += len(pairs) - len(shown)
        return shown

    def remarks(self, remarks: Iterable[Remark]) -> Iterator[Remark]:
        for remark in remarks:
            hidden = remark.private and not self.show
            self.withheld += hidden
            yield remark.model_copy(update={"entries": [], "command": ""}) if hidden else remark


def _waiting(plan: Plan, lines: Sequence[ProposalLine]) -> Iterator[WaitingLine]:
    proposals = {proposal.id: proposal for proposal in plan.state.proposals}
    size = sum(len(document.text) for document in plan.state.memory.documents.values())
    diffs = max(1, min(_MOST_DIFFS, _BYTES_FOR_DIFFS // max(1, size)))
    ordered = sorted(lines, key=lambda line: (line.status != "open", line.gate != "human"))
    for place, line in enumerate(ordered):
        waiting = WaitingLine(**line.model_dump())
        try:
            if place < diffs:
                detail = detail_of(plan.state, proposals[line.id])
                waiting.diff, waiting.evidence, waiting.blocks = detail.diff, detail.evidence, detail.blocks
        except HygieneError as error:
            waiting.blocks = [str(error)]
        yield waiting


def _findings(plan: Plan, result: Result) -> Iterator[tuple[FindingLine, bool]]:
    private = {finding.id for finding in plan.start.findings if any(e.private for e in finding.entries)}
    private_files = {path for path, document in plan.workspace.originals.items() if document.private}
    return ((line, line.id in private or line.file in private_files) for line in result.unanswered())


def _recorded_remarks(project: Project, runs: Sequence[Run]) -> list[Remark]:
    """Of the last full pass among these."""
    name = next((run.run for run in reversed(runs) if run.op == FULL), None)
    return [remark for record in project.history.activity if record.run == name for remark in record.critique]


def _as_the_run_left_it(report: Report, run: Run) -> None:
    units, known = {b.name: b.unit for b in report.budget}, {d.cause: d for d in report.deductions}
    report.score = run.score[1] if run.score else None
    report.budget = [
        BudgetLine(name=name, before=before, after=after, limit=limit, unit=units.get(name, ""))
        for name, (before, after, limit) in run.budget.items()
    ]
    report.deductions = []
    for cause, points in run.deductions.items():
        area, remedy = (known[cause].area, known[cause].remedy) if cause in known else ("", "")
        report.deductions.append(DeductionLine(cause=cause, area=area, points=points, remedy=remedy))


def report_of(
    project: Project, name: str | None = None, *, private: bool = False, progress: Progress = lambda _: None
) -> Report:
    project.require_memory()
    runs, privacy = project.history.runs, _Privacy(private)
    chosen = None if name is None else find_run(runs, name)
    plan = plan_pass(project, RunOptions(progress=progress), apply=False)
    result = result_of(plan, will_be_logged=False)
    if chosen:
        runs = runs[: runs.index(chosen) + 1]
        remarks, rates, recent = _recorded_remarks(project, runs), [], [chosen]
    else:
        today = critique(plan)
        remarks, rates = today.remarks, today.rates
        recent = [run for run in runs if runs[-1].ts - run.ts < _RECENT]
        # The verdict on week one is given once, and stays in the report until the next full pass.
        if all(remark.kind != "week-one" for remark in remarks):
            remarks[:0] = [remark for remark in _recorded_remarks(project, runs) if remark.kind == "week-one"]

    hidden = {proposal.id for proposal in plan.state.proposals if proposal.private} | private_sizes(plan)
    proposals = privacy.sift((line, line.id in hidden) for line in result.proposals)
    progress("Working out the diffs and the checkpoint")
    checkpoint = checkpoint_part(plan, private)
    report = Report(
        project=project.root.name,
        generated=project.now,
        layouts=result.layouts,
        phase=project.phase,
        run=runs[-1].run if runs else None,
        of_one_run=bool(chosen),
        score=result.score.after if result.score else None,
        audit=result.audit,
        deductions=result.score.deductions if result.score else [],
        budget=privacy.sift((line, line.name in hidden) for line in result.budget),
        runs=run_lines(project, runs),
        done=privacy.sift(done_lines(project, recent)),
        automatic=[line for line in proposals if line.gate == "auto"],
        waiting=list(_waiting(plan, [line for line in proposals if line.gate != "auto"])),
        findings=privacy.sift(_findings(plan, result)),
        critique=list(privacy.remarks(remarks)),
        rates=rates,
        checkpoint=checkpoint,
        withheld=privacy.withheld + checkpoint.withheld,
    )
    if chosen:
        _as_the_run_left_it(report, chosen)
    return report.masked()
