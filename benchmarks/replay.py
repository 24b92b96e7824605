"""Replays eight real weeks of a repository with a daily `run --due --quiet` and the stop hook after each commit.

Usage: ./dev bench replay CLONES FOLDER NAME

The weeks end at the maintainers' first correction in rot/more.jsonl. The memory stays theirs, so nothing is mended.
Each notice is printed with the days until they changed its line. HYGIENE_AGENT adds a reader.
"""

import json
import re
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.common import require_corpus
from tests.helpers.states import State
from tests.helpers.support import CORPUS, Repo

# The hook's patience would make the result depend on the machine.
HOOK = "import hygiene.hook.look as look, hygiene.start; look._PATIENCE_SECONDS = 600; hygiene.start.main()"


def hook(repo, name):
    event = json.dumps({"hook_event_name": name, "session_id": "replay", "cwd": str(repo.root)})
    said = subprocess.run(
        [sys.executable, "-c", HOOK, "hook"], input=event, capture_output=True, text=True
    ).stdout
    return json.loads(said or "{}").get("reason", "")


def show(repo, source, who, text, now):
    for file, line, message in re.findall(r"(?m)^(?:- )?([^\s:]+):(\d+)[:,] (.*)", text):
        words = repo.read(file).split("\n")[int(line) - 1].strip()
        edits = source.git(
            "log", "--first-parent", f"--since={now}", "--format=%ct", "-S", words, "--", file
        ).split()
        ahead = f"{(int(edits[-1]) - now.timestamp()) / 86400:.0f} days ahead" if edits else "never changed"
        print(f"{now:%F} {who} {file}:{line}, {ahead}: {message[:200]}\n    | {words[:200]}", flush=True)


def main():
    require_corpus()
    clones, folder, name = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    cases = map(json.loads, (CORPUS / "rot/more.jsonl").read_text("utf-8").splitlines())
    case, source = next(case for case in cases if case["repo"].endswith(f"/{name}")), Repo(clones / name)
    rows = source.git("log", "--first-parent", "--reverse", "--format=%H %cI", case["at"]).splitlines()
    commits = [(row[:40], datetime.fromisoformat(row[41:])) for row in rows]
    start = max(datetime.fromisoformat(case["now"]) - timedelta(weeks=8), commits[0][1])
    first = [sha for sha, when in commits if when <= start][-1]
    repo, _ = State(case["repo"], first, []).checked_out(clones, folder)
    repo.write("memory-hygiene.yaml", "phase: 1\n")
    hook(repo, "SessionStart")
    waiting, blocks = [(sha, when) for sha, when in commits if when > start], 0
    count = len(waiting)
    for now in (start + timedelta(days=day) for day in range(57)):
        while waiting and waiting[0][1] <= now:
            sha, when = waiting.pop(0)
            repo.git("reset", "-q", "--hard", sha)
            blocks += bool(said := hook(repo, "Stop"))
            show(repo, source, "hook", said, when + timedelta(seconds=1))
        show(repo, source, "pass", repo.hygiene("run", "--due", "--quiet", now=now, code=None).out, now)
    runs = [json.loads(line) for line in repo.read(".hygiene/runs.jsonl").splitlines()]
    asked = {name for run in runs for name in run.get("open", ()) if name.startswith("p-")}
    tokens = sum(run.get("tokens", 0) for run in runs)
    print(
        f"{name}: {blocks} blocks in {count} commits; {len(asked)} decisions and {tokens:,} tokens in eight weeks"
    )


if __name__ == "__main__":
    main()
