"""Write the missing files and the skills. Overwrites nothing that someone wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import click

from hygiene.cli.options import Call, common
from hygiene.commands.init import extras, hooks
from hygiene.commands.init.scaffold import Outcome, advice, make_private, opt_in, scaffold, tools_in_use
from hygiene.files.claude_memory import claude_memory_folder
from hygiene.git.merge import DRIVER_KEY
from hygiene.markdown.words import plural
from hygiene.model.serialization import to_json
from hygiene.output.offer import agent_offer
from hygiene.output.terminal import with_root
from hygiene.project import Project
from hygiene.schedule.upgrade import renew_skills, renew_workflow, tools_with_skills
from hygiene.store.adoption import adopted


@dataclass(frozen=True)
class InitOptions:
    tools: tuple[str, ...]
    policy: str
    tiered: bool
    claude_memory: str | None
    hook: bool
    merge_driver: bool
    private: bool
    upgrade: bool


@dataclass
class SetUp:
    project: Project
    options: InitOptions
    made: dict[str, Outcome] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def carry_out(self) -> None:
        options, is_private = self.options, self.options.private or self.project.locations.is_private
        if self.project.pause:
            self.notices.append(f"Paused ({self.project.pause}), so nothing was written.")
            return
        if is_private and (options.hook or options.merge_driver):
            raise click.UsageError(
                "--hook and --merge-driver write to the repository, and this project is private."
            )
        self.project = make_private(self.project) if is_private else self.project
        self.project = adopted(self.project)
        self._cover_the_auto_memory()
        tools = options.tools or (tools_with_skills if options.upgrade else tools_in_use)(self.project)
        self.made = scaffold(self.project, options.policy, tools, options.tiered)
        self.notices += advice(self.project, self.made)
        if is_private:
            self.made = {self.project.source.shown(path): outcome for path, outcome in self.made.items()}
            self.notices.append(
                "Nothing goes into the repository, not even the skills. Claude Code gets those from the plugin."
            )
            return
        self._let_branches_merge()
        self._hook(tools)
        if options.upgrade:
            self._upgrade()

    def _cover_the_auto_memory(self) -> None:
        project, named = self.project, self.options.claude_memory
        if named is None and not self.options.private:
            return
        folder = Path(named) if named else claude_memory_folder(project.root, project.git)
        if named is not None or (folder / "MEMORY.md").is_file():
            self.notices.append(f"Runs on this machine now cover {opt_in(project, folder)}, privately.")
            self.project = project.reopened()

    def _let_branches_merge(self) -> None:
        project = self.project.reopened()
        existed = project.workspace.exists(extras.ATTRIBUTES)
        changed = not project.locations.home and extras.add_attributes(
            project, {project.locations.run_log: "union"}
        )
        if self.options.merge_driver:
            changed |= extras.install_driver(project)
        elif project.git and project.memory.takes_notes and not project.git.config(DRIVER_KEY):
            self.notices.append(extras.DRIVER_OFFER)
        if changed:
            self.made[extras.ATTRIBUTES] = "extended" if existed else "created"

    def _hook(self, tools: Sequence[str]) -> None:
        project = self.project
        if not self.options.hook:
            is_offered = "claude" in self.options.tools and not hooks.has_hook(project, "claude")
            self.notices += [hooks.OFFER] * is_offered
            return
        for tool in hooks.tools_with_hooks(project, tools):
            path = hooks.SETTINGS[tool]
            outcome: Outcome = "extended" if project.workspace.exists(path) else "created"
            if hooks.has_hook(project, tool):
                outcome = "kept"
            elif left_to_do := hooks.install_hook(project, tool):
                outcome = "kept"
                self.notices.append(left_to_do)
            elif tool == "codex":
                self.notices.append("Codex runs a hook once you have trusted it: see `/hooks` there.")
            self.made[path] = outcome

    def _upgrade(self) -> None:
        outdated = dict(renew_skills(self.project))
        if found := renew_workflow(self.project):
            outdated[found[0]] = found[1]
            self.notices += found[2]
        for path, was_renewed in outdated.items():
            self.made[path] = "renewed" if was_renewed else "kept"
            if not was_renewed:
                self.notices.append(f"{path} was edited, so it is kept. Move it away to get the new one.")


@click.command()
@click.option(
    "--pattern", type=click.Choice(["memory-hygiene-loop"]), expose_value=False, help="The only one so far."
)
@click.option(
    "--tool",
    "tools",
    multiple=True,
    type=click.Choice(["claude", "grok", "codex", "cursor"]),
    help="Install the skills for this agent.",
)
@click.option(
    "--policy", type=click.Choice(["report-only", "safe", "verified"]), default="safe", show_default=True
)
@click.option("--tiered", is_flag=True, help="Add MEMORY-STATE.md even where other memory exists.")
@click.option(
    "--claude-memory",
    is_flag=False,
    flag_value="",
    metavar="[DIR]",
    help="Also cover Claude Code's auto memory.",
)
@click.option("--hook", is_flag=True, help="Have agents told which lines are false.")
@click.option("--merge-driver", is_flag=True, help="Have git merge the memory entry by entry, in this clone.")
@click.option("--private", is_flag=True, help="Keep all of our files out of the repository.")
@click.option(
    "--upgrade", is_flag=True, help="Renew the skills and the workflow, unless someone has edited them."
)
@common(path=True)
def command(call: Call, **flags: Any) -> None:
    work = SetUp(call.project(), InitOptions(**flags))
    work.carry_out()
    made, notices = work.made, work.notices
    if call.as_json:
        lists = {name: [path for path in made if made[path] == name] for name in get_args(Outcome)}
        call.show(to_json({**lists, "notices": notices}))
        return
    lines = [f"{outcome:8} {path}" for path, outcome in made.items()] + notices
    if made:
        after = work.project.reopened()
        if after.phase == 1:
            days = plural(after.policy.report_only_days, "day")
            until = (
                f"{days} after the first pass" if after.policy.phase > 1 else "you raise the policy's `phase`"
            )
            lines.append(f"Runs only report, until {until}.")
        lines += ["", f"Next: {with_root('hygiene run', call.root)}"]
        lines.append("To have it run by itself: hygiene schedule cron|systemd|launchd|github|loop")
        lines += agent_offer(after.audit_of(after.memory).coverage, call.root)
    call.show("\n".join(lines))
