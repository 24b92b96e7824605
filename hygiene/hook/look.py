"""Looks for false lines in another process, which goes on and stores them if the hook cannot wait."""

import os
import select
import signal
from contextlib import suppress

from hygiene.engine.survey import survey
from hygiene.files.disk import write_atomically
from hygiene.files.locations import LOCAL
from hygiene.git.unstaged import as_if_staged
from hygiene.loop.false_lines import FalseLine, false_lines, remember, remembered
from hygiene.markdown.words import digest
from hygiene.project import Project
from hygiene.store.lock import create_store, holding

_PATIENCE_SECONDS, _LONGEST_LOOK_SECONDS = 2, 600
_SESSIONS, _MOST_SESSIONS = LOCAL + "sessions", 50


def _file_of(session: str) -> str:
    return f"{_SESSIONS}/{digest(session)[:16]}"


def known_to(project: Project, session: str) -> set[str] | None:
    """The keys of what was false when the session began, or has been put to it since."""
    data = project.source.read(_file_of(session))
    return None if data is None else set(data.decode("ascii", "replace").split())


def note_as_known(project: Project, session: str, keys: set[str]) -> None:
    path = project.writable_tree().locate(_file_of(session))
    write_atomically(path, " ".join(sorted(keys)).encode())
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-_MOST_SESSIONS]:
        old.unlink()


def _look(project: Project, session: str, *, is_start: bool) -> None:
    if not project.git:
        return
    # Sessions that start together wait for each other, and do not all look at once.
    with (
        holding([project.writable_tree().locate(LOCAL + "look.lock")], 60),
        as_if_staged(project.git) as variables,
    ):
        lines = list(false_lines(survey(Project.open(project.root, project.now, variables=variables))))
        if known_to(project, session) is None:
            before = lines if is_start else false_lines(survey(project.at("HEAD")))
            note_as_known(project, session, {line.key for line in before})
        remember(project, lines)


def look(project: Project, session: str, *, is_start: bool) -> list[FalseLine]:
    """Past two seconds it answers from the last look or pass."""
    if not project.git:
        return list(false_lines(survey(project)))
    create_store(project.writable_tree().store)
    reading, writing = os.pipe()
    if not os.fork():
        with suppress(BaseException):
            # The client waits until the hook's output is closed.
            os.setsid()
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            signal.alarm(_LONGEST_LOOK_SECONDS)
            _look(project, session, is_start=is_start)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as done:
        select.select([done], [], [], _PATIENCE_SECONDS)
    return remembered(project)
