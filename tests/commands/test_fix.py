"""`hygiene fix`, `check --since`, the ways to silence a finding, and bad input."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.claims.helpers import change, fix, in_layout, rot, stale, words
from tests.helpers.support import Repo, later

TRIES = ("`MAX_TRIES` is 3.", {"a.py": "MAX_TRIES = 3\n"}, {"a.py": "MAX_TRIES = 5\n"})
GONE = ("Start at `src/main.c`.", {"src/main.c": "a", "src/b.c": "b"}, {"src/main.c": None})


def test_diff_shows_what_fix_then_writes_once(repo):
    rot(repo, *TRIES)
    before = repo.files()
    shown = repo.json("fix", "--diff")
    assert repo.files() == before
    done = fix(repo)
    assert done["diff"] == shown["diff"] and "+- `MAX_TRIES` is 5." in done["diff"]
    assert done["snapshot"] and "`MAX_TRIES` is 3." in repo.archive()
    after = repo.files()
    assert not fix(repo)["wrote"] and repo.files() == after


def test_fix_needs_a_person_and_the_facts_owner(repo):
    file = in_layout(repo, "tiers", [TRIES[0]])
    change(repo, TRIES[1], when="2026-12-02T12:00:00Z")
    change(repo, TRIES[2])
    before = repo.read(file)
    assert "needs its owner" in repo.hygiene("fix").out
    repo.hygiene("fix", "--by", "verifier", code=1)
    assert len(stale(repo.json("fix", "--by", "bo"))) == 1
    assert repo.read(file) == before
    fix(repo)
    assert "`MAX_TRIES` is 5." in repo.read(file)


def test_a_pass_never_corrects_unasked(repo):
    rot(repo, *TRIES)
    result = repo.json("run", "--apply")
    assert [(p["op"], p["gate"], p["status"]) for p in result["proposals"]] == [("correct", "review", "open")]
    assert TRIES[0] in repo.read("CLAUDE.md")


@settings(max_examples=12)
@given(
    lines=st.lists(
        st.sampled_from(["- Größe: 3 Versuche.", "", "Text with 3 words.  ", "\t- nested", "| a | 3 |"]),
        max_size=5,
    ),
    eol=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    end=st.booleans(),
)
def test_a_repair_changes_the_stale_words_and_no_other_byte(tmp_path_factory, lines, eol, encoding, end):
    repo = Repo.create(tmp_path_factory.mktemp("bytes"))

    def saved(value):
        return (
            eol.join(["# A", *lines, "", f"- It waits 3 days.  `MAX_TRIES` is {value}. "]) + eol * end
        ).encode(encoding)

    change(repo, {"CLAUDE.md": saved(3), **TRIES[1]}, when="2026-12-02T12:00:00Z")
    change(repo, TRIES[2])
    fix(repo)
    assert repo.files()["CLAUDE.md"] == saved(5)
    repo.hygiene("undo")
    assert repo.files()["CLAUDE.md"] == saved(3)


def test_strict_fails_the_very_commit_that_makes_a_note_false(repo):
    rot(repo, *TRIES)
    repo.hygiene("check", "--since", "HEAD~1")
    repo.hygiene("check", "--since", "HEAD~1", "--strict", code=1)
    repo.edit("CLAUDE.md", "is 3.", "is 3. Ask before you raise it.")
    repo.commit()
    repo.hygiene("check", "--since", "HEAD~1", "--strict")


def test_strict_sees_what_is_staged(repo):
    rot(repo, GONE[0], GONE[1], {})
    repo.hygiene("check", "--since", "HEAD", "--strict")
    repo.git("rm", "-q", "src/main.c")
    assert stale(repo.json("check", "--since", "HEAD", "--strict", code=1))


@pytest.mark.parametrize(
    ("setting", "severities", "code"),
    [
        ("severity: off", [], 0),
        ("severity: error", ["error"], 1),
        ("severity: off, paths: [docs/*]", ["warning"], 0),
        ("severity: off, paths: [CLAUDE.md]", [], 0),
    ],
)
def test_the_policy_weighs_a_code(repo, setting, severities, code):
    rot(repo, *TRIES)
    repo.write("memory-hygiene.yaml", f"findings:\n  - {{code: changed-evidence, {setting}}}\n")
    result = repo.json("check", code=code)
    assert [finding["severity"] for finding in stale(result)] == severities
    assert len(result["proposals"]) == len(severities)


def test_an_unknown_code_in_the_policy_names_the_nearest(repo):
    rot(repo, *TRIES)
    repo.write("memory-hygiene.yaml", "findings:\n  - {code: dead-lnk, severity: off}\n")
    assert "dead-link" in repo.json("check", code=2)["error"]


def test_a_comment_silences_one_line(repo):
    note = (
        "# A\n\n- One: `src/main.c` <!-- hygiene:ignore -->\n\n<!-- hygiene:ignore dead-evidence -->\n"
        "Two is `src/main.c` too.\n\n- Three: `src/main.c` <!-- hygiene:ignore dead-link -->\n"
    )
    rot(repo, note, *GONE[1:])
    assert [place["line"] for place in stale(repo.check())[0]["places"]] == [8]


@pytest.mark.parametrize(("rules", "code"), [(1, 0), (None, 1)])
def test_a_fall_fails_a_run_unless_newer_rules_brought_it(repo, rules, code):
    notes = "".join(f"- Part {name} is in `src/{name}.c`.\n" for name in ("cart", "till", "shelf", "door"))
    files = {f"src/{name}.c": name for name in ("cart", "till", "shelf", "door")}
    rot(repo, "# A\n\n" + notes, files | {"src/b.c": "b"}, {})
    repo.hygiene("run")
    if rules:
        record = json.loads(repo.read(".hygiene/runs.jsonl"))
        repo.write(".hygiene/runs.jsonl", json.dumps(record | {"rules": rules}) + "\n")
    change(repo, dict.fromkeys(files))
    assert repo.json("run", now=later(days=1), code=code)["score"]["after"] < 85


@pytest.mark.parametrize("manifest", ['{"scripts": {', "\0\1\2", '{"scripts": 7, "dependencies": []}x'])
def test_a_broken_manifest_is_named_and_gives_no_finding(repo, manifest):
    rot(repo, "Run `npm run e2e`.", {"package.json": '{"scripts": {"e2e": "x"}}'}, {"package.json": manifest})
    result = repo.check()
    assert not stale(result) and "package.json" in " ".join(result["unchecked"])


def test_a_name_in_a_huge_file_is_not_called_gone(repo):
    rot(
        repo,
        "Call `load_cart()`.",
        {"a.py": "def load_cart(): 1\n"},
        {"a.py": "def load_cart(): 1\n" + "#\n" * 600_000},
    )
    result = repo.check()
    assert not stale(result) and "a.py" in " ".join(result["unchecked"])


def test_without_history_it_says_what_it_could_not_check(repo, tmp_path):
    rot(repo, *GONE)
    assert words(repo) == ["src/main.c"] and not repo.check()["unchecked"]
    shallow = Repo.clone(repo.root.as_uri(), tmp_path / "shallow", "--depth", "1")
    shutil.rmtree(repo.root / ".git")
    for result in (shallow.check(), repo.check()):
        assert not stale(result) and len(result["unchecked"]) == 1
