"""What a project's settings for its agents change about loading. They may be a stranger's."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from hygiene.errors import InputError
from hygiene.files.source import Source, WorkTree
from hygiene.globs import matching

_CLAUDE = (".claude/settings.json", ".claude/settings.local.json")
_HERMES_LIMITS = {"memory_char_limit": "hermes_memory_size", "user_char_limit": "hermes_user_size"}


@dataclass
class AgentSettings:
    limits: dict[str, int] = field(default_factory=dict)
    codex_names: list[str] = field(default_factory=list)
    gemini_names: list[str] = field(default_factory=list)
    claude_memory: list[str] = field(default_factory=list)
    """The auto memory's folder, where it has been moved into the project."""
    claude_excludes: list[str] = field(default_factory=list)
    foreign_skills: list[str] = field(default_factory=list)
    """A lock file lists them, so they come from elsewhere and are not about this project."""
    notices: list[str] = field(default_factory=list)

    def claude_skips(self, path: str) -> bool:
        return bool(matching(["/" + path], self.claude_excludes))


def _parsed(source: Source, path: str, notices: list[str]) -> dict[str, object]:
    try:
        text = (source.read(path) or b"").decode("utf-8-sig")
        if not text.strip():
            return {}
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        values = json.loads(text)
        return values if isinstance(values, dict) else {}
    except (ValueError, RecursionError, InputError):
        notices.append(f"Not looked at: {path}, which does not parse. Its agent's defaults are assumed.")
        return {}


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value])[:50] if isinstance(item, str)]


def _file_names(value: object) -> list[str]:
    """A text file inside the project, so that no setting makes memory of code or keys."""
    pattern = r"(?i)(?:(?!\.git/)\.?\w[\w.-]{0,100}/){0,3}[\w.-]{1,100}\.(?:md|txt)"
    return [name for name in _strings(value) if re.fullmatch(pattern, name)]


def _inside(source: Source, folder: object) -> list[str]:
    """Claude Code ignores a relative path."""
    if not (isinstance(source, WorkTree) and isinstance(folder, str) and folder.startswith(("/", "~/"))):
        return []
    real = source.real(str(Path(folder).expanduser()))
    return [real] if real and not Path(real).is_absolute() else []


def read_agent_settings(source: Source) -> AgentSettings:
    settings = AgentSettings()
    codex = _parsed(source, ".codex/config.toml", settings.notices)
    if type(most := codex.get("project_doc_max_bytes")) is int and most > 0:
        settings.limits["codex_chain_bytes"] = most
    settings.codex_names = _file_names(codex.get("project_doc_fallback_filenames"))
    gemini = _parsed(source, ".gemini/settings.json", settings.notices)
    context = gemini.get("context")
    named = context.get("fileName") if isinstance(context, dict) else None
    settings.gemini_names = _file_names(named or gemini.get("contextFileName"))
    for claude in (_parsed(source, path, settings.notices) for path in _CLAUDE):
        settings.claude_excludes += _strings(claude.get("claudeMdExcludes"))
        if "autoMemoryDirectory" in claude:
            settings.claude_memory = _inside(source, claude["autoMemoryDirectory"])
    if isinstance(locked := _parsed(source, "skills-lock.json", settings.notices).get("skills"), dict):
        local = (
            name for name, how in locked.items() if isinstance(how, dict) and how.get("sourceType") == "local"
        )
        settings.foreign_skills = sorted(locked.keys() - set(local))
    if source.kind("memories") == "folder":
        text = (source.read("config.yaml") or b"").decode("utf-8", "replace")
        for key, amount in re.findall(r"(?m)^ +((?:memory|user)_char_limit): *([1-9]\d{0,8})\b", text):
            settings.limits[_HERMES_LIMITS[key]] = int(amount)
    return settings
