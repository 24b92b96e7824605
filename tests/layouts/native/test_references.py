"""Subagents, commands, a skill's pages and the documents that a start-up file sends its agent to."""

import json

import pytest

from tests.claims.helpers import change, rot, stale, words
from tests.helpers.support import codes

GONE = {"src/pay.py": "def load_cart(): 1\n", "src/main.py": "a"}, {"src/pay.py": None}
SKILL = {".claude/skills/tune/SKILL.md": "---\nname: tune\ndescription: Tune.\n---\nTune it.\n"}


@pytest.mark.parametrize(
    "file",
    [
        "AGENT.md",
        ".claude/agents/helper.md",
        ".claude/commands/git/ship.md",
        ".github/prompts/ship.prompt.md",
        ".claude/skills/tune/references/map.md",
        ".clinerules/backend/parser.md",
    ],
)
def test_all_that_an_agent_is_told_is_checked(repo, file):
    rot(repo, "Edit `src/pay.py`.", GONE[0] | SKILL, GONE[1], file)
    assert [finding["file"] for finding in stale(repo.check())] == [file]


def test_a_document_is_read_only_one_hop_from_an_order_to_read_it(repo):
    note = "# A\n\nEdit `src/pay.py`, call `load_cart()`, and see docs/far.md.\n"
    pages = dict.fromkeys(["docs/style.md", "docs/far.md", "docs/plans/next.md", "docs/named.md"], note)
    start = "# Notes\n\n- Read docs/style.md and docs/plans/next.md first.\n- Ana owns docs/named.md.\n"
    rot(repo, start, GONE[0] | pages, GONE[1])
    assert [(f["file"], len(f["places"])) for f in stale(repo.check())] == [("docs/style.md", 1)]


def test_a_skill_from_elsewhere_is_left_alone(repo):
    lock = {"skills-lock.json": json.dumps({"skills": {"tune": {"source": "tune/kit"}}})}
    rot(repo, "Edit `src/pay.py`.", GONE[0] | lock, GONE[1], ".claude/skills/tune/SKILL.md")
    assert not repo.check()["findings"]


@pytest.mark.parametrize(("more", "found"), [("", []), (" It is in `src/main.py`.", ["load_cart"])])
def test_a_skills_names_are_ours_only_if_it_cites_our_files(repo, more, found):
    rot(repo, f"Call `load_cart()`.{more}", *GONE, ".claude/skills/tune/SKILL.md")
    assert words(repo) == found


def test_a_prompt_has_no_age_and_no_likeness_but_may_hold_a_secret(repo):
    lines = "- Do not deploy until 2026-11-30\n" * 2 + "- password: " + "q8Zr2LmX0v" * 2 + "\n"
    change(repo, {".claude/commands/ship.md": lines})
    assert codes(repo.check()) == ["secret"]


def test_a_badge_in_a_document_is_no_secret(repo):
    badge = "![a](https://example.com/badge.svg?token=" + "q8Zr2LmX0v" + ")\n"
    change(repo, {"CLAUDE.md": "- Read README.md first.\n", "README.md": badge})
    result = repo.check()
    assert "documents" in result["layouts"] and not result["findings"]


def test_a_damaged_file_is_named_and_the_others_are_checked(repo):
    rot(repo, "Edit `src/pay.py`.", GONE[0] | {"AGENTS.md": b"# A\n\x1c\0\0 b\n"}, GONE[1])
    assert words(repo) == ["src/pay.py"]
    assert "AGENTS.md" in " ".join(repo.check()["unchecked"])


def test_a_huge_page_stops_no_other_check(repo):
    rot(
        repo,
        "Edit `src/pay.py`.",
        GONE[0] | SKILL | {".claude/skills/tune/api.md": "word\n" * 450_000},
        GONE[1],
    )
    result = repo.check()
    assert len(stale(result)) == 1 and "2 MiB" in " ".join(result["unchecked"])
