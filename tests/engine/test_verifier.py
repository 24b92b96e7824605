import pytest

from tests.engine.helpers import approve, finding, refused, reject, remember, section
from tests.helpers.support import STATE, TOKEN, codes, fact, ops

DECISION = "- 2026-12-20 [decided] Money is stored as cents (evidence: README.md)"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ([], "no owner"),
        (["--owner", "TBD"], "no owner"),
        (["--owner", "ana", "--evidence", "none"], "no evidence"),
        (["--owner", "ana", "--evidence", "docs/gone.md"], "evidence is dead"),
        (["--owner", "ana", "--text", f"The bot uses {TOKEN}"], "suspected secret"),
        (["--owner", "ana", "--text", "The port is 5433"], "unresolved conflict"),
        (["--owner", "ana", "--text", "The port is 5432."], "Durable has it already, as port"),
        (["--owner", "ana", "--text", "[hypothesis] Money may be in cents"], "hypothesis"),
    ],
)
def test_a_promotion_must_pass_every_check(repo, flags, reason):
    remember(repo, fact("port", "The port is 5432", confidence="observed"), episodic=DECISION)
    said = refused(repo, repo.proposal("promote"), *flags)
    assert "BLOCK" in said
    assert reason in said
    assert TOKEN not in said


@pytest.mark.parametrize("cap", ["durable_max_facts: 1", "max_tokens_durable: 40"])
def test_a_promotion_into_a_full_section_is_blocked(repo, cap):
    repo.write("memory-budget.md", f"- {cap}\n")
    remember(repo, fact("port", "The port is 5432"), episodic=DECISION)
    assert "over its cap" in refused(repo, repo.proposal("promote"), "--owner", "ana")


def test_a_promotion_of_a_fact_that_is_there_is_blocked(repo):
    remember(repo, fact("cents", "Money is stored as cents"), episodic=DECISION)
    assert "has it already, as cents" in refused(repo, repo.proposal("promote"), "--owner", "ana")


def test_the_maker_of_a_proposal_cannot_approve_it(repo):
    remember(repo)
    flags = ("--tier", "durable", "--owner", "ana", "--evidence", "README.md", "--confidence", "decided")
    repo.hygiene("write", "Money is stored as cents", *flags, "--by", "agent-7")
    proposal = repo.proposal("promote")
    assert "someone else" in refused(repo, proposal, by="Agent-7")
    assert "someone else" in refused(repo, proposal, "--verifier", by="agent-7")
    approve(repo, proposal)
    assert "fact: Money is stored as cents" in repo.read()


def test_the_verifier_looks_again_at_apply(repo):
    repo.write("docs/money.md", "Cents.\n")
    remember(repo, episodic=DECISION)
    approve(repo, repo.proposal("promote"), "--verifier", "--owner", "ana", "--evidence", "docs/money.md")
    (repo.root / "docs/money.md").unlink()
    result = repo.json("run", "--apply")
    assert ops(result, "open") == ["promote"]
    assert "evidence is dead" in " ".join(result["notices"])
    assert "Not counted: its evidence is dead" in section(repo, "Hygiene proposals")
    assert "Money" not in section(repo, "Durable")


def test_two_approved_promotions_cannot_both_take_the_last_place(repo):
    repo.write("memory-budget.md", "- durable_max_facts: 1\n")
    remember(repo, episodic=DECISION + "\n- 2026-12-21 [decided] We deploy on Tuesdays (evidence: README.md)")
    repo.hygiene("approve", "--op", "promote", "--all", "--verifier", "--owner", "ana")
    result = repo.json("run", "--apply")
    assert (ops(result, "applied"), ops(result, "open")) == (["promote"], ["promote"])


def test_a_repair_is_not_blocked_by_faults_that_were_there(repo):
    repo.write("memory-budget.md", "- durable_max_facts: 1\n")
    remember(repo, fact("a", "The port is 5432", owner="", evidence=""), fact("b", "The port is 5433"))
    approve(repo, repo.proposal("assign"), "--owner", "ben")
    assert codes(repo.check()) == ["conflict", "no-evidence", "over-budget"]


def test_a_repair_is_blocked_by_a_fault_that_it_brings_or_fails_to_mend(repo):
    remember(
        repo,
        fact("a", "Refunds take 30 days", as_of="2026-06-01", owner=""),
        fact("b", "Money is in cents", evidence="README.md, gone.md"),
    )
    assert "evidence is dead" in refused(repo, repo.proposal("refresh"), "--evidence", "nowhere.md")
    assert "evidence is dead" in refused(repo, repo.proposal("repoint"), "--evidence", "nowhere.md")
    assert "no owner" in refused(repo, repo.proposal("assign"), "--owner", "nobody")


def test_a_removal_is_never_blocked(repo):
    repo.write("memory-budget.md", "- max_tokens_durable: 5\n")
    remember(repo, fact("a", "The port is 5432", owner="", evidence="gone.md"), fact("b", "The port is 5433"))
    approve(repo, repo.proposal("revoke"))
    assert "5432" not in section(repo, "Durable")


def test_a_conflict_that_a_person_has_dismissed_blocks_no_promotion(repo):
    note = "- 2026-12-20 [decided] The port is 5433 (evidence: README.md)"
    remember(repo, fact("a", "The port is 5432"), episodic=note)
    reject(repo, finding(repo, "conflict"), "--reason", "two services")
    approve(repo, repo.proposal("promote"), "--owner", "ana")
    assert "fact: The port is 5433" in repo.read(STATE)


def test_a_moved_path_in_prose_is_repointed_beside_a_dead_one(repo):
    repo.write("src/a.py", "the first\n")
    repo.write("src/b.py", "the second\n")
    repo.write("CLAUDE.md", "# Rules\n\n- Requests go from `src/a.py` to `src/b.py`\n")
    repo.commit()
    repo.git("mv", "src/a.py", "src/c.py")
    repo.git("rm", "-q", "src/b.py")
    repo.commit(when="2026-12-01T12:00:00Z")
    approve(repo, repo.proposal("repoint"))
    assert "`src/c.py` to `src/b.py`" in repo.read("CLAUDE.md")
