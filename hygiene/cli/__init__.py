"""The `hygiene` command: it finds a subcommand in `hygiene/commands/`, and turns errors into exit statuses."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from hygiene.cache.answers import Request
from hygiene.errors import HygieneError
from hygiene.version import __version__

_FOLDER = Path(__file__).parent.parent / "commands"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules([_FOLDER]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"hygiene.commands.{cmd_name}")
        command: click.Command = module.command
        command.help = module.__doc__
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Reads each summary from the source, since to import every command would take half a second."""
        rows = []
        for name in self.list_commands(ctx):
            file = _FOLDER / name / "__init__.py" if (_FOLDER / name).is_dir() else _FOLDER / f"{name}.py"
            rows.append((name, file.read_text("utf-8").partition("\n")[0].strip('"')))
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become messages and exit statuses."""
        wants_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except HygieneError as error:
            from hygiene.markdown.words import safe_to_show
            from hygiene.model.serialization import to_json

            message = safe_to_show(str(error))
            click.echo(f"hygiene: {message}", err=True)
            if wants_json:
                click.echo(to_json({"error": message, "exit_code": error.exit_code}, indent=None))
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


def main(request: Request | None = None) -> None:
    """`request` is where the command may keep its answer."""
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
        cli(prog_name="hygiene", obj=request)
    except OSError as error:
        _end(f"{error.filename or 'the output could not be written'} ({error.strerror}).", 2)
    finally:
        gc.freeze()
