"""The one write path: lock, recover, plan, snapshot, write, record. Every command that writes comes here."""

import shutil
from collections.abc import Callable, Collection, Iterator, Sequence

from hygiene.engine.plan import Plan
from hygiene.errors import ApplyError
from hygiene.files.locations import LOCAL, PRIVATE_REPOSITORY, RECORDS, in_git_folder
from hygiene.git.branches import require_no_operation
from hygiene.git.queries import places_holding
from hygiene.git.snapshot import BRANCH, take_snapshot
from hygiene.loop.bookkeeping import is_idle, visible_documents
from hygiene.loop.false_lines import false_lines, remember
from hygiene.loop.outcome import result_of
from hygiene.loop.record_files import RecordFiles
from hygiene.markdown.document import Document
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import listing
from hygiene.model.operations import Trait
from hygiene.model.records import Idle
from hygiene.model.result import Result
from hygiene.project import Project
from hygiene.records.history import FULL, LIGHT
from hygiene.store.adoption import adopted
from hygiene.store.commit import SUBJECT, commit_whole
from hygiene.store.lock import holding, project_lock
from hygiene.store.transaction import FileChange, StaleError, Transaction

ATTEMPTS = 5
PRIVATE_SNAPSHOT = "The snapshot is private"


def paused_result(project: Project) -> Result:
    notice = f"Paused ({project.pause}), so nothing was written."
    return Result(run=project.run_id, mode="none", phase=project.phase, notices=[notice])


def write(
    project: Project,
    make_plan: Callable[[Project], Plan | None],
    *,
    commit: bool = False,
    wait_seconds: float = 60,
    planned: Plan | None = None,
) -> Result:
    """Plans under the lock, and again if a file changes meanwhile. No plan means nothing to do."""
    if project.pause:
        return paused_result(project)
    # The first time, bad input must be found before the lock's folder is made.
    if project.writable_tree().store.unadopted.is_dir() and not project.source.is_guest:
        project, planned = adopted(project), None
    plan = planned or (make_plan(project) if project.source.kind(LOCAL.rstrip("/")) == "missing" else None)
    if plan and plan.patches:
        _require_git(project)
    try:
        with project_lock(project, wait_seconds) as has_moved:
            transaction = Transaction(project.writable_tree())
            recovered = transaction.recover()
            for attempt in range(ATTEMPTS):
                if not plan or attempt or recovered or has_moved or plan.project.history.is_outdated():
                    plan = make_plan(project.reopened())
                if not plan:
                    return Result(run=project.run_id, mode="none", phase=project.phase)
                plan.notices += [recovered] if recovered else []
                try:
                    result = _carry_out(plan, transaction)
                except StaleError as error:
                    stale = error
                    continue
                _after_writing(plan, result, commit)
                result.wrote = [plan.project.source.shown(path) for path in result.wrote]
                return result
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
        raise ApplyError(
            f"A write failed ({cause}), so nothing was changed. Check space and permissions."
        ) from None
    raise ApplyError(f"{stale}: someone kept rewriting it, so nothing was changed. Try again later.")


def _require_git(project: Project) -> None:
    if not shutil.which("git"):
        raise ApplyError(
            "git is not installed, so there is no snapshot and nothing was changed. Install git."
        )
    require_no_operation(project.git)


def _snapshot(plan: Plan, originals: Sequence[Document], result: Result) -> None:
    project = plan.project
    _require_git(project)
    # `git push --all` would publish a branch.
    public = project.git and not project.locations.is_private
    public = public and not any(document.private or document.secrets for document in originals)
    files = {document.path: document.data for document in originals if document.data is not None}
    plan.progress("Taking the snapshot")
    tree = project.writable_tree()
    repository = project.git if public and project.git else tree.locate(PRIVATE_REPOSITORY)
    result.snapshot = take_snapshot(
        files, repository, tree.locate(LOCAL.rstrip("/")), project.run_id, project.now
    )
    if not public:
        result.notices.append(
            f"{PRIVATE_SNAPSHOT}: branch {BRANCH} of {project.source.shown(PRIVATE_REPOSITORY)}."
        )


def _carry_out(plan: Plan, transaction: Transaction) -> Result:
    project = plan.project
    result = result_of(plan, will_be_logged=True)
    idle_path = project.locations.records("idle", True)
    idle = project.source.read(idle_path)
    if is_idle(plan, result):
        transaction.commit(
            [FileChange(idle_path, idle, (idle or b"") + Idle(ts=project.now).line().encode())]
        )
        return result
    edited = any(new.data != project.workspace.document(new.path).data for new in plan.workspace.changed())
    records = RecordFiles(plan)
    workspace = plan.workspace.with_documents(visible_documents(plan, result))
    # Archives come first: should the journal itself be lost, text is then in two places and not in none.
    documents = sorted(
        records.documents(workspace.changed()), key=lambda new: new.path in plan.start.memory.documents
    )
    originals = [workspace.originals[document.path] for document in documents]
    changes = [
        FileChange(old.path, old.data, new.data) for old, new in zip(originals, documents, strict=True)
    ]
    tree = project.writable_tree()
    transaction.require_replaceable(changes)
    transaction.check(changes)
    if edited:
        _snapshot(plan, originals, result)
    changes += records.changes(result)
    changes += [FileChange(idle_path, idle, b"")] if idle else []
    paths = [change.path for change in changes]
    locks = [lock for layout in plan.start.memory.layouts for lock in layout.locks_for(paths)]
    with holding([tree.locate(path) for path in locks], 10):
        transaction.commit(changes)
    result.wrote = paths
    return result


def _after_writing(plan: Plan, result: Result, commit: bool) -> None:
    masked = [
        entry for proposal in plan.applied if proposal.op.has(Trait.MASKS) for entry in proposal.entries
    ]
    if plan.op != LIGHT:
        plan.project.cache.save()
        remember(plan.project, list(false_lines(plan.state)))
    if plan.op == FULL and plan.project.git and not (commit or plan.project.history.last_pass):
        shown = (plan.project.source.shown(path) for path in result.wrote)
        if ours := [path for path in shown if not in_git_folder(path) and not path.startswith(("/", "../"))]:
            result.notices.append(f"Commit what this first pass wrote: {listing(ours, 5)}.")
    if masked:
        # Of a key on many lines, its longest is enough to find it.
        found = (entry.raw[s.start : s.end] for entry in masked for s in find_secrets(entry.raw))
        secrets = {max(text.split(), key=len) for text in found}
        result.notices.append(where_it_still_lies(plan.project, secrets, {entry.file for entry in masked}))
    if commit and result.wrote:
        message = f"{SUBJECT} {result.mode} ({result.run})"
        result.committed, notice = commit_whole(plan.project.reopened(), result.wrote, message)
        result.notices += filter(None, [notice])
    elif (
        (git := plan.project.git)
        and not (plan.project.locations.is_private or plan.project.source.is_guest)
        and any(not private for _, private in plan.patches)
    ):
        needed = (
            path for path in result.wrote if path.startswith((RECORDS + "changes-", RECORDS + "branch-"))
        )
        if hidden := sorted(git.ignored(filter(plan.project.workspace.exists, needed))):
            result.notices.append(
                f"git ignores {hidden[0]}, without which a clone cannot undo this. Use `--commit` or `git add -f`."
            )


def _our_files_holding(project: Project, secrets: Collection[str]) -> Iterator[str]:
    """These are read here, since git may ignore them."""
    source = project.source
    for folder in (RECORDS, project.locations.archive(False) + "/"):
        for path in (folder + name for name in source.names(folder.rstrip("/"))):
            if any(secret.encode() in (source.read(path) or b"") for secret in secrets):
                yield source.shown(path)


def where_it_still_lies(project: Project, secrets: Collection[str], paths: Collection[str]) -> str:
    """`paths` are the files in which it was masked."""
    places = [f"the private store ({project.source.shown(LOCAL.rstrip('/'))})"]
    places += _our_files_holding(project, secrets)
    if project.git:
        places += places_holding(project.git, secrets, [*paths, project.locations.archive(False)])
    return f"Rotate the secret. It still lies in {listing(list(dict.fromkeys(places)), 12)}."
