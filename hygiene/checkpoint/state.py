"""The working state that headings, labels and tick boxes mark, and how much work has been committed since."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property

from hygiene.checkpoint.inputs import CheckpointInputs, plain
from hygiene.checkpoint.titles import Role, roles_of
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import plural
from hygiene.model.entries import Entry
from hygiene.rules.ledger.threads import is_chore

STEPS: tuple[Role, ...] = ("action", "blocked", "question")
_BEHIND = timedelta(days=14)
_LABEL = regex(r"\W{0,6}([^\W\d][\w '-]{0,30})(?::(?= |$)|：)|[\[(]([\w -]{2,20})[\])] ")


class WorkingState:
    def __init__(self, inputs: CheckpointInputs) -> None:
        self.inputs, self.project = inputs, inputs.project
        self.roles = {entry: self._roles(entry) for entry in (*inputs.live, *inputs.last_log)}

    def _roles(self, entry: Entry) -> frozenset[Role]:
        """Its own labels decide, or else the nearest heading that has a role."""
        labels = filter(None, (_LABEL.match(plain(line)) for line in entry.text[:4000].split("\n")))
        own = frozenset(role for label in labels for role in roles_of(label[1] or label[2]))
        roles = own or next(filter(None, map(roles_of, reversed(entry.headings))), frozenset())
        if entry.ticked or roles & {"parked", "done"} or is_chore(entry):
            return frozenset()
        # In instructions, a tick box belongs to a checklist that is never finished.
        return (
            roles | {"action"} if entry.ticked is False and not self.inputs.is_instruction(entry) else roles
        )

    def marked(self, *roles: Role) -> list[Entry]:
        """The newest first."""
        found = (entry for entry, own in self.roles.items() if not own.isdisjoint(roles))
        return self.by_date(found)

    @property
    def steps(self) -> list[Entry]:
        """What can be started on comes before what waits for someone."""
        return sorted(self.marked(*STEPS), key=lambda entry: "action" not in self.roles[entry])

    def by_date(self, entries: Iterator[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: self._written(entry) or self.project.now, reverse=True)

    @cached_property
    def _work(self) -> list[datetime]:
        """When more than the memory was changed."""
        commits = self.project.git.log.commits if self.project.git else []
        allowed = (commit for commit in commits if commit.authored <= self.project.now)
        return [commit.authored for commit in allowed if not all(map(self.inputs.is_memory, commit.changes))]

    def _written(self, entry: Entry) -> datetime | None:
        if entry.date and not entry.date.fault(self.project.now):
            return entry.date.ages_from
        git = self.project.git
        if not git or git.shallow or entry.private:
            return None
        blame = git.blame(entry.file)
        lines = range(entry.start, entry.end)
        return max((blame[n].when if n in blame else self.project.now for n in lines), default=None)

    def lag(self, entry: Entry) -> str:
        """How far the work has gone past it. Empty if it is recent, so a dormant repository does not age."""
        written = self._written(entry)
        since = [moment for moment in self._work if written and moment > written]
        if not written or not since or max(since) - written <= _BEHIND:
            return ""
        return f"is {plural(len(since), 'commit')} and {(max(since) - written).days} days behind the work"
