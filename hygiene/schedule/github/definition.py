"""The workflow file. It only installs the product and calls `hygiene workflow`."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from hygiene.config.cron import five_fields, weekdays
from hygiene.errors import InputError
from hygiene.git.view import GitView
from hygiene.project import Project
from hygiene.records.schedule import branch_name, workflow_file
from hygiene.schedule.local import FOLDER
from hygiene.schedule.templates import Schedule, render


class _Client(NamedTuple):
    install: Sequence[str] = ()
    secrets: Sequence[str] = ()
    variables: Sequence[str] = ()
    needs: str = ""


# The versions whose confinement has been tried.
_CLIENTS = {
    "claude": _Client(
        ["npm install --global @anthropic-ai/claude-code@2.1.358"], ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
        needs="the secret ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN for a subscription",
    ),
    "codex": _Client(
        # Its sandbox needs a user namespace, which Ubuntu restricts.
        ["npm install --global @openai/codex@0.177.4", "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"],
        ["CODEX_API_KEY"], needs="the secret CODEX_API_KEY",
    ),
    "model": _Client(
        ["python -m pip install openai"], ["HYGIENE_LLM_KEY"], ["HYGIENE_LLM_URL", "HYGIENE_LLM_MODEL"],
        "the secret HYGIENE_LLM_KEY, and the variables HYGIENE_LLM_URL and HYGIENE_LLM_MODEL",
    ),
    "command": _Client(
        variables=["HYGIENE_AGENT_COMMAND"],
        needs="the variable HYGIENE_AGENT_COMMAND. Add its install and its secret to the workflow",
    ),
}  # fmt: skip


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


def workflow(
    project: Project, source: str, *, direct: bool, daily: bool = False, agent: Sequence[str] = ()
) -> Schedule:
    """`agent` has the flags that choose one, with its name second."""
    client = _CLIENTS[agent[1]] if agent else None
    git = repository_of(project)
    folder, target, cron = git.prefix.rstrip("/"), workflow_file(git), _cron(project, "full")
    if "${{" in folder:
        raise InputError(
            f"{folder}: GitHub would read `${{{{` in this name as an expression. Rename the folder."
        )
    text = render(
        "github/workflow.yml", crons=[cron, *([_cron(project, "light")] if daily else [])], zone=project.policy.schedule.timezone,
        branch=branch_name(git), folder=folder, source=source, direct=direct, daily=daily,
        client=client, agent=" ".join(["", *agent]),
    )  # fmt: skip

    notes = [
        f"It installs from {source}. Commit it, with the files from `hygiene init`, to the default branch."
    ]
    if client:
        notes.append(f"Under Settings > Secrets and variables > Actions, set {client.needs}.")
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
