"""Action: is there a concrete next step, a blocked decision or an evidenced no-op, and not only history?"""

from collections.abc import Iterator
from dataclasses import dataclass

from hygiene.checkpoint.inputs import CheckpointInputs, quoted
from hygiene.checkpoint.passages import Passage, Passages
from hygiene.checkpoint.result import Basis, Call, Observation
from hygiene.checkpoint.sources import Sources
from hygiene.checkpoint.timeline import Timeline
from hygiene.markdown.cues import cue
from hygiene.markdown.words import plural
from hygiene.rules.ledger.threads import is_chore

_KINDS = ("next step", "blocked decision", "open question", "no-op", "task list", "loose end")
_NO_STEP = {
    "task list": "only points to a list outside the memory",
    "loose end": "says what is unfinished, not what to do",
}


@dataclass(frozen=True)
class NextStep:
    passage: Passage
    kind: str
    doubts: list[str]
    """Why an agent could not simply start on it."""

    @property
    def is_hint(self) -> bool:
        return self.kind in _NO_STEP or (self.kind == "open question" and bool(self.doubts))

    def __str__(self) -> str:
        return f"{quoted(self.passage.text, 140)} ({self.passage.place})"


def _weighed(passage: Passage, kind: str, timeline: Timeline, sources: Sources) -> NextStep:
    entry, text, doubts = passage.entry, passage.text, []
    pointers = sources.pointers(entry)
    sourced = any(pointer.standing == "holds" for pointer in pointers)
    if cue("no-op").search(text[:200]):
        kind = "no-op"
        doubts += [] if sourced else ["cites no evidence that is there"]
    elif kind in _NO_STEP:
        doubts.append(_NO_STEP[kind])
    elif kind == "open question":
        doubts += [] if entry.owner or cue("owner").search(text) else ["names nobody to answer it"]
    elif kind == "next step" or not cue("blocked-prose").search(text):
        if cue("hedged").search(text[:80]) or entry.confidence == "hypothesis":
            doubts.append("is worded as a wish")
        anchors = (cue("target"), cue("owner"), cue("validation"))
        if not (entry.owner or (entry.evidence and sourced) or any(cue.search(text) for cue in anchors)):
            doubts.append("names no file, ticket, owner or check")
    doubts += [pointer.detail for pointer in pointers if pointer.standing == "dead" and pointer.outdated][:1]
    doubts += ["is marked as parked"] if passage.parked else []
    doubts += ["is upkeep of the memory, not the project's work"] if is_chore(entry) else []
    age = timeline.age(entry)
    return NextStep(passage, kind, doubts + ([age.words] if age.state == "stale" else []))


def _candidates(inputs: CheckpointInputs, passages: Passages) -> Iterator[tuple[Passage, str]]:
    """Where one passage is of two kinds, the later counts."""
    for entry in inputs.live:
        named = cue("task-list").search(entry.text[:400])
        if named and inputs.project.codebase.exists(named[0]) and not inputs.is_memory(named[0]):
            yield Passage.whole(entry), "task list"
        elif (
            not entry.ticked
            and not inputs.is_instruction(entry)
            and cue("loose-end").search(entry.text[:400])
        ):
            yield Passage.whole(entry), "loose end"
    yield from ((passage, "open question") for passage in passages["question"])
    # An open thread that lists what remains of it is those steps.
    on_later_lines = (p.entry for p in passages["action"] if p.stated and p.line != p.entry.line)
    detailed = {entry for entry in on_later_lines if entry.kind == "thread"}
    for passage in passages["action"]:
        if passage.entry in detailed and passage.line == passage.entry.line:
            continue
        # "Fixed the cart" under "Next steps" is history all the same.
        is_history = passage.entry.ticked is None and passage.stated and cue("history").match(passage.text)
        if not is_history or cue("no-op").search(passage.text):
            yield passage, "next step"
    for passage in passages["blocked"]:
        if passage.stated or passage.entry.ticked is None:
            yield passage, "blocked decision"


def _merit(step: NextStep) -> tuple[object, ...]:
    passage = step.passage
    kind = _KINDS.index(step.kind)
    aside = is_chore(passage.entry), passage.parked
    return aside, len(step.doubts), not passage.stated, kind, not cue("task-verb").match(passage.text)


def find_steps(
    inputs: CheckpointInputs, passages: Passages, timeline: Timeline, sources: Sources
) -> list[NextStep]:
    """The best first."""
    found = {passage.place: (passage, kind) for passage, kind in _candidates(inputs, passages)}
    freshest = sorted(found.values(), key=lambda pair: (pair[0].parked, timeline.order(pair[0].entry)))
    sources.ask_git_once([passage.entry for passage, _ in freshest])
    return sorted((_weighed(passage, kind, timeline, sources) for passage, kind in freshest), key=_merit)


def judge_action(inputs: CheckpointInputs, steps: list[NextStep]) -> Call:
    if not steps:
        missing = Observation(
            basis="missing", text="No open task, next step, blocked decision or no-op was found"
        )
        remedy = "Write down the next step, with the file or ticket that it concerns and how to tell that it is done."
        return Call.of(
            "fail", "only history and background", [missing], "Nothing says what to do next.", remedy
        )
    remarks = []
    for step in steps[:3]:
        text = "; it ".join([f"{step.kind}: {quoted(step.passage.text)}", *step.doubts])
        basis: Basis = "remembered" if step.passage.stated else "inferred"
        remarks.append(Observation(basis=basis, text=text, place=step.passage.place))
    best = steps[0]
    inputs.questions.append(f"Is the step at {best.passage.place} still open, and the most useful one?")
    if not best.doubts:
        kinds = {"next step": "a concrete next step", "no-op": "an evidenced no-op"}
        return Call.of("pass", kinds.get(best.kind, "a decision that waits for someone"), remarks)
    gap = f"The best of them {' and '.join(best.doubts)}."
    remedy = f"Turn {best} into a step for now, with an owner, a file or ticket, and a check."
    return Call.of(
        "partial", f"{plural(len(steps), 'possible step')}, none ready to start on", remarks, gap, remedy
    )
