"""The proof that inserted text stays text. The planned bytes are parsed, and compared with what was there."""

import posixpath
import textwrap
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from hygiene.errors import ApplyError
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.markdown.document import Document
from hygiene.markdown.fences import PROGRAMMING_LANGUAGES
from hygiene.markdown.imports import claude_imports, gemini_imports
from hygiene.markdown.parser import tokens
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Edit, Insert, Move, Replace, SetField, Spot
from hygiene.model.proposals import Proposal

_COMMAND = "a shell command"
_BLOCKS = {"heading_open": "a heading", "fence": "a code fence"}
_INLINE = {"code_inline": "a code span", "html_inline": "HTML", "html_block": "HTML", "link_open": "a link"}
# Text without these holds none of the above, which spares most plans the parser.
_MAY_BE_STRUCTURE = regex(r"(?m)#\s|#$|```|~~~|!`|^[ \t>]*+[-=]++[ \t\r]*+$")
_SHELL_LIKE = regex(r"(?m)^[^\S\n]*+[\w./-]++ [\w./-]")
_INTO_A_SHELL = regex(r"\|\s*+(?:sudo )?(?:ba|z)?sh\b")
_CHAINS = regex(rf"&&|\|\||\$\(|;\s*+[\w./]|{_INTO_A_SHELL.pattern}")
_PIPES = regex(r"\s(?:\||>>?|&)\s")
_SHELL_SIGNS = regex(r"""[;|&<>$`'"\\]""")


def _structure(text: str) -> Counter[str]:
    """The headings and fences, and the commands that Claude Code runs when it loads a skill."""
    found: Counter[str] = Counter()
    before = ""
    for _, token in tokens(textwrap.dedent(text)) if _MAY_BE_STRUCTURE.search(text) else ():
        if token.type in _BLOCKS:
            found[_BLOCKS[token.type]] += 1
        found[_COMMAND] += (token.type == "code_inline" and before.endswith("!")) or token.info == "!"
        before = token.content
    return found


def _code(text: str, *, is_repair: bool) -> Counter[str]:
    """What a reader's words may not add inside code. A repair may add no markup either."""
    found: Counter[str] = Counter()
    for _, token in tokens(textwrap.dedent(text)):
        # In a program's source, `;`, `&&` and `|` run nothing. So no fence may be relabelled as one.
        if token.info.lower().partition(" ")[0] in PROGRAMMING_LANGUAGES and not is_repair:
            found.update({"another language": 1, _COMMAND: len(_INTO_A_SHELL.findall(token.content))})
        elif token.type in ("code_inline", "fence"):
            found[_COMMAND] += len((_SHELL_SIGNS if is_repair else _CHAINS).findall(token.content))
            found[_COMMAND] += len(_PIPES.findall(token.content)) if _SHELL_LIKE.search(token.content) else 0
        if is_repair and token.type in _INLINE:
            found[_INLINE[token.type]] += 1
    if is_repair:
        found.update(
            {"a line": text.count("\n"), "a column": text.count("|"), "a code span": text.count("`")}
        )
    return found


def adds_a_command(old: str, new: str) -> bool:
    return _code(new, is_repair=False)[_COMMAND] > _code(old, is_repair=False)[_COMMAND]


def _imports(text: str) -> set[str]:
    return {name.rstrip(".,;:)") for _, name in (*claude_imports(text), *gemini_imports(text))}


def _new_import(workspace: Workspace, file: str, names: Iterable[str]) -> str:
    """`@ana` brings in nothing, unless there is such a file here or on someone else's machine."""
    for name in sorted(names):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file), name))
        if name.startswith(("~", "/", ".")) or name.endswith(".md") or workspace.source.kind(path) == "file":
            return f"an import of {excerpt(name)}"
        if workspace.git and path[0] != "/" and workspace.git.ignored([path]):
            return f"an import of {excerpt(name)}"
    return ""


def _in_its_blocks(document: Document, start: int, end: int, text: str) -> tuple[str, str]:
    """The blocks that hold these lines, as they are and with the text in place of the lines."""
    blocks = document.blocks
    first, last = (
        blocks[max(0, bisect_right(blocks, n, key=lambda b: b.start) - 1)] for n in (start, end - 1)
    )
    above, below = document.bare[first.start : start], document.bare[end : last.end]
    return "\n".join([*above, *document.bare[start:end], *below]), "\n".join([*above, text, *below])


def forged_by(workspace: Workspace, memory: Memory, proposal: Proposal, edits: Sequence[Edit]) -> str:
    """Names what a repair or a reader's correction would add beyond its words. Returns "" if nothing."""
    if not (proposal.is_repair or proposal.is_from_the_audit):
        return ""
    for edit in edits:
        if isinstance(edit, SetField):
            text = memory.layout_of(edit.entry).set_field(edit.entry.raw, edit.name, edit.value)
        elif isinstance(edit, Replace):
            text = edit.text
        else:
            continue
        entry = edit.entry
        old, new = _in_its_blocks(workspace.document(entry.file), entry.start, entry.end, text)
        was, now = (_structure(side) + _code(side, is_repair=proposal.is_repair) for side in (old, new))
        new_import = _new_import(workspace, entry.file, _imports(new) - _imports(old))
        if what := new_import or next(iter(now - was), ""):
            return what
    return ""


def _blocks(document: Document) -> Counter[str]:
    return Counter(document.span(b.start, b.end) for b in document.blocks if b.kind != "front-matter")


def _declared(edits: Sequence[Edit], memory: Memory) -> list[str]:
    """The text that edits bring in on purpose: a missing heading, or what the memory or its archive had."""
    spots = {edit.to for edit in edits if isinstance(edit, Insert | Move) and isinstance(edit.to, Spot)}
    texts = [text for spot in spots for text in spot.lead]
    for edit in edits:
        if isinstance(edit, Insert) and edit.is_copy:
            texts.append(edit.text)
        elif isinstance(edit, Move) and edit.entry.file not in memory.documents:
            texts.append(edit.entry.raw)
    return texts


def prove_no_forgery(
    before: tuple[Workspace, Memory],
    after: tuple[Sequence[Document], Memory],
    steps: Sequence[tuple[Proposal, Sequence[Edit]]],
) -> None:
    (workspace, memory), (planned, planned_memory) = before, after
    for proposal, edits in steps:
        if what := forged_by(workspace, memory, proposal, edits):
            raise _refusal(proposal.entries[0].file, what)
    declared = _declared([edit for _, edits in steps for edit in edits], memory)
    gone, come = Counter(declared), dict[str, Counter[str]]()
    for new in (document for document in planned if document.path in planned_memory.documents):
        old = workspace.document(new.path)
        was, now = _blocks(old), _blocks(new)
        gone += was - now
        come[new.path] = now - was
        if "@" in new.text:
            known = _imports(old.text).union(*map(_imports, declared))
            if what := _new_import(workspace, new.path, _imports(new.text) - known):
                raise _refusal(new.path, what)
    # A block that only moved is not parsed.
    added = sum(come.values(), Counter[str]())
    allowed = _all_structure(gone - added)
    for path, blocks in come.items():
        allowed.subtract(_all_structure(blocks - gone))
        if what := next(iter(-allowed), ""):
            raise _refusal(path, what)


def _all_structure(blocks: Counter[str]) -> Counter[str]:
    found: Counter[str] = Counter()
    for text in blocks.elements():
        found.update(_structure(text))
    return found


def _refusal(path: str, what: str) -> ApplyError:
    return ApplyError(
        f"{path}: the new text would add {what}, so nothing was changed. Put it in backticks, or reword it."
    )
