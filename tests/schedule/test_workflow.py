import re
from datetime import timedelta

import pytest

from hygiene.git.workflow import Remote
from tests.helpers.support import STATE, Repo, codes, state_text, without_our_lines
from tests.schedule.github_stand_in import BRANCH, serving
from tests.schedule.helpers import EXPIRED, FACT, MONDAY, OLD_NOTE, POLICY, RUN_LOG, settle_in, start_ledger

FRESH = "- 2026-12-29 [observed] [pin] Working on vouchers\n"


@pytest.fixture
def hub(tmp_path):
    with serving(tmp_path) as served:
        yield served


def day(number, **more):
    return MONDAY + timedelta(days=number, **more)


def tick(op):
    return lambda person: person.tick(person.proposal(op, now=day(1)))


def append_a_note(person):
    person.append(STATE, FRESH)


def test_week_one_reports_week_two_applies_and_a_fresh_clone_undoes_it(hub, repo):
    hub.host(settle_in(repo, "runner: ci\n", scratch=EXPIRED))
    main = hub.tip("main")
    hub.run(day(0, minutes=20))
    assert without_our_lines(hub.read(BRANCH)) == repo.memory()
    assert "Would be applied" in hub.summary
    assert [pull["body"] for pull in hub.pulls] == [hub.summary]

    # Nobody merged, and this job starts less late than the first.
    hub.run(day(7, minutes=5))
    assert "build 5120" not in hub.read(BRANCH)
    assert "### Applied" in hub.summary
    assert [pull["body"] for pull in hub.pulls] == [hub.summary]
    assert hub.tip("main") == main

    hub.squash(day(8))
    fresh = hub.clone("--single-branch")
    fresh.hygiene("undo", now=day(9))
    assert fresh.memory() == repo.memory()


def test_a_branch_that_outlives_its_squash_brings_only_what_is_new(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED, episodic=OLD_NOTE))
    hub.run(day(0))
    hub.push(BRANCH, lambda person: person.edit("README.md", "A project", "A shop"), day(1))
    hub.run(day(1), "push")
    hub.squash(day(2))
    hub.push("main", lambda person: person.edit("README.md", "A shop", "The shop"), day(3))
    hub.push("main", lambda person: person.hygiene("write", "Cart flakes", "--by", "bo", now=day(3)), day(3))
    hub.run(day(7))
    assert "earlier" not in hub.summary
    hub.squash(day(8))
    merged = hub.clone()
    assert merged.read("README.md") == "# The shop\n"
    assert (merged.archive().count("build 5120"), merged.archive().count("Cart flakes")) == (1, 1)
    assert merged.read(RUN_LOG).count("hygiene-full") == 3


def test_quiet_weeks_need_no_pull_request_and_raise_no_alarm(hub, repo):
    hub.host(settle_in(repo, "runner: ci\n"))
    assert repo.process("run", now=day(-1), CI="true").code == 0
    hub.host(repo)
    for week in range(4):
        hub.run(day(7 * week))
    assert hub.pulls == []
    teammate = hub.clone()
    assert codes(teammate.check(day(23))) == []
    assert codes(hub.clone("--depth", "1").check(day(23))) == []
    assert teammate.json("status", now=day(23))["last_full"].startswith("2027-01-18")
    assert codes(teammate.check(day(45))) == ["hygiene-overdue"]


def test_week_one_ends_though_nothing_was_ever_merged(hub, repo):
    hub.host(settle_in(repo, "runner: ci\n"))
    hub.run(day(0))
    status = hub.clone().json("status", now=day(8))
    assert (status["phase"], status["report_only_days_left"], hub.pulls) == (2, 0, [])


def test_a_workflow_that_stopped_is_noticed_though_nothing_was_ever_merged(hub, repo):
    hub.host(settle_in(repo, "runner: ci\n"))
    hub.run(day(0))
    assert codes(hub.clone().check(day(30))) == ["hygiene-overdue"]


def test_an_idle_ledger_needs_no_pull_request(hub, repo):
    hub.host(start_ledger(repo))
    hub.run(day(0))
    assert hub.pulls == []


@pytest.mark.parametrize("main_moves_on", [False, True])
def test_a_tick_is_applied_on_the_branch_and_one_merge_finishes(hub, repo, main_moves_on):
    dead = FACT.replace("README.md", "docs/gone.md")
    repo.write("docs/gone.md", "Postgres\n")
    repo.commit()
    (repo.root / "docs/gone.md").unlink()
    hub.host(settle_in(repo, "phase: 3\nreport_only_days: 0\n", scratch=EXPIRED, durable=dead))
    hub.run(day(0))
    ticked = hub.push(BRANCH, tick("revoke"), day(1))
    if main_moves_on:
        hub.push("main", append_a_note, day(1), author="bo")
    hub.run(day(1, hours=1), "push")
    assert ticked in hub.remote.git("rev-list", BRANCH)

    tip = hub.tip()
    hub.run(day(1, hours=2), "push")
    assert hub.tip() == tip

    hub.squash(day(2))
    merged = hub.clone()
    assert "Postgres" not in merged.memory()
    assert (FRESH in merged.read()) == main_moves_on
    assert (merged.archive().count("build 5120"), merged.archive().count("in Postgres")) == (1, 1)
    assert '"by": "ana"' in merged.read(".hygiene/decisions.jsonl")
    assert merged.read(RUN_LOG).count("1 expire") == 1
    merged.hygiene("undo", now=day(3))
    assert dead in merged.read()


def test_a_rejection_on_the_branch_survives_a_conflict(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED, episodic=OLD_NOTE))
    hub.run(day(0))
    compact = repo.proposal("compact", now=day(1))["id"]
    hub.push(BRANCH, lambda person: person.hygiene("reject", compact, now=day(1)), day(1))
    hub.push("main", append_a_note, day(2))
    hub.run(day(2), "push")
    assert FRESH in hub.read(BRANCH)
    assert compact not in hub.read(BRANCH)


def test_a_persons_conflicting_edit_stays_and_turns_the_job_red(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED))
    hub.run(day(0))
    hub.push(BRANCH, lambda person: person.edit(STATE, "Postgres", "Postgres 17"), day(1))
    hub.push("main", append_a_note, day(2))
    hub.run(day(7), code=1)
    assert "Postgres 17" in hub.read(BRANCH)
    assert "Merge the default branch" in hub.pulls[0]["body"]


def test_a_push_during_the_run_is_built_upon(hub, repo, monkeypatch):
    hub.host(settle_in(repo, scratch=EXPIRED), "--direct")
    push = Remote.push

    def overtaken(*arguments):
        monkeypatch.setattr(Remote, "push", push)
        hub.push("main", append_a_note, day(1))
        push(*arguments)

    monkeypatch.setattr(Remote, "push", overtaken)
    hub.run(day(1))
    assert FRESH in hub.read("main")
    assert "build 5120" not in hub.read("main")
    assert (hub.pulls, hub.remote.git("branch")) == ([], "* main\n")


def test_a_pull_request_that_is_no_longer_needed_is_closed(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED))
    hub.run(day(0))
    hub.push("main", lambda person: person.edit(STATE, EXPIRED, FRESH), day(1))
    hub.run(day(7))
    assert [pull["state"] for pull in hub.pulls] == ["closed"]


def test_notes_stay_text_and_ignored_files_stay_out(hub, repo):
    repo.write(".gitignore", "CLAUDE.local.md\nmemory/\n")
    hub.host(settle_in(repo, scratch="- 2026-12-18 `@all` fixes #1 <img src=x> ##[error]"))
    runner = hub.clone()
    runner.write("CLAUDE.local.md", "- Prefer quince jam\n- Prefer quince jam\n")
    runner.write("memory/continuity.md", "- quince\n  <!-- id: quince | uses: many -->\n")
    before = runner.files()
    log = hub.run(day(0), runner=runner).out
    assert "@all" in hub.summary
    assert not re.search("@all|#1|<img", re.sub("`[^`]*`", "", hub.summary))
    assert "##[" not in log
    assert "quince" not in hub.summary + log + hub.remote.git("log", "-p", BRANCH)
    assert runner.files() == before


def test_a_project_in_a_subfolder_has_its_own_branch(hub, repo):
    project = settle_in(Repo.create(repo.root / "apps/shop", git=False), scratch=EXPIRED)
    hub.host(project)
    hub.run(day(0))
    hub.push("main", lambda person: person.append(f"apps/shop/{STATE}", FRESH), day(1))
    hub.run(day(7))
    hub.squash(day(8))
    merged = Repo(hub.clone().root / "apps/shop")
    assert hub.pulls[0]["head"] == "hygiene/weekly-apps-shop"
    assert FRESH in merged.read()
    assert merged.archive().count("build 5120") == 1


def test_a_score_drop_is_pushed_and_turns_the_job_red(hub, repo):
    hub.host(settle_in(repo, "max_score_drop: 1\n"))
    hub.run(day(0))
    hub.push("main", lambda person: person.write(STATE, state_text()), day(1))
    hub.run(day(7), code=1)
    assert "score-drop" in hub.pulls[0]["body"]


def test_a_refused_pull_request_names_the_setting(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED))
    hub.allows_pulls = False
    assert "Allow GitHub Actions to create" in hub.run(day(0), code=3).err
    assert "### Applied" in hub.summary


def test_it_does_nothing_where_it_should_not(hub, repo):
    hub.host(settle_in(repo, scratch=EXPIRED))
    assert "only in GitHub Actions" in hub.clone().hygiene("workflow", code=2).err
    assert "fetch-depth: 0" in hub.run(day(0), code=2, runner=hub.clone("--depth", "1")).err
    hub.push("main", lambda person: person.append(POLICY, "paused: true\n"), day(0))
    assert "Paused" in hub.run(day(0)).out
    assert hub.remote.git("branch") == "* main\n"
