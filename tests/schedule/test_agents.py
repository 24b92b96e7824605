"""What agents and hooks see: skills, digests and annotations."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from hygiene.config.agents import SKILLS
from hygiene.markdown.words import estimate_tokens
from hygiene.project import Project
from tests.helpers.support import CHECKOUT, STATE, TOKEN, Repo, fact, later, state_text
from tests.schedule.helpers import EXPIRED, FACT, OLD_NOTE, POLICY, needs, settle_in, start_ledger

SETTINGS = ".claude/settings.json"


@pytest.fixture
def shell(tmp_path):
    """Runs a line in a project, with this copy of the product on PATH as `hygiene`."""
    command = tmp_path / "bin/hygiene"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m hygiene "$@"\n')
    command.chmod(0o755)
    environment = os.environ | {"PATH": f"{command.parent}:{os.environ['PATH']}"}
    return lambda repo, line: subprocess.run(
        line, shell=True, cwd=repo.root, env=environment, capture_output=True, text=True
    )


@needs("agentskills")
@pytest.mark.parametrize("skill", SKILLS)
def test_agentskills_accepts_the_skill(skill):
    done = subprocess.run(
        ["agentskills", "validate", CHECKOUT / "schedules/skills" / skill], capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_names_only_options_that_exist(repo, skill):
    text = (CHECKOUT / "schedules/skills" / skill / "SKILL.md").read_text("utf-8")
    commands = re.findall(r"`hygiene (\w+)([^`]*)`", text)
    assert commands
    for name, rest in commands:
        assert set(re.findall(r"--[\w-]+", rest)) <= set(repo.hygiene(name, "--help").out.split())


def commands_in(skill):
    text = (CHECKOUT / "schedules/skills" / skill / "SKILL.md").read_text("utf-8")
    return [shlex.split(line) for line in re.findall(r"`hygiene (\w+ [^`]+)`", text)]


@pytest.mark.parametrize("start", [settle_in, start_ledger])
def test_the_skills_commands_work_from_a_write_to_its_approval(repo, start):
    start(repo).append(POLICY, "phase: 3\n")
    texts = ["Cart flakes", "Lunch is at noon", "Mail was slow", "Money is stored as cents"]
    values = {"PATH": "README.md", "NAME": "ana", "ID": "money"}
    writes = [line for line in commands_in("memory-write") if line[0] == "write"]
    for line, text in zip(writes, texts, strict=True):
        repo.hygiene(*((values | {"TEXT": text}).get(word, word) for word in line), "--by", "ana")
    run, *_, show = commands_in("memory-hygiene")
    (values["ID"],) = re.findall(r"for a verifier: (p-\w+) promote", repo.hygiene(*run).out)
    values["NAME"] = "checker"
    *_, approve, reject = (
        [values.get(word, word) for word in line] for line in commands_in("memory-verifier")
    )
    assert repo.json(show[0], values["ID"])["verifier"]["verdict"] == "PASS"
    repo.copy_to(repo.root.parent / "other").hygiene(*reject)
    repo.hygiene(*approve)
    assert "Applied 1 promote" in repo.hygiene(*run, now=later(minutes=1)).out
    assert set(texts) <= {entry.text.partition(" (")[0] for entry in Project.open(repo.root).memory.entries}


@pytest.mark.parametrize(("mode", "most"), [("--light", 300), ("--full", 1500)])
def test_a_digest_is_bounded_and_leads_with_errors(repo, mode, most):
    facts = "".join(fact(f"f.{n}", f"订单服务 {n} " + "使用数据库" * 20, owner="") for n in range(60))
    notes = "".join(f"- 2026-12-01 [observed] [security] Port {n} {'é' * 90}\n" for n in range(60))
    settle_in(repo, durable=facts, scratch=f"{notes}- 2026-12-25 The key is {TOKEN}")
    digest = repo.hygiene("run", mode, "--brief").out
    assert most / 2 < estimate_tokens(len(digest.encode())) <= most
    assert digest.split("\n")[2].startswith("error secret")
    assert re.search(r"\n\d+ more: hygiene check\n$", digest)
    assert TOKEN not in digest


def test_a_digest_says_who_decides(rotten):
    digest = rotten.hygiene("run", "--brief").out
    assert f"for a verifier: {rotten.proposal('compact')['id']}" in digest
    assert f"for a person: {rotten.proposal('resolve')['id']}" in digest


def test_brief_status_is_one_line_and_quiet_only_speaks_when_needed(repo):
    settle_in(repo, scratch=EXPIRED).hygiene("run", "--report-only")
    (line,) = repo.hygiene("status", "--brief").out.splitlines()
    assert "1 stale" in line
    assert repo.hygiene("status", "--brief", "--quiet").out == ""
    assert "OVERDUE" in repo.hygiene("status", "--brief", "--quiet", now=later(days=20)).out


def test_the_hook_is_offered_and_written_only_on_request(repo, shell):
    assert "init --hook" in settle_in(repo).hygiene("init", "--tool", "claude").out
    assert not (repo.root / SETTINGS).exists()
    repo.hygiene("init", "--hook")
    repo.write(STATE, state_text(durable=fact("db.engine", "We use Postgres", owner="")))
    hook = json.loads(repo.read(SETTINGS))["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert shell(repo, hook).stdout == ""
    repo.hygiene("run")
    assert "1 to decide" in shell(repo, hook).stdout
    assert "--hook" not in repo.hygiene("init", "--tool", "claude").out


def test_settings_that_are_not_plain_json_are_not_edited(repo):
    repo.write(SETTINGS, "{} // Mine.")
    assert "hygiene hook" in repo.hygiene("init", "--hook").out
    assert repo.read(SETTINGS) == "{} // Mine."


def test_the_pre_commit_hook_fails_only_on_what_the_commit_brings(repo, shell):
    (hook,) = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    repo.write(STATE, state_text())
    assert shell(repo, hook["entry"]).returncode == 0
    settle_in(repo, durable=FACT + "- 2026-01-22 [hypothesis] Retries are safe")
    assert shell(repo, hook["entry"]).returncode == 0
    repo.append(STATE, f"- The key is {TOKEN}\n")
    assert shell(repo, hook["entry"]).returncode == 1


@needs("pre-commit")
def test_pre_commit_accepts_the_definition(tmp_path):
    line = ["pre-commit", "validate-manifest", CHECKOUT / ".pre-commit-hooks.yaml"]
    done = subprocess.run(line, env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path)}, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def test_annotations_name_the_place_and_notes_cannot_pose_as_commands(repo, monkeypatch):
    durable = fact("::stop-commands::x", "We use Postgres", owner="")
    project = settle_in(
        Repo.create(repo.root / "a,b", git=False), durable=durable, scratch=EXPIRED + " 5% ##[error]"
    )
    assert "::warning" not in project.hygiene("check").out
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    lines = [line.strip() for line in project.hygiene("check").out.splitlines()]
    commands = [line for line in lines if line.startswith("::") or "##[" in line]
    assert len(commands) == 2
    assert all(line.startswith("::warning file=a%2Cb/MEMORY-STATE.md,line=") for line in commands)
    assert "5%25" in "".join(commands)
    assert len(project.json("check")["findings"]) == 2
    assert "::warning" not in project.hygiene("check", "--since", "HEAD").out


def test_an_ignored_file_gets_no_annotation(repo, monkeypatch):
    repo.write(".gitignore", STATE)
    settle_in(repo, episodic=OLD_NOTE)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    shown = repo.hygiene("check").out
    assert "stale-episodic" in shown
    assert "::warning" not in shown
