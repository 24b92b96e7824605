"""Every fact in one place, under one id, with links that lead somewhere."""

from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.rules.context import Output
from hygiene.rules.ledger.threads import KINDS
from hygiene.rules.ledger.usage import DANGLING, Review, linked_ids
from hygiene.rules.ledger.window import Window

DUPLICATE_ID = Code(
    "duplicate-id",
    "Two ledger facts have one id.",
    Cost("trust", 5, 10, "rename one"),
    "error",
    guards=("frozen",),
)
BOTH = Code(
    "both", "A fact is live and also archived.", Cost("trust", 5, 10, "keep the fact in one place"), "error"
)
UNDECLARED_REFERENCE = Code(
    "undeclared-reference",
    "A fact was edited, and no log says so.",
    Cost("trust", 1, 2, "name the id in a session log"),
)

_OUR_REWORDINGS = (Op.CORRECT, Op.REPOINT, Op.CONDENSE, Op.WRITE, Op.MERGE, Op.RESOLVE, Op.REDACT)


def integrity(review: Review) -> Output:
    first_with_id: dict[str, Entry] = {}
    for fact in (fact for fact in review.live if fact.own_id):
        if (first := first_with_id.setdefault(fact.own_id, fact)) is not fact:
            message = f"{fact.label} is also the id of the fact at {first.file}:{first.line}. Rename one."
            yield Finding.on([fact, first], DUPLICATE_ID, message)
        elif copy := review.archived.get(fact.own_id):
            message = (
                f"{fact.label} is live, and also archived at {copy.file}:{copy.line}. Remove one of them."
            )
            yield Finding.on([fact], BOTH, message)
        for field in ("supersedes", "superseded-by"):
            for name in linked_ids(fact, field):
                if not review.is_known(name):
                    message = f"{fact.label} has `{field}: {excerpt(name)}`, and no fact has that id."
                    yield Finding.on([fact], DANGLING, message, name)


def _change(old: Entry | None, new: Entry) -> str:
    if old and new.ticked and old.ticked is False:
        return "closed"
    return "edited" if old and old.text.split() != new.text.split() else ""


def undeclared(review: Review, window: Window) -> Output:
    project = review.context.project
    steps = [step for record, step in project.history.steps() if not window.since or record.ts > window.since]
    ours = {entry.id for step in steps if step.op in _OUR_REWORDINGS for entry in step.entries}
    raised = {entry.id for step in steps if step.op == Op.RAISE for entry in step.entries}
    as_met = {entry.own_id: entry for entry in project.memory.entries}
    in_window = {name for log in window.logs for name in log.named}
    for fact in review.sound:
        name, met = fact.own_id, as_met.get(fact.own_id)
        is_a_chore = met and name in raised and not met.ticked and any(kind.matches(met) for kind in KINDS)
        if not met or name in ours or is_a_chore:
            continue
        where, change = "in the work tree", _change(window.facts_committed.get(name), met)
        if change and name.lower() in window.named_lately:
            continue
        if not change and name.lower() not in in_window:
            where, change = "inside the window", _change(window.facts_before.get(name), met)
        if change:
            message = (
                f"{fact.label} was {change} {where}. Name it under `## Memory References` in a session log."
            )
            yield Finding.on([fact], UNDECLARED_REFERENCE, message)
