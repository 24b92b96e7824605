"""Notes that a command has nothing to say, and on what that depends, for `hygiene/start.py`."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from hygiene.commands.due import approval_may_wait, next_light
from hygiene.commands.ledger.live import review_is_due
from hygiene.config.cron import next_firing
from hygiene.history.history import FULL
from hygiene.history.overdue import left_to_ci
from hygiene.project import Project
from hygiene.repo.source import WorkTree
from hygiene.silent_note import note_path, sealed, state_of, still_silent

_LONGEST = timedelta(days=1)
# Past this many files, checking them saves little.
_MOST_FILES = 3000


def _silent_until(project: Project, command: str) -> datetime | None:
    """None unless the answer comes from this project's own files and the clock."""
    history, policy, end = project.history, project.policy, project.now + _LONGEST
    if project.locations.is_private or policy.extends or project.pause or not history.pass_times(FULL):
        return None
    # Whether an approval counts depends on the code, and a pass ahead of the clock will count later.
    last = history.pass_times()[-1]
    if approval_may_wait(project, 3) or any(run.ts > last for run in history.runs):
        return None
    if command == "status":
        return None if left_to_ci(policy, project.git) or replace(project, now=end).overdue else end
    full = next_firing(policy.schedule.full, history.pass_times(FULL)[-1], policy.zone)
    return None if review_is_due(project) else min(full, next_light(policy, last), end)


def remember_silence(project: Project, command: str) -> None:
    tree, root, now = project.source, str(project.root), project.now.timestamp()
    if not (path := note_path(root, command)) or not isinstance(tree, WorkTree):
        return
    if still_silent(root, command, now) or not (end := _silent_until(project, command)):
        return
    opened = {name: name in tree.opened for name in sorted(tree.looked_at)}
    if len(opened) > _MOST_FILES:
        return
    files = [
        (tree.shown(name), is_open, state_of(tree.on_disk(name), is_open)) for name, is_open in opened.items()
    ]
    # A file that changed since it was read would be noted in its new state.
    read = (document for document in project.workspace.originals.values() if opened.get(document.path))
    if not project.history.is_outdated() and all(tree.read(d.path) == d.data for d in read):
        with suppress(OSError):  # Its checksum covers a torn write.
            Path(path).write_bytes(sealed(now, end.timestamp(), files))
