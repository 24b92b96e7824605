"""Moves what releases up to 209a0f9 kept in `.hygiene/local/` or the state folder into the private store.

Each step can be repeated, so the next command finishes a move that was interrupted.
"""

import posixpath
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from hygiene.layouts.archive_changes import ArchiveChange
from hygiene.repo.earlier_store import EMPTY_STORE
from hygiene.repo.git import GitView
from hygiene.repo.local import opt_in_record, opted_in_folders
from hygiene.repo.locations import OPTED_IN_FOLDERS
from hygiene.repo.private import PER_WORK_TREE, REGISTRATION, PrivateStore
from hygiene.repo.source import WorkTree
from hygiene.store.disk import write_atomically
from hygiene.text.document import Document


def _joined(file: Path, kept: bytes, more: bytes) -> bytes | None:
    """Two work trees may each bring a file of one name. Returns None for a kind that cannot be joined."""
    if kept == more:
        return kept
    if file.suffix == ".jsonl":
        return b"".join(line + b"\n" for line in dict.fromkeys([*kept.splitlines(), *more.splitlines()]))
    if file.parent.name == "memory-archive" and file.suffix == ".md":
        nothing, ours, theirs = (Document.decode(file.name, data) for data in (b"", kept, more))
        return ArchiveChange.between(nothing, theirs).unless_in(ours).applied_to(ours).data
    return None


def _beside(taken: Path) -> Path:
    names = (taken.with_name(f"earlier-{number}-{taken.name}") for number in count(1))
    return next(name for name in names if not name.exists())


def _move(source: Path, target: Path) -> None:
    if source.is_symlink() or not (source.is_dir() or source.is_file()):
        source.unlink()  # We never made one, and it may lead anywhere.
    elif source.is_dir() and source.suffix == ".git":
        shutil.move(source, _beside(target) if target.exists() else target)
    elif source.is_dir():
        target.mkdir(exist_ok=True)
        for child in sorted(source.iterdir()):
            _move(child, target / child.name)
        source.rmdir()
    elif target.is_file() and (data := _joined(source, target.read_bytes(), source.read_bytes())) is not None:
        write_atomically(target, data)
        source.unlink()
    else:
        _move_file(source, _beside(target) if target.exists() else target)


def _move_file(source: Path, target: Path) -> None:
    try:
        source.rename(target)
    except OSError:  # The state folder may lie on another file system.
        write_atomically(target, source.read_bytes())
        source.unlink()


def _move_opt_ins(root: Path, git: GitView | None, earlier: PrivateStore, store: PrivateStore) -> None:
    """The store is trusted, so only the folders that were opted in on this machine go there."""
    old, new = WorkTree(root, earlier), WorkTree(root, store)
    if folders := opted_in_folders(old, git)[0]:
        folders = sorted({*folders, *opted_in_folders(new, git)[0]})
        write_atomically(new.locate(OPTED_IN_FOLDERS), opt_in_record(folders))
    (earlier.shared / posixpath.basename(OPTED_IN_FOLDERS)).unlink(missing_ok=True)


def migrate(root: Path, git: GitView | None, earlier: PrivateStore, store: PrivateStore) -> None:
    if earlier.is_private_project and earlier.project != store.project:
        store.project.mkdir(exist_ok=True)
        for source in sorted(earlier.project.iterdir()):
            if source != earlier.shared and source.name != REGISTRATION:
                _move(source, store.project / source.name)
    _move_opt_ins(root, git, earlier, store)
    for source in sorted(earlier.shared.iterdir()):
        is_own = source.name in PER_WORK_TREE and earlier.own == earlier.shared
        if source.name not in EMPTY_STORE:
            _move(source, (store.own if is_own else store.shared) / source.name)
    # Its ignore file goes only now, so that git never sees a private file.
    shutil.rmtree(earlier.shared)
    with suppress(OSError):
        earlier.shared.parent.rmdir()
