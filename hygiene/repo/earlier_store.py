"""Where releases up to 209a0f9 kept private files. They are read there until the first write moves them."""

import os
from pathlib import Path

from hygiene.repo.git import GitView
from hygiene.repo.locations import LOCAL, RECORDS, is_local
from hygiene.repo.private import REGISTRATION, PrivateStore, registry_folder

EMPTY_STORE = {".gitignore", "lock"}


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
    listed = git.run("ls-files", "-z", "--", f":(icase){RECORDS.rstrip('/')}")
    tracked = (name for name in listed.text.split("\0") if name != LOCAL + ".gitignore")
    return not listed.ok or any(is_local(name) or f"{name}/".lower() == RECORDS for name in tracked)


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
