"""What programs may rely on. `interface.json` only ever grows."""

import inspect
import json
from pathlib import Path

import click

import hygiene
from hygiene.cli import cli
from tests.helpers.support import later

RELEASED = Path(__file__).with_name("interface.json")
REPORTING = [
    ["check"],
    ["run", "--apply"],
    ["status"],
    ["proposals"],
    ["checkpoint"],
    ["report"],
    ["write", "A note"],
    ["audit"],
    ["recall", "the"],
    ["fix", "--diff"],
]


def flags():
    context = click.Context(cli)
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    return {name: sorted(o for p in c.params for o in p.opts if o[0] == "-") for name, c in commands.items()}


def keys_in(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item, prefix)}
    if isinstance(value, dict):
        return {
            key for name, item in value.items() for key in (prefix + name, *keys_in(item, f"{prefix}{name}."))
        }
    return set()


def offered(repo):
    return {
        "flags": flags(),
        "json": {c[0]: sorted(keys_in(repo.json(*c, now=later(hours=1), code=None))) for c in REPORTING},
        "python": {
            name: list(inspect.signature(getattr(hygiene, name)).parameters) for name in ("run", "check")
        },
    }


def test_nothing_that_was_released_has_gone(rotten):
    now = offered(rotten)
    for kind, groups in json.loads(RELEASED.read_text()).items():
        for name, released in groups.items():
            assert not set(released) - set(now[kind][name]), (kind, name)
    assert set(hygiene.__all__) >= {"HygieneError", "Result", "check", "run"}
