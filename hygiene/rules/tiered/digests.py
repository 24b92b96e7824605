"""The lines that `compact` leaves behind: one a week, and one for all the weeks before those."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import chain, zip_longest

from hygiene.claims.fields import pieces_of
from hygiene.errors import InputError
from hygiene.layouts.facts import as_text
from hygiene.layouts.notes import note_text
from hygiene.markdown.dates import quarter
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import plural
from hygiene.model.edits import Archive, Edit, Insert, Move, Replace
from hygiene.model.entries import Entry
from hygiene.rules.additions import end_of_tier
from hygiene.rules.context import Context

MOST_GIVEN = 240
_MOST_BYTES = 120
"""For the subjects that we pick. Five digests then take about 300 tokens of Episodic."""
_WEEKS_APART = 4
_MOST_NOTES_READ = 200
_RECALL = "(see hygiene recall)"
_DIGEST = regex(
    r"\[digest\] (Week of|Up to the week of) (\d{4}-\d\d-\d\d): ([\d,]{1,12}) notes? archived"
    r"(?: \(see hygiene recall\)(?:: ([^\n]*))?)?"
)
_MARKS = regex(
    r"(?i)[\[<]|(?<![^\s(,])#(?=[^\W\d])|(?:(?<=evidence)|(?<=seen)|(?<=owner)|(?<=as_of)|(?<=tags)|(?<=tag)):"
)


@dataclass
class _Digest:
    notes: int = 0
    files: set[str] = field(default_factory=set)
    lines: list[Entry] = field(default_factory=list)
    rolled_up: bool = False
    about: list[str] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)


def _read(entry: Entry) -> re.Match[str] | None:
    is_dated = "digest" in entry.tags and entry.dated and entry.dated.day
    return _DIGEST.fullmatch(" ".join(entry.text.split())) if is_dated else None


def is_digest(entry: Entry) -> bool:
    return bool(_read(entry))


def _inert(text: str) -> str:
    """In a digest, words must not read as a tag, a field or a link."""
    return _MARKS.sub(lambda mark: f"&#{ord(mark[0])};", as_text(text))


def given_words(text: str) -> str:
    if len(text) > MOST_GIVEN:
        raise InputError(f"--text has {len(text):,} characters, and a digest holds {MOST_GIVEN}. Shorten it.")
    return _inert(text)


def _subjects(notes: Sequence[Entry]) -> list[str]:
    from hygiene.compare.terms import subjects

    # A line has room for a few subjects, and an even sample of a very full week shows them.
    sample = notes[:: 1 + len(notes) // _MOST_NOTES_READ]
    return [_inert(words) for words in subjects([note.text for note in sample])] if sample else []


def _fitted(first: Sequence[str], more: Iterable[str]) -> list[str]:
    """All of `first`, and as much of `more` as there is room for."""
    kept = list(first)
    for piece in more:
        if piece not in kept and (not kept or len("; ".join([*kept, piece]).encode()) <= _MOST_BYTES):
            kept.append(piece)
    return kept


def _roll_up(weeks: dict[date, _Digest]) -> None:
    mondays = sorted(weeks)
    already = max((n + 1 for n, monday in enumerate(mondays) if weeks[monday].rolled_up), default=0)
    old = mondays[: max(already, len(mondays) - _WEEKS_APART)]
    if len(old) < 2:
        return
    into = weeks[old[-1]]
    # The newest week's first subject leads, so that the oldest ones make way.
    newest, *earlier = (weeks[monday].about for monday in reversed(old))
    into.about = _fitted(newest[:1], chain(filter(None, chain(*zip_longest(*earlier))), newest[1:]))
    for gone in map(weeks.pop, old[:-1]):
        into.notes, into.rolled_up = into.notes + gone.notes, True
        into.files |= gone.files
        into.lines += gone.lines
        into.added += gone.added


def digest_edits(context: Context, notes: Sequence[tuple[date, Entry]], words: str = "") -> list[Edit]:
    """`words` go to the line that stands for most of the notes."""
    project = context.project
    folder = project.archive_shown(notes[0][1].private) + "/"
    weeks: dict[date, _Digest] = {}
    for entry in context.memory.tier("episodic", "tiered"):
        if (match := _read(entry)) and entry.dated and entry.dated.day:
            digest = weeks.setdefault(entry.dated.day, _Digest())
            digest.notes += int(match[3].replace(",", ""))
            digest.files.update(pieces_of(entry.evidence))
            digest.lines.append(entry)
            digest.rolled_up |= match[1] != "Week of"
            digest.about += match[4].split("; ") if match[4] else []
    for day, note in notes:
        digest = weeks.setdefault(day - timedelta(days=day.weekday()), _Digest())
        digest.notes += 1
        digest.added.append(note)
        digest.files.add(f"{folder}{quarter(project.today)}.md")
    picked = {monday: _subjects(digest.added) for monday, digest in weeks.items()}
    for monday, digest in weeks.items():
        digest.about = _fitted(digest.about, picked[monday])
    _roll_up(weeks)
    if words:
        monday = max(weeks, key=lambda monday: (len(weeks[monday].added), monday))
        earlier = (piece for piece in weeks[monday].about if piece not in picked[monday])
        weeks[monday].about = _fitted([given_words(words)], earlier)

    edits: list[Edit] = []
    for monday, digest in sorted(weeks.items()):
        if not digest.added and len(digest.lines) == 1:
            continue
        label = "Up to the week of" if digest.rolled_up else "Week of"
        files = sorted(digest.files)
        where = folder if len(files) > 2 or folder in files else ", ".join(files)
        statement = f"[digest] {label} {monday}: {plural(digest.notes, 'note')} archived {_RECALL}"
        statement += f": {'; '.join(digest.about)}" if digest.about else ""
        text = note_text(str(monday), "observed", statement, where)
        edits.append(
            Replace(digest.lines[0], text) if digest.lines else Insert(text, end_of_tier(context, "episodic"))
        )
        edits += [Move(line, Archive("rolled up into a later digest")) for line in digest.lines[1:]]
    return edits
