"""The files that an instruction file brings in."""

import posixpath
from collections.abc import Iterator

from hygiene.text.document import Document
from hygiene.text.imports import claude_imports, gemini_imports

_READERS = {"claude": claude_imports, "gemini": gemini_imports}


def is_prose(path: str) -> bool:
    """Any other file that is imported costs tokens, but is no memory."""
    return path.lower().endswith((".md", ".mdc", ".markdown", ".txt"))


def imports_in(document: Document, agent: str) -> Iterator[tuple[int, str]]:
    """Yields the line and the path of each import that the agent follows inside the project."""
    if "@" not in document.text:
        return
    first = document.blocks[0]
    start = first.end if first.kind == "front-matter" else 0
    for line, name in _READERS[agent](document.span(start, len(document.lines))):
        if name and not name.startswith(("~", "/")):
            yield start + line, posixpath.normpath(posixpath.join(posixpath.dirname(document.path), name))
