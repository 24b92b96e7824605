"""One checkpoint of one state of the project: the four calls, and what follows from them."""

from functools import cached_property

from hygiene.checkpoint.action import NextStep, find_steps, judge_action
from hygiene.checkpoint.evidence import judge_evidence
from hygiene.checkpoint.inputs import CheckpointInputs, place
from hygiene.checkpoint.lifecycle import expired, lifecycle
from hygiene.checkpoint.outdated import Newer, Outdated
from hygiene.checkpoint.passages import find_passages
from hygiene.checkpoint.reentry import judge_reentry
from hygiene.checkpoint.result import Call, Checkpoint, Observation
from hygiene.checkpoint.smoke import SMOKE_TEST, smoke_test
from hygiene.checkpoint.sources import WORST_FIRST, Sources
from hygiene.checkpoint.timeline import Timeline
from hygiene.checkpoint.update import judge_update, mixed_in
from hygiene.engine.survey import Survey, survey
from hygiene.layouts.alphax import read_alphax
from hygiene.markdown.words import listing, plural
from hygiene.model.entries import Entry
from hygiene.project import Project

DIMENSIONS = ("re-entry", "update", "evidence", "action")
# A memory that misleads does more harm than one that is silent.
_URGENCY = ("update", "re-entry", "action", "evidence")
_MOST_PARKED_STEPS = 2


class Grading:
    def __init__(self, project: Project, surveyed: Survey | None = None) -> None:
        self.project = project
        local = read_alphax(project.workspace, project.policy.zone)
        self.inputs = CheckpointInputs(project, surveyed or survey(project), local)
        self.timeline, self.sources = Timeline(self.inputs), Sources(self.inputs)
        self.passages, self.smoke = find_passages(self.inputs), smoke_test(project)
        self.expired = list(expired(self.inputs))

    @cached_property
    def outdated(self) -> list[Outdated]:
        newer = Newer(self.inputs, self.timeline, self.sources).outdated()
        first_reasons: dict[Entry, Outdated] = {}
        for old in (*mixed_in(self.inputs), *newer, *self.expired):
            first_reasons.setdefault(old.entry, old)
        return list(first_reasons.values())

    @cached_property
    def steps(self) -> list[NextStep]:
        return find_steps(self.inputs, self.passages, self.timeline, self.sources)

    @cached_property
    def calls(self) -> dict[str, Call]:
        inputs, claims = self.inputs, self.sources.claims
        if inputs.is_empty:
            missing = [Observation(basis="missing", text="The memory holds no note that the cutoff allows")]
            remedy = "Write down the current priority, its boundary, the main risk and the next step."
            failure = Call.of("fail", "the memory is empty", missing, "There is nothing to judge.", remedy)
            return dict.fromkeys(DIMENSIONS, failure)
        return {
            "re-entry": judge_reentry(
                inputs, self.passages, self.steps, self.timeline, self.smoke, bool(self.expired)
            ),
            "update": judge_update(inputs, claims, self.outdated),
            "evidence": judge_evidence(inputs, claims),
            "action": judge_action(inputs, self.steps),
        }

    def _agenda(self) -> list[str]:
        """What fails comes first, and a contradiction; then the work itself; then the lesser gaps."""
        calls = self.calls
        lacking = sorted(
            (name for name in _URGENCY if calls[name].call != "pass"), key=lambda n: calls[n].call != "fail"
        )
        urgent = [n for n in lacking if calls[n].call == "fail" or (n == "update" and self.outdated)]
        ready = calls["action"].call == "pass"
        verbs = {"next step": "Take up", "no-op": "Nothing is to be done:"}
        work = [f"{verbs.get(step.kind, 'Get a decision on')} {step}." for step in self.steps[:1] if ready]
        others = self.steps[1 : 1 + _MOST_PARKED_STEPS]
        more = len(self.steps) - 1 - len(others)
        return [
            *dict.fromkeys(calls[name].remedy for name in urgent),
            *work,
            *(calls[name].remedy for name in lacking if name not in urgent),
            *(f"Also open: {step}." for step in others),
            *([f"{plural(more, 'more open step')}."] if more > 0 else []),
        ]

    def _notices(self) -> list[str]:
        inputs, git = self.inputs, self.project.git
        notices = []
        if git and git.revision:
            notices.append("Read from a commit: files that git ignores, such as .alphaX/, count as missing.")
        elif any(entry.private for entry in inputs.live):
            notices.append("This quotes files that git ignores. Keep it out of the repository.")
        if not git or git.shallow:
            lack = "This clone is shallow" if git else "There is no git history"
            notices.append(f"{lack}, so only written dates count.")
        notices += self.project.unchecked
        if inputs.late:
            places = listing([place(entry) for entry in inputs.late])
            notices.append(f"Not counted, as dated after the cutoff: {places}.")
        return notices

    def checkpoint(self) -> Checkpoint:
        git, (next_action, *parked) = self.project.git, self._agenda()
        claims = sorted(self.sources.claims, key=lambda claim: WORST_FIRST.index(claim.standing))
        question = f"Can a newcomer answer the questions in {SMOKE_TEST} from memory alone?"
        smoke = [question] if self.smoke else []
        return Checkpoint(
            cutoff=self.project.now,
            commit=git.log.commits[0].sha if git and git.log.commits else None,
            source="commit" if git and git.revision else "work tree",
            layouts=self.inputs.layouts,
            audit=self.inputs.survey.context.audit.coverage,
            calls=self.calls,
            next_action=next_action,
            parked=parked,
            questions=[*self.inputs.questions, *smoke],
            claims=[lifecycle(self.inputs, claim) for claim in claims],
            smoke_test=self.smoke,
            notices=self._notices(),
            exit_code=int(any(call.call == "fail" for call in self.calls.values())),
        )
