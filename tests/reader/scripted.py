"""An agent for `--agent command`. It logs each task, and answers by the rules in the file that it is given.

The rules have a list of turns for each role, and the last turn repeats. A turn maps words of a statement, or of
a change's old text, to a row. Keys that start with `@` make it misbehave.
"""

import json
import os
import sys
import time
from pathlib import Path


def main():
    rules, task = (json.loads(Path(path).read_text()) for path in (sys.argv[1], os.environ["HYGIENE_TASK"]))
    log = Path(sys.argv[1]).with_suffix(".log")
    earlier = [json.loads(line)["role"] for line in log.read_text().splitlines()].count(task["role"])
    copy = {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}
    seen = task | {
        "prompt": sys.stdin.read(),
        "copy": copy,
        "environment": dict(os.environ),
        "pid": os.getpid(),
    }
    with log.open("a") as file:
        file.write(json.dumps(seen) + "\n")
    turns = rules.get(task["role"], [{}])
    turn = turns[min(earlier, len(turns) - 1)]
    for path, text in turn.get("@write", {}).items():
        Path(path).write_text(text)
    time.sleep(turn.get("@sleep", 0))
    rows = []
    for item in task.get("statements") or task.get("proposals", ()):
        if words := next(
            (words for words in turn if words in item.get("text", item.get("old"))), turn.get("*") and "*"
        ):
            rows.append({"id": item["id"]} | turn[words])
    print(turn.get("@say", json.dumps(rows)[: turn.get("@cut")]))
    sys.stdout.flush()
    time.sleep(turn.get("@hang", 0))
    sys.exit(turn.get("@exit"))


if __name__ == "__main__":
    main()
