"""`hygiene write`: one new note, judged as the full pass would judge it."""

import re
from dataclasses import replace

from hygiene.commands.write.note import Note
from hygiene.compare.evaluator import Evaluator
from hygiene.compare.judgment import Judgment, Relation
from hygiene.compare.llm import Model
from hygiene.compare.same import same_key
from hygiene.compare.terms import terms_of
from hygiene.engine.approvals import new_decision
from hygiene.engine.listing import waits_for
from hygiene.engine.plan import Plan
from hygiene.engine.rounds import plan_round
from hygiene.engine.ticks import read_ticks
from hygiene.errors import InputError
from hygiene.layouts.base import Memory
from hygiene.loop.llm import configured_model
from hygiene.markdown.words import excerpt, plural
from hygiene.model.edits import Edit
from hygiene.model.entries import Entry
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.project import Project
from hygiene.rules.additions import addition, more_evidence, pending_entry, rewriting
from hygiene.rules.conflicts import oldest_first, statement_of
from hygiene.rules.context import Context, Options
from hygiene.rules.duplicates import fold
from hygiene.rules.episodic import STALE_EPISODIC
from hygiene.rules.scratch import EXPIRED_SCRATCH

# An entry that will be gone sooner than the new note cannot stand in for it.
_SHORTER_LIVED = {"episodic": ("scratch",), "durable": ("scratch", "episodic")}
_QUARTERS_SEARCHED = 5
_LIVES_ON = (Op.DEDUPE, Op.MERGE, Op.WRITE, Op.PROMOTE)


def _require_a_place(memory: Memory) -> None:
    if not memory.takes_notes:
        raise InputError(
            "Not stored: `write` adds to the tiers of MEMORY-STATE.md or to a ledger, and this project has "
            f"neither. Keep the note in the agent's own memory ({', '.join(memory.names)}), which every pass "
            "checks, or add the tiers with `hygiene init --tiered`."
        )


def _require_a_free_id(memory: Memory, note: Note, layout: str, updatable: bool) -> None:
    if fault := memory.by_name[layout].id_fault(note.id):
        raise InputError(fault)
    holders = [e for e in (*memory.entries, *memory.archived) if e.own_id == note.id and e.layout == layout]
    if not updatable and any(e.is_named_in_logs or (e.kind == "fact" and e.active) for e in holders):
        raise InputError(
            f"{note.id} is taken, and cannot be updated: a thread, a record and an archived or faulty fact "
            "keep their ids. Choose another."
        )


def _apply(plan: Plan, note: Note, about: Entry, edits: list[Edit]) -> None:
    proposal = Proposal(Op.WRITE, [about], f'"{excerpt(note.text)}"', edits, maker=note.by).numbered()
    plan.apply([(proposal, edits)])


def _as_written(context: Context, pending: Entry, insert: Edit) -> Entry:
    """The note as the file would hold it, which is what a pass would judge."""
    trial = plan_round(context, [(Proposal(Op.WRITE, [pending]), [insert])])
    known = {entry.key for entry in context.memory.entries}
    if not (written := next((entry for entry in trial.memory.entries if entry.key not in known), None)):
        raise InputError(f"Not stored: {pending.file} would not read this text as a note. Reword it.")
    return written


def _judge(plan: Plan, note: Note, written: Entry, model: Model | None) -> tuple[Judgment, Entry | None]:
    """The decision, and the entry that it names."""
    context, passed_over = plan.state.context, _SHORTER_LIVED.get(note.tier, ())
    entries = {e.key: e for e in oldest_first(context) if e.tier not in passed_over}
    store = [statement_of(context, entry) for entry in entries.values()]
    statement = statement_of(context, written)
    if note.id:
        named = (s for s in store if s.anchor == note.id and entries[s.key].layout == written.layout)
        twin = next((s for s in named if not s.record), None)
        _require_a_free_id(context.memory, note, written.layout, bool(twin) and not statement.record)
        # An id finds its entry under any heading.
        statement = replace(statement, scope=twin.scope) if twin else statement
    decision = Evaluator(model).decide(statement, store)
    return decision, entries[decision.targets[0]] if decision.targets else None


def _defer(plan: Plan, note: Note, pending: Entry, decision: Judgment, target: Entry | None) -> None:
    values = dict(pending.fields)
    if target and (decision.relation is Relation.CONFLICT or decision.action in ("skip", "update")):
        values |= {"target": target.own_id or target.key, "relation": decision.relation.value}
    key = pending_entry(plan.state.context, values).key
    if all(request.key != key for request in plan.decided.requests):
        request = new_decision(plan.project, action="request", key=key, by=note.by, values=values)
        plan.decide(request, pending.private)
    plan.look_again()
    if waiting := next((p for p in plan.state.proposals if p.request and p.entries[-1].key == key), None):
        whom = waits_for(waiting, plan.phase)
        plan.notices.append(
            f"Not in memory yet: {waiting.id} ({waiting.op}) waits for {whom}. {waiting.reason}."
        )
    else:
        plan.report["decision"] = "skip"
        plan.notices.append("Not stored: the same was proposed before, and rejected.")


def _add(plan: Plan, note: Note, written: Entry, insert: Edit) -> None:
    """A copy is then folded by the pass's own rule, under the pass's own gates."""
    _apply(plan, note, written, [insert])
    plan.settle(
        lambda p: p.op is Op.DEDUPE and p.gate == "auto" and written.key in (e.key for e in p.entries)
    )
    place, entries = (written.file, written.tier, same_key(written.text)), plan.state.memory.entries
    holders = [e for e in entries if e.key == written.key]
    holders = holders or [e for e in entries if (e.file, e.tier, same_key(e.text)) == place]
    plan.report["entry"] = (holders[-1] if holders else written).id
    if written.is_named_in_logs:
        plan.notices.append(f"Name {written.id} under `## Memory References` in your session log.")


def _rewrite(plan: Plan, note: Note, target: Entry, pending: Entry) -> None:
    _apply(plan, note, target, rewriting(plan.state.context, target, pending, Answer()))
    plan.report["entry"] = target.id


def _alike_but_for_the_id(old: Entry, new: Entry) -> bool:
    return old.own_id != new.own_id and (old.tier, old.confidence) == (new.tier, new.confidence)


def _is_leaving(context: Context, entry: Entry) -> bool:
    return context.flagged(entry, EXPIRED_SCRATCH) or context.flagged(entry, STALE_EPISODIC)


def _archived_before(project: Project, note: Entry) -> list[str]:
    """It names no text, since the archive may be private."""
    memory, terms = project.memory, terms_of(note.text)
    # What was folded, reworded or promoted lives on, so it was not lost.
    past = [found for found in project.archived(_QUARTERS_SEARCHED) if found.op not in _LIVES_ON]
    past += (found for layout in memory.layouts for found in layout.own_archive(memory))
    # Reading a note closely is slow, so one with hardly a word in common is passed over.
    words = set(re.findall(r"\w{3,5}", note.text.lower()))
    common = ((f, words.intersection(re.findall(r"\w{3,5}", f.entry.text.lower()))) for f in past)
    near = (found for found, shared in common if 3 * len(shared) >= len(words) or not note.text.isascii())
    earlier = [
        f for f in near if 3 * len(terms & (theirs := terms_of(f.entry.text))) > len(terms) + len(theirs)
    ]
    if not earlier:
        return []
    last = earlier[-1]
    return [
        f"A note like this was archived before: {plural(len(earlier), 'time')}, last as {last.entry.id} on "
        f"{last.day or 'an unknown day'}. `hygiene recall` shows it. If it should last, write it with `--tier durable`."
    ]


def plan_write(project: Project, note: Note) -> Plan:
    plan = Plan(project, "write", project.phase, Options())
    read_ticks(plan)
    context = plan.state.context
    _require_a_place(context.memory)
    plan.require_no_conflict_markers()
    if re.match(r"(?:[-*+] )?\[ \]", note.text):
        plan.notices.append(
            "The tick box is stored as text, so this is no task. `[pin]` keeps a note from ageing."
        )
    pending = pending_entry(context, note.values(project.now, project.policy))
    insert = addition(context, pending, Answer())
    written = _as_written(context, pending, insert)
    # The model is asked about this note only, so the looks that follow go without it.
    model = configured_model(project)
    decision, target = _judge(plan, note, written, model)
    plan.report["decision"] = action = decision.action
    same = decision.relation is Relation.SAME
    guarded = target and (target.tier == "durable" or context.is_sensitive(target))
    # The pass folds only notes with equal ids, and here the writer gave none or another.
    renamed = same and target and not guarded and _alike_but_for_the_id(target, written)
    # What is about to be archived cannot stand in for a note that has just been written again.
    renewed = same and target and not guarded and action == "skip" and _is_leaving(context, target)

    if target and same and not renewed and (action == "skip" or target.tier in ("durable", "ledger")):
        plan.report["entry"] = target.id
        plan.notices.append(f"{target.label} says this already.")
        if not guarded and (edits := more_evidence(target, written.evidence)):
            _apply(plan, note, target, edits)
            plan.notices.append("The new evidence was added to it.")
    elif target and (renewed or (renamed and target.own_id)):
        _rewrite(plan, note, target, pending)
        plan.notices.append(f"{target.label} said this already, and was written anew.")
    elif note.tier == "durable" or action == "skip" or (action == "update" and guarded):
        _defer(plan, note, pending, decision, target)
    elif target and action == "update" and not decision.by_model:
        _rewrite(plan, note, target, pending)
    else:
        if decision.by_model and target:
            plan.nominate([(target.key, written.key)])
        _add(plan, note, written, insert)
        if target and renamed:
            now = {entry.key: entry for entry in plan.state.memory.entries}
            _apply(plan, note, now[target.key], fold(now[written.key], [now[target.key]], "the same as"))
        if same and len(plan.applied) == 1:
            plan.report["decision"] = "create"
    plan.notices += _archived_before(project, written) if action != "skip" else []
    plan.options = replace(plan.options, model=model)
    return plan
