"""Codex, whose shell is held by a permission profile to reading its folder and the system's programs."""

import json
import os
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, ValidationError

from hygiene.markdown.words import excerpt
from hygiene.reader.agents.process import failed, run
from hygiene.reader.agents.task import Reply, Task

# `-s read-only` can read anywhere, and it or a user's `sandbox_mode` would switch the profile off.
_ARGUMENTS = "codex exec --ignore-user-config --ignore-rules --skip-git-repo-check --ephemeral --json"
_SETTINGS = {
    "default_permissions": "hygiene",
    "approval_policy": "never",
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "shell_environment_policy": {"inherit": "core"},
    "features": dict.fromkeys(
        (
            "hooks",
            "apps",
            "plugins",
            "browser_use",
            "computer_use",
            "image_generation",
            "view_image",
            "multi_agent",
        ),
        False,
    ),
}
_THE_USERS = (
    "model", "model_provider", "model_providers", "model_reasoning_effort", "openai_base_url",
    "cli_auth_credentials_store",
)  # fmt: skip
# Anyone on the machine can see a command line.
_HOLD_SECRETS = ("experimental_bearer_token", "http_headers")


class _Usage(BaseModel):
    input_tokens: NonNegativeInt = 0
    cached_input_tokens: NonNegativeInt = 0
    output_tokens: NonNegativeInt = 0


class _Event(BaseModel):
    usage: _Usage = _Usage()
    error: dict[str, object] = {}
    item: dict[str, object] = {}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{_toml(key)}={_toml(item)}" for key, item in value.items() if key not in _HOLD_SECRETS)
        return "{" + ",".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)


def _users_settings() -> dict[str, object]:
    """Their model and provider, without their servers, hooks and permissions."""
    path = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    settings = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    return {name: settings[name] for name in _THE_USERS if name in settings}


def _profile() -> dict[str, object]:
    """Its sandbox starts its own program again, which npm keeps in another package of the same scope."""
    program = Path(shutil.which("codex") or os.devnull).resolve()
    own = next((folder for folder in reversed(program.parents) if folder.name == "@openai"), program)
    readable = {":minimal": "read", ":workspace_roots": {".": "read"}, str(own): "read"}
    return {"permissions": {"hygiene": {"filesystem": readable}}}


def _events(text: str) -> Iterator[_Event]:
    for line in text.split("\n"):
        with suppress(ValidationError):
            yield _Event.model_validate_json(line)


def ask(task: Task) -> Reply:
    try:
        settings = _users_settings() | _SETTINGS | _profile()
    except (OSError, ValueError) as error:
        return Reply(failure=f"its config.toml cannot be read ({error})", is_lasting=True)
    answer = task.file.with_suffix(".answer")
    overrides = (word for name, value in settings.items() for word in ("-c", f"{name}={_toml(value)}"))
    output = run([*_ARGUMENTS.split(), *overrides, "-o", str(answer), "-"], task)
    events = list(_events(output.stdout))
    printed = (str(event.item.get("aggregated_output", "")) for event in events)
    if output.failure or output.status or not answer.is_file():
        reply = failed(output, next((str(e.error.get("message", "")) for e in events if e.error), ""))
    elif cause := next((said for said in printed if said.startswith("bwrap: ")), ""):
        reply = Reply(failure=f"its sandbox did not start ({excerpt(cause, 200)})", is_lasting=True)
    else:
        reply = Reply(answer.read_text("utf-8", "replace"))
    spent = (e.usage.input_tokens - e.usage.cached_input_tokens + e.usage.output_tokens for e in events)
    return replace(reply, tokens=max(0, sum(spent)))
