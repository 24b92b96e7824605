"""What only meaning can settle: whether two notes agree, what should have been durable, and the words of a digest."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Literal

from pydantic import BaseModel, Field

from hygiene.engine.approvals import decision_on, new_decision, objections
from hygiene.engine.detail import detail_of
from hygiene.engine.forgery import adds_a_command
from hygiene.engine.leaks import leaks
from hygiene.engine.listing import owners_to_ask
from hygiene.engine.plan import Plan
from hygiene.engine.survey import Survey
from hygiene.errors import HygieneError
from hygiene.layouts.facts import as_text
from hygiene.layouts.tiered import Tiered
from hygiene.loop.decide import plan_for_decisions
from hygiene.markdown.dates import timestamp
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import digest, excerpt
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal, is_question
from hygiene.model.serialization import JsonModel
from hygiene.project import Project
from hygiene.rules.context import Doubt
from hygiene.rules.episodic import fullest_week

_ASKS = {
    Op.COMPACT: "Say in one line what these notes were about",
    Op.CONDENSE: "Keep its outcome, its references and one lesson",
    Op.MERGE: "Do these say the same, so that the fullest can stand for all?",
}
_ABOUT_A_PAIR = {"conflict": "Do these contradict each other?", "similar": "Do these say the same?"}
_ABOUT_A_NOTE = (
    "This note has expired. Does it teach something that stays true, and should be a durable fact?"
)
_LATELY, _MOST_TEXTS = timedelta(days=14), 8


class Question(JsonModel):
    id: str
    """Of the proposal, the pair or the note that the answer goes to."""
    ask: str
    texts: list[str]
    about: object = Field(default=None, exclude=True)


class Answered(BaseModel):
    id: str
    verdict: Literal["yes", "no", "unknown"]
    text: str | None = None


def about_proposals(state: Survey, *, private: bool) -> list[Question]:
    questions = []
    for proposal in state.proposals:
        is_for_a_verifier = (
            proposal.gate == "review" and is_question(proposal) and not owners_to_ask(proposal)
        )
        if proposal.op in _ASKS and is_for_a_verifier and (private or not proposal.private):
            week = fullest_week(state.context, proposal.entries) if proposal.op is Op.COMPACT else []
            shown = (week or proposal.entries)[:_MOST_TEXTS]
            texts = [excerpt(entry.text, 2400 // len(shown)) for entry in shown]
            questions.append(Question(id=proposal.id, ask=_ASKS[proposal.op], texts=texts, about=proposal))
    return questions


def _about_pairs(state: Survey, private: bool) -> Iterator[Question]:
    for doubt in state.context.doubts:
        if private or not (doubt.first.private or doubt.second.private):
            texts = [excerpt(f"{e.file}:{e.line} ({' > '.join(e.topic)}) {e.text}", 600) for e in doubt[:2]]
            yield Question(
                id=f"d-{doubt.key[:8]}", ask=_ABOUT_A_PAIR[doubt.relation], texts=texts, about=doubt
            )


def _about_expired_notes(state: Survey) -> Iterator[Question]:
    project, tiers = state.context.project, state.memory.find(Tiered)
    for note, day, op, origin, _ in project.archived(2) if tiers else ():
        is_recent = day and day >= project.today - _LATELY and Op.named(op).has(Trait.AGES_OUT)
        is_ours = tiers and origin.partition(" > ")[0] == tiers.notes_file and not note.private
        if is_recent and is_ours and note.confidence != "hypothesis" and note.ticked is None:
            yield Question(id=note.id, ask=_ABOUT_A_NOTE, texts=[excerpt(note.text, 400)], about=note)


def _key(question: Question) -> str:
    return digest("asked", question.id)


def open_questions(state: Survey, *, private: bool) -> list[Question]:
    """Each is asked once, whatever comes of it."""
    asked = {decision.key for decision in state.context.decided.decisions}
    found = (
        *about_proposals(state, private=private),
        *_about_pairs(state, private),
        *_about_expired_notes(state),
    )
    return list({question.id: question for question in found if _key(question) not in asked}.values())


def _settle(plan: Plan, proposal: Proposal, answer: Answered, by: str) -> None:
    """Nobody checks these answers. So a merge keeps a wording that the memory has, and new words only sum up."""
    decision = decision_on(plan.project, proposal, action="approve", by=by, via="verifier")
    if proposal.op is Op.MERGE and answer.verdict == "no":
        decision.action = "reject"
        plan.decide(decision, proposal.private)
    if answer.verdict != "yes":
        return
    if proposal.op is not Op.MERGE:
        notes = "\n\n".join(entry.raw for entry in proposal.entries)
        if not answer.text or adds_a_command(notes, answer.text):
            return
        decision.values = {"text": answer.text}
    # Words that the proof refuses would stop every later pass.
    with suppress(HygieneError):
        if not objections(plan.state, proposal, decision) and detail_of(plan.state, proposal, decision).diff:
            plan.decide(decision, proposal.private)


def _propose_a_fact(plan: Plan, note: Entry, text: str, by: str) -> None:
    """It waits like a note from `hygiene write`, for an owner and for someone else's approval."""
    project = plan.project
    if len(plan.decided.requests) < project.budget.promotion_cap and not (
        find_secrets(text) or leaks(project, text)
    ):
        values = {"tier": "durable", "text": as_text(excerpt(text, 500)), "evidence": note.evidence}
        values["at"] = timestamp(project.now)
        plan.decide(new_decision(project, action="request", key=digest(note.id, text), by=by, values=values))


def plan_answers(project: Project, answers: Mapping[str, Answered | None], by: str) -> Plan:
    """`answers` has every question that was put."""
    plan = plan_for_decisions(project, "audit")
    for question in (each for each in open_questions(plan.state, private=True) if each.id in answers):
        about, answer = question.about, answers[question.id] or Answered(id=question.id, verdict="unknown")
        private = False
        if isinstance(about, Proposal):
            private = about.private
            _settle(plan, about, answer, by)
        elif isinstance(about, Doubt) and answer.verdict != "unknown":
            private = about.first.private or about.second.private
            action = "nominate" if answer.verdict == "yes" else "reject"
            plan.decide(new_decision(project, action=action, key=about.key, by=by), private)
        elif isinstance(about, Entry) and answer.verdict == "yes":
            _propose_a_fact(plan, about, answer.text or about.text, by)
        plan.decide(new_decision(project, action="withdraw", key=_key(question), by=by), private)
    plan.look_again()
    return plan
