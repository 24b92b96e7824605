"""Three people on branches, with notes in free wording, the daily pass on main and a weekly review."""

import random
import subprocess
from collections import Counter
from datetime import timedelta
from pathlib import Path

import yaml

from tests.helpers.simulation import phrases, reviewer
from tests.helpers.simulation.calendar import FIRST_MONDAY
from tests.helpers.support import STATE, Repo, state_text

PEOPLE = ("ana", "ben", "cho")
DAYS_TO_FINISH = 25


class Team:
    def __init__(self, folder, project, days, *, tool=True, driver=True, seed=1):
        self.repo, self.random, self.tool, self.days = Repo.create(folder), random.Random(seed), tool, days
        notes = yaml.safe_load((Path(__file__).with_name("notes") / f"{project}.yaml").read_text("utf-8"))
        self.lessons = notes.pop("lessons")
        self.kinds = {text: kind for kind, texts in notes.items() for text in texts}
        self.kinds |= {text: number for number, texts in enumerate(self.lessons) for text in texts}
        self.to_write = {}
        for text in self.kinds:
            day = self.random.choice([day for day in range(days) if day % 7 < 5])
            self.to_write.setdefault((day, self.random.choice(PEOPLE)), []).append(text)
        self.counts, self.conflicts, self.weeks = Counter(), Counter(), []
        self.nominated, self.open_notes, self.merge_days = set(), {}, {}
        self.removed_unasked = []
        self.repo.write("README.md", "# A project\n")
        self.repo.write(STATE, state_text())
        if tool:
            self.repo.hygiene("init", "--tool", "claude", *["--merge-driver"] * driver, now=FIRST_MONDAY)
        self.repo.commit(when=FIRST_MONDAY)

    def run(self):
        for day in range(self.days):
            now = FIRST_MONDAY + timedelta(days=day, hours=5)
            if self.tool:
                self._pass(now, review=day % 7 == 0)
            for person in PEOPLE if day % 7 < 5 else ():
                self._work(person, day, now + timedelta(hours=5 + PEOPLE.index(person)))
        return self

    def _note(self, text, person, now):
        by_command, to_episodic = self.random.random() < 0.25, self.random.random() < 0.3
        if self.tool and by_command and not text.startswith("[ ]"):
            self.repo.hygiene(
                "write", text, "--tier", "episodic" if to_episodic else "scratch", "--by", person, now=now
            )
            return
        before, heading, rest = self.repo.read().partition("\n## Episodic" if to_episodic else "\n## Scratch")
        body, following, after = rest.partition("\n## ")
        body = body.replace("_None yet._", "").rstrip() + ("\n" if "\n- " in body else "\n\n")
        self.repo.write(STATE, f"{before}{heading}{body}- {now.date()} {text}\n{following}{after}")

    def _work(self, person, day, now):
        is_new = person not in self.merge_days
        self.repo.git("checkout", "-q", *["-B"] * is_new, person)
        self.merge_days.setdefault(person, day + self.random.randint(0, 3))
        routine = (
            f"Working on ticket {self.random.randint(100, 9999)} in {self.random.choice(phrases.SERVICES)}"
        )
        for text in (*self.to_write.get((day, person), ()), routine):
            self._note(text, person, now)
        for _ in range(self.random.randint(1, 3)):
            self.counts["work"] += 1
            self.repo.append(f"{person}.py", f"step_{self.counts['work']} = 1\n")
            self.repo.commit(f"Step {self.counts['work']}", now, person)
        self.repo.git("checkout", "-q", "main")
        if self.merge_days[person] <= day:
            del self.merge_days[person]
            self._merge(person, now)

    def _merge(self, person, now):
        self.counts["merges"] += 1
        subprocess.run(
            ["git", "merge", "-q", "--no-ff", "--no-commit", person], cwd=self.repo.root, capture_output=True
        )
        for path in self.repo.git("diff", "--name-only", "--diff-filter=U").split():
            self.conflicts[path] += 1
            lines = self.repo.read(path).splitlines(keepends=True)
            self.repo.write(
                path,
                "".join(line for line in lines if not line.startswith(("<<<<<<<", "=======", ">>>>>>>"))),
            )
        memory = self.repo.read()
        for text in (t for t, kind in self.kinds.items() if kind in ("tasks", "security") and t in memory):
            if (now - self.open_notes.setdefault(text, now)).days >= DAYS_TO_FINISH:
                del self.open_notes[text]
                self.repo.write(
                    STATE, "".join(line for line in self.repo.read().splitlines(True) if text not in line)
                )
        self.repo.commit(f"Merge {person}", now, person)

    def _pass(self, now, *, review):
        head = self.repo.git("rev-parse", "HEAD")
        state = self.repo.json("run", "--due", "--commit", now=now, code=None)
        self.counts["tool"] += head != self.repo.git("rev-parse", "HEAD")
        self._look_for_losses()
        if review:
            self._review(state, now + timedelta(hours=3))

    def _look_for_losses(self):
        memory = self.repo.read()
        for text in [text for text in self.open_notes if text not in memory]:
            del self.open_notes[text]
            self.removed_unasked.append(text)

    def _answer(self, detail):
        if detail["op"] == "promote":
            kinds = [kind for text, kind in self.kinds.items() if f"fact: {text}" in detail["diff"]]
            if not kinds or kinds[0] == "ordinary":
                self.counts["false nominations"] += 1
                return ["reject"]
            self.nominated.add(kinds[0])
            blocked = any(" yet (give " not in reason for reason in detail["verifier"]["reasons"])
            return ["reject"] if blocked else ["approve", "--owner", "ana", "--evidence", "README.md"]
        return ["reject"] if detail["gate"] == "human" or detail["needs"] else ["approve"]

    def _review(self, state, now):
        decided = Counter()
        while asked := reviewer.questions(state):
            now += timedelta(minutes=1)
            detail = self.repo.json("proposals", asked[0]["id"], now=now)
            command, *flags = self._answer(detail)
            self.repo.hygiene(command, detail["id"], *flags, "--by", "ana", now=now)
            state = self.repo.check(now)
            decided[detail["op"]] += 1
        decided["blocked"] = sum(p["gate"] != "auto" for p in state["proposals"])
        self.weeks.append(decided)
        self._look_for_losses()
        if self.repo.git("status", "--porcelain"):
            self.counts["tool"] += 1
            self.repo.commit("Review the memory", now)
