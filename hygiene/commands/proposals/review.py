"""`hygiene proposals --review`: each open proposal in turn, one key a decision."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import click

from hygiene.cli.options import Call
from hygiene.config.people import Person
from hygiene.engine.approvals import answer_of
from hygiene.engine.detail import detail_of
from hygiene.engine.listing import owners_to_ask
from hygiene.engine.plan import Plan
from hygiene.errors import InputError, RefusedError
from hygiene.loop.decide import Choice, is_about_one_fact, plan_approval, plan_for_decisions, plan_rejection
from hygiene.loop.outcome import proposal_lines
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import excerpt, plural
from hygiene.model.operations import Op, Trait
from hygiene.model.proposals import Blocked, Proposal, is_question
from hygiene.output.status import render_detail
from hygiene.project import Project

_Decide = Callable[[Project], Plan]
_KEYS = {
    "a": "[a]pprove",
    "n": "approve, with [n]otes to keep or promote",
    "e": "[e]dit the fact",
    "x": "[x] revoke it",
    "r": "[r]eject",
    "s": "[s]kip",
    "q": "[q]uit",
}
_MOST_DIFF_LINES = 60


def _key(keys: str) -> str:
    sides = "".join(filter(str.isdigit, keys))
    offered = [f"[{sides[0]}-{sides[-1]}] keep"] if sides else []
    click.echo(", ".join([*offered, *(_KEYS[key] for key in keys if key in _KEYS)]) + "? ", nl=False)
    try:
        # Keys typed ahead arrive together, and so do those of an arrow. Neither is a decision.
        while (key := click.getchar().lower() or "q") not in [*keys]:
            pass
    except (KeyboardInterrupt, EOFError):
        key = "q"
    click.echo(key)
    return key


def _typed(question: str, default: str = "") -> str:
    return str(click.prompt(question, default=default, show_default=bool(default))).strip()


def _picked(group: Proposal, question: str) -> list[str]:
    notes = {str(number): note.id for number, note in enumerate(group.entries, 1)}
    typed = _typed(f"{question} (Enter for none)").replace(",", " ").split()
    if unknown := next((number for number in typed if number not in notes), None):
        raise InputError(f"`{excerpt(unknown)}` is not one of the numbers.")
    return [notes[number] for number in typed]


def _with_consent(choice: Choice, owners: list[str], project: Project) -> Choice | None:
    absent = [excerpt(owner, 40) for owner in owners if not choice.person.speaks_for(owner, project.policy)]
    if not absent:
        return choice
    click.echo(f"This needs its owner, {' and '.join(absent)}, and you are {choice.person.name}.")
    click.echo("If you speak for them, have your name listed under `owners` in the policy.")
    reason = _typed("If the owner has left, say so for the record (Enter goes back)")
    return replace(choice, override=reason) if reason else None


def _decision(key: str, proposal: Proposal, choice: Choice, project: Project) -> _Decide | None:
    """Asks for what the key leaves open. None where the person goes back."""
    fact = proposal.entries[0]
    if key == "r":
        return partial(plan_rejection, choice=choice)
    if key == "x":
        choice, owners = replace(choice, revoke=True), [fact.owner]
    elif key == "n":
        for number, note in enumerate(proposal.entries, 1):
            click.echo(f"  [{number}] {excerpt(note.text, 100)}")
        keep, promote = (_picked(proposal, f"Numbers to {verb}") for verb in ("keep", "promote"))
        words = _typed("The digest's words (Enter picks them)") if proposal.op is Op.COMPACT else ""
        choice = replace(choice, keep=keep, promote=promote, values={"text": words} if words else {})
        owners = []
    elif key == "e":
        typed = {"text": _typed("New wording (Enter keeps it)")}
        typed["evidence"] = _typed("New evidence (likewise)")
        choice = replace(choice, values={name: value for name, value in typed.items() if value})
        if not choice.values:
            return None
        owners = [fact.owner] if typed["text"] else []
    else:
        values = {"keep": proposal.entries[int(key) - 1].id} if key.isdigit() else {}
        for name in proposal.needs if not values else ():
            values[name] = _typed(name.capitalize(), choice.person.name if name == "owner" else "")
        if not all(values.values()):
            return None
        choice = replace(choice, values=values)
        owners = owners_to_ask(proposal, proposal.edits(answer_of(None).given(values)))
    agreed = _with_consent(choice, list(filter(None, owners)), project)
    return partial(plan_rejection if key in "xe" else plan_approval, choice=agreed) if agreed else None


def _show(call: Call, plan: Plan, proposal: Proposal) -> str:
    """Returns the keys that can decide it."""
    detail = detail_of(plan.state, proposal)
    lines = detail.diff.split("\n")
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = [f"... `hygiene proposals {proposal.id}` shows all {len(lines):,} lines"]
    shown = replace(detail, diff="\n".join(lines))
    call.show(render_detail(proposal_lines(plan, [proposal])[0], shown))
    # Where no wording holds all the others, to keep one is the quickest answer.
    has_sides = "keep" in proposal.needs or (
        proposal.op.has(Trait.FOLDS) and proposal.needs and not proposal.request
    )
    sides = proposal.entries[:9] if has_sides else []
    for number, entry in enumerate(sides, 1):
        click.echo(f"  [{number}] keep {excerpt(entry.text, 100)}")
    keys = "123456789"[: len(sides)] + ("" if "keep" in proposal.needs or detail.lasting_blocks else "a")
    keys += "n" if proposal.op.has(Trait.GROUPED) else ""
    if is_about_one_fact(proposal):
        keys += "e" if proposal.op.takes else "ex"
    return keys + "rsq"


def _settle(call: Call, plan: Plan, proposal: Proposal, who: Person) -> str:
    """Stays with one proposal until a decision is carried out. Returns the last key."""
    keys = _show(call, plan, proposal)
    while (key := _key(keys)) not in "sq":
        try:
            if decide := _decision(key, proposal, Choice([proposal.id], who), plan.project):
                call.write(decide)
                break
        except (RefusedError, InputError) as error:
            call.show(click.style(excerpt(str(error), 600), fg="red"))
    return key


def walk_through(call: Call, who: Person) -> None:
    seen: set[str] = set()
    key = ""
    while True:
        if key != "s":
            plan = plan_for_decisions(call.project(), "proposals")
        undecided = [p for p in plan.state.proposals if is_question(p) or p.verified]
        left = [proposal for proposal in undecided if proposal.id not in seen]
        if not left or key == "q":
            stay = (
                f"{plural(len(undecided), 'proposal')} left open." if undecided else "Nothing more to decide."
            )
            blocked = [
                f"Blocked: {p.id} {mask(p.reason)}." for p in plan.state.proposals if isinstance(p, Blocked)
            ]
            call.show("\n".join(["", *blocked, stay]))
            return
        seen.add(left[0].id)
        call.show(f"\n--- {len(seen)} of {len(seen) + len(left) - 1} ---")
        key = _settle(call, plan, left[0], who)
