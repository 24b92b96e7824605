"""The files that agents keep, and which of them are loaded together."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hygiene.config.agents import AGENTS, COPILOT_CLI, INSTRUCTION_LAYOUTS, REFERENCE_LAYOUTS, When
from hygiene.config.budget import Budget
from hygiene.config.policy import Policy
from hygiene.layouts.base import Layout, Memory
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.loads import Load, loads_of, unsent_lines
from hygiene.layouts.reach import Reach
from hygiene.layouts.sizes import NO_CAP, Size, size_in_bytes
from hygiene.markdown.dates import DateReader, is_dated_file
from hygiene.markdown.words import estimate_tokens
from hygiene.model.entries import Entry
from hygiene.model.result import STARTUP_TOKENS


@dataclass
class Native(Layout):
    files: dict[str, NativeFile] = field(default_factory=dict)
    also_sent: dict[str, NativeFile] = field(default_factory=dict)
    """Imports that are another layout's, or no memory. They only cost tokens here."""
    limited: dict[str, dict[str, NativeFile]] = field(default_factory=dict)
    """By the name of a limit, the files under it, by the paths that the agent opens and in its order."""
    amounts: Mapping[str, int] = field(default_factory=dict)
    """The limits that the policy or an agent's settings change."""
    too_deep: Mapping[str, Reach] = field(default_factory=dict)
    dangling: Mapping[str, str] = field(default_factory=dict)
    """Links in the place of an agent's file that lead nowhere, each with its target."""

    @cached_property
    def loads(self) -> list[Load]:
        return list(loads_of(self.limited, self.amounts))

    @cached_property
    def _lost(self) -> dict[tuple[str, str], set[int]]:
        """By file and agent, the lines that a limit cuts off."""
        keys = {agent.name: key for key, agent in AGENTS.items()}
        lost: dict[tuple[str, str], set[int]] = {}
        for load in (load for load in self.loads if load.lost_lines):
            files = load.file.files
            agent = files.reader if files.syntax == "index" else keys[load.limit.agent]
            lost.setdefault((load.file.path, agent), set()).update(load.lost_lines)
        return lost

    def loading(self, path: str) -> When:
        return self.files[path].when if path in self.files else "always"

    def is_reference(self, path: str) -> bool:
        is_a_page = path in self.files and self.files[path].files.layout in REFERENCE_LAYOUTS
        return is_a_page and not path.endswith("/SKILL.md")

    def readers(self) -> Mapping[str, Sequence[Reach]]:
        return {path: file.reaches for path, file in self.files.items()}

    def reaches(self, entry: Entry) -> Sequence[Reach]:
        if not (file := self.files.get(entry.file)) or not file.reaches:
            return super().reaches(entry)
        lines = range(entry.start, entry.end)
        # An agent can still open a file to read what was cut off.
        cut_off = {
            r for r in file.reaches if not self._lost.get((file.path, r.agent), set()).isdisjoint(lines)
        }
        return [reach._replace(when="on demand") if reach in cut_off else reach for reach in file.reaches]

    def sent_at_start_up(self, agent: str) -> dict[NativeFile, list[int]]:
        """The numbers of the lines that it gets of each file."""
        sent = {}
        for file in (*self.files.values(), *self.also_sent.values()):
            if any(reach.agent == agent and reach.when == "always" for reach in file.reaches):
                unsent = unsent_lines(file.document) if AGENTS[agent].skips_comments else set()
                unsent |= self._lost.get((file.path, agent), set())
                sent[file] = [line for line in range(len(file.document.lines)) if line not in unsent]
        return sent

    @cached_property
    def start_up(self) -> dict[str, dict[NativeFile, int]]:
        """By agent, the bytes that it gets of each file."""
        sizes: dict[str, dict[NativeFile, int]] = {}
        for agent in AGENTS:
            for file, lines in self.sent_at_start_up(agent).items():
                sizes.setdefault(agent, {})[file] = size_in_bytes([file.document.bare[n] for n in lines])
        return sizes

    @cached_property
    def _scopes(self) -> dict[str, str]:
        """Agents that share a file are one scope, so that the file meets all that is loaded with it."""
        scopes: dict[str, str] = {}
        for readers in dict.fromkeys(tuple(r.agent for r in file.reaches) for file in self.files.values()):
            joined = {scopes.setdefault(agent, agent) for agent in readers}
            scopes |= {agent: min(joined) for agent, scope in scopes.items() if scope in joined}
        return scopes

    def scope_of(self, entry: Entry) -> str | None:
        file = self.files.get(entry.file)
        return self._scopes[file.reaches[0].agent] if file and file.reaches else None

    def loaded_together(self, first: str, second: str) -> bool:
        if first == second or first not in self.files or second not in self.files:
            return first == second
        if self.files[first].files.stands_alone or self.files[second].files.stands_alone:
            return False
        # Copilot's CLI takes every agent's file, which does not make their copies repeats.
        meant = (reach for reach in self.files[first].reaches if reach.condition != COPILOT_CLI.condition)
        others = [reach for reach in self.files[second].reaches if reach.condition != COPILOT_CLI.condition]
        return any(a.meets(b) for a in meant for b in others)

    def widest_first(self) -> list[NativeFile]:
        """Of two copies, the one that most readers get stays."""

        def narrowness(file: NativeFile) -> tuple[bool, bool, bool, int, int]:
            is_optional = file.when != "always"
            return file.document.private, is_optional, file.on_demand, len(file.folder), -len(file.reaches)

        return sorted(self.files.values(), key=narrowness)

    def locks_for(self, paths: Iterable[str]) -> list[str]:
        """Hermes's own writers hold these."""
        return [f"{p}.lock" for p in paths if p in self.files and self.files[p].files.syntax == "hermes"]

    def memory_folders(self) -> dict[str, tuple[NativeFile | None, list[NativeFile]]]:
        """Each Claude memory folder's index and topic files."""
        topics: dict[str, list[NativeFile]] = {}
        for file in self.files.values():
            if file.files.layout == "claude-memory":
                topics.setdefault(file.files.patterns[0], []).extend([file] if not file.files.limits else [])
        indexes = {folder: self.files.get(posixpath.join(folder, "MEMORY.md")) for folder in topics}
        return {folder: (indexes[folder], found) for folder, found in topics.items()}

    def read_together(self, first: Entry, second: Entry) -> bool:
        return first.file not in self.files or self.loaded_together(first.file, second.file)

    def is_dated(self, path: str, dates: DateReader) -> bool:
        if not (file := self.files.get(path)):
            return False
        is_a_dated_topic = file.files.syntax == "topic" and dates.within(file.document.text)
        return bool(file.front_matter.get("dated") or is_a_dated_topic or is_dated_file(path))

    def needs_review(self, path: str, listed: bool) -> bool:
        """An agent's own files change unasked only where the policy says so, and its instructions never."""
        return path in self.files and (not listed or self.files[path].files.layout in INSTRUCTION_LAYOUTS)

    def sizes(self, memory: Memory, policy: Policy, budget: Budget) -> list[Size]:
        # Under a limit that all the files share, the last one's total is the one that counts.
        named = {
            load.name if load.limit.shared_by == "all" else f"{load.name}:{load.file.path}": load
            for load in self.loads
        }
        sizes, cap = [], NO_CAP if budget.max_startup_tokens is None else budget.max_startup_tokens
        for agent, sent in self.start_up.items():
            tokens, largest = estimate_tokens(sum(sent.values())), max(sent, key=sent.__getitem__)
            sizes.append(Size(STARTUP_TOKENS + agent, tokens, cap, largest.path, "tokens"))
        for name, load in named.items():
            sizes.append(Size(name, load.total, load.amount, load.file.path, load.limit.unit))
        return sizes
