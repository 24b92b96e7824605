"""The decision table through both real pipelines: `hygiene write`, and a full pass over the same note."""

import re

import pytest

from tests.compare.endpoint import serving
from tests.compare.matrix import GRAY, MATRIX, STORED
from tests.helpers.notes import note, texts, tiered
from tests.helpers.support import TOKEN, Repo


@pytest.fixture
def endpoint(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("HYGIENE_LLM_URL", server.url)
        monkeypatch.setenv("HYGIENE_LLM_MODEL", "tiny")
        yield server


def through_both(folder, text, anchor="", record=False, stored=STORED.text):
    """The result of `write`, its markers, and the result of the pass, once they are seen to agree."""
    old = note(stored, STORED.anchor, "2026-12-25")
    writer = tiered(Repo.create(folder / "write"), scratch=old)
    options = [*(["--id", anchor] if anchor else []), *(["--record"] if record else [])]
    written = writer.hygiene("write", text, *options, "--verbose", "--json")
    new = note("[record] " * record + text, anchor, "2026-12-25T09:00:00Z")
    passer = tiered(Repo.create(folder / "pass"), scratch=old + new)
    passed = passer.hygiene("run", "--apply", "--verbose", "--json")

    # The pass judges the stored note first, in two markers.
    assert passed.err.splitlines()[2:] == written.err.splitlines()
    assert (
        re.search(r"curation_(create|skip|update|consolidate) ", written.err)[1] == written.json["decision"]
    )
    assert all(stored in "".join(texts(repo)) for repo in (writer, passer))
    return written.json, written.err, passed.json


def asked(result):
    return [proposal["op"] for proposal in result["proposals"] if proposal["status"] == "open"]


@pytest.mark.parametrize("case", MATRIX)
def test_both_pipelines_decide_and_log_alike(tmp_path, case):
    text, anchor, record, action, relation, marker = MATRIX[case]
    written, markers, passed = through_both(tmp_path, text, anchor, record)
    assert (written["decision"], marker in markers) == (action, True)
    question = {"conflict": ["resolve"], "similar": ["merge"]}.get(relation, [])
    assert asked(passed) == question
    # An update is the one thing that a writer may ask for and a pass may not assume.
    assert asked(written) == ([] if action == "update" else question)


@pytest.mark.parametrize(
    ("reply", "action", "marker"),
    [
        ("SKIP", "skip", "curation_llm_decision"),
        ("CREATE", "create", "curation_llm_decision"),
        ("UPDATE 1", "update", "curation_llm_decision"),
        ("CONSOLIDATE 1", "consolidate", "curation_llm_decision"),
        ("", "skip", "curation_ambiguous_auto_resolved"),
        ("I cannot help with that", "skip", "curation_llm_no_decision"),
        (500, "skip", "curation_llm_error"),
    ],
)
def test_with_a_model_they_agree_and_only_propose(tmp_path, endpoint, reply, action, marker):
    endpoint.reply = reply
    written, markers, passed = through_both(tmp_path, GRAY, "nightly-export-job")
    assert (written["decision"], marker in markers) == (action, True)
    assert asked(written) == asked(passed) == ["merge"]
    assert written["tokens"] == passed["tokens"] == (0 if reply == 500 else 200)
    assert f"| write | {written['tokens']} |" in Repo(tmp_path / "write").read("memory-run-log.md")


def test_the_guard_downgrades_the_models_update_in_both(tmp_path, endpoint):
    endpoint.reply = "UPDATE 1"
    written, markers, _ = through_both(tmp_path, STORED.text, stored=GRAY)
    assert (written["decision"], "reason=guard" in markers) == ("skip", True)


def test_what_the_model_nominated_can_be_approved_without_it(repo, endpoint, monkeypatch):
    endpoint.reply = "CONSOLIDATE 1"
    tiered(
        repo, scratch=note("Contact Lee about billing problems") + note("Contact Lee about billing issues")
    )
    assert repo.check()["proposals"] == endpoint.authorizations == []
    (merge,) = repo.json("run")["proposals"]
    monkeypatch.delenv("HYGIENE_LLM_URL")
    repo.hygiene("approve", merge["id"], "--by", "ana")
    assert len(texts(repo)) == 1


def test_the_model_never_sees_a_note_with_a_secret(repo, endpoint):
    tiered(repo, scratch=note(f"{GRAY} {TOKEN}")).hygiene("write", STORED.text)
    repo.hygiene("run")
    assert endpoint.authorizations == []
