"""Past states of public repositories, with the lines that their maintainers later corrected."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tests.helpers.support import CORPUS, Repo

WHOLE = {
    "rjmurillo/ai-agents": "70241a0",
    "browser-use/browser-use": "85ddbfe",
    "Akram012388/niotebook_v0.2": "f519fa7",
    "2389-research/coven-gateway": "cf7c7d3",
    "40min/flocus": "66a947e",
    "modelcontextprotocol/python-sdk": "57394b0",
}


@dataclass
class State:
    repository: str
    commit: str
    cases: list

    @property
    def name(self):
        return f"{self.repository.partition('/')[2]}@{self.commit[:7]}"

    def checked_out(self, clones, folder):
        """In `folder`, with the time to run at. None where `clones` lacks the repository."""
        names = (self.repository.partition("/")[2], self.repository, self.repository.replace("/", "+"))
        if not (source := next((clones / name for name in names if (clones / name).is_dir()), None)):
            print(f"Skipped {self.name}: there is no clone of {self.repository} in {clones}.")
            return None
        if not (repo := Repo(Path(folder, self.name))).root.exists():
            Repo.clone(source, repo.root, "--shared", "--no-checkout").git("remote", "remove", "origin")
            repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/.claude-mem/")
            # A snapshot of a repository may lack its largest files.
            subprocess.run(
                ["git", "checkout", "-qfB", "main", self.commit], cwd=repo.root, capture_output=True
            )
            repo.git("update-ref", "refs/heads/main", self.commit)
            repo.git("symbolic-ref", "HEAD", "refs/heads/main")
            repo.git("reset", "-q")
        when = self.cases[0]["now"] if self.cases else repo.git("log", "-1", "--format=%cI").strip()
        return repo, datetime.fromisoformat(when)


def rotten_states(name="cases"):
    cases = defaultdict(list)
    for case in map(json.loads, (CORPUS / f"rot/{name}.jsonl").read_text("utf-8").splitlines()):
        cases[case["repo"], case["at"]].append(case)
    return [State(*key, rows) for key, rows in cases.items()]


def whole_states():
    return [State(repository, commit, []) for repository, commit in WHOLE.items()]
