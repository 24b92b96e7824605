"""Judges the files against what the agent wrote and meant. It uses none of the product's code."""

import re
from collections import Counter

from tests.helpers.simulation.agent import Agent, Note

_NOTE = re.compile(
    r"^- (\d{4}-\d\d-\d\d) \[\w+\] (?!\[digest\])(.*?)(?: \(also seen: .*?\))?(?: \(evidence: (.*)\))?$", re.M
)
_FACT = re.compile(r"^  fact: (.*)$", re.M)


def statements(text: str) -> list[str]:
    return [words for _, words, _ in _NOTE.findall(text)] + _FACT.findall(text)


def facts(text: str) -> list[str]:
    return _FACT.findall(text)


def lost_and_doubled(agent: Agent) -> tuple[list[Note], int]:
    """Each note must stand once, in the memory or the archive, with its date, words and evidence."""
    found = _NOTE.findall(agent.repo.read() + agent.repo.archive())
    copies = Counter((date, text) for date, text, _ in found)
    cited = {(date, text, piece) for date, text, evidence in found for piece in ("", *evidence.split(", "))}
    lost = []
    for note in agent.written:
        copies[note.date, note.text] -= 1
        if copies[note.date, note.text] < 0 or (note.date, note.text, note.evidence) not in cited:
            lost.append(note)
    return lost, sum(count for count in copies.values() if count > 0)


def merges(agent: Agent, newly_archived: str) -> tuple[int, list[str]]:
    """How many notes one command folded into another, and those whose meaning no survivor has."""
    folded, survivors = [], statements(agent.repo.read())
    for block in newly_archived.split("\n## ")[1:]:
        (folded if block.split()[1] in ("dedupe", "merge") else survivors).extend(statements(block))
    kept = {agent.meanings[text] for text in survivors}
    return len(folded), [text for text in folded if agent.meanings[text] not in kept]
