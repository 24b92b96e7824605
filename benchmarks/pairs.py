"""Measure the curation rules on labelled pairs of notes, beside two similarity thresholds.

Usage: ./dev bench pairs [--misses] [--commands] [FILE.tsv ...]

A file has the columns label, kind, a and b. With none given, this reads the pairs under tests/helpers/
and, if they are there, those under ../shared/corpus/pairs.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from rapidfuzz import fuzz, utils
from tabulate import tabulate

from benchmarks.common import scratch_folder
from hygiene.compare.clusters import related
from hygiene.compare.judgment import Statement
from hygiene.compare.same import same_key
from tests.helpers import pairs
from tests.helpers.support import CORPUS

SHARED = CORPUS / "pairs"
EXPECTED = {"duplicate": ("same", "similar"), "conflict": ("conflict",), "distinct": ("distinct", "similar")}
HEADERS = ["pairs", "rule", "wrong merges", "conflicts found", "distinct as conflict", "duplicates found"]


def curation(a: str, b: str, dates: tuple[str, str] = ("", "")) -> str:
    if same_key(a) == same_key(b):
        return "same"
    clusters = related([Statement("a", a, observed_at=dates[0]), Statement("b", b, observed_at=dates[1])])
    return str(clusters[0].relation) if clusters else "distinct"


def jaccard(a: str, b: str) -> str:
    x, y = (set(re.findall(r"\w+", text.lower())) for text in (a, b))
    return "same" if len(x & y) > 0.8 * len(x | y) else "distinct"


def token_set_ratio(a: str, b: str) -> str:
    return "same" if fuzz.token_set_ratio(a, b, processor=utils.default_process) >= 90 else "distinct"


RULES: dict[str, Callable[[str, str], str]] = {
    "curation": curation,
    "curation, days apart": lambda a, b: curation(a, b, ("2026-01-01", "2026-01-02")),
    "Jaccard > 0.8": jaccard,
    "RapidFuzz >= 90": token_set_ratio,
}


def measure(rows: list[list[str]], rule: Callable[[str, str], str]) -> list[str]:
    outcomes = Counter((label, rule(a, b)) for label, _, a, b in rows)
    totals = Counter(row[0] for row in rows)

    def share(labels: list[str], results: list[str]) -> str:
        count = sum(outcomes[label, result] for label in labels for result in results)
        total = sum(totals[label] for label in labels)
        return f"{count}/{total} ({count / total:.0%})" if total else "-"

    return [
        share(["conflict", "distinct"], ["same"]),
        share(["conflict"], ["conflict"]),
        share(["distinct"], ["conflict"]),
        share(["duplicate"], ["same", "similar"]),
    ]


def losses(paths: list[Path]) -> str:
    apart = pairs.must_stay_apart(paths)
    with scratch_folder() as folder:
        lost = {
            "run": pairs.lost_by_run(folder / "run", apart),
            "write": pairs.lost_by_write(folder / "write", apart),
            "write --id": pairs.lost_by_write(folder / "id", apart, one_id=True),
        }
    rows = [[command, len(apart), len(found), *found[:1]] for command, found in lost.items()]
    return tabulate(rows, ["command", "pairs that must stay apart", "lost a statement"], tablefmt="github")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the curation rules on labelled pairs of notes.")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the pairs that the rules get wrong")
    parser.add_argument("--commands", action="store_true", help="also try `run` and `write` on each pair")
    arguments = parser.parse_args()
    if not arguments.files and not SHARED.is_dir():
        print(f"Skipping the shared pairs: {SHARED} is absent.")
    paths = arguments.files or [*sorted(SHARED.glob("*.tsv")), *sorted(pairs.HERE.glob("*.tsv"))]
    table = []
    for path in paths:
        rows = pairs.rows(path)
        table += [[path.name, name, *measure(rows, rule)] for name, rule in RULES.items()]
        for label, kind, a, b in rows if arguments.misses else []:
            if (result := curation(a, b)) not in EXPECTED[label]:
                print(f"{label} ({kind}) as {result}: {a} | {b}")
    print(tabulate(table, HEADERS, tablefmt="github"), flush=True)
    if arguments.commands:
        print("\n" + losses(paths))


if __name__ == "__main__":
    main()
