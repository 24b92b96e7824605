"""The little of GitHub's REST API that one standing pull request needs."""

import json
import os
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from time import sleep, time
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from hygiene.errors import ApplyError, InputError
from hygiene.markdown.words import excerpt

_TITLE = "Memory hygiene"
_PERMISSION = (
    ' Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests",'
    " or give the workflow an App token."
)
_ATTEMPTS, _FIRST_PAUSE, _LONGEST_WAIT = 4, 1, 240


class _CallError(Exception):
    """The cause, and the seconds after which another try may work."""


def _seconds_to_wait(error: HTTPError, said: str) -> float | None:
    """A 403 is a rate limit where the headers or the message say so."""
    after, reset = (error.headers.get(name, "").strip() for name in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return int(after)
    if error.code not in (403, 429):
        return _FIRST_PAUSE if error.code >= 500 else None
    if error.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return int(reset) - time()
    return 60 if error.code == 429 or "rate limit" in said.lower() else None


@dataclass(frozen=True)
class PullRequests:
    api: str
    repository: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "PullRequests":
        names = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
        if missing := [name for name in names if not os.environ.get(name)]:
            raise InputError(
                f"Not set: {', '.join(missing)}. `hygiene schedule github` makes a workflow that has them."
            )
        return cls(*(os.environ[name].strip() for name in names))

    def _call(self, method: str, path: str, **fields: str) -> Any:
        request = Request(
            f"{self.api.rstrip('/')}/repos/{self.repository}/pulls{path}",
            json.dumps(fields).encode() if fields else None,
            {"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
            method=method,
        )
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            said = excerpt(error.read().decode("utf-8", "replace"), 200)
            wait = _seconds_to_wait(error, said)
            remedy = _PERMISSION if error.code == 403 and wait is None else ""
            raise _CallError(f"answered {error.code}: {said}.{remedy}", wait) from None
        except (OSError, HTTPException, ValueError) as error:
            raise _CallError(f"gave no usable answer ({error}).", _FIRST_PAUSE) from None

    def _keep(self, branch: str, base: str, body: str, needed: bool) -> str:
        head = f"{self.repository.partition('/')[0]}:{branch}"
        standing = self._call("GET", "?" + urlencode({"state": "open", "head": head}))
        if standing:
            closing = {} if needed else {"state": "closed"}
            pull = self._call("PATCH", f"/{standing[0]['number']}", body=body, **closing)
        elif needed:
            pull = self._call("POST", "", title=_TITLE, head=branch, base=base, body=body)
        return str(pull["html_url"]) if needed else ""

    def keep(self, branch: str, base: str, body: str, *, needed: bool) -> str:
        """Opens, updates or closes the branch's pull request. Returns its address while it is open."""
        # Each attempt starts by looking, since a call that failed may have opened one all the same.
        for attempt in count(1):
            try:
                return self._keep(branch, base, body, needed)
            except _CallError as error:
                cause, wait = error.args
            if wait is None or wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
                break
            sleep(max(wait, _FIRST_PAUSE * attempt))
        again = "" if wait is None else " Run the workflow again later."
        raise ApplyError(
            f"The branch is pushed, but its pull request is not up to date. GitHub {cause}{again}"
        )
