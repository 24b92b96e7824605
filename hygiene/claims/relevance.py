"""True if a change to a cited file could bear on what a fact says."""

from collections import Counter

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]{1,2}")
_LETTERS_COMPARED = 4


def _stems(text: str) -> set[str]:
    """`retryLimit`, `MAX_RETRIES` and "retried" all give "retr"."""
    return {word if word.isdigit() else word.lower()[:_LETTERS_COMPARED] for word in _WORD.findall(text)}


def _before_and_after(code: Codebase, verdict: Verdict) -> tuple[str, str] | None:
    """Returns the cited file as it was when the fact was confirmed, and as it is."""
    if not verdict.first_change:
        return None
    commit, path = verdict.first_change
    before, after = (
        code.old_text(commit.objects(path)[0]) if path in commit.changes else "",
        code.content(path),
    )
    return (before, after) if before and after is not None else None


def may_bear_on(code: Codebase, statement: str, verdict: Verdict) -> bool:
    """True where the cited lines differ, or a changed line has a word of the fact. In doubt, true."""
    # Every command loads this module, and few need the evaluator's vocabulary.
    from hygiene.compare.reading import read

    if not (texts := _before_and_after(code, verdict)):
        return True
    claim, (old, new) = verdict.claim, map(str.splitlines, texts)
    if claim.symbol or old[: claim.last_line] != new[: claim.last_line]:
        return True
    counts = Counter(old)
    counts.subtract(new)
    changed = "\n".join(line for line, count in counts.items() if count)
    # The words of its own path stand all over a file.
    words = _stems(" ".join(token.text for token in read(statement).tokens if token.content))
    return not (words - _stems(claim.name)).isdisjoint(_stems(changed))


def changed_lines(code: Codebase, statement: str, verdict: Verdict, most: int = 3) -> list[str]:
    """Those that went and those that came, with the most words of the fact."""
    words = _stems(statement)
    old, new = (mask(text).splitlines() for text in _before_and_after(code, verdict) or ("", ""))
    shown = []
    for sign, lines, others in (("-", old, set(new)), ("+", new, set(old))):
        own = dict.fromkeys(line.strip() for line in lines if line.strip() and line not in others)
        ranked = sorted(own, key=lambda line: -len(words & _stems(line)))
        shown += [f"{sign} {line}" for line in ranked[:most]]
        shown += [f"{sign} ... and {len(own) - most:,} more"] if len(own) > most else []
    return shown
