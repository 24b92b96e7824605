"""How two notes relate: same, conflict, similar or distinct."""

from dataclasses import dataclass

from hygiene.compare.difference import Side, Span, differing_words, sides, weight
from hygiene.compare.judgment import Relation
from hygiene.compare.numbers import is_fixed, things_named
from hygiene.compare.polarity import denials, shifts_roles, swaps_roles
from hygiene.compare.reading import LEAST_SHARE, ParsedNote, overlap, read
from hygiene.compare.same import same_key
from hygiene.compare.slots import Slot, may_deny, narrows, slot_of
from hygiene.compare.tokens import Kind, Token

_SECONDS = {"ms": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
# Beyond this many differing passages, word positions tell nothing and only the share of terms counts.
_MOST_SPANS = 6
_REMEMBERED = 20


@dataclass(frozen=True, slots=True)
class Comparison:
    relation: Relation
    left: str
    """The words of the first text that differ. Empty if it has none of its own."""
    right: str
    overlap: float
    """Token Jaccard."""


def compare(a: str, b: str, *, dated_apart: bool = False) -> Comparison:
    """Relate two texts. `dated_apart` says that they are observations made at different times."""
    relation = relate(a, b, dated_apart) or Relation.DISTINCT
    if relation is Relation.SAME:
        return Comparison(relation, "", "", 1.0)
    x, y = read(a), read(b)
    return Comparison(relation, *differing_words(x, y), overlap(x, y))


def relate(a: str, b: str, dated_apart: bool) -> Relation | None:
    """Return the relation alone, or None where nothing speaks for or against a likeness."""
    if same_key(a) == same_key(b):
        return Relation.SAME
    x, y = read(a), read(b)
    ours, theirs = x.term_set, y.term_set
    shared = len(ours & theirs)
    if not shared or shared < LEAST_SHARE * (len(ours) + len(theirs) - shared):
        return None
    # Each speaks of a ticket, commit or numbered thing that the other does not mention.
    named_x, named_y = things_named(x), things_named(y)
    only_x, only_y = set(named_x).difference(named_y, theirs), set(named_y).difference(named_x, ours)
    if only_x and only_y:
        return Relation.DISTINCT
    if x.tokens[-1].text == ":" or y.tokens[-1].text == ":":
        return Relation.DISTINCT  # only a lead-in to what follows
    return _closely(x, y, dated_apart or bool(x.stamp and y.stamp and x.stamp != y.stamp))


def _closely(a: ParsedNote, b: ParsedNote, dated_apart: bool) -> Relation | None:
    """Each round of a plan asks again. A cache by pair would overflow on a large memory, so `b` keeps the answers."""
    known = b.related_when_apart if dated_apart else b.related
    if a not in known:
        if len(known) > _REMEMBERED:
            known.clear()
        known[a] = _Pair(a, b, a.term_set & b.term_set, dated_apart).relation()
    return known[a]


class _Pair:
    def __init__(self, a: ParsedNote, b: ParsedNote, shared: frozenset[str], dated_apart: bool) -> None:
        self.a, self.b = a, b
        self.shared = shared
        self.dated_apart = dated_apart
        self.left, self.right = sides(a, b)
        self.common = weight({token.term: token for token in a.tokens if token.term in shared}.values())
        self.history = (a.event or b.event) if dated_apart else (a.event and b.event)

    def relation(self) -> Relation | None:
        if len(self.left.spans) + len(self.right.spans) > _MOST_SPANS:
            return self._by_share()
        replacements, additions = self._match_spans()
        slots: set[Slot] = set()
        for x, y in replacements:
            slots.add(slot_of(x, y, self.common))
            if Slot.SUBJECT in slots:
                return Relation.DISTINCT
        if self._other_thing() or shifts_roles(self.a, self.b):
            return Relation.DISTINCT
        slots.discard(Slot.SPELLING)
        discussed = self.shared.union(
            token.term for pair in replacements for span in pair for token in span.tokens
        )
        denied = denials(self.a, discussed), denials(self.b, discussed)
        reversed_ = (denied[0] != denied[1]) != (Slot.POLARITY in slots)
        requantified = self._requantified()
        if not (reversed_ or requantified or Slot.VALUE in slots):
            if not slots and not additions and swaps_roles(self.a, self.b):
                return Relation.DISTINCT if self.history else Relation.CONFLICT
            return self._likeness(slots, additions)
        affirming = self.a if denied[0] < denied[1] else self.b
        if reversed_ and any(span.reading is affirming and may_deny(span) for span in additions):
            return self._likeness(slots, additions)
        if any(len(each.tokens) == 1 and each.tokens[0].text.isascii() for each in (self.a, self.b)):
            return Relation.DISTINCT  # one word claims nothing
        if self.history or slots & {Slot.WORDING, Slot.UNKNOWN} or not self._one_subject(additions):
            return Relation.DISTINCT
        if reversed_:
            passing = self.dated_apart and (self.a.passing or bool(additions))
            # "Use A" agrees with "never use B", and "A calls B" with "B never calls A".
            agreed = requantified or Slot.VALUE in slots or swaps_roles(self.a, self.b, but_for_denial=True)
            is_compatible = agreed or (passing and not self._both_standing())
            return Relation.DISTINCT if is_compatible else Relation.CONFLICT
        if Slot.VALUE in slots and (requantified or self._prohibitions()):
            return Relation.DISTINCT
        return Relation.DISTINCT if self.dated_apart and self._measured() else Relation.CONFLICT

    def _measured(self) -> bool:
        """Tell whether the value that differs is one that changes by itself."""
        if len(self._numbers()) > 2:
            return True
        terms = self.a.term_set
        # Some settings are also things to measure: "the current branch", "the bundle size is 4 MB".
        if "current" in terms:
            return True
        if "siz" in terms and terms & {"kb", "mb", "gb"} and not terms & {"max", "min", "limit"}:
            return True
        if self._both_standing():
            return False
        numbers = [at for at in self.left.quantities if self.a.tokens[at].kind is Kind.NUMBER]
        return self.a.passing or self.b.passing or not all(is_fixed(self.a, at) for at in numbers)

    def _match_spans(self) -> tuple[list[tuple[Span, Span]], list[Span]]:
        """Pair the spans that stand in the same place. The rest are additions."""
        replacements, additions = [], []
        ours, unpaired = list(self.left.spans), list(self.right.spans)
        if any(token.has("change") for token in self.a.tokens + self.b.tokens):
            # Beside "moved to", a verb such as "runs on" is no difference.
            ours = [span for span in ours if not all(token.has("verb") for token in span.tokens)]
            unpaired = [span for span in unpaired if not all(token.has("verb") for token in span.tokens)]
        for span in ours:
            twins = [other for other in unpaired if (other.before, other.after) == (span.before, span.after)]
            twins += [other for other in unpaired if _half_aligned(span, other)]
            if twins:
                unpaired.remove(twins[0])
                replacements.append((span, twins[0]))
            else:
                additions.append(span)
        return replacements, additions + unpaired

    def _other_thing(self) -> bool:
        """Tell whether the numbers that differ are names, or too many to be one changed value."""
        if not (self.left.quantities and self.right.quantities):
            return False
        names = set(things_named(self.a)) ^ set(things_named(self.b))
        return len(self._numbers()) > 4 or not names.isdisjoint(self._numbers())

    def _both_standing(self) -> bool:
        return self.a.standing and self.b.standing

    def _numbers(self) -> list[str]:
        return [token.term for own in self._own() for token in own if token.kind is Kind.NUMBER]

    def _own(self) -> list[list[Token]]:
        """For each text, the content that the other lacks."""
        return [
            [token for span in side.spans for token in span.tokens]
            + [reading.tokens[at] for at in side.quantities]
            for reading, side in ((self.a, self.left), (self.b, self.right))
        ]

    def _other_particulars(self) -> bool:
        """Tell whether each text has a file, identifier, number or place that the other lacks."""
        literals = (Kind.CODE, Kind.NUMBER)
        return all(any(token.kind in literals or token.has("place") for token in own) for own in self._own())

    def _requantified(self) -> bool:
        if not (self.left.quantities and self.right.quantities):
            return False
        seconds = _duration(self.a, self.left)
        return seconds is None or seconds != _duration(self.b, self.right)

    def _prohibitions(self) -> bool:
        """Two things that are both ruled out do not compete."""
        leads = (self.a.tokens[: self.left.spans[0].start], self.b.tokens[: self.right.spans[0].start])
        return all(any(token.has("not", "anti", "opposite") for token in lead) for lead in leads)

    def _one_subject(self, additions: list[Span]) -> bool:
        if not additions:
            return True
        if any(narrows(span) for span in additions):
            return False
        if len({span.reading for span in additions}) == 2 and self.common < 3:
            return False
        # A clause of its own at the end, such as a reason, leaves the claim as it was.
        inline = [span for span in additions if span.after or not _opens_clause(span)]
        return sum(weight(span.tokens) for span in inline) <= 1 + self.common // 4

    def _likeness(self, slots: set[Slot], additions: list[Span]) -> Relation | None:
        fewer, more = sorted(weight(tokens) for tokens in self._own())
        if not additions and not slots:
            if self.a.stamp and self.b.stamp and self.dated_apart and self.history:
                return Relation.DISTINCT
            return Relation.SIMILAR if self.common >= min(more, 2) else None
        if self.history and (fewer or self.dated_apart):
            return Relation.DISTINCT
        if (self.a.event or self.b.event) and fewer >= 2:
            return Relation.DISTINCT  # two reports in one form, each with news of its own
        is_history = self.dated_apart and not self._both_standing()
        if is_history and (self._numbers() or more > max(2, self.common / 2)):
            return Relation.DISTINCT
        if not fewer:  # one contains the other
            # A short "Field: value" line is contained in many others.
            least = 4 if any(token.text == ":" for token in self.a.tokens[:4]) and more > 1 else 2
            return Relation.SIMILAR if self.common >= least and more <= 2 * self.common else None
        if self._other_particulars():
            return Relation.DISTINCT
        if Slot.UNKNOWN in slots and not additions and len(slots) == 1 and self.common < 12:
            return None  # one word for another: a synonym or another thing, and we cannot tell which
        return Relation.SIMILAR if self.common >= max(2, 2 * fewer, more) else None

    def _by_share(self) -> Relation | None:
        smaller, larger = sorted((len(self.a.term_set), len(self.b.term_set)))
        if len(self.shared) < 0.8 * smaller or len(self.shared) < 0.5 * larger:
            return None
        if len(self.shared) >= 0.9 * smaller and not self.dated_apart:
            return Relation.SIMILAR
        reports = self.dated_apart or self.a.event or self.b.event
        return Relation.DISTINCT if reports or self._other_particulars() else Relation.SIMILAR


def _half_aligned(a: Span, b: Span) -> bool:
    """Tell whether two spans share one neighbour, and are alike enough for that to suffice."""
    if not a.before and not b.before:
        return a.after == b.after
    named = all(
        span.tokens[0].kind in (Kind.NAME, Kind.CODE) or span.tokens[0].has("place") for span in (a, b)
    )
    return named and (a.before == b.before or (bool(a.after) and a.after == b.after))


def _opens_clause(span: Span) -> bool:
    lead = span.reading.tokens[max(span.start - 4, 0) : span.start]
    for token in reversed(lead):
        if token.kind is Kind.BREAK or token.term in ("because", "since", "so"):
            return True
        if token.content:
            break
    return False


def _duration(reading: ParsedNote, side: Side) -> float | None:
    number, *rest = reading.tokens[side.quantities[0] : side.quantities[0] + 2]
    if len(side.quantities) == 2 and rest and rest[0].term in _SECONDS and number.term.isdecimal():
        return float(number.term) * _SECONDS[rest[0].term]
    return None
