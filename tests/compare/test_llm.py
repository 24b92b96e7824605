import logging
import sys
from collections.abc import Iterator

import pytest

from hygiene.compare.evaluator import Evaluator
from hygiene.compare.judgment import Judgment, Statement
from hygiene.compare.llm import Model
from tests.compare.endpoint import SILENCE, Endpoint, serving

STORED = Statement("old", "The nightly export writes parquet files to the finance bucket")
NOTE = Statement("new", f"{STORED.text} for the quarterly audit team")
OTHER = Statement("other", f"{STORED.text} ready for analysts and auditors")


@pytest.fixture
def endpoint(caplog: pytest.LogCaptureFixture) -> Iterator[Endpoint]:
    caplog.set_level(logging.INFO, "hygiene.curation")
    with serving() as server:
        yield server


def decide(model: Model | None, note: Statement = NOTE) -> Judgment:
    return Evaluator(model).decide(note, [STORED])


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("SKIP", "skip"),
        ("**CREATE**", "create"),
        ("UPDATE 1", "update"),
        ("<think>CREATE, or not?</think>\nCONSOLIDATE 1", "consolidate"),
    ],
)
def test_a_good_answer_decides(endpoint: Endpoint, reply: str, action: str) -> None:
    endpoint.reply = reply
    model = endpoint.model()
    decision = decide(model)
    assert (decision.action, decision.targets, decision.relation) == (action, ("old",), "similar")
    assert decision.by_model
    assert (model.tokens_spent, model.problems) == (200, [])


@pytest.mark.parametrize(
    ("reply", "marker"),
    [
        ("", "no_decision"),
        ("SKIPPER", "no_decision"),
        ("I would not SKIP it", "no_decision"),
        ("<think>SKIP", "no_decision"),
        ("I cannot help with that", "no_decision"),
        ("UPDATE 7", "no_decision"),
        ("CONSOLIDATE", "no_decision"),
        (b"{}", "no_decision"),
        (b"<html>", "error"),
        (429, "error"),
        (500, "error"),
    ],
)
def test_a_bad_answer_is_no_answer(
    endpoint: Endpoint, caplog: pytest.LogCaptureFixture, reply: object, marker: str
) -> None:
    endpoint.reply = reply
    model = endpoint.model()
    assert decide(model) == decide(None)
    assert f"curation_llm_{marker} note=new" in caplog.messages
    assert len(model.problems) == len(endpoint.authorizations) == 1


def test_silence_ends_the_calls(endpoint: Endpoint, caplog: pytest.LogCaptureFixture) -> None:
    endpoint.reply = SILENCE
    model = endpoint.model(timeout=0.2)
    assert decide(model) == decide(None)
    endpoint.reply = "SKIP"
    assert decide(model, OTHER) == decide(None, OTHER)
    assert "curation_llm_timeout note=new" in caplog.messages
    assert model.problems == ["the model did not answer within 0.2 s"]


def test_an_update_by_the_model_passes_the_guard(endpoint: Endpoint) -> None:
    endpoint.reply = "UPDATE 1"
    decision = Evaluator(endpoint.model()).decide(STORED, [NOTE])
    assert decision.action == "skip"
    assert decision.reason.startswith("guard")


def test_a_conflict_is_not_put_to_the_model(endpoint: Endpoint) -> None:
    note = Statement("new", "The nightly export never writes parquet files to the finance bucket")
    assert decide(endpoint.model(), note).relation == "conflict"
    assert endpoint.authorizations == []


def test_answers_are_cached_and_calls_stop_at_the_cap(endpoint: Endpoint) -> None:
    model = endpoint.model(token_cap=350)
    assert decide(model).by_model
    assert decide(model).by_model
    assert not decide(model, OTHER).by_model
    assert len(endpoint.authorizations) == 1
    assert model.problems == ["the cap of 350 model tokens was reached"]


def test_a_missing_extra_is_reported(endpoint: Endpoint, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "openai", None)
    model = endpoint.model()
    assert decide(model) == decide(None)
    assert "`model` extra" in model.problems[0]


def test_only_our_own_variables_set_the_endpoint(endpoint: Endpoint, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("HYGIENE_LLM_URL", raising=False)
    monkeypatch.delenv("HYGIENE_LLM_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-host")
    assert Model.from_environment(1000) is None
    monkeypatch.setenv("HYGIENE_LLM_URL", endpoint.url)
    monkeypatch.setenv("HYGIENE_LLM_MODEL", "tiny")
    assert decide(Model.from_environment(1000)).by_model
    monkeypatch.setenv("HYGIENE_LLM_KEY", "ours")
    assert decide(Model.from_environment(1000)).by_model
    assert endpoint.authorizations == ["Bearer none", "Bearer ours"]
