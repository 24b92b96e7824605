"""Finds the files that agents keep, without configuration, and who loads each of them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hygiene.config import agents
from hygiene.config.agent_settings import AgentSettings
from hygiene.config.agents import SKILLS, Files, When
from hygiene.files.source import WorkTree
from hygiene.globs import matching
from hygiene.layouts.native.files import front_matter_fields, imports_in, is_prose, pages_to_read
from hygiene.layouts.native.finder import Finder, folder_of
from hygiene.layouts.reach import Reach
from hygiene.markdown.patterns import regex

_SPILLED_INDEX = regex(r"MEMORY-more(?:-\d+)?\.md")
_SKILL = regex(r".*?/skills/[^/]++")
_NO_RULE = regex(
    r"(?i)(?:^|/)(?:readme|index|rule|changelog|claude|agents|_[^/]*|(?>[^/]*?template)[^/]*)\.mdc?$"
)


class Found(NamedTuple):
    path: str
    files: Files
    reach: Reach


class Discovery:
    def __init__(self, finder: Finder, settings: AgentSettings) -> None:
        self.finder, self.settings = finder, settings
        self.workspace, self.source = finder.workspace, finder.source
        self.too_deep: dict[str, Reach] = {}
        """Imports past the last hop that their agent follows."""

    def _reach(self, path: str, files: Files, nested: bool) -> Reach:
        when, where = files.when, folder_of(path) if nested else ""
        if files.switches:
            fields = front_matter_fields(self.workspace.document(path))
            matching = (to for key, value, to in files.switches if re.fullmatch(value, fields.get(key, "")))
            when = next(matching, when)
        # A rule for some paths only is like a folder of its own.
        where = path if when == "scope" else where
        when = "scope" if when == "always" and where else when
        return Reach(files.reader, when, where, files.condition, self.workspace.is_private_name(path))

    def _listed(self, *rows: Files) -> list[Found]:
        patterns = ((files, pattern) for files in rows for pattern in files.patterns)
        named = [(path, files, each) for files, each in patterns for path in self.finder.instructions(each)]
        readable = set(self.finder.readable([path for path, _, _ in named]))
        return [
            Found(path, files, self._reach(path, files, each.startswith("**/")))
            for path, files, each in named
            if path in readable and not path.startswith(files.but)
        ]

    def _text(self, path: str) -> str:
        return self.workspace.document(path).text if self.finder.readable(self.finder.matching(path)) else ""

    def _claude_folders(self, root_is_one: bool) -> Iterator[Found]:
        external = self.source.external if isinstance(self.source, WorkTree) else ()
        loaded = [*([""] if root_is_one else []), *external, *self.settings.claude_memory]
        folders = list(loaded)
        for pattern in agents.CLAUDE_FOLDERS:
            parent, name = posixpath.split(pattern)
            folders += [f"{parent}/{child}" for child in matching(self.source.names(parent), name)]
        for folder in dict.fromkeys(folders):
            # A subagent's folder is its own world; the main memory is loaded beside CLAUDE.md.
            agent = folder if ".claude/agent-memory" in folder else "claude"
            topics = Files("claude-memory", (folder,), "other", "topic", agent=agent, when="on demand")
            spilled = replace(topics, tier="durable", syntax="index")
            index = replace(spilled, limits=agents.CLAUDE_INDEX_LIMITS)
            if folder in loaded or agent != "claude":
                index = replace(index, when="always", condition="auto memory is on")
            paths = self.workspace.markdown_in(folder, deep=True)
            paths = self.finder.readable([path for path in paths if not self.finder.excludes(path)])
            # Without its index, every topic would look like an orphan.
            if posixpath.join(folder, "MEMORY.md") in self.finder.damaged:
                continue
            for path in paths:
                inside = path.removeprefix(folder).lstrip("/")
                if "/." not in f"/{inside}":
                    files = spilled if _SPILLED_INDEX.fullmatch(inside) else topics
                    if inside == "MEMORY.md":
                        files = index
                    yield Found(path, files, self._reach(path, files, nested=False))

    def _claude(self) -> list[Found]:
        own = self._listed(agents.CLAUDE_INSTRUCTIONS)
        filled = {reach.where for path, _, reach in own if self._text(path).strip()}
        fallbacks = [
            f for f in self._listed(agents.CLAUDE_FALLBACK) if filled.isdisjoint({"", f.reach.where})
        ]
        found = []
        for path, files, reach in (*own, *self._listed(agents.CLAUDE_RULES), *fallbacks):
            when: When = "never" if self.settings.claude_skips(path) else reach.when
            found.append(Found(path, files, reach._replace(when=when)))
        return found

    def _codex(self) -> list[Found]:
        """The first name that a folder has, even where that file is empty."""
        names = (*agents.CODEX.patterns, *(f"**/{name}" for name in self.settings.codex_names))
        by_folder: dict[str, Found] = {}
        for found in self._listed(replace(agents.CODEX, patterns=names)):
            by_folder.setdefault(found.reach.where, found)
        return [by_folder[folder] for folder in sorted(by_folder)]

    def _gemini(self) -> list[Found]:
        names = tuple(name if "/" in name else f"**/{name}" for name in self.settings.gemini_names)
        return self._listed(replace(agents.GEMINI, patterns=names or agents.GEMINI.patterns))

    def _memory_bank(self) -> list[Found]:
        signs = {"cline": (".clinerules",), "roo": (".roo", ".roomodes", ".roorules")}
        readers = [agent for agent, paths in signs.items() if any(map(self.workspace.exists, paths))]
        return self._listed(
            *(replace(row, agent=a) for a in readers or ["cline"] for row in agents.MEMORY_BANK)
        )

    def _may_import(self, path: str) -> bool:
        return not self.finder.excludes(path) and (not is_prose(path) or bool(self.finder.readable([path])))

    def _skills(self) -> list[Found]:
        """Our own skills speak of hygiene, and those from elsewhere of any project."""
        # Such a folder is often a link, and to look at it is to note one that dangles.
        for home in agents.SKILL_HOMES:
            self.finder.matching(home)
        others = {*SKILLS, *self.settings.foreign_skills}
        pages = [
            (each, match[0])
            for each in self._listed(agents.SKILL_FILES)
            if (match := _SKILL.match(each.path))
        ]
        skills = {folder for each, folder in pages if each.path == f"{folder}/SKILL.md"}
        return [
            each for each, folder in pages if folder in skills and posixpath.basename(folder) not in others
        ]

    def _in_another_case(self) -> list[Found]:
        """Only at the top, since a manual may well have a page called `claude.md`."""
        rows = []
        for proper, layout in agents.MAIN_FILES.items():
            why_not = f"On Linux an agent looks for {proper}, in those very letters. Rename it."
            names = (name for name in self.source.names("") if name.lower() == proper.lower())
            if not self.workspace.exists(proper):
                rows += [agents.misnamed(layout, name, why_not) for name in names]
        return self._listed(*rows)

    def documents(self, found: Sequence[Found]) -> list[Found]:
        """Returns the tracked pages that the start-up files tell an agent to read."""
        git, loaded = self.workspace.git, {each.path for each in found if each.reach.when == "always"}
        documents = self.workspace.documents(path for path in sorted(loaded) if is_prose(path))
        named = dict.fromkeys(path for document in documents for path in pages_to_read(document))
        tracked = [path for path in named if git and git.publishes(path) and self.source.real(path) == path]
        paths = [path for path in tracked if self.finder.matching(path)]
        return [
            Found(path, agents.DOCUMENTS, Reach("documents", "on demand"))
            for path in self.finder.readable(paths)
        ]

    def _imported(self, agent: str, roots: list[Found]) -> Iterator[Found]:
        files = Files("claude-instructions" if agent == "claude" else agent, (), agent=agent)
        hop: dict[tuple[str, Reach], None] = {}
        for path, _, reach in (root for root in roots if root.reach.when != "never"):
            if reach.where == path:  # Claude Code sends what a rule imports, whatever the rule's paths.
                reach = reach._replace(when="scope" if folder_of(path) else "always", where=folder_of(path))
            hop[path, reach] = None
        seen = set(hop)
        for left in range(agents.AGENTS[agent].import_hops, -1, -1):
            named = (
                (path, reach._replace(private=reach.private or self.workspace.is_private_name(importer)))
                for importer, reach in hop
                if is_prose(importer) or left == agents.AGENTS[agent].import_hops
                for _, path in imports_in(self.workspace.document(importer), agent)
            )
            files_named = (pair for pair in named if pair not in seen and self.source.kind(pair[0]) == "file")
            hop = dict.fromkeys(pair for pair in files_named if self._may_import(pair[0]))
            seen.update(hop)
            if left:
                yield from (Found(path, files, reach) for path, reach in hop)
        self.too_deep |= dict(hop.keys())

    def _is_hermes_folder(self) -> bool:
        exists, text = self.workspace.exists, self._text("MEMORY.md")
        if "\n§\n" in text or exists("MEMORY.md.lock") or "\n§\n" in self._text("USER.md"):
            return True
        # One entry has no separator. An index would have a link.
        return "](" not in text and self.workspace.markdown_in("") == ["MEMORY.md", "USER.md"]

    def _is_openclaw_workspace(self) -> bool:
        """Its limits are errors, and many projects keep a MEMORY.md that no OpenClaw ever reads."""
        exists = self.workspace.exists
        if any(map(exists, ("memories/MEMORY.md", "memories/USER.md", "memory/continuity.md"))):
            return False
        if any(map(exists, ("SOUL.md", "HEARTBEAT.md", ".openclaw", agents.OPENCLAW_DIGESTS))):
            return True
        return bool(self.finder.matching(agents.DATED_LOGS)) or "memory/YYYY-MM-DD" in self._text("AGENTS.md")

    def files(self, *, root_is_memory_folder: bool, tiered: bool) -> list[Found]:
        """A file may come more than once, for each agent that loads it. The first says how it is read."""
        if root_is_memory_folder and self._is_hermes_folder():
            return self._listed(
                *(replace(f, patterns=(posixpath.basename(f.patterns[0]),)) for f in agents.HERMES)
            )
        found = list(self._claude_folders(root_is_memory_folder))
        if root_is_memory_folder:
            return found
        own = self._listed(*agents.OPENCLAW if self._is_openclaw_workspace() else [agents.PLAIN_MEMORY_FILE])
        # Beside a tiered file, MEMORY.md is a page about the memory.
        found += [each for each in own if not (tiered and each.path == "MEMORY.md")]
        claude, gemini = self._claude(), self._gemini()
        found += [*claude, *self._codex(), *self._listed(agents.AGENTS_MD), *self._memory_bank(), *gemini]
        found += [*self._listed(*agents.OTHERS, *agents.SPILLED), *self._listed(agents.HERMES_CONTEXT)[:1]]
        if any(each.files.layout == "copilot" for each in found):
            found += self._listed(agents.COPILOT_CLI)
        found += [*self._listed(agents.AGENT_MD, agents.PROMPTS), *self._skills()]
        found += [*self._imported("claude", claude), *self._imported("gemini", gemini)]
        taken = {each.path for each in found}
        found += [each for each in self._in_another_case() if each.path not in taken]
        return found + [
            f for f in self._listed(*agents.MISNAMED) if f.path not in taken and not _NO_RULE.search(f.path)
        ]
