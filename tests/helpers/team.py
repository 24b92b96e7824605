from tests.helpers.support import STATE, state_text

POLICY, RUN_LOG = "memory-hygiene.yaml", "memory-run-log.md"


def start(repo, policy="", **sections):
    repo.write(POLICY, f"report_only_days: 0\n{policy}")
    repo.write(STATE, state_text(**sections))
    repo.commit(when="2026-11-01T12:00:00Z")
    return repo


def section(repo, title):
    return repo.read().partition(f"\n## {title}")[2].partition("\n## ")[0]
