"""The options that choose an agent and bound what it may read."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from hygiene.loop.options import AgentOptions

NAMES = ("claude", "codex", "model", "command")


def say(line: str) -> None:
    """On a terminal it takes the place of the line of progress."""
    click.echo("\r\x1b[K" * sys.stderr.isatty() + line, err=True)


def agent_options(function: Callable[..., None]) -> Callable[..., None]:
    """Hands them to the command as one `agent`, whose name is empty where none was chosen."""

    @click.option(
        "--agent", type=click.Choice([*NAMES, "none"]), envvar="HYGIENE_AGENT",
        help="Have it read the memory, and verify its corrections. Default: HYGIENE_AGENT.",
    )  # fmt: skip
    @click.option(
        "--tokens", type=click.IntRange(min=1), help="What the agent may spend. Default: the budget's caps."
    )
    @click.option("--all", "everything", is_flag=True, help="Have the agent read everything, past the caps.")
    @click.option("--private", is_flag=True, help="Send the notes that git does not track too.")
    @functools.wraps(function)
    def command(
        *arguments: Any, agent: str | None, tokens: int | None, everything: bool, private: bool, **rest: Any
    ) -> None:
        if tokens and everything:
            raise click.UsageError("--tokens and --all exclude each other.")
        name = agent if agent in NAMES else ""
        function(*arguments, agent=AgentOptions(name or "", tokens, everything, private, say=say), **rest)

    return command


def chosen(agent: AgentOptions) -> AgentOptions | None:
    if not agent.name and (agent.tokens or agent.everything or agent.private):
        raise click.UsageError("--tokens, --all and --private are for an agent. Add --agent NAME.")
    return agent if agent.name else None


def flags_of(agent: AgentOptions | None) -> list[str]:
    """For a schedule, which gives them to each pass."""
    if not agent:
        return []
    limits = ["--tokens", str(agent.tokens)] if agent.tokens else ["--all"] * agent.everything
    return ["--agent", agent.name, *limits, *["--private"] * agent.private]
