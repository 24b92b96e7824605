"""Caps that are passed, and the least that must go to meet them."""

from dataclasses import replace

from hygiene.layouts.sizes import Size
from hygiene.markdown.words import listing, plural
from hygiene.model.edits import Archive, Insert, Move, Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Blocked, Proposal
from hygiene.rules.context import Context, Output
from hygiene.rules.episodic import compaction, digests_for
from hygiene.rules.tiered.digests import is_digest

OVER_BUDGET = Code(
    "over-budget",
    "A size is over its cap in the budget.",
    Cost("budget", 3, 12, "approve `compact` or `evict`, or raise the cap"),
    light=True,
)


def _least_valuable_first(context: Context) -> list[Entry]:
    now = context.project.now
    taken = context.entries_in(
        lambda p: p.op.displaces and p.op is not Op.MERGE and not isinstance(p, Blocked)
    )

    def was_listed(op: Op, entry: Entry) -> bool:
        decision = context.decided.bound_groups.get((op, entry.key))
        if decision and op == Op.COMPACT and decision.action == "reject":
            return False
        return bool(decision) or (op, entry.key) in context.options.shown_groups

    def value(entry: Entry) -> tuple[object, ...]:
        chosen = was_listed(Op.EVICT, entry) or was_listed(Op.COMPACT, entry)
        worth = (entry.is_meant_to_last, bool(entry.also_seen), bool(entry.evidence or entry.ttl))
        age = context.written_at(entry) or now
        spared = (not chosen, context.is_sensitive(entry), is_digest(entry))
        return *spared, worth, entry.confidence != "hypothesis", age, -len(entry.raw)

    notes = (entry for entry in context.memory.entries if entry.is_short_lived)
    return sorted((e for e in notes if not (e.kept or e in taken) and context.may_compare(e)), key=value)


def _fewest(candidates: list[Entry], excess: list[tuple[Size, float]]) -> list[Entry]:
    shares = {entry: [size.share_of(entry) for size, _ in excess] for entry in candidates}
    # A cap that Durable or pinned notes break by themselves is no reason to lose the other notes.
    left = [over if sum(s[n] for s in shares.values()) >= over else 0 for n, (_, over) in enumerate(excess)]
    chosen = []
    for entry in candidates:
        if any(share and over > 0 for share, over in zip(shares[entry], left, strict=True)):
            chosen.append(entry)
            left = [over - share for share, over in zip(shares[entry], left, strict=True)]
    needed = []
    for entry in reversed(chosen):
        without = [over + share for share, over in zip(shares[entry], left, strict=True)]
        if any(over > 0 for over in without):
            needed.append(entry)
        else:
            left = without
    return sorted(needed, key=lambda entry: (entry.file, entry.start))


def _digest_growth(context: Context, size: Size, compact: Proposal) -> float:
    growth = 0.0
    for edit in digests_for(context, compact.entries):
        if isinstance(edit, Insert | Replace):
            growth += size.share_of(replace(compact.entries[0], raw=edit.text))
        if isinstance(edit, Move | Replace):
            growth -= size.share_of(edit.entry)
    return growth


def _ride_along(context: Context, chosen: list[Entry], caps: str) -> list[Entry]:
    """Two questions about what to archive become one, where a person must answer both. Returns the rest."""
    if not {Op.COMPACT, Op.EVICT}.isdisjoint(context.project.policy.auto_apply):
        return chosen
    for place, compact in enumerate(context.proposals):
        if compact.op is Op.COMPACT:
            old, first = list(compact.entries), compact.entries[0]
            group = context.groups(Op.COMPACT, [first, *(e for e in chosen if not is_digest(e))])[0]
            if riders := group[1:]:
                context.proposals[place] = compaction(context, old, riders, caps)
                gone = set(riders)
                chosen = [entry for entry in chosen if entry not in gone]
    return chosen


def over_budget(context: Context) -> Output:
    passed = [size for size in context.sizes if size.sections and size.value > size.limit]
    if not passed:
        return
    for size in passed:
        message = f"{size.name} is {size.value:,} {size.unit}, over its cap of {size.limit:,}."
        yield Finding(OVER_BUDGET, message, size.file, size.sections[0].start + 1, subject=size.name)
    # What other proposals would free comes first, so that nothing is evicted in its stead.
    leaving = context.entries_in(lambda proposal: proposal.op.has(Trait.AGES_OUT))
    leaving |= {entry for p in context.proposals if p.op is Op.DEDUPE for entry in p.entries[1:]}
    compacts = [proposal for proposal in context.proposals if proposal.op is Op.COMPACT]

    def left_over(size: Size) -> float:
        digests = sum(_digest_growth(context, size, compact) for compact in compacts)
        return size.value - size.limit - sum(map(size.share_of, leaving)) + digests

    if excess := [(size, over) for size in passed if (over := left_over(size)) > 0]:
        caps = listing([size.name for size, _ in excess])
        chosen = _ride_along(context, _fewest(_least_valuable_first(context), excess), caps)
        for group in context.groups(Op.EVICT, chosen):
            reason = f"{plural(len(group), 'note')} of least value, to get under {caps}"
            yield Proposal(Op.EVICT, group, reason, [Move(note, Archive(f"over {caps}")) for note in group])
