"""The agents that can be started. Only a flag or the user's environment chooses one, and never a project's files."""

from collections.abc import Callable
from typing import NamedTuple

from hygiene.reader.agents import claude, codex, command, model
from hygiene.reader.agents.task import Reply, Task


class Agent(NamedTuple):
    ask: Callable[[Task], Reply]
    sends_to: str
    has_tools: bool = True


AGENTS = {
    "claude": Agent(claude.ask, "Claude Code's provider"),
    "codex": Agent(codex.ask, "Codex's provider"),
    "model": Agent(model.ask, "HYGIENE_LLM_URL", has_tools=False),
    "command": Agent(command.ask, "HYGIENE_AGENT_COMMAND"),
}
