"""How an applied full pass and its undo grow with ten times the entries of a tiered memory, in CPU time."""

import random
import sys

from tabulate import tabulate

from benchmarks.common import scratch_folder, timed
from tests.helpers.support import STATE, Repo, fact, later, state_text

MOST_GROWTH, MOST_MEBIBYTES = 12, 482


def memory_of(entries):
    """Of ten entries, four are scratch, five episodic and one a fact. Half are old, and one in twenty is a repeat."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(4, 9))) for _ in range(5000)]

    def statement():
        return "The {} {} uses {} after {} {}".format(*chance.choices(words, k=5))

    def notes(count, days):
        said = [statement() for _ in range(count * 19 // 20)]
        said += chance.choices(said, k=count - len(said))
        return "\n".join(
            f"- {later(days=-chance.randrange(days)):%Y-%m-%d} [observed] {text}" for text in said
        )

    facts = "".join(fact(f"f{n}", statement()) for n in range(entries // 10))
    return state_text(notes(entries * 4 // 10, 6), notes(entries // 2, 16), facts)


def costs(entries):
    with scratch_folder() as folder:
        repo = Repo.create(folder)
        repo.write("README.md", "# A project\n")
        repo.write(STATE, memory_of(entries))
        repo.git("config", "user.name", "ana")
        repo.git("config", "user.email", "ana@example.com")
        repo.commit()
        commands = (["check"], ["run", "--apply"], ["undo"])
        return {" ".join(command): timed(repo.command_line(*command)) for command in commands}


def main(entries=49_000):
    small, large = costs(entries // 10), costs(entries)
    rows = [
        (name, small[name].cpu_seconds, c.cpu_seconds, c.cpu_seconds / small[name].cpu_seconds, c.mebibytes)
        for name, c in large.items()
    ]
    print(
        tabulate(
            rows,
            ["command", f"s at {entries // 10:,}", f"s at {entries:,}", "growth", "peak MiB"],
            floatfmt=".1f",
        )
    )
    sys.exit(any(growth > MOST_GROWTH or peak > MOST_MEBIBYTES for *_, growth, peak in rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
