import pytest

from tests.claims.helpers import change
from tests.helpers.support import STATE, ops
from tests.reader.helpers import POLICY, start


@pytest.fixture
def refresh(repo):
    repo.write("README.md", "PG=15\n")
    start(repo, "tiers", ["The database is Postgres fifteen."])
    change(repo, {"README.md": "PG=16\n"})
    return repo.proposal("refresh")["id"]


def test_a_refresh_shows_the_line_that_changed(repo, refresh):
    assert [line.strip() for line in repo.json("proposals", refresh)["evidence"][-2:]] == [
        "- PG=15",
        "+ PG=16",
    ]


@pytest.mark.parametrize("who", [["--by", "verifier"], ["--verifier", "--by", "checker"]])
def test_what_a_verifier_doubts_goes_to_the_owner(repo, refresh, who):
    repo.hygiene("reject", refresh, *who, "--reason", "It is 16 now")
    raised = repo.proposal("revoke", "It is 16 now")
    assert (raised["gate"], raised["waits_for"]) == ("human", "ana")
    repo.hygiene("reject", raised["id"], *who, code=1)
    repo.hygiene("reject", repo.check()["findings"][0]["id"], *who, code=1)
    repo.hygiene("reject", raised["id"], "--by", "ana")
    assert ops(repo.check(), "open") == ["refresh"]


def write(repo, by, *flags):
    repo.hygiene(
        "write",
        "Hooks come once",
        "--tier",
        "durable",
        "--owner",
        "@pay",
        "--evidence",
        "pay.py",
        "--by",
        by,
        *flags,
    )
    return repo.proposal("promote")["id"]


@pytest.mark.parametrize(
    ("flags", "confidence"), [((), "observed"), (("--confidence", "decided"), "decided")]
)
def test_a_fact_in_anothers_name_waits_for_that_owner(repo, flags, confidence):
    start(repo, "tiers", [])
    repo.append(POLICY, 'owners: {"@pay": [ben]}\n')
    name = write(repo, "bot", *flags)
    for who in (["--verifier"], ["--verifier", "--by", "checker"], ["--by", "ana"]):
        repo.hygiene("approve", name, *who, code=1)
    repo.hygiene("approve", name, "--by", "ben")
    assert f"fact: Hooks come once\n  confidence: {confidence}" in repo.read(STATE)


def test_a_named_verifier_approves_what_an_owner_wrote(repo):
    start(repo, "tiers", [])
    repo.append(POLICY, 'owners: {"@pay": [ben]}\n')
    repo.hygiene("approve", write(repo, "ben"), "--verifier", "--by", "checker")
    assert ops(repo.json("run"), "applied") == ["promote"]


def test_a_verifier_cannot_turn_down_a_fact_that_waits_for_its_owner(repo):
    repo.hygiene("init")
    repo.hygiene(
        "write", "Retries stop after 5", "--tier=durable", "--owner=bob", "--evidence=README.md", "--by=bot"
    )
    name = repo.proposal("promote")["id"]
    repo.hygiene("reject", name, "--verifier", "--by", "checker", "--reason", "It is 3", code=1)
    assert repo.proposal("promote")["id"] == name
