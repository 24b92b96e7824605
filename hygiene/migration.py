"""Everything that reads, moves or completes what an earlier release stored.

Releases up to 209a0f9 kept private files in `.hygiene/local/` or the state folder. They are read there until
the first write moves them. Each step can be repeated, so the next command finishes a move that was interrupted.
"""

import os
import posixpath
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from hygiene.files.claude_memory import opt_in_record, opted_in_folders
from hygiene.files.disk import write_atomically
from hygiene.files.locations import LOCAL, OPTED_IN_FOLDERS, RECORDS, is_local
from hygiene.files.private import PER_WORK_TREE, REGISTRATION, PrivateStore, registry_folder
from hygiene.files.source import WorkTree
from hygiene.git.queries import tracked_in_any_case
from hygiene.git.view import GitView
from hygiene.layouts.archive_changes import ArchiveChange
from hygiene.markdown.document import Document
from hygiene.markdown.wording import words_of
from hygiene.model.operations import Op, Trait
from hygiene.model.records import Hunk, Patch, Run, Step

EMPTY_STORE = {".gitignore", "lock"}
EARLIER_ARCHIVE_ATTRIBUTES = b"*.md merge=union\n"


def _names(folder: Path) -> set[str]:
    try:
        return set(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return set()


def in_state_folder(root: Path) -> Path | None:
    """The folder in which an earlier release kept the private project at this path."""
    folder = registry_folder(root)
    return folder if _names(folder) > {REGISTRATION} else None


def _came_with_the_clone(git: GitView) -> bool:
    if (tracked := tracked_in_any_case(git, RECORDS.rstrip("/"))) is None:
        return True
    names = (name for name in tracked if name != LOCAL + ".gitignore")
    return any(is_local(name) or f"{name}/".lower() == RECORDS for name in names)


def earlier_store(root: Path, git: GitView | None, store: PrivateStore) -> PrivateStore | None:
    if git and git.signature:
        return None
    if folder := in_state_folder(root):
        return PrivateStore(folder / "local", folder / "local", folder, work_tree=store.work_tree)
    if not git:
        return None
    if store.work_tree and (folder := in_state_folder(git.common_dir.parent / git.prefix)):
        return PrivateStore(folder / "local", store.own, folder, work_tree=store.work_tree)
    beside = root / LOCAL
    if _names(beside) - EMPTY_STORE and beside.resolve() == beside and not _came_with_the_clone(git):
        # A project that was made private before it had a repository has its part there too.
        earlier = PrivateStore.at(beside)
        project = earlier.project if earlier.is_private_project else store.project
        return PrivateStore(beside, beside, project, work_tree=store.work_tree)
    return None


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


def complete_hunks(hunks: Sequence[Hunk], steps: Mapping[str, Step]) -> None:
    """Fills in what the records of b4f39b9 lack: the words of a moved entry, and how many copies it had."""
    taken = {(hunk.proposal, hunk.entry): hunk.removed for hunk in hunks if hunk.entry and not hunk.added}
    touched = {(name, entry.id): entry.fingerprint for name, step in steps.items() for entry in step.entries}
    copies = Counter(entry.fingerprint for step in steps.values() for entry in step.entries)
    for hunk in (hunk for hunk in hunks if hunk.role == "entry"):
        name = hunk.proposal, hunk.entry
        if hunk.added and not hunk.words and taken.get(name):
            hunk.words = words_of(taken[name])
        if not hunk.added and not hunk.copies and name in touched:
            hunk.copies = copies[touched[name]]


def archived_by_id(archive: Document, hunk: Hunk) -> Iterator[range]:
    """Finds what b4f39b9 archived. It recorded no `words`, but named each entry in a heading and an index line."""
    if hunk.words or hunk.role != "archived":
        return
    for number, block in enumerate(archive.blocks):
        words = archive.bare[block.start].replace("\\", "").split()
        below = archive.blocks[number + 2 : number + 4]
        if block.kind == "item" and words[1:3] == [hunk.entry, "|"]:
            yield range(block.start, block.end)
        elif block.kind == "heading" and words[3:] == [hunk.entry] and below:
            if len(below) == 1 or below[1].kind == "heading":
                yield range(block.start, below[0].end)


def is_incomplete(run: Run, steps: Sequence[Step], patches: Sequence[Patch]) -> bool:
    """True if records of a run by b4f39b9 are missing. That release did not count its hunks."""
    recorded = {hunk.proposal for patch in patches for hunk in patch.hunks} - {""}
    if len(steps) < sum(run.applied.values()) > len(recorded):
        return True
    if not patches and any(not Op.named(op).has(Trait.OPTIONAL_EDIT) for op in run.applied):
        return True
    return any(step.operation.has(Trait.MASKS) and step.proposal not in recorded for step in steps)
