import json
import signal
import subprocess
import sys
import threading
from datetime import timedelta

from hygiene.loop.options import RunOptions
from hygiene.schedule.daemon import Watch
from tests.helpers.support import NOW, Repo, later
from tests.schedule.helpers import EXPIRED, MONDAY, POLICY, RUN_LOG, settle_in


def test_the_daemon_runs_a_pass_outlives_a_broken_project_and_stops_on_sigterm(tmp_path):
    broken = settle_in(Repo.create(tmp_path / "broken"), "phase: nine\n")
    sound = settle_in(Repo.create(tmp_path / "sound"), scratch=EXPIRED)
    line = [sys.executable, "-m", "hygiene", "daemon", broken.root, sound.root, "--every", "0.1", "--json"]
    line += ["--now", NOW.isoformat()]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as daemon:
        watchdog = threading.Timer(120, daemon.kill)
        watchdog.start()
        try:
            events = [json.loads(daemon.stdout.readline()) for _ in range(3)]
            broken.write("policy.new", "phase: 1\n")
            (broken.root / "policy.new").replace(broken.root / POLICY)
            events.append(json.loads(daemon.stdout.readline()))
        finally:
            daemon.send_signal(signal.SIGTERM)
            rest, errors = daemon.communicate()
            watchdog.cancel()
    assert [event["event"] for event in events] == ["start", "error", "pass", "pass"]
    assert f"{POLICY}:1" in events[1]["message"]
    assert "applied 1 expire" in events[2]["message"]
    assert (daemon.returncode, json.loads(rest)["event"], errors) == (0, "stop", b"")
    assert "build 5120" in sound.archive()


def test_it_runs_on_the_minute_and_catches_up_once_after_sleep(repo):
    watch = Watch(settle_in(repo).root, RunOptions())
    after_monday = (-31, -30, -1, 0, 1, 60 * 24 * 3, 60 * 24 * 3 + 10)
    watch.visit(MONDAY - timedelta(hours=12))
    events = [watch.visit(MONDAY + timedelta(minutes=n)) for n in after_monday]
    assert [event and event.message.split()[0] for event in events] == [
        None,
        None,
        None,
        "full",
        None,
        "light",
        None,
    ]


def test_standing_by_is_logged_once(repo):
    settle_in(repo).git("checkout", "-qb", "feature")
    watch = Watch(repo.root, RunOptions())
    assert [event.kind for n in range(4) if (event := watch.visit(later(hours=n)))] == ["standing-by"]
    assert not (repo.root / RUN_LOG).exists()
    repo.git("checkout", "-q", "main")
    assert watch.visit(later(hours=4)).kind == "pass"


def test_no_folder_at_all_is_an_error(tmp_path):
    assert "no such folder" in Repo(tmp_path / "gone").hygiene("daemon", code=2).err
