"""How an applied review grows with ten times the logs, facts or commits. In CPU time, git's included."""

import random
import resource
import subprocess
import sys

from tabulate import tabulate

from benchmarks.common import scratch_folder
from tests.helpers.ledgers import build, fact, moment, thread
from tests.helpers.support import Repo

SMALL = {"logs": 100, "facts": 80, "commits": 100}
STEPS = {"logs": (1_000, 10_000), "facts": (800, 8_000), "commits": (2_000, 20_000)}
MOST_GROWTH = 12


def write_ledger(repo: Repo, logs: int, facts: int) -> None:
    """Half are facts that name a path, a quarter threads, a quarter archived. The last log names one in four."""
    rng = random.Random(1)

    def word() -> str:
        return "".join(rng.choices("abcdefghiklmnoprstu", k=7))

    live = [
        fact(f"f-{n}", f"**{word()} {word()}.** See `src/f{n}.py`, `{word()}_x`.") for n in range(facts // 2)
    ]
    quarter = range(facts // 4)
    threads = [thread(f"t-{n}", word() + "\n  more" * 9, closed=n % 2 == 0) for n in quarter]
    past = [fact(f"a-{n}", f"{word()} {word()}.") for n in quarter]
    ids = [f"f-{n}" for n in range(facts // 2)] + [f"{kind}-{n}" for kind in "ta" for n in quarter]
    named = {n: ", ".join(rng.sample(ids, 5)) for n in range(1, logs - 1)} | {logs - 1: ", ".join(ids[::4])}
    build(repo, live, threads, logs=logs, archived=past, named=named)


def write_history(repo: Repo, logs: int, facts: int, commits: int) -> None:
    """Half of the commits fall in the window, and one path is a hub."""
    start, stream = int(moment(logs - 40).timestamp()), []
    for n in range(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter a <a@example.com> {start + n * 40 * 86400 // commits} +0000"
        )
        stream.append("data 4\nWork")
        stream += [f"M 644 inline src/f{k}.py\ndata {len(str(n))}\n{n}" for k in (1, n % facts)]
    subprocess.run(
        ["git", "fast-import", "--quiet"], input="\n".join(stream).encode(), cwd=repo.root, check=True
    )
    repo.git("reset", "-q", "--hard")
    for name, value in {"gc.auto": "0", "user.name": "ana", "user.email": "ana@example.com"}.items():
        repo.git("config", name, value)
    repo.commit(when=moment(logs))


def seconds(logs: int, facts: int, commits: int) -> float:
    with scratch_folder() as folder:
        repo = Repo.create(folder)
        write_ledger(repo, logs, facts)
        write_history(repo, logs, facts, commits)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = repo.process("run", "--apply", now=moment(logs, 1))
        if done.code or "## Memory Review" not in done.out:
            sys.exit(done.err or done.out)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    rows = []
    for what, sizes in STEPS.items():
        small, large = (seconds(**(SMALL | {what: size})) for size in sizes)
        rows.append((what, sizes[0], small, sizes[1], large, large / small))
    print(tabulate(rows, ["more", "from", "seconds", "to", "seconds", "growth"], floatfmt=".1f"))
    sys.exit(any(row[-1] > MOST_GROWTH for row in rows))


if __name__ == "__main__":
    main()
