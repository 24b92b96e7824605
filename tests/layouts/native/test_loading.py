"""Who loads what, and that no approved edit takes a statement from an agent or tears the file."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers.support import Repo, codes, ops
from tests.layouts.native.helpers import approve_all, budget, findings, notes

RULE = "- Always run the linter before you push a branch.\n"
SECTION = "## Testing\n\nRun the suite with care, and read what it prints.\n\n```sh\npytest -x\n```\n\n"


def start_up(repo):
    return {name.partition(":")[2]: size for name, (size, _) in budget(repo).items() if "startup" in name}


def test_start_up_tokens_count_imports_and_not_what_is_scoped(repo):
    repo.write("CLAUDE.md", "@AGENTS.md\n" + "x" * 388 + "\n")
    repo.write("AGENTS.md", "y" * 799 + "\n")
    repo.write(".claude/rules/api.md", "---\npaths: [api/**]\n---\n" + "z" * 4000)
    repo.write(".cursor/rules/a.mdc", "---\nalwaysApply: false\nglobs: *.ts, *.tsx\n---\nScoped.\n")
    assert start_up(repo) == {"claude": 300, "codex": 200}
    assert codes(repo.check()) == []
    repo.write("memory-budget.md", "- max_startup_tokens: 250\n")
    assert "startup_tokens:claude" in findings(repo, "over-budget")[0]["message"]


@pytest.mark.parametrize("path", [".cursor/rules/a.md", ".github/instructions/a.md", ".gemini/GEMINI.md"])
def test_a_file_that_its_agent_never_gets_is_named(repo, path):
    repo.write(path, RULE)
    assert [finding["file"] for finding in findings(repo, "never-loaded")] == [path]


def test_a_section_pasted_twice_goes_as_one(repo):
    repo.write("CLAUDE.md", f"# Shop\n\n{SECTION}## Style\n\n{RULE}\n{SECTION}")
    assert ops(approve_all(repo), "applied") == ["dedupe"]
    assert repo.read("CLAUDE.md").strip() == f"# Shop\n\n{SECTION}## Style\n\n{RULE}".strip()


def test_twins_are_one_finding_that_shows_the_drift(repo):
    repo.write("AGENTS.md", notes(8))
    repo.write("CLAUDE.md", notes(8) + RULE)
    (finding,) = repo.check()["findings"]
    assert [(place["file"], place["line"]) for place in finding["places"]] == [("CLAUDE.md", 9)]
    assert repo.check()["proposals"] == []


@pytest.mark.parametrize(
    "text",
    [
        "## Always do\n\n- Never commit to main\n\n## Never do\n\n- Commit to main\n",
        "- Plugins may depend on the core\n- The core must never depend on plugins\n",
        "- Missing requirement warning\n- Missing design warning\n",
    ],
)
def test_statements_that_agree_are_no_finding(repo, text):
    repo.write("CLAUDE.md", text)
    assert codes(repo.check()) == []


# Written out here, so that the oracle shares nothing with the product's table.
VIEWS = {
    "claude": ["CLAUDE.md", ".claude/rules/all.md"],
    "claude in api": ["CLAUDE.md", ".claude/rules/all.md", "api/CLAUDE.md"],
    "codex": ["AGENTS.md"],
    "codex in api": ["AGENTS.md", "api/AGENTS.md"],
    "serena a": [".serena/memories/a.md"],
    "serena b": [".serena/memories/b.md"],
}
FILES = sorted({path for paths in VIEWS.values() for path in paths})
SAYINGS = [
    "Always run the linter before you push",
    "Money is stored as whole cents here",
    "Invoices go out on Fridays",
]
SHAPES = [
    "- {0}",
    "{0}.",
    "## Habits\n\n- {0}",
    "<rules>\n\n- {0}\n\n</rules>",
    "1. Open the shop\n2. {0}\n3. Close the shop",
    "<!-- BEGIN tool -->\n- {0}\n<!-- END tool -->",
    "| rule |\n|---|\n| {0} |",
    "```\n{0}\n```",
]
documents = st.lists(
    st.builds(str.format, st.sampled_from(SHAPES), st.sampled_from(SAYINGS)), min_size=1, max_size=4
)


def views(repo):
    return {
        name: {s for s in SAYINGS for path in paths if s in repo.read(path)} for name, paths in VIEWS.items()
    }


@settings(max_examples=20)
@given(texts=st.fixed_dictionaries(dict.fromkeys(FILES, documents)))
def test_approving_everything_keeps_each_agents_statements_and_all_structure(tmp_path_factory, texts):
    repo = Repo.create(tmp_path_factory.mktemp("folds"))
    for path, blocks in texts.items():
        repo.write(path, "\n\n".join(blocks) + "\n")
    before = views(repo)
    if any(not proposal["needs"] for proposal in repo.check()["proposals"]):
        approve_all(repo)
    assert views(repo) == before
    for path, blocks in texts.items():
        text = repo.read(path)
        assert all(block in text for block in blocks if "BEGIN" in block)
        assert text.count("<rules>") == text.count("</rules>") and text.count("```") % 2 == 0
        assert text.count("1. Open") == text.count("\n2. ") == text.count("3. Close")
        assert not re.search(r"## Habits\s*(?:## |\Z)", text)


@pytest.mark.parametrize(("second", "found"), [("when_reviewing", False), ("always", True)])
def test_tags_part_lists_as_headings_do(repo, second, found):
    rule = "- Keep the public API backwards compatible.\n"
    repo.write(
        "CLAUDE.md",
        f"# Guide\n\n<always>\n{rule}- Test it.\n</always>\n\n<{second}>\n{rule}- Say why.\n</{second}>\n",
    )
    assert any(finding["code"] == "duplicate" for finding in repo.check()["findings"]) == found


def test_a_spill_keeps_a_definition_with_its_link(repo):
    repo.write("memory-hygiene.yaml", "limits: {codex_chain_bytes: 1000}\n")
    rows = "".join(f"- Step {number} shipped to users\n" for number in range(20))
    sections = f"## Examples\n\n{rows}\n## Changelog\n\n{rows.upper()}"
    repo.write("AGENTS.md", f"# Guide\n\nRead [it][design].\n\n{sections}\n[design]: README.md\n")
    repo.hygiene("approve", repo.proposal("spill")["id"], "--by", "ben")
    assert "[design]: README.md" in repo.read("AGENTS.md")
    assert "STEP 19" in repo.read("AGENTS-more.md")
    repo.append("AGENTS-more.md", "\nNever deploy on Fridays.\n")
    assert "AGENTS-more.md" in repo.hygiene("undo").out
