import logging

import pytest

from hygiene.compare.candidates import anchors_match
from hygiene.compare.evaluator import Evaluator
from hygiene.compare.guards import extends, keeps_literals
from hygiene.compare.judgment import Statement
from tests.compare.matrix import MATRIX, STORED, TEXT


@pytest.mark.parametrize("case", MATRIX)
def test_both_entry_points_follow_the_table(case: str, caplog: pytest.LogCaptureFixture) -> None:
    text, anchor, record, action, relation, marker = MATRIX[case]
    note = Statement("new", text, anchor=anchor, record=record)
    caplog.set_level(logging.INFO, "hygiene.curation")

    decision = Evaluator().decide(note, [STORED])
    markers = caplog.messages
    assert (decision.action, decision.relation) == (action, relation)
    assert decision.targets == (() if relation == "distinct" else ("old",))
    assert marker in caplog.text
    assert "parquet" not in caplog.text

    caplog.clear()
    assert Evaluator().review([STORED, note]) == ([(note, decision)] if decision.targets else [])
    assert [message for message in caplog.messages if "note=old" not in message] == markers


def test_an_older_note_updates_nothing() -> None:
    note = Statement("new", f"{TEXT}. Dana reads them.", anchor=STORED.anchor)
    assert Evaluator().decide(note, [STORED], newer=False).action == "skip"


def test_a_stored_record_is_never_a_target() -> None:
    record = Statement("old", TEXT, anchor="a", record=True)
    assert Evaluator().decide(Statement("new", TEXT, anchor="a"), [record]).targets == ()


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("Deploy 2 pods on Fridays, after the standup", True),
        ("Agreed with Dana. Deploy 2 pods on Fridays", True),
        ("Deploy 2 pods on Fridays. Dana watches the graphs, and does not page anyone", True),
        ("Never Deploy 2 pods on Fridays", False),
        ("Deploy 2 pods on Fridays, except in December", False),
        ("Deploy 2 pods on Fridays (obsolete)", False),
        ("Deploy 2 pods on Fridays. No longer true", False),
        ("Deploy 2 pods on Fridays. Do not deploy pods this quarter", False),
        ("~~Deploy 2 pods on Fridays~~ ask Dana", False),
        ("Deploy 25 pods on Fridays, after the standup", False),
        ("Deploy 2 pods on Fridays.", False),
    ],
)
def test_an_update_must_keep_what_was_said(new: str, expected: bool) -> None:
    assert extends("Deploy 2 pods on Fridays", new) is expected


@pytest.mark.parametrize("lost", ["not ", "3 ", "src/a.py ", "https://example.org/x "])
def test_literals_must_survive(lost: str) -> None:
    source = "Do not copy 3 src/a.py https://example.org/x things"
    assert keeps_literals(source, f"{source} around")
    assert not keeps_literals(source, source.replace(lost, ""))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("auth.token", "authentication_tokens", True),
        ("db-port", "db-port-main", True),
        ("db-port", "db-host", False),
    ],
)
def test_anchors_match_by_parts(a: str, b: str, expected: bool) -> None:
    assert anchors_match(a, b) is expected


def test_a_second_review_gives_what_a_first_would() -> None:
    notes = [Statement(str(n), text, anchor=anchor) for n, (text, anchor, *_) in enumerate(MATRIX.values())]
    evaluator = Evaluator()
    for state in (notes[:5], notes, notes, notes[3:], notes[3:-2], notes[::-1]):
        assert evaluator.review(state) == Evaluator().review(state)
