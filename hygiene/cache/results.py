"""The results of pure functions of text and of git's objects, kept from one command to the next."""

import json
import zlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

from hygiene.cache import FOLDER, load, store
from hygiene.git.view import GitView
from hygiene.markdown.words import digest
from hygiene.memo import T


@cache
def _program() -> int:
    """A checksum of our own code, since an install from git changes it without a new version."""
    files = (path for path in Path(__file__).parent.parent.rglob("*") if path.suffix in (".py", ".txt"))
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(files))))


class Results:
    def __init__(self, git: GitView | None) -> None:
        self._git = git
        self._path = str(git.common_dir / FOLDER / f"results-{digest(git.prefix)}") if git else ""
        self._used: dict[str, Any] = {}

    @cached_property
    def _stored(self) -> dict[str, Any]:
        program, _, results = load(self._path).partition(b"\n")
        return json.loads(results) if results and program == b"%d" % _program() else {}

    def get(self, key: Sequence[str], make: Callable[[], T]) -> T:
        """The key must hold all that the result depends on. It comes back through JSON, so a tuple is then a list."""
        if (name := digest(*key)) not in self._used:
            self._used[name] = self._stored[name] if name in self._stored else make()
        return cast(T, self._used[name])

    def forget(self, key: Sequence[str]) -> None:
        self._used.pop(digest(*key), None)

    def save(self) -> None:
        """Keeps only what this command has used. That bounds the file, and deleted text does not linger in it."""
        if self._git and self._git.is_sound and self._used.keys() != self._stored.keys():
            store(self._path, b"%d\n" % _program() + json.dumps(self._used).encode())
