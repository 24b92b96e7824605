"""Where the workflow installs this product from. Never a bare name, which a stranger could own."""

import json
from importlib import metadata
from pathlib import Path

from hygiene.bundled import INSTALLED_IN
from hygiene.errors import InputError
from hygiene.git.queries import last_pushed
from hygiene.git.view import GitView
from hygiene.markdown.patterns import regex

EXAMPLE = "git+https://github.com/OWNER/REPOSITORY@TAG"
_URL = regex(r"(?:git\+)?(?P<scheme>https?|ssh|git)://(?:[^/]*@)?(?P<host>[\w.-]+(?::\d+)?)(?P<path>/[^?]+)")
_SCP = regex(r"[\w.-]+@(?P<host>[\w-]+\.[\w.-]+):/?(?P<path>.+)")
_NAMED = regex(r"memory[-_]hygiene(\[[\w,]+\])?\s*@\s*")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


def _public_url(url: str) -> str:
    """For pip, without credentials. A runner has no SSH key, so SSH becomes HTTPS. Empty if not remote."""
    if scp := _SCP.fullmatch(url):
        url = f"ssh://{scp['host']}/{scp['path']}"
    if not (found := _URL.match(url)):
        return ""
    scheme, host, path = found.groups()
    if scheme in ("ssh", "git"):
        scheme, host = "https", host.partition(":")[0]
    is_archive = path.partition("#")[0].endswith(_ARCHIVES)
    return f"{'' if is_archive else 'git+'}{scheme}://{host}{path}"


def checked(spec: str) -> str:
    """The spec as it may be written out. Errors do not repeat it, since it may hold a password."""
    spec = spec.strip()
    named = _NAMED.match(spec)
    place = spec[named.end() :] if named else spec
    in_repository = not named and (place == "." or place.startswith("./"))
    if not (place := place if in_repository else _public_url(place)):
        raise InputError(
            f"--install-from takes a URL, such as {EXAMPLE}, or a path in the repository that starts with `./`. "
            "A package name would install someone else's code, and a runner cannot see this machine's folders."
        )
    if "${{" in place or not place.isprintable():
        raise InputError("--install-from cannot hold `${{` or a control character.")
    return (named[0] if named else "") + place


def _from_checkout(folder: Path) -> str:
    git = GitView.discover(folder) if folder.is_dir() else None
    # Below the top, the repository is someone's project that merely holds our environment.
    if not git or git.prefix or not (url := _public_url(git.config("remote.origin.url"))):
        return ""
    commit = last_pushed(git)
    return f"{url}@{commit}" if commit else url


def origin_of_this_copy() -> str:
    """The remote git URL that it came from, pinned to its commit. Empty if there is none."""
    if (INSTALLED_IN / "pyproject.toml").is_file():
        return _from_checkout(INSTALLED_IN)
    try:
        record = json.loads(metadata.distribution("memory-hygiene").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return ""
    url = str(record.get("url", ""))
    if url.startswith("file:"):
        from urllib.request import url2pathname

        return _from_checkout(Path(url2pathname(url.removeprefix("file://"))))
    if "vcs_info" in record and (public := _public_url(url)):
        return f"{public}@{record['vcs_info']['commit_id']}"
    return ""
