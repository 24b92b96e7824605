"""Edits do not harm each other, or the memory."""

import pytest

from hygiene.layouts.base import Memory
from tests.helpers.support import STATE, fact, ops, state_text
from tests.layouts.native.helpers import approve_all
from tests.reader.helpers import id_of, submit

RULE = "Never run the migration against production without a backup."


@pytest.fixture
def bank(repo):
    repo.write("memory-bank/progress.md", f"# Progress\n\n## 2026-10-01\n\n- Planned the move.\n- {RULE}\n")
    repo.write("memory-bank/systemPatterns.md", f"# Patterns\n\n- {RULE}\n- Queues are per tenant.\n")
    repo.commit()
    return repo


def test_a_standing_note_is_not_folded_into_a_log_that_ages_out(bank):
    assert ops(approve_all(bank), "applied") == ["compact"]
    assert RULE in bank.read("memory-bank/systemPatterns.md")


def test_the_plan_keeps_the_last_copy_even_if_a_rule_offers_that_fold(bank, monkeypatch):
    monkeypatch.setattr(Memory, "stands_in_for", lambda *_: True)
    ids, before = [bank.proposal(op)["id"] for op in ("dedupe", "compact")], bank.files()
    assert "with the others" in bank.hygiene("approve", *ids, "--by", "ana", code=1).err
    assert bank.files() == before


def test_a_fold_and_the_removal_of_what_it_keeps_leave_one_copy(repo):
    file = "CLAUDE.md"
    repo.write(file, f"- {RULE[:-1]}\n- {RULE}\n- Times are in UTC.\n")
    repo.commit()
    repo.hygiene("approve", repo.proposal("dedupe")["id"], "--by", "ana", "--later")
    submit(repo, {"id": id_of(repo, RULE), "verdict": "obsolete", "proof": {"absent": "migrate.py"}})
    repo.hygiene("approve", repo.proposal("revoke")["id"], "--by", "ana", "--later")
    assert len(ops(repo.json("run", "--apply"), "applied")) == 1
    assert repo.read(file).count(RULE[:-1]) == 1


@pytest.mark.parametrize("change", ["value", "path"])
def test_what_is_proved_false_is_not_offered_for_refresh(repo, change):
    repo.write("pay.py", "MAX_RETRIES = 3\n")
    repo.write("src/old.py", "x = 1\n")
    text = "`MAX_RETRIES` is 3, and the helpers are in `src/old.py`"
    repo.write(STATE, state_text(durable=fact("retries", text, as_of="2026-06-01")))
    repo.commit()
    assert ops(repo.check(), "open") == ["refresh"]
    repo.write("pay.py", "MAX_RETRIES = 5\n") if change == "value" else repo.git("rm", "-q", "src/old.py")
    repo.commit(when="2026-07-01T12:00:00Z")
    assert repo.check()["findings"] and "refresh" not in ops(repo.check(), "open")


@pytest.mark.parametrize(
    ("root", "nested"),
    [
        (f"- See `api/AGENTS.md` for more.\n- {RULE}\n", RULE),
        (f"- {RULE}\n", RULE.replace("a backup", "a fresh backup")),
    ],
)
def test_no_fold_takes_a_rule_from_the_file_that_owns_it(repo, root, nested):
    repo.write("AGENTS.md", root)
    repo.write("api/AGENTS.md", f"- {nested}\n- Queues are per tenant.\n")
    assert not repo.check()["proposals"]


@pytest.mark.parametrize(
    ("file", "written", "loads"),
    [
        ("GEMINI.md", "See @docs/rules.md for more", True),
        ("GEMINI.md", "<!-- @docs/rules.md -->", True),
        *(
            ("GEMINI.md", text, False)
            for text in ("See @docs/rules.md, too", "**@docs/rules.md**", "@docs/rules.md#db")
        ),
        ("CLAUDE.md", "See **@docs/rules.md**, too", True),
        *(
            ("CLAUDE.md", text, False)
            for text in ("(@docs/rules.md)", "`a\n@docs/rules.md`", "```\n@docs/rules.md")
        ),
    ],
)
def test_a_fold_counts_only_on_an_import_that_the_agent_loads(repo, file, written, loads):
    repo.write(file, f"@docs/team.md\n\n{written}\n")
    for name in ("rules", "team"):
        repo.write(f"docs/{name}.md", f"- {RULE}\n- The {name} page has {len(name)} editors.\n")
    assert ("dedupe" in ops(repo.check(), "open")) == loads
    if loads:
        approve_all(repo)
        assert (repo.read("docs/rules.md") + repo.read("docs/team.md")).count(RULE) == 1


MIGRATIONS = "- Never run migrations against the production database.\n"


@pytest.mark.parametrize(
    "title, is_folded", [("Database", True), ("Deprecated rules", False), ("When working on billing", False)]
)
def test_no_rule_is_folded_into_a_copy_that_its_heading_limits(repo, title, is_folded):
    repo.write("CLAUDE.md", f"# Rules\n\n## {title}\n\n{MIGRATIONS}- Use tabs here.\n")
    repo.write(".claude/rules/db.md", f"# Rules\n\n{MIGRATIONS}- Name every index.\n")
    repo.commit()
    assert any(p["op"] == "dedupe" for p in repo.check()["proposals"]) == is_folded


@pytest.mark.parametrize("ignored", ["CLAUDE.local.md", "nothing"])
def test_no_fold_counts_on_an_import_that_only_this_machine_has(repo, ignored):
    between = "CLAUDE.local.md" if ignored != "nothing" else "docs/more.md"
    repo.write("AGENTS.md", f"# Rules\n\n{MIGRATIONS}- Use tabs here.\n")
    repo.write("CLAUDE.md", f"@{between}\n\n# Rules\n\n{MIGRATIONS}- Name every index.\n")
    repo.write(between, "@" + "../" * between.count("/") + "AGENTS.md\n")
    repo.write(".gitignore", ignored)
    repo.commit()
    assert any(p["op"] == "dedupe" for p in repo.check()["proposals"]) == (ignored == "nothing")
