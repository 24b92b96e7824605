"""Git's merge driver for the memory file. See `init --merge-driver`."""

import sys
from pathlib import Path

import click

from hygiene.store.merge_driver import merge_files

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
def command(base: Path, ours: Path, theirs: Path) -> None:
    sys.exit(0 if merge_files(base, ours, theirs) else 1)
