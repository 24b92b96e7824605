"""`--sync`, for a server's clone: catch up first, and push our own commits afterwards."""

from hygiene.errors import InputError
from hygiene.git.branches import require_no_operation
from hygiene.git.clone import Clone
from hygiene.git.run import TIMED_OUT
from hygiene.project import Project
from hygiene.store.commit import SUBJECT, keep_unpushed, remember_commit, unpushed_commits
from hygiene.store.lock import project_lock


def _clone_of(project: Project) -> Clone:
    if not project.git or project.locations.is_private:
        raise InputError("--sync needs a git repository, and a project that is not private.")
    return Clone.of(project.git)


def _forget_what_was_pushed(project: Project, clone: Clone) -> None:
    """A commit that the remote has had, and has no more, was removed there on purpose."""
    if ours := unpushed_commits(project):
        keep_unpushed(project, clone.never_on_the_remote(ours))


def pull(project: Project) -> Project:
    """If a push of ours lost a race, a merge gets the clone going again."""
    clone = _clone_of(project)
    require_no_operation(project.git)
    with project_lock(project, 60):
        _forget_what_was_pushed(project, clone)
    # No lock is held while the remote is waited for.
    clone.fetch().checked("--sync could not fetch")
    with project_lock(project, 60):
        head, has_own_commits = clone.git.resolve("HEAD"), clone.commits_to_push(unpushed_commits(project))
        clone.require_no_file_in_the_way()
        rules = driver_rules(project) | {project.locations.run_log: "union"}
        clone.merge(rules, f"{SUBJECT} catch up" if has_own_commits else "")
        if has_own_commits:
            remember_commit(project, clone.git, clone.git.resolve("HEAD"), head)
    return Project.open(project.root, project.now)


def push(project: Project) -> None:
    clone = _clone_of(project)
    if project.pause or not (commits := clone.commits_to_push(unpushed_commits(project))):
        return
    pushed = clone.push(commits[0])
    # A push that seems to have failed may have arrived. Unless the remote says, it counts as made.
    is_known = not pushed.ok and clone.fetch(patience=10).ok
    with project_lock(project, 60):
        if is_known:
            _forget_what_was_pushed(project, clone)
        elif pushed.ok or pushed.status == TIMED_OUT:
            keep_unpushed(project, (commit for commit in unpushed_commits(project) if commit not in commits))
    pushed.checked("--sync could not push, and will try again next time")


def driver_rules(project: Project) -> dict[str, str]:
    files = [layout.notes_file for layout in project.memory.layouts if layout.notes_file]
    return dict.fromkeys([*files, project.locations.proposals], "hygiene")
