"""Which alike entries of an agent's own files are alike by design.

Such files are documents, not lists of notes: their steps, commands and glossaries share a form, and
their topic files report different events in the same words.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from hygiene.compare.judgment import Relation
from hygiene.compare.relation import compare
from hygiene.compare.tokens import is_unspaced, tokenize
from hygiene.config.agents import INSTRUCTION_LAYOUTS, OPENCLAW_INSTRUCTIONS
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.markdown.links import is_index_line
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import CODE_SPAN, code_spans
from hygiene.markdown.words import word_set
from hygiene.model.entries import Entry
from hygiene.rules.duplicates import is_statement
from hygiene.rules.native.common import is_reference, said

_LEAD = regex(r"\*\*([^*\n]{1,80})\*\*|([^:：\n]{1,60})(?::\s|：)|(`[^`\n]{1,80}`) ?(?:[-–—→(]|->)")
_LONG_IN_RUNS, _LEAST_SHARED_RUNS = 25, 0.25
_DENIAL = regex(r"(?i)\b(?:never|not|no|avoid)\b|n['’]t\b")
_WITHOUT = regex(r"(?i)\bwithout\b")
_SENTENCE = regex(
    r"(?i)^\W*+(?:always|never|use|do|don't|prefer|avoid|run|keep|only|the|we|our|all|every|user (?:prefers|wants|likes))\b"
    r"|\b(?:is|are|must|should|uses|prefers|requires)\b|\w\.$"
)
_FIELDS = word_set(
    "status date author owner source version priority impact confidence evidence context tags type created updated"
)
_ARROW = regex(r" (?:→|->|=>) ")
# The least share of terms in common. Prose needs more, as any two passages on one subject share many.
_LEAST_OVERLAP_OF_STEPS, _LEAST_OVERLAP_OF_RULES, _LEAST_OVERLAP_OF_PROSE = 0.3, 0.5, 0.75


def lone_passages(native: Native) -> set[Entry]:
    """Long passages with few runs of three words that any other entry has.

    They are most of a real memory and nearly all of the evaluator's work, and it relates two long
    texts only where they differ in a few places.
    """
    files = [file for file in native.files.values() if any(map(is_statement, file.entries))]
    fragments = {entry for file in files if file.on_demand for entry in _lone_fragments(file)}
    entries = [e for file in files for e in file.entries if is_statement(e) and e not in fragments]
    long = {entry: runs for entry in entries if len(runs := _runs_of_words(entry.text)) >= _LONG_IN_RUNS}
    if not long:
        return fragments
    seen: Counter[tuple[str, str, str]] = Counter()
    for entry in entries:
        seen.update(long.get(entry) or _runs_of_words(entry.text))
    shared = {run for run, count in seen.items() if count > 1}
    return fragments | {
        entry for entry, runs in long.items() if len(runs & shared) < _LEAST_SHARED_RUNS * len(runs)
    }


def _lone_fragments(file: NativeFile) -> Iterator[Entry]:
    """In a note that is opened alone, what is no sentence is compared only with its like in that note."""
    pairs = {entry: set(pairwise(["", *entry.text.lower().split()])) for entry in file.entries}
    seen = Counter(pair for own in pairs.values() for pair in own)
    alone = (entry for entry, own in pairs.items() if all(seen[pair] == 1 for pair in own))
    return (entry for entry in alone if file.entries[1:] and not _is_sentence(entry))


def _runs_of_words(text: str) -> set[tuple[str, str, str]]:
    words = text.lower().split()
    return set(zip(words, words[1:], words[2:], strict=False))


def _lead(entry: Entry) -> str:
    """The term that an item of a glossary or of a list of commands is about."""
    match = _LEAD.match(entry.text)
    return re.sub(r"\W+", " ", "".join(match.groups(""))).strip().casefold() if match else ""


def _is_rule(entry: Entry) -> bool:
    return entry.tier == "durable" and len(entry.text) < 200


def _under_other_headings(first: Entry, second: Entry) -> bool:
    return bool(first.topic and second.topic) and first.topic[-1] != second.topic[-1]


def alike_by_design(native: Native, relation: str, first: Entry, second: Entry) -> bool:
    if first.file not in native.files or second.file not in native.files:
        return False
    if is_index_line(first.raw) and is_index_line(second.raw) and all("](" in e.raw for e in (first, second)):
        return True
    if is_reference(first) or is_reference(second):
        return True
    apart = first.file != second.file and any(native.files[e.file].on_demand for e in (first, second))
    if relation == Relation.CONFLICT:
        return (
            (apart and not _plainly_opposed(first, second))
            or _sibling_cases(first, second)
            or _two_cases(first, second)
            or _other_subject(native, first, second)
            or _overrides(native, first, second)
        )
    # A note that is opened alone needs its own words.
    is_a_field = first.file != second.file and any(map(_is_field, (first, second)))
    if is_a_field or (apart and not are_whole_rules(native, first, second)):
        return True
    # A folder's own file owns its wording of a rule.
    if native.files[first.file].folder != native.files[second.file].folder:
        return True
    if _are_neighbouring_cases(first, second):
        return True
    leads = _lead(first), _lead(second)
    if (all(leads) and leads[0] != leads[1]) or "step" in first.tags & second.tags:
        return True
    ours, theirs = (set(code_spans(entry.text)) for entry in (first, second))
    if ours - theirs and theirs - ours:
        return True
    rules = _is_rule(first) and _is_rule(second) and not _under_other_headings(first, second)
    least = _LEAST_OVERLAP_OF_RULES if rules else _LEAST_OVERLAP_OF_PROSE
    return compare(said(first), said(second)).overlap < least


def is_only_suspected(relation: str, first: Entry, second: Entry) -> bool:
    """A person chose the words of an instruction, so only a plain contradiction is more than a question.

    So it is in a memory bank or Serena's, whose files each tell of the same work from another side.
    """
    layouts = {entry.layout for entry in (first, second) if entry.file not in OPENCLAW_INSTRUCTIONS}
    if not layouts <= {*INSTRUCTION_LAYOUTS, "memory-bank", "serena"}:
        return False
    if relation != Relation.CONFLICT:
        return True
    words = compare(said(first), said(second))
    denials = [sum(token.has("not") for token in tokenize(said(entry))[1]) for entry in (first, second)]
    both_forbid = all(denials) or all(_DENIAL.search(said(entry)) for entry in (first, second))
    differs_in_a_denial = bool(_DENIAL.search(difference := f"{words.left} {words.right}"))
    differs_in_a_number = bool(re.search(r"\d", difference))
    # Opposite words side by side, such as "import" and "export", are mostly two halves of one rule.
    if _are_side_by_side(first, second) and not differs_in_a_denial and not differs_in_a_number:
        return True
    # Two prohibitions can both be kept, and a denial in an item that is no sentence forbids nothing.
    if both_forbid and (differs_in_a_denial or not differs_in_a_number):
        return True
    if differs_in_a_denial and not (_is_sentence(first) or _is_sentence(second)):
        return True
    # Words that only one of them has add to it, unless they deny it.
    if not (words.left and words.right) and not differs_in_a_denial and denials[0] == denials[1]:
        return True
    # In a script with no spaces the words cannot be counted.
    if any(map(is_unspaced, tokenize(difference)[1])) and not differs_in_a_number:
        return True
    # A plain contradiction turns on a word or two. More may only say it otherwise, or add to it.
    counts = [len(re.findall(r"\w\S*", side)) for side in (words.left, words.right)]
    return (
        words.overlap < _LEAST_OVERLAP_OF_STEPS or min(filter(None, counts), default=0) > 2 or sum(counts) > 5
    )


def are_whole_rules(native: Native, *entries: Entry) -> bool:
    """Each is all that its topic file says, so the agent has saved one rule twice."""
    files = [native.files.get(entry.file) for entry in entries]
    return all(f and f.files.syntax == "topic" and len(f.entries) == 1 for f in files) and all(
        map(_is_rule, entries)
    )


def _is_field(entry: Entry) -> bool:
    """ "**Status**: draft" is about its own file."""
    return bool(_lead(entry)) and _lead(entry) in _FIELDS


def _is_sentence(entry: Entry) -> bool:
    """As against an item of a list of symptoms, steps or sources. Only English is judged."""
    return bool(_SENTENCE.search(said(entry))) or not re.sub(r"\W", "", entry.text).isascii()


def _are_side_by_side(first: Entry, second: Entry) -> bool:
    return first.file == second.file and abs(first.start - second.start) <= 2


def _are_neighbouring_cases(first: Entry, second: Entry) -> bool:
    """Whoever wrote two short items side by side had both in sight, and meant the difference."""
    return _are_side_by_side(first, second) and not any(
        _is_sentence(entry) or len(entry.text.split()) > 6 for entry in (first, second)
    )


def _plainly_opposed(first: Entry, second: Entry) -> bool:
    """Notes on unrelated matters share many words, so two of them must be whole statements that differ in little."""
    if not all(_is_sentence(entry) and said(entry) == entry.text for entry in (first, second)):
        return False
    words = compare(said(first), said(second))
    differ = bool(words.left and words.right) or bool(_DENIAL.search(f"{words.left} {words.right}"))
    return differ and words.overlap >= _LEAST_OVERLAP_OF_RULES


def _sibling_cases(first: Entry, second: Entry) -> bool:
    """ "With a label (skips)" and "without a label (prints)": another condition, and so another outcome."""
    if sum(bool(_WITHOUT.search(entry.text)) for entry in (first, second)) != 1:
        return False
    words = compare(said(first), said(second))
    if not _WITHOUT.search(both := f"{words.left} {words.right}") or _DENIAL.search(both):
        return False
    small_words = {"with", "without", "a", "an", "the", "any"}
    return all(set(re.findall(r"\w+", side.lower())) - small_words for side in (words.left, words.right))


def _two_cases(first: Entry, second: Entry) -> bool:
    """Rows of one reference list: each opens with its own label or piece of code, or maps one thing to another."""
    if first.file != second.file:
        return False
    ours, theirs = (CODE_SPAN.match(entry.text) for entry in (first, second))
    if ours and theirs and ours[0].partition("=")[0] != theirs[0].partition("=")[0]:
        return True
    if _lead(first) and _lead(second) and _lead(first) != _lead(second):
        return True
    if not _lead(first) and _are_neighbouring_cases(first, second):
        return True
    are_steps = "step" in first.tags & second.tags
    if are_steps and compare(said(first), said(second)).overlap < _LEAST_OVERLAP_OF_STEPS:
        return True
    sides = [_ARROW.split(entry.text, 1) for entry in (first, second)]
    return len(sides[0]) == len(sides[1]) == 2 and sides[0][0] != sides[1][0]


def _overrides(native: Native, first: Entry, second: Entry) -> bool:
    """To give a folder another value is what a nested file is for. To deny the general rule is still reported."""
    if native.files[first.file].folder == native.files[second.file].folder:
        return False
    words = compare(said(first), said(second))
    return bool(words.left and words.right) and not _DENIAL.search(f"{words.left} {words.right}")


def _other_subject(native: Native, first: Entry, second: Entry) -> bool:
    """`Port: 80` says nothing of whose port it is; its heading, its folder or its topic file does."""
    ours, theirs = native.files[first.file], native.files[second.file]
    if ours is theirs:
        # Two lists of fields tell of two things.
        start, end = sorted((first.start, second.start))
        is_one_list = all(map(str.strip, ours.document.bare[start:end]))
        return "" != _lead(first) == _lead(second) and not is_one_list and first.layout in INSTRUCTION_LAYOUTS
    if not (_lead(first) and _lead(second)):
        return False
    stands_alone = (
        ours.on_demand or theirs.on_demand or not (first.topic or first.layout in INSTRUCTION_LAYOUTS)
    )
    return stands_alone or _under_other_headings(first, second) or ours.folder != theirs.folder
