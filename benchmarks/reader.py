"""What `fix --agent` changes of the lines that maintainers later corrected, and what it and the next week cost.

Usage: HYGIENE_AGENT=NAME ./dev bench reader CLONES FOLDER [--only NAME] [--cases] [--next-week]

It takes the first state of each repository in rot/more.jsonl, or in rot/cases.jsonl. The checkouts and each applied
diff stay in FOLDER, for a judge to read. --next-week brings in the next seven days' commits, less their edits to the
memory, and runs again.
"""

import argparse
import difflib
import json
import subprocess
from datetime import timedelta
from pathlib import Path

from benchmarks.common import require_corpus
from tests.helpers.states import rotten_states


def first_states(name):
    first = {}
    for state in rotten_states(name):
        first.setdefault(state.repository, state)
    return list(first.values())


def fix(repo, now):
    done = subprocess.run(repo.command_line("fix", "--json", now=now), stdout=subprocess.PIPE, cwd=repo.root)
    return json.loads(done.stdout)


def changed_lines(old, new):
    opcodes = difflib.SequenceMatcher(None, old.split("\n"), new.split("\n"), autojunk=False).get_opcodes()
    return {line + 1 for kind, start, end, *_ in opcodes if kind != "equal" for line in range(start, end)}


def first_run(state, repo, now, folder):
    before = {case["file"]: repo.read(case["file"]) for case in state.cases}
    result = fix(repo, now)
    (folder / f"{state.name}.json").write_text(json.dumps(result, indent=1))
    (folder / f"{state.name}.diff").write_text(result["diff"])
    changed = {file: changed_lines(text, repo.read(file)) for file, text in before.items()}
    missed = [f"{c['file']}:{c['line']}" for c in state.cases if c["line"] not in changed[c["file"]]]
    print(f"{state.name}: {len(state.cases) - len(missed)} of {len(state.cases)} changed; missed {missed}")
    return result


def next_week(state, repo, now, clones):
    later, source = now + timedelta(days=7), clones / state.repository.partition("/")[2]
    commit = repo.git("-C", source, "rev-list", "-1", "--first-parent", f"--before={later}", "HEAD").strip()
    ours = {path: repo.read(path) for path in repo.git("diff", "--name-only").splitlines()}
    repo.git("reset", "-q", "--hard", commit)
    for path, text in ours.items():
        repo.write(path, text)
    print(f"{state.name}: {repo.git('rev-list', '--count', f'{state.commit}..HEAD').strip()} commits later")
    return fix(repo, later)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="")
    parser.add_argument("--cases", action="store_true", help="the states that may be tuned on")
    parser.add_argument("--next-week", action="store_true")
    options = parser.parse_args()
    require_corpus()
    for state in (
        state for state in first_states("cases" if options.cases else "more") if options.only in state.name
    ):
        if made := state.checked_out(options.clones, options.folder):
            if options.next_week:
                result = next_week(state, *made, options.clones)
            else:
                result = first_run(state, *made, options.folder)
            print(
                " ", {key: value for key, value in result["reading"].items() if key != "refused"}, flush=True
            )


if __name__ == "__main__":
    main()
