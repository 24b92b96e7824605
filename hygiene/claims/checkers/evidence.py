"""What a fact's `evidence:` cites. The field asserts that it exists, so unlike prose it needs no history to be dead."""

import posixpath
import re
from collections.abc import Iterable
from datetime import datetime

from hygiene.claims.claim import Claim, Verdict
from hygiene.claims.codebase import Codebase
from hygiene.claims.fields import claims_in_field
from hygiene.claims.moves import successor
from hygiene.claims.settings import changed_setting
from hygiene.claims.words import has_word
from hygiene.globs import matching
from hygiene.markdown.links import has_anchor, letters_of
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing, plural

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


def cited_in(code: Codebase, evidence: str) -> list[Claim]:
    return code.once((cited_in, evidence), lambda: claims_in_field(evidence, code.exists))


def prepare_evidence(code: Codebase, fields: Iterable[str], oldest: datetime | None = None) -> None:
    """Asks git about all these fields at once. `oldest` is the earliest `as_of` that will be asked about."""
    if oldest:
        code.git.log.by_path(oldest)
    cited = [claim for field in fields for claim in cited_in(code, field)]
    paths = set(
        filter(code.is_inside, (posixpath.normpath(claim.name) for claim in cited if claim.kind == "path"))
    )
    missing = [path for path in paths if not code.exists(path)]
    code.git.ignored([*paths, *(path + "/" for path in missing)])
    code.past.look_up_renames(missing)
    code.past.look_up_commits(claim.name for claim in cited if claim.kind == "commit")


def check_evidence(
    code: Codebase, evidence: str, as_of: datetime | None = None, statement: str = ""
) -> list[Verdict]:
    def verdicts() -> list[Verdict]:
        return [_verdict(code, claim, as_of, statement) for claim in cited_in(code, evidence)]

    return code.once((check_evidence, evidence, as_of, statement), verdicts)


def _verdict(code: Codebase, claim: Claim, as_of: datetime | None, statement: str) -> Verdict:
    if claim.kind == "path":
        return _path(code, claim, as_of, statement)
    if claim.kind == "adr" and (records := code.once(_decision_records, lambda: _decision_records(code))):
        if (record := records.get(int(claim.name))) is None:
            return Verdict(claim, "obsolete", "no decision record has that number")
        return _since(code, claim, record, as_of if record else None)
    if claim.kind == "pr" and (merged := code.past.pull_requests.get(int(claim.name))):
        return Verdict(claim, "holds", str(merged))
    if claim.kind == "commit" and code.has_git:
        if code.past.has_commit(claim.name):
            return Verdict(claim, "holds")
        if not code.git.shallow:
            return Verdict(claim, "obsolete", "no such commit in this repository")
    return Verdict(claim, "unknown", _UNVERIFIABLE[claim.kind])


def _path(code: Codebase, claim: Claim, as_of: datetime | None, statement: str) -> Verdict:
    path = posixpath.normpath(claim.name)
    if not code.is_inside(path):
        return Verdict(claim, "unknown", _UNVERIFIABLE["foreign"])
    kind = code.source.kind(path)
    if code.git.ignored([path, path + "/"] if kind == "missing" else [path]):
        return Verdict(claim, "unknown", "git ignores it")
    if kind == "missing":
        return _missing(code, claim, path)
    wanted = claim.last_line or claim.symbol or statement
    if kind == "file" and wanted and (content := code.content(path)) is not None:
        if gone := _missing_part(claim, content):
            return Verdict(claim, "obsolete", gone)
        if mismatch := changed_setting(statement, path, content):
            detail = f"the fact says {mismatch.name} is {mismatch.stated}, the file says {mismatch.found}"
            return Verdict(claim, "wrong", detail, mismatch=mismatch)
    return _since(code, claim, path, as_of)


def _since(code: Codebase, claim: Claim, path: str, as_of: datetime | None) -> Verdict:
    if as_of and (commits := code.past.changes_since(path, as_of, code.source.kind(path) == "file")):
        detail = listing([str(commit) for commit in commits])
        return Verdict(claim, "unconfirmed", detail, first_change=(commits[-1], path))
    if as_of and code.past.is_cut_off(path, as_of):
        return Verdict(claim, "unknown", "it exists, but a shallow clone cannot show its changes")
    return Verdict(claim, "holds")


def _missing(code: Codebase, claim: Claim, path: str) -> Verdict:
    if re.search(r"[*?<>{}]", path):
        if matching(code.project_files, path):
            return Verdict(claim, "holds")
        return Verdict(claim, "unknown", "a pattern")
    if code.in_submodule(path):
        return Verdict(claim, "unknown", "it lies in a submodule")
    if path in code.git.not_checked_out:
        return Verdict(claim, "unknown", "a sparse checkout leaves it out")
    commit = code.past.fate(path).commit
    when = f" in {commit}" if commit else ""
    if new := successor(code, path).rstrip("/"):
        return Verdict(claim, "obsolete", f"renamed to {new}{when}", new)
    return Verdict(claim, "obsolete", f"deleted{when}" if when else "no such path")


def _missing_part(claim: Claim, content: str) -> str:
    if claim.last_line > (lines := content.count("\n") + (not content.endswith("\n"))):
        return f"the file has only {plural(lines, 'line')}"
    if not claim.name.lower().endswith(".md"):
        name = re.split(r"[.:#]+", claim.symbol)[-1]
        present = not name or has_word(content.encode(), name)
    elif f"#{claim.symbol}" in claim.written and claim.symbol:
        present = has_anchor(content, claim.symbol)
    else:
        present = letters_of(claim.symbol) in letters_of(content)
    return "" if present else f"{claim.symbol} is no longer in the file"


def _decision_records(code: Codebase) -> dict[int, str]:
    """Returns the file of each record by its number, or an empty name where one page holds many."""
    records: dict[int, str] = {}
    for path in code.project_files:
        if _ADR_PLACE.search(path) and path.endswith(_PROSE) and code.exists(path):
            if named := _ADR_IN_NAME.match(posixpath.basename(path)):
                records[int(named[1])] = path
            else:
                for number in _ADR_IN_TEXT.findall(code.content(path) or ""):
                    records.setdefault(int(number), "")
    return records
