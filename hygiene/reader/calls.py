"""Starts an agent on several tasks side by side, and counts what they spend."""

import json
import signal
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from hygiene.errors import ApplyError
from hygiene.markdown.words import estimate_tokens
from hygiene.project import Project
from hygiene.reader.agents import Agent
from hygiene.reader.agents.task import Reply, Task, timeout_seconds
from hygiene.reader.copy import copy_project
from hygiene.reader.instructions import Role, instructions_for

_SIDE_BY_SIDE = 4


class Prompt(NamedTuple):
    text: str
    data: Mapping[str, object]
    """The same, for a script."""


@contextmanager
def _ending_on_sigterm() -> Iterator[None]:
    """An agent has a process group of its own, and would go on spending after we have been stopped."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [
        n for n in (signal.SIGTERM, signal.SIGHUP) if is_main and signal.getsignal(n) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@dataclass
class Calls:
    agent: Agent
    tokens: int = 0
    cost_usd: float = 0

    def each(
        self,
        project: Project,
        role: Role,
        prompts: Sequence[Prompt],
        cap: int,
        *,
        must_start: bool = False,
    ) -> Generator[tuple[int, Reply], None, None]:
        """Yields replies as they arrive, each with its prompt's number. None is started that would pass the cap.

        With `must_start`, the first is started all the same.
        """
        stop, given_up, counting = threading.Event(), threading.Event(), threading.Lock()
        reserved: dict[int, int] = {}
        instructions, seconds = instructions_for(role), timeout_seconds()

        def ask(number: int, top: Path) -> Reply | None:
            # Tasks that run side by side have not been counted yet, so each reserves its own size.
            size = estimate_tokens(len(prompts[number].text))
            with counting:
                if given_up.is_set() or not (
                    self.tokens + sum(reserved.values()) + size <= cap or (must_start and not number)
                ):
                    return None
                reserved[number] = size
            task = Task(
                instructions, prompts[number].text, top / "work", top / f"task-{number}.json", seconds, stop
            )
            data = {"role": role, "project": str(task.folder / "project"), **prompts[number].data}
            task.file.write_text(json.dumps(data), "utf-8")
            reply = self.agent.ask(task)
            if reply.is_lasting:
                given_up.set()
            if reply.text and not reply.tokens:
                length = len((task.prompt + reply.text).encode("utf-8", "replace"))
                reply = replace(reply, tokens=estimate_tokens(min(length, 10 * len(task.prompt))))
            with counting:
                del reserved[number]
                self.tokens += reply.tokens
                self.cost_usd += reply.cost_usd
            return reply

        # Each step has a copy of its own, so that a reader can leave nothing for its verifier.
        try:
            with (
                _ending_on_sigterm(),
                tempfile.TemporaryDirectory(prefix="hygiene-agent-", ignore_cleanup_errors=True) as name,
                ThreadPoolExecutor(_SIDE_BY_SIDE) as pool,
            ):
                top = Path(name).resolve()
                if self.agent.has_tools:
                    copy_project(project, top / "work" / "project")
                try:
                    futures = {pool.submit(ask, number, top): number for number in range(len(prompts))}
                    for future in as_completed(futures):
                        if reply := future.result():
                            yield futures[future], reply
                finally:
                    given_up.set()
                    stop.set()
        except OSError as error:
            raise ApplyError(f"its copy of the project could not be made ({error.strerror})") from None
