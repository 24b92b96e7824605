"""A dependency whose line has left its manifest, and a package manager that has lost its lockfile."""

from collections.abc import Iterator, Sequence
from functools import partial

from hygiene.claims.binding import doubt, loss, origin_of
from hygiene.claims.checkers.commands import replaced_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_source, is_test
from hygiene.claims.manifests import declaring_files, is_pin
from hygiene.claims.mentions import Mention
from hygiene.claims.words import words_of_code
from hygiene.markdown.patterns import regex

_DEPENDENCY = regex(
    r"(?<![\w./-])[./-]*+([@\w][\w./-]*+)(?:\[[\w,]*\])?"
    r"(?:[\"']? ?[:=] ?(?:\{ version = )?[\"'][~^>=]*| ?[=>~]= ?| v)\d"
)


def _dependencies(text: str) -> set[str]:
    names = (name.lower() for name in _DEPENDENCY.findall(text))
    return {name if name.startswith("@") else name.rpartition("/")[2] for name in names}


def _declares(name: str, _path: str, text: str) -> bool:
    return name in _dependencies(text)


def _taken_out_of(code: Codebase, path: str) -> list[str]:
    removed = set[str]()
    for edit in code.edits_of([path]):
        removed |= set(code.old_text(edit.old).splitlines()) - set(code.old_text(edit.new).splitlines())
    return sorted(_dependencies("\n".join(sorted(removed))))


def _once_declared(code: Codebase) -> dict[str, list[str]]:
    """Returns the files that each dependency was ever taken out of."""
    found: dict[str, list[str]] = {}
    manifests = [
        path for path, text in declaring_files(code).items() if "dependenc" in text or "require" in text
    ]
    for path in (path for path in manifests if not is_pin(path)):
        for name in code.kept(
            ("dependencies", path, *code.version_of(path)), partial(_taken_out_of, code, path)
        ):
            found.setdefault(name, []).append(path)
    return found


def _is_in_use(code: Codebase, written: str) -> bool:
    """A tool may have moved to a hook, a library may come with another, and a word may name a service."""
    word = written.lower()
    if code.live.ending(word) or any(word in text for text in declaring_files(code).values()):
        return True
    users = (path for spelling in (word, written) for path in words_of_code(code).users(spelling))
    return any(is_source(path) and not is_test(path) for path in users)


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    once_declared = code.once(_once_declared, partial(_once_declared, code))
    for mention in mentions:
        claim, name = mention.claim, mention.claim.name.lower()
        if name != "npm" and (found := replaced_manager(code, name)):
            _, detail, commit = found
            yield mention, Verdict(claim, "wrong", detail, subject=name, commit=commit)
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
