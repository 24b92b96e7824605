"""What keeps the weekly review short."""

import pytest

from tests.engine.helpers import approve, reject, remember, section
from tests.helpers.support import STATE, codes, fact, later, ops

OLD = "- 2026-12-01 [observed] The export was late\n- 2026-12-02 [observed] The SDK was upgraded\n"
NEW = "".join(f"- 2026-12-2{n} [observed] Ticket {n} is open\n" for n in range(1, 5))


def crowded(repo, policy=""):
    repo.write("memory-budget.md", "- max_entries: 3\n")
    remember(repo, episodic=OLD + NEW, policy=policy)


def test_one_answer_compacts_and_meets_the_budget_digest_and_all(repo):
    crowded(repo)
    (proposal,) = repo.check()["proposals"]
    assert proposal["reason"].startswith("2 old notes, and 2 newer to get under max_entries")
    approve(repo, proposal)
    assert codes(repo.check()) == []
    assert "2 notes archived" in repo.read()
    assert [f"Ticket {n}" in repo.read() for n in range(1, 5)] == [False, False, True, True]


def test_that_answer_can_wait_and_takes_no_note_that_it_did_not_list(repo):
    crowded(repo)
    approve(repo, repo.proposal("compact"), "--later")
    repo.append(STATE, "- 2026-12-25 [hypothesis] It is the clock\n")
    result = repo.json("run", "--apply")
    assert (ops(result, "applied"), ops(result, "open")) == (["compact"], ["evict"])
    assert "clock" in repo.read()
    assert "Ticket 2" not in repo.read()


def test_an_automatic_compaction_evicts_nothing(repo):
    crowded(repo, "auto_apply: [compact]\n")
    result = repo.json("run", "--apply")
    assert (ops(result, "applied"), ops(result, "open")) == (["compact"], ["evict"])
    assert NEW in repo.read()


def test_a_sensitive_note_rides_along_with_no_other(repo):
    repo.write("memory-budget.md", "- max_entries: 1\n")
    remember(repo, episodic=OLD + "- 2026-12-24 [observed] [security] The export skips the audit")
    assert [(p["op"], p["gate"]) for p in repo.check()["proposals"]] == [
        ("compact", "review"),
        ("evict", "human"),
    ]


def test_a_declined_observation_stays_declined_when_it_is_seen_again(repo):
    note = "- 2026-12-{} [observed] The VPN dropped\n"
    remember(repo, episodic="".join(map(note.format, (21, 22, 23))))
    repo.hygiene("run", "--apply")
    reject(repo, repo.proposal("promote"))
    repo.edit(STATE, "(recent)\n\n", "(recent)\n\n" + note.format(24))
    result = repo.json("run", "--apply")
    assert (ops(result, "applied"), ops(result, "open")) == (["dedupe"], [])
    repo.edit(STATE, "The VPN dropped", "The VPN drops at noon")
    assert ops(repo.check(), "open") == ["promote"]


def test_a_promotion_waits_for_room_and_is_asked_once_there_is_some(repo):
    repo.write("memory-budget.md", "- durable_max_facts: 1\n")
    remember(
        repo, fact("day", "We ship daily", evidence="gone.sh"), episodic="- 2026-12-20 [decided] Use cents"
    )
    assert "Waiting for room in Durable" in repo.hygiene("run").out
    assert "raise durable_max_facts" in section(repo, "Hygiene proposals").replace("\\", "")
    approve(repo, repo.proposal("revoke"))
    assert repo.proposal("promote")["waits_for"] == "a verifier or a person"


def test_a_decision_that_durable_has_already_is_compacted_like_any_note(repo):
    remember(repo, fact("cents", "Use cents"), episodic="- 2026-12-20 [decided] Use cents")
    assert "Durable has it already" in repo.proposal("promote")["reason"]
    assert "compact" in ops(repo.check(later(days=4)), "open")


@pytest.mark.parametrize(
    ("evidence", "change", "asked"),
    [
        ("pay.py", "import os\n", False),
        ("pay.py", "pay_log = open()\n", False),
        ("pay.py", "retryLimit = 9\n", True),
        ("pay.py", "attempts = 3\n", True),
        ("pay.py:1", "import os\n", True),
        ("pay.py:start", "import os\n", True),
    ],
)
def test_a_fact_that_someone_vouched_for_waits_for_a_change_that_bears_on_it(repo, evidence, change, asked):
    repo.write("pay.py", "start()\n")
    remember(repo, fact("retries", "Pay retries a call 3 times", evidence=evidence, as_of="2026-06-01"))
    approve(repo, repo.proposal("refresh"))
    repo.write("pay.py", change + "start()\n")
    repo.commit(when=later(days=2))
    assert codes(repo.check(later(days=3))) == ["changed-evidence"] * asked
    assert "changed-evidence" in codes(repo.check(later(days=92)))
