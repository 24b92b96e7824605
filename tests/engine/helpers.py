import json

from tests.helpers.support import NOW, STATE, state_text


def remember(repo, *facts, policy="", **notes):
    """Writes and commits a memory."""
    repo.write(STATE, state_text(durable="".join(facts), **notes))
    if policy:
        repo.write("memory-hygiene.yaml", "report_only_days: 0\n" + policy)
    repo.commit()


def approve(repo, proposal, *flags, by="ana", now=NOW, code=0):
    return repo.hygiene("approve", proposal["id"], "--by", by, *flags, now=now, code=code)


def reject(repo, item, *flags, by="ana", now=NOW, code=0):
    return repo.hygiene("reject", item["id"], "--by", by, *flags, now=now, code=code)


def decisions(repo, action):
    path = repo.root / ".hygiene/decisions.jsonl"
    records = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [record for record in records if record["action"] == action]


def section(repo, title):
    return repo.read().split(f"\n## {title}")[1].partition("\n")[2].split("\n## ")[0]


def finding(repo, code, now=NOW):
    (found,) = [item for item in repo.check(now)["findings"] if item["code"] == code]
    return found


def refused(repo, proposal, *flags, by="ana", code=1):
    """The reason given, having seen that nothing was written."""
    before = written(repo)
    outcome = approve(repo, proposal, *flags, by=by, code=code)
    assert written(repo) == before
    return outcome.err


def written(repo):
    return {path: data for path, data in repo.files().items() if not path.startswith(".hygiene/local")}
