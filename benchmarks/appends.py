"""An agent appends 50 notes a second for a minute, taking no lock, while runs repeat."""

import sys

from tabulate import tabulate

from benchmarks.common import scratch_folder
from tests.helpers.appending import append_during_runs
from tests.helpers.support import Repo

NOTES = 3000


def main():
    rows = []
    for name, keep_open in (("writes at once", 0.0), ("holds the file open 15 ms", 0.015)):
        with scratch_folder() as folder:
            statuses, archived, copies = append_during_runs(Repo.create(folder), NOTES, keep_open=keep_open)
        lost, doubled = copies.count(0), sum(count > 1 for count in copies)
        rows.append([name, NOTES, len(statuses), statuses.count(0), archived, lost, doubled])
    print(tabulate(rows, ["agent", "notes", "runs", "succeeded", "archived meanwhile", "lost", "doubled"]))
    sys.exit(any(row[-1] or row[-2] for row in rows))


if __name__ == "__main__":
    main()
