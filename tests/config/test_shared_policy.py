"""`extends` in a policy, `init --upgrade`, SARIF and the plugin."""

import json

import pytest

from hygiene import __version__
from tests.helpers.projects import STALE, TRUE, moved
from tests.helpers.released import unlisted
from tests.helpers.support import CHECKOUT, Repo, codes

POLICY = "memory-hygiene.yaml"
WORKFLOW = ".github/workflows/memory-hygiene.yml"


def test_a_policy_extends_a_shared_one_and_its_own_keys_win(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    (tmp_path / "config/memory-hygiene").mkdir(parents=True)
    (tmp_path / "config/memory-hygiene/team.yaml").write_text("phase: 3\nreport_only_days: 0\n")
    repo.write("ci/base.yaml", "extends: team\nfindings:\n  - {code: dead-evidence, severity: 'off'}\n")
    repo.write(POLICY, "extends: ci/base.yaml\n")
    assert (repo.json("status")["phase"], codes(repo.check())) == (3, [])
    repo.append(POLICY, "phase: 2\n")
    assert repo.json("status")["phase"] == 2


@pytest.mark.parametrize(
    "name", ["../outside.yaml", "link.yaml", "missing", POLICY, "https://example.com/a.yaml"]
)
def test_a_policy_cannot_extend_what_lies_outside(tmp_path, name):
    repo = moved(tmp_path / "app", TRUE)
    (tmp_path / "outside.yaml").write_text("phase: 3\n")
    (repo.root / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    repo.write(POLICY, f"extends: {name}\n")
    assert "`extends`" in repo.hygiene("check", code=2).err


def test_every_shipped_skill_and_workflow_can_be_renewed_later():
    assert unlisted() == [], "Run ./dev docs"


def test_an_upgrade_renews_only_what_nobody_has_edited(tmp_path):
    repo = moved(tmp_path / "app", TRUE)
    repo.hygiene("init", "--tool", "claude")
    skill, edited = (f".claude/skills/memory-{name}/SKILL.md" for name in ("verifier", "recall"))
    today = repo.read(skill)
    released = CHECKOUT / "tests/data/released"
    repo.write(skill, (released / "verifier-skill.md").read_bytes().replace(b"\n", b"\r\n"))
    repo.write(WORKFLOW, (released / "workflow.yml").read_bytes())
    repo.append(edited, "Ask first.\n")

    assert f"{edited} was edited" in repo.hygiene("init", "--upgrade").out
    assert repo.read(skill) == today and repo.read(edited).endswith("Ask first.\n")
    assert "workflow --repairs" in repo.read(WORKFLOW)
    before = repo.files()
    repo.hygiene("init", "--upgrade")
    assert repo.files() == before


@pytest.mark.parametrize(("old", "new"), [("minutes: 20", "minutes: 30"), ("47 4 * * 1", "5 5 * * 5")])
def test_an_edited_workflow_is_kept(tmp_path, old, new):
    repo = moved(tmp_path / "app", TRUE)
    repo.write(
        WORKFLOW, text := (CHECKOUT / "tests/data/released/workflow.yml").read_text().replace(old, new)
    )
    assert f"{WORKFLOW} was edited" in repo.hygiene("init", "--upgrade").out
    assert repo.read(WORKFLOW) == text


def test_sarif_points_at_the_words_and_keeps_its_fingerprint_when_lines_move(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.write(".gitignore", "CLAUDE.local.md\n")
    repo.write("CLAUDE.local.md", "- My own tricks are in `src/util.py`.\n")

    def only_result():
        (run,) = repo.hygiene("check", "--format", "sarif").json["runs"]
        (result,) = run["results"]
        assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]
        return result

    first = only_result()
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "CLAUDE.md"},
        "region": {"startLine": 3, "endLine": 3, "startColumn": 20, "endColumn": 31},
    }
    repo.edit("CLAUDE.md", "# Notes\n", "# Notes\n\nRead this first.\n")
    assert only_result()["partialFingerprints"] == first["partialFingerprints"]


def test_the_plugin_ships_the_one_copy_and_its_hook_is_silent_without_a_memory(repo):
    plugin = json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_text())
    assert (
        plugin["version"] == __version__ and len(list((CHECKOUT / plugin["skills"]).glob("*/SKILL.md"))) == 4
    )
    assert "status --brief --quiet --if-present" in (CHECKOUT / plugin["hooks"]).read_text()
    done = repo.hygiene("status", "--brief", "--quiet", "--if-present")
    assert done.out + done.err == ""


def test_sarif_says_what_a_shallow_clone_cannot_show(tmp_path):
    clone = Repo.clone(moved(tmp_path / "app", STALE).root.as_uri(), tmp_path / "clone", "--depth=1")
    (run,) = clone.hygiene("check", "--format", "sarif").json["runs"]
    (notice,) = run["invocations"][0]["toolExecutionNotifications"]
    assert "shallow" in notice["message"]["text"]


def test_sarif_doubles_braces(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.git("commit", "-q", "--amend", "-m", "Serve /users/{0}")
    (result,) = repo.hygiene("check", "--format", "sarif").json["runs"][0]["results"]
    assert "/users/{{0}}" in result["message"]["text"]


def test_a_name_too_long_for_a_file_is_no_policy(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.write("memory-hygiene.yaml", f"extends: {'字' * 100}\n")
    assert "`extends` cannot be" in repo.hygiene("check", code=2).err
