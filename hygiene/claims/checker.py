"""Verdicts on references, from the files and from history. Nothing outside the project is opened."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from hygiene.claims.fields import claims_in_field
from hygiene.claims.model import Claim, Verdict
from hygiene.claims.relevance import changed_lines, may_bear_on
from hygiene.claims.settings import changed_setting
from hygiene.errors import InputError
from hygiene.repo.git import GitView
from hygiene.repo.log import Commit
from hygiene.repo.past import Fate as Fate
from hygiene.repo.past import Past
from hygiene.repo.source import Source
from hygiene.text.document import Document
from hygiene.text.patterns import regex
from hygiene.text.secrets import mask
from hygiene.text.words import listing, plural

_ADR_PLACE = regex(r"(?i)(?<![a-z])(?:adrs?|decisions?)(?![a-z])")
_ADR_IN_NAME = regex(r"(?i)(?:adr[_ -]?)?(\d{1,6})(?!\d)")
_ADR_IN_TEXT = regex(r"(?i)\bADR[ _-]?(\d{1,6})\b")
_PROSE = (".md", ".rst", ".adoc", ".txt")
_UNVERIFIABLE = {
    "adr": "this project keeps no decision records",
    "pr": "no commit subject mentions it",
    "commit": "the history is not here",
    "url": "addresses are never fetched",
    "foreign": "it lies outside this project",
    "words": "it names nothing to look up",
}


class EvidenceChecker:
    def __init__(self, source: Source, git: GitView | None) -> None:
        self.source, self.git = source, git
        self.past = Past(git, self.exists) if git else None
        self._contents: dict[str, str | None] = {}
        self._references: dict[str, list[Claim]] = {}
        self._verdicts: dict[tuple[Claim, datetime | None, str], Verdict] = {}

    def exists(self, path: str) -> bool:
        return "\0" not in path and self.source.kind(path) in ("file", "folder")

    def references(self, evidence: str) -> list[Claim]:
        if evidence not in self._references:
            self._references[evidence] = claims_in_field(evidence, self.exists)
        return self._references[evidence]

    def prepare(self, fields: Iterable[str], oldest: datetime | None = None) -> None:
        """Asks git about all this evidence at once, so that `check` need not ask for each.

        `oldest` is the earliest `as_of` that will be asked about.
        """
        if not self.git or not self.past:
            return
        if oldest:
            self.git.log.by_path(oldest)
        cited = [r for field in fields if field not in self._references for r in self.references(field)]
        paths = {posixpath.normpath(claim.name) for claim in cited if claim.kind == "path"}
        paths = set(filter(self._is_inside, paths))
        missing = [path for path in paths if not self.exists(path)]
        self.git.ignored([*paths, *(path + "/" for path in missing)])
        self.past.look_up_renames(missing)
        self.past.look_up_commits(claim.name for claim in cited if claim.kind == "commit")

    def check(self, evidence: str, as_of: datetime | None = None, statement: str = "") -> list[Verdict]:
        questions = [(claim, as_of, statement) for claim in self.references(evidence)]
        self._verdicts |= {asked: self._verdict(*asked) for asked in questions if asked not in self._verdicts}
        return [self._verdicts[asked] for asked in questions]

    def _verdict(self, claim: Claim, as_of: datetime | None, statement: str) -> Verdict:
        past = self.past
        if claim.kind == "path":
            return self._path(claim, as_of, statement)
        if claim.kind == "adr" and self._decision_records:
            if (record := self._decision_records.get(int(claim.name))) is None:
                return Verdict(claim, "dead", "no decision record has that number")
            return self._since(claim, record, as_of if record else None)
        if claim.kind == "pr" and past and (merged := past.pull_requests.get(int(claim.name))):
            return Verdict(claim, "holds", str(merged))
        if claim.kind == "commit" and past:
            if past.has_commit(claim.name):
                return Verdict(claim, "holds")
            if not past.git.shallow:
                return Verdict(claim, "dead", "no such commit in this repository")
        return Verdict(claim, "unverifiable", _UNVERIFIABLE[claim.kind])

    def _is_inside(self, path: str) -> bool:
        if "\0" in path or path.split("/")[0] in ("..", ".git"):
            return False
        return self.source.kind(path) != "outside"

    def _path(self, claim: Claim, as_of: datetime | None, statement: str) -> Verdict:
        path = posixpath.normpath(claim.name)
        if not self._is_inside(path):
            return Verdict(claim, "unverifiable", _UNVERIFIABLE["foreign"])
        kind = self.source.kind(path)
        if self.git and self.git.ignored([path, path + "/"] if kind == "missing" else [path]):
            return Verdict(claim, "unverifiable", "git ignores it")
        if kind == "missing":
            return self._missing(claim, path)
        wanted = claim.last_line or claim.symbol or statement
        if kind == "file" and wanted and (content := self.content(path)) is not None:
            if gone := _missing_part(claim, content):
                return Verdict(claim, "dead", gone)
            if mismatch := changed_setting(statement, path, content):
                detail = f"the fact says {mismatch.name} is {mismatch.stated}, the file says {mismatch.found}"
                return Verdict(claim, "changed", detail, mismatch=mismatch)
        return self._since(claim, path, as_of)

    def _since(self, claim: Claim, path: str, as_of: datetime | None) -> Verdict:
        if commits := self.changes_since(path, as_of):
            detail = listing([str(commit) for commit in commits])
            return Verdict(claim, "changed", detail, first_change=(commits[-1], path))
        if self.past and as_of and self.past.is_cut_off(path, as_of):
            return Verdict(claim, "unverifiable", "it exists, but a shallow clone cannot show its changes")
        return Verdict(claim, "holds")

    def may_bear_on(self, statement: str, verdict: Verdict) -> bool:
        if not (self.past and verdict.first_change):
            return True
        before, after = self.past.text_before(*verdict.first_change), self.content(verdict.first_change[1])
        return before is None or after is None or may_bear_on(statement, verdict.claim, before, after)

    def changed_lines(self, statement: str, verdict: Verdict) -> list[str]:
        """Since the fact was confirmed."""
        if not (self.past and verdict.first_change):
            return []
        before, after = self.past.text_before(*verdict.first_change), self.content(verdict.first_change[1])
        return (
            changed_lines(statement, mask(before), mask(after))
            if before is not None and after is not None
            else []
        )

    def changes_since(self, path: str, since: datetime | None) -> list[Commit]:
        return (
            self.past.changes_since(path, since, self.source.kind(path) == "file")
            if self.past and since
            else []
        )

    def _missing(self, claim: Claim, path: str) -> Verdict:
        if re.search(r"[*?<>{}]", path):
            matched = path.count("*") < 5 and any(fnmatch.fnmatchcase(name, path) for name in self.files)
            return Verdict(claim, "holds") if matched else Verdict(claim, "unverifiable", "a pattern")
        parts = path.split("/")
        if any("/".join(parts[:n]) in self._file_set for n in range(1, len(parts))):
            return Verdict(claim, "unverifiable", "it lies in a submodule")
        if self.git and path in self.git.not_checked_out:
            return Verdict(claim, "unverifiable", "a sparse checkout leaves it out")
        fate = self.fate(path)
        when = f" in {fate.commit}" if fate.commit else ""
        if fate.new_path:
            return Verdict(claim, "moved", f"renamed to {fate.new_path}{when}", fate.new_path)
        return Verdict(claim, "dead", f"deleted{when}" if when else "no such path")

    def fate(self, path: str) -> Fate:
        return self.past.fate(path) if self.past else Fate()

    def may_quote(self, path: str) -> bool:
        """The one test for what may reach a record, a proposal, a report or a packet: tracked content.

        A link counts as the file that it leads to. Without git, no link is followed.
        """
        real = self.source.real(path)
        return real is not None and (self.git.publishes(real) if self.git else real == path)

    def content(self, path: str) -> str | None:
        """Returns None for a file that is no text or may not be quoted."""
        if path not in self._contents:
            try:
                data = self.source.read(path) if self.may_quote(path) else None
                self._contents[path] = None if data is None else Document.decode(path, data).text
            except InputError:
                self._contents[path] = None
        return self._contents[path]

    @cached_property
    def files(self) -> list[str]:
        try:
            return self.git.files if self.git else list(self.source.walk())
        except InputError:
            return []

    @cached_property
    def _file_set(self) -> set[str]:
        return set(self.files)

    @cached_property
    def _decision_records(self) -> dict[int, str]:
        """By number: the record's own file, or nothing where one page holds many."""
        records: dict[int, str] = {}
        for path in self.files:
            if _ADR_PLACE.search(path) and path.endswith(_PROSE) and self.exists(path):
                if named := _ADR_IN_NAME.match(posixpath.basename(path)):
                    records[int(named[1])] = path
                else:
                    for number in _ADR_IN_TEXT.findall(self.content(path) or ""):
                        records.setdefault(int(number), "")
        return records


def _missing_part(claim: Claim, content: str) -> str:
    if claim.last_line > (lines := content.count("\n") + (not content.endswith("\n"))):
        return f"the file has only {plural(lines, 'line')}"
    if claim.name.lower().endswith(".md"):
        # An anchor is a heading in lower case, without its punctuation.
        wanted, found = (re.sub(r"[\W_]", "", text.lower()) for text in (claim.symbol, content))
        present = wanted in found
    else:
        name = re.split(r"[.:#]+", claim.symbol)[-1]
        present = bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", content)) if name else True
    return "" if present else f"{claim.symbol} is no longer in the file"
