import pytest

from tests.claims.helpers import change
from tests.helpers.support import TOKEN, Repo, codes, later
from tests.reader.helpers import LAYOUTS, PAY, RULE, holds, id_of, packet, start, submit


def read_all(repo):
    rest = [id_of(repo, "five times"), id_of(repo, RULE)]
    return submit(repo, holds(repo), {"id": rest, "verdict": "rule"})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_was_read_is_asked_again_only_when_its_quote_goes(repo, layout, tmp_path):
    start(repo, layout)
    before = repo.files()
    assert len(packet(repo)["statements"]) == 3 and repo.files() == before
    assert read_all(repo)["accepted"] == 3
    change(repo, {"pay.py": "# Payments\n" + PAY})
    clone = Repo.clone(repo.root, tmp_path / "clone")
    assert (packet(clone)["statements"], packet(clone)["remaining"]) == ([], 0)
    change(clone, {"pay.py": PAY.replace("EUR", "USD")})
    (asked,) = packet(clone)["statements"]
    assert "euros" in asked["text"] and "proof has gone" in asked["facts"][0]


def test_a_lost_quote_is_told_to_its_author_and_fails_nothing(repo):
    start(repo)
    read_all(repo)
    repo.commit()
    change(repo, {"pay.py": PAY.replace("EUR", "USD")})
    result = repo.json("check", "--since", "HEAD~", "--strict")
    assert codes(result) == [] and any("Prices are in euros" in line for line in result["notices"])
    assert "euros" not in str(repo.json("check", "--since", "HEAD")["notices"])


def test_a_review_asks_again_for_all_but_rules(repo):
    start(repo)
    submit(
        repo,
        holds(repo),
        {"id": id_of(repo, RULE), "verdict": "rule"},
        {"id": id_of(repo, "five"), "verdict": "unknown"},
    )
    assert not packet(repo)["statements"]
    assert [item["line"] for item in packet(repo, now=later(days=91))["statements"]] == [3, 4]


def test_every_view_says_how_much_was_read(repo):
    start(repo)
    unread = repo.check()["score"]["after"]
    read_all(repo)
    assert repo.check()["score"]["after"] == unread + 5
    for command in ("check", "status", "report", "checkpoint"):
        audit = repo.json(command, code=None)["audit"]
        assert (audit["confirmed"], audit["rules"], audit["unread"]) == (1, 2, 0), command
    assert "1/3 confirmed" in repo.hygiene("status", "--brief").out


def test_the_checkpoint_says_holds_only_of_what_a_reader_confirmed(repo):
    start(repo, "tiers")
    submit(repo, holds(repo))
    claims = repo.json("checkpoint", code=None)["claims"]
    assert [claim["claim"] for claim in claims if claim["standing"] == "holds"] == ["Prices are in euros."]


def test_rows_are_statements_and_come_with_their_facts(repo):
    table = "| file | job |\n|---|---|\n| `pay.py` | money |\n\n```sh\nmake test\n```\n"
    change(
        repo,
        {"CLAUDE.md": table, "pay.py": '"""Refunds and vouchers."""\n', "Makefile": "test:\n\tpytest -x\n"},
    )
    row, command = packet(repo)["statements"]
    assert (row["line"], row["facts"]) == (3, ["pay.py: Refunds and vouchers."])
    assert (command["line"], command["end_line"]) == (5, 7) and "pytest -x" in command["facts"][0]


def test_a_small_packet_takes_start_up_files_first_and_masks_secrets(repo):
    notes = "".join(f"- Topic note number {n} is here.\n" for n in range(200))
    change(repo, {".serena/memories/a.md": notes, "CLAUDE.md": f"- The key is {TOKEN}\n"})
    shown = repo.hygiene("audit", "--tokens", 500).out
    assert "The key is" in shown and TOKEN not in shown and len(shown) < 2000
    small = packet(repo, "--tokens", 500)
    assert len(small["statements"]) + small["remaining"] == 201 > small["remaining"] > 0


def test_proofs_of_private_files_stay_private(repo):
    repo.write(".gitignore", "CLAUDE.local.md\n")
    start(repo, "CLAUDE.local.md")
    row = {
        "id": id_of(repo, "five"),
        "verdict": "wrong",
        "text": "Zanzibar does it.",
        "proof": {"absent": "retry.py"},
    }
    submit(repo, holds(repo), row)
    repo.git("add", "-A")
    staged = repo.git("diff", "--cached")
    assert not any(word in staged for word in ("Zanzibar", "EUR", "retry.py", "five times"))
    assert len(packet(repo, "--private")["statements"]) == 1
    assert not packet(repo)["statements"] and "--private" in packet(repo)["notices"][0]


def test_a_confirmed_statement_is_asked_about_once_more_when_another_part_of_it_goes(repo):
    change(repo, {"rates.py": "RATE = 2\n"}, when="2026-12-01T09:00:00Z")
    start(repo, notes=["Prices are in euros, and `rates.py` converts them."])
    submit(repo, holds(repo))
    assert not packet(repo)["statements"]
    change(repo, {"rates.py": None})
    (asked,) = packet(repo)["statements"]
    assert asked["facts"][0].startswith("STALE: rates.py")
    submit(repo, holds(repo))
    assert not packet(repo)["statements"]


def test_a_small_packet_takes_a_suspects_section_and_then_those_that_name_most(repo):
    rules = "".join(f"- Be kind to reviewer number {n}, whatever they may say of it.\n" for n in range(40))
    text = f"## Manners\n\n{rules}\n## Prices\n\n- See `pay.py`.\n\n## Rates\n\n- They are daily.\n- See `rates.py`.\n"
    change(repo, {"CLAUDE.md": text, "pay.py": PAY, "rates.py": "RATE = 2\n"}, when="2026-12-01T09:00:00Z")
    change(repo, {"rates.py": None, "CLAUDE.md": text.replace("See `rates.py`.", "See `rates.py` for them.")})
    small = packet(repo, "--tokens", 700)
    texts = [item["text"] for item in small["statements"]]
    assert {"## Rates", "- They are daily.", "- See `pay.py`."} <= set(texts) and small["remaining"] > 30


@pytest.mark.parametrize(
    ("after", "path", "fact"),
    [
        ({"docs/plan.md": None, ".gitignore": "docs/\n"}, "docs/plan.md", "is in no clone since it left git"),
        ({"src/b.py": "B = 1\n"}, "src/plan.md", "does not exist; there is docs/plan.md"),
    ],
)
def test_a_path_that_is_ignored_now_or_never_existed_is_a_question(repo, after, path, fact):
    files = {"CLAUDE.md": f"- The design is in `{path}`.\n", "docs/plan.md": "# Plan\n", "src/a.py": PAY}
    change(repo, files, when="2026-12-01T09:00:00Z")
    change(repo, after)
    result = repo.check()
    assert (codes(result), result["doubts"]) == ([], 1)
    assert packet(repo)["statements"][0]["facts"][0].startswith(f"DOUBT: {path} {fact}")


def test_a_line_that_repeats_a_corrected_name_is_read_next(repo):
    others = [f"See `pay.py` and `CURRENCY`, part {n}." for n in range(60)]
    start(repo, notes=["Call `give_back` five times.", *others, "Support calls `give_back` too."])
    assert "Support" not in str(packet(repo, "--tokens", 600))
    submit(
        repo,
        {
            "id": id_of(repo, "five"),
            "verdict": "wrong",
            "text": "Call `refund`.",
            "proof": {"exists": "pay.py"},
        },
    )
    assert "Support" in str(packet(repo, "--tokens", 600))
