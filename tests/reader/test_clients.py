"""The adapters, against scripts that print what the real clients do. `./dev bench confinement` runs the real ones."""

import json
import shutil
import sys
import tomllib

import pytest

from tests.reader.helpers import packet, start


@pytest.fixture
def client(repo, tmp_path_factory, monkeypatch):
    start(repo)
    folder = tmp_path_factory.mktemp("bin")
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("CODEX_HOME", str(folder))

    def install(name, printed, answer="", status=0):
        (folder / name).write_text(
            f"#!{sys.executable} -S\nimport json, sys\njson.dump(sys.argv, open({str(folder / 'argv')!r}, 'w'))\n"
            f"if '-o' in sys.argv: open(sys.argv[sys.argv.index('-o') + 1], 'w').write({answer!r})\n"
            f"print({json.dumps(printed)!r})\nsys.exit({status})\n"
        )
        (folder / name).chmod(0o755)
        return folder

    return install


def all_rules(repo):
    return json.dumps([{"id": [item["id"] for item in packet(repo)["statements"]], "verdict": "rule"}])


def test_what_claude_says_that_it_spent_is_logged_and_counts_against_the_caps(repo, client):
    usage = {"input_tokens": 30_000, "output_tokens": 500, "cache_read_input_tokens": 90_000}
    client(
        "claude",
        {"result": f"Here:\n```json\n{all_rules(repo)}\n```", "total_cost_usd": 0.25, "usage": usage},
    )
    result = repo.json("audit", "--agent", "claude")
    assert (result["accepted"], result["tokens"], result["cost_usd"]) == (3, 30_500, 0.25)
    assert "cost $0.25" in repo.read("memory-run-log.md")
    repo.append("CLAUDE.md", "- Tax is added last.\n")
    assert "the token caps leave no room" in repo.hygiene("audit", "--agent", "claude").out


def test_codex_keeps_the_users_provider_and_drops_their_permissions(repo, client):
    usage = {"input_tokens": 900, "cached_input_tokens": 400, "output_tokens": 50}
    folder = client("codex", {"type": "turn.completed", "usage": usage}, all_rules(repo))
    (folder / "config.toml").write_text(
        'model = "m"\nsandbox_mode = "danger-full-access"\n[model_providers."a.b"]\nexperimental_bearer_token = "x"\nname = "é"\n'
    )
    assert repo.json("audit", "--agent", "codex")["tokens"] == 550
    settings = tomllib.loads(
        "\n".join(word for word in json.loads((folder / "argv").read_text()) if "=" in word)
    )
    assert (settings["model"], settings["model_providers"]) == ("m", {"a.b": {"name": "é"}})
    assert "sandbox_mode" not in settings and settings["default_permissions"] in settings["permissions"]


@pytest.mark.parametrize(
    ("name", "printed", "status", "cause"),
    [
        (
            "claude",
            {"is_error": True, "result": "Not logged in · Please run /login"},
            1,
            "it is not logged in",
        ),
        ("claude", {"is_error": True, "subtype": "error_max_budget_usd"}, 1, "error_max_budget_usd"),
        (
            "codex",
            {"type": "turn.failed", "error": {"message": "401 Unauthorized"}},
            1,
            "it is not logged in",
        ),
        ("codex", {"item": {"aggregated_output": "bwrap: no permission"}}, 0, "its sandbox did not start"),
        ("other", {}, 0, "`claude` was not found"),
    ],
)
def test_a_clients_failure_is_named(repo, client, name, printed, status, cause):
    client(name, printed, "[]", status)
    assert cause in repo.hygiene("fix", "--agent", name.replace("other", "claude"), code=1).out
