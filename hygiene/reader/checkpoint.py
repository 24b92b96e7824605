"""An agent makes the checkpoint's four calls. One counts only if all of its evidence is there."""

import sys
from collections.abc import Mapping
from contextlib import closing
from typing import Annotated

from pydantic import BaseModel, Field

from hygiene.checkpoint.grading import DIMENSIONS, Grading
from hygiene.checkpoint.inputs import place, quoted
from hygiene.checkpoint.result import Call, Grade, Observation
from hygiene.engine.plan import Plan
from hygiene.errors import ApplyError
from hygiene.loop.llm import tokens_left
from hygiene.loop.options import AgentOptions
from hygiene.loop.writer import write
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import estimate_tokens, excerpt, plural, safe_to_show
from hygiene.model.entries import Entry
from hygiene.model.records import Proof
from hygiene.model.result import Reading, Refusal
from hygiene.project import Project
from hygiene.reader.agents import AGENTS
from hygiene.reader.calls import Calls, Prompt
from hygiene.reader.instructions import instructions_for
from hygiene.reader.rows import Listed, Row, answer_in, rows_of

# The rest of a cap is for the answer, and for the files that the agent opens.
_PROMPT_SHARE = 0.6
_MOST_PROVED = 20


class _Evidence(Proof):
    place: Annotated[str, Field(max_length=500)] = ""


class _Judged(BaseModel):
    id: str
    call: Grade
    summary: Annotated[str, Field(min_length=1)]
    evidence: Annotated[list[_Evidence], Listed, Field(min_length=1, max_length=20)]
    gap: str | None = None
    remedy: str | None = None


def _shown(entry: Entry) -> dict[str, str]:
    under = " > ".join(entry.headings)
    return {"place": place(entry), "under": safe_to_show(under), "text": mask(entry.raw)}


class _Judging:
    def __init__(self, graded: Grading, options: AgentOptions, cap: int) -> None:
        self.graded, self.options, self.cap = graded, options, cap
        self.calls, self.reading = Calls(AGENTS[options.name]), Reading(agent=options.name)
        self.notes: list[Entry] = []
        self.open = dict.fromkeys(DIMENSIONS, "")
        """The calls still to be made, each with why the last answer was refused."""
        may_leave = (f for f in graded.faults if options.private or not any(e.private for e in f.entries))
        proved = [safe_to_show(f"{f.place}: {f.text}") for f in may_leave if f.is_proof and f.entries]
        self.proved = proved[:_MOST_PROVED]

    def _choose_notes(self) -> None:
        """The working state goes first, so that a cap cuts only background."""
        roles, notices = self.graded.state.roles, self.reading.notices
        allowed = [entry for entry in roles if self.options.private or not entry.private]
        room = self.cap * _PROMPT_SHARE - estimate_tokens(
            len(instructions_for("checkpoint") + self._prompt().text)
        )
        chosen = set()
        for entry in sorted(allowed, key=lambda entry: (not roles[entry], entry.layout == "log")):
            if (
                size := estimate_tokens(len(" ".join(_shown(entry).values()).encode("utf-8", "replace")) + 8)
            ) <= room:
                room -= size
                chosen.add(entry)
        self.notes = [entry for entry in allowed if entry in chosen]
        self.reading.remaining = len(allowed) - len(chosen)
        if not allowed:
            raise ApplyError("all of the memory is private. Add --private to send it")
        if not chosen:
            raise ApplyError(
                f"the {self.cap:,} tokens that the cap leaves are too few. Add --tokens N or --all"
            )
        if left := self.reading.remaining:
            notices.append(
                f"The token cap kept {plural(left, 'note')} from the agent. Add --tokens N or --all."
            )
        if hidden := len(roles) - len(allowed):
            notices.append(f"The agent was not shown {plural(hidden, 'private note')}. Add --private.")

    def _prompt(self) -> Prompt:
        notes = list(map(_shown, self.notes))
        lines = [f"Today is {self.graded.project.today}. Make these calls: {', '.join(self.open)}."]
        lines += (f"Your `{name}` was refused: {why}" for name, why in self.open.items() if why)
        lines += (f"Proved: {line}" for line in self.proved)
        lines += (f"{note['place']} ({note['under']})\n{note['text']}" for note in notes)
        return Prompt("\n".join(lines), {"calls": list(self.open), "notes": notes, "proved": self.proved})

    def _remark(self, item: _Evidence) -> Observation | str:
        """Or else why it is no evidence."""
        if item.place:
            file, _, line = item.place.rpartition(":")
            number = int(line) if line.isdecimal() else 0
            if note := next((e for e in self.notes if e.file == file and e.start < number <= e.end), None):
                return Observation(basis="remembered", text=quoted(note.text or note.raw), place=place(note))
            return f"{excerpt(item.place)} is no note that was shown"
        proof = Proof.model_validate(item.model_dump(by_alias=True, exclude_defaults=True))
        fault = Row(id=["call"], verdict="holds", proof=[proof]).fault or self.graded.project.proofs.fault(
            proof
        )
        return fault or Observation(basis="observed", text=excerpt(str(proof), 300))

    def _take(self, row: _Judged) -> str:
        """Returns why it is refused."""
        checked = list(map(self._remark, row.evidence))
        if fault := next((item for item in checked if isinstance(item, str)), ""):
            return fault
        remarks = list({str(item): item for item in checked if isinstance(item, Observation)}.values())
        if row.call != "pass" and not (row.gap and row.remedy):
            return f"`{row.call}` needs `gap` and `remedy`"
        if (row.id, row.call) == ("update", "fail") and not (remarks[1:] and any(r.place for r in remarks)):
            return "a `fail` of `update` needs the note and what contradicts it"
        summary, gap, remedy = (excerpt(mask(text or ""), 400) for text in (row.summary, row.gap, row.remedy))
        remarks += [Observation(basis="inferred", text=summary)]
        if self.graded.revise(row.id, Call.of(row.call, summary, remarks, gap, remedy)):
            self.reading.accepted += 1
        else:
            self.reading.notices.append(
                f"The agent's `{row.call}` for {row.id} does not count against a proof."
            )
        return ""

    def _ask(self, prompt: Prompt) -> None:
        with closing(self.calls.each(self.graded.project, "checkpoint", [prompt], self.cap)) as replies:
            for _, reply in replies:
                answer = answer_in(reply.text)
                for row in (row for row in rows_of(answer, _Judged) if row.id in self.open):
                    self.open[row.id] = row.reason if isinstance(row, Refusal) else self._take(row)
                    if not self.open[row.id]:
                        del self.open[row.id]
                if cause := reply.failure or answer.fault:
                    raise ApplyError(cause)

    def run(self) -> None:
        project, agent = self.graded.project, self.calls.agent
        if not project.git:
            raise ApplyError(f"it is shown only what git tracks, and {project.no_git}")
        self._choose_notes()
        what = "the memory's tracked text" + ", your private notes" * self.options.private
        what += " and any tracked file that it opens" * agent.has_tools
        self.options.say(f"--agent {self.options.name} sends {what} to {agent.sends_to}.")
        self.options.progress("Waiting for the agent's calls")
        self._ask(self._prompt())
        # Refused calls go back once, if the cap has room for as much again.
        if self.open and 2 * self.calls.tokens <= self.cap:
            self._ask(self._prompt())
        if self.open:
            self.reading.refused += [
                Refusal(id=name, reason=why or "no call was made") for name, why in self.open.items()
            ]
            raise ApplyError("; ".join(f"{refusal.id}: {refusal.reason}" for refusal in self.reading.refused))


def _log_the_cost(project: Project, cost: Mapping[str, float]) -> None:
    """The caps count what the run log has."""

    def plan_of(fresh: Project) -> Plan:
        plan = Plan(fresh, "audit", fresh.phase)
        plan.report |= cost
        return plan

    write(project.reopened(), plan_of)


def judge(project: Project, options: AgentOptions, graded: Grading) -> None:
    """`project` is today's, and pays. An agent's failure is left in the grading, and is not raised."""
    if graded.inputs.is_empty:
        return
    cap = sys.maxsize if options.everything else options.tokens or tokens_left(project)
    judging = _Judging(graded, options, cap)
    graded.reading = reading = judging.reading
    if project.pause:
        reading.notices.append("No agent was started, since the loop is paused.")
        return
    try:
        try:
            project.writable_tree()
            judging.run()
        finally:
            reading.tokens, reading.cost_usd = judging.calls.tokens, round(judging.calls.cost_usd, 4)
            if reading.tokens:
                _log_the_cost(project, {"tokens": reading.tokens, "cost_usd": reading.cost_usd})
    except ApplyError as error:
        cause = excerpt(mask(str(error)), 600).rstrip(".")
        reading.failures.append(safe_to_show(f"With --agent {options.name}, the checkpoint failed: {cause}."))
