"""Everything that an agent would read on coming back, whatever the layout, and what the rules found in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from hygiene.checkpoint.titles import roles_of
from hygiene.config.agents import INSTRUCTION_LAYOUTS
from hygiene.engine.survey import Survey
from hygiene.layouts import alphax
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.reader import entries_of
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import Dated, DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.project import Project
from hygiene.rules.ledger.usage import is_superseded

_OUR_SECTION = regex(r"(?i)\W*hygiene proposals?\b|memory (?:references|review)\b")
_BOILERPLATE = regex(
    r"(?i)>|this (?:file|document) \w+s\b|\W*(?:none|nothing|n/a|tbd)\b[^.]{0,20}\W*$|(?:[-*+] )?\[[^\]]*\]$"
)


def plain(text: str) -> str:
    """On one line, without emphasis or comments."""
    return " ".join(re.sub(r"\*\*|<!--[^>]{0,400}>", "", text).split())


def place(entry: Entry) -> str:
    return f"{entry.file}:{entry.line}"


def quoted(text: str, width: int = 90) -> str:
    return f'"{excerpt(plain(mask(text[:4000])), width)}"'


def name_of(entry: Entry) -> str:
    return excerpt(entry.own_id) if entry.own_id else quoted(entry.text, 60)


@dataclass
class CheckpointInputs:
    project: Project
    survey: Survey
    alphax: alphax.AlphaX

    @property
    def layouts(self) -> list[str]:
        return [*self.project.memory.names, *([alphax.NAME] if self.alphax.documents else [])]

    @cached_property
    def _written(self) -> list[Entry]:
        memory = self.project.memory
        entries = [entry for entry in memory.entries if entry.kind != "file" and entry.layout != "skills"]
        covered = {(entry.file, line) for entry in entries for line in range(entry.start, entry.end)}
        # The layouts make entries only of what a run may change; a status line or an open question is none.
        for name, layout in memory.by_name.items():
            loose = self._entries_in(memory.documents[layout.notes_file], name) if layout.notes_file else ()
            entries += (entry for entry in loose if (entry.file, entry.start) not in covered)
        for path in (path for layout in memory.layouts for path in layout.guides):
            if self.project.source.kind(path) == "file" and not self.project.policy.excludes(path):
                entries += self._entries_in(self.project.workspace.document(path), "guide")
        return [entry for entry in (*entries, *self.alphax.entries) if _says_something(entry)]

    def _entries_in(self, document: Document, layout: str) -> Iterator[Entry]:
        dates = DateReader(self.project.policy.zone, document.bare)
        blocks = [b for b in document.blocks if not any(_OUR_SECTION.match(h.title) for h in b.headings)]
        entries = entries_of(document, blocks, layout, "other", dates)
        return (
            entry for entry in entries if not re.match(r"\W*last[ _]\w+(?: \w+){0,2}\W*:", entry.raw, re.I)
        )

    def _is_late(self, dated: Dated | None) -> bool:
        return bool(dated and dated.start and dated.fault(self.project.now))

    @cached_property
    def late(self) -> list[Entry]:
        """Dated after the cutoff, so no evidence at it. On an open task such a date is a deadline."""
        dated = (entry for entry in self._written if entry.ticked is not False)
        return [entry for entry in dated if self._is_late(entry.date)]

    @cached_property
    def retired(self) -> list[Entry]:
        """Still in the file, and marked as no longer true."""
        return _without(filter(self._is_retired, self._written), self.late)

    def _is_retired(self, entry: Entry) -> bool:
        file, fields = self.file_of(entry), entry.fields
        return (
            bool(cue("retired-status").match(fields.get("status", "")))
            or is_superseded(entry)
            or bool(fields.get("superseded_by"))
            or bool(cue("retired").search(plain(entry.text[:200])))
            or bool(file and cue("retired").match(file.front_matter.get("description", "")))
            or any("retired" in roles_of(title) for title in entry.headings)
        )

    @cached_property
    def live(self) -> list[Entry]:
        return _without(self._written, [*self.late, *self.retired])

    @cached_property
    def last_log(self) -> list[Entry]:
        """The notes of the latest session or daily log. What an older one left to do may have been done since."""
        memory = self.project.memory
        days = [(entry.inherited_date, entry.file) for entry in memory.entries if entry.kind == "file"]
        days += (log for layout in memory.layouts for log in layout.dated_logs())
        allowed = [
            (day.start, path, day) for day, path in days if day and day.start and not self._is_late(day)
        ]
        if not allowed:
            return []
        _, path, day = max(allowed, key=lambda log: log[:2])
        notes = list(filter(_says_something, self._entries_in(self.project.workspace.document(path), "log")))
        for entry in notes:
            entry.dated, entry.inherited_date = None, day
        return notes

    @property
    def is_empty(self) -> bool:
        return not self.live and not self.last_log

    def file_of(self, entry: Entry) -> NativeFile | None:
        native = self.project.memory.find(Native)
        return native.files.get(entry.file) if native else None

    def is_instruction(self, entry: Entry) -> bool:
        """A person's standing order, as against what an agent noted. `guide` is a ledger's instructions and vision."""
        return entry.layout in (*INSTRUCTION_LAYOUTS, "guide")

    def is_memory(self, path: str) -> bool:
        is_policy = path == self.project.locations.policy
        return is_policy or self.project.is_memory(path) or path.startswith(alphax.FOLDER + "/")


def _says_something(entry: Entry) -> bool:
    return bool(re.search(r"\w", entry.text)) and not _BOILERPLATE.match(entry.text[:300])


def _without(entries: Iterable[Entry], unwanted: Iterable[Entry]) -> list[Entry]:
    gone = set(unwanted)
    return [entry for entry in entries if entry not in gone]
