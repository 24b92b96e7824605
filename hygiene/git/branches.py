"""The branches of a checkout, and whether it is the place to change memory."""

from typing import NamedTuple

from hygiene.errors import ApplyError
from hygiene.git.view import GitView

_USUAL_DEFAULTS = ("main", "master", "trunk")
_PLACES = ("refs/heads/", "refs/remotes/origin/")
_BY_REF = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
# No ref stands for these, so git is asked where it keeps their state.
_BY_STATE = {"rebase-merge": "rebase", "rebase-apply": "rebase", "SQUASH_MSG": "squash merge"}


def unfinished_operation(git: GitView) -> str:
    refs = git.ask("cat-file", "--batch-check", stdin="\n".join(_BY_REF), about="").splitlines()
    for name, answer in zip(_BY_REF.values(), refs, strict=False):
        if not answer.endswith(" missing"):
            return name
    questions = (word for state in _BY_STATE for word in ("--git-path", state))
    places = git.ask("rev-parse", *questions).splitlines()
    found = (
        name for name, place in zip(_BY_STATE.values(), places, strict=False) if (git.root / place).exists()
    )
    name = next(found, "")
    # A squash that was unstaged or stashed leaves its message behind.
    if name == "squash merge" and git.run("diff-index", "--cached", "--quiet", "HEAD", "--").ok:
        return ""
    return name


def require_no_operation(git: GitView | None) -> None:
    if git and (operation := unfinished_operation(git)):
        raise ApplyError(f"A git {operation} is in progress, so nothing was changed. Finish it first.")


class Branches(NamedTuple):
    current: str
    """Empty where HEAD is detached."""
    defaults: list[str]
    upstream: str
    tips: dict[str, str]

    @property
    def is_on_another(self) -> bool:
        return bool(self.current and self.defaults) and self.current not in self.defaults


def branches_of(git: GitView) -> Branches:
    columns = "%(refname)%00%(HEAD)%00%(symref)%00%(objectname)%00%(upstream)"
    listed = git.ask("for-each-ref", f"--format={columns}", "refs/heads", "refs/remotes")
    refs = [line.split("\0") for line in listed.split("\n") if line]
    tips = {name: sha for name, _, _, sha, _ in refs}
    current, upstream = next(((name, up) for name, head, _, _, up in refs if head == "*"), ("", ""))
    remote_default = next((to for name, _, to, _, _ in refs if name == "refs/remotes/origin/HEAD"), "")
    defaults = [name for name in _USUAL_DEFAULTS if any(place + name in tips for place in _PLACES)]
    if remote_default:
        defaults = [remote_default.removeprefix("refs/remotes/origin/")]
    return Branches(current.removeprefix("refs/heads/"), defaults, upstream, tips)


def wrong_branch(git: GitView, any_branch: bool) -> str:
    """Why a pass here would conflict with a pass elsewhere; empty if it would not."""
    branch, defaults, upstream, tips = branches_of(git)
    if defaults and not any_branch and branch not in defaults:
        if branch:
            return f"this is branch {branch}, not {defaults[0]}"
        head = git.resolve("HEAD")
        if head and all(tips.get(place + name) != head for place in _PLACES for name in defaults):
            return f"HEAD is detached from {defaults[0]}"
    if upstream in tips and tips[upstream] != tips["refs/heads/" + branch]:
        behind = git.ask("rev-list", "--count", f"refs/heads/{branch}..{upstream}").strip()
        if behind not in ("", "0"):
            return f"{branch} is behind {upstream.removeprefix('refs/remotes/')}; pull first"
    return ""
