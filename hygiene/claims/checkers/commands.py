"""A script or target that is gone, and a package manager that the lockfile shows to be the old one."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_test
from hygiene.claims.manifests import manifests_of, plain_name
from hygiene.claims.mentions import Mention
from hygiene.claims.words import has_word, words_of_code
from hygiene.git.log import Commit
from hygiene.globs import matching
from hygiene.markdown.words import word_set

_LOCKS: list[dict[str, tuple[str, ...]]] = [
    {
        "npm": ("package-lock.json",),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"poetry": ("poetry.lock",), "uv": ("uv.lock",), "pdm": ("pdm.lock",), "pipenv": ("Pipfile.lock",)},
]
_RUNNERS = (
    dict.fromkeys(_LOCKS[0], "npm")
    | dict.fromkeys([*_LOCKS[1], "poe", "hatch"], "python")
    | {"tox -e": "tox"}
)
# `pnpm install` works whether or not a script has that name.
_BUILT_IN = word_set(
    "add audit build check ci create exec i init install link lock outdated pack publish remove run setup shell sync "
    "update upgrade version workspace workspaces"
)
_INSTALLS = {"uv": "uv sync", "yarn": "yarn install"}
_FOR_THE_PROJECT = word_set("install i ci add remove test start sync lock shell update")


def replaced_manager(code: Codebase, tool: str) -> tuple[str, str, Commit] | None:
    """The tool that took its place, that one's lockfile, and the commit that took the old lockfile."""
    family = next((family for family in _LOCKS if tool in family), {})
    if not family or any(not is_test(path) for name in family[tool] for path in code.live.ending(name)):
        return None
    for old in (path for name in family[tool] for path in code.gone.ending(name) if not is_test(path)):
        folder = posixpath.dirname(old)
        locks = ((other, posixpath.join(folder, name)) for other, names in family.items() for name in names)
        beside = [(other, path) for other, path in locks if path in code.files]
        tools = (item for _, item in manifests_of(code).now if item.kind == "tool")
        pinned = any(item.name == tool and not item.is_minimum for item in tools)
        if not pinned and (commit := code.deleted_in(old)):
            # Of two lockfiles one is a leftover. The manifest's own scripts call the tool in use.
            manifest = code.read(posixpath.join(folder, "package.json"))
            in_use = [(other, path) for other, path in beside if has_word(manifest, other)] or beside
            if len({other for other, _ in in_use}) == 1:
                return *in_use[0], commit
    return None


def _old_manager(code: Codebase, mention: Mention, is_script: bool) -> Verdict | None:
    claim = mention.claim
    rest = re.split(r"[`#&;|]", mention.line_text.partition(claim.written)[2])[0].strip()
    is_global = re.search(r"(?<!\S)(?:-g|--global)\b", rest)
    if is_global or not (claim.symbol or is_script or claim.name in _FOR_THE_PROJECT):
        return None
    found = code.once((replaced_manager, claim.value), lambda: replaced_manager(code, claim.value))
    # To install a named package may be advice for this project's own users.
    if not found or not mention.is_of_today or (claim.name in ("install", "i") and rest[:1].isalpha()):
        return None
    new, lockfile, commit = found
    if claim.name in ("install", "sync") and not claim.symbol:
        replacement = "" if rest else _INSTALLS.get(new, f"{new} install")
    else:
        runs = (is_script and not rest.startswith("-")) or (claim.symbol and _RUNNERS[new] == "python")
        replacement = f"{new} run {claim.name}" if runs else ""
    detail = f"uses {claim.value}, but {lockfile} has replaced its lockfile"
    return Verdict(claim, "wrong", detail, subject=claim.value, commit=commit, replacement=replacement)


def _script(code: Codebase, mention: Mention, script: str) -> Verdict | None:
    claim, manifests = mention.claim, manifests_of(code)
    runner = script.partition(" ")[0]
    if runner in ("npm", "python") and not claim.symbol and claim.value != "poe":
        if claim.name in _BUILT_IN - {"build", "check"} or runner == "python":
            return None
    # As a dependency's name it still runs, and a pattern or a variable may stand for any target.
    open_ended = (
        item.name[len(runner) + 1 :] for _, item in manifests.now if item.name.startswith(runner + " ")
    )
    patterns = (name for name in open_ended if re.search(r"[%$]", name) and re.search(r"^[a-z]|%", name))
    if matching([claim.name], [re.sub(r"%|\$[({]\w+[)}]", "*", name) for name in patterns]):
        return None
    if any(item.kind == "dependency" and item.name == plain_name(claim.name) for _, item in manifests.now):
        return None
    if manifests.broken or not mention.is_of_today:
        return None
    if not (edit := manifests.lost(claim.name, lambda item: item.name == script)):
        return None
    new = words_of_code(code).renamed_to(claim.name, edit)
    if any(item.name == f"{runner} {new}" for _, item in manifests.now):
        replacement = claim.written.removesuffix(claim.name) + new
        detail, commit = f"is now {new}", edit.commit
        return Verdict(claim, "obsolete", detail, subject=claim.name, commit=commit, replacement=replacement)
    return Verdict(claim, "obsolete", f"is no longer in {edit.path}", subject=claim.name, commit=edit.commit)


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    defined = {item.name: path for path, item in manifests_of(code).now if item.kind == "script"}
    for mention in mentions:
        claim = mention.claim
        runner = _RUNNERS.get(claim.value, claim.value)
        script = f"{runner} {claim.name}"
        # A namespace comes from an included file, which has the bare name.
        path = defined.get(script) or (
            runner in ("task", "rake", "just") and defined.get(f"{runner} {claim.name.rpartition(':')[2]}")
        )
        verdict = None if path else _script(code, mention, script)
        verdict = verdict or _old_manager(code, mention, bool(path))
        if verdict or path:
            yield mention, verdict or Verdict(claim, "holds", str(path), subject=claim.name)
