"""The decision table. A new note and the full pass both go through `Evaluator._judge`."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from typing import Any

from hygiene.cache.results import Results
from hygiene.compare.candidates import Index, anchor_overlap, anchors_match, parts
from hygiene.compare.difference import differing_words
from hygiene.compare.guards import extends, keeps_literals
from hygiene.compare.judgment import Action, Judgment, Relation, Statement
from hygiene.compare.llm import Failure, Model
from hygiene.compare.reading import overlap, read
from hygiene.compare.relation import relate

log = logging.getLogger("hygiene.curation")

HIGH_OVERLAP = 0.8
LOW_OVERLAP = 0.4
AUTO_SKIP_OVERLAP = 0.6
AUTO_SKIP_ANCHOR_OVERLAP = 0.5
# Candidates come closest first, and those further down are hardly ever related when these are not.
_COMPARED = 6


@dataclass
class _Review:
    """One scope, as far as it has been judged."""

    judged: list[Statement] = field(default_factory=list)
    index: Index = field(default_factory=Index)
    found: list[tuple[int, Any]] = field(default_factory=list)


class Evaluator:
    def __init__(
        self, model: Model | None = None, *, markers: bool = True, cache: dict[str, Any] | None = None
    ) -> None:
        """`cache` keeps the last review, so that a scope which has only grown at its end is not judged again."""
        self.model, self._markers = model, markers and log.isEnabledFor(logging.INFO)
        self._reviews: dict[str, _Review] = {} if cache is None else cache

    def _mark(self, message: str, *values: object) -> None:
        if self._markers:
            log.info(message, *values)

    def decide(self, note: Statement, store: Sequence[Statement], *, newer: bool = True) -> Judgment:
        """Judge one note against a store, given oldest first."""
        index = Index()
        for statement in store:
            if statement.scope == note.scope and statement.key != note.key:
                index.add(statement)
        return self._judge(note, index, newer)

    def review(
        self, statements: Sequence[Statement], kept: Results | None = None
    ) -> list[tuple[Statement, Judgment]]:
        """Judge each statement against those before it, and return the ones that have a target."""
        scopes: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            scopes[statement.scope].append(statement)
        found = []
        for members in (members for members in scopes.values() if members[1:] or self._markers):
            # A model must be asked, and markers logged, whatever was judged before.
            if self.model or self._markers or not kept:
                rows = self._review(members, _Review())
            else:
                review = self._reviews.setdefault(members[0].scope, _Review())
                rows = kept.get(("pairs", *map(repr, members)), partial(self._review, members, review))
            for number, (action, targets, relation, *words) in rows:
                found.append((members[number], Judgment(action, tuple(targets), Relation(relation), *words)))
        return found

    def _review(self, members: list[Statement], review: _Review) -> list[tuple[int, Any]]:
        if review.judged != members[: len(review.judged)]:
            review.judged, review.index, review.found = [], Index(), []
        for number in range(len(review.judged), len(members)):
            decision = self._judge(members[number], review.index, newer=True)
            review.index.add(members[number])
            review.found += [(number, astuple(decision))] if decision.targets else []
        review.judged = members
        return list(review.found)

    def _judge(self, note: Statement, index: Index, newer: bool) -> Judgment:
        decision = self._apply_table(note, index, newer)
        targets = ",".join(decision.targets) or "-"
        self._mark(
            "curation_%s note=%s targets=%s relation=%s reason=%s",
            *(decision.action, note.key, targets, decision.relation, decision.reason),
        )
        if decision.action == "consolidate" and note.anchor:
            self._mark("curation_reanchor note=%s to=%s", note.key, decision.targets[0])
        if decision.action == "consolidate":
            for key in decision.targets[1:]:
                self._mark("curation_tombstone_anchor entry=%s kept=%s", key, decision.targets[0])
        return decision

    def _apply_table(self, note: Statement, index: Index, newer: bool) -> Judgment:
        if note.record:
            return Judgment("create", reason="record")
        if twin := index.with_anchor(note.anchor):
            return _under_one_anchor(note, twin, newer)
        if twin := index.same_as(note.text):
            return Judgment("consolidate", (twin.key,), Relation.SAME, reason="same text")

        anchored, by_terms = index.by_anchor(note.anchor), index.by_terms(note.text)
        self._mark(
            "curation_dual_search note=%s by_anchor=%d by_terms=%d", note.key, len(anchored), len(by_terms)
        )
        found: defaultdict[Relation | None, list[Statement]] = defaultdict(list)
        for candidate in dict.fromkeys(by_terms[:_COMPARED] + anchored):
            found[_relation(note, candidate)].append(candidate)

        if conflicts := found[Relation.CONFLICT]:
            return _decision("create", note, conflicts, Relation.CONFLICT, "conflict")
        similar = sorted(found[Relation.SIMILAR], key=lambda other: -_overlap(note, other))
        if close := [other for other in similar if _overlap(note, other) > HIGH_OVERLAP]:
            return _consolidation(note, close, "high overlap")
        gray = [other for other in similar + found[None] if _overlap(note, other) >= LOW_OVERLAP]
        if gray and (decision := self._ask_model(note, gray, similar, newer)):
            return decision
        if gray:
            return _without_model(note, similar, self._mark)
        return _creation(note, similar, "low overlap" if anchored or by_terms else "no candidate")

    def _ask_model(
        self, note: Statement, gray: list[Statement], similar: list[Statement], newer: bool
    ) -> Judgment | None:
        if self.model is None:
            return None
        answer = self.model.ask(note.text, [other.text for other in gray])
        if isinstance(answer, Failure):
            self._mark("curation_llm_%s note=%s", answer, note.key)
            return None
        self._mark("curation_llm_decision note=%s decision=%s", note.key, answer.action)
        targets = [gray[position] for position in answer.positions] or gray[:1]
        if answer.action == "create":
            # The model may add a proposal, but never hides one that the rules made.
            decision = _creation(note, similar, "model")
        elif answer.action == "consolidate":
            decision = _consolidation(note, targets, "model")
        elif answer.action == "update" and newer and extends(targets[0].text, note.text):
            decision = _decision("update", note, targets, Relation.SIMILAR, "model")
        else:
            reason = (
                "model" if answer.action == "skip" else "guard: the update would drop or reverse something"
            )
            decision = _decision("skip", note, targets, Relation.SIMILAR, reason)
        return replace(decision, by_model=True)


def _relation(note: Statement, other: Statement) -> Relation | None:
    # A day is not apart from a time within it, and no date is not apart from any.
    dated_apart = not (
        note.observed_at.startswith(other.observed_at) or other.observed_at.startswith(note.observed_at)
    )
    relation = relate(other.text, note.text, dated_apart)
    # Where the texts leave it open, ids that nearly match tip the balance.
    if relation is None and note.anchor and anchors_match(note.anchor, other.anchor):
        # Ids made of the texts' own words, as `promote` makes them, say nothing that the texts do not.
        if all(part in each.text.lower() for each in (note, other) for part in parts(each.anchor)):
            return None
        return Relation.SIMILAR if _overlap(note, other) >= AUTO_SKIP_OVERLAP else None
    return relation


def _overlap(note: Statement, other: Statement) -> float:
    return overlap(read(note.text), read(other.text))


def _under_one_anchor(note: Statement, stored: Statement, newer: bool) -> Judgment:
    relation = _relation(note, stored) or Relation.DISTINCT
    if relation is Relation.SAME:
        return Judgment("skip", (stored.key,), relation, reason="exact anchor, same text")
    if extends(stored.text, note.text):
        action: Action = "update" if newer else "skip"
        reason = "exact anchor, adds to the stored text" if newer else "exact anchor, not newer"
        return _decision(action, note, [stored], Relation.SIMILAR, reason)
    if _overlap(note, stored) > HIGH_OVERLAP:
        return _decision("skip", note, [stored], relation, "exact anchor, high overlap")
    return _decision("skip", note, [stored], relation, "guard: the update would drop or reverse something")


def _consolidation(note: Statement, targets: list[Statement], reason: str) -> Judgment:
    texts = [note.text, *(target.text for target in targets)]
    if any(all(keeps_literals(source, survivor) for source in texts) for survivor in texts):
        return _decision("consolidate", note, targets, Relation.SIMILAR, reason)
    return _creation(note, targets, "guard: no one text keeps what the others say")


def _without_model(note: Statement, similar: list[Statement], mark: Callable[..., None]) -> Judgment:
    for other in similar:
        has_the_anchor = anchor_overlap(note.anchor, other.anchor) >= AUTO_SKIP_ANCHOR_OVERLAP
        if has_the_anchor and _overlap(note, other) >= AUTO_SKIP_OVERLAP:
            mark("curation_ambiguous_auto_resolved note=%s target=%s", note.key, other.key)
            return _decision("skip", note, [other], Relation.SIMILAR, "gray zone, close text and anchor")
    mark("curation_ambiguous_create_fallback note=%s", note.key)
    return _creation(note, similar, "gray zone")


def _creation(note: Statement, similar: list[Statement], reason: str) -> Judgment:
    if not similar:
        return Judgment("create", reason=reason)
    return _decision("create", note, similar, Relation.SIMILAR, reason)


def _decision(
    action: Action, note: Statement, targets: list[Statement], relation: Relation, reason: str
) -> Judgment:
    left, right = differing_words(read(targets[0].text), read(note.text))
    return Judgment(action, tuple(target.key for target in targets), relation, left, right, reason)
