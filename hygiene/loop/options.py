"""What a caller asks of a pass. It stands alone, so that a call with nothing due loads no rule."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


def _silent(step: str) -> None:
    """Unlike a lambda, this can be sent to another process."""


@dataclass(frozen=True)
class AgentOptions:
    name: str
    tokens: int | None = None
    """Stands in for the budget's caps."""
    everything: bool = False
    private: bool = False
    progress: Callable[[str], None] = _silent
    say: Callable[[str], None] = _silent
    """For what the user must be told before the agent starts."""


@dataclass(frozen=True)
class RunOptions:
    light: bool = False
    phase: int | None = None
    """Overrides the policy's phase and the report-only week."""
    anywhere: bool = False
    """Overrides the rules on branch and runner."""
    commit: bool = False
    session_log: str | None = None
    progress: Callable[[str], None] = _silent
    repair_room: int = 0
    """For the workflow's repairs."""
    due: bool = False
    sync: bool = False
    quiet: bool = False
    agent: AgentOptions | None = None
