"""Notes that something newer has overtaken: the source, a release, a commit or a person's decision."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from hygiene.checkpoint.assertions import is_decision, name_of
from hygiene.checkpoint.inputs import CheckpointInputs, place, plain, quoted
from hygiene.checkpoint.result import Basis
from hygiene.checkpoint.sources import Sources
from hygiene.checkpoint.switches import Switch, switch_in, switches_in, words_in
from hygiene.checkpoint.timeline import Timeline
from hygiene.compare.candidates import Index
from hygiene.compare.judgment import Relation, Statement
from hygiene.compare.relation import compare
from hygiene.git.log import Commit
from hygiene.layouts import alphax
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.model.entries import Entry

_VERSION = r"v?(\d{1,4}\.\d{1,4}\.\d{1,4})(?![\w-]|\.\d)"
_CURRENT_VERSION = regex(
    rf"(?i)(?:\b(?:current|latest) (?:release|version)(?: is)?|^status|^version):? `?{_VERSION}"
)
_RELEASE = regex(rf"(?i)(?:^|^version |\breleas\w+\W{{1,4}}|\bbump(?:ed)? (?:the )?version to ){_VERSION}")
_DECIDED = regex(r"(?i)^(?:we )?(?:decided|decision|agreed)(?: that| to|:) ")


class Releases:
    """Only a version that this repository once released can be overtaken by its next."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self.commits = {version: commit for commit in commits for version in _RELEASE.findall(commit.subject)}
        self.newest = max(self.commits, key=lambda version: [int(n) for n in version.split(".")], default="")

    def overtaken_in(self, text: str) -> str:
        stated = _CURRENT_VERSION.search(text) if self.commits and self.newest not in text else None
        older = self.commits.get(stated[1]) if stated else None
        return stated[1] if stated and older and older.authored < self.commits[self.newest].authored else ""


@dataclass(frozen=True)
class Outdated:
    entry: Entry
    why: str
    alone: bool
    """No live note tells of what overtook it."""
    basis: Basis = "observed"


def asserts(entry: Entry) -> bool:
    """It says how things are. A dated observation or a task does not."""
    observation = entry.is_short_lived and entry.confidence != "decided"
    return entry.ticked is None and entry.kind != "lines" and not observation


class Newer:
    def __init__(self, inputs: CheckpointInputs, timeline: Timeline, sources: Sources) -> None:
        self.inputs, self.timeline, self.sources = inputs, timeline, sources
        self._logged = [entry for log in inputs.logs for entry in log]
        self._by_word: dict[str, list[Entry]] = defaultdict(list)
        for entry in inputs.live:
            for word in words_in(entry.text):
                self._by_word[word].append(entry)

    def outdated(self) -> Iterator[Outdated]:
        for rule in (self._by_source, self._by_release, self._by_switch, self._by_decision):
            yield from rule()

    def _before(self, entry: Entry, moment: datetime | None) -> bool:
        written = self.timeline.written(entry)
        return bool(written and moment and written < moment)

    def _telling_of(self, words: str, but: Entry) -> list[Entry]:
        holders = min((self._by_word.get(word, []) for word in words_in(words)), key=len, default=[])
        return [entry for entry in holders[:200] if entry is not but and words.lower() in entry.text.lower()]

    def _by_source(self) -> Iterator[Outdated]:
        for claim in self.sources.claims:
            cited = (
                (entry, p) for entry in claim.entries for p in self.sources.pointers(entry) if p.outdated
            )
            for entry, pointer in islice(cited, 1):
                others = self._telling_of(posixpath.basename(pointer.outdated), entry)
                if pointer.standing == "dead":
                    known = any(cue("change").search(other.text) for other in others)
                else:
                    known = any(words_in(other.text) & words_in(entry.text) for other in others)
                yield Outdated(entry, pointer.detail, not known)

    def _by_release(self) -> Iterator[Outdated]:
        git, live = self.inputs.project.git, self.inputs.live
        releases = Releases(git.log.subjects if git else ())
        newest = releases.newest
        for entry in filter(asserts, live):
            if newest not in entry.text and (old := releases.overtaken_in(plain(entry.text[:4000]))):
                why = f"gives {old} as the current release, and {newest} came in {releases.commits[newest].short}"
                yield Outdated(entry, why, not any(newest in other.text for other in live))

    def _switches(self) -> Iterator[tuple[datetime, Switch, str]]:
        """When, what, and who says so."""
        for commit, announced in switches_in(self.timeline.work[::-1]):
            yield commit.authored, announced, f"commit {commit.short} says {quoted(commit.subject, 70)}"
        for entry in (*self.inputs.live, *self._logged):
            text = plain(entry.text[:300])
            settled = entry.ticked is not False and entry.confidence != "hypothesis"
            if settled and (switch := switch_in(text)) and not cue("hedged").search(text):
                is_made = is_decision(entry) or cue("history").match(text)
                if is_made and (when := self.timeline.written(entry)):
                    yield when, switch, f"{place(entry)} says {quoted(entry.text, 70)}"

    def _by_switch(self) -> Iterator[Outdated]:
        latest: dict[str, tuple[datetime, Switch, str]] = {}
        for event in sorted(self._switches(), key=lambda event: event[0]):
            # A switch back ends the first.
            latest.pop(event[1].new, None)
            latest[event[1].old] = event
        for when, switch, source in latest.values():
            for entry in filter(asserts, self._by_word.get(switch.old, ())):
                if switch.overtakes(plain(entry.text)) and self._before(entry, when):
                    why = f"still names {switch.old}, and {source}"
                    yield Outdated(entry, why, switch.new not in self._by_word, "inferred")

    def _by_decision(self) -> Iterator[Outdated]:
        """The conflict rule sees neither logs nor `.alphaX/`, so the same evaluator is asked about those."""
        local = [entry for entry in self.inputs.live if entry.layout == alphax.NAME]
        if not (decisions := [e for e in (*self._logged, *local) if is_decision(e) and asserts(e)]):
            return
        index, notes = Index(), list(filter(asserts, self.inputs.live))
        for number, entry in enumerate(notes):
            index.add(Statement(str(number), mask(entry.text)))
        for decision in decisions:
            text = _DECIDED.sub("", mask(decision.text))
            for statement in index.by_terms(text):
                entry = notes[int(statement.key)]
                disagrees = compare(statement.text, text).relation is Relation.CONFLICT
                if disagrees and self._precedes(entry, decision):
                    known = decision.file == entry.file or (decision.layout == "log" and index.same_as(text))
                    why = f"conflicts with a later decision, {name_of(decision)} ({place(decision)})"
                    yield Outdated(entry, why, not known)

    def _precedes(self, entry: Entry, decision: Entry) -> bool:
        written, decided = self.timeline.written(entry), self.timeline.written(decision)
        if written and decided and written != decided:
            return written < decided
        return entry.file == decision.file and entry.start < decision.start
