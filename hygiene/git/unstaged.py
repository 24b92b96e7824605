"""Lets git see the work tree as if all of it were staged, without touching the repository."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from hygiene.git.run import run_git
from hygiene.git.view import GitView

_MOST_NEW_FILES, _LARGEST_FILE = 500, 2**20


@contextmanager
def as_if_staged(git: GitView) -> Iterator[dict[str, str]]:
    """Yields the variables under which git uses an index and new objects of its own."""
    changed = run_git(git.root, "ls-files", "-z", "--modified").text.split("\0")[:-1]
    paths = (git.root / name for name in [*changed, *sorted(git.untracked)[:_MOST_NEW_FILES]])
    small = [p for p in paths if not p.is_dir() and not (p.exists() and p.stat().st_size > _LARGEST_FILE)]
    if not small or not (git.git_dir / "index").is_file():
        yield {}
        return
    with tempfile.TemporaryDirectory(prefix="hygiene-index-") as folder:
        shutil.copy2(git.git_dir / "index", folder)
        variables = {
            "GIT_INDEX_FILE": f"{folder}/index",
            "GIT_OBJECT_DIRECTORY": folder,
            # In quotes, a colon in the path separates nothing.
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": json.dumps(
                str(git.common_dir / "objects"), ensure_ascii=False
            ),
        }
        names = b"".join(bytes(path.relative_to(git.root)) + b"\0" for path in small)
        command = (
            "-c",
            "core.splitIndex=false",
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
        )
        yield variables if run_git(git.root, *command, stdin=names, more=variables).ok else {}
