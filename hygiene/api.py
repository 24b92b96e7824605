"""The same pass that the command runs, for Python programs."""

from datetime import datetime
from pathlib import Path

from hygiene.errors import InputError
from hygiene.loop import passes
from hygiene.loop.options import RunOptions
from hygiene.model.result import Result
from hygiene.project import Project

__all__ = ["Result", "check", "run"]


def run(
    path: str | Path = ".",
    *,
    light: bool = False,
    phase: int | None = None,
    commit: bool = False,
    now: datetime | None = None,
) -> Result:
    """Runs one pass, as `hygiene run` does. `phase` is `--phase`; a naive `now` is UTC.

    Raises HygieneError where the command would exit with 2 or 3.
    """
    if phase not in (None, 1, 2, 3):
        raise InputError("The phase is 1, 2 or 3.")
    options = RunOptions(light=light, phase=phase, anywhere=phase is not None, commit=commit)
    return passes.run_pass(Project.open(path, now), options)


def check(
    path: str | Path = ".", *, strict: bool = False, since: str | None = None, now: datetime | None = None
) -> Result:
    """Finds and proposes what a full pass would, as `hygiene check` does, and writes nothing."""
    return passes.check(Project.open(path, now), strict=strict, since=since)
