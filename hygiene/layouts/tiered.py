"""The tiered layout: `MEMORY-STATE.md`, with Scratch, Episodic and Durable sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from hygiene.config.budget import Budget
from hygiene.config.policy import Policy
from hygiene.files.locations import STATE_FILE
from hygiene.layouts.base import Inputs, Layout, Memory
from hygiene.layouts.facts import fact_text, is_fact, read_fact
from hygiene.layouts.notes import note_text, place_entry, read_note
from hygiene.layouts.sizes import Size, body_of, size_in_bytes
from hygiene.markdown.blocks import PLACEHOLDER, Block, Heading, indent_of, is_label
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import estimate_tokens
from hygiene.model.edits import Insert, Spot
from hygiene.model.entries import Entry, Section, Tier

NAME = "tiered"
TITLES: dict[Tier, str] = {
    "scratch": "Scratch (session)",
    "episodic": "Episodic (recent)",
    "durable": "Durable facts",
}
_TIERS: dict[str, Tier] = {tier: tier for tier in TITLES}
_KINDS = {"scratchpad": "scratch", "noise": "noise", "open": "open", "hygiene": "hygiene"} | {
    name: name for name in _TIERS
}
_USUAL_WORDS = {"session", "recent", "facts", "memory", "notes", "ignore", "questions", "proposals"}


class TieredEntry(Entry):
    __slots__ = ()
    is_whole = takes_evidence = can_be_promoted = True


def subject_of(note: Entry) -> tuple[str, ...]:
    """The sub-headings that say what it is about, less those that say when or at what task it was written."""
    # A title that had a date is in `topic` without it.
    undated = (title for title in note.topic if title in note.headings or not note.inherited_date)
    return tuple(title for title in undated if not cue("of-the-moment").search(title))


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"^:\w+:", "", title).lower())


def _kind_of(title: str) -> str:
    words = _words(title)
    if words[:1] == ["hygiene"] and words[1:2] not in ([], ["proposal"], ["proposals"]):
        return ""
    return _KINDS.get(words[0], "") if words else ""


def sections_of(document: Document) -> list[tuple[str, Heading, int]]:
    """Kind, heading and end line of each section that we know."""
    headings = [block for block in document.blocks if block.kind == "heading"]
    top_level: dict[str, int] = {}
    for block in headings:
        kind = _kind_of(block.headings[-1].title)
        top_level[kind] = min(top_level.get(kind, 6), block.headings[-1].level)
    known: list[tuple[str, Heading]] = []
    ends: dict[int, int] = {}
    for block in headings:
        *outer, heading = block.headings
        kind = _kind_of(heading.title)
        # "### Scratch disks" under "## Durable facts" is a sub-heading, and what it holds stays durable.
        usual = set(_words(heading.title.partition("(")[0])[1:]) <= _USUAL_WORDS
        starts = bool(kind) and (
            not outer or (heading.level == top_level[kind] and (usual or outer[-1].level == 1))
        )
        starts = starts or (
            bool(kind) and usual and all(h.level == 1 and not _kind_of(h.title) for h in outer)
        )
        if known and (starts or heading.level <= known[-1][1].level):
            ends.setdefault(known[-1][1].line, heading.line)
        if starts:
            known.append((kind, heading))
    return [(kind, heading, ends.get(heading.line, len(document.lines))) for kind, heading in known]


def is_tiered(document: Document) -> bool:
    return any(kind in _TIERS for kind, _, _ in sections_of(document))


def _labels(document: Document, blocks: Sequence[Block], dates: DateReader) -> dict[int, str]:
    """By an item's line. `**Service A**` and `Service B:` part two lists as headings would; a lone one only introduces."""
    lists: dict[tuple[Heading, ...], dict[int, str]] = {}
    label = ""
    for block in blocks:
        if block.kind == "item":
            lists.setdefault(block.headings, {})[block.start] = label
        elif block.kind in ("heading", "paragraph"):
            line = document.bare[block.end - 1].strip()
            dated = dates.within(line)
            title = (line.replace(dated.text, "") if dated else line).strip(" -–—:：()[]*_")
            label = title if block.kind == "paragraph" and is_label(line) else ""
    parted = (items for items in lists.values() if len(set(items.values())) > 1)
    return {line: label for items in parted for line, label in items.items() if label}


def read(inputs: Inputs, memory: Memory) -> None:
    documents = inputs.workspace.documents([STATE_FILE, inputs.locations.proposals])
    if not (document := next(filter(is_tiered, documents), None)):
        return
    memory.admit(document)
    dates = DateReader(inputs.policy.zone, document.bare)
    for kind, heading, end in sections_of(document):
        if not (tier := _TIERS.get(kind)):
            continue
        memory.sections.append(Section(document, tier, heading.line, end, heading.level))
        blocks = document.blocks_between(heading.line, end)
        labels = _labels(document, blocks, dates)
        for block in blocks:
            if block.kind != "item":
                continue
            below = [h for h in block.headings if h.line > heading.line]
            entry = place_entry(document, block, NAME, tier, below, dates).as_a(TieredEntry)
            entry.ages = True
            entry.topic += (labels[block.start],) if block.start in labels else ()
            if tier == "durable" and is_fact(entry.raw):
                memory.entries.append(read_fact(entry, dates))
            elif read_note(entry, dates).text or entry.dated or entry.evidence:
                if entry.raw.lstrip()[0].isdigit() and not (entry.dated or entry.confidence):
                    entry.tags |= {"step"}  # A procedure may well repeat one.
                if tier == "durable":
                    entry.dated = dates.within(entry.fields.get("as_of", "")) or entry.dated
                memory.entries.append(entry)
    memory.by_name[NAME] = Tiered(document, list(memory.sections))


def spot_after(document: Document, blocks: Sequence[Block], lead: tuple[str, ...] = ()) -> Spot:
    """After the last item of `blocks`, which start with their heading."""
    body = blocks[1:]
    items = [block for block in body if block.kind == "item"]
    empty = None if items else next((b for b in body if PLACEHOLDER.match(document.bare[b.start])), None)
    if empty:
        return Spot(document.path, empty.start, lead, indent="", placeholder=empty.start)
    if items and not lead:
        return Spot(document.path, items[-1].end, indent=indent_of(document.bare[items[-1].start]))
    line = blocks[-1].end
    crowded = line < len(document.lines) and document.bare[line].strip()
    return Spot(document.path, line, ("\n".join(("", *lead)),), "" if crowded else None, "")


class Tiered(Layout):
    uses_the_budget = True

    def __init__(self, document: Document, sections: list[Section]) -> None:
        self.document, self.sections, self.notes_file = document, sections, document.path
        self.end_of_tier = cache(self._end_of_tier)

    def _end_of_tier(self, tier: Tier, under: Sequence[str] = ()) -> Spot:
        """Where a new entry goes. Missing headings are made, so that it keeps its meaning."""
        document, ours = self.document, self.sections
        section = next((section for section in ours if section.tier == tier), None)
        level = section.level if section else ours[0].level
        lead = tuple(f"{'#' * min(6, level + n)} {mask(title)}\n" for n, title in enumerate(under, 1))
        if not section:
            heading = f"{'#' * level} {TITLES[tier]}\n"
            headings = (heading, "\n".join(lead)) if lead else (heading,)
            return Spot(document.path, ours[-1].start, headings, "", "")
        blocks = document.blocks_between(section.start, section.end)
        wanted = (list(under), list(map(mask, under)))
        there = [b for b in blocks if [h.title for h in b.headings if h.line > section.start] in wanted]
        if there:
            last_heading = max(n for n, block in enumerate(there) if block.kind == "heading")
            return spot_after(document, there[last_heading:])
        return spot_after(document, blocks, ("\n".join(lead),))

    def sizes(self, memory: Memory, policy: Policy, budget: Budget) -> Iterator[Size]:
        bodies = {section.start: body_of(section) for section in self.sections}
        caps: list[tuple[str, str, Tier | None]] = [
            ("max_tokens_total", "tokens", None),
            ("max_tokens_durable", "tokens", "durable"),
            ("max_tokens_scratch", "tokens", "scratch"),
            ("max_tokens_episodic", "tokens", "episodic"),
            ("max_entries", "entries", None),
            ("scratch_max_lines", "lines", "scratch"),
            ("episodic_max_lines", "lines", "episodic"),
            ("durable_max_facts", "entries", "durable"),
        ]
        for name, unit, tier in caps:
            covered = [section for section in self.sections if tier in (None, section.tier)]
            lines = [line for section in covered for line in bodies[section.start]]
            if unit == "entries":
                value = sum(e.layout == NAME and tier in (None, e.tier) and e.active for e in memory.entries)
            else:
                value = len(lines) if unit == "lines" else estimate_tokens(size_in_bytes(lines))
            yield Size(name, value, getattr(budget, name), self.notes_file, unit, covered)

    def keeps(self, path: str) -> bool:
        return path == self.notes_file

    def home_for(self, path: str, tier: Tier, text: str) -> Spot | None:
        return self.end_of_tier(tier) if path == self.notes_file and tier in TITLES else None

    def pending(self, note: Entry) -> Entry:
        return replace(note, ages=True).as_a(TieredEntry)

    def addition(self, note: Entry, today: date, replacing: Entry | None) -> Insert:
        if note.tier != "durable":
            anchor = f"[id: {note.fields['id']}] " if note.fields.get("id") else ""
            text = note_text(note.fields["at"], note.confidence, anchor + note.text, note.evidence)
            return Insert(text, self.end_of_tier(note.tier))
        fields = {
            "id": note.own_id,
            "fact": re.sub(r"\[(?:ttl|id) ?[:=][^\]]{1,120}\] ?", "", note.text),
            "confidence": note.confidence or "observed",
            "owner": note.owner or (replacing.owner if replacing else ""),
            "evidence": note.evidence,
            "status": "active",
            "as_of": str(today),
            "supersedes": replacing.own_id if replacing and replacing.own_id != note.own_id else "",
        }
        under = replacing.topic if replacing and replacing.tier == "durable" else subject_of(note)
        return Insert(fact_text(fields), self.end_of_tier("durable", under))
