"""Durable facts that left the file with no revoke record."""

from collections.abc import Collection

from hygiene.compare.same import same_key
from hygiene.layouts.base import Memory
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest, excerpt
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.project import Project
from hygiene.rules.context import Context, Output

VANISHED_FACT = Code(
    "vanished-fact",
    "A durable fact left with no revoke record.",
    Cost("coverage", 8, 56, "put it back, or approve `revoke`"),
)

_MADE_UP_ID = regex(r"e-[0-9a-f]{6,16}")


def _present(memory: Memory, private: bool) -> dict[str, str]:
    facts = (e for e in memory.tier("durable") if e.is_fact or (e.is_named_in_logs and e.own_id))
    return {fact.id: digest(same_key(fact.text))[:8] for fact in facts if fact.private == private}


def missing_facts(project: Project, memory: Memory, private: bool) -> dict[str, str]:
    """A fact that was reworded keeps its id, and one that was renamed keeps its words."""
    known, present = project.history.facts(private), _present(memory, private)
    if not known:
        return {}
    anywhere = {entry.id for entry in (*memory.entries, *memory.archived)}
    statements = {*present.values(), *_present(memory, not private).values()}
    gone = {name: words for name, words in known.items() if name not in anywhere and words not in statements}
    # A plain note has no id to keep, so each new one is taken for the rewording of one that left.
    before, now = (list(filter(_MADE_UP_ID.fullmatch, names)) for names in (known, present))
    followed = dict(zip(before, ["", *before], strict=False))
    follows = {last for last, name in zip(["", *now], now, strict=False) if name not in known}
    left = sorted((name for name in before if name in gone), key=lambda name: followed[name] not in follows)
    reworded = set(left[: sum(name not in known for name in now)])
    return {name: words for name, words in gone.items() if name not in reworded}


def facts_to_remember(
    project: Project, memory: Memory, revoked: Collection[str], private: bool
) -> dict[str, str]:
    still_missing = missing_facts(project, project.memory, private)
    return {name: words for name, words in still_missing.items() if name not in revoked} | _present(
        memory, private
    )


def vanished_facts(context: Context) -> Output:
    project, memory = context.project, context.memory
    file = next(iter(memory.documents), "")
    present = {entry.id for entry in memory.entries}
    for private in (False, True):
        # Only what was missing when this command began: its own removals get their records.
        for name, words in missing_facts(project, project.memory, private).items():
            if name in context.decided.revoked or name in present:
                continue
            fact = Entry(file, 0, 0, "", "", "pending", "durable", own_id=name, id=name, private=private)
            fact.key = fact.fingerprint = digest(name, words)
            reason = f"{excerpt(name)} left Durable with no revoke record"
            message = f"{reason}. Put it back (`git log -p` has it), or approve `revoke` to record that."
            yield (finding := Finding(VANISHED_FACT, message, file, None, [fact]))
            yield Proposal(Op.REVOKE, [fact], reason, settles=finding)
