"""One project at one instant: its files, settings and past."""

import os
import posixpath
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import cached_property, partial
from pathlib import Path

from hygiene.cache.clock import Clock
from hygiene.cache.results import Results
from hygiene.claims.audit import AuditState
from hygiene.claims.codebase import Codebase
from hygiene.claims.proofs import Proofs
from hygiene.config.budget import Budget, read_budget
from hygiene.config.policy import Policy, read_policy, shared_policy
from hygiene.errors import ApplyError, InputError
from hygiene.files.claude_memory import opted_in_folders
from hygiene.files.locations import (
    ARCHIVE,
    OPTED_IN_FOLDERS,
    POLICY_FILE,
    RECORDS,
    RUN_LOG,
    STATE_FILE,
    Locations,
    is_a_record,
    is_local,
)
from hygiene.files.private import PrivateStore
from hygiene.files.source import CommitTree, Source, WorkTree
from hygiene.files.workspace import Workspace
from hygiene.git.branches import Branches, branches_of
from hygiene.git.run import why_unreadable
from hygiene.git.view import FILE_LIST, GitView, NoHistory
from hygiene.layouts import read_memory
from hygiene.layouts.archive import Archived, books_in, read_book
from hygiene.layouts.archive_changes import with_branches_folded
from hygiene.layouts.base import Inputs, Memory
from hygiene.layouts.ledger.layout import CONTINUITY
from hygiene.layouts.proposals import stamped_date
from hygiene.markdown.dates import DateReader
from hygiene.markdown.words import excerpt, listing
from hygiene.memo import Memo
from hygiene.migration import earlier_store
from hygiene.model.records import Audited
from hygiene.records.history import History
from hygiene.records.schedule import branch_name, overdue_message


def _work_tree(root: Path, git: GitView | None, also: Sequence[str]) -> tuple[WorkTree, list[str]]:
    """Returns the tree, and what is not looked at."""
    store = PrivateStore.of(root, git)
    tree = WorkTree(root, earlier_store(root, git, store) or store)
    folders, doubted = opted_in_folders(tree, git)
    tree.external = list(dict.fromkeys([*folders, *also]))
    remedy = "it was not opted in on this machine. `hygiene init --claude-memory DIR` does that."
    return tree, [f"the folder that {tree.shown(OPTED_IN_FOLDERS)} names: {remedy}"] if doubted else []


def _has_none_of_our_files(tree: WorkTree, git: GitView) -> bool:
    names = (POLICY_FILE, STATE_FILE, RUN_LOG, ARCHIVE, RECORDS.rstrip("/"))
    if tree.is_private_project or git.signature or any(tree.kind(name) != "missing" for name in names):
        return False
    return not any(is_a_record(path) or path in names for path in git.not_checked_out)


def _home(source: Source) -> str:
    """An agent's own memory folder holds an index and little but Markdown; we keep out of its way."""
    names = set(source.names(""))
    if source.kind(RECORDS + POLICY_FILE) == "file" and POLICY_FILE not in names:
        return RECORDS.rstrip("/")
    signs_of_a_project = {STATE_FILE, POLICY_FILE, "memory", "memories", "CLAUDE.md", "AGENTS.md", "SOUL.md"}
    if "MEMORY.md" not in names or names & signs_of_a_project:
        return ""
    others = [name for name in names if not name.startswith(".") and not name.endswith((".md", ".lock"))]
    inside = (name for folder in others for name in source.names(folder))
    all_are_folders = all(source.kind(name) == "folder" for name in others)
    topics_only = all_are_folders and all(name.endswith(".md") or name[0] == "." for name in inside)
    return RECORDS.rstrip("/") if topics_only and not names & {"docs", "src"} else ""


def _locations(source: Source) -> Locations:
    is_private = isinstance(source, WorkTree) and source.is_private_project
    return Locations(RECORDS.rstrip("/"), is_private=True) if is_private else Locations(_home(source))


def _is_for_git(source: Source, locations: Locations, path: str) -> bool:
    """True for the files that we keep, which are shared even before they are added to git."""
    if locations.is_ours(path) or path in (STATE_FILE, locations.policy):
        return True
    ledger = source.real(CONTINUITY) if source.kind(CONTINUITY) == "file" else None
    return ledger is not None and path.startswith(posixpath.dirname(ledger) + "/")


@dataclass(frozen=True)
class Project(Memo):
    root: Path
    now: datetime
    source: Source
    git: GitView | None
    workspace: Workspace
    locations: Locations
    policy: Policy
    budget: Budget
    history: History
    unknown_caps: list[tuple[int, str]]
    unwritable: str = ""
    """Why nothing may be written here, with the remedy."""
    left_out: tuple[str, ...] = ()
    skipped_checks: dict[str, str] = field(default_factory=dict)
    """What the checkers have had to pass over, with the cause."""

    @classmethod
    def open(
        cls,
        path: str | Path,
        now: datetime | None = None,
        commit: str | None = None,
        signature: Mapping[str, str] | None = None,
        also: Sequence[str] = (),
        *,
        is_guest: bool | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> "Project":
        """With `commit`, everything is read as it was then, and the work tree is not looked at.

        `also` are memory folders outside the project that the user has asked about for this once. With
        `is_guest`, a project that has none of our files gets none; by default it stays as it has been.
        """
        root = Path(path).resolve()
        if not root.is_dir():
            what = "is a file; name the folder that holds it" if root.exists() else "no such folder"
            raise InputError(f"{path}: {what}.")
        now = now or datetime.now(UTC)
        now = Clock.fromtimestamp(int(now.replace(tzinfo=now.tzinfo or UTC).timestamp()), UTC)
        git = GitView.discover(root, commit, signature)
        if git and variables:
            git.variables = variables
        unreadable = "" if git else why_unreadable(root)
        source: Source
        if git and commit:
            source, left_out = CommitTree(git, commit), list[str]()
        elif unreadable:
            source, left_out = WorkTree(root), [f"history, and what git ignores: {unreadable}"]
        else:
            source, left_out = _work_tree(root, git, also)
            if git and (source.store.unadopted.is_dir() if is_guest is None else is_guest):
                source.is_guest = _has_none_of_our_files(source, git)
        workspace, locations = Workspace(source, git, all_private=bool(unreadable)), _locations(source)
        if git and not commit:
            # Each question costs a process, so the usual files are asked about together.
            usual = (*locations.usual_files(now.date()), "CLAUDE.md", "AGENTS.md")
            git.ignored(path for path in usual if source.real(path) == path)
        policy = read_policy(workspace.document(locations.policy), partial(shared_policy, workspace))
        locations = replace(locations, files_dir=policy.files_dir)
        workspace = replace(
            workspace, encoding=policy.encoding, is_for_git=partial(_is_for_git, source, locations)
        )
        budget, unknown_caps = read_budget(workspace.document(locations.budget))
        history = History(source, locations, now)
        workspace = with_branches_folded(workspace, locations.archive(False), history.branches)
        settings = (locations, policy, budget, history, unknown_caps)
        return cls(root, now, source, git, workspace, *settings, unreadable, tuple(left_out))

    def writable_tree(self) -> WorkTree:
        """Raises ApplyError unless it is known which text is private."""
        unsure = self.git.unsure if self.git else {}
        causes = [self.unwritable, self._sparse_checkout]
        if self.git and FILE_LIST in self.git.failures:
            causes.append(
                f"git cannot list its files ({self.git.failures[FILE_LIST]}). See what `git status` says."
            )
        for path in self.workspace.originals:
            if path in unsure:
                causes.append(
                    f"git cannot say whether it ignores {path} ({unsure[path]}). See what `git status` says."
                )
            elif path != path.encode("utf-8", "replace").decode():
                causes.append(f"the name {path!a} is not UTF-8, so no record can hold it. Rename the file.")
        if any(causes) or not isinstance(self.source, WorkTree):
            raise ApplyError(f"Nothing was written: {next(filter(None, causes), 'this is a past state.')}")
        return self.source

    @property
    def _sparse_checkout(self) -> str:
        """Says so if the checkout lacks files of ours, which a command would otherwise start anew."""
        if not self.git or self.locations.is_private:
            return ""
        left_out = self.git.not_checked_out
        wanted = (
            path for path in left_out if self.locations.is_ours(path) or path in self.workspace.originals
        )
        path = min(wanted, default="")
        folder = posixpath.dirname(self.git.prefix + path) or "/" + self.git.prefix + path
        remedy = f"Run `git sparse-checkout add {shlex.quote(folder)}`."
        return f"a sparse checkout leaves out {path}. {remedy}" if path else ""

    @property
    def unchecked(self) -> list[str]:
        """What git has failed to answer so far, and what was not looked at because it cannot be trusted."""
        lines = [*self.left_out, *(f"{what}: {why}." for what, why in self.skipped_checks.items())]
        if self._sparse_checkout:
            lines.append(f"earlier runs and decisions: {self._sparse_checkout}")
        if self.git and self.git.failures:
            remedy = "See `git fsck`."
            if self.git.remote_settings("promisor"):
                remedy = "This is a partial clone: run `git fetch --refetch --no-filter`."
            cause = excerpt(next(iter(self.git.failures.values())), 120)
            lines.append(f"{', '.join(self.git.failures)}: git failed ({cause}). {remedy}")
        return [f"Could not check {line}" for line in lines]

    @property
    def assumed_encodings(self) -> list[str]:
        """A line for each encoding that was detected, and not declared."""
        guessed: dict[str, list[str]] = {}
        for path, document in self.workspace.originals.items():
            if not (document.encoding.startswith("utf-") or self.policy.encoding):
                guessed.setdefault(document.encoding, []).append(path)
        return [
            f"Not Unicode, and read as {encoding}: {listing(paths)}. If that is wrong, set `encoding` in the policy."
            for encoding, paths in guessed.items()
        ]

    @property
    def no_git(self) -> str:
        return self.unwritable if self.workspace.all_private else "this folder is in no repository."

    def reopened(self) -> "Project":
        signature = self.git.signature if self.git else None
        fresh = Project.open(self.root, self.now, None, signature, is_guest=self.source.is_guest or None)
        if fresh.locations == self.locations:
            fresh.history.take_over(self.history)
        return fresh

    def at(self, name: str) -> "Project":
        """This project as it was at a commit that the user named."""
        if not self.git:
            raise InputError(f"`{name}` cannot be checked: {self.no_git}")
        if not (commit := self.git.resolve(name)):
            raise InputError(
                f"`{name}` is not a commit in this repository. In a shallow clone, fetch more history."
            )
        return Project.open(self.root, self.now, commit)

    @cached_property
    def cache(self) -> Results:
        return Results(self.git)

    @cached_property
    def codebase(self) -> Codebase:
        files = self.memory.documents | {
            self.locations.policy: self.workspace.document(self.locations.policy)
        }
        return Codebase(
            self.source, self.git or NoHistory(self.root, files), files, self.skipped_checks, self.cache
        )

    def is_memory(self, path: str) -> bool:
        """True for a file of the memory or of its past, and for our own files."""
        if any(layout.is_reference(path) for layout in self.memory.layouts):
            return False
        if path in self.memory.documents or self.locations.is_ours(path):
            return True
        return any(layout.keeps(path) for layout in self.memory.layouts)

    @cached_property
    def proofs(self) -> Proofs:
        return Proofs(self.codebase, self.is_memory)

    def audit_of(self, memory: Memory, new: Sequence[Audited] = ()) -> AuditState:
        review_before = self.now - timedelta(days=self.policy.durable_review_days)
        return AuditState(
            memory.with_headings, [*self.history.audited, *new], lambda: self.proofs, review_before
        )

    @cached_property
    def memory(self) -> Memory:
        return self.read(self.workspace)

    def read(self, workspace: Workspace) -> Memory:
        memory = read_memory(Inputs(workspace, self.policy, self.locations))
        memory.keep_names(self.history.forms)
        return memory

    @property
    def private_files(self) -> set[str]:
        return {path for path, document in self.memory.documents.items() if document.private}

    def archive_shown(self, private: bool) -> str:
        """The archive's folder, as a line in the memory names it."""
        folder = self.locations.archive(private)
        return self.source.shown(folder) if private else folder

    def archived(self, last_books: int = 0) -> list[Archived]:
        """What the common archives hold, shared and private, in all quarters or in the last few."""
        folders = (self.locations.archive(private) for private in (False, True))
        paths = [path for folder in folders for path in books_in(self.workspace, folder)[-last_books:]]
        dates = DateReader(self.policy.zone)
        return [found for book in self.workspace.documents(paths) for found in read_book(book, dates)]

    def may_be_named(self, path: str, *, private: bool) -> bool:
        """True if a record may name this file. It may be a stranger's, and must not reach code or settings."""
        real = self.source.real(path)
        if real is None or not (real.lower().endswith(".md") or real in self.memory.documents):
            return False
        if private:
            return True
        return not (is_local(real) or os.path.isabs(real))  # noqa: PTH117

    def require_memory(self) -> None:
        if self.memory.names:
            return
        if self.memory.unread:
            raise InputError(next(iter(self.memory.unread.values())))
        if self.workspace.exists(STATE_FILE):
            raise InputError(
                f"{STATE_FILE}: no memory found, as it has no `## Scratch`, `## Episodic` or `## Durable` "
                "section. Add one, or map your own headings with `include` in the policy."
            )
        raise InputError(
            f"No memory found in {self.root}: no {STATE_FILE}, memory/continuity.md, CLAUDE.md, AGENTS.md "
            f"or agent memory folder. Start one with `hygiene init`. {' '.join(self.memory.notices)}".rstrip()
        )

    @property
    def today(self) -> date:
        return self.now.astimezone(self.policy.zone).date()

    @cached_property
    def _branches(self) -> Branches | None:
        """None where nothing that we write is ever merged, and in the workflow's own checkout."""
        if not self.git or self.git.signature or self.locations.is_private or self.source.is_guest:
            return None
        branches = branches_of(self.git)
        return None if branches.current == branch_name(self.git) else branches

    @property
    def on_a_side_branch(self) -> bool:
        """Passes run elsewhere, so what they rewrite would conflict if it were touched here."""
        return self.policy.branches != "any" and bool(self._branches and self._branches.is_on_another)

    @property
    def is_left_to_ci(self) -> bool:
        return self.policy.runner == "ci" and os.environ.get("CI", "").lower() in ("", "0", "false")

    def adds_branch_files(self, *, is_pass: bool) -> bool:
        """True if someone else appends to the records, the archive and the run log, so that this command must not."""
        if not (branches := self._branches):
            return False
        # A detached checkout is where a job runs its pass, and where an agent starts a branch.
        may_become_a_branch = not branches.current and bool(branches.defaults) and not is_pass
        return branches.is_on_another or may_become_a_branch or self.is_left_to_ci

    @property
    def has_policy(self) -> bool:
        return self.workspace.exists(self.locations.policy)

    @property
    def pause(self) -> str:
        """What has paused the writers, if anything."""
        if os.environ.get("MEMORY_PAUSE", "").lower() in ("1", "true", "yes", "on"):
            return "MEMORY_PAUSE is set"
        return f"`paused: true` in {self.locations.policy}" if self.policy.paused else ""

    @property
    def overdue(self) -> str:
        """What to say if the passes have stopped coming."""
        stamp = stamped_date(self.workspace.document(self.locations.proposals), self.now)
        return "" if self.pause else overdue_message(self.history, self.policy, self.git, stamp)

    @property
    def applying_from(self) -> datetime:
        """When the report-only week ends. With no run yet, it is counted from now."""
        first = next(iter(self.history.pass_times()), self.now)
        return first + timedelta(days=self.policy.report_only_days)

    @property
    def phase(self) -> int:
        return self.policy.phase if self.now >= self.applying_from else 1

    @cached_property
    def run_id(self) -> str:
        return self.history.new_run_id(self.now.strftime("%Y%m%dT%H%M%SZ"))
