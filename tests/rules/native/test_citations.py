"""Paths, scripts and dates in prose."""

import json

import pytest

from tests.helpers.support import codes, ops
from tests.layouts.native.helpers import FOLDER, INDEX, approve_all, findings, topic


def delete(repo, *paths):
    for path in paths:
        repo.write(path, f"content of {path}\n")
    repo.commit()
    repo.git("rm", "-q", *paths)
    return repo.commit("Drop the shim")


def rename(repo, old, new):
    repo.write(old, f"content of {old}\n")
    repo.commit()
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    return repo.commit("Move it")


def test_one_dead_path_is_one_finding_that_names_the_commit(repo):
    commit = delete(repo, "src/shim.py")
    repo.write("CLAUDE.md", "- Imports go through `src/shim.py`.\n- Patch ./src/shim.py:12 in tests\n")
    repo.write("AGENTS.md", "```sh\npython src/shim.py\n```\n")
    result = repo.check()
    (finding,) = result["findings"]
    assert (finding["code"], len(finding["entries"])) == ("dead-evidence", 3)
    assert commit[:7] in finding["message"] and "Drop the shim" in finding["message"]
    assert not result["proposals"]


@pytest.mark.parametrize(
    "text",
    [
        "- **src/old_shim.py** has the adapters",
        "- Adapters are in `src/old_shim.py`. The cache was removed.",
        "- 适配器在src/old_shim.py里",
        "| `src/old_shim.py` | adapters |\n| `src/b.py` | deprecated |",
        "- For an adapter see e.g. src/old_shim.py",
    ],
)
def test_live_citations(repo, text):
    delete(repo, "src/old_shim.py")
    repo.write("CLAUDE.md", text + "\n")
    assert codes(repo.check()) == ["dead-evidence"]


def test_what_is_no_dead_path(repo):
    delete(repo, "src/shim.py", "dist/app.js", "config.py", "BOOTSTRAP.md")
    repo.write(".gitignore", "dist/\n")
    repo.write("app/config.py", "")
    lines = [
        "Do not recreate `src/shim.py`",
        "The model is `moonshot/kimi-k2`",
        "Logs are `memory/YYYY-MM-DD.md`",
        "`src/shim.py` was deleted in May",
        "2026-04-01 Patched `src/shim.py` for the demo",
        "[x] Speed up `src/shim.py`",
        "~~Start with `src/shim.py`~~",
        "`src/shim.py` 已删除",
        "Lint `*/src/shim.py` and `src/shim.py*` and `<repo>/src/shim.py`",
        "Upstream has https://example.com/src/shim.py",
        "The bundle is `dist/app.js`",
        "Settings are in `config.py`",
        "If `BOOTSTRAP.md` exists, follow it",
        "Next we add `src/planned.py`",
    ]
    repo.write(
        "CLAUDE.md",
        "".join(f"- {line}\n" for line in lines) + "\n## Removed\n\n- The adapters, `src/shim.py`\n",
    )
    repo.write("memory/2026-12-24.md", "- Working on src/shim.py\n")
    assert not repo.check()["findings"]


def test_a_topic_that_records_the_removal_may_speak_of_the_file(repo):
    delete(repo, "src/shim.py")
    repo.write(INDEX, "- [Shim](shim.md)\n")
    repo.write(
        f"{FOLDER}/shim.md",
        topic("shim", "`src/shim.py` held the adapters.", description="Why src/shim.py is gone"),
    )
    assert not repo.check()["findings"]


def test_a_deletion_that_is_not_committed_is_no_finding(repo):
    repo.write("src/shim.py", "")
    repo.write("CLAUDE.md", "- Imports go through `src/shim.py`\n")
    repo.commit()
    (repo.root / "src/shim.py").unlink()
    assert not repo.check()["findings"]


def test_a_rename_is_repointed_only_once_approved(repo):
    rename(repo, "src/shim.py", "lib/adapters.py")
    text = "- Imports go through `./src/shim.py:12`, unlike vendor/src/shim.py  \r\n"
    repo.write("CLAUDE.md", text)
    repo.write("memory-hygiene.yaml", "auto_apply: [compact, evict, condense, reindex]\n")
    assert ops(repo.json("run", "--apply"), "open") == ["repoint"]
    approve_all(repo)
    assert repo.read("CLAUDE.md") == text.replace("./src/shim.py", "./lib/adapters.py")
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == text


def test_a_nested_file_keeps_citing_from_its_own_folder(repo):
    rename(repo, "api/src/shim.py", "api/lib/shim.py")
    repo.write("api/AGENTS.md", "- Imports go through `src/shim.py`\n")
    approve_all(repo)
    assert repo.read("api/AGENTS.md") == "- Imports go through `lib/shim.py`\n"


def test_two_renames_in_one_note_are_one_proposal(repo):
    rename(repo, "src/a.py", "lib/first.py")
    rename(repo, "src/b.py", "lib/second.py")
    repo.write("CLAUDE.md", "- `src/a.py` calls `src/b.py`\n")
    assert ops(approve_all(repo), "applied") == ["repoint"]
    assert repo.read("CLAUDE.md") == "- `lib/first.py` calls `lib/second.py`\n"


def test_a_renamed_folder_is_one_finding_and_nothing_is_revoked(repo):
    names = ["cart", "tax", "mail", "auth", "jobs", "feed"]
    text = "".join(f"- `shop/{name}.py` owns {name}\n" for name in names)
    repo.write("CLAUDE.md", text)
    for name in names:
        repo.write(f"shop/{name}.py", f"# {name}\n")
    repo.commit()
    repo.git("mv", "shop", "store")
    repo.commit()
    result = repo.check()
    assert (codes(result), ops(result, "open")) == (["dead-evidence"], ["repoint"])
    approve_all(repo)
    assert repo.read("CLAUDE.md") == text.replace("shop/", "store/")


def test_a_package_script_is_dead_only_if_it_once_existed(repo):
    scripts = dict.fromkeys(["test", "lint:css", "install", "prettier"], "true")
    repo.write("package.json", json.dumps({"scripts": scripts}, indent=1))
    repo.commit()
    repo.write(
        "package.json",
        json.dumps({"scripts": {"test": "true"}, "devDependencies": {"prettier": "3"}}, indent=1),
    )
    commit = repo.commit()
    repo.write(
        "CLAUDE.md",
        "```\npnpm install\npnpm prettier\nnpm run test\nnpm run lint:css\nnpm run never-was\n```\n",
    )
    (finding,) = findings(repo, "dead-evidence")
    assert "lint:css" in finding["message"] and commit[:7] in finding["message"]


def test_a_relative_date_comes_with_the_date_that_git_gives(repo):
    repo.write("CLAUDE.md", "- Yesterday we switched to Redis\n")
    repo.commit(when="2026-03-04T12:00:00Z")
    (finding,) = findings(repo, "relative-date")
    assert "2026-03-04" in finding["message"]


@pytest.mark.parametrize(
    "text",
    [
        "- 2026-03-04 Yesterday we switched to Redis",
        "## 2026-03-04\n- Yesterday we switched to Redis",
        "- Read `memory/YYYY-MM-DD.md` (today + yesterday) for recent context",
        '- Convert words such as "yesterday" or "last week" into dates',
        "- The report shows orders that were placed in the last week",
        "- The freeze lasts until 2027-01-10",
        "- We used MySQL until 2026-01-10",
    ],
)
def test_wording_that_has_not_aged(repo, text):
    repo.write("CLAUDE.md", text + "\n")
    assert not repo.check()["findings"]


def test_an_until_that_has_passed(repo):
    repo.write("CLAUDE.md", "- Do not deploy until 2026-11-30\n")
    assert codes(repo.check()) == ["passed-date"]
