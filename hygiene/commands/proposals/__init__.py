"""List the open proposals, or show one with its diff and evidence."""

import sys
from dataclasses import replace

import click

from hygiene.cli.many import finish, row_of_result, rows_of
from hygiene.cli.options import Call, person, progress, several
from hygiene.commands.proposals.review import walk_through
from hygiene.engine.detail import detail_of
from hygiene.errors import HygieneError
from hygiene.loop.decide import find, plan_for_decisions
from hygiene.loop.outcome import proposal_lines
from hygiene.loop.passes import check
from hygiene.markdown.words import safe_to_show
from hygiene.model.serialization import to_json
from hygiene.output.status import render_detail, render_proposals
from hygiene.output.terminal import with_root


def _show_many(call: Call) -> None:
    rows = rows_of(call, check, row_of_result)
    for row in (row for row in rows if not row.error):
        row.shown = {key: row.shown[key] for key in ("proposals", "notices")}
        row.findings, row.exit_code = None, 0
    finish(call, rows, whole_queue=True)


@click.command()
@click.option("--review", is_flag=True, help="Walk through the open ones, one key a decision.")
@click.option("--by", metavar="NAME", help="With --review: who decides. Default: the git user.")
@several(takes_an_id=True)
def command(call: Call, name: str | None, review: bool, by: str | None) -> None:
    if review:
        if not sys.stdin.isatty() or call.as_json:
            raise click.UsageError(
                "--review needs a terminal. Use `hygiene approve ID` or `hygiene reject ID`."
            )
        if not (who := person(call, by)):
            raise click.UsageError("Say who decides with --by NAME, or set git's user.name.")
        for root in (call.root,) if call.roots is None else call.roots:
            if call.roots:
                call.show(f"\n=== {safe_to_show(root)} ===")
            try:
                walk_through(replace(call, root=root), who)
            except HygieneError as error:
                if not call.roots:
                    raise
                call.show(safe_to_show(str(error)))
        return
    if call.roots is not None:
        if name:
            raise click.UsageError(
                f"`{safe_to_show(name)}` is no folder, and a proposal's id belongs to one project."
            )
        _show_many(call)
    with progress() as step:
        step("Reading the memory")
        plan = plan_for_decisions(call.project(), "proposals", [name] if name else [])
    if not name:
        lines = proposal_lines(plan, plan.state.proposals)
        listed = {"proposals": [line.model_dump() for line in lines], "notices": plan.notices}
        text = "\n".join([render_proposals(lines, call.root), *plan.notices])
        call.show(to_json(listed) if call.as_json else text)
        return
    proposal = find(name, plan.state.proposals, plan.project)
    (line,), detail = proposal_lines(plan, [proposal]), detail_of(plan.state, proposal)
    if call.as_json:
        verdict = {"verdict": "BLOCK" if detail.blocks else "PASS", "reasons": detail.blocks}
        shown = {**line.model_dump(), "diff": detail.diff, "evidence": detail.evidence, "verifier": verdict}
        call.show(to_json(shown))
    else:
        call.show(render_detail(line, detail))
        call.show(f"Approve: {with_root(line.command, call.root)}")
        call.show(f"Reject:  {with_root('hygiene reject ' + line.id, call.root)}")
