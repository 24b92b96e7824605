"""Writes one file outside a plan, with the same care for other writers."""

from collections.abc import Callable

from hygiene.errors import ApplyError
from hygiene.project import Project
from hygiene.store.lock import project_lock
from hygiene.store.transaction import FileChange, StaleError, Transaction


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
