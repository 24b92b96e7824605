"""A year of three people on branches, with the tool and without. It takes about 20 minutes.

Each makes one to three commits a weekday, with the merge driver, and adds model-written notes in free wording. The
daily pass runs on main, and a reviewer answers each week. The rules were tuned on `clinic`, and never on `fleet`.
"""

import argparse
from collections import Counter
from statistics import median

from tabulate import tabulate

from benchmarks.common import scratch_folder
from benchmarks.year import isolate
from tests.helpers.simulation.team import Team
from tests.helpers.support import STATE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", choices=("fleet", "clinic"), default="fleet")
    parser.add_argument("--days", type=int, default=364)
    parser.add_argument("--no-driver", action="store_true")
    options = parser.parse_args()
    with scratch_folder() as folder:
        isolate(folder)
        bare = Team(folder / "bare", options.project, options.days, tool=False).run()
        team = Team(folder / "team", options.project, options.days, driver=not options.no_driver).run()
    ours, counts = team.conflicts.total() - team.conflicts[STATE], team.counts
    lessons, weeks = (
        sum(isinstance(kind, int) for kind in team.nominated),
        [week.total() for week in team.weeks],
    )
    with_it, without = team.conflicts[STATE], bare.conflicts[STATE]
    targets = [
        ("conflicts in our own files", f"{ours} in {counts['merges']} merges", not ours),
        ("in the memory", f"{with_it}, against {without}", with_it < without),
        ("tool commits", f"{counts['tool']} to {counts['work']} of work", 3 * counts["tool"] < counts["work"]),
        ("tasks and security notes removed unasked", len(team.removed_unasked), not team.removed_unasked),
        ("recurring lessons nominated", f"{lessons} of {len(team.lessons)}", 5 * lessons >= 4 * len(team.lessons)),
        ("decisions a week", f"{median(weeks):g} at the median, {max(weeks)} at most", median(weeks) <= 5),
    ]  # fmt: skip
    print(tabulate([(*row, "met" if met else "MISSED") for *row, met in targets], ["target", "measured", ""]))
    print(f"False nominations: {counts['false nominations']}. Decisions: {dict(sum(team.weeks, Counter()))}")
    return int(not all(met for *_, met in targets))


if __name__ == "__main__":
    raise SystemExit(main())
