import json
import os
import shutil
import subprocess

import pytest

from tests.claims.helpers import change
from tests.helpers.support import Repo
from tests.reader.helpers import MENDED, start

CODE = "def draw():\n    return 'label'\n"
MOVED = {"src/labels.py": None, "src/printing.py": CODE}
# So that no test depends on how fast the machine is.
PATIENT = "import hygiene.hook.look as look, hygiene.start; look._PATIENCE_SECONDS = {}; hygiene.start.main()"


@pytest.fixture
def shop(repo):
    change(
        repo,
        {"src/labels.py": CODE, "CLAUDE.md": "# Shop\n\n- Labels are drawn by `src/labels.py`.\n"},
        when="2026-11-02T09:00:00Z",
    )
    return repo


def hook(repo, event, session="a", seconds=120, folder=".", **fields):
    text = json.dumps(
        {"hook_event_name": event, "session_id": session, "cwd": str(repo.root / folder), **fields}
    )
    python, *_ = repo.command_line("hook")
    done = subprocess.run(
        [python, "-c", PATIENT.format(seconds), "hook"], input=text, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    said = json.loads(done.stdout or "{}")
    return (
        said["reason"]
        if said.get("decision") == "block"
        else said.get("hookSpecificOutput", {}).get("additionalContext", "")
    )


def test_a_session_hears_what_is_false_and_is_not_blocked_for_it(shop):
    assert not hook(shop, "SessionStart")
    change(shop, MOVED)
    said = hook(shop, "SessionStart", "b", folder="src")
    assert "CLAUDE.md:3" in said and "src/printing.py" in said
    assert not hook(shop, "Stop", "b") and not shop.git("status", "--porcelain", "--ignored")


@pytest.mark.parametrize(("stop", "has_started"), [("Stop", True), ("AfterAgent", False)])
def test_a_session_is_blocked_once_for_what_its_unstaged_changes_made_false(shop, stop, has_started):
    assert not has_started or not hook(shop, "SessionStart")
    shop.append("src/labels.py", "# An ordinary edit.\n")
    assert not hook(shop, stop)
    (shop.root / "src/labels.py").rename(shop.root / "src/printing.py")
    before = shop.git("count-objects"), shop.git("status", "--porcelain")
    assert not hook(shop, stop, stop_hook_active=True)
    assert "src/printing.py" in hook(shop, stop)
    assert not hook(shop, stop)
    assert (shop.git("count-objects"), shop.git("status", "--porcelain")) == before


def test_a_correction_is_told_only_once_it_is_verified(repo, agent):
    start(repo)
    agent.answers(verifier=[{"@say": "[]"}, {"*": {"verdict": "approve"}}])
    repo.hygiene("audit", "--agent", "command")
    assert not hook(repo, "SessionStart")
    repo.hygiene("audit", "--agent", "command")
    assert MENDED in hook(repo, "SessionStart")


def test_many_false_lines_take_at_most_300_tokens(repo):
    names = [f"pkg{n}/module_{n}.py" for n in range(40)]
    change(
        repo,
        dict.fromkeys(names, CODE) | {"CLAUDE.md": "".join(f"- See `{name}`.\n" for name in names)},
        when="2026-11-02T09:00:00Z",
    )
    for name in names[:12]:
        change(repo, {name: None}, f"Drop {name}")
    said = hook(repo, "SessionStart")
    assert len(said.encode()) <= 1200 and "more: see `hygiene check`" in said


def test_a_slow_look_is_answered_from_the_last_pass_less_what_was_edited(shop, tmp_path, monkeypatch):
    change(shop, MOVED)
    shop.hygiene("run")
    (slow := tmp_path / "git").write_text(
        f'#!/bin/sh\ncase "$*" in *--modified*) sleep 20;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert "src/printing.py" in hook(shop, "SessionStart", seconds=0)
    shop.edit("CLAUDE.md", "labels.py", "printing.py")
    assert not hook(shop, "SessionStart", seconds=0)


@pytest.mark.parametrize(
    "text", ["", "[", "{}", '{"hook_event_name": "Stop", "cwd": "/no/such"}', '{"hook_event_name": "Other"}']
)
def test_bad_input_is_met_with_silence(shop, text):
    done = shop.hygiene("hook", stdin=text)
    assert done.out + done.err == ""


def test_init_adds_the_hook_once_for_each_agent_and_keeps_their_settings(shop):
    change(
        shop,
        {
            ".claude/settings.json": '{"model": "x", "hooks": {"Stop": [{"hooks": []}]}}',
            "GEMINI.md": "Hi.\n",
            "AGENTS.md": "Hi.\n",
        },
    )
    for _ in range(2):
        shop.hygiene("init", "--hook")
    assert json.loads(shop.read(".claude/settings.json"))["model"] == "x"
    for path, stop in {
        ".claude/settings.json": "Stop",
        ".codex/hooks.json": "Stop",
        ".gemini/settings.json": "AfterAgent",
    }.items():
        hooks = json.loads(shop.read(path))["hooks"]
        assert [json.dumps(hooks[event]).count("hygiene hook") for event in ("SessionStart", stop)] == [1, 1]


def test_what_a_pull_has_brought_does_not_block(shop, tmp_path):
    clone = Repo.clone(shop.root, tmp_path / "clone")
    assert hook(clone, "SessionStart") == ""
    change(shop, MOVED)
    clone.git("pull", "-q")
    assert hook(clone, "Stop") == "" and "src/labels.py" in hook(clone, "SessionStart", session="b")


@pytest.mark.parametrize(
    "command", [("pull", "-q", "--rebase", "origin", "main"), ("checkout", "-q", "origin/main")]
)
def test_what_others_did_on_another_branch_does_not_block(shop, tmp_path, command):
    clone = Repo.clone(shop.root, tmp_path / "clone")
    clone.git("checkout", "-qb", "work")
    change(clone, {"a.py": "pass\n"})
    clone.git("push", "-qu", "origin", "work")
    hook(clone, "SessionStart")
    change(shop, MOVED)
    clone.git("fetch", "-q")
    clone.git("-c", "user.name=ana", "-c", "user.email=ana@example.com", *command)
    assert hook(clone, "Stop") == ""


def test_a_session_is_blocked_for_what_it_has_pushed(shop, tmp_path):
    clone = Repo.clone(shop.root, tmp_path / "clone")
    hook(clone, "SessionStart")
    change(clone, MOVED)
    clone.git("checkout", "-qb", "work")
    clone.git("push", "-qu", "origin", "work")
    assert "src/labels.py" in hook(clone, "Stop")


def test_a_session_is_not_blocked_for_what_happened_before_it_was_resumed(shop):
    hook(shop, "SessionStart")
    change(shop, MOVED)
    assert "src/labels.py" in hook(shop, "SessionStart", source="resume")
    assert hook(shop, "Stop") == ""


def test_a_project_in_a_subfolder_needs_no_policy(repo):
    change(repo, {"app/src/a.py": CODE, "app/CLAUDE.md": "- See `src/a.py`.\n"}, when="2026-11-02T09:00:00Z")
    change(repo, {"app/src/a.py": None})
    assert "src/a.py" in hook(repo, "SessionStart", folder="app/src")


def test_a_session_is_blocked_for_the_commit_that_it_goes_back_to(shop):
    moved = change(shop, MOVED)
    change(shop, {"src/labels.py": CODE})
    hook(shop, "SessionStart")
    shop.git("reset", "-q", "--hard", moved)
    assert "src/labels.py" in hook(shop, "Stop")
