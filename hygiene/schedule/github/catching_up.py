"""Brings the default branch into the workflow's branch, by new commits only."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hygiene.claims.audit import latest_verdicts
from hygiene.claims.statements import statements_of
from hygiene.engine.plan import Plan
from hygiene.files.disk import write_atomically
from hygiene.files.locations import RECORDS, Locations
from hygiene.git.commit import signature
from hygiene.git.workflow import WORKFLOW_EMAIL, DetachedTree
from hygiene.loop.decide import plan_for_decisions
from hygiene.loop.writer import write
from hygiene.markdown.blocks import PLACEHOLDER
from hygiene.markdown.patterns import regex
from hygiene.project import Project

_MESSAGE = "Memory hygiene: catch up with the default branch"
_BOX = regex(r"\[ ?[xX✓✔]? ?\]")


@dataclass(frozen=True)
class Checkout(DetachedTree):
    """The workflow's own work tree. It holds only what is committed, so no ignored text can reach a report."""

    prefix: str

    def project(self, commit: str | None = None) -> Project:
        return Project.open(self.top / self.prefix, self.now, commit, signature(WORKFLOW_EMAIL, self.now))

    def traces(self, locations: Locations) -> set[str]:
        """The files, from the top, that a command touches even when it changes no entry."""
        records = [locations.records(name, False) for name in ("runs", "activity")]
        paths = [*records, RECORDS + ".gitattributes", locations.run_log, locations.proposals]
        return {self.prefix + path for path in paths}


def _with_squashes_known(checkout: Checkout, base: str, tip: str) -> str:
    """Git cannot tell that a squash or a rebase merged our commits, but the records that they added can.

    Returns a commit with the files of `base`, which descends from the last of ours that arrived there.
    """
    project = checkout.project(base)
    path = project.locations.records("runs", False)
    arrived = set((project.source.read(path) or b"").decode("utf-8", "replace").splitlines())
    for commit in checkout.commits(base, tip, checkout.prefix + path):
        added = checkout.changed_lines(commit, checkout.prefix + path, "+")
        if added and arrived.issuperset(added):
            return checkout.join(
                base, commit, "Memory hygiene: note what the default branch has taken", files_of=base
            )
    return base


def _only_decides(checkout: Checkout, commit: str, locations: Locations) -> bool:
    """True if the commit holds only ticks or recorded decisions."""
    decisions = checkout.prefix + locations.records("decisions", False)
    changed = checkout.changed_by(commit)
    if changed - {decisions, *checkout.traces(locations)}:
        return False
    sides = (checkout.changed_lines(commit, checkout.prefix + locations.proposals, sign) for sign in "-+")
    before, after = ([_BOX.sub("", line, 1) for line in lines] for lines in sides)
    listed_only = all("<!-- hygiene:" in line or PLACEHOLDER.match(line) for line in (*before, *after))
    # A command rewrites the list as it records a decision; by hand, only the boxes may differ.
    return listed_only and (decisions in changed or before == after)


def _ticks_as_decisions(project: Project) -> Plan | None:
    plan = plan_for_decisions(project, "approve")
    return plan if plan.decisions else None


def _carry(old: Project, new: Project, path: str, wanted: Callable[[bytes], bool]) -> None:
    kept = new.source.read(path) or b""
    # What a branch added to the default one is folded in again by the pass, with its part of the archive.
    known = {*kept.splitlines(), *(line for lines in new.history.branch_lines.values() for line in lines)}
    lines = (old.source.read(path) or b"").splitlines(keepends=True)
    if added := b"".join(line for line in lines if line.rstrip(b"\r\n") not in known and wanted(line)):
        target = new.writable_tree().locate(new.source.real(path) or path)
        write_atomically(target, kept + b"\n" * bool(kept and not kept.endswith(b"\n")) + added)


def _start_over(checkout: Checkout, base: str) -> None:
    """Takes the default branch's memory and keeps our decisions, so that the pass makes its changes anew.

    The records of the changes go with them: left in, they would claim what no longer holds.
    """
    write(checkout.project(), _ticks_as_decisions, commit=True)
    tip = checkout.head()
    checkout.switch(base)
    old, new = checkout.project(tip), checkout.project()
    arrived = {run.run for run in new.history.runs}
    dropped = {run.run.encode() for run in old.history.runs if run.applied and run.run not in arrived}

    def still_holds(line: bytes) -> bool:
        named = re.findall(rb'(?:"run": "|; run )([\w-]+)', line)
        return dropped.isdisjoint(named)

    records = [RECORDS + name for name in old.source.names(RECORDS.rstrip("/")) if name.endswith(".jsonl")]
    for path in (*records, RECORDS + ".gitattributes", old.locations.run_log):
        _carry(old, new, path, still_holds)
    checkout.switch(checkout.join(tip, base, _MESSAGE))


def _has_a_baseless_correction(checkout: Checkout, base: str) -> bool:
    """True if the branch has changed a statement that the default one still has, and the proof for that has gone."""
    project, default = checkout.project(), checkout.project(base)
    verdicts = latest_verdicts(project.history.audited).values()
    lost = {v.key for v in verdicts if v.verdict in ("wrong", "obsolete") and project.proofs.lost(v.proof)}
    if not lost:
        return False
    ours, theirs = ({s.key for s in statements_of(p.memory.with_headings, lost)} for p in (project, default))
    return not lost.isdisjoint(theirs - ours)


def catch_up(checkout: Checkout, base: str, tip: str) -> bool:
    """Leaves the result checked out. False where a person's edits conflict, which only a person may settle."""
    locations = checkout.project(base).locations
    base = _with_squashes_known(checkout, base, tip)
    checkout.switch(tip)
    # Both sides append to the run log.
    is_merged = checkout.merge(base, _MESSAGE, {checkout.prefix + locations.run_log: "union"})
    if is_merged and not _has_a_baseless_correction(checkout, base):
        return True
    unmerged = checkout.commits(base, tip)
    if not all(checkout.is_ours(commit) or _only_decides(checkout, commit, locations) for commit in unmerged):
        return is_merged
    _start_over(checkout, base)
    return True
