"""What a ledger holds beside its facts, and where new text goes in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import chain, groupby

from hygiene.config.budget import Budget
from hygiene.config.policy import Policy
from hygiene.files.workspace import Workspace
from hygiene.layouts.archive import Archived, end_of
from hygiene.layouts.base import Layout, Memory
from hygiene.layouts.ledger.facts import LedgerEntry, archived_in, summary_of
from hygiene.layouts.ledger.footers import NAME, new_footer, set_field, split_footer
from hygiene.layouts.ledger.logs import Log
from hygiene.layouts.ledger.settings import DecayPolicy
from hygiene.layouts.sizes import Size, counted_lines
from hygiene.markdown.blocks import Block
from hygiene.markdown.dates import Dated, quarter
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import one_line
from hygiene.model.edits import Archive, Insert, Spot
from hygiene.model.entries import Entry, Tier

CONTINUITY = "memory/continuity.md"
SESSIONS = "memory/sessions"
THREADS = "memory/open-threads"
ARCHIVE = "memory/archive"
INDEX = f"{ARCHIVE}/INDEX.md"
VISION = "memory/vision.md"

_FROM = "From "
_INDEX_LINE = regex(r"\s*+(?:[-*+] ++)?[`*]{0,2}([\w./-]++)[`*]{0,2} ++[—–-]")
_STAMP = regex(
    r"^(?P<label>[^:]*+:[*_`]*+)\s*+(?P<day>\d{4}-\d\d-\d\d(?![\d-]))?[\s|,]*+(?P<through>through\s++)?"
    r"(?:`?(?P<log>\d{4}-\d\d-\d\d[\w-]*+)(?P<extension>\.md)?`?)?(?P<remark>.*)"
)
_INDEX_HEADER = "# Archive Index\n\n> One line an archived fact: `id — summary — reason — file`.\n"


@lru_cache(maxsize=1)  # The rounds of a plan share their logs.
def _places_by_name(logs: tuple[Log, ...]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, log in enumerate(logs):
        for name in log.named:
            places.setdefault(name, []).append(place)
    return places


@dataclass
class Ledger(Layout):
    continuity: Document
    policy: DecayPolicy
    logs: list[Log]
    """In order. Oddly named logs are not among them."""
    odd_logs: list[Log]
    index: Document
    keeps_thread_files: bool
    has_vision: bool
    other_facts: dict[str, Entry]
    """Facts in the other files of `memory/`, such as the vision."""
    doubts: dict[Entry, str] = field(default_factory=dict)
    """Facts whose extent is not certain, with the reason."""
    malformed: set[Entry] = field(default_factory=set)
    """Facts, live or archived, whose footer cannot be relied on or edited."""
    past_documents: Sequence[Document] = ()
    guides = ("memory/instructions.md", VISION)

    def __post_init__(self) -> None:
        self.notes_file, self.newest_log = self.continuity.path, self.logs[-1].name if self.logs else ""

    def sizes(self, memory: Memory, policy: Policy, budget: Budget) -> list[Size]:
        file, caps, facts = self.continuity.path, self.policy, memory.tier("ledger")
        decaying = sum(fact.ticked is not False and not fact.is_superseded for fact in facts)
        closed = sum(len(counted_lines(fact.raw.split("\n"))) for fact in facts if fact.ticked)
        return [
            Size("continuity_max_facts", decaying, caps.continuity_max_facts, file, "entries"),
            Size(
                "continuity_max_lines", len(self.continuity.lines), caps.continuity_max_lines, file, "lines"
            ),
            Size("closed_narrative_max_lines", closed, caps.closed_narrative_max_lines, file, "lines"),
        ]

    def sessions_since_review(self) -> int:
        return self.logs_since("last_review")

    def dated_logs(self) -> list[tuple[Dated, str]]:
        return [(Dated(str(log.day), log.started, not log.date_only), log.path) for log in self.logs]

    def keeps(self, path: str) -> bool:
        return path.startswith("memory/")

    def scope_of(self, entry: Entry) -> str:
        return NAME

    def set_field(self, raw: str, name: str, value: str) -> str:
        return set_field(raw, name, value)

    def home_for(self, path: str, tier: Tier, text: str) -> Spot | None:
        title = "Open Threads" if re.match(r"\s*\S+ \[.?\]", text) else "Key Decisions"
        if tier == "durable" and "tier: core" not in text:
            title = "Architectural Invariants"
        return self.end_of_section(title) if path == self.continuity.path else None

    def pending(self, note: Entry) -> Entry:
        evidence = f" (evidence: {note.evidence})" if note.evidence else ""
        return replace(note, text=note.text + evidence).as_a(LedgerEntry)

    def id_fault(self, name: str) -> str:
        is_kebab_case = re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
        return "" if is_kebab_case else "A ledger's id is kebab-case, such as use-pnpm."

    @cached_property
    def _log_paths(self) -> set[str]:
        return {log.path for log in (*self.logs, *self.odd_logs)}

    def is_log(self, path: str) -> bool:
        return path in self._log_paths

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return _places_by_name(tuple(self.logs))

    def naming(self, name: str) -> list[Log]:
        return [self.logs[place] for place in self._places.get(name.lower(), ())]

    def gap(self, name: str) -> int | None:
        """How many logs came after the last that named it. None if none did."""
        places = self._places.get(name.lower())
        return len(self.logs) - 1 - places[-1] if places else None

    def logs_after(self, day: date) -> int:
        return len(self.logs) - bisect_right(self.logs, day, key=lambda log: log.day)

    def stamp(self, name: str) -> Entry | None:
        pattern = re.compile(rf"(?i)^\s*+(?:[-*+] ++)?[*_`]{{0,2}}{name}[*_`]{{0,2}}:")
        bare = self.continuity.bare
        in_place = (n for block in self.section("Project State") for n in range(block.start, block.end))
        # Elsewhere, an indented line is a fact that speaks of the stamp.
        elsewhere = (block.start for block in self.continuity.blocks if block.kind in ("item", "paragraph"))
        line = next((n for n in chain(in_place, elsewhere) if pattern.match(bare[n])), None)
        return None if line is None else Entry.lines_of(self.continuity, line, line + 1, NAME)

    def logs_since(self, stamp_name: str) -> int:
        stamp = self.stamp(stamp_name)
        text = stamp.raw.partition("(")[0] if stamp else ""
        through = re.findall(r"\d{4}-\d\d-\d\d-\d{6}", text) or re.findall(r"\d{4}-\d\d-\d\d", text)[-1:]
        if not through:
            return len(self.logs)
        return len(self.logs) - bisect_right(
            self.logs, through[0], key=lambda log: log.name[: len(through[0])]
        )

    def stamp_line(self, name: str, today: date) -> str:
        old = self.stamp(name)
        match = old and _STAMP.fullmatch(old.raw)
        if not match:
            return f"- **{name}:** {today} | through {self.newest_log}"
        through = "through " if match["through"] or not match["log"] else ""
        line = f"{match['label']} {today} | {through}{self.newest_log}{match['extension'] or ''}"
        remark = match["remark"].strip()
        if not match["day"] and len(remark) < 16:  # Such as "(none yet)".
            return line
        # A remark was about the last time, but someone wrote it, so it stays and says so.
        if remark and not remark.startswith("(earlier"):
            said = remark[1:] if remark.startswith("(") else remark.lstrip("—–-|,; ") + ")"
            remark = f"(earlier{', ' + match['day'] if match['day'] else ''}: {said}"
        return f"{line} {remark}".rstrip()

    @cached_property
    def _sections(self) -> dict[str, list[Block]]:
        sections: dict[str, list[Block]] = {}
        for heading, blocks in groupby(self.continuity.blocks, key=lambda block: block.headings[-1:]):
            if heading:
                sections.setdefault(heading[0].title.lower(), list(blocks))
        return sections

    def section(self, title: str) -> list[Block]:
        """Its heading, and the blocks before any sub-heading."""
        title, sections = title.lower(), self._sections
        return sections.get(title) or next((blocks for name, blocks in sections.items() if title in name), [])

    def end_of_section(self, title: str) -> Spot:
        document = self.continuity
        if not (blocks := self.section(title)):
            return Spot(document.path, len(document.lines), (f"\n## {title}\n",), indent="")
        # A rule that closes the section stays last.
        line = blocks[-2 if document.bare[blocks[-1].start].startswith("---") else -1].end
        crowded = line < len(document.lines) and document.bare[line].strip()
        return Spot(document.path, line, ("",), "" if crowded else None, "")

    def spot_for_thread(self, name: str) -> Spot:
        if self.keeps_thread_files:
            return Spot(f"{THREADS}/thread-{name.replace('/', '-')}.md", 0, indent="")
        newest = next((block for block in self.section("Open Threads") if block.kind == "item"), None)
        if newest:
            return Spot(self.continuity.path, newest.start, (), "", "")
        return self.end_of_section("Open Threads")

    def spot_for_return(self, entry: Entry) -> Spot:
        if entry.kind == "thread":
            return self.spot_for_thread(entry.own_id)
        title = "".join(entry.headings[-1:])
        origin = title.removeprefix(_FROM) if title.startswith(_FROM) else ""
        return self.end_of_section(origin if origin and self.section(origin) else "Key Decisions")

    def addition(self, note: Entry, today: date, replacing: Entry | None) -> Insert:
        text = f"- {note.text}\n{new_footer(note.own_id, today, 'core' if note.tier == 'durable' else 'working')}"
        text = set_field(text, "supersedes", replacing.id) if replacing else text
        return Insert(text, self.end_of_section("Key Decisions"))

    def new_thread(self, name: str, text: str, today: date) -> Insert:
        return Insert(f"- [ ] {text}\n{new_footer(name, today, 'working')}", self.spot_for_thread(name))

    @cached_property
    def _index_lines(self) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        for number, line in enumerate(self.index.bare):
            if match := _INDEX_LINE.match(line):
                lines.setdefault(match[1], []).append(number)
        return lines

    def index_lines(self, name: str) -> list[Entry]:
        return [Entry.lines_of(self.index, n, n + 1, NAME) for n in self._index_lines.get(name, ())]

    def own_archive(self, memory: Memory) -> Iterator[Archived]:
        books = (d for d in self.past_documents if not self.is_log(d.path) and d is not self.index)
        return (found for book in books for found in archived_in(book, memory.archived, self.index))

    def archive_inserts(
        self, workspace: Workspace, entry: Entry, to: Archive, op: str, today: date
    ) -> list[Insert] | None:
        if entry.private and not self.index.private:
            return None
        name = f"{quarter(today)}.md"
        book = workspace.document(f"{ARCHIVE}/{name}")
        inline = entry.headings and entry.file == self.continuity.path
        text, label = entry.raw, entry.own_id
        heading = _FROM + (mask(entry.headings[-1]) if inline else "Open Threads")
        # Without its footer, and not listed under its id: the fact itself is still live.
        if to.lives_on:
            text, label = split_footer(entry.raw)[0], f"(earlier text of {entry.own_id})"
            heading = f"Earlier text of {entry.own_id}"
        reason = one_line(to.reason)
        lead = (f"\n## {today} — archived by the hygiene review ({reason})", f"\n### {heading}")
        line = f"- {label} — {summary_of(entry)} — {reason} — {name}"
        in_book = end_of(book, f"# Archive — {quarter(today).replace('-', ' ')}", *lead)
        in_index = end_of(workspace.document(INDEX), _INDEX_HEADER)
        return [Insert("\n" + text.strip("\n"), in_book), Insert(line, in_index)]
