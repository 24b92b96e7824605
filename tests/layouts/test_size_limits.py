"""Past a stated limit, the refusal names it."""

import pytest

from hygiene.files import source
from tests.helpers.support import STATE, state_text


@pytest.fixture
def tiered(repo):
    repo.write(STATE, state_text(scratch="- A note"))
    return repo


def test_a_file_over_32_mib(tiered):
    with (tiered.root / STATE).open("ab") as file:
        file.truncate(source.MAX_FILE_BYTES + 1)
    assert "limit of 32 MiB" in tiered.hygiene("check", code=2).err


def test_too_many_files(tiered, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILES", 20)
    for number in range(21):
        tiered.write(f".serena/memories/{number % 3}/{number}.md", "A note\n")
    assert "limit of 20 files" in tiered.hygiene("check", code=2).err


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("owners: " + "[" * 5000, "nested deeper"),
        ("a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]\n", "aliases"),
        ("# padding\n" * 120_000, "1 MiB"),
        ("phase: !!python/object/apply:os.getpid []\n", "`phase`"),
    ],
    ids=["depth", "aliases", "size", "tags"],
)
def test_yaml(tiered, policy, cause):
    tiered.write("memory-hygiene.yaml", policy)
    assert cause in tiered.hygiene("check", code=2).err


def test_markdown_may_nest_to_any_depth(tiered):
    nested = "".join(f"{'  ' * depth}- level\n" for depth in range(1, 1500))
    tiered.write(STATE, state_text(scratch="- 2026-12-01 An old note\n" + nested))
    tiered.hygiene("run", "--apply")
    assert nested in tiered.archive()


@pytest.mark.parametrize(
    ("unit", "count", "limit"),
    [
        ("- a\n", 50_001, "50,000 entries"),
        ("\n", 250_001, "250,000 lines"),
        ("\r", 500_001, "500,000 lines"),
        ("a" * 1024, 8193, "8 MiB"),
    ],
)
def test_too_large_a_memory(tiered, unit, count, limit):
    tiered.append(STATE, unit * count)
    assert f"limit of {limit}" in tiered.hygiene("check", code=2).err


def test_the_limit_is_on_all_files_together(tiered):
    for name in ("CLAUDE.md", "AGENTS.md"):
        tiered.write(name, "- a\n" * 25_001)
    assert "limit of 50,000 entries" in tiered.hygiene("check", code=2).err
