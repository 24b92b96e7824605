"""Where files are read from: the work tree, or a commit. Paths are relative, with forward slashes."""

import errno
import os
import posixpath
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from hygiene.errors import ApplyError, InputError
from hygiene.files.locations import RECORDS, in_git_folder, is_a_record, is_local
from hygiene.files.private import PrivateStore
from hygiene.git.view import GitView

MAX_FILE_BYTES = 32 * 2**20
MAX_RECORDS_BYTES = 256 * 2**20
MAX_FILES = 50_000
_NEVER_SEARCHED = {".git", ".hygiene", "node_modules", "__pycache__", ".venv", "venv"}

FORBIDDEN = "a link or path that leads out of the project, into .git, or to or from .hygiene"
Kind = Literal["file", "folder", "missing", "outside"]


def _check_size(path: str, size: int) -> None:
    if size > (most := MAX_RECORDS_BYTES if path.endswith(".jsonl") else MAX_FILE_BYTES):
        remedy = "Move its oldest lines elsewhere." if path.endswith(".jsonl") else "Split it."
        raise InputError(f"{path}: larger than the limit of {most >> 20} MiB. {remedy}")


def _may_lead_to(path: str, real: str) -> bool:
    """Nothing leads into `.git`, and no link leads to or from our own folder."""
    ours = any(f"{name}/".lower().startswith(RECORDS) for name in (path, real))
    return not in_git_folder(real) and (not ours or posixpath.normpath(path) == real)


class Source(ABC):
    work_tree = ""
    """Git's name for a linked work tree."""
    is_guest = False
    """The project has none of our files and gets none, so what we keep lies in the private store."""

    @cached_property
    def looked_at(self) -> set[str]:
        """Every path that an answer can have depended on."""
        return set()

    @abstractmethod
    def real(self, path: str) -> str | None:
        """The path with links followed, or None where it leads to what we may not read or write."""

    @abstractmethod
    def kind(self, path: str) -> Kind: ...

    @abstractmethod
    def read(self, path: str) -> bytes | None: ...

    @abstractmethod
    def names(self, folder: str) -> list[str]:
        """What a folder holds directly, sorted."""

    def shown(self, path: str) -> str:
        """The name by which a user can open the file."""
        return path

    def walk(self, folder: str = "") -> Iterator[str]:
        """Every file below a folder. Links to folders are not followed."""
        waiting, count = [folder], 0
        while waiting:
            parent = waiting.pop()
            real_parent = self.real(parent)
            for name in self.names(parent):
                path = posixpath.join(parent, name)
                if (count := count + 1) > MAX_FILES:
                    raise InputError(f"{folder or '.'}: holds more than the limit of {MAX_FILES:,} files.")
                if (kind := self.kind(path)) == "file":
                    yield path
                elif kind == "folder" and name not in _NEVER_SEARCHED:
                    if self.real(path) == posixpath.join(real_parent or "", name):
                        waiting.append(path)


class WorkTree(Source):
    """Every read, write and deletion gets its path from `real`.

    `external` folders lie outside the root and were opted in; their files have absolute paths.
    """

    def __init__(self, root: Path, store: PrivateStore | None = None) -> None:
        self.root = root
        self.external: Sequence[str] = ()
        self._inside = root.as_posix().rstrip("/") + "/"
        self._folders: dict[str, str] = {}
        self.use(store or PrivateStore.at(Path(os.devnull)))

    def use(self, store: PrivateStore) -> None:
        self.store, self.is_private_project = store, store.is_private_project
        self.work_tree = store.work_tree

    def _in_store(self, path: str) -> Path | None:
        place = self.store.place_of(path, is_private_project=self.is_private_project)
        return self.store.unadopted / path if not place and self.is_guest and is_a_record(path) else place

    def on_disk(self, path: str) -> str:
        place = self._in_store(path)
        return place.as_posix() if place else posixpath.join(self._inside, path)

    def shown(self, path: str) -> str:
        return self.on_disk(path).removeprefix(self._inside)

    def _resolved(self, path: str) -> str:
        folder, name = posixpath.split(path)
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(self.root / folder)
        # Strings, not Path objects: those cost more than the system calls, ten thousand times over.
        full = os.path.join(self._folders[folder], name)  # noqa: PTH118
        full = os.path.realpath(full) if name in ("", ".", "..") or os.path.islink(full) else full  # noqa: PTH114
        return full.replace(os.sep, "/")

    def real(self, path: str) -> str | None:
        try:
            if place := self._in_store(path):
                has_no_link = os.path.realpath(place) == str(place)
                return path if has_no_link and posixpath.normpath(path) == path else None
            full = self._resolved(path)
        except (OSError, ValueError):
            return None
        if (full + "/").startswith(self._inside):
            real = full[len(self._inside) :]
            return real if _may_lead_to(path, real) else None
        folder = next((folder for folder in self.external if (full + "/").startswith(folder + "/")), None)
        return full if folder and not in_git_folder(full[len(folder) :]) else None

    def locate(self, path: str) -> Path:
        """Where to write or delete. The path must be a real one, with no link in it."""
        self._folders.clear()
        if self.real(path) != path:
            raise ApplyError(f"{path}: {FORBIDDEN}, so nothing was changed. Remove the link.")
        return Path(self.on_disk(path))

    def kind(self, path: str) -> Kind:
        self.looked_at.add(path)
        if (real := self.real(path)) is None:
            return "outside"
        try:
            mode = os.stat(self.on_disk(real)).st_mode  # noqa: PTH116
        except ValueError:  # A NUL, which no name can hold.
            return "missing"
        except OSError as error:
            return "missing" if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP) else "outside"
        return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "missing"

    def read(self, path: str) -> bytes | None:
        if self.kind(path) != "file":
            return None
        try:
            with open(self.on_disk(path), "rb") as file:  # noqa: PTH123
                _check_size(path, os.fstat(file.fileno()).st_size)
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None

    def names(self, folder: str) -> list[str]:
        if self.kind(folder) != "folder":
            return []
        try:
            names = sorted(os.listdir(self.on_disk(folder)))  # noqa: PTH208
        except OSError as error:
            raise InputError(f"{folder}: cannot be read ({error.strerror}). Check its permissions.") from None
        if len(names) > MAX_FILES:
            raise InputError(f"{folder or '.'}: holds more than the limit of {MAX_FILES:,} files.")
        return names


class CommitTree(Source):
    def __init__(self, git: GitView, commit: str) -> None:
        self.git, self.commit = git, commit
        self._blobs: dict[str, bytes] = {}

    @cached_property
    def _files(self) -> dict[str, tuple[str, str]]:
        """The mode and the object of each. What a commit holds of `.hygiene/local` is not ours."""
        if (files := self.git.tree(self.commit)) is None:
            raise self._unreadable("the files")
        return {path: file for path, file in files.items() if not is_local(path)}

    def _unreadable(self, what: str) -> InputError:
        return InputError(
            f"git cannot give {what} of commit {self.commit[:7]}, so it could not be checked. "
            "In a partial clone, run `git fetch --refetch --no-filter`."
        )

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {"": set()}
        for path in self._files:
            while path:
                path, _, name = path.rpartition("/")
                folders.setdefault(path, set()).add(name)
        return folders

    def _blob(self, path: str) -> bytes:
        sha = self._files[path][1]
        if sha not in self._blobs:
            # Memory comes by the folder, and one process for all of it is far cheaper than one a file.
            folder = posixpath.dirname(path)
            beside = (posixpath.join(folder, name) for name in self._folders[folder] if name.endswith(".md"))
            others = {self._files[p][1] for p in beside if p in self._files} - self._blobs.keys()
            sizes = self.git.sizes([sha, *others]) or self.git.sizes([sha])
            if sha not in sizes:
                raise self._unreadable(path)
            _check_size(path, sizes[sha])
            wanted = [name for name, size in sizes.items() if name == sha or size < 2**18]
            self._blobs |= {
                name: data or b"" for name, data in zip(wanted, self.git.blobs(wanted), strict=True)
            }
        return self._blobs[sha]

    def real(self, path: str) -> str | None:
        for _ in range(8):
            path = posixpath.normpath(path)
            if path.startswith(("/", "../")) or path == "..":
                break
            if path not in self._files or self._files[path][0] != "120000":
                return "" if path == "." else path
            path = posixpath.join(posixpath.dirname(path), self._blob(path).decode("utf-8", "replace"))
        return None

    def kind(self, path: str) -> Kind:
        if (real := self.real(path)) is None:
            return "outside"
        return "file" if real in self._files else "folder" if real in self._folders else "missing"

    def read(self, path: str) -> bytes | None:
        if (real := self.real(path)) not in self._files or real is None:
            return None
        return self._blob(real)

    def names(self, folder: str) -> list[str]:
        real = self.real(folder)
        return [] if real is None else sorted(self._folders.get(real, ()))
