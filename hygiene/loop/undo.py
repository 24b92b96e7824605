"""Takes back a run, or one entry of it. This needs only the committed records and the archive."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, takewhile

from hygiene.engine.plan import Plan
from hygiene.engine.undo import Name, UndoPlanner, Unit
from hygiene.errors import InputError, RefusedError
from hygiene.loop.decide import plan_for_decisions
from hygiene.loop.ledger.review import bring_back
from hygiene.markdown.words import digest, excerpt, listing, plural, tally
from hygiene.migration import is_incomplete
from hygiene.model.operations import Op, Trait
from hygiene.model.records import Change, Hunk, Patch, Run, Step, Touched
from hygiene.project import Project
from hygiene.records.history import History, find_run
from hygiene.rules.secrets import SECRET

_MOST_NAMED = 20


def _already_back(history: History) -> dict[str, set[Name]]:
    back: dict[str, set[Name]] = defaultdict(set)
    for step in (step for record in history.activity for step in record.returned):
        names = [entry.id for entry in step.entries] if step.reversed is None else step.reversed
        back[step.run].update((step.proposal, name) for name in names)
    return back


def _record_returns(
    plan: Plan, run: str, steps: dict[str, Step], units: Sequence[Unit], back: set[Name] | None
) -> None:
    """`back` is what came back earlier, or None for `restore`, which is about one entry of a step."""
    history = plan.project.history
    private = {
        step.proposal for record, step in history.steps() if record.run == run and history.is_private(record)
    }
    by_proposal: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        by_proposal[unit.name[0]].append(unit)
    for proposal, group in by_proposal.items():
        if not (names := [unit.name[1] for unit in group if not unit.obstacle]):
            continue
        if step := steps.get(proposal):
            left = {unit.name[1] for unit in group if unit.obstacle}
            rest = (e for e in step.entries if e.id not in left and (proposal, e.id) not in (back or ()))
            entries = [entry for entry in rest if back is not None or entry.id in names]
            # Only what was taken "came back"; a footer that was refreshed may fade like any other.
            entries = entries if step.operation.moves else []
        else:  # Its activity record is damaged.
            texts = {u.name[1]: u.removed.replace("\r", "").strip() for u in group if not u.obstacle}
            entries = [Touched(id=name, fingerprint=digest(text)) for name, text in texts.items() if text]
        hidden = proposal in private or any(r.document.private for u in group for r, h in u.live)
        returned = Step(
            proposal=proposal, op=step.op if step else "", entries=entries, run=run, reversed=names
        )
        plan.returned.append((returned, hidden))
        plan.decided = plan.decided.with_returned(entry.fingerprint for entry in entries)


def _take_back(plan: Plan, run: str, patches: list[Patch], only: Name | None = None) -> list[Unit]:
    history = plan.project.history
    plan.require_no_conflict_markers()
    back = _already_back(history)[run]
    steps = {step.proposal: step for record, step in history.steps() if record.run == run}
    units: list[Unit] = []
    for _, in_round in groupby(sorted(patches, key=lambda p: -p.round), key=lambda p: p.round):
        planner = UndoPlanner(plan.state.context, in_round, steps)
        found = planner.units(lambda name: name == only if only else name not in back)
        plan.move_to(*planner.carry_out(found))
        units += found
    _record_returns(plan, run, steps, units, None if only else back)
    plan.look_again()
    free = [unit for unit in units if not unit.obstacle]
    if already := [unit.label for unit in free if unit.was_back]:
        plan.notices.append(f"In the memory already, and not added again: {listing(already)}.")
    if copies := [unit.name[1] for unit in free if unit.stays_in_archive]:
        plan.notices.append(f"The archive was edited, so it keeps its copy of {listing(copies)}.")
    made = {p.file for p in patches if p.created and any(hunk.role == "entry" for hunk in p.hunks)}
    kept = sorted(file for file in made if plan.workspace.document(file).exists)
    if kept and not only and len(free) == len(units):
        plan.notices.append(
            f"{listing(kept)} stays for what was added since, and nothing may link to it now."
        )
    if any(not unit.hunks for unit in free):
        plan.notices.append("A digest or stamp that was changed since is left as it is.")
    return units


def _changes(plan: Plan) -> tuple[list[tuple[Change, bool]], set[str]]:
    """Those that can be taken back here, each with whether it is private, and the runs of the others."""
    project = plan.project
    changes = [
        (change, private) for private in (False, True) for change in project.history.changes(private=private)
    ]
    is_elsewhere = project.writable_tree().store.is_another_work_tree
    here = [(change, private) for change, private in changes if not is_elsewhere(change.work_tree)]
    return here, {change.run for change, _ in changes} - {change.run for change, _ in here}


def _patches_of(plan: Plan, changes: Sequence[tuple[Change, bool]], run: str) -> list[Patch]:
    own = [(patch, private) for change, private in changes if change.run == run for patch in change.patches]
    for patch, private in own:
        if not plan.project.may_be_named(patch.file, private=private):
            raise InputError(
                f"A record names {excerpt(patch.file, 200)}, which is no memory file. Nothing was changed."
            )
    return [patch for patch, _ in own]


def _known_runs(history: History, changes: Sequence[tuple[Change, bool]]) -> list[Run]:
    """With those whose own record is damaged, so that `undo` does not pass over one to an earlier run."""
    runs = list(history.runs)
    known = {run.run for run in runs}
    for change in (change for change, private in changes if not private and change.run not in known):
        applied = Counter(step.op for record, step in history.steps() if record.run == change.run)
        place = next((n for n, run in enumerate(runs) if run.ts > change.ts), len(runs))
        runs.insert(place, Run(ts=change.ts, run=change.run, op="run", applied=applied or {"change": 1}))
    return runs


def _run_to_undo(runs: Sequence[Run], undone: set[str], name: str | None) -> Run:
    if name is None:
        last = next((run for run in reversed(runs) if run.applied and run.run not in undone), None)
        if not last:
            raise InputError("There is nothing to undo: no run has applied anything that still stands.")
        return last
    run = find_run(runs, name)
    if not run.applied or run.run in undone:
        raise RefusedError(f"Run {name} {'was undone already' if run.applied else 'applied nothing'}.")
    return run


def _unrecorded(history: History, run: Run, patches: Sequence[Patch]) -> list[str]:
    """What the run changed and no record here holds."""
    recorded = {hunk.proposal for patch in patches for hunk in patch.hunks}
    steps = [step for record, step in history.steps() if record.run == run.run]
    missing = [s for s in steps if s.proposal not in recorded and not s.operation.has(Trait.OPTIONAL_EDIT)]
    if run.hunks is not None:
        lacks = sum(len(patch.hunks) for patch in patches) < run.hunks
    else:
        lacks = is_incomplete(run, steps, patches)
    if not lacks:
        return []
    what = listing([entry.id for step in missing for entry in step.entries], _MOST_NAMED) or "some changes"
    if damaged := [place for place in history.skipped if "changes-" in place]:
        return [f"{what}: the record {listing(damaged)} is damaged. Get it back with git."]
    return [
        f"{what}: no record of the change is here. Secrets and ignored text can be brought back only on the "
        "machine that ran the pass; other records should be in .hygiene/changes-*.jsonl."
    ]


def _how_to_go_on(runs: Sequence[Run], undone: set[str], run: Run, blocked: bool) -> str:
    standing = [other.run for other in runs if other.applied and other.run not in undone]
    place = standing.index(run.run)
    later, earlier = standing[:place:-1], standing[:place]
    first = f"If a later run changed it, undo that first ({listing(later)}). " if later and blocked else ""
    further = f" To go further back: `hygiene undo {earlier[-1]}`." if earlier and not later else ""
    return f"{first}`hygiene undo {run.run}` can be tried again.{further}"


def _require_newest_first(history: History, changes: Sequence[tuple[Change, bool]], run: Run) -> None:
    def stacked_files(name: str) -> set[str]:
        steps = {s.proposal for at, s in history.steps() if at.run == name and s.operation.has(Trait.STACKED)}
        patches = (patch for change, _ in changes if steps and change.run == name for patch in change.patches)
        return {patch.file for patch in patches if any(hunk.proposal in steps for hunk in patch.hunks)}

    files = stacked_files(run.run)
    for later in takewhile(lambda other: files and other.run != run.run, reversed(history.runs)):
        if later.applied and later.run not in history.undone and files & stacked_files(later.run):
            raise RefusedError(f"Run {later.run} moved more text out of the same file. Undo that one first.")


def plan_undo(project: Project, name: str | None) -> Plan:
    plan = plan_for_decisions(project, "undo")
    history, (changes, elsewhere) = project.history, _changes(plan)
    runs = _known_runs(history, changes)
    run = _run_to_undo(runs, history.undone if name else history.undone | elsewhere, name)
    if run.run in elsewhere:
        raise RefusedError(f"Run {run.run} changed the files of another work tree. Undo it there.")
    _require_newest_first(history, changes, run)
    plan.undoes, patches = run.run, _patches_of(plan, changes, run.run)
    units = _take_back(plan, run.run, patches)
    names_no_tree = any(change.run == run.run and change.work_tree is None for change, _ in changes)
    if names_no_tree and project.locations.is_private and project.source.work_tree:
        if not plan.workspace.changed() or all(unit.was_back for unit in units):
            raise RefusedError(f"Run {run.run} did not change this work tree. Undo it where it ran.")
    blocked = [f"{unit.label}: {unit.obstacle}." for unit in units if unit.obstacle]
    plan.not_returned = [*_unrecorded(history, run, patches), *blocked]
    shown = (op for op in Counter(run.applied).elements() if not Op.named(op).has(Trait.SILENT))
    done = tally(shown) or run.op
    if not plan.not_returned:
        plan.notices.insert(0, f"Took back run {run.run} ({done}).")
    else:
        lines = [f"Not taken back: {line}" for line in plan.not_returned[:_MOST_NAMED]]
        more = len(plan.not_returned) - len(lines)
        lines += [f"Nor {plural(more, 'more change')}."] if more else []
        lines.append(_how_to_go_on(runs, history.undone, run, bool(blocked)))
        if not plan.returned:
            raise RefusedError("\n".join([f"Nothing of run {run.run} ({done}) could be taken back.", *lines]))
        plan.notices[:0] = [f"Took back only a part of run {run.run} ({done}).", *lines]
    was_a_redaction = any(Op.named(op).has(Trait.MASKS) for op in run.applied)
    if was_a_redaction and any(finding.code == SECRET for finding in plan.state.findings):
        plan.notices.append("A suspected secret is in the memory again. Do not commit it.")
    return plan


def _archived(history: History, changes: Sequence[tuple[Change, bool]]) -> dict[str, tuple[str, Hunk]]:
    """By its id, the run that last archived each entry, and the hunk that holds its text."""
    archived: dict[str, tuple[str, Hunk]] = {}
    back = _already_back(history)
    for change, _ in sorted(changes, key=lambda pair: pair[0].ts):
        hunks = [hunk for patch in change.patches for hunk in patch.hunks]
        copied = {(hunk.proposal, hunk.entry) for hunk in hunks if hunk.role == "archived"} - back[change.run]
        archived |= {h.entry: (change.run, h) for h in hunks if h.removed and (h.proposal, h.entry) in copied}
    return archived


def plan_restore(project: Project, wanted: str) -> Plan:
    plan = plan_for_decisions(project, "restore")
    history, (changes, _) = project.history, _changes(plan)
    archived, piece = _archived(history, changes), " ".join(wanted.casefold().split())
    texts = {name: " ".join(hunk.removed.split()) for name, (_, hunk) in archived.items()}
    matches = [wanted] if wanted in archived else [n for n in texts if piece and piece in texts[n].casefold()]
    if not matches:
        if bring_back(plan, wanted):
            return plan
        damaged = ""
        if history.skipped:
            damaged = f" The record {listing(history.skipped)} is damaged; get it back with git."
        raise InputError(
            f'No archived entry has the id or the text "{excerpt(wanted)}". See the archive\'s INDEX.md.{damaged}'
        )
    if len({texts[name] for name in matches}) > 1:
        choices = "".join(f"\n  {name}  {excerpt(texts[name], 80)}" for name in matches[:10])
        raise InputError(f"{len(matches)} archived entries hold that text. Name one by its id:{choices}")
    run, hunk = archived[matches[-1]]
    name = (hunk.proposal, hunk.entry)
    patches = [
        p for p in _patches_of(plan, changes, run) if any((h.proposal, h.entry) == name for h in p.hunks)
    ]
    units = _take_back(plan, run, patches, name)
    if obstacle := next((unit.obstacle for unit in units if unit.obstacle), ""):
        raise RefusedError(f"{units[0].label} was not restored: {obstacle}.")
    if all(unit.was_back for unit in units):
        raise RefusedError(f"{units[0].label} is in the memory already.")
    plan.notices.insert(0, f"Restored {hunk.entry}: {excerpt(hunk.removed, 100)}")
    return plan
