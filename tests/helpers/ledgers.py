"""Synthetic ledgers. Log number N is written N days after the first, and the windows are the defaults."""

import re
from datetime import UTC, datetime, timedelta

CONTINUITY = "memory/continuity.md"
BOOK = "memory/archive/2026-Q4.md"
INDEX = "memory/archive/INDEX.md"
POLICY = "memory/decay-policy.md"
_FIRST = datetime(2026, 3, 1, 9, tzinfo=UTC)


def moment(number, hours=0):
    return _FIRST + timedelta(days=number, hours=hours)


def log_name(number):
    return f"{moment(number):%Y-%m-%d-%H%M%S}"


def log_path(number):
    return f"memory/sessions/{log_name(number)}.md"


def write_log(repo, number, references="(none)", prose="Routine work."):
    repo.write(log_path(number), f"# Session\n\n{prose}\n\n## Memory References\n\n{references}\n")


def footer(name, **fields):
    usual = {"id": name, "created": "2026-03-01", "last_used": "2026-03-01", "uses": 1, "tier": "active"}
    pairs = (
        f"{key.replace('d_by', 'd-by')}: {value}" for key, value in (usual | fields).items() if value != ""
    )
    return f"<!-- {' | '.join(pairs)} -->"


def fact(name, text="", **fields):
    return f"- {text or f'What {name} stands for.'}\n  {footer(name, **fields)}\n"


def thread(name, text="", *, closed=False, **fields):
    return fact(name, f"[{'x' if closed else ' '}] {text or f'The work on {name}.'}", **fields)


def continuity(decisions=(), threads=(), invariants=(), stamps=""):
    sections = {"Architectural Invariants": invariants, "Key Decisions": decisions, "Open Threads": threads}
    body = "".join(f"\n## {title}\n" + "".join(f"\n{e}" for e in items) for title, items in sections.items())
    stamps = stamps or "- **last_review:** (none yet)\n- **last_invariant_check:** (none yet)\n"
    sample = (
        "> `<!-- id: kebab-id | created: YYYY-MM-DD | last_used: YYYY-MM-DD | uses: N | tier: active -->`"
    )
    return f"# Continuity\n\n{sample}\n\n## Project State\n\n- **project:** shop\n{stamps}{body}\n## Team\n\nAna.\n"


def build(repo, decisions=(), threads=(), invariants=(), *, logs=25, named=None, archived=(), stamps=""):
    """`named` gives the ids that logs name, by the log's number. By default log 0 names them all."""
    repo.write(CONTINUITY, continuity(decisions, threads, invariants, stamps))
    if archived:
        repo.write(
            "memory/archive/2026-Q1.md", "# Archive\n\n## 2026-03-30 (faded)\n\n" + "\n".join(archived)
        )
        lines = (f"- `{name}` — summary — faded — 2026-Q1.md\n" for name in _ids(archived))
        repo.write(INDEX, "# Archive Index\n\n" + "".join(lines))
    named = {0: ", ".join(_ids([*decisions, *threads, *invariants, *archived]))} | (named or {})
    for number in range(logs):
        write_log(repo, number, f"- Referenced: {named[number]}" if named.get(number) else "(none)")
    return repo


def _ids(entries):
    return re.findall(r"id: (\S+)", "".join(entries))


def _footers(texts):
    found = []
    for text in texts:
        for inside in re.findall(r"(?<!`)<!-- (id: .*?) -->", text):
            found.append({key: value for key, _, value in (p.partition(": ") for p in inside.split(" | "))})
    return found


def live_footers(repo):
    paths = [repo.root / CONTINUITY, *sorted(repo.root.glob("memory/open-threads/*.md"))]
    return _footers(path.read_text("utf-8") for path in paths)


def archived_footers(repo):
    return _footers(path.read_text("utf-8") for path in sorted(repo.root.glob("memory/archive/2*.md")))


def live(repo):
    return {fields["id"]: fields for fields in live_footers(repo)}


def archived(repo):
    return {fields["id"]: fields for fields in archived_footers(repo)}


def memory_files(repo):
    return {path: data for path, data in repo.files().items() if path.startswith("memory/")}


def review(repo, *options, **how):
    return repo.json("run", "--apply", *options, **how)


def settled_review(repo, *options):
    """A review, after which a second one must change nothing."""
    result, after = review(repo, *options), memory_files(repo)
    review(repo, *options)
    assert memory_files(repo) == after
    return result


def found(result, code):
    return [finding for finding in result["findings"] if finding["code"] == code]


def flagged(result, code):
    return sorted(finding["entries"][0] for finding in found(result, code))


def waiting(result, op):
    return {p["entries"][0]: p for p in result["proposals"] if p["op"] == op and p["status"] == "open"}


def words(text):
    return " ".join(text.split())
