"""The archive window in git's terms: its commits, the logs that they belong to, and the ledger before them."""

from datetime import datetime
from functools import cached_property

from hygiene.errors import InputError
from hygiene.git.log import Commit, CommitLog
from hygiene.git.queries import first_parents
from hygiene.git.view import GitView
from hygiene.globs import matching
from hygiene.layouts.base import Memory
from hygiene.layouts.ledger.facts import read_facts
from hygiene.layouts.ledger.layout import Ledger
from hygiene.markdown.document import Document
from hygiene.model.entries import Entry
from hygiene.project import Project

_HUB_SHARE = 0.05


def _touching(log: CommitLog, path: str) -> list[Commit]:
    """`*` stands for anything."""
    index = log.by_path()
    if "*" not in path:
        return index.get(path, [])
    names = matching(index, path.replace("[", "[[]"))
    return list({commit.sha: commit for name in names for commit in index[name]}.values())


class Window:
    """Git is asked about the window alone, and about all of history only to tell a hub."""

    def __init__(self, git: GitView | None, ledger: Ledger, met: Memory) -> None:
        self.git, self._ledger, self._met = git, ledger, met
        cut = max(0, len(ledger.logs) - ledger.policy.archive_window)
        self.logs = ledger.logs[cut:]
        self.since: datetime | None = ledger.logs[cut - 1].started if cut else None
        """Its work begins where the log before it ends."""
        self._hubs: dict[str, bool] = {}
        self._commits: dict[str, list[Commit]] = {}

    @property
    def _tip(self) -> str:
        return (self.git and self.git.revision) or "HEAD"

    @cached_property
    def _base(self) -> str:
        """The last commit before the window, if there is one."""
        if not self.git or not self.since:
            return ""
        return next((name for when, name in first_parents(self.git, self._tip) if when <= self.since), "")

    @cached_property
    def _recent(self) -> CommitLog | None:
        if not self.git:
            return None
        return self.git.log.after(self._base) if self._base else self.git.log

    @cached_property
    def commits(self) -> dict[str, Commit]:
        log = self._recent.commits if self._recent else []
        return {commit.sha: commit for commit in log if not self.since or commit.committed > self.since}

    @property
    def has_history(self) -> bool:
        whole = self.git and not self.git.shallow and (self.commits or self._base)
        return bool(whole and self.git and "history" not in self.git.failures)

    @cached_property
    def log_of(self) -> dict[str, str]:
        """The log that each commit carries, or else the one that the next commit with a log carries.

        Commits that belong to an older log are left out. Those after the last log belong to "".
        """
        every, names = {log.path for log in self._ledger.logs}, {log.path: log.name for log in self.logs}
        found: dict[str, str] = {}
        following: str | None = ""
        for sha, commit in self.commits.items():
            if carried := every.intersection(commit.changes):
                following = max((names[path] for path in carried if path in names), default=None)
            if following is not None:
                found[sha] = following
        return found

    def touching(self, path: str) -> list[Commit]:
        if path not in self._commits:
            commits = _touching(self._recent, path) if self._recent else []
            self._commits[path] = [commit for commit in commits if commit.sha in self.commits]
        return self._commits[path]

    def is_hub(self, path: str) -> bool:
        """So busy, both lately and ever, that its commits say nothing about any one fact."""
        if path not in self._hubs:
            recent, git = len(self.touching(path)), self.git
            busy = recent >= 2 and recent > _HUB_SHARE * len(self.commits)
            self._hubs[path] = bool(
                git and busy and len(_touching(git.log, path)) > _HUB_SHARE * len(git.log.commits)
            )
        return self._hubs[path]

    def _facts_at(self, git: GitView, commit: str) -> dict[str, Entry]:
        paths = {self._ledger.continuity.path, *(e.file for e in self._met.entries if e.is_named_in_logs)}
        files = [self._met.documents[path] for path in sorted(paths) if "\n" not in path]
        facts: dict[str, Entry] = {}
        for now, data in zip(files, git.files_at(commit, (file.path for file in files)), strict=True):
            try:
                then = (
                    now if data == now.data else Document.decode(now.path, data or b"", encoding=now.encoding)
                )
            except InputError:
                continue
            is_thread = now.path != self._ledger.continuity.path
            facts |= {fact.entry.own_id: fact.entry for fact in read_facts(then, thread_file=is_thread)}
        return facts

    @cached_property
    def _past(self) -> tuple[dict[str, Entry], dict[str, Entry]]:
        if not self.git or not (self._base or self.commits):
            return {}, {}
        earlier = next((sha for sha in self.commits if sha not in self.log_of), self._base)
        before = earlier or list(self.commits)[-1]
        return self._facts_at(self.git, self._tip), self._facts_at(self.git, before)

    @property
    def facts_committed(self) -> dict[str, Entry]:
        return self._past[0]

    @property
    def facts_before(self) -> dict[str, Entry]:
        """The live facts as the window found them, as far as history shows."""
        return self._past[1]

    @cached_property
    def named_lately(self) -> set[str]:
        """Uncommitted work belongs to the newest log, or to one that is not committed either."""
        blobs = self.git.files_at(self._tip, (log.path for log in self.logs)) if self.git else []
        fresh = [log for log, blob in zip(self.logs, blobs, strict=False) if blob is None]
        return {name for log in (*fresh, *self.logs[-1:]) for name in log.named}


def window_of(project: Project, ledger: Ledger) -> Window:
    """One for all the rounds of a plan, unless the plan adds to the logs."""
    newest = ledger.logs[-1] if ledger.logs else None
    return project.once((Window, newest), lambda: Window(project.git, ledger, project.memory))
