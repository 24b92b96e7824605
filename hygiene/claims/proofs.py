"""True if a reader's evidence exists. That it supports the verdict is for a second reader to say."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from hygiene.claims.codebase import Codebase
from hygiene.claims.words import words_of_code
from hygiene.globs import matching
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import excerpt, plural
from hygiene.model.records import Proof

# A letter or two stand in any file.
_SHORTEST_QUOTE = 4
_MOST_WILDCARDS = 6
_TERM = regex(r"[A-Z]{2,}+(?![a-z])|[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|\b(?:go|uv|js|ts|py)\b|\d+")


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _has_quote(text: str, quote: str) -> bool:
    """`LIMIT = 3` is not in `LIMIT = 30`."""
    if not quote[-1].isdigit():
        return quote in text
    return any(not rest[:1].isdigit() for rest in text.split(quote)[1:])


def _is_path(name: str) -> bool:
    return bool(re.search(r"/|^\.|\w\.[a-z]{1,5}$", name))


def _terms(text: str) -> set[str]:
    return {term.lower() for term in _TERM.findall(text)} - {"the", "and", "for", "not", "with", "from"}


def _is_one_word(one: str, other: str) -> bool:
    """As `retry` and `retries`, or `EUR` and `euros`."""
    length = min(len(one), len(other), 4)
    return one == other or (length > 2 and one.isalpha() and one[:length] == other[:length])


class Proofs:
    def __init__(self, code: Codebase, is_memory: Callable[[str], bool]) -> None:
        self.code, self.is_memory = code, is_memory
        self._texts: dict[str, str] = {}

    def prepare(self, proofs: Iterable[Proof]) -> None:
        """Asks git about all of their paths at once."""
        named = filter(None, (proof.path or proof.exists or proof.within or proof.absent for proof in proofs))
        self.code.is_ignored(*filter(self.code.is_inside, map(posixpath.normpath, named)))

    def fault(self, proof: Proof) -> str:
        """Why it proves nothing. Empty if it stands."""
        if any(map(find_secrets, (proof.quote, proof.absent, proof.count))):
            return "the proof holds a suspected secret"
        if proof.commit:
            return self._commit(proof.commit.lower())
        if proof.within:
            return self._count_in(proof.absent or proof.count, proof.within, proof.total or 0)
        if proof.count:
            return self._count(proof.count, proof.total or 0)
        if proof.exists:
            return self._untracked(posixpath.normpath(proof.exists))
        return self._absent(proof.absent) if proof.absent else self._quote(proof.path, _spaced(proof.quote))

    def lost(self, proofs: Sequence[Proof]) -> str:
        """Returns why stored proofs no longer stand. A shallow clone cannot show that a commit is in its history."""
        is_shallow = self.code.has_git and self.code.git.shallow
        faults = (self.fault(proof) for proof in proofs if not (proof.commit and is_shallow))
        return next(filter(None, faults), "") if proofs else "it has no proof"

    def _out_of_reach(self, path: str) -> str:
        if not self.code.is_inside(path) or self.code.in_submodule(path):
            return f"{excerpt(path)} is outside the project"
        return f"git ignores {excerpt(path)}" if self.code.is_ignored(path) else ""

    def _untracked(self, path: str) -> str:
        is_there = path in self.code.tracked and self.code.exists(path)
        return self._out_of_reach(path) or ("" if is_there else f"git tracks no {excerpt(path)}")

    def _count(self, pattern: str, total: int) -> str:
        """A pattern that ends in a slash counts folders."""
        paths = self.code.tracked - self.code.files if pattern.endswith("/") else self.code.tracked
        if pattern.count("*") > _MOST_WILDCARDS:
            return f"a pattern may have {_MOST_WILDCARDS} wildcards"
        found = len(matching(paths, pattern.removeprefix("./").rstrip("/"), by_folder=True))
        return (
            "" if found == total else f"{found:,} tracked paths match {excerpt(pattern)}, and not {total:,}"
        )

    def _count_in(self, words: str, written: str, total: int) -> str:
        place = posixpath.normpath(written)
        if why := self._untracked(place):
            return why
        paths = (path for path in self.code.files if f"{path}/".startswith(f"{place}/"))
        texts = [self.code.content(path) for path in paths if not self.is_memory(path)]
        if not any(text is not None for text in texts):
            return f"{excerpt(place)} is memory, or holds no text"
        found = sum(_spaced(text).count(_spaced(words)) for text in texts if text)
        return "" if found == total else f'{excerpt(place)} has "{excerpt(words)}" {plural(found, "time")}'

    def is_about(self, proof: Proof, text: str) -> bool:
        """False if they have no word or number in common, so that the proof would not notice a change."""
        commits = (c.subject for c in self.code.git.log.subjects if c.sha.startswith(proof.commit.lower()))
        place = posixpath.splitext(proof.path or proof.within)[0]
        said = [
            place,
            proof.quote,
            proof.exists,
            proof.absent,
            proof.count,
            *(commits if proof.commit else ()),
        ]
        ours, theirs = _terms(text), _terms(" ".join([*said, str(proof.total)[: 9 * bool(proof.count)]]))
        # Code is written in Latin letters, and a statement in others can share nothing with it.
        return not ours or any(_is_one_word(one, other) for one in ours for other in theirs)

    def _quote(self, written: str, quote: str) -> str:
        if why := self._out_of_reach(path := posixpath.normpath(written)):
            return why
        # A link is as good as the file that it leads to.
        real = self.code.source.real(path) or path
        if self.is_memory(path) or self.is_memory(real):
            return f"{excerpt(path)} is memory, which cannot be its own proof"
        if path not in self.code.files or not self.code.may_quote(path):
            return f"{excerpt(path)} is not a file that git tracks"
        if len(quote) < _SHORTEST_QUOTE:
            return f"a quote needs at least {_SHORTEST_QUOTE} characters"
        if real not in self._texts:
            self._texts[real] = _spaced(self.code.content(real) or "")
        return "" if _has_quote(self._texts[real], quote) else f'"{excerpt(quote)}" is not in {excerpt(path)}'

    def _absent(self, name: str) -> str:
        code, path = self.code, posixpath.normpath(re.sub(r"(?::|#L)\d+(?:-L?\d+)?$", "", name))
        if why := self._out_of_reach(path):
            return why
        if not code.files:
            return "without git, nothing can be shown to be absent"
        if "*" in path:
            return "name one path or name, not a pattern"
        if code.exists(path) or (found := code.live.ending(path)):
            is_named = not code.exists(path) and found[0] in code.tracked
            return f"{excerpt(found[0] if is_named else name)} exists"
        if named := next((p for p in code.code_files if posixpath.basename(p).partition(".")[0] == name), ""):
            return f"{excerpt(named)} exists"
        holders = [] if _is_path(name) else words_of_code(code).holders(name)
        return f"the name {excerpt(name)} is not absent: {excerpt(holders[0])} has it" if holders else ""

    def _commit(self, name: str) -> str:
        found = [commit for commit in self.code.git.log.subjects if commit.sha.startswith(name)]
        if len(name) < 7 or len(found) != 1:
            return f"{excerpt(name)} is no commit in the history of HEAD"
        self.code.git.log.by_path()
        if found[0].changes and all(map(self.is_memory, found[0].changes)):
            return f"commit {found[0].short} changes only memory, which cannot be its own proof"
        return ""
