"""A person who knows what is true, and answers every question that the product asks."""

import re

from hygiene.model.proposals import NO_ROOM, NOTHING
from tests.helpers.simulation.agent import Agent
from tests.helpers.simulation.audit import statements

NAME = "ana"


def questions(result: dict) -> list[dict]:
    """What `hygiene proposals --review` would ask."""
    waiting = (p for p in result["proposals"] if p["status"] == "open" and p["gate"] != "auto")
    return [proposal for proposal in waiting if proposal["waits_for"] not in (NO_ROOM, NOTHING)]


def _statement(agent: Agent, detail: dict) -> str:
    if not detail["line"]:  # A lesson from the archive, with its sightings as evidence.
        return detail["evidence"][0].partition(": ")[2]
    lines = agent.repo.read().split("\n")[detail["line"] - 1 :]
    return statements("\n".join(lines[:2]))[0]


def _sides(detail: dict) -> dict[str, str]:
    shown = (re.fullmatch(r"(\S+): (.*) \([^()]*\)", line) for line in detail["evidence"])
    return {match[1]: match[2] for match in shown if match and match[1] in detail["entries"]}


def answer(agent: Agent, detail: dict) -> list[str]:
    """The command and flags for one proposal, as `hygiene proposals ID --json` shows it."""
    op = detail["op"]
    if op == "merge":
        # Approved unread, so that a wrong nomination counts as a wrong merge.
        return ["approve", *(["--keep", detail["entries"][-1]] if detail["needs"] else [])]
    if op == "resolve":
        sides = _sides(detail)
        if len({agent.meanings[text].subject for text in sides.values()}) > 1:
            return ["reject", "--reason", "no conflict"]
        true = [name for name, text in sides.items() if agent.holds(text)]
        return ["approve", "--keep", (true or list(sides))[-1]]
    if op == "promote":
        text = _statement(agent, detail)
        blocks = [reason for reason in detail["verifier"]["reasons"] if " yet (give " not in reason]
        if blocks or not (agent.meanings[text].lasting and agent.holds(text)):
            return ["reject", "--reason", "blocked" if blocks else "not worth keeping"]
        return ["approve", "--owner", NAME, *(["--evidence", "README.md"] * ("evidence" in detail["needs"]))]
    if op in ("refresh", "repoint"):
        return ["approve"] if agent.holds(_statement(agent, detail)) else ["reject", "--revoke"]
    if op == "revoke" and agent.holds(text := _statement(agent, detail)):
        return ["reject", "--evidence", agent.decisions[agent.meanings[text].subject].path]
    return ["approve"]
