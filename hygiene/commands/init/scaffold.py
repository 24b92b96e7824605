"""`hygiene init`: the files that a project lacks. Nothing that exists is overwritten."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from hygiene.bundled import bundled
from hygiene.config.agents import SKILL_FILES, SKILL_FOLDERS, SKILLS
from hygiene.config.budget import Budget
from hygiene.errors import ApplyError, InputError
from hygiene.files.claude_memory import opt_in_record
from hygiene.files.disk import write_atomically
from hygiene.files.locations import CONSTRAINTS_FILE, OPTED_IN_FOLDERS, STATE_FILE
from hygiene.layouts.native.layout import Native
from hygiene.layouts.tiered import TITLES, Tiered
from hygiene.markdown.document import Document
from hygiene.markdown.words import listing
from hygiene.project import Project
from hygiene.records.runlog import NEW_LOG
from hygiene.rules.native.unloaded import how_to_load, leads_to
from hygiene.store.lock import project_lock, register, update

Outcome = Literal["created", "extended", "kept", "skipped", "renewed"]


def _budget_text() -> str:
    caps = "".join(f"- {name}: {cap}\n" for name, cap in Budget().model_dump(exclude_none=True).items())
    return f"# Memory budget\n\nTokens are estimates (UTF-8 bytes / 4). The two `cap_tokens` limit model spend.\n\n{caps}"


def _wanted(project: Project, preset: str, tools: Sequence[str], tiered: bool) -> Iterator[tuple[str, bytes]]:
    locations, memory = project.locations, project.memory
    yield locations.policy, bundled("policies", f"{preset}.yaml").read_bytes()
    tiers = memory.find(Tiered)
    if locations.is_private:
        if tiered and not tiers:
            yield locations.proposals, bundled("policies", "start", STATE_FILE).read_bytes()
        return
    if has_tiers := tiered or tiers or set(memory.names) <= {SKILL_FILES.layout}:
        # Its Scratch stands last, so that a note appended to the file lands where it expires.
        yield tiers.notes_file if tiers else STATE_FILE, bundled("policies", "start", STATE_FILE).read_bytes()
        yield locations.budget, _budget_text().encode()
        constraints = bundled("policies", "start", CONSTRAINTS_FILE).read_bytes()
        yield posixpath.join(locations.home, CONSTRAINTS_FILE), constraints
        yield locations.run_log, f"{NEW_LOG}\n".encode()
    for tool in tools:
        # Without tiers or a ledger, nothing can be written through us.
        for skill in SKILLS:
            if skill == "memory-write" and not (has_tiers or memory.takes_notes):
                continue
            text = bundled("schedules", "skills", skill, "SKILL.md").read_bytes()
            yield f"{SKILL_FOLDERS[tool]}/{skill}/SKILL.md", text


def tools_in_use(project: Project) -> list[str]:
    """Without --tool, the skills go to the agents that the project shows signs of."""
    signs = {
        "claude": (".claude", "CLAUDE.md"),
        "grok": (".grok",),
        "codex": (".agents", ".codex", "AGENTS.md"),
        "cursor": (".cursor", ".cursorrules"),
    }
    native = project.memory.find(Native)
    # Claude Code reads a lone AGENTS.md too, and finds skills only in its own folder.
    loading = native.start_up if native and not project.locations.home else {}
    return [
        tool for tool, paths in signs.items() if tool in loading or any(map(project.workspace.exists, paths))
    ]


def _add_tiers(project: Project) -> None:
    """Appends them to the file that earlier passes made for their proposals."""
    added = "\n".join(f"\n## {TITLES[tier]}\n\n_None yet._" for tier in ("durable", "episodic", "scratch"))

    def with_tiers(data: bytes) -> bytes:
        document = Document.decode(STATE_FILE, data, encoding=project.policy.encoding)
        return document.with_lines([*document.lines, *document.terminated(added)]).data or b""

    update(project, STATE_FILE, with_tiers)


def scaffold(project: Project, preset: str, tools: Sequence[str], tiered: bool = False) -> dict[str, Outcome]:
    """Each file that the project should have, and what became of it."""
    outcomes: dict[str, Outcome] = {}
    for path, data in list(_wanted(project, preset, tools, tiered)):
        try:
            if (real := project.source.real(path)) is None:
                outcomes[path] = "skipped"
            elif project.source.kind(path) == "missing" and not os.path.lexists(
                project.writable_tree().on_disk(path)
            ):
                write_atomically(project.writable_tree().locate(real), data)
                outcomes[path] = "created"
            elif path == STATE_FILE and tiered and not project.memory.find(Tiered):
                _add_tiers(project)
                outcomes[path] = "extended"
            else:
                outcomes[path] = "kept"
        except OSError as error:
            raise ApplyError(
                f"{path}: cannot be written ({error.strerror}). Check space and permissions."
            ) from None
    return outcomes


def advice(before: Project, outcomes: Mapping[str, Outcome]) -> list[str]:
    """What the user should know of the project as `init` left it."""
    after = before.reopened()
    memory = after.memory
    notices = list(memory.notices)
    if skipped := [path for path, outcome in outcomes.items() if outcome == "skipped"]:
        notices.append(f"Skipped {listing(skipped, 1)}: behind a link that leads out of the project.")
    if tiers := memory.find(Tiered):
        if not leads_to(after.workspace, memory, tiers.notes_file):
            notices.append(
                f"Agents do not find {tiers.notes_file} by themselves. {how_to_load(tiers.notes_file)}"
            )
    elif not memory.names and not after.locations.is_private:
        notices.append(f"{STATE_FILE} has no Scratch, Episodic or Durable section. --tiered adds them.")
    if "MEMORY.md" in before.memory.documents and "MEMORY.md" not in memory.documents:
        notices.append(
            f"Beside the tiers of {STATE_FILE}, MEMORY.md counts as a policy page and is not checked."
        )
    return notices


def make_private(project: Project) -> Project:
    if (
        not project.locations.is_private
        and (project.has_policy or project.history.runs)
        and not project.source.is_guest
    ):
        raise InputError(
            f"This project keeps {project.locations.policy} or its records in the repository, and --private would hide "
            "them. Use it only where memory-hygiene has not run."
        )
    try:
        with project_lock(project, 60):
            project.writable_tree().store.project.mkdir(exist_ok=True)
            register(project.root)
    except OSError as error:
        raise ApplyError(
            f"{error.filename}: cannot be written ({error.strerror}). Check space and permissions."
        ) from None
    return project.reopened()


def opt_in(project: Project, folder: Path) -> Path:
    """Remembers a memory folder outside the project, on this machine only."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise InputError(
            f"{folder}: no such folder. `/memory` in Claude Code shows it; then `init --claude-memory DIR`."
        )
    # Claude Code makes the folder before its first note.
    is_empty = all(path.name.startswith(".") for path in folder.iterdir())
    if folder == project.root or not (is_empty or (folder / "MEMORY.md").is_file()):
        raise InputError(
            f"{folder}: not a Claude memory folder, which lies outside the project and holds MEMORY.md. "
            "To name the project, put it first: `init PATH --claude-memory`."
        )
    folders = sorted({*project.writable_tree().external, folder.as_posix()})
    update(project, OPTED_IN_FOLDERS, lambda _: opt_in_record(folders))
    return folder
