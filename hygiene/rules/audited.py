"""What a reader has found false becomes a proposal, which someone else must approve."""

from hygiene.claims.rewriting import has_items_under_it, rewritten, text_fault
from hygiene.claims.statements import Statement
from hygiene.markdown.words import digest, excerpt
from hygiene.model.edits import Archive, Move, Replace
from hygiene.model.findings import Code, Cost, Finding, Place
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.model.records import Audited
from hygiene.rules.context import Context, Output

FOUND_FALSE = Code(
    "found-false", "A reader has found a statement wrong or obsolete, and its proof stands.",
    Cost("trust", 2, 12, "decide it with `hygiene proposals`"), by_time=True, revised=2, guards=("false",),
)  # fmt: skip


def correction(context: Context, statement: Statement, record: Audited) -> Proposal:
    text = record.text if record.verdict == "wrong" else ""
    lines, new = rewritten(context.memory.documents[statement.entry.file], statement, text)
    found = f"{excerpt(record.by, 30)} found it {record.verdict}"
    reason = f'"{excerpt(statement.text.strip().removeprefix("- "))}": {found}'
    edits = [Replace(lines, new, Archive(found)) if new else Move(lines, Archive(found))]
    is_whole_fact = (
        not new and lines is statement.entry and lines.kind != "heading" and lines.tier == "durable"
    )
    needs_a_person = context.is_sensitive(statement.entry) or (
        not text and lines.tier in ("durable", "ledger")
    )
    return Proposal(
        Op.REVOKE if is_whole_fact else Op.CORRECT, [lines], reason, edits, digest(statement.key, text),
        gate="human" if needs_a_person else "review", evidence=list(map(str, record.proof)), maker=record.by,
    )  # fmt: skip


def edit_fault(context: Context, statement: Statement, record: Audited) -> str:
    """Asked again on every pass, since a stored verdict may be a stranger's."""
    if not context.may_compare(statement.entry) or context.flagged(statement.entry, "pinned"):
        return "its entry holds a suspected secret or a merge conflict, which a person must mend first"
    if record.verdict == "wrong":
        return text_fault(statement, record.text)
    if has_items_under_it(statement) and not statement.entry.is_whole:
        return "it has items under it. Call it `wrong` and reword it, and judge each of them"
    return ""


def found_false(context: Context) -> Output:
    for statement, state, record, _ in context.audit.all if context.is_audited else ():
        if state not in ("wrong", "obsolete") or not record or edit_fault(context, statement, record):
            continue
        proposal, entry = correction(context, statement, record), statement.entry
        message = f"{proposal.reason}, as {excerpt(proposal.evidence[0], 160)}"
        finding = Finding.on(proposal.entries, FOUND_FALSE, message, proposal.target)
        finding.exact = [Place(entry.file, statement.line, excerpt(statement.text, 100), entry.private)]
        proposal.settles = finding
        yield from (finding, proposal)
