"""The one place that starts git. No setting of the user's changes what it prints or what it touches."""

import os
import re
import select
import shlex
import signal
import subprocess
import weakref
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hygiene.errors import ApplyError, InputError
from hygiene.git.settings import git_command
from hygiene.markdown.words import excerpt

MINIMUM_VERSION = (2, 31)
TIMED_OUT = 124
SILENCE_SECONDS = 40


@dataclass(frozen=True)
class Reply:
    status: int
    data: bytes
    complaint: str

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace")

    def checked(self, failure: str) -> str:
        """Returns the output, or raises with git's complaint after `failure`."""
        if not self.ok:
            raise ApplyError(f"{failure}: {excerpt(self.complaint or self.text, 500)}")
        return self.text

    @property
    def cause(self) -> str:
        lines = self.complaint.strip().split("\n")
        return next((line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")), lines[0])


def run_git(
    folder: Path, *arguments: str, stdin: bytes = b"", more: Mapping[str, str] | None = None
) -> Reply:
    """`more` adds to the environment."""
    command, environment = git_command(list(arguments), dict(more or {}))
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        return Reply(127, b"", "git is not installed" if isinstance(error, FileNotFoundError) else str(error))
    return Reply(done.returncode, done.stdout, done.stderr.decode("utf-8", "replace"))


def run_remote(folder: Path, *arguments: str, patience: int = 0) -> Reply:
    """Runs a command that talks to a remote, and ends it once it has printed nothing for SILENCE_SECONDS.

    Pass `--progress`, so that a slow transfer is not taken for silence.
    """
    command, environment = git_command(list(arguments), {"GIT_NO_LAZY_FETCH": "0"})
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as git:
        received = {pipe.fileno(): b"" for pipe in (git.stdout, git.stderr) if pipe}
        waiting = list(received)
        try:
            # An ssh master that stays behind keeps the pipes open, so git's own end counts too.
            while waiting and (ready := _readable(git, waiting, patience or SILENCE_SECONDS)):
                for descriptor in ready:
                    received[descriptor] += (chunk := os.read(descriptor, 65536))
                    if not chunk:
                        waiting.remove(descriptor)
            status = git.wait(0 if waiting else SILENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return Reply(TIMED_OUT, b"", f"the remote was silent for {SILENCE_SECONDS} seconds")
        finally:
            if git.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(git.pid, signal.SIGKILL)
    data, said = received.values()
    lines = said.decode("utf-8", "replace").split("\n")
    # Git redraws a line of progress after a carriage return.
    complaint = (line for line in lines if "\r" not in line.rstrip("\r") and not line.endswith(", done."))
    return Reply(status, data, "\n".join(complaint))


def _readable(git: "subprocess.Popen[bytes]", descriptors: list[int], seconds: int) -> list[int]:
    """Returns nothing once git has ended or has been silent for too long."""
    for _ in range(seconds):
        has_ended = git.poll() is not None
        ready = select.select(descriptors, [], [], 0 if has_ended else 1)[0]
        if ready or has_ended:
            return ready
    return []


@cache
def require_minimum_version(search_path: str) -> None:
    """Asks once for each PATH. A git that is missing is reported where it is needed."""
    found = re.search(r"\b(\d+)\.(\d+)", run_git(Path(os.sep), "version", more={"PATH": search_path}).text)
    if found and (int(found[1]), int(found[2])) < MINIMUM_VERSION:
        needed = ".".join(map(str, MINIMUM_VERSION))
        raise InputError(f"git {found[0]} is too old. Install git {needed} or later.")


def why_unreadable(root: Path) -> str:
    """For a folder where git finds no repository: the cause and the remedy, if there is one all the same."""
    holders = [folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")]
    answer = run_git(root, "rev-parse", "--git-dir") if holders else None
    if not answer or answer.ok or ("(or any" in answer.cause and holders[0] != root):
        return ""
    if "safe.directory" in answer.complaint:
        trust = f"git config --global --add safe.directory {shlex.quote(str(holders[0]))}"
        return f"git refuses this repository, which has another owner. Run as its owner, or trust it with `{trust}`."
    if answer.status == 127:
        return f"{answer.cause}. Install git."
    return f"git cannot read this repository ({answer.cause}). See what `git status` says."


class ObjectReader:
    """One `git cat-file` for questions that each depend on the last answer. It ends with this object."""

    def __init__(self, folder: Path, most_bytes: int, more: Mapping[str, str] | None = None) -> None:
        command, environment = git_command(["cat-file", "--batch"], dict(more or {}))
        self._most, pipe = most_bytes, subprocess.PIPE
        self._git = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        weakref.finalize(self, self._git.__exit__, None, None, None)

    def read(self, name: str) -> bytes | None:
        """None where git does not have it. One that is too large is empty."""
        if not (self._git.stdin and self._git.stdout):
            return None
        try:
            os.write(self._git.stdin.fileno(), name.encode() + b"\n")
            left = size = int(self._git.stdout.readline().split()[2])
        except (OSError, IndexError, ValueError):
            return None
        while left > self._most and (passed := self._git.stdout.read(min(left, self._most))):
            left -= len(passed)
        data = self._git.stdout.read(left + 1)[:-1]
        return data if size <= self._most else b""


def setting(folder: Path, key: str) -> str:
    """Reads one of git's settings, also outside a repository."""
    return run_git(folder, "config", key).text.strip()
