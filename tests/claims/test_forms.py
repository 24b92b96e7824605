"""The ways in which people write a path, a name or a command, and the sentences that no repair may touch."""

import pytest

from tests.claims.helpers import fix, rot, words

CODE = "".join(f"def job_{n}(x):\n    return x + {n}\n" for n in range(10))
MORE = "".join(f"def task_{n}(x):\n    return x * {n}\n" for n in range(5))
SCRIPTS = '{"scripts": {"e2e": "playwright"}}\n'
CLAP = "struct Args {\n    #[arg(long)]\n    dry_run: bool,\n}\n"
FOUND = [
    ("`GET /api/orders` lists them.", "r.py", 'app.get("/api/orders")\n', "/api/orders"),
    ("The `Basket` holds items.", "o.py", "class Basket:\n    pass\n", "Basket"),
    ("Keep it `strict`.", "o.py", "strict = True\n", ""),
    ("`pnpm --filter web e2e`", "web/package.json", SCRIPTS, "pnpm --filter web e2e"),
    ("`make -C api migrate`", "api/Makefile", "migrate:\n\ttrue\n", "make -C api migrate"),
    ("`app/[id]/page.tsx` shows one.", "app/[id]/page.tsx", CODE, "app/[id]/page.tsx"),
    ("`app/(auth)/in/page.tsx` logs in.", "app/(auth)/in/page.tsx", CODE, "app/(auth)/in/page.tsx"),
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
LEFT = [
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
