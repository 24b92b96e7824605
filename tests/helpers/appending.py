"""Agents that write to the memory while runs repeat, taking no lock."""

import threading
import time
from collections import Counter

from tests.helpers.support import STATE, later, state_text


def append_during_runs(repo, notes, *, keep_open=0.0):
    """Appends 50 notes a second. Gives the runs' exit statuses, and how often each note is kept afterwards.

    Every other note is old, so each run has work. `keep_open` is the time between opening and writing.
    """
    repo.write(STATE, state_text(scratch="- [ ] The first note"))
    repo.write("memory-budget.md", "- max_entries: 99999\n- scratch_max_lines: 99999\n")
    repo.write("memory-hygiene.yaml", "max_score_drop: 100\n")

    def append():
        for number in range(notes):
            with (repo.root / STATE).open("ab", buffering=0) as file:
                time.sleep(keep_open)
                file.write(f"- 2026-12-{25 if number % 2 else 10} Order n{number}x was looked at\n".encode())
            time.sleep(0.02 - keep_open)

    agent, statuses = threading.Thread(target=append), []
    agent.start()
    # The first run must find an old note, however quickly it starts.
    while "n0x" not in repo.read():
        time.sleep(0.005)
    while agent.is_alive():
        statuses.append(repo.process("run", "--light", "--apply", now=later(seconds=len(statuses))).code)
    agent.join()
    applied_meanwhile = repo.archive().count("was looked at")
    repo.hygiene("run", "--light", "--report-only", now=later(minutes=30))
    lines = (repo.memory() + repo.archive()).split("\n")
    kept = Counter(line.split()[3] for line in lines if line.startswith("- 2026"))
    return statuses, applied_meanwhile, [kept[f"n{number}x"] for number in range(notes)]
