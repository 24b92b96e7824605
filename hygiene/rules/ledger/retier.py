"""Footers that no longer say what the logs say."""

from bisect import bisect_left
from collections.abc import Mapping

from hygiene.markdown.words import plural
from hygiene.model.edits import Edit, SetField
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.records.history import FULL
from hygiene.rules.context import Output
from hygiene.rules.ledger.usage import Review, decays, is_superseded, linked_ids, tier_of

STALE_METADATA = Code(
    "stale-metadata", "The tier in a footer is not what the logs give.", Cost("rot", 1, 2, "run a full pass")
)


def field_edits(fact: Entry, fields: Mapping[str, str]) -> list[Edit]:
    return [SetField(fact, name, value) for name, value in fields.items() if fact.fields.get(name) != value]


def superseded_fields(review: Review, fact: Entry) -> dict[str, str]:
    successor = "" if linked_ids(fact, "superseded-by") else review.successor(fact)
    return {"tier": "superseded"} | ({"superseded-by": successor} if successor else {})


def _has_ended(review: Review, fact: Entry) -> bool:
    """A log's word alone does not end an invariant: `retire` asks a person."""
    said = is_superseded(fact) or fact.own_id in review.successors
    return said and fact.tier != "durable" and not review.dispute(fact)


def _wanted(review: Review, fact: Entry, predecessors: list[str]) -> dict[str, str]:
    if tier_of(fact) == "core":
        return {}
    if _has_ended(review, fact):
        return superseded_fields(review, fact)
    fields = review.counted_fields(fact)
    if missing := [old for old in predecessors if old not in linked_ids(fact, "supersedes")]:
        fields["supersedes"] = ", ".join([*linked_ids(fact, "supersedes"), *missing])
    if review.lacks_origin(fact) and (origin := review.origin(fact)):
        fields["origin"] = origin
    return fields


def make_core(fact: Entry, reason: str) -> Proposal:
    return Proposal(Op.MAKE_CORE, [fact], f"{fact.label}: {reason}", field_edits(fact, {"tier": "core"}))


def retier(review: Review) -> Output:
    predecessors: dict[str, list[str]] = {}
    for old in review.by_id.values():
        if _has_ended(review, old):
            predecessors.setdefault(review.successor(old), []).append(old.own_id)
    for fact in review.sound:
        wanted = _wanted(review, fact, predecessors.get(fact.own_id, []))
        if stale := {name: value for name, value in wanted.items() if fact.fields.get(name) != value}:
            changes = ", ".join(
                f"{name} {fact.fields.get(name, 'unset')} to {value}" for name, value in stale.items()
            )
            # Counts run behind between any two reviews; only a wrong tier is worth a warning.
            if "tier" in stale:
                yield Finding.on(
                    [fact], STALE_METADATA, f"The footer of {fact.label} is out of date: {changes}."
                )
            target = " ".join(stale.values())
            yield Proposal(Op.RETIER, [fact], f"{fact.label}: {changes}", field_edits(fact, stale), target)


def auto_core(review: Review) -> Output:
    ledger, policy = review.ledger, review.ledger.policy
    if not policy.enabled:
        return
    runs = review.context.project.history.runs
    reviews = {log.name for log in ledger.logs if log.has_review}
    reviews |= {run.ledger_through for run in runs if run.op == FULL and run.phase > 1}
    days = sorted(name[:10] for name in reviews)
    for fact in filter(decays, review.sound):
        uses = len(ledger.naming(fact.own_id))
        survived = len(days) - bisect_left(days, fact.fields["created"])
        if fact.kind == "fact" and uses >= policy.core_min_uses and survived >= policy.core_min_reviews:
            yield make_core(fact, f"used {plural(uses, 'time')}, through {plural(survived, 'review')}")
