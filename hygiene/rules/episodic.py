"""Episodic notes that have had their days."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from hygiene.layouts.ageing import has_outlived
from hygiene.markdown.words import listing, plural
from hygiene.model.edits import Archive, Edit, Move
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import NOTHING, Answer, Blocked, Proposal
from hygiene.rules.context import Context, Output
from hygiene.rules.tiered.digests import digest_edits, is_digest
from hygiene.rules.unreadable import BAD_DATE

STALE_EPISODIC = Code(
    "stale-episodic",
    "A dated note or log is older than `max_episodic_days`.",
    Cost("rot", 1, 3, "approve `compact`"),
)

DECISION_WAIT = timedelta(days=30)


def _by_day(context: Context, notes: Sequence[Entry]) -> list[tuple[date, Entry]]:
    project = context.project
    moments = ((context.written_at(note) or project.now, note) for note in notes if note.can_be_promoted)
    # A date ages from the end of its day, which is already the next one.
    return [
        ((at - timedelta(seconds=1)).astimezone(project.policy.zone).date(), note) for at, note in moments
    ]


def digests_for(context: Context, notes: Sequence[Entry], words: str = "") -> list[Edit]:
    return digest_edits(context, days, words) if (days := _by_day(context, notes)) else []


def fullest_week(context: Context, notes: Sequence[Entry]) -> list[Entry]:
    """Returns the notes whose digest gets the words of an approval."""
    weeks = [(day.isocalendar()[:2], note) for day, note in _by_day(context, notes)]
    counts = Counter(week for week, _ in weeks)
    fullest = max(counts, key=lambda week: (counts[week], week), default=None)
    return [note for week, note in weeks if week == fullest]


def compaction(
    context: Context, notes: list[Entry], evicted: Sequence[Entry] = (), caps: str = ""
) -> Proposal:
    """`evicted` notes are not old, but must go too for the memory to get under its `caps`."""

    def edits(answer: Answer) -> list[Edit]:
        return [
            *(Move(note, Archive("an old episodic note")) for note in notes),
            *(Move(note, Archive(f"over {caps}")) for note in evicted),
            *digests_for(context, notes, answer.text),
        ]

    reason = plural(len(notes), "old note")
    reason += f", and {len(evicted):,} newer to get under {caps}" if evicted else ""
    reason += f": {listing([note.label for note in notes[:2]], 2)}" + (", ..." if len(notes) > 2 else "")
    return Proposal(Op.COMPACT, [*notes, *evicted], reason, edits)


def stale_episodic(context: Context) -> Output:
    project = context.project
    taken = context.being_taken(but=Op.PROMOTE)
    promotions = {p.entries[0]: p for p in context.proposals if p.op is Op.PROMOTE}
    stale = []
    for entry in context.memory.tier("episodic"):
        if entry.kept or is_digest(entry) or entry in taken or context.flagged(entry, BAD_DATE):
            continue
        if not entry.ages or not (written := context.written_at(entry)):
            continue
        allowed = timedelta(days=project.budget.max_episodic_days) if entry.ttl is None else entry.ttl
        promotion = promotions.get(entry)
        declined = context.decided.verdict(Proposal(Op.PROMOTE, [entry]).key) == "reject"
        awaited = promotion or (entry.is_meant_to_last and entry.can_be_promoted and not declined)
        if awaited and not (isinstance(promotion, Blocked) and promotion.until == NOTHING):
            allowed = max(allowed, DECISION_WAIT)
        is_on_its_way = promotion and context.decided.verdict(promotion.key) in ("approve", "nominate")
        if is_on_its_way:
            continue
        if has_outlived(entry, allowed, since=written, now=project.now, zone=project.policy.zone):
            stale.append((entry, allowed))
    groups = context.groups(Op.COMPACT, (entry for entry, _ in stale))
    proposed = {entry for group in groups for entry in group}
    for entry, allowed in stale:
        if entry in proposed:
            message = f"{entry.label} is older than {plural(allowed.days, 'day')}."
            yield Finding.on([entry], STALE_EPISODIC, message)
    yield from (compaction(context, group) for group in groups)
