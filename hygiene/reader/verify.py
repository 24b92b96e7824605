"""What a verifier is shown of a reader's corrections, and what its verdicts do."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from itertools import groupby
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel

from hygiene.engine.approvals import decision_on, objections
from hygiene.engine.detail import changed_texts
from hygiene.engine.leaks import leaks
from hygiene.engine.listing import owners_to_ask
from hygiene.engine.plan import Plan
from hygiene.engine.survey import Survey
from hygiene.loop.decide import plan_for_decisions
from hygiene.markdown.words import estimate_tokens, excerpt, safe_to_show
from hygiene.model.proposals import Proposal, is_question, is_verified
from hygiene.model.serialization import JsonModel
from hygiene.project import Project
from hygiene.reader.rows import InLowerCase, Listed

_LINES_AROUND = 6
_STRICTNESS = ("approve", "incomplete", "ask", "reject")


class Change(JsonModel):
    id: str
    file: str
    line: int
    end_line: int
    headings: list[str]
    old: str
    new: str
    evidence: list[str]


class Ruling(BaseModel):
    id: Annotated[list[str], Listed]
    verdict: Annotated[Literal["approve", "reject", "ask", "incomplete"], InLowerCase]
    reason: str | None = None
    harm: object = None
    also: Annotated[list[str], Listed] = []


class Section(NamedTuple):
    changes: list[Change]
    text: str
    """With the changes made, and those that were approved earlier too."""


def to_verify(state: Survey, *, private: bool) -> list[Proposal]:
    """A verifier is asked once. What it could not decide, and what was undone, stays with a person."""
    judged = {decision.key for decision in state.context.decided.decisions if decision.by_verifier}
    made = (p for p in state.proposals if p.is_from_the_audit and is_question(p) and p.key not in judged)
    allowed = (p for p in made if p.shown_is_enough or (p.gate == "review" and not owners_to_ask(p)))
    return [proposal for proposal in allowed if private or not proposal.private]


def change_of(proposal: Proposal) -> Change:
    entry, (old, new) = proposal.entries[0], changed_texts(proposal)
    return Change(
        id=proposal.id, file=excerpt(entry.file, 500), line=entry.line, end_line=entry.end,
        headings=[excerpt(title, 80) for title in entry.headings], old=safe_to_show(old), new=safe_to_show(new),
        evidence=[excerpt(line, 300) for line in proposal.evidence],
    )  # fmt: skip


def _diff(change: Change) -> Iterator[str]:
    """Of a long fence or list, only the lines near a change."""
    old, new = (text.split("\n") if text else [] for text in (change.old, change.new))
    for line in list(unified_diff(old, new, n=_LINES_AROUND // 2, lineterm=""))[3:]:
        yield " | ..." if line.startswith("@@") else f" {line[0].replace(' ', '|')} {line[1:]}"


def _sections(state: Survey, asked: Sequence[Proposal]) -> Iterator[Section]:
    files = {proposal.entries[0].file for proposal in asked}
    everything = [p for p in state.proposals if p in asked or (is_verified(p) and p.entries[0].file in files)]

    def section_of(proposal: Proposal) -> tuple[str, int]:
        entry = proposal.entries[0]
        headings = state.memory.documents[entry.file].structure.sections
        return entry.file, max((line for line in headings if line <= entry.start), default=0)

    everything.sort(
        key=lambda p: (state.memory.loading_of(p.entries[0]) != "always", section_of(p), p.entries[0].start)
    )
    for (file, top), group in groupby(everything, section_of):
        document, proposals = state.memory.documents[file], list(group)
        bare = safe_to_show("\n".join(document.bare)).split("\n")
        end = min((line for line in document.structure.sections if line > top), default=len(bare))
        lines, at = [f"\n# {excerpt(file, 500)}"], top

        for proposal in (*proposals, None):
            stays = [
                line for line in bare[at : proposal.entries[0].start if proposal else end] if line.strip()
            ]
            if len(stays) > 2 * _LINES_AROUND + 1:
                stays[_LINES_AROUND : -_LINES_AROUND if proposal else None] = ["..."]
            lines += (f" | {line[:300]}" for line in stays)
            if proposal:
                change, at = change_of(proposal), max(at, proposal.entries[0].end)
                lines.append(f"{change.id if proposal in asked else 'approved already'}, line {change.line}")
                lines += _diff(change)
                lines += (f" > {line}" for line in change.evidence if proposal in asked)
        yield Section([change_of(proposal) for proposal in proposals if proposal in asked], "\n".join(lines))


def tasks_to_verify(state: Survey, most_tokens: int, *, private: bool) -> list[list[Section]]:
    """A section is never split between two tasks."""
    tasks, size = list[list[Section]](), most_tokens
    for section in _sections(state, to_verify(state, private=private)):
        if not section.changes:
            continue
        if (size := size + estimate_tokens(len(section.text))) > most_tokens:
            tasks.append([])
            size = estimate_tokens(len(section.text))
        tasks[-1].append(section)
    return tasks


def strictest(rulings: Sequence[Ruling], changes: Sequence[Change]) -> list[tuple[Change, Ruling]]:
    """Pairs each of the changes that has a ruling with its strictest."""
    ordered = sorted(rulings, key=lambda ruling: _STRICTNESS.index(ruling.verdict))
    by_id = {name.strip(): ruling for ruling in ordered for name in ruling.id}
    return [(change, by_id[change.id]) for change in changes if change.id in by_id]


def settled(ruled: Sequence[tuple[Change, Ruling]], *, is_last: bool, goes_back: bool) -> dict[str, Ruling]:
    """Returns the rulings of one section that are final. Its approvals wait while a change beside them goes back."""
    waiting = set() if is_last else {"incomplete"}
    if goes_back and any(ruling.verdict == "incomplete" for _, ruling in ruled):
        waiting.add("approve")
    return {change.id: ruling for change, ruling in ruled if ruling.verdict not in waiting}


def _record(plan: Plan, proposal: Proposal, ruling: Ruling, by: str) -> None:
    project, reason = plan.project, excerpt(ruling.reason or "", 400)
    if not proposal.private and leaks(project, reason):
        reason = ""
    decision = decision_on(project, proposal, action="uncounted", by=by, via="verifier", reason=reason)
    if ruling.verdict == "reject":
        decision.action = "reject"
    elif ruling.verdict != "approve":
        decision.reason = f"{by} leaves it to a person. {reason}".strip()
    elif proposal.shown_is_enough:
        decision.action = "nominate"
    else:
        decision.action = "approve"
        if reasons := objections(plan.state, proposal, decision):
            decision.action, decision.reason = "uncounted", "; ".join(reasons) + "."
    decision.harm = next((harm for harm in (1, 2, 3) if ruling.harm == harm), 0)
    plan.decide(decision, proposal.private)


def plan_rulings(project: Project, rulings: dict[str, Ruling], by: str) -> Plan:
    """An id changes with its statement, so a ruling on text that has changed since finds no proposal."""
    plan = plan_for_decisions(project, "audit")
    for proposal in to_verify(plan.state, private=True):
        if proposal.id in rulings:
            _record(plan, proposal, rulings[proposal.id], by)
    plan.look_again()
    return plan
