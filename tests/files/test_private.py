"""Private state lies in git's common directory, and what 209a0f9 kept elsewhere is moved there."""

import itertools
import os
import shutil
import stat

import pytest

from hygiene.files.private import registry_folder
from tests.helpers.injection import NOT_REACHED, run_with_fault
from tests.helpers.projects import STALE, TRUE, hygiene, moved
from tests.helpers.support import CHECKOUT, STATE, STORE, Repo, later, ops, state_text
from tests.helpers.tiers import OLD, applying

STORED = CHECKOUT / "tests/data/format-1-private-files"
MINE, HERON = "CLAUDE.local.md", "- Ask the heron team before touching billing.\n"
TOMORROW = later(days=1)


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def linked(repo, name="linked"):
    repo.git("worktree", "add", "-q", "-b", name, str(repo.root.with_name(name)))
    return Repo(repo.root.with_name(name))


def fold_private_notes(repo, now=TOMORROW):
    repo.write(MINE, HERON * 2)
    return repo.json("approve", repo.proposal("dedupe", "heron")["id"], "--by", "ana", now=now)


def test_git_clean_does_not_reach_the_store_and_only_the_user_can_open_it(repo):
    repo.write(".gitignore", MINE + "\n")
    wrote = fold_private_notes(applying(repo))["wrote"]
    assert all((repo.root / path).exists() for path in wrote)
    repo.commit()
    repo.git("clean", "-qfdx", "-e", MINE)
    repo.hygiene("undo", now=TOMORROW)
    assert repo.read(MINE) == HERON * 2 and not (repo.root / ".hygiene/local").exists()
    assert stat.S_IMODE((repo.root / STORE).stat().st_mode) == 0o700


def test_a_private_project_stays_private_when_it_is_renamed(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.hygiene("init", "--private")
    renamed = Repo(repo.root.rename(tmp_path / "shop"))
    renamed.hygiene("fix", "--by", "ana")
    assert renamed.git("status", "--porcelain", "--ignored") == " M CLAUDE.md\n"
    # Another project takes the old path, and must not be served as a private one.
    moved(tmp_path / "app", STALE)
    served = hygiene("run", "--all-private", "--json").json["projects"]
    assert [project["path"] for project in served] == [str(renamed.root)]


def test_a_linked_work_tree_is_private_too_and_undoes_only_its_own_runs(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.hygiene("init", "--private")
    other = linked(repo)
    run = other.json("fix", "--by", "ana")["run"]
    assert other.git("status", "--porcelain", "--ignored") == " M CLAUDE.md\n"
    assert "another work tree" in repo.hygiene("undo", run, code=1).err
    repo.hygiene("undo", code=2)
    assert other.read("CLAUDE.md") == TRUE
    other.hygiene("undo")
    assert other.read("CLAUDE.md") == STALE


def test_the_archive_outlives_the_work_tree_that_wrote_it(repo):
    repo.write(".gitignore", MINE + "\n")
    other = linked(applying(repo))
    fold_private_notes(other)
    repo.git("worktree", "remove", "--force", str(other.root))
    (hit,) = [hit for hit in repo.json("recall", "touching billing")["hits"] if hit["archived"]]
    assert "heron" in repo.read(hit["file"])


def test_two_projects_in_one_repository_share_nothing(repo):
    for name in ("one", "two"):
        repo.write(f"{name}/{STATE}", state_text(OLD))
    repo.commit()
    one, two = Repo(repo.root / "one"), Repo(repo.root / "two")
    one.hygiene("init", "--private")
    for project in (one, two):
        project.hygiene("run", "--apply")
    assert set(one.files()) == {STATE} and OLD in two.archive()


def test_without_git_the_store_lies_beside_the_memory_until_there_is_a_repository(tmp_path):
    folder = Repo.create(tmp_path / "plain", git=False)
    fold_private_notes(folder)
    assert "heron" in folder.read(".hygiene/local/memory-archive/2026-Q4.md")
    folder.git("init", "-q")
    assert ".hygiene/local" not in folder.git("status", "--porcelain", "-uall")
    folder.hygiene("undo", now=TOMORROW)
    assert folder.read(MINE) == HERON * 2 and not (folder.root / ".hygiene/local").exists()


def as_stored(root, kind):
    repo = Repo.create(root).copy_in(STORED / kind)
    repo.commit()
    if kind == "private":
        folder = Repo(registry_folder(repo.root)).copy_in(STORED / "state-folder")
        folder.write("project", os.fsencode(repo.root))
    return repo


def require_whole(repo):
    result = repo.json("run", "--apply", now=TOMORROW)
    assert ops(result, "applied") == ["correct", "dedupe"] and not ops(result, "open")
    assert result["audit"]["confirmed"] == 3 and "after 3 attempts" in repo.read("CLAUDE.md")
    for _ in range(3):
        repo.hygiene("undo", now=TOMORROW)
    assert [repo.read(MINE).count(word) for word in ("heron", "walrus", "otter queue")] == [2, 2, 2]
    assert repo.read("CLAUDE.md").count("Format the code") == 2
    assert not (repo.root / ".hygiene/local").exists()


@pytest.mark.parametrize("kind", ["plain", "private"])
def test_what_209a0f9_stored_opens_whole(tmp_path, kind):
    repo = as_stored(tmp_path / "app", kind)
    before = repo.files()
    result = repo.check(TOMORROW)
    assert (ops(result, "approved"), result["audit"]["confirmed"]) == (["correct", "dedupe"], 2)
    assert repo.files() == before and not (repo.root / STORE).exists()
    require_whole(repo)
    snapshots = repo.git(f"--git-dir={STORE}/snapshots.git", "log", "--format=%s", "hygiene/backup")
    assert "20261225T090300Z" in snapshots
    if kind == "private":
        assert os.listdir(registry_folder(repo.root)) == ["project"] and set(repo.files()) == set(before)  # noqa: PTH208


def test_a_linked_work_tree_of_an_earlier_private_project_is_private(tmp_path):
    repo = as_stored(tmp_path / "app", "private")
    other = linked(repo)
    other.hygiene("reject", other.proposal("correct")["id"], "--by", "ana", now=TOMORROW)
    assert other.git("status", "--porcelain", "--ignored") == ""
    assert ops(repo.check(TOMORROW), "approved") == ["dedupe"]


def test_the_earlier_files_of_two_work_trees_are_joined(tmp_path):
    repo = as_stored(tmp_path / "app", "plain")
    other = linked(repo).copy_in(STORED / "plain")
    other.edit(".hygiene/local/memory-archive/2026-Q4.md", "heron", "stork")
    for each in (repo, other):
        each.hygiene("run", "--phase", "1", now=TOMORROW)
    book = repo.read(f"{STORE}/memory-archive/2026-Q4.md")
    assert book.count("heron") == book.count("stork") == book.count("# Memory archive") == 1
    require_whole(repo)


@pytest.mark.parametrize("kind", ["plain", "private"])
def test_a_move_that_is_killed_is_finished_by_the_next_command(tmp_path, kind):
    for step in itertools.count(1, 4):
        for name in ("app", "state"):
            shutil.rmtree(tmp_path / name, ignore_errors=True)
        repo = as_stored(tmp_path / "app", kind)
        if run_with_fault(repo, ["schedule", "cron", "--write"], "kill", step) == NOT_REACHED or step > 30:
            break
        assert "heron" not in repo.git("add", "--all") + repo.git("diff", "--cached", "--text")
        repo.hygiene("run", "--phase", "1", now=TOMORROW)
        assert ops(repo.check(TOMORROW), "approved") == ["correct", "dedupe"]
        assert "heron" in repo.read(f"{STORE}/memory-archive/2026-Q4.md")
    assert step > 20


@pytest.mark.parametrize("committed", [False, True])
def test_a_private_project_in_a_subfolder_keeps_its_store_when_renamed(repo, committed):
    for name in ("api", "web"):
        repo.write(f"svc/{name}/CLAUDE.md", "# Notes\n\n- Run the linter first.\n")
    repo.commit()
    Repo(repo.root / "svc/api").hygiene("init", "--private")
    repo.git("mv", "svc/api", "svc/billing")
    if committed:
        repo.commit()
    Repo(repo.root / "svc/billing").hygiene("run")
    assert "??" not in repo.git("status", "--porcelain")
    Repo(repo.root / "svc/web").hygiene("run")
    assert "?? svc/web/" in repo.git("status", "--porcelain")
