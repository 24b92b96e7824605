"""Brings the default branch into the workflow's branch, by new commits only."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from hygiene.commands.decide import plan_for_decisions
from hygiene.commands.writer import write
from hygiene.engine.plan import Plan
from hygiene.errors import ApplyError
from hygiene.project import Project
from hygiene.repo.locations import RECORDS, Locations
from hygiene.schedule.github.checkout import Checkout
from hygiene.store.disk import write_atomically
from hygiene.text.markdown import PLACEHOLDER
from hygiene.text.patterns import regex

_MESSAGE = "Memory hygiene: catch up with the default branch"
_BOX = regex(r"\[ ?[xX✓✔]? ?\]")


def _changed_lines(patch: str, sign: str) -> list[str]:
    return [
        line[1:].rstrip() for line in patch.split("\n") if line[:1] == sign and line[:4] != sign * 3 + " "
    ]


def _with_squashes_known(checkout: Checkout, base: str, tip: str) -> str:
    """Git cannot tell that a squash or a rebase merged our commits, but the records that they added can.

    Returns a commit with the files of `base`, which descends from the last of ours that arrived there.
    """
    project = checkout.project(base)
    path = project.locations.records("runs", False)
    arrived = set((project.source.read(path) or b"").decode("utf-8", "replace").splitlines())
    only_runs = ("--", f":(literal){checkout.prefix}{path}")
    for commit in checkout.git(
        "rev-list", "--no-merges", "--topo-order", f"{base}..{tip}", *only_runs
    ).split():
        added = _changed_lines(checkout.git("show", "--format=", "-U0", commit, *only_runs), "+")
        if added and arrived.issuperset(added):
            message = "Memory hygiene: note what the default branch has taken"
            return checkout.git(
                "commit-tree", "-p", base, "-p", commit, "-m", message, f"{base}^{{tree}}"
            ).strip()
    return base


def _merged(checkout: Checkout, base: str, run_log: str) -> bool:
    with tempfile.NamedTemporaryFile("w", dir=checkout.top.parent) as attributes:
        # Both sides append to the run log.
        attributes.write(f"{Path(run_log).name} merge=union\n")
        attributes.flush()
        try:
            checkout.git(
                "-c", f"core.attributesFile={attributes.name}", "merge", "--quiet", "-m", _MESSAGE, base
            )
        except ApplyError:
            checkout.git("reset", "--quiet", "--hard")
            return False
    return True


def _only_decides(checkout: Checkout, commit: str, locations: Locations) -> bool:
    """Whether it holds only ticks or recorded decisions. A merge counts by what its author did beyond merging."""
    show = ("show", "--format=", "--remerge-diff", "--no-renames", commit)
    decisions = checkout.prefix + locations.records("decisions", False)
    changed = set(checkout.git(*show, "--name-only", "-z").split("\0")) - {""}
    if changed - {decisions, *checkout.traces(locations)}:
        return False
    patch = checkout.git(*show, "-U0", "--", f":(literal){checkout.prefix}{locations.proposals}")
    before, after = ([_BOX.sub("", line, 1) for line in _changed_lines(patch, sign)] for sign in "-+")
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
    checkout.git("add", "--all", "--force")
    tree = checkout.git("write-tree").strip()
    checkout.switch(checkout.git("commit-tree", "-p", tip, "-p", base, "-m", _MESSAGE, tree).strip())


def catch_up(checkout: Checkout, base: str, tip: str) -> bool:
    """Leaves the result checked out. False where a person's edits conflict, which only a person may settle."""
    locations = checkout.project(base).locations
    base = _with_squashes_known(checkout, base, tip)
    checkout.switch(tip)
    if _merged(checkout, base, locations.run_log):
        return True
    unmerged = checkout.git("rev-list", f"{base}..{tip}").split()
    if not all(checkout.is_ours(commit) or _only_decides(checkout, commit, locations) for commit in unmerged):
        return False
    _start_over(checkout, base)
    return True
