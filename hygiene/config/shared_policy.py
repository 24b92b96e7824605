"""Where `extends` leads. A policy may be a stranger's, so it cannot name just any file of this machine."""

import os
import posixpath
import re
from pathlib import Path

from hygiene.bundled import bundled
from hygiene.errors import InputError
from hygiene.repo.source import WorkTree
from hygiene.repo.workspace import Workspace
from hygiene.text.document import Document
from hygiene.text.words import excerpt


def _by_name(name: str) -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "memory-hygiene")  # noqa: PTH111
    preset = bundled("policies", f"{name}.yaml")
    return preset if os.path.isfile(preset) else config / f"{name}.yaml"  # noqa: PTH113


def _in_the_repository(workspace: Workspace, path: str) -> bytes | None:
    """A project in a subfolder may reach up to the top."""
    git = workspace.git
    if not git or not path.startswith("../"):
        return workspace.source.read(path)
    return WorkTree(git.top).read(posixpath.normpath(git.prefix + path))


def shared_policy(workspace: Workspace, extending: str, name: str) -> Document:
    """A bare name is a preset, or a file in the user's own settings. A path is relative to the policy that has it."""
    if re.fullmatch(r"[\w-]{1,100}", name):
        path = str(file := _by_name(name))
        real = Path(os.path.realpath(file))
        data = WorkTree(real.parent).read(real.name)
        remedy = f"It is no preset, and {path} does not exist."
    else:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(extending), name))
        data = _in_the_repository(workspace, path) if path.endswith((".yaml", ".yml")) else None
        remedy = "Name a YAML file inside the repository, a preset, or one in ~/.config/memory-hygiene by its bare name."
    if data is None:
        raise InputError(f"{extending}: `extends` cannot be `{excerpt(name, 200)}`. {remedy}")
    return Document.decode(path, data)
