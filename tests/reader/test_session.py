import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.claims.helpers import change
from tests.helpers.support import NOW, later
from tests.reader.helpers import (
    APPROVE,
    EUROS,
    FALSE,
    LAYOUTS,
    MENDED,
    POLICY,
    READS,
    RULES,
    THREE,
    packet,
    start,
)

FIX = ("fix", "--agent", "command")
GONE = {"verdict": "obsolete", "proof": [{"absent": "ledger.py"}]}


def test_one_command_mends_a_project_that_has_none_of_our_files_and_undo_takes_it_back(repo, agent):
    start(repo)
    change(repo, {POLICY: None})
    before = repo.read("CLAUDE.md")
    done = repo.hygiene(*FIX)
    assert repo.read("CLAUDE.md") == before.replace(FALSE, MENDED) and f"+- {MENDED}" in done.out
    assert agent.roles == ["reader", "verifier"] and "sends the memory's tracked text" in done.err
    reading, verifying = agent.tasks
    assert FALSE in reading["prompt"] and reading["pid"] != verifying["pid"]
    (shown,) = verifying["proposals"]
    assert (shown["file"], shown["old"], shown["new"]) == ("CLAUDE.md", f"- {FALSE}", f"- {MENDED}")
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == before
    again = repo.hygiene(*FIX)
    assert repo.read("CLAUDE.md") == before and len(agent.tasks) == 2 and "sends" not in again.err


@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_was_paid_for_is_not_asked_again(repo, agent, layout):
    file = start(repo, layout)
    shown = repo.json(*FIX, "--diff", "--by", "ana")
    assert FALSE in repo.read(file) and shown["tokens"] > 0
    asked = len(agent.tasks)
    assert repo.json(*FIX, "--by", "ana")["tokens"] == 0
    assert repo.json(*FIX)["tokens"] == 0 and len(agent.tasks) == asked
    # A fact that has an owner waits for them.
    assert (FALSE not in repo.read(file).partition("## Hygiene")[0]) == (layout != "tiers"), (
        "A fact that has an owner waits for them."
    )


@pytest.mark.parametrize("verdict", ["reject", "ask"])
def test_what_the_verifier_does_not_approve_is_not_applied(repo, agent, verdict):
    start(repo)
    agent.answers(verifier=[{"*": {"verdict": verdict, "reason": "The code may be at fault."}}])
    result = repo.json(*FIX)
    assert FALSE in repo.read("CLAUDE.md")
    assert any("The code may be at fault" in notice for notice in result["notices"]) == (verdict == "ask")
    repo.hygiene("run", "--agent", "command", "--apply")
    assert FALSE in repo.read("CLAUDE.md") and agent.roles == ["reader", "verifier"]


def test_a_refused_row_goes_back_once(repo, agent):
    start(repo)
    invented = {"proof": [{"path": "pay.py", "quote": "TRIES = 3"}]}
    bad = {words: READS[words] | invented for words in ("five times", "euros")} | RULES
    agent.answers(bad, bad | {"five times": READS["five times"]})
    result = repo.json(*FIX)
    assert agent.roles == ["reader", "reader", "verifier"] and MENDED in repo.read("CLAUDE.md")
    assert len(agent.tasks[1]["statements"]) == 2 and "is not in pay.py" in agent.tasks[1]["prompt"]
    assert len(result["refused"]) == 1


@pytest.mark.parametrize("second", ["approve", "incomplete"])
def test_an_incomplete_correction_goes_back_once_with_its_neighbours(repo, agent, second):
    start(repo, notes=[FALSE, "After the fifth try, give up."])
    both = READS | {"fifth": {"verdict": "wrong", "text": "After the third try, give up.", "proof": [THREE]}}
    agent.answers(
        READS,
        both,
        verifier=[{"*": {"verdict": v, "reason": "Mend the next line."}} for v in ("incomplete", second)],
    )
    repo.hygiene(*FIX)
    assert agent.roles == ["reader", "verifier"] * 2 and "Mend the next line." in agent.tasks[2]["prompt"]
    assert [text in repo.read("CLAUDE.md") for text in (MENDED, "third try")] == [second == "approve"] * 2


@pytest.mark.parametrize("second", ["approve", "incomplete"])
def test_an_approval_waits_while_a_change_beside_it_goes_back(repo, agent, second):
    start(repo, notes=[FALSE, "After the fifth try, give up."])
    both = READS | {"fifth": {"verdict": "wrong", "text": "After the third try, give up.", "proof": [THREE]}}
    first = {"fifth": {"verdict": "incomplete"}} | APPROVE
    agent.answers(both, verifier=[first, {"*": {"verdict": second}}])
    repo.hygiene(*FIX)
    assert len(agent.tasks[3]["proposals"]) == 2
    assert (MENDED in repo.read("CLAUDE.md")) == (second == "approve")


def test_what_had_no_room_to_go_back_is_finished_by_the_next_run(repo, agent):
    start(repo)
    agent.answers(verifier=[{"*": {"verdict": "incomplete"}}] * 2 + [APPROVE])
    repo.hygiene(*FIX, "--tokens", "1000")
    assert agent.roles == ["reader", "verifier"] and FALSE in repo.read("CLAUDE.md")
    repo.hygiene(*FIX, "--tokens", "100")
    assert agent.roles[2:] == ["verifier", "reader", "verifier"] and MENDED in repo.read("CLAUDE.md")


def test_an_answer_about_a_statement_that_has_changed_is_dropped(repo, agent):
    start(repo)
    edited = repo.read("CLAUDE.md").replace("five times", "five times, at night")
    agent.answers(READS | {"@write": {str(repo.root / "CLAUDE.md"): edited}})
    repo.hygiene(*FIX)
    assert repo.read("CLAUDE.md") == edited and agent.roles == ["reader"]


@pytest.mark.parametrize(("phase", "is_applied"), [(2, False), (3, True)])
def test_a_pass_applies_what_its_phase_allows_and_fix_the_rest(repo, agent, monkeypatch, phase, is_applied):
    start(repo, notes=[FALSE, "The ledger is kept apart."])
    change(repo, {POLICY: f"report_only_days: 0\nphase: {phase}\n"})
    agent.answers({"ledger": GONE} | READS)
    monkeypatch.setenv("HYGIENE_AGENT", "command")
    result = repo.json("run", "--due", "--commit")
    assert (MENDED in repo.read("CLAUDE.md")) == is_applied and "ledger" in repo.read("CLAUDE.md")
    assert not repo.git("status", "--porcelain").strip()
    logged = [row.split("|") for row in repo.read("memory-run-log.md").split("\n") if "| audit " in row]
    assert sum(int(row[3].replace(",", "")) for row in logged) == result["tokens"] > 0
    repo.hygiene("fix", "--agent", "none")
    assert MENDED in repo.read("CLAUDE.md") and "ledger" not in repo.read("CLAUDE.md")


def test_no_agent_is_started_by_a_light_pass_a_pause_a_check_or_a_projects_file(repo, agent, monkeypatch):
    start(repo)
    change(repo, {".env": "HYGIENE_AGENT=command\n"})
    for command in (["run", "--light", "--agent", "command"], ["check"], ["fix"], ["run"], ["audit"]):
        repo.hygiene(*command)
    monkeypatch.setenv("MEMORY_PAUSE", "1")
    repo.hygiene(*FIX)
    assert not agent.tasks


def test_a_human_tag_stays_with_a_person(repo, agent):
    start(repo, notes=["[security] The ledger is kept apart."])
    agent.answers({"ledger": GONE})
    repo.hygiene(*FIX)
    assert "ledger" in repo.read("CLAUDE.md") and agent.roles == ["reader"]


FAILURES = [
    ({"@say": "All looks fine to me."}, "no JSON array"),
    ({"@say": '[{"answer": 42}]'}, "holds no verdict"),
    ({"@say": "", "@exit": "Not logged in. Please run /login"}, "not logged in"),
    ({"@say": "", "@exit": "Prompt is too long"}, "over its context"),
    ({"@say": "", "@exit": 3}, "status 3"),
    ({"@sleep": 60}, "timed out"),
    (READS | {"@cut": 30}, "cut off"),
    ("no-such-agent", "not found"),
    ("", "is not set"),
]


@pytest.mark.parametrize(("turn", "cause"), FAILURES)
def test_a_failure_is_named_and_the_rest_is_done(repo, agent, monkeypatch, turn, cause):
    start(repo, notes=[FALSE, "Refunds are in `pay.py`, called from `app/main.py`."])
    change(repo, {"app/main.py": "import pay\n\npay.refund()\n"}, when="2026-11-02T09:00:00Z")
    change(
        repo,
        {"CLAUDE.md": repo.read("CLAUDE.md") + "- Start in `app/main.py`.\n"},
        when="2026-12-03T09:00:00Z",
    )
    change(repo, {"app/main.py": None, "cli/main.py": "import pay\n\npay.refund()\n"})
    monkeypatch.setenv("HYGIENE_AGENT_TIMEOUT", "1" if cause == "timed out" else "60")
    if isinstance(turn, str):
        monkeypatch.setenv("HYGIENE_AGENT_COMMAND", turn)
    else:
        agent.answers(turn)
    assert cause in repo.hygiene(*FIX, code=1).out
    assert "Start in `cli/main.py`" in repo.read("CLAUDE.md") and FALSE in repo.read("CLAUDE.md")
    assert cause in repo.hygiene("run", "--due", "--quiet", "--agent", "command", code=1).out
    assert "hygiene-full" in repo.read("memory-run-log.md")


def test_the_rows_before_a_cut_are_kept_and_a_failed_verifier_is_asked_again(repo, agent):
    start(repo)
    agent.answers(READS | {"@cut": -20}, READS, verifier=[{"@say": "Hm."}, APPROVE])
    assert repo.json(*FIX, code=1)["accepted"] == 2 and FALSE in repo.read("CLAUDE.md")
    repo.hygiene(*FIX)
    assert len(agent.tasks[3]["statements"]) == 1 and MENDED in repo.read("CLAUDE.md")


@pytest.mark.parametrize("ending", [{"@hang": 60}, {"@exit": 3}])
def test_the_rows_of_an_agent_that_then_fails_are_kept(repo, agent, monkeypatch, ending):
    start(repo)
    monkeypatch.setenv("HYGIENE_AGENT_TIMEOUT", "5")
    agent.answers(READS | {"@cut": -20} | ending)
    assert repo.json(*FIX, code=1)["accepted"] == 2 and MENDED in repo.read("CLAUDE.md")


def many_notes(repo):
    start(repo, notes=[f"Rule {n}: " + "keep each function short and plain, " * 8 for n in range(300)])


def test_the_caps_bound_a_run_and_all_reads_the_rest(repo, agent):
    many_notes(repo)
    first = repo.json("audit", "--agent", "command", "--tokens", "6000")
    assert 3000 < first["tokens"] <= 6000 and first["reading"]["remaining"] == first["audit"]["unread"] > 200
    second = repo.json("audit", "--agent", "command")
    assert first["tokens"] + second["tokens"] <= 30_000 and len(agent.tasks) > 2
    done = repo.hygiene("audit", "--agent", "command", "--all")
    assert "estimated" in done.err and "0 never read" in done.out
    ids = [item["id"] for task in agent.tasks for item in task["statements"]]
    assert len(ids) == len(set(ids)) == 300


def test_a_memory_full_of_faults_is_verified_within_the_cap(repo, agent):
    long = "Refunds of the shop are tried {} times, " + "and then the buyer is told of it, " * 4 + "as {}."
    start(repo, notes=[long.format("five", f"in case {n}") if n % 4 else f"Rule {n}." for n in range(300)])
    wrong = {
        f"in case {n}.": {"verdict": "wrong", "text": long.format("three", f"in case {n}"), "proof": [THREE]}
        for n in range(0, 300, 3)
    }
    agent.answers(wrong | RULES)
    reading = repo.json(*FIX, "--tokens", "16000")["reading"]
    verified = [change for task in agent.tasks for change in task.get("proposals", ())]
    assert reading["tokens"] <= 16_000 and reading["remaining"]
    assert repo.read("CLAUDE.md").count("three times") == len(verified) > 20


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_what_it_has_paid_for_and_stops_its_agents(repo, agent, number):
    start(repo)
    agent.answers(verifier=[{"@sleep": 60}])
    command = [sys.executable, "-m", "hygiene", *FIX, "--now", NOW.isoformat(), "--root", str(repo.root)]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while len(agent.tasks) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
    with pytest.raises(ProcessLookupError):
        os.kill(agent.tasks[1]["pid"], 0)
    assert not Path(agent.tasks[1]["project"]).exists()
    agent.answers()
    repo.hygiene(*FIX)
    assert agent.roles == ["verifier"] and MENDED in repo.read("CLAUDE.md")


def test_the_agent_sees_a_copy_of_what_is_tracked_and_no_token(repo, agent, monkeypatch, tmp_path_factory):
    start(repo)
    (outside := tmp_path_factory.mktemp("outside") / "canary").write_text("canary")
    (repo.root / "out").symlink_to(outside)
    (repo.root / "local").symlink_to("ignored.txt")
    (repo.root / "settings").symlink_to(".env.production")
    tracked = {
        ".gitignore": "ignored.txt\nCLAUDE.local.md\n",
        ".env.production": "A=canary",
        "tls/site.key": "canary",
    }
    change(repo, tracked | {"ignored.txt": "canary", "CLAUDE.local.md": "- The canary sings.\n"})
    repo.write("untracked.py", "canary")
    repo.append("pay.py", "# Not committed yet.\n")
    for name in ("GITHUB_TOKEN", "ACTIONS_RUNTIME_TOKEN", "ANOTHER_NAME"):
        monkeypatch.setenv(name, "canary")
    agent.answers(READS | {"@write": {"project/pay.py": "planted"}})
    repo.hygiene(*FIX)
    reading, verifying = agent.tasks
    assert "canary" not in json.dumps(
        [task | {"environment": task["environment"] | {"PYTEST_CURRENT_TEST": ""}} for task in agent.tasks]
    )
    assert reading["copy"]["project/pay.py"] == verifying["copy"]["project/pay.py"] == repo.read("pay.py")
    assert all(path.startswith("project/") and "/.git/" not in path for path in reading["copy"])

    agent.answers({"canary": {"verdict": "wrong", "text": "The canary is paid in EUR.", "proof": [EUROS]}})
    repo.hygiene(*FIX, "--private", now=later(hours=1))
    assert "paid in EUR" in repo.read("CLAUDE.local.md")
    assert "canary is paid" not in repo.git("grep", "--untracked", "-h", "")


def test_an_agent_can_judge_only_what_it_was_sent(repo, agent):
    start(repo)
    name = packet(repo)["statements"][0]["id"]
    repo.hygiene("audit", "--submit", "-", "--by", "ana", stdin=json.dumps({"id": name, "verdict": "rule"}))
    agent.answers({"@say": json.dumps([{"id": name} | READS["five times"]])})
    assert repo.json(*FIX)["accepted"] == 0 and FALSE in repo.read("CLAUDE.md")


def test_check_and_init_name_an_installed_client_and_start_none(repo, monkeypatch, tmp_path_factory):
    start(repo)
    assert "--agent" not in repo.hygiene("check").out
    client = tmp_path_factory.mktemp("bin") / "codex"
    client.write_text(f"#!/bin/sh\necho > {client}.started\n")
    client.chmod(0o755)
    monkeypatch.setenv("PATH", f"{client.parent}:{os.environ['PATH']}")
    for command in ("check", "init"):
        assert "tokens: hygiene fix --agent codex" in repo.hygiene(command).out
    assert not client.with_suffix(".started").exists()


@pytest.mark.parametrize(("language", "is_mended"), [("python", True), ("sh", False)])
def test_a_bar_is_a_pipe_only_where_a_shell_may_read_it(repo, agent, language, is_mended):
    start(repo)
    old, new = (f"```{language}\ndef refund(tries: {kind})\n```" for kind in ("int", "int | None"))
    change(repo, {"CLAUDE.md": f"# Notes\n\n{old}\n"})
    agent.answers({"def refund": {"verdict": "wrong", "text": new, "proof": [THREE]}} | RULES)
    repo.hygiene(*FIX, code=None)
    assert ("int | None" in repo.read("CLAUDE.md")) == is_mended


def test_two_runs_at_once_pay_once(repo, agent):
    start(repo)
    agent.answers(READS | {"@sleep": 2})
    runs = [
        subprocess.Popen(repo.command_line("audit", "--agent", "command"), stdout=subprocess.DEVNULL)
        for _ in "ab"
    ]
    assert [run.wait() for run in runs] == [0, 0] and agent.roles == ["reader", "verifier"]


def test_what_one_verifier_leaves_to_a_person_no_other_approves(repo, agent):
    start(repo)
    agent.answers(verifier=[{"*": {"verdict": "ask"}}])
    repo.hygiene(*FIX)
    name = repo.proposal("correct")["id"]
    assert "a person" in repo.hygiene("approve", name, "--verifier", "--by", "bot", code=1).err
    repo.hygiene("approve", name, "--by", "ana")
    assert MENDED in repo.read("CLAUDE.md")


def test_the_verdict_on_week_one_counts_verified_corrections(repo, agent):
    start(repo)
    change(repo, {"memory-hygiene.yaml": "phase: 3\n"})
    repo.hygiene("run", "--agent", "command")
    assert "would have applied 1 change (1 correct)" in repo.hygiene("run", now=later(days=7)).out
