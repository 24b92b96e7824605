"""Writes that are on the disk when they return."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def read_or_none(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_synced(path: Path, data: bytes, mode: str = "wb") -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def staging_folder(target: Path, token: str) -> Path:
    """Beside the target, since a rename is atomic only within one file system."""
    return target.with_name(f".hygiene-{token}")


def clear_staging(folder: Path) -> None:
    """The ignore file goes last, so that git never sees a staged file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        for file in sorted(folder.iterdir(), key=lambda file: file.name == ".gitignore"):
            file.unlink()
        folder.rmdir()


def stage(staged: Path, target: Path, data: bytes) -> None:
    """Writes what is to replace `target`, with its mode and, where we may, its owner.

    Its folder ignores itself, since the text may be private and a kill may leave it there.
    """
    staged.parent.mkdir(parents=True, exist_ok=True)
    if read_or_none(ignore := staged.with_name(".gitignore")) != b"*\n":
        ignore.write_bytes(b"*\n")
    staged.unlink(missing_ok=True)
    write_synced(staged, data, "xb")
    if target.exists():
        shutil.copymode(target, staged)
        with suppress(OSError, AttributeError):
            os.chown(staged, target.stat().st_uid, target.stat().st_gid)


def write_atomically(target: Path, data: bytes) -> None:
    staged = staging_folder(target, os.urandom(4).hex()) / "new"
    try:
        stage(staged, target, data)
        staged.replace(target)
    finally:
        with suppress(OSError):
            clear_staging(staged.parent)
