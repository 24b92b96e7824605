"""What each of an agent's sessions already knows to be false, by key. It imports next to nothing."""

import os
import zlib

from hygiene.cache import load, store

_MOST_SESSIONS = 50


def _file_of(folder: str, session: str) -> str:
    return f"{folder}/{zlib.crc32(ascii(session).encode()):x}"


def known_to(folder: str, session: str) -> set[str] | None:
    """The keys of what was false when the session began, or has been put to it since."""
    data = load(_file_of(folder, session))
    return set(data.decode("ascii", "replace").split()) if data else None


def note_as_known(folder: str, session: str, keys: set[str]) -> None:
    store(_file_of(folder, session), " ".join(sorted(keys)).encode() + b"\n")
    for old in sorted(os.scandir(folder), key=lambda file: file.stat().st_mtime)[:-_MOST_SESSIONS]:
        os.remove(old)
