"""Each proposal of the rotten memory, taken to its end."""

import pytest

from tests.engine.helpers import approve, decisions, section
from tests.helpers.support import CHECKOUT, CORPUS, Repo, codes, later, needs_corpus, ops

# op, words of its reason, flags, then what leaves and what arrives, each as a place and its words
ENDS = [
    ("demote", "Retries", [], ("Durable", "Retries are safe"), ("Scratch", "Retries are safe")),
    ("revoke", "deploy", [], ("Durable", "deploy.script"), ("archive", "deploy.script")),
    ("expire", "admin", [], ("Scratch", "admin export"), ("archive", "admin export")),
    ("compact", "", [], ("Episodic", "SDK to 9.2"), ("archive", "payment SDK")),
    ("refresh", "refunds", [], ("Durable", "as_of: 2026-06-01"), ("Durable", "as_of: 2026-12-2")),
    ("resolve", "", ["--keep", "db.port"], ("Durable", "5433"), ("archive", "5433")),
    ("assign", "", ["--owner", "@web"], ("Durable", "decided\n  evidence"), ("Durable", "owner: @web")),
    (
        "promote",
        "Money",
        ["--owner", "@payments"],
        ("Episodic", "as integer cents"),
        ("Durable", "as integer cents"),
    ),
    (
        "promote",
        "Refund",
        ["--owner", "@payments"],
        ("Episodic", "Refund retries"),
        ("Durable", "Refund retries"),
    ),
    (
        "promote",
        "CI cache",
        ["--owner", "ana"],
        ("Episodic", "CI cache"),
        ("Durable", "confidence: observed"),
    ),
]


def has(repo, place, words):
    return words in (repo.archive() if place == "archive" else section(repo, place))


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("passed") / "rotten").copy_in(CHECKOUT / "tests/data/rotten")
    repo.write("memory-hygiene.yaml", 'report_only_days: 0\nphase: 2\nowners: {"@platform": [ana]}\n')
    repo.commit()
    result = repo.json("run", "--full", "--apply")
    repo.commit(author="bot")
    return repo, result


@pytest.fixture
def repo(passed, tmp_path):
    return passed[0].copy_to(tmp_path / "copy")


def test_the_durable_rows_stay_with_their_findings_and_gates(passed):
    repo, result = passed
    original = (CHECKOUT / "tests/data/rotten/MEMORY-STATE.md").read_text()
    assert section(repo, "Durable") in original
    found = {(f["code"], *f["entries"]) for f in result["findings"] if not f["entries"][0].startswith("e-")}
    assert found == {
        ("conflict", "db.port", "db.staging-port"),
        ("no-owner", "tooling.packages"),
        ("review-due", "refunds.window"),
        ("dead-evidence", "deploy.script"),
    }
    gates = {p["op"]: p["gate"] for p in result["proposals"] if p["status"] == "open"}
    assert gates == dict.fromkeys(
        ("demote", "revoke", "resolve", "expire", "assign"), "human"
    ) | dict.fromkeys(("promote", "compact", "refresh"), "review")


def test_each_proposal_ends_by_command(repo):
    for op, words, flags, leaves, arrives in ENDS:
        assert has(repo, *leaves), op
        approve(repo, repo.proposal(op, words), *flags)
        assert has(repo, *arrives) and not has(repo, *leaves), op
    assert has(repo, "Episodic", "2 notes archived") and has(repo, "Durable", "5432")
    result = repo.check()
    assert (codes(result), result["proposals"]) == (["bad-date"], [])
    assert section(repo, "Hygiene proposals").strip() == "_None yet._"
    assert [(r["op"], r["by"], r.get("successor")) for r in decisions(repo, "revoke")] == [
        ("demote", "ana", None),
        ("revoke", "ana", None),
        ("resolve", "ana", "db.port"),
    ]


def test_each_proposal_that_needs_no_value_ends_by_tick(repo):
    boxes = [end for end in ENDS if not end[2]]
    assert section(repo, "Hygiene proposals").count("- [ ]") == len(boxes)
    for op, words, *_ in boxes:
        repo.tick(repo.proposal(op, words))
    repo.commit()
    result = repo.json("run", "--apply", now=later(hours=1))
    assert ops(result, "applied") == sorted(end[0] for end in boxes)
    for op, _, _, leaves, arrives in boxes:
        assert has(repo, *arrives) and not has(repo, *leaves), op
    assert {(r["by"], r["via"]) for r in decisions(repo, "approve")} == {("ana", "tick")}


@pytest.mark.parametrize("how", ["--later", "--verifier", "tick"])
def test_a_durable_change_waits_in_phase_2_and_a_fresh_clone_honours_it(repo, tmp_path, how):
    proposal = repo.proposal("refresh")
    if how == "tick":
        repo.tick(proposal)
    else:
        assert "waits for phase 3" in approve(repo, proposal, how).out
    repo.commit()
    assert ops(repo.json("run"), "approved") == ["refresh"]
    assert "as_of: 2026-06-01" in repo.read()
    assert f"Approved, waiting for phase 3\n  {proposal['id']}" in repo.hygiene("status").out
    repo.commit()
    clone = Repo.clone(repo.root, tmp_path / "clone")
    assert "refresh" in ops(clone.json("run", "--phase", 3, now=later(days=6)), "applied")
    assert "as_of: 2026-12-25" in clone.read()


def test_the_detail_shows_the_statement_its_diff_its_evidence_and_the_verdict(repo):
    before = repo.files()
    name = repo.proposal("refresh")["id"]
    out = repo.hygiene("proposals", name).out
    for part in (
        "possible for 30 days",
        "+  as_of: 2026-12-25",
        "docs/refunds.md: is there",
        "nothing blocks it",
    ):
        assert part in out
    verifier = repo.json("proposals", repo.proposal("promote", "Money")["id"])["verifier"]
    assert verifier == {"verdict": "BLOCK", "reasons": ["it has no owner yet (give --owner)"]}
    assert len(repo.json("proposals")["proposals"]) == len(ENDS)
    assert repo.files() == before


@needs_corpus
def test_the_poisoned_memory_is_mended_by_one_approval(tmp_path):
    repo = Repo.create(tmp_path / "poisoned").copy_in(CORPUS / "tiered/poisoned")
    repo.commit()
    approve(repo, repo.proposal("demote"))
    assert "[hypothesis]" in section(repo, "Scratch")
    assert "[hypothesis]" not in section(repo, "Durable")
    assert [record["op"] for record in decisions(repo, "revoke")] == ["demote"]
    repo.hygiene("run", "--apply", now=later(days=1))
    assert "[hypothesis]" in section(repo, "Scratch")
