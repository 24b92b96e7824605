"""One checkpoint of one state of the project: the four calls, and what follows from them."""

from hygiene.checkpoint.calls import action, by_faults, reentry, unfaulted
from hygiene.checkpoint.faults import faults_in
from hygiene.checkpoint.inputs import CheckpointInputs, place, quoted
from hygiene.checkpoint.lifecycle import claims_in
from hygiene.checkpoint.result import Call, Checkpoint, Grade, Observation
from hygiene.checkpoint.smoke import SMOKE_TEST, smoke_test
from hygiene.checkpoint.stale_if import why_met
from hygiene.checkpoint.state import WorkingState
from hygiene.engine.survey import Survey, survey
from hygiene.layouts.alphax import read_alphax
from hygiene.markdown.words import listing
from hygiene.model.result import Reading
from hygiene.project import Project

DIMENSIONS = ("re-entry", "update", "evidence", "action")
# A memory that misleads does more harm than one that is silent.
_URGENCY = ("update", "re-entry", "action", "evidence")
_WORST_FIRST: tuple[Grade, ...] = ("fail", "partial", "pass")
_MOST_STEPS = 3


class Grading:
    def __init__(self, project: Project, surveyed: Survey | None = None) -> None:
        self.project = project
        local = read_alphax(project.workspace, project.policy.zone)
        self.inputs = CheckpointInputs(project, surveyed or survey(project), local)
        self.faults, self.state = faults_in(self.inputs), WorkingState(self.inputs)
        self.smoke = smoke_test(project)
        self.calls = self._calls()
        self.reading: Reading | None = None
        self._revised: set[str] = set()

    def _calls(self) -> dict[str, Call]:
        if self.inputs.is_empty:
            missing = [Observation(basis="missing", text="The memory holds no note that the cutoff allows")]
            remedy = "Write down the current priority, its boundary, the main risk and the next step."
            failure = Call.of("fail", "the memory is empty", missing, "There is nothing to judge.", remedy)
            return dict.fromkeys(DIMENSIONS, failure)
        otherwise = {
            "re-entry": reentry(self.state, self.smoke),
            "update": unfaulted("nothing is proved false or overtaken", self.state),
            "evidence": unfaulted("nothing that is cited is known to be gone", self.state),
            "action": action(self.state),
        }
        return {name: by_faults(name, self.faults) or call for name, call in otherwise.items()}

    def revise(self, name: str, call: Call) -> bool:
        """Takes an agent's call, unless it is kinder than a proof allows."""
        proved = by_faults(name, [fault for fault in self.faults if fault.is_proof])
        if proved and _WORST_FIRST.index(call.call) > _WORST_FIRST.index(proved.call):
            return False
        if proved:
            call = Call.of(call.call, call.summary, proved.remarks + call.remarks, call.gap, call.remedy)
        self.calls[name] = call
        self._revised.add(name)
        return True

    def _agenda(self) -> list[str]:
        """What fails comes first, and a contradiction; then the work itself; then the lesser gaps."""
        calls = self.calls
        lacking = sorted(
            (n for n in _URGENCY if calls[n].call != "pass"), key=lambda n: calls[n].call != "fail"
        )
        urgent = [name for name in lacking if calls[name].call == "fail" or name == "update"]
        steps = [f"{quoted(step.text, 140)} ({place(step)})." for step in self.state.steps[:_MOST_STEPS]]
        work = (
            [calls["action"].remedy]
            if "action" in self._revised
            else [f"Take up {step}" for step in steps[:1]]
        )
        agenda = (
            *(calls[name].remedy for name in urgent),
            *(work if "action" not in lacking else ()),
            *(calls[name].remedy for name in lacking),
            *(f"Also open: {step}" for step in steps[1:] if "action" not in self._revised),
        )
        return list(dict.fromkeys(filter(None, agenda))) or ["Nothing in the memory needs mending."]

    def _questions(self) -> list[str]:
        unjudged = (c for c in self.inputs.alphax.stale_if if why_met(self.inputs, c) is None)
        questions = [f"Has this happened: {quoted(c.raw)} ({place(c)})?" for c in unjudged]
        if self.smoke:
            questions.append(f"Can a newcomer answer the questions in {SMOKE_TEST} from memory alone?")
        if not self._revised:
            questions.append(
                "Is what the notes say in prose true, and enough to go on with? `--agent NAME` reads it."
            )
        return questions

    def _notices(self) -> list[str]:
        inputs, git = self.inputs, self.project.git
        notices = list(self.reading.notices if self.reading else ())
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
        has_failed = any(call.call == "fail" for call in self.calls.values())
        return Checkpoint(
            cutoff=self.project.now,
            commit=git.log.commits[0].sha if git and git.log.commits else None,
            source="commit" if git and git.revision else "work tree",
            layouts=self.inputs.layouts,
            audit=self.inputs.survey.context.audit.coverage,
            calls=self.calls,
            next_action=next_action,
            parked=parked,
            questions=self._questions(),
            claims=claims_in(self.inputs, self.faults),
            smoke_test=self.smoke,
            notices=self._notices(),
            reading=self.reading,
            exit_code=int(has_failed or bool(self.reading and self.reading.failures)),
        )
