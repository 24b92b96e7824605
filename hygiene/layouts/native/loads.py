"""How much of a file its agent loads, counted in that agent's own unit."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from hygiene.config.agents import KEPT_ENDS, LIMITS, Limit
from hygiene.layouts.native.files import NativeFile
from hygiene.markdown.document import Document


def weight_of(text: str, unit: str) -> int:
    if unit == "lines":
        return 1
    if unit == "characters":
        return len(text)
    return len(text.encode()) if unit == "bytes" else len(text.encode("utf-16-le")) // 2


def unsent_lines(document: Document) -> set[int]:
    """Front matter and block comments."""
    unsent: set[int] = set()
    for block in document.blocks:
        is_comment = block.kind == "comment" and document.bare[block.end - 1].rstrip().endswith("-->")
        if is_comment or block.kind == "front-matter":
            unsent.update(range(block.start, block.end))
    return unsent


def _weights(document: Document, limit: Limit) -> list[int]:
    lines = list(document.lines)
    if document.open_end:
        lines[-1] = document.bare[-1]
    if limit.unit == "bytes":
        return [weight_of(line, "bytes") for line in lines]
    if limit.unit == "characters":
        # Hermes reads in text mode, where any line end is one character.
        lines = [line + "\n" for line in document.bare]
    for line in unsent_lines(document) if limit.skips_comments else ():
        lines[line] = ""
    # Agents trim a file before they measure it.
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if filled:
        lines[filled[-1]] = lines[filled[-1]].rstrip()
    counted = range(filled[0], filled[-1] + 1) if filled else ()
    return [weight_of(line, limit.unit) if line and n in counted else 0 for n, line in enumerate(lines)]


@dataclass(frozen=True, eq=False)
class Load:
    name: str
    limit: Limit
    amount: int
    path: str
    """As the agent opens it, which may be through a link."""
    file: NativeFile
    weights: list[int]
    """Of each line."""
    before: tuple["Load", ...] = ()
    """The files that are counted first, against the same limit."""

    @cached_property
    def weight(self) -> int:
        return sum(self.weights)

    @property
    def spent(self) -> int:
        return sum(load.weight for load in self.before)

    @property
    def total(self) -> int:
        return self.spent + self.weight

    @property
    def may_grow(self) -> bool:
        return self.limit.is_floor and self.amount == self.limit.amount

    @cached_property
    def lost_lines(self) -> range:
        if self.total <= self.amount or self.limit.past_it in ("advice", "refuses") or self.may_grow:
            return range(0)
        room, ends = max(0, self.amount - self.spent), list(accumulate(self.weights))
        head, tail = (room * share for share in KEPT_ENDS.get((self.name, self.path), self.limit.kept_ends))
        first = next((number for number, end in enumerate(ends) if end > head), len(ends))
        last = next((number for number, end in enumerate(ends) if end >= ends[-1] - tail), len(ends))
        return range(first, last + 1)


def _capped(weights: list[int], most: int) -> list[int]:
    """A file that is cut to its own limit takes no more than that from the shared one."""
    return [weight if end <= most else 0 for weight, end in zip(weights, accumulate(weights), strict=True)]


def _chain_above(path: str, by_folder: Mapping[str, Load]) -> tuple[Load, ...]:
    folders = accumulate(path.split("/")[:-1], posixpath.join, initial="")
    return tuple(by_folder[folder] for folder in folders if folder in by_folder)


def loads_of(limited: Mapping[str, Mapping[str, NativeFile]], overrides: Mapping[str, int]) -> Iterator[Load]:
    for name, files in limited.items():
        limit, amount = LIMITS[name], overrides.get(name, LIMITS[name].amount)
        earlier: dict[str, Load] = {}
        for path, file in files.items():
            weights = _weights(file.document, limit)
            if limit.after:
                others = (other for other in limited if other != name and path in limited[other])
                own = next((other for other in others if LIMITS[other].agent == limit.agent), limit.after)
                weights = _capped(weights, overrides.get(own, LIMITS[own].amount))
            in_chain = limit.shared_by == "chain"
            above = tuple(earlier.values()) if limit.shared_by == "all" else ()
            if in_chain:
                above = _chain_above(path, earlier)
            load = Load(name, limit, amount, path, file, weights, above)
            earlier[posixpath.dirname(path) if in_chain else path] = load
            yield load
