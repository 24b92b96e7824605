"""`proposals --review`, on a real terminal."""

import os
import re
import select
import subprocess
import time

import pytest

from tests.engine.helpers import decisions, remember, section
from tests.helpers.support import fact

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")
KEY = "[q]uit? "


class Terminal:
    def __init__(self, repo, *arguments):
        self.ours, theirs = pty.openpty()
        self.process = subprocess.Popen(
            repo.command_line(*arguments), stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        )
        os.close(theirs)
        self.unread = ""

    def until(self, text):
        while text not in self.unread:
            assert select.select([self.ours], [], [], 120)[0], self.unread
            try:
                self.unread += re.sub(r"\x1b\[\d*m|\r", "", os.read(self.ours, 65536).decode())
            except OSError:
                pytest.fail(f"It ended before `{text}`:\n{self.unread}")
        shown, _, self.unread = self.unread.partition(text)
        return shown + text

    def press(self, key):
        """Returns what was shown for this decision."""
        shown = self.until(KEY)
        # The terminal discards what is typed before it listens for single keys.
        while termios.tcgetattr(self.ours)[3] & termios.ICANON and self.process.poll() is None:
            time.sleep(0.01)
        os.write(self.ours, key.encode())
        return shown

    def answer(self, question, line):
        shown = self.until(question)
        os.write(self.ours, line.encode() + b"\n")
        return shown


@pytest.fixture
def terminal(repo):
    opened = []

    def start(*arguments):
        opened.append(Terminal(repo, *(arguments or ("proposals", "--review"))))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.ours)


def test_one_key_a_decision(repo, terminal):
    remember(
        repo,
        fact("deploy", "Releases use a script", evidence="release.sh", owner="tester"),
        fact("a", "The port is 5432", owner="tester"),
        fact("b", "The port is 5433", owner="tester"),
        fact("window", "Refunds take 30 days", as_of="2026-06-01"),
        episodic="- 2026-12-20 [decided] Money is in cents\n- 2026-12-01 [observed] The export was late",
    )
    review = terminal()
    first = review.press("a")
    for part in ("1 of 5", "-- id: deploy", "release.sh: dead", "nothing blocks it"):
        assert part in first
    assert "[2] keep The port is 5433" in review.press("2")
    assert "it has no owner yet" in review.press("a")
    review.answer("Owner [tester]: ", "")
    review.answer("Evidence: ", "gone.md")
    assert "evidence is dead" in review.press("a")
    review.answer("Owner [tester]: ", "@pay")
    review.answer("Evidence: ", "README.md")
    assert "compact" in review.press("s")
    assert "Refunds take 30 days" in review.press("r")
    review.until("1 proposal left open.")
    assert review.process.wait() == 0
    assert re.findall("id: (.*)", section(repo, "Durable")) == ["b", "window", "money-cents"]
    assert "owner: @pay" in repo.read()
    assert {(d["by"], d["email"]) for d in decisions(repo, "approve")} == {("tester", "tester@example.com")}
    assert [record["op"] for record in decisions(repo, "reject")] == ["refresh"]


def test_a_fact_can_be_corrected_or_revoked_and_its_owner_is_asked_for(repo, terminal):
    remember(
        repo,
        fact("deploy", "Releases use a script", evidence="release.sh"),
        fact("window", "Refunds take 30 days", as_of="2026-06-01"),
    )
    review = terminal()
    review.press("e")
    review.answer("New wording", "")
    review.answer("New evidence", "README.md")
    review.press("x")
    assert "needs its owner, ana, and you are tester" in review.answer("If the owner has left", "")
    review.press("x")
    review.answer("If the owner has left", "she moved to sales")
    review.until("Nothing more to decide.")
    assert (
        section(repo, "Durable").strip()
        == fact("deploy", "Releases use a script", as_of="2026-12-25").strip()
    )
    assert [record["override"] for record in decisions(repo, "revoke")] == ["she moved to sales"]


@pytest.mark.parametrize("key", ["q", "\x03"])
def test_nobody_is_asked_about_what_is_blocked_and_quitting_writes_nothing(repo, terminal, key):
    repo.write("memory-budget.md", "- durable_max_facts: 1\n")
    remember(
        repo,
        fact("day", "We ship daily", as_of="2026-06-01"),
        episodic="- 2026-12-20 [decided] Money is in cents",
    )
    before, review = repo.files(), terminal()
    assert "1 of 1" in review.press(key)
    assert "is a decision, a lesson or a prohibition, but Durable is full" in review.until(
        "1 proposal left open."
    )
    assert (review.process.wait(), repo.files()) == (0, before)


def test_on_a_terminal_approve_takes_the_git_user(repo, terminal):
    remember(repo, fact("window", "Refunds take 30 days", as_of="2026-06-01"))
    terminal("approve", repo.proposal("refresh")["id"]).until("Undo: ")
    assert [record["by"] for record in decisions(repo, "approve")] == ["tester"]


def test_review_needs_a_terminal(repo):
    remember(repo)
    assert "needs a terminal" in repo.hygiene("proposals", "--review", code=2).err
