"""Renews the skills and the workflow file where they are still as some release wrote them."""

import hashlib
import re
from collections.abc import Iterator
from zoneinfo import ZoneInfo

import yaml

from hygiene.bundled import bundled
from hygiene.config.agents import SKILL_FOLDERS, SKILLS
from hygiene.config.cron import next_firing, validate
from hygiene.project import Project
from hygiene.records.schedule import workflow_file
from hygiene.schedule.github.definition import workflow
from hygiene.schedule.github.source import origin_of_this_copy
from hygiene.store.lock import save

_NAMES_THE_PROJECT = r"(?:name| *(?:branches|group|working-directory)): .*"


def checksum(text: str) -> str:
    """A checkout may have changed the line ends."""
    return hashlib.sha256("\n".join(text.splitlines()).encode()).hexdigest()[:16]


def was_released(text: str) -> bool:
    return checksum(text) in bundled("schedules", "released.txt").read_text("utf-8").split()


def tools_with_skills(project: Project) -> list[str]:
    paths = {tool: [f"{folder}/{skill}" for skill in SKILLS] for tool, folder in SKILL_FOLDERS.items()}
    return [tool for tool in paths if any(map(project.workspace.exists, paths[tool]))]


def renew_skills(project: Project) -> Iterator[tuple[str, bool]]:
    """Each that differs from today's, with whether it was renewed."""
    for folder in SKILL_FOLDERS.values():
        for skill in SKILLS:
            path = f"{folder}/{skill}/SKILL.md"
            new = bundled("schedules", "skills", skill, "SKILL.md").read_text("utf-8")
            old = (project.source.read(path) or b"").decode("utf-8", "replace")
            if old and checksum(old) != checksum(new):
                if was_released(old):
                    save(project, path, new)
                yield path, was_released(old)


def skeleton(text: str) -> str:
    """Less the lines that depend on the project."""
    varies = rf"(?m)^(?:{_NAMES_THE_PROJECT}| *(?:- cron|timezone|SOURCE): .*)\n| --daily$"
    return re.sub(varies, "", text.replace("\r\n", "\n"))


def _follows_the_policy(project: Project, entry: dict[str, str]) -> bool:
    """The first release wrote the time in UTC, at the winter offset."""
    zone, schedule = ZoneInfo(entry.get("timezone", "UTC")), project.policy.schedule
    moments = [project.now.replace(month=month, day=10) for month in (1, 7)]
    return any(
        next_firing(validate(entry["cron"]), at, zone) == next_firing(wanted, at, project.policy.zone)
        for wanted in (schedule.full, schedule.light)
        for at in moments
    )


def renew_workflow(project: Project) -> tuple[str, bool, list[str]] | None:
    """Its path, whether it was renewed, and what to tell the user. None where there is nothing to do."""
    path = workflow_file(project.git) if project.git else ""
    old = (project.source.read(path) or b"").decode("utf-8", "replace") if path else ""
    if not project.git or project.git.prefix or not old:
        return None
    if not was_released(skeleton(old)):
        return path, False, []
    try:
        parsed = yaml.load(old, yaml.BaseLoader)
        steps = parsed["jobs"]["hygiene"]["steps"]
        source = steps[-2]["env"]["SOURCE"]
        is_ours = all(_follows_the_policy(project, entry) for entry in parsed["on"]["schedule"])
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        return path, False, []
    origin, command = origin_of_this_copy(), steps[-1]["run"]
    new = workflow(project, origin or source, direct="--direct" in command, daily="--daily" in command).files[
        path
    ]
    names = re.findall(f"(?m)^{_NAMES_THE_PROJECT}", old.replace("\r", ""))
    if not is_ours or not set(names) <= set(new.split("\n")):
        return path, False, []
    if new == old.replace("\r", ""):
        return None
    save(project, path, new)
    notice = f"{path} still installs from {source}. Make sure that this is the new release."
    return path, True, [] if origin else [notice]
