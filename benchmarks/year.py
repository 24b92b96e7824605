"""A year of a busy agent, with the scheduled passes and a weekly review.

A real git repository has the `safe` policy and the default budget. Each day an agent makes three commits, adds three to
seven notes, and sometimes repeats a note, makes or reverses a decision, or renames or deletes a file. On Mondays a
reviewer answers from the ground truth, and approves each `merge` unread. A separate parser looks for each note.
"""

import argparse
import os
import resource
import shutil
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.common import scratch_folder
from tests.helpers.simulation import audit
from tests.helpers.simulation.calendar import Simulation
from tests.helpers.simulation.chart import chart
from tests.helpers.support import CHECKOUT, Repo

REPEATS = 5


def isolate(folder: Path) -> None:
    """From the machine's git settings. Bytecode is cached, as it is for an installed product."""
    (folder / "gitconfig").write_text(
        "[user]\nname = ana\nemail = ana@example.com\n[gc]\nautoDetach = false\n"
    )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(GIT_CONFIG_GLOBAL=str(folder / "gitconfig"), GIT_CONFIG_NOSYSTEM="1")
    os.environ.update(PYTHONPATH=str(CHECKOUT), PYTHONPYCACHEPREFIX=str(folder / "bytecode"))


def cpu_seconds(state: Repo, now: datetime) -> float:
    """Of one pass in a process of its own, git included, on a copy of the project."""
    copy = state.copy_to(state.root.with_name("timed"))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = copy.process("run", "--due", "--json", now=now)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.json["mode"] == "full", done.err
    shutil.rmtree(copy.root)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pass_costs(kept: list[tuple[Repo, datetime]]) -> list[float]:
    """In turns, so that a busy machine slows all alike. The first turn only warms the caches."""
    turns = [[cpu_seconds(*state) for state in kept] for _ in range(REPEATS + 1)][1:]
    return [median(turn[place] for turn in turns) for place in (0, 1, -1)]


def report(year: Simulation, first: float, second: float, last: float) -> bool:
    lost, doubled = audit.lost_and_doubled(year.agent)
    weeks, counts = year.weeks, [len(week.decisions) for week in year.weeks]
    within = sum(not week.over_budget for week in weeks)
    targets = [
        (
            "no entry lost",
            f"{len(lost)} lost, {doubled} doubled, of {len(year.agent.written):,}",
            not (lost or doubled),
        ),
        ("no wrong merge", f"{len(year.wrong_merges)} of {year.merged}", not year.wrong_merges),
        ("within budget after every review", f"{within} of {len(weeks)}", within == len(weeks)),
        (
            "median decisions a week <= 5",
            f"{median(counts):g} (most {max(counts)}, {sum(counts)} in all)",
            median(counts) <= 5,
        ),
        ("last run <= 2 x first", f"{last / first:.2f} x ({first:.2f} s, {last:.2f} s)", last <= 2 * first),
    ]
    print(tabulate([(*row, "met" if met else "MISSED") for *row, met in targets], ["target", "measured", ""]))
    print(
        "\n"
        + tabulate(Counter(d for week in weeks for d in week.decisions).most_common(), ["decision", "times"])
    )
    print(f"\nLast run against the second, the first that applies: {last / second:.2f} x ({second:.2f} s)")
    print(f"Decisions by week: {' '.join(map(str, counts))}")
    print(f"Facts by week: {' '.join(str(week.facts) for week in weeks)}")
    print(f"Facts no longer true, by week: {' '.join(str(week.false_facts) for week in weeks)}")
    print(f"Notes by week: {' '.join(str(week.notes) for week in weeks)}")
    print(f"Blocked promotions, listed and not asked: {len(set().union(*(week.blocked for week in weeks)))}")
    print(f"Runs that reported a score drop: {year.failed_runs}")
    print(f"Tokens: at most {max(year.tokens)[0]:,} with the loop, {year.tokens[-1][1]:,} without")
    print(f"The agent: {', '.join(f'{count:,} {name}' for name, count in year.agent.counts.items())}")
    return all(met for *_, met in targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--policy", choices=("safe", "verified"), default="safe")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="write the sizes as an SVG")
    options = parser.parse_args()
    with scratch_folder() as folder:
        isolate(folder)
        year, kept = Simulation(folder / "shop", options.seed, options.policy), []

        def keep_first_and_last(now: datetime) -> None:
            if len(kept) < 2 or len(year.tokens) + 7 >= options.days:
                kept.append((year.repo.copy_to(folder / f"before-{now.date()}"), now))
            print(f"\rWeek {len(year.weeks) + 1}", end=" ", file=sys.stderr)

        year.run(options.days, keep_first_and_last)
        print(file=sys.stderr)
        if options.chart:
            options.chart.write_text(chart(year.tokens, year.token_cap))
        sys.exit(not report(year, *pass_costs(kept)))


if __name__ == "__main__":
    main()
