"""An answer from the cache is the one that the command would give."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.claims.helpers import change
from tests.helpers.support import NOW, later, state_text

IDLE, STATUS = ("run", "--due", "--quiet"), ("status", "--brief", "--quiet")
SOON = later(hours=1)


def call(repo, *arguments, now=SOON, stdin="", **environment):
    """Returns the output, and whether it came before the program was imported."""
    time.sleep(0.03)  # A file that has only just changed is not trusted.
    line = repo.command_line(*arguments, now=now)
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *line[1:]],
        input=stdin, env=os.environ | environment, capture_output=True, text=True,
    )  # fmt: skip
    return done.stdout, "pydantic" not in done.stderr


@pytest.fixture
def idle(repo):
    repo.hygiene("init")
    repo.commit()
    repo.hygiene("run", "--apply")
    return repo


@pytest.mark.parametrize("command", [IDLE, STATUS, ("run", "--due"), ("check",), ("check", "--json")])
def test_the_second_call_ends_early_with_the_real_answer(idle, command):
    assert call(idle, *command) == (idle.hygiene(*command, now=SOON).out, False)
    assert call(idle, *command, now=later(hours=2)) == (idle.hygiene(*command, now=later(hours=2)).out, True)


def test_it_holds_only_until_a_pass_is_due(idle):
    call(idle, *IDLE, now=later(hours=16))
    assert call(idle, *IDLE, now=later(hours=19))[1]
    assert "light" in call(idle, *IDLE[:2], now=later(hours=20))[0].lower()


@pytest.mark.parametrize("ttl", ["", " [ttl: 2950m]"])
def test_it_holds_only_until_a_note_expires(repo, ttl):
    written = later(hours=-47, minutes=-17)
    change(repo, {"MEMORY-STATE.md": state_text(f"- {written:%Y-%m-%dT%H:%MZ}{ttl} The disk is full.")})
    seen = []
    for minutes in (0, 43, 44, 113, 114):
        now = later(minutes=minutes)
        shown, _ = call(repo, "check", now=now)
        assert shown == repo.hygiene("check", now=now).out
        seen.append("expired-scratch" in shown)
    assert not seen[0] and seen[-1]


def test_another_setting_or_client_gets_its_own_answer(idle, tmp_path):
    change(idle, {"CLAUDE.md": "- Keep functions short.\n"})
    path = f"{tmp_path}:{os.environ['PATH']}"
    before, _ = call(idle, "check", PATH=path)
    assert not call(idle, "check", PATH=path, MEMORY_PAUSE="1")[1]
    (tmp_path / "claude").write_text("#!/bin/sh\n")
    (tmp_path / "claude").chmod(0o755)
    after, was_early = call(idle, "check", PATH=path)
    assert "--agent claude" in after and not was_early and before


def test_the_hook_answers_any_session_from_the_last_look(repo):
    def hook(event, session):
        return call(
            repo, "hook", now=NOW, stdin=json.dumps({"hook_event_name": event, "session_id": session})
        )

    change(
        repo,
        {"CLAUDE.md": "- See `src/a.py`.\n- See `src/b.py`.\n", "src/a.py": "a = 1\n", "src/b.py": "b = 2\n"},
    )
    change(repo, {"src/a.py": None})
    deadline = time.monotonic() + 60
    while not (start := hook("SessionStart", "warming"))[1] and time.monotonic() < deadline:
        pass  # On a busy machine the look outlasts the hook.
    assert "src/a.py" in start[0] and hook("SessionStart", "new") == start
    assert hook("Stop", "new") == ("", True)
    (repo.root / "src/b.py").unlink()
    assert not hook("Stop", "new")[1]
