"""The ways in which people write a path, a name or a command, and the sentences that no repair may touch."""

import pytest

from tests.claims.helpers import change, fix, rot, words
from tests.helpers.support import Repo, codes

CODE = "".join(f"def job_{n}(x):\n    return x + {n}\n" for n in range(10))
MORE = "".join(f"def task_{n}(x):\n    return x * {n}\n" for n in range(5))
SCRIPTS = '{"scripts": {"e2e": "playwright"}}\n'
CLAP = "struct Args {\n    #[arg(long)]\n    dry_run: bool,\n}\n"
FOUND = [
    ("`GET /api/orders` lists them.", "r.py", 'app.get("/api/orders")\n', "/api/orders"),
    ("The `Basket` holds items.", "o.py", "class Basket:\n    pass\n", "Basket"),
    ("Hotfixes go to `release`.", "o.py", "def release():\n    pass\n", ""),
    ("**CartView**: shows it.", "o.py", "class CartView:\n    pass\n", "CartView"),
    ("Keep it `strict`.", "o.py", "strict = True\n", ""),
    ("`pnpm --filter web e2e`", "web/package.json", SCRIPTS, "pnpm --filter web e2e"),
    ("`make -C api migrate`", "api/Makefile", "migrate:\n\ttrue\n", "make -C api migrate"),
    ("`app/[id]/page.tsx` shows one.", "app/[id]/page.tsx", CODE, "app/[id]/page.tsx"),
    ("`app/(auth)/in/page.tsx` logs in.", "app/(auth)/in/page.tsx", CODE, "app/(auth)/in/page.tsx"),
    ("See `app/[id]/page.test.tsx`.", "app/[id]/page.test.tsx", CODE, "app/[id]/page.test.tsx"),
    ("Run `cd frontend && ls`.", "frontend/a.js", CODE, "frontend"),
    ("Run `git clone url && cd shop`.", "shop/a.py", CODE, ""),
    ("`--listen-addr` sets it.", "main.go", 'var a = flag.String("listen-addr", "", "")\n', "--listen-addr"),
    ("`--dry-run` only shows.", "main.rs", CLAP, "--dry-run"),
]


@pytest.mark.parametrize(("note", "file", "text", "found"), FOUND)
def test_it_is_found_when_its_file_goes(repo, note, file, text, found):
    rot(repo, note, {file: text, "app/main.py": "pass\n"}, {file: None})
    repo.git("clean", "-qfd")
    assert words(repo) == ([found] if found else [])


@pytest.mark.parametrize(
    ("name", "file", "line"),
    [("Rails", "Gemfile", 'gem "rails", "~> {}"\n'), ("PostgreSQL", "compose.yml", "image: postgres:{}\n")],
)
def test_a_version_is_mended_however_its_file_spells_the_name(repo, name, file, line):
    rot(repo, f"{name} 7.1", {file: line.format("7.1")}, {file: line.format("8.0")})
    assert f"+- {name} 8.0" in fix(repo)["diff"]


SWITCH = 'on = os.getenv("{}")\nif {}on:\n    fake()\n'
GEM = {"Gemfile": 'gem "rails", "~> 7.1.0"\n'}
NEWER_GEM = {"Gemfile": 'gem "rails", "~> 7.2.0"\n'}
CI, WAIT = ".github/workflows/ci.yml", "TIMEOUT_{0} = {1}\nwait(TIMEOUT_{0})\n"
SUM = {"a.ts": "export function calcSum() {}\n"}
LEFT = [
    ("Rails 7.1 defaults are loaded at the start.", GEM, NEWER_GEM),
    ("`normalizes` needs Rails 7.1", GEM, NEWER_GEM),
    ("Branch prefixes: `fix/`, `docs/`", {"docs/a.md": CODE}, {"docs/a.md": None, "site/a.md": CODE}),
    ("Line length: 88 characters", {"a.ini": "line_length = 88\n"}, {"a.ini": "line_length = 99\n"}),
    (
        "`make test`",
        {"Makefile": ".PHONY: test\ntest:\n\tgo test\n"},
        {"Makefile": ".PHONY: test\nall:\n\tgo test -v\n"},
    ),
    ("`calcSum` sums.", SUM, {"a.ts": "const z = 1 // was calcSum\n"}),
    ("`calcSum` sums.", SUM, {"a.ts": "/*\nexport function calcSum() {}\n*/\n"}),
    (
        "`calcSum` sums.",
        SUM,
        {"a.ts": None, "b.py": 'def add():\n    """Adds.\n\n    Like calcSum.\n    """\n'},
    ),
    ("It loads `etc/a.yml`.", {"etc/a.yml": CODE}, {"etc/a.yml": None, "etc/a.example.yml": CODE}),
    ("See `src/a.py`.", {"src/a.py": CODE}, {"src/a.py": None, "Shop.Tests/a.py": CODE}),
    (
        "`yarn e2e src --fix`",
        {"package.json": SCRIPTS, "yarn.lock": "#\n"},
        {"yarn.lock": None, "package-lock.json": "{}\n"},
    ),
    ("Rails 7.1 ist veraltet.", GEM, NEWER_GEM),
    ("Composite keys (Rails 7.1)", GEM, NEWER_GEM),
    ("## Known bad versions\n\n- Rails 7.1\n", GEM, NEWER_GEM),
    ("Rails 7.1.0", GEM, {"Gemfile": 'gem "rails", "8.0.0-rc1"\n'}),
    ("Ubuntu 22.04 (Jammy)", {"Dockerfile": "FROM ubuntu:22.04\n"}, {"Dockerfile": "FROM ubuntu:24.04\n"}),
    ("Production runs Ubuntu 22.04.", {CI: "runs-on: ubuntu-22.04\n"}, {CI: "runs-on: ubuntu-24.04\n"}),
    ("The site is on port 3000.", {"api/app.ini": "port=3000\n"}, {"api/app.ini": "port=4000\n"}),
    ("Subject length: 72", {"a.ini": "line_length = 72\n"}, {"a.ini": "line_length = 88\n"}),
    ("`TIMEOUT_MS` is short.", {"a.py": WAIT.format("MS", 5000)}, {"a.py": WAIT.format("SECONDS", 5)}),
    (
        "`npm install`, not pnpm",
        {"package-lock.json": "{}\n"},
        {"package-lock.json": None, "pnpm-lock.yaml": "a: 1\n"},
    ),
    ("`cd web && make`", {"web/a.py": CODE}, {"web/a.py": None, "apps/web/a.py": MORE}),
    (
        "`cd api && python bin/a.py`",
        {"api/bin/a.py": CODE, "api/b.py": MORE},
        {"api/bin/a.py": None, "tools/a.py": CODE},
    ),
    (
        "`eslint app/a/page.tsx`",
        {"app/a/page.tsx": CODE},
        {"app/a/page.tsx": None, "app/(main)/a/page.tsx": CODE},
    ),
    ("See [a.md](mdc:docs/a.md).", {"docs/a.md": CODE}, {"docs/a.md": None, "docs/b.md": CODE}),
    ("`node bin/a.js`", {"bin/a.js": CODE}, {"bin/a.js": None, "bin/a.ts": CODE}),
    ("Log in through `etc/db.yml`.", {"etc/db.yml": CODE}, {"etc/db.yml": None, "etc/db.yml.example": CODE}),
    (
        "Tasks are in `src/u.py`.",
        {"src/u.py": CODE + MORE},
        {"src/u.py": None, "src/j.py": CODE, "src/t.py": MORE},
    ),
    (
        "Add nothing to `src/old_api.py`, which will be removed.",
        {"src/old_api.py": CODE},
        {"src/old_api.py": None, "src/api.py": CODE},
    ),
    (
        "`PAGE_SIZE` is 20, so 100 rows take 5 pages.",
        {"s.py": "PAGE_SIZE = 20\n"},
        {"s.py": "PAGE_SIZE = 50\n"},
    ),
    (
        "Express 4 (errors need a wrapper)",
        {"deps.json": '{"express": "4"}\n'},
        {"deps.json": '{"express": "5"}\n'},
    ),
    (
        "`USE_MOCKS` keeps it offline.",
        {"s.py": SWITCH.format("USE_MOCKS", "")},
        {"s.py": SWITCH.format("USE_REAL_API", "not ")},
    ),
    (
        "`npm --prefix web run e2e`",
        {"web/package.json": SCRIPTS, "package-lock.json": "{}\n"},
        {"package-lock.json": None, "pnpm-lock.yaml": "a: 1\n"},
    ),
]


@pytest.mark.parametrize(("note", "before", "after"), LEFT)
def test_it_is_found_and_left_where_the_sentence_may_not_stay_true(repo, note, before, after):
    rot(repo, note, before, after)
    assert len(words(repo)) == 1 and not fix(repo)["diff"]


ROUTE = {"routes.py": 'get("/api/posts/:id")\n'}
STILL_TRUE = [
    ("| Kind | Example |\n|---|---|\n| Function | `calcSum` |\n", SUM, {"a.ts": None}),
    ("Use `VOLATILE` rarely.", {"dump.xml": "<a>CREATE FUNCTION f VOLATILE</a>\n"}, {"dump.xml": None}),
    ("`npm run e2e`", {"node_modules/a/package.json": SCRIPTS}, {"node_modules/a/package.json": None}),
    ("We sum by hand, NOT with all-purpose `calcSum`.", SUM, {"a.ts": None}),
    ("It works as Ramda's `calcSum` does.", SUM, {"a.ts": None}),
    ("We adopted Rails 7.1.", GEM, NEWER_GEM),
    ("`calcSum` sums.", SUM, {"a.ts": None, "b.py": 'run(\n    """\n    SELECT calcSum(x)\n    """\n)\n'}),
    ("`calcSum` sums.", SUM, {"a.ts": 'glob("src/*");\nexport function calcSum(a) {} /* pure */\n'}),
    ("`make lint`", {"Makefile": "lint:\n\truff\n"}, {"Makefile": "JOBS = a \\\n\tlint\n$(JOBS):\n\truff\n"}),
    ("`task db:up`", {"Taskfile.yml": "tasks:\n  db:up:\n"}, {"Taskfile.yml": "includes:\n  db: db.yml\n"}),
    (
        "`jobs/` may hold at most 5 files.",
        {f"jobs/{n}.py": "a" for n in range(5)},
        {f"jobs/x{n}.py": "a" for n in range(5)},
    ),
    ("Rails 7.1+", GEM, {"Gemfile": 'gem "rails", "< 8.0"\n'}),
    ("Python 3", {CI: "uses: actions/setup-python@v3\n"}, {CI: "uses: actions/setup-python@v5\n"}),
    ("pytest 7", {"dev.in": "pytest-cov==7.0\npytest\n"}, {"dev.in": "pytest-cov==8.0\npytest\n"}),
    ("Keep lines under 80 characters.", {"a.ini": "fail_under = 80\n"}, {"a.ini": "fail_under = 90\n"}),
    ("## Never commit\n\n- `.env`\n- `keys.json`\n", {"keys.json": CODE}, {"keys.json": None}),
    (
        "From `mobile/`, run `./bin/go.sh`.",
        {"bin/go.sh": CODE, "mobile/bin/go.sh": MORE},
        {"bin/go.sh": None, "tools/go.sh": CODE},
    ),
    (
        "It reads `app.toml`.",
        {"app.toml": CODE, "main.py": 'load("app.toml")\n'},
        {"app.toml": None, "sample.toml": CODE},
    ),
    (
        "Import `fmtDate` from `u/index.ts`.",
        {"u/index.ts": "export function fmtDate() {}\n"},
        {"u/index.ts": 'export * from "./date";\n', "u/date.ts": "export function fmtDate() {}\n"},
    ),
    (
        "# Notes\n\n```\n"
        + "".join(f"├── {name}.py\n" for name in "abcde")
        + "└── logs/  # created at start\n```\n",
        {f"{name}.py": CODE for name in "abcde"},
        {"g.py": MORE},
    ),
    ("`MOST_TRIES` is 2.", {"a.sh": "MOST_TRIES=2\n"}, {"a.sh": "MOST_TRIES=${MOST_TRIES:-2}\n"}),
    ("# Notes\n\n```\n~/.shop/\n├── a.py\n└── b.py\n```\n", {"a.py": CODE}, {"a.py": None}),
    (
        "## Suggested layout\n\n```\n" + "".join(f"├── {name}.py\n" for name in "abcdef") + "```\n",
        {f"{name}.py": CODE for name in "abcde"},
        {"g.py": MORE},
    ),
    ("Rails 7.1", GEM, {"Gemfile": 'gem "rails", ">= 7.0"\n'}),
    ("`GET /api/posts/:id` shows one.", ROUTE, {"routes.py": 'resources("posts")\n'}),
    ("`GET /api/posts/:id` shows one.", ROUTE, {"routes.py": None, "app/api/posts/[id]/route.ts": CODE}),
    (
        "Set `OPENAI_API_KEY`.",
        {"a.py": 'openai.Client(env["OPENAI_API_KEY"])\n'},
        {"a.py": "openai.Client()\n"},
    ),
]


@pytest.mark.parametrize(("note", "before", "after"), STILL_TRUE)
def test_what_may_still_be_true_is_no_finding(repo, note, before, after):
    rot(repo, note, before, after)
    assert not words(repo)


def test_a_command_keeps_its_folder_and_a_padded_table_its_columns(repo):
    table = "| run                   | job  |\n|---|---|\n| `cd api && sh bin/a.sh`      | seed |\n"
    rot(repo, table, {"api/bin/a.sh": CODE}, {"api/bin/a.sh": None, "api/tools/a.sh": CODE})
    assert "+| `cd api && sh tools/a.sh`    | seed |" in fix(repo)["diff"]


def test_a_mention_follows_its_file_into_a_package(repo):
    note = "- See @src/a.py for that.\n"
    moved = {"src/a.py": None, "app/src/a.py": CODE, "CLAUDE.md": None, "app/CLAUDE.md": note}
    rot(repo, note, {"src/a.py": CODE}, moved)
    assert not words(repo)


@pytest.mark.parametrize(("host", "found"), [("localhost", []), ("db.shop.io", ["secret"])])
def test_a_local_password_that_is_its_users_name_is_a_sample(repo, host, found):
    repo.write("CLAUDE.md", f"```sh\nURL=postgresql://tallyho:tallyho@{host}/shop\n```\n")
    assert codes(repo.json("check", code=None)) == found


@pytest.mark.parametrize(("second", "found"), [("a.py", ["src/jobs/"]), ("b.py", [])])
def test_a_folder_comes_and_goes_only_if_it_has_new_files_each_time(repo, second, found):
    rot(
        repo,
        "Jobs are in `src/jobs/`.",
        {"src/jobs/a.py": CODE, "src/main.py": MORE},
        {"src/jobs/a.py": None},
    )
    change(repo, {f"src/jobs/{second}": CODE})
    change(repo, {f"src/jobs/{second}": None})
    repo.git("clean", "-qfd")
    assert words(repo) == found


def scripts(name):
    return {"package.json": f'{{"scripts": {{\n"{name}": "vite",\n"types": "tsc"\n}}}}\n'}


@pytest.mark.parametrize(
    ("note", "before", "after", "mended"),
    [
        (
            "`line-length` is 88.",
            {"ruff.toml": "line-length = 88\n"},
            {"ruff.toml": "line-length = 99\n"},
            "`line-length` is 99.",
        ),
        (
            "`app/mem/a.py`",
            {"api/app/mem/a.py": CODE},
            {"api/app/mem/a.py": None, "api/app/mem/core/a.py": CODE},
            "`app/mem/core/a.py`",
        ),
        ("`npm start`", scripts("start"), scripts("dev"), "`npm run dev`"),
        ("`npm test`", scripts("test"), scripts("test:unit"), "`npm run test:unit`"),
        ("`pnpm bootstrap`", scripts("bootstrap"), scripts("setup"), "`pnpm run setup`"),
        ("`bin/go.sh --fast`", {"bin/go.sh": CODE}, {"bin/go.sh": None, "go.sh": CODE}, "`./go.sh --fast`"),
        (
            "Dev port: 5173",
            {"vite.config.ts": "port: 5173,\n"},
            {"vite.config.ts": "port: 3001,\n"},
            "Dev port: 3001",
        ),
    ],
)
def test_a_mended_command_or_value_works(repo, note, before, after, mended):
    rot(repo, note, before, after)
    assert f"+- {mended}" in fix(repo)["diff"]


@pytest.mark.parametrize(
    ("note", "states"),
    [
        (
            "`a.py`",
            [{"a.py": CODE}, {"a.py": None, "b.py": CODE}, {"b.py": None, "c.py": CODE}, {"b.py": MORE}],
        ),
        (
            "`get_user`",
            [{"a.py": f"def {verb}_user():\n    pass\n"} for verb in ("get", "fetch", "load", "fetch")],
        ),
    ],
)
def test_a_rename_is_not_followed_to_a_name_that_was_taken_anew(repo, note, states):
    rot(repo, f"Logins are in {note}.", *states[:2])
    for files in states[2:]:
        change(repo, files)
    assert len(words(repo)) == 1 and not fix(repo)["diff"]


def test_the_diff_shows_a_page_that_a_mended_link_brings_into_view(repo):
    page = MORE + "\nJobs are in `src/a.py`.\n"
    moved = {"dev.md": None, "guide.md": page, "src/a.py": None, "src/c.py": CODE}
    rot(repo, "Read [it](dev.md) first.", {"dev.md": page, "src/a.py": CODE}, moved)
    assert "+Jobs are in `src/c.py`." in fix(repo, "--diff")["diff"]


@pytest.mark.parametrize(
    "form",
    [
        "<!-- Generated by Ruler -->\n\n{}\n",
        "<!-- AUTO-MANAGED: map -->\n{}\n<!-- END AUTO-MANAGED -->\n",
        "<!-- START doctoc generated TOC please keep comment -->\n{}\n<!-- END doctoc generated TOC please keep comment -->\n",
    ],
)
def test_what_another_tool_writes_is_not_repaired(repo, form):
    rot(
        repo,
        form.format("- Jobs are in `src/a.py`."),
        {"src/a.py": CODE},
        {"src/a.py": None, "lib/a.py": CODE},
    )
    assert words(repo) == ["src/a.py"] and not fix(repo)["diff"]


@pytest.mark.parametrize(
    "file", ["api/.claude/skills/jobs/SKILL.md", ".gemini/agents/a.md", ".github/chatmodes/a.md"]
)
def test_a_nested_skill_and_other_prompts_are_read(repo, file):
    rot(repo, "Jobs are in `src/a.py`.", {"src/a.py": CODE}, {"src/a.py": None}, file)
    assert words(repo) == ["src/a.py"]


def test_a_project_in_a_monorepo_may_write_paths_from_the_top(repo):
    rot(repo, "Jobs are in `api/src/a.py`.", {"api/src/a.py": CODE}, {"api/src/a.py": None}, "api/CLAUDE.md")
    assert words(Repo(repo.root / "api")) == ["api/src/a.py"]


def test_a_tree_that_moved_with_its_note_keeps_the_title_of_its_old_folder(repo):
    files = {"CLAUDE.md": "```\nshop/\n├── a.py\n└── b.py\n```\n", "a.py": CODE, "b.py": MORE}
    change(repo, {f"shop/{name}": text for name, text in files.items()})
    change(
        repo, {f"shop/{name}": None for name in files} | {f"py/{name}": text for name, text in files.items()}
    )
    assert not words(repo)


def test_the_key_of_a_providers_manual_is_a_sample_in_a_fence(repo):
    change(repo, {"CLAUDE.md": "```sh\nexport ID=" + "AKIA" + "IOSFODNN7EXAMPLE\n```\n"})
    assert not repo.check()["findings"]


@pytest.mark.parametrize(
    ("key", "found"), [("real-looking-key-abc123", []), ("Zk3Pq8L-2Xv7Rt5_n9Bc", ["secret"])]
)
def test_a_key_of_short_words_is_a_sample_in_a_fence(repo, key, found):
    repo.write("CLAUDE.md", f"```\nsk-proj-{key}\n```\n")
    assert codes(repo.check()) == found


def test_a_call_in_a_tree_is_no_path(repo):
    tree = "".join(f"├── {name}/\n" for name in "abcde")
    change(
        repo, {"CLAUDE.md": f"```\n{tree}├── start()\n└── f/\n```\n", **{f"{n}/x.py": CODE for n in "abcde"}}
    )
    assert words(repo) == ["f/"]
