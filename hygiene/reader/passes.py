"""A pass with an agent. The agent runs first, and before the lock is taken, so that the pass can apply its work."""

from collections.abc import Callable

from hygiene.loop.options import RunOptions
from hygiene.loop.passes import reason_to_stand_by
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.reader.session import consult


def with_agent(project: Project, options: RunOptions, make_pass: Callable[[Project], Result]) -> Result:
    if not options.agent or options.light or project.pause or reason_to_stand_by(project, options):
        return make_pass(project)
    reading, stored = consult(project, options.agent, commit=options.commit)
    return make_pass(project.reopened()).after(reading, stored.wrote)
