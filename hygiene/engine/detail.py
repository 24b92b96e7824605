"""One proposal in full: its diff, its evidence and the verifier's verdict."""

import difflib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from hygiene.claims.relevance import changed_lines
from hygiene.config.people import Person
from hygiene.engine.approvals import answer_of
from hygiene.engine.rounds import plan_round
from hygiene.engine.survey import Survey
from hygiene.engine.verifier import verify
from hygiene.errors import InputError
from hygiene.files.workspace import Workspace
from hygiene.markdown.secrets import MASK, mask
from hygiene.markdown.words import excerpt, printable, safe_to_show
from hygiene.model.edits import Edit, Insert, Replace, SetField
from hygiene.model.operations import Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.model.records import Decision
from hygiene.rules.tiered.evidence import verdicts_for

_COMMITS_SEARCHED = 15


@dataclass(frozen=True)
class Detail:
    diff: str
    evidence: list[str]
    blocks: list[str]
    """The verifier's reasons. None is a PASS."""
    lasting_blocks: Sequence[str] = ()
    """Those that would remain once the missing values were given."""


def diff_between(before: Workspace, after: Workspace, files: Collection[str], cover: str = MASK) -> str:
    lines: list[str] = []
    for path, new in after.planned.items():
        if path in files and new is not (old := before.document(path)):
            sides = mask(old.text, cover).split("\n"), mask(new.text).split("\n")
            lines += difflib.unified_diff(*sides, path, path, n=1, lineterm="")
    return printable("\n".join(lines))


def _diff(state: Survey, proposal: Proposal, answer: Answer) -> str:
    planned = plan_round(state.context, [(proposal, proposal.edits(answer))])
    files = {*state.memory.documents, *planned.memory.documents}
    cover = "[SUSPECTED SECRET]" if proposal.op.has(Trait.MASKS) else MASK
    return diff_between(state.context.workspace, planned.workspace, files, cover)


def _last_seen(state: Survey, name: str, file: str) -> list[str]:
    """The words of a vanished fact, which only git still has."""
    project = state.context.project
    commits = project.git.log.by_path().get(file, []) if project.git else []
    for commit in commits[:_COMMITS_SEARCHED]:
        with suppress(InputError):
            for fact in project.at(commit.sha).memory.tier("durable"):
                if fact.id == name:
                    owner = f" (owner: {fact.owner})" if fact.owner else ""
                    return [f"At {commit.short} it read: {excerpt(fact.text, 300)}{owner}"]
    return []


def _context(state: Survey, proposal: Proposal) -> list[str]:
    """What the diff leaves out and a reader needs: the statements, and how their evidence stands."""
    first, lines = proposal.entries[0], []
    if proposal.op.has(Trait.ON_FACT) and first.kind == "pending":
        return _last_seen(state, first.id, first.file)
    shows_statements = proposal.op.has(Trait.EARLY | Trait.ON_FACT) and not proposal.op.has(Trait.UNCHECKED)
    weighty = (
        proposal.durable or proposal.op.has(Trait.MAKES_FACT) or (shows_statements and proposal.op.takes)
    )
    for entry in proposal.entries if weighty else ():
        if shows_statements:
            dated = entry.date
            about = ", ".join(filter(None, (entry.tier, dated.text if dated else "", entry.owner)))
            lines.append(f"{entry.id}: {excerpt(entry.text, 300)} ({about})")
        for verdict in verdicts_for(state.context, entry) if entry.takes_evidence else ():
            indent = "  " if len(proposal.entries) > 1 else ""
            changed = changed_lines(state.context.project.codebase, entry.text, verdict)
            lines += [f"{indent}{verdict}", *(f"{indent}  {excerpt(line, 160)}" for line in changed)]
    return lines


def detail_of(state: Survey, proposal: Proposal, approval: Decision | None = None) -> Detail:
    approval = approval or proposal.approval
    answer = answer_of(approval) if approval else Answer(by="APPROVER")
    evidence = [safe_to_show(line) for line in (*proposal.evidence, *_context(state, proposal))]
    if "keep" in proposal.needs and not answer.keep:
        diffs = {e.id: _diff(state, proposal, replace(answer, keep=e.id)) for e in proposal.entries}
        sides = (f"With --keep {name}\n{diff}" for name, diff in diffs.items())
        return Detail(safe_to_show("\n".join(sides)), evidence, [])
    stand_ins = {name: name.upper() for name in proposal.needs if not getattr(answer, name)}
    answer = answer.given(stand_ins)
    blocks = [safe_to_show(reason) for reason in verify(state, proposal, answer, Person(answer.by))]
    missing = [
        f"it has no {name} yet (give --{name})" for name in stand_ins if proposal.op.has(Trait.MAKES_FACT)
    ]
    return Detail(_diff(state, proposal, answer), evidence, blocks + missing, blocks)


def texts_of(edit: Edit) -> tuple[str, str]:
    """The text that an edit takes away, and what it puts there."""
    if isinstance(edit, SetField):
        field = f"{edit.entry.text}\n{edit.name}: "
        return field + edit.entry.fields.get(edit.name, ""), field + edit.value
    return "" if isinstance(edit, Insert) else edit.entry.raw, edit.text if isinstance(edit, Replace) else ""


def changed_texts(proposal: Proposal) -> tuple[str, str]:
    pairs = list(map(texts_of, proposal.edits(Answer())))
    return "\n".join(old for old, _ in pairs if old), "\n".join(new for _, new in pairs if new)
