import shutil
from datetime import UTC, datetime

import pytest

from tests.helpers.support import STATE, fact, state_text

POLICY = "memory-hygiene.yaml"
RUN_LOG = "memory-run-log.md"
MONDAY = datetime(2026, 12, 28, 4, 47, tzinfo=UTC)
FACT = fact("db.engine", "The orders service keeps its data in Postgres")
OLD_NOTE = "- 2026-12-01 [observed] The nightly export ran late"
EXPIRED = "- 2026-12-18 [observed] Staging is on build 5120"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on PATH")


def settle_in(repo, policy="report_only_days: 0\n", **sections):
    repo.write("README.md", "# A project\n")
    repo.write(STATE, state_text(**{"durable": FACT} | sections))
    repo.write(POLICY, policy)
    repo.commit()
    return repo


def add_session(repo, name):
    repo.write(
        f"memory/sessions/{name}.md", "# Work\n\n## Memory References\n\n- Referenced: uses-postgres\n"
    )


def start_ledger(repo):
    repo.write(
        "memory/continuity.md",
        "# Continuity\n\n## Project State\n\n- **last_review:** 2026-12-01 | through 2026-12-01-090000\n\n"
        "## Key Decisions\n\n- Orders are kept in Postgres.\n"
        "  <!-- id: uses-postgres | created: 2026-12-01 | last_used: 2026-12-01 | uses: 1 | tier: core -->\n",
    )
    add_session(repo, "2026-12-01-090000")
    repo.write(POLICY, "report_only_days: 0\n")
    repo.commit()
    return repo
