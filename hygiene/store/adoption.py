"""Moves into the project the records that `fix` and `audit` kept in the private store while it had none of our files."""

import json
import shutil
from functools import partial

from hygiene.files.locations import ARCHIVE, RUN_LOG
from hygiene.project import Project
from hygiene.store.lock import update


def _joined(old: bytes, new: bytes, *, by_line: bool) -> bytes:
    """Someone may have set the project up since. To join twice adds nothing, so a crash does no harm."""
    if not old:
        return new
    if by_line:
        known = set(old.splitlines())
        new = b"".join(line for line in new.splitlines(keepends=True) if line.rstrip(b"\r\n") not in known)
    else:
        new = new[max(0, new.find(b"\n## ")) :]
        new = b"" if new in old else new
    return old + b"\n" * bool(new and not old.endswith(b"\n")) + new


def adopted(project: Project) -> Project:
    folder = project.writable_tree().store.unadopted
    if not folder.is_dir():
        return project
    project = Project.open(project.root, project.now, is_guest=False)
    archive = project.locations.archive(False)
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        name, data = file.relative_to(folder).as_posix(), file.read_bytes()
        if name.startswith(ARCHIVE):
            name = archive + name.removeprefix(ARCHIVE)
        elif name == RUN_LOG:
            name = project.locations.run_log
        else:
            data = data.replace(
                f'"file": "{ARCHIVE}/'.encode(), f'"file": {json.dumps(archive)[:-1]}/'.encode()
            )
        is_a_book = name.startswith(archive) and file.name[0].isdigit()
        update(project, name, partial(_joined, new=data, by_line=not is_a_book))
    shutil.rmtree(folder)
    return Project.open(project.root, project.now)
