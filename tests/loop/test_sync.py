import socket

import pytest

from hygiene.git import run
from tests.helpers.projects import TRUE, moved
from tests.helpers.support import Repo, later


@pytest.fixture
def clones(tmp_path):
    first = moved(tmp_path / "first", TRUE)
    first.hygiene("init")
    first.commit()
    remote = Repo.clone(first.root, tmp_path / "remote", "--bare")
    return remote, Repo.clone(remote.root, tmp_path / "server"), Repo.clone(remote.root, tmp_path / "laptop")


def push_work(laptop, name="work.txt"):
    laptop.git("pull", "-q")
    laptop.write(name, "more\n")
    laptop.commit("Work")
    laptop.git("push", "-q")


def test_a_clone_that_is_behind_catches_up_and_publishes(clones):
    remote, server, laptop = clones
    push_work(laptop)
    server.hygiene("run", "--due", "--sync")
    newest, before = remote.git("log", "--format=%s", "-2").splitlines()
    assert newest.startswith("Memory hygiene:") and before == "Work"
    assert server.git("status", "--porcelain") == ""


def test_a_push_that_lost_a_race_goes_through_next_time_and_loses_nothing(clones):
    remote, server, laptop = clones
    server.hygiene("run", "--commit")
    push_work(laptop)
    server.hygiene("run", "--due", "--sync", now=later(hours=1))
    assert remote.git("rev-parse", "main") == server.git("rev-parse", "HEAD")
    remote.git("merge-base", "--is-ancestor", laptop.git("rev-parse", "HEAD").strip(), "main")


def test_commits_of_others_are_not_pushed(clones):
    remote, server, _ = clones
    before = remote.git("rev-parse", "main")
    server.commit("Half done")
    assert "Half done" in server.hygiene("run", "--sync", code=3).err
    assert remote.git("rev-parse", "main") == before


def test_edits_in_the_way_are_kept(clones):
    _, server, laptop = clones
    push_work(laptop, "CLAUDE.md")
    server.append("CLAUDE.md", "- Mine.\n")
    before = server.files()
    assert "could not catch up" in server.hygiene("run", "--sync", code=3).err
    assert {path: data for path, data in server.files().items() if path in before} == before


def test_without_an_upstream_the_remedy_is_named(tmp_path):
    assert "--set-upstream-to" in moved(tmp_path / "app", TRUE).hygiene("run", "--sync", code=2).err


def test_a_race_with_a_new_note_is_merged_by_entry(clones):
    remote, server, laptop = clones
    laptop.hygiene("init", "--tiered")
    laptop.hygiene("write", "An old note")
    laptop.commit()
    laptop.git("push", "-q")
    server.git("pull", "-q")
    server.hygiene("run", "--apply", "--commit", now=later(days=5))
    laptop.hygiene("write", "A newer note", "--commit", now=later(days=5, hours=1))
    laptop.git("push", "-q")
    server.hygiene("run", "--due", "--sync", now=later(days=5, hours=2))
    memory = remote.git("show", "main:MEMORY-STATE.md")
    assert "A newer note" in memory and "An old note" not in memory


def test_a_commit_of_ours_that_someone_amended_is_not_pushed(clones):
    remote, server, _ = clones
    server.hygiene("run", "--commit")
    server.write("wip.txt", "Not ready\n")
    server.git("add", "wip.txt")
    server.git("commit", "-q", "--amend", "--no-edit")
    assert "never pushed before" in server.hygiene("run", "--sync", now=later(hours=1), code=3).err
    assert "wip.txt" not in remote.git("ls-tree", "main")


@pytest.mark.parametrize("pushed_by", ["--sync", "hand", "hand, and fetched since"])
def test_a_commit_that_was_removed_from_the_remote_is_not_pushed_again(clones, pushed_by):
    remote, server, _ = clones
    before = remote.git("rev-parse", "main")
    server.hygiene("run", "--sync" if pushed_by == "--sync" else "--commit")
    server.git("push", "-q")
    remote.git("update-ref", "refs/heads/main", before.strip())
    if "fetched" in pushed_by:
        server.git("fetch", "-q")
    server.hygiene("run", "--sync", now=later(hours=1), code=3)
    assert remote.git("rev-parse", "main") == before


def test_no_setting_makes_it_push_more(clones):
    remote, server, _ = clones
    server.git("tag", "-am", "Draft", "v9")
    server.git("branch", "draft")
    for name, value in {"push.followTags": "true", "remote.origin.push": "refs/heads/*:refs/heads/*"}.items():
        server.git("config", name, value)
    server.hygiene("run", "--sync")
    assert remote.git("for-each-ref", "--format=%(refname)") == "refs/heads/main\n"
    assert remote.git("rev-parse", "main") == server.git("rev-parse", "HEAD")


@pytest.mark.parametrize(("mine", "theirs"), [("mine", "mine"), ("mine/a.md", "mine"), ("mine", "mine/a.md")])
@pytest.mark.parametrize("has_a_commit", [False, True])
def test_an_ignored_file_is_not_overwritten(clones, mine, theirs, has_a_commit):
    _, server, laptop = clones
    if has_a_commit:
        server.hygiene("run", "--commit")
    server.write(".git/info/exclude", "/mine\n")
    server.write(mine, "Only here\n")
    push_work(laptop, theirs)
    assert f"would overwrite {mine}" in server.hygiene("run", "--sync", code=3).err
    assert server.read(mine) == "Only here\n"


def test_a_silent_remote_is_given_up(clones, monkeypatch):
    _, server, _ = clones
    monkeypatch.setattr(run, "SILENCE_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server.git("remote", "set-url", "origin", f"git://127.0.0.1:{listener.getsockname()[1]}/x")
        assert "the remote was silent" in server.hygiene("run", "--sync", code=3).err


def test_what_a_hook_added_to_our_commit_is_not_pushed(clones):
    remote, server, _ = clones
    server.write(".git/hooks/pre-commit", "#!/bin/sh\ngit add -A\n")
    (server.root / ".git/hooks/pre-commit").chmod(0o755)
    server.write("wip.txt", "half done\n")
    server.hygiene("run", "--sync", code=3)
    assert "wip.txt" not in remote.git("ls-tree", "--name-only", "main")


def test_a_push_that_arrived_without_an_answer_is_not_made_again(clones, monkeypatch):
    remote, server, _ = clones
    before = remote.git("rev-parse", "main").strip()
    remote.write("hooks/post-receive", "#!/bin/sh\nsleep 4\n")
    (remote.root / "hooks/post-receive").chmod(0o755)
    monkeypatch.setattr(run, "SILENCE_SECONDS", 2)
    server.hygiene("run", "--sync", code=3)
    assert remote.git("rev-parse", "main").strip() != before
    remote.git("update-ref", "refs/heads/main", before)
    server.hygiene("run", "--due", "--sync", now=later(hours=1), code=3)
    assert remote.git("rev-parse", "main").strip() == before
