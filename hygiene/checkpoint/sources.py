"""Gathers what each claim cites, in its fields, in its prose or by its origin, and gives it a standing."""

from collections.abc import Iterator
from functools import cached_property
from typing import get_args

from hygiene.checkpoint.assertions import Assertion, assertions_in
from hygiene.checkpoint.inputs import CheckpointInputs, quoted
from hygiene.checkpoint.kinds import Pointer, is_working_state, kind_of
from hygiene.checkpoint.result import Standing
from hygiene.claims.checkers.evidence import check_evidence, cited_in, prepare_evidence
from hygiene.claims.claim import Claim, Mismatch, Verdict
from hygiene.claims.extract import sources_in
from hygiene.claims.fields import pieces_of
from hygiene.layouts import alphax
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import MASK, mask
from hygiene.markdown.spans import code_spans, sentences
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.project import Project
from hygiene.rules.stale.codes import DEAD_EVIDENCE

_COMMAND = regex(r"`[^` ]{1,80} [^`]{1,200}`|^(?:git|npm|pnpm|yarn|make|pytest|cargo|go|python3?|gh) \S")
WORST_FIRST: tuple[Standing, ...] = get_args(Standing)
# One pointer that holds is enough, unless another is broken.
_DECIDING = ("contradicted", "dead", "outdated", "holds", "unchecked", "vague", "missing")
_NAME = regex(r"(?<![\w.-])\w++(?>(?:[.-]\w++)*)")
_LONGEST = 4000
_SYMBOL = regex(r"(?=.{0,60}(?:[a-z][_.A-Z]\w|\(\)))[A-Za-z_][\w.:()]{2,60}")


_NOTHING = Pointer("missing", "", "cites nothing")
_GUESS = Pointer("missing", "", "is a hypothesis, kept as a fact")


def is_hearsay(project: Project, path: str) -> bool:
    """A log, or a file of decisions, is a record. The file that holds the claims is not."""
    return path == alphax.CONTEXT or any(path == layout.notes_file for layout in project.memory.layouts)


def was_tracked(project: Project, path: str) -> bool:
    return bool(project.git and path in project.git.log.by_path())


def _contradicted(mismatch: Mismatch, written: str) -> Pointer:
    # Apart from its name, a password no longer looks like one.
    values = (mismatch.stated, mismatch.found)
    stated, found = (MASK if MASK in mask(f"{mismatch.name}={value}") else excerpt(value) for value in values)
    detail = f"says {mismatch.name} is {stated}, and {written} says {found}"
    return Pointer("contradicted", written, detail, mismatch.found)


def _dead(project: Project, entry: Entry, verdict: Verdict, written: str) -> Pointer:
    """A pointer that was never right, or whose file has only moved, does not make its claim untrue."""
    path, symbol = verdict.claim.name, verdict.claim.symbol
    if project.codebase.exists(path):
        lost = symbol
    else:
        lost = path if was_tracked(project, path) and (not verdict.new_path or path in entry.text) else ""
    is_record = entry.is_short_lived and entry.ticked is None
    return Pointer("dead", written, f"cites {written}: {verdict.detail}", "" if is_record else lost)


def weighed(project: Project, entry: Entry, verdict: Verdict) -> Pointer:
    claim, git = verdict.claim, project.git
    written, path = excerpt(claim.written, 80), claim.name if claim.kind == "path" else ""
    if claim.kind == "words":
        words = quoted(entry.evidence or claim.written, 60)
        if cue("attested").search(entry.evidence) or _COMMAND.search(claim.written):
            return Pointer("unchecked", written, f"rests on {words}, which only a reader can confirm")
        return Pointer("vague", written, f"gives {words} as its source, which cannot be looked up")
    if verdict.mismatch:
        return _contradicted(verdict.mismatch, written)
    if verdict.state == "obsolete":
        return _dead(project, entry, verdict, written)
    if path and is_hearsay(project, path):
        return Pointer("missing", written, f"cites only {written}, which is memory too")
    if verdict.state == "unconfirmed":
        return Pointer("outdated", written, f"cites {written}, changed since in {verdict.detail}")
    if verdict.state == "holds" or (path and project.codebase.exists(path)):
        return Pointer("holds", written, f"cites {written}, which is there")
    if path and git and git.revision and git.ignored([path, path + "/"]):
        return Pointer("missing", written, f"cites {written}, which git ignores, so no commit holds it")
    return Pointer("unchecked", written, f"cites {written}, not checked: {verdict.detail}")


def _is_anchor(entry: Entry) -> bool:
    return entry.fields.get("key") == "source_anchors"


def _counts(claim: Assertion) -> bool:
    # An anchor that is there supports nothing by itself.
    holds = claim.standing == "holds" and not _is_anchor(claim.entry)
    return claim.needs_source or holds or claim.standing in ("dead", "contradicted", "outdated")


class Sources:
    def __init__(self, inputs: CheckpointInputs) -> None:
        self.inputs, self.project, self.prose = inputs, inputs.project, Prose(inputs)
        self._pointers: dict[Entry, list[Pointer]] = {}

    @cached_property
    def claims(self) -> list[Assertion]:
        claims = assertions_in(self.inputs)
        self.ask_git_once([entry for claim in claims for entry in claim.entries])
        for claim in claims:
            pointers = [pointer for entry in claim.entries for pointer in self.pointers(entry)]
            deciding = min(pointers, key=lambda pointer: _DECIDING.index(pointer.standing), default=_NOTHING)
            deciding = _GUESS if claim.entry.confidence == "hypothesis" else deciding
            if proved := self._proved(claim):
                is_broken = deciding.standing in ("contradicted", "dead") or deciding is _GUESS
                if not is_broken:
                    deciding, claim.is_confirmed = proved, proved.standing == "holds"
            claim.standing, claim.detail = deciding.standing, deciding.detail
            claim.pointers = list(dict.fromkeys(pointer.written for pointer in pointers if pointer.written))
        return list(filter(_counts, claims))

    def _proved(self, claim: Assertion) -> Pointer | None:
        """What the audit has found, if a part is false or all of it has been read."""
        reads = [read for entry in claim.entries for read in self.inputs.survey.context.audit.of(entry)]
        if false := next((read.record for read in reads if read.is_false), None):
            return Pointer("contradicted", "", f"was found {false.verdict} by {false.by}: {false.proof[0]}")
        true = next((read.record for read in reads if read.state == "holds"), None)
        if true and all(read.state in ("holds", "rule") for read in reads):
            return Pointer("holds", "", f"was confirmed by {true.by}: {true.proof[0]}")
        return None

    def ask_git_once(self, entries: list[Entry]) -> None:
        in_prose = [word for entry in entries for word in self.prose.citations(entry)]
        prepare_evidence(self.project.codebase, [*in_prose, *(mask(entry.evidence) for entry in entries)])

    def pointers(self, entry: Entry) -> list[Pointer]:
        if entry not in self._pointers:
            found = [*self._in_field(entry), *self._in_evidence_list(entry)]
            # Prose only stands in for an evidence field that leads nowhere.
            if all(pointer.standing in ("vague", "missing", "unchecked") for pointer in found):
                found += self.prose.pointers(entry)
            self._pointers[entry] = [*found, *kind_of(self.inputs, entry).origin(entry)]
        return self._pointers[entry]

    def _in_field(self, entry: Entry) -> Iterator[Pointer]:
        evidence, dated = entry.evidence or (entry.text if _is_anchor(entry) else ""), entry.dated
        if entry.layout == alphax.NAME:
            evidence = ", ".join(piece for piece in pieces_of(evidence) if piece not in self._items_by_id)
            dated = dated or entry.inherited_date
        # An anchor says where to look, not what is there, and a dated note what was so on its day.
        timeless = _is_anchor(entry) or entry.is_short_lived
        as_of = dated.ages_from if dated and not timeless else None
        freshness = entry.fields.get("freshness", "")
        for verdict in check_evidence(self.project.codebase, mask(evidence), as_of, entry.text):
            pointer = weighed(self.project, entry, verdict)
            doubted = freshness and not freshness.startswith(("current", "fresh"))
            if doubted and pointer.standing in ("holds", "unchecked"):
                detail = f"cites {pointer.written}, marked `freshness: {freshness}`"
                pointer = Pointer("outdated", pointer.written, detail)
            yield pointer

    def _in_evidence_list(self, entry: Entry) -> Iterator[Pointer]:
        """In `.alphaX/`, a note names an evidence item, or the item names the note."""
        if entry.layout != alphax.NAME or entry.fields.get("key") == "evidence":
            return
        if is_working_state(entry):
            # The whole list is there to back it, and each broken item is a claim of its own.
            backing = [pointer for item in self._items for pointer in self.pointers(item)]
            for best in sorted(backing, key=lambda pointer: WORST_FIRST.index(pointer.standing))[-1:]:
                yield Pointer(best.standing, best.written, f"rests on evidence that {best.detail}")
            return
        names = [*pieces_of(entry.evidence), *(n for n in _NAME.findall(entry.text) if not n.isdigit())]
        named = [self._items_by_id[name] for name in names if name in self._items_by_id]
        for item in (*named, *self._items_by_supported.get(entry.own_id or entry.text.lower(), ())):
            yield from (Pointer(p.standing, p.written, p.detail) for p in self.pointers(item))

    @cached_property
    def _items(self) -> list[Entry]:
        return [entry for entry in self.inputs.live if entry.fields.get("key") == "evidence"]

    @cached_property
    def _items_by_id(self) -> dict[str, Entry]:
        return {item.own_id: item for item in self._items if item.own_id}

    @cached_property
    def _items_by_supported(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for item in self._items:
            for name in {item.text.lower(), *_NAME.findall(item.text)}:
                found.setdefault(name, []).append(item)
        return found


def _sighted(written: str, is_there: bool) -> Pointer:
    """In prose, a number or a hash that is not found may be another project's."""
    if is_there:
        return Pointer("holds", written, f"cites {written}, which is there")
    return Pointer("unchecked", written, f"cites {written}, which this repository does not show")


class Prose:
    def __init__(self, inputs: CheckpointInputs) -> None:
        self.inputs, self.project, self.code = inputs, inputs.project, inputs.project.codebase

    @staticmethod
    def citations(entry: Entry) -> list[str]:
        """The few words that may name something, since looking up every word of a note is slow."""
        claims = sources_in(mask(entry.text[:_LONGEST]))
        return list(dict.fromkeys(claim.written for claim in claims if claim.kind != "commit"))

    def pointers(self, entry: Entry) -> Iterator[Pointer]:
        text = mask(entry.text[:_LONGEST])
        yield from self._found_dead.get(entry, ())
        for claim in (r for word in self.citations(entry) for r in cited_in(self.code, word)):
            if claim.kind == "path":
                yield from self._path(entry, text, claim)
            elif claim.kind in ("pr", "adr", "url"):
                holds = any(verdict.state == "holds" for verdict in check_evidence(self.code, claim.written))
                yield _sighted(excerpt(claim.written, 80), holds)
        commits = (claim.name for claim in sources_in(text) if claim.kind == "commit")
        yield from (_sighted(f"commit {sha[:10]}", sha[:7] in self._commits) for sha in commits)
        if symbol := next(filter(_SYMBOL.fullmatch, (span.strip("` ") for span in code_spans(text))), ""):
            yield Pointer("vague", "", f"names `{symbol}`, but no file that holds it")
        if cue("attested").search(text) or (entry.layout == alphax.NAME and entry.owner and entry.dated):
            yield Pointer("unchecked", "the person who decided", "rests on a person's dated decision")

    def _path(self, entry: Entry, text: str, claim: Claim) -> Iterator[Pointer]:
        """Prose is full of things that look like paths, so one counts only if it is, or was, in the project."""
        name = claim.name
        if is_hearsay(self.project, name) or name == entry.file:
            return
        sentence = next((part for part in sentences(text, clauses=True) if claim.written in part), "")
        # A task, or a sentence that tells of a change, may well give a value that the file does not.
        claimed = "" if entry.ticked is not None or cue("change").search(sentence) else sentence
        if not self.code.exists(name):
            if name in self._path_ends:
                yield _sighted(excerpt(claim.written, 80), True)
                return
            # A native file's dead paths are the survey's to find. A folder's name may be another project's.
            was_file = "." in name.rpartition("/")[2] and was_tracked(self.project, name)
            if self.inputs.file_of(entry) or cue("change").search(text) or not was_file:
                return
        verdicts = check_evidence(self.code, claim.written, None, claimed)
        yield from (weighed(self.project, entry, verdict) for verdict in verdicts)

    @cached_property
    def _found_dead(self) -> dict[Entry, list[Pointer]]:
        found: dict[Entry, list[Pointer]] = {}
        for finding in (f for f in self.inputs.findings(DEAD_EVIDENCE) if f.subject):
            name, fate = finding.subject, self.code.past.fate(finding.subject)
            became = f"renamed to {fate.new_path}" if fate.new_path else "deleted"
            what = f"{became} in {fate.commit.short}" if fate.commit else "which is gone"
            for entry in finding.entries:
                # One finding may cover a whole reorganisation, and is named after its first path.
                cited = name if name.rpartition("/")[2] in entry.raw else f"a path that went with {name}"
                found.setdefault(entry, []).append(Pointer("dead", name, f"cites {cited}, {what}", name))
        return found

    @cached_property
    def _path_ends(self) -> set[str]:
        """People cite a file by the end of its path."""
        parts = (path.split("/") for path in self.code.project_files if not self.inputs.is_memory(path))
        return {"/".join(part[start:]) for part in parts for start in range(1, len(part))}

    @cached_property
    def _commits(self) -> set[str]:
        return {commit.short for commit in self.project.git.log.commits} if self.project.git else set()
