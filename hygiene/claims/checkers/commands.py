"""A script or target that is gone, and a package manager that the lockfile shows to be the old one."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from hygiene.claims.binding import loss, origin_of
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_test, is_vendored
from hygiene.claims.mentions import Mention
from hygiene.claims.words import code_lines, has_word, uses, words_of_code
from hygiene.git.log import Commit
from hygiene.globs import matching
from hygiene.markdown.patterns import regex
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
_FILES_OF = {
    "make": ("*[Mm]akefile*", "*.mk", "*.make"),
    "just": ("*[Jj]ustfile", "*.just"),
    "task": ("*[Tt]askfile*",),
    "rake": ("*Rakefile", "*.rake"),
    "cargo": ("*.cargo/config*",),
    "composer": ("*composer.json",),
    "tox -e": ("*tox.ini",),
    **dict.fromkeys(_LOCKS[0], ("*package.json",)),
    **dict.fromkeys([*_LOCKS[1], "poe", "hatch"], ("*pyproject.toml", "*Pipfile")),
}
# `pnpm install` works whether or not a script has that name.
_BUILT_IN = word_set(
    "add audit build check ci create exec i init install link lock outdated pack publish remove run setup shell sync "
    "update upgrade version workspace workspaces"
)
_NO_RULE = regex(r"(?m)^(?:[ \t]|\.PHONY).*")
# Task's includes, tox's factors and rake's task classes make names that stand nowhere.
_MAKES_NAMES = regex(r"(?m)^includes:|^\[testenv:[^\n{]*+\{|Task\.new\b")
GLOBAL = regex(r"(?<!\S)(?:-g|--global)\b")
_INSTALLS = {"uv": "uv sync", "yarn": "yarn install"}
_FOR_THE_PROJECT = word_set("install i ci add remove test start sync lock shell update")


def is_of_a_manager(verdict: Verdict) -> bool:
    """True if the command's tool is stale, and not its script."""
    return verdict.claim.kind == "command" and verdict.state == "wrong"


def words_of_manager(tool: str) -> list[str]:
    """Its name, and those of its lockfiles."""
    return [tool, *(name for family in _LOCKS for name in family.get(tool, ()))]


def replaced_manager(code: Codebase, tool: str) -> tuple[str, str, Commit] | None:
    """The tool that took its place, the words for a finding, and the commit that took the old lockfile."""
    family = next((family for family in _LOCKS if tool in family), {})
    if not family or any(not is_test(path) for name in family[tool] for path in code.live.ending(name)):
        return None
    for old in (path for name in family[tool] for path in code.gone.ending(name) if not is_test(path)):
        folder = posixpath.dirname(old)
        locks = ((other, posixpath.join(folder, name)) for other, names in family.items() for name in names)
        beside = [(other, path) for other, path in locks if path in code.files]
        manifest = code.read(posixpath.join(folder, "package.json"))
        is_pinned = f'"{tool}@'.encode() in manifest
        if not is_pinned and (commit := code.deleted_in(old)):
            # Of two lockfiles one is a leftover. The manifest's own scripts call the tool in use.
            in_use = [(other, path) for other, path in beside if has_word(manifest, other)] or beside
            if len({other for other, _ in in_use}) == 1:
                new, lockfile = in_use[0]
                return new, f"has given way to {new}, whose lockfile is {lockfile}", commit
    return None


def _old_manager(code: Codebase, mention: Mention, is_script: bool) -> Verdict | None:
    claim = mention.claim
    rest = re.split(r"[`#&;|]", mention.line_text.partition(claim.written)[2])[0].strip()
    if GLOBAL.search(rest) or not (claim.symbol or is_script or claim.name in _FOR_THE_PROJECT):
        return None
    found = code.once((replaced_manager, claim.value), lambda: replaced_manager(code, claim.value))
    # To install a named package may be advice for this project's own users.
    is_in_a_comment = claim.form == "shell" and "#" in mention.line_text.partition(claim.written)[0]
    if not found or is_in_a_comment or (claim.name in ("install", "i") and rest):
        return None
    new, detail, commit = found
    if claim.name in ("install", "sync") and not claim.symbol:
        replacement = "" if rest else _INSTALLS.get(new, f"{new} install")
    else:
        # Tools differ in whether a flag goes to the script.
        runs = (is_script and " -" not in f" {rest}") or (claim.symbol and new in _LOCKS[1])
        replacement = f"{new} run {claim.name}" if runs else ""
    # Each tool has its own way to name a workspace.
    replacement = replacement if claim.written.count(" ") == 1 + bool(claim.symbol) else ""
    replacement = "" if has_word(mention.line_text.encode(), new) else replacement
    return Verdict(
        claim,
        "wrong",
        detail,
        subject=claim.value,
        commit=commit,
        replacement=replacement,
        is_unambiguous=True,
    )


def _npm_scripts(text: str) -> list[str] | None:
    """Returns None for a file that does not parse."""
    try:
        return list(json.loads(text).get("scripts", {}))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def _defines(name: str, path: str, text: str) -> bool:
    """Whatever the runner, a script's name opens a line, or follows a word such as `task`."""
    if path.endswith("package.json"):
        return name in text and name in (_npm_scripts(text) or ())
    head = re.compile(
        rf"(?:task |\[testenv|(?:[\w-]+ )*(?=\S+:))?\W?{re.escape(name)}(?:[\"' ][^:=]*)?(?:[:=\]]| do)"
    )
    return name in text and any(
        head.match(line) for line in code_lines(text) if name in line and len(line) < 400
    )


def _may_still_run(code: Codebase, mention: Mention, paths: Sequence[str]) -> bool:
    """The name may have moved into a variable, an alias or a pattern, or may be a dependency's."""
    claim, texts = mention.claim, {path: code.text(path) for path in paths}
    if claim.value in _LOCKS[0]:
        for path in (path for path, text in texts.items() if _npm_scripts(text) is None):
            code.unchecked[f"what notes say of {path}"] = "it does not parse"
            return True
        if claim.value == "npm" and (claim.symbol or claim.name == "test"):
            return False
    if (
        not claim.symbol
        and claim.value in (*_LOCKS[0], *_LOCKS[1])
        and claim.name in _BUILT_IN - {"build", "check"}
    ):
        return True
    heads = (line.partition(":")[0] for text in texts.values() for line in code_lines(text) if "%" in line)
    patterns = [head.replace("%", "*") for head in heads if "%" in head]
    # A namespace comes from an included file, which has the bare name.
    word = claim.name if claim.value in _LOCKS[0] else claim.name.rpartition(":")[2]
    if any(map(_MAKES_NAMES.search, texts.values())):
        return True
    # A recipe runs other programs, and `.PHONY` defines nothing.
    rules = (
        _NO_RULE.sub("", text.replace("\\\n", " ")) if claim.value in ("make", "just") else text
        for text in texts.values()
    )
    return any(uses(text, word) for text in rules) or bool(matching([claim.name], patterns))


def _script(code: Codebase, mention: Mention, paths: Sequence[str]) -> Verdict | None:
    claim = mention.claim
    if _may_still_run(code, mention, paths) or code.is_partly_hidden():
        return None
    gone = code.once((_script, claim.value), lambda: matching(sorted(code.gone.all), _FILES_OF[claim.value]))
    earlier = [path for path in gone if not (is_test(path) or is_vendored(path))]
    if not (edit := loss(code, [*paths, *earlier], origin_of(code, mention), partial(_defines, claim.name))):
        return None
    new = words_of_code(code).renamed_to(claim.name, edit)
    if new and _defines(new, edit.path, code.text(edit.path)):
        # Without `run`, npm knows few scripts, and any tool's own command comes first.
        needs_run = claim.value in _LOCKS[0] and (claim.value in ("npm", "bun") or new in _BUILT_IN)
        replacement = claim.written.removesuffix(claim.name) + "run " * (needs_run and not claim.symbol) + new
        detail, commit = f"is now {new}", edit.commit
        return Verdict(claim, "obsolete", detail, subject=claim.name, commit=commit, replacement=replacement)
    return Verdict(claim, "obsolete", f"is no longer in {edit.path}", subject=claim.name, commit=edit.commit)


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    files = {tool: matching(code.git.files, _FILES_OF[tool]) for tool in {m.claim.value for m in mentions}}
    for mention in mentions:
        claim, paths = mention.claim, files[mention.claim.value]
        path = next((path for path in paths if _defines(claim.name, path, code.text(path))), "")
        verdict = None if path else _script(code, mention, paths)
        verdict = verdict or _old_manager(code, mention, bool(path))
        if verdict or path:
            yield mention, verdict or Verdict(claim, "holds", path, subject=claim.name)
