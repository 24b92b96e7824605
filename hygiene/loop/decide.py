"""`hygiene approve` and `hygiene reject`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from hygiene.config.people import UNNAMED, Person
from hygiene.engine.approvals import answer_of, decision_on, new_decision, objections
from hygiene.engine.leaks import LEAK, leaks
from hygiene.engine.listing import approve_command, waits_for
from hygiene.engine.plan import Plan
from hygiene.engine.ticks import read_ticks
from hygiene.errors import InputError, RefusedError
from hygiene.layouts.facts import as_value
from hygiene.loop.ledger.review import keep_facts
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import excerpt, listing, one_line
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Proposal
from hygiene.model.records import NAMELESS_VERIFIERS, Decision
from hygiene.project import Project
from hygiene.rules.conflicts import chosen
from hygiene.rules.tiered.evidence import refresh
from hygiene.rules.tiered.facts import revoke
from hygiene.rules.unreadable import CONFLICT_MARKER

_Item = TypeVar("_Item", bound=Proposal | Finding)


@dataclass(frozen=True)
class Choice:
    """Which proposals a command is about, and who gives it."""

    ids: Sequence[str]
    person: Person
    op: str = ""
    """Instead of ids: every proposal of this kind that is not at a `human` gate."""
    verifier: bool = False
    later: bool = False
    values: dict[str, str] = field(default_factory=dict)
    reason: str = ""
    override: str = ""
    pin: bool = False
    revoke: bool = False
    session_log: str | None = None
    keep: Sequence[str] = ()
    promote: Sequence[str] = ()
    """With `keep`: notes to take out of a group."""

    @classmethod
    def from_options(cls, person: Person, options: Mapping[str, Any]) -> "Choice":
        """An option that is blank counts as not given."""
        given = {name: value for name, value in options.items() if value and str(value).strip()}
        values: dict[str, str] = {
            name: given.pop(name) for name in ("text", "owner", "evidence") if name in given
        }
        keep = [name for name in given.pop("keep", ()) if name.strip()]
        if keep:
            values["keep"] = keep[-1]
        override = given.pop("override", "").strip()
        return cls(given.pop("ids", ()), person, values=values, keep=keep, override=override, **given)

    @property
    def by_verifier(self) -> bool:
        """The skills have an agent sign with this name, which must not pass for a person's."""
        return self.verifier or self.person.name.lower() in NAMELESS_VERIFIERS


def find(name: str, among: Sequence[_Item], project: Project) -> _Item:
    wanted = name.strip().lower()
    matches = [item for item in among if item.id == wanted]
    matches = matches or [
        item for item in among if item.id.startswith(wanted) or item.id[2:].startswith(wanted)
    ]
    # One or two digits would fit some proposal by chance.
    if len(matches) == 1 and len(wanted.rpartition("-")[2]) > 2:
        return matches[0]
    if matches:
        raise InputError(
            f"`{excerpt(name)}` could be {listing([item.id for item in matches], 6)}. Type more of it."
        )
    if wanted.startswith("f-"):
        raise InputError(
            f"`{excerpt(name)}` is no finding now (an id changes when its entry does). See `hygiene check`."
        )
    if any(wanted in run.open for run in project.history.runs):
        cause = "no longer stands: it was decided, or its entry has changed since"
    else:
        cause = "is no open proposal (an id changes when its entry does)"
    raise InputError(f"`{excerpt(name)}` {cause}. `hygiene proposals` lists the open ones.")


def plan_for_decisions(project: Project, op: str, ids: Sequence[str] = ()) -> Plan:
    plan = Plan(project, op, project.phase)
    read_ticks(plan)
    plan.recall_groups(ids)
    return plan


def _all_of_a_kind(plan: Plan, op: str) -> list[Proposal]:
    of_kind = [proposal for proposal in plan.state.proposals if proposal.op == op]
    taken = [proposal for proposal in of_kind if proposal.gate != "human"]
    if not of_kind:
        raise InputError(f"No `{op}` proposal is open. `hygiene proposals` lists those that are.")
    if len(taken) < len(of_kind):
        left = (
            f"A person decides these one by one: {listing([p.id for p in of_kind if p.gate == 'human'], 6)}."
        )
        if not taken:
            raise RefusedError(left)
        plan.notices.append(left)
    return taken


def is_about_one_fact(proposal: Proposal) -> bool:
    """True if a person can answer it with another fate for the fact than the one proposed."""
    return proposal.entries[0].is_fact and proposal.op.has(Trait.ON_FACT)


def approve(plan: Plan, proposal: Proposal, choice: Choice, named: str = "") -> Decision:
    values = {
        name: text if name in ("text", "keep") else as_value(text) for name, text in choice.values.items()
    }
    approval = decision_on(plan.project, proposal, action="approve", values=values, override=choice.override)
    approval.by, approval.email = choice.person.name, choice.person.email
    approval.via = "verifier" if choice.by_verifier else "command"
    if reasons := objections(plan.state, proposal, approval):
        raise RefusedError(
            f"BLOCK {named or proposal.id} ({proposal.op}): {'; '.join(reasons)}. Nothing was recorded."
        )
    plan.decide(approval, proposal.private)
    return approval


def _promotions(plan: Plan, notes: Sequence[Entry], choice: Choice) -> list[Decision]:
    """Approves those that lack nothing. The others stay open."""
    plan.look_again()
    given = replace(choice, values={k: v for k, v in choice.values.items() if k in ("owner", "evidence")})
    approvals = []
    for proposal in [p for p in plan.state.proposals if p.op is Op.PROMOTE and p.entries[0] in notes]:
        try:
            approvals.append(approve(plan, proposal, given))
        except RefusedError:
            plan.notices.append(
                f"Proposed {proposal.entries[0].label} as a fact: {approve_command(proposal)}"
            )
    return approvals


def plan_approval(project: Project, choice: Choice) -> Plan:
    plan = plan_for_decisions(project, "approve", choice.ids)
    named = (find(name, plan.state.proposals, project) for name in choice.ids)
    proposals = _all_of_a_kind(plan, choice.op) if choice.op else list(dict.fromkeys(named))
    if len(proposals) > 1 and (choice.promote or {"text", "keep"} & choice.values.keys()):
        raise InputError("--text, --keep and --promote belong to one proposal. Approve these one at a time.")
    promoted: list[Entry] = []
    if proposals[0].op.has(Trait.GROUPED) and (choice.keep or choice.promote):
        proposals, promoted = without_notes(plan, proposals[0], choice.person, choice.keep, choice.promote)
    elif choice.promote or choice.keep[1:]:
        raise InputError(
            f"--promote and a second --keep are for a group of notes, and {proposals[0].id} is none."
        )
    revokes = len(proposals) == 1 and proposals[0].op.has(Trait.ON_FACT) and proposals[0].op.takes
    if revokes and {"text", "evidence"} & choice.values.keys():
        raise InputError(
            f"Approving {proposals[0].id} would revoke the fact. To keep it and correct it, give "
            f"--text or --evidence to `hygiene reject {proposals[0].id}`."
        )
    approvals = {approval.id: approval for approval in (approve(plan, p, choice) for p in proposals)}
    if promoted:
        approvals |= {approval.id: approval for approval in _promotions(plan, promoted, choice)}
    plan.look_again()
    if not (choice.later or choice.by_verifier):
        plan.settle(lambda proposal: bool(proposal.approval and proposal.approval.id in approvals))
        if missed := [a.target for a in approvals.values() if a.id not in plan.decided.used]:
            why = " ".join(plan.notices[-1:]) or "Another of them changes the same entry."
            raise RefusedError(
                f"BLOCK {listing(missed)}: it cannot be applied with the others. {why} Nothing was recorded."
            )
    for proposal in plan.state.proposals:
        if proposal.approval and proposal.approval.id in approvals:
            plan.notices.append(
                f"Approved {proposal.id}, {proposal.op}. It waits for {waits_for(proposal, plan.phase)}."
            )
    return plan


def _answer_otherwise(plan: Plan, item: Proposal | Finding, choice: Choice) -> None:
    """The person knows better than the proposal: the fact must go, or stay with other words or evidence."""
    if not isinstance(item, Proposal) or not is_about_one_fact(item):
        raise InputError(
            "--revoke, --text and --evidence answer the refresh, repoint, assign or revoke of a fact "
            f"in Durable, and {item.id} is none."
        )
    fact, why = item.entries[0], mask(one_line(choice.reason))
    if choice.revoke:
        instead = revoke(fact, why or "it no longer holds")
    else:
        instead = refresh(plan.state.context, fact, why or "corrected")
    instead.gate, instead.phase = "human", 3
    instead.approval = approve(plan, instead.numbered(), choice, named=item.id)
    plan.apply([(instead, instead.edits(answer_of(instead.approval)))])


def _is_for_a_person(item: Proposal | Finding) -> bool:
    if isinstance(item, Proposal):
        return item.gate == "human" or bool(item.for_owner)
    return any(entry.is_fact for entry in item.entries)


def plan_rejection(project: Project, choice: Choice) -> Plan:
    plan = plan_for_decisions(project, "reject", choice.ids)
    everything: list[Proposal | Finding] = [*plan.state.proposals, *plan.state.findings]
    items = [find(name, everything, project) for name in choice.ids]
    if choice.revoke or choice.values:
        if len(items) > 1:
            raise InputError("--revoke, --text and --evidence belong to one proposal.")
        _answer_otherwise(plan, items[0], choice)
        return plan
    who = {
        "action": "reject",
        "by": choice.person.name,
        "email": choice.person.email,
        "reason": mask(choice.reason),
        "via": "verifier" if choice.by_verifier else "command",
    }
    kept: list[tuple[Entry, Decision]] = []
    for item in dict.fromkeys(items):
        fades = isinstance(item, Proposal) and item.op.has(Trait.FADES)
        if choice.pin and choice.by_verifier:
            raise RefusedError("Only a person can make a fact core. Nothing was recorded.")
        if choice.pin and not fades:
            raise InputError(f"--pin answers a ledger's `fade`, and {item.id} is none.")
        private = any(entry.private for entry in item.entries)
        if choice.by_verifier and not private and leaks(project, choice.reason):
            raise RefusedError(f"The reason would go into a tracked file, and {LEAK}. Nothing was recorded.")
        finding = item.settles if isinstance(item, Proposal) else item
        if finding and finding.code == CONFLICT_MARKER:
            raise RefusedError("A merge conflict cannot be rejected. Finish the merge.")
        if finding is item and finding.is_error and (choice.person is UNNAMED or choice.by_verifier):
            raise InputError(f"Only a person can dismiss an error such as {item.id}. Say who with --by NAME.")
        if choice.by_verifier and _is_for_a_person(item):
            raise RefusedError(f"{item.id} is for a person to turn down. Nothing was recorded.")
        if isinstance(item, Proposal):
            plan.decide(rejection := decision_on(project, item, **who), private)
            if fades:
                kept.append((item.entries[0], rejection))
                continue
        # To turn down a redaction does not say that the secret is none; rejecting its finding does.
        if finding and (finding is item or not finding.is_error):
            plan.decide(new_decision(project, key=finding.key, target=finding.id, **who), private)
        plan.notices.append(f"Rejected {item.id}. It stays away until its entries change.")
    plan.look_again()
    known = {proposal.key for proposal in plan.start.proposals}
    for p in plan.state.proposals:
        if choice.by_verifier and p.gate == "human" and p.key not in known:
            plan.notices.append(f"It goes to {waits_for(p, plan.phase)} as {p.id}, {p.op}: {p.reason}.")
    keep_facts(plan, kept, pin=choice.pin, session_log=choice.session_log)
    return plan


def _named(group: Proposal, names: Sequence[str], flag: str) -> list[Entry]:
    try:
        return list(dict.fromkeys(chosen(group.entries, name) for name in names))
    except InputError as error:
        raise InputError(str(error).replace("--keep", flag, 1)) from None


def without_notes(
    plan: Plan, group: Proposal, person: Person, keep: Sequence[str], promote: Sequence[str]
) -> tuple[list[Proposal], list[Entry]]:
    """Records what becomes of the named notes. Returns the rest of the group, if any, and those to promote."""
    kept, promoted = _named(group, keep, "--keep"), _named(group, promote, "--promote")
    who = {"by": person.name, "email": person.email}
    for note in promoted:
        if not note.can_be_promoted or note.confidence == "hypothesis" or note.ticked is not None:
            raise InputError(
                f"{note.label} cannot become a durable fact: it is a hypothesis or a task, or lies outside "
                "the tiers. --keep leaves it where it is."
            )
        nomination = Proposal(Op.PROMOTE, [note]).numbered()
        plan.decide(decision_on(plan.project, nomination, action="nominate", **who), note.private)
    for note in kept:
        # Neither its age nor a cap takes it.
        for op in (op for op in Op if op.has(Trait.GROUPED)):
            alone = Proposal(op, [note]).numbered()
            plan.decide(decision_on(plan.project, alone, action="reject", **who), note.private)
        plan.notices.append(f"Kept {note.label}. It stays until it changes.")
    rest = [note for note in group.entries if note not in kept and note not in promoted]
    return [replace(group, entries=rest)] if rest else [], promoted
