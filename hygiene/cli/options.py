"""The options that every command takes, and what they all do with a result."""

from __future__ import annotations

import functools
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hygiene.cache.answers import Request
from hygiene.config.people import Person
from hygiene.files.private import PrivateStore, registered_projects
from hygiene.git.run import setting
from hygiene.git.view import GitView
from hygiene.loop.unchanged import keep_answer
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import one_line, safe_to_show
from hygiene.migration import in_state_folder
from hygiene.model.result import Result
from hygiene.project import Project

if TYPE_CHECKING:
    from hygiene.engine.plan import Plan

_QUIET_SECONDS = 1.0


@dataclass(frozen=True)
class Call:
    root: str
    now: datetime | None
    as_json: bool
    roots: tuple[str, ...] | None = None
    """Where several projects were asked for."""
    request: Request | None = None

    def project(self, *, is_guest: bool | None = None) -> Project:
        if self.request:
            self.request.begin()
        return Project.open(self.root, self.now, is_guest=is_guest)

    def keep(self, project: Project, text: str, status: int = 0, *, lasts: bool = True) -> None:
        """The same call then prints this at once, until something changes."""
        if self.request:
            shown = text if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else click.unstyle(text)
            keep_answer(self.request, project, shown and shown + "\n", status, lasts=lasts)

    def show(self, text: str) -> None:
        click.echo(text, color=False if os.environ.get("NO_COLOR") else None)

    def finish(self, result: Result, render: Callable[[], str]) -> None:
        self.show(result.to_json() if self.as_json else render())
        if result.exit_code:
            sys.exit(result.exit_code)

    def write(self, make_plan: Callable[[Project], Plan], commit: bool = False) -> None:
        from hygiene.loop.writer import write
        from hygiene.output.terminal import render_command

        with progress() as step:
            step("Planning and writing")
            result = write(self.project(), make_plan, commit=commit)
        self.finish(result, lambda: render_command(result, self.root))


def _moment(context: click.Context, parameter: click.Parameter, value: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(value) if value else None
    except ValueError:
        raise click.BadParameter("write ISO 8601, such as 2026-12-25T09:00:00Z") from None
    if moment and not 1971 <= moment.year <= 9000:
        raise click.BadParameter("the year is out of range")
    return moment


def common(*, path: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds --root, --now, --json and perhaps PATH, and hands them to the command as one Call."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @click.option("--root", metavar="PATH", help="The project's folder. Default: the current one.")
        @click.option("--now", metavar="ISO-8601", callback=_moment, help="Act as if it were this time.")
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
        @functools.wraps(function)
        def command(
            root: str | None, now: datetime | None, as_json: bool, path: str | None = None, **rest: Any
        ) -> None:
            if root and path and os.path.realpath(root) != os.path.realpath(path):
                raise click.UsageError("Give the project once, as PATH or as --root.")
            request = click.get_current_context().obj
            now = datetime.fromtimestamp(request.now, UTC) if request else now
            function(Call(root or path or ".", now, as_json, request=request), **rest)

        return click.argument("path", required=False)(command) if path else command

    return decorate


def _private_projects(*, quiet: bool) -> Iterator[str]:
    for path in map(Path, registered_projects()):
        earlier = in_state_folder(path)
        # Another project may have taken the place of one that has gone.
        if path.is_dir() and (earlier or PrivateStore.of(path, GitView.discover(path)).is_private_project):
            yield str(path)
        elif not quiet:
            remedy = "Run `hygiene init --private` where it is now."
            if earlier:
                remedy = f"Its archive is in {earlier}."
            click.echo(safe_to_show(f"The private project {path} has gone or moved. {remedy}"), err=True)


def several(*, takes_an_id: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Like `common`, for any number of paths. With `takes_an_id`, a first word that is no path is passed as `name`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @click.argument("paths", nargs=-1, metavar="[ID] " * takes_an_id + "[PATH]...")
        @click.option("--all-private", is_flag=True, help="Every project of `init --private`.")
        @common()
        @functools.wraps(function)
        def command(call: Call, paths: tuple[str, ...], all_private: bool, **rest: Any) -> None:
            if takes_an_id:
                first = paths[0] if paths else "/"
                is_id = "/" not in first and (first.startswith("p-") or not Path(first).is_dir())
                rest["name"], paths = (paths[0], paths[1:]) if is_id else (None, paths)
            others = set(map(os.path.realpath, paths)) - {os.path.realpath(call.root)}
            if call.root != "." and others:
                raise click.UsageError("Give the project once, as PATH or as --root.")
            if all_private:
                call = replace(call, roots=(*paths, *_private_projects(quiet=bool(rest.get("quiet")))))
            elif paths:
                call = replace(call, roots=paths) if paths[1:] else replace(call, root=paths[0])
            function(call, **rest)

        return command

    return decorate


sync_option = click.option(
    "--sync", is_flag=True, help="On a server's clone: pull first, then commit and push."
)
commit_option = click.option("--commit", is_flag=True, help="Commit the touched files, and no others.")
session_log_option = click.option(
    "--session-log",
    metavar="FILE",
    help="In a ledger: the calling agent's own log, which must be the newest.",
)


def _log_markers(context: click.Context, parameter: click.Parameter, verbose: bool) -> None:
    if verbose:
        logger, handler = logging.getLogger("hygiene.curation"), logging.StreamHandler(sys.stderr)
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        context.call_on_close(lambda: logger.removeHandler(handler))


verbose_option = click.option(
    "--verbose", is_flag=True, expose_value=False, callback=_log_markers, help="Log the curation markers."
)


def at_most_one(**flags: object) -> None:
    if len(given := [f"--{name.replace('_', '-')}" for name, value in flags.items() if value]) > 1:
        raise click.UsageError(f"{' and '.join(given)} exclude each other.")


def person(call: Call, by: str | None) -> Person | None:
    """Off a terminal the git user may be anyone, such as an agent at work in their checkout."""

    if by and by.strip():
        return Person(one_line(mask(by)))
    if not sys.stdin or not sys.stdin.isatty():
        return None
    name, email = (setting(Path(call.root), f"user.{key}") for key in ("name", "email"))
    return Person(name, email) if name else None


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Says what long work is doing, on a terminal. Short work shows nothing."""

    if not sys.stderr.isatty():
        yield lambda _: None
        return
    started, done, steps = time.monotonic(), threading.Event(), ["Starting"]

    def tick() -> None:
        while not done.wait(_QUIET_SECONDS):
            click.echo(f"\r\x1b[K{steps[-1]}... {time.monotonic() - started:.0f} s", nl=False, err=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield steps.append
    finally:
        done.set()
        ticker.join()
        click.echo("\r\x1b[K", nl=False, err=True)
