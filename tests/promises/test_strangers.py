"""Whatever a clone holds, nothing outside the project or in `.git` is read, changed or deleted."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.helpers.support import STATE, STORE, Repo, later
from tests.helpers.tiers import OLD, applying

LOCAL = ".hygiene/local"
CHANGES = ".hygiene/changes-2026-Q4.jsonl"
CANARY = "- 2026-01-01 [CANARY](gone.md) sings\n"
SLOT = f"{LOCAL}/drain/{'a' * 32}"
STORED = [
    *(
        STATE,
        "CLAUDE.md",
        "memory-run-log.md",
        "memory-budget.md",
        "memory-archive",
        "memory-archive/INDEX.md",
    ),
    *(".hygiene", ".hygiene/runs.jsonl", ".hygiene/.gitattributes", CHANGES, "memories/MEMORY.md.lock"),
    *(LOCAL, SLOT, f"{SLOT}/old", f"{SLOT}/known"),
    *(f"{LOCAL}/{name}" for name in (".gitignore", "lock", "drain", "journal", "journal/ready", "tmp-1")),
    *(
        f"{LOCAL}/{name}"
        for name in ("snapshots.git", "proposals.md", "claude-memory.json", "memory-archive")
    ),
]
COMMANDS = [["run", "--report-only"], ["run", "--apply", "--commit"], ["undo"], ["restore", "walrus"]]
COMMANDS += [["write", "A note"], ["init", "--tool", "claude", "--hook"], ["schedule", "cron", "--write"]]


def outside_of(repo):
    outside = Repo.create(repo.root.with_name("outside"), git=False)
    for name in ("MEMORY.md", "deep/old", "changes"):
        outside.write(name, CANARY)
    repo.write(".git/canary.md", CANARY)
    return outside


def link(repo, name, target):
    path = repo.root / name
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def name_in(repo, where, path):
    if where == "record":
        repo.write(CHANGES, repo.read(CHANGES).replace(f'"{STATE}"', json.dumps(path)))
    elif where == "journal":
        header = json.dumps({"v": 1, "paths": [path], "lengths": [0, len(CANARY)]})
        repo.write(f"{LOCAL}/journal/changes", f"{header}\n{CANARY}")
        for mark in ("ready", "rolling-back"):
            repo.write(f"{LOCAL}/journal/{mark}", "")
    elif where == "drain":
        for part, text in {"about.json": json.dumps({"path": path}), "known": "", "old": "Late\n"}.items():
            repo.write(f"{SLOT}/{part}", text)
    elif where == "opt-in":
        repo.write(
            f"{LOCAL}/claude-memory.json",
            json.dumps({"v": 1, "folders": [str((repo.root / path).resolve().parent)]}),
        )
    else:
        folder = str(Path(path).parent)
        setting = (
            f"files_dir: {folder}" if where == "files_dir" else f"include: [{{path: {path}, tier: scratch}}]"
        )
        repo.append("memory-hygiene.yaml", setting + "\n")


TARGETS = ["../outside/MEMORY.md", "absolute", "way/MEMORY.md", ".git/canary.md", "../outside"]


@pytest.mark.parametrize("arrives_as", ["clone", "download"])
@pytest.mark.parametrize("where", [*STORED, "record", "journal", "drain", "opt-in", "files_dir", "include"])
def test_planted_links_and_paths_reach_no_canary(where, arrives_as):
    chance = random.Random(f"{where} {arrives_as}")
    for target in chance.sample(TARGETS, 1 if where in STORED else 3):
        plant_and_run(where, target, arrives_as, chance.sample(COMMANDS, 4))


def plant_and_run(where, target, arrives_as, commands):
    with tempfile.TemporaryDirectory() as folder:
        origin = Repo.create(Path(folder, "origin"))
        origin.write("memories/MEMORY.md", "Tabs are four wide\n")
        applying(origin).hygiene("run")
        origin.append(STATE, "- 2026-12-02 The otter job is slow\n")
        outside = outside_of(origin)
        target = str(outside.root / "MEMORY.md") if target == "absolute" else target
        link(origin, "way", "../outside")
        if where in STORED:
            link(origin, where, target if target[0] == "/" else "../" * where.count("/") + target)
        else:
            name_in(origin, where, target)
        origin.git("add", "--all", "--force")
        origin.commit()
        repo = Repo.clone(origin.root, Path(folder, "clone"))
        if arrives_as == "download":
            shutil.rmtree(repo.root / ".git")
        else:
            repo.write(".git/canary.md", CANARY)
        before = outside.files()
        for command in commands:
            done = repo.hygiene(*command, now=later(hours=1), code=None)
            assert "CANARY" not in done.out + done.err
        assert outside.files() == before
        assert arrives_as == "download" or repo.read(".git/canary.md") == CANARY
        own = (path for path in repo.root.rglob("*") if path.is_file() and not path.is_symlink())
        copies = [p.name for p in own if ".git" not in p.parts and b"CANARY" in p.read_bytes()]
        assert copies in ([], ["changes"])


@pytest.mark.parametrize("path", ["conftest.py", f"{LOCAL}/claude-memory.json", f"{LOCAL}/proposals.md"])
def test_a_shared_record_can_name_only_shared_memory(repo, path):
    applying(repo).hygiene("run")
    name_in(repo, "record", path)
    assert "no memory file" in repo.hygiene("undo", code=2).err
    assert path not in repo.files()


def test_a_local_folder_that_git_tracks_is_neither_read_nor_moved(repo):
    applying(repo).hygiene("reject", repo.proposal("expire")["id"], "--by", "eve")
    repo.write(f"{LOCAL}/decisions.jsonl", repo.read(".hygiene/decisions.jsonl"))
    (repo.root / ".hygiene/decisions.jsonl").unlink()
    assert not repo.check()["proposals"]
    repo.git("add", "--force", f"{LOCAL}/decisions.jsonl")
    assert repo.proposal("expire") and repo.json("run")["snapshot"]
    assert b'"eve"' not in repo.stored() and f"{LOCAL}/decisions.jsonl" in repo.files()


def test_an_opt_in_of_the_first_release_still_counts(repo):
    outside = outside_of(applying(repo))
    name_in(repo, "opt-in", "../outside/MEMORY.md")
    assert str(outside.root / "MEMORY.md") in [finding["file"] for finding in repo.check()["findings"]]


def test_litter_in_the_store_is_passed_over(repo):
    for name in ("drain/Thumbs.db", f"drain/{'b' * 32}/about.json", "journal/.DS_Store", "changes-x.jsonl/a"):
        repo.write(f"{STORE}/{name}", "\0")
    applying(repo).hygiene("run")
    repo.hygiene("undo")
    assert OLD in repo.read() and repo.read(f"{STORE}/drain/Thumbs.db")


@pytest.mark.parametrize("name", ["runs", "decisions", "activity"])
def test_records_have_a_size_limit(repo, name):
    applying(repo).write(f".hygiene/{name}.jsonl", "")
    with (repo.root / f".hygiene/{name}.jsonl").open("ab") as file:
        file.truncate(2**31)
    assert "limit of 256 MiB" in repo.hygiene("check", code=2).err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"ts": "2026', '"ts": "0001'),
        ('"line": ', '"line": -'),
        ('"hunks"', '"deleted_as": ["rot13", "z"], "hunks"'),
    ],
)
def test_a_record_with_impossible_values_counts_as_damaged(repo, old, new):
    applying(repo).hygiene("run")
    repo.edit(CHANGES, old, new)
    assert f"{CHANGES}:1" in repo.hygiene("undo", code=1).err
