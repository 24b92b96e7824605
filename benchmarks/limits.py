"""How quickly input past a stated limit is refused, and whether oddly shaped input costs more than its size."""

import sys

from tabulate import tabulate

from benchmarks.common import scratch_folder, timed
from hygiene.files.source import MAX_FILE_BYTES, MAX_FILES
from tests.helpers.support import STATE, Repo, state_text

POLICY = "memory-hygiene.yaml"
TOO_MUCH = {
    "a file over 32 MiB": {STATE: "- note\n" * (MAX_FILE_BYTES // 7 + 1)},
    "over 50,000 files": {f".serena/memories/{n % 50}/{n}.md": "" for n in range(MAX_FILES + 1)},
    "YAML nested 100,000 deep": {POLICY: "owners: " + "[" * 100_000},
    "YAML aliases, 9 to the 9th": {
        POLICY: "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9 if n else 1}]\n" for n in range(10))
    },
}
OLD = "- 2026-12-01 [observed] "
# The start of the text, and what is repeated after it.
SHAPES = {
    "one long line": (OLD, "word "),
    "spaces": (OLD + "a", " "),
    "brackets": (OLD, "[("),
    "backticks": (OLD, "`a``"),
    "trailers": (OLD, "(evidence: a) "),
    "one long entry": (OLD, "a\n  b"),
    "blank lines": (OLD, "\n"),
    "open fences": ("", "- a\n  ```\n"),
    "open comments": ("", "<!-- a\n\n"),
    "headings": ("", "### a\n"),
    "one note repeated": ("", OLD + "The cache is cold\n"),
    "one large conflict": ("", "- 2026-12-24 [decided] The database port is {n}\n"),
    "decisions and dead paths": (
        "",
        "- 2026-12-01 [decided] Job{n} lives in `src/job{n}.py` (evidence: src/job{n}.py)\n",
    ),
}
SMALL, GROWTH = 12_000, 5


def shaped(start, unit, size):
    return start + "".join(unit.format(n=n) for n in range(size // len(unit))) + "."


def cost(files, *arguments, statuses=(0, 1)):
    with scratch_folder() as folder:
        repo = Repo.create(folder)
        for path, text in ({STATE: state_text()} | files).items():
            repo.write(path, text)
        return timed(repo.command_line(*arguments), statuses)


def main():
    refusals = {name: cost(files, "check", statuses=(2,)) for name, files in TOO_MUCH.items()}
    print(
        tabulate(
            [(n, c.cpu_seconds, c.mebibytes) for n, c in refusals.items()],
            ["refused", "s", "MiB"],
            floatfmt=".1f",
        )
    )
    rows = []
    for name, (start, unit) in SHAPES.items():
        texts = (shaped(start, unit, size) for size in (SMALL, SMALL * GROWTH))
        files = ({STATE: state_text(text, text, text), "CLAUDE.md": text} for text in texts)
        small, large = (cost(each, "run", "--apply").cpu_seconds for each in files)
        rows.append((name, small, large, large / small))
    print("\n" + tabulate(rows, ["shape", "s", f"s at {GROWTH} times the size", "growth"], floatfmt=".1f"))
    sys.exit(any(row[-1] > 1.2 * GROWTH for row in rows))


if __name__ == "__main__":
    main()
