"""A version, a port or a dependency, bound to the line of a project file on which it stood beside its name.

No format is parsed, so a new kind of manifest needs no code.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from hygiene.claims.binding import doubt, loss, origin_of
from hygiene.claims.checkers.commands import replaced_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_code, is_source, is_test
from hygiene.claims.mentions import Mention
from hygiene.claims.words import code_lines, words_of_code
from hygiene.markdown.patterns import regex

_DEEPEST, _MOST_CHARACTERS = 2, 50_000
_OTHER_NAMES = {"go": "go|golang", "node": "node|nodejs|nvmrc", "java": "java|jdk|maven.compiler"}
_DEPENDENCY = regex(
    r"([@\w][\w./-]*+)(?:\[[\w,]*\])?(?:[\"']? ?[:=] ?(?:\{ version = )?[\"'][~^>=]*| ?[=>~]= ?| v)\d"
)


def declaring_files(code: Codebase) -> dict[str, str]:
    """Returns the text, in lower case, of each small file near the top that is neither source nor prose."""

    def read() -> dict[str, str]:
        near = (path for path in code.git.files if path.count("/") <= _DEEPEST and not is_test(path))
        wanted = (path for path in near if is_code(path) or "requirements" in path)
        texts = (
            (path, code.text(path)) for path in wanted if not is_source(path) and path not in code.memory
        )
        return {path: f"{path} {text}".lower() for path, text in texts if len(text) < _MOST_CHARACTERS}

    return code.once(declaring_files, read)


def _spelling(name: str) -> str:
    """`Next.js` is `next` in a manifest, and `Tailwind CSS` is `tailwindcss`."""
    name = name.lower().removesuffix(".js")
    return _OTHER_NAMES.get(name) or re.escape(name).replace(r"\ ", "-?")


@cache
def _beside(name: str) -> re.Pattern[str]:
    gap = r"(?:/v\d+)?[^\d\n,]{0,40}?(?:\n\s*<version>)?"
    return re.compile(rf"(?<![A-Za-z])(?i:{_spelling(name)})(?![a-z]){gap}(\d+(?:\.\d+)*)")


def _values(name: str, path: str, text: str) -> dict[str, str]:
    """Returns each number that follows the name, by the letters before it on its line."""
    # A file such as `.ruby-version` has the name in its own.
    text = f"{posixpath.basename(path)} {text}" if text[:1].isdigit() else "\n".join(code_lines(text))
    found = {}
    for match in _beside(name).finditer(text):
        line = text[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
        found[re.sub(r"[\W\d]", "", line + match[0])] = match[1]
    return found


def _agrees(stated: str, declared: str) -> bool:
    return all(a == b for a, b in zip(stated.split("."), declared.split("."), strict=False))


def _keys(name: str, stated: str, path: str, text: str) -> list[str]:
    return [key for key, value in _values(name, path, text).items() if _agrees(stated, value)]


def _now(code: Codebase, name: str) -> dict[str, dict[str, str]]:
    named = re.compile(_spelling(name))
    paths = (path for path, text in declaring_files(code).items() if named.search(text))
    return {path: values for path in paths if (values := _values(name, path, code.text(path)))}


def _is_pin(path: str) -> bool:
    """Such a file says what one machine runs, and nothing of the least version that works."""
    name = posixpath.basename(path)
    return name.startswith(".") or name.endswith((".yml", ".yaml", ".sh")) or "Dockerfile" in name


def _version(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    now = code.once((_now, claim.name.lower()), partial(_now, code, claim.name))
    now = {path: values for path, values in now.items() if not (claim.symbol and _is_pin(path))}
    for path, values in now.items():
        if held := next((value for value in values.values() if _agrees(claim.value, value)), ""):
            return Verdict(claim, "holds", f"{path} has {held}", subject=claim.name)
    if not now or (claim.name.lower() == "port" and words_of_code(code).holders(claim.value)):
        return None
    keys_in, origin = partial(_keys, claim.name, claim.value), origin_of(code, mention)
    nearest = sorted(
        now, key=lambda path: (not mention.entry.file.startswith(posixpath.dirname(path)), path.count("/"))
    )
    edit = code.once(
        (_version, claim.name, claim.value, origin, *nearest), partial(loss, code, nearest, origin, keys_in)
    )
    if not edit:
        return None
    keys = keys_in(edit.path, code.old_text(edit.old))
    if not (versions := sorted({now[edit.path][key] for key in keys if key in now[edit.path]})):
        return Verdict(claim, "unknown", f"stood in {edit.path} until {edit.commit.named}")
    precision = claim.value.count(".") + 1
    shortened = {".".join(version.split(".")[:precision]) for version in versions}
    # "Java 21, built with JDK 26" knows of both.
    if any(re.search(rf"(?<![\d.]){re.escape(version)}(?!\d)", mention.sentence) for version in shortened):
        return None
    # Where another file gives that name a third value, the note may have meant either.
    rivals = (values[key] for values in now.values() for key in keys if key in values)
    is_certain = len(shortened) == 1 and all(_agrees(min(shortened), rival) for rival in rivals)
    return Verdict(
        claim, "wrong", f"is given as {claim.value}, and is {versions[0]} now in {edit.path}",
        subject=f"{claim.name} {claim.value}", commit=edit.commit,
        replacement=min(shortened) if is_certain else "",
    )  # fmt: skip


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    return ((mention, verdict) for mention in mentions if (verdict := _version(code, mention)))


def _dependencies(text: str) -> set[str]:
    names = (name.lower() for name in _DEPENDENCY.findall(text))
    return {name if name.startswith("@") else name.rpartition("/")[2] for name in names}


def _once_declared(code: Codebase) -> dict[str, list[str]]:
    """Returns the files that each dependency was ever taken out of."""
    found: dict[str, list[str]] = {}
    manifests = [
        path for path, text in declaring_files(code).items() if "dependenc" in text or "require" in text
    ]
    for edit in code.edits_of(path for path in manifests if not _is_pin(path)):
        removed = set(code.old_text(edit.old).splitlines()) - set(code.old_text(edit.new).splitlines())
        for name in _dependencies("\n".join(removed)):
            found.setdefault(name, []).append(edit.path)
    return found


def _is_in_use(code: Codebase, written: str) -> bool:
    """A tool may have moved to a hook, a library may come with another, and a word may name a service."""
    word = written.lower()
    if code.live.ending(word) or any(word in text for text in declaring_files(code).values()):
        return True
    users = (path for spelling in (word, written) for path in words_of_code(code).users(spelling))
    return any(is_source(path) and not is_test(path) for path in users)


def check_dependencies(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    once_declared = code.once(_once_declared, partial(_once_declared, code))
    for mention in mentions:
        claim, name = mention.claim, mention.claim.name.lower()
        if name != "npm" and (found := replaced_manager(code, name)):
            detail = f"has given way to {found[0]}, whose lockfile is {found[1]}"
            yield mention, Verdict(claim, "wrong", detail, subject=name, commit=found[2])
        elif name in once_declared and not code.is_partly_hidden():
            paths = dict.fromkeys(once_declared[name])
            if any(_declares(name, path, code.text(path)) for path in paths):
                continue
            if edit := loss(code, paths, origin_of(code, mention), partial(_declares, name)):
                detail = f"is no longer a dependency; it left {edit.path}"
                verdict = Verdict(claim, "obsolete", detail, subject=name, commit=edit.commit)
                yield (
                    mention,
                    doubt(verdict, "the project still names it") if _is_in_use(code, claim.name) else verdict,
                )


def _declares(name: str, _path: str, text: str) -> bool:
    return name in _dependencies(text)
