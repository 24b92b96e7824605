"""`hygiene audit --submit`: each verdict is checked, and stored with its proof or refused with its reason."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hygiene.claims.checkers import verdicts_on
from hygiene.claims.checkers.paths import resolved
from hygiene.claims.mentions import mentions_in
from hygiene.claims.rewriting import fitted
from hygiene.claims.statements import Statement, key_of, statements_of
from hygiene.engine.leaks import LEAK, leaks
from hygiene.engine.plan import Plan
from hygiene.engine.rounds import plan_round
from hygiene.errors import ApplyError, InputError
from hygiene.layouts.base import Memory
from hygiene.loop.decide import plan_for_decisions
from hygiene.loop.outcome import result_of
from hygiene.loop.writer import write
from hygiene.markdown.words import estimate_tokens, excerpt
from hygiene.model.proposals import Answer
from hygiene.model.records import Audited
from hygiene.model.result import Refusal, Result
from hygiene.project import Project
from hygiene.reader.rows import Row, rows_in
from hygiene.rules.audited import correction, edit_fault
from hygiene.rules.context import Context

_UNKNOWN_ID = "no statement has this id now. It may have been edited since the packet was made"


def _stale_words(project: Project, old: Statement, new: Statement) -> Iterator[str]:
    code = project.codebase
    mentions = [m for m in mentions_in(new.entry) if new.start <= m.line < new.end]
    yield from (f"{v.claim.written} {v.detail}" for _, v in verdicts_on(code, mentions) if v.is_stale)
    # History knows nothing of a path that a reader has made up.
    for mention in (m for m in mentions if m.claim.kind == "path" and m.claim.written not in old.text):
        path = mention.claim.name
        looks_ours = "/" in path and "*" not in path and path.partition("/")[0] in code.live.all
        if looks_ours and mention.is_of_today and not (resolved(code, mention) or code.is_ignored(path)):
            yield f"{path} does not exist"


def _as_corrected(memory: Memory, old: Statement, text: str) -> Statement | None:
    entries = (entry for entry in memory.with_headings if entry.file == old.entry.file)
    # A row of a fence stays one, by the key that its correction gives it.
    rows = [key_of(old.entry.file, text)] if old.shape == "fence row" else []
    return next((new for new in statements_of(entries, rows) if new.line == old.line), None)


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
    if record.verdict != "wrong" or not (new := _as_corrected(trial.memory, statement, record.text)):
        return ""
    record.successor = new.key
    stale = next(_stale_words(context.project, statement, new), "")
    return stale and f"the new text does not pass the checkers: {stale}"


def _judge(context: Context, statement: Statement, row: Row, by: str) -> Audited | str:
    """The record, or why there is none."""
    proof = [] if row.verdict in ("rule", "unknown") else row.proof
    if fault := row.fault or next(filter(None, map(context.project.proofs.fault, proof)), ""):
        return fault
    text = fitted(statement, row.text or "") if row.verdict == "wrong" else ""
    said = " ".join([text, *(p.absent for p in proof)])
    if not statement.entry.private and leaks(context.project, said, (p.quote for p in proof)):
        return f"{LEAK}. Say it in the words of the tracked files"
    record = Audited(
        ts=context.project.now, key=statement.key, verdict=row.verdict, by=by, proof=proof, text=text
    )
    return (row.verdict in ("wrong", "obsolete") and _trial_fault(context, statement, record)) or record


def plan_submission(project: Project, rows: Sequence[Row | Refusal], by: str, tokens: int) -> Plan:
    plan, refused, read = plan_for_decisions(project, "audit"), list[Refusal](), 0
    context = plan.state.context
    statements = {statement.id: statement for statement, *_ in context.audit.all}
    project.proofs.prepare(proof for row in rows if isinstance(row, Row) for proof in row.proof)
    for row in rows:
        if isinstance(row, Refusal):
            refused.append(row)
            continue
        for name in row.id:
            statement = statements.get(name.strip().lower())
            outcome = _judge(context, statement, row, by) if statement else _UNKNOWN_ID
            if isinstance(outcome, str):
                refused.append(Refusal(id=excerpt(name), reason=excerpt(outcome, 300)))
            elif statement:
                plan.audited.append((outcome, statement.entry.private))
                read += len(statement.text) + len(outcome.line())
    plan.options = replace(plan.options, audited=tuple(record for record, _ in plan.audited))
    plan.look_again()
    plan.report |= {
        "accepted": len(plan.audited), "refused": refused, "exit_code": int(bool(refused)),
        "tokens": tokens or estimate_tokens(read),
    }  # fmt: skip
    return plan


def submit(project: Project, text: str, by: str, *, commit: bool = False, tokens: int = 0) -> Result:
    """`tokens` is what a model has spent. Without it, what the reader read and wrote is estimated."""
    rows = list(rows_in(text))
    plan = plan_submission(project, rows, by, tokens)
    if not plan.audited and not tokens:
        return result_of(plan, will_be_logged=False)
    return write(project, lambda fresh: plan_submission(fresh, rows, by, tokens), commit=commit, planned=plan)
