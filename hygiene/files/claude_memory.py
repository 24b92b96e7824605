"""Claude Code's auto-memory folders: where they lie, whose they are, and which the user has opted in."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from hygiene.errors import InputError
from hygiene.files.locations import OPTED_IN_FOLDERS
from hygiene.files.source import WorkTree
from hygiene.git.queries import was_never_committed
from hygiene.git.view import GitView

_LOCAL_SETTINGS = ".claude/settings.local.json"
_LONGEST_SLUG = 200
_LINES_READ = 30


def claude_slug(path: str) -> str:
    """A hyphen for every UTF-16 unit that is no ASCII letter or digit."""
    return re.sub("[^A-Za-z0-9]", lambda other: "--" if other[0] > "\uffff" else "-", path)


def _moved_memory(settings: Path) -> Path | None:
    try:
        folder = json.loads(settings.read_bytes())["autoMemoryDirectory"]
        return Path(folder).expanduser() if folder.startswith(("/", "~/")) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def claude_memory_folder(root: Path, git: GitView | None) -> Path:
    """Where Claude Code keeps the project's auto memory. Settings that came with a clone have no say."""
    home = claude_home()
    is_own = git is not None and _LOCAL_SETTINGS in git.ignored([_LOCAL_SETTINGS])
    for settings in (*([root / _LOCAL_SETTINGS] if is_own else []), home / "settings.json"):
        if moved := _moved_memory(settings):
            return moved
    # Worktrees share the main one's folder. A submodule has its own.
    top = git.top if git else root
    if git and git.common_dir.name == ".git":
        top = git.common_dir.parent
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") or claude_slug(str(top))
    # A long name is cut, and ends in a hash.
    if len(name) > _LONGEST_SLUG and len(cut := list(home.glob(f"projects/{name[:_LONGEST_SLUG]}-*"))) == 1:
        name = cut[0].name
    return home / "projects" / name / "memory"


def _inode(folder: str) -> int | None:
    try:
        return Path(folder).stat().st_ino
    except (OSError, ValueError):
        return None


def opt_in_record(folders: list[str]) -> bytes:
    """A stranger can guess a folder's path, but not its inode."""
    return json.dumps(
        {"v": 1, "folders": folders, "inodes": {name: _inode(name) for name in folders}}
    ).encode()


def opted_in_folders(tree: WorkTree, git: GitView | None) -> tuple[list[str], list[str]]:
    """The folders outside the project that were opted in on this machine, and those named by someone else."""
    if (data := tree.read(OPTED_IN_FOLDERS)) is None:
        return [], []
    try:
        record = json.loads(data)
        folders, inodes = [str(folder) for folder in record["folders"]], dict(record.get("inodes", {}))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{tree.shown(OPTED_IN_FOLDERS)}: unreadable. Delete it and run `init --claude-memory`."
        ) from None
    if tree.store.is_trusted:
        return folders, []
    doubted = [name for name in folders if inodes.get(name, "unknown") != _inode(name)]
    if doubted and not inodes:
        # The first release kept no inodes. Its file counts in a clone that has never had it from git.
        usual = claude_memory_folder(tree.root, git).resolve().as_posix()
        is_own = git and was_never_committed(git, OPTED_IN_FOLDERS)
        doubted = [] if is_own else [name for name in doubted if name != usual]
    return [name for name in folders if name not in doubted], doubted


def _from_sessions(folder: Path) -> Iterator[Path]:
    """A transcript records where its session ran, which may be below the project's top."""
    for transcript in sorted(folder.glob("*.jsonl"))[:5]:
        with suppress(OSError), transcript.open("rb") as file:
            for line in islice(file, _LINES_READ):
                with suppress(ValueError, KeyError, TypeError, RecursionError):
                    yield Path(json.loads(line)["cwd"])


def _by_name(start: Path, slug: str) -> Iterator[Path]:
    """The slug has a hyphen for every slash, dot and space, so only the disk can say which was meant."""
    with suppress(OSError):
        for child in sorted(start.iterdir()):
            own = claude_slug(str(child))
            if f"{slug}-".startswith(f"{own}-") and child.is_dir():
                yield from [child] if own == slug else _by_name(child, slug)


def _project_of(folder: Path) -> Path | None:
    ran_in = list(dict.fromkeys(_from_sessions(folder)))
    named = (top for path in ran_in for top in (path, *path.parents) if claude_slug(str(top)) == folder.name)
    # A long name ends in a hash, and a setting may have given it any name.
    return next(chain(named, _by_name(Path(folder.anchor), folder.name), ran_in), None)


def auto_memories() -> Iterator[tuple[Path, Path | None]]:
    """Those that hold a note. The project is None where it is gone."""
    for memory in sorted(claude_home().resolve().glob("projects/*/memory")):
        if any(memory.glob("*.md")):
            project = _project_of(memory.parent)
            yield memory.resolve(), project if project and os.path.isdir(project) else None  # noqa: PTH112
