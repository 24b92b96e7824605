"""What `hygiene write` could not add at once waits here, as a proposal that its maker cannot approve."""

from dataclasses import replace

from hygiene.compare.same import same_key
from hygiene.config.people import Person
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Edit
from hygiene.model.entries import Entry
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.additions import addition, missing_values, new_id, pending_entry, rewriting
from hygiene.rules.conflicts import chosen
from hygiene.rules.context import Context, Output
from hygiene.rules.duplicates import supersede


def _add(context: Context, note: Entry, said: str) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        return [addition(context, note, answer)]

    op = Op.PROMOTE if note.tier == "durable" else Op.MERGE
    return Proposal(op, [note], said, edits, needs=missing_values(note))


def _update(context: Context, note: Entry, old: Entry, said: str, complete: bool) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        if answer.keep and chosen([old, note], answer.keep) is old:
            return []
        return rewriting(context, old, note, answer)

    reason = f"{said}, which {'adds to' if complete else 'is another wording of'} {old.label}"
    return Proposal(Op.MERGE, [old, note], reason, edits, needs=() if complete else ("text",))


def _resolve(context: Context, note: Entry, old: Entry, said: str) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        if chosen([old, note], answer.keep) is old:
            return []
        if old.own_id and old.own_id == note.fields.get("id"):
            return rewriting(context, old, note, answer, overruled=True)
        successor = replace(note, id=new_id(context, note, answer.text or note.text))
        added = addition(context, replace(note, fields={**note.fields, "id": successor.id}), answer, old)
        return [*supersede(old, successor, f"{answer.by} ruled for"), added]

    reason = f'{said}, but {old.label if old.own_id else "memory"} says "{excerpt(old.text)}"'
    return Proposal(Op.RESOLVE, [old, note], reason, edits, needs=("keep",))


def _against(context: Context, note: Entry, old: Entry, said: str) -> Proposal:
    """Judged anew, since the entry may have changed while the request waited."""
    from hygiene.compare.guards import extends
    from hygiene.compare.judgment import Relation
    from hygiene.compare.relation import relate

    if extends(old.text, note.text):
        return _update(context, note, old, said, complete=True)
    if (relate(old.text, note.text, False) or note.fields.get("relation")) == Relation.SIMILAR:
        return _update(context, note, old, said, complete=False)
    return _resolve(context, note, old, said)


def requests(context: Context) -> Output:
    memory, waiting = context.memory, context.decided.requests
    if not waiting or not (layout := memory.takes_notes):
        return
    held = [entry for entry in memory.entries if entry.layout == layout and entry.active]
    # Where a note and a fact share an id, the fact is meant.
    by_name = {e.own_id or e.key: e for e in sorted(held, key=lambda e: e.tier == "durable")}
    for request in waiting:
        note = pending_entry(context, request.values)
        old = by_name.get(note.fields.get("target", "")) or by_name.get(note.fields.get("id", ""))
        if old and note.tier == "durable" and old.tier not in ("durable", "ledger"):
            old = None
        if old and same_key(old.text) == same_key(note.text):
            continue
        said = f'{excerpt(request.by, 30)} wrote "{excerpt(note.text)}"'
        proposal = _against(context, note, old, said) if old else _add(context, note, said)
        proposal.maker, proposal.request = request.by, request.id
        is_by_its_owner = Person(request.by).speaks_for(note.owner, context.project.policy)
        if proposal.op.has(Trait.MAKES_FACT) and not is_by_its_owner:
            proposal.for_owner = note.owner
        yield proposal
