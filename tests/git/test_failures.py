"""When git fails, a command works round it or says what it could not check."""

import pytest

from tests.helpers.support import TOKEN, Repo, codes
from tests.helpers.tiers import applying


@pytest.fixture
def aged(repo):
    """Only history shows that the note is old, and that the file was renamed."""
    repo.write("src/old.py", "".join(f"line = {n}\n" for n in range(20)))
    repo.write("CLAUDE.md", f"- Start at src/old.py\n- The key is {TOKEN}\n")
    repo.write("MEMORY-STATE.md", "## Scratch\n\n- An undated note\n")
    repo.commit()
    repo.git("mv", "src/old.py", "src/new.py")
    for path in ("src/new.py", "CLAUDE.md", "MEMORY-STATE.md"):
        repo.append(path, "\nOne more line\n")
    repo.commit(when="2026-12-24T10:00:00Z")
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


@pytest.mark.parametrize("content", [None, "no commit\n"])
def test_a_broken_list_of_ignored_revisions_loses_no_finding(aged, content):
    expected = codes(aged.check())
    aged.git("config", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    if content:
        aged.write(".git-blame-ignore-revs", content)
    assert codes(result := aged.check()) == expected and "expired-scratch" in expected
    assert not result["unchecked"]


@pytest.mark.parametrize("leaves_out", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_could_not_check(aged, tmp_path, leaves_out):
    clone = Repo.clone(aged.root.as_uri(), tmp_path / "clone", f"--filter={leaves_out}")
    clone.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    (line,) = clone.check()["unchecked"]
    assert "partial clone" in line and line in clone.hygiene("check", code=1).out
    assert line in clone.json("checkpoint", code=None)["notices"]
    aged.hygiene("check", "--since", "HEAD~1")
    assert "partial clone" in clone.hygiene("check", "--since", "HEAD~1", code=2).err


def test_a_repository_of_another_owner_says_so(aged, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in aged.check()["unchecked"][0]
    assert "safe.directory" in aged.hygiene("check", "--since", "HEAD", code=2).err


def test_a_new_repository_and_an_untracked_file_are_no_failure(repo):
    repo.write("MEMORY-STATE.md", "## Scratch\n\n- An undated note about src/gone.py\n")
    repo.write("CLAUDE.md", "- Start at src/gone.py, and run `npm run build`\n")
    assert not repo.check()["unchecked"]
    applying(repo).write("AGENTS.md", "- Yesterday we moved to Redis\n")
    assert not repo.check()["unchecked"]
