"""True if two texts with the same terms say opposite things: by negation, or by swapping roles."""

from collections.abc import Iterator

from hygiene.compare.reading import VERB_LAST, ParsedNote
from hygiene.compare.tokens import Kind, Token

_NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "de", "des", "dé", "non", "non-", "on", "не", "비")
_TIME = ("unit", "~weekday", "~daytime", "~month", "~period")


def clauses(reading: ParsedNote) -> Iterator[list[Token]]:
    clause: list[Token] = []
    for token in reading.tokens:
        if token.kind is not Kind.BREAK:
            clause.append(token)
        elif clause:
            yield clause
            clause = []
    if clause:
        yield clause


def denials(reading: ParsedNote, shared: frozenset[str]) -> int:
    """Count the clauses that deny something that both texts speak of."""
    count = int(bool(reading.tokens) and reading.tokens[0].text == "~~")
    for clause in clauses(reading):
        # Many languages say "not" twice and mean it once, but "never disable" does cancel out.
        negated, reversals = False, 0
        about_shared = any(token.term in shared for token in clause)
        if len(clause) > 1 and clause[0].has("not") and clause[1].has("except"):
            clause = clause[2:]  # "nobody but Ruth"
        for token in reversed(clause):
            if token.has("not"):
                negated = negated or about_shared
            elif token.has("anti", "opposite"):
                reversals += about_shared or token.term in shared
            if token.content and not token.has("light", "opposite"):
                about_shared = token.term in shared
        count += (negated + reversals) % 2
    return count


def negates(a: Token, b: Token) -> bool:
    """Tell whether one word is the other with a negative prefix."""
    short, long = sorted((a.text.lower(), b.text.lower()), key=len)
    return len(short) > 3 and long.endswith(short) and long[: -len(short)] in _NEGATIVE_PREFIXES


def swaps_roles(a: ParsedNote, b: ParsedNote, *, but_for_denial: bool = False) -> bool:
    """Tell whether two things changed places around a word that gives each a role."""
    if _roles(a, "to") & _roles(b, "from") or _roles(a, "from") & _roles(b, "to"):
        return not (_roles(a, "to") & _roles(b, "to") or _roles(a, "from") & _roles(b, "from"))
    x, y = _skeleton(a), _skeleton(b)
    if but_for_denial:
        helpers = ("may", "can", "do", "does")
        x, y = ([t for t in side if not t.has("not") and t.text.lower() not in helpers] for side in (x, y))
    if len(x) != len(y):
        return False
    moved = [at for at in range(len(x)) if _sense(x[at]) != _sense(y[at])]
    if not moved or moved[-1] - moved[0] > 24:
        return False
    x, y = x[moved[0] : moved[-1] + 1], y[moved[0] : moved[-1] + 1]
    old, new = [_sense(token) for token in x], [_sense(token) for token in y]
    for first in range(1, 5):
        for last in range(1, min(5, len(x) - first)):
            if new == old[-last:] + old[first:-last] + old[:first]:
                return _gives_roles(x[:first], x[first:-last], x[-last:], a.language)
    return False


def shifts_roles(a: ParsedNote, b: ParsedNote) -> bool:
    """Tell whether one thing took another's place in the same frame: "A calls B" and "B calls C"."""
    x, y = ([_sense(token) for token in _skeleton(reading)] for reading in (a, b))
    moved = [at for at in range(len(x)) if x[at] != y[at]] if len(x) == len(y) else []
    if len(moved) != 2 or moved[1] - moved[0] < 2:
        return False
    return (x[moved[0]] == y[moved[1]]) != (x[moved[1]] == y[moved[0]])


def _skeleton(reading: ParsedNote) -> list[Token]:
    fillers = ("the", "The", "a", "A", "an", ".", "。", "!")
    return [token for token in reading.tokens if token.text not in fillers and not token.has("must")]


def _sense(token: Token) -> tuple[str, bool]:
    return token.term, token.has("opposite")


def _gives_roles(first: list[Token], between: list[Token], last: list[Token], language: str) -> bool:
    joining = ("via", "for", "to", "from", "topic", "verb", "is", "~order")
    if (first[0].has(*joining) or last[0].has(*joining)) and (len(first) > 1 or len(last) > 1):
        return False  # whole phrases moved, and took their roles with them
    if language in VERB_LAST and not (first[-1].content and last[-1].content):
        return False
    if any(token.has(*_TIME) for token in first) != any(token.has(*_TIME) for token in last):
        return False  # a time can stand at either end
    if any(token.has("is") for token in between) and all(token.has("is", "filler") for token in between):
        return False  # "A is B" says that B is A
    if any(token.kind is Kind.BREAK or token.has("and") for token in between) and all(
        token.kind is Kind.BREAK or token.has("and") or token.content for token in between
    ):
        # The order of a list is free, unless its items pair a key with a value.
        return first[0].kind is Kind.NUMBER and any(token.content for token in between)
    return True


def _roles(reading: ParsedNote, tag: str) -> set[str]:
    tokens = [token for token in reading.tokens if not token.has("filler")]
    step = -1 if reading.language in VERB_LAST else 1
    places = (at + step for at, token in enumerate(tokens) if token.has(tag))
    return {tokens[at].term for at in places if 0 <= at < len(tokens) and tokens[at].content}
