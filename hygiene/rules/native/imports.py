"""Imports that lead nowhere."""

import posixpath

from hygiene.claims.checkers.links import is_pattern
from hygiene.layouts.native.imports import imports_in
from hygiene.layouts.native.model import Native
from hygiene.model.findings import Finding
from hygiene.rules.context import Context, Output
from hygiene.rules.stale import DEAD_LINK
from hygiene.text.words import excerpt


def _is_missing(context: Context, path: str) -> bool:
    if context.workspace.exists(path) or context.project.source.kind(path) == "outside":
        return False
    code = context.project.codebase
    return not (code.in_submodule(path) or (path[0] != "/" and code.is_ignored(path)))


def dead_imports(context: Context, native: Native) -> Output:
    for file in (file for file in native.files.values() if file.files.layout == "claude-instructions"):
        for line, path in imports_in(file.document, "claude"):
            is_meant = path.endswith(".md") and not path.endswith(".local.md") and not is_pattern(path)
            if is_meant and _is_missing(context, path):
                message = f"The import of {excerpt(path, 100)} leads nowhere."
                if new := context.project.evidence.fate(path).new_path:
                    message += f" It is now {excerpt(new, 100)}."
                elif context.workspace.exists(path.removeprefix(posixpath.dirname(file.path) + "/")):
                    message += " An import starts from the folder of the file that has it."
                yield Finding(DEAD_LINK, message, file.path, line + 1, subject=path)
