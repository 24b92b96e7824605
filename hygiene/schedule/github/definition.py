"""The workflow file. It only installs the product and calls `hygiene workflow`."""

import re
import shlex

from hygiene.config.cron import five_fields, weekdays
from hygiene.errors import InputError
from hygiene.git.view import GitView
from hygiene.project import Project
from hygiene.records.schedule import branch_name, workflow_file
from hygiene.schedule.local import FOLDER
from hygiene.schedule.templates import Schedule, render


def repository_of(project: Project) -> GitView:
    if not project.git:
        raise InputError(f"{project.root} is in no git repository, so no workflow can run on it.")
    return project.git


def _cron(project: Project, key: str) -> str:
    *start, weekday = five_fields(getattr(project.policy.schedule, key)).split()
    if re.search("[L#]", (start[2] + weekday).upper()):
        raise InputError(
            f"{project.locations.policy}: GitHub knows no `L` or `#` in a schedule. Simplify `schedule.{key}`."
        )
    # GitHub's weekdays end at 6.
    if "7" in weekday:
        weekday = ",".join(map(str, weekdays(weekday)))
    return " ".join([*start, weekday])


def workflow(project: Project, source: str, *, direct: bool, daily: bool = False) -> Schedule:
    git = repository_of(project)
    folder, target, cron = git.prefix.rstrip("/"), workflow_file(git), _cron(project, "full")
    if "${{" in folder:
        raise InputError(
            f"{folder}: GitHub would read `${{{{` in this name as an expression. Rename the folder."
        )
    text = render(
        "github/workflow.yml", crons=[cron, *([_cron(project, "light")] if daily else [])], zone=project.policy.schedule.timezone,
        branch=branch_name(git), folder=folder, source=source, direct=direct, daily=daily,
    )  # fmt: skip

    notes = [
        f"It installs from {source}. Commit it, with the files from `hygiene init`, to the default branch."
    ]
    if not direct:
        notes.append(
            'Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests".'
        )
    if project.policy.runner != "ci":
        notes.append(
            "Set `runner: ci` in the policy, so that local runs only report and cannot conflict with it."
        )
    if cron.startswith("0 "):
        notes.append(
            "GitHub delays or drops schedules on the hour. Another minute in `schedule.full` is safer."
        )
    top = project.root.parents[folder.count("/")] if folder else project.root
    steps = [["git", "-C", str(top), "add", target]]
    path = target
    if folder:
        # GitHub reads workflows at the top of the repository, which lies outside this project.
        path = FOLDER + (top / target).name
        copy = ["cp", project.writable_tree().on_disk(path), str(top / target)]
        steps[:0] = [["mkdir", "-p", str((top / target).parent)], copy]
    return Schedule({path: text}, " && ".join(map(shlex.join, steps)), notes)
