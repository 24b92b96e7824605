"""Schedules for this machine. Each asks hourly what is due, so a laptop that slept catches up."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from hygiene.bundled import INSTALLED_IN
from hygiene.config.agents import SKILL_FOLDERS, SKILLS
from hygiene.config.cron import next_firing
from hygiene.errors import InputError
from hygiene.files.locations import LOCAL
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import digest, printable
from hygiene.project import Project
from hygiene.records.schedule import slug
from hygiene.schedule.templates import Schedule, render

# They hold this machine's paths, so they stay out of git.
FOLDER = LOCAL + "schedules/"
_AGENTS = {"claude": "Claude Code", "grok": "Grok", "codex": "Codex", "cursor": "Cursor"}
_WITH_LOOP = ("claude", "grok")
_SETTING = regex(
    r"HYGIENE_(?!AGENT$)\w+|CODEX_HOME|XDG_(?:CONFIG|STATE)_HOME|CLAUDE_CONFIG_DIR|CLAUDE_CODE_PROJECT_DIR_NAME|GNUPGHOME|SSL_CERT_(?:FILE|DIR)"
    r"|GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|SSH(?:_COMMAND)?|SSL_CA\w+|(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL))"
    r"|(?i:(?:https?|all|no)_proxy)"
)
_LOGIN_IN_A_URL = regex(r"://[^/\s]*@|^[^/\s:]*+:[^/\s]*@")
# Debian's cron refuses a longer command.
_LONGEST_CRON_COMMAND = 990
_TOO_LONG = "This line is too long for some crons. With --write, it calls a script instead."
_UNWRITABLE = regex(r"[\x00-\x1f\x7f\ud800-\udfff]")


def _name(project: Project) -> str:
    """All private projects share one schedule, which replaces itself."""
    if project.locations.is_private:
        return "memory-hygiene-all-private"
    return "-".join(filter(None, ["memory-hygiene", slug(project.root.name), digest(str(project.root))[:6]]))


def _is_secret(name: str, value: str) -> bool:
    return name.endswith(("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")) or bool(
        _LOGIN_IN_A_URL.search(value) or find_secrets(f"{name}={value}")
    )


def _settings() -> dict[str, str]:
    return {name: value for name, value in sorted(os.environ.items()) if value and _SETTING.fullmatch(name)}


def secrets_left_out() -> list[str]:
    return [name for name, value in _settings().items() if _is_secret(name, value)]


def _environment() -> dict[str, str]:
    """A scheduler starts with next to none, and must still find git's hooks, filters and helpers."""
    # A relative folder would be looked for wherever the scheduler happens to start.
    folders = [
        folder for folder in os.get_exec_path() if Path(folder).is_absolute() and Path(folder).is_dir()
    ]
    environment = {"PATH": ":".join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))}
    environment |= {name: value for name, value in _settings().items() if not _is_secret(name, value)}
    search_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    if any(Path(entry).resolve() == INSTALLED_IN for entry in search_path):
        environment["PYTHONPATH"] = str(INSTALLED_IN)
    return environment


def _files(
    project: Project, flags: Sequence[str], script: Sequence[str] = (), **templates: str
) -> dict[str, str]:
    """`templates` names a template for each file suffix. A `script` stands for the command and its environment."""
    # -P keeps a folder named `hygiene` in the scheduler's working directory from being imported.
    command = [sys.executable, "-P", "-m", "hygiene", "run", "--due", "--quiet", *flags]
    command += ["--all-private"] if project.locations.is_private else ["--root", str(project.root)]
    if odd := next((word for word in (*command, *_environment().values()) if _UNWRITABLE.search(word)), None):
        raise InputError(f"{odd!a}: a schedule cannot hold a path with this character. Rename the folder.")
    name = _name(project)
    firing = next_firing(project.policy.schedule.light, project.now, project.policy.zone)
    values = {
        "name": name,
        "command": script or command,
        "environment": {} if script else _environment(),
        "minute": firing.astimezone().minute,
        "log": str(Path.home() / "Library/Logs" / f"{name}.log"),
    }
    return {f"{FOLDER}{name}.{suffix}": render(template, **values) for suffix, template in templates.items()}


def _quoted(project: Project, files: dict[str, str]) -> str:
    return shlex.join(project.writable_tree().on_disk(path) for path in files)


def cron(project: Project, flags: Sequence[str], *, is_written: bool) -> Schedule:
    files = _files(project, flags, cron="cron/crontab")
    line = dict(files)
    is_too_long = len(next(iter(files.values())).encode()) > _LONGEST_CRON_COMMAND
    if is_too_long and is_written:
        script = _files(project, flags, sh="cron/script")
        line = _files(
            project, flags, ["/bin/sh", *map(project.writable_tree().on_disk, script)], cron="cron/crontab"
        )
        files = line | script
    # The line ends in its name, so installing twice replaces it.
    others = f"crontab -l 2>/dev/null | grep -vF {_name(project)}"
    note = (
        "It prints, and so cron mails, only a new false line, a failure, a drop in the score, a pass that stands by, "
        "and the verdict on week one."
    )
    return Schedule(
        files,
        f"({others}; cat {_quoted(project, line)}) | crontab -",
        [note, *[_TOO_LONG] * (is_too_long and not is_written)],
    )


def systemd(project: Project, flags: Sequence[str]) -> Schedule:
    files = _files(project, flags, service="systemd/service", timer="systemd/timer")
    steps = [
        "mkdir -p ~/.config/systemd/user",
        f"cp {_quoted(project, files)} ~/.config/systemd/user/",
        "systemctl --user daemon-reload",
        f"systemctl --user enable --now {_name(project)}.timer",
    ]
    note = "A user's timers stop at logout. On a server, `loginctl enable-linger` keeps them going."
    return Schedule(files, " && ".join(steps), [note])


def launchd(project: Project, flags: Sequence[str]) -> Schedule:
    files = _files(project, flags, plist="launchd/agent.plist")
    steps = [
        "mkdir -p ~/Library/LaunchAgents",
        f"cp {_quoted(project, files)} ~/Library/LaunchAgents/",
        f'launchctl bootstrap "gui/$(id -u)" ~/Library/LaunchAgents/{_name(project)}.plist',
    ]
    return Schedule(files, " && ".join(steps), [f"Failures go to ~/Library/Logs/{_name(project)}.log."])


def loop(project: Project, tools: Sequence[str], flags: Sequence[str] = ()) -> Schedule:
    agents = [(_AGENTS[tool], tool in _WITH_LOOP) for tool in tools or _AGENTS]
    command = shlex.join(
        ["hygiene", "run", "--due", "--brief", *flags, "--root", printable(str(project.root))]
    )
    files = {tool: f"{SKILL_FOLDERS[tool]}/{SKILLS[0]}/SKILL.md" for tool in tools or _AGENTS}
    missing = [f"--tool {tool}" for tool, path in files.items() if not project.workspace.exists(path)]
    notes = []
    if tools and missing:
        notes.append(f"The skills are missing. Install them with `hygiene init {' '.join(missing)}`.")
    elif len(missing) == len(_AGENTS):
        notes.append("The skills are missing. Install them with `hygiene init --tool NAME`.")
    return Schedule(
        {f"{FOLDER}loop.txt": render("loop/prompts", agents=agents, command=command)}, notes=notes
    )
