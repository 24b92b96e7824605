"""The merge rules that `init` gives to git."""

from hygiene.errors import InputError
from hygiene.git.merge import merge_rule, set_driver
from hygiene.loop.sync import driver_rules
from hygiene.project import Project
from hygiene.store.lock import update

ATTRIBUTES = ".gitattributes"
DRIVER_OFFER = "Optional: `hygiene init --merge-driver` has git merge the memory entry by entry. Each clone runs it once."


def add_attributes(project: Project, merged_by: dict[str, str]) -> bool:
    """For each path that has no merge rule yet. Returns whether the file was changed."""
    git, real = project.git, project.source.real(ATTRIBUTES)
    if not git or real != ATTRIBUTES:
        return False
    has_a_rule = git.attribute("merge", merged_by)
    lines = "".join(merge_rule(path, how) for path, how in merged_by.items() if path not in has_a_rule)
    if lines:
        update(project, ATTRIBUTES, lambda old: _with_lines(old, lines))
    return bool(lines)


def _with_lines(old: bytes, lines: str) -> bytes:
    eol = b"\r\n" if b"\r\n" in old else b"\n"
    return old + eol * bool(old and not old.endswith(b"\n")) + lines.encode().replace(b"\n", eol)


def install_driver(project: Project) -> bool:
    if not project.git:
        raise InputError(f"--merge-driver needs git, and {project.no_git}")
    set_driver(project.root)
    return add_attributes(project, driver_rules(project))
