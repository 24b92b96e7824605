"""Re-entry: can the priority, boundary, risks and next action be recovered, and are they recent?"""

import re
from dataclasses import dataclass

from hygiene.checkpoint.action import NextStep
from hygiene.checkpoint.inputs import CheckpointInputs, plain, quoted
from hygiene.checkpoint.passages import Passage, Passages
from hygiene.checkpoint.result import Call, Observation, SmokeQuestion
from hygiene.checkpoint.timeline import ALWAYS_STALE_DAYS, Age, Timeline
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing, plural
from hygiene.model.entries import Entry
from hygiene.rules.ledger.threads import is_chore

_STATUS = regex(r"(?i)(?:current |project )?(?:status|state)(?::|$)")


@dataclass(frozen=True)
class _Facet:
    name: str
    passage: Passage | None
    age: Age | None = None
    guessed: bool = False

    @property
    def doubt(self) -> str:
        if not self.passage:
            return f"no {self.name} is stated"
        if self.age and self.age.state != "current":
            return f"the {self.name} {self.age.words}"
        return f"the {self.name} can only be guessed" if self.guessed else ""

    @property
    def is_usable(self) -> bool:
        state = self.age.state if self.age else "current"
        return bool(self.passage) and (state == "current" if self.guessed else state != "stale")

    def remark(self) -> Observation:
        if not (passage := self.passage):
            return Observation(basis="missing", text=f"No {self.name} was found")
        text = f"{self.name}{' (a guess)' * self.guessed}: {quoted(passage.text)}"
        basis_is_stated = passage.stated and not self.guessed
        return Observation(
            basis="remembered" if basis_is_stated else "inferred", text=text, place=passage.place
        )


def _is_history(passage: Passage) -> bool:
    return bool(cue("history").match(passage.text)) and not cue("priority-prose").search(passage.text)


def _is_status(entry: Entry) -> bool:
    lead = plain(entry.text[:40])
    # Under "Project state", a line with a label of its own gives a name or a date.
    below = any(map(_STATUS.fullmatch, entry.headings[-1:])) and not re.match(r"[\w-]+:", lead)
    return entry.kind == "note" and (below or bool(_STATUS.match(lead)))


def _priority(inputs: CheckpointInputs, passages: Passages, timeline: Timeline) -> _Facet:
    stated = [p for p in passages["priority"] if not p.parked and not _is_history(p)]
    # A ledger says what is under way by its open threads; any layout may have a status line.
    threads = [p for p in passages["action"] if p.entry.kind == "thread" and not p.parked]
    status = [Passage.whole(e, True) for e in inputs.live if _is_status(e) and not inputs.topic_of(e)]
    # Of those equally fresh, what is called the priority comes before a thread, and that before a status.
    ranked = [(rank, passage) for rank, found in enumerate((stated, threads, status)) for passage in found]
    if ranked := [(rank, passage) for rank, passage in ranked if not is_chore(passage.entry)]:
        _, best = min(ranked, key=lambda r: (timeline.order(r[1].entry)[0], r[0], timeline.order(r[1].entry)))
        return _Facet("priority", best, timeline.age(best.entry))
    notes = [e for e in inputs.live if e.tier == "scratch"] + [p.entry for p in passages["priority"]]
    if not (notes := [note for note in notes if not is_chore(note)]):
        return _Facet("priority", None)
    latest = min(reversed(notes), key=timeline.order)
    return _Facet("priority", Passage.whole(latest, False), timeline.age(latest), guessed=True)


def _standing(name: str, found: list[Passage], timeline: Timeline) -> _Facet:
    """A boundary or a risk lasts until it is changed. Only a passing note of one grows old."""

    def age(passage: Passage) -> Age | None:
        passing = passage.entry.is_short_lived and passage.entry.confidence != "decided"
        old = timeline.age(passage.entry) if passing else None
        return old if old and old.state == "stale" else None

    best = min(found, key=lambda p: (bool(age(p)), p.aside, not p.stated), default=None)
    return _Facet(name, best, age(best) if best else None)


def _leave_questions(inputs: CheckpointInputs, timeline: Timeline, priority: _Facet) -> None:
    if priority.passage:
        inputs.questions.append(
            f"Is the priority at {priority.passage.place} still what its owner wants most?"
        )
    if timeline.work and (idle := (inputs.project.now - timeline.work[-1].authored).days) > ALWAYS_STALE_DAYS:
        inputs.questions.append(
            f"No work has been committed for {idle:,} days. Has the plan changed meanwhile?"
        )


def judge_reentry(
    inputs: CheckpointInputs,
    passages: Passages,
    steps: list[NextStep],
    timeline: Timeline,
    smoke: list[SmokeQuestion],
    expired: bool,
) -> Call:
    priority = _priority(inputs, passages, timeline)
    active = (step for step in steps if not step.passage.parked)
    ranks = {id(s): (is_chore(s.passage.entry), timeline.order(s.passage.entry)[0]) for s in steps}
    step = min(active, key=lambda step: ranks[id(step)], default=None)
    action = _Facet("next action", None)
    if step:
        action = _Facet(action.name, step.passage, timeline.age(step.passage.entry), guessed=step.is_hint)
    boundary = _standing("boundary", passages["boundary"], timeline)
    risk = _standing("risk", passages["risk"] + [p for p in passages["blocked"] if p.stated], timeline)
    facets = [priority, boundary, risk, action]
    remarks = [facet.remark() for facet in facets]
    remarks += [
        Observation(basis="observed", text=f"the {facet.name} {facet.age.words}", place=facet.passage.place)
        for facet in facets
        if facet.passage and facet.age and facet.age.state != "undated"
    ]
    doubts = [facet.doubt for facet in facets if facet.doubt]
    lacking = [facet.name for facet in facets if facet.doubt]
    remedy = f"Write down, with today's date, the current {listing(lacking, 4)}."
    if expired:
        doubts.append("the context is stale by its own `stale_if`")
        remedy = remedy if lacking else "Review the context against the source, and set `last_reviewed_at`."
    if lost := [question for question in smoke if question.dead and not question.leads_to]:
        remarks += [
            Observation(basis="missing", text=f"smoke test: {listing(q.dead)}", place=q.place) for q in lost
        ]
        doubts.append(
            f"{plural(len(lost), 'smoke-test question leads', 'smoke-test questions lead')} nowhere"
        )
        if not lacking:
            remedy = f"Write the answer that {lost[0].place} points to, or mend the pointer."
    _leave_questions(inputs, timeline, priority)
    if not doubts:
        return Call.of("pass", "priority, boundary, risks and next action are there, and recent", remarks)
    gap = "; ".join(doubts)
    gap = f"{gap[0].upper()}{gap[1:]}."
    if not priority.is_usable and not action.is_usable:
        has_state = priority.passage or action.passage
        summary = "the working state is stale" if has_state else "only background, no working state"
        return Call.of("fail", summary, remarks, gap, remedy)
    summary = f"{listing(lacking, 4)} to be confirmed" if lacking else "recovered, with a doubt"
    return Call.of("partial", summary, remarks, gap, remedy)
