"""Compares our model of loading with what the real Claude Code and Codex send to a stand-in server.

Usage: ./dev bench clients FOLDER, where `npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex` has run.
The clients get an empty environment, a temporary home and a dummy key, in a network namespace with only loopback.
"""

import os
import sys

from benchmarks.common import scratch_folder
from benchmarks.loading_cases import CASES, lay_out
from hygiene.layouts.native.layout import Native
from hygiene.project import Project
from tests.helpers.clients import find_client, has_only_loopback, in_a_namespace, sent_by
from tests.helpers.support import Repo


def modelled(repo, agent):
    native = Project.open(repo.root).memory.find(Native)
    sent = native.sent_at_start_up(agent) if native else {}
    return {(file.path, line) for file, lines in sent.items() for line in lines}


def disagreements(folder, files, agent):
    repo, home = Repo.create(folder / "project"), folder / "home"
    home.mkdir()
    os.environ["CLAUDE_CONFIG_DIR"] = str(home / ".claude")
    places = lay_out(repo, files)
    real, ours = sent_by(find_client(sys.argv[1], agent), repo.root, home), modelled(repo, agent)
    return [
        f"{place[0]}:{place[1] + 1} is {'' if word in real else 'not '}sent"
        for word, place in places.items()
        if (word in real) != (place in ours)
    ]


def main():
    if not has_only_loopback():
        sys.exit(in_a_namespace("benchmarks.clients", sys.argv[1:]))
    agreed = 0
    for name, files in CASES.items():
        for agent in ("claude", "codex"):
            with scratch_folder() as folder:
                if wrong := disagreements(folder, files, agent):
                    print(f"{name}, {agent}: {', '.join(wrong)}")
                agreed += not wrong
    print(f"{agreed} of {2 * len(CASES)} agree.")
    sys.exit(agreed < 2 * len(CASES))


if __name__ == "__main__":
    main()
