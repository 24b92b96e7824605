"""Runs every reporting and writing command on randomly damaged projects. Usage: fuzz [CASES [FIRST SEED]]"""

import shutil
import sys
import traceback

from benchmarks.common import scratch_folder
from tests.helpers.fuzzing import COMMANDS, every_layout, survives


def main(cases=1000, first=0):
    crashes = 0
    with scratch_folder() as folder:
        start = every_layout(folder / "start")
        for seed in range(first, first + cases):
            try:
                survives(start.copy_to(folder / "copy"), seed)
            except Exception:
                crashes += 1
                print(f"Seed {seed}:", traceback.format_exc(-2), file=sys.stderr)
            shutil.rmtree(folder / "copy")
    print(f"{cases:,} damaged projects, {len(COMMANDS)} commands each: {crashes} crashed.")
    sys.exit(bool(crashes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
