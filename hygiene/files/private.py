"""The private store: the lock, the journal, and every record that must stay on this machine.

It lies in git's common directory, where no clone brings it and `git clean` does not reach. Without git
it lies beside the memory. Records name its files as `.hygiene/local/...` wherever it lies, and in a
private project `.hygiene/...` is a part of it too.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hygiene.files.locations import LOCAL, RECORDS
from hygiene.git.queries import was_moved_from
from hygiene.git.view import GitView
from hygiene.markdown.words import digest

REGISTRATION = "project"
"""The file in a registry folder that holds a private project's path."""
SUBFOLDER = "subfolder"
"""The file in a store that holds the path at which its project first lay in the repository."""
PER_WORK_TREE = (
    "journal",
    "proposals.md",
    "idle.jsonl",
    "stood-by",
    "false-lines.json",
    "sessions",
    "look.lock",
)
_PRIVATE_PROJECT = "private-project"


@dataclass(frozen=True)
class PrivateStore:
    shared: Path
    own: Path
    """Holds what is about one work tree alone."""
    project: Path
    """Holds a private project's policy, records and archive. That it exists is what makes the project private."""
    is_trusted: bool = False
    """False where it may have come with a download."""
    work_tree: str = ""
    """Git's name for a linked work tree."""
    common_dir: Path | None = None

    @classmethod
    def at(cls, folder: Path) -> "PrivateStore":
        return cls(folder, folder, folder / _PRIVATE_PROJECT)

    @classmethod
    def of(cls, root: Path, git: GitView | None) -> "PrivateStore":
        if not git:
            return cls.at(root / LOCAL)
        name = Path("hygiene", "projects", _project_folder(git)) if git.prefix else Path("hygiene")
        # The workflow publishes what it finds, so its checkout shares nothing with the clone around it.
        shared = (git.git_dir if git.signature else git.common_dir).resolve() / name
        linked = "" if git.git_dir == git.common_dir else git.git_dir.name
        return cls(
            shared, git.git_dir.resolve() / name, shared / _PRIVATE_PROJECT, True, linked, git.common_dir
        )

    @property
    def is_private_project(self) -> bool:
        return os.path.isdir(self.project)  # noqa: PTH112

    @property
    def unadopted(self) -> Path:
        """Holds the records, the run log and the archive while the project has none of our files."""
        return self.own / "unadopted"

    def is_another_work_tree(self, name: str | None) -> bool:
        """True if this names a work tree that still exists and is not ours. The main one has the empty name."""
        if name in (None, self.work_tree) or not self.common_dir:
            return False
        return not name or (self.common_dir / "worktrees" / name).is_dir()

    def place_of(self, path: str, *, is_private_project: bool) -> Path | None:
        """Returns None for a path that is not the store's."""
        if f"{path}/".startswith(LOCAL):
            inside = path[len(LOCAL) :]
            return (self.own if inside.partition("/")[0] in PER_WORK_TREE else self.shared) / inside
        if is_private_project and f"{path}/".startswith(RECORDS):
            return self.project / path[len(RECORDS) :]
        return None


def _folder_name(path: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", Path(path).name)[:40]
    return f"{name}-{digest(os.fsencode(path).hex())[:12]}"


def _project_folder(git: GitView) -> str:
    """A project in a subfolder keeps its store when that folder is renamed."""
    projects, name = git.common_dir / "hygiene/projects", _folder_name(git.prefix)
    if not (projects / name).exists():
        for mark in sorted(projects.glob(f"*/{SUBFOLDER}")):
            if was_moved_from(git, os.fsdecode(mark.read_bytes())):
                return mark.parent.name
    return name


def _registry() -> Path:
    given = os.environ.get("XDG_STATE_HOME", "")
    return Path(given if given.startswith("/") else os.path.expanduser("~/.local/state"), "memory-hygiene")  # noqa: PTH111


def registry_folder(root: Path) -> Path:
    """Where `--all-private` learns of the project at this path."""
    return _registry().resolve() / _folder_name(str(root))


def registered_projects() -> list[str]:
    return sorted(os.fsdecode(file.read_bytes()) for file in _registry().glob(f"*/{REGISTRATION}"))
