import os
import subprocess
import sys

from hygiene.compare.candidates import MOST_CANDIDATES, Index
from hygiene.compare.clusters import Cluster, related
from hygiene.compare.judgment import Relation, Statement


def notes(*texts: str) -> list[Statement]:
    return [Statement(str(number), text) for number, text in enumerate(texts)]


def test_three_values_and_their_copies_are_one_cluster() -> None:
    texts = [f"The proxy listens on port {port}" for port in (81, 81, 82, 83, 82)]
    assert related(notes(*texts)) == [Cluster(Relation.CONFLICT, ("0", "2", "3", "1", "4"), "81", "82")]


def test_copies_alone_are_no_cluster() -> None:
    assert related(notes("Tag each release", "Tag each release.")) == []


def test_other_scopes_and_records_are_left_out() -> None:
    rule = Statement("a", "Use pnpm")
    assert related([rule, Statement("b", "Never use pnpm", scope="other")]) == []
    assert related([Statement("b", "Never use pnpm", record=True), rule]) == []


def test_a_templated_list_is_silent() -> None:
    assert related(notes(*(f"Ticket {n} is waiting for {n % 5} reviews" for n in range(200)))) == []
    assert related(notes(*(f"The limit is {n} requests" for n in range(200)))) == []


def test_a_conflict_is_found_across_many_look_alikes() -> None:
    crowd = [f"The svc{n} service listens on port {n}" for n in range(500)]
    clusters = related(notes(*crowd, "The svc3 service listens on port 9999"))
    assert [cluster.keys for cluster in clusters] == [("3", "500")]


def test_look_alikes_with_the_new_value_do_not_hide_the_old_one() -> None:
    crowd = [f"The svc{n} service listens on port 81" for n in range(40)]
    old, new = (f"The mail service listens on port {port}" for port in (80, 81))
    assert [cluster.keys for cluster in related(notes(old, *crowd, new))] == [("0", "41")]


def test_candidates_are_bounded() -> None:
    index = Index()
    for statement in notes(*(f"The limit is {n} requests" for n in range(200))):
        index.add(statement)
    assert 0 < len(index.by_terms("The limit is many requests")) <= MOST_CANDIDATES


def test_the_result_does_not_depend_on_the_hash_seed() -> None:
    script = """
import random, sys
from hygiene.compare.clusters import related
from hygiene.compare.judgment import Statement
rng = random.Random(0)
names = "mail image 订单 search audio video ledger cart".split()
texts = [f"The {rng.choice(names)} {rng.choice(names)} timeout is {rng.randrange(4)} s" for _ in range(120)]
print(ascii(related([Statement(str(n), text) for n, text in enumerate(texts)])))
assert "openai" not in sys.modules
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert b"conflict" in outputs.pop()
