"""`--commit`. A commit is whole: no removal goes into it without its archive and its records."""

import posixpath
from collections.abc import Iterable

from hygiene.files.disk import write_atomically
from hygiene.files.locations import LOCAL, RECORDS, is_a_record, is_local
from hygiene.git.commit import commit_files
from hygiene.git.queries import changed_by
from hygiene.git.view import GitView
from hygiene.layouts.archive_changes import BRANCH_FILE
from hygiene.model.records import Change, Patch, read_records
from hygiene.project import Project
from hygiene.records.branch_records import lines_by_file

_FILE = LOCAL + "unpushed"
_MOST = 1000
SUBJECT = "Memory hygiene:"


def unpushed_commits(project: Project) -> list[str]:
    return (project.source.read(_FILE) or b"").decode("ascii", "replace").split()


def keep_unpushed(project: Project, commits: Iterable[str]) -> None:
    write_atomically(project.writable_tree().locate(_FILE), "\n".join([*commits][-_MOST:]).encode())


def remember_commit(project: Project, git: GitView, commit: str, parent: str) -> None:
    """A hook may have put a commit of its own on top, which is not ours to push."""
    if git.resolve(f"{commit}^") == parent:
        keep_unpushed(project, [*unpushed_commits(project), commit])


def _files_in(project: Project, git: GitView, folder: str) -> set[str]:
    """With those that an earlier command has deleted."""
    tracked = (path for path in git.files if posixpath.dirname(path) == folder)
    return {*tracked, *(f"{folder}/{name}" for name in project.source.names(folder))}


def _change_lines(path: str, data: bytes | None) -> list[bytes]:
    if path.startswith(RECORDS + "changes-"):
        return (data or b"").splitlines()
    files = lines_by_file(data or b"")
    return [line for name, lines in files.items() if name.startswith("changes-") for line in lines]


def _uncommitted_patches(project: Project, git: GitView, records: set[str]) -> list[Patch]:
    """Of every shared change whose record is not committed yet, whichever command made it."""
    paths = sorted(path for path in records if path.startswith((RECORDS + "changes-", RECORDS + "branch-")))
    committed = zip(paths, git.files_at("HEAD", paths), strict=True)
    known = {line for path, data in committed for line in _change_lines(path, data)}
    patches = []
    for path in paths:
        lines = [line for line in _change_lines(path, project.source.read(path)) if line not in known]
        changes = read_records(Change, path, b"\n".join(lines), [])
        patches += [patch for change in changes for patch in change.patches]
    return [patch for patch in patches if project.may_be_named(patch.file, private=False)]


def _new_secret(project: Project, git: GitView, paths: list[str]) -> str:
    documents = project.workspace.documents(
        path for path in paths if not path.startswith(RECORDS) or path.endswith(".md")
    )
    suspects = [document for document in documents if document.secrets]
    for document, data in zip(suspects, git.files_at("HEAD", (d.path for d in suspects)), strict=True):
        committed = (data or b"").decode(document.encoding, "replace")
        if any(document.text[s.start : s.end].split("\n")[-1] not in committed for s in document.secrets):
            return document.path
    return ""


def commit_whole(project: Project, wrote: list[str], message: str) -> tuple[bool, str]:
    """Returns whether it was committed, and what to tell the user. `project` is as the command has left it."""
    if not (git := project.git):
        return False, "Not committed: this folder is in no git repository."
    if project.locations.is_private:
        return False, "Not committed: this project is private, so its archive cannot go into the commit."
    archive, in_records = project.locations.archive(False) + "/", _files_in(project, git, RECORDS.rstrip("/"))
    records = {path for path in in_records if path.endswith((".jsonl", "/.gitattributes"))}
    patches = [] if project.source.is_guest else _uncommitted_patches(project, git, records)
    edited = {patch.file for patch in patches}
    for path in _files_in(project, git, archive.rstrip("/")):
        if BRANCH_FILE.fullmatch(posixpath.basename(path)):
            # Its deletion goes with the file that it was folded into.
            edited |= {path, f"{path.rsplit('.', 2)[0]}.md"}
    attributes = [archive + ".gitattributes"] if any(path.startswith(archive) for path in edited) else []
    # An edit to a file that the user keeps out of git does not put it there.
    shared = (path for path in wrote if git.publishes(path) or path not in project.private_files)
    candidates = {*shared, *edited, *records, *attributes}
    paths = sorted(p for p in candidates if not is_local(p) and project.source.real(p) == p and p[0] != "/")
    paths = [path for path in paths if not (project.source.is_guest and is_a_record(path))]
    ignored = git.ignored(paths)
    # A rule such as `*.jsonl` was not meant for us. One for all of `.hygiene/` was, until a removal needs it.
    keeps_out = not edited and git.ignored([RECORDS])
    needed = (p for p in ignored if p.startswith(RECORDS) or (p in edited and p.startswith(archive)))
    ours = set() if keeps_out else set(needed)
    removed = {hunk.entry for patch in patches for hunk in patch.hunks if hunk.removed and not hunk.added}
    # A layout's own archive may hold private text too, so it is never forced in.
    if hidden := [entry.file for entry in project.memory.archived if entry.private and entry.id in removed]:
        cause = f"git ignores {hidden[0]}, which holds what was removed"
        return False, f"Not committed: {cause}. Stop ignoring it."
    paths = [path for path in paths if path not in ignored - ours]
    if holder := _new_secret(project, git, paths):
        return False, f"Not committed: {holder} holds a suspected secret that git does not have yet."
    parent = git.resolve("HEAD")
    if not paths or not (commit := commit_files(git, paths, message)):
        return True, ""
    # A hook may have staged more, which is not ours to push.
    if changed_by(git, commit) <= {git.prefix + path for path in paths}:
        remember_commit(project, git, commit, parent)
    return True, f"Committed as {commit[:7]}."
