"""Each kind of claim: what is found, what is mended, and what only looks stale."""

import json

import pytest

from tests.claims.helpers import change, fix, in_layout, rot, stale, words
from tests.helpers.support import STATE, fact, state_text, without_our_lines

BODY = "".join(f"def step_{n}():\n    return {n}\n" for n in range(9))


def package(**parts):
    return json.dumps(parts, indent=2)


def pom(version):
    return f"<project><properties><maven.compiler.release>{version}</maven.compiler.release></properties></project>"


# The note, the files before and after, the stale words, and the mended note where there is one.
ROTTEN = {
    "moved path": (
        "Edit `src/pay.py`.",
        {"src/pay.py": BODY},
        {"src/pay.py": None, "lib/pay.py": BODY},
        "src/pay.py",
        "Edit `lib/pay.py`.",
    ),
    "link of Cursor's": (
        "Edit [it](mdc:src/pay.py).",
        {"src/pay.py": BODY},
        {"src/pay.py": None, "lib/pay.py": BODY},
        "src/pay.py",
        "Edit [it](mdc:lib/pay.py).",
    ),
    "old value repeated": (
        "`PORT` is 80: open localhost:80.",
        {"a.py": "PORT = 80\n"},
        {"a.py": "PORT = 90\n"},
        "80",
        None,
    ),
    "new value there": (
        "`PORT` is 80, and 90 is for tests.",
        {"a.py": "PORT = 80\n"},
        {"a.py": "PORT = 90\n"},
        "80",
        None,
    ),
    "bare name": ("Styles are in skin.css.", {"web/skin.css": "a"}, {"web/skin.css": None}, "skin.css", None),
    "file to folder": (
        "See `src/step.rs`.",
        {"src/step.rs": "a"},
        {"src/step.rs": None, "src/step/mod.rs": "b"},
        "src/step.rs",
        "See `src/step/`.",
    ),
    "pattern": (
        "Jobs are `jobs/*.rb`.",
        {"jobs/a.rb": "a"},
        {"jobs/a.rb": None, "jobs/a.py": "b"},
        "jobs/*.rb",
        None,
    ),
    "letter case": (
        "Read `docs/Setup.md`.",
        {"docs/setup.md": "a"},
        {},
        "docs/Setup.md",
        "Read `docs/setup.md`.",
    ),
    "link": (
        "See [the guide](docs/a.md).",
        {"docs/a.md": BODY},
        {"docs/a.md": None, "docs/b.md": BODY},
        "docs/a.md",
        "See [the guide](docs/b.md).",
    ),
    "anchor": (
        "See [it](docs/a.md#setup).",
        {"docs/a.md": "# Setup\n"},
        {"docs/a.md": "# Start\n"},
        "docs/a.md#setup",
        None,
    ),
    "renamed name": (
        "Call `load_cart()` first.",
        {"a.py": "def load_cart(user):\n    pass\n"},
        {"a.py": "def read_cart(user):\n    pass\n"},
        "load_cart",
        "Call `read_cart()` first.",
    ),
    "name left its file": (
        "`load_cart` in `a.py` reads it.",
        {"a.py": "def load_cart(): 1\n"},
        {"a.py": "x = 1\n", "b.py": "def load_cart(): 1\n"},
        "load_cart",
        None,
    ),
    "variable": (
        "Set `SHOP_DEBUG` for traces.",
        {"a.rb": "ENV['SHOP_DEBUG']\n"},
        {"a.rb": "1\n"},
        "SHOP_DEBUG",
        None,
    ),
    "flag": (
        "Pass `--dry-walk` to see the plan.",
        {"a.py": "p.add_argument('--dry-walk')\n"},
        {"a.py": "1\n"},
        "--dry-walk",
        None,
    ),
    "make": (
        "Run `make seed`.",
        {"Makefile": "all:\n\ttrue\nseed:\n\ttrue\n"},
        {"Makefile": "all:\n\ttrue\n"},
        "make seed",
        None,
    ),
    "just": (
        "Run `just seed`.",
        {"justfile": "all:\n  true\nseed:\n  true\n"},
        {"justfile": "all:\n  true\n"},
        "just seed",
        None,
    ),
    "task": (
        "Run `task seed`.",
        {"Taskfile.yml": "tasks:\n  all: {}\n  seed: {}\n"},
        {"Taskfile.yml": "tasks:\n  all: {}\n"},
        "task seed",
        None,
    ),
    "npm": (
        "Run `npm run e2e`.",
        {"package.json": package(scripts={"e2e": "x"})},
        {"package.json": package(scripts={})},
        "npm run e2e",
        None,
    ),
    "lockfile": (
        "Run `yarn lint`.",
        {"package.json": package(scripts={"lint": "x"}), "yarn.lock": "a"},
        {"yarn.lock": None, "pnpm-lock.yaml": "b"},
        "yarn lint",
        "Run `pnpm run lint`.",
    ),
    "go": (
        "Needs Go 1.20.",
        {"go.mod": "module a\n\ngo 1.20\n"},
        {"go.mod": "module a\n\ngo 1.24\n"},
        "1.20",
        "Needs Go 1.24.",
    ),
    "python": (
        "Needs Python 3.9+.",
        {"pyproject.toml": '[project]\nrequires-python = ">=3.9"\n'},
        {"pyproject.toml": '[project]\nrequires-python = ">=3.11"\n'},
        "3.9",
        "Needs Python 3.11+.",
    ),
    "react": (
        "The UI is React 17.",
        {"package.json": package(dependencies={"react": "^17.0.2"})},
        {"package.json": package(dependencies={"react": "^19.1.0"})},
        "17",
        "The UI is React 19.",
    ),
    "rust": (
        "We use tokio 0.2.",
        {"Cargo.toml": '[dependencies]\ntokio = "0.2"\n'},
        {"Cargo.toml": '[dependencies]\ntokio = "1.38"\n'},
        "0.2",
        "We use tokio 1.38.",
    ),
    "java": ("Built with Java 17.", {"pom.xml": pom(17)}, {"pom.xml": pom(21)}, "17", "Built with Java 21."),
    "ruby": (
        "It runs on Ruby 3.1.",
        {".ruby-version": "3.1.4\n"},
        {".ruby-version": "3.3.0\n"},
        "3.1",
        "It runs on Ruby 3.3.",
    ),
    "a format with no parser": (
        "Lantern 3.5 for the pages.",
        {"mix.lst": "lantern ~> 3.5.20\n"},
        {"mix.lst": "lantern ~> 4.1.0\n"},
        "3.5",
        "Lantern 4.1 for the pages.",
    ),
    "port": (
        "The site is at http://localhost:4310.",
        {"package.json": package(scripts={"dev": "vite --port 4310", "docs": "serve --port 6100"})},
        {"package.json": package(scripts={"dev": "vite --port 4520", "docs": "serve --port 6100"})},
        "4310",
        "The site is at http://localhost:4520.",
    ),
    "link from the top": (
        "See [it](/docs/a.md).",
        {"docs/a.md": BODY},
        {"docs/a.md": None, "docs/b.md": BODY},
        "/docs/a.md",
        "See [it](/docs/b.md).",
    ),
    "link whose title is its path": (
        "See [`a.md`](docs/a.md).",
        {"docs/a.md": BODY},
        {"docs/a.md": None, "docs/b.md": BODY},
        "docs/a.md",
        "See [`b.md`](docs/b.md).",
    ),
    "anchor that only a fence has": (
        "See [it](docs/a.md#setup).",
        {"docs/a.md": "# Setup\n"},
        {"docs/a.md": "# Start\n\n```sh\n# Setup\n```\n"},
        "docs/a.md#setup",
        None,
    ),
    "name that only a comment has": (
        "Call `load_cart()` first.",
        {"a.py": "def load_cart():\n    pass\n"},
        {"a.py": "# Once, load_cart did this.\n"},
        "load_cart",
        None,
    ),
    "member": (
        "Add one with `Oven.loaf()`.",
        {"a.ts": "class Oven {\n  loaf() {}\n}\n", "b.ts": "use({ loaf: 1 })\n"},
        {"a.ts": "class Oven {\n}\n"},
        "Oven.loaf",
        None,
    ),
    "key": ("Set `shop_wait`.", {"a.py": "get('shop_wait')\n"}, {"a.py": "1\n"}, "shop_wait", None),
    "route": ("Poll `/api/carts`.", {"a.py": "get('/api/carts')\n"}, {"a.py": "1\n"}, "/api/carts", None),
    "skill": (
        "Run `/shelf-count` first.",
        {".claude/skills/shelf-count/SKILL.md": BODY},
        {".claude/skills/shelf-count/SKILL.md": None, ".claude/skills/stock/SKILL.md": BODY},
        "/shelf-count",
        None,
    ),
    "script that is a dependency's name too": (
        "Run `npm run jest`.",
        {"package.json": package(scripts={"jest": "x"})},
        {"package.json": package(devDependencies={"jest": "1"})},
        "npm run jest",
        None,
    ),
    "renamed target": (
        "Run `make seed-db`.",
        {"Makefile": "seed-db:\n\ttrue\n"},
        {"Makefile": "fill-db:\n\ttrue\n"},
        "make seed-db",
        "Run `make fill-db`.",
    ),
    "whole path with a namesake": (
        "It starts in `src/index.ts`.",
        {"src/index.ts": "a", "docs/src/index.ts": "b"},
        {"src/index.ts": None},
        "src/index.ts",
        None,
    ),
    "dependency": (
        "State is kept with **zustand**.",
        {"package.json": package(dependencies={"zustand": "4"})},
        {"package.json": package(dependencies={})},
        "zustand",
        None,
    ),
    "setting": (
        "Note: `MAX_TRIES` is 3.",
        {"a.py": "MAX_TRIES = 3\n"},
        {"a.py": "MAX_TRIES = 5\n"},
        "3",
        "Note: `MAX_TRIES` is 5.",
    ),
    "count": (
        "There are 6 plugins in `plugins/`.",
        {f"plugins/{n}.py": "a" for n in range(6)},
        {f"plugins/{n}.py": "b" for n in range(6, 10)},
        "6",
        None,
    ),
}


@pytest.mark.parametrize(("note", "before", "after", "text", "mended"), ROTTEN.values(), ids=ROTTEN)
def test_a_stale_claim_is_found_at_its_line_and_mended_if_one_answer_is_right(
    repo, note, before, after, text, mended
):
    rot(repo, note, before, after)
    (finding,) = stale(repo.check())
    assert finding["places"] == [{"file": "CLAUDE.md", "line": 3, "text": text}]
    fix(repo)
    assert repo.read("CLAUDE.md") == f"# Notes\n\n- {mended or note}\n"
    assert bool(stale(repo.check())) == (not mended)


# A count is changed by many commits, and what was always wrong by none.
BY_ONE_COMMIT = {name: case[:3] for name, case in ROTTEN.items() if case[2] and "plugins" not in case[0]}


@pytest.mark.parametrize(("note", "before", "after"), BY_ONE_COMMIT.values(), ids=BY_ONE_COMMIT)
def test_a_finding_names_the_commit_that_caused_it(repo, note, before, after):
    commit = rot(repo, note, before, after)
    (finding,) = stale(repo.check())
    assert commit[:7] in finding["message"]


SOUND = {
    "a style of name": (
        "Constants are in `UPPER_SNAKE_CASE`.",
        {"a.py": "UPPER_SNAKE_CASE = 1\n"},
        {"a.py": "1\n"},
    ),
    "put together": (
        "Link `engine_socket`.",
        {"a.py": "def engine_socket(): 1\n"},
        {"a.py": 'names = [f"engine_{kind}" for kind in ("socket", "pipe")]\n'},
    ),
    "both versions": (
        "We target Go 1.24, and test on Go 1.20.",
        {"go.mod": "go 1.20\n"},
        {"go.mod": "go 1.24\n"},
    ),
    "numbers": ("Write one a line, so `#1/#2` is out.", {"1/a.txt": "a"}, {"1/a.txt": None}),
    "a library's namesake": (
        "Call `auth.get_user()`.",
        {"a.py": "def get_user():\n    pass\n"},
        {"a.py": "def find_user():\n    pass\n"},
    ),
    "another program's flag": (
        "Run `git push --dry-run`.",
        {"a.py": 'p.add_argument("--dry-run")\n'},
        {"a.py": "pass\n"},
    ),
    "example": (
        "Name it after its job, e.g. `load_cart()`.",
        {"a.py": "def load_cart(): 1\n"},
        {"a.py": "1\n"},
    ),
    "says so": ("`src/old.py` was removed; use the API.", {"src/old.py": "a"}, {"src/old.py": None}),
    "successor": ("`src/old.py` (now in the API) does it.", {"src/old.py": "a"}, {"src/old.py": None}),
    "prohibition": ("Never call `load_cart()`.", {"a.py": "def load_cart(): 1\n"}, {"a.py": "1\n"}),
    "ignored output": (
        "Open `out/app.js`.",
        {"out/app.js": "a"},
        {"out/app.js": None, ".gitignore": "out/\n"},
    ),
    "namesake": ("See `config.py`.", {"a/config.py": "a", "b/config.py": "b"}, {"a/config.py": None}),
    "never there": ("See `src/imagined.py` and `madeUpName`.", {"src/a.py": "a"}, {}),
    "a library's name": (
        "Join with `DirectorySeparatorChar`.",
        {"a.ps1": "x([IO.Path]::DirectorySeparatorChar)\n"},
        {"a.ps1": "1\n"},
    ),
    "another program's variable": (
        "Export `GITHUB_TOKEN` for gh.",
        {"a.sh": "echo $GITHUB_TOKEN\n"},
        {"a.sh": "1\n"},
    ),
    "of that version": ("Go 1.20 has a slow linker.", {"go.mod": "go 1.20\n"}, {"go.mod": "go 1.24\n"}),
    "a minimum": ("Needs Node 18+.", {"Dockerfile": "FROM node:18\n"}, {"Dockerfile": "FROM node:22\n"}),
    "an order": ("Set `MAX_TRIES=3` to debug.", {"a.py": "MAX_TRIES = 3\n"}, {"a.py": "MAX_TRIES = 5\n"}),
    "included makefile": (
        "Run `make seed`.",
        {"Makefile": "seed:\n\ttrue\n"},
        {"Makefile": "include db.mk\n", "db.mk": "seed:\n\ttrue\n"},
    ),
    "a dependency's name": (
        "Run `yarn jest`.",
        {"package.json": package(scripts={"jest": "x"})},
        {"package.json": package(devDependencies={"jest": "1"})},
    ),
    "a target in a variable": (
        "Run `make lint`.",
        {"Makefile": "lint:\n\ttrue\n"},
        {"Makefile": "CHECKS := lint spell\n$(CHECKS):\n\ttrue\n"},
    ),
    "a target under a pattern": (
        "Run `make test-db`.",
        {"Makefile": "test-db:\n\ttrue\n"},
        {"Makefile": "test-%:\n\ttrue\n"},
    ),
    "a tag in an argument": (
        "It runs on Node 22.",
        {"Dockerfile": "FROM node:22\n", "package.json": package(engines={"node": ">=18"})},
        {"Dockerfile": "ARG V=22\nFROM node:${V}\n"},
    ),
    "a version in another notation": (
        "It targets Java 11.",
        {"build.gradle": "languageVersion = JavaLanguageVersion.of(11)\n"},
        {"build.gradle": "sourceCompatibility = JavaVersion.VERSION_1_8\n"},
    ),
    "a dependency in another file": (
        "It is served by Gunicorn.",
        {"requirements.txt": "gunicorn==22.0\n"},
        {"requirements.txt": "-r requirements/base.txt\n", "requirements/base.txt": "gunicorn==22.0\n"},
    ),
    "a branch": ("Rebase on `origin/main`.", {"tests/git/origin/main": "a"}, {"tests/git/origin/main": None}),
    "a file that the code makes": (
        "State is in `state.json`.",
        {"state.json": "{}", "a.py": "open('state.json', 'w')\n"},
        {"state.json": None},
    ),
    "an inherited member": (
        "Add one with `Oven.loaf()`.",
        {"a.py": "class Oven:\n    def loaf(self): 1\n"},
        {"a.py": "class Oven(Base):\n    pass\n", "b.py": "class Base:\n    def loaf(self): 1\n"},
    ),
    "a route under a prefix": (
        "Poll `/api/carts`.",
        {"a.py": "get('/api/carts')\n"},
        {"a.py": "mount('/api').get('/carts')\n"},
    ),
    "a heading in HTML": (
        "See [it](a.md#quick-start).",
        {"a.md": '<h2 align="center">Quick start</h2>\n'},
        {},
    ),
    "a class of characters": ("Match with [[:digit:]] here.", {}, {}),
}


@pytest.mark.parametrize(("note", "before", "after"), SOUND.values(), ids=SOUND)
def test_what_only_looks_stale(repo, note, before, after):
    rot(
        repo,
        f"# Notes\n\n- {note}\n- Start at `main.c`.\n",
        before | {"main.c": "a"},
        after | {"main.c": None},
    )
    assert words(repo) == ["main.c"]


@pytest.mark.parametrize("layout", ["AGENTS.md", ".serena/memories/notes.md", "tiers", "ledger"])
def test_every_layout_has_the_same_findings_and_repairs(repo, layout):
    cases = [ROTTEN[name] for name in ("moved path", "variable", "make", "go", "setting")]
    file = in_layout(repo, layout, [case[0] for case in cases])
    change(
        repo, {path: text for case in cases for path, text in case[1].items()}, when="2026-12-02T12:00:00Z"
    )
    change(repo, {path: text for case in cases for path, text in case[2].items()})
    places = [place for finding in stale(repo.check()) for place in finding["places"]]
    assert [place["text"] for place in places] == [case[3] for case in cases]
    assert all(place["text"] in repo.read(file).split("\n")[place["line"] - 1] for place in places)
    before = repo.read(file)
    fix(repo)
    assert all((case[4] or case[0]) in repo.read(file) for case in cases)
    repo.hygiene("undo")
    assert all(case[0] in repo.read(file) for case in cases)
    assert without_our_lines(repo.read(file)) == without_our_lines(before)


def test_only_a_row_that_holds_nothing_else_goes_with_its_file(repo):
    tree = "```\nsrc/\n├── a.py\n├── b.py   # second\n├── c.py\n├── e.py\n└── d.py\n```\n"
    table = "| file | job |\n|---|---|\n| `src/a.py` | first |\n| `src/d.py` | last |\n"
    items = "- `src/a.py`\n- `src/d.py`\n- `src/b.py`: never on Fridays\n"
    note = f"# Map\n\n{tree}\n{table}\n{items}"
    rot(repo, note, {f"src/{name}.py": name for name in "abcde"}, {"src/b.py": None, "src/d.py": None})
    assert sorted(place["line"] for f in stale(repo.check()) for place in f["places"]) == [6, 9, 15, 18, 19]
    fix(repo)
    assert repo.read("CLAUDE.md") == note.replace("├── e.py\n└── d.py", "└── e.py").replace(
        "- `src/d.py`\n", ""
    )
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == note


def test_a_folder_that_was_poured_into_another_is_not_renamed_in_the_note(repo):
    note = "Keep `tools/extra/` for one-off scripts."
    rot(repo, note, {"tools/extra/a.py": BODY, "src/b.py": "b"}, {"tools/extra/a.py": None, "src/a.py": BODY})
    (repo.root / "tools/extra").rmdir()
    assert len(stale(fix(repo))) == 1
    assert note in repo.read("CLAUDE.md")


def test_a_status_that_stood_through_much_work_is_one_finding(repo):
    change(
        repo,
        {"CLAUDE.md": "# A\n\n## Current focus\n\n- The cart\n- The till\n"},
        when="2026-06-01T12:00:00Z",
    )
    for number in range(55):
        change(repo, {"a.py": f"x = {number}\n"})
        if number == 20:
            assert not stale(repo.check())
    assert [finding["code"] for finding in stale(repo.check())] == ["stale-status"]


def test_a_name_that_left_many_files_at_once_is_placed_where_it_was_defined(repo):
    users = {f"src/{letter}.py": "charge_card()\n" for letter in "abcxyz"}
    before = users | {"src/pay.py": "def charge_card():\n    pass\n"}
    rot(repo, "Call `charge_card` to bill.", before, dict.fromkeys(before, "pass\n"))
    (finding,) = stale(repo.check())
    assert "src/pay.py" in finding["message"]


MOVE = {"src/pay.py": BODY}, {"src/pay.py": None, "lib/pay.py": BODY}


def test_a_heading_that_its_file_links_to_is_not_reworded(repo):
    note = "# Notes\n\n- [Pay](#about-srcpaypy)\n\n## About `src/pay.py`\n\nIt pays.\n"
    rot(repo, note, *MOVE)
    fix(repo)
    assert (words(repo), repo.read("CLAUDE.md")) == (["src/pay.py"], note)


def test_a_fact_that_names_its_evidence_is_mended_in_both_places(repo):
    rot(repo, state_text(durable=fact("pay", "It pays in `src/pay.py`", evidence="src/pay.py")), *MOVE, STATE)
    fix(repo)
    assert repo.memory().count("lib/pay.py") == 2 and not words(repo)


def test_only_a_person_repoints_a_security_note(repo):
    rot(repo, "[security] Only `src/pay.py` reads keys.", *MOVE)
    assert repo.proposal("repoint")["gate"] == "human"


def test_an_archived_file_tells_of_its_own_day(repo):
    rot(repo, "Edit `src/pay.py`.", *MOVE, "archive/2025/CLAUDE.md")
    assert not words(repo)


def test_a_repair_that_the_code_page_cannot_hold_stops_no_other(repo):
    note = "# Café\n\n- Edit `src/pay.py`.\n- `MAX_TRIES` is {}.\n"
    change(
        repo,
        {"CLAUDE.md": note.format(3).encode("cp1252"), "a.py": "MAX_TRIES = 3\n", **MOVE[0]},
        when="2026-12-02T12:00:00Z",
    )
    change(repo, {"a.py": "MAX_TRIES = 5\n", "src/pay.py": None, "печать/pay.py": BODY})
    fix(repo)
    assert repo.files()["CLAUDE.md"] == note.format(5).encode("cp1252")


@pytest.mark.parametrize(("real", "found"), [(5, ["src/made_up.py"]), (4, [])])
def test_a_path_that_never_existed_counts_in_a_list_whose_other_paths_hold(repo, real, found):
    files = {f"src/part_{n}.py": "a = 1\n" for n in range(real)}
    rows = "".join(f"- `{path}`: one part\n" for path in [*files, "src/made_up.py"])
    change(repo, files | {"CLAUDE.md": f"# Parts\n\n{rows}- Test with `src/any_part.py`.\n"})
    assert words(repo) == found and not repo.check()["proposals"]
