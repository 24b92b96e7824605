"""`hygiene audit --submit`: each verdict is checked, and stored with its proof or refused with its reason."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from hygiene.claims.checkers import verdicts_on
from hygiene.claims.checkers.absent import made_up
from hygiene.claims.mentions import mentions_in
from hygiene.claims.named import named_in, state_of
from hygiene.claims.rewriting import fitted, taken_along
from hygiene.claims.statements import Statement, key_of, statements_of
from hygiene.engine.leaks import LEAK, leaks
from hygiene.engine.plan import Plan
from hygiene.engine.rounds import plan_round
from hygiene.engine.survey import Survey
from hygiene.errors import ApplyError, InputError
from hygiene.layouts.base import Memory
from hygiene.loop.decide import plan_for_decisions
from hygiene.loop.outcome import result_of
from hygiene.loop.writer import write
from hygiene.markdown.blocks import unformatted
from hygiene.markdown.pieces import pieces
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import estimate_tokens, excerpt, safe_to_show
from hygiene.model.proposals import Answer
from hygiene.model.records import Audited, Proof
from hygiene.model.result import Refusal, Result
from hygiene.project import Project
from hygiene.reader.queue import copies_of, findings_on, to_read
from hygiene.reader.rows import Row, by_statement, rows_of, submitted
from hygiene.rules.audited import correction, edit_fault
from hygiene.rules.context import Context

_MOST_WATCHED = 8
UNKNOWN_ID = "no statement has this id now. It may have been edited since the packet was made"


def _stale_words(project: Project, old: Statement, new: Statement) -> Iterator[str]:
    """Only what the correction brings counts against it."""
    mentions = [m for m in mentions_in(new.entry) if new.start <= m.line < new.end]
    mentions = [mention for mention in mentions if mention.claim.written not in old.text]
    found = [verdict for _, verdict in verdicts_on(project.codebase, mentions) if verdict.is_stale]
    found += filter(None, (made_up(project.codebase, m) for m in mentions if m.claim.kind == "path"))
    return (f"{verdict.claim.written} {verdict.detail}" for verdict in found)


def _as_corrected(memory: Memory, old: Statement, text: str) -> list[Statement]:
    entries = (entry for entry in memory.with_headings if entry.file == old.entry.file)
    # A row of a fence stays one, by the key that its correction gives it.
    rows = [key_of(old.entry.file, text)] if old.shape == "fence row" else []
    later = (new for new in statements_of(entries, rows) if new.line >= old.line)
    own = (new for new in later if new.line == old.line or unformatted(new.text) in unformatted(text))
    return list(islice(own, max(1, len(list(pieces(text.split("\n")))))))


def _trial_fault(context: Context, statement: Statement, record: Audited) -> str:
    """Makes the edit on a copy, and checks the statement as a pass would then read it."""
    if fault := edit_fault(context, statement, record):
        return fault
    proposal = correction(context, statement, record)
    try:
        trial = plan_round(context, [(proposal, proposal.edits(Answer()))])
    except (ApplyError, InputError) as error:
        remedy = ". Call it `wrong`, and reword it" if record.verdict == "obsolete" else ""
        return f"it cannot be applied: {str(error).partition(', so nothing')[0]}{remedy}"
    if record.verdict == "obsolete":
        document = context.memory.documents[statement.entry.file]
        record.seen, record.proposal = taken_along(document, statement), proposal.key
    if record.verdict != "wrong" or not (new := _as_corrected(trial.memory, statement, record.text)):
        return ""
    record.successor, *record.added = (each.key for each in new)
    beside = (s for s, *_ in context.audit.all if s.section == statement.section and s is not statement)
    if record.added and {unformatted(s.text) for s in beside} & {unformatted(each.text) for each in new}:
        return "the new text repeats a statement that stands beside or under it. Give only its own lines"
    stale = next((words for each in new for words in _stale_words(context.project, statement, each)), "")
    return stale and f"the new text does not pass the checkers: {stale}"


def _from_the_top(context: Context, proof: Proof) -> Proof:
    """The agent sees the files under `project/`, and may name them so."""
    if "project" in context.project.codebase.tracked:
        return proof
    paths = proof.model_dump(include={"path", "exists", "absent", "count", "within"}, by_alias=False)
    return proof.model_copy(update={key: path.removeprefix("project/") for key, path in paths.items()})


def _with_repairs(state: Survey, statement: Statement, text: str) -> str:
    """Makes the statement's certain repairs in the text. Once it is reworded, they are certain no more."""
    places = set(statement.places)
    for proposal in state.context.once(_with_repairs, lambda: [p for p in state.proposals if p.repaired]):
        for (file, line, old), new in proposal.repaired.items():
            if new and (file, line) in places and new not in text and text.count(old) == 1:
                text = re.sub(rf"(?<![\w./-]){re.escape(old)}(?![\w/-]|\.\w)", new.replace("\\", r"\\"), text)
    return text


def _judge(state: Survey, statement: Statement, row: Row, by: str) -> Audited | str:
    """The record, or why there is none."""
    context = state.context
    proof = [] if row.verdict in ("rule", "unknown") else [_from_the_top(context, each) for each in row.proof]
    if fault := row.fault or next(filter(None, map(context.project.proofs.fault, proof)), ""):
        return fault
    if any(posixpath.normpath(each.path or each.within) == statement.entry.file for each in proof):
        return "a file cannot be its own proof"
    try:
        text = fitted(statement, row.text_for(statement.text)) if row.verdict == "wrong" else ""
    except ValueError as error:
        return str(error)
    text = _with_repairs(state, statement, text)
    said = " ".join([text, *(f"{p.absent} {p.count}" for p in proof)])
    if not statement.entry.private and leaks(context.project, said, (p.quote for p in proof)):
        return f"{LEAK}. Say it in the words of the tracked files"
    about = " ".join(
        [statement.text, statement.lead, *statement.entry.headings[-1:], statement.entry.evidence]
    )
    if row.verdict == "holds" and not any(context.project.proofs.is_about(each, about) for each in proof):
        return "the proof has no name or value in common with the statement, so it confirms nothing"
    record = Audited(
        ts=context.project.now, key=statement.key, verdict=row.verdict, by=by, proof=proof, text=text
    )
    record.findings = sorted(findings_on(state, statement))
    if row.verdict == "rule" and not find_secrets(statement.text):
        record.names = list(islice(named_in(context.project.codebase, statement.text), _MOST_WATCHED))
        record.seen = state_of(context.project.codebase, record.names)
    if row.verdict in ("wrong", "obsolete"):
        return _trial_fault(context, statement, record) or record
    if (mended := _with_repairs(state, statement, statement.text)) != statement.text:
        record.repaired = key_of(statement.entry.file, mended)
    return record


def plan_submission(
    project: Project, rows: Sequence[Row | Refusal], by: str, shown: Mapping[str, str] | None = None
) -> Plan:
    """`shown` has the text of each statement that the reader was sent. It can judge no other."""
    plan, read = plan_for_decisions(project, "audit"), 0
    context, verdicts = plan.state.context, [row for row in rows if isinstance(row, Row)]
    refused = [row for row in rows if isinstance(row, Refusal)]
    statements = {
        s.id: s for s, *_ in context.audit.all if shown is None or shown.get(s.id) == safe_to_show(s.text)
    }
    among = list(shown or ())
    if shown is None and any(".." in name for row in verdicts for name in row.id):
        asked = {each.statement.id for each in to_read(plan.state, private=False)}
        among = [name for name in statements if name in asked]
    judged, copies = list(by_statement(verdicts, among)), copies_of(plan.state)
    project.proofs.prepare(proof for row in verdicts for proof in row.proof)
    for name, row in judged:
        statement = statements.get(name)
        outcome = _judge(plan.state, statement, row, by) if statement else UNKNOWN_ID
        if isinstance(outcome, str):
            refused.append(Refusal(id=excerpt(name), reason=excerpt(outcome, 300)))
        elif statement:
            plan.audited.append((outcome, statement.entry.private))
            read += len(statement.text) + len(outcome.line())
            alike = (_judge(plan.state, copy, row, by) for copy in copies.get(statement, ()))
            plan.audited += (
                (record, statement.entry.private) for record in alike if isinstance(record, Audited)
            )
    plan.options = replace(plan.options, audited=tuple(record for record, _ in plan.audited))
    plan.look_again()
    plan.report |= {
        "accepted": len(plan.audited), "refused": refused, "exit_code": int(bool(refused)),
        "tokens": estimate_tokens(read),
    }  # fmt: skip
    return plan


def submit(project: Project, text: str, by: str, *, commit: bool = False) -> Result:
    """What the reader read and wrote is estimated, and counts against the caps."""
    rows = list(rows_of(submitted(text), Row))
    plan = plan_submission(project, rows, by)
    if not plan.audited:
        return result_of(plan, will_be_logged=False)
    return write(project, lambda fresh: plan_submission(fresh, rows, by), commit=commit, planned=plan)
