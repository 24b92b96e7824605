"""Recall on stale lines that maintainers later corrected, with every other finding listed for reading.

Usage: ./dev bench rot CLONES [--whole | --more] [--fix] [--against HYGIENE] [--keep FOLDER] [--only NAME]
"""

import argparse
import statistics
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from benchmarks.common import require_corpus, scratch_folder, timed
from tests.helpers.states import rotten_states, whole_states

CODES = ("dead-evidence", "changed-evidence", "dead-link", "stale-status")


def stale_lines(result):
    findings = (finding for finding in result["findings"] if finding["code"] in CODES)
    return {(place["file"], place["line"]): finding for finding in findings for place in finding["places"]}


def where(repo, case):
    """A memory file may be a link, and findings give the file that it leads to."""
    return (repo.root / case["file"]).resolve().relative_to(repo.root.resolve()).as_posix(), case["line"]


def list_others(repo, found, listed):
    shown = set()
    for (file, line), finding in found.items():
        if (file, line) not in listed and finding["id"] not in shown:
            shown.add(finding["id"])
            print(f"  other {file}:{line} ({len(finding['places'])}) {finding['message'][:190]}")
            print(f"      | {repo.read(file).split(chr(10))[line - 1].strip()[:190]}")


def fix(repo, now, counts):
    before = len(stale_lines(repo.check(now)))
    print(repo.json("fix", "--by", "reader", now=now)["diff"])
    counts["mended"] += before - len(stale_lines(repo.check(now)))
    counts["found"] += before
    counts["second fixes that wrote"] += bool(repo.json("fix", "--by", "reader", now=now)["wrote"])
    repo.git("checkout", "-q", ".")
    repo.git("clean", "-qfdx")


def seconds(repo, now, other):
    ours = repo.command_line("check", now=now)
    rounds = [[timed(line).seconds for line in (ours, [other, *ours[3:]])] for _ in range(3)]
    return [min(column) for column in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--whole", action="store_true", help="the whole repositories, which have no labels")
    parser.add_argument("--more", action="store_true", help="the states that are kept for measuring")
    parser.add_argument("--fix", action="store_true", help="also run `fix`, and print its diff")
    parser.add_argument("--against", help="another release's `hygiene`, to compare the time of `check`")
    parser.add_argument("--keep", type=Path, help="keep the checkouts here")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    require_corpus()
    listed, hits, fixes, times = Counter(), Counter(), Counter(), []
    with scratch_folder() as folder:
        for state in whole_states() if options.whole else rotten_states("more" if options.more else "cases"):
            if options.only not in state.name or not (
                made := state.checked_out(options.clones, options.keep or folder)
            ):
                continue
            repo, now = made
            print(f"## {state.name}")
            found = stale_lines(repo.check(now))
            for case in state.cases:
                kind = (case["kind"], "yes" if case["provable"] else "no")
                listed[kind] += 1
                hits[kind] += where(repo, case) in found
                if case["provable"] and where(repo, case) not in found:
                    print(f"  missed {case['file']}:{case['line']} {case['kind']} {case['token']}")
            list_others(repo, found, {where(repo, case) for case in state.cases})
            times += [seconds(repo, now, options.against)] if options.against else []
            if options.fix:
                fix(repo, now, fixes)
    print(
        tabulate(
            [(*kind, hits[kind], listed[kind]) for kind in sorted(listed)],
            ["kind", "provable", "found", "of"],
        )
    )
    provable = [sum(n for kind, n in counts.items() if kind[1] == "yes") for counts in (hits, listed)]
    print(
        f"Provable: {provable[0]} of {provable[1]}. All: {hits.total()} of {listed.total()}.",
        dict(fixes) or "",
    )
    if times:
        ratios, (ours, theirs) = [a / b for a, b in times], map(sum, zip(*times, strict=True))
        print(
            f"check: {ours:.1f} s against {theirs:.1f} s;",
            f"ratio {statistics.median(ratios):.2f} at the median, {max(ratios):.2f} at most",
        )


if __name__ == "__main__":
    main()
