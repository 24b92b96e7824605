"""One cause is one finding, with each of its lines."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from hygiene.claims.checkers import verdicts_on
from hygiene.claims.checkers.commands import is_of_a_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.mentions import Mention, mentions_of_a_file
from hygiene.claims.status import old_statuses
from hygiene.claims.tense import says_it_is_gone
from hygiene.config.agents import REFERENCE_LAYOUTS
from hygiene.markdown.dates import DateReader
from hygiene.markdown.words import excerpt, listing
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Finding, Place
from hygiene.project import Project
from hygiene.rules.context import Context, Output, is_off
from hygiene.rules.stale.codes import DEAD_EVIDENCE, DEAD_LINK, MANY_PATHS, STALE_STATUS, WRONG_VALUE
from hygiene.rules.stale.fit import Stale
from hygiene.rules.stale.repairs import repairs
from hygiene.rules.tiered.evidence import verdicts_for


@dataclass
class _Known:
    """What one file's claims came to. A plan looks again after every round, when few files have changed."""

    lines: Sequence[str]
    passed_over: set[int]
    stale: list[tuple[Mention, Verdict]] = field(default_factory=list)
    doubted: set[int] = field(default_factory=set)


def _note_missing_history(project: Project, mentions: Sequence[Mention]) -> None:
    needs_history = any(m.claim.kind in ("path", "name", "command") for m in mentions)
    if project.codebase.git.shallow and needs_history and not project.unwritable:
        why = "this clone is shallow. Run `git fetch --unshallow`"
        if not project.git:
            why = "there is no git repository"
        project.skipped_checks["paths, names, commands and versions against history"] = why


def _cites_the_code(mention: Mention, verdict: Verdict) -> bool:
    """True for a path with a folder, outside the hidden folders that every user of a tool has."""
    is_a_path = mention.claim.kind == "path" and "/" in mention.claim.name
    return is_a_path and not verdict.subject.startswith(".") and verdict.state != "unknown"


def _is_checked(project: Project, mention: Mention) -> bool:
    """A manual is written for users too, so its names may be theirs, and its code is mostly made up."""
    layout, claim = mention.entry.layout, mention.claim
    if not project.git:
        return claim.kind == "link"
    if layout == "documents" and claim.kind in ("name", "dependency"):
        return False
    return layout not in REFERENCE_LAYOUTS or claim.form != "source"


def _may_be_a_sample(mention: Mention, verdict: Verdict, about_the_project: Container[str]) -> bool:
    """Sample code makes up many of its plain names. A skill or a manual may be about any project."""
    entry, claim = mention.entry, mention.claim
    if mention.is_in_sample_code and claim.name.isidentifier():
        return True
    if entry.layout == "documents" and claim.kind == "path":
        return not (_cites_the_code(mention, verdict) and (verdict.is_unambiguous or mention.rows))
    if entry.layout in REFERENCE_LAYOUTS and claim.kind == "path":
        is_its_own = verdict.subject.startswith(posixpath.dirname(entry.file) + "/")
        if mention.rows and not verdict.commit:
            return not is_its_own
        return "/" not in claim.name and not (verdict.is_unambiguous or is_its_own or mention.rows)
    is_general = entry.layout == "skills" and entry.file not in about_the_project
    return is_general and claim.kind not in ("link", "command")


def stale_claims_of(context: Context) -> Iterator[tuple[Mention, Verdict]]:
    project, mentions = context.project, list[Mention]()
    known: dict[str, _Known] = project.once(_Known, dict)
    files: dict[str, list[Entry]] = defaultdict(list)
    for entry in (entry for entry in context.memory.with_headings if entry.kind != "file"):
        files[entry.file].append(entry)
    for path, entries in files.items():
        document = context.memory.documents[path]
        now = _Known(document.bare, {entry.start for entry in entries if context.flagged(entry, "pinned")})
        if path not in known or (known[path].lines, known[path].passed_over) != (now.lines, now.passed_over):
            known[path] = now
            wanted = [entry for entry in entries if entry.start not in now.passed_over]
            mentions += mentions_of_a_file(project.cache, document, wanted)
    _note_missing_history(project, mentions)
    verdicts = verdicts_on(project.codebase, (m for m in mentions if _is_checked(project, m)))
    about_the_project = {
        mention.entry.file for mention, verdict in verdicts if _cites_the_code(mention, verdict)
    }
    for mention, verdict in verdicts:
        if verdict.is_stale and not _may_be_a_sample(mention, verdict, about_the_project):
            known[mention.entry.file].stale.append((mention, verdict))
        elif verdict.is_stale or verdict.is_a_doubt:
            known[mention.entry.file].doubted.add(mention.entry.line + mention.line)
    for path, entries in files.items():
        context.doubted_lines.update((path, line) for line in known[path].doubted)
        by_line = {entry.start: entry for entry in entries} if known[path].stale else {}
        for mention, verdict in known[path].stale:
            if mention.claim.name not in context.workspace.planned:
                yield Mention(by_line[mention.entry.start], mention.claim, mention.rows), verdict


def _code_for(verdict: Verdict) -> Code:
    if verdict.claim.kind in ("link", "wikilink"):
        return DEAD_LINK
    return WRONG_VALUE if verdict.state == "wrong" else DEAD_EVIDENCE


def _place(mention: Mention) -> Place:
    entry, claim = mention.entry, mention.claim
    text = claim.written
    if claim.kind == "link" and claim.symbol and text[0] != "#":
        text += f"#{claim.symbol}"
    return Place(entry.file, entry.line + mention.line, text, entry.private)


def _counts(context: Context, mention: Mention, verdict: Verdict) -> bool:
    entry, name = mention.entry, mention.claim.name
    if is_off(context.project, context.workspace, _code_for(verdict), _place(mention)):
        return False
    # An import has had this finding already.
    if name.startswith("@") and any(
        (finding.code, finding.file, finding.line) == (DEAD_LINK, *_place(mention)[:2])
        for finding in context.findings
    ):
        return False
    # Its evidence field has had this finding already.
    if name in entry.evidence and context.flagged(entry, DEAD_EVIDENCE):
        return False
    is_a_facts_value = entry.is_fact and verdict.claim.kind == "setting"
    if is_a_facts_value and any(cited.mismatch for cited in verdicts_for(context, entry)):
        return False
    # A file with front matter is one note, so what it says in one place holds for all of it.
    document = context.memory.documents[entry.file]
    is_one_note = document.blocks[0].kind == "front-matter" and entry.kind != "link"
    return not (is_one_note and says_it_is_gone(document.text, mention.claim.written))


def _causes(stale: Sequence[Stale]) -> list[list[Stale]]:
    paths = {verdict.subject: verdict.commit for _, verdict in stale if verdict.claim.kind == "path"}
    per_commit = Counter(commit for commit in paths.values() if commit)
    groups: dict[Hashable, list[Stale]] = defaultdict(list)
    for mention, verdict in stale:
        cause: Hashable = verdict.subject
        if verdict.claim.kind == "path":
            folders = accumulate(verdict.subject.split("/"), posixpath.join)
            cause = next((folder for folder in folders if folder in paths), cause)
            cause = verdict.commit if verdict.commit and per_commit[verdict.commit] >= MANY_PATHS else cause
            cause = (mention.entry.key, "tree") if mention.rows and not verdict.commit else cause
        groups[_code_for(verdict), cause].append((mention, verdict))
    return list(groups.values())


def _message(group: Sequence[Stale]) -> str:
    first = group[0][1]
    subjects = list(dict.fromkeys(verdict.subject for _, verdict in group))
    if len(subjects) > 1:
        fate = "were moved" if all(verdict.new_path for _, verdict in group) else "are gone"
        said = f"{listing(subjects, 4)} {fate if first.commit else 'are in the drawn tree, but not in the repository'}"
    else:
        names = {"version": first.claim.name, "setting": first.claim.name, "count": first.subject}
        named = first.subject if is_of_a_manager(first) else names.get(first.claim.kind, first.claim.written)
        said = f"`{excerpt(named, 100)}` {first.detail}"
    commit = f": {'commit ' * bool(first.commit.sha)}{first.commit.named}" if first.commit else ""
    return f"{said}{commit}."


def _finding(group: Sequence[Stale]) -> Finding:
    verdict, entries = group[0][1], list(dict.fromkeys(mention.entry for mention, _ in group))
    # Rejections are stored under an id that depends on the subject.
    is_a_dead_link = verdict.claim.kind == "link" and "#" not in verdict.subject
    subject = verdict.claim.written if is_a_dead_link else verdict.subject
    finding = Finding.on(entries, _code_for(verdict), _message(group), subject)
    finding.exact = list(
        {place[:2]: place for place in (_place(mention) for mention, _ in reversed(group))}.values()
    )[::-1]
    return finding


def stale_findings(context: Context) -> Output:
    project, order = context.project, {path: number for number, path in enumerate(context.memory.documents)}
    stale = [pair for pair in stale_claims_of(context) if _counts(context, *pair)]
    # A value may be read both as a version and as a setting.
    stale = list(
        {(mention.entry, mention.claim.start): (mention, verdict) for mention, verdict in stale}.values()
    )
    stale.sort(key=lambda pair: (order[pair[0].entry.file], pair[0].entry.start, pair[0].claim.start))
    standing: list[Stale] = []
    for group in _causes(stale):
        yield (finding := _finding(group))
        standing += group if context.shows(finding) else ()
    yield from repairs(context, standing)
    dates = DateReader(project.policy.zone)
    notes = [entry for entry in context.memory.entries if entry.layout not in REFERENCE_LAYOUTS]
    for status in old_statuses(project.codebase, notes, dates, project.now):
        finding = Finding.on(status.entries, STALE_STATUS, f'"{excerpt(status.title)}" {status.why}.')
        finding.exact = finding.places[:1]
        yield finding
