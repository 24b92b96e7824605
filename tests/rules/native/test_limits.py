"""What each agent loads, and the spill that brings a file back under its limit."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers.support import TOKEN, Repo, codes, ops
from tests.layouts.native.helpers import (
    FOLDER,
    INDEX,
    approve_all,
    budget,
    findings,
    markdown_files,
    notes,
    topic,
    words,
)


def cut_off(repo):
    return [finding for finding in findings(repo, "load-limit") if finding["severity"] == "error"]


def test_a_correction_on_line_201_is_named_as_never_seen(repo):
    repo.write(INDEX, notes(200) + "- Correction: deploys go to eu-west\n")
    result = repo.json("check", code=1)
    (finding,) = result["findings"]
    assert (finding["code"], finding["severity"], finding["line"]) == ("load-limit", "error", 201)
    assert "Correction: deploys go to eu-west" in finding["message"]
    assert len(finding["entries"]) == 1


@pytest.mark.parametrize(
    ("lines", "severities"),
    [(179, []), (180, ["warning"]), (195, ["warning"]), (200, ["warning"]), (201, ["error"])],
)
def test_an_index_warns_from_nine_tenths_of_its_limit(repo, lines, severities):
    repo.write(INDEX, notes(lines))
    assert [finding["severity"] for finding in findings(repo, "load-limit")] == severities


def test_front_matter_comments_and_outer_blank_lines_are_not_counted(repo):
    repo.write(INDEX, "---\nname: index\n---\n<!--\nhow to keep this file\n-->\n" + notes(10) + "\n\n")
    assert budget(repo)[f"claude_index_lines:{INDEX}"] == (10, 200)


def test_each_agent_counts_in_its_own_unit(repo):
    for path in (INDEX, "AGENTS.md", "memories/USER.md"):
        repo.write(path, "é😀")
    sizes = budget(repo)
    assert sizes[f"claude_index_size:{INDEX}"] == (3, 25_000)
    assert sizes["codex_chain_bytes:AGENTS.md"] == (6, 32_768)
    assert sizes["hermes_user_size:memories/USER.md"] == (2, 1_375)


def test_a_limit_that_is_advice_is_only_a_row_of_the_budget(repo):
    repo.write("CLAUDE.md", notes(300))
    result = repo.json("check")
    assert not result["findings"] and not result["proposals"]
    assert budget(repo)["claude_md_lines:CLAUDE.md"] == (300, 200)


def test_the_policy_overrides_a_limit(repo):
    repo.write(INDEX, notes(30))
    repo.write("memory-hygiene.yaml", "limits: {claude_index_lines: 20}\n")
    assert [len(finding["entries"]) for finding in findings(repo, "load-limit")] == [10]


def test_codex_loses_the_nested_file_of_a_chain_and_not_its_small_sibling(repo):
    repo.write("AGENTS.md", notes(30, width=1024))
    repo.write("api/AGENTS.md", notes(5, 100, width=1024))
    repo.write("web/AGENTS.md", notes(1, 200, width=1024))
    (lost,) = [finding for finding in findings(repo, "load-limit") if finding["severity"] == "error"]
    assert (lost["file"], lost["line"], len(lost["entries"])) == ("api/AGENTS.md", 3, 3)
    approve_all(repo)
    assert not cut_off(repo) and repo.read("AGENTS.md") == notes(30, width=1024)
    assert repo.read("api/AGENTS-more.md").endswith(notes(4, 101, width=1024))


def test_files_behind_one_that_is_cut_are_the_same_finding(repo):
    repo.write("AGENTS.md", notes(33, width=1024))
    repo.write("api/AGENTS.md", notes(1, 100))
    repo.write("api/v2/AGENTS.md", notes(1, 200))
    (finding,) = findings(repo, "load-limit")
    assert "nothing of api/AGENTS.md, api/v2/AGENTS.md" in finding["message"]
    assert len(finding["entries"]) == 3


def test_an_override_takes_the_place_of_agents_md_even_when_git_ignores_it(repo):
    repo.write(".gitignore", "AGENTS.override.md\n")
    repo.write("api/AGENTS.md", notes(40, width=1024))
    repo.write("api/AGENTS.override.md", "- Run the linter first\n")
    assert list(budget(repo)) == ["codex_chain_bytes:api/AGENTS.override.md"]


def test_openclaw_drops_the_middle(repo):
    repo.write("SOUL.md", "Be brief and kind.\n")
    repo.write("MEMORY.md", notes(30, width=1000))
    (finding,) = findings(repo, "load-limit")
    assert (finding["severity"], finding["line"]) == ("error", 16)
    assert "OPS-15" in finding["message"] and 10 <= len(finding["entries"]) <= 11


def test_openclaw_has_a_limit_on_all_its_start_up_files(repo):
    for number, name in enumerate(("AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md")):
        repo.write(name, notes(17, 100 * number, width=1000))
    assert [(f["file"], f["severity"]) for f in findings(repo, "load-limit")] == [("MEMORY.md", "error")]
    approve_all(repo)
    assert budget(repo)["openclaw_total_size"][0] < 60_000


def test_a_memory_file_beside_agents_md_is_not_held_to_openclaws_limit(repo):
    repo.write("package.json", "{}")
    repo.write("AGENTS.md", "- Read MEMORY.md first\n")
    repo.write("MEMORY.md", notes(30, width=1000))
    assert not repo.json("check")["findings"]


def test_an_openclaw_promotion_mark_moves_with_its_bullet(repo):
    repo.write("SOUL.md", "Be brief and kind.\n")
    marked = (f"<!-- openclaw-memory-promotion:{n} -->\n{notes(1, n, width=1000)}" for n in range(22))
    repo.write("MEMORY.md", "<!-- openclaw:dreaming:start -->\n" + "".join(marked))
    approve_all(repo)
    kept, moved = repo.read("MEMORY.md"), repo.read("memory/MEMORY-more.md")
    assert all(text.count("memory-promotion") == text.count("- Ticket") > 0 for text in (kept, moved))


@pytest.mark.parametrize(("size", "severities"), [(1900, []), (2200, ["warning"]), (2201, ["error"])])
def test_hermes_counts_its_separators(repo, size, severities):
    repo.write("memories/MEMORY.md", "Likes tea\r\n§\r\n" + "x" * (size - 12))
    assert [finding["severity"] for finding in findings(repo, "load-limit")] == severities


def test_approving_everything_brings_a_rotten_index_under_its_limit_and_undo_takes_it_back(repo):
    lines = [f"- [Topic {n}](t{n}.md) — ticket OPS-{n}\n" for n in range(230)]
    repo.write(INDEX, "# Index\n\n## Projects\n" + "".join(lines))
    for n in set(range(231)) - {3, 220}:
        repo.write(f"{FOLDER}/t{n}.md", topic(f"t{n}", f"Ticket OPS-{n} is open."))
    repo.commit()
    before = markdown_files(repo)
    assert codes(repo.check()) == ["dead-link", "dead-link", "load-limit", "orphan"]

    assert ops(approve_all(repo), "applied") == ["reindex", "reindex", "spill"]
    assert budget(repo)[f"claude_index_lines:{INDEX}"][0] == 200
    assert repo.read(f"{FOLDER}/MEMORY-more.md").startswith("# More from MEMORY.md\n\n## Projects\n")
    assert ops(approve_all(repo), "applied") == ["reindex"]
    assert codes(repo.check()) == ["load-limit"] and not cut_off(repo)
    assert not words(before) - words(markdown_files(repo) | {"archive": repo.archive().encode()})

    for _ in range(2):
        repo.hygiene("undo")
    assert markdown_files(repo) == before


def test_a_second_spill_adds_to_the_same_file_and_is_undone_first(repo):
    repo.write(INDEX, notes(210))
    first = approve_all(repo)["run"]
    repo.append(INDEX, notes(60, 1000))
    approve_all(repo)
    assert not cut_off(repo) and repo.read(INDEX).count("MEMORY-more") == 1
    assert repo.read(f"{FOLDER}/MEMORY-more.md").endswith(f"{notes(11, 199)}\n{notes(60, 1000)}")
    assert "Undo that one first" in repo.hygiene("undo", first, code=1).err
    for _ in range(2):
        repo.hygiene("undo")
    assert repo.read(INDEX) == notes(210) + notes(60, 1000) and f"{FOLDER}/MEMORY-more.md" not in repo.files()


def test_a_spill_leaves_what_loads_and_names_the_agents_that_lose_the_rest(repo):
    sections = (f"## Part {number}\n\n{notes(40, 100 * number, width=100)}\n" for number in range(12))
    repo.write(
        "AGENTS.md", text := "## Changelog\n\n- Done long ago\n\n" + "".join(sections) + "@docs/a.md\n"
    )
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.write("docs/a.md", "- Rebase before you merge\n")
    assert "stop loading for Claude Code" in repo.proposal("spill")["reason"]
    approve_all(repo)
    kept = repo.read("AGENTS.md")
    assert kept[:32_600] == text[:32_600] and "(AGENTS-more.md)" in kept[:32_768]
    assert "@docs/a.md" in kept and "OPS-1139" in repo.read("AGENTS-more.md")


def test_a_spill_takes_the_only_mention_of_a_page_with_it(repo):
    sections = (f"## Part {number}\n\n{notes(40, 100 * number, width=100)}\n" for number in range(12))
    mention = "Read `docs/a.md` before you merge.\n"
    repo.write("AGENTS.md", text := "".join(sections) + mention)
    repo.write("docs/a.md", "- Rebase before you merge\n")
    repo.commit()
    approve_all(repo)
    assert mention in repo.read("AGENTS-more.md") and not cut_off(repo)
    repo.hygiene("undo")
    assert repo.read("AGENTS.md") == text


def test_nothing_is_spilled_where_much_that_loads_would_have_to_go(repo):
    repo.write("AGENTS.md", f"# Guide\n\nBe brief.\n\n## Sample\n\n```\n{notes(40, width=1000)}```\n")
    assert cut_off(repo) and not repo.check()["proposals"]


def test_a_file_that_holds_a_secret_is_not_spilled(repo):
    repo.write(INDEX, notes(210) + f"- The token is {TOKEN}\n")
    assert ops(repo.check(), "open") == ["redact"]


_PIECES = [
    "- Item {n} of OPS-{n}",
    "## Part {n}",
    "",
    "Prose on OPS-{n}\nand its second line",
    "<!-- c{n} -->",
]
_PIECES += [
    "```sh\n# step {n}\n\nmake t{n}\n```",
    "* 項目 OPS-{n}\n  - below {n}",
    "| a{n} | b |\n|---|---|",
    "For {n}:",
]


@settings(max_examples=12)
@given(
    pieces=st.lists(st.sampled_from(_PIECES), min_size=8, max_size=20),
    eol=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    end=st.sampled_from(["", "\n", "\n\n"]),
)
def test_a_spill_keeps_every_line_whatever_the_file(tmp_path_factory, pieces, eol, encoding, end):
    repo = Repo.create(tmp_path_factory.mktemp("spill"))
    body = "\n".join(piece.format(n=n) for n, piece in enumerate(pieces))
    text = f"{notes(13, 500)}{body}\n\nThe last of it\n\n{notes(8, 600)}"
    data = (text.rstrip() + end).replace("\n", eol).encode(encoding)
    repo.write(INDEX, data)
    repo.write("memory-hygiene.yaml", "limits: {claude_index_lines: 15}\n")
    approve_all(repo)
    kept = (repo.root / INDEX).read_bytes().decode(encoding).splitlines()
    moved = repo.read(f"{FOLDER}/MEMORY-more.md").splitlines()
    assert sum("MEMORY-more.md" in line for line in kept) == 1
    assert not Counter(filter(None, text.splitlines())) - Counter(kept + moved)
    assert all(sum(line.startswith("```") for line in lines) % 2 == 0 for lines in (kept, moved))
    assert not cut_off(repo) and kept[:11] == text.splitlines()[:11]
    repo.hygiene("undo")
    assert markdown_files(repo) == {INDEX: data}
