"""Everything that an agent would read on coming back, whatever the layout, and what the rules found in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Literal, get_args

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
from hygiene.model.findings import Finding
from hygiene.project import Project
from hygiene.rules.ledger.usage import is_superseded

Role = Literal["priority", "boundary", "risk", "action", "question", "blocked", "parked", "done", "retired"]

_TITLE_PARTS = regex(r"[/&,:：()（）\[\]—–|]| - | and ")
LOGS_READ = 20
INSTRUCTIONS = (*INSTRUCTION_LAYOUTS, "guide")
"""`guide` is a ledger's instructions and vision."""
_OUR_SECTION = regex(r"(?i)\W*hygiene proposals?\b|memory (?:references|review)\b")
_BOILERPLATE = regex(
    r"(?i)>|this (?:file|document) \w+s\b|\W*(?:none|nothing|n/a|tbd)\b[^.]{0,20}\W*$|\[[^\]]*\]$"
)


@cache
def _title_patterns() -> dict[Role, re.Pattern[str]]:
    before = f"(?:(?:{cue('title-qualifier').pattern}) ){{0,2}}"
    after = "(?: actuelle| actual| atual| right now| now| today| for .*)?"
    return {role: regex(f"{before}(?:{cue(f'{role}-role').pattern}){after}") for role in get_args(Role)}


@lru_cache(maxsize=4096)
def roles_of(title: str) -> frozenset[Role]:
    """A whole part of the title must match, so "Next.js" is no next step and "Focus rings" no priority."""
    parts = (" ".join(re.findall(r"p\d|[^\W\d_]+", part)) for part in _TITLE_PARTS.split(title[:200].lower()))
    return frozenset(
        role for part in parts for role, pattern in _title_patterns().items() if pattern.fullmatch(part)
    )


def plain(text: str) -> str:
    """On one line, without emphasis or comments."""
    return " ".join(re.sub(r"\*\*|<!--[^>]{0,400}>", "", text).split())


def place(entry: Entry) -> str:
    return f"{entry.file}:{entry.line}"


def quoted(text: str, width: int = 90) -> str:
    return f'"{excerpt(plain(mask(text[:4000])), width)}"'


@dataclass
class CheckpointInputs:
    project: Project
    survey: Survey
    alphax: alphax.AlphaX
    questions: list[str] = field(default_factory=list)
    """The dimensions leave here what they cannot judge."""

    @property
    def layouts(self) -> list[str]:
        return [*self.project.memory.names, *([alphax.NAME] if self.alphax.documents else [])]

    def findings(self, *codes: str) -> list[Finding]:
        return [finding for finding in self.survey.findings if finding.code in codes]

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
        dates = DateReader.for_lines(document.bare, self.project.policy.zone)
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
    def logs(self) -> list[list[Entry]]:
        """The notes of the latest session or daily logs, newest first."""
        memory, workspace = self.project.memory, self.project.workspace
        days: list[tuple[Dated | None, str]] = [
            (e.inherited_date, e.file) for e in memory.entries if e.kind == "file"
        ]
        days += (log for layout in memory.layouts for log in layout.dated_logs())
        allowed = [
            (day.start, path, day) for day, path in days if day and day.start and not self._is_late(day)
        ]
        logs = []
        for _, path, day in sorted(allowed, key=lambda log: log[:2], reverse=True)[:LOGS_READ]:
            logs.append(list(filter(_says_something, self._entries_in(workspace.document(path), "log"))))
            for entry in logs[-1]:
                entry.dated, entry.inherited_date = None, day
        return logs

    @property
    def is_empty(self) -> bool:
        return not self.live and not any(self.logs)

    def file_of(self, entry: Entry) -> NativeFile | None:
        native = self.project.memory.find(Native)
        return native.files.get(entry.file) if native else None

    def topic_of(self, entry: Entry) -> NativeFile | None:
        file = self.file_of(entry)
        return file if file and file.files.syntax == "topic" else None

    def is_instruction(self, entry: Entry) -> bool:
        """A person's standing order, as against what an agent noted."""
        file = self.file_of(entry)
        if entry.layout == "openclaw":
            return "MEMORY" not in entry.file and not entry.file.startswith("memory/")
        if file and file.front_matter.get("type") in ("user", "feedback"):
            return True
        return entry.layout in INSTRUCTIONS or entry.file.endswith("USER.md")

    def is_memory(self, path: str) -> bool:
        is_policy = path == self.project.locations.policy
        return is_policy or self.project.is_memory(path) or path.startswith(alphax.FOLDER + "/")


def _says_something(entry: Entry) -> bool:
    return bool(re.search(r"\w", entry.text)) and not _BOILERPLATE.match(entry.text[:300])


def _without(entries: Iterable[Entry], unwanted: Iterable[Entry]) -> list[Entry]:
    gone = set(unwanted)
    return [entry for entry in entries if entry not in gone]
