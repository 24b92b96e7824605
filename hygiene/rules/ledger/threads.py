"""What only a person can settle is raised as a thread: one of each kind, extended while it is open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hygiene.layouts.ledger.facts import is_invariant
from hygiene.layouts.ledger.footers import NAME, split_footer, words_of
from hygiene.layouts.ledger.layout import VISION
from hygiene.markdown.imports import without_imports
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing, plural, wrapped
from hygiene.model.edits import Edit, Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.conflicts import CONFLICT
from hygiene.rules.context import Output
from hygiene.rules.ledger.usage import DANGLING, Review, is_superseded, linked_ids, stamp_edits, tier_of

THREAD_STALE = Code(
    "thread-stale",
    "No log has named an open thread for a long time.",
    Cost("rot", 1, 4, "close or re-affirm the thread"),
)
INVARIANTS_DUE = Code(
    "invariants-due", "The invariants are due to be confirmed.", Cost("upkeep", 1, 1, "run a full pass")
)


@dataclass(frozen=True)
class Kind:
    stem: str
    title: str
    ask: str

    def matches(self, thread: Entry) -> bool:
        if thread.kind != "thread":
            return False
        opening = re.sub(r"^\**+\([\w -]{1,30}\)\W*+", "", thread.text[:120]).lstrip("*(").lower()
        named_so = re.match(rf"(?:ot-|thread-)?{self.stem}-\d", thread.own_id)
        return bool(named_so) or opening.startswith(self.title.lower().removesuffix(" (due):"))


STALLED = Kind(
    "close-stalled-threads", "Close stalled threads (due):", "close each, or re-affirm it in a session log"
)
INVARIANTS = Kind("reverify-invariants", "Re-verify invariants (due):", "supersede what does not")
CONTRADICTION = Kind("contradiction", "Contradiction:", "supersede one, or reconcile them")
DRIFT = Kind("drift", "Drift:", "point it at what it serves now, or close it")
KINDS = (STALLED, INVARIANTS, CONTRADICTION, DRIFT)
# After a word it is a verb, as in "the CDN serves: static-assets".
SERVES = regex(r"(?<![\w`] )(?<![\w`])serves:\s*+[`\[]{0,2}([a-z0-9]++(?>(?:-[a-z0-9]++)+))")


def is_chore(entry: Entry) -> bool:
    """A thread that a review raised, about the memory and not the project."""
    return any(kind.matches(entry) for kind in KINDS)


def _wrapped(text: str) -> str:
    return wrapped(without_imports(text), 92).replace("\n", "\n  ")


def open_thread(review: Review, kind: Kind) -> Entry | None:
    return next((thread for thread in review.live if thread.ticked is False and kind.matches(thread)), None)


class Item(NamedTuple):
    facts: Sequence[Entry]
    words: str
    ids: Sequence[str] = ()
    """A thread that names all of these has asked about it already."""


def _not_yet_asked(review: Review, kind: Kind, gate: Entry | None, items: Sequence[Item]) -> list[Item]:
    # A closed thread has settled a contradiction or a drift; a stalled thread is asked about again.
    settles = items and kind in (CONTRADICTION, DRIFT)
    threads = filter(kind.matches, review.by_id.values()) if settles else filter(None, [gate])
    named = [set(words_of(thread.text)) for thread in threads]
    return [item for item in items if not any(words.issuperset(item.ids) for words in named)]


def _raise(review: Review, kind: Kind, items: Sequence[Item]) -> Output:
    ledger, today, gate = review.ledger, review.context.project.today, open_thread(review, kind)
    # The thread is a tracked file, so it cannot speak of a private fact.
    items = [item for item in items if ledger.continuity.private or not any(f.private for f in item.facts)]
    items = _not_yet_asked(review, kind, gate, items)
    if not items or (gate and gate not in review.sound):
        return
    words = (", " if kind is STALLED else "; ").join(item.words for item in items)

    def edits(_: Answer) -> list[Edit]:
        if gate:
            text, footer = split_footer(gate.raw)
            return [Replace(gate, f"{text}\n  {_wrapped(f'Also: {words}.')}\n{footer}")]
        stem = f"{kind.stem}-{today:%Y%m%d}"
        names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(review.by_id) + 2))
        title = f"**{kind.title}**" if kind in (STALLED, INVARIANTS) else kind.title
        name = next(name for name in names if not review.is_known(name))
        made = ledger.new_thread(name, _wrapped(f"{title} {words} — {kind.ask}."), today)
        return [made, *(stamp_edits(ledger, "last_invariant_check", today) if kind is INVARIANTS else ())]

    facts = list(dict.fromkeys(entry for item in items for entry in item.facts))
    reason = f"{kind.title} {listing([excerpt(item.words, 160) for item in items])}"
    yield Proposal(Op.RAISE, [*facts, *filter(None, [gate])], reason, edits, target=kind.stem)


def stalled(review: Review) -> Output:
    items = []
    for thread in review.sound:
        if thread.ticked is not False or is_superseded(thread) or STALLED.matches(thread):
            continue
        if (idle := review.idle(thread) or 0) > review.ledger.policy.thread_stale_window:
            message = f"{thread.label} is open, and has not been named for {plural(idle, 'session')}."
            yield Finding.on([thread], THREAD_STALE, message)
            items.append(Item([thread], f"{thread.own_id} ({plural(idle, 'session')})", [thread.own_id]))
    yield from _raise(review, STALLED, items)


def invariants(review: Review) -> Output:
    ledger = review.ledger
    since = ledger.logs_since("last_invariant_check")
    facts = [f for f in review.sound if (tier_of(f) == "core" or is_invariant(f)) and not is_superseded(f)]
    names = [fact.own_id for fact in facts] + [f"the Vision ({VISION})"] * ledger.has_vision
    is_due = since >= ledger.policy.verify_invariants_every
    if not (is_due and names and ledger.logs) or open_thread(review, INVARIANTS):
        return
    place = ledger.stamp("last_invariant_check") or Entry.lines_of(ledger.continuity, 0, 1, NAME)
    message = f"The invariants have not been confirmed for {plural(since, 'session')}."
    yield Finding(INVARIANTS_DUE, message, place.file, place.line)
    subject = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    words = f"confirm that {subject} still {'hold' if names[1:] else 'holds'}"
    yield from _raise(review, INVARIANTS, [Item(facts or [place], words)])


def contradictions(review: Review) -> Output:
    conflicts = (f.entries for f in review.context.findings if f.code == CONFLICT)
    items = []
    for facts in conflicts:
        if all(fact.layout == NAME and fact.own_id for fact in facts):
            ids = [fact.own_id for fact in facts]
            items.append(Item(facts, f"{ids[0]} conflicts with {', '.join(ids[1:])}", ids))
    yield from _raise(review, CONTRADICTION, items)


def drift(review: Review) -> Output:
    items = []
    leaving = review.context.entries_in(lambda proposal: proposal.op in (Op.FADE, Op.RETIRE))
    for fact in review.sound:
        if fact.ticked or is_superseded(fact) or fact in leaving or is_chore(fact):
            continue
        for name in dict.fromkeys([*SERVES.findall(fact.text), *linked_ids(fact, "serves")]):
            served = review.by_id.get(name) or review.ledger.other_facts.get(name)
            if not served or is_superseded(served):
                state = "is superseded" if served else "is the id of no fact"
                words = f"{fact.own_id} doesn't serve {name}, which {state}"
                message = f"{fact.own_id} says that it serves {name}, which {state}."
                yield Finding.on([fact], DANGLING, message, name)
                items.append(Item([fact], words, [fact.own_id, name]))
    yield from _raise(review, DRIFT, items)
