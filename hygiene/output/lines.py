"""Findings as a linter prints them: `file:line: code message`, one a line, and the false ones first."""

from collections.abc import Iterator, Sequence

from click import style

from hygiene.markdown.words import listing, plural, printable, tally
from hygiene.model.result import FindingLine, Result
from hygiene.output.offer import agent_offer
from hygiene.output.terminal import budget_table, heading, next_step, waiting, with_root
from hygiene.rules.audited import FOUND_FALSE

_MOST_FALSE, _MOST_OF_A_KIND = 40, 5
_FIXABLE = "[*]"


def lines_of(finding: FindingLine) -> Iterator[str]:
    """Each false line has a row of its own."""
    places = list(dict.fromkeys(f"{place.file}:{place.line}" for place in finding.places)) or [finding.file]
    code = style(finding.code, fg="red" if finding.severity == "error" else "yellow")
    said = f"{code} {'(error) ' * (finding.severity == 'error')}{finding.message}"
    if finding.is_exact and not finding.is_false and places[1:]:
        said += f" Also at {printable(listing(places[1:], 6))}."
    fixable = {f"{place.file}:{place.line}" for place in finding.places if place.fixable}
    for place in places if finding.is_false else places[:1]:
        yield f"{printable(place)}: {said}{f' {_FIXABLE}' * (place in fixable)} {style(finding.id, dim=True)}"


def _rows(findings: Sequence[FindingLine], *, everything: bool) -> Iterator[str]:
    kinds: dict[str, list[str]] = {}
    corrected = {(p.file, p.line) for f in findings if f.code == FOUND_FALSE and f.fixable for p in f.places}
    for finding in sorted(findings, key=lambda f: (not f.is_false, f.severity != "error")):
        is_covered = finding.is_false and corrected.issuperset((p.file, p.line) for p in finding.places)
        if is_covered and finding.code != FOUND_FALSE and not everything:
            continue
        kinds.setdefault("false" if finding.is_false else finding.code, []).extend(lines_of(finding))
    for kind, rows in kinds.items():
        most = len(rows) if everything else _MOST_FALSE if kind == "false" else _MOST_OF_A_KIND
        yield from rows[:most]
        if rows[most:]:
            yield style(f"... and {len(rows) - most:,} more {kind}; --all lists them", dim=True)


def render_check(result: Result, root: str, *, everything: bool, with_score: bool) -> str:
    lines = list(_rows(result.findings, everything=everything))
    if fixable := len({(p.file, p.line) for f in result.findings for p in f.places if p.fixable}):
        lines.append(f"{_FIXABLE} `hygiene fix` mends {plural(fixable, 'line')}.")
    answered = {entry for finding in result.findings if finding.fixable for entry in finding.entries}
    lines += waiting([p for p in result.proposals if not (p.is_repair and answered.issuperset(p.entries))])
    if automatic := tally(p.op for p in result.proposals if p.gate == "auto"):
        lines.append(f"\nAutomatic, once runs apply: {automatic}.")
    lines += ["Nothing to do."] if not result.findings and not result.proposals else []
    sizes = [line for line in result.budget if everything or line.leads or line.fullness > 0.8]
    lines += [budget_table(sizes, with_before=False)] if sizes else []
    if result.score:
        lines.append(heading(f"Check: score {result.score.after}") + f"  [{', '.join(result.layouts)}]")
        deductions = result.score.deductions if with_score else []
        lines += (f"  {-d.points:>3}  {d.cause} ({d.area}): {d.remedy}" for d in deductions)
    if result.audit and result.audit.statements:
        doubts = f" The rules have {plural(result.doubts, 'doubt')} for a reader." if result.doubts else ""
        lines.append(f"Audit: {result.audit}.{doubts}")
    lines += [heading("Critique"), *(f"  {remark}" for remark in result.critique)] if result.critique else []
    lines += (*result.notices, *agent_offer(result.audit, root))
    lines.append(next_step(result, root, "hygiene run" if result.proposals else "hygiene status"))
    return "\n".join(lines).lstrip("\n")


def news_of(result: Result, root: str) -> list[str]:
    """For a quiet pass: each false line and each verified change that it is the first to meet."""
    findings = [f for f in result.findings if f.is_false and f.new and not f.mended]
    told = {entry for finding in findings for entry in finding.entries}
    proposals = [
        p for p in result.proposals if p.is_news and result.mode == "full" and told.isdisjoint(p.entries)
    ]
    lines = list(_rows(findings, everything=False))
    lines += (
        f"{printable(p.file)}:{p.line}: {p.op} {p.reason}. A verifier has approved it." for p in proposals
    )
    can_fix = any(f.fixable for f in findings) or any(p.is_verified for p in proposals)
    to_decide = proposals or any(p.asked and not told.isdisjoint(p.entries) for p in result.proposals)
    command = "hygiene fix" if can_fix else "hygiene proposals --review" if to_decide else "hygiene check"
    return [*lines, f"Next: {with_root(command, root)}"] if lines else []
