"""GitPython, for `--commit`. It is loaded late, since it cannot be where git is missing."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from hygiene.errors import ApplyError
from hygiene.git.run import run_git
from hygiene.git.settings import PATHSPEC_VARIABLES, REPOSITORY_VARIABLES, SETTINGS
from hygiene.git.view import GitView
from hygiene.markdown.words import excerpt

NAME, EMAIL = "memory-hygiene", "memory-hygiene@localhost"
_FAILURE = "The changes were made but not committed"


def signature(email: str = EMAIL, when: datetime | None = None) -> dict[str, str]:
    values = {"NAME": NAME, "EMAIL": email} | ({"DATE": f"{int(when.timestamp())} +0000"} if when else {})
    return {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in values.items()}


def identity(view: GitView) -> dict[str, str]:
    """The variables that a commit needs where git knows no user."""
    if view.config("user.name") and view.config("user.email"):
        return dict(view.signature)
    unset = {name: value for name, value in signature().items() if name not in os.environ}
    return unset | dict(view.signature)


def _environment(view: GitView) -> dict[str, str]:
    environment = identity(view) | dict.fromkeys(PATHSPEC_VARIABLES, "0")
    # GitPython cannot take a variable away, so those of another repository's hook get this one's values.
    if not os.environ.keys().isdisjoint(REPOSITORY_VARIABLES):
        own = {
            "GIT_DIR": view.git_dir,
            "GIT_WORK_TREE": view.top,
            "GIT_INDEX_FILE": view.git_dir / "index",
            "GIT_COMMON_DIR": view.common_dir,
            "GIT_OBJECT_DIRECTORY": view.common_dir / "objects",
        }
        environment |= {name: str(own.get(name, "")) for name in REPOSITORY_VARIABLES}
    return environment


def commit_files(view: GitView, paths: Sequence[str], message: str) -> str:
    """Commits these files and no others, and returns the commit. Whatever else is staged stays staged."""
    import git

    staged = run_git(
        view.root, "--literal-pathspecs", "ls-files", "--stage", "-z", "--full-name", "--", *paths
    )
    if not staged.ok:
        raise ApplyError(f"{_FAILURE}: {excerpt(staged.complaint, 300)}")
    known = {row.partition("\t")[2].removeprefix(view.prefix) for row in staged.text.split("\0")}
    paths = [path for path in paths if path in known or (view.root / path).exists()]
    specs = [f":(literal){path}" for path in paths]
    session = git.Git(view.root)
    session.set_persistent_git_options(c=list(SETTINGS))
    session.update_environment(**_environment(view))
    try:
        session.add("--all", "--force", "--", *specs)
        if not session.diff("--cached", "--name-only", "--", *specs):
            return ""
        session.commit("--quiet", "--only", "-m", message, "--", *specs)
    except BaseException as error:
        # As after a hook that fails, the index gets back the entries that it had.
        run_git(view.root, "update-index", "--force-remove", "--", *paths)
        restored = run_git(view.root, "update-index", "-z", "--index-info", stdin=staged.data)
        if not isinstance(error, git.GitError | OSError):
            raise
        cause = str(getattr(error, "stderr", "") or error).strip().removeprefix("stderr: ")
        left = "" if restored.ok else " They may still be staged."
        raise ApplyError(f"{_FAILURE}: {excerpt(cause, 300)}{left}") from None
    return view.resolve("HEAD")


def commit_everything(root: Path, subject: str, when: datetime) -> None:
    """Commits a whole folder as a made-up user, for the demo. It makes the repository if there is none."""
    settings = ("-c", "user.name=demo", "-c", "user.email=demo@localhost", "-c", "commit.gpgsign=false")
    commit = ("commit", "--no-verify", "--date", when.isoformat(), "-m", subject)
    for arguments in (("init",), ("add", "--all", "--force"), (*settings, *commit)):
        run_git(root, *arguments).checked(f"git could not set up the demo in {root}")
