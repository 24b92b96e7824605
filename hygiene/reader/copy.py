"""What an agent may see of the project: the tracked files as they are now, less credentials and our own records."""

import posixpath
from contextlib import suppress
from pathlib import Path

from hygiene.errors import InputError
from hygiene.files.locations import RECORDS
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.project import Project

_CREDENTIALS = regex(
    r"(?i)(?:^|/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|gpg|tfstate|tfvars)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg)"
    r"|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini))?)$|(?:^|/)\.(?:ssh|aws|gnupg|git)/"
)
_KEY = regex(r"-----BEGIN [A-Z ]*PRIVATE KEY")


def holds_credentials(path: str) -> bool:
    return bool(_CREDENTIALS.search(path))


def _content(project: Project, path: str) -> bytes | None:
    """A link becomes a copy of the file that it leads to, if that may be seen."""
    real, archive = project.source.real(path) or "", project.locations.archive(False) + "/"
    if not project.codebase.may_quote(path) or project.source.kind(path) != "file":
        return None
    if any(holds_credentials(name) or name.startswith((RECORDS, archive)) for name in (path, real)):
        return None
    document = project.memory.documents.get(real)
    if document and (document.private or document.secrets):
        return None if document.private else mask(document.text).encode("utf-8", "replace")
    data = project.source.read(path)
    if data and b"PRIVATE KEY" in data and _KEY.search(text := data.decode("utf-8", "replace")):
        return mask(text).encode()
    return data


def copy_project(project: Project, folder: Path) -> None:
    folder.mkdir(parents=True)
    for path in project.codebase.git.files:
        with suppress(InputError):  # It is too large, or cannot be read.
            if ".." not in path.split("/") and (data := _content(project, path)) is not None:
                (folder / posixpath.dirname(path)).mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(data)
