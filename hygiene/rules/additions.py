"""How a new entry is spelled, and where it goes, in whichever layout takes it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hygiene.claims.fields import pieces_of
from hygiene.layouts.facts import as_text, reworded
from hygiene.layouts.notes import tags_in
from hygiene.layouts.tiered import Tiered
from hygiene.markdown.words import digest
from hygiene.model.edits import Archive, Edit, Insert, Replace, SetField, Spot
from hygiene.model.entries import Entry, Tier
from hygiene.model.proposals import Answer
from hygiene.rules.context import Context

_SMALL_WORDS = {"a", "an", "the", "is", "are", "was", "be", "as", "of", "to", "in", "on", "for", "we", "and"}
_TIERS: dict[str, Tier] = {"scratch": "scratch", "episodic": "episodic", "durable": "durable"}


def pending_entry(context: Context, values: Mapping[str, str]) -> Entry:
    """An entry for text that is in no file yet."""
    memory = context.memory
    layout = memory.by_name[memory.takes_notes]
    file = layout.notes_file
    entry = Entry(
        file, 0, 0, "", memory.takes_notes, "pending", _TIERS.get(values.get("tier", ""), "scratch")
    )
    entry.text, entry.confidence = values.get("text", ""), values.get("confidence", "observed")
    entry.owner, entry.evidence, entry.fields = values.get("owner", ""), values.get("evidence", ""), values
    entry = layout.pending(entry)
    entry.tags, entry.private = frozenset(tags_in(entry.text)), memory.documents[file].private
    entry.key = entry.fingerprint = digest(
        *(f"{name}={values[name]}" for name in sorted(values) if name != "at")
    )
    entry.id = "e-" + entry.key[:6]
    return entry


def missing_values(note: Entry) -> tuple[str, ...]:
    becomes_a_fact = note.can_be_promoted and (note.kind != "pending" or note.tier == "durable")
    return tuple(name for name in ("owner", "evidence") if becomes_a_fact and not getattr(note, name))


def new_id(context: Context, note: Entry, text: str) -> str:
    if given := note.fields.get("id"):
        return given
    words = [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in _SMALL_WORDS]
    stem = "-".join(word[:20] for word in words[:4]) if len(words) > 1 else f"fact-{note.fingerprint[:6]}"
    used = {entry.own_id for entry in (*context.memory.entries, *context.memory.archived)}
    names = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(used) + 2))
    return next(name for name in names if name not in used)


def addition(context: Context, note: Entry, answer: Answer, replacing: Entry | None = None) -> Insert:
    """Adds a note that is in no file yet, with what the answer supplies."""
    text = as_text(answer.text) or note.text
    name = new_id(context, note, re.sub(r"\[(?:ttl|id) ?[:=][^\]]{1,120}\] ?", "", text))
    note = replace(note, text=text, own_id=name)
    if note.tier == "durable":
        note = replace(note, owner=answer.owner or note.owner, evidence=answer.evidence or note.evidence)
    return context.memory.layout_of(note).addition(note, context.project.today, replacing)


def more_evidence(old: Entry, evidence: str) -> list[Edit]:
    known = set(pieces_of(old.evidence))
    added = [piece for piece in pieces_of(evidence) if piece not in known]
    if not added or not old.takes_evidence:
        return []
    return [SetField(old, "evidence", ", ".join(filter(None, (old.evidence, *added))))]


def rewriting(
    context: Context, old: Entry, note: Entry, answer: Answer, *, overruled: bool = False
) -> list[Edit]:
    """Gives an entry a pending one's text. It keeps its id and place, and its earlier text is archived."""
    text, evidence = reworded(old, answer.text or note.text), answer.evidence or note.evidence
    if old.kind == "note" and old.tier != "durable" and old.dated:
        text = text.replace(old.dated.text, note.fields["at"], 1)
    reason = f"{answer.by} ruled for its new text" if overruled else "updated"
    edits: list[Edit] = [Replace(old, text, Archive(reason))]
    if not old.takes_evidence:
        return edits
    # What backed an overruled statement does not back the new one.
    edits += [SetField(old, "evidence", evidence)] if overruled and evidence else more_evidence(old, evidence)
    if old.tier == "durable":
        edits.append(SetField(old, "as_of", str(context.project.today)))
        edits += [SetField(old, "owner", owner)] if (owner := answer.owner or note.owner) else []
    return edits


def end_of_tier(context: Context, tier: Tier, under: tuple[str, ...] = ()) -> Spot:
    tiers = context.memory.find(Tiered)
    assert tiers, "only an entry of the tiers is moved to one"
    return tiers.end_of_tier(tier, under)
