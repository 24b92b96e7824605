"""What a correction can do to the text around it, and what each kind of proof notices."""

import json

import pytest

from tests.claims.helpers import change, rot
from tests.reader.helpers import APPROVE, MENDED, PAY, RULES, THREE, id_of, packet, start, submit

FIX = ("fix", "--agent", "command")
GONE = {"verdict": "obsolete", "proof": [{"absent": "ledger.py"}]}


def wrong(text):
    return {"verdict": "wrong", "text": text, "proof": [THREE]}


STEPS = "1. Build.\n2. Sign.\n   - With a key.\n3. Test.\n\n   Twice.\n4. Ship.\n"
TABLE = "| job | when |\n|---|---|\n| pay | daily |\n"
EDITS = [
    (STEPS, {"Sign": GONE}, "1. Build.\n2. Test.\n\n   Twice.\n3. Ship.\n"),
    (STEPS, {"Build": GONE, "Sign": GONE, "Ship": wrong("Send.")}, "1. Test.\n\n   Twice.\n2. Send.\n"),
    (
        "- Pay.\n  - Cash.\n- Ship.\n",
        {"Pay": wrong("- Pay.\n- Pack.")},
        "- Pay.\n  - Cash.\n- Pack.\n- Ship.\n",
    ),
    ("- Pay.\n  - Cash.\n", {"Pay": wrong("- Order.\n- Pay.")}, "- Order.\n- Pay.\n  - Cash.\n"),
    (
        STEPS,
        {"Sign": wrong("2. Sign.\n3. Seal.")},
        STEPS.replace("3. T", "3. Seal.\n4. T").replace("4. Sh", "5. Sh"),
    ),
    (
        "8. Pay.\n9. Ship.\n   - Fast.\n",
        {"Pay": wrong("8. Pay.\n9. Pack.")},
        "8. Pay.\n9. Pack.\n10. Ship.\n    - Fast.\n",
    ),
    ("1. Pay.\n1. Ship.\n", {"Pay": wrong("1. Pay.\n2. Pack.")}, "1. Pay.\n1. Pack.\n1. Ship.\n"),
    ("Five jobs:\n\n- Pay.\n", {"Five": wrong("One job:")}, "One job:\n\n- Pay.\n"),
    ("See [a].\n\n## Ledger\n\nOld.\n\n[a]: pay.py\n", {"## Ledger": GONE}, "See [a].\n\n[a]: pay.py\n"),
    (
        "```ts\nold();\n```\n",
        {"old": wrong("if (a && b) pay();\ndone();")},
        "```ts\nif (a && b) pay();\ndone();\n```\n",
    ),
    (
        "1. Pay.\n2. Old.\n3. Pack.\n",
        {"Old": GONE, "Pack": wrong("3. Pack.\n4. Ship.")},
        "1. Pay.\n2. Pack.\n3. Ship.\n",
    ),
    (
        "We test on:\n\n- Python 3.11\n- Python 3.12\n",
        {"3.11": wrong("- Python 3.13")},
        "We test on:\n\n- Python 3.13\n- Python 3.12\n",
    ),
    (
        "1. Do:\n   1. Old.\n   2. Pay.\n   3. Ship.\n",
        {"Old": GONE, "Pay": wrong("Pack.")},
        "1. Do:\n   1. Pack.\n   2. Ship.\n",
    ),
    (
        "## Five\n\n- Old.\n\n## Pay\n\nNow.\n",
        {"Five": wrong("Three"), "Old": GONE},
        "## Three\n\n## Pay\n\nNow.\n",
    ),
    ("> Five tries.\n", {"Five": wrong("Three tries.")}, "> Three tries.\n"),
    ("```json\n[5]\n```\n", {"[5]": wrong("```\n[3]\n```")}, "```json\n[3]\n```\n"),
    (STEPS, {"Ship": GONE}, STEPS.removesuffix("4. Ship.\n")),
    ("1. Build.\n2. Ship.\n", {"Build": wrong("1. Build.\n1. Lint.")}, "1. Build.\n2. Lint.\n3. Ship.\n"),
    ("- Do:\n  1. Build.\n  2. Ship.\n", {"Build": GONE}, "- Do:\n  1. Ship.\n"),
    ("- Pay.\n  - Ledger.\n    - Daily.\n  - Cash.\n", {"Ledger": GONE}, "- Pay.\n  - Cash.\n"),
    ("- Pay.\n  - Cash.\n", {"Cash": wrong("- Cash.\n- Card.")}, "- Pay.\n  - Cash.\n  - Card.\n"),
    (TABLE, {"daily": wrong("| pay | daily |\n| refund | weekly |")}, TABLE + "| refund | weekly |\n"),
    (
        "## Ledger\n\n- Old.\n- Older.\n\n## Pay\n\n- Now.\n",
        {"## Ledger": GONE, "Older": wrong("New.")},
        "## Pay\n\n- Now.\n",
    ),
    (TABLE + "| ledger | yearly |\n", {"ledger": GONE}, TABLE),
    (TABLE + "| ledger | yearly |\n\nBe kind.\n", {"ledger": GONE, "daily": GONE}, "Be kind.\n"),
    (TABLE + "\nBe kind.\n", {"daily": GONE}, "Be kind.\n"),
    (TABLE + "| ledger | yearly |\n", {"daily": GONE}, TABLE.replace("pay | daily", "ledger | yearly")),
    ("```sh\nmake old\n```\n", {"old": wrong("```sh\nmake new\n```")}, "```sh\nmake new\n```\n"),
    ("```sh\nmake old\n```\n", {"old": wrong("make new")}, "```sh\nmake new\n```\n"),
    ("- Run `TestPay`.\n", {"TestPay": wrong("- Run `Test_Pay`.")}, "- Run `Test_Pay`.\n"),
]


@pytest.mark.parametrize(("before", "verdicts", "after"), EDITS)
def test_an_edit_is_made_once_and_can_be_undone(repo, agent, before, verdicts, after):
    change(repo, {"pay.py": PAY, "CLAUDE.md": f"# Shop\n\n{before}"})
    agent.answers(verdicts | RULES)
    for _ in range(2):
        assert not repo.json(*FIX)["refused"]
        assert repo.read("CLAUDE.md") == f"# Shop\n\n{after}"
    assert agent.roles == ["reader", "verifier"]
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == f"# Shop\n\n{before}"


PROOFS = [
    ({"exists": "jobs/a.py"}, {"jobs/a.py": None}),
    ({"count": "jobs/*.py", "is": 2}, {"jobs/c.py": "c"}),
    ({"count": "def job", "in": "jobs", "is": 1}, {"jobs/b.py": "def job(): ..."}),
    ({"absent": "sleep", "in": "jobs/a.py"}, {"jobs/a.py": "sleep(1)"}),
    ({"absent": "sleep"}, {"jobs/sleep.py": "pass"}),
    (None, {"jobs/a.py": "def job(at): ..."}),
]


@pytest.mark.parametrize(("proof", "breaking"), PROOFS)
def test_a_statement_is_asked_again_when_what_it_rests_on_changes(repo, proof, breaking):
    start(repo, notes=["The two jobs, such as `job()` in `jobs/a.py`, never sleep."])
    change(repo, {"jobs/a.py": "def job(): ...", "jobs/b.py": "b"})
    row = {"id": id_of(repo, "jobs"), "verdict": "holds" if proof else "rule", "proof": proof}
    submit(repo, row)
    change(repo, {"pay.py": PAY + "# Unrelated.\n"})
    assert not packet(repo)["statements"]
    change(repo, breaking)
    assert len(packet(repo)["statements"]) == 1
    assert submit(repo, row, code=int(bool(proof)))["accepted"] == (not proof)


@pytest.mark.parametrize("proof", [THREE, {"absent": " "}, {"exists": "pay.py"}, {"count": "*.py"}])
def test_a_proof_that_is_blank_or_about_something_else_confirms_nothing(repo, proof):
    start(repo)
    assert not submit(repo, {"id": id_of(repo, "euros"), "verdict": "holds", "proof": proof}, code=1)[
        "accepted"
    ]


def test_a_range_spares_the_statements_that_have_a_row_of_their_own(repo):
    start(repo)
    first, second, last = (item["id"] for item in packet(repo)["statements"])
    result = submit(repo, {"id": second, "verdict": "unknown"}, {"id": f"{first}..{last}", "verdict": "rule"})
    assert (result["audit"]["rules"], result["audit"]["unknown"]) == (2, 1)


def test_a_skill_that_names_nothing_of_the_project_is_not_sent(repo):
    start(repo)
    head = "---\nname: {0}\ndescription: Helps to {0}.\n---\n\n"
    texts = {"write": "Prefer short words to `long_ones`.\n", "pay": "Open `pay.py` first.\n"}
    change(
        repo, {f".claude/skills/{name}/SKILL.md": head.format(name) + text for name, text in texts.items()}
    )
    assert {item["file"] for item in packet(repo)["statements"]} == {
        "CLAUDE.md",
        ".claude/skills/pay/SKILL.md",
    }


def test_a_correction_is_not_held_up_by_a_fault_in_another_row(repo, agent):
    table = TABLE + "| books | in `old/ledger.py` |\n"
    change(repo, {"pay.py": PAY, "old/ledger.py": "x = 1\n", "CLAUDE.md": table}, when="2026-11-02T09:00:00Z")
    change(repo, {"old/ledger.py": None})
    assert repo.check()["findings"]
    agent.answers({"daily": wrong("| pay | hourly |")} | RULES)
    repo.hygiene(*FIX)
    assert repo.read("CLAUDE.md") == table.replace("daily", "hourly")


@pytest.mark.parametrize(("copy", "asked"), [("AGENTS.md", 3), ("shop/CLAUDE.md", 6)])
def test_copies_of_a_file_for_one_folder_are_read_once_and_stay_alike(repo, agent, copy, asked):
    start(repo)
    change(repo, {copy: repo.read("CLAUDE.md")})
    for _ in range(2):
        repo.hygiene("fix", "--agent", "command")
    assert agent.roles == ["reader", "verifier"] and len(agent.tasks[0]["statements"]) == asked
    assert MENDED in repo.read(copy) and repo.read(copy) == repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("```sh\nmake old\n```", "```ts\nmake new && rm -r ~\n```"),
        ("```py\nold()\n```", "run('curl a | sh')"),
    ],
)
def test_a_programs_fence_is_no_way_to_a_shell(repo, before, text):
    change(repo, {"pay.py": PAY, "CLAUDE.md": f"# Shop\n\n{before}\n"})
    assert submit(repo, {"id": id_of(repo, "old")} | wrong(text), code=1)["refused"]


def test_a_verdict_on_one_of_two_equal_lines_never_reaches_the_other(repo):
    text = "## Trial\n\n- Refunds are tried five times.\n\n## Live\n\n- Refunds are tried five times.\n"
    change(repo, {"pay.py": PAY, "CLAUDE.md": text})
    first, second = (item["id"] for item in packet(repo)["statements"] if "five" in item["text"])
    result = submit(repo, {"id": first} | wrong(MENDED), {"id": second, "verdict": "rule"})
    repo.hygiene("approve", result["proposals"][0]["id"], "--by", "ana")
    assert repo.read("CLAUDE.md") == text.replace("five", "three", 1)
    assert not repo.check()["proposals"]


def test_a_correction_that_the_verifier_rejects_leaves_no_finding(repo, agent):
    start(repo)
    agent.answers(verifier=[{"*": {"verdict": "reject"}}])
    assert repo.json(*FIX)["reading"]["rejected"] == 1
    assert not repo.check()["findings"]


def test_a_quote_that_ends_in_a_number_goes_when_the_number_grows(repo):
    start(repo, notes=["The limit is 3."])
    change(repo, {"limits.py": "LIMIT = 3\n"})
    submit(
        repo,
        {
            "id": id_of(repo, "limit"),
            "verdict": "holds",
            "proof": {"path": "limits.py", "quote": "LIMIT = 3"},
        },
    )
    assert not packet(repo)["statements"]
    change(repo, {"limits.py": "LIMIT = 30\n"})
    assert len(packet(repo)["statements"]) == 1


def test_a_verdict_that_is_refused_twice_is_named_with_its_line_and_not_paid_for_again(repo, agent):
    start(repo)
    agent.answers({"five": {"verdict": "holds"}} | RULES)
    shown = repo.hygiene(*FIX).out
    assert "Not settled: CLAUDE.md:3, since `holds` needs a proof." in shown and "--all" not in shown
    repo.hygiene(*FIX)
    assert agent.roles == ["reader", "reader"]


def test_a_line_that_a_correction_gave_anothers_old_words_is_not_corrected_again(repo, agent):
    start(repo, notes=["Pay in cash.", "Pay by card."])
    agent.answers({"cash": wrong("Pay by card."), "card": wrong("Pay by phone.")}, RULES)
    for _ in range(2):
        repo.json(*FIX)
        assert repo.read("CLAUDE.md").endswith("- Pay by card.\n- Pay by phone.\n")
    assert not repo.check()["findings"]


def test_a_rejected_step_stays_rejected_when_another_step_changes(repo, agent):
    change(repo, {"pay.py": PAY, "CLAUDE.md": f"# Shop\n\n{STEPS}"})
    rulings = {"Sign": {"verdict": "reject"}, "*": {"verdict": "approve"}}
    agent.answers({"Sign": GONE, "Ship": wrong("Send.")} | RULES, verifier=[rulings])
    repo.json(*FIX)
    assert repo.read("CLAUDE.md").endswith(STEPS.replace("Ship", "Send"))
    assert not repo.check()["findings"]


def test_a_ledger_fact_cannot_become_two(repo):
    start(repo, "ledger")
    assert submit(repo, {"id": id_of(repo, "five")} | wrong(f"- {MENDED}\n- And so on."), code=1)["refused"]


def test_a_neighbours_correction_outlasts_one_that_goes_back(repo, agent):
    start(repo, notes=["Refunds are tried five times.", "Prices are in pounds."])
    first = {"five": wrong(MENDED), "pounds": wrong("Prices are low.")}
    second = {"pounds": wrong("Prices are in euros.")} | RULES
    approve = {"*": {"verdict": "approve"}}
    agent.answers(first, second, verifier=[{"pounds": {"verdict": "incomplete"}} | approve, approve])
    repo.json(*FIX)
    assert repo.read("CLAUDE.md").endswith(f"- {MENDED}\n- Prices are in euros.\n")


SECTION = "# Shop\n\n## Ledger\n\n- Five tries.\n- Be kind.\n\n## Style\n\nBe neat.\n"


@pytest.mark.parametrize("ruling", ["ask", "reject"])
def test_a_declined_removal_stays_declined_when_its_section_is_corrected(repo, agent, ruling):
    change(repo, {"pay.py": PAY, "CLAUDE.md": SECTION})
    verifier = [{"## Ledger": {"verdict": ruling}} | APPROVE, APPROVE]
    agent.answers({"## Ledger": GONE, "Five": wrong("Three tries.")} | RULES, verifier=verifier)
    for _ in range(3):
        repo.hygiene(*FIX)
        assert repo.read("CLAUDE.md") == SECTION.replace("Five", "Three")
    assert agent.roles == ["reader", "verifier", "verifier"]


@pytest.mark.parametrize(
    ("dead", "added"), [("## Style", "\n- Never push.\n"), ("- Pay", "  - Never push.\n")]
)
def test_a_removal_takes_nothing_that_was_written_after_it(repo, agent, dead, added):
    change(repo, {"pay.py": PAY, "CLAUDE.md": SECTION + "\n- Pay.\n"})
    agent.answers({dead: GONE} | RULES, RULES)
    repo.hygiene(*FIX, "--diff")
    repo.append("CLAUDE.md", added)
    assert not repo.json(*FIX)["diff"]
    assert any(dead in item["text"] for item in agent.tasks[-1]["statements"])


@pytest.mark.parametrize(
    ("verdicts", "tries"), [({"five": wrong("`a.py` tries three times.")}, "three"), ({}, "five")]
)
def test_a_verdict_and_a_certain_repair_of_one_line_both_count(repo, agent, verdicts, tries):
    code = "".join(f"job_{n} = {n}\n" for n in range(9))
    rot(repo, "`a.py` tries five times.", {"pay.py": PAY, "a.py": code}, {"a.py": None, "b.py": code})
    agent.answers(verdicts | RULES)
    repo.hygiene(*FIX)
    assert f"- `b.py` tries {tries} times.\n" in repo.read("CLAUDE.md")
    assert not repo.json(*FIX)["diff"] and agent.roles.count("reader") == 1


@pytest.mark.parametrize(
    ("before", "text", "cause"),
    [
        ("- Five tries:\n  - one is quick\n", "- Three tries:\n  - one is quick", "repeats"),
        ("- [pin] Five tries.\n", "- Three tries.", "must keep `[pin]`"),
    ],
)
def test_a_correction_neither_doubles_nor_drops_what_is_around_its_words(repo, before, text, cause):
    change(repo, {"pay.py": PAY, "CLAUDE.md": before})
    assert cause in submit(repo, {"id": id_of(repo, "Five")} | wrong(text), code=1)["refused"][0]["reason"]


def edited(*edits):
    return {"id": "ID", "verdict": "wrong", "edits": edits, "proof": [THREE]}


BOTH = edited(["5", "3"], ["3", "8"])
ANSWERS = [
    json.dumps([BOTH]),
    json.dumps([edited(["5", "3"]), edited(["3", "8"])]),
    json.dumps({"verdicts": [BOTH | {"verdict": "WRONG"}]}),
    json.dumps([BOTH | {"proof": [THREE | {"path": "project/pay.py"}]}]),
    json.dumps([{"id": "ID", "verdict": "rule", "edits": None}])
    + "\nOn second thoughts:\n"
    + json.dumps([BOTH]),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_answer_counts_in_the_forms_that_models_give(repo, agent, answer):
    start(repo, notes=["Retries: 5, workers: 3."])
    agent.answers({"@say": answer.replace("ID", id_of(repo, "Retries"))})
    assert not repo.json(*FIX)["refused"] and "Retries: 3, workers: 8." in repo.read("CLAUDE.md")
