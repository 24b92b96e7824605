"""Commands in any order, between hand edits, formatters, merges and fresh clones.

The oracle knows each note by a word of its own, and reads the files without the product's help.
"""

import contextlib
import re
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tests.helpers.support import EFFORT, STATE, Repo, later
from tests.helpers.tiers import applying, reflow, tiers_holding

TIERS = ["Scratch", "Episodic", "Durable"]
picks = st.integers(0, 99)


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.hours = Path(tempfile.mkdtemp()), 0
        self.repo = Repo.create(self.folder / "0")
        self.allowed, self.runs, self.versions = {}, {}, []
        self.repo.write("README.md", "# A project\n")
        scratch = [self.note("Scratch", decided, 9) for decided in (False, True)]
        applying(
            self.repo,
            "\n".join([scratch[0], "\n### Monday\n", scratch[1]]),
            episodic=self.note("Episodic", False, 9),
        )
        self.repo.append("memory-hygiene.yaml", "max_score_drop: 100\n")
        self.run()

    def teardown(self):
        shutil.rmtree(self.folder)

    def word(self, tier, decided):
        """A decision may rise through the tiers. Any other note stays in its own."""
        word = f"zq{len(self.allowed)}x"
        self.allowed[word] = TIERS[TIERS.index(tier) :] if decided else [tier]
        return word

    def note(self, tier, decided, age):
        day, tag = later(hours=self.hours, days=-age).date(), "decided" if decided else "observed"
        # The word comes late, so that it is no part of the id that a promotion makes up.
        return f"- {day} [{tag}] Nightly export job number {self.word(tier, decided)} is slow (evidence: README.md)"

    def places(self):
        return {word: tiers_holding(self.repo, word) for word in self.allowed}

    def command(self, *arguments, may_remove=()):
        before, archive = self.places(), self.repo.archive()
        self.hours += 1
        result = self.repo.json(*arguments, now=later(hours=self.hours), code=None)
        assert result["exit_code"] in (0, 1, 2), result
        after, now_archived = self.places(), self.repo.archive()
        for word, tiers in after.items():
            if (before[word] or word in archive) and word not in may_remove:
                assert tiers or word in now_archived, f"{word} was lost"
            assert len(tiers) <= max(1, len(before[word])), f"{word} was doubled"
            assert set(tiers) <= {*self.allowed[word], *before[word]}, f"{word} is in {tiers}"
        if result.get("snapshot") and arguments[0] not in ("undo", "restore"):
            moved = {word: before[word] for word in after if before[word] != after[word]}
            self.runs[result["run"]] = moved
        return result

    @rule()
    def run(self):
        self.command("run", "--apply")

    @rule(days=st.sampled_from([3, 10]))
    def run_later(self, days):
        self.hours += 24 * days
        self.run()

    @rule(pick=picks)
    def approve(self, pick):
        open_ones = self.repo.json("proposals", now=later(hours=self.hours + 1))["proposals"]
        if names := [p["id"] for p in open_ones if p["op"] in ("compact", "promote")]:
            self.command("approve", names[pick % len(names)], "--by", "ana", "--owner", "ana")

    @rule(tier=st.sampled_from(TIERS[:2]))
    def write(self, tier):
        self.command("write", f"Ticket {self.word(tier, False)} is open", "--record", "--tier", tier.lower())

    @precondition(lambda self: self.runs)
    @rule(pick=picks)
    def undo(self, pick):
        name = list(self.runs)[pick % len(self.runs)]
        moved = self.runs[name]
        result = self.command("undo", name, may_remove=[word for word, was in moved.items() if not was])
        if not result["exit_code"]:
            del self.runs[name]
            # A note that `restore` brought back may have left again since.
            for word in (word for word, was in moved.items() if was and word not in self.restored):
                assert tiers_holding(self.repo, word), f"undo said that {word} was back"

    restored = frozenset()

    @rule(pick=picks)
    def restore(self, pick):
        words = [w for w in self.allowed if w in self.repo.archive() and "Durable" not in self.places()[w]]
        if words and not self.command("restore", word := words[pick % len(words)])["exit_code"]:
            self.restored |= {word}
            assert tiers_holding(self.repo, word)

    @rule(tier=st.sampled_from(TIERS[:2]), decided=st.booleans(), age=st.sampled_from([0, 9]))
    def add_by_hand(self, tier, decided, age):
        heading = re.search(rf"(?m)^## {tier}.*\n\n", self.repo.read())[0]
        self.repo.edit(STATE, heading, f"{heading}{self.note(tier, decided, age)}\n")

    @rule(
        change=st.sampled_from(
            [("(session)", "notes"), ("(recent)", "memory"), ("### Monday\n", ""), ("Monday", "Start")]
        )
    )
    def change_a_heading(self, change):
        self.repo.write(STATE, self.repo.read().replace(*change))

    @rule(bullet=st.sampled_from("-*"))
    def format_everything(self, bullet):
        reflow(self.repo, bullet)

    @rule()
    def commit(self):
        self.versions.append(self.repo.commit(when=later(hours=self.hours)))

    @precondition(lambda self: self.versions)
    @rule(pick=picks, keep=st.sampled_from(["union", "theirs"]))
    def merge_an_old_branch(self, pick, keep):
        old = self.versions[pick % len(self.versions)]
        self.commit()
        self.repo.git("switch", "-q", "--detach", old)
        self.repo.append(STATE, self.note("Scratch", False, 0) + "\n")
        branch = self.repo.commit()
        self.repo.git("switch", "-q", "main")
        self.repo.write(".git/info/attributes", "*.md merge=union\n" if keep == "union" else "")
        with contextlib.suppress(AssertionError):
            self.repo.git("merge", "-q", "--no-commit", branch)
        if keep == "theirs":
            self.repo.git("checkout", branch, "--", STATE)
        self.commit()

    @rule()
    def clone(self):
        self.commit()
        self.repo = Repo.clone(self.repo.root, self.folder / str(len(self.versions)))


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=12 * EFFORT, stateful_step_count=20)
