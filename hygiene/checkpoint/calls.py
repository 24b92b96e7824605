"""The four calls, from faults, dates and headings. Only a proof fails one."""

from collections.abc import Sequence

from hygiene.checkpoint.faults import Fault
from hygiene.checkpoint.inputs import place, quoted
from hygiene.checkpoint.result import Call, Observation, SmokeQuestion
from hygiene.checkpoint.state import STEPS, WorkingState
from hygiene.checkpoint.titles import Role
from hygiene.markdown.words import listing, plural
from hygiene.model.entries import Entry

_SHOWN = 8


def by_faults(name: str, faults: Sequence[Fault]) -> Call | None:
    """None where no fault bears on this dimension."""
    own = sorted((f for f in faults if name in f.kind.grades), key=lambda f: f.kind.grades[name] != "fail")
    if not own:
        return None
    worst, grade = own[0], own[0].kind.grades[name]
    count = sum(fault.kind.grades[name] == grade for fault in own)
    summary = plural(count, "proved fault") if grade == "fail" else f"{plural(count, 'finding')} to look into"
    gap = "An agent would be misled." if grade == "fail" else "An agent cannot tell what to trust."
    remarks = [Observation(basis="observed", text=fault.text, place=fault.place) for fault in own[:_SHOWN]]
    return Call.of(grade, summary, remarks, gap, f"{worst.kind.remedy} {worst.place}: {worst.text}")


def _remembered(what: str, entry: Entry) -> Observation:
    return Observation(basis="remembered", text=f"{what}: {quoted(entry.text)}", place=place(entry))


def _only_instructions(state: WorkingState) -> Call | None:
    if not all(map(state.inputs.is_instruction, state.roles)):
        return None
    files = listing(list(dict.fromkeys(entry.file for entry in state.roles)))
    remark = Observation(basis="observed", text=f"{files}: standing instructions")
    return Call.of("pass", "plain instructions, which need name no current work", [remark])


def _behind(state: WorkingState, entry: Entry, remarks: list[Observation]) -> Call | None:
    if not (lag := state.lag(entry)):
        return None
    remedy = f"Confirm or replace {quoted(entry.text)} ({place(entry)})."
    return Call.of("partial", "it may have been overtaken", remarks, f"The newest of it {lag}.", remedy)


def reentry(state: WorkingState, smoke: Sequence[SmokeQuestion]) -> Call:
    if lost := [question for question in smoke if question.dead and not question.leads_to]:
        remarks = [
            Observation(basis="missing", text=f"smoke test: {listing(q.dead)}", place=q.place) for q in lost
        ]
        gap = f"{plural(len(lost), 'smoke-test question leads', 'smoke-test questions lead')} nowhere."
        remedy = f"Write the answer that {lost[0].place} points to, or mend the pointer."
        return Call.of("partial", "the smoke test cannot be answered", remarks, gap, remedy)
    parts: tuple[Role, ...] = ("priority", "boundary", "risk", "action")
    remarks = [_remembered(role, entry) for role in parts for entry in state.marked(role)[:1]]
    current = state.marked("priority", *STEPS)
    if not current and (plain := _only_instructions(state)):
        return plain
    # With no heading to go by, the latest note stands for the working state.
    newest = (current or state.by_date(e for e in state.roles if not state.inputs.is_instruction(e)))[0]
    remarks += [] if any(r.place == place(newest) for r in remarks) else [_remembered("newest note", newest)]
    return _behind(state, newest, remarks) or Call.of("pass", "the notes have kept up with the work", remarks)


def action(state: WorkingState) -> Call:
    if steps := state.marked(*STEPS):
        remarks = [_remembered("open", step) for step in steps[:3]]
        return _behind(state, steps[0], remarks) or Call.of("pass", "a step or a question is open", remarks)
    gap = "No open task, and no heading or label such as `Next:`. Prose is read only with `--agent`."
    remedy = "Write down the next step, as `- [ ]` or under a heading such as Next steps."
    missing = [Observation(basis="missing", text="No note is marked as a next step")]
    return _only_instructions(state) or Call.of("partial", "no step is marked", missing, gap, remedy)


def unfaulted(summary: str, state: WorkingState) -> Call:
    """It says how much was read, since the checkers prove only some kinds of statement."""
    audit = state.inputs.survey.context.audit.coverage
    text = f"{plural(len(state.roles), 'note')} checked; a reader has confirmed {plural(audit.confirmed, 'statement')}"
    return Call.of("pass", summary, [Observation(basis="observed", text=text)])
