"""Approves everything on real repositories, and prints the findings and the diff for reading.

Usage: ./dev bench edits CLONES [--states] [--keep FOLDER] [--only NAME]
"""

import argparse
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from benchmarks.common import require_corpus, scratch_folder
from tests.helpers.states import rotten_states, whole_states

CODES = ("conflict", "similar", "duplicate", "orphan", "never-loaded")
MOST_ROUNDS = 4


def start_up(result):
    rows = (row for row in result["budget"] if row["name"].startswith("startup_tokens:"))
    return {row["name"].partition(":")[2]: row["before"] for row in rows}


def approve_everything(repo, now, result):
    """What needs no value. One approval may bring up the next."""
    for _ in range(MOST_ROUNDS):
        if not (ids := [p["id"] for p in result["proposals"] if not p["needs"]]):
            break
        repo.json("approve", *ids, "--by", "reader", now=now)
        result = repo.check(now)
    repo.git("add", "-N", ".")
    print(
        repo.git(
            "diff",
            "-U1",
            "--",
            ".",
            ":!.hygiene",
            ":!memory-archive",
            ":!memory-run-log.md",
            ":!MEMORY-STATE.md",
        )
    )
    return result


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument(
        "--states", action="store_true", help="the labelled past states, not the whole repositories"
    )
    parser.add_argument("--keep", type=Path, help="keep the checkouts here")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    require_corpus()
    counts, rows = Counter(), []
    with scratch_folder() as folder:
        for state in rotten_states() if options.states else whole_states():
            if options.only not in state.name or not (
                made := state.checked_out(options.clones, options.keep or folder)
            ):
                continue
            repo, now = made
            print(f"## {state.name}")
            before = repo.check(now)
            for finding in (f for f in before["findings"] if f["code"] in CODES):
                counts[finding["code"]] += 1
                print(f"{finding['code']} {finding['file']}:{finding['line']} {finding['message']}")
            try:
                after = start_up(approve_everything(repo, now, before))
            finally:
                repo.git("reset", "-q")
                repo.git("checkout", "-q", ".")
                repo.git("clean", "-qfdx")
            rows += [(state.name, agent, tokens, after[agent]) for agent, tokens in start_up(before).items()]
    print(tabulate(rows, ["repository", "agent", "tokens at start-up", "after"]), dict(counts), sep="\n")


if __name__ == "__main__":
    main()
