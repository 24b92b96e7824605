"""Runs a client: with no shell, in the copy's folder, without GitHub's token, and never for ever."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.reader.agents.task import Reply, Task

_MOST_BYTES = 20 * 2**20
# The job's credentials and control files, the way back to the real repository, and what would start an agent again.
_WITHHELD = regex(r"(?:GITHUB|GH|ACTIONS|GIT)_\w*|OLDPWD|HYGIENE_AGENT")
_LOGGED_OUT = regex(r"(?i)\blog(?:ged)? ?(?:in|out)\b|\b401\b|unauthori[sz]ed|authenticat|api.key")
_TOO_LONG = regex(r"(?i)context[ _](?:window|length|size)|prompt is too long")


class Output(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0
    failure: str = ""
    """Why it did not run to its end."""


def _environment(task: Task) -> dict[str, str]:
    tokens = {os.environ.get(name) for name in ("GITHUB_TOKEN", "GH_TOKEN")} - {None, ""}
    kept = {
        name: value
        for name, value in os.environ.items()
        if not _WITHHELD.fullmatch(name) and value not in tokens
    }
    return kept | {"PWD": str(task.folder), "HYGIENE_TASK": str(task.file)}


def _wait(process: "subprocess.Popen[bytes]", task: Task, outputs: Sequence[Path]) -> str:
    deadline = time.monotonic() + task.seconds
    while not task.stop.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
        if sum(path.stat().st_size for path in outputs) > _MOST_BYTES:
            return "it printed over 20 MiB, and was stopped"
        if process.returncode is not None:
            return ""
        if time.monotonic() > deadline:
            return f"it timed out, with no answer in {task.seconds:g} s. HYGIENE_AGENT_TIMEOUT sets that"
    return "it was stopped"


def _start_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_MOST_BYTES)


def run(arguments: Sequence[str], task: Task) -> Output:
    if not (program := shutil.which(arguments[0])):
        return Output(failure=f"`{excerpt(arguments[0], 200)}` was not found. Install it, or put it on PATH")
    # Files, since a pipe that a child of the client keeps open would never end.
    prompt, stdout, stderr = (task.file.with_suffix(suffix) for suffix in (".in", ".out", ".err"))
    prompt.write_text(task.prompt, "utf-8", "replace")
    with prompt.open("rb") as source, stdout.open("wb") as out, stderr.open("wb") as err:
        try:
            process = subprocess.Popen(
                [Path(program).absolute(), *arguments[1:]], stdin=source, stdout=out, stderr=err,
                cwd=task.folder, env=_environment(task), start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            return Output(failure=f"`{excerpt(program, 200)}` could not be started ({error.strerror})")
        try:
            failure = _wait(process, task, (stdout, stderr))
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    printed, said = map(_start_of, (stdout, stderr))
    return Output(printed, said, process.returncode, failure)


def failed(output: Output, said: str = "", text: str = "") -> Reply:
    """`said` is the client's own message, where it has one apart from its standard error."""
    if output.failure:
        return Reply(text, failure=output.failure, is_lasting=True)
    said = (said or output.stderr or output.stdout).strip()
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value) > 7:
            said = said.replace(value, name)
    shown = excerpt(" ".join(said.split("\n")[-3:]), 240).rstrip(".")
    if _TOO_LONG.search(said):
        return Reply(text, failure=f"the task is over its context ({shown}). Lower --tokens")
    if _LOGGED_OUT.search(said):
        return Reply(text, failure=f"it is not logged in ({shown})", is_lasting=True)
    ended = (
        f"it was killed by signal {-output.status}"
        if output.status < 0
        else f"it ended with status {output.status}"
    )
    return Reply(text, failure=f"{ended}: {shown}" if shown else ended)
