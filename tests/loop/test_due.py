import subprocess
import sys
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from hygiene.loop.due import run_due, what_is_due
from hygiene.loop.options import RunOptions
from hygiene.project import Project
from tests.helpers.support import NOW, STATE, later, ops
from tests.schedule.helpers import EXPIRED, MONDAY, OLD_NOTE, POLICY, add_session, settle_in, start_ledger


def due(repo, now=NOW, *options):
    return repo.json("run", "--due", *options, now=now)["mode"]


def test_a_first_pass_is_full_and_then_nothing_is_written(repo):
    settle_in(repo)
    assert due(repo) == "full"
    before = repo.files(), {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}
    assert due(repo, later(hours=5)) == "none"
    assert repo.hygiene("run", "--due", "--brief").out.startswith("Nothing is due. Statements that wait")
    assert (repo.files(), {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}) == before


def test_an_idle_call_loads_no_rule(repo):
    settle_in(repo).hygiene("run")
    # With --json the real command answers, and not the note that ends a call early.
    line = [sys.executable, "-X", "importtime", *repo.command_line("run", "--due", "--json")[1:]]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "hygiene.loop.due" in imported
    assert "hygiene.rules" not in imported


def test_missed_times_catch_up_once(repo):
    settle_in(repo).hygiene("run")
    assert [due(repo, later(days=2)), due(repo, later(days=2))] == ["light", "none"]
    assert [due(repo, later(days=40)), due(repo, later(days=40, hours=1))] == ["full", "none"]


def test_a_frequent_light_pass_does_not_give_way(repo):
    settle_in(repo, 'schedule: {light: "0 * * * *"}\n').hygiene("run", now=MONDAY - timedelta(hours=1))
    assert [due(repo, MONDAY + timedelta(minutes=n)) for n in (-40, 0, 20)] == ["light", "full", "light"]


@pytest.mark.parametrize(
    ("zone", "light", "full"),
    [
        ("Europe/Berlin", "30 2 * * *", "0 0 * * mon"),
        ("America/New_York", "17 1 * * *", "47 4 * * 1"),
    ],
)
def test_a_year_has_one_pass_a_day_and_the_full_one_on_mondays(repo, zone, light, full):
    settle_in(repo, f'schedule: {{light: "{light}", full: "{full}", timezone: {zone}}}\n')
    start = datetime(2026, 12, 31, 23, 30, tzinfo=ZoneInfo(zone)).astimezone(UTC)
    project, passes = Project.open(repo.root, start), []
    times = {"hygiene": [start], "hygiene-full": [start]}
    # Only the run log is simulated: reading a real one at each of these instants would take minutes.
    history = project.history
    history.pass_times = lambda op="hygiene": times[op]
    for hours in range(1, 365 * 24):
        at = replace(project, now=start + timedelta(hours=hours))
        vars(at)["history"] = history
        if found := what_is_due(at, phase=1):
            times |= {"hygiene": [at.now], f"hygiene-{found.mode}": [at.now]}
            passes.append((at.today, found.mode))
    days = [date(2027, 1, 1) + timedelta(days=n) for n in range(365)]
    assert passes == [(day, "light" if day.weekday() else "full") for day in days]


def test_the_hour_that_repeats_runs_once(repo):
    settle_in(repo, 'schedule: {light: "30 1 * * *", timezone: America/New_York}\n')
    second_time_round = datetime(2026, 11, 1, 6, 10, tzinfo=UTC)
    assert [due(repo, second_time_round + timedelta(minutes=n)) for n in (0, 1, 30)] == [
        "full",
        "none",
        "none",
    ]


def test_day_of_month_and_weekday_are_alternatives_as_in_cron(repo):
    settle_in(repo, 'schedule: {light: "@yearly", full: "0 5 26 * 7"}\n').hygiene("run")
    assert [due(repo, later(days=n)) for n in (1, 2, 3)] == ["full", "full", "none"]


def test_an_impossible_schedule_is_refused(repo):
    settle_in(repo, 'schedule: {full: "0 4 30 2 *"}\n')
    assert "never fire" in repo.hygiene("run", "--due", code=2).err


@pytest.mark.parametrize("by_tick", [True, False])
def test_an_approval_makes_a_pass_due_once(repo, by_tick):
    settle_in(repo, episodic=OLD_NOTE).hygiene("run")
    compact = repo.proposal("compact")
    repo.tick(compact) if by_tick else repo.hygiene("approve", compact["id"], "--verifier")
    assert repo.json("status")["due"] == "full"
    assert ops(repo.json("run", "--due", now=later(minutes=1)), "applied") == ["compact"]
    assert due(repo, later(minutes=2)) == "none"


def test_an_approval_waits_for_its_phase(repo):
    note = "- 2026-12-24 [decided] Money is stored as cents (evidence: README.md)"
    settle_in(repo, episodic=note).hygiene("run")
    repo.hygiene("approve", repo.proposal("promote")["id"], "--later", "--by", "ana", "--owner", "ana")
    assert due(repo, later(minutes=1)) == "none"
    repo.hygiene("run", now=later(minutes=2))
    repo.append(POLICY, "phase: 3\n")
    assert ops(repo.json("run", "--due", now=later(minutes=3)), "applied") == ["promote"]


@pytest.mark.parametrize("by_tick", [True, False])
def test_a_dead_approval_makes_nothing_due(repo, by_tick):
    settle_in(repo, episodic=OLD_NOTE).hygiene("run")
    compact = repo.proposal("compact")
    repo.tick(compact) if by_tick else repo.hygiene("approve", compact["id"], "--verifier")
    repo.edit(STATE, OLD_NOTE, "- 2026-12-24 [observed] The export is on time again")
    assert due(repo, later(minutes=1)) == "none"


def test_the_ledgers_trigger_fires_once(repo):
    start_ledger(repo).hygiene("run")
    add_session(repo, "2026-12-02-090000")
    assert due(repo, later(minutes=1)) == "none"
    for day in range(3, 20):
        add_session(repo, f"2026-12-{day:02}-090000")
    assert [due(repo, later(minutes=n), "--report-only") for n in (2, 3)] == ["full", "none"]


def test_two_schedulers_make_one_pass(repo):
    project = Project.open(settle_in(repo).root, NOW)
    found = what_is_due(project)
    repo.hygiene("run", "--due")
    assert run_due(project, found, RunOptions()).mode == "none"


def test_on_another_branch_it_stands_by(repo):
    settle_in(repo, scratch=EXPIRED).git("checkout", "-qb", "feature")
    before = repo.files()
    assert "this is branch feature" in repo.hygiene("run", "--due").out
    assert repo.files() == before
    assert "stands by" in repo.hygiene("run", "--due", "--quiet").out
    assert repo.hygiene("run", "--due", "--quiet").out == ""


def test_quiet_speaks_when_the_score_drops(repo):
    settle_in(repo, "max_score_drop: 1\n")
    assert repo.hygiene("run", "--due", "--quiet").out == ""
    repo.edit(STATE, "## Episodic", "- 2026-12-22 [hypothesis] Retries are safe\n\n## Episodic")
    assert "score-drop" in repo.hygiene("run", "--due", "--quiet", now=later(days=4), code=1).out
