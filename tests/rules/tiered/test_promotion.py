import pytest

from tests.helpers.support import STATE, codes, fact, later, ops
from tests.helpers.team import section, start

WORDINGS = [
    "Restart the Celery worker after editing a task",
    "The worker runs old task code until you restart it",
    "always restart celery when you touch task code",
    "Celery needs a restart for any task change",
]


def learn(repo, texts, first=0):
    for week, text in enumerate(texts, first):
        repo.append(STATE, f"- {later(weeks=week, days=-4).date()} {text}\n")
        result = repo.json("run", now=later(weeks=week))
    return [p for p in result["proposals"] if p["op"] == "promote"]


@pytest.mark.parametrize(
    ("answer", "facts"), [(("approve", "--owner", "ana", "--evidence", "README.md"), 1), (("reject",), 0)]
)
def test_a_lesson_in_other_words_is_put_up_once(repo, answer, facts):
    assert not learn(start(repo), WORDINGS[:2])
    (proposal,) = learn(repo, WORDINGS[2:3], 2)
    assert len(repo.json("proposals", proposal["id"], now=later(weeks=2))["evidence"]) == 3
    repo.hygiene(answer[0], proposal["id"], *answer[1:], "--by", "ana", now=later(weeks=2))
    assert section(repo, "Durable").count("fact:") == facts
    assert not learn(repo, WORDINGS[3:], 3)


def test_routine_work_on_one_subject_is_no_lesson(repo):
    assert not learn(start(repo), [f"Deployed the Celery worker to staging, build {n}" for n in range(4)])


def test_plain_words_count_like_tags(repo):
    kept = ["TODO: rotate the key", "TODO(ben) page the log", "**Security**: the debug page is open"]
    lasting = ["Decided with Ben: vouchers are store credit", "Lesson: never deploy on Fridays"]
    notes = [
        *kept,
        *lasting,
        "Security review went well",
        "The todo list page is slow",
        "[hypothesis] Lesson: it is DNS",
    ]
    result = start(repo, scratch="".join(f"- 2026-12-01 {note}\n" for note in notes)).json("run")
    assert [note for note in notes if note in section(repo, "Scratch")] == kept
    assert ops(result, "open") == ["expire", "promote", "promote"]


@pytest.mark.parametrize("heading", ["Sprint 12", "2026-12-24 search", "Voucher work (ben)"])
def test_a_working_heading_hides_no_conflict_and_stays_out_of_durable(repo, heading):
    notes = f"### {heading}\n\n- 2026-12-24 [decided] Refund retries stop after 3 attempts\n"
    notes += "- 2026-12-24 [decided] Money is in cents"
    start(repo, episodic=notes, durable=fact("retries", "Refund retries stop after 5 attempts"))
    assert codes(repo.check()) == ["conflict"]
    repo.hygiene(
        "approve",
        repo.proposal("promote", "cents")["id"],
        "--by",
        "ana",
        "--owner",
        "ana",
        "--evidence",
        "README.md",
    )
    assert "cents" in section(repo, "Durable") and "###" not in section(repo, "Durable")
