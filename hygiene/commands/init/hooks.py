"""Adds `hygiene hook` to the settings of Claude Code, Codex and Gemini CLI, once."""

import json
from collections.abc import Sequence

from hygiene.bundled import bundled
from hygiene.project import Project
from hygiene.store.lock import save

OFFER = "Optional: with `hygiene init --hook`, agents hear at start-up which lines are false."
SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


def _events(tool: str) -> dict[str, list[object]]:
    """The plugin has the same."""
    events = json.loads(bundled("schedules", "claude", "settings.json").read_text("utf-8"))["hooks"]
    if tool == "claude":
        return dict(events)
    hook = {"type": "command", "command": events["Stop"][0]["hooks"][0]["command"]}
    return {
        name: [{"hooks": [hook]}] for name in ("SessionStart", "AfterAgent" if tool == "gemini" else "Stop")
    }


def has_hook(project: Project, tool: str) -> bool:
    files = [SETTINGS[tool], *[".claude/settings.local.json"] * (tool == "claude")]
    return any(b"hygiene hook" in (project.source.read(path) or b"") for path in files)


def tools_with_hooks(project: Project, tools: Sequence[str]) -> list[str]:
    uses_gemini = any(project.source.kind(path) != "missing" for path in (".gemini", "GEMINI.md"))
    return [tool for tool in SETTINGS if tool in tools or (tool == "gemini" and uses_gemini)] or ["claude"]


def install_hook(project: Project, tool: str) -> str:
    """Returns what is left for the user to do. All else in the file stays."""
    path, events = SETTINGS[tool], _events(tool)
    try:
        settings = json.loads(project.source.read(path) or b"{}")
        hooks = settings.setdefault("hooks", {})
        for name, entries in events.items():
            hooks.setdefault(name, []).extend(entry for entry in entries if entry not in hooks[name])
    except (ValueError, AttributeError, TypeError):
        return f"{path} is not plain JSON, so it is kept. Add this to its `hooks`:\n{json.dumps(events)}"
    save(project, path, json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
    return ""
