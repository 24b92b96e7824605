from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.compare.clusters import related
from hygiene.compare.judgment import Relation, Statement
from hygiene.compare.relation import compare
from hygiene.compare.same import same_key
from tests.helpers.pairs import HERE, rows
from tests.helpers.support import CORPUS, needs_corpus

PAIRS = CORPUS / "pairs"


@needs_corpus
@pytest.mark.parametrize("name", ["notes.tsv", "never-merge.tsv", "breaking-nli.tsv"])
def test_no_pair_that_must_stay_apart_is_the_same(name: str) -> None:
    apart = [(a, b) for label, _, a, b in rows(PAIRS / name) if label != "duplicate"]
    assert apart
    assert [(a, b) for a, b in apart if same_key(a) == same_key(b)] == []


@pytest.mark.parametrize(
    "path",
    [pytest.param(PAIRS / "notes.tsv", marks=needs_corpus), HERE / "tuning-pairs.tsv"],
    ids=lambda path: path.name,
)
def test_the_targets_are_met(path: Path) -> None:
    totals: Counter[str] = Counter()
    found: Counter[tuple[str, str]] = Counter()
    for label, _, a, b in rows(path):
        totals[label] += 1
        found[label, "same"] += same_key(a) == same_key(b)
        found.update((label, cluster.relation) for cluster in related([Statement("a", a), Statement("b", b)]))
    assert found["conflict", "same"] == found["distinct", "same"] == 0
    assert found["conflict", "conflict"] >= 0.75 * totals["conflict"]
    assert found["distinct", "conflict"] <= 0.1 * totals["distinct"]
    assert found["duplicate", "same"] + found["duplicate", "similar"] >= 0.75 * totals["duplicate"]


@pytest.mark.parametrize(
    ("a", "b", "left", "right"),
    [
        (
            "The staging database listens on port 5432",
            "The staging database listens on port 5433",
            "5432",
            "5433",
        ),
        ("Use pnpm", "Never use pnpm", "", "Never"),
        ("The parser calls the lexer", "The lexer calls the parser", "parser … lexer", "lexer … parser"),
        ("缓存默认启用", "缓存默认禁用", "启用", "禁用"),
        ("Lint with flake8", "~~Lint with flake8~~", "", "~~ … ~~"),
    ],
)
def test_a_conflict_names_the_words_that_differ(a: str, b: str, left: str, right: str) -> None:
    comparison = compare(a, b)
    assert (comparison.relation, comparison.left, comparison.right) == (Relation.CONFLICT, left, right)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (
            "Merged PR 441, which adds three retries to login",
            "Merged PR 442, which adds three retries to login",
        ),
        ("Ticket 2 is dropped", "Ticket 3 is dropped"),
        ("Billing calls orders during checkout", "Orders calls accounts during checkout"),
        ("Build 2 ran", "Build 3 ran"),
        ("Replace the filter in pump 2", "Replace the filter in pump 5"),
        ("The CEO is Ana", "The CTO is Ben"),
        ("邮件服务使用 Redis 缓存", "图片服务使用 Redis 缓存"),
        ("Wrote a test for `Cart.add`", "Wrote a test for `Cart.remove`"),
        ("Checked by hand:", "Checked by hand, twice:"),
        ("The valve on boiler 3 leaks", "The valve on boiler 8 leaks"),
    ],
)
def test_look_alikes_are_distinct(a: str, b: str) -> None:
    assert compare(a, b).relation is Relation.DISTINCT


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("The build took 41 s", "The build took 44 s", Relation.DISTINCT),
        ("The queue holds 41 messages", "The queue holds 44 messages", Relation.DISTINCT),
        ("The smoke test passes", "The smoke test fails", Relation.DISTINCT),
        ("The proxy listens on port 5432", "The proxy listens on port 5433", Relation.CONFLICT),
        ("The bundle size is 412 KB", "The bundle size is 398 KB", Relation.DISTINCT),
        ("The current branch is fix-cart", "The current branch is fix-login", Relation.DISTINCT),
        ("Dana is working in Berlin", "Dana is working in Paris", Relation.DISTINCT),
        ("The user lives in Lisbon", "The user lives in Porto", Relation.CONFLICT),
        ("The base image is Ubuntu 22.04", "The base image is Ubuntu 24.04", Relation.CONFLICT),
        ("The dev server runs on port 3000", "The dev server runs on port 3001", Relation.CONFLICT),
        ("Keep 3 snapshots", "Keep 7 snapshots", Relation.CONFLICT),
        ("The importer is idempotent", "The importer is not idempotent", Relation.CONFLICT),
    ],
)
def test_between_dates_a_measurement_is_history_and_a_rule_is_not(a: str, b: str, relation: Relation) -> None:
    assert compare(a, b, dated_apart=True).relation is relation


def test_one_changed_value_is_found_in_a_long_note() -> None:
    body = "\n".join(f"  The stage{n} filter feeds the stage{n + 1} filter." for n in range(150))
    comparison = compare(f"The timeout is 5 s.\n{body}", f"The timeout is 9 s.\n{body}")
    assert (comparison.relation, comparison.left, comparison.right) == (Relation.CONFLICT, "5", "9")


WORDS = (
    "the is not use Max 3 4.1 s to from : , ( ~~ ` a.py #7 moved Ana before 不 是 秒 は を 는 안 не 's - _ \n"
)
TEXTS = st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS.split(" ")), max_size=9).map(" ".join))


@settings(deadline=None, max_examples=200)
@given(TEXTS, TEXTS, TEXTS, st.booleans())
def test_any_text_can_be_compared(common: str, x: str, y: str, dated_apart: bool) -> None:
    a, b = f"{common} {x}", f"{common} {y}"
    comparison = compare(a, b, dated_apart=dated_apart)
    assert (comparison.relation is Relation.SAME) == (same_key(a) == same_key(b))
    assert 0 <= comparison.overlap <= 1
