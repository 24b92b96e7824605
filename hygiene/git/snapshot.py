"""The snapshot that is taken before an apply."""

import os
import re
import tempfile
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from hygiene.errors import ApplyError
from hygiene.git.commit import signature
from hygiene.git.run import Reply, run_git
from hygiene.git.view import GitView

BRANCH = "hygiene/backup"
_REF = f"refs/heads/{BRANCH}"
_FOLDER = _REF.rpartition("/")[0]
_DEAD_LOCK_SECONDS = 2


def _make_private_repository(path: Path) -> None:
    # Git would follow any of these out of the project.
    if foreign := next((p for p in path.rglob("*") if p.is_symlink() or p.name == "commondir"), None):
        raise ApplyError(f"{foreign}: a link in the private snapshots, so nothing was changed. Remove it.")
    if path.is_file():
        raise ApplyError(f"{path}: not a folder, so nothing was changed. Remove it.")
    if not path.exists():
        # Made aside and renamed, so that a kill leaves no half-made repository.
        aside = tempfile.mkdtemp(prefix="snapshots-", dir=path.parent)
        if run_git(path.parent, "init", "--bare", "--quiet", "--template=", aside).ok:
            Path(aside).rename(path)


def _tip(branches: str, failure: str) -> str:
    """The newest snapshot, if there is one."""
    for line in branches.splitlines():
        name, commit, checked_out = [*line.split(" ", 2), ""][:3]
        if name == _FOLDER:
            raise ApplyError(
                f"{failure}: git cannot make {BRANCH} beside a branch named hygiene. Rename that one."
            )
        if name == _REF and checked_out:
            raise ApplyError(f"{failure}: {BRANCH} is checked out. Switch back to your own branch.")
        if name == _REF:
            return str(commit)
    return ""


def _cleared_a_dead_lock(complaint: str) -> bool:
    """Only we move this branch, and that takes an instant, so a lock on it that lasts was left by a kill."""
    if not (named := re.search(rf"'([^\n]*{_REF}\.lock)': File exists", complaint)):
        return False
    lock, deadline = Path(named[1].rpartition("Unable to create '")[2]), time.monotonic() + _DEAD_LOCK_SECONDS
    while lock.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    lock.unlink(missing_ok=True)
    return True


def take_snapshot(
    files: Mapping[str, bytes], view: GitView | Path, store: Path, run: str, now: datetime
) -> str:
    """Commits exact bytes to the backup branch of a repository, or of the bare one at a path.

    HEAD, the index, filters, hooks and signing all stay out of it.
    """
    failure = "No snapshot could be taken, so nothing was changed"
    if isinstance(view, Path):
        _make_private_repository(view)
    git_dir, prefix = (view, "") if isinstance(view, Path) else (view.git_dir, view.prefix)
    with tempfile.TemporaryDirectory(dir=store, prefix="tmp-") as scratch:
        environment = signature(when=now) | {"GIT_DIR": str(git_dir), "GIT_INDEX_FILE": f"{scratch}/index"}

        def git(*arguments: str, stdin: str | bytes = b"") -> Reply:
            no_hooks = ("-c", f"core.hooksPath={os.devnull}")
            reply = run_git(store, *no_hooks, *arguments, stdin=os.fsencode(stdin), more=environment)
            if not reply.ok and _cleared_a_dead_lock(reply.complaint):
                reply = run_git(store, *no_hooks, *arguments, more=environment)
            reply.checked(failure)
            return reply

        copies = [Path(scratch, str(number)) for number in range(len(files))]
        for copy, data in zip(copies, files.values(), strict=True):
            copy.write_bytes(data)

        names = [prefix + path.replace(":", "").lstrip("/") for path in files]
        blobs = git("hash-object", "-w", "--no-filters", "--stdin-paths", stdin="\n".join(map(str, copies)))
        rows = (f"100644 {blob}\t{name}\0" for blob, name in zip(blobs.text.split(), names, strict=True))
        git("update-index", "--add", "-z", "--index-info", stdin="".join(rows))
        branches = git("for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", _FOLDER)
        parent, root_tree = _tip(branches.text, failure), git("write-tree").text.strip()
        parents = ["-p", parent] if parent else []
        commit = git(
            "commit-tree", "--no-gpg-sign", *parents, "-m", f"Before run {run}", root_tree
        ).text.strip()

        listed = git("ls-tree", "-r", "-z", "--full-tree", commit).data
        held = {row.partition(b"\t")[2]: row.split()[2] for row in listed.split(b"\0") if row}
        question = b"".join(held.get(os.fsencode(name), b"?") + b"\n" for name in names)
        stored = git("cat-file", "--batch=", stdin=question).data
        if stored != b"".join(b"\n" + data + b"\n" for data in files.values()):
            raise ApplyError(f"{failure}: git did not give back the bytes that it was given. Run `git fsck`.")
        git("update-ref", _REF, commit, parent)
    return commit
