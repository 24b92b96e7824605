"""What a literal named when it was written decides what is a finding, and what is a certain repair."""

from pathlib import Path

import pytest

from hygiene.claims.checkers import verdicts_on
from hygiene.claims.mentions import mentions_in
from hygiene.project import Project
from tests.claims.helpers import change, fix, rot, stale, words
from tests.helpers.support import Repo

BODY = "".join(f"def step_{n}():\n    return {n}\n" for n in range(9))
MOVE = {"src/pay.py": BODY}, {"src/pay.py": None, "lib/pay.py": BODY}
NAME = {"a.py": "def load_cart():\n    pass\n"}, {"a.py": "pass\n"}


def doubts(repo):
    project = Project.open(repo.root)
    mentions = [mention for entry in project.memory.entries for mention in mentions_in(entry)]
    return [v.detail for _, v in verdicts_on(project.codebase, mentions) if v.state == "unknown"]


def written_after(repo, note, before, after):
    change(repo, before)
    commit = change(repo, after)
    change(repo, {"CLAUDE.md": f"# Notes\n\n- {note}\n"})
    return commit


@pytest.mark.parametrize(
    "note",
    [
        "Payments are made in `src/pay.py`.",
        "`src/pay.py` replaces tokens in receipts.",
        "Deleted cards are purged by `src/pay.py`.",
        "`src/pay.py` holds temporary tokens.",
        "Never call the bank outside `src/pay.py`.",
        "# Notes\n\n## Database migrations\n\n- They are run by `src/pay.py`.\n",
        "# Notes\n\n## Pull requests and release notes\n\n- `src/pay.py` writes them.\n",
        "`src/pay.py` fails if any card is empty.",
    ],
)
def test_everyday_words_hide_nothing_that_the_writer_cannot_have_known(repo, note):
    rot(repo, note, MOVE[0], {"src/pay.py": None})
    assert words(repo) == ["src/pay.py"]


@pytest.mark.parametrize(
    "note",
    [
        "The shim, `src/pay.py`, is no longer needed.",  # gone
        "`src/pay.py` is planned.",  # tentative
        "You must not bring back the shim `src/pay.py`.",  # warning
        "A bad merge broke `src/pay.py`.",  # story
        "Edit `lib/pay.py`; `src/pay.py` breaks the loader.",
    ],
)
def test_a_later_sentence_that_may_know_goes_to_the_reader(repo, note):
    commit = written_after(repo, note, *MOVE)
    assert not words(repo)
    assert [commit[:7] in detail for detail in doubts(repo)] == [True]


@pytest.mark.parametrize(
    "note",
    [
        "Read `src/pay.py` if it exists.",  # unsettled
        "Use the API instead of `src/pay.py`.",  # denied
        "The upstream repository has `src/pay.py`.",  # another-project
        "# Notes\n\n## Recent changes\n\n- Faster `src/pay.py`\n",  # past-title
    ],
)
def test_words_that_govern_a_literal_count_whenever_they_were_written(repo, note):
    rot(repo, note, *MOVE)
    assert not words(repo)


@pytest.mark.parametrize(
    "note",
    [
        "Name it after its job, e.g. `src/pay.py`.",  # example
        "The build writes it to `src/pay.py`.",  # to-make
        "# Notes\n\n## Example\n\n```sh\npython src/pay.py\n```\n",  # sample-title
    ],
)
@pytest.mark.parametrize(("file", "found"), [("CLAUDE.md", ["src/pay.py"]), (".serena/memories/a.md", [])])
def test_an_aside_counts_only_in_instructions_and_is_never_repaired(repo, note, file, found):
    rot(repo, note, *MOVE, file)
    assert words(repo) == found and not repo.check()["proposals"]


def test_a_later_sentence_is_a_finding_with_no_repair(repo):
    written_after(repo, "Edit `src/pay.py`.", *MOVE)
    assert words(repo) == ["src/pay.py"] and not repo.check()["proposals"]


def test_a_name_that_was_gone_before_the_note_goes_to_the_reader(repo):
    written_after(repo, "Call `load_cart()` first.", *NAME)
    assert not words(repo)
    assert "left a.py" in doubts(repo)[0]


def test_an_edit_beside_a_sentence_does_not_make_it_new(repo):
    rot(repo, "Edit `src/pay.py`. Be brief.", *MOVE)
    change(repo, {"CLAUDE.md": "# Notes\n\n- Edit `src/pay.py`. Be kind.\n"})
    fix(repo)
    assert "Edit `lib/pay.py`. Be kind." in repo.read("CLAUDE.md")


def test_a_literal_is_followed_into_the_file_that_it_moved_to(repo):
    rot(repo, "Call `load_cart()` first.", *NAME)
    change(repo, {"AGENTS.md": repo.read("CLAUDE.md"), "CLAUDE.md": "@AGENTS.md\n"})
    assert words(repo) == ["load_cart"]


FLAG = 'package cmd\n\nfunc init() {{\n\tflags.StringVar(&path, "{}", "", "where it lies")\n}}\n'
KEYS = "class Keys:\n    kept = 1\n{}"


@pytest.mark.parametrize(
    ("note", "before", "after", "found"),
    [
        (
            "Pass `--store-path`.",
            {"a.go": FLAG.format("store-path")},
            {"a.go": "package cmd\n"},
            "--store-path",
        ),
        ("Pass `--store-path`.", {"a.go": 'run("store-path")\n'}, {"a.go": "package cmd\n"}, None),
        ("Rules are in `.lintrc`.", {".lintrc": "a\n"}, {".lintrc": None}, ".lintrc"),
        ("Edit `/src/pay.py`.", MOVE[0], {"src/pay.py": None}, "/src/pay.py"),
        ("Call `/src/pay`.", {"src/pay/a.txt": "a\n"}, {"src/pay/a.txt": None}, None),
        (
            "# Notes\n\n```python\nuse(Keys.source_name)\n```\n",
            {"a.py": KEYS.format("    source_name = 2\n")},
            {"a.py": KEYS.format("")},
            "Keys.source_name",
        ),
    ],
)
def test_a_literal_is_bound_however_it_is_spelled(repo, note, before, after, found):
    rot(repo, note, before, after)
    assert words(repo) == ([found] if found else [])


@pytest.mark.parametrize(
    ("claude", "code"),
    [("Be brief.\n", "dead-evidence"), ("@AGENTS.md\n", "dead-link"), (Path("AGENTS.md"), "dead-link")],
)
def test_a_page_after_an_at_sign_is_reported_once_whoever_gets_the_file(repo, claude, code):
    if isinstance(claude, Path):
        (repo.root / "CLAUDE.md").symlink_to(claude)
    else:
        repo.write("CLAUDE.md", claude)
    rot(
        repo,
        "See @docs/pay.mdc for it.",
        {"docs/pay.mdc": BODY},
        {"docs/pay.mdc": None, "pay.mdc": BODY},
        "AGENTS.md",
    )
    result = repo.check()
    assert [(f["code"], f["file"], f["line"]) for f in stale(result)] == [(code, "AGENTS.md", 3)]
    assert not result["proposals"]


def test_a_bare_name_means_the_file_of_its_day(repo):
    change(repo, {"log.ts": "a\n"})
    change(repo, {"log.ts": None, "src/log.ts": "b\n", "a/MEMORY.md": "c\n"})
    commit = rot(
        repo, "Use `log.ts`, and keep `MEMORY.md` short.", {}, {"src/log.ts": None, "a/MEMORY.md": None}
    )
    assert [commit[:7] in finding["message"] for finding in stale(repo.check())] == [True]
    assert words(repo) == ["log.ts"]


def test_a_flag_that_is_declared_without_its_dashes_is_renamed_with_them(repo):
    rot(repo, "Pass `--store-path`.", {"a.go": FLAG.format("store-path")}, {"a.go": FLAG.format("store-dir")})
    fix(repo)
    assert "Pass `--store-dir`." in repo.read("CLAUDE.md")


def test_a_line_that_is_far_from_where_it_stood(repo):
    rot(
        repo,
        "See `a.py:3` and `b.py:3`.",
        {"a.py": BODY, "b.py": BODY},
        {"a.py": "\n" * 90 + BODY, "b.py": "\n" + BODY},
    )
    (finding,) = stale(repo.check())
    assert finding["message"] == "`a.py:3` is now line 93."


LICENCE = "".join(f"# Licensed under clause {n} of the licence\n" for n in range(14))
GUESSES = {
    "a licence": ({"src/pay.py": LICENCE + "a = 1\n"}, {"ui/theme.py": LICENCE + "b = 2\n"}),
    "an empty file": ({"src/pay.py": ""}, {"ui/pay.py": ""}),
    "an attic": (MOVE[0], {"archive/pay.py": BODY}),
    "a fixture": (MOVE[0], {"tests/pay.py": BODY}),
    "two into one": (
        {"src/pay.py": BODY, "src/bill.py": BODY + "a = 1\n"},
        {"src/bill.py": None, "src/money.py": BODY},
    ),
}


@pytest.mark.parametrize(("before", "after"), GUESSES.values(), ids=GUESSES)
def test_a_rename_that_git_only_guesses_is_no_repair(repo, before, after):
    rot(repo, "Edit `src/pay.py`.", before, {"src/pay.py": None, **after})
    assert words(repo) == ["src/pay.py"] and not repo.check()["proposals"]


def test_a_name_may_live_on_outside_a_sparse_checkout(repo):
    rot(
        repo,
        "Call `load_cart()`.",
        {"a/x.py": "def load_cart(): 1\n"},
        {"a/x.py": "pass\n", "b/y.py": "def load_cart(): 1\n"},
    )
    repo.git("sparse-checkout", "set", "a")
    result = repo.check()
    assert not stale(result) and "sparse checkout" in " ".join(result["unchecked"])


def test_a_name_may_live_on_in_the_rest_of_a_monorepo(repo):
    before = {"shop/a.py": "def load_cart(): 1\ndef drop_cart(): 1\n"}
    after = {"shop/a.py": "pass\n", "common/b.py": "def load_cart(): 1\n"}
    rot(repo, "Call `load_cart()` and `drop_cart()`.", before, after, "shop/CLAUDE.md")
    assert words(Repo(repo.root / "shop")) == ["drop_cart"]


def test_a_name_may_live_on_in_a_new_submodule(repo):
    rot(repo, "Call `load_cart()`.", NAME[0], NAME[1] | {".gitmodules": '[submodule "carts"]\n'})
    assert not words(repo)


@pytest.mark.parametrize(("more", "repairs"), [("", 1), (", the legacy way", 0)])
def test_a_note_that_git_cannot_date_is_repaired_only_if_its_words_are_plain(repo, more, repairs):
    change(repo, MOVE[0])
    change(repo, MOVE[1])
    repo.write("CLAUDE.md", f"- Edit `src/pay.py`{more}.\n")
    assert (words(repo), len(repo.check()["proposals"])) == (["src/pay.py"], repairs)


def test_a_repair_that_brings_a_page_into_view_can_be_undone(repo):
    page = "# Docker\n\n" + "".join(f"Step {n} builds an image.\n\n" for n in range(5))
    rot(
        repo,
        "For Docker, see [it](DOCKER.md).",
        {"DOCKER.md": page},
        {"DOCKER.md": None, "docs/DOCKER.md": page},
    )
    before = repo.read("CLAUDE.md")
    assert "(docs/DOCKER.md)" in fix(repo)["diff"]
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == before


@pytest.mark.parametrize(
    ("note", "real", "found"),
    [
        ("Prices are summed in `src/sum.py`.", ["src/cart/sum.py"], ["src/sum.py"]),
        ("Prices are summed in `src/sum.py`.", ["src/a.py", "lib/sum.py"], []),
        ("Prices are summed in `src/sum.py`.", ["src/cart/sum.py", "src/tax/sum.py"], []),
        ("Run `lint src/sum.py` on each file.", ["src/cart/sum.py"], []),
        ("Prices are summed in `src/.../sum.py`.", ["src/cart/sum.py"], []),
    ],
)
def test_a_path_that_never_existed_is_a_mistake_if_its_one_namesake_is_near(repo, note, real, found):
    change(repo, {"CLAUDE.md": f"- {note}\n", **dict.fromkeys(real, BODY)})
    assert words(repo) == found and not repo.check()["proposals"]


def test_a_row_that_never_existed_counts_in_a_document(repo):
    real = {f"src/{name}.py": BODY for name in "abcde"}
    tree = "```\nsrc/\n" + "".join(f"├── {name}.py\n" for name in "abcde") + "└── tax.py\n```\n"
    change(repo, {"CLAUDE.md": "- Read docs/layout.md first.\n", "docs/layout.md": tree, **real})
    assert words(repo) == ["tax.py"]


@pytest.mark.parametrize(("file", "found"), [("CLAUDE.md", ["npm install"]), (".claude/commands/up.md", [])])
def test_a_prompt_that_is_newer_than_the_lockfile_may_mean_any_project(repo, file, found):
    change(repo, {"package.json": "{}\n", "package-lock.json": "{}\n"})
    change(repo, {"package-lock.json": None, "pnpm-lock.yaml": "lockfileVersion: 9\n"})
    change(repo, {file: "- Run `npm install`.\n"})
    assert words(repo) == found


@pytest.mark.parametrize(
    ("line", "found"),
    [("from shop.rates import load_rates", ["shop.rates", "load_rates"]), ("load_rates()", [])],
)
def test_sample_code_does_not_make_up_what_it_imports(repo, line, found):
    before = {"shop/rates.py": "def load_rates():\n    pass\n", "shop/app.py": "pass\n"}
    rot(repo, f"```python\n{line}\n```\n", before, {"shop/rates.py": None})
    assert sorted(words(repo)) == sorted(found)


@pytest.mark.parametrize(
    ("file", "note", "found"),
    [
        ("CLAUDE.md", "Pages are listed in `site.yml`.", ["site.yml"]),
        ("CLAUDE.md", "不要再用 `site.yml`。", []),
        (".claude/skills/docs/SKILL.md", "Pages are listed in `site.yml`.", []),
    ],
)
def test_a_later_note_is_a_question_in_a_skill_or_another_language(repo, file, note, found):
    change(repo, {"site.yml": "pages: []\n", "app.py": "pass\n"})
    change(repo, {"site.yml": None})
    change(repo, {file: f"- {note}\n"})
    assert words(repo) == found


def test_a_name_after_a_style_of_naming_is_an_example(repo):
    rot(repo, "Use camelCase: `loadRates`.", {"a.js": "function loadRates() {}\n"}, {"a.js": None})
    assert not words(repo)


@pytest.mark.parametrize("is_tracked", [True, False])
@pytest.mark.parametrize(("ignored", "found"), [(".claude/\n", ["src/a.py"]), (".claude/\na.py\n", [])])
def test_a_note_in_an_ignored_folder_is_checked(repo, is_tracked, ignored, found):
    note = {".claude/rules/a.md": "- Sums are in `src/a.py`.\n"}
    change(repo, {"src/a.py": "A = 1\n", "src/b.py": "B = 1\n", **(note if is_tracked else {})})
    change(repo, {"src/a.py": None, ".gitignore": ignored, **note})
    assert words(repo) == found


@pytest.mark.parametrize(("rule", "found"), [("dist/", ["jobs/"]), ("jobs/", [])])
def test_a_gitignore_with_windows_line_ends_ignores_only_what_it_names(repo, rule, found):
    (repo.root / ".gitignore").write_bytes(f"{rule}\r\n\r\n*.log\r\n".encode())
    change(repo, {"CLAUDE.md": "- Jobs are in `jobs/`.\n", "jobs/a.py": "A = 1\n"})
    repo.git("add", "-f", "jobs")
    change(repo, {"b.py": "B = 1\n"})
    change(repo, {"jobs/a.py": None})
    assert words(repo) == found


@pytest.mark.parametrize(
    ("new", "found"), [("archive/src/jobs/a.py", ["src/jobs"]), ("api/src/jobs/b.py", [])]
)
def test_a_path_does_not_fit_what_was_put_away(repo, new, found):
    before = {"src/jobs/a.py": "A = 1\n", "src/b.py": "B = 1\n"}
    rot(repo, "Jobs are in `src/jobs`.", before, {"src/jobs/a.py": None, new: "C = 2\n"})
    assert words(repo) == found


@pytest.mark.parametrize(("folder", "found"), [("tools", ["jobs/"]), ("src/shop", [])])
def test_a_row_that_was_drawn_in_its_place_does_not_fit_a_deeper_one(repo, folder, found):
    before = {"jobs/a.py": "A = 1\n", "docs/a.txt": "a\n", "app.py": "B = 1\n"}
    tree = "```\nshop/\n├── docs/\n├── jobs/\n└── app.py\n```\n"
    rot(repo, tree, before, {"jobs/a.py": None, f"{folder}/jobs/a.py": "A = 1\n"})
    assert words(repo) == found


@pytest.mark.parametrize(("file", "found"), [("CLAUDE.md", ["models/"]), (".claude/commands/map.md", [])])
def test_a_prompt_may_draw_any_projects_tree(repo, file, found):
    tree = "".join(f"├── {name}/\n" for name in "abcde")
    change(repo, {file: f"```\n{tree}└── models/\n```\n", **{f"{name}/x.py": "A = 1\n" for name in "abcde"}})
    assert words(repo) == found
