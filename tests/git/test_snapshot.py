"""Snapshots, commits and branches, in every kind of checkout."""

import os

import pytest

from tests.helpers.support import CHECKOUT, STATE, Repo, later, ops, state_text

ROTTEN = CHECKOUT / "tests/data/rotten"
AT_ONCE = "phase: 2\nreport_only_days: 0\n"


def applied(repo, *options, **more):
    return ops(repo.json("run", *options, **more), "applied")


def test_the_snapshot_holds_the_exact_bytes_and_touches_nothing_else(rotten):
    rotten.git("config", "core.autocrlf", "true")
    rotten.git("config", "commit.gpgsign", "true")
    rotten.write(".git/hooks/reference-transaction", "#!/bin/sh\nexit 1\n")
    (rotten.root / ".git/hooks/reference-transaction").chmod(0o755)
    rotten.write(".git/index.lock", "")
    rotten.write(STATE, before := rotten.read().replace("\n", "\r\n"))
    head, index = rotten.git("rev-parse", "HEAD"), (rotten.root / ".git/index").read_bytes()

    snapshot = rotten.json("run", "--apply")["snapshot"]
    assert rotten.git("rev-parse", "hygiene/backup").strip() == snapshot
    assert rotten.git("cat-file", "blob", f"{snapshot}:{STATE}") == before
    assert (rotten.git("rev-parse", "HEAD"), (rotten.root / ".git/index").read_bytes()) == (head, index)


def test_with_no_snapshot_nothing_is_applied(rotten):
    rotten.git("branch", "hygiene")
    before = rotten.read()
    assert "a branch named hygiene" in rotten.hygiene("run", "--apply", code=3).err
    assert rotten.read() == before and not rotten.archive()


def test_the_lock_of_a_killed_git_does_not_block_the_snapshot(rotten):
    rotten.write(".git/refs/heads/hygiene/backup.lock", "")
    assert applied(rotten, "--apply")


def unborn(tmp_path):
    return Repo.create(tmp_path / "p").copy_in(ROTTEN)


def sha256(tmp_path):
    repo = Repo.create(tmp_path / "p", git=False).copy_in(ROTTEN)
    repo.git("init", "-q", "--object-format=sha256")
    repo.commit()
    return repo


def worktree(tmp_path):
    (main := unborn(tmp_path)).commit()
    main.git("worktree", "add", "-q", "--detach", str(tmp_path / "tree"))
    return Repo(tmp_path / "tree")


def submodule(tmp_path):
    (inner := unborn(tmp_path)).commit()
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.root), "inner")
    return Repo(outer.root / "inner")


def subfolder(tmp_path):
    repo = Repo(Repo.create(tmp_path / "p").root / "services" / "café api").copy_in(ROTTEN)
    repo.commit()
    return repo


@pytest.mark.parametrize("make", [unborn, sha256, worktree, submodule, subfolder])
def test_every_kind_of_checkout_runs_commits_and_undoes(tmp_path, make):
    repo = make(tmp_path)
    repo.write("memory-hygiene.yaml", AT_ONCE)
    before = repo.read(), repo.memory()
    assert applied(repo, "--commit") == ["carry", "dedupe", "expire", "expire"]
    assert repo.git("cat-file", "blob", f"hygiene/backup:./{STATE}") == before[0]
    assert repo.git("cat-file", "blob", f"HEAD:./{STATE}") == repo.read()
    repo.hygiene("undo")
    assert repo.memory() == before[1]


def test_commit_takes_the_touched_files_and_no_others(rotten):
    rotten.write("staged.txt", "mine\n")
    rotten.git("add", "staged.txt")
    rotten.append("docs/money.md", "More.\n")
    rotten.hygiene("run", "--apply", "--commit")
    assert rotten.git("status", "--short").split("\n") == [" M docs/money.md", "A  staged.txt", ""]


def test_a_hook_of_another_repository_does_not_redirect_the_run(rotten, repo):
    done = rotten.process(
        "run", "--apply", GIT_DIR=str(repo.root / ".git"), GIT_INDEX_FILE="/nonexistent/index"
    )
    assert done.code == 0 and "hygiene/backup" in rotten.git("branch") and not repo.git("branch")


def test_off_the_default_branch_a_run_acts_like_check(rotten):
    rotten.write("memory-hygiene.yaml", AT_ONCE)
    rotten.git("switch", "-qc", "feature")
    before = rotten.files()
    assert "branch feature, not main" in rotten.hygiene("run").out
    assert rotten.files() == before
    rotten.append("memory-hygiene.yaml", "branches: any\n")
    assert applied(rotten)


def test_behind_its_upstream_a_run_acts_like_check(rotten, tmp_path):
    clone = Repo.clone(rotten.root, tmp_path / "clone")
    rotten.commit("Newer")
    clone.git("fetch", "-q")
    assert "behind origin/main" in clone.hygiene("run").out and not clone.git("status", "--short")
    assert applied(clone, "--apply")


def test_a_ci_runner_runs_only_in_ci(rotten, monkeypatch):
    rotten.write("memory-hygiene.yaml", AT_ONCE + "runner: ci\n")
    assert applied(rotten) == [] and "memory-run-log.md" not in rotten.files()
    monkeypatch.setenv("CI", "true")
    assert applied(rotten)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_nothing_is_written_in_the_middle_of_a_merge_or_rebase(rotten, operation):
    for branch in (["-c", "other"], ["main"]):
        rotten.git("switch", "-q", *branch)
        rotten.write("clash.txt", str(branch))
        rotten.commit()
    with pytest.raises(AssertionError):
        rotten.git(operation, "other")
    before = rotten.files()
    assert f"{operation} is in progress" in rotten.hygiene("run", "--apply", code=3).err
    assert f"{operation} is in progress" in rotten.hygiene("write", "A note", code=3).err
    assert rotten.files() == before


def test_an_ignored_memory_reaches_no_tracked_file_and_no_branch(repo):
    repo.write(".gitignore", f"{STATE}\n")
    repo.write(STATE, before := state_text(scratch="- 2026-12-01 A private zebra"))
    repo.hygiene("run", "--apply", "--commit")
    assert "zebra" not in repo.memory() and "zebra" not in repo.git("log", "--all", "-p")
    assert "zebra" in repo.read(".git/hygiene/memory-archive/2026-Q4.md")
    repo.hygiene("undo")
    assert repo.memory().endswith(before[before.index("## Scratch") :])


def test_two_branches_that_both_ran_can_be_merged_and_each_run_undone(repo):
    notes = "- 2026-12-01 Old on both\n- [ ] Stays\n- [ ] Stays too\n- 2026-12-24 Old on one"
    repo.write(STATE, state_text(scratch=notes))
    repo.hygiene("run", "--report-only", "--commit", now=later(days=-30))
    repo.git("switch", "-qc", "other")
    theirs = repo.json("run", "--apply", "--commit", now=later(days=3))["run"]
    repo.git("switch", "-q", "main")
    ours = repo.json("run", "--apply", "--commit")["run"]
    # The records merge by themselves; the Markdown is merged as a person would, keeping both sides.
    repo.write(".git/info/attributes", "*.md merge=union\n")
    repo.git("merge", "-q", "--no-edit", "other")

    repo.hygiene("run", "--apply", now=later(days=4))
    for run in (ours, theirs):
        repo.hygiene("undo", run, now=later(days=4))
    assert [repo.memory().count(words) for words in ("Old on both", "Old on one")] == [1, 1]


def test_a_link_and_the_file_mode_are_kept(rotten):
    (rotten.root / STATE).rename(rotten.root / "docs/state.md")
    (rotten.root / STATE).symlink_to("docs/state.md")
    (rotten.root / "docs/state.md").chmod(0o640)
    assert applied(rotten, "--apply")
    assert (rotten.root / STATE).is_symlink() and "cart flake" not in rotten.read("docs/state.md")
    assert (rotten.root / STATE).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", [STATE, "memory-archive", "memory-run-log.md", ".hygiene"])
def test_nothing_is_written_through_a_link_out_of_the_project(rotten, tmp_path, name):
    outside = Repo.create(tmp_path / "outside", git=False)
    outside.write(STATE, rotten.read())
    (rotten.root / name).unlink(missing_ok=True)
    (rotten.root / name).symlink_to(outside.root / STATE if name.endswith(".md") else outside.root)
    before = outside.files(), rotten.read()
    done = rotten.hygiene("run", "--apply", code=None)
    assert done.code in (2, 3) and "leads out of the project" in done.err
    assert (outside.files(), rotten.read()) == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("name", [STATE, "."])
def test_what_is_read_only_stays_as_it_is(rotten, name):
    before = rotten.read()
    (rotten.root / name).chmod(0o555)
    try:
        assert "nothing was changed" in rotten.hygiene("run", "--apply", code=3).err
        assert rotten.read() == before and rotten.check()["findings"]
    finally:
        (rotten.root / name).chmod(0o755)
