"""Runs a real command in a child process, and breaks it at its Nth write, rename or git step."""

import errno
import os
import signal
import stat
import sys
import traceback

from tests.helpers.support import NOW

NEEDS_SPACE = {"open", "fsync", "os.mkdir", "os.link", "git"}
_OTHER_EVENTS = {"os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir", "os.truncate", "os.chmod"}
_GIT_WRITES = {
    "init",
    "hash-object",
    "update-index",
    "write-tree",
    "commit-tree",
    "update-ref",
    "add",
    "commit",
}
NOT_REACHED, CRASHED = 100, 101


def _step_of(event, arguments):
    if (
        event == "open"
        and isinstance(arguments[0], str | os.PathLike)
        and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    ):
        return None if str(arguments[0]) == os.devnull or "__pycache__" in str(arguments[0]) else "open"
    if event == "subprocess.Popen":
        return "git" if _GIT_WRITES.intersection(arguments[1]) else None
    return event if event in _OTHER_EVENTS else None


class _Saboteur:
    """`kill` ends the process; `error` fails one step; `full` fails that step and each later one that needs space."""

    def __init__(self, fault, step):
        self.fault, self.steps_left, self.sizes = fault, step, {}

    def step(self, name, tear=lambda: None):
        self.steps_left -= 1
        if self.steps_left == -1 or (self.steps_left < 0 and self.fault == "full" and name in NEEDS_SPACE):
            tear()
            if self.fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(self, event, arguments):
        if name := _step_of(event, arguments):
            if name == "open" and arguments[2] & os.O_APPEND and os.path.exists(arguments[0]):  # noqa: PTH110
                found = os.stat(arguments[0])  # noqa: PTH116
                self.sizes[found.st_ino] = found.st_size
            self.step(name)

    def fsync(self, descriptor):
        """A write that fails leaves half of its bytes."""
        found = os.fstat(descriptor)
        if stat.S_ISREG(found.st_mode):
            half = (self.sizes.pop(found.st_ino, 0) + found.st_size) // 2
            self.step("fsync", lambda: os.ftruncate(descriptor, half))


def run_with_fault(repo, arguments, fault, step, now=NOW):
    """The exit status, minus the signal where killed, or NOT_REACHED where the command has fewer steps."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = CRASHED
    try:
        saboteur = _Saboteur(fault, step)
        os.fsync = saboteur.fsync
        sys.addaudithook(saboteur.audit)
        code = repo.hygiene(*arguments, now=now, code=None).code
        status = code if saboteur.steps_left < 0 else NOT_REACHED
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
