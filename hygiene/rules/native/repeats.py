"""The same statements in two files that an agent loads together. One pair of files is one finding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hygiene.compare.same import same_key
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.markdown.blocks import BULLET, is_label
from hygiene.markdown.words import excerpt, listing, plural
from hygiene.model.edits import Archive, Move
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.rules.context import Context, Output
from hygiene.rules.duplicates import DUPLICATE, is_a_field, is_statement
from hygiene.rules.native.common import (
    are_parallel,
    is_qualified,
    is_reference,
    means_the_same_in,
    said,
    spoken_for,
)
from hygiene.rules.native.passages import Passage, sections_of

# A shorter one is a label or a stub, which many sections have by right.
_LEAST_CHARACTERS = 40
_MOST_COMPARED = 20
# In a topic file a shorter line is a verdict or a label, which many topics share by right.
_LEAST_WORDS_ON_DEMAND = 8
# Under two different headings, a shorter line is a member of two lists.
_LEAST_WORDS_UNDER_ANY_HEADING = 4

# Less than this is a reminder, which costs less to load than a finding does to read.
_LEAST_REPEATED_CHARACTERS, _LEAST_REPEATED_SHARE = 400, 0.1

Pairs = list[tuple[Entry, Entry]]


def _body(section: Passage) -> list[str]:
    """What each block says, however it is wrapped or ruled off."""
    document, texts = section.file.document, {entry.start: entry for entry in section.entries}
    body = []
    for block in section.blocks[1:]:
        if entry := texts.get(block.start):
            body.append(
                f"{entry.ticked} {entry.dated and entry.dated.text} {entry.evidence} {same_key(entry.text)}"
            )
        elif not document.structure.is_divider(block):
            body.append(document.span(block.start, block.end).lstrip("#").strip())
    return body


def _is_within(part: list[str], whole: list[str]) -> bool:
    rest = iter(whole)
    return all(block in rest for block in part)


def _same_subject(kept: Passage, copy: Passage) -> bool:
    """ "Testing" under "Service A" is not "Testing" under "Service B"."""
    ours, theirs = ([heading.title for heading in section.above] for section in (kept, copy))
    if kept.file is copy.file:
        return ours == theirs
    return not (ours and theirs and are_parallel(ours[-1], theirs[-1]))


def pasted_sections(context: Context, native: Native) -> Iterator[tuple[Passage, Passage]]:
    """The one that stays, and the one that says nothing more."""
    by_title: dict[str, list[Passage]] = defaultdict(list)
    for file in native.widest_first():
        for section in sections_of(file) if file.files.syntax in ("markdown", "index", "topic") else ():
            if section.heading and section.entries and all(e.can_be_folded for e in section.entries):
                by_title[section.heading.title.casefold()].append(section)
    gone: dict[str, set[int]] = defaultdict(set)
    staying: dict[str, set[int]] = defaultdict(set)
    pairs = [
        pair for sections in by_title.values() if sections[1:] for pair in _section_pairs(context, sections)
    ]
    for kept, copy in sorted(pairs, key=lambda pair: -len(pair[1].lines)):
        taken = gone[copy.file.path] | staying[copy.file.path]
        if taken.isdisjoint(copy.lines) and gone[kept.file.path].isdisjoint(kept.lines):
            gone[copy.file.path].update(copy.lines)
            staying[kept.file.path].update(kept.lines)
            yield kept, copy


def _section_pairs(context: Context, sections: list[Passage]) -> Iterator[tuple[Passage, Passage]]:
    # A note that is opened alone needs its own copy of what another such note says.
    seen: dict[str, list[Passage]] = defaultdict(list)
    for section in sections:
        place = section.file.path if section.file.when in ("on demand", "never") else ""
        for earlier in seen[place][:_MOST_COMPARED]:
            orders = ((earlier, section), (section, earlier))
            if pair := next((order for order in orders if _repeats(context, *order)), None):
                yield pair
                break
        else:
            seen[place].append(section)


def _repeats(context: Context, kept: Passage, copy: Passage) -> bool:
    if kept.overlaps(copy) or not _same_subject(kept, copy):
        return False
    if not context.memory.stands_in_for(kept.entries[-1], copy.entries[0]):
        return False
    if sum(len(entry.raw) for entry in copy.entries) < _LEAST_CHARACTERS or not copy.is_free:
        return False
    comparable = all(context.may_compare(e) and means_the_same_in(e, kept.file.path) for e in copy.entries)
    return comparable and _is_within(_body(copy), _body(kept))


def _words(entry: Entry) -> int:
    """In a script without spaces, about two characters make a word."""
    return len(entry.text.split()) + sum(character >= "\u2e80" for character in entry.text) // 2


def _said_twice(first: Entry, second: Entry) -> bool:
    days = {dated.day for entry in (first, second) if (dated := entry.date)}
    ours, theirs = (entry.topic[-1].lower() if entry.topic else "" for entry in (first, second))
    if len(days) > 1 or is_a_field(second) or not means_the_same_in(second, first.file):
        return False
    if ours == theirs or not (ours and theirs):
        return True
    return not are_parallel(ours, theirs) and _words(first) >= _LEAST_WORDS_UNDER_ANY_HEADING


def _is_needed_in_place(file: NativeFile, entry: Entry) -> bool:
    """A note is built round its paragraphs, and a paragraph may lead into the code or list below it."""
    if BULLET.match(entry.raw):
        return file.on_demand and _words(entry) < _LEAST_WORDS_ON_DEMAND
    following = file.document.blocks_between(entry.end, entry.end + 3)[:1]
    return file.on_demand or any(block.kind in ("code", "item") for block in following)


def _dedupe(pairs: Pairs, reason: str, finding: Finding, inside: Sequence[Entry] = ()) -> Proposal:
    edits = [Move(copy, Archive(f"the same as {kept.id} in {kept.file}", kept.id)) for kept, copy in pairs]
    return Proposal(
        Op.DEDUPE, [*(copy for _, copy in pairs), *inside], reason, edits, pairs[0][0].file, settles=finding
    )


def _pairs(context: Context, native: Native, pasted: set[Entry]) -> Iterator[tuple[Entry, Entry]]:
    taken = context.being_taken(but=Op.COMPACT) | pasted
    holders: dict[tuple[str, bool | None, bool], list[Entry]] = defaultdict(list)
    for file in native.widest_first():
        for entry in filter(is_statement, file.entries):
            is_exempt = entry.tags & {"record", "step"} or is_reference(entry)
            if is_exempt or entry in taken or not context.may_compare(entry):
                continue
            earlier = holders[same_key(entry.text), entry.ticked, said(entry) == entry.text]
            if earlier and _is_needed_in_place(file, entry):
                continue
            others = (other for other in earlier[:20] if other.file != entry.file)
            elsewhere = (other for other in others if native.loaded_together(other.file, entry.file))
            if kept := next((other for other in elsewhere if _said_twice(other, entry)), None):
                yield kept, entry
            elif not file.on_demand:
                earlier.append(entry)


def _sparing_labelled_lists(file: NativeFile, pairs: Pairs) -> Pairs:
    """The list under "You may:" keeps most of its items, or what is left would read as all that is allowed."""
    going, lists = {copy for _, copy in pairs}, defaultdict(list)
    label = None
    for before, entry in pairwise(file.entries):
        if not BULLET.match(entry.raw) or entry.headings != before.headings:
            label = None
        elif is_label(before.raw) and not BULLET.match(before.raw):
            label = before
        lists[label].append(entry)
    mostly_going = (
        items for label, items in lists.items() if label and 2 * len(going.intersection(items)) >= len(items)
    )
    staying = {entry for items in mostly_going for entry in items}
    return [pair for pair in pairs if pair[1] not in staying]


def _within_one_file(context: Context, kept: Passage, copy: Passage) -> Output:
    sections = [copy.as_entry(), kept.as_entry()]
    title = excerpt(copy.heading.title if copy.heading else "")
    what = f'The section "{title}" of {copy.file.path} is on lines {kept.lines.start + 1} and {copy.lines.start + 1}'
    yield (finding := Finding.on(sections, DUPLICATE, f"{what}."))
    if spoken_for(context).isdisjoint(copy.entries):
        yield _dedupe([(sections[1], sections[0])], what, finding, copy.entries)


def pasted_twice(context: Context) -> Output:
    """Before single entries are folded, which would leave the headings and the code behind."""
    for kept, copy in _pasted(context):
        if kept.file is copy.file:
            yield from _within_one_file(context, kept, copy)


def _pasted(context: Context) -> list[tuple[Passage, Passage]]:
    native = context.memory.find(Native)
    return context.once(pasted_sections, lambda: list(pasted_sections(context, native)) if native else [])


def repeats(context: Context, native: Native) -> Output:
    busy, pasted = spoken_for(context), _pasted(context)
    sections: dict[tuple[str, str], list[tuple[Passage, Passage]]] = defaultdict(list)
    pairs: dict[tuple[str, str], Pairs] = defaultdict(list)
    for kept, copy in (pair for pair in pasted if pair[0].file is not pair[1].file):
        sections[kept.file.path, copy.file.path].append((kept, copy))
    for pair in _pairs(context, native, {entry for _, copy in pasted for entry in copy.entries}):
        pairs[pair[0].file, pair[1].file].append(pair)
    for first, second in dict.fromkeys([*sections, *pairs]):
        whole, single = sections[first, second], pairs[first, second]
        found = [*((kept.as_entry(), copy.as_entry()) for kept, copy in whole), *single]
        least = min(
            _LEAST_REPEATED_CHARACTERS, _LEAST_REPEATED_SHARE * len(native.files[second].document.text)
        )
        if sum(len(copy.raw) for _, copy in found) < least:
            continue
        counts = [plural(len(whole), "section")] * bool(whole) + [
            plural(len(single), "entry", "entries")
        ] * bool(single)
        what = f"{second} repeats {' and '.join(counts)} of {first}"
        message = f"{what}, which the same agent reads: {listing([copy.label for _, copy in found], 2)}."
        yield (
            finding := Finding.on([entry for pair in found for entry in reversed(pair)], DUPLICATE, message)
        )
        # Taking out a copy must not hide the statement from an agent that reads only that file.
        free = [pair for pair in single if busy.isdisjoint(pair) and context.memory.stands_in_for(*pair)]
        free = _sparing_labelled_lists(native.files[second], [p for p in free if context.free_to_go(p[1:])])
        free = [pair for pair in free if not is_qualified(*pair)]
        whole = [(kept, copy) for kept, copy in whole if busy.isdisjoint(copy.entries)]
        free += [(kept.as_entry(), copy.as_entry()) for kept, copy in whole]
        if free:
            yield _dedupe(free, what, finding, [entry for _, copy in whole for entry in copy.entries])


def repeated_index_lines(context: Context, native: Native) -> Output:
    busy, taken = spoken_for(context), context.being_taken()
    for file in (file for file in native.files.values() if file.is_index):
        first: dict[str, Entry] = {}
        lines = (entry for entry in file.entries if entry.kind == "link" and context.may_compare(entry))
        found = [(kept, e) for e in lines if (kept := first.setdefault(" ".join(e.raw.split()), e)) is not e]
        found = [(kept, copy) for kept, copy in found if copy not in taken]
        if found:
            what = f"{file.path} has {plural(len(found), 'index line')} more than once"
            message = f"{what}: {listing([copy.label for _, copy in found], 2)}."
            yield (finding := Finding.on([copy for _, copy in found], DUPLICATE, message))
            free = [(kept, copy) for kept, copy in found if copy not in busy]
            yield from [_dedupe(free, what, finding)] if free else []
