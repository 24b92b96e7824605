"""Reads "switch the cache from Redis to Valkey", and knows a note that is still on Redis."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hygiene.git.log import Commit
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import word_set

_NAME = r"`?([A-Za-z][\w+#-]{1,30}(?:\.\w{1,10})?)`?"
_SWITCH = regex(
    rf"(?i)\b(?:switch|migrat|mov)(?:e|es|ed|ing)? ((?:[\w-]{{1,30}} ){{0,4}}?)from {_NAME} to {_NAME}"
    rf"|\breplac(?:e|ed|ing) (){_NAME} (?:with|by) {_NAME}|\b(?:use|using|uses) (){_NAME} instead of {_NAME}"
    rf"|\bdropped (){_NAME}[;,.] (?:[\w-]{{1,30}} ){{1,4}}now (?:\w{{1,20}} ){{0,2}}(?:in|on|with|uses?) {_NAME}"
)
_KEPT_IN = "(?:cached|stored|kept|hosted|lives?) (?:in|on)"
_NARROWING = regex(r" (?:in|for|on|as|when) ([^.;,(]*)")
_WORD = regex(r"[\w+#-]+(?:\.\w+)?")
_FILLER = word_set("the a an our all over for in as on of to and it we is now this that")
_LONGEST_NOTE = 300


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text[:4000].lower())) - _FILLER


@dataclass(frozen=True)
class Switch:
    old: str
    new: str
    about: set[str]

    def overtakes(self, note: str) -> bool:
        """The note must take up the old thing for the same purpose, and not merely mention it."""
        words = words_in(note)
        if len(note) > _LONGEST_NOTE or self.new in words or cue("change").search(note):
            return False
        if self.about:
            return not self.about.isdisjoint(words)
        adopts = (
            rf"(?:\b(?:uses?|using|runs? on|built (?:on|with)|managed (?:by|with)|{_KEPT_IN}|via|is) `?|`)"
        )
        return bool(re.search(rf"(?i){adopts}{re.escape(self.old)}(?:(?![\w./-])|\.$)", note))


def switch_in(text: str) -> Switch | None:
    if not (match := _SWITCH.search(text)):
        return None
    what, old, new = (part.lower() for part in match.groups() if part is not None)
    old, new = (new, old) if "instead of" in match[0].lower() else (old, new)
    rest = text[match.end() :]
    narrowed = _NARROWING.match(rest)
    # In "from plain to signed cookies" neither word is the name of a thing.
    if {old, new} & _FILLER or (not narrowed and re.match(r" (?!because|since|everywhere)\w", rest)):
        return None
    return Switch(old, new, words_in(f"{what} {narrowed[1] if narrowed else ''}"))


def switches_in(commits: Sequence[Commit]) -> Iterator[tuple[Commit, Switch]]:
    """What their subjects announce and no later one reverts. The commits come newest first."""
    reverted = set()
    for commit in commits:
        if commit.subject.startswith("Revert"):
            reverted.add(commit.subject.removeprefix("Revert").strip(' "'))
        elif commit.subject in reverted:
            reverted.remove(commit.subject)
        elif not cue("only-describes").search(commit.subject) and (switch := switch_in(commit.subject)):
            yield commit, switch
