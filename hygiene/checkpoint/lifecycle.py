"""How each claim is kept: in what form, why, where it is found, what ends it, and how to check it."""

import re
from collections.abc import Iterator

from hygiene.checkpoint.assertions import Assertion, is_decision
from hygiene.checkpoint.inputs import CheckpointInputs, Role, place, quoted, roles_of
from hygiene.checkpoint.kinds import SENT_TO, kind_of
from hygiene.checkpoint.outdated import Outdated
from hygiene.checkpoint.result import Lifecycle
from hygiene.claims.checkers.evidence import cited_in
from hygiene.layouts import alphax
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing
from hygiene.model.entries import Entry

_ROLE_REASONS: dict[Role, str] = {
    "priority": "re-entry: it says what matters now",
    "boundary": "re-entry: it bounds what may be changed",
    "risk": "re-entry: it warns of a risk",
    "action": "action: it says what to do next",
}
_A_DAY = regex(
    r"(?i)(?>(?:\W|\b(?:after|past|on|by|it|is|today|the|date|has|passed|passes|not|reviewed)\b)*)"
)


def _reason(inputs: CheckpointInputs, entry: Entry) -> str:
    roles = {role for title in entry.headings[-1:] for role in roles_of(title)}
    if entry.fields.get("supersedes"):
        return f"update: it replaces {excerpt(entry.fields['supersedes'])}"
    if reason := next((reason for role, reason in _ROLE_REASONS.items() if role in roles), ""):
        return reason
    if entry.fields.get("key") in ("evidence", "source_anchors") or entry.file == alphax.EVIDENCE:
        return "evidence: it says where to look before trusting the rest"
    if inputs.is_instruction(entry):
        return "action: it tells an agent how to work"
    if is_decision(entry):
        return "update: it records a decision that later work must follow or replace"
    return "re-entry: it saves finding this out again"


def _retrieval(inputs: CheckpointInputs, entry: Entry) -> str:
    where = " > ".join(excerpt(part, 80) for part in (entry.file, *entry.headings[-1:]))
    file = inputs.file_of(entry)
    if inputs.topic_of(entry):
        return f"{where}, opened from the index when its description fits the task"
    if entry.layout in SENT_TO:
        return f"{where}, when the agent is sent to it"
    folder = file.folder if file else ""
    return f"{where}, " + (f"for work under {folder}" if folder else "at the start of a session")


def lifecycle(inputs: CheckpointInputs, claim: Assertion) -> Lifecycle:
    entry = claim.entry
    form = f"{len(claim.entries)} notes" if claim.entries[1:] else entry.kind.replace("lines", "block")
    parts = {
        "id": excerpt(entry.own_id),
        "confidence": entry.confidence or "not stated",
        "owner": excerpt(entry.owner),
        "evidence": listing(claim.pointers) or "none",
    }
    stated = "; ".join(f"{name}: {value}" for name, value in parts.items() if value)
    check = ""
    if claim.pointers and claim.standing in ("holds", "outdated", "unchecked"):
        check = f"consult {listing(claim.pointers, 2)}"
    return Lifecycle(
        place=claim.place,
        claim=quoted(entry.text, 160)[1:-1],
        standing="unchecked" if claim.standing == "holds" and not claim.is_confirmed else claim.standing,
        representation=f"{entry.layout} {form}; {stated}",
        extraction_reason=_reason(inputs, entry),
        retrieval_path=_retrieval(inputs, entry),
        expiry_rule=kind_of(inputs, entry).expiry(entry),
        verification=f"it {claim.detail}. Before reuse, {check or 'check the live source or ask its owner'}",
    )


def _met(inputs: CheckpointInputs, condition: Entry) -> str:
    """Why the condition is met; empty if it is not, or if only a reader can say."""
    project, text, reviewed = inputs.project, condition.raw, inputs.alphax.reviewed
    since = reviewed.ages_from if reviewed else None
    day = DateReader(project.policy.zone).within(text)
    if day and day.ages_from and _A_DAY.fullmatch(text.replace(day.text, "")):
        return f"{day.day} has passed" if day.ages_from <= project.now else ""
    days = re.fullmatch(r"(?i)(?:older than|not reviewed (?:for|in|within)|after) (\d{1,4}) days\.?", text)
    if since and days:
        return f"it was reviewed {age} days ago" if (age := (project.now - since).days) > int(days[1]) else ""
    paths = [claim for claim in cited_in(project.codebase, text) if claim.kind == "path"]
    code, changes = project.codebase, []
    if since:
        for path in paths:
            changes += code.past.changes_since(path.name, since, path.name in code.files)
    for path in paths:
        text = text.replace(path.written, "")
    if since and project.git and paths and cue("any-change").fullmatch(text):
        return f"see {changes[0]}" if changes else ""
    hint = f" A file that it names changed in {changes[0]}." if changes else ""
    inputs.questions.append(f"Has this happened: {quoted(condition.raw)} ({place(condition)})?{hint}")
    return ""


def expired(inputs: CheckpointInputs) -> Iterator[Outdated]:
    for condition in inputs.alphax.stale_if:
        if why := _met(inputs, condition):
            yield Outdated(condition, f"is the context's own `stale_if`, and it is met: {why}", alone=True)
