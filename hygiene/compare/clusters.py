"""Gather related pairs into clusters, so that one disagreement is one finding."""

from collections.abc import Sequence
from dataclasses import dataclass

from hygiene.compare.evaluator import Evaluator
from hygiene.compare.judgment import Judgment, Relation, Statement

# More wordings than this are the rows of a table, not a disagreement that a person could settle.
MOST_WORDINGS = 12


@dataclass(frozen=True, slots=True)
class Cluster:
    relation: Relation
    keys: tuple[str, ...]
    """The first two are the pair that `left` and `right` describe, the older one first. Copies come last."""
    left: str
    right: str


def related(statements: Sequence[Statement]) -> list[Cluster]:
    """Return the conflict and similar clusters among statements given oldest first."""
    return clusters_of(Evaluator().review(statements))


def clusters_of(reviewed: Sequence[tuple[Statement, Judgment]]) -> list[Cluster]:
    copies: dict[str, list[str]] = {}
    for statement, decision in reviewed:
        if decision.relation is Relation.SAME:
            copies.setdefault(decision.targets[0], []).append(statement.key)
    conflicts = _components(reviewed, Relation.CONFLICT)
    # Notes within one conflict are not also offered for merging: settling it decides which of them stay.
    conflict_of = {key: number for number, cluster in enumerate(conflicts) for key in cluster.keys}
    similar = [
        cluster
        for cluster in _components(reviewed, Relation.SIMILAR)
        if cluster.keys[0] not in conflict_of or len({conflict_of.get(key) for key in cluster.keys}) > 1
    ]
    found = []
    for cluster in (cluster for cluster in conflicts + similar if len(cluster.keys) <= MOST_WORDINGS):
        repeats = (copy for key in cluster.keys for copy in copies.get(key, ()))
        found.append(Cluster(cluster.relation, (*cluster.keys, *repeats), cluster.left, cluster.right))
    return found


def _components(reviewed: Sequence[tuple[Statement, Judgment]], relation: Relation) -> list[Cluster]:
    edges = [(statement.key, decision) for statement, decision in reviewed if decision.relation is relation]
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    for key, decision in edges:
        for target in decision.targets:
            parents[root(key)] = root(target)
    groups: dict[str, tuple[Judgment, list[str]]] = {}
    for key, decision in edges:
        _, keys = groups.setdefault(root(key), (decision, []))
        keys += [decision.targets[0], key, *decision.targets[1:]]
    return [
        Cluster(relation, tuple(dict.fromkeys(keys)), first.left, first.right)
        for first, keys in groups.values()
    ]
