"""Instructions that do not reach the agent that they were written for."""

import pytest

from tests.claims.helpers import change
from tests.helpers.support import codes
from tests.layouts.native.helpers import budget, notes

RULE = "- Name every constraint.\n"
BLOCK = "<!-- BEGIN:tally -->\n- Open a tally before you begin a job.\n<!-- END:tally -->\n\n"
# The files, the code, and some words of the message.
FAULTS = {
    "letter case": ({"claude.md": RULE, "site/agents.md": RULE}, "never-loaded", "CLAUDE.md"),
    "another agent's key": (
        {".claude/rules/sql.md": f'---\napplyTo: "db/*.sql"\n---\n{RULE}'},
        "never-loaded",
        "`paths`",
    ),
    "open fence": ({"CLAUDE.md": f"```sh\nmake\n\n## Rules\n\n{RULE}"}, "never-loaded", "never closed"),
    "space in an import": (
        {"CLAUDE.md": "@My Notes/a.md\n", "My Notes/a.md": RULE},
        "dead-link",
        "backslash",
    ),
    "stop after an import": ({"GEMINI.md": "See @docs/a.md.\n", "docs/a.md": RULE}, "dead-link", "space"),
    "import in bold": (
        {"GEMINI.md": "See **@docs/a.md** first\n", "docs/a.md": RULE},
        "dead-link",
        "space before",
    ),
    "import of a number": ({"GEMINI.md": "@01.md\n", "01.md": RULE}, "dead-link", "before a digit"),
    "invisible character": ({"memories/MEMORY.md": "Ship on\u200b Mondays.\n"}, "never-loaded", "U+200B"),
    "block twice": ({"CLAUDE.md": BLOCK * 2}, "duplicate", "lines 1, 5"),
    "limit that may grow": ({".hermes.md": notes(300, width=80)}, "load-limit", "small model"),
}


@pytest.mark.parametrize(("files", "code", "words"), FAULTS.values(), ids=FAULTS)
def test_each_fault_is_one_warning_with_its_remedy(repo, files, code, words):
    change(repo, files)
    result = repo.check()
    (finding,) = result["findings"]
    assert (finding["code"], finding["severity"]) == (code, "warning") and words in finding["message"]
    assert not result["proposals"]


def test_a_link_that_dangles(repo):
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    change(repo, {"CLAUDE.md": RULE})
    assert not codes(repo.check())
    change(repo, {"CLAUDE.md": None, ".claude/CLAUDE.md": RULE})
    assert [(f["code"], f["file"]) for f in repo.check()["findings"]] == [("never-loaded", "AGENTS.md")]


def test_a_scope_counts_as_empty_only_if_it_once_matched(repo):
    rules = {
        f".claude/rules/{kind}.md": f"---\npaths: db/*.{kind}\n---\n- Indent {kind}.\n"
        for kind in ("sql", "rb")
    }
    change(repo, rules | {"db/a.sql": "a"})
    change(repo, {"db/a.sql": None})
    assert [(f["code"], f["file"]) for f in repo.check()["findings"]] == [
        ("never-loaded", ".claude/rules/sql.md")
    ]


def test_copilot_pays_for_other_agents_files_only_where_it_is_used(repo):
    change(repo, {"AGENTS.md": notes(50)})
    assert "startup_tokens:copilot" not in budget(repo)
    change(repo, {".github/copilot-instructions.md": RULE})
    assert budget(repo)["startup_tokens:copilot"][0] > budget(repo)["startup_tokens:codex"][0]


def test_serenas_global_memories_lie_elsewhere(repo):
    change(repo, {".serena/memories/core.md": "- Follow `mem:global/style` and `mem:naming`.\n"})
    assert [place["text"] for f in repo.check()["findings"] for place in f["places"]] == ["naming"]


@pytest.mark.parametrize("line", ["Sign each entry.", "This file guides {}."])
def test_twins_that_differ_only_in_whom_they_address_have_not_drifted(repo, line):
    change(repo, {f"{name}.md": f"{notes(8)}\n{line.format(name)}\n" for name in ("CLAUDE", "GEMINI")})
    assert repo.check()["findings"] == []


def test_gemini_loads_the_file_in_a_folder_that_its_settings_name(repo):
    change(repo, {".gemini/GEMINI.md": notes(3)})
    assert [finding["code"] for finding in repo.check()["findings"]] == ["never-loaded"]
    change(repo, {".gemini/settings.json": '{"context": {"fileName": ".gemini/GEMINI.md"}}'})
    assert repo.check()["findings"] == []


def test_twins_with_words_of_their_own_are_not_told_to_import_each_other(repo):
    own = {"CLAUDE.md": "Sign each entry as the writer.", "GEMINI.md": "Sign each entry as the reviewer."}
    change(repo, {path: f"{notes(8)}\n{line}\n" for path, line in own.items()})
    (finding,) = repo.check()["findings"]
    assert "a file of its own" in finding["message"]


def test_a_link_to_skills_that_dangles_is_a_finding(repo):
    change(repo, {"CLAUDE.md": RULE, ".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to("../.agents/skills")
    assert [(f["code"], f["file"]) for f in repo.check()["findings"]] == [("never-loaded", ".claude/skills")]


def test_a_windsurf_rule_whose_scope_has_emptied_is_a_finding(repo):
    change(
        repo, {".windsurf/rules/a.md": f"---\ntrigger: glob\nglobs: old/*.py\n---\n{RULE}", "old/a.py": "a"}
    )
    change(repo, {"old/a.py": None})
    assert codes(repo.check()) == ["never-loaded"]


@pytest.mark.parametrize(
    ("page", "found"), [(".claude/rules/style.md", []), ("docs/style.md", ["dead-link"])]
)
def test_a_dead_import_of_what_loads_anyway_loses_nothing(repo, page, found):
    repo.write(".claude/CLAUDE.md", f"@{page}\n")
    repo.write(page, "- Use tabs.\n")
    assert [finding["code"] for finding in repo.check()["findings"]] == found
