"""Questions to git that one caller asks once, and so need no cache."""

import os
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import pairwise

from hygiene.git.log import from_seconds
from hygiene.git.view import GitView
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing

_MOST_MOVES = 200
# To pick a commit, or to go back to one, is a choice of what the work holds.
_OWN_WORK = regex(
    r"(?:commit(?: \((?!merge|initial)[\w-]++\))?|revert|cherry-pick|[^:()]++\((?!start|abort)\w++\)):"
    r"|reset: moving to (?:HEAD|[0-9a-f]{7,}+$)"
)


def was_moved_from(git: GitView, prefix: str) -> bool:
    """True if most files that another folder of the repository last had are now here and not there."""

    def files(commit: str, folder: str) -> set[str]:
        listed = git.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", f"{commit}:{folder}")
        return set(os.fsdecode(listed.data).split("\0")) - {""}

    commit = "HEAD"
    if not files(commit, prefix):
        commit = git.run("rev-list", "-1", "HEAD", "--", f":(top,literal){prefix}").text.strip() + "^"
    had = files(commit, prefix)
    new_here = had - files(commit, git.prefix)
    moved = [
        path for path in new_here if (git.root / path).exists() and not (git.top / prefix / path).exists()
    ]
    return 2 * len(moved) > len(had)


def first_parents(git: GitView, commit: str = "HEAD") -> list[tuple[datetime, str]]:
    """Returns the time and the name of each commit on the main line, newest first."""
    rows = git.ask("rev-list", "--first-parent", "--timestamp", commit, "--").splitlines()
    return [(from_seconds(seconds), name) for seconds, name in map(str.split, rows)]


def changed_by(git: GitView, commit: str) -> set[str]:
    """Returns paths from the top of the repository."""
    names = git.ask("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit)
    return set(names.split("\0")) - {""}


def remote_tips(git: GitView, branch: str) -> list[str]:
    return git.ask("for-each-ref", "--format=%(objectname)", f"refs/remotes/*/{branch}").split()


def last_pushed(git: GitView) -> str:
    """Returns the newest commit under HEAD that the remote has."""
    bases = (git.probe("merge-base", "HEAD", ref) for ref in ("@{upstream}", "origin/HEAD"))
    return next(filter(None, bases), "")


def last_brought_in(git: GitView) -> str:
    """Returns where a pull, a checkout or the like last put HEAD. All later commits were made in this work tree."""
    moves = git.ask("reflog", "--format=%H %gs", f"-{_MOST_MOVES}", about="").splitlines()
    for move, earlier in pairwise([*moves, ""]):
        commit, _, action = move.partition(" ")
        if not (_OWN_WORK.match(action) or earlier.startswith(commit)):
            return commit
    return ""


def tracked_in_any_case(git: GitView, folder: str) -> list[str] | None:
    """Returns None if git cannot say."""
    listed = git.run("ls-files", "-z", "--", f":(icase){folder}")
    return listed.text.split("\0") if listed.ok else None


def was_never_committed(git: GitView, path: str) -> bool:
    log = git.run("log", "--all", "-1", "--format=%H", "--", path)
    return log.ok and not log.data


def places_holding(git: GitView, secrets: Collection[str], paths: Collection[str]) -> Iterator[str]:
    """Yields each file, and each part of git, that holds a secret. The secret reaches git on its standard input only."""
    question = "\n".join(secrets).encode()
    files = git.run("grep", "--untracked", "-l", "-z", "-F", "-f", "-", stdin=question)
    yield from filter(None, files.text.split("\0"))
    inside = [f":(literal){path}" for path in paths if path[0] != "/"]
    as_text = ("-p", "-U0", "--text", "--no-ext-diff", "--no-textconv")
    log = git.run("log", "--all", "--format=%x01%h", *as_text, "--", *inside)
    patches = (text.partition("\n") for text in log.text.split("\x01")[1:])
    if commits := [name for name, _, patch in patches if any(secret in patch for secret in secrets)]:
        yield f"git's history ({listing(commits)})"
    index = git.run("grep", "--cached", "-q", "-F", "-f", "-", stdin=question)
    if index.ok:
        yield "git's index"
    if files.status > 1 or index.status > 1 or (not log.ok and git.has_commits):
        yield "perhaps more of the repository, which git could not search"


def is_outside_the_project(git: GitView, word: str) -> bool:
    """True if the rest of the repository has the word, where the project is only one of its folders."""
    rest = (":/", f":(top,literal,exclude){git.prefix}", ":(top,exclude)*.md")
    where = git.revision or "--cached"
    return git.run("grep", "-q", "-w", "-F", "-f", "-", where, "--", *rest, stdin=word.encode()).status != 1
