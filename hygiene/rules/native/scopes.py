"""Rules whose front matter does not load them where their writer meant."""

from hygiene.claims.codebase import Codebase
from hygiene.config.agents import AGENTS, SCOPE_KEYS
from hygiene.globs import each_match, matching
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.markdown.words import excerpt
from hygiene.model.findings import Finding
from hygiene.rules.context import Context, Output
from hygiene.rules.native.unloaded import NEVER_LOADED


def _wrong_key(file: NativeFile, own: str) -> str:
    fields = file.front_matter
    other = next((key for key in SCOPE_KEYS if fields.get(key, "").strip("*/")), "")
    if not other or fields.get("alwaysApply") == "true" or fields.get("trigger", "glob") != "glob":
        return ""
    return f"is scoped by `{other}`, which {AGENTS[file.files.reader].name} ignores. Give it the key `{own}`."


def _empty_scope(code: Codebase, scope: str) -> str:
    """A scope that never matched may be for files that are still to come."""
    if "{" in scope:
        return ""
    # Agents differ in where a pattern starts, so it may start anywhere.
    patterns = ["**/" + part.strip("\"' ").removeprefix("./").lstrip("/") for part in scope.split(",")]
    if any(each_match(code.live.all, patterns, by_folder=True)):
        return ""
    old = matching(code.gone.all, patterns, by_folder=True)
    if not old or code.is_ignored(min(old)) or code.in_submodule(min(old)):
        return ""
    return f"is not loaded. Its scope, {excerpt(scope, 100)}, matches no file any more. Correct it, or delete the rule."


def scopes(context: Context, native: Native) -> Output:
    for file in native.files.values():
        own = next((key for key, _, _ in file.files.switches if key in SCOPE_KEYS), "")
        if not own or not file.entries:
            continue
        if not (scope := file.front_matter.get(own)):
            fault = _wrong_key(file, own)
        else:
            fault = _empty_scope(context.project.codebase, scope) if file.when == "scope" else ""
        if fault:
            yield Finding(NEVER_LOADED, f"{file.path} {fault}", file.path, 1, [file.as_entry()], "scope")
