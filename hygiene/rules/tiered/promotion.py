"""Notes that have earned a place among the durable facts."""

from dataclasses import replace

from hygiene.claims.checkers.evidence import check_evidence
from hygiene.compare.same import statement_hash, statement_key
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Archive, Edit, Insert, Move
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import NO_ROOM, NOTHING, Answer, Blocked, Proposal
from hygiene.rules.additions import addition, missing_values
from hygiene.rules.context import Context, Output
from hygiene.rules.duplicates import is_statement, sightings
from hygiene.rules.episodic import DECISION_WAIT
from hygiene.rules.tiered.evidence import gone_among, mended_evidence
from hygiene.rules.tiered.facts import active_facts
from hygiene.rules.tiered.recurring import SIGHTINGS_FOR_PROMOTION, recurring_lessons

DOUBTED_NOTE = Code(
    "doubted-note",
    "A verifier has turned down a note as a fact, and agents still read it.",
    by_time=True,
    revised=2,
)
# Never reported: it only gives a rejection something to remember.
_RECURRING = Code("recurring", "")


def _promote(context: Context, note: Entry, why: str) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        answer = replace(answer, evidence=answer.evidence or _evidence_today(context, note))
        fact = addition(context, replace(note, tier="durable"), answer)
        return [Move(note, Archive("promoted to a durable fact")), fact]

    proposal = Proposal(Op.PROMOTE, [note], f"{note.label} {why}", edits, needs=missing_values(note))
    if not note.is_meant_to_last:
        # Every new sighting changes the note, and must not bring back a question that was answered.
        proposal.settles = Finding(_RECURRING, proposal.reason, note.file, subject=statement_hash(note))
    return proposal


def _blocked(proposal: Proposal, but: str, until: str) -> Blocked:
    reason = f"{proposal.reason}, but {but}"
    blocked = Blocked(Op.PROMOTE, proposal.entries, reason, proposal.changes, until=until)
    blocked.needs, blocked.settles, blocked.evidence = proposal.needs, proposal.settles, proposal.evidence
    return blocked


def _cap_in_the_way(context: Context, proposal: Proposal) -> str:
    (insert,) = (e for e in proposal.edits(Answer(owner="OWNER")) if isinstance(e, Insert))
    growth = {"max_tokens_durable": (len(insert.text.encode()) + 1) / 4, "durable_max_facts": 1}
    return next(
        (s.name for s in context.sizes if s.name in growth and s.value + growth[s.name] > s.limit), ""
    )


def _evidence_today(context: Context, note: Entry) -> str:
    """Files may have moved or gone while the note waited."""
    return mended_evidence(note.evidence, gone_among(check_evidence(context.project.codebase, note.evidence)))


def promotions(context: Context) -> Output:
    project = context.project
    taken = context.being_taken()
    facts = {statement_key(fact) for fact in active_facts(context)}
    named = {d.key: d.by for d in context.decided.decisions if d.action == "nominate"}
    ranked = []
    for note in filter(is_statement, context.memory.entries):
        decided = note.is_meant_to_last and note.tier == "episodic"
        if not note.can_be_promoted or note.tier == "durable":
            continue
        if objection := context.decided.objection_to(note):
            yield Finding.on([note], DOUBTED_NOTE, f"{note.label} still stands, though {objection}")
        named_by = named.get(Proposal(Op.PROMOTE, [note]).key) if named else None
        if not (decided or named_by or note.also_seen):
            continue
        is_a_record = "record" in note.tags and not named_by
        if note.confidence == "hypothesis" or note.ticked is not None or is_a_record:
            continue
        days = len({dated.day for dated in sightings(note)})
        has_earned_it = decided or named_by or days >= SIGHTINGS_FOR_PROMOTION
        if note in taken or not context.may_compare(note) or not has_earned_it:
            continue
        known = statement_key(note) in facts
        why = "is a decision, a lesson or a prohibition" if decided else f"was seen on {days} days"
        proposal = _promote(context, note, f"was put forward by {excerpt(named_by, 30)}" if named_by else why)
        if known:
            proposal = _blocked(proposal, "Durable has it already", NOTHING)
        verdicts = [context.decided.verdict(item.key) for item in (proposal, proposal.settles) if item]
        if "reject" not in verdicts:
            written = context.written_at(note) or project.now
            overdue = project.now - written > DECISION_WAIT
            ranked.append(
                (("approve" not in verdicts and not named_by, known, overdue, not decided, written), proposal)
            )
    spoken_for = {entry.text for _, proposal in ranked for entry in proposal.entries}
    spoken_for |= {request.values.get("text", "") for request in context.decided.requests}
    for proposal in recurring_lessons(context, spoken_for):
        ranked.append(
            ((context.decided.verdict(proposal.key) != "approve", False, False, True, project.now), proposal)
        )
    room = project.budget.promotion_cap - sum(p.op is Op.PROMOTE for p in context.proposals)
    ranked.sort(key=lambda pair: pair[0])
    for place, (rank, proposal) in enumerate(ranked):
        if place >= room and rank[0]:
            break
        if "evidence" not in proposal.needs and not _evidence_today(context, proposal.entries[0]):
            proposal.needs += ("evidence",)
        if not isinstance(proposal, Blocked) and (cap := _cap_in_the_way(context, proposal)):
            proposal = _blocked(proposal, f"Durable is full (raise {cap}, or revoke a fact)", NO_ROOM)
        yield proposal
