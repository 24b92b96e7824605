"""The review at every past state of two real ledgers, against the peer's scripts."""

import sys

from tabulate import tabulate

from benchmarks.common import require_corpus, scratch_folder
from tests.helpers.ledger_replay import REPOSITORIES, clone, replay, states


def main() -> None:
    require_corpus()
    rows, failed = [], False
    with scratch_folder() as folder:
        for name in REPOSITORIES:
            repo, equal = clone(name, folder), 0
            gates: dict[str, list[tuple[str, bool]]] = {"fade": [], "sweep": []}
            for state in states(name):
                faults, result = replay(repo, state)
                equal += not faults
                failed |= bool(faults)
                for fault in faults:
                    print(name, state["commit"][:7], fault, flush=True)
                for proposal in result["proposals"]:
                    gates.get(proposal["op"], []).append((proposal["entries"][0], proposal["gate"] != "auto"))
            shares = [f"{sum(held for _, held in pairs)} of {len(pairs)}" for pairs in gates.values()]
            first_time = dict(reversed(gates["fade"]))
            rows.append(
                [
                    name,
                    f"{equal} of {len(states(name))}",
                    *shares,
                    f"{sum(first_time.values())} of {len(first_time)}",
                ]
            )
    print(
        tabulate(
            rows, ["repository", "states right", "fades held", "sweeps held", "facts held at first fade"]
        )
    )
    sys.exit(failed)


if __name__ == "__main__":
    main()
