"""The note that ends an idle call early may be stale or damaged, and must change no answer."""

import pytest

from hygiene.start import has_nothing_to_say
from tests.helpers.support import NOW, later, state_text

IDLE, HOOK = ("run", "--due", "--quiet"), ("status", "--brief", "--quiet")
SOON = later(hours=1)


def ends_early(repo, command, now=SOON):
    return has_nothing_to_say([*command, "--root", str(repo.root), "--now", now.isoformat()])


@pytest.fixture
def idle(repo):
    repo.hygiene("init")
    repo.commit()
    repo.hygiene("run", "--apply")
    for command in (IDLE, HOOK):
        assert repo.hygiene(*command).out == ""
        assert ends_early(repo, command)
    return repo


def test_the_early_answer_is_the_real_one(idle):
    assert idle.process("run", "--due", now=SOON) == idle.hygiene("run", "--due", now=SOON)
    assert not ends_early(idle, (*IDLE, "--json")) and not ends_early(idle, ("run", "--quiet"))


def test_it_holds_only_until_a_pass_is_due(idle):
    hours = [hour for hour in range(-2, 30) if ends_early(idle, IDLE, later(hours=hour))]
    assert hours == list(range(20)) and idle.json("run", "--due", now=later(hours=20))["mode"] == "light"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("memory-hygiene.yaml", "paused: true\n"),
        ("MEMORY-STATE.md", state_text("- A note.")),
        (".hygiene/runs.jsonl", ""),
        (".hygiene/decisions.jsonl", "{}\n"),
        ("memory/continuity.md", "# Continuity\n"),
    ],
)
def test_a_change_to_what_it_read_voids_it(idle, path, text):
    idle.write(path, text)
    assert not ends_early(idle, IDLE) and not ends_early(idle, HOOK)


def test_a_damaged_note_is_passed_over(idle):
    (note,) = idle.root.glob(".git/hygiene-silent-run-*")
    whole = note.read_bytes()
    for damaged in (b"", whole[:-3], whole[:20] + b"\xff" + whole[21:], b"\0\0\0\0"):
        note.write_bytes(damaged)
        assert not ends_early(idle, IDLE)
    assert idle.json("run", "--due", now=NOW)["mode"] == "none"
