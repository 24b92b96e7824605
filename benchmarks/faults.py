"""Breaks run, write and undo at every write, rename and git step, in the tiered and the ledger layout."""

import itertools
import sys

from tabulate import tabulate

from benchmarks.common import scratch_folder
from tests.helpers.scenarios import COMMANDS, EDITS, LAYOUTS, Scenario

TRIALS = [*(("kill", edit) for edit in EDITS), ("error", "rewrite"), ("full", "append")]


def break_every_step(scenario):
    """The number of steps, and the trials that went wrong."""
    step, wrong = 0, []
    while True:
        for fault, edit in TRIALS:
            try:
                if not scenario.check(fault, step, edit):
                    return step, wrong
            except AssertionError:
                wrong.append(f"{fault} at {step} then {edit}")
        step += 1


def main():
    rows = []
    for layout, command in itertools.product(LAYOUTS, COMMANDS):
        with scratch_folder() as folder:
            steps, wrong = break_every_step(Scenario.create(folder, layout, command))
        rows.append([layout, command, steps, steps * len(TRIALS), len(wrong)])
        print(*rows[-1], *wrong, sep=" | ", file=sys.stderr)
    print(tabulate(rows, ["layout", "command", "steps", "trials", "wrong"]))
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main()
