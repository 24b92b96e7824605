"""Asks the system whether another program has a file open for writing."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path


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
