import subprocess
import sys

import pytest

from tests.helpers.support import STATE, TOKEN, fact, later
from tests.schedule.helpers import EXPIRED, OLD_NOTE, add_session, settle_in, start_ledger


def test_it_lists_what_the_last_pass_left_and_writes_nothing(rotten):
    result = rotten.json("run")
    before, status = rotten.files(), rotten.json("status")
    shown = ("id", "op", "status", "waits_for", "reason")
    to_decide = [{key: p[key] for key in shown} for p in result["proposals"] if p["gate"] != "auto"]
    assert (status["proposals"], status["to_decide"]) == (to_decide, len(to_decide))
    assert (status["score"], status["automatic"]["expire"]) == (result["score"]["after"], 2)
    assert rotten.files() == before


def test_sizes_and_ages_are_measured_now(repo):
    settle_in(repo).hygiene("run")
    repo.append(STATE, f"{EXPIRED}\n{EXPIRED} [pin]\n")
    status = repo.json("status")
    assert (status["budget"], status["stale"]) == (repo.check()["budget"], 1)


def test_a_ledgers_sizes_are_those_of_a_full_look(repo):
    assert start_ledger(repo).json("status")["budget"] == repo.check()["budget"]
    add_session(repo, "2026-12-02-090000")
    assert "1 session since review" in repo.hygiene("status", "--brief").out


def test_it_counts_down_the_first_week(repo):
    settle_in(repo, "phase: 2\n")
    assert "never; due now" in repo.hygiene("status").out
    repo.hygiene("run")
    assert "5 days left before phase 2" in repo.hygiene("status", now=later(days=2)).out
    assert repo.json("status", now=later(days=7))["phase"] == 2


def test_it_counts_what_the_list_has_no_room_for(repo):
    facts = "".join(fact(f"f.{n}", f"Ticket {n} is with Dana", owner="") for n in range(20))
    settle_in(repo, durable=facts).hygiene("run")
    assert "6 more waiting" in repo.hygiene("status").out
    assert "20 to decide" in repo.hygiene("status", "--brief").out


def test_a_blocked_proposal_is_listed_and_nobody_is_asked(repo):
    repo.write("memory-budget.md", "- durable_max_facts: 1\n")
    settle_in(repo, episodic="- 2026-12-24 [decided] Money is stored as cents")
    assert "promote" not in repo.hygiene("run", "--brief").out
    assert "Waiting for room in Durable" in repo.hygiene("status").out
    assert repo.hygiene("status", "--quiet").out == ""


def test_a_tick_shows_at_once(repo):
    settle_in(repo, "phase: 2\n", episodic=OLD_NOTE).hygiene("run")
    repo.tick(repo.proposal("compact"))
    assert "Approved, waiting for phase 2" in repo.hygiene("status").out


def test_a_secret_typed_into_the_list_is_masked(repo):
    settle_in(repo, episodic=OLD_NOTE).hygiene("run")
    repo.edit(STATE, "1 old note", TOKEN)
    assert TOKEN not in repo.hygiene("status").out


def test_no_memory_is_an_error(repo):
    assert "hygiene init" in repo.hygiene("status", code=2).err


@pytest.mark.parametrize("command", [["status"], ["run", "--due"]])
def test_no_rule_is_loaded_though_a_log_has_come(repo, command):
    start_ledger(repo).hygiene("run")
    add_session(repo, "2026-12-02-090000")
    line = [sys.executable, "-X", "importtime", *repo.command_line(*command)[1:]]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "hygiene.loop.due" in imported
    assert "hygiene.rules" not in imported
