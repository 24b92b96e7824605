"""The steps of `hygiene init`, in order."""

from dataclasses import dataclass, field
from pathlib import Path

import click

from hygiene.commands import claude_hook, merging
from hygiene.commands.init import Outcome, advice, make_private, opt_in, scaffold, tools_in_use
from hygiene.commands.upgrade import renew_skills, tools_with_skills
from hygiene.project import Project
from hygiene.repo.local import claude_memory_folder


@dataclass(frozen=True)
class Wishes:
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
    wishes: Wishes
    made: dict[str, Outcome] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def carry_out(self) -> None:
        wishes, is_private = self.wishes, self.wishes.private or self.project.locations.is_private
        if self.project.pause:
            self.notices.append(f"Paused ({self.project.pause}), so nothing was written.")
            return
        if is_private and (wishes.hook or wishes.merge_driver):
            raise click.UsageError(
                "--hook and --merge-driver write to the repository, and this project is private."
            )
        self.project = make_private(self.project) if is_private else self.project
        self._cover_the_auto_memory()
        tools = wishes.tools or (tools_with_skills if wishes.upgrade else tools_in_use)(self.project)
        self.made = scaffold(self.project, wishes.policy, tools, wishes.tiered)
        self.notices += advice(self.project, self.made)
        if is_private:
            self.made = {self.project.source.shown(path): outcome for path, outcome in self.made.items()}
            self.notices.append(
                "Nothing goes into the repository, not even the skills. Claude Code gets those from the plugin."
            )
            return
        self._let_branches_merge()
        self._hook()
        if wishes.upgrade:
            self._upgrade()

    def _cover_the_auto_memory(self) -> None:
        project, named = self.project, self.wishes.claude_memory
        if named is None and not self.wishes.private:
            return
        folder = Path(named) if named else claude_memory_folder(project.root, project.git)
        if named is not None or (folder / "MEMORY.md").is_file():
            self.notices.append(f"Runs on this machine now cover {opt_in(project, folder)}, privately.")
            self.project = project.reopened()

    def _let_branches_merge(self) -> None:
        project = self.project.reopened()
        existed = project.workspace.exists(merging.ATTRIBUTES)
        changed = not project.locations.home and merging.add_attributes(
            project, {project.locations.run_log: "union"}
        )
        if self.wishes.merge_driver:
            changed |= merging.install_driver(project)
        elif project.git and project.memory.takes_notes and not merging.has_driver(project):
            self.notices.append(merging.OFFER)
        if changed:
            self.made[merging.ATTRIBUTES] = "extended" if existed else "created"

    def _hook(self) -> None:
        if self.wishes.hook:
            is_new, left_to_do = claude_hook.install(self.project)
            self.made[claude_hook.SETTINGS] = "created" if is_new else "kept"
            self.notices += left_to_do
        elif "claude" in self.wishes.tools and not claude_hook.is_installed(self.project):
            self.notices.append(claude_hook.OFFER)

    def _upgrade(self) -> None:
        from hygiene.schedule.github.upgrade import renew_workflow

        outdated = dict(renew_skills(self.project))
        if found := renew_workflow(self.project):
            outdated[found[0]] = found[1]
            self.notices += found[2]
        for path, was_renewed in outdated.items():
            self.made[path] = "renewed" if was_renewed else "kept"
            self.notices += (
                [] if was_renewed else [f"{path} was edited, so it is kept. Move it away to get the new one."]
            )
