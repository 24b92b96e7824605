"""An agent that changes code, commits, and appends to its memory without ever tidying it."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from tests.helpers.simulation import phrases
from tests.helpers.support import STATE, Repo

# The chance of each, on any day.
DECIDES, REVERSES, RESTATES = 0.2, 0.05, 0.08
RECURS, REPEATS, RENAMES, DELETES = 0.5, 0.5, 0.1, 0.04
WORKING_NOTES, EVENTS, COMMITS = (2, 5), (1, 2), 3


@dataclass(frozen=True)
class Meaning:
    """The ground truth about a wording. Two notes may be merged only if theirs are equal."""

    subject: str
    value: object = None
    lasting: bool = False


@dataclass(frozen=True)
class Note:
    date: str
    text: str
    evidence: str


@dataclass
class Decision:
    service: str
    kind: int
    value: object
    path: str

    @property
    def subject(self) -> str:
        return f"{self.service}/{self.kind}"


class Agent:
    def __init__(self, repo: Repo, seed: int) -> None:
        self.repo, self.random = repo, random.Random(seed)
        self.written: list[Note] = []
        self.bytes_written = 0
        self.meanings: dict[str, Meaning] = {}
        self.decisions: dict[str, Decision] = {}
        self.counts = dict.fromkeys(("commits", "decisions", "reversals", "renames", "deletions"), 0)
        self.paths = [f"src/{s}/{m}.py" for s in phrases.SERVICES for m in phrases.MODULES]
        # Work crowds into a few files: the first is changed most, the n-th an n-th as often.
        self.random.shuffle(self.paths)
        for path in self.paths:
            self._create(path)

    def holds(self, text: str) -> bool:
        meaning = self.meanings[text]
        decision = self.decisions.get(meaning.subject)
        return meaning.value is None or bool(decision and decision.value == meaning.value)

    def work(self, morning: datetime) -> None:
        self.today = morning.date().isoformat()
        chance = self.random.random
        for event, odds in (
            (self._decide, DECIDES),
            (self._reverse, REVERSES),
            (self._restate, RESTATES),
            (self._run_into_something, RECURS),
            (self._rename, RENAMES),
            (self._delete, DELETES),
        ):
            if chance() < odds:
                event()
        for _ in range(self.random.randint(*EVENTS)):
            self._note("Episodic", "observed", self._fill(phrases.EVENTS))
        for _ in range(self.random.randint(*WORKING_NOTES)):
            guess = chance() < 0.2
            text = self._fill(phrases.GUESSES if guess else phrases.WORKING_NOTES)
            self._note("Scratch", "hypothesis" if guess else "observed", text)
        if chance() < REPEATS:
            self._note("Scratch", "hypothesis" if guess else "observed", text + ".", self.meanings[text])
        for hour in range(COMMITS):
            self.counts["commits"] += 1
            self.repo.append(path := self._busy_path(), self._code(4))
            self.repo.commit(f"Change {path} (#{self.counts['commits']})", morning + timedelta(hours=hour))

    def _busy_path(self) -> str:
        return self.random.choices(self.paths, [1 / n for n in range(1, len(self.paths) + 1)])[0]

    def _create(self, path: str) -> None:
        self.repo.write(path, self._code(30))

    def _code(self, lines: int) -> str:
        return "".join("{} = {}_{}({})\n".format(*self.random.sample(phrases.CODE, 4)) for _ in range(lines))

    def _fill(self, templates: tuple[str, ...]) -> str:
        pick = self.random.choice
        service, other = self.random.sample(phrases.SERVICES, 2)
        return pick(templates).format(
            service=service,
            other=other,
            module=pick(phrases.MODULES),
            environment=pick(phrases.ENVIRONMENTS),
            chinese=pick(phrases.CHINESE),
            path=self._busy_path(),
            pr=self.counts["commits"] + self.random.randint(1, COMMITS),
            number=self.random.randint(100, 9999),
            millis=self.random.randint(40, 900),
        )

    def _note(
        self, tier: str, confidence: str, text: str, meaning: Meaning | None = None, evidence: str = ""
    ) -> None:
        self.meanings[text] = meaning or Meaning(text)
        self.written.append(Note(self.today, text, evidence))
        line = f"- {self.today} [{confidence}] {text}" + (evidence and f" (evidence: {evidence})") + "\n"
        self.bytes_written += len(line.encode())
        before, heading, rest = self.repo.read().partition(f"\n## {tier}")
        body, next_heading, after = rest.partition("\n## ")
        body = body.replace("_None yet._", "").rstrip() + ("\n" if "\n- " in body else "\n\n")
        self.repo.write(STATE, before + heading + body + line + next_heading + after)

    def _run_into_something(self) -> None:
        wordings, lasting = self.random.choice(phrases.RECURRING)
        text = wordings[0] if self.random.random() < 0.75 else wordings[-1]
        evidence = (
            f"PR {self.counts['commits']}" if self.counts["commits"] and self.random.random() < 0.5 else ""
        )
        self._note("Episodic", "observed", text, Meaning(wordings[0], lasting=lasting), evidence)

    def _state(self, decision: Decision) -> None:
        template, setting, _ = phrases.DECISIONS[decision.kind]
        if setting:
            lines = [
                line for line in self.repo.read(decision.path).splitlines() if not line.startswith(setting)
            ]
            wanted = f"{setting} = {decision.value}"
            if wanted + "\n" not in self.repo.read(decision.path):
                self.repo.write(decision.path, "\n".join([wanted, *lines, ""]))
        text = template.format(service=decision.service, value=decision.value)
        meaning = Meaning(decision.subject, decision.value, lasting=True)
        self._note(self.random.choice(("Scratch", "Episodic")), "decided", text, meaning, decision.path)

    def _decide(self) -> None:
        every = (
            Decision(s, kind, None, "") for s in phrases.SERVICES for kind in range(len(phrases.DECISIONS))
        )
        if undecided := [decision for decision in every if decision.subject not in self.decisions]:
            decision = self.random.choice(undecided)
            decision.value = self.random.choice(phrases.DECISIONS[decision.kind][2])
            decision.path = self.random.choice([p for p in self.paths if f"/{decision.service}/" in p])
            self.decisions[decision.subject] = decision
            self.counts["decisions"] += 1
            self._state(decision)

    def _reverse(self) -> None:
        if self.decisions:
            decision = self.random.choice(list(self.decisions.values()))
            others = [value for value in phrases.DECISIONS[decision.kind][2] if value != decision.value]
            decision.value = self.random.choice(others)
            self.counts["reversals"] += 1
            self._state(decision)

    def _restate(self) -> None:
        if self.decisions:
            self._state(self.random.choice(list(self.decisions.values())))

    def _replace_a_file(self) -> tuple[str, str]:
        place = self.random.randrange(len(self.paths))
        old, serial = self.paths[place], self.counts["renames"] + self.counts["deletions"]
        self.paths[place] = f"{old.rpartition('/')[0]}/{self.random.choice(phrases.MODULES)}_{serial}.py"
        return old, self.paths[place]

    def _rename(self) -> None:
        old, new = self._replace_a_file()
        (self.repo.root / old).rename(self.repo.root / new)
        self.counts["renames"] += 1
        for decision in self.decisions.values():
            decision.path = new if decision.path == old else decision.path

    def _delete(self) -> None:
        """The decisions that a file embodied go with it, and nobody tells the memory."""
        old, new = self._replace_a_file()
        (self.repo.root / old).unlink()
        self._create(new)
        self.counts["deletions"] += 1
        self.decisions = {subject: d for subject, d in self.decisions.items() if d.path != old}
