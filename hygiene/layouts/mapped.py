"""Any Markdown file, or section of one, that the policy maps to a tier."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hygiene.config.budget import Budget
from hygiene.config.policy import MappedFile, Policy
from hygiene.errors import InputError
from hygiene.layouts.base import Inputs, Layout, Memory
from hygiene.layouts.ledger.layout import Ledger
from hygiene.layouts.native.finder import Finder
from hygiene.layouts.native.reader import entries_of
from hygiene.layouts.sizes import Size, body_of, size_in_bytes
from hygiene.layouts.tiered import spot_after
from hygiene.markdown.dates import DateReader
from hygiene.markdown.document import Document
from hygiene.markdown.words import estimate_tokens
from hygiene.model.edits import Spot
from hygiene.model.entries import Section, Tier

NAME = "mapped"


def _section(document: Document, mapping: MappedFile) -> Section | None:
    start, end, level = 0, len(document.lines), 0
    if mapping.section:
        headings = [block.headings[-1] for block in document.blocks if block.kind == "heading"]
        wanted = mapping.section.lstrip("# ").casefold()
        if not (found := next((heading for heading in headings if heading.title.casefold() == wanted), None)):
            return None
        start, level = found.line, found.level
        end = next((h.line for h in headings if h.line > start and h.level <= level), end)
    name = f"max_tokens:{document.path}" + (f"#{mapping.section}" if mapping.section else "")
    return Section(document, mapping.tier, start, end, level, name, mapping.max_tokens)


@dataclass
class Mapped(Layout):
    sections: list[Section] = field(default_factory=list)

    def sizes(self, memory: Memory, policy: Policy, budget: Budget) -> Iterator[Size]:
        for section in self.sections:
            if section.max_tokens:
                tokens = estimate_tokens(size_in_bytes(body_of(section)))
                yield Size(
                    section.cap_name, tokens, section.max_tokens, section.document.path, "tokens", [section]
                )

    def home_for(self, path: str, tier: Tier, text: str) -> Spot | None:
        section = next((s for s in self.sections if s.document.path == path and s.tier == tier), None)
        blocks = section.document.blocks_between(section.start, section.end) if section else []
        return spot_after(section.document, blocks[-1:]) if section and blocks else None


def read(inputs: Inputs, memory: Memory) -> None:
    (workspace, policy, locations), mapped = inputs, Mapped()
    finder = Finder(workspace, policy.excludes)
    for mapping in policy.include:
        known = len(memory.sections)
        for document in workspace.documents(finder.matching(mapping.path)):
            ours = locations.is_ours(document.path) and not (
                mapping.section and document.path == locations.proposals
            )
            if ours or not (section := _section(document, mapping)):
                continue
            same_file = (s for s in memory.sections if s.document is document)
            in_ledger = (ledger := memory.find(Ledger)) and document is ledger.continuity
            overlaps = any(other.start < section.end and section.start < other.end for other in same_file)
            if in_ledger or overlaps:
                raise InputError(
                    f"{locations.policy}: `include` maps a part of {document.path} that has a tier already."
                )
            memory.admit(document)
            dates = DateReader(policy.zone, document.bare)
            named = dates.within(document.path.rpartition("/")[2].replace("_", " "))
            blocks = document.blocks_between(section.start, section.end)
            for entry in entries_of(document, blocks, NAME, mapping.tier, dates):
                entry.ttl, entry.inherited_date = entry.ttl or mapping.ttl, entry.inherited_date or named
                # Prose and code around the bullets explain the file, and do not age.
                is_bullet = entry.raw.lstrip()[:2].rstrip() in ("-", "*", "+") or "step" in entry.tags
                entry.tier = entry.tier if is_bullet or entry.dated or mapping.tier == "durable" else "other"
                entry.ages = True
                memory.entries.append(entry)
            memory.sections.append(section)
            mapped.sections.append(section)
            memory.by_name[NAME] = mapped
        if len(memory.sections) == known:
            what = f"file {mapping.path}"
            if mapping.section:
                what = f'heading "{mapping.section}" in {mapping.path}'
            memory.notices.append(f"{locations.policy}: `include` finds no {what}.")
