"""Everyday commands, each as a ratio to a yardstick that is timed in turns with it.

Usage: ./dev bench speed [--clones CLONES] [--first HYGIENE] [--second HYGIENE] [--keep FOLDER]

--first is the command of release b4f39b9, and --second that of 209a0f9. A row that lacks its input is left out.
"""

import argparse
import compileall
import json
import shutil
import statistics
import sys
import time
from pathlib import Path

from tabulate import tabulate

from benchmarks.common import scratch_folder, timed
from benchmarks.year import isolate
from hygiene.cache import FOLDER
from tests.helpers.states import rotten_states, whole_states
from tests.helpers.support import CHECKOUT, CORPUS, NOW, Repo, later

BARE = [sys.executable, "-c", "pass"]
IMPORTS = [
    sys.executable,
    "-c",
    "import yaml, git, tabulate, apscheduler.schedulers.blocking; from pydantic import BaseModel",
]
HYGIENE = str(Path(sys.executable).with_name("hygiene"))


def line(repo, *arguments, now=NOW):
    return [HYGIENE, *repo.command_line(*arguments, now=now)[3:]]


def with_release(release, command):
    # With this checkout on its path, the other release would run our code.
    return ["env", "-u", "PYTHONPATH", release, *command[1:]]


def compared(ours, yardstick, repeats, prepare=lambda: None, stdin=b""):
    """Median seconds of both. The yardstick is a list of commands."""
    turns = []
    for _ in range(repeats):
        prepare()
        seconds = timed(ours, stdin=stdin).seconds
        prepare()
        turns.append((seconds, sum(timed(command).seconds for command in yardstick)))
    return [statistics.median(column) for column in zip(*turns, strict=True)]


def unchanged(repo, now):
    floor = [BARE, ["git", "-C", str(repo.root), "status", "--porcelain"]]
    event = json.dumps({"hook_event_name": "Stop", "session_id": "speed", "cwd": str(repo.root)}).encode()
    for name, command, stdin in (
        ("check, nothing changed", line(repo, "check", now=now), b""),
        ("silent hook", [HYGIENE, "hook"], event),
    ):
        for _ in range(3):
            timed(command, stdin=stdin)
            time.sleep(2)
        yield name, "(python + git status)", 4, compared(command, floor, 21, stdin=stdin)


def on_a_copy(project, arguments, yardstick):
    """`yardstick` makes its command from ours."""
    copy = Repo(project.root.with_name("copy"))
    timed(line(project, "check"))

    def prepare():
        shutil.rmtree(copy.root, ignore_errors=True)
        project.copy_to(copy.root)

    return compared(ours := line(copy, *arguments), [yardstick(ours)], 7, prepare)


def large(repo, now, release):
    ours, head = line(repo, "check", now=now), repo.git("rev-parse", "HEAD").strip()

    def commit():
        repo.write("speed.py", f"STARTED = {time.time()}\n")
        repo.git("add", "speed.py")
        # A snapshot of a repository may lack its largest files, which `git commit` would refuse.
        tree, who = (
            repo.git("write-tree", "--missing-ok").strip(),
            ("-c", "user.name=a", "-c", "user.email=a@b"),
        )
        repo.git(
            "update-ref", "HEAD", repo.git(*who, "commit-tree", "-p", "HEAD", "-m", "Work", tree).strip()
        )

    def forget():
        shutil.rmtree(repo.root / ".git" / FOLDER, ignore_errors=True)

    theirs = [with_release(release, ours)]
    yield "check on ai-agents, no cache", "209a0f9", 0.5, compared(ours, theirs, 1, forget)
    timed(ours)
    yield "check on ai-agents, after a commit", "209a0f9", 0.1, compared(ours, theirs, 1, commit)
    repo.git("update-ref", "HEAD", head)
    repo.git("rm", "-qf", "speed.py")


def measures(folder, options):
    """Name, yardstick, target, and the two times."""
    rotten = Repo.create(folder / "rotten").copy_in(CHECKOUT / "tests/data/rotten")
    rotten.hygiene("init")
    rotten.hygiene("run", "--apply", now=later(days=-4))
    rotten.commit()
    middling = (
        next(state for state in rotten_states("more") if "Archon" in state.name) if options.clones else None
    )
    yield from unchanged(*(middling.checked_out(options.clones, folder) if middling else (rotten, NOW)))
    light = on_a_copy(rotten, ["run", "--light", "--apply"], lambda _: IMPORTS)
    yield "light pass that applies", "imports", 1.5, light
    if CORPUS.is_dir() and options.first:
        mercury = Repo.clone(CORPUS / "ledger/mercury.bundle", folder / "mercury")
        times = on_a_copy(
            mercury, ["run", "--full", "--apply"], lambda ours: with_release(options.first, ours)
        )
        yield "review of mercury, applied", "b4f39b9", 0.67, times
    if options.clones and options.second:
        yield from large(
            *whole_states()[0].checked_out(options.clones, options.keep or folder), options.second
        )


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--first")
    parser.add_argument("--second")
    parser.add_argument("--keep", type=Path, help="keep the largest checkout here")
    options = parser.parse_args()
    compileall.compile_dir(CHECKOUT / "hygiene", quiet=1)
    with scratch_folder() as folder:
        isolate(folder)
        rows = [
            (
                name,
                ours,
                other,
                ours / other,
                f"{target} × {unit}",
                "met" if ours / other <= target else "MISSED",
            )
            for name, unit, target, (ours, other) in measures(folder, options)
        ]
    print(tabulate(rows, ["work", "s", "yardstick, s", "ratio", "target", ""], floatfmt=".2f"))


if __name__ == "__main__":
    main()
