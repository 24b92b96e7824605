"""Looks for false lines in another process, which goes on and stores them if the hook cannot wait."""

import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress

from hygiene.engine.survey import survey
from hygiene.files.locations import LOCAL
from hygiene.git.queries import last_brought_in
from hygiene.git.unstaged import as_if_staged
from hygiene.git.view import GitView
from hygiene.hook.sessions import known_to, note_as_known
from hygiene.loop.false_lines import FalseLine, false_lines, remember, remembered
from hygiene.project import Project
from hygiene.store.lock import create_store, holding

Afterwards = Callable[[Project, list[FalseLine]], None]
_PATIENCE_SECONDS, _LONGEST_LOOK_SECONDS = 2, 600


def sessions_of(project: Project) -> str:
    return str(project.writable_tree().locate(LOCAL + "sessions"))


def _look(project: Project, git: GitView, session: str, is_start: bool, then: Afterwards) -> None:
    # Sessions that start together wait for each other, and do not all look at once.
    with holding([project.writable_tree().locate(LOCAL + "look.lock")], 60), as_if_staged(git) as variables:
        staged = Project.open(project.root, project.now, variables=variables)
        lines = list(false_lines(survey(staged)))
        if (known := known_to(sessions_of(project), session)) is None:
            before = lines if is_start else false_lines(survey(project.at("HEAD")))
            note_as_known(sessions_of(project), session, known := {line.key for line in before})
        if any(line.is_proved and line.key not in known for line in lines) and (
            pulled := last_brought_in(git)
        ):
            # What a pull or a checkout has brought is not the session's doing.
            theirs = {line.key for line in false_lines(survey(project.at(pulled)))}
            note_as_known(sessions_of(project), session, known | theirs)
        staged.cache.save()
        remember(project, lines)
        then(staged, lines)


def look(project: Project, session: str, then: Afterwards, *, is_start: bool) -> list[FalseLine]:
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
            _look(project, project.git, session, is_start, then)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as done:
        select.select([done], [], [], _PATIENCE_SECONDS)
    return remembered(project)
