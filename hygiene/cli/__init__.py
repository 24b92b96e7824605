"""The `hygiene` command. Each module in `commands/` is one subcommand, and imports its work only when it runs."""

import gc
import importlib
import io
import json
import os
import pkgutil
import sys
from contextlib import suppress
from typing import Any, NoReturn

import click

from hygiene.cli import commands
from hygiene.errors import HygieneError
from hygiene.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(
            f"{commands.__name__}.{cmd_name.replace('-', '_')}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become messages and exit statuses."""
        wants_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except HygieneError as error:
            from hygiene.text.words import safe_to_show

            message = safe_to_show(str(error))
            click.echo(f"hygiene: {message}", err=True)
            if wants_json:
                click.echo(json.dumps({"schema": 1, "error": message, "exit_code": error.exit_code}))
            ctx.exit(error.exit_code)
        except KeyboardInterrupt:
            _end("interrupted. If it was writing, the next command finishes that or rolls it back.", 130)
        except MemoryError:
            _end("out of memory.", 2)
        except BrokenPipeError as error:
            _end(f"the output could not be written ({error.strerror}).", 2)


def _end(message: str, status: int) -> NoReturn:
    with suppress(OSError):
        click.echo(f"hygiene: {message}", err=True)
    # Python would try to flush the output again as it exits, and complain.
    with suppress(OSError, AttributeError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="memory-hygiene")
def cli() -> None:
    """Keep a coding agent's Markdown memory small, current and whole.

    Start with `hygiene demo`, or `hygiene check` in a project.
    """


def main() -> None:
    # Cron's locale may not be able to spell a note.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Pydantic would search every installed package for plug-ins, and show them what it validates.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # A command builds many objects and few cycles, so frequent collections, and the one at exit, only cost time.
    gc.set_threshold(200_000, 20, 20)
    try:
        if sys.stdout is None:
            _end("standard output is closed, so nothing was done. Redirect it to /dev/null instead.", 2)
        cli(prog_name="hygiene")
    except OSError as error:
        _end(f"{error.filename or 'the output could not be written'} ({error.strerror}).", 2)
    finally:
        gc.freeze()
