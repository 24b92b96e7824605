"""Keeps a command's answer, with all that it depended on."""

import os
from contextlib import suppress

from hygiene.cache.answers import Request
from hygiene.cache.clock import Clock
from hygiene.files.locations import LOCAL
from hygiene.files.private import registry_folder
from hygiene.files.source import WorkTree
from hygiene.project import Project


def keep_answer(
    request: Request, project: Project, text: str, status: int = 0, *, lasts: bool = True
) -> None:
    """Without `lasts`, it holds for this one second."""
    git, tree = project.git, project.source
    if not git or not isinstance(tree, WorkTree) or not git.is_sound or str(git.git_dir) != request.git_dir:
        return
    # Git reports a change to the code. A memory file may also change in ways that git evens out, as in its line ends.
    own = (path for path in tree.looked_at if path in project.workspace.originals or not git.publishes(path))
    paths = {tree.on_disk(path) for path in own}
    paths |= set(map(os.path.realpath, paths))
    stores = (tree.store.project, tree.store.unadopted, project.root / LOCAL, registry_folder(project.root))
    paths.update(map(str, (*stores, *git.own_files())))
    paths.update(f"{folder}/{client}" for folder in os.get_exec_path() for client in ("claude", "codex"))
    text = text.replace(f'"run": "{project.run_id}"', '"run": "\0"') if "-" not in project.run_id else text
    with suppress(OSError):
        request.keep(text, status, paths, Clock.steady_seconds if lasts and "-" not in project.run_id else 0)
