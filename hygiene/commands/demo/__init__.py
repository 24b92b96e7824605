"""Mend a rotten memory in a temporary repository."""

import re
import shlex
import shutil
import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from hygiene.cli.options import Call, common
from hygiene.commands.fix import fix
from hygiene.commands.init.scaffold import scaffold
from hygiene.config.people import Person
from hygiene.errors import ApplyError
from hygiene.git.commit import commit_everything
from hygiene.layouts.base import Memory
from hygiene.loop.options import RunOptions
from hygiene.loop.passes import check, run_pass
from hygiene.markdown.words import excerpt
from hygiene.output.terminal import coloured_diff, finding_lines, heading, render_pass
from hygiene.project import Project

_LABELS = "def draw_label(parcel):\n    return parcel.address\n"
# By days ago, each commit's subject and the files that it writes. No text deletes one.
_COMMITS = {
    200: ("Start the tracker", {"src/labels.py": _LABELS, "src/webhooks.py": "MAX_RETRIES = 3\n"}),
    30: ("Gather the printing code", {"src/labels.py": "", "src/printing/labels.py": _LABELS}),
    12: ("Retry webhooks for longer", {"src/webhooks.py": "MAX_RETRIES = 5\n"}),
}


def _commit(root: Path, subject: str, files: Mapping[str, str], when: datetime) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, "utf-8") if text else (root / name).unlink()
    commit_everything(root, subject, when)


def make_demo(now: datetime | None) -> Path:
    if not shutil.which("git"):
        raise ApplyError("git is not installed, and the demo takes a snapshot with it. Install git.")
    now = now or datetime.now(UTC)
    root = Path(tempfile.mkdtemp(prefix="hygiene-demo-"))
    shutil.copytree(
        Path(__file__).parent / "project", root, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    state = root / "MEMORY-STATE.md"
    template = state.read_text(encoding="utf-8")
    state.write_text(
        re.sub(r"\{(\d+) days ago\}", lambda m: str(now.date() - timedelta(int(m[1]))), template), "utf-8"
    )
    scaffold(Project.open(root), "safe", [])
    for days, (subject, files) in _COMMITS.items():
        _commit(root, subject, files, now - timedelta(days))
    return root


def _changed_notes(before: Memory, after: Memory) -> list[str]:
    old = {entry.raw: entry.tier for entry in before.entries}
    new = {entry.raw: entry.tier for entry in after.entries}
    gone = [f"- {tier:<8} {excerpt(raw[2:], 120)}" for raw, tier in old.items() if new.get(raw) != tier]
    return gone + [
        f"+ {tier:<8} {excerpt(raw[2:], 130)}" for raw, tier in new.items() if old.get(raw) != tier
    ]


@click.command()
@common()
def command(call: Call) -> None:
    root = make_demo(call.now)
    stale = [finding for finding in check(Project.open(root, call.now)).findings if finding.is_exact]
    mended = fix(Project.open(root, call.now), Person("demo"), only_show=False, commit=False)
    project = Project.open(root, call.now)
    before = project.memory
    result = run_pass(project, RunOptions(phase=2, anywhere=True))

    def render() -> str:
        return "\n".join(
            [
                heading("`hygiene check` finds what commits have made false").lstrip("\n"),
                *map(finding_lines, stale),
                heading("`hygiene fix` mends it"),
                *coloured_diff(mended.diff or ""),
                heading("`hygiene run` does the rest, every week"),
                render_pass(result, ".", has_policy=True),
                heading("What changed among the notes"),
                *(
                    click.style(f"  {line}", fg="red" if line[0] == "-" else "green")
                    for line in _changed_notes(before, project.reopened().memory)
                ),
                heading("Where to look"),
                f"  cd {shlex.quote(str(root))}",
                "  git diff                 the memory, with its proposals",
                "  cat memory-archive/*.md  what left it, word for word",
                "  cat memory-run-log.md    what the run did",
            ]
        )

    call.finish(result, render)
