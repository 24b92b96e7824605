"""Files that were plainly written for an agent which will not get them."""

import posixpath
from collections.abc import Iterator

from hygiene.claims.checkers.links import is_pattern
from hygiene.claims.moves import successor
from hygiene.config.agents import AGENTS, INSTRUCTION_LAYOUTS
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.layouts.native.files import PAGE, NativeFile, imports_in
from hygiene.layouts.native.finder import folder_of
from hygiene.layouts.native.layout import Native
from hygiene.layouts.tiered import Tiered
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.model.findings import Code, Cost, Finding
from hygiene.rules.context import Context, Output
from hygiene.rules.stale.codes import DEAD_LINK

NEVER_LOADED = Code(
    "never-loaded",
    "A file was written for an agent that does not load it.",
    Cost("coverage", 3, 9, "rename the file, or import it"),
    revised=3,
)

_ONLY_A_PATH = regex(r"[\w./-]{1,200}\.mdc?")
_HOOKS = (".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".cursor/hooks.json")


def how_to_load(path: str) -> str:
    return f'Add the line `@{path}` to CLAUDE.md, or "Read {path} first." to AGENTS.md.'


def _instructions(memory: Memory) -> list[NativeFile]:
    native = memory.find(Native)
    return [file for file in native.files.values() if file.when in ("always", "scope")] if native else []


def leads_to(workspace: Workspace, memory: Memory, path: str) -> bool:
    """True if instructions name it, or a page that they name does, or a hook that may print it."""
    name, texts = posixpath.basename(path), [file.document.text for file in _instructions(memory)]
    if any(name in text for text in texts):
        return True
    pages = {posixpath.normpath(page) for text in texts for page in PAGE.findall(text)} - {path}
    return any(
        name.encode() in (workspace.source.read(page) or b"") for page in (*sorted(pages)[:200], *_HOOKS)
    )


def _shadowed(native: Native, file: NativeFile) -> str:
    if posixpath.basename(file.path) != "AGENTS.md":
        return ""
    folder, readers = folder_of(file.path), {reach.agent for reach in file.reaches}

    def text_of(name: str) -> str | None:
        other = native.files.get(posixpath.join(folder, name))
        return other.document.text.strip() if other else None

    if text_of("AGENTS.override.md") == "":
        return "Codex reads the empty AGENTS.override.md in its place. Delete that file."
    has_its_own = any(text_of(name) for name in ("CLAUDE.md", ".claude/CLAUDE.md"))
    if "claude" not in readers and text_of("CLAUDE.local.md") and not has_its_own:
        return "Claude Code skips it while there is a CLAUDE.local.md. Add a CLAUDE.md with the line `@AGENTS.md`."
    return ""


def _link_as_text(context: Context, file: NativeFile) -> str:
    """Git writes the target, with no line end, where it cannot make a link."""
    document = file.document
    if not (document.open_end and _ONLY_A_PATH.fullmatch(document.text)):
        return ""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), document.text))
    if target == file.path or not context.workspace.exists(target):
        return ""
    return (
        f"It is a symbolic link that was checked out as text, so its agent gets the name {document.text} and "
        f"not the file. Set `git config core.symlinks true` and check it out again, or write `@{document.text}`."
    )


def _causes(context: Context, native: Native) -> Iterator[tuple[str, str]]:
    memory, workspace, instructions = context.memory, context.workspace, _instructions(context.memory)
    for file in (file for file in native.files.values() if file.entries):
        if file.when == "never" and file.files.why_not:
            # An agent that is told to read a file will, whatever its name.
            if not any(posixpath.basename(file.path) in other.document.text for other in instructions):
                yield file.path, file.files.why_not
        elif cause := _shadowed(native, file) or _link_as_text(context, file):
            yield file.path, cause
    for path, target in native.dangling.items():
        if _is_missing(context, target):
            yield (
                path,
                f"It is a symbolic link to {excerpt(target, 100)}, which is missing. Point it at the file.",
            )
    for path, reach in native.too_deep.items():
        if path not in native.files and path not in native.also_sent:
            agent = AGENTS[reach.agent]
            remedy = "Import it from a nearer file."
            yield path, f"{agent.name} follows imports for {agent.import_hops} hops. {remedy}"
    # With no instructions at all, a prompt or a skill may be what loads the tiers.
    if (tiers := memory.find(Tiered)) and instructions and not leads_to(workspace, memory, tiers.notes_file):
        yield tiers.notes_file, f"No instruction file leads an agent to it. {how_to_load(tiers.notes_file)}"


def never_loaded(context: Context, native: Native) -> Output:
    for path, cause in _causes(context, native):
        entries = [native.files[path].as_entry()] if path in native.files else []
        yield Finding(NEVER_LOADED, f"{path} is not loaded. {cause}", path, 1, entries)


def _is_missing(context: Context, path: str) -> bool:
    code = context.project.codebase
    if (
        context.workspace.exists(path)
        or code.source.kind(path) == "outside"
        or path in code.git.not_checked_out
    ):
        return False
    return not (code.in_submodule(path) or (path[0] != "/" and code.is_ignored(path)))


def _cut_short(context: Context, file: NativeFile, agent: str, line: int, path: str) -> str:
    """Says why an import misses a file that is there. Each agent ends a name in its own way."""
    if agent == "gemini":
        meant = path.partition("#")[0].rstrip(".,;:!?)")
        remedy = "Gemini CLI takes all up to the next space for the name. Put a space after it."
    else:
        rest = file.document.bare[line].partition(posixpath.basename(path) + " ")[2]
        meant = f"{path} {rest.partition('.md')[0]}.md"
        remedy = "Claude Code ends the name at a space. Put a backslash before each space."
    is_there = meant != path and context.project.source.kind(meant) == "file"
    return f"The import of {excerpt(meant, 100)} loads nothing. {remedy}" if is_there else ""


def _leads_nowhere(context: Context, native: Native, file: NativeFile, agent: str, path: str) -> str:
    is_meant = path.endswith(".md") and not path.endswith(".local.md") and not is_pattern(path)
    if not (is_meant or context.project.codebase.deleted_in(path)) or not _is_missing(context, path):
        return ""
    message = f"The import of {excerpt(path, 100)} leads nowhere."
    if new := successor(context.project.codebase, path):
        return f"{message} It is now {excerpt(new, 100)}."
    meant = path.removeprefix(posixpath.dirname(file.path) + "/")
    # The agent loses nothing if it gets that file anyway.
    if any(other.path == meant for other in native.start_up.get(agent, ())):
        return ""
    if context.workspace.exists(meant):
        return f"{message} An import starts from the folder of the file that has it."
    return message


def _unseen_by_gemini(context: Context, file: NativeFile) -> Iterator[Finding]:
    """People write imports in Claude Code's way, which Gemini CLI follows only in part."""
    lines = {line for line, _ in imports_in(file.document, "gemini")}
    for line, path in imports_in(file.document, "claude"):
        if line not in lines and context.project.source.kind(path) == "file":
            remedy = "Gemini CLI needs a space before it, and `./` before a digit."
            message = f"The import of {excerpt(path, 100)} loads nothing. {remedy}"
            yield Finding(DEAD_LINK, message, file.path, line + 1, subject=path)


def dead_imports(context: Context, native: Native) -> Output:
    """It goes by who gets the file, since a link or an import may give `AGENTS.md` to an agent that imports."""
    for file in (file for file in native.files.values() if file.files.layout in INSTRUCTION_LAYOUTS):
        readers = {file.files.reader, *(reach.agent for reach in file.reaches if not reach.condition)}
        agent = next((agent for agent in AGENTS if agent in readers and AGENTS[agent].import_hops), "")
        for line, path in imports_in(file.document, agent) if agent else ():
            if context.project.source.kind(path) == "file":
                continue
            message = _cut_short(context, file, agent, line, path)
            if message := message or _leads_nowhere(context, native, file, agent, path):
                yield Finding(DEAD_LINK, message, file.path, line + 1, subject=path)
        if agent == "gemini":
            yield from _unseen_by_gemini(context, file)
