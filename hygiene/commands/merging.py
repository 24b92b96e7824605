"""What lets branches merge: git's attributes for our files, and a merge driver for the memory file."""

import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hygiene.errors import ApplyError, InputError
from hygiene.project import Project
from hygiene.repo.run import run_git
from hygiene.store.files import update

ATTRIBUTES = ".gitattributes"
OFFER = "Optional: `hygiene init --merge-driver` has git merge the memory entry by entry. Each clone runs it once."


def add_attributes(project: Project, merged_by: dict[str, str]) -> bool:
    """For each path that has no merge rule yet. Returns whether the file was changed."""
    git, real = project.git, project.source.real(ATTRIBUTES)
    if not git or real != ATTRIBUTES:
        return False
    unset = (
        path for path in merged_by if git.probe("check-attr", "merge", "--", path).endswith(": unspecified")
    )
    lines = "".join(_rule(path, merged_by[path]) for path in unset)
    if lines:
        update(project, ATTRIBUTES, lambda old: _with_lines(old, lines))
    return bool(lines)


def _with_lines(old: bytes, lines: str) -> bytes:
    eol = b"\r\n" if b"\r\n" in old else b"\n"
    return old + eol * bool(old and not old.endswith(b"\n")) + lines.encode().replace(b"\n", eol)


def has_driver(project: Project) -> bool:
    return bool(project.git and project.git.probe("config", "merge.hygiene.driver"))


def _driver() -> str:
    return shlex.join([sys.executable, "-P", "-m", "hygiene", "merge"]).replace("%", "%%") + " %O %A %B"


def _merged_by_entry(project: Project) -> dict[str, str]:
    files = [layout.notes_file for layout in project.memory.layouts if layout.notes_file]
    return dict.fromkeys([*files, project.locations.proposals], "hygiene")


def _rule(path: str, how: str) -> str:
    return f"/{path.replace(' ', '[[:space:]]')} merge={how}\n"


@contextmanager
def driver_options(project: Project) -> Iterator[list[str]]:
    """Git's options for one merge with our driver, in a clone that need not have it."""
    rules = _merged_by_entry(project) | {project.locations.run_log: "union"}
    prefix = project.git.prefix if project.git else ""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "attributes")
        file.write_text("".join(_rule(prefix + path, how) for path, how in rules.items()), "utf-8")
        yield ["-c", f"core.attributesFile={file}", "-c", f"merge.hygiene.driver={_driver()}"]


def install_driver(project: Project) -> bool:
    """Git takes a driver only from a clone's own settings."""
    if not project.git:
        raise InputError(f"--merge-driver needs git, and {project.no_git}")
    if not (reply := run_git(project.root, "config", "--local", "merge.hygiene.driver", _driver())).ok:
        raise ApplyError(f"The merge driver could not be set: {reply.cause}")
    return add_attributes(project, _merged_by_entry(project))
