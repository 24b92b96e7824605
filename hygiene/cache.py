"""The note that lets a call with nothing to say end early. It imports next to nothing."""

import marshal
import os
from zlib import crc32

from hygiene.version import __version__


def note_path(root: str, command: str) -> str:
    """Inside `.git`, where no clone can bring one. Empty where there is no such folder."""
    top = root = os.path.realpath(root)
    while not os.path.lexists(git := os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    name = f"hygiene-silent-{command}-{crc32(os.fsencode(root[len(top) :])):x}"
    return os.path.join(git, name) if os.path.isfile(os.path.join(git, "HEAD")) else ""


def state_of(path: str, is_opened: bool) -> tuple[int, int]:
    """Its kind and mode, and what it holds."""
    try:
        mode = os.stat(path).st_mode | os.path.islink(path) << 20
        if is_opened and os.path.isdir(path):
            return mode, crc32(os.fsencode("/".join(sorted(os.listdir(path)))))
        if not is_opened or not os.path.isfile(path):
            return mode, 0
        with open(path, "rb") as file:
            return mode, crc32(data := file.read()) << 32 | len(data)
    except (OSError, ValueError):
        return 0, 0


def serialize(start: float, end: float, files: list[tuple[str, bool, tuple[int, int]]]) -> bytes:
    body = marshal.dumps((__version__, start, end, files))
    return crc32(body).to_bytes(4) + body


def still_silent(root: str, command: str, now: float) -> bool:
    try:
        with open(note_path(root, command), "rb") as file:
            check, body = int.from_bytes(file.read(4)), file.read()
        version, start, end, files = marshal.loads(body) if check == crc32(body) else ("", 0, 0, [])
    except (OSError, ValueError, EOFError, TypeError):
        return False
    is_current = version == __version__ and start <= now < end
    return is_current and all(
        state_of(os.path.join(root, path), is_opened) == state for path, is_opened, state in files
    )


def forget_silence(root: str) -> None:
    for command in ("run", "status"):
        if os.path.isfile(path := note_path(root, command)):
            os.remove(path)
