"""The policy and the budget file, and input that cannot be used."""

import os
import shutil

import pytest

from tests.helpers.support import CHECKOUT, STATE, codes, state_text


@pytest.fixture
def tiered(repo):
    repo.write(STATE, state_text(scratch="- 2026-12-01 [observed] An old note"))
    return repo


def limits(repo):
    return {line["name"]: line["limit"] for line in repo.check()["budget"]}


@pytest.mark.parametrize(
    "text",
    [
        "- max_tokens_scratch: 2000\n",
        "* **max_tokens_scratch**: 2,000\n",
        "max_tokens_scratch = 2k  # roomy\n",
        "| key | value |\n|---|---|\n| `max_tokens_scratch` | 2 000 |\n",
        "- Scratch recall cap: 2000 tokens\n",
        "```yaml\nmax_tokens_scratch: 2.000\n```\n",
    ],
)
def test_each_spelling_of_a_cap_is_read(tiered, text):
    tiered.write("memory-budget.md", "# Budget\n\n" + text)
    assert limits(tiered)["max_tokens_scratch"] == 2000
    assert limits(tiered)["max_tokens_total"] == 4000


@pytest.mark.parametrize(
    ("line", "hint"),
    [("- max_tokens_scrach: 10", "max_tokens_scratch"), ("- Scratch TTL: 14 days", "scratch_ttl")],
)
def test_a_cap_that_is_not_understood_is_a_finding(tiered, line, hint):
    tiered.write("memory-budget.md", line)
    (finding,) = [f for f in tiered.check()["findings"] if f["code"] == "bad-budget"]
    assert finding["line"] == 1 and hint in finding["message"]


def test_every_size_cap_is_measured(rotten):
    names = list(limits(rotten))
    rotten.write("memory-budget.md", "".join(f"- {name}: 1\n" for name in names))
    assert len(names) == 8 and codes(rotten.check()).count("over-budget") == 8


@pytest.mark.parametrize(("preset", "phase"), [("report-only", 1), ("safe", 2), ("verified", 3)])
def test_the_presets_are_valid(tiered, preset, phase):
    text = (CHECKOUT / "policies" / f"{preset}.yaml").read_text()
    tiered.write("memory-hygiene.yaml", text.replace("report_only_days: 7", "report_only_days: 0"))
    assert tiered.json("run")["phase"] == phase


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("memory-hygiene.yaml", "phase: 2\nscratch_tll: 4h\n", ["memory-hygiene.yaml:2", "`scratch_ttl`"]),
        ("memory-hygiene.yaml", "phase: 2\nphase: 3\n", [":2", "line 1"]),
        ("memory-hygiene.yaml", "phase: 4\n", [":1", "`phase`"]),
        ("memory-hygiene.yaml", "scratch_ttl: 48\n", ["48h"]),
        ("memory-hygiene.yaml", "auto_apply: [revoke]\n", ["revoke", "compact"]),
        ("memory-hygiene.yaml", "files_dir: ../elsewhere\n", ["inside the project"]),
        ("memory-hygiene.yaml", "owners: {@platform: ana}\n", ["not valid YAML", "quote"]),
        ("memory-hygiene.yaml", "schedule: {timezone: Mars/Olympus}\n", ["time zone"]),
        ("memory-hygiene.yaml", "version: 2\n", ["newer"]),
        ("memory-hygiene.yaml", "- phase\n", ["key: value"]),
        ("memory-budget.md", "# Budget\n- max_entries: many\n", ["memory-budget.md:2", "whole number"]),
        ("memory-budget.md", "- max_entries: 4\n- max_entries: 5\n", [":2", "twice"]),
        (
            STATE,
            b"## Scratch\n\n- \x00\x01\x02 binary data, not any kind of text\n",
            ["MEMORY-STATE.md:3", "not text"],
        ),
        (STATE, "## Scratch\n\n- é ".encode("utf-8-sig") + b"\xff\n", ["MEMORY-STATE.md:3", "UTF-8"]),
        (STATE, "# Only a title\n", ["no memory found"]),
        (".hygiene/runs.jsonl", '{"v": 2}\n', ["newer"]),
    ],
)
def test_bad_input_gets_one_clear_message_and_changes_nothing(tiered, path, content, words):
    tiered.write(path, content)
    before = tiered.files()
    done = tiered.hygiene("run", "--apply", code=2)
    assert all(word in done.err for word in words) and done.err.count("\n") == 1 and not done.out
    assert tiered.files() == before


def test_no_memory_is_said_plainly_and_in_json(repo):
    assert "hygiene init" in repo.hygiene("run", code=2).err
    assert repo.json("check", code=2)["exit_code"] == 2
    assert list(repo.files()) == ["README.md"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="the superuser can read any file")
def test_an_unreadable_file_is_named(tiered):
    (tiered.root / STATE).chmod(0)
    assert "MEMORY-STATE.md: cannot be read" in tiered.hygiene("run", code=2).err


def test_without_git_it_reports_and_refuses_to_apply(tiered, tmp_path):
    assert not shutil.which("git", path=str(tmp_path))
    before = tiered.files()
    refused = tiered.process("run", "--apply", PATH=str(tmp_path))
    assert refused.code == 3 and "git is not installed" in refused.err and tiered.files() == before
    for command in (["check"], ["run", "--report-only"]):
        done = tiered.process(*command, PATH=str(tmp_path))
        assert done.code == 0 and "An old note" in done.out
