"""Turn down proposals or findings, until their entries change."""

from typing import Any

import click

from hygiene.cli.options import Call, at_most_one, commit_option, common, person, session_log_option
from hygiene.config.people import UNNAMED, Person
from hygiene.loop.decide import Choice, plan_rejection


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--by", metavar="NAME", help="Who decides. On a terminal: the git user.")
@click.option(
    "--verifier", is_flag=True, help="Reject as a verifying agent. A fact that it doubts goes to its owner."
)
@click.option("--reason", default="", help="Why, for the record.")
@click.option("--revoke", is_flag=True, help="For a fact: it no longer holds, so revoke it instead.")
@click.option("--text", help="For a fact: keep it, in these words.")
@click.option("--evidence", help="For a fact: keep it, with this evidence.")
@click.option("--override", metavar="REASON", help="With --revoke or --text: for an owner who has left.")
@click.option(
    "--pin", is_flag=True, help="For a ledger's `fade`: make the fact core, so that it never fades."
)
@session_log_option
@commit_option
@common()
def command(call: Call, by: str | None, commit: bool, **options: Any) -> None:
    who = Person("verifier") if options["verifier"] and not by else person(call, by)
    choice = Choice.from_options(who or UNNAMED, options)
    at_most_one(revoke=choice.revoke, pin=choice.pin, **dict(list(choice.values.items())[:1]))
    if (choice.pin or choice.revoke or choice.values) and not who:
        raise click.UsageError("Only a person can change a fact this way. Say who with --by NAME.")
    call.write(lambda project: plan_rejection(project, choice), commit)
