"""An agent's audit: read, check, verify. The agent only answers, and each answer is stored as it arrives."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial

from hygiene.engine.plan import Plan
from hygiene.engine.survey import survey
from hygiene.errors import ApplyError
from hygiene.loop.llm import tokens_left
from hygiene.loop.options import AgentOptions
from hygiene.loop.writer import write
from hygiene.markdown.words import estimate_tokens, excerpt, plural, safe_to_show
from hygiene.model.records import READER
from hygiene.model.result import Reading, Refusal, Result
from hygiene.project import Project
from hygiene.reader.agents import AGENTS
from hygiene.reader.agents.task import Reply
from hygiene.reader.calls import Calls, Prompt
from hygiene.reader.instructions import Role
from hygiene.reader.packet import Item, Packet, in_parts, items_to_mend, memory_files, packet_of
from hygiene.reader.questions import Answered, open_questions, plan_answers
from hygiene.reader.queue import to_read
from hygiene.reader.rows import Answer, Row, answer_in, rows_of
from hygiene.reader.submit import UNKNOWN_ID, plan_submission
from hygiene.reader.verify import Change, Ruling, plan_rulings, settled, strictest, tasks_to_verify, to_verify
from hygiene.store.commit import SUBJECT, commit_whole
from hygiene.store.lock import holding

_TASK_TOKENS = 8000
# Of the tokens that are left, a wave's packets take this share. The rest is for the answers and the verifier.
_PACKETS_SHARE = 0.3
# No wave starts in the last part of a cap. It would spend most on the instructions, and leave the curator nothing.
_RESERVE = 0.2
_LOCK, _LONGEST_WAIT_SECONDS = "hygiene-agent", 3600


class _Session:
    def __init__(self, project: Project, options: AgentOptions) -> None:
        self.project, self.options, self.calls = project, options, Calls(AGENTS[options.name])
        self.reading, self.wrote = Reading(agent=options.name), list[str]()
        self.cap = sys.maxsize if options.everything else options.tokens or tokens_left(project)
        self._reader, self._verifier = f"{options.name} {READER}", f"{options.name} verifier"
        self._said: dict[str, str] = {}
        self.state = survey(project)
        """As of the last answer that was stored."""

    @property
    def left(self) -> int:
        return self.cap - self.calls.tokens

    def _answers(
        self, role: Role, prompts: Sequence[Prompt], *, must_start: bool
    ) -> Iterator[tuple[int, Reply, Answer]]:
        if not prompts:
            return
        step = f"Waiting for the {role}: {{}} of {len(prompts)} answers"
        self.options.progress(step.format(0))
        with closing(
            self.calls.each(self.state.context.project, role, prompts, self.cap, must_start=must_start)
        ) as replies:
            for count, (number, reply) in enumerate(replies, 1):
                answer = answer_in(reply.text)
                if cause := reply.failure or answer.fault:
                    self.fail(f"the {role}", cause)
                yield number, reply, answer
                self.options.progress(step.format(count))

    def fail(self, who: str, cause: str) -> None:
        line = safe_to_show(f"With --agent {self.options.name}, {who} failed: {cause.rstrip('.')}.")
        self.reading.failures += [line] if line not in self.reading.failures else []

    def _store(self, make_plan: Callable[[Project], Plan], reply: Reply) -> Result:
        def with_its_cost(fresh: Project) -> Plan:
            plan = make_plan(fresh)
            plan.report |= {"tokens": reply.tokens, "cost_usd": reply.cost_usd}
            self.state = plan.state
            return plan

        result = write(self.project.reopened(), with_its_cost)
        self.wrote += result.wrote
        return result

    def read(self, packets: Sequence[Packet], *, must_start: bool = False) -> list[Refusal]:
        prompts = [Prompt("\n".join(packet.lines()), packet.task()) for packet in packets]
        refused = list[Refusal]()
        for number, reply, answer in self._answers("reader", prompts, must_start=must_start):
            if not reply.tokens:
                continue
            rows, shown = (
                list(rows_of(answer, Row)),
                {item.id: item.text for item in packets[number].statements},
            )
            result = self._store(partial(plan_submission, rows=rows, by=self._reader, shown=shown), reply)
            self.reading.accepted += result.accepted or 0
            refused += result.refused
            corrections = (row for row in rows if isinstance(row, Row) and (row.text or row.edits))
            self._said |= {name: row.text or str(row.edits) for row in corrections for name in row.id}
            is_lost = [isinstance(row, Refusal) and row.id not in shown for row in rows]
            if is_lost and all(is_lost):
                self.fail("the reader", f"its answer holds no verdict ({result.refused[0].reason})")
        return refused

    def _read_again(self, notes: Mapping[str, list[str]], *, must_start: bool = False) -> dict[str, str]:
        """Returns the text of each statement whose verdict is refused this time, by its id."""
        if not notes:
            return {}
        # The notes say what to look up, so only an agent that cannot do so gets the facts again.
        with_facts = not self.calls.agent.has_tools
        items = items_to_mend(self.state, notes, private=self.options.private, with_facts=with_facts)
        refused = self.read(in_parts(items, _TASK_TOKENS), must_start=must_start)
        self.reading.refused += refused
        reasons = {refusal.id: refusal.reason for refusal in refused}
        failed = [item for item in items if item.id in reasons]
        self.reading.notices += (f"Not settled: {i.file}:{i.line}, since {reasons[i.id]}." for i in failed)
        return {item.id: item.text for item in failed}

    def check(self, refused: Sequence[Refusal], sent: Sequence[Item]) -> None:
        """Refused rows go back once. After that they count as `unknown`, or every run would pay for them again."""
        known, notes = {item.id for item in sent}, defaultdict[str, list[str]](list)
        for refusal in refused:
            if refusal.id in known and refusal.reason != UNKNOWN_ID and self.left > 0:
                notes[refusal.id].append(f"your verdict was refused: {refusal.reason}")
                notes[refusal.id] += (
                    [f"your text was: {self._said[refusal.id]}"] if refusal.id in self._said else []
                )
            else:
                self.reading.refused.append(refusal)
        if shown := self._read_again(notes):
            rows = [Row(id=list(shown), verdict="unknown")]
            self._store(partial(plan_submission, rows=rows, by=self._reader, shown=shown), Reply())

    def verify(self, *, is_last: bool, must_finish: bool = False) -> list[tuple[Change, Ruling]]:
        """Returns what needs more work. A correction is of no use unverified, so one task starts whatever is left."""
        parts = tasks_to_verify(self.state, _TASK_TOKENS, private=self.options.private)
        files = f" > {memory_files(self.state)}"
        prompts = [
            Prompt(
                "\n".join([files, *(section.text for section in part)]),
                {"proposals": [change.fields() for section in part for change in section.changes]},
            )
            for part in parts
        ]
        unfinished = list[tuple[Change, Ruling]]()
        for number, reply, answer in self._answers("verifier", prompts, must_start=True):
            rows, final = list(rows_of(answer, Ruling)), dict[str, Ruling]()
            given = [row for row in rows if isinstance(row, Ruling)]
            ruled = [strictest(given, section.changes) for section in parts[number]]
            if rows and not any(ruled):
                self.fail("the verifier", "its answer holds no verdict on what it was asked")
            # The way back costs about as much as this task did.
            goes_back = not is_last and (must_finish or self.left > reply.tokens)
            for pairs in ruled:
                unfinished += (
                    (c, r) for c, r in pairs if goes_back and (r.verdict == "incomplete" or r.also)
                )
                final |= settled(pairs, is_last=is_last, goes_back=goes_back)
            self.reading.rejected += sum(ruling.verdict == "reject" for ruling in final.values())
            if reply.tokens:
                self._store(partial(plan_rulings, rulings=final, by=self._verifier), reply)
        return unfinished

    def complete(self, incomplete: Sequence[tuple[Change, Ruling]]) -> None:
        """Sends each back once, with its neighbours and the other lines that the verifier has named."""
        notes: dict[str, list[str]] = defaultdict(list)
        for audited in self.state.context.audit.all:
            statement = audited.statement
            file, lines = statement.entry.file, range(statement.line, statement.end_line + 1)
            for change, ruling in incomplete:
                is_here = file == change.file and change.line <= statement.line <= change.end_line
                is_near = file == change.file and change.line - 8 <= statement.line <= change.end_line + 8
                # A second verdict on a neighbour would take the place of its own correction.
                is_near = is_near and not audited.is_false
                if is_here and ruling.verdict == "incomplete":
                    notes[statement.id].append(f"a verifier finds the correction incomplete: {ruling.reason}")
                elif not is_here and any(f"{file}:{line}" in ruling.also for line in lines):
                    notes[statement.id].append(f"a verifier finds that it needs mending too: {ruling.reason}")
                elif is_near and ruling.verdict == "incomplete" and not (is_here or notes[statement.id]):
                    notes[statement.id].append(
                        "it stands near a correction: change it only if that makes it false"
                    )
        self._read_again(notes, must_start=True)

    def curate(self) -> None:
        """One task, with as many questions as the cap has room for."""
        asked, lines = list[dict[str, object]](), list[str]()
        room = min(_TASK_TOKENS, self.left * _PACKETS_SHARE)
        for question in open_questions(self.state, private=self.options.private):
            text = "\n | ".join([f"{question.id} {question.ask}", *question.texts])
            if (room := room - estimate_tokens(len(text))) < 0:
                break
            asked.append(question.fields())
            lines.append(text)
        tasks = [Prompt("\n".join(lines), {"questions": asked})] if asked else []
        for _, reply, answer in self._answers("curator", tasks, must_start=False):
            rows = {row.id: row for row in rows_of(answer, Answered) if isinstance(row, Answered)}
            is_whole = not (reply.failure or answer.fault)
            answers = {
                name: rows.get(name) for each in asked if (name := str(each["id"])) in rows or is_whole
            }
            if reply.tokens:
                self._store(partial(plan_answers, answers=answers, by=f"{self.options.name} curator"), reply)

    def _announce(self, packets: Sequence[Packet]) -> None:
        agent, options = self.calls.agent, self.options
        if all(record.by != self._reader for record in self.project.history.audited):
            what = "the memory's tracked text" + ", your private notes" * options.private
            what += (
                " and any tracked file that it opens" if agent.has_tools else " and excerpts of the source"
            )
            options.say(f"--agent {options.name} sends {what} to {agent.sends_to}. Ignored files stay here.")
        if options.everything:
            count, tokens = sum(len(p.statements) for p in packets), sum(p.tokens for p in packets)
            options.say(
                f"Reading all {plural(count, 'statement')} takes an estimated {int(tokens / _PACKETS_SHARE):,} "
                "tokens, and more for the files that the agent opens."
            )

    def settle(self, *, must_finish: bool = False) -> None:
        def waiting() -> set[str]:
            return {proposal.id for proposal in to_verify(self.state, private=self.options.private)}

        asked = waiting()
        unfinished = self.verify(is_last=False, must_finish=must_finish)
        self.complete(unfinished)
        # A removal that is declined uncovers the corrections inside it.
        if unfinished or waiting() - asked:
            self.verify(is_last=True)

    def run(self) -> None:
        """Each wave is verified before the next is read, so that the cap is not spent on what cannot be used."""
        private, sent = self.options.private, set[str]()
        # What an earlier run had no room for is finished first, or a costly client would never get past it.
        if self.cap:
            self.settle(must_finish=True)
        while not self.reading.failures and (not sent or self.left > _RESERVE * self.cap):
            room = max(0, int(self.left * _PACKETS_SHARE))
            wave = packet_of(self.state, room, private=private, with_questions=False, without=sent)
            self.reading.notices += [notice for notice in wave.notices if notice not in self.reading.notices]
            if not (packets := in_parts(wave.statements, _TASK_TOKENS, wave.context)):
                break
            if not sent:
                self._announce(packets)
            sent.update(item.id for item in wave.statements)
            self.check(self.read(packets), wave.statements)
            self.settle()
            if not wave.remaining:
                break
        self.reading.remaining = len(to_read(self.state, private=private))


def consult(
    project: Project, options: AgentOptions, *, commit: bool = False, curates: bool = True
) -> tuple[Reading, Result]:
    """Returns what was read, and the files that were written. An agent's failure is in the first, and is not raised."""
    project.require_memory()
    project.writable_tree()
    options.progress("Looking up the facts")
    # A second scheduler waits here, and then finds nothing new to pay for.
    with holding([project.git.git_dir / _LOCK] if project.git else [], _LONGEST_WAIT_SECONDS):
        session = _Session(project.reopened(), options)
        try:
            if not project.git:
                raise ApplyError(f"it is shown only what git tracks, and {project.no_git}")
            session.run()
            if curates and not session.reading.failures:
                session.curate()
        except ApplyError as error:
            session.fail("the audit", excerpt(str(error), 400))
    reading = session.reading
    reading.tokens, reading.cost_usd = session.calls.tokens, round(session.calls.cost_usd, 4)
    stored = Result(
        run=project.run_id, mode="audit", phase=project.phase, wrote=list(dict.fromkeys(session.wrote))
    )
    if commit and stored.wrote:
        stored.committed, notice = commit_whole(
            project.reopened(), stored.wrote, f"{SUBJECT} audit ({stored.run})"
        )
        reading.notices += [notice] if not stored.committed else []
    return reading, stored
