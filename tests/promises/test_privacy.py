"""In doubt, text is private. And a secret is never copied."""

import itertools
import os
import shutil

import pytest

from tests.helpers.injection import NOT_REACHED, run_with_fault
from tests.helpers.support import STATE, STORE, TOKEN, Repo, ops
from tests.helpers.tiers import applying

PRIVATE = "- Ask the zanzibar team before touching billing\n" * 2


def holders(repo, word):
    return sorted(path for path, data in repo.files().items() if word.encode() in data)


@pytest.fixture
def private(repo):
    repo.write(".gitignore", "CLAUDE.md\n")
    repo.write("CLAUDE.md", PRIVATE)
    return applying(repo)


@pytest.mark.parametrize("command", [["run"], ["run", "--report-only"], ["write", "A note"], ["init"]])
@pytest.mark.parametrize("fault", ["owner", "index", "no git"])
def test_nothing_is_written_while_git_cannot_say_what_it_ignores(private, monkeypatch, fault, command):
    if fault == "owner":
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    elif fault == "index":
        private.write(".git/index", "garbage" * 9)
    else:
        monkeypatch.setenv("PATH", "")
    before = private.files()
    remedy = {"owner": "safe.directory", "index": "git status", "no git": "Install git"}[fault]
    # Without git, a report is still worth printing.
    only_prints = fault == "no git" and "--report-only" in command
    done = private.hygiene(*command, code=0 if only_prints else 3)
    assert remedy in done.out + done.err
    assert private.files() == before
    assert "zanzibar" not in private.hygiene("report", "--format", "md").out


def test_a_file_that_a_submodule_ignores_is_private(repo, tmp_path):
    inner = Repo.create(tmp_path / "inner")
    inner.write(".gitignore", "notes.md\n")
    inner.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.root), "lib")
    applying(repo).append("memory-hygiene.yaml", "include: [{path: lib/notes.md, tier: scratch}]\n")
    repo.write("lib/notes.md", "- 2026-01-01 The zanzibar deal is off\n")
    assert ops(repo.json("run"), "applied") == ["expire", "expire"]
    assert not holders(repo, "zanzibar") and b"zanzibar" in repo.stored()


def test_a_name_that_is_not_utf8_is_refused_and_one_with_a_newline_works(repo):
    applying(repo).append("memory-hygiene.yaml", 'include: [{path: "n/*.md", tier: scratch}]\n')
    repo.write(odd := os.fsdecode(b"n/caf\xe9.md"), "- 2026-01-01 An old note\n")
    assert "Rename the file" in repo.hygiene("run", code=3).err
    assert repo.check()["findings"] and repo.hygiene("check").out
    (repo.root / odd).rename(repo.root / "n/a\nb.md")
    repo.hygiene("run", "--commit")
    assert repo.read("n/a\nb.md") == ""
    repo.hygiene("undo")
    assert "An old note" in repo.read("n/a\nb.md")


def test_no_kill_leaves_private_text_where_git_would_take_it(private, tmp_path):
    command = ["approve", private.proposal("dedupe")["id"], "--by", "ana"]
    for step in itertools.count(0, 3):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        copy = private.copy_to(tmp_path / "copy")
        if run_with_fault(copy, command, "kill", step) == NOT_REACHED:
            break
        copy.git("add", "--all")
        assert "zanzibar" not in copy.git("diff", "--cached", "--text")
    assert step > 30


@pytest.mark.parametrize("note", ["The deploy failed", "[decided] Deploys wait for review"])
def test_a_secret_in_a_heading_is_not_copied(repo, note):
    applying(repo, f"### With {TOKEN}\n\n- 2026-12-01 {note}")
    assert ops(repo.json("run"), "applied")
    assert repo.read().count(TOKEN) == 1
    assert holders(repo, TOKEN) == [STATE]
    repo.hygiene("approve", repo.proposal("redact")["id"], "--by", "ana")
    assert "### With [REDACTED]" in repo.read()


def test_redact_says_where_the_secret_still_lies(repo):
    repo.write("deploy.sh", f"export KEY={TOKEN}\n")
    commit = applying(repo, f"- 2026-12-25 The key is {TOKEN}").git("rev-parse", "--short", "HEAD").strip()
    repo.hygiene("run")
    done = repo.hygiene("approve", repo.proposal("redact")["id"], "--by", "ana")
    assert holders(repo, TOKEN) == ["deploy.sh"]
    assert all(place in done.out for place in (*holders(repo, TOKEN), STORE, commit))
    assert TOKEN not in done.out
