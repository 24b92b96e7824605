from datetime import timedelta

import pytest

from tests.claims.helpers import change
from tests.helpers.support import STATE
from tests.helpers.team import start
from tests.reader.helpers import APPROVE, MENDED, PAY, READS, THREE, correction, submit
from tests.schedule.github_stand_in import BRANCH, serving
from tests.schedule.helpers import MONDAY

NOTES = "- Labels are drawn by `src/labels.py`.\n- Refunds are tried five times.\n- [security] `MAX_TRIES` is 3.\n"


@pytest.fixture
def hub(tmp_path):
    with serving(tmp_path) as served:
        yield served


@pytest.fixture
def stale(repo):
    code = "def draw():\n    return 'label'\n"
    start(repo, "runner: ci\nlog_idle_passes: false\n")
    change(
        repo,
        {
            "CLAUDE.md": f"See {STATE}.\n\n{NOTES}",
            "src/labels.py": code,
            "pay.py": PAY,
            "auth.py": "MAX_TRIES = 3\n",
        },
    )
    change(
        repo,
        {"src/labels.py": None, "src/print/labels.py": code, "auth.py": "MAX_TRIES = 9\n"},
        "Move the labels",
    )
    submit(repo, correction(repo))
    return repo


def test_merging_is_the_approval_of_repairs_and_corrections(hub, stale):
    hub.host(stale)
    for week in range(2):
        hub.run(MONDAY + timedelta(weeks=week))
        body = hub.pulls[0]["body"]
        assert all(
            words in body for words in ("+- Refunds are tried three times.", "in range(3)", "Move the labels")
        )
        assert "dead-evidence" not in body
    mended = NOTES.replace("five", "three").replace("src/", "src/print/")
    assert hub.read(BRANCH, "CLAUDE.md").endswith(mended) and hub.read("main", "CLAUDE.md").endswith(NOTES)
    hub.squash(MONDAY + timedelta(days=8))
    assert hub.read("main", ".hygiene/decisions.jsonl").count('"via": "merge"') == 2


def test_what_was_undone_on_the_branch_is_not_made_again(hub, stale):
    hub.host(stale)
    hub.run(MONDAY)
    hub.push(BRANCH, lambda person: person.hygiene("undo", now=MONDAY + timedelta(hours=1)), MONDAY)
    hub.run(MONDAY + timedelta(hours=2), "push")
    assert hub.read(BRANCH, "CLAUDE.md").endswith(NOTES) and "### Repairs" not in hub.summary


def test_nothing_is_repaired_without_a_pull_request(hub, stale):
    hub.host(stale, "--direct")
    hub.run(MONDAY)
    assert hub.read("main", "CLAUDE.md").endswith(NOTES)
    stale.hygiene("workflow", "--direct", "--repairs", code=2)


def test_the_daily_pass_expires_scratch_and_keeps_the_list(hub, stale):
    stale.append(STATE, f"- {MONDAY.date()} Trying the geocoder\n")
    hub.host(stale, "--daily")
    tips = [(hub.run(MONDAY + timedelta(days=day)), hub.tip())[1] for day in range(4)]
    assert tips[0] == tips[1] == tips[2] != tips[3]
    assert (
        "geocoder" not in hub.read(BRANCH) and "3 becomes 9" in hub.pulls[0]["body"].partition("To decide")[2]
    )


@pytest.mark.parametrize(
    ("failure", "waited", "code"),
    [((403, {"Retry-After": "7"}), [7], 0), ((502, {}), [1], 0), ((429, {}), [60], 0), ((403, {}), [], 3)],
)
def test_a_rate_limit_or_a_server_error_is_tried_again(hub, stale, monkeypatch, failure, waited, code):
    pauses = []
    monkeypatch.setattr("hygiene.schedule.github.api.sleep", pauses.append)
    hub.host(stale)
    hub.failures.append(failure)
    hub.run(MONDAY, code=code)
    assert (pauses, len(hub.pulls)) == (waited, int(not code))


def test_a_step_gets_ten_annotations_of_a_kind_and_a_count(repo, monkeypatch):
    repo.write("CLAUDE.md", "".join(f"- See [page {n}](page{n}.md)\n" for n in range(13)))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    kinds = [line.split()[0] for line in repo.hygiene("check").out.split("\n") if line.startswith("::")]
    assert kinds == ["::warning"] * 10 + ["::notice"]


def test_an_agents_verified_corrections_are_made_the_most_misleading_first(hub, repo, agent):
    start(repo, "runner: ci\n")
    notes = (
        "- Prices are in dollars.\n- Refunds are tried five times.\n- The ledger is apart.\n- Never retry.\n"
    )
    change(repo, {"CLAUDE.md": f"See {STATE}.\n\n{notes}", "pay.py": PAY})
    wrong = {"verdict": "wrong", "proof": [THREE]}
    reader = {"dollars": wrong | {"text": "Prices are in euros."}, "Never": wrong | {"text": "Always retry."}}
    reader["ledger"] = {"verdict": "obsolete", "proof": [{"absent": "ledger.py"}]}
    verifier = {"Never": {"verdict": "ask"}, "five": {"verdict": "approve", "harm": 3}} | APPROVE
    agent.answers(reader | READS, verifier=[verifier])
    hub.host(repo, "--agent", "command")
    assert "HYGIENE_AGENT_COMMAND" in hub.step["env"]
    del hub.step["env"]["HYGIENE_AGENT_COMMAND"]
    for week in range(2):
        hub.run(MONDAY + timedelta(weeks=week))
    assert hub.read(BRANCH, "CLAUDE.md").endswith(f"- Prices are in euros.\n- {MENDED}\n- Never retry.\n")
    body = hub.pulls[0]["body"]
    assert body.index(MENDED) < body.index("in euros") and "in range(3)" in body
    assert agent.roles == ["reader", "verifier"] and "job-token" not in str(agent.tasks)


def test_a_correction_whose_proof_has_gone_leaves_the_pull_request(hub, stale):
    hub.host(stale)
    hub.run(MONDAY)
    hub.push("main", lambda person: person.write("pay.py", PAY.replace("3", "5")), MONDAY + timedelta(days=1))
    hub.run(MONDAY + timedelta(weeks=1))
    assert hub.read(BRANCH, "CLAUDE.md").endswith(NOTES.replace("src/", "src/print/"))
    assert MENDED not in hub.pulls[0]["body"]


def test_a_repair_that_a_reviewer_took_out_is_not_listed_as_made(hub, stale):
    hub.host(stale)
    hub.run(MONDAY)
    text = hub.read(BRANCH, "CLAUDE.md").replace("three", "five")
    hub.push(BRANCH, lambda person: person.write("CLAUDE.md", text), MONDAY)
    hub.run(MONDAY + timedelta(hours=2), "push")
    assert "+- Labels" in hub.pulls[0]["body"] and f"+- {MENDED}" not in hub.pulls[0]["body"]
