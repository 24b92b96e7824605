"""What `init` adds to other programs' files: git's merge rules, and a start-up hook for Claude Code."""

import json

from hygiene.bundled import bundled
from hygiene.errors import InputError
from hygiene.git.merge import merge_rule, set_driver
from hygiene.loop.sync import driver_rules
from hygiene.project import Project
from hygiene.store.lock import save, update

SETTINGS = ".claude/settings.json"
HOOK_OFFER = (
    "Optional: `hygiene init --hook` has Claude Code run `hygiene status --brief --quiet` at start-up. "
    "It is silent unless something waits or is overdue."
)
ATTRIBUTES = ".gitattributes"
DRIVER_OFFER = "Optional: `hygiene init --merge-driver` has git merge the memory entry by entry. Each clone runs it once."


def has_hook(project: Project) -> bool:
    files = (SETTINGS, ".claude/settings.local.json")
    return any(b"hygiene status" in (project.source.read(path) or b"") for path in files)


def install_hook(project: Project) -> tuple[bool, list[str]]:
    """Returns whether the settings file was made, and what is left for the user to do."""
    if has_hook(project):
        return False, []
    text = bundled("schedules", "claude", "settings.json").read_text("utf-8")
    if project.source.kind(SETTINGS) == "missing":
        save(project, SETTINGS, text)
        return True, []
    (entry,) = json.loads(text)["hooks"]["SessionStart"]
    return False, [f"{SETTINGS} exists. Add this to its list `hooks.SessionStart`:\n{json.dumps(entry)}"]


def add_attributes(project: Project, merged_by: dict[str, str]) -> bool:
    """For each path that has no merge rule yet. Returns whether the file was changed."""
    git, real = project.git, project.source.real(ATTRIBUTES)
    if not git or real != ATTRIBUTES:
        return False
    has_a_rule = git.attribute("merge", merged_by)
    lines = "".join(merge_rule(path, how) for path, how in merged_by.items() if path not in has_a_rule)
    if lines:
        update(project, ATTRIBUTES, lambda old: _with_lines(old, lines))
    return bool(lines)


def _with_lines(old: bytes, lines: str) -> bytes:
    eol = b"\r\n" if b"\r\n" in old else b"\n"
    return old + eol * bool(old and not old.endswith(b"\n")) + lines.encode().replace(b"\n", eol)


def install_driver(project: Project) -> bool:
    if not project.git:
        raise InputError(f"--merge-driver needs git, and {project.no_git}")
    set_driver(project.root)
    return add_attributes(project, driver_rules(project))
