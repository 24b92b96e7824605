"""The manual says what the product does."""

import json
import re
import shlex

import click.testing
import pytest
import yaml

import hygiene
from hygiene.cli import cli
from hygiene.config.policy import Policy
from hygiene.reader.rows import Row
from tests.helpers import reference
from tests.helpers.support import CHECKOUT, NOW, STATE
from tests.reader.helpers import POLICY, RULES

PAGES = (CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted((CHECKOUT / "docs").glob("*.md")))


def fences(language, start=""):
    found = (re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")) for page in PAGES)
    return [text for texts in found for text in texts if re.search(f"(?m)^{start}", text)]


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run ./dev docs."


def test_every_link_between_the_pages_leads_somewhere():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in anchors, (page.name, anchor)


def test_every_source_file_that_a_page_names_is_there():
    named = {
        path for page in PAGES for path in re.findall(r"`(hygiene/[\w/]+\.\w+)`", page.read_text("utf-8"))
    }
    to_be_written = {"hygiene/rules/todos.py", "hygiene/output/plain.py"}
    assert {path for path in named if not (CHECKOUT / path).exists()} == to_be_written


@pytest.mark.parametrize("text", fences("sh", "hygiene "), ids=lambda text: text.split("\n")[0][:40])
def test_the_commands_run(rotten, agent, text, monkeypatch, home):
    agent.answers(RULES)
    for name in ("shop", "blog"):
        rotten.copy_to(rotten.root.parent / "src" / name)
    (home / "projects/gone/memory").mkdir(parents=True)
    (home / "projects/gone/memory/MEMORY.md").write_text("- A note\n")
    first = rotten.json("audit")["statements"][0]["id"]
    rotten.write("verdicts.jsonl", json.dumps({"id": first, "verdict": "unknown"}))
    monkeypatch.chdir(rotten.root)
    for line in re.findall(r"(?m)^hygiene (.*)", text):
        # No real client is ever started.
        line = line.replace("--agent claude", "--agent command").replace("~", str(rotten.root.parent))
        name, *arguments = shlex.split(line, comments=True)
        if name == "daemon" or "--review" in arguments:
            # One never ends, and the other needs a terminal.
            cli.get_command(click.Context(cli), name).make_context(name, arguments)
            continue
        done = click.testing.CliRunner().invoke(
            cli, [name, *arguments, "--now", NOW.isoformat()], catch_exceptions=False
        )
        # The project is rotten, so these two may fail it.
        assert done.exit_code in ((0, 1) if name in ("check", "checkpoint") else (0,)), (line, done.output)


@pytest.mark.parametrize(
    "text", fences("yaml", f"({'|'.join(Policy.model_fields)}):"), ids=lambda text: text[:8]
)
def test_the_policies_load(rotten, text):
    rotten.write(POLICY, text)
    assert "error" not in rotten.check()


def test_the_sample_files_are_read(repo):
    (tiers,), (ledger,) = fences("markdown", "## Durable"), fences("markdown", r"- \*\*")
    repo.write(STATE, tiers)
    repo.write("memory/continuity.md", ledger)
    repo.write("docs/money.md", "Cents.\n")
    repo.commit()
    result = repo.check()
    assert set(result["layouts"]) == {"tiered", "ledger"} and result["exit_code"] == 0
    (context,) = fences("yaml", "boundary:")
    repo.write(".alphaX/project-context.md", f"```yaml\n{context}```\n")
    assert yaml.safe_load(context)["current"]["focus"] in repo.hygiene("checkpoint", "--json", code=None).out


def test_the_json_has_the_keys_that_are_shown(rotten):
    def has_all(real, shown):
        if isinstance(shown, list):
            return all(any(has_all(each, item) for each in real) for item in shown)
        return not isinstance(shown, dict) or all(k in real and has_all(real[k], v) for k, v in shown.items())

    (result,), (verdict,) = fences("json", '{"schema"'), fences("json", '{"id"')
    assert has_all(rotten.json("run", "--phase", "2"), json.loads(result))
    assert Row.model_validate_json(verdict).proof


def test_the_python_runs(rotten, monkeypatch):
    monkeypatch.chdir(rotten.copy_to(rotten.root.with_name("my-project")).root.parent)
    (text,), names = fences("python", "import hygiene"), {}
    exec(text, names)
    assert isinstance(names["result"], hygiene.Result) and names["result"].findings
