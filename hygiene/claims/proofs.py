"""True if a reader's evidence exists. That it supports the verdict is for a second reader to say."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from hygiene.claims.codebase import Codebase
from hygiene.claims.words import words_of_code
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.words import excerpt
from hygiene.model.records import Proof

# A letter or two stand in any file.
_SHORTEST_QUOTE = 4


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _is_path(name: str) -> bool:
    return bool(re.search(r"/|^\.|\w\.[a-z]{1,5}$", name))


class Proofs:
    def __init__(self, code: Codebase, is_memory: Callable[[str], bool]) -> None:
        self.code, self.is_memory = code, is_memory
        self._texts: dict[str, str] = {}

    def prepare(self, proofs: Iterable[Proof]) -> None:
        """One pass over the tree for all that is said to be absent, and one question to git."""
        proofs = list(proofs)
        words_of_code(self.code).look_up(p.absent for p in proofs if p.absent and not _is_path(p.absent))
        paths = (posixpath.normpath(p.path or p.absent) for p in proofs if p.path or p.absent)
        self.code.is_ignored(*(path for path in paths if self.code.is_inside(path)))

    def fault(self, proof: Proof) -> str:
        """Why it proves nothing. Empty if it stands."""
        if any(map(find_secrets, (proof.quote, proof.absent))):
            return "the proof holds a suspected secret"
        if proof.commit:
            return self._commit(proof.commit.lower())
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
        return "" if quote in self._texts[real] else f'"{excerpt(quote)}" is not in {excerpt(path)}'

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
        holders = [] if _is_path(name) else words_of_code(code).holders(name)
        return f"{excerpt(name)} is in {excerpt(holders[0])}" if holders else ""

    def _commit(self, name: str) -> str:
        found = [commit for commit in self.code.git.log.subjects if commit.sha.startswith(name)]
        if len(name) < 7 or len(found) != 1:
            return f"{excerpt(name)} is no commit in the history of HEAD"
        self.code.git.log.by_path()
        if found[0].changes and all(map(self.is_memory, found[0].changes)):
            return f"commit {found[0].short} changes only memory, which cannot be its own proof"
        return ""
