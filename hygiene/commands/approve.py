"""Approve proposals. A person's approval applies at once."""

from typing import Any

import click

from hygiene.cli.options import Call, commit_option, common, person
from hygiene.config.people import Person
from hygiene.loop.decide import Choice, plan_approval


@click.command()
@click.argument("ids", nargs=-1, metavar="ID...")
@click.option("--by", metavar="NAME", help="Who decides. On a terminal: the git user.")
@click.option("--verifier", is_flag=True, help="Approve as a verifying agent; a later pass applies it.")
@click.option("--later", is_flag=True, help="Leave it to a pass whose phase allows it.")
@click.option(
    "--text",
    help="The wording, for promote, refresh and merge. For compact, the digest's words. "
    "For condense, the stub, or only its `Lesson: ...`.",
)
@click.option("--owner", help="The owner, for assign and promote.")
@click.option("--evidence", help="The evidence, for promote, repoint and refresh.")
@click.option(
    "--keep",
    metavar="ENTRY",
    multiple=True,
    help="The side that stays, for resolve and merge. For compact and evict, a note that stays.",
)
@click.option(
    "--promote", metavar="ENTRY", multiple=True, help="For compact and evict, a note to make a fact."
)
@click.option("--override", metavar="REASON", help="Decide for an owner who has left. Recorded.")
@click.option("--op", help="With --all: the kind of proposal.")
@click.option("--all", "every", is_flag=True, help="Every proposal of --op that needs no person's own look.")
@commit_option
@common()
def command(call: Call, by: str | None, every: bool, commit: bool, **options: Any) -> None:
    if bool(options["op"]) != every or bool(options["ids"]) == every:
        raise click.UsageError("Name the proposals by id, or take a kind with --op OP --all.")
    if not (who := Person("verifier") if options["verifier"] and not by else person(call, by)):
        raise click.UsageError("Say who approves: --by NAME, or --verifier for an agent.")
    choice = Choice.from_options(who, options)
    if choice.override and choice.by_verifier:
        raise click.UsageError("Only a person can use --override.")
    call.write(lambda project: plan_approval(project, choice), commit)
