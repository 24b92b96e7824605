import json

import pytest

from tests.compare.endpoint import serving
from tests.reader.helpers import FALSE, correction, holds, start


@pytest.fixture
def endpoint(repo, monkeypatch):
    start(repo)
    with serving() as server:
        monkeypatch.setenv("HYGIENE_LLM_URL", server.url)
        monkeypatch.setenv("HYGIENE_LLM_MODEL", "tiny")
        yield server


def test_its_answers_pass_the_same_checks(repo, endpoint):
    invented = holds(repo) | {"proof": [{"path": "pay.py", "quote": "EUROS = True"}]}
    endpoint.reply = f"Here:\n```json\n{json.dumps(correction(repo))}\n{json.dumps(invented)}\n```"
    result = repo.json("audit", "--model", code=1)
    assert result["accepted"] == 1 and "is not in pay.py" in str(result["refused"])
    assert result["tokens"] == 200 * len(endpoint.requests) == 600
    instructions, question = (message["content"] for message in endpoint.requests[0][1]["messages"])
    assert "`obsolete`" in instructions and FALSE in question
    assert FALSE in repo.read("CLAUDE.md") and repo.proposal("correct")


def test_a_reasoning_model_is_asked_its_way_and_gets_no_header_of_openais(repo, endpoint, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai-only")
    endpoint.refused, endpoint.reply = {"max_tokens", "temperature"}, json.dumps(holds(repo))
    assert repo.json("audit", "--model")["accepted"] == 1
    assert "for-openai-only" not in str(endpoint.requests)


@pytest.mark.parametrize("reply", [500, "All looks fine."])
def test_a_failed_call_fails_the_command_and_confirms_nothing(repo, endpoint, reply):
    endpoint.reply = reply
    assert repo.json("audit", "--model", code=1)["audit"]["unread"] == 3
