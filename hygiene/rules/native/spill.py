"""Moves the text that an agent's limit cuts off into a file of its own, behind a link that the agent gets."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from hygiene.config.agents import AGENTS
from hygiene.layouts.facts import as_text
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.loads import Load, weight_of
from hygiene.markdown.blocks import Block, Heading, is_label
from hygiene.markdown.links import DEFINITION, file_links, link_target
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import estimate_tokens, excerpt, listing, plural
from hygiene.model.edits import Edit, Insert, Move, Spot
from hygiene.model.entries import Entry
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.context import Context
from hygiene.rules.native.passages import Passage

# The cut falls inside a block, and the link needs room. Past this share of the limit, a person must shorten the file.
_MOST_DISPLACED = 0.05
_MOST_TRIED = 40
_SPILLED = regex(r"-more(?:-\d+)?\.md$")
_BRACKETED = regex(r"\[([^\[\]]{1,200})\](?!\()")


def _new_target(context: Context, file: NativeFile, has_links: bool) -> str:
    """Returns "" where git would treat the new file otherwise than the old one."""
    stem = posixpath.splitext(file.path)[0]
    # OpenClaw searches its memory folder, but a relative link works only beside the file.
    for start in [f"memory/{stem}", stem] if file.files.layout == "openclaw" and not has_links else [stem]:
        names = (f"{start}-more{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        name = next(name for name in names if not context.workspace.exists(name))
        if context.project.source.kind(name) != "outside":
            if context.workspace.document(name).private == file.document.private:
                return name
    return ""


def _lines_of(blocks: Sequence[Block]) -> set[int]:
    return {line for block in blocks for line in range(block.start, block.end)}


def _leeway(load: Load) -> float:
    """How much that loads today may go. Under a small limit it is four short lines."""
    return max(_MOST_DISPLACED * load.amount, 4 * weight_of(" " * 50, load.limit.unit))


class _Cut:
    """Finds the blocks of one file that go."""

    def __init__(self, file: NativeFile, loads: Sequence[Load], leaving: set[int]) -> None:
        """`leaving` are the lines that other proposals take."""
        self.file, self.document, self.loads = file, file.document, loads
        self.lost = min((load.lost_lines for load in loads if load.lost_lines), key=lambda lines: lines.start)
        self._fixed = leaving | self.document.structure.generated
        self._fixed |= {entry.start for entry in file.entries if not entry.can_be_folded}
        self._inner = {line for entry in file.entries for line in range(entry.start + 1, entry.end)}
        self._references = self._find_references()

    def _find_references(self) -> list[set[int]]:
        """For each `[name]: target` and footnote, its line and those that use it. They work only in one file."""
        lines = self.document.bare
        defined = {match[1].lower() for line in lines if (match := DEFINITION.match(line))}
        found: dict[str, set[int]] = {}
        for number, line in enumerate(lines) if defined else ():
            for name in defined.intersection(_BRACKETED.findall(line.lower())):
                found.setdefault(name, set()).add(number)
        return list(found.values())

    def _free(self, blocks: Sequence[Block]) -> list[Block]:
        """Those that can go together and leave the rest whole."""
        structure, fixed = self.document.structure, set(self._fixed)
        while True:
            free = [block for block in blocks if fixed.isdisjoint(range(block.start, block.end))]
            lines = _lines_of(free)
            held = structure.torn(lines).union(*(used & lines for used in self._references if used - lines))
            # A heading stays with whatever stays under it.
            for block in self.document.blocks:
                is_foot = structure.is_divider(block) or DEFINITION.match(self.document.bare[block.start])
                if block.start not in lines and not is_foot:
                    held |= lines.intersection(heading.line for heading in block.headings)
            if not held:
                return free
            fixed |= held

    def _may_start_at(self, index: int) -> bool:
        """A heading, or a line that leads into a list or code, goes with what follows it."""
        before, block = self.document.blocks[index - 1 : index + 1]
        if before.kind == "heading" or is_label(self.document.bare[before.end - 1]):
            return False
        return block.start not in self._inner and block.kind != "code"

    def has_room(self, going: Sequence[Block], pointer: str) -> bool:
        """True if the link, and all that the agent gets today and that stays, are within every limit."""
        start, end = going[0].start, going[-1].end
        for load in self.loads:
            link = sum(weight_of(line + self.document.eol, load.limit.unit) for line in pointer.splitlines())
            after = sum(load.weights[max(end, self.lost.stop) :])
            # A closing tag that stays should load too.
            staying = sum(load.weights[end : self.lost.stop])
            staying = staying if staying <= _leeway(load) else 0
            if load.spent + sum(load.weights[:start]) + link + staying + after > load.amount:
                return False
        return True

    def candidates(self) -> Iterator[list[Block]]:
        """Yields what could go, starting at the cut, and then with one more block above it each time."""
        blocks = self.document.blocks
        lost = self.lost
        inside = [n for n, block in enumerate(blocks) if block.end > lost.start and block.start < lost.stop]
        for first in range(inside[0], max(0, inside[0] - _MOST_TRIED), -1) if inside else ():
            start, end = blocks[first].start, blocks[inside[-1]].end
            loaded = (slice(start, self.lost.start), slice(self.lost.stop, end))
            for load in self.loads:
                if sum(sum(load.weights[part]) for part in loaded) > _leeway(load):
                    return
            if self._may_start_at(first):
                going = self._free(blocks[first : inside[-1] + 1])
                if going[:1] == [blocks[first]]:
                    yield going

    def passages(self, going: Sequence[Block]) -> list[Passage]:
        starts = {block.start for block in going}
        runs = (list(run) for goes, run in groupby(self.document.blocks, lambda b: b.start in starts) if goes)
        return [Passage(self.file, range(run[0].start, run[-1].end)) for run in runs]


def _titles(going: Sequence[Block]) -> list[str]:
    headings = dict.fromkeys(block.headings[-1] for block in going if block.headings)
    return [excerpt(heading.title, 40) for heading in headings]


def _pointer(cut: _Cut, going: Sequence[Block], target: str) -> str:
    """The fullest link that there is room for, or "" if there is none."""
    link = f"Read [the rest]({link_target(target, cut.file.path)})"
    if cut.file.is_index:
        link = f"- [More of this index]({link_target(target, cut.file.path)})"
    elif cut.document.bare[going[0].start - 1].strip():
        link = "\n" + link
    titles = _titles(going)
    wordings = [f"{link}: {as_text(listing(titles, most))}." for most in (12, 3, 1) if titles]
    return next((text for text in (*wordings, link) if cut.has_room(going, text)), "")


def _earlier_target(context: Context, cut: _Cut, going: Sequence[Block]) -> str:
    """The file of an earlier spill, if the link to it stands just above what goes now."""
    above = next(block for block in reversed(cut.document.blocks) if block.end <= going[0].start)
    links = file_links(cut.document.span(above.start, above.end))
    path = next(filter(_SPILLED.search, (link.path_from(cut.file.path) for link in links)), "")
    if not path or not context.workspace.exists(path) or not cut.has_room(going, ""):
        return ""
    return path if context.workspace.document(path).private == cut.document.private else ""


def _moves(context: Context, file: NativeFile, passages: Sequence[Passage], target: str) -> Iterator[Edit]:
    length = len(context.workspace.document(target).lines)
    spot = Spot(target, length, ("",) if length else (f"# More from {posixpath.basename(file.path)}\n",))
    open_headings: set[Heading] = set()
    for passage in passages:
        for heading in (heading for heading in passage.above if heading not in open_headings):
            yield Insert(f"{'#' * heading.level} {heading.title}\n", spot, is_copy=True)
        open_headings.update(passage.above, passage.blocks[-1].headings)
        yield Move(passage.as_entry(), spot)
        if passage is not passages[-1]:
            yield Insert("", spot)


def _reason(cut: _Cut, going: Sequence[Block], target: str) -> str:
    file, lines = cut.file, _lines_of(going)
    tokens = estimate_tokens(sum(len(cut.document.lines[line].encode()) for line in lines))
    limited = list(dict.fromkeys(load.limit.agent for load in cut.loads if load.lost_lines))
    readers = dict.fromkeys(AGENTS[reach.agent].name for reach in file.reaches if reach.agent in AGENTS)
    reason = (
        f"about {plural(tokens, 'token')} of {file.path} that {listing(limited)} cuts off move to {target}"
    )
    if others := [name for name in readers if name not in limited]:
        reason += f", and stop loading for {listing(others)}"
    if displaced := sum(line not in cut.lost for line in lines):
        reason += f", with {plural(displaced, 'line')} at the cut to make room for the link"
    return f"{reason}: {listing(titles, 12)}" if (titles := _titles(going)) else reason


def _spill(context: Context, cut: _Cut) -> Proposal | None:
    file, document = cut.file, cut.document
    for going in cut.candidates():
        pointer, target = "", _earlier_target(context, cut, going)
        if not target:
            has_links = bool(file_links(document.span(going[0].start, going[-1].end)))
            target = _new_target(context, file, has_links)
            pointer = target and _pointer(cut, going, target)
            if not pointer:
                continue
        return _proposal(context, cut, going, target, pointer)
    return None


def _proposal(context: Context, cut: _Cut, going: Sequence[Block], target: str, pointer: str) -> Proposal:
    file, passages = cut.file, cut.passages(going)

    def edits(_: Answer) -> list[Edit]:
        end = passages[0].lines.stop
        is_followed = bool("".join(cut.document.bare[end : end + 1]).strip()) and not file.is_index
        link = [Insert(pointer + "\n" * is_followed, Spot(file.path, going[0].start))] if pointer else []
        return [*_moves(context, file, passages, target), *link]

    # It is known by its last heading, so that it still stands once a line above has been repaired.
    last = next((heading.line for heading in going[-1].headings[-1:]), None)
    lines = (0, 0) if last is None else (last, last + 1)
    entry = Entry.lines_of(cut.document, *lines, file.files.layout)
    return Proposal(Op.SPILL, [entry], _reason(cut, going, target), edits, target)


def spills(context: Context, native: Native) -> Iterator[Proposal]:
    taken = context.entries_in(lambda proposal: proposal.op.row.effect == "removes" and not proposal.needs)
    for file in dict.fromkeys(load.file for load in native.loads if load.lost_lines):
        if file.document.secrets or file.files.syntax == "hermes":
            continue
        # What will load once the repeats are folded need not move.
        leaving = {
            line for entry in taken if entry.file == file.path for line in range(entry.start, entry.end)
        }
        loads = []
        for load in native.loads:
            if load.file is file and load.limit.past_it in ("tail", "middle"):
                weights = [0 if line in leaving else weight for line, weight in enumerate(load.weights)]
                loads.append(replace(load, weights=weights))
        is_cut = any(load.lost_lines for load in loads)
        if is_cut and (proposal := _spill(context, _Cut(file, loads, leaving))):
            yield proposal
