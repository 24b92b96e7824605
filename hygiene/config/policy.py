"""The policy file, `memory-hygiene.yaml`."""

import difflib
import os
import posixpath
import re
from collections.abc import Callable
from datetime import UTC, timedelta, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from hygiene.bundled import bundled
from hygiene.config import cron
from hygiene.config.agents import LIMITS
from hygiene.errors import InputError
from hygiene.files.locations import in_git_folder
from hygiene.files.source import WorkTree
from hygiene.files.workspace import Workspace
from hygiene.globs import matching
from hygiene.markdown.dates import Lifetime, WorkingDays, parse_duration, parse_working_days
from hygiene.markdown.document import Document, known_encoding
from hygiene.markdown.words import excerpt

_MOST_EXTENDED = 5


def _duration(value: object) -> object:
    if isinstance(value, timedelta):
        return value
    if not (span := parse_duration(str(value))):
        raise ValueError("write a duration above zero with its unit, such as 48h, 3d or 2w")
    return span


def _lifetime(value: object) -> object:
    if isinstance(value, timedelta | WorkingDays):
        return value
    if not (span := parse_working_days(str(value)) or parse_duration(str(value))):
        raise ValueError("write a duration above zero with its unit, such as 48h, 3d, 2w or 2 working days")
    return span


def _inside_project(path: str) -> str:
    path = posixpath.normpath(path.replace("\\", "/"))
    if path.startswith(("/", "~")) or path.split("/")[0] == ".." or in_git_folder(path) or ":" in path:
        raise ValueError("the path must lie inside the project, and outside .git")
    return path


def _known_zone(name: str) -> str:
    try:
        return "UTC" if name.upper() == "UTC" else ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("write a time zone's name, such as UTC or Europe/Berlin") from None


def _known_version(version: int) -> int:
    if version > 1:
        raise ValueError("the policy was written for a newer memory-hygiene, so upgrade this one")
    return version


def _known_limit(name: str) -> str:
    if name not in LIMITS:
        raise ValueError(unknown_key(name, list(LIMITS)).rstrip("."))
    return name


_one_or_many = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_any_case = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Cron = Annotated[str, AfterValidator(cron.validate)]
ProjectPath = Annotated[str, AfterValidator(_inside_project)]
Names = Annotated[list[str], _one_or_many]
Automatable = Annotated[Literal["compact", "evict", "condense", "reindex"], _any_case]
Days = Annotated[int, Field(ge=0, le=36500)]
Cap = Annotated[int, Field(ge=1)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Schedule(_Settings):
    light: Cron = "17 4 * * *"
    full: Cron = "47 4 * * 1"
    timezone: Annotated[str, AfterValidator(_known_zone)] = "UTC"


class MappedFile(_Settings):
    """Any Markdown file, or one section of it, read as a tier."""

    path: ProjectPath
    tier: Annotated[Literal["scratch", "episodic", "durable"], _any_case]
    section: str | None = None
    ttl: Duration | None = None
    max_tokens: Cap | None = None


class Override(_Settings):
    """Turns a finding off, or gives it another severity. A later one wins."""

    code: str
    severity: Annotated[Literal["off", "warning", "error"], _any_case]
    paths: Names = []
    """Default: everywhere."""


def _matches(path: str, patterns: list[str]) -> bool:
    plain = [pattern.removeprefix("./").rstrip("/") for pattern in patterns]
    at_any_depth = [pattern.replace("**/", "") for pattern in plain]
    return any(path.startswith(folder + "/") for folder in plain) or bool(
        matching([path], plain + at_any_depth)
    )


class Policy(_Settings):
    version: Annotated[int, Field(ge=1), AfterValidator(_known_version)] = 1
    extends: str = ""
    """A preset or a shared policy, whose keys this one overrides."""
    phase: Annotated[int, Field(ge=1, le=3)] = 2
    """The phase after the report-only days."""
    report_only_days: Days = 7
    """Counted from the first run."""
    scratch_ttl: Annotated[Lifetime, BeforeValidator(_lifetime)] = timedelta(hours=48)
    """How long a scratch note lives, in `m`, `h`, `d`, `w` or `working days` (`wd`)."""
    durable_review_days: Days = 90
    """When a fact's `as_of` is due for review."""
    auto_apply: Annotated[list[Automatable], _one_or_many] = []
    """Which of `compact`, `evict`, `condense` and `reindex` need no approval."""
    human_tags: Names = ["security", "compliance"]
    """Only a person may remove or reword an entry with one of these."""
    max_score_drop: Annotated[int, Field(ge=0, le=100)] = 10
    """A larger fall of the score is an error."""
    paused: bool = False
    log_idle_passes: bool = True
    """Whether a light pass that changes nothing leaves a row, and so a commit."""
    runner: Annotated[Literal["local", "ci"], _any_case] = "local"
    """With `ci`, a run outside CI only reports."""
    branches: Annotated[Literal["default", "any"], _any_case] = "default"
    """With `any`, a run also applies off the default branch."""
    files_dir: ProjectPath = "."
    """The folder for the proposals, the run log and the archive."""
    encoding: Annotated[str, AfterValidator(known_encoding)] = ""
    """Of memory files that are not Unicode, such as `cp1251`."""
    owners: dict[str, Names] = {}
    """Who may decide for each owner."""
    schedule: Schedule = Field(default_factory=Schedule.model_construct)
    """When passes are due, in cron's syntax. Dates in the memory are read in its time zone."""
    include: list[MappedFile] = []
    """Other files or sections to read as a tier."""
    exclude: Names = []
    """Paths or patterns that are not memory, other than `MEMORY-STATE.md`."""
    limits: dict[Annotated[str, AfterValidator(_known_limit)], Cap] = {}
    """Your agent's own load limits."""
    findings: list[Override] = []
    """Turns a code off, or changes its severity."""

    def excludes(self, path: str) -> bool:
        return _matches(path, self.exclude)

    def severity_of(self, code: str, path: str) -> Literal["off", "warning", "error"] | None:
        fitting = (
            o for o in reversed(self.findings) if o.code == code and (not o.paths or _matches(path, o.paths))
        )
        return next((override.severity for override in fitting), None)

    @property
    def zone(self) -> tzinfo:
        return UTC if self.schedule.timezone == "UTC" else ZoneInfo(self.schedule.timezone)


def unknown_key(key: str, known: list[str]) -> str:
    nearest = difflib.get_close_matches(key, known, 1, 0)
    return f"unknown key `{key}`. The nearest valid key is `{nearest[0]}`."


def _explain(where: tuple[str | int, ...], kind: str, message: str, given: object) -> str:
    if kind == "extra_forbidden":
        nested: dict[object, type[BaseModel]] = {
            "schedule": Schedule,
            "include": MappedFile,
            "findings": Override,
        }
        return unknown_key(str(where[-1]), list(nested.get(where[0], Policy).model_fields))
    name = ".".join(part for part in where if isinstance(part, str) and part != "[key]")
    value = f" cannot be `{given}`" if isinstance(given, str) else ""
    cause = message.removeprefix("Value error, ").replace("Input should", "it should")
    return f"`{name}`{value}: {cause}."


def _checked(document: Document) -> tuple[Policy, dict[str, Any]]:
    """With the settings as they were given."""
    from hygiene.config.strict_yaml import parse_yaml

    # Text pasted from a web page brings no-break spaces.
    parsed = parse_yaml(document.text.replace("\xa0", " "), document.path)
    if parsed.value is None:
        raise InputError(
            f"{document.path}:1: the policy is empty. Set `phase` in it, or delete it and run `hygiene init`."
        )
    if not isinstance(settings := parsed.value, dict):
        raise InputError(f"{document.path}:1: a policy is a list of `key: value` lines, such as `phase: 2`.")
    # A key with nothing after it means an empty list, or else the default.
    given: dict[str, object] = {
        key: [] if value is None and key == "human_tags" else value
        for key, value in settings.items()
        if value is not None or key == "human_tags" or key not in Policy.model_fields
    }
    try:
        return Policy.model_validate(given), given
    except ValidationError as error:
        first = error.errors()[0]
        cause = _explain(first["loc"], first["type"], first["msg"], first["input"])
        raise InputError(f"{document.path}:{parsed.line_of(first['loc'])}: {cause}") from None


def read_policy(document: Document, find_shared: Callable[[str, str], Document]) -> Policy:
    """Its own keys win over those that it extends. Mappings are merged by key, and `findings` add up."""
    if not document.exists:
        return Policy.model_construct(phase=1)
    (policy, settings), seen = _checked(document), [document.path]
    while policy.extends:
        document = find_shared(document.path, policy.extends)
        if document.path in seen or len(seen) > _MOST_EXTENDED:
            raise InputError(
                f"{seen[-1]}: `extends` leads in a circle, or over {_MOST_EXTENDED} files. Remove one."
            )
        seen.append(document.path)
        policy, shared = _checked(document)
        both = settings.keys() & shared.keys()
        settings |= {key: shared[key] | settings[key] for key in both if isinstance(shared[key], dict)}
        settings |= {key: shared[key] + settings[key] for key in both & {"findings"}}
        settings = shared | settings
    return Policy.model_validate(settings) if seen[1:] else policy


def _by_name(name: str) -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "memory-hygiene")  # noqa: PTH111
    preset = bundled("policies", f"{name}.yaml")
    return preset if os.path.isfile(preset) else config / f"{name}.yaml"  # noqa: PTH113


def _in_the_repository(workspace: Workspace, path: str) -> bytes | None:
    """A project in a subfolder may reach up to the top."""
    git = workspace.git
    if not git or not path.startswith("../"):
        return workspace.source.read(path)
    return WorkTree(git.top).read(posixpath.normpath(git.prefix + path))


def shared_policy(workspace: Workspace, extending: str, name: str) -> Document:
    """A bare name is a preset, or a file in the user's own settings. A path is relative to the policy that has it."""
    if re.fullmatch(r"[\w-]{1,100}", name):
        path = str(file := _by_name(name))
        real = Path(os.path.realpath(file))
        data = WorkTree(real.parent).read(real.name)
        remedy = f"It is no preset, and {path} does not exist."
    else:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(extending), name))
        data = _in_the_repository(workspace, path) if path.endswith((".yaml", ".yml")) else None
        remedy = "Name a YAML file inside the repository, a preset, or one in ~/.config/memory-hygiene by its bare name."
    workspace.source.looked_at.add(path)
    if data is None:
        raise InputError(f"{extending}: `extends` cannot be `{excerpt(name, 200)}`. {remedy}")
    return Document.decode(path, data)
