"""Duplicates and conflicts among files that one agent loads."""

import pytest

from tests.helpers.support import codes, ops
from tests.layouts.native.helpers import FOLDER, INDEX, approve_all, topic

RULE = "- Run the database migrations before the integration tests start\n"


def write(repo, files):
    for path, text in files.items():
        repo.write(path, text)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "- Use pnpm\n- Never use pnpm\n"},
        {"CLAUDE.md": "- Nutze pnpm im Build.\n", ".claude/rules/a.md": "- Nutze pnpm nicht im Build.\n"},
        {"CLAUDE.md": "- Use pnpm\n", ".claude/rules/tools.md": "- Never use pnpm\n"},
        {"CLAUDE.md": "@docs/tools.md\n\n- Use pnpm\n", "docs/tools.md": "- Never use pnpm\n"},
        {"AGENTS.md": "- Use pnpm\n", "api/AGENTS.md": "- Never use pnpm\n"},
        {"CLAUDE.md": "- The API listens on port 8080\n", INDEX: "- The API listens on port 9090\n"},
    ],
)
def test_a_conflict_is_never_a_duplicate(repo, files):
    write(repo, files)
    result = repo.check()
    assert codes(result) == ["conflict"]
    assert [(p["op"], p["gate"]) for p in result["proposals"]] == [("resolve", "human")]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "- The CEO is Ana\n- The CTO is Ben\n"},
        {"CLAUDE.md": f"## Service A\n{RULE}\n## Service B\n{RULE}"},
        {"CLAUDE.md": f"## Service A\n{RULE}", ".claude/rules/b.md": f"## Service B\n{RULE}"},
        {"CLAUDE.md": f"For the API:\n{RULE}\nFor the worker:\n{RULE}"},
        {"CLAUDE.md": f"What happens:\n{RULE}\n```\nmake b\n```\n\nWhat happens:\n{RULE}"},
        {"CLAUDE.md": RULE + "- Use pnpm\n", "AGENTS.md": RULE + "- Never use pnpm\n"},
        {"api/AGENTS.md": RULE + "- Use pnpm\n", "web/AGENTS.md": RULE + "- Never use pnpm\n"},
        {
            "a/CLAUDE.md": "@AGENTS.md\n",
            "a/AGENTS.md": RULE,
            "b/CLAUDE.md": "@AGENTS.md\n",
            "b/AGENTS.md": RULE,
        },
        {".claude/agent-memory/a/MEMORY.md": RULE, ".claude/agent-memory/b/MEMORY.md": RULE},
        {"CLAUDE.md": "- Default port: 3000\n", "api/CLAUDE.md": "- Default port: 8000\n"},
        dict.fromkeys(
            ["CLAUDE.md", "api/CLAUDE.md"], "This file provides guidance to the agent working here.\n"
        ),
        dict.fromkeys(
            ["memory-bank/a.md", "memory-bank/b.md"], "Last updated: 2026-01-05\n\n- [Add notes here]\n-\n"
        ),
        {"memory-bank/a.md": "## Stack\n- React 18\n", "memory-bank/b.md": "## Upgraded\n- React 18\n"},
        {
            "CLAUDE.md": "- Read one setting: `app config get colour_mode`\n- Clear a setting: `app config unset colour_mode`\n"
        },
        {"CLAUDE.md": "- **Jobs** (`src/jobs/`)\n- **Job Templates** (`src/jobs/`)\n"},
        {"CLAUDE.md": "1. Select Add project.\n2. In the Add project window, select Private Project.\n"},
        {"CLAUDE.md": "- `format` = 5 → Engine 4\n- `format` = 4 → Engine 3\n"},
        {"CLAUDE.md": "- `GET /api/orders/{id}`\n- `DELETE /api/orders/{id}` (cancel)\n"},
    ],
)
def test_what_is_alike_by_right(repo, files):
    write(repo, files)
    assert not repo.check()["findings"]


@pytest.mark.parametrize(("file", "found"), [("MEMORY.md", ["similar"]), ("CLAUDE.md", [])])
def test_two_wordings_of_one_rule_are_similar_unless_a_person_chose_them(repo, file, found):
    repo.write(file, "- Always run the tests before committing\n- Run the tests before committing\n")
    assert codes(repo.check()) == found


@pytest.mark.parametrize("files", [("CLAUDE.md", ".claude/rules/a.md"), ("AGENTS.md", "SOUL.md")])
@pytest.mark.parametrize(
    "rules",
    [
        ("**本文**: 任意。「何を」ではなく「なぜ」を書く", "本文には「なぜ」を書く"),
        ("El token nunca en frontend, solo en `api`.", "El token maestro NUNCA en frontend, solo en `api`."),
    ],
)
def test_two_wordings_in_another_language_are_no_conflict(repo, files, rules):
    write(repo, {file: f"- {rule}\n" for file, rule in zip(files, rules, strict=True)})
    assert not repo.check()["findings"]


def test_two_ways_to_forbid_one_thing_are_no_conflict(repo):
    repo.write("CLAUDE.md", "- No unnecessary logging unless requested\n")
    repo.write(
        ".claude/rules/style.md", "1. Use tabs.\n2. Do not add unnecessary logging unless requested.\n"
    )
    assert not codes(repo.check())


def test_no_instruction_file_is_edited_unasked(repo):
    repo.write("CLAUDE.md", RULE * 2)
    assert ops(repo.json("run", "--apply"), "open") == ["dedupe"]
    assert repo.read("CLAUDE.md") == RULE * 2
    approve_all(repo)
    assert repo.read("CLAUDE.md") == RULE


@pytest.mark.parametrize(
    ("keeper", "copier", "more"),
    [
        ("CLAUDE.md", "api/CLAUDE.md", {}),
        ("api/AGENTS.md", "api/v2/AGENTS.md", {}),
        ("CLAUDE.md", "CLAUDE.local.md", {}),
        ("AGENTS.md", "CLAUDE.md", {"CLAUDE.md": "@AGENTS.md\n\n"}),
        ("CLAUDE.md", f"{FOLDER}/db.md", {INDEX: "- [DB](db.md)\n", f"{FOLDER}/db.md": topic("db")}),
    ],
)
def test_the_copy_that_stays_is_the_one_that_every_reader_gets(repo, keeper, copier, more):
    write(repo, {keeper: RULE, **more, copier: more.get(copier, "") + RULE})
    assert codes(repo.check()) == ["duplicate"]
    approve_all(repo)
    assert RULE in repo.read(keeper) and RULE not in repo.read(copier)


def test_no_copy_is_dropped_where_another_agent_would_lose_it(repo):
    write(repo, {"CLAUDE.md": RULE, "api/CLAUDE.md": "@AGENTS.md\n", "api/AGENTS.md": RULE})
    result = repo.check()
    assert (codes(result), result["proposals"]) == (["duplicate"], [])


def test_a_nested_file_may_give_its_folder_another_value(repo):
    repo.write("AGENTS.md", "## Testing\n\n- Run tests with pytest\n")
    repo.write("web/AGENTS.md", "## Testing\n\n- Run tests with vitest\n")
    assert repo.check()["findings"] == []


def test_copies_of_a_skill_are_a_finding_once_they_drift(repo):
    steps = "".join(
        f"- Step {word} of the release needs its own tag and its own note.\n" for word in "abcdefgh"
    )
    for folder in (".claude", ".agents"):
        repo.write(f"{folder}/skills/release/SKILL.md", f"# Release\n\n{steps}")
    repo.commit()
    assert repo.check()["findings"] == []
    repo.append(".agents/skills/release/SKILL.md", "- Sign the tag with the team's key.\n")
    (finding,) = repo.check()["findings"]
    assert finding["code"] == "duplicate" and "Sign the tag" in finding["message"]


def test_a_skill_that_was_adapted_from_the_start_has_not_drifted(repo):
    steps = "".join(
        f"- Step {word} of the release needs its own tag and its own note.\n" for word in "abcdefgh"
    )
    for folder in (".claude", ".agents"):
        repo.write(
            f"{folder}/skills/release/SKILL.md", f"# Release\n\n{steps}- Hand it to the helper of {folder}.\n"
        )
    repo.commit()
    assert repo.check()["findings"] == []


@pytest.mark.parametrize(("repeated", "found"), [(1, []), (12, ["duplicate"])])
def test_a_reminder_in_a_long_file_is_no_finding(repo, repeated, found):
    rules = [f"- Tag crate {n} of the harvest with its own colour.\n" for n in range(100, 130)]
    own = "".join(f"- Call `weigh_{n}()` for scale {n}.\n" for n in range(30))
    repo.write("CLAUDE.md", "".join(rules[:12]))
    repo.write(".claude/rules/scales.md", own + "".join(rules[:repeated]))
    assert [code for code in codes(repo.check()) if code == "duplicate"] == found


def test_sections_with_one_title_each_keep_their_own_fields(repo):
    form = "## Previous task\n\n- **Plan folder:** `plans/{}/`\n- **Status:** planned, and waiting for the backend\n\n"
    repo.write(".claude/memory/MEMORY.md", "- [Tasks](tasks.md)\n")
    repo.write(".claude/memory/tasks.md", "".join(map(form.format, ("docker", "mysql", "bugs"))))
    result = repo.check()
    assert (result["findings"], result["proposals"]) == ([], [])


def test_a_likeness_in_serenas_notes_is_a_question(repo):
    notes = ["Always run the tests before committing", "Run the tests before committing"]
    repo.write(".serena/memories/modules.md", "## Modules\n" + "".join(f"- {note}\n" for note in notes))
    result = repo.check()
    assert (result["findings"], result["doubts"]) == ([], 1)


@pytest.mark.parametrize(("between", "found"), [("", ["conflict"]), ("\n2. The cart\n", [])])
def test_two_lists_of_fields_tell_of_two_things(repo, between, found):
    repo.write("CLAUDE.md", f"# Screens\n\n1. The list\n- port: 8080\n{between}- port: 9090\n")
    assert codes(repo.check()) == found
