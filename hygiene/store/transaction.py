"""Changes many files, all or none.

The journal names the files first, then every new file is staged beside its target, then the journal
is marked ready and the staged files are renamed. So after a kill, a staged file that is gone has been
renamed, whatever anyone has done to the target since.
"""

import io
import json
import os
import posixpath
import re
import shutil
import stat
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from hygiene.errors import ApplyError, InputError
from hygiene.files.disk import (
    clear_staging,
    read_or_none,
    stage,
    staging_folder,
    sync_folder,
    write_atomically,
    write_synced,
)
from hygiene.files.locations import LOCAL, RECORDS
from hygiene.files.source import WorkTree
from hygiene.store.drain import Drain
from hygiene.store.merge import carry_over

JOURNAL = LOCAL + "journal"


class StaleError(Exception):
    """A file is no longer what the plan was made from. The argument is its path."""


@dataclass(frozen=True)
class FileChange:
    path: str
    old: bytes | None
    new: bytes | None

    def fits(self, current: bytes | None) -> bool:
        """The file is as it was, or whole lines were appended to it."""
        if current is None or self.old is None or self.new is None:
            return current == self.old
        if not current.startswith(self.old):
            return False
        tail = current[len(self.old) :]
        # Indented lines belong to the last entry, which the plan may have moved.
        if tail.lstrip(b"\r\n")[:1] in (b" ", b"\t"):
            return False
        return not tail or not self.old or self.old.rstrip(b"\0")[-1:] in b"\r\n" or tail[:1] in b"\r\n"


def _packed(changes: Sequence[FileChange], token: str) -> bytes:
    """A line of paths and lengths, then all the bytes: one file, since each costs a sync."""
    sides = [side for change in changes for side in (change.old, change.new)]
    lengths = [None if side is None else len(side) for side in sides]
    header = {"v": 1, "paths": [change.path for change in changes], "lengths": lengths, "staging": token}
    return b"".join([json.dumps(header).encode(), b"\n", *filter(None, sides)])


def _unpacked(data: bytes, tree: WorkTree) -> tuple[list[FileChange], str]:
    stream = io.BytesIO(data)
    with suppress(ValueError, KeyError, TypeError, OverflowError, RecursionError):
        header = json.loads(stream.readline())
        sides = [None if length is None else stream.read(length) for length in header["lengths"]]
        paths, token = header["paths"], header.get("staging", "")
        if re.fullmatch("[0-9a-f]*", token) and all(path and tree.real(path) == path for path in paths):
            return list(map(FileChange, paths, sides[::2], sides[1::2])), token
    raise ApplyError(
        f"{tree.shown(JOURNAL)}: damaged, or it names a file that is not this project's, so an interrupted command cannot "
        "be finished. Compare the memory with its last snapshot, then delete that folder."
    )


class Transaction:
    def __init__(self, tree: WorkTree) -> None:
        self.tree, self.journal, self.drain = tree, tree.locate(JOURNAL), Drain(tree)
        self._token = ""
        """Names the folders that hold the staged files."""

    def _mark(self, name: str) -> Path:
        return self.tree.locate(f"{JOURNAL}/{name}")

    def _staged(self, change: FileChange, suffix: str = "new") -> Path:
        folder, name = posixpath.split(change.path)
        # The first release staged each file directly beside its target.
        inner = staging_folder(Path(name), self._token) / f"{name}.{suffix}"
        staged = inner.as_posix() if self._token else f".{name}.hygiene-{suffix}"
        return self.tree.locate(posixpath.join(folder, staged))

    def check(self, changes: Sequence[FileChange]) -> None:
        for change in changes:
            if not change.fits(read_or_none(self.tree.locate(change.path))):
                raise StaleError(change.path)

    def require_replaceable(self, changes: Sequence[FileChange]) -> None:
        """A rename would replace a read-only file without complaint, and would part a file from its other names."""
        for change in changes:
            target = self.tree.locate(change.path)
            for path in (target, target.parent):
                if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
                    raise ApplyError(f"{path}: read-only, so nothing was changed. Make it writable.")
            if not change.path.startswith(RECORDS) and target.is_file() and target.stat().st_nlink > 1:
                raise ApplyError(
                    f"{change.path}: it has a hard link, which writing would cut, so nothing was changed. "
                    "Replace the other name with a symbolic link."
                )

    def commit(self, changes: Sequence[FileChange]) -> None:
        try:
            self._prepare(changes)
            self.check(changes)
            write_synced(self._mark("ready"), b"")
            sync_folder(self.journal)
            for change in changes:
                self._swap(change, self._staged(change))
        except (OSError, StaleError) as error:
            try:
                self._roll_back(changes)
            except OSError:
                cause = f"{error}; the next hygiene command will finish or undo what was begun"
                raise ApplyError(
                    f"A write failed ({cause}). Free some space, or check permissions."
                ) from None
            raise
        # The work is done; whatever fails from here on, the next command tidies up.
        with suppress(OSError):
            self._close(changes)

    def recover(self) -> str:
        """Finishes or rolls back what an interrupted command left, and says which."""
        self.drain.collect(discard=True)
        if (changes := self._journalled()) is None:
            if self.journal.is_dir():
                shutil.rmtree(self.journal)
            self.journal.unlink(missing_ok=True)
            return ""
        pending = [change for change in changes if not self._was_swapped(change)]
        if self._mark("ready").exists() and not self._mark("rolling-back").exists():
            with suppress(StaleError):
                self.check(pending)
                for change in pending:
                    staged = self._staged(change)
                    with staged.open("r+b") as file:
                        file.truncate(len(change.new or b""))
                    self._swap(change, staged)
                self._close(changes)
                return "An interrupted command was finished first."
        self._roll_back(changes)
        return "An interrupted command was rolled back first."

    def _prepare(self, changes: Sequence[FileChange]) -> None:
        self._token = os.urandom(4).hex()
        write_atomically(self._mark("changes"), _packed(changes, self._token))
        for change in changes:
            target = self.tree.locate(change.path)
            stage(self._staged(change), target, change.new or b"")

    def _journalled(self) -> list[FileChange] | None:
        if self.tree.kind(f"{JOURNAL}/changes") != "file":
            return None
        changes, self._token = _unpacked(self._mark("changes").read_bytes(), self.tree)
        return changes

    def _was_swapped(self, change: FileChange) -> bool:
        target = self.tree.locate(change.path)
        if not self._mark("ready").exists():
            return False
        return not self._staged(change).exists() or (change.new is None and not target.exists())

    def _swap(self, change: FileChange, staged: Path) -> None:
        target = self.tree.locate(change.path)
        watched = change.old is not None and target.suffix != ".jsonl" and target.exists()
        watch = self.drain.watching(change.path, change.old or b"") if watched else nullcontext(lambda: True)
        with watch as is_the_same_file:
            current = read_or_none(target)
            if not change.fits(current) or not is_the_same_file():
                raise StaleError(change.path)
            if change.new is None:
                target.unlink()
            else:
                if not watched and (tail := (current or b"")[len(change.old or b"") :]):
                    write_synced(staged, tail, "ab")
                staged.replace(target)
        if change.new is None:
            staged.unlink()

    def _roll_back(self, changes: Sequence[FileChange]) -> None:
        if swapped := [(n, change) for n, change in enumerate(changes) if self._was_swapped(change)]:
            write_synced(self._mark("rolling-back"), b"")
            self.drain.collect()
        for number, change in reversed(swapped):
            self._revert(change, self._mark(f"{number}.reverting"))
        self._close(changes)

    def _revert(self, change: FileChange, marker: Path) -> None:
        target = self.tree.locate(change.path)
        staged = self._staged(change, "old")
        while not marker.exists() or staged.exists():
            current = read_or_none(target)
            try:
                wanted = carry_over(change.path, change.new or b"", change.old or b"", current or b"")
            except InputError:
                return  # No longer text. The snapshot holds what it was.
            if current is None and change.new is not None:
                return  # Someone deleted it since, and their version wins.
            marker.unlink(missing_ok=True)
            stage(staged, target, wanted)
            write_synced(marker, b"")
            with suppress(StaleError):
                gone = change.old is None and not wanted
                self._swap(FileChange(change.path, current, None if gone else wanted), staged)

    def _close(self, changes: Sequence[FileChange]) -> None:
        self.drain.collect()
        for folder in {self.tree.locate(change.path).parent for change in changes}:
            sync_folder(folder)
        # Without the mark, a missing staged file no longer means a rename.
        self._mark("ready").unlink(missing_ok=True)
        for change in () if self._token else changes:
            for suffix in ("new", "old"):
                with suppress(FileNotFoundError, NotADirectoryError):
                    self._staged(change, suffix).unlink()
        for folder in {self._staged(change).parent for change in changes} if self._token else ():
            clear_staging(folder)
        self._mark("changes").unlink(missing_ok=True)
        shutil.rmtree(self.journal, ignore_errors=True)
