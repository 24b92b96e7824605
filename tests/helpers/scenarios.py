"""Run, write and undo in two layouts, and what must hold after a fault in any of them."""

import shutil
import signal
from dataclasses import dataclass

from tests.helpers.injection import NOT_REACHED, run_with_fault
from tests.helpers.support import CHECKOUT, STATE, Repo, later, without_our_lines

CONTINUITY = "memory/continuity.md"
COMMANDS = {
    "run": ["run", "--apply"],
    "write": ["write", "The voucher service needs a restart"],
    "undo": ["undo"],
}
FAULTS = ("kill", "error", "full")
EDITS = ("none", "append", "rewrite")


def _fact(text, name):
    return f"{text}\n  <!-- id: {name} | created: 2026-01-01 | last_used: 2026-01-01 | uses: 1 | tier: active -->\n"


def tiered(root):
    repo = Repo.create(root).copy_in(CHECKOUT / "tests/data/rotten")
    repo.commit()
    return repo, STATE


def ledger(root):
    """Its review edits one file, deletes another and creates the archive."""
    repo = Repo.create(root)
    facts = _fact("- Exports are zipped", "zipped-exports") + _fact("- Money is in cents", "money-cents")
    stamp = "## Project State\n\n- **last_review:** 2026-01-01 | through 2026-01-01-090000\n"
    repo.write(CONTINUITY, f"# Continuity\n\n{stamp}\n## Key Decisions\n\n{facts}")
    repo.write("memory/open-threads/thread-old-bug.md", _fact("- [x] Fix the old bug", "old-bug"))
    repo.write("memory/decay-policy.md", "- working_window: 1\n- active_window: 2\n- archive_window: 3\n")
    for day in range(1, 8):
        named = "money-cents" + (", zipped-exports, old-bug" if day == 1 else "")
        repo.write(
            f"memory/sessions/2026-01-0{day}-090000.md", f"# Work\n\n## Memory References\n- Used: {named}\n"
        )
    repo.commit(when="2026-01-01T08:00:00Z")
    return repo, CONTINUITY


LAYOUTS = {"tiered": tiered, "ledger": ledger}


@dataclass
class Scenario:
    repo: Repo
    file: str
    command: list[str]

    @classmethod
    def create(cls, folder, layout, command):
        scenario = cls(*LAYOUTS[layout](folder / "start"), COMMANDS[command])
        if command == "undo":
            scenario.repo.hygiene("run", "--apply", now=later(minutes=-1))
        scenario.before = scenario.view(scenario.repo)
        done = scenario.copy()
        done.hygiene(*scenario.command)
        scenario.after = scenario.view(done)
        assert scenario.before != scenario.after
        return scenario

    def copy(self):
        shutil.rmtree(self.repo.root.with_name("copy"), ignore_errors=True)
        return self.repo.copy_to(self.repo.root.with_name("copy"))

    def view(self, repo):
        """Every file but the bookkeeping, so that a staged file which was left behind shows too."""
        ours = (".hygiene/local/", "memory-run-log.md", *([STATE] if self.file != STATE else []))
        files = {path: data for path, data in repo.files().items() if not path.startswith(ours)}
        return {
            path: without_our_lines(data.decode())
            for path, data in files.items()
            if not path.endswith((".jsonl", ".gitattributes"))
        }

    def check(self, fault, step, edit):
        """Breaks one step, lets someone edit the memory, and sees the next command put all in order.

        False where the command has no such step.
        """
        repo = self.copy()
        status = run_with_fault(repo, self.command, fault, step)
        if status == NOT_REACHED:
            return False
        assert status in ((-signal.SIGKILL,) if fault == "kill" else (0, 3)), status
        change = {
            "none": lambda text: text,
            "append": lambda text: text + "\n## Appended\n\nAn agent went on working.\n",
            "rewrite": lambda text: text.replace("\n", "\n\nSomeone edited this.\n", 1),
        }[edit]
        repo.write(self.file, change(repo.read(self.file)))
        before, after = (view | {self.file: change(view[self.file])} for view in (self.before, self.after))

        repo.hygiene("run", "--report-only", code=None)
        assert self.view(repo) in ((after,) if status == 0 else (before, after))
        # The records must tell the same story as the files.
        if self.view(repo) == before:
            repo.hygiene(*self.command, code=None)
            assert self.view(repo) == after
        elif self.command == ["undo"]:
            repo.hygiene("undo", code=2)
        else:
            repo.hygiene("undo")
            assert self.view(repo) == before
        assert repo.read("memory-run-log.md").count("\n| 2026") == repo.read(".hygiene/runs.jsonl").count(
            "\n"
        )
        return True
