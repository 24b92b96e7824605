"""What in a document spans several lines and must stay whole, and what another tool generates."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from hygiene.markdown.blocks import Block
from hygiene.markdown.fences import FENCE, outside_fences
from hygiene.markdown.patterns import regex
from hygiene.markdown.pieces import TABLE_RULE
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.spans import CODE_SPAN

_TAG = regex(r"<(/?)([A-Za-z][\w:.-]{0,60})(?:\s[^<>]{0,500})?(?<!/)>")
_COMMENT = regex(r"\s*+<!--(.{1,300}?)-->\s*$")
_EDGE = regex(r"(?i)(?<![a-z])(?:(begin|start)|end|stop|finish)(?![a-z])|^\s*+/")
_WORD = regex(r"[^\W_]+")
# Such a pair steers a formatter, or hygiene itself, and a person writes what is inside.
_NO_GENERATOR = regex(r"(?i)ignore|disable|lint|hygiene|manual|custom|user|keep")
_SAYS_GENERATED = regex(
    r"(?i)\bauto(?:matically)?[- ]?generated\b|\bgenerated (?:by|from|file|automatically)\b|@generated"
    r"|\b(?:do not|don't) (?:edit|modify)\b"
)
_FORBIDS_EDITS = regex(
    r"(?i)\b(?:do not|don't|never) (?:manually |hand-)?(?:edit|modify)\b|overwritten|@generated"
)
_OF_THIS_FILE = regex(r"(?i)\W*+(?:this (?:file|document) (?:is|was)|(?:auto-?)?generated|do not edit\W{2})")
_NUMBER = regex(r" {0,3}(\d{1,9})[.)]\s")
_BODY = 7  # Deeper than any heading.


class Pair(NamedTuple):
    name: str
    lines: range
    is_marker: bool


class Structure:
    def __init__(self, lines: Sequence[str], blocks: Sequence[Block]) -> None:
        self.lines, self.blocks = lines, blocks

    def _prose(self) -> Iterator[tuple[int, str]]:
        """The lines outside code and front matter."""
        for block in self.blocks:
            if block.kind not in ("code", "front-matter"):
                yield from (
                    (block.start + n, line) for n, line in outside_fences(self.lines[block.start : block.end])
                )

    @property
    def pairs(self) -> list[Pair]:
        """Tags and marker comments that open on one line and close on a later one."""
        return self._matched[0]

    @property
    def halves(self) -> Counter[str]:
        """By name, the tags that have no partner."""
        return self._matched[1]

    @cached_property
    def _matched(self) -> tuple[list[Pair], Counter[str]]:
        found: list[Pair] = []
        halves: Counter[str] = Counter()
        tags: dict[str, list[int]] = {}
        markers: list[tuple[list[str], int]] = []
        for number, line in self._prose() if any("<" in line for line in self.lines) else ():
            if "<" not in line:
                continue
            if comment := _COMMENT.match(line):
                edge = _EDGE.search(comment[1])
                words = _WORD.findall(_EDGE.sub(" ", comment[1], 1).lower().replace(" of ", " "))
                if not edge or edge[1]:
                    # Without such a word, only `<!-- /name -->` can close it.
                    markers.append((words if edge else ["/", *words], number))
                elif (depth := _opener(markers, words, edge[0].endswith("/"))) is not None:
                    opened, start = markers.pop(depth)
                    found.append(Pair(" ".join(words or opened), range(start, number + 1), True))
                continue
            for slash, name in _TAG.findall(CODE_SPAN.sub("", line)):
                if not slash:
                    tags.setdefault(name, []).append(number)
                elif not tags.get(name):
                    halves[name] += 1
                elif (start := tags[name].pop()) < number:
                    found.append(Pair(name, range(start, number + 1), False))
        return found, halves + Counter({name: len(lines) for name, lines in tags.items()})

    @cached_property
    def generated(self) -> frozenset[int]:
        """Lines that their tool will write again, so that an edit would be lost or would confuse it."""
        spans = [pair.lines for pair in self.pairs if self._is_generated(pair)]
        for block in self.blocks[:3]:
            text = " ".join(self.lines[block.start : min(block.end, block.start + 8)])[:1000]
            of_the_file = block.kind in ("comment", "front-matter") or _OF_THIS_FILE.match(text)
            if of_the_file and "generated" in text.lower() and _FORBIDS_EDITS.search(text):
                if not any(block.start in span for span in spans) and "description:" not in text:
                    return frozenset(range(len(self.lines)))
        lines: set[int] = set()
        end = 0
        for span in sorted(spans, key=lambda span: span.start):
            lines.update(range(max(end, span.start), span.stop))
            end = max(end, span.stop)
        return frozenset(lines)

    def _is_generated(self, pair: Pair) -> bool:
        if pair.is_marker:
            return not _NO_GENERATOR.search(pair.name)
        head = (line for line in self.lines[pair.lines.start : pair.lines.start + 6][: len(pair.lines)])
        return any("<!--" in line and ("generated" in line or _SAYS_GENERATED.search(line)) for line in head)

    @cached_property
    def numbered_lists(self) -> list[list[Block]]:
        """The steps of each. Code or prose may stand between two, as long as the count goes on."""
        lists: list[list[Block]] = []
        last, adjacent = -2, False
        for block in self.blocks:
            match = _NUMBER.match(self.lines[block.start]) if block.kind == "item" else None
            if match and (adjacent or int(match[1]) == last + 1):
                lists[-1].append(block)
            elif match:
                lists.append([block])
            last, adjacent = int(match[1]) if match else -2 if block.kind == "heading" else last, bool(match)
        return [steps for steps in lists if len(steps) > 1]

    @cached_property
    def _ties(self) -> dict[int, list[tuple[Sequence[int], bool]]]:
        """By line, the lines that must go if it does, and whether they are steps."""
        ties: dict[int, list[tuple[Sequence[int], bool]]] = {}
        for pair in self.pairs:
            for line in (pair.lines[0], pair.lines[-1]):
                ties.setdefault(line, []).append((pair.lines[:: len(pair.lines) - 1], False))
        for steps in self.numbered_lists:
            starts = [step.start for step in steps]
            for line in starts:
                ties.setdefault(line, []).append((starts, True))
        return ties

    def torn(self, gone: set[int], *, steps: bool = True) -> set[int]:
        """Those of the lines that would leave half of a pair, or of a numbered list, behind."""
        touched = (tie for line in gone & self._ties.keys() for tie in self._ties[line])
        ties = {id(tied): tied for tied, are_steps in touched if steps or not are_steps}
        return {line for tied in ties.values() if not gone.issuperset(tied) for line in tied if line in gone}

    @cached_property
    def sections(self) -> dict[int, range]:
        """By its heading's line, each section with those below it."""
        ends = {block.start: len(self.lines) for block in self.blocks if block.kind == "heading"}
        for before, block in pairwise(self.blocks):
            for heading in before.headings[len(block.headings) - 1 :] if block.kind == "heading" else ():
                ends[heading.line] = block.start
        return {start: range(start, end) for start, end in ends.items()}

    @cached_property
    def title(self) -> int | None:
        """The line of a first-level heading that opens the document."""
        first = next((b for b in self.blocks if b.kind not in ("front-matter", "comment", "other")), None)
        return first.start if first and first.kind == "heading" and first.headings[-1].level == 1 else None

    def empty_headings(
        self, gone: Container[int] = (), may_go: Callable[[Block], bool] = lambda _: False
    ) -> Iterator[Block]:
        """From the last one up, those with nothing under them once the lines have gone.

        One that `may_go` goes too, and so does not fill the heading above it.
        """
        next_level = 0
        for block in reversed(self.blocks):
            if self.is_divider(block) or all(line in gone for line in range(block.start, block.end)):
                continue
            level = block.headings[-1].level if block.kind == "heading" else _BODY
            # The record of its removal would hold the secret.
            if block.kind == "heading" and next_level <= level and not find_secrets(self.lines[block.start]):
                yield block
                if may_go(block):
                    continue
            next_level = level

    def is_divider(self, block: Block) -> bool:
        """A rule or a closing tag."""
        line = self.lines[block.start].strip()
        return block.kind == "other" and (line.startswith("</") or not line.strip("-*_ "))

    def faults(self) -> Counter[str]:
        """Fences and tables that are not whole."""
        faults: Counter[str] = Counter()
        for block in self.blocks:
            lines = self.lines[block.start : block.end]
            if block.kind != "code" and any(FENCE.match(line) for _, line in outside_fences(lines)):
                faults["a code fence open"] += 1
            if block.kind == "paragraph" and lines[0].startswith("|"):
                faults["a table without its head"] += not (lines[1:] and TABLE_RULE.match(lines[1]))
        return faults


def _opener(markers: Sequence[tuple[list[str], int]], words: list[str], by_slash: bool) -> int | None:
    """The closing comment repeats the name, and seldom the remarks after it."""
    for depth in range(len(markers) - 1, max(-1, len(markers) - 50), -1):
        opened = markers[depth][0]
        if opened[:1] == ["/"] and not (by_slash and words):
            continue
        if all(word in opened for word in words[:2]):
            return depth
    return None
