"""What every layout offers, and the memory that the layouts fill."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

from hygiene.config.agents import When
from hygiene.config.budget import Budget
from hygiene.config.policy import Policy
from hygiene.errors import InputError
from hygiene.files.locations import Locations
from hygiene.files.workspace import Workspace
from hygiene.layouts.archive import Archived
from hygiene.layouts.facts import is_fact, set_fact_field
from hygiene.layouts.notes import set_trailer
from hygiene.layouts.reach import Reach, covers
from hygiene.layouts.sizes import Size
from hygiene.markdown.dates import Dated, DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.words import digest
from hygiene.model.edits import Archive, Insert, Spot
from hygiene.model.entries import Entry, Section, Tier, short_ids
from hygiene.model.findings import Finding
from hygiene.model.result import STARTUP_TOKENS

# Any command on a memory within these fits in 1 GiB.
MAX_ENTRIES, MAX_LINES, MAX_BYTES = 50_000, 250_000, 8 * 2**20


class Inputs(NamedTuple):
    workspace: Workspace
    policy: Policy
    locations: Locations


class Layout:
    """One way of keeping memory, as one project has it. The defaults suit plain Markdown notes."""

    uses_the_budget = False
    """`memory-budget.md` caps it, and its empty sections hold a placeholder."""
    notes_file = ""
    """Where `hygiene write` adds to it, if it can."""
    newest_log = ""
    past_documents: Sequence[Document] = ()
    """Its logs and its own archive. Agents do not load them."""
    guides: Sequence[str] = ()
    """Pages that agents read beside its entries."""

    def sizes(self, memory: Memory, policy: Policy, budget: Budget) -> Iterable[Size]:
        return ()

    def sessions_since_review(self) -> int | None:
        return None

    def dated_logs(self) -> list[tuple[Dated, str]]:
        return []

    def keeps(self, path: str) -> bool:
        """True if the file is its own, even where it holds no entry."""
        return False

    def is_reference(self, path: str) -> bool:
        """True for a page that is checked because an agent reads it, but is the project's and may be a proof."""
        return False

    def needs_headings(self, path: str) -> bool:
        """True if its format has a heading stay when the last entry under it goes."""
        return self.keeps(path) and not self.uses_the_budget

    def is_log(self, path: str) -> bool:
        """A past log is never edited."""
        return False

    def is_dated(self, path: str, dates: DateReader) -> bool:
        """True if one date holds for the whole file."""
        return False

    def needs_review(self, path: str, listed: bool) -> bool:
        """True if no change to the file is automatic. `listed` says that the policy has it in `auto_apply`."""
        return False

    def locks_for(self, paths: Iterable[str]) -> list[str]:
        """The lock files that other writers of these hold."""
        return []

    def scope_of(self, entry: Entry) -> str | None:
        """Entries of one scope are compared with each other. None is the entry's own heading."""
        return None

    def loading(self, path: str) -> When:
        return "always"

    def readers(self) -> Mapping[str, Sequence[Reach]]:
        """Of each file whose loading is known."""
        return {}

    def reaches(self, entry: Entry) -> Sequence[Reach]:
        """Who gets it, and when. Where that is not known, it is whoever reads its file."""
        return [Reach(entry.file, "always")]

    def read_together(self, first: Entry, second: Entry) -> bool:
        return True

    def set_field(self, raw: str, name: str, value: str) -> str:
        return set_fact_field(raw, name, value) if is_fact(raw) else set_trailer(raw, name, value)

    def archive_inserts(
        self, workspace: Workspace, entry: Entry, to: Archive, op: str, today: date
    ) -> list[Insert] | None:
        """None where the entry goes to the common archive."""
        return None

    def own_archive(self, memory: Memory) -> Iterable[Archived]:
        return ()

    def home_for(self, path: str, tier: Tier, text: str) -> Spot | None:
        """Where an entry goes back to when its own place is gone."""
        return None

    def pending(self, note: Entry) -> Entry:
        """A note that is in no file yet, as this layout would hold it."""
        return note

    def id_fault(self, name: str) -> str:
        return ""

    def addition(self, note: Entry, today: date, replacing: Entry | None) -> Insert:
        """Only for a layout that has a `notes_file`. The note's `own_id` is the id that it is to have."""
        raise NotImplementedError


_PLAIN = Layout()
L = TypeVar("L", bound=Layout)


@dataclass
class Memory:
    by_name: dict[str, Layout] = field(default_factory=dict)
    """One layout may have several names, as the agents' own files have."""
    entries: list[Entry] = field(default_factory=list)
    documents: dict[str, Document] = field(default_factory=dict)
    """The live files, which agents load and runs may edit."""
    sections: list[Section] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    """What the layouts could not read."""
    notices: list[str] = field(default_factory=list)
    """What was not looked at."""
    unread: dict[str, str] = field(default_factory=dict)
    """What could not be read, each with the cause and the remedy."""
    archived: list[Entry] = field(default_factory=list)
    """Facts in a layout's own archive, which may come back."""
    _bytes: int = 0
    _lines: int = 0
    _entries: int = 0
    _references: dict[tuple[str, str], bool] = field(default_factory=dict)

    def admit(self, document: Document) -> None:
        """Adds a live file before its entries are read, so that too large a memory is refused at once."""
        if document.path not in self.documents:
            self._bytes += len(document.data or b"")
            self._lines += len(document.lines)
            if self._bytes <= MAX_BYTES and self._lines <= MAX_LINES:
                self._entries += sum(block.kind != "heading" for block in document.blocks)
        for size, most, unit in (
            (self._bytes / 2**20, MAX_BYTES // 2**20, "MiB"),
            (self._lines, MAX_LINES, "lines"),
            (self._entries, MAX_ENTRIES, "entries"),
        ):
            if size > most:
                raise InputError(
                    f"{document.path}: with this file the memory is over the limit of {most:,} {unit}. "
                    "Move old notes out of it, or name some files under `exclude` in the policy."
                )
        self.documents[document.path] = document

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    @property
    def layouts(self) -> list[Layout]:
        return list({id(layout): layout for layout in self.by_name.values()}.values())

    def find(self, kind: type[L]) -> L | None:
        """For a layout's own rules."""
        return next((layout for layout in self.by_name.values() if isinstance(layout, kind)), None)

    def layout_of(self, entry: Entry) -> Layout:
        return self.by_name.get(entry.layout, _PLAIN)

    @cached_property
    def with_headings(self) -> list[Entry]:
        """The entries, each after the headings above it. Those of a format of facts say nothing, and are left out."""
        found: list[Entry] = []
        for entry in self.entries:
            document = self.documents[entry.file]
            start = found[-1].end if found and found[-1].file == entry.file else 0
            for block in document.blocks_between(start, entry.start):
                if block.kind == "heading" and not entry.is_whole:
                    title = Entry.lines_of(document, block.start, block.end, entry.layout)
                    # A heading speaks of the day that its section does.
                    title.tier, title.topic = entry.tier, entry.topic
                    title.inherited_date = entry.inherited_date
                    title.kind, title.headings = "heading", tuple(h.title for h in block.headings[:-1])
                    found.append(title)
            found.append(entry)
        return found

    def entries_within(self, lines: Entry) -> list[Entry]:
        return [e for e in self.entries if e.file == lines.file and lines.start <= e.start < lines.end]

    def loading_of(self, entry: Entry) -> When:
        """The most that any agent gets of its file."""
        return self.layout_of(entry).loading(entry.file)

    def reaches(self, entry: Entry) -> Sequence[Reach]:
        return self.layout_of(entry).reaches(entry)

    def stands_in_for(self, kept: Entry, copy: Entry) -> bool:
        """True if every agent that gets the copy has the other entry then too, and for as long."""
        if kept.ages_out and not copy.ages_out:
            return False
        if kept.file != copy.file and self._refers_to(kept.file, copy.file):
            return False
        return covers(self.reaches(kept), self.reaches(copy))

    def _refers_to(self, file: str, other: str) -> bool:
        """A file that sends its reader to another only sums up what that one owns. An import sends nobody."""
        if (file, other) not in self._references:
            name = posixpath.relpath(f"/{other}", f"/{posixpath.dirname(file)}")
            pattern = rf"(?<![\w@/.-])(?:\.?/)?(?:{re.escape(name)}|{re.escape(other)})(?![\w/])"
            text = self.documents[file].text if file in self.documents else ""
            self._references[file, other] = posixpath.basename(other) in text and bool(
                re.search(pattern, text)
            )
        return self._references[file, other]

    @property
    def takes_notes(self) -> str:
        """The name of the layout that `hygiene write` adds to, if there is one."""
        return next((name for name, layout in self.by_name.items() if layout.notes_file), "")

    def sizes(self, policy: Policy, budget: Budget) -> list[Size]:
        layouts = sorted(self.layouts, key=lambda layout: bool(layout.past_documents))
        sizes = (size for layout in layouts for size in layout.sizes(self, policy, budget))
        return sorted(sizes, key=lambda size: not size.name.startswith(STARTUP_TOKENS))

    def tier(self, tier: Tier, layout: str = "") -> list[Entry]:
        return [e for e in self.entries if e.tier == tier and layout in ("", e.layout)]

    def name_entries(self) -> None:
        copies: dict[str, int] = {}
        everything = [*self.entries, *self.archived]
        for entry in everything:
            entry.fingerprint = entry.fingerprint or digest(entry.raw.strip())
            place = digest(entry.file, *entry.headings[-1:], entry.fingerprint)
            copies[place] = copies.get(place, 0) + 1
            entry.key = place if copies[place] == 1 else digest(place, str(copies[place]))
        self._give_ids(everything)

    @staticmethod
    def _give_ids(entries: Sequence[Entry]) -> None:
        ids = short_ids("e-", (entry.key for entry in entries))
        for entry in entries:
            entry.id = entry.own_id or ids[entry.key]

    def keep_names(self, forms: Mapping[str, str]) -> None:
        """An entry that was only reformatted keeps its key, and so its proposals, ticks and decisions."""
        everything = [*self.entries, *self.archived]
        lost: dict[str, list[str]] = {}
        for key in sorted(forms.keys() - {entry.key for entry in everything}, reverse=True):
            lost.setdefault(forms[key], []).append(key)
        for entry in everything if lost else ():
            if entry.key not in forms and (keys := lost.get(entry.form)):
                entry.key = keys.pop()
        self._give_ids(everything if lost else [])
