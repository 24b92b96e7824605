"""What promote, revoke, demote and redact do, and the other answers to a proposal about a fact."""

import pytest

from tests.engine.helpers import approve, decisions, finding, refused, reject, remember, section, written
from tests.helpers.support import STATE, TOKEN, codes, fact, later, ops

DUE = fact("window", "Refunds take 30 days", as_of="2026-06-01")
DEAD = fact("deploy", "Releases use a script", evidence="release.sh")


def seen(days, confidence="observed"):
    return "\n".join(f"- 2026-12-{day} [{confidence}] The cache is cold on Mondays" for day in days)


@pytest.mark.parametrize(
    ("notes", "proposed"),
    [
        (seen([21, 22, 23]), ["promote"]),
        (seen([21, 22]), []),
        (seen(["21T08:00Z", "21T09:00Z", "22T08:00Z"]), []),
        (seen([21, 22, 23], "hypothesis"), []),
    ],
)
def test_an_observation_is_promoted_once_seen_on_three_days(repo, notes, proposed):
    remember(repo, episodic=notes)
    assert ops(repo.json("run", "--apply"), "open") == proposed


def test_a_promotion_asks_for_what_the_note_lacks_and_archives_the_note(repo):
    note = "- 2026-12-20 [decided] Use X: never Y"
    remember(repo, episodic=note)
    proposal = repo.proposal("promote")
    assert proposal["command"].endswith("--owner NAME --evidence PATH")
    approve(repo, proposal, "--owner", "@web\n  status: revoked", "--evidence", "README.md")
    assert "  fact: Use X: never Y\n" in repo.read()
    assert "  owner: @web status: revoked\n  evidence: README.md\n  status: active\n" in repo.read()
    assert note in repo.archive()
    assert codes(repo.check()) == []


def test_a_promotion_cites_the_path_of_today(repo):
    repo.write("a.md", "Cents.\n")
    notes = "- 2026-12-20 [decided] Money is in cents (evidence: a.md)\n"
    remember(repo, episodic=notes + "- 2026-12-20 [decided] We deploy on Tuesdays (evidence: gone.md)")
    repo.git("mv", "a.md", "b.md")
    approve(repo, repo.proposal("promote", "Money"), "--owner", "ana")
    assert "evidence: b.md" in section(repo, "Durable")
    assert repo.proposal("promote")["needs"] == ["owner", "evidence"]


def test_no_more_promotions_are_open_than_the_cap(repo):
    repo.write("memory-budget.md", "- Promotion cap: 2\n")
    remember(repo, episodic="\n".join(f"- 2026-12-2{n} [decided] Ticket {n} is done" for n in range(4)))
    assert ops(repo.check(), "open") == ["promote"] * 2
    reject(repo, repo.proposal("promote", "Ticket 0"))
    assert sorted(p["reason"][1:9] for p in repo.check()["proposals"]) == ["Ticket 1", "Ticket 2"]


def test_a_superseded_fact_is_revoked_with_its_successor(repo):
    remember(repo, fact("old", "The port is 5432"), fact("new", "The port is 5433", supersedes="old"))
    assert codes(repo.check()) == ["superseded"]
    approve(repo, repo.proposal("revoke"))
    assert [(r["target"], r["successor"]) for r in decisions(repo, "revoke")] == [("old", "new")]
    assert codes(repo.check()) == []


@pytest.mark.parametrize("fields", [{"status": "revoked"}, {"confidence": "hypothesis"}])
def test_only_an_active_fact_supersedes(repo, fields):
    remember(
        repo, fact("old", "The port is 5432"), fact("new", "The port is 5433", supersedes="old", **fields)
    )
    assert "revoke" not in ops(repo.check(), "open")


@pytest.mark.parametrize(
    "guess",
    [fact("skew", "It is the clock", confidence="hypothesis"), "- 2026-06-01 [hypothesis] It is the clock\n"],
)
def test_a_demoted_note_ages_from_that_day(repo, guess):
    remember(repo, guess)
    approve(repo, repo.proposal("demote"))
    assert "[hypothesis] It is the clock" in section(repo, "Scratch")
    assert len(decisions(repo, "revoke")) == 1
    assert repo.json("run", "--apply", now=later(days=1))["findings"] == []
    assert ops(repo.json("run", "--apply", now=later(days=3)), "applied") == ["expire"]


@pytest.mark.parametrize(
    "holder",
    [
        fact("bot", f"The bot uses {TOKEN}", owner="ben", evidence="gone.md"),
        fact("bot", "The bot has a key", evidence=f"https://example.com/?key={TOKEN}"),
        f"- 2026-06-01 [hypothesis] The bot uses {TOKEN}\n",
    ],
)
def test_a_secret_is_masked_in_place_and_shown_nowhere(repo, holder):
    remember(repo, holder)
    shown = repo.hygiene("run", "--apply").out + str(repo.check()) + repo.hygiene("status").out
    (proposal,) = repo.check()["proposals"]
    assert (proposal["op"], proposal["gate"], proposal["phase"]) == ("redact", "human", 2)
    shown += repo.hygiene("proposals", proposal["id"]).out + approve(repo, proposal).out
    assert TOKEN[4:16] not in shown + str(written(repo))
    assert holder.split(TOKEN)[0] in repo.read()
    assert {"secret", "vanished-fact"}.isdisjoint(codes(repo.check()))


def test_to_reject_a_redaction_leaves_the_secret_an_error(repo):
    remember(repo, fact("bot", f"The bot uses {TOKEN}"))
    reject(repo, repo.proposal("redact"))
    assert codes(repo.json("check", code=1)) == ["secret"]


def test_a_fact_that_no_longer_holds_is_revoked_instead_of_refreshed(repo):
    remember(repo, DUE)
    proposal = repo.proposal("refresh")
    assert "--by NAME" in repo.hygiene("reject", proposal["id"], "--revoke", code=2).err
    assert "needs its owner" in reject(repo, proposal, "--revoke", by="ben", code=1).err
    assert "Undo:" in reject(repo, proposal, "--revoke", "--reason", "refunds are gone").out
    assert [r["reason"] for r in decisions(repo, "revoke")] == ["window: refunds are gone"]
    assert DUE in repo.archive()
    repo.hygiene("undo")
    assert DUE in repo.read()


def test_a_fact_with_dead_evidence_can_be_given_new_evidence_instead(repo):
    remember(repo, DEAD)
    proposal = repo.proposal("revoke")
    assert "hygiene reject" in refused(repo, proposal, "--evidence", "README.md", code=2)
    assert "evidence is dead" in reject(repo, proposal, "--evidence", "also/gone.sh", code=1).err
    reject(repo, proposal, "--evidence", "README.md", by="ben")
    assert fact("deploy", "Releases use a script", as_of="2026-12-25") in repo.read()


def test_its_owner_can_correct_a_fact_instead(repo):
    repo.write("app.py", "MAX_RETRIES = 7\n")
    old = fact("retries", "MAX_RETRIES is 5", evidence="app.py")
    remember(repo, old)
    proposal = repo.proposal("revoke")
    assert "needs its owner" in reject(repo, proposal, "--text", "MAX_RETRIES is 7", by="ben", code=1).err
    reject(repo, proposal, "--text", "MAX_RETRIES is 7")
    assert fact("retries", "MAX_RETRIES is 7", evidence="app.py", as_of="2026-12-25") in repo.read()
    assert old in repo.archive()
    assert codes(repo.check()) == []


def test_a_verifier_cannot_reword_a_fact_by_refreshing_it(repo):
    remember(repo, DUE.replace("  owner: ana\n", "  tags: security\n"))
    assert "person" in refused(repo, repo.proposal("refresh"), "--verifier", "--text", "Refunds take 9 days")


def test_those_answers_are_for_facts_only(repo):
    remember(repo, episodic="- 2026-12-01 [observed] The export was late")
    assert "is none" in reject(repo, repo.proposal("compact"), "--revoke", code=2).err


def test_a_plain_note_in_durable_can_be_repaired(repo):
    remember(repo, "- 2026-06-01 [decided] Money is in cents (evidence: README.md)\n")
    approve(repo, repo.proposal("assign"), "--owner", "ben")
    approve(repo, repo.proposal("refresh"))
    assert "cents (owner: ben) (as_of: 2026-12-25) (evidence: README.md)\n" in repo.read(STATE)
    assert codes(repo.check()) == []


def test_a_repeated_id_is_a_finding(repo):
    remember(repo, fact("a", "Money is in cents"), fact("a", "We deploy on Tuesdays"))
    assert "Rename one" in finding(repo, "repeated-id")["message"]


def test_a_preference_a_year_old_never_expires(repo):
    note = "- 2025-12-01 [decided] Prefer short answers\n"
    remember(repo, note)
    assert ops(repo.json("run", "--apply"), "applied") == []
    assert note in repo.read()
