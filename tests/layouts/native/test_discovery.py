"""Finding each agent's files, and the operations on their own syntax."""

import subprocess
import time

import pytest
from filelock import FileLock

from tests.helpers.support import TOKEN, Repo, codes, later, ops
from tests.layouts.native.helpers import INDEX, approve_all, findings, markdown_files, notes, topic


@pytest.mark.parametrize(
    ("path", "layout"),
    [
        (INDEX, "claude-memory"),
        (".claude/agent-memory/reviewer/notes.md", "claude-memory"),
        (".claude/agent-memory-local/reviewer/MEMORY.md", "claude-memory"),
        (".claude/CLAUDE.md", "claude-instructions"),
        ("CLAUDE.local.md", "claude-instructions"),
        (".claude/rules/api/style.md", "claude-instructions"),
        ("api/AGENTS.md", "codex"),
        ("memory/2026-12-24-standup.md", "openclaw"),
        ("memories/USER.md", "hermes"),
        ("memory-bank/techContext.md", "memory-bank"),
        (".serena/memories/api/style.md", "serena"),
        ("GEMINI.md", "gemini"),
    ],
)
def test_each_layout_is_found_and_a_token_in_it_is_masked_and_redacted(repo, path, layout):
    repo.write(path, f"- The deploy token is {TOKEN}\n")
    done = repo.hygiene("run", "--json", code=None)
    assert (done.json["layouts"], codes(done.json)) == ([layout], ["secret"])
    assert TOKEN not in done.out
    assert [name for name, data in repo.files().items() if TOKEN.encode() in data] == [path]
    approve_all(repo)
    assert repo.read(path) == "- The deploy token is [REDACTED]\n"


def test_what_is_not_read(repo):
    repo.write("SOUL.md", "Be brief.\n")
    repo.write("memory-hygiene.yaml", "exclude: [legacy]\n")
    repo.write("legacy/AGENTS.md", b"\0\1\2\3\4")
    for path in ("DREAMS.md", "memory/.dreams/a.md", "vendor/lib/AGENTS.md", "tests/fixtures/CLAUDE.md"):
        repo.write(path, f"- The deploy token is {TOKEN}\n")
    assert not repo.check()["findings"]


def test_imports_are_followed_for_four_hops(repo):
    repo.write("CLAUDE.md", "See @docs/1.md.\n")
    for hop in range(1, 6):
        repo.write(f"docs/{hop}.md", f"@{hop + 1}.md @1.md\n\n- Hop {hop} uses {TOKEN}\n")
    assert [finding["file"] for finding in findings(repo, "secret")] == [
        f"docs/{hop}.md" for hop in range(1, 5)
    ]


def test_a_symlinked_claude_md_is_read_once_and_stays_a_link(repo):
    repo.write("AGENTS.md", "- Format before you commit\n" * 2)
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    result = repo.check()
    assert (result["layouts"], codes(result)) == (["claude-instructions", "codex"], ["duplicate"])
    assert repo.hygiene("check", "--strict", "--since", "HEAD").code == 0
    approve_all(repo)
    assert (repo.root / "CLAUDE.md").is_symlink() and repo.read("CLAUDE.md") == "- Format before you commit\n"


def test_a_link_out_of_the_project_is_named_and_not_read(repo, tmp_path):
    (tmp_path / "shared.md").write_text(f"- {TOKEN}\n")
    (repo.root / "CLAUDE.md").symlink_to(tmp_path / "shared.md")
    repo.write("AGENTS.md", "- Format before you commit\n")
    result = repo.check()
    assert not result["findings"] and "CLAUDE.md, a link that leads out" in " ".join(result["notices"])


def test_init_adds_the_policy_and_skills_and_no_tiered_layout(repo):
    repo.write("CLAUDE.md", "- Format before you commit\n")
    created = repo.json("init")["created"]
    assert [path for path in created if not path.startswith(".claude/skills/")] == [
        "memory-hygiene.yaml",
        ".gitattributes",
    ]
    assert len(created) == 5
    repo.hygiene("run")
    assert repo.check()["layouts"] == ["claude-instructions"]


def test_in_a_memory_folder_our_files_keep_out_of_the_way(tmp_path):
    folder = Repo.create(tmp_path / "memory", git=False)
    folder.write("MEMORY.md", "- [Builds](builds.md)\n- [x](gone.md)\n" + notes(210))
    folder.write("builds.md", topic("builds"))
    before = markdown_files(folder)
    folder.hygiene("init")
    assert folder.json("run")["layouts"] == ["claude-memory"]
    approve_all(folder)
    assert {path.name for path in folder.root.iterdir()} == {
        ".hygiene",
        "MEMORY.md",
        "MEMORY-more.md",
        "builds.md",
    }
    assert [finding["severity"] for finding in folder.check()["findings"]] == ["warning"]
    folder.hygiene("undo")
    assert markdown_files(folder) == before


TEA, CATS = "Likes green tea\nwithout sugar", "Has two cats"


@pytest.mark.parametrize("entries", [(TEA, TEA, CATS), (CATS, TEA, TEA), (TEA, CATS, TEA), (TEA, TEA)])
def test_a_hermes_entry_leaves_with_one_separator(repo, entries):
    text = "\n§\n".join(entries)
    repo.write("memories/MEMORY.md", text)
    approve_all(repo)
    assert sorted(repo.read("memories/MEMORY.md").split("\n§\n")) == sorted(set(entries))
    repo.hygiene("undo")
    assert repo.read("memories/MEMORY.md") == text


@pytest.mark.parametrize("text", [CATS, f"{CATS}\n§\n{TEA}"])
def test_hermess_folder_as_path(tmp_path, text):
    folder = Repo.create(tmp_path / "memories", git=False)
    folder.write("MEMORY.md", text)
    folder.write("USER.md", "x" * 1400)
    result = folder.check()
    assert (result["layouts"], codes(result)) == (["hermes"], ["load-limit"])


def test_a_write_waits_for_hermess_lock_and_keeps_what_hermes_wrote_meanwhile(repo):
    repo.write("memories/MEMORY.md", f"{TEA}\n§\n{TEA}")
    command = repo.command_line("approve", repo.proposal("dedupe")["id"], "--by", "ana")
    with FileLock(repo.root / "memories/MEMORY.md.lock"):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        # The snapshot is the last step before the write.
        while process.poll() is None and not repo.git("branch", "--list", "hygiene/backup"):
            time.sleep(0.05)
        time.sleep(0.5)
        assert process.poll() is None and repo.read("memories/MEMORY.md") == f"{TEA}\n§\n{TEA}"
        repo.write("memories/new", f"{TEA}\n§\n{TEA}\n§\n{CATS}")
        (repo.root / "memories/new").replace(repo.root / "memories/MEMORY.md")
    output, _ = process.communicate(timeout=60)
    assert process.returncode == 0, output
    assert repo.read("memories/MEMORY.md") == f"{TEA}\n§\n{CATS}"


@pytest.fixture
def workspace(repo):
    repo.write("MEMORY.md", "- The pricing talk is in memory/2026-11-04.md\n")
    repo.write("memory/2026-11-02.md", "# Monday\n\n- Fixed the gateway\n")
    repo.write("memory/2026-11-03-retro.md", "Too many meetings.")
    repo.write("memory/2026-11-04.md", "- Talked about pricing\n")
    repo.write("memory/2026-11-05.md", "- [ ] Renew the domain\n")
    repo.write("memory/2026-12-24.md", "- Quiet day\n")
    repo.commit()
    return repo


def test_old_logs_are_compacted_behind_a_digest_and_undo_brings_them_back(workspace):
    before = markdown_files(workspace)
    assert codes(workspace.check()) == ["stale-episodic"]
    approve_all(workspace)
    assert before.keys() - markdown_files(workspace).keys() == {
        "memory/2026-11-02.md",
        "memory/2026-11-03-retro.md",
    }
    assert "# Monday\n\n- Fixed the gateway\n" in workspace.archive()
    assert (
        workspace.read("memory/archived-logs.md").count("week of 2026-11-02 are in memory-archive/2026-Q4.md")
        == 1
    )
    workspace.commit()
    assert not workspace.check()["findings"]
    workspace.hygiene("undo")
    assert markdown_files(workspace) == before


def test_one_log_can_be_restored(workspace):
    approve_all(workspace)
    workspace.hygiene("restore", "Too many meetings")
    assert workspace.read("memory/2026-11-03-retro.md") == "Too many meetings."


def test_no_policy_moves_a_log_unasked(workspace):
    workspace.write("memory-hygiene.yaml", "auto_apply: [compact]\n")
    assert ops(workspace.json("run", "--apply"), "open") == ["compact"]
    assert (workspace.root / "memory/2026-11-02.md").exists()


BANK = """\
# Progress

2025-05-17 13:41:47 - Log of updates made.

-

## Current Status (2025-05-17)

- The importer runs nightly

## Completed

[2025-05-17 16:33:00] - Wrote the parser
[2026-12-20 10:00:00] - Wrote the exporter

## 2/27/2025 - First release

- Shipped the command line

## [Date]

- [Describe the change]
"""


def test_a_memory_bank_loses_only_its_old_log_entries(repo):
    repo.write("memory-bank/progress.md", BANK)
    repo.write("memory-bank/decisionLog.md", "[2025-05-17 16:40:00] - Chose SQLite\n")
    assert codes(repo.check()) == ["stale-episodic"]
    approve_all(repo)
    pointer = "<!-- Older entries are listed in memory-archive/INDEX.md -->"
    expected = BANK.replace("[2025-05-17 16:33:00] - Wrote the parser", pointer)
    assert repo.read("memory-bank/progress.md") == expected.replace(
        "## 2/27/2025 - First release\n\n- Shipped the command line\n\n", ""
    )
    assert not repo.check()["findings"]
    repo.hygiene("undo")
    assert repo.read("memory-bank/progress.md") == BANK


def test_a_list_that_stays_under_an_old_date_keeps_its_label(repo):
    stays = "**Next steps**:\n- Write the upgrade guide\n"
    done = "**Finished**:\n- Shipped the command line\n\n"
    repo.write("memory-bank/progress.md", f"# Progress\n\n## 2025-02-27\n\n{done}{stays}")
    approve_all(repo)
    after = repo.read("memory-bank/progress.md")
    assert stays in after
    assert "Finished" not in after and "Shipped" not in after


NOTES = "# Notes\n\n- 2026-01-05 Outside the section\n\n## Inbox\n\nJot things here.\n\n"
INBOX = "- 2026-12-01 Chase the invoice\n- 2026-12-20 Call the printer\n"


def test_a_mapped_section_ages_by_its_own_ttl(repo):
    repo.write("docs/notes.md", NOTES + INBOX + "\n## Later\n\n- 2026-01-06 Also outside\n")
    repo.write(
        "memory-hygiene.yaml", "include: [{path: docs/notes.md, section: inbox, tier: scratch, ttl: 14d}]\n"
    )
    before = repo.read("docs/notes.md")
    assert ops(repo.json("run", "--apply"), "applied") == ["expire"]
    assert repo.read("docs/notes.md") == before.replace("- 2026-12-01 Chase the invoice\n", "")
    repo.hygiene("undo")
    assert repo.read("docs/notes.md") == before


def test_a_mapped_section_of_an_instruction_file_waits_for_approval(repo):
    repo.write("CLAUDE.md", NOTES + INBOX)
    repo.write(
        "memory-hygiene.yaml", "include: [{path: CLAUDE.md, section: Inbox, tier: scratch, ttl: 14d}]\n"
    )
    assert ops(repo.json("run", "--apply"), "open") == ["expire"]
    approve_all(repo)
    assert repo.read("CLAUDE.md") == NOTES + "- 2026-12-20 Call the printer\n"


def test_a_mapped_cap_is_in_the_budget_and_eviction_meets_it(repo):
    repo.write("log.md", notes(20).replace("- ", "- 2026-12-24 "))
    repo.write("memory-hygiene.yaml", "include: [{path: log.md, tier: episodic, max_tokens: 100}]\n")
    assert codes(repo.check()) == ["over-budget"]
    (line,) = approve_all(repo)["budget"]
    assert line["after"] <= line["limit"] == 100 < line["before"]


@pytest.mark.parametrize(
    ("pattern", "count"), [("notes/*.md", 1), ("notes/**/*.md", 2), ("**/notes/*.md", 2)]
)
def test_a_mapped_pattern_and_dates_in_file_names(repo, pattern, count):
    for folder in ("notes", "notes/old", "api/notes", "footnotes"):
        repo.write(f"{folder}/2026-12-24.md", f"- Worked in {folder}\n")
    repo.write("memory-hygiene.yaml", f"include: [{{path: '{pattern}', tier: episodic}}]\n")
    assert not repo.check()["findings"]
    assert codes(repo.check(later(days=10))) == ["stale-episodic"] * count


def test_a_mapping_that_finds_nothing_says_so(repo):
    repo.write("CLAUDE.md", NOTES)
    repo.write(
        "memory-hygiene.yaml",
        "include: [{path: CLAUDE.md, section: Inbx, tier: scratch}, {path: x.md, tier: durable}]\n",
    )
    notices = " ".join(repo.check()["notices"])
    assert "Inbx" in notices and "x.md" in notices


def test_two_mappings_of_one_line_are_refused(repo):
    repo.write("n.md", NOTES + INBOX)
    repo.write(
        "memory-hygiene.yaml",
        "include: [{path: n.md, tier: durable}, {path: n.md, section: Inbox, tier: scratch}]\n",
    )
    assert "has a tier already" in repo.hygiene("check", code=2).err


def test_a_memory_bank_is_compacted_unasked_only_where_the_policy_lists_it(repo):
    repo.write("memory-bank/progress.md", BANK)
    assert ops(repo.json("run", "--apply"), "applied") == []
    repo.write("memory-hygiene.yaml", "auto_apply: [compact]\n")
    assert ops(repo.json("run", "--apply"), "applied") == ["compact"]
    assert ops(repo.json("run", "--apply"), "applied") == []
