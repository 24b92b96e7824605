"""`./dev docs`: writes docs/reference.md from what the code declares, and adds to released.txt."""

import ast
import inspect
from collections import Counter
from datetime import timedelta
from itertools import pairwise

import click
import yaml
from pydantic import BaseModel

from hygiene.cli import cli
from hygiene.config import agents
from hygiene.config.budget import Budget
from hygiene.config.policy import Policy
from hygiene.layouts.ledger.settings import DecayPolicy
from hygiene.model.operations import Op, Trait
from hygiene.rules import all_codes
from tests.helpers.released import LIST, unlisted
from tests.helpers.support import CHECKOUT

PAGE = CHECKOUT / "docs/reference.md"
TEXT = """\
# Reference

<!-- Written by `./dev docs`. -->

## Commands

{commands}
## The policy

`memory-hygiene.yaml` says what a pass may do. An unknown or repeated key is an error, and so is an empty file. \
The presets set `scratch_ttl: 2 working days` and `log_idle_passes: false`.

{policy}
## The budget

`memory-budget.md` caps the tiers, as `- max_tokens_scratch: 2,000`, `| max_tokens_scratch | 2k |` or \
`Scratch recall cap: 2000 tokens`. A known key with no whole number is an error, since a default would evict against \
the wrong cap. `max_startup_tokens` caps what each agent loads, in any layout, and the two `cap_tokens` keys what \
agents may spend. Tokens are estimated as UTF-8 bytes ÷ 4, because a tokenizer needs a download and differs by model. \
That runs low on Chinese text.

{budget}
## A ledger's settings

Write `- key: N` in `memory/decay-policy.md`. Windows and intervals count logs.

{ledger}
## Files that are read

{files}
Claude Code's topic files and indexes are read in {claude}. So are [the documents that a start-up file points \
to](claims.md#then-and-now). A file that is `never` loaded is reported.

{agents}
## Load limits

They vary with an agent's version, so the policy's `limits` can set each.

{limits}
## Findings

{findings}
## Operations

Where two want one entry, the earlier row has it.

{operations}"""
OVER = {"": "", "chain": ", from the root down to each folder", "all": ", in all start-up files"}
PAST_A_LIMIT = {
    "tail": "The end is dropped.",
    "middle": "The middle is dropped.",
    "refuses": "Additions are refused.",
    "advice": "Nothing. It is advice.",
}


def table(header, rows):
    cells = (
        [str(cell).replace("|", "\\|") for cell in row] for row in (header, ["---"] * len(header), *rows)
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def spans(names):
    return ", ".join(f"`{name}`" for name in names)


def commands():
    top = click.Context(cli, info_name="hygiene")
    contexts = {name: click.Context(cli.get_command(top, name), top, name) for name in cli.list_commands(top)}
    options = {
        name: [
            (f"`{record[0]}`", record[1])
            for option in context.command.params
            if isinstance(option, click.Option) and (record := option.get_help_record(context))
        ]
        for name, context in contexts.items()
    }
    uses = Counter(row for rows in options.values() for row in rows)
    shared = [row for row, count in uses.items() if count > 3]
    parts = ["Several commands share these options:\n\n" + table(["option", "means"], shared)]
    for name, context in contexts.items():
        usage = " ".join(["hygiene", name, *context.command.collect_usage_pieces(context)[1:]])
        also = spans(row[0].strip("`").split()[0] for row in options[name] if row in shared)
        own = [row for row in options[name] if row not in shared]
        text = " ".join(context.command.help.split()) + (f" It takes {also}." if also else "")
        parts.append(f"### `{usage}`\n\n{text}\n" + ("\n" + table(["option", "means"], own) if own else ""))
    return "\n".join(parts)


def shown(value):
    if isinstance(value, timedelta):
        return f"{value // timedelta(hours=1)}h"
    value = value.model_dump() if isinstance(value, BaseModel) else value
    return yaml.safe_dump(value, default_flow_style=True, sort_keys=False).partition("\n")[0]


def settings(model):
    """Each field, with the docstring that follows it."""
    body = ast.parse(inspect.getsource(model)).body[0].body
    means = {
        field.target.id: text.value.value
        for field, text in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }
    rows = [(f"`{key}`", f"`{shown(value)}`", means.get(key, "")) for key, value in model()]
    width = 3 if means else 2
    return table(["key", "default", "means"][:width], [row[:width] for row in rows])


def files():
    values = (
        each for value in vars(agents).values() for each in (value if type(value) is tuple else [value])
    )
    found = dict.fromkeys(value for value in values if isinstance(value, agents.Files))
    rows = []
    for row in sorted((row for row in found if row is not agents.DOCUMENTS), key=lambda row: row.reader):
        when = row.when + (f", if {row.condition}" if row.condition else "")
        keys = spans(dict.fromkeys(key for key, *_ in row.switches))
        rows.append((row.reader, spans(row.patterns), f"{when}, or by {keys}" if keys else when))
    return table(["for", "files", "loaded"], rows)


def page():
    def cost(code):
        return [f"{code.cost.each}, at most {code.cost.most}", code.cost.remedy] if code.cost else ["", ""]

    limits = (
        (
            f"`{name}`",
            f"{limit.amount:,} {limit.unit}{OVER[limit.shared_by]}",
            PAST_A_LIMIT[limit.past_it],
            limit.source,
        )
        for name, limit in agents.LIMITS.items()
    )
    codes = ([f"`{code}`", code.severity, code.means, *cost(code)] for code in all_codes())
    operations = (op for op in Op if op and not op.has(Trait.SILENT))
    return TEXT.format(
        commands=commands(),
        policy=settings(Policy),
        budget=settings(Budget),
        ledger=settings(DecayPolicy),
        files=files(),
        claude=spans(agents.CLAUDE_FOLDERS),
        agents=table(
            ["agent", "hops of imports", "known from"],
            ((agent.name, agent.import_hops or "", agent.source) for agent in agents.AGENTS.values()),
        ),
        limits=table(["name", "default", "past it", "known from"], limits),
        findings=table(["code", "severity", "means", "points off the score", "remedy"], codes),
        operations=table(
            ["operation", "does", "gate", "phase"],
            ([f"`{op}`", op.row.does, op.row.gate, op.row.phase] for op in operations),
        ),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    LIST.write_text(LIST.read_text("utf-8") + "".join(unlisted()), "utf-8")
