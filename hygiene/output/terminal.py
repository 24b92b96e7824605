"""A result on a terminal: the sizes, what was done, what waits, and what to type next."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from click import style
from tabulate import tabulate

from hygiene.markdown.dates import timestamp
from hygiene.markdown.words import excerpt, listing, plural, printable, tally
from hygiene.model.operations import Op
from hygiene.model.result import BudgetLine, FindingLine, ProposalLine, Result

PHASES = {1: "report only", 2: "safe operations", 3: "verified changes"}
_MOST_OF_A_KIND = 5


def with_root(command: str, root: str) -> str:
    return command if root == "." else f"{command} --root {shlex.quote(root)}"


def heading(text: str) -> str:
    return "\n" + style(text, bold=True)


def _short_paths(text: str) -> str:
    """Claude Code's memory folders have very long names. A finding still gives the whole path."""
    return re.sub(r"(?<!\S)/\S{30,400}/(?=memory/)", ".../", text)


def budget_table(lines: Sequence[BudgetLine], *, with_before: bool) -> str:
    def verdict(line: BudgetLine) -> str:
        return style("OVER", fg="red") if line.is_over else ""

    # A project may have hundreds of capped files; the fullest are the ones that matter.
    fullest = sorted(
        lines, key=lambda line: (not line.leads, -max(line.before, line.after) / (line.limit or 1))
    )[:14]
    rows = []
    for line in (line for line in lines if line in fullest):
        sizes = [line.before, line.after] if with_before else [line.after]
        rows.append([printable(_short_paths(line.name)), *sizes, line.limit, _unit(line), verdict(line)])
    headers = ["budget", *(["before", "after"] if with_before else ["now"]), "limit", "", ""]
    table = "\n".join(row.rstrip() for row in tabulate(rows, headers, "plain", intfmt=",").split("\n"))
    first, _, rest = table.partition("\n")
    more = f"\n... and {len(lines) - len(rows)} more, all less full" if len(lines) > len(rows) else ""
    return f"{heading(first)}\n{rest}{more}"


def _unit(line: BudgetLine) -> str:
    return "tokens (estimated)" if line.unit == "tokens" else line.unit


def _few_of_each(pairs: Iterable[tuple[str, str]], most: int | None) -> Iterator[str]:
    """Lines by kind, with the rest of a long kind as a count."""
    kinds: dict[str, list[str]] = {}
    for kind, line in pairs:
        kinds.setdefault(kind, []).append(line)
    for kind, lines in kinds.items():
        shown = lines if most is None or len(lines) <= most + 1 else lines[:most]
        yield from shown
        if len(shown) < len(lines):
            yield style(f"  ... and {len(lines) - len(shown):,} more {kind}", dim=True)


def _actions(title: str, proposals: Sequence[ProposalLine]) -> Iterator[str]:
    if proposals:
        yield heading(title)
        width = max(len(p.op) for p in proposals)
        reasons = ((p.op, excerpt(_short_paths(p.reason), 110)) for p in proposals)
        lines = ((op, f"  {style(op.ljust(width), fg='green')}  {reason}") for op, reason in reasons)
        yield from _few_of_each(lines, 3)


def waiting(proposals: Sequence[ProposalLine], most: int | None = _MOST_OF_A_KIND) -> Iterator[str]:
    def title(proposal: ProposalLine) -> str:
        approved = proposal.status == "approved"
        return f"{'Approved, waiting' if approved else 'Waiting'} for {proposal.waits_for}"

    to_decide = sorted((p for p in proposals if p.status != "applied" and p.gate != "auto"), key=title)
    width = max((len(p.op) for p in to_decide), default=0)
    for name, group in groupby(to_decide, title):
        yield heading(name)
        reasons = ((p, excerpt(_short_paths(p.reason), 120)) for p in group)
        lines = ((p.op, f"  {style(p.id, fg='cyan')}  {p.op.ljust(width)}  {why}") for p, why in reasons)
        yield from _few_of_each(lines, most)


def coloured_diff(diff: str) -> Iterator[str]:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    return (style(line, fg=colours.get(line[:1])) for line in diff.split("\n") if diff)


def finding_lines(finding: FindingLine) -> str:
    places = [f"{place.file}:{place.line}" for place in finding.places] or [finding.file]
    code = style(f"{finding.severity} {finding.code}", fg="red" if finding.severity == "error" else "yellow")
    lines = [f"  {code}  {printable(places[0])}  {style(finding.id, dim=True)}", f"      {finding.message}"]
    if others := [printable(place) for place in places[1:] if finding.is_exact]:
        lines.append(style(f"      Also at {listing(others, 6)}", dim=True))
    return "\n".join(lines)


def _findings(result: Result) -> Iterator[str]:
    """After a run, a finding that a proposal answers would only say the same thing twice."""
    unanswered = {finding.id for finding in result.unanswered()}
    shown = [f for f in result.findings if not f.mended and (f.in_the_budget or f.id in unanswered)]
    for title, is_new in (("Findings", True), ("Known findings", False)):
        group = [finding for finding in shown if finding.new == is_new]
        if group:
            yield heading(title)
            yield from _few_of_each(((f.code, finding_lines(f)) for f in group), _MOST_OF_A_KIND)
    if result.findings:
        yield style(f"\nFound in all: {tally(finding.code for finding in result.findings)}.", dim=True)


def _score(result: Result) -> str:
    if not result.score:
        return ""
    before, after = result.score.before, result.score.after
    return f"score {after}" if before == after else f"score {before} -> {after}"


def _how_applying_starts(result: Result, has_policy: bool, root: str) -> str:
    if not has_policy:
        return f"With no policy, runs only report. `{with_root('hygiene init', root)}` writes one that applies after a week."
    if result.applying_from:
        return f"Report only: applying starts by itself at {timestamp(result.applying_from)}, or now with `--apply`."
    return "Report only: applying starts with `phase: 2` in the policy and no `--report-only`, or now with `--apply`."


def next_step(result: Result, root: str, otherwise: str) -> str:
    if any(proposal.is_verified or (proposal.asked and proposal.is_repair) for proposal in result.proposals):
        command = "hygiene fix --diff"
    elif any(proposal.asked for proposal in result.proposals):
        command = "hygiene proposals --review"
    elif any(finding.is_false and not finding.mended for finding in result.findings):
        return f"Next: correct the false lines, then {style(with_root('hygiene check', root), bold=True)}"
    else:
        command = otherwise
    return f"Next: {style(with_root(command, root), bold=True)}"


def _next_steps(result: Result, root: str) -> Iterator[str]:
    applied = any(proposal.status == "applied" for proposal in result.proposals)
    if applied and result.snapshot:
        yield f"Undo: {with_root('hygiene undo ' + result.run, root)}  (snapshot {result.snapshot[:7]})"
    yield next_step(result, root, "hygiene status")


def render_pass(result: Result, root: str, *, has_policy: bool) -> str:
    if result.mode == "none":
        return "\n".join(result.notices) or "Nothing is due."
    name = f"{result.mode.capitalize()} pass, phase {result.phase} ({PHASES[result.phase]})"
    applied = [proposal for proposal in result.proposals if proposal.status == "applied"]
    lines = [style(f"{name}: {_score(result)}", bold=True) + f"  [{', '.join(result.layouts)}]"]
    lines += [f"Audit: {result.audit}."] if result.audit and result.audit.statements else []
    lines += [budget_table(result.budget, with_before=True)] if result.budget else []
    lines += _actions("Done", applied)
    held_back = [p for p in result.proposals if p.gate == "auto" and p.status != "applied"]
    lines += _actions("Automatic, once runs apply", held_back)
    lines += waiting(result.proposals)
    lines += _findings(result)
    if not result.findings and not result.proposals:
        lines.append("\nNothing to do.")
    lines += [f"\n{printable(result.review)}"] if result.review else []
    lines += [heading("Critique"), *(f"  {remark}" for remark in result.critique)] if result.critique else []
    lines += ["", *result.notices]
    if result.phase == 1:
        lines.append(_how_applying_starts(result, has_policy, root))
    return "\n".join([*lines, *_next_steps(result, root)])


def render_command(result: Result, root: str) -> str:
    """For the commands that do one thing: approve, reject, write, undo and restore."""
    lines = [f"{style(result.decision, bold=True)} {result.entry or ''}".rstrip()] if result.decision else []
    for proposal in result.proposals:
        if proposal.status == "applied" and proposal.op != Op.WRITE:
            lines.append(
                f"Applied {proposal.id}, {proposal.op} ({Op.named(proposal.op).row.does}): {proposal.reason}"
            )
        elif result.entry in proposal.entries and proposal.status == "open":
            lines.append(f"Proposed {proposal.id}, {proposal.op}: {proposal.reason}")
    lines += result.notices
    if result.returned:
        lines.append(
            f"Back in the memory: {plural(len(result.returned), 'entry', 'entries')}. A pass now asks before it takes them."
        )
    if result.snapshot and result.mode in ("approve", "reject"):
        lines.append(f"Undo: {with_root('hygiene undo ' + result.run, root)}")
    return "\n".join(lines)


def render_fix(result: Result, root: str) -> str:
    lines = [*coloured_diff(result.diff or "")] or ["Nothing has a repair."]
    if result.findings:
        lines.append(heading("Left for a reader, since no one answer is right"))
        lines += map(finding_lines, result.findings)
    lines += ["", *result.notices] if result.notices else []
    if result.snapshot:
        signs = [line[:1] for line in (result.diff or "").split("\n") if line[:4] not in ("--- ", "+++ ")]
        changed = max(signs.count("-"), signs.count("+"))
        lines.append(
            f"\nMended {plural(changed, 'line')}. Undo: {with_root('hygiene undo ' + result.run, root)}"
        )
    elif result.diff and result.mode != "none":
        kept = "Only the agent's verdicts were stored" if result.wrote else "Nothing was written"
        lines.append(f"\n{kept}. To apply this: {with_root('hygiene fix', root)}")
    return "\n".join(lines)
