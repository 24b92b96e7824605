"""Everyday commands, each as a ratio to a yardstick that is timed in turns with it.

Usage: ./dev bench speed [--clones CLONES --against HYGIENE] [--keep FOLDER]
"""

import argparse
import compileall
import shutil
import statistics
import sys
from pathlib import Path

from tabulate import tabulate

from benchmarks.common import scratch_folder, timed
from benchmarks.year import isolate
from tests.helpers.states import whole_states
from tests.helpers.support import CHECKOUT, CORPUS, NOW, Repo, later

BARE = [sys.executable, "-c", "pass"]
IMPORTS = [sys.executable, "-c", "import yaml, git, tabulate; from pydantic import BaseModel"]
HYGIENE = str(Path(sys.executable).with_name("hygiene"))
REPEATS = 11


def line(repo, *arguments, now=NOW):
    return [HYGIENE, *repo.command_line(*arguments, now=now)[3:]]


def compared(ours, yardstick, repeats=REPEATS, prepare=lambda: None):
    """Median seconds of both. The yardstick is a list of commands."""
    turns = []
    for _ in range(repeats):
        prepare()
        turns.append((sum(timed(command).seconds for command in yardstick), timed(ours).seconds))
    return [statistics.median(column) for column in zip(*turns, strict=True)][::-1]


def on_a_copy(project, *arguments, yardstick=(IMPORTS,), repeats=REPEATS):
    copy = Repo(project.root.with_name("copy"))

    def prepare():
        shutil.rmtree(copy.root, ignore_errors=True)
        project.copy_to(copy.root)

    return compared(line(copy, *arguments), yardstick, repeats, prepare)


def hundred_repairs(folder):
    repo = Repo.create(folder)
    for number in range(100):
        repo.write(f"src/old{number}.py", f"def work_{number}():\n    return {number}\n")
        repo.write(
            f".serena/memories/note{number}.md", f"# Part {number}\n\n- It lives in `src/old{number}.py`.\n"
        )
    repo.commit()
    for number in range(100):
        repo.git("mv", f"src/old{number}.py", f"src/new{number}.py")
        repo.commit()
    ids = [proposal["id"] for proposal in repo.check()["proposals"]]
    assert len(ids) == 100
    return repo, ids


def measures(folder, options):
    """Name, yardstick, target, and the two times."""
    rotten = Repo.create(folder / "rotten").copy_in(CHECKOUT / "tests/data/rotten")
    rotten.hygiene("init")
    rotten.commit()
    idle = Repo.create(folder / "idle")
    idle.hygiene("init")
    idle.hygiene("run", now=later(minutes=-1))
    yield "idle run --due", "bare starts", 4, compared(line(idle, "run", "--due"), [BARE])
    yield "silent hook", "bare starts", 4, compared(line(idle, "status", "--brief", "--quiet"), [BARE])
    yield "light pass that applies", "imports", 1.5, on_a_copy(rotten, "run", "--light", "--apply")
    if CORPUS.is_dir():
        mercury = Repo.clone(CORPUS / "ledger/mercury.bundle", folder / "mercury")
        yield "review of mercury", "imports", 2, on_a_copy(mercury, "run", "--full", "--apply")
    repo, ids = hundred_repairs(folder / "hundred")
    times = on_a_copy(repo, "approve", *ids, "--by", "ana", yardstick=[line(repo, "check")], repeats=3)
    yield "approve 100", "checks", 3, times
    small = [rotten.copy_to(folder / f"small{number}") for number in range(30)]
    together = [HYGIENE, "check", *(str(each.root) for each in small), "--now", NOW.isoformat()]
    yield "check 30 projects", "30 commands", 0.33, compared(together, [line(r, "check") for r in small], 1)
    if options.clones and options.against:
        large, now = whole_states()[0].checked_out(options.clones, options.keep or folder)
        ours = line(large, "check", now=now)
        # With this checkout on its path, the other release would run our code.
        theirs = ["env", "-u", "PYTHONPATH", options.against, *ours[1:]]
        yield "check ai-agents", "the other release", 0.25, compared(ours, [theirs], 3)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--against", help="the first release's `hygiene`")
    parser.add_argument("--keep", type=Path, help="keep the checkouts here")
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
