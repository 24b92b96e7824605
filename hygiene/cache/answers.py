"""A command's whole answer, given again while nothing that it depended on has changed.

This runs before anything else is imported, and must itself import next to nothing.
"""

import marshal
import os
import sys
import time
import zlib

from hygiene.cache import FOLDER, load, store
from hygiene.git.state import find_repository, state_of

_VARIABLES = (
    *("GIT_", "GITHUB_ACTIONS", "HYGIENE_", "MEMORY_", "CLAUDE_CONFIG", "CLAUDE_CODE_PROJECT", "XDG_CONFIG"),
    *("XDG_STATE", "HOME", "PATH", "CI", "NO_COLOR"),
)
_MOST_FILES = 256
# A file that changes within one tick of its file system's clock keeps its times.
_TICK, _COARSE_TICK = 0.02, 2


def _stamp(path: str) -> tuple[int, ...]:
    try:
        own = os.lstat(path)
        return own.st_ctime_ns, own.st_mtime_ns, own.st_size, own.st_ino, own.st_mode
    except (OSError, ValueError):
        return ()


class Request:
    def __init__(self, key: list[str], root: str, now: float) -> None:
        """Raises OSError where git cannot tell what has changed."""
        self.now, (self._top, self.git_dir) = int(now), find_repository(root)
        if (
            os.path.realpath(os.environ.get("GIT_INDEX_FILE", self.git_dir + "/index"))
            != self.git_dir + "/index"
        ):
            raise OSError("git is about to commit another index")
        # Git gives each commit's hook its author and its date.
        names = (
            name for name in os.environ if name.startswith(_VARIABLES) and not name.startswith("GIT_AUTHOR")
        )
        settings = [(name, os.environ[name]) for name in sorted(names)]
        self._key = ascii((key, os.getcwd(), settings, os.isatty(1), sys.version, __file__))
        self._path = f"{self.git_dir}/{FOLDER}/answer-{zlib.crc32(self._key.encode()) % _MOST_FILES}"
        self._state, self._changed = state_of(self._top)
        self._read_from = time.time()

    def answer(self) -> tuple[str, int] | None:
        """Returns the output and the exit status, if they still hold."""
        try:
            key, state, (start, end), stamps, text, status = marshal.loads(load(self._path))
        except (EOFError, ValueError, TypeError):
            return None
        is_same = key == self._key and state == self._state and (start == self.now or start < self.now < end)
        return (text, status) if is_same and all(_stamp(path) == stamp for path, stamp in stamps) else None

    def begin(self) -> None:
        """Marks the moment from which the command reads files."""
        self._read_from = time.time()

    def keep(self, text: str, status: int, paths: set[str], seconds: float) -> None:
        """`paths` are what the command looked at, less the files whose changes git reports."""
        ours = (
            vars(module).get("__file__") for name, module in sys.modules.items() if name.startswith("hygiene")
        )
        stamps = [(path, _stamp(path)) for path in {*paths, *self._changed, *filter(None, ours)}]
        for changed_at in (stamp[0] / 1e9 for _, stamp in stamps if stamp):
            if changed_at > self._read_from - (_TICK if changed_at % 1 else _COARSE_TICK):
                return
        if state_of(self._top)[0] == self._state:
            span = (self.now, self.now + seconds)
            store(self._path, marshal.dumps((self._key, self._state, span, stamps, text, status)))
