"""`hygiene daemon`. APScheduler only wakes it; each project's run log says what is due."""

import gc
import logging
import signal
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hygiene.config.cron import next_firing
from hygiene.errors import HygieneError
from hygiene.files.locations import POLICY_FILE, RECORDS
from hygiene.loop.due import run_due, what_is_due
from hygiene.loop.options import RunOptions
from hygiene.loop.passes import reason_to_stand_by
from hygiene.loop.sync import pull, push
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import one_line, plural, tally
from hygiene.model.findings import SCORE_DROP
from hygiene.model.result import Result
from hygiene.output.lines import news_of
from hygiene.project import Project
from hygiene.reader.passes import with_agent

# Bounds the wait for what no watched file shows: a switch of branch, a new session log, a fault mended.
_LONGEST_REST = timedelta(minutes=5)
_ALWAYS_WATCHED = (POLICY_FILE, RECORDS + POLICY_FILE, RECORDS + "runs.jsonl")


@dataclass(frozen=True)
class Event:
    ts: datetime
    project: str
    kind: str
    """`start`, `pass`, `standing-by`, `error` or `stop`."""
    message: str


Log = Callable[[Event], None]


def _summary(result: Result, why: str, root: str) -> str:
    applied = tally(p.op for p in result.proposals if p.status == "applied") or "nothing"
    parts = [f"{result.mode} pass ({why})", f"phase {result.phase}", f"applied {applied}"]
    parts.append(f"{sum(p.status != 'applied' for p in result.proposals):,} open")
    parts += [f"score {result.score.before} to {result.score.after}"] if result.score else []
    if errors := tally(finding.code for finding in result.findings if finding.severity == "error"):
        parts.append(f"errors: {errors}")
    parts += [finding.message for finding in result.findings if finding.code == SCORE_DROP]
    parts += news_of(result, root)
    parts += result.notices[-1:] if result.committed is False else []
    if result.reading:
        parts += [line.rstrip(".") for line in (str(result.reading), *result.reading.failures)]
    return "; ".join([*parts, f"run {result.run}"])


def _fingerprint(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


@dataclass
class Watch:
    """One project. Between its scheduled times a visit costs a few `stat` calls."""

    root: Path
    options: RunOptions
    sync: bool = False
    _proposals: tuple[str, ...] = ()
    _files: list[tuple[int, int] | None] = field(default_factory=list)
    _rest: tuple[datetime, datetime] | None = None
    _obstacle: str = ""

    def visit(self, now: datetime) -> Event | None:
        files = [_fingerprint(self.root / path) for path in (*_ALWAYS_WATCHED, *self._proposals)]
        if files == self._files and self._rest and self._rest[0] <= now < self._rest[1]:
            return None
        self._files, self._rest = files, (now, now + _LONGEST_REST)
        try:
            kind, message = self._run_what_is_due(now)
        except HygieneError as error:
            kind, message = "error", str(error)
        except Exception as error:  # One project's fault must not stop the others.
            kind, message = "error", f"unexpected {type(error).__name__}: {error}"
        # An obstacle is logged when it appears, not each time that it is met.
        known, self._obstacle = self._obstacle, "" if kind == "pass" else message
        if not message or message == known:
            return None
        return Event(now, one_line(str(self.root)), kind, one_line(mask(message)))

    def _run_what_is_due(self, now: datetime) -> tuple[str, str]:
        project = Project.open(self.root, now)
        if not self.sync:
            return self._pass(project)
        outcome = self._pass(project := pull(project))
        push(project)
        return outcome

    def _pass(self, project: Project) -> tuple[str, str]:
        now = project.now
        schedule, zone = project.policy.schedule, project.policy.zone
        upcoming = (next_firing(expression, now, zone) for expression in (schedule.light, schedule.full))
        self._proposals = (project.locations.proposals,)
        self._rest = now, min(now + _LONGEST_REST, *upcoming)
        if project.pause:
            return "standing-by", f"paused ({project.pause})"
        if not (due := what_is_due(project)):
            return "pass", ""
        if reason := reason_to_stand_by(project, self.options):
            return "standing-by", reason
        options = replace(self.options, light=due.light)
        result = with_agent(project, options, lambda fresh: run_due(fresh, due, options))
        return "pass", _summary(result, due.why, str(self.root)) if result.wrote else ""


def serve(
    roots: Sequence[Path],
    options: RunOptions,
    log: Log,
    *,
    every: float,
    start: datetime | None,
    sync: bool = False,
) -> None:
    """Returns after SIGTERM or SIGINT, once the pass under way has ended. The clock runs on from `start`."""
    from apscheduler.schedulers.background import BackgroundScheduler

    gc.enable()  # A command may start without it, and this one runs for months.
    offset = start.replace(tzinfo=start.tzinfo or UTC) - datetime.now(UTC) if start else timedelta()
    watches = [Watch(root, options, sync) for root in roots]
    stopping = threading.Event()

    def now() -> datetime:
        return datetime.now(UTC) + offset

    def visit_all() -> None:
        for watch in watches:
            if not stopping.is_set() and (event := watch.visit(now())):
                log(event)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    # It would warn of every wake-up that a long round makes it skip.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(
        visit_all,
        "interval",
        seconds=every,
        next_run_time=datetime.now(UTC),
        coalesce=True,
        max_instances=1,
        misfire_grace_time=None,
    )
    log(Event(now(), "", "start", f"watching {plural(len(watches), 'project')}"))
    scheduler.start()
    # With a timeout, since a signal that lands on another thread does not end a wait.
    while not stopping.wait(1):
        pass
    scheduler.shutdown(wait=True)
    log(Event(now(), "", "stop", "stopped"))
