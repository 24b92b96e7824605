"""Notes that look stale and are not, and repairs that would be wrong."""

import pytest

from tests.claims.helpers import change, rot, stale, words

CODE = "".join(f"def work_{n}():\n    return {n}\n" for n in range(5))


@pytest.mark.parametrize(
    ("page", "anchor"),
    [
        ("## Retries and failures {#retries}\n", "retries"),
        ("## Retries and failures {#retries}\n", "retries-and-failures"),
        ('=== "Linux"\n\n    ### Huge pages\n', "huge-pages"),
        ("## Queues\n\n## Queues\n", "queues_1"),
        ("## Install &amp; run\n", "install--run"),
        ("1. ### First step\n", "first-step"),
    ],
)
def test_an_anchor_that_a_site_makes_is_there(repo, page, anchor):
    change(repo, {"guide.md": page, "CLAUDE.md": f"- [One](guide.md#{anchor})\n- [Two](guide.md#absent)\n"})
    assert [finding["line"] for finding in repo.check()["findings"]] == [2]


def test_a_link_from_the_root_of_a_site_is_not_ours_to_follow(repo):
    change(repo, {"CLAUDE.md": "- See [one](@/guide.md).\n- See [two](guide.md).\n"})
    assert [finding["line"] for finding in repo.check()["findings"]] == [2]


def test_only_the_lines_that_fix_mends_are_marked(repo):
    note = "- Sums are in `a.py`,\n  and rates in `b.py`.\n- Rates and `lib/a.py` differ from `a.py`.\n"
    rot(repo, note, {"a.py": CODE, "b.py": "RATE = 1\n"}, {"a.py": None, "b.py": None, "lib/c.py": CODE})
    before, said = repo.read("CLAUDE.md").split("\n"), repo.hygiene("check").out
    repo.hygiene("fix")
    changed = [n for n, line in enumerate(repo.read("CLAUDE.md").split("\n"), 1) if line not in before]
    marked = [int(row.split(":")[1]) for row in said.split("\n") if row.startswith("CLAUDE") and "[*]" in row]
    assert marked == changed and "CLAUDE.md:2: dead-evidence `b.py`" in said


def test_what_is_left_has_a_next_step_and_a_first_pass_names_its_files(repo):
    rot(repo, "Sums are in `a.py`, mostly.", {"a.py": CODE}, {"a.py": None})
    assert "\nNext: correct the false lines" in repo.hygiene("check").out
    first, second = (repo.hygiene("run").out for _ in range(2))
    assert "first pass wrote: MEMORY-STATE.md" in first and "first pass wrote" not in second


def test_an_import_may_have_an_escaped_space(repo):
    change(repo, {"CLAUDE.md": "@two\\ words.md\n", "two words.md": "- See [it](absent.md).\n"})
    assert [finding["file"] for finding in repo.check()["findings"]] == ["two words.md"]


def test_a_sentence_that_came_with_the_removal_knew_of_it(repo):
    change(repo, {"src/wrap.py": CODE, "CLAUDE.md": "- Wrappers are in `src/wrap.py`.\n"})
    change(repo, {"src/wrap.py": None, "CLAUDE.md": "- Add no docs, tests or features for `src/wrap.py`.\n"})
    assert (stale(repo.check()), repo.check()["doubts"]) == ([], 1)


def test_a_later_note_may_name_a_moved_file_by_its_end(repo):
    change(repo, {"shop/util.py": CODE})
    change(repo, {"shop/util.py": None, "slim/shop/util.py": CODE})
    change(repo, {"CLAUDE.md": "- Helpers are in `shop/util.py`.\n"})
    assert stale(repo.check()) == []


def test_a_file_that_came_long_after_the_note_is_not_what_it_named(repo):
    change(repo, {"CLAUDE.md": "- Look in `notes/shared/` first.\n"}, when="2026-09-01T12:00:00Z")
    change(repo, {"notes/shared/a.py": CODE})
    change(repo, {"notes/shared/a.py": None})
    repo.git("clean", "-qfd")
    assert (stale(repo.check()), repo.check()["doubts"]) == ([], 1)


@pytest.mark.parametrize(
    ("second", "found"), [("Use `import type`", []), ("Never use `export type`", ["conflict"])]
)
def test_opposite_words_side_by_side_are_one_rule(repo, second, found):
    change(repo, {"CLAUDE.md": f"- Use `export type` for all types.\n- {second} for all types.\n"})
    assert [finding["code"] for finding in repo.check()["findings"]] == found


def test_a_later_note_may_mean_any_folder_by_a_bare_word(repo):
    change(repo, {"projects/a.py": CODE})
    change(repo, {"projects/a.py": None})
    change(repo, {"CLAUDE.md": "- Users keep their notes in `projects/`.\n"})
    assert stale(repo.check()) == []


@pytest.mark.parametrize(
    ("note", "file"),
    [
        ("- Partials start with an underscore, e.g. `_total.py`.", "CLAUDE.md"),
        ("- Create shared sums in `sums.py` or `_total.py`.", "CLAUDE.md"),
        ("- Example naming: `_total.py`.", "CLAUDE.md"),
        ("- Answer with `overall_score`.", ".claude/agents/judge.md"),
        ("- Mark it as done in `_total.py`.", ".claude/commands/close.md"),
        ("- The smallest model is `nano-5-mini`.", "CLAUDE.md"),
        ("```python\nprint(add_totals(cart))\n```", "CLAUDE.md"),
        ('```sh\nshop init --name "TodoApp"\n```', "CLAUDE.md"),
    ],
)
def test_a_sample_is_no_claim(repo, note, file):
    code = 'def add_totals():\n    return {"overall_score": 1, "name": "TodoApp", "model": "nano-5-mini"}\n'
    change(repo, {"src/_total.py": code, file: note + "\n"})
    change(repo, {"src/_total.py": None})
    assert stale(repo.check()) == []


@pytest.mark.parametrize(
    ("note", "before", "after"),
    [
        (
            "See [src/a.py](https://example.org/blob/main/src/a.py).",
            {"src/a.py": CODE},
            {"src/a.py": None, "lib/a.py": CODE},
        ),
        (
            "The source is in `web/app/`.",
            {"web/app/logo.txt": CODE, "web/app/main.js": "a()\n", "web/app/page.js": "b()\n"},
            dict.fromkeys(("web/app/logo.txt", "web/app/main.js", "web/app/page.js"))
            | {"web/public/logo.txt": CODE},
        ),
        (
            "The name of the client is lost on every call, because the handler of Node 20 makes a fresh transport for "
            "each request that it gets.",
            {".nvmrc": "20\n"},
            {".nvmrc": "22\n"},
        ),
        (
            "In `ui/`, `start.py` starts it.",
            {"ui/start.py": CODE, "ui/a.py": ""},
            {"ui/start.py": None, "core/run.py": CODE},
        ),
        (
            "- Assets\n  - Sound\n    - `web/play.js`\n  - Pictures\n",
            {"web/play.js": CODE},
            {"web/play.js": None},
        ),
        (
            "```\nnode: NodeSettings\n```\n",
            {"a.ts": "export interface NodeSettings {}\n"},
            {"a.ts": "export interface MainSettings {}\n"},
        ),
        ("Keep the shim while we are on Node 20.", {".nvmrc": "20\n"}, {".nvmrc": "22\n"}),
        ("We run Node 20.1. Its API is that of Node 20.", {".nvmrc": "20.1\n"}, {".nvmrc": "22.3\n"}),
        (
            "Views (in `views/`) hold no state.",
            {"web/views/a.py": CODE},
            {"web/views/a.py": None, "ui/parts/a.py": CODE},
        ),
    ],
)
def test_it_is_found_and_left_to_a_reader(repo, note, before, after):
    rot(repo, note, before, after)
    repo.git("clean", "-qfd")
    result = repo.check()
    assert stale(result) and result["proposals"] == []


def test_a_line_above_a_list_parts_it_from_the_last(repo):
    lists = (
        f"**{name}** (one a room)\n- Placed inside the room by a player\n" for name in ("Inlet", "Outlet")
    )
    change(repo, {"CLAUDE.md": "# Blocks\n\n" + "\n".join(lists)})
    assert not repo.check()["findings"]


@pytest.mark.parametrize(
    "text",
    [
        "```ts\nheaders: {\n  'X-Webhook-Secret': process.env.N8N_WEBHOOK_SECRET\n}\n```\n",
        "```md\nIn a.ts:\n```\n<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> topic\n```\nChoose.\n```\n",
        "- Tool: `spawn_agent`\n- Role: reader\n- Tool: `spawn_agent`\n- Role: writer\n",
        "- Spring Cloud：2024.0.1\n- Spring Cloud Alibaba：2023.0.3\n",
        "Report:\n\n- checks run\n- time taken\n- files read\n- checks not run and why\n",
        "- No `any` type\n- Keep it short\n- Keep it flat\n- No `any` type, choose `unknown`, generics or a real type\n",
        "```ts\n// Wrong\nconst password = 'mypassword123'\n```\n",
        "- Never use tabs in the source.\n- Be brief.\n- Be kind.\n- Never use spaces in the source.\n",
        "Never commit or stage:\n\n- `data/`\n- `logs/`\n",
    ],
)
def test_what_is_so_by_design_is_no_finding(repo, text):
    rot(repo, f"# Notes\n\n{text}", {"data/a.txt": "a\n"}, {"data/a.txt": None})
    assert not repo.check()["findings"]


def test_a_links_title_is_not_repaired_without_its_target(repo):
    rot(
        repo,
        "See [pay.py](mdc:shop/src/pay.py).",
        {"src/pay.py": CODE},
        {"src/pay.py": None, "src/bill.py": CODE},
    )
    assert words(repo) == ["pay.py"] and not repo.check()["proposals"]


@pytest.mark.parametrize(
    "name", ["2026_12_02_start.md", "20261202.md", "02-12-2026.md", "2026-12-02/start.md"]
)
def test_a_journal_is_neither_checked_nor_compared_however_its_day_is_written(repo, name):
    text = "# Start\n\n- Sums are in `src/a.py`.\n- Today we moved the totals.\n- Always round the sums to cents.\n"
    others = {"src/a.py": CODE, "memory-bank/techContext.md": "# Tech\n\n- Never round the sums to cents.\n"}
    rot(repo, text, others, {"src/a.py": None, "lib/a.py": CODE}, f"memory-bank/journal/{name}")
    assert not repo.check()["findings"]


def test_a_skills_page_of_examples_claims_nothing(repo):
    skill = {".claude/skills/sums/SKILL.md": "Sums are in `src/b.py`.\n", "src/a.py": CODE, "src/b.py": "b\n"}
    rot(repo, "Move `src/a.py`.", skill, {"src/a.py": None}, ".claude/skills/sums/REF_EXAMPLES.md")
    assert not words(repo)


def test_a_plain_word_in_place_of_a_compound_is_no_rename(repo):
    rot(
        repo,
        "Set `is_user`.",
        {"a.py": "def send():\n    is_user = 1\n"},
        {"a.py": "def send():\n    type = 1\n"},
    )
    assert words(repo) == ["is_user"] and not repo.check()["proposals"]


@pytest.mark.parametrize(
    "text", ["- The staging password: mypassword123\n", "```sh\nDB_PASS=OurPassword7xq\n```\n"]
)
def test_only_a_counted_out_password_in_a_fence_is_taken_for_a_sample(repo, text):
    change(repo, {"CLAUDE.md": text})
    assert [finding["code"] for finding in repo.check()["findings"]] == ["secret"]


def test_a_memory_banks_pages_on_single_tasks_are_not_compared(repo):
    text = "# Result\n\n- Always upload the report to the shared bucket.\n"
    change(repo, {f"memory-bank/{name}.md": text for name in ("plan-1", "plan-2", "techContext")})
    assert not repo.check()["findings"]
    change(repo, {"memory-bank/systemPatterns.md": text})
    assert [finding["code"] for finding in repo.check()["findings"]] == ["duplicate"]


@pytest.mark.parametrize(
    ("note", "package", "found"),
    [("Node.js 18+", "@types/node", []), ("Run `npm i kit@18.0.0`", "kit", ["18.0.0"])],
)
def test_a_scoped_namesake_is_another_package_and_a_command_keeps_its_version(repo, note, package, found):
    before, after = ({"package.json": f'{{\n  "{package}": "{n}.0.0"\n}}\n'} for n in (18, 22))
    rot(repo, note, before, after)
    assert words(repo) == found and not repo.check()["proposals"]


def test_no_repair_makes_a_bare_name_a_path(repo):
    rot(
        repo,
        "Edit `a.py` first.",
        {"src/a.py": CODE},
        {"src/a.py": None, "src/sums.py": CODE, "lib/sums.py": "b\n"},
    )
    assert words(repo) and not repo.check()["proposals"]


def test_a_path_in_sample_code_is_found_and_not_repaired(repo):
    note = "# Notes\n\n```js\nload('src/a.py')\n```\n"
    rot(repo, note, {"src/a.py": CODE}, {"src/a.py": None, "lib/a.py": CODE})
    assert words(repo) == ["src/a.py"] and not repo.check()["proposals"]


@pytest.mark.parametrize(("version", "found"), [("8.0.0", []), ("8.0", ["8.0"])])
def test_a_long_sentence_may_tell_of_one_exact_release(repo, version, found):
    note = f"An error thrown in that hook aborts nothing, not even with vite@{version} today, so it is thrown again later."
    manifest = '{"dependencies": {"vite": "8.0.0"}}\n'
    rot(repo, note, {"package.json": manifest}, {"package.json": manifest.replace("0.0", "1.5")})
    assert words(repo) == found
