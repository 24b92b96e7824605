"""`hygiene check` beside ctxlint, agnix and skillsaw, on the states of rot/more.jsonl.

Usage: ./dev bench peers CLONES [--keep FOLDER]

The peers are not dependencies: install them elsewhere and put them on PATH.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import unquote

from tabulate import tabulate

from benchmarks.common import require_corpus, scratch_folder
from hygiene.cache import FOLDER
from tests.helpers.states import rotten_states

PEERS = ("ctxlint", "agnix", "skillsaw")


def results_of(command, repo, home):
    """The SARIF results and the wall time. The empty home keeps this machine's memory out."""
    started = time.perf_counter()
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    done = subprocess.run(
        [*command, "--format", "sarif"],
        cwd=repo.root,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    return json.loads(done.stdout)["runs"][0]["results"], time.perf_counter() - started


def lines_of(result, repo):
    for place in filter(None, (location.get("physicalLocation") for location in result.get("locations", []))):
        file = (repo.root / unquote(place["artifactLocation"]["uri"]).removeprefix("file://")).resolve()
        yield file, place.get("region", {}).get("startLine")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the checkouts here")
    options = parser.parse_args()
    require_corpus()
    peers = {
        tool: [tool] for tool in PEERS if shutil.which(tool) or print(f"Skipped {tool}: it is not on PATH.")
    }
    counts, by_rule, seconds = defaultdict(Counter), defaultdict(Counter), defaultdict(list)
    with scratch_folder() as folder:
        for state in rotten_states("more"):
            if not (made := state.checked_out(options.clones, options.keep or folder)):
                continue
            repo, now = made
            shutil.rmtree(repo.root / ".git" / FOLDER, ignore_errors=True)
            stale = {((repo.root / case["file"]).resolve(), case["line"]) for case in state.cases}
            for tool, command in ({"hygiene": repo.command_line("check", now=now)} | peers).items():
                results, took = results_of(command, repo, folder)
                hits = {line: r["ruleId"] for r in results for line in lines_of(r, repo) if line in stale}
                if tool == "hygiene":
                    ours = set(hits)
                counts[tool]["only"] += len(hits.keys() - ours)
                counts[tool].update(found=len(hits), listed=len(state.cases), results=len(results))
                by_rule[tool].update(hits.values())
                seconds[tool].append(took)
    rows = [
        (
            tool,
            f"{c['found']} of {c['listed']}",
            c["only"],
            c["results"],
            statistics.median(seconds[tool]),
            sum(seconds[tool]),
        )
        for tool, c in counts.items()
    ]
    print(
        tabulate(
            rows,
            ["tool", "stale lines pointed at", "that we miss", "results", "median s", "total s"],
            floatfmt=".2f",
        )
    )
    print(*(f"{tool}: {dict(rules)}" for tool, rules in by_rule.items()), sep="\n")


if __name__ == "__main__":
    main()
