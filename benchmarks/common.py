"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.helpers.support import CHECKOUT, CORPUS


def require_corpus() -> None:
    if not CORPUS.is_dir():
        print("Skipped: the shared corpus is not beside this checkout.")
        sys.exit(0)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hygiene-bench-") as folder:
        yield Path(folder)


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mebibytes: float


def timed(command: list[str], statuses: tuple[int, ...] = (0, 1), stdin: bytes = b"") -> Cost:
    """Wall time, CPU time with its children, and peak memory of one process, which must end with one of `statuses`."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.DEVNULL, stdin=subprocess.PIPE)
    with process.stdin:
        process.stdin.write(stdin)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(command)} ended with {process.returncode}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)
