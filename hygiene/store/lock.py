"""One writer a project, also for a single file outside a plan. The system holds the lock, so it dies with its process."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hygiene.errors import ApplyError
from hygiene.files.disk import read_or_none, write_atomically
from hygiene.files.locations import LOCAL
from hygiene.files.private import REGISTRATION, SUBFOLDER, PrivateStore, registry_folder
from hygiene.migration import earlier_store, migrate
from hygiene.project import Project
from hygiene.store.transaction import FileChange, StaleError, Transaction


@contextmanager
def holding(paths: Sequence[Path], wait_seconds: float) -> Iterator[None]:
    with ExitStack() as held:
        try:
            for path in paths:
                held.enter_context(FileLock(path, timeout=wait_seconds))
        except Timeout as error:
            raise ApplyError(f"{error.lock_file}: another writer holds this lock. Try again later.") from None
        yield


def create_store(store: PrivateStore) -> None:
    for folder in (store.shared, store.own):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(OSError):  # Some file systems have no modes.
            folder.chmod(0o700)
    # A repository may yet be made around a store that lies beside the memory.
    if not store.is_trusted and read_or_none(ignore := store.shared / ".gitignore") != b"*\n":
        write_atomically(ignore, b"*\n")


def register(root: Path) -> None:
    """Lists a private project for `--all-private`, under the path that it has now."""
    folder = registry_folder(root)
    if not (folder / REGISTRATION).exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(folder / REGISTRATION, os.fsencode(root))


@contextmanager
def project_lock(project: Project, wait_seconds: float) -> Iterator[bool]:
    """Yields True if the private files have moved since the project was opened."""
    tree, store = project.writable_tree(), PrivateStore.of(project.root, project.git)
    has_moved = tree.store != store
    tree.use(store)
    lock, _ = tree.locate(LOCAL + "lock"), tree.locate(LOCAL + ".gitignore")
    create_store(store)
    with holding([lock], wait_seconds):
        if project.git and project.git.prefix and not (store.shared / SUBFOLDER).exists():
            write_atomically(store.shared / SUBFOLDER, os.fsencode(project.git.prefix))
        # A linked work tree may have files in both of the earlier places.
        for _attempt in range(2):
            if earlier := earlier_store(project.root, project.git, store):
                # The earlier release may be running still.
                with holding([earlier.shared / "lock"], wait_seconds):
                    migrate(project.root, project.git, earlier, store)
        tree.use(store)
        if tree.is_private_project and not store.work_tree:
            with suppress(OSError):  # A home that is read-only stops no command.
                register(project.root)
        for litter in (*store.shared.glob("tmp-*"), *store.shared.glob("snapshots-*")):
            shutil.rmtree(litter, ignore_errors=True)  # It follows no link.
        yield has_moved


def update(project: Project, path: str, change: Callable[[bytes], bytes]) -> None:
    """`change` is given the file's bytes, which are empty where there is no file."""
    tree = project.writable_tree()
    try:
        with project_lock(project, 60):
            transaction, real = Transaction(tree), tree.real(path) or path
            transaction.recover()
            old = tree.read(real)
            changes = [FileChange(real, old, change(old or b""))]
            transaction.require_replaceable(changes)
            transaction.commit(changes)
    except StaleError:
        raise ApplyError(f"{tree.shown(path)}: someone changed it meanwhile. Try again.") from None
    except OSError as error:
        raise ApplyError(
            f"{tree.shown(path)}: cannot be written ({error.strerror}). Check space and permissions."
        ) from None


def save(project: Project, path: str, text: str) -> None:
    update(project, path, lambda _: text.encode())
