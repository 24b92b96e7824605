"""Other writers, other runs, a wrong clock and damaged records."""

import subprocess
import sys

import pytest

from hygiene.loop import writer
from tests.helpers.appending import append_during_runs
from tests.helpers.support import STATE, codes, later, ops


def test_notes_appended_during_runs_are_kept_once(repo):
    statuses, archived, copies = append_during_runs(repo, 150, keep_open=0.015)
    assert set(copies) == {1} and set(statuses) == {0}
    assert archived


@pytest.fixture
def meanwhile(monkeypatch):
    """Calls a function after each snapshot: when the plan is made, and nothing is written yet."""

    def install(act):
        real = writer.take_snapshot
        monkeypatch.setattr(writer, "take_snapshot", lambda *given: (real(*given), act())[0])

    return install


def test_a_rewrite_wins_and_the_run_plans_again(rotten, meanwhile):
    theirs = rotten.read().replace("[hypothesis] The cart flake", "[pin] The cart flake")
    meanwhile(lambda: rotten.write(STATE, theirs))
    assert ops(rotten.json("run", "--apply"), "applied") == ["carry", "dedupe", "expire"]
    assert "[pin] The cart flake" in rotten.read() and "cart flake" not in rotten.archive()


def test_the_run_stands_down_before_a_file_that_keeps_changing(rotten, meanwhile):
    meanwhile(lambda: rotten.edit(STATE, "checkout service", "checkout service, again"))
    assert STATE in rotten.hygiene("run", "--apply", code=3).err
    assert "cart flake" in rotten.read() and not rotten.archive()


def test_a_tick_made_during_a_run_survives(rotten, meanwhile):
    rotten.hygiene("run")
    compact, ticks = rotten.proposal("compact"), iter([True])
    meanwhile(lambda: next(ticks, False) and rotten.tick(compact))
    assert "compact" in ops(rotten.json("run", "--apply"), "applied")


def test_runs_at_once_apply_everything_once(rotten):
    line = rotten.command_line("run", "--apply")
    runs = [subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(3)]
    statuses = sorted(run.wait() for run in runs)
    assert statuses[0] == 0 and set(statuses) <= {0, 3}
    assert rotten.archive().count("cart flake") == 1 and rotten.memory().count("Refund retries") == 1
    assert rotten.read("memory-run-log.md").count("hygiene-full") == statuses.count(0)


def test_a_live_lock_blocks_and_a_dead_one_does_not(rotten):
    (rotten.root / ".git/hygiene").mkdir(parents=True)
    hold = "import filelock; lock = filelock.FileLock('.git/hygiene/lock'); lock.acquire(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], cwd=rotten.root, **pipes) as holder:
        holder.stdout.readline()
        assert "another writer" in rotten.hygiene("run", "--apply", code=3).err
        holder.kill()
    assert ops(rotten.json("run", "--apply"), "applied")


def test_a_clock_set_back_takes_nothing_and_undo_still_means_the_last_run(rotten):
    rotten.hygiene("run", "--apply")
    after = rotten.memory()
    result = rotten.json("run", "--apply", now=later(days=-400), code=None)
    assert ops(result, "applied") == [] and rotten.memory() == after
    assert "hygiene-overdue" not in codes(result)
    rotten.hygiene("undo", now=later(days=-400))
    assert "cart flake" in rotten.memory()


@pytest.mark.parametrize("name", ["runs", "activity", "changes-2026-Q4", "decisions"])
def test_a_torn_last_line_is_passed_over_and_later_records_are_whole(rotten, name):
    rotten.hygiene("run", "--report-only", now=later(minutes=-1))
    rotten.append(f".hygiene/{name}.jsonl", '{"v": 1, "ts": "2026-12-2')
    rotten.append("memory-run-log.md", "| 2026-12-25T08:59:30Z | hygi")
    before = rotten.memory()
    out = rotten.hygiene("run", "--apply").out + rotten.hygiene("undo").out
    assert rotten.memory() == before and f"{name}.jsonl" in out
    assert "\n| 2026-12-25T09:00:00Z | hygiene-full |" in rotten.read("memory-run-log.md")
