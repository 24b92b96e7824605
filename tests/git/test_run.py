"""Git gives the same answers whatever its user has set, and wherever it keeps its refs."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.projects import STALE, TRUE, moved
from tests.helpers.support import STATE, TOKEN, Repo, later
from tests.helpers.tiers import OLD, applying

SETTINGS = """
[color]
ui = always
grep = always
diff = always
[i18n]
logOutputEncoding = UTF-16
[log]
showRoot = false
follow = true
[blame]
showRoot = true
[diff]
orderFile = missing
external = false
[grep]
fullName = true
[submodule]
recurse = true
"""


def program(folder, name, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)


def test_settings_and_variables_change_no_result(tmp_path, monkeypatch):
    plain = moved(tmp_path / "plain", f"{STALE}- The token is {TOKEN} here.\n")
    odd = plain.copy_to(tmp_path / "odd")
    odd.append(".git/config", SETTINGS)

    def results(repo):
        found = repo.check()
        repo.hygiene("approve", repo.proposal("redact")["id"], "--by", "ana")
        fixed = repo.json("fix", "--by", "ana", "--commit", now=later(hours=1))
        return found, fixed["diff"], fixed["committed"], repo.json("undo", now=later(hours=2))["notices"]

    expected = results(plain)
    monkeypatch.setenv("GIT_ICASE_PATHSPECS", "1")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    assert results(odd) == expected and "Rename" in str(expected[0])


@pytest.mark.parametrize("how", [["-a"], ["pay.py"]])
def test_a_hook_sees_the_index_that_is_being_committed(repo, how):
    repo.write("pay.py", "MAX_RETRIES = 3\n")
    repo.write("CLAUDE.md", "- `MAX_RETRIES` is 3.\n")
    repo.commit()
    program(
        repo.root / ".git/hooks",
        "pre-commit",
        f"{shlex.quote(sys.executable)} -m hygiene check --since HEAD --strict",
    )
    repo.write("pay.py", "MAX_RETRIES = 5\n")
    done = subprocess.run(
        ["git", "commit", "-m", "More", *how], cwd=repo.root, capture_output=True, text=True
    )
    assert done.returncode and "MAX_RETRIES" in done.stderr


def test_a_staged_squash_is_an_operation_in_progress_until_it_is_unstaged(repo):
    applying(repo).git("checkout", "-qb", "side")
    repo.write("a.py", "")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    assert "squash merge is in progress" in repo.hygiene("run", "--commit", code=3).err
    repo.git("restore", "--staged", ".")
    assert repo.json("run", "--commit")["committed"]


def test_a_reftable_repository_is_written_to_and_its_cherry_pick_is_seen(tmp_path, monkeypatch):
    if folder := os.environ.get("NEW_GIT"):
        monkeypatch.setenv("PATH", folder, prepend=os.pathsep)
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    repo = moved(tmp_path / "app", STALE)
    if not (repo.root / ".git/reftable").is_dir():
        pytest.skip("git is older than 2.46, and NEW_GIT names no folder with a newer one")
    repo.git("update-ref", "CHERRY_PICK_HEAD", "HEAD")
    assert "cherry-pick" in repo.hygiene("fix", "--by", "ana", code=3).err
    repo.git("update-ref", "-d", "CHERRY_PICK_HEAD")
    assert repo.json("fix", "--by", "ana")["snapshot"] and repo.read("CLAUDE.md") == TRUE


def test_too_old_a_git_is_named(repo, tmp_path, monkeypatch):
    applying(repo)
    program(tmp_path / "bin", "git", "echo git version 2.25.1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "git 2.25 is too old. Install git 2.31" in repo.hygiene("check", code=2).err


@pytest.mark.parametrize("padding", [0, 30])
def test_a_schedule_keeps_its_path_and_settings_but_no_secret(repo, tmp_path, monkeypatch, padding):
    folders = [tmp_path / f"a folder of tools, number {number}" for number in range(padding + 1)]
    for folder in folders:
        program(folder, "lint", 'echo "$HYGIENE_LLM_MODEL" > "$0.ran"')
    program(applying(repo).root / ".git/hooks", "pre-commit", "lint")
    monkeypatch.setenv(
        "PATH", os.pathsep.join([*map(str, folders), str(Path(shutil.which("git")).parent), "."])
    )
    for name, value in {
        "HYGIENE_LLM_MODEL": "small",
        "HYGIENE_LLM_KEY": "hunter2",
        "https_proxy": "http://a:hunter2@b",
    }.items():
        monkeypatch.setenv(name, value)
    made = repo.json("schedule", "cron", "--commit", "--write")
    assert "hunter2" not in str(made) and "HYGIENE_LLM_KEY, https_proxy" in str(made["notices"])
    line = repo.read(made["wrote"][0])
    subprocess.run(["/bin/sh", "-c", line.split(" ", 5)[5]], env={}, check=True)
    assert len(line) < 1000 and (folders[0] / "lint.ran").read_text() == "small\n"
    assert OLD not in repo.git("show", f"HEAD:{STATE}")


def test_the_workflow_downloads_no_large_files(repo, tmp_path):
    repo.write(".gitattributes", "*.bin filter=lfs\n")
    repo.write("big.bin", "pointer\n")
    remote = Repo.clone(applying(repo).root, tmp_path / "remote", "--bare")
    job, log = Repo.clone(remote.root, tmp_path / "job"), tmp_path / "smudged"
    job.git(
        "config", "filter.lfs.smudge", f'echo "skip=$GIT_LFS_SKIP_SMUDGE" >> {shlex.quote(str(log))}; cat'
    )
    assert job.process("workflow", "--direct", GITHUB_ACTIONS="true").code == 0
    assert set(log.read_text().split()) == {"skip=1"}
