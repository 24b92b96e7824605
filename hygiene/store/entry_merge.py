"""A three-way merge of a memory file by whole blocks, compared byte for byte.

It settles only what is certain. A section that one side left alone is the other side's. In one that
both changed, each may have added notes, and removed notes that the other left untouched.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from hygiene.markdown.blocks import PLACEHOLDER
from hygiene.markdown.document import Document, split_lines
from hygiene.markdown.patterns import regex

_PROPOSAL = regex(r"<!--\s+hygiene:(?:p-\w+|auto|more|note)(?:\s+approved)?\s+-->\s*\Z")
_STAMP = regex(r"(?m)^([^\w\n]{0,6}Last hygiene[^\w\n]{1,6})(\d{4}-\d\d-\d\d|never)")
_ID = regex(r"(?m)(?:^[ \t]*+[-*+] |<!-- |\[)id: ?([\w./-]++)")
_UPKEEP = ("proposal", "placeholder")
_LISTED = {"item", *_UPKEEP}

K = TypeVar("K", bound=Hashable)


class _UncertainError(Exception):
    pass


class _Block(NamedTuple):
    text: str
    copy: int
    """Tells apart equal blocks of one section."""
    kind: str


Section = dict[_Block, str]
"""Its blocks in order, each with the blank lines before it."""
Sections = dict[tuple[tuple[str, ...], int], Section]
"""By the lines of its heading and those above that, and by which section of that name it is."""


def _sections(document: Document) -> Sections:
    section: Section = {}
    sections: Sections = {((), 0): section}
    names, copies, end = Counter[tuple[str, ...]](), Counter[str](), 0
    for block in document.blocks:
        text = "".join(document.lines[block.start : block.end])
        if block.kind == "heading":
            names[name := tuple(document.lines[heading.line] for heading in block.headings)] += 1
            sections[name, names[name]] = section = {}
            copies.clear()
        kind = (
            "placeholder" if PLACEHOLDER.match(text) else "proposal" if _PROPOSAL.search(text) else block.kind
        )
        copies[text] += 1
        section[_Block(text, copies[text], kind)] = "".join(document.lines[end : block.start])
        end = block.end
    return sections


def _additions(base: Sequence[K], side: Sequence[K], staying: set[K]) -> dict[K | None, list[K]]:
    """What a side has added, by the nearest thing before it that both sides kept."""
    known, present = set(base), set(side)
    if [key for key in side if key in known] != [key for key in base if key in present]:
        raise _UncertainError
    added: dict[K | None, list[K]] = {}
    anchor = None
    for key in side:
        if key in staying:
            anchor = key
        elif key not in known:
            added.setdefault(anchor, []).append(key)
    return added


def _merged_order(base: Sequence[K], ours: Sequence[K], theirs: Sequence[K]) -> list[K]:
    staying = set(base).intersection(ours, theirs)
    mine, other = _additions(base, ours, staying), _additions(base, theirs, staying)
    order = [*mine.get(None, ()), *other.get(None, ())]
    for key in (key for key in base if key in staying):
        order += [key, *mine.get(key, ()), *other.get(key, ())]
    return list(dict.fromkeys(order))


def _merged_section(base: Section, ours: Section, theirs: Section, eol: str) -> Section:
    if ours == base or theirs in (base, ours):
        return theirs if ours == base else ours
    # A label or a paragraph may say what the notes below it mean.
    pairs = ((base, ours), (base, theirs)) if base else ((ours, theirs),)
    if any(block.kind not in _LISTED for one, another in pairs for block in one.keys() ^ another.keys()):
        raise _UncertainError
    order = _merged_order(list(base), list(ours), list(theirs))
    if any(block.kind in ("item", "proposal") for block in order):
        order = [block for block in order if block.kind != "placeholder"]
    neighbours = [set(zip([None, *side], side, strict=False)) for side in (ours, theirs)]
    merged: Section = {}
    for before, block in zip([None, *order], order, strict=False):
        sides = zip((ours, theirs), neighbours, strict=True)
        gaps = [side[block] for side, pairs in sides if (before, block) in pairs]
        needs_no_gap = not before or {before.kind, block.kind} <= {"item", "proposal"}
        usual = "" if needs_no_gap else eol
        merged[block] = next((gap for gap in gaps if gap != base.get(block)), gaps[0] if gaps else usual)
    return merged


def is_disputed(base: Document, ours: Document, theirs: Document) -> bool:
    """True if both sides may have changed one entry, or both added its id."""
    was, mine, other = (
        {(name, block) for name, section in side.items() for block in section if block.kind not in _UPKEEP}
        for side in map(_sections, _with_one_stamp([base, ours, theirs]))
    )
    only_mine, only_other = mine - was - other, other - was - mine
    # A block that is gone from both sides may have been edited or moved by either.
    if was - mine - other and (only_mine or only_other):
        return True
    ids = [
        {name for _, block in added for name in _ID.findall(block.text)} for added in (only_mine, only_other)
    ]
    return bool(ids[0] & ids[1])


def _with_one_stamp(sides: Sequence[Document]) -> list[Document]:
    """Where both sides made a pass, the later date counts for all three."""
    stamps = [_STAMP.search(side.text) for side in sides]
    dates = [stamp[2] for stamp in stamps if stamp]
    if len(set(dates)) < 3:
        return list(sides)
    latest = max(date for date in dates[1:] if date != "never")
    return [side.with_lines([_STAMP.sub(rf"\g<1>{latest}", line) for line in side.lines]) for side in sides]


def merged_by_entry(base: Document, ours: Document, theirs: Document) -> Document | None:
    """Returns None where it is not certain."""
    was, mine, other = map(_sections, _with_one_stamp([base, ours, theirs]))
    if is_disputed(base, ours, theirs):
        return None
    try:
        # A section that one side removed or renamed must be untouched on the other.
        for side, rest in ((mine, other), (other, mine)):
            if any(name in rest and rest[name] != was[name] for name in was.keys() - side.keys()):
                raise _UncertainError
        merged = {
            name: _merged_section(was.get(name, {}), mine.get(name, {}), other.get(name, {}), ours.eol)
            for name in _merged_order(list(was), list(mine), list(other))
        }
    except _UncertainError:
        return None
    text = "".join(gap + block.text for section in merged.values() for block, gap in section.items())
    ends = [side.lines[side.blocks[-1].end :] if side.blocks else side.lines for side in (base, ours, theirs)]
    document = ours.with_lines([*split_lines(text), *(ends[2] if ends[1] == ends[0] else ends[1])])
    # Blocks that now stand side by side may read as one, or under another heading.
    as_read = [(name[0], list(section)) for name, section in _sections(document).items()]
    return document if as_read == [(name[0], list(section)) for name, section in merged.items()] else None
