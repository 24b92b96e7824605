"""What a rule may look at. Rules change none of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hygiene.claims.audit import AuditState
from hygiene.claims.statements import Statement
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.layouts.sizes import Size
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest
from hygiene.memo import Memo
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Finding, Guard, Place
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.model.records import Audited, Run
from hygiene.project import Project
from hygiene.records.decided import Decided

if TYPE_CHECKING:
    from hygiene.compare.llm import Model


_COMMENT = regex(r"hygiene:ignore\b((?>(?:[ ,]+[a-z][a-z-]+)*))")
_ALONE = regex(r"\s*+(?:<!--|#|//)\s*+hygiene:ignore\b")


def is_off(project: Project, workspace: Workspace, code: Code, place: Place) -> bool:
    """A comment counts for its own line, or for the next if it stands alone. It cannot silence an error."""
    if project.policy.severity_of(code, place.file) == "off":
        return True
    document = workspace.planned.get(place.file) or workspace.originals.get(place.file)
    if code.severity == "error" or not document or not document.has_ignores:
        return False
    above, own = ["", *document.bare, "", ""][min(place.line, len(document.bare)) - 1 :][:2]
    comments = (_COMMENT.search(line) for line in (own, above if _ALONE.match(above) else ""))
    return any(comment and (not comment[1] or code in re.split("[ ,]+", comment[1])) for comment in comments)


def is_enabled(project: Project, workspace: Workspace, finding: Finding) -> bool:
    """Gives it the policy's severity. False where it is off at all of its places."""
    files = workspace.originals.keys() & {finding.file, *(entry.file for entry in finding.entries)}
    if not project.policy.findings and not any(workspace.document(file).has_ignores for file in files):
        return True
    places = finding.places or [Place(finding.file, 0, "")]
    places = [place for place in places if not is_off(project, workspace, finding.code, place)]
    chosen = {
        project.policy.severity_of(finding.code, place.file) or finding.code.severity for place in places
    }
    finding.severity = "error" if "error" in chosen else "warning"
    return bool(places)


class Nomination(NamedTuple):
    """The keys of two entries that the model takes for one statement."""

    older: str
    newer: str


class Doubt(NamedTuple):
    """Two entries that may disagree, or say the same."""

    first: Entry
    second: Entry
    relation: str

    @property
    def key(self) -> str:
        return digest(self.relation, self.first.key, self.second.key)


Output = Iterable[Finding | Proposal | Nomination]


@dataclass(frozen=True)
class Options:
    """What one command adds to the rules' view."""

    model: Model | None = None
    markers: bool = False
    """True if the evaluator logs its first look."""
    nominated: frozenset[tuple[str, str]] = frozenset()
    """The pairs of entries that the model has put forward."""
    shown_groups: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Keeps a group together as it was shown, for an id that was typed or ticked later."""
    audited: tuple[Audited, ...] = ()
    """Verdicts that are not stored yet."""
    carried: Run | None = None
    """With it only the light rules run, and all else stands as this run left it."""


@dataclass
class Context(Memo):
    project: Project
    workspace: Workspace
    memory: Memory
    options: Options
    decided: Decided
    findings: list[Finding] = field(default_factory=list)
    """From the rules that ran before, less those that someone rejected."""
    silenced: list[Finding] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    doubted_lines: set[tuple[str, int]] = field(default_factory=set)
    """What the rules only suspect is no finding, and goes to the reader."""
    _flagged: dict[Code | Guard, set[Entry]] = field(default_factory=dict)

    def shows(self, finding: Finding) -> bool:
        """Nobody has rejected it or turned it off."""
        rejected = self.decided.verdict(finding.key) == "reject"
        return not rejected and is_enabled(self.project, self.workspace, finding)

    def note(self, finding: Finding) -> None:
        """One that is only turned off still guards its entries, so that a secret is never copied."""
        names: list[Code | Guard] = [finding.code, *finding.code.guards]
        for name in names if self.decided.verdict(finding.key) != "reject" else ():
            self._flagged.setdefault(name, set()).update(finding.entries)
        (self.findings if self.shows(finding) else self.silenced).append(finding)

    def flagged(self, entry: Entry, code: Code | Guard) -> bool:
        return entry in self._flagged.get(code, ())

    @cached_property
    def sizes(self) -> list[Size]:
        return self.memory.sizes(self.project.policy, self.project.budget)

    @cached_property
    def audit(self) -> AuditState:
        return self.project.audit_of(self.memory, self.options.audited)

    def is_doubted(self, statement: Statement) -> bool:
        return not self.doubted_lines.isdisjoint(statement.places)

    @property
    def is_audited(self) -> bool:
        """Where nobody has given a verdict, no rule need look at the statements."""
        return bool(self.project.history.audited or self.options.audited)

    def is_sensitive(self, entry: Entry) -> bool:
        """Only a person may remove or reword it."""
        parts = {*entry.tags, entry.leading_word, entry.own_id.lower().partition(".")[0]}
        return not self.human_tags.isdisjoint(parts) or self.flagged(entry, "disputed")

    @cached_property
    def human_tags(self) -> set[str]:
        return {tag.lower().strip("#[]") for tag in self.project.policy.human_tags if tag} | {"contested"}

    def may_compare(self, entry: Entry) -> bool:
        return not (entry.generated or self.flagged(entry, "frozen"))

    def free_to_go(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those that can leave together and tear no generated block, pair of tags or numbered list."""
        free = [entry for entry in entries if not entry.generated]
        gone: dict[tuple[str, bool], set[int]] = {}
        for entry in (entry for entry in free if entry.file in self.memory.documents):
            gone.setdefault((entry.file, entry.ages), set()).update(range(entry.start, entry.end))
        # Numbered notes that age are no procedure.
        torn = {
            (path, ages): self.memory.documents[path].structure.torn(lines, steps=not ages)
            for (path, ages), lines in gone.items()
        }
        whole = [e for e in free if torn.get((e.file, e.ages), set()).isdisjoint(range(e.start, e.end))]
        return whole if len(whole) == len(free) else self.free_to_go(whole)

    def entries_in(self, wanted: Callable[[Proposal], object]) -> set[Entry]:
        """The entries of the earlier proposals of some kind."""
        return {entry for proposal in self.proposals if wanted(proposal) for entry in proposal.entries}

    def being_taken(self, *, but: Op | None = None) -> set[Entry]:
        """Entries that an earlier proposal would take from their place."""
        return self.entries_in(lambda proposal: proposal.op is not but and proposal.op.displaces)

    def groups(self, op: Op, entries: Iterable[Entry]) -> list[list[Entry]]:
        """Splits a group wherever one decision could not cover it, and drops what was rejected."""
        parts: dict[tuple[str, bool, bool, bool], list[Entry]] = {}
        for entry in self.free_to_go(entries):
            decision = self.decided.bound_groups.get((op, entry.key))
            if self.flagged(entry, "pinned") or (decision and decision.action == "reject"):
                continue
            label = self.options.shown_groups.get((op, entry.key), decision.id if decision else "")
            came_back = entry.fingerprint in self.decided.came_back
            parts.setdefault((label, self.is_sensitive(entry), came_back, entry.private), []).append(entry)
        return list(parts.values())

    def written_at(self, entry: Entry) -> datetime | None:
        """The moment that it ages from. None where its date is in doubt, which expires nothing."""
        project = self.project
        if dated := entry.date:
            since = None if dated.fault(project.now) else dated.ages_from
        else:
            since = self.committed_at(entry) or project.history.first_seen.get(entry.fingerprint, project.now)
        return since and max(since, self.decided.demoted.get(entry.fingerprint, since))

    def committed_at(self, entry: Entry) -> datetime | None:
        git, original = self.project.git, self._as_first_read.get((entry.file, entry.fingerprint))
        if not git or git.shallow or not original or entry.private:
            return None
        blame = git.blame(entry.file)
        authors = [blame.get(line) for line in range(original.start, original.end)]
        return max(author.when for author in authors if author) if all(authors) else None

    @cached_property
    def _as_first_read(self) -> dict[tuple[str, str], Entry]:
        return {(entry.file, entry.fingerprint): entry for entry in self.project.memory.entries}
