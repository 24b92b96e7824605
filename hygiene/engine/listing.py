"""The open proposals as lines for `## Hygiene proposals`. Agents load that file, so it stays short."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from hygiene.layouts.proposals import marked
from hygiene.markdown.escape import escape_markdown
from hygiene.markdown.words import excerpt, listing, plural
from hygiene.model.edits import Edit, Replace, edited_entry
from hygiene.model.operations import Trait
from hygiene.model.proposals import Blocked, Proposal, is_question, is_verified
from hygiene.records.decided import Decided

MOST_LINES, MOST_LOADED_LINES = 15, 5
_FLAGS = {
    "owner": "--owner NAME",
    "evidence": "--evidence PATH",
    "keep": "--keep ENTRY",
    "text": "--text TEXT",
}


def owners_to_ask(proposal: Proposal, edits: Sequence[Edit] | None = None) -> list[str]:
    """To remove or reword a fact, or write one in their name, needs its owner. A new date or path does not."""
    if proposal.for_owner:
        return [proposal.for_owner]
    rewords = proposal.op.has(Trait.CONFIRMS) and any(isinstance(edit, Replace) for edit in edits or ())
    if not (proposal.op.takes or rewords):
        return []
    changed = proposal.entries if edits is None else filter(None, map(edited_entry, edits))
    return list(
        dict.fromkeys(e.owner for e in changed if e.owner and e.tier == "durable" and e.kind != "pending")
    )


def approve_command(proposal: Proposal) -> str:
    return " ".join(["hygiene approve", proposal.id, *(_FLAGS[name] for name in proposal.needs)])


def waits_for(proposal: Proposal, phase: int) -> str:
    if is_verified(proposal) and (not proposal.approval or phase < proposal.phase):
        return "hygiene fix" + f", or phase {proposal.phase}" * bool(proposal.approval)
    if proposal.approval or proposal.gate == "auto":
        return f"phase {proposal.phase}" if phase < proposal.phase else "the next pass"
    if isinstance(proposal, Blocked):
        return proposal.until
    if owners := owners_to_ask(proposal):
        return listing([excerpt(owner, 40) for owner in owners])
    return "a person" if proposal.gate == "human" else "a verifier or a person"


def _line(decided: Decided, proposal: Proposal, phase: int) -> str:
    head = f"**{proposal.op}** {escape_markdown(excerpt(proposal.reason, 150))}."
    whom = escape_markdown(waits_for(proposal, phase))
    if proposal.approval:
        by = escape_markdown(proposal.approval.by)
        return marked(f"- [x] {head} Approved by {by}; waits for {whom}.", proposal.id, approved=True)
    last = decided.standing.get(proposal.key)
    answer = f" Not counted: {escape_markdown(last.reason)}" if last and last.action == "uncounted" else ""
    if isinstance(proposal, Blocked):
        return marked(f"- {head} Waits for {whom}.{answer}", proposal.id)
    if proposal.needs:
        return marked(f"- {head} For {whom}: `{approve_command(proposal)}`{answer}", proposal.id)
    return marked(f"- [ ] {head} For {whom}.{answer}", proposal.id)


def box_lines(
    decided: Decided,
    now: datetime,
    proposals: Sequence[Proposal],
    phase: int,
    *,
    hidden: int = 0,
    most: int = MOST_LINES,
) -> list[str]:
    """`hidden` counts the private proposals, which are listed elsewhere."""
    automatic = Counter(p.op for p in proposals if p.gate == "auto" and not p.op.has(Trait.SILENT))
    closing = []
    for op, count in automatic.items():
        line = f"- **{op}** Once runs apply, for {plural(count, 'entry', 'entries')}: {op.row.does}."
        closing.append(marked(line, "auto"))
    closing += [
        marked(f"- Not counted, the approval of {last.target}: {escape_markdown(last.reason)}", "note")
        for last in decided.standing.values()
        if last.action == "uncounted" and not last.op and now - last.ts < timedelta(days=7)
    ][-2:]
    to_decide = sorted((p for p in proposals if p.gate != "auto"), key=lambda p: not is_question(p))
    room = max(0, most - len(closing))
    shown = to_decide if len(to_decide) <= room and not hidden else to_decide[: max(0, room - 1)]
    if more := len(to_decide) - len(shown) + hidden:
        closing.append(marked(f"- {more:,} more waiting: see `hygiene proposals`.", "more"))
    return [*(_line(decided, proposal, phase) for proposal in shown), *closing]
