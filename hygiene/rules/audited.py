"""What a reader has found false becomes a proposal, which someone else must approve."""

from hygiene.claims.rewriting import rewritten, taken_along, text_fault
from hygiene.claims.statements import Statement
from hygiene.markdown.words import digest, excerpt, lines_only_in
from hygiene.model.edits import Archive, Move, Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding, Place
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.model.records import Audited
from hygiene.rules.context import Context, Output

FOUND_FALSE = Code(
    "found-false", "A reader has found a statement wrong or obsolete, and its proof stands.",
    Cost("trust", 2, 12, "decide it with `hygiene proposals`"), by_time=True, revised=2, guards=("false",),
)  # fmt: skip


def _rows_of_a_dead_table(context: Context, statement: Statement) -> list[Audited]:
    """Returns the verdict on each row, for the first row of a table that keeps none. Its head goes with them."""
    reads = context.audit.of(statement.entry) if statement.shape == "table row" else []
    is_dead = all(read.state == "obsolete" and read.statement.shape == "table row" for read in reads)
    return [r.record for r in reads if r.record and is_dead and reads[0].statement is statement]


def correction(context: Context, statement: Statement, record: Audited) -> Proposal:
    text = record.text if record.verdict == "wrong" else ""
    lines, new = rewritten(context.memory.documents[statement.entry.file], statement, text)
    rows = [] if text else _rows_of_a_dead_table(context, statement)
    lines, proofs = statement.entry if rows else lines, [p for each in rows or [record] for p in each.proof]
    found = f"{excerpt(record.by, 30)} found it {record.verdict}"
    was = lines_only_in(statement.text, text).strip().removeprefix("- ")
    now = lines_only_in(text, statement.text).strip().removeprefix("- ")
    reason = f'"{excerpt(was or statement.text)}": {found}' + (
        f'; it should read "{excerpt(now, 120)}"' if now else ""
    )
    edits = [Replace(lines, new, Archive(found)) if new else Move(lines, Archive(found))]
    is_whole_fact = (
        not new and lines is statement.entry and lines.kind != "heading" and lines.tier == "durable"
    )
    taken = [statement.entry, *(context.memory.entries_within(lines) if not new else ())]
    is_sensitive = any(map(context.is_sensitive, taken))
    lasting = [entry for entry in taken if not text and entry.tier in ("durable", "ledger")]
    is_instruction = not any(e.takes_evidence or e.owner or e.tier == "ledger" for e in lasting)
    return Proposal(
        Op.REVOKE if is_whole_fact else Op.CORRECT, [lines], reason, edits, digest(statement.key, text),
        gate="human" if is_sensitive or lasting else "review", evidence=list(dict.fromkeys(map(str, proofs))),
        maker=record.by, shown_is_enough=bool(lasting) and is_instruction and not is_sensitive,
    )  # fmt: skip


def edit_fault(context: Context, statement: Statement, record: Audited) -> str:
    """Asked again on every pass, since a stored verdict may be a stranger's."""
    if not context.may_compare(statement.entry) or context.flagged(statement.entry, "pinned"):
        return "its entry holds a suspected secret or a merge conflict, which a person must mend first"
    if record.verdict == "wrong":
        return text_fault(statement, record.text)
    lines, _ = rewritten(context.memory.documents[statement.entry.file], statement, "")
    if any(
        not context.may_compare(e) or context.flagged(e, "pinned")
        for e in context.memory.entries_within(lines)
    ):
        return "what it would take along is pinned or generated, or holds a suspected secret"
    return ""


def has_outgrown(context: Context, statement: Statement, record: Audited) -> bool:
    """True if other text stands under it than when it was called obsolete."""
    document = context.memory.documents[statement.entry.file]
    return bool(record.proposal) and record.seen != taken_along(document, statement)


def is_declined(context: Context, key: str) -> bool:
    return context.decided.verdict(key) in ("reject", "uncounted")


def _corrections(context: Context) -> list[tuple[Statement, Proposal]]:
    """Less those within text that another one removes. An edit to a whole list comes after those to its steps."""
    made: list[tuple[Statement, Proposal]] = []
    removed: Entry | None = None
    for statement, state, record, _ in context.audit.all if context.is_audited else ():
        if state not in ("wrong", "obsolete") or not record or edit_fault(context, statement, record):
            continue
        is_taken_along = removed and removed.file == statement.entry.file and statement.line <= removed.end
        if is_taken_along or has_outgrown(context, statement, record):
            continue
        made.append((statement, proposal := correction(context, statement, record)))
        is_removal = isinstance(proposal.edits(Answer())[0], Move)
        if is_removal and not is_declined(context, proposal.key):
            removed = proposal.entries[0]
    return sorted(
        made,
        key=lambda pair: (
            pair[1].entries[0].end - pair[1].entries[0].start > pair[0].entry.end - pair[0].entry.start
        ),
    )


def found_false(context: Context) -> Output:
    for statement, proposal in _corrections(context):
        if context.decided.verdict(proposal.key) == "reject":
            continue
        entry, message = statement.entry, f"{proposal.reason}, as {excerpt(proposal.evidence[0], 160)}"
        finding = Finding.on(proposal.entries, FOUND_FALSE, message, proposal.target)
        finding.exact = [Place(entry.file, statement.line, excerpt(statement.text, 100), entry.private)]
        proposal.settles = finding
        yield from (finding, proposal)
