"""Catches what an agent writes to a file that we have just replaced.

Agents take no lock, and one that opened the file before our rename goes on writing to the old one.
So the old file is kept under a hard link for as long as anyone has it open, and what arrives there is
moved to the live file at the end of this command and the start of each later one.
"""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hygiene.errors import InputError
from hygiene.files.disk import read_or_none, write_atomically, write_synced
from hygiene.files.locations import LOCAL
from hygiene.files.source import WorkTree
from hygiene.store.merge import carry_over

# A writer that has looked the file up does not count as one until its `open` returns.
_KEEP_SECONDS, _GRACE_SECONDS = 5, 0.02
_WAIT_TO_START_SECONDS, _WAIT_TO_END_SECONDS = 2, 60
_FOLDER = LOCAL + "drain"
_PARTS = ("about.json", "known", "old", "moving")


def by_lease(descriptor: int) -> bool | None:
    """Linux grants a read lease only on a file that nobody has open for writing. None where it cannot tell."""
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        # A writer that comes just now is announced by a signal, and the usual one would end us.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return True if error.errno == errno.EAGAIN else None
    return False


def may_have_a_writer(path: Path) -> bool:
    """True unless the system shows that it has none."""
    if os.name == "nt":
        return False  # Windows does not let a file be replaced while it is open.
    with path.open("rb") as file:
        if (answer := by_lease(file.fileno())) is not None:
            return answer
    if not (lsof := shutil.which("lsof")):
        return True
    modes = subprocess.run([lsof, "-w", "-F", "a", "--", path], capture_output=True).stdout.split()
    return b"aw" in modes or b"au" in modes


def _wait_until(is_done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.003)
    return True


class Drain:
    def __init__(self, tree: WorkTree) -> None:
        self.tree, self.folder = tree, tree.locate(_FOLDER)

    @contextmanager
    def watching(self, path: str, known: bytes) -> Iterator[Callable[[], bool]]:
        """Replace the file inside this. It yields a test that the file is still the one that is watched."""
        target, slot = self.tree.locate(path), self.folder / uuid.uuid4().hex
        slot.mkdir(parents=True)
        (slot / "known").write_bytes(known)
        (slot / "about.json").write_text(json.dumps({"v": 1, "path": path, "tree": self.tree.work_tree}))
        try:
            os.link(target, slot / "old")
        except OSError:
            pass
        else:
            try:
                yield lambda: target.samefile(slot / "old")
            except Exception:
                (slot / "old").unlink()
                raise
            return
        yield from self._watching_without_a_link(target, slot)

    @staticmethod
    def _watching_without_a_link(target: Path, slot: Path) -> Iterator[Callable[[], bool]]:
        """The old file then lasts only while we hold it, so we wait for its writers to finish."""
        if not _wait_until(lambda: not may_have_a_writer(target), _WAIT_TO_START_SECONDS):
            cause = "another program may have it open, and with no hard links its notes would be lost"
            raise OSError(errno.EBUSY, cause, str(target))
        with target.open("rb") as old:
            # The copy keeps what has been appended so far, should we be killed before the second one.
            (slot / "moving").touch()
            write_atomically(slot / "old", old.read())
            try:
                yield lambda: os.path.samestat(target.stat(), os.fstat(old.fileno()))
            except Exception:
                (slot / "old").unlink()
                raise
            time.sleep(_GRACE_SECONDS)
            _wait_until(lambda: not by_lease(old.fileno()), _WAIT_TO_END_SECONDS)
            old.seek(0)
            write_atomically(slot / "old", old.read())
            (slot / "moving").unlink()

    def _slots(self) -> Iterator[tuple[Path, str]]:
        """Each folder that `watching` made, with its file's path if the folder is whole. All else is passed over."""
        for name in filter(re.compile("[0-9a-f]{32}").fullmatch, self.tree.names(_FOLDER)):
            kinds = [self.tree.kind(f"{_FOLDER}/{name}/{part}") for part in _PARTS]
            if self.tree.kind(f"{_FOLDER}/{name}") == "folder":
                path, owner = "", self.tree.work_tree
                if kinds[:3] == ["file"] * 3 and kinds[3] in ("file", "missing"):
                    with suppress(ValueError, KeyError, TypeError, RecursionError):
                        about = json.loads((self.folder / name / "about.json").read_bytes())
                        path, owner = str(about["path"]), str(about.get("tree", owner))
                # What is left of a work tree that was removed comes to the next one that writes.
                if self.tree.store.is_another_work_tree(owner):
                    continue
                usable = self.tree.real(path) == path and self.tree.kind(path) != "folder"
                yield self.folder / name, path if usable else ""

    def collect(self, *, discard: bool = False) -> None:
        """With `discard`, the old files go that nobody can write to any more."""
        for slot, path in self._slots():
            is_idle = abs(time.time() - slot.stat().st_mtime) > _KEEP_SECONDS
            # This is asked first, since a writer may add a last note and close at any time.
            is_finished = discard and bool(path) and is_idle and not may_have_a_writer(slot / "old")
            if not (path and self._collect(slot, path)) or is_finished:
                with suppress(FileNotFoundError, IsADirectoryError):
                    (slot / "old").unlink()
                shutil.rmtree(slot)

    def _collect(self, slot: Path, path: str) -> bool:
        live = self.tree.locate(path)
        if live.exists() and live.samefile(slot / "old"):
            return False
        known, written = (slot / "known").read_bytes(), (slot / "old").read_bytes()
        if written == known:
            return True
        current = read_or_none(live) or b""
        if written.startswith(known):
            late = written[len(known) :]
            # A mark that is still there means that we were killed while moving it.
            if not (slot / "moving").exists() or late not in current:
                (slot / "moving").touch()
                unended = current[-1:] not in (b"", b"\n", b"\0") and known.endswith(b"\n")
                write_synced(live, b"\n" * unended + late, "ab")
        else:
            with suppress(InputError):
                write_atomically(live, carry_over(path, known, written, current, only_add=True))
        write_atomically(slot / "known", written)
        (slot / "moving").unlink(missing_ok=True)
        return True
