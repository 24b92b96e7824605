"""What each agent loads, as data. Each row and limit belongs to one version of someone else's product."""

from dataclasses import dataclass, replace
from typing import Literal

from hygiene.files.source import Source

SKILLS = ("memory-hygiene", "memory-verifier", "memory-write", "memory-recall")
SKILL_FOLDERS = {
    "claude": ".claude/skills",
    "grok": ".grok/skills",
    "codex": ".agents/skills",
    "cursor": ".cursor/skills",
}
When = Literal["always", "scope", "on demand", "never"]
"""At start-up, for a folder or a pattern, one file at a time when it is wanted, or not at all."""
Syntax = Literal["markdown", "index", "topic", "log", "hermes"]


def has_skills(source: Source) -> bool:
    folders = (*SKILL_FOLDERS.values(), "skills")
    return any(source.kind(f"{folder}/{SKILLS[0]}/SKILL.md") == "file" for folder in folders)


@dataclass(frozen=True)
class Limit:
    agent: str
    amount: int
    unit: Literal["lines", "UTF-16 units", "bytes", "characters"]
    past_it: Literal["tail", "middle", "refuses", "advice"]
    """The tail is dropped, the middle is dropped, additions are refused, or nothing happens."""
    source: str
    shared_by: Literal["", "chain", "all"] = ""
    """Counted over the files from the root down to each one, or over all of the layout's files."""
    skips_comments: bool = False
    after: str = ""
    """Each file is first cut to its own limit, which is this one unless it has another."""
    kept_ends: tuple[float, float] = (1, 0)
    """The shares of the limit that come from the start and from the end of a file that is too long."""
    is_floor: bool = False
    """It grows with the model, so nothing is known to be lost unless the policy gives the amount."""


_CLAUDE, _CODEX, _OPENCLAW = "Claude Code 2.1.358", "Codex 0.177.3", "OpenClaw 2026.9.6"
_HERMES = "hermes-agent's source"


def _openclaw(amount: int, kept_ends: tuple[float, float] = (0.75, 0.25)) -> Limit:
    return Limit("OpenClaw", amount, "UTF-16 units", "middle", _OPENCLAW, kept_ends=kept_ends)


LIMITS = {
    "claude_index_lines": Limit("Claude Code", 200, "lines", "tail", _CLAUDE, skips_comments=True),
    "claude_index_size": Limit("Claude Code", 25_000, "UTF-16 units", "tail", _CLAUDE, skips_comments=True),
    "claude_md_lines": Limit("Claude Code", 200, "lines", "advice", "its docs", skips_comments=True),
    "codex_chain_bytes": Limit("Codex", 32_768, "bytes", "tail", _CODEX, "chain"),
    "cursor_rule_lines": Limit("Cursor", 500, "lines", "advice", "copies of its docs"),
    "windsurf_rule_size": Limit("Windsurf", 12_000, "characters", "tail", "its docs"),
    "openclaw_file_size": _openclaw(20_000),
    "openclaw_user_size": _openclaw(4_000),
    "openclaw_total_size": replace(_openclaw(60_000), shared_by="all", after="openclaw_file_size"),
    "hermes_memory_size": Limit("Hermes", 2_200, "characters", "refuses", _HERMES),
    "hermes_user_size": Limit("Hermes", 1_375, "characters", "refuses", _HERMES),
    "hermes_context_size": Limit(
        "Hermes", 20_000, "characters", "middle", _HERMES, kept_ends=(0.7, 0.2), is_floor=True
    ),
}
KEPT_ENDS = {("openclaw_file_size", "AGENTS.md"): (0.45, 0.15)}
"""Where one file is cut otherwise than the rest. OpenClaw fills the gap with a digest."""


@dataclass(frozen=True)
class Agent:
    name: str
    source: str
    import_hops: int = 0
    skips_comments: bool = False
    """It is sent neither front matter nor block comments."""


AGENTS = {
    "claude": Agent("Claude Code", _CLAUDE, import_hops=4, skips_comments=True),
    "codex": Agent("Codex", _CODEX),
    "gemini": Agent("Gemini CLI", "its source", import_hops=5),
    "cursor": Agent("Cursor", "copies of its docs"),
    "copilot": Agent("Copilot", "Copilot CLI 1.0.102"),
    "windsurf": Agent("Windsurf", "its docs"),
    "kiro": Agent("Kiro", "copies of its docs"),
    "junie": Agent("Junie", "its docs"),
    "cline": Agent("Cline", "its docs"),
    "roo": Agent("Roo Code", "its docs"),
    "openclaw": Agent("OpenClaw", _OPENCLAW),
    "hermes": Agent("Hermes", _HERMES),
}


@dataclass(frozen=True)
class Files:
    layout: str
    patterns: tuple[str, ...]
    """`*` matches within a name, and `**` any folders. After a leading `**/`, a file is for its own folder."""
    tier: Literal["durable", "episodic", "other"] = "durable"
    syntax: Syntax = "markdown"
    limits: tuple[str, ...] = ()
    agent: str = ""
    """Who loads them. Default: the layout."""
    when: When = "always"
    switches: tuple[tuple[str, str, When], ...] = ()
    """A front matter key, a pattern for its value, and what that makes of `when`. The first match wins."""
    condition: str = ""
    """What the loading depends on, where it does not hold for everyone."""
    why_not: str = ""
    """For files that are never loaded: the cause and the remedy."""
    but: tuple[str, ...] = ()
    """The folders that its patterns leave out."""
    stands_alone: bool = False
    """Each tells of its own task, so it neither repeats nor contradicts another file."""

    @property
    def reader(self) -> str:
        return self.agent or self.layout


_EVERY_FILE, _ANY = r"\*\*(?:/\*)?", ".+"
_BY_PATHS: tuple[tuple[str, str, When], ...] = (("paths", _EVERY_FILE, "always"), ("paths", _ANY, "scope"))

REFERENCE_LAYOUTS = ("skills", "prompts", "documents")
"""Their claims and secrets are checked, and nothing of their age, size or likeness."""
INSTRUCTION_LAYOUTS = (
    "claude-instructions",
    "codex",
    "gemini",
    "cursor",
    "copilot",
    "windsurf",
    "kiro",
    "junie",
    "cline",
    "roo",
    *REFERENCE_LAYOUTS,
)
"""What a person tells an agent, as against what an agent notes."""
CLAUDE_FOLDERS = (".claude/memory", ".claude/agent-memory/*", ".claude/agent-memory-local/*")
CLAUDE_INDEX_LIMITS = ("claude_index_lines", "claude_index_size")
DATED_LOGS = "memory/[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*.md"
OPENCLAW_DIGESTS = "memory/archived-logs.md"

CLAUDE_INSTRUCTIONS = Files(
    "claude-instructions",
    ("**/CLAUDE.md", "**/.claude/CLAUDE.md", "**/CLAUDE.local.md"),
    limits=("claude_md_lines",),
    agent="claude",
)
CLAUDE_RULES = Files("claude-instructions", ("**/.claude/rules/**/*.md",), agent="claude", switches=_BY_PATHS)
CLAUDE_FALLBACK = Files(
    "codex", ("**/AGENTS.md", "**/.claude/AGENTS.md"), agent="claude", condition="there is no CLAUDE.md"
)
CODEX = Files("codex", ("**/AGENTS.override.md", "**/AGENTS.md"), limits=("codex_chain_bytes",))
# Many more agents read it, and none of them knows Codex's override.
AGENTS_MD = Files("codex", ("**/AGENTS.md",), agent="others")
GEMINI = Files("gemini", ("**/GEMINI.md",))

_OPENCLAW_LIMITS = ("openclaw_file_size", "openclaw_total_size")
OPENCLAW_INSTRUCTIONS = ("AGENTS.md", "SOUL.md", "IDENTITY.md")
OPENCLAW = (
    Files("openclaw", OPENCLAW_INSTRUCTIONS, limits=_OPENCLAW_LIMITS),
    Files("openclaw", ("USER.md",), limits=("openclaw_user_size", "openclaw_total_size")),
    Files("openclaw", ("BOOTSTRAP.md",), limits=_OPENCLAW_LIMITS, condition="set-up is not over"),
    Files("openclaw", ("MEMORY.md",), limits=_OPENCLAW_LIMITS, condition="the session is the main one"),
    Files(
        "openclaw",
        ("TOOLS.md", "HEARTBEAT.md"),
        when="never",
        why_not=f"{_OPENCLAW} no longer loads it. Move what still matters to AGENTS.md.",
    ),
    Files("openclaw", (DATED_LOGS,), "episodic", "log", when="on demand"),
    Files("openclaw", ("memory/*.md",), "other", when="on demand"),
)
# Beside no sign of any one agent, nothing is known of how it is loaded.
PLAIN_MEMORY_FILE = Files("memory-file", ("MEMORY.md",), when="on demand")
HERMES = (
    Files("hermes", ("memories/MEMORY.md",), "durable", "hermes", ("hermes_memory_size",)),
    Files("hermes", ("memories/USER.md",), "durable", "hermes", ("hermes_user_size",)),
)
HERMES_CONTEXT = Files(
    "hermes", (".hermes.md", "HERMES.md"), limits=("hermes_context_size",), condition="it is the nearest"
)
_TOLD_TO = "its rules send it there"
_BANK_FILES = ("project[bB]rief", "productContext", "systemPatterns", "techContext", "decisionLog")
MEMORY_BANK = (
    Files(
        "memory-bank",
        ("memory-bank/progress.md", "memory-bank/activeContext.md"),
        "episodic",
        condition=_TOLD_TO,
    ),
    Files("memory-bank", tuple(f"memory-bank/{name}.md" for name in _BANK_FILES), condition=_TOLD_TO),
    Files("memory-bank", ("memory-bank/**/*.md",), condition=_TOLD_TO, stands_alone=True),
)
OTHERS = (
    *HERMES,
    Files("serena", (".serena/memories/**/*.md",), when="on demand"),
    Files(
        "cursor",
        ("**/.cursor/rules/**/*.mdc",),
        limits=("cursor_rule_lines",),
        when="on demand",
        switches=(("alwaysApply", "true", "always"), ("globs", _ANY, "scope")),
    ),
    Files("cursor", (".cursorrules",), condition="its version still reads the old file"),
    Files("copilot", (".github/copilot-instructions.md",)),
    Files(
        "copilot",
        (".github/instructions/**/*.instructions.md",),
        when="on demand",
        switches=(("applyTo", _EVERY_FILE, "always"), ("applyTo", _ANY, "scope")),
        condition="it is a Copilot that reads instructions by path",
    ),
    Files(
        "windsurf",
        (".windsurf/rules/*.md", ".devin/rules/*.md"),
        limits=("windsurf_rule_size",),
        when="on demand",
        switches=(
            ("trigger", "always_on", "always"),
            ("trigger", "manual|model_decision", "on demand"),
            ("trigger", "glob", "scope"),
            ("globs", _ANY, "scope"),
        ),
    ),
    Files("windsurf", (".windsurfrules",), condition="its version still reads the old file"),
    Files(
        "kiro",
        (".kiro/steering/*.md",),
        switches=(("inclusion", "fileMatch", "scope"), ("inclusion", "manual|auto", "on demand")),
    ),
    Files("junie", (".junie/AGENTS.md", ".junie/rules/*.md")),
    Files("junie", (".junie/guidelines.md",), condition="its version still reads the old file"),
    Files(
        "cline",
        (".clinerules", ".clinerules/**/*.md", ".clinerules/**/*.txt", ".cline/rules/**/*.md"),
        switches=_BY_PATHS,
        but=(".clinerules/workflows/", ".clinerules/hooks/", ".clinerules/skills/"),
    ),
    Files("cline", (".clinerules/workflows/*.md",), when="on demand"),
    Files("roo", (".roo/rules/**/*.md", ".roo/rules/**/*.txt")),
    Files("roo", (".roo/rules-*/**/*.md", ".roo/rules-*/**/*.txt"), when="scope"),
    Files("roo", (".roorules",), condition="there is no .roo/rules"),
)
COPILOT_CLI = Files(
    "copilot", ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/rules/**/*.md"), switches=_BY_PATHS,
    condition="it is Copilot's CLI",
)  # fmt: skip
"""It is sent other agents' files too. They count only in a project that has instructions for Copilot."""
SPILLED = (
    Files("codex", ("**/AGENTS-more*.md",), when="on demand"),
    Files("claude-instructions", ("**/CLAUDE-more*.md",), agent="claude", when="on demand"),
    Files("gemini", ("**/GEMINI-more*.md",), when="on demand"),
)
"""What `spill` has moved out is still checked."""
SKILL_HOMES = (*SKILL_FOLDERS.values(), ".codex/skills", ".github/skills")
SKILL_FILES = Files(
    "skills",
    tuple(f"{'**/' * folder.startswith('.claude')}{folder}/*/**/*.md" for folder in SKILL_HOMES),
    when="on demand",
)
PROMPTS = Files(
    "prompts",
    (
        *(
            f"{folder}/{kind}/**/*.md"
            for folder in (".claude", ".cursor", ".gemini", ".opencode")
            for kind in ("agents", "commands")
        ),
        ".github/agents/*.md",
        ".github/chatmodes/*.md",
        ".github/prompts/*.md",
        ".codex/prompts/*.md",
        ".roo/commands/*.md",
        ".windsurf/workflows/*.md",
    ),
    when="on demand",
)
"""Subagents and slash commands."""
AGENT_MD = Files("codex", ("AGENT.md",), agent="others", condition="it reads that older name")
DOCUMENTS = Files("documents", ("**/*.md",), when="on demand")
"""The pages that a start-up file tells its agent to read."""
MAIN_FILES = {"AGENTS.md": "codex", "CLAUDE.md": "claude-instructions", "GEMINI.md": "gemini"}
SCOPE_KEYS = ("paths", "globs", "applyTo")
"""Each agent scopes a rule by one of these, and ignores the others."""


def misnamed(layout: str, pattern: str, why_not: str) -> Files:
    return Files(layout, (pattern,), when="never", why_not=why_not)


MISNAMED = (
    misnamed("cursor", "**/.cursor/rules/**/*.md", "Cursor reads only `.mdc` files there. Rename it."),
    misnamed(
        "claude-instructions",
        "**/.claude/rules/**/*.mdc",
        "Claude Code reads only `.md` files there. Rename it.",
    ),
    misnamed(
        "copilot", ".github/instructions/**/*.md", "Copilot reads only `*.instructions.md` there. Rename it."
    ),
    misnamed(
        "gemini",
        ".gemini/GEMINI.md",
        "Gemini CLI reads that name only in the home folder. Move it to the project's root.",
    ),
)
"""These hold only for a file that no row above has taken."""
