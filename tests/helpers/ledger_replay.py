"""Runs the review at a past state of a real ledger, and compares it with the peer's own scripts."""

import json
import re
from datetime import datetime, timedelta

from tests.helpers.support import CORPUS, Repo

REPOSITORIES = ("mercury", "agent-memory")
_FOOTER = re.compile(r"(?m)^[ \t]*<!-- id: ([a-z0-9-]+) \|(.*)-->")


def states(name):
    return [json.loads(line) for line in (CORPUS / f"ledger/{name}.expected.jsonl").read_text().splitlines()]


def clone(name, folder):
    return Repo.clone(CORPUS / f"ledger/{name}.bundle", folder / name)


def facts(repo):
    """By id, each place that holds it: (is live, footer fields, text). Read without the product's parser."""
    found = {}
    for path in [repo.root / "memory/continuity.md", *sorted(repo.root.glob("memory/archive/2*.md"))]:
        text = path.read_text("utf-8")
        for match in _FOOTER.finditer(text):
            fields = dict(map(str.strip, part.split(":", 1)) for part in match[2].split("|") if ":" in part)
            body = text[text.rfind("\n- ", 0, match.start()) : match.start()]
            found.setdefault(match[1], []).append((path.name == "continuity.md", fields, body))
    return found


def replay(repo, state):
    """What differs from the peer or breaks a promise, and the result of the run."""
    repo.git("checkout", "-qf", state["commit"])
    repo.git("clean", "-qfdx")
    now = datetime.fromisoformat(repo.git("log", "-1", "--format=%cI").strip()) + timedelta(hours=1)
    before = facts(repo)
    result = repo.json("run", "--apply", now=now, code=None)
    after, faults = facts(repo), []
    for key, code in (("overdue", "overdue"), ("both", "both"), ("over_archived", "over-archived")):
        ours = sorted(f["entries"][0] for f in result["findings"] if f["code"] == code)
        if ours != sorted(state[key]):
            faults.append(f"{key}: {sorted(set(ours) ^ set(state[key]))}")
    for name, expected in state["footers"].items():
        fields = after[name][0][1]
        if [fields.get(field) for field in ("last_used", "uses", "tier")] != expected:
            faults.append(f"footer of {name}: {fields} is not {expected}")
    extended = {name for p in result["proposals"] if p["op"] == "raise" for name in p["entries"]}
    for name, places in before.items():
        if len(after.get(name, ())) != 1:
            faults.append(f"{name} stands in {len(after.get(name, ()))} places")
        elif (old := places[0][2]) != (new := after[name][0][2]) and not (
            name in extended and new.startswith(old)
        ):
            faults.append(f"the text of {name} changed")
    faults += [f"{name} is not back" for name in state["over_archived"] if not after[name][0][0]]
    settled = {
        path: data for path, data in repo.files().items() if path.startswith(("memory/", "MEMORY-STATE"))
    }
    repo.json("run", "--apply", now=now, code=None)
    again = repo.files()
    if any(again.get(path) != data for path, data in settled.items()):
        faults.append("a second run changed something")
    return faults, result
