"""What is kept in git's directory to spare work. It may be deleted, damaged or read-only, and changes no result."""

import os
import zlib

FOLDER = "hygiene-cache"


def load(path: str) -> bytes:
    """Returns nothing for a file that is missing or fails its checksum."""
    try:
        with open(path, "rb") as file:
            return zlib.decompress(file.read())
    except (OSError, zlib.error):
        return b""


def store(path: str, data: bytes) -> None:
    """It may hold private text, so its folder is the user's alone. The checksum covers a torn write."""
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o600), "wb") as file:
            file.write(zlib.compress(data, 1))
    except OSError:
        return
