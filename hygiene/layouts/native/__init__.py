"""What agents keep by themselves. The layouts differ in data only: see `config/agents.py`."""

from collections.abc import Iterator

from hygiene.config.agent_settings import read_agent_settings
from hygiene.config.agents import COPILOT_CLI, REFERENCE_LAYOUTS
from hygiene.errors import InputError
from hygiene.files.source import WorkTree
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Inputs, Memory
from hygiene.layouts.native.discovery import Discovery, Found
from hygiene.layouts.native.files import NativeFile, front_matter_fields, is_prose
from hygiene.layouts.native.finder import Finder
from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.reader import read_entries
from hygiene.layouts.tiered import Tiered
from hygiene.markdown.dates import DateReader
from hygiene.markdown.document import Document

_MOST_REFERENCE_CHARACTERS = 2 * 2**20


def _document(workspace: Workspace, found: Found) -> Document | None:
    """None for an import that is no text, such as a picture."""
    try:
        return workspace.document(found.path)
    except InputError:
        if is_prose(found.path):
            raise
        return None


def _read_file(inputs: Inputs, memory: Memory, file: NativeFile) -> None:
    memory.admit(document := file.document)
    mapped = [section for section in memory.sections if section.document is document]
    entries = read_entries(file, DateReader(inputs.policy.zone, document.bare))
    file.entries = [e for e in entries if not any(s.start < e.end and e.start < s.end for s in mapped)]
    memory.entries += file.entries


def _within_bounds(workspace: Workspace, found: list[Found], unread: dict[str, str]) -> Iterator[Found]:
    """A large manual must not put the memory over its limit, which would stop every check."""
    size = 0
    for each in found:
        if each.files.layout in REFERENCE_LAYOUTS and not each.path.endswith("/SKILL.md"):
            size += len(workspace.document(each.path).text)
            if size > _MOST_REFERENCE_CHARACTERS:
                cause = "there are over 2 MiB of them. Name some under `exclude` in the policy"
                unread["some prompts, documents and pages of skills"] = cause
                continue
        yield each


def read(inputs: Inputs, memory: Memory) -> None:
    (workspace, policy, locations), tiers = inputs, memory.find(Tiered)
    settings, finder = read_agent_settings(workspace.source), Finder(workspace, policy.excludes)
    discovery = Discovery(finder, settings)
    found = discovery.files(root_is_memory_folder=locations.root_is_a_memory_folder, tiered=bool(tiers))
    taken = {*memory.documents, *(workspace.source.real(each.path) for each in found)}
    for page in discovery.documents(found):
        has_an_owner = any(layout.keeps(page.path) or page.path in layout.guides for layout in memory.layouts)
        if page.path not in taken and not has_an_owner and not locations.is_ours(page.path):
            found.append(page)
    native = Native(
        amounts=settings.limits | policy.limits, too_deep=discovery.too_deep, dangling=finder.dangling
    )
    workspace.documents(each.path for each in found if is_prose(each.path))
    whole_files = {path for path in memory.documents if any(layout.keeps(path) for layout in memory.layouts)}
    for each in _within_bounds(workspace, found, memory.unread):
        (path, files, reach), document = each, _document(workspace, each)
        if not document:
            continue
        is_memory = document.path not in whole_files and not locations.is_ours(document.path)
        is_memory = is_memory and (bool(files.patterns) or is_prose(path))
        if not (file := native.files.get(document.path) or native.also_sent.get(document.path)):
            file = NativeFile(document, files, [], front_matter_fields(document))
            (native.files if is_memory else native.also_sent)[document.path] = file
            if is_memory:
                _read_file(inputs, memory, file)
        reach = reach._replace(private=reach.private or document.private, file=document.path)
        if reach.when != "never" and reach not in file.reaches:
            file.reaches.append(reach)
        if document.path in native.files:
            for name in files.limits:
                native.limited.setdefault(name, {})[path] = file
            if files is not COPILOT_CLI:
                memory.by_name[files.layout] = native
    if settings.foreign_skills:
        memory.by_name["skills"] = native
    memory.unread |= finder.damaged
    if not native.files:
        memory.notices += [
            f"{path} is a link to {to}, which is missing." for path, to in finder.dangling.items()
        ]
    memory.notices += settings.notices
    memory.notices += [
        f"Not looked at: {path}, a link that leads out of the project." for path in finder.outside
    ]
    opted_in = settings.claude_memory or (
        isinstance(workspace.source, WorkTree) and workspace.source.external
    )
    uses_claude = any(map(workspace.exists, (".claude", "CLAUDE.md")))
    if uses_claude and not opted_in and not locations.root_is_a_memory_folder:
        memory.notices.append(
            "Not looked at: Claude Code's auto memory, in ~/.claude/projects/<project>/memory/. "
            "`hygiene init --claude-memory` opts it in."
        )
