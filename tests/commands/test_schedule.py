import os
import plistlib
import subprocess

import pytest
import yaml

from hygiene.schedule.github import source
from tests.helpers.support import TOKEN, Repo
from tests.schedule.helpers import RUN_LOG, needs, settle_in

SOURCE = "git+https://example.com/team/memory-hygiene@v1"
WORKFLOW = ".github/workflows/memory-hygiene.yml"


@pytest.fixture
def awkward(tmp_path):
    return settle_in(Repo.create(tmp_path / 'ana\'s 100% <$HOME> & "co" \\\\ é'))


def github(repo, *options, spec=SOURCE, code=0):
    return repo.hygiene("schedule", "github", "--install-from", spec, *options, code=code)


def test_the_cron_line_runs_with_no_environment_from_another_folder(awkward, tmp_path):
    (line,) = awkward.hygiene("schedule", "cron").out.splitlines()
    *times, command = line.split(" ", 5)
    assert times[1:] == ["*"] * 4
    assert "%" not in command.replace("\\%", "")
    (tmp_path / "hygiene.py").write_text("raise SystemExit('shadowed')")
    as_cron_passes_it = command.replace("\\\\", "\\").replace("\\%", "%")
    done = subprocess.run(
        ["env", "-i", "/bin/sh", "-c", as_cron_passes_it], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "hygiene-full" in awkward.read(RUN_LOG)


def test_installing_twice_leaves_one_line_and_the_users_own(awkward, tmp_path):
    table, stand_in = tmp_path / "table", tmp_path / "crontab"
    table.write_text("@daily backup\n")
    stand_in.write_text('#!/bin/sh\n[ "$1" = -l ] && exec cat "$T"\ncat >"$T.new" && mv "$T.new" "$T"\n')
    stand_in.chmod(0o755)
    written = awkward.json("schedule", "cron", "--write")
    assert awkward.git("status", "--porcelain") == ""
    for _ in range(2):
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "T": str(table)}
        subprocess.run(written["install"], shell=True, env=environment, check=True)
    assert table.read_text() == "@daily backup\n" + awkward.read(written["wrote"][0])


@needs("systemd-analyze")
def test_systemd_accepts_the_units(awkward, tmp_path):
    units = [
        tmp_path / path.rpartition("/")[2] for path in awkward.json("schedule", "systemd", "--write")["wrote"]
    ]
    for unit in units:
        unit.write_text(awkward.read(f".git/hygiene/schedules/{unit.name}"))
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert done.returncode == 0
    assert "memory-hygiene" not in done.stderr
    assert "100%% <$$HOME>" in units[0].read_text()


def test_the_plist_holds_a_command_that_runs(awkward):
    agent = plistlib.loads(awkward.hygiene("schedule", "launchd").out.encode())
    assert list(agent["StartCalendarInterval"]) == ["Minute"]
    subprocess.run(agent["ProgramArguments"], env=agent["EnvironmentVariables"], cwd="/", check=True)
    assert "hygiene-full" in awkward.read(RUN_LOG)


def test_a_line_break_in_the_path_is_refused(tmp_path):
    repo = settle_in(Repo.create(tmp_path / "two\nlines", git=True))
    assert "Rename the folder" in repo.hygiene("schedule", "cron", code=2).err


def test_the_loop_line_is_daily_and_says_that_it_expires(repo):
    shown = settle_in(repo).hygiene("schedule", "loop", "--tool", "grok")
    assert "\n/loop 1d Use the memory-hygiene skill: run `hygiene run --due --brief" in shown.out
    assert "expires after seven days" in shown.out
    assert "hygiene init --tool grok" in shown.err


@needs("actionlint")
@pytest.mark.parametrize(
    ("folder", "options"),
    [
        (".", ()),
        (".", ("--direct",)),
        ("apps/my shop", ()),
        (".", ("--agent", "codex")),
        (".", ("--direct", "--agent", "model")),
    ],
)
def test_actionlint_accepts_the_workflow(repo, folder, options):
    project = settle_in(Repo.create(repo.root / folder, git=False))
    install = github(project, "--write", "--json", *options).json["install"]
    subprocess.run(install, shell=True, check=True)
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflow_asks_for_no_more_than_it_needs(repo):
    pull, direct = (yaml.safe_load(github(settle_in(repo), *options).out) for options in ((), ("--direct",)))
    assert pull["permissions"] == {"contents": "write", "pull-requests": "write"}
    assert direct["permissions"] == {"contents": "write"}


@pytest.mark.parametrize(
    ("schedule", "cron"),
    [
        ("{}", "47 4 * * 1"),
        ('{full: "30 0 * * 1,7", timezone: Europe/Berlin}', '30 0 * * 0,1"\n      timezone: "Europe/Berlin'),
        ('{full: "@daily", timezone: America/New_York}', '0 0 * * *"\n      timezone: "America/New_York'),
        ('{full: "5 4 1 * 5-7"}', "5 4 1 * 0,5,6"),
    ],
)
def test_the_workflows_schedule_is_the_policys(repo, schedule, cron):
    assert f'cron: "{cron}"' in github(settle_in(repo, f"schedule: {schedule}\n")).out


def test_an_edited_workflow_is_kept_unless_forced(repo):
    github(settle_in(repo), "--write")
    repo.append(WORKFLOW, "# mine\n")
    assert "--force" in github(repo, "--write", code=1).err
    assert "# mine" in repo.read(WORKFLOW)
    github(repo, "--write", "--force")
    assert "# mine" not in repo.read(WORKFLOW)


@pytest.mark.parametrize(
    "spec", ["hygiene", "memory-hygiene==0.1", "memory-hygiene[model]", "/opt/copy", "./${{ x }}", "-r ./x"]
)
def test_no_bare_name_or_local_folder_is_installed(repo, spec):
    assert "--install-from" in github(settle_in(repo), spec=spec, code=2).err


@pytest.mark.parametrize(
    "url",
    [
        f"https://ana:{TOKEN}@example.com/team/tool.git",
        f"git+https://{TOKEN}@example.com/team/tool.git?key={TOKEN}",
        "git@example.com:team/tool.git",
        "ssh://git@example.com:22/team/tool.git",
    ],
)
def test_the_source_is_written_without_credentials(repo, url):
    shown = github(settle_in(repo), spec=url)
    assert 'SOURCE: "git+https://example.com/team/tool.git"' in shown.out
    assert TOKEN not in shown.out + shown.err


def test_the_default_source_is_this_copys_remote_or_else_it_asks(repo, tmp_path, monkeypatch):
    copy = Repo.create(tmp_path / "copy")
    copy.write("pyproject.toml", "")
    pushed = copy.commit()
    monkeypatch.setattr(source, "INSTALLED_IN", copy.root)
    copy.git("remote", "add", "origin", str(tmp_path))
    assert "--install-from" in settle_in(repo).hygiene("schedule", "github", code=2).err
    copy.git("remote", "set-url", "origin", f"https://{TOKEN}@example.com/team/tool")
    copy.git("update-ref", "refs/remotes/origin/HEAD", pushed)
    copy.commit("Not pushed")
    assert f'"git+https://example.com/team/tool@{pushed}"' in repo.hygiene("schedule", "github").out


def test_a_pause_stops_write(repo):
    before = settle_in(repo, "paused: true\n").files()
    assert "Paused" in github(repo, "--write").err
    assert repo.files() == before


def test_a_schedule_passes_its_agent_on_and_the_workflow_names_the_secret(repo):
    assert (
        "--agent codex --tokens 9000"
        in settle_in(repo).hygiene("schedule", "cron", "--agent", "codex", "--tokens", "9000").out
    )
    shown = github(repo, "--agent", "claude")
    *_, install, run = yaml.safe_load(shown.out)["jobs"]["hygiene"]["steps"]
    assert "@anthropic-ai/claude-code@" in install["run"] and run["run"].endswith("--agent claude")
    assert "ANTHROPIC_API_KEY" in run["env"] and "ANTHROPIC_API_KEY" in shown.err


def test_a_line_that_is_too_long_for_cron_is_printed_with_a_warning_or_written_as_a_script(repo, monkeypatch):
    monkeypatch.setenv("HYGIENE_AGENT_COMMAND", "agent " * 200)
    shown = settle_in(repo).hygiene("schedule", "cron")
    assert "run --due" in shown.out and "too long" in shown.err
    files = repo.json("schedule", "cron", "--write")["files"]
    assert [len(text) < 990 for text in files.values()] == [True, False]
