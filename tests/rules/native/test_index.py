"""Dead links, orphans and front matter."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.rules.native.front_matter import _is_plain
from tests.helpers.support import codes, later, ops
from tests.layouts.native.helpers import FOLDER, INDEX, approve_all, findings, topic

LIVE = "- [Builds](builds.md) — how we build\n"


@pytest.fixture
def memory(repo):
    repo.write(INDEX, LIVE)
    repo.write(f"{FOLDER}/builds.md", topic("builds"))
    return repo


def test_a_dead_index_line_goes_to_the_archive_and_undo_brings_it_back(memory):
    memory.append(INDEX, "- [x](gone.md) — a hook\n")
    assert [(f["file"], f["line"]) for f in findings(memory, "dead-link")] == [(INDEX, 2)]
    approve_all(memory)
    assert memory.read(INDEX) == LIVE and "- [x](gone.md) — a hook" in memory.archive()
    memory.hygiene("undo")
    assert memory.read(INDEX) == LIVE + "- [x](gone.md) — a hook\n"


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("- [A](gone.md) and [B](builds.md)", "- A and [B](builds.md)"),
        ("- Never force-push, see [the story](gone.md)", "- Never force-push, see the story"),
        ("- [Deploys](gone.md)\n  - only on weekdays", "- Deploys\n  - only on weekdays"),
        ("| [A](gone.md) | first |", "| A | first |"),
        ("\n[story]: gone.md", ""),
    ],
)
def test_a_line_with_more_than_the_dead_link_keeps_the_rest(memory, line, mended):
    memory.append(INDEX, line + "\n")
    approve_all(memory)
    assert memory.read(INDEX) == LIVE + mended + "\n"


@pytest.mark.parametrize("new", ["building.md", "sub/builds.md", "how we build.md"])
def test_a_moved_topic_is_one_finding_and_is_repointed(memory, new):
    memory.write(INDEX, "- [builds.md](builds.md#ci) — how\n")
    memory.append(f"{FOLDER}/builds.md", "\n## CI\n\nIt runs on every push.\n")
    memory.commit()
    (memory.root / FOLDER / "sub").mkdir()
    memory.git("mv", f"{FOLDER}/builds.md", f"{FOLDER}/{new}")
    memory.commit()
    assert codes(memory.check()) == ["dead-link"]
    approve_all(memory)
    assert memory.read(INDEX) == f"- [{new}]({new.replace(' ', '%20')}#ci) — how\n"
    assert not memory.check()["findings"]


@pytest.mark.parametrize("path", [INDEX, "CLAUDE.md"])
def test_what_only_looks_like_a_dead_link(memory, path):
    memory.write(".gitignore", "private/\n")
    memory.write("src/app.py", "")
    memory.write(f"{FOLDER}/two words.md", topic("two"))
    memory.append(INDEX, "- [Two](two%20words.md)\n")
    lines = [
        "[docs](https://example.com/a.md) and [above](#top)",
        "`[Title](file.md)` is the form",
        "call handlers[0](event) first",
        "[the app](src/app.py:12) from the root",
        "[log](memory/YYYY-MM-DD.md) or [any](path/to/notes.md)",
        "[mine](private/notes.md) on one machine",
        "[elsewhere](../../../../outside.md) in a sibling",
        "nothing yet <!-- [old](old.md) -->",
    ]
    memory.append(path, "".join(f"- {line}\n" for line in lines) + "\n[^1]: see.md for more\n")
    assert not memory.check()["findings"]


def test_one_missing_file_is_one_finding_however_often_it_is_linked(repo):
    repo.write(
        "CLAUDE.md",
        "- Style is in [the guide](docs/guide.md)\n- [Releases](docs/guide.md#releases) are monthly\n",
    )
    assert [len(finding["entries"]) for finding in findings(repo, "dead-link")] == [2]


def test_a_link_in_instructions_follows_a_rename(repo):
    repo.write("docs/guide.md", "# Guide\n")
    repo.write("CLAUDE.md", "- Style is in [the guide](docs/guide.md)\n")
    repo.commit()
    repo.git("mv", "docs/guide.md", "docs/style.md")
    repo.commit()
    assert ops(approve_all(repo), "applied") == ["repoint"]
    assert repo.read("CLAUDE.md") == "- Style is in [the guide](docs/style.md)\n"


def test_a_dead_import(repo):
    repo.write(
        "CLAUDE.md", "@docs/gone.md\n\nAsk @ana, install @types/node, write `@quoted.md`, see @~/mine.md\n"
    )
    assert [finding["line"] for finding in findings(repo, "dead-link")] == [1]


def test_an_orphan_is_added_after_the_last_index_line(memory):
    memory.append(INDEX, "\n## Notes\n\nKeep this short, as [Builds](builds.md) is.\n")
    memory.write(f"{FOLDER}/deploys.md", topic("Deploys", description='"Fridays [never](x.md) <!-- ok"'))
    assert [finding["file"] for finding in findings(memory, "orphan")] == [f"{FOLDER}/deploys.md"]
    approve_all(memory)
    assert memory.read(INDEX).startswith(
        LIVE + "- [Deploys](deploys.md) — Fridays never(x.md) &lt;!-- ok\n\n## Notes"
    )
    assert not memory.check()["findings"]


@pytest.mark.parametrize(
    ("where", "text"),
    [
        (f"{FOLDER}/builds.md", "See [deploys](ops/deploy_notes.md)."),
        (f"{FOLDER}/builds.md", "See [[deploy-notes]]."),
        (f"{FOLDER}/builds.md", "See [[Shipping|how]]."),
        (INDEX, "| `ops/deploy_notes.md` | deploys |"),
        (INDEX, "- One file for each service in `ops/`"),
        ("CLAUDE.md", f"@{FOLDER}/ops/deploy_notes.md"),
    ],
)
def test_any_chain_from_what_is_loaded_reaches_a_topic(memory, where, text):
    memory.write(f"{FOLDER}/ops/deploy_notes.md", topic("Shipping", "Ships on Mondays."))
    memory.write(f"{FOLDER}/README.md", "What this folder is.\n")
    assert len(findings(memory, "orphan")) == 1
    memory.append(where, f"\n{text}\n")
    assert not memory.check()["findings"]


def test_topics_that_link_only_each_other_are_orphans(memory):
    memory.write(f"{FOLDER}/a.md", topic("a", "See [[b]]."))
    memory.write(f"{FOLDER}/b.md", topic("b", "See [[a]]."))
    assert codes(memory.check()) == ["orphan", "orphan"]


def test_a_repeated_index_line(memory):
    memory.append(INDEX, LIVE)
    assert codes(memory.check()) == ["duplicate"]
    approve_all(memory)
    assert memory.read(INDEX) == LIVE


@pytest.mark.parametrize(("policy", "left"), [("", 2), ("auto_apply: [reindex]\n", 1)])
def test_reindex_is_automatic_only_where_the_policy_lists_it(memory, policy, left):
    memory.write("memory-hygiene.yaml", "version: 1\n" + policy)
    memory.write(f"{FOLDER}/.consolidate-lock", "4242")
    memory.append(INDEX, "- [x](gone.md)\n")
    memory.hygiene("run", "--apply")
    assert len(memory.read(INDEX).splitlines()) == left
    assert memory.read(f"{FOLDER}/.consolidate-lock") == "4242"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (topic("builds", description='"a "b" c"'), 3),
        (topic("builds", description="CI: the slow parts"), 3),
        ("---\nname: builds\n\nNever closed.\n", 1),
    ],
)
def test_bad_front_matter_is_a_warning_and_its_bytes_stay(memory, text, line):
    memory.write(f"{FOLDER}/builds.md", text)
    result = memory.json("run", "--apply")
    assert [(f["code"], f["severity"], f["line"]) for f in result["findings"]] == [
        ("bad-frontmatter", "warning", line)
    ]
    assert memory.read(f"{FOLDER}/builds.md") == text


@pytest.mark.parametrize("head", ["type: feedback", "metadata:\n  type: feedback\n  modified: 2025-01-01"])
def test_a_preference_a_year_old_never_expires(memory, head):
    text = f"---\nname: builds\n{head}\n---\n- 2025-01-01 Prefers short answers\n"
    memory.write(f"{FOLDER}/builds.md", text)
    memory.write("CLAUDE.md", "- 2025-01-01 Prefers tabs in Makefiles\n")
    memory.commit(when="2025-01-01T12:00:00Z")
    result = memory.json("run", "--apply", now=later(days=400))
    assert not result["findings"] and not result["proposals"]
    assert memory.read(f"{FOLDER}/builds.md") == text


_LINE = st.builds(
    "{}{}:{}".format,
    st.sampled_from(["", "", "  "]),
    st.sampled_from(["name", "type", "metadata", "description"]),
    st.sampled_from(["", " "]) | st.text("ab1 :#\"'[{,\\-", max_size=6).map(" {}".format),
)


@settings(max_examples=600)
@given(st.lists(_LINE, min_size=1, max_size=3))
def test_the_short_cut_passes_only_what_yaml_accepts(lines):
    if _is_plain(lines):
        assert isinstance(yaml.compose("\n".join(lines)), yaml.MappingNode)
