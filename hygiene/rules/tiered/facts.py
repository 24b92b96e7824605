"""Durable facts: what they are, who owns them, and whether a newer one has replaced them."""

import re

from hygiene.layouts import tiered
from hygiene.layouts.notes import note_text
from hygiene.model.edits import Archive, Edit, Insert, Move, SetField
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.additions import end_of_tier
from hygiene.rules.context import Context, Output

SUPERSEDED = Code(
    "superseded",
    "A fact is still active, though another supersedes it.",
    Cost("rot", 2, 6, "approve `revoke`"),
)
HYPOTHESIS_IN_DURABLE = Code(
    "hypothesis-in-durable",
    "A hypothesis stands among the durable facts.",
    Cost("trust", 8, 16, "approve `demote`"),
    "error",
    fault="it is a hypothesis",
)
NO_OWNER = Code(
    "no-owner",
    "A durable fact has no owner.",
    Cost("trust", 3, 9, "approve `assign --owner`"),
    fault="it has no owner (give one with --owner)",
)
NO_EVIDENCE = Code(
    "no-evidence",
    "A durable fact cites nothing.",
    Cost("trust", 2, 8, "cite a path, a commit or a pull request"),
    fault="it has no evidence (give some with --evidence)",
)
REPEATED_ID = Code(
    "repeated-id",
    "Two durable facts have one id.",
    Cost("trust", 2, 4, "rename one"),
    fault="Durable has a fact with that id already",
)


def active_facts(context: Context) -> list[Entry]:
    return [fact for fact in context.memory.tier("durable", tiered.NAME) if fact.active]


def with_remedy(context: Context, finding: Finding, remedy: Proposal) -> Output:
    """A rejected finding takes its remedy along. A rejected remedy leaves the fault in sight."""
    yield finding
    if context.shows(finding):
        yield remedy


def revoke(fact: Entry, why: str, successor: str = "") -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        return [Move(fact, Archive(f"revoked by {answer.by}: {why}", successor))]

    return Proposal(Op.REVOKE, [fact], f"{fact.label}: {why}", edits, target=successor)


def _demote(context: Context, fact: Entry) -> Proposal:
    def edits(_: Answer) -> list[Edit]:
        scratch = end_of_tier(context, "scratch", fact.topic)
        if fact.kind == "note":
            return [Move(fact, scratch)]
        note = note_text(str(context.project.today), "hypothesis", fact.text, fact.evidence)
        return [Move(fact, Archive("a hypothesis, moved back to Scratch")), Insert(note, scratch)]

    return Proposal(Op.DEMOTE, [fact], f"{fact.label} is only a hypothesis", edits)


def _assign(fact: Entry) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        return [SetField(fact, "owner", answer.owner)]

    return Proposal(Op.ASSIGN, [fact], f"{fact.label} has no owner", edits, needs=("owner",), mends=NO_OWNER)


def _is_hypothesis(fact: Entry) -> bool:
    return fact.confidence == "hypothesis" or fact.text.lower().startswith("[hypothesis]")


def _superseded_ids(fact: Entry) -> set[str]:
    return set(re.findall(r"[^\s,;\[\]`]+", fact.fields.get("supersedes", ""))) - {fact.own_id}


def durable_facts(context: Context) -> Output:
    facts = active_facts(context)
    successors = {old: fact for fact in facts if not _is_hypothesis(fact) for old in _superseded_ids(fact)}
    first_with_id: dict[str, Entry] = {}
    for fact in facts:
        if fact.own_id and (first := first_with_id.setdefault(fact.own_id, fact)) is not fact:
            message = (
                f"{fact.label} is the id of the facts on lines {first.line} and {fact.line}. Rename one."
            )
            yield Finding.on([first, fact], REPEATED_ID, message)
        successor = successors.get(fact.own_id)
        if _is_hypothesis(fact):
            message = f"{fact.label} is a hypothesis, yet agents read it as a fact."
            finding = Finding.on([fact], HYPOTHESIS_IN_DURABLE, message)
            yield from with_remedy(context, finding, _demote(context, fact))
        elif successor and successor.own_id not in _superseded_ids(fact):
            message = f"{fact.label} is still active; {successor.label} supersedes it."
            remedy = revoke(fact, f"superseded by {successor.label}", successor.id)
            yield from with_remedy(context, Finding.on([fact], SUPERSEDED, message), remedy)
        else:
            if not fact.owner:
                finding = Finding.on([fact], NO_OWNER, f"{fact.label} has no owner.")
                yield from with_remedy(context, finding, _assign(fact))
            if not fact.evidence:
                yield Finding.on([fact], NO_EVIDENCE, f"{fact.label} cites no evidence.")
