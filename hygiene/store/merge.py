"""Carries our change over to a file that someone else has edited since. Their version wins."""

from collections import Counter
from difflib import SequenceMatcher

from hygiene.markdown.document import Document


def _matches(old: list[str], new: list[str]) -> dict[int, int]:
    """For each line of `old` that survives, its place in `new`."""
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    places = {n: n for n in range(head)} | {len(old) - n: len(new) - n for n in range(1, tail + 1)}
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for start, other, size in matcher.get_matching_blocks():
        places |= {head + start + n: head + other + n for n in range(size)}
    return places


def carry_over(path: str, base: bytes, target: bytes, current: bytes, *, only_add: bool = False) -> bytes:
    """Does to `current` what turned `base` into `target`. No line that is new in `current` is dropped."""
    if current.startswith(base) and not only_add and (base or not target):
        return target + current[len(base) :]
    # Only whole lines move, so any code page may be read as one that has every byte.
    was, wanted, now = (Document.decode(path, data, encoding="latin-1") for data in (base, target, current))
    in_now, in_base = _matches(was.bare, now.bare), _matches(wanted.bare, was.bare)
    kept = set(in_base.values())
    dropped = set() if only_add else {place for line, place in in_now.items() if line not in kept}
    already_back = Counter(now.bare) - Counter(was.bare)
    additions: dict[int, list[str]] = {}
    place = 0
    for number, line in enumerate(wanted.bare):
        if number in in_base:
            place = in_now[in_base[number]] + 1 if in_base[number] in in_now else place
        elif line.strip() and already_back[line]:
            already_back[line] -= 1
        else:
            additions.setdefault(place, []).append(line + now.eol)
    lines = []
    for number, line in enumerate((*now.lines, "")):
        lines += [*additions.get(number, ()), *([line] if line and number not in dropped else [])]
    return now.with_lines(lines).data or b""
