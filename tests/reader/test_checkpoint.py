"""`checkpoint --agent`, with the scripted agent."""

import json

import pytest

from tests.checkpoint.memories import ALL_PASS, alphax, grades, with_source
from tests.helpers.support import TOKEN

NOTE, CODE = {"place": "CLAUDE.md:1"}, {"path": "src/refunds.py", "quote": "MAX_RETRIES = 5"}
FALSE = {"call": "fail", "evidence": [NOTE, CODE], "gap": "It says twice.", "remedy": "Say five times."}


@pytest.fixture
def shop(repo):
    with_source(repo).write("CLAUDE.md", "- Refunds are tried twice.\n- Limits are in `docs/scope.md`.\n")
    repo.commit("Remember", "2026-12-22T12:00:00Z")
    return repo


def rows(**changed):
    usual = {"call": "pass", "summary": "sound", "evidence": [NOTE]}
    return {"@say": json.dumps([{"id": name} | usual | changed.get(name, {}) for name in ALL_PASS])}


def judged(shop, agent, *turns, flags=(), code=0):
    agent.rules.write_text(json.dumps({"checkpoint": turns}))
    return shop.json("checkpoint", "--agent", "command", *flags, code=code)


def test_the_agent_fails_what_no_checker_can_see(shop, agent):
    assert grades(shop.json("checkpoint")) == ALL_PASS
    result = judged(shop, agent, rows(update=FALSE), code=1)
    assert grades(result) == ALL_PASS | {"update": "fail"}
    assert "src/refunds.py has: MAX_RETRIES = 5" in result["calls"]["update"]["evidence"]
    assert (result["next_action"], result["reading"]["failures"]) == ("Say five times.", [])


def test_it_cannot_pass_over_a_proved_falsehood(shop, agent):
    shop.git("rm", "-q", "docs/scope.md")
    shop.commit("Drop the scope", "2026-12-23T12:00:00Z")
    result = judged(shop, agent, rows(), code=1)
    assert grades(result) == ALL_PASS | {"update": "fail", "evidence": "fail"}
    assert "docs/scope.md" in agent.tasks[0]["proved"][0]


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ([NOTE, CODE | {"quote": "MAX_RETRIES = 9"}], "is not in src/refunds.py"),
        ([{"place": "CLAUDE.md:40"}, CODE], "is no note that was shown"),
        ([NOTE, {"path": "CLAUDE.md", "quote": "tried twice"}], "cannot be its own proof"),
        ([NOTE, NOTE], "what contradicts it"),
        ([NOTE, {}], "a proof is"),
        ([], "at least 1 item"),
    ],
)
def test_a_call_without_its_evidence_goes_back_once_and_does_not_count(shop, agent, evidence, cause):
    result = judged(shop, agent, rows(update=FALSE | {"evidence": evidence}), code=1)
    assert grades(result) == ALL_PASS
    assert cause in result["reading"]["failures"][0]
    assert [task["calls"] for task in agent.tasks] == [list(ALL_PASS), ["update"]]
    assert cause in agent.tasks[1]["prompt"]


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"@say": "Looks fine to me"}, "no JSON array"),
        ({"@say": "[]"}, "no call was made"),
        ({"@say": "", "@exit": 3}, "3"),
    ],
)
def test_a_failing_agent_is_named_and_the_rest_is_still_graded(shop, agent, turn, cause):
    result = judged(shop, agent, turn, code=1)
    assert grades(result) == ALL_PASS
    assert cause in result["reading"]["failures"][0]
    assert "the checkpoint failed" in shop.hygiene("checkpoint", "--agent", "command", code=1).out


def test_it_keeps_within_the_caps_and_counts_against_them(shop, agent):
    shop.append(
        "CLAUDE.md", "".join(f"- Refund case {n} is covered by a test of its own\n" for n in range(100))
    )
    shop.write("memory-budget.md", "- daily_cap_tokens: 1500\n")
    reading = judged(shop, agent, rows())["reading"]
    assert 0 < reading["tokens"] <= 1500
    assert reading["remaining"] > 0
    assert "--tokens" in judged(shop, agent, rows(), code=1)["reading"]["failures"][0]
    assert len(agent.tasks) == 1
    assert judged(shop, agent, rows(), flags=["--all"])["reading"]["remaining"] == 0


def test_private_notes_go_only_when_asked_and_secrets_never(shop, agent):
    alphax(shop, ("MAX_RETRIES is 5", "MAX_RETRIES is 77"))
    shop.append("CLAUDE.md", f"- Deploy with {TOKEN}\n")
    judged(shop, agent, rows(), code=1)
    judged(shop, agent, rows(), flags=["--private"], code=1)
    sent = [json.dumps([task["prompt"], task["notes"], task["proved"], task["copy"]]) for task in agent.tasks]
    assert [("Voucher" in text, "is 77" in text, TOKEN in text) for text in sent] == [
        (False, False, False),
        (True, True, False),
    ]


def test_at_a_commit_it_sees_the_project_as_it_was(shop, agent):
    shop.write("src/refunds.py", "MAX_RETRIES = 2\n")
    shop.commit("Retry less", "2026-12-23T12:00:00Z")
    result = judged(shop, agent, rows(update=FALSE), flags=["--at", "HEAD~1"], code=1)
    assert (grades(result)["update"], result["reading"]["failures"]) == ("fail", [])
    assert agent.tasks[0]["copy"]["project/src/refunds.py"] == "MAX_RETRIES = 5\n"


def test_no_agent_is_started_while_the_loop_is_paused(shop, agent, monkeypatch):
    monkeypatch.setenv("MEMORY_PAUSE", "1")
    assert "paused" in judged(shop, agent, rows())["notices"][0]
    assert agent.tasks == []
