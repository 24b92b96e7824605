import re

import pytest

from hygiene.config.agents import SKILL_FOLDERS, SKILLS
from tests.helpers.support import STATE, Repo, codes
from tests.schedule.helpers import POLICY, RUN_LOG, start_ledger

ATTRIBUTES = ".gitattributes"
TIERED = {ATTRIBUTES, POLICY, STATE, RUN_LOG, "memory-budget.md", "memory-constraints.md"}


def skills(tool):
    return {f"{SKILL_FOLDERS[tool]}/{skill}/SKILL.md" for skill in SKILLS}


@pytest.mark.parametrize("tool", SKILL_FOLDERS)
def test_a_new_project_gets_the_tiers_and_that_agents_skills(repo, tool):
    assert set(
        repo.json("init", "--pattern", "memory-hygiene-loop", "--tool", tool)["created"]
    ) == TIERED | skills(tool)
    assert codes(repo.check()) == []


def test_nothing_is_overwritten(repo):
    repo.hygiene("init", "--tool", "claude")
    for path in TIERED | skills("claude"):
        repo.append(path, "\n# mine\n")
    before = repo.files()
    assert repo.json("init", "--policy", "verified")["created"] == []
    assert repo.files() == before


@pytest.mark.parametrize(
    ("path", "tool"),
    [
        ("CLAUDE.md", "claude"),
        ("AGENTS.md", "codex"),
        ("memory-bank/progress.md", None),
        ("memories/USER.md", None),
    ],
)
def test_an_agents_own_memory_gets_no_tiers(repo, path, tool):
    repo.write(path, "- Use pnpm\n")
    # Claude Code reads a lone AGENTS.md too.
    more = skills("claude") if path == "AGENTS.md" else set()
    assert set(repo.json("init")["created"]) == {POLICY, ATTRIBUTES} | {
        path for path in more | (skills(tool) if tool else set()) if "memory-write" not in path
    }


def test_a_ledger_gets_no_tiers(repo):
    assert set(start_ledger(repo).json("init", "--tool", "cursor")["created"]) == {
        ATTRIBUTES,
        *skills("cursor"),
    }


def test_it_says_when_the_tiers_displace_a_memory_file(repo):
    repo.write("MEMORY.md", "- Likes tea\n")
    repo.write("SOUL.md", "- Be brief\n")
    assert "MEMORY.md counts as a policy page" in repo.hygiene("init", "--tiered").out


def test_nothing_is_written_through_a_link_that_leads_out(repo, tmp_path):
    (outside := tmp_path / "dotfiles").mkdir()
    (repo.root / ".grok").symlink_to(outside)
    assert set(repo.json("init", "--tool", "grok")["skipped"]) == skills("grok")
    assert list(outside.iterdir()) == []


def test_claudes_auto_memory_is_found_and_kept_out_of_git(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    assert "no such folder" in repo.hygiene("init", "--claude-memory", code=2).err
    name = re.sub("[^A-Za-z0-9]", "-", str(repo.root))
    Repo(tmp_path).write(f"claude/projects/{name}/memory/MEMORY.md", "- [Quince](quince.md)\n")
    assert STATE not in repo.json("init", "--claude-memory")["created"]
    assert codes(repo.json("run")) == ["dead-link"]
    assert "reindex" in repo.hygiene("status").out
    repo.commit()
    assert "quince" not in repo.git("show").lower()


def test_a_project_is_not_mistaken_for_the_auto_memory(repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    assert "init PATH --claude-memory" in other.hygiene("init", "--claude-memory", repo.root, code=2).err
    assert other.files() == {}


def test_a_pause_stops_it(repo, monkeypatch):
    monkeypatch.setenv("MEMORY_PAUSE", "1")
    assert "Paused" in repo.hygiene("init").out
    assert list(repo.files()) == ["README.md"]
