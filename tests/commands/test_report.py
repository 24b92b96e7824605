import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.helpers.reports import APPLYING, HOSTILE, Diary, hostile, ledger_fact, session
from tests.helpers.support import STATE, TOKEN, Repo, later

FORMATS = (["--format", "text"], ["--format", "md"], ["--format", "html"], ["--json"])
VPN = "Staging needs the VPN"


def every_format(repo, *arguments, day=0):
    return [repo.hygiene("report", *arguments, *form, now=later(days=day)).out for form in FORMATS]


def test_every_format_tells_what_was_done_and_what_waits_and_nothing_is_written(rotten):
    result = rotten.json("run", "--apply")
    before = rotten.files()
    revoke = rotten.proposal("revoke")
    diff = rotten.json("proposals", revoke["id"])["diff"]
    for page in every_format(rotten):
        words = page.replace("<span>", "").replace("</span>", "")
        assert f"hygiene approve {revoke['id']}" in words
        assert f"hygiene undo {result['run']}" in words
        assert "-- id: deploy.script" in diff and "-- id: deploy.script" in page
        assert "cart" in page
        assert "re-entry" in page.lower()
    assert rotten.files() == before

    report = rotten.json("report")
    assert (report["run"], report["score"]) == (result["run"], result["score"]["after"])
    assert {line["op"] for line in report["done"]} == {"expire", "carry", "dedupe"}
    checkpoint = rotten.json("checkpoint", code=None)
    assert report["checkpoint"]["next_action"] == checkpoint["next_action"]
    for name, call in checkpoint["calls"].items():
        assert report["checkpoint"]["calls"][name]["call"] == call["call"]


def test_the_commands_that_it_gives_work(rotten):
    rotten.json("run", "--apply")
    archived = [line for line in rotten.json("report")["done"] if line["restore"]]
    assert len(archived) == 4
    rotten.json(*archived[0]["restore"].split()[1:])
    report = rotten.json("report")
    assert [line["entry"] for line in report["done"] if line["came_back"] == "restored"] == [
        archived[0]["entry"]
    ]
    rotten.json(*report["runs"][0]["undo"].split()[1:])
    report = rotten.json("report")
    assert all(line["came_back"] and not line["restore"] for line in report["done"])
    assert [(run["undone"], run["undo"]) for run in report["runs"][:1]] == [(True, "")]


def test_an_earlier_run_is_shown_as_it_was(repo):
    diary = Diary.start(repo)
    diary.jot(0, VPN, "The geocoder is on a branch")
    first = diary.run(3)
    diary.jot(4, VPN)
    second = diary.run(4)
    diary.run(50)

    report = diary.do(50, "report", first["run"])
    assert (report["score"], report["budget"]) == (first["score"]["after"], first["budget"])
    assert [line["text"] for line in report["done"]] == [VPN, "The geocoder is on a branch"]
    assert (len(report["runs"]), report["critique"]) == (1, [])
    assert diary.do(50, "report", "2026-12-29")["critique"] == second["remarks"] != []
    assert diary.do(50, "report")["critique"] == []


def test_runs_that_are_no_pass_have_a_report(repo):
    diary = Diary.start(repo)
    written = diary.do(0, "write", VPN, "--by", "agent")
    assert all(VPN in page for page in every_format(repo, written["run"]))
    undone = diary.do(0, "undo")
    assert all(written["run"] in page for page in every_format(repo, undone["run"]))


def test_the_verdict_on_week_one_stays_until_the_next_full_pass(repo):
    diary = Diary.start(repo, "phase: 2\n")
    diary.run(0)
    diary.run(7)
    assert [remark["value"] for remark in diary.do(9, "report")["critique"]] == ["go-on"]
    diary.run(14)
    assert diary.do(14, "report")["critique"] == []


def test_a_fresh_clone_gives_the_same_page(rotten, tmp_path):
    rotten.json("run", "--apply")
    rotten.commit(when=later())
    clone = Repo.clone(rotten.root, tmp_path / "elsewhere" / "rotten")
    page = clone.hygiene("report", "--format", "html").out
    assert page == rotten.hygiene("report", "--format", "html").out
    assert str(tmp_path) not in page


LAYOUTS = {
    "tiered": {STATE: "## Scratch\n"},
    "ledger": {"memory/continuity.md": "# Continuity\n\n## Key Decisions\n\n" + ledger_fact("vpn", VPN)},
    "claude-memory": {".claude/memory/MEMORY.md": "- [Gone](gone.md) — a topic\n"},
    "claude-instructions": {"CLAUDE.md": f"- {VPN}\r\n- {VPN}\r\n".encode("utf-16")},
    "codex": {"AGENTS.md": f"- {VPN}\n"},
    "openclaw": {"MEMORY.md": f"- {VPN}\n", "memory/2026-01-05.md": "- Set up the VPN\n"},
    "hermes": {"memories/MEMORY.md": f"{VPN}\n§\n{VPN}"},
    "memory-bank": {"memory-bank/progress.md": "[2026-01-05 10:00:00] - Set up the VPN\n"},
    "serena": {".serena/memories/vpn.md": f"- {VPN}\n"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_before_and_after_its_first_run(tmp_path, layout):
    repo = Repo.create(tmp_path / "project", git=layout != "serena")
    for path, content in LAYOUTS[layout].items():
        repo.write(path, content)
    if layout == "ledger":
        session(repo, -1, "vpn")
    report = repo.json("report")
    assert (report["layouts"], report["run"]) == ([layout], None)
    assert "Nothing has run yet" in repo.hygiene("report", "--format", "html").out
    run = repo.json("run", "--apply")["run"]
    for page in every_format(repo, run):
        assert run in page
        assert "None" not in page
        assert "last_used" not in page


def test_secrets_are_masked_and_markdown_holds_no_markup_of_a_note(repo):
    hostile(repo)
    text, markdown, html, as_json = every_format(repo, day=12)
    for page in (text, markdown, html, as_json):
        assert TOKEN[:12] not in page and "REDACTED" in page
        assert "\x1b" not in page
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    inline = [token for block in blocks for token in block.children or ()]
    assert not {"html_block", "html_inline", "image", "link_open", "em_open"} & {
        t.type for t in (*blocks, *inline)
    }
    assert any(HOSTILE in token.content for token in inline if token.type == "text")
    assert sum(block.tag == "h1" for block in blocks) == 2  # its opening and its end


@pytest.fixture
def with_ignored_files(repo):
    repo.write(".gitignore", "zanzibar.md\n.alphaX/\nmine.html\n")
    mapped = "include: [{path: zanzibar.md, tier: scratch, max_tokens: 5}]\n"
    diary = Diary.start(repo, APPLYING + mapped)
    repo.write(".alphaX/project-context.md", "```yaml\ncurrent:\n  focus: Ship Zanzibar\n```\n")
    for day in (0, 4, 8):
        repo.write("zanzibar.md", f"- {later(days=day).date()} Zanzibar is the code name\n")
        diary.run(day + 3)
    repo.append("zanzibar.md", "- 2026-01-01 [security] Zanzibar is open\n- 2099-01-01 Next: sell Zanzibar\n")
    return repo


def test_ignored_text_is_left_out_unless_asked_for(with_ignored_files):
    repo = with_ignored_files
    for run in ([], ["20270105"]):
        *pages, as_json = every_format(repo, *run, day=11)
        withheld = json.loads(as_json)["withheld"]
        assert withheld > 0 and "zanzibar" not in as_json.lower()
        for page in pages:
            assert "zanzibar" not in page.lower()
            assert re.search(rf"\b{withheld}\b.*--private", page)
    *pages, as_json = every_format(repo, "--private", day=11)
    report = json.loads(as_json)
    assert report["withheld"] == 0
    assert ["Zanzibar" in page and "--private" not in page for page in pages] == [True] * 3
    for part in ("done", "waiting", "findings", "critique", "checkpoint"):
        assert "Zanzibar" in str(report[part])

    refused = repo.hygiene("report", "--private", "-o", repo.root / "shared.html", code=2)
    assert "git does not ignore it" in refused.err
    assert not (repo.root / "shared.html").exists()
    repo.hygiene("report", "--private", "-o", repo.root / "mine.html")
    assert "Zanzibar" in repo.read("mine.html")


@pytest.mark.parametrize(
    ("name", "start"), [("r.html", "<!doctype"), ("r.md", "# Memory"), ("r.json", "{"), ("r", "Memory")]
)
def test_the_ending_of_the_file_picks_the_format(rotten, name, start):
    rotten.write(name, "An older report")
    assert rotten.hygiene("report", "--output", rotten.root / name).out == ""
    assert rotten.read(name).startswith(start)
    assert "\x1b" not in rotten.read(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (STATE, "part of the memory"),
        ("memory-run-log.md", "part of the memory"),
        (".hygiene/runs.jsonl", "part of the memory"),
        ("memory-bank/report.md", "would be read as"),
        ("docs", "is a folder"),
        pytest.param("r" * 300, "too long", id="long"),
        ("nowhere/report.html", "does not exist"),
    ],
)
def test_a_report_never_replaces_or_joins_the_memory(rotten, name, cause):
    rotten.write("memory-bank/brief.md", "A shop\n")
    rotten.write(".hygiene/runs.jsonl", "")
    before = rotten.files()
    assert cause in rotten.hygiene("report", "--output", rotten.root / name, code=2).err
    assert rotten.files() == before


def test_bad_input_names_its_cause(rotten, tmp_path):
    assert "there has been none" in rotten.hygiene("report", "x", code=2).err
    runs = [rotten.json("run", now=later(days=day))["run"] for day in (0, 1)]
    assert runs[1] in rotten.json("report", "1999", code=2)["error"]
    assert "several runs" in rotten.hygiene("report", "2026", code=2).err
    assert "No memory found" in Repo.create(tmp_path / "empty").hygiene("report", code=2).err


def test_a_broken_part_does_not_cost_the_report(rotten):
    rotten.json("run")
    rotten.append(".hygiene/runs.jsonl", '{"v": 1, "ts": "torn')
    rotten.append(STATE, "<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n")
    rotten.write(".alphaX/project-context.md", "```yaml\ncurrent: [\n```\n")
    report = rotten.json("report", "--private")
    assert ".alphaX/project-context.md" in report["checkpoint"]["problem"]
    assert "conflict-marker" in [finding["code"] for finding in report["findings"]]
    assert len(report["runs"]) == 1


def test_the_page_is_utf8_in_any_locale(rotten):
    page = rotten.process("report", "--format", "html", PYTHONIOENCODING="ascii")
    assert (page.code, page.err) == (0, "")
    assert " · " in page.out
