"""The same statement, more than once, under the same heading."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from hygiene.claims.fields import pieces_of
from hygiene.compare.same import statement_key
from hygiene.config.agents import INSTRUCTION_LAYOUTS
from hygiene.layouts.notes import seen_trailer
from hygiene.markdown.dates import Dated
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing
from hygiene.model.edits import Archive, Edit, Move, SetField
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.rules.context import Context, Output

DUPLICATE = Code(
    "duplicate",
    "One statement is written more than once.",
    Cost("rot", 1, 3, "let `dedupe` fold them, or approve it"),
)
_FIELD = regex(r"(?:\*\*[^*\n]{1,30}\*\*(?::| [-–—])?|[\w ]{1,20}:) (?:`[^`\n]++`|\S++(?: \S++)?)\.?")


def sightings(entry: Entry) -> list[Dated]:
    own = entry.date
    return [dated for dated in (*entry.also_seen, own) if dated and dated.start]


def supersede(loser: Entry, winner: Entry, reason: str) -> list[Edit]:
    if loser.kind == "pending":
        return []
    marks = (SetField(loser, *field) for field in loser.marks_of_supersession(winner.id).items())
    return [*marks, Move(loser, Archive(f"{reason} {winner.id}", winner.id))]


def absorb(survivor: Entry, others: Sequence[Entry]) -> list[SetField]:
    """The survivor keeps the others' dates and evidence in sight."""
    if survivor.is_named_in_logs:
        return []
    edits: list[SetField] = []
    everyone = [survivor, *others]
    if survivor.kind == "note":
        own = survivor.date
        dates = {dated.start: dated for entry in everyone for dated in sightings(entry) if dated.start}
        earlier = [dates[start] for start in sorted(dates) if not own or start != own.start]
        if len(earlier) > len(survivor.also_seen):
            edits.append(SetField(survivor, "also seen", seen_trailer(earlier, everyone)))
    known = set(pieces_of(survivor.evidence))
    added = dict.fromkeys(
        piece for entry in others for piece in pieces_of(entry.evidence) if piece not in known
    )
    if added:
        edits.append(SetField(survivor, "evidence", ", ".join(filter(None, (survivor.evidence, *added)))))
    return edits


def fold(survivor: Entry, others: Sequence[Entry], reason: str) -> list[Edit]:
    archived = (edit for other in others for edit in supersede(other, survivor, reason))
    return [*absorb(survivor, others), *archived]


def is_statement(entry: Entry) -> bool:
    """True if it can be compared with others, and folded into one."""
    if not entry.can_be_folded or entry.generated:
        return False
    return entry.kind in ("note", "fact") and entry.active and bool(entry.text) and "digest" not in entry.tags


def is_a_field(entry: Entry) -> bool:
    """In instructions, a label with a short value is a part of what stands around it, and repeats by right."""
    return entry.layout in INSTRUCTION_LAYOUTS and bool(_FIELD.fullmatch(entry.text))


def identity(entry: Entry) -> Hashable:
    """Equal for entries that may be folded with no loss."""
    anchor = entry.own_id if entry.kind == "note" else ""
    marks = (entry.confidence, entry.ticked, entry.tags, anchor, entry.owner if entry.kind == "note" else "")
    return entry.file, entry.tier, marks, statement_key(entry)


def _dedupe(context: Context, copies: list[Entry], finding: Finding) -> Proposal:
    now = context.project.now
    # A full fact outlasts a plain note that says the same.
    survivor = max(copies, key=lambda e: (e.kind == "fact", context.written_at(e) or now, e.start))
    # The last copy may lie past what an agent loads.
    reaching = (
        e for e in (survivor, *copies) if all(context.memory.stands_in_for(e, other) for other in copies[:1])
    )
    survivor = next(reaching)
    others = [entry for entry in copies if entry is not survivor]
    reason = f"{survivor.label} is written {len(copies)} times"
    proposal = Proposal(
        Op.DEDUPE, copies, reason, lambda _: fold(survivor, others, "the same as"), settles=finding
    )
    proposal.gate = "review" if survivor.is_named_in_logs else "auto"
    return proposal


def duplicates(context: Context) -> Output:
    leaving = context.entries_in(lambda proposal: proposal.op.has(Trait.LIGHT) or proposal.op is Op.DEDUPE)
    groups: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in filter(is_statement, context.memory.entries):
        is_a_part = entry.tags & {"record", "step"} or is_a_field(entry)
        if is_a_part or entry in leaving or not context.may_compare(entry):
            continue
        groups[identity(entry)].append(entry)
    for copies in groups.values():
        if len(copies) < 2:
            continue
        copies = [entry for entry in copies if context.written_at(entry)]
        if len(copies) > 1:
            lines = listing([str(entry.line) for entry in copies], 6)
            yield (finding := Finding.on(copies, DUPLICATE, f"{copies[0].label} is on lines {lines}."))
            yield _dedupe(context, copies, finding)
