"""A repair is made only if the words around it stay true."""

import pytest

from tests.claims.helpers import change, fix, rot, words

CODE = "".join(f"def job_{n}(x):\n    return x + {n}\n" for n in range(10))
TABLE = "| Name | Default | Meaning |\n|---|---|---|\n"
SCRIPTS = '{"scripts": {"dev": "vite", "test": "vitest"}}'
TO_PNPM = (
    {"package.json": SCRIPTS, "package-lock.json": "{}"},
    {"package-lock.json": None, "pnpm-lock.yaml": "a: 1\n"},
)


def moved(old, new):
    return {old: CODE}, {old: None, new: CODE}


def edited(line, old, new):
    return {"conf.py": line.format(old) + "\n"}, {"conf.py": line.format(new) + "\n"}


TTL, SWITCH = edited("CACHE_TTL = {}", 3600, 7200), edited("USE_CACHE = {}", False, True)
PAGES = {
    name: f"{name}\n" for name in ("app/cart.py", "app/pay.py", "app/tax.py", "specs/a.txt", "specs/b.txt")
}
TREE = "```\n├── app/\n│   ├── cart.py\n│   ├── pay.py\n│   └── tax.py\n└── specs/\n    ├── a.txt\n    └── b.txt  # API\n```\n"
TO_TS, TO_A_PACKAGE = moved("src/a.js", "src/a.ts"), moved("app/jobs.py", "app/jobs/__init__.py")


@pytest.mark.parametrize(
    ("note", "edit"),
    [
        ("`src/a.js` is plain JavaScript.", TO_TS),
        ("`app/jobs.py` (900 lines) has them all.", TO_A_PACKAGE),
        (TABLE + "| `CACHE_TTL` | 3600 | Lifetime (1 hour) |\n", TTL),
        ("Entries live an hour: `CACHE_TTL` is 3600.", TTL),
        ("Entries live 3600 seconds, as `CACHE_TTL` is 3600.", TTL),
        ("`CACHE_TTL` is 3600 (sixty minutes).", TTL),
        ("`CACHE_TTL` is 3600, which is the provider's limit.", TTL),
        ("`USE_CACHE` is False, so every call goes out.", SWITCH),
        (TABLE + "| `USE_CACHE` | False | Disabled by default |\n", SWITCH),
        ("`DB_KIND` is `sqlite`, which needs no server.", edited('DB_KIND = "{}"', "sqlite", "mysql")),
        ("Use npm for everything: `npm run dev`.", TO_PNPM),
        ("Run `npm install`, and commit `package-lock.json`.", TO_PNPM),
        ("```sh\nnpm run dev\nnpm test -- --watch\n```\n", TO_PNPM),
        ("- `npm run dev`\n- `npm test -- --watch`\n", TO_PNPM),
        (TREE, ({**PAGES, "app/cart/view.py": "B = 2\n"}, {"app/cart.py": None})),
        (TREE, (PAGES, {"specs/a.txt": None, "specs/b.txt": None})),
        ("`_load_rates()` is private.", edited("def {}():\n    pass", "_load_rates", "load_rates")),
        ("Import `RateTable`.", edited("type {} struct", "RateTable", "rateTable")),
    ],
)
def test_it_is_found_and_left(repo, note, edit):
    rot(repo, note, *edit)
    assert words(repo) and not fix(repo)["diff"]


@pytest.mark.parametrize(
    ("note", "edit", "mended"),
    [
        ("Sums are in `src/a.js`.", TO_TS, "`src/a.ts`"),
        ("`etc/a.yml` has the settings.", moved("etc/a.yml", "etc/a.yaml"), "`etc/a.yaml`"),
        (TABLE + "| `CACHE_TTL` | 3600 | Lifetime in seconds |\n", TTL, "| 7200 |"),
        ("1. `CACHE_TTL` is 3600 seconds, `PAGE_SIZE` is 20.\n", TTL, "7200 seconds"),
        ("`USE_CACHE` defaults to False.", SWITCH, "to True."),
        ("```sh\nnpm install\nnpm run dev\nnpm i -g vercel\n```\n", TO_PNPM, "pnpm install\npnpm run dev"),
    ],
)
def test_it_is_mended(repo, note, edit, mended):
    rot(repo, note, *edit)
    fix(repo)
    assert mended in repo.read("CLAUDE.md")


def test_a_title_that_is_a_files_name_stays_one(repo):
    page = {".claude/rules/a.md": "- See [guide.md](../../guide.md).\n"}
    rot(repo, "Be brief.", {"guide.md": CODE, **page}, {"guide.md": None, "docs/guide.md": CODE})
    assert "+- See [guide.md](../../docs/guide.md)." in fix(repo)["diff"]


@pytest.mark.parametrize(("elsewhere", "is_mended"), [({"api/core/ports.py": "P = 1\n"}, False), ({}, True)])
def test_a_folder_that_was_split_over_two_commits_is_left(repo, elsewhere, is_mended):
    before = {"src/core/ports.py": "P = 1\n", "src/core/jobs.py": CODE, "src/main.py": "M = 1\n"}
    rot(repo, "The ports are in `src/core/`.", before, {"src/core/ports.py": None, **elsewhere})
    change(repo, {"src/core/jobs.py": None, "lib/core/jobs.py": CODE})
    assert words(repo) and bool(fix(repo)["diff"]) == is_mended
