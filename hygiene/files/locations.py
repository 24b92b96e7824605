"""Where each of our own files goes, relative to the project."""

import posixpath
from dataclasses import dataclass
from datetime import date

from hygiene.markdown.dates import quarter

RECORDS = ".hygiene/"
LOCAL = ".hygiene/local/"
STATE_FILE = "MEMORY-STATE.md"
POLICY_FILE = "memory-hygiene.yaml"
RUN_LOG = "memory-run-log.md"
ARCHIVE = "memory-archive"
BUDGET_FILE = "memory-budget.md"
CONSTRAINTS_FILE = "memory-constraints.md"
OPTED_IN_FOLDERS = LOCAL + "claude-memory.json"
PRIVATE_PROPOSALS = LOCAL + "proposals.md"
PRIVATE_REPOSITORY = LOCAL + "snapshots.git"


def in_git_folder(path: str) -> bool:
    """Also by the other names that macOS and Windows take for `.git`."""
    lowered = path.lower()
    return "git" in lowered and any(part.rstrip(". ") in (".git", "git~1") for part in lowered.split("/"))


def is_local(path: str) -> bool:
    return f"{path}/".lower().startswith(LOCAL)


def is_a_record(path: str) -> bool:
    """True for what a command writes beside the memory, where no policy says otherwise."""
    return path == RUN_LOG or f"{path}/".startswith((RECORDS, ARCHIVE + "/"))


@dataclass(frozen=True)
class Locations:
    home: str = ""
    """Holds the policy and the budget: the root, or `.hygiene` in a private project and in an agent's own memory folder."""
    files_dir: str = "."
    is_private: bool = False

    @property
    def root_is_a_memory_folder(self) -> bool:
        return bool(self.home) and not self.is_private

    def _visible(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.home, "." if self.is_private else self.files_dir, name))

    @property
    def policy(self) -> str:
        return posixpath.join(self.home, POLICY_FILE)

    @property
    def budget(self) -> str:
        return posixpath.join(self.home, BUDGET_FILE)

    @property
    def proposals(self) -> str:
        return self._visible(STATE_FILE)

    @property
    def run_log(self) -> str:
        return self._visible(RUN_LOG)

    def archive(self, private: bool) -> str:
        return LOCAL + ARCHIVE if private else self._visible(ARCHIVE)

    def records(self, name: str, private: bool) -> str:
        return f"{LOCAL if private else RECORDS}{name}.jsonl"

    def usual_files(self, today: date) -> list[str]:
        archive = (f"{self.archive(False)}/{name}.md" for name in (quarter(today), "INDEX"))
        return [self.policy, self.budget, self.proposals, self.run_log, *archive]

    def is_ours(self, path: str) -> bool:
        """We never read these as memory."""
        settings = (self.run_log, self.budget, posixpath.join(self.home, CONSTRAINTS_FILE), self.proposals)
        return path in settings or path.startswith((RECORDS, self.archive(False) + "/"))
