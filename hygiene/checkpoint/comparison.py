"""Two checkpoints side by side: which facts stayed, which changed, and which should have."""

from hygiene.checkpoint.grading import Grading
from hygiene.checkpoint.inputs import place, quoted
from hygiene.checkpoint.result import Comparison, Fact
from hygiene.compare.candidates import Index
from hygiene.compare.judgment import Relation, Statement
from hygiene.compare.relation import compare
from hygiene.compare.same import same_key
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry

_NO_RECORD = "no record of why"


def _key(entry: Entry) -> str:
    return f"id {entry.own_id}" if entry.own_id else same_key(entry.text)


def _facts(graded: Grading) -> dict[str, Entry]:
    """No commit holds an ignored file, so its notes cannot be compared."""
    shared = (entry for entry in graded.inputs.live if not entry.private and entry.kind != "lines")
    # A passing observation is no fact.
    kept = (
        e for e in shared if e.own_id or e.ticked is not None or not e.is_short_lived or e.is_meant_to_last
    )
    return {_key(entry): entry for entry in kept}


def _fact(entry: Entry, why: str = "") -> Fact:
    name = f"{excerpt(entry.own_id)}: " if entry.own_id else ""
    return Fact(place=place(entry), text=name + quoted(entry.text)[1:-1], why=why)


def _difference(old: Entry, new: Entry) -> str:
    if old.ticked != new.ticked:
        return "closed" if new.ticked else "reopened"
    if same_key(old.text) != same_key(new.text):
        return "its text was edited" if quoted(old.text) == quoted(new.text) else f"was {quoted(old.text)}"
    return f"its evidence was {quoted(old.evidence or 'none')}" if old.evidence != new.evidence else ""


def _rewordings(gone: list[Entry], added: list[Entry]) -> dict[Entry, Entry]:
    """A note with no id is known again by its likeness to one that left the same file."""
    index, pairs, taken = Index(), {}, set()
    for number, old in enumerate(gone):
        if not old.own_id:
            index.add(Statement(str(number), old.text))
    for new in (entry for entry in added if not entry.own_id):
        for old in (gone[int(statement.key)] for statement in index.by_terms(new.text)):
            likeness = compare(old.text, new.text)
            is_alike = likeness.relation is not Relation.DISTINCT or likeness.overlap > 0.6
            if old.file == new.file and old not in taken and is_alike:
                pairs[new] = old
                taken.add(old)
                break
    return pairs


def compare_checkpoints(earlier: Grading, later: Grading) -> Comparison:
    before, after = _facts(earlier), _facts(later)
    gone = [entry for key, entry in before.items() if key not in after]
    reworded = _rewordings(gone, [entry for key, entry in after.items() if key not in before])
    due = {entry: fault.text for fault in later.faults if fault.is_proof for entry in fault.entries}
    stayed, changed, added, should_have = [], [], [], []
    for key, new in after.items():
        if not (old := before.get(key) or reworded.get(new)):
            added.append(_fact(new))
        elif difference := _difference(old, new):
            changed.append(_fact(new, difference))
        elif new in due:
            should_have.append(_fact(new, due[new]))
        else:
            stayed.append(_fact(new))
    fates = {_key(entry): "archived" for entry in later.project.memory.archived}
    fates |= {
        f"id {e.id}": f"by `{step.op}`" for _, step in later.project.history.steps() for e in step.entries
    }
    retired = {_key(entry): entry for entry in later.inputs.retired}
    changed += [_fact(retired[_key(old)], "marked as no longer true") for old in gone if _key(old) in retired]
    replaced, git = set(reworded.values()), earlier.project.git
    dropped = (old for old in gone if old not in replaced and _key(old) not in retired)
    removed = [_fact(old, fates.get(_key(old)) or fates.get(f"id {old.id}", _NO_RECORD)) for old in dropped]
    return Comparison(
        commit=(git and git.revision) or "",
        cutoff=earlier.project.now,
        calls={name: call.call for name, call in earlier.calls.items()},
        stayed=stayed,
        changed=changed,
        added=added,
        removed=sorted(removed, key=lambda fact: fact.why != _NO_RECORD),
        should_have_changed=should_have,
    )
