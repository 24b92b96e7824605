"""Entries that contradict each other, or say one thing in two wordings.

The evaluator is slow to load, so it is imported only where there is something to compare.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hygiene.compare.judgment import Judgment, Relation, Statement
from hygiene.compare.relation import compare
from hygiene.compare.same import same_key
from hygiene.errors import InputError
from hygiene.layouts.facts import reworded
from hygiene.layouts.native.layout import Native
from hygiene.layouts.tiered import subject_of
from hygiene.markdown.words import excerpt, listing
from hygiene.model.edits import Archive, Edit, Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.context import Context, Doubt, Nomination, Output
from hygiene.rules.duplicates import absorb, is_statement, supersede
from hygiene.rules.ledger.usage import superseded_by_the_logs
from hygiene.rules.native.common import is_forbidden, said
from hygiene.rules.native.lookalikes import alike_by_design, are_whole_rules, is_only_suspected, lone_passages

if TYPE_CHECKING:
    from hygiene.compare.clusters import Cluster

SIMILAR = Code("similar", "Two entries say much the same.", Cost("rot", 1, 2, "approve or reject `merge`"))
CONFLICT = Code(
    "conflict",
    "Two entries disagree.",
    Cost("rot", 4, 12, "approve `resolve --keep`"),
    guards=("disputed",),
    fault="it has an unresolved conflict: {}",
)

# A line that stands under more headings than this is a template's.
_MOST_PLACES = 12


def is_comparable(context: Context, entry: Entry) -> bool:
    return is_statement(entry) and entry.ticked is None and context.may_compare(entry)


def statement_of(context: Context, entry: Entry) -> Statement:
    # A guess contradicts nothing, so hypotheses are compared with each other only.
    own_scope = "\n".join((entry.file, *entry.topic, *(["?"] if entry.confidence == "hypothesis" else [])))
    dated = entry.date
    observed = dated.text if dated and entry.tier != "durable" and entry.confidence != "decided" else ""
    scope = context.memory.layout_of(entry).scope_of(entry) or own_scope
    return Statement(entry.key, said(entry), scope, observed, entry.own_id, "record" in entry.tags)


def oldest_first(context: Context) -> list[Entry]:
    def age(entry: Entry) -> float:
        dated = entry.date
        return dated.start.timestamp() if dated and dated.start else 0

    settled = superseded_by_the_logs(context)
    return sorted(
        (e for e in context.memory.entries if is_comparable(context, e) and e not in settled), key=age
    )


def chosen(entries: Sequence[Entry], wanted: str) -> Entry:
    """The entry that `--keep` names, by its id or a piece of its text."""
    piece = " ".join(wanted.casefold().split())
    texts = {entry: " ".join(entry.text.casefold().split()) for entry in entries}
    # "Use pnpm" is all of one entry, and a piece of "Never use pnpm".
    matches = [e for e in entries if wanted in (e.id, e.text)] or [e for e in entries if piece == texts[e]]
    matches = matches or [e for e in entries if piece in texts[e]]
    if len({same_key(said(entry)) for entry in matches}) != 1:
        choices = "".join(f"\n  {excerpt(entry.id)}  {excerpt(entry.text, 90)}" for entry in entries)
        raise InputError(f"--keep must name one of these, by its id or a piece of its text:{choices}")
    return matches[-1]


def fullest(entries: Sequence[Entry], among: Sequence[Entry] = ()) -> Entry | None:
    """The wording that keeps every number, name and negation of the others."""
    from hygiene.compare.guards import keeps_literals

    ranked = sorted(
        entries, key=lambda e: (not e.private, e.kind == "fact", len(e.text), e.start), reverse=True
    )
    texts = list(dict.fromkeys(entry.text for entry in ranked))
    ranked = [entry for entry in ranked if entry in (among or entries)]
    wordings = dict.fromkeys(entry.text for entry in ranked)
    whole = next((text for text in wordings if all(keeps_literals(other, text) for other in texts)), None)
    return next((entry for entry in ranked if entry.text == whole), None)


def _resolve(entries: Sequence[Entry], reason: str, finding: Finding) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        winner = chosen(entries, answer.keep)
        losers = (entry for entry in entries if same_key(said(entry)) != same_key(said(winner)))
        return [edit for loser in losers for edit in supersede(loser, winner, f"{answer.by} ruled for")]

    return Proposal(Op.RESOLVE, entries, reason, edits, needs=("keep",), settles=finding)


def _merge(context: Context, entries: Sequence[Entry], reason: str, finding: Finding) -> Proposal | None:
    """None where each wording is the only one that some agent gets."""
    reaching = [
        e for e in entries if all(context.memory.stands_in_for(e, other) for other in entries[:_MOST_PLACES])
    ]
    if not reaching:
        return None
    default = fullest(entries, reaching)

    def edits(answer: Answer) -> list[Edit]:
        survivor = chosen(entries, answer.keep) if answer.keep else default or reaching[-1]
        others = [entry for entry in entries if entry is not survivor]
        wording = (
            [Replace(survivor, reworded(survivor, answer.text), Archive("reworded"))] if answer.text else []
        )
        kept = absorb(survivor, others) if survivor.takes_evidence else []
        folded = (edit for other in others for edit in supersede(other, survivor, "merged into"))
        return [*wording, *kept, *folded]

    return Proposal(Op.MERGE, entries, reason, edits, needs=() if default else ("text",), settles=finding)


def _where(entry: Entry, beside: Entry) -> str:
    return f"{entry.label} ({'line ' if entry.file == beside.file else entry.file + ':'}{entry.line})"


def _difference(cluster: Cluster) -> str:
    left, right = (words and f'"{excerpt(words, 40)}"' for words in (cluster.left, cluster.right))
    if left and right:
        return f": {left} against {right}"
    return f": only the {'first' if left else 'second'} has {left or right}" if left or right else ""


def _report(context: Context, cluster: Cluster, entries: list[Entry]) -> Output:
    first, second = entries[:2]
    conflict = cluster.relation == "conflict"
    verdict = ("disagree" if conflict else "say much the same") + _difference(cluster)
    more = f" (and {len(entries) - 2} more)" if len(entries) > 2 else ""
    reason = f"{first.label} and {second.label}{more} {verdict}"
    message = f"{listing([_where(entry, first) for entry in entries], 4)} {verdict}."
    yield (finding := Finding.on(entries, CONFLICT if conflict else SIMILAR, message))
    proposal = _resolve(entries, reason, finding) if conflict else _merge(context, entries, reason, finding)
    if proposal:
        yield proposal


def _read_together(context: Context, first: Entry, second: Entry) -> bool:
    one_subject = first.file != second.file or first.is_named_in_logs or first.topic == second.topic
    # "Always do" and "Never do" are the two sides of one subject.
    one_subject = one_subject or (
        is_forbidden(first) != is_forbidden(second) and first.topic[:-1] == second.topic[:-1]
    )
    return one_subject and all(layout.read_together(first, second) for layout in context.memory.layouts)


def _is_confirmed(context: Context, doubt: Doubt) -> bool:
    """True once an agent has found it so. Until then it is a question."""
    if not (verdict := context.decided.verdict(doubt.key)):
        context.doubts.append(doubt)
    return verdict == "nominate"


def _deserves_a_reader(context: Context, decision: Judgment, first: Entry, second: Entry) -> bool:
    if not _read_together(context, first, second):
        return False
    native = context.memory.find(Native)
    if native and not decision.by_model and alike_by_design(native, decision.relation, first, second):
        return decision.relation == "conflict" and _is_confirmed(context, Doubt(first, second, "conflict"))
    if native and not decision.by_model and is_only_suspected(decision.relation, first, second):
        return _is_confirmed(context, Doubt(first, second, decision.relation))
    if decision.relation == "conflict":
        replaced = " ".join(entry.fields.get("supersedes", "") for entry in (first, second))
        return {first.own_id, second.own_id}.isdisjoint(replaced.replace(",", " ").split())
    if not (context.memory.stands_in_for(first, second) or context.memory.stands_in_for(second, first)):
        return native is not None and are_whole_rules(native, first, second)
    # A note that repeats a fact will age out by itself.
    return first.tier == second.tier and first.confidence == second.confidence


def _worth_raising(
    context: Context, reviewed: Sequence[tuple[Statement, Judgment]], by_key: dict[str, Entry]
) -> Iterator[tuple[Statement, Judgment]]:
    """Pair by pair, so that a look-alike under another heading neither joins a cluster nor hides one."""
    copies: dict[str, list[str]] = {}
    for statement, decision in reviewed:
        entry = by_key[statement.key]
        if decision.relation == "same":
            known = copies.setdefault(decision.targets[0], [decision.targets[0]])
            if original := next((k for k in known if _read_together(context, by_key[k], entry)), None):
                yield statement, replace(decision, targets=(original,))
            elif len(known) < _MOST_PLACES:
                known.append(statement.key)
            continue
        # The evaluator knows a statement by its first copy, which may stand under another heading.
        places = (key for target in decision.targets for key in copies.get(target, [target]))
        targets = tuple(key for key in places if _deserves_a_reader(context, decision, by_key[key], entry))
        if targets and targets[0] != decision.targets[0]:
            words = compare(by_key[targets[0]].text, entry.text)
            decision = replace(decision, left=words.left, right=words.right)
        if targets:
            yield statement, replace(decision, targets=targets)


def _is_fact_for(fact: Entry, note: Entry) -> bool:
    is_pair = fact.tier == "durable" and note.tier != "durable" and fact.topic != note.topic
    return is_pair and subject_of(note) in ((), fact.topic)


def _across_working_headings(by_key: dict[str, Entry], statements: Sequence[Statement]) -> list[Statement]:
    """The facts, and then the notes that a heading such as "Sprint 12" would keep from meeting them."""
    tiers = [
        (s, e) for s in statements if (e := by_key[s.key]).can_be_promoted and e.confidence != "hypothesis"
    ]
    notes = [s for s, e in tiers if e.tier != "durable" and subject_of(e) != e.topic]
    facts = [s for s, e in tiers if e.tier == "durable"]
    return [replace(statement, scope="") for statement in (*facts, *notes)] if notes and facts else []


def conflicts(context: Context) -> Output:
    options, by_key = context.options, {entry.key: entry for entry in oldest_first(context)}
    if options.carried:
        by_key = {key: entry for key, entry in by_key.items() if entry.ages}
    nominated = options.nominated | context.project.history.nominated
    native = context.memory.find(Native)
    if native and not options.model and (alone := lone_passages(native)):
        wanted = {key for pair in nominated for key in pair}
        by_key = {key: entry for key, entry in by_key.items() if entry not in alone or key in wanted}
    statements = [statement_of(context, entry) for entry in by_key.values()]
    across = _across_working_headings(by_key, statements)
    if not across and len({statement.scope for statement in statements}) == len(statements):
        return
    from hygiene.compare.clusters import Cluster, clusters_of
    from hygiene.compare.evaluator import Evaluator

    # The markers are wanted once.
    markers = options.markers and context.memory is context.project.memory
    evaluator = Evaluator(options.model, markers=markers, cache=context.project.once(Evaluator, dict))
    reviewed = list(_worth_raising(context, evaluator.review(statements, context.project.cache), by_key))
    for statement, decision in Evaluator(markers=False).review(across):
        note = by_key[statement.key]
        facts = tuple(key for key in decision.targets if _is_fact_for(by_key[key], note))
        if facts and decision.relation == "conflict":
            reviewed.append((statement, replace(decision, targets=facts)))
    yield from (named := [Nomination(d.targets[0], statement.key) for statement, d in reviewed if d.by_model])
    clusters = clusters_of(reviewed)
    # What the model nominated stands for the commands that run without it.
    clustered = {key for cluster in clusters for key in cluster.keys}
    for pair in sorted(nominated.union(named)):
        if all(key in by_key and key not in clustered for key in pair):
            words = compare(*(by_key[key].text for key in pair))
            clusters.append(Cluster(Relation.SIMILAR, pair, words.left, words.right))
    for cluster in clusters:
        entries = [by_key[key] for key in cluster.keys]
        if cluster.relation is Relation.SIMILAR:
            entries = [entry for entry in entries if entry.tier == entries[0].tier]
        if len(entries) > 1:
            yield from _report(context, cluster, entries)
