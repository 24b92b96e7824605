"""Labelled pairs of notes, put through the real commands. The benchmark runs them all."""

from pathlib import Path

from tests.helpers.notes import note, texts, tiered
from tests.helpers.support import Repo

HERE = Path(__file__).parent


def rows(path):
    """Label, kind and the two texts."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def must_stay_apart(paths):
    return [(a, b) for path in paths for label, _, a, b in rows(path) if label != "duplicate"]


def lost_by_run(folder, pairs):
    """One pass, with each pair under a heading of its own in Scratch and again in Durable."""
    notes = "".join(f"### Pair {n}\n\n{note(a)}{note(b)}\n" for n, (a, b) in enumerate(pairs))
    repo = tiered(Repo.create(folder), scratch=notes, durable=notes)
    repo.hygiene("run", "--apply", code=None)
    left = repo.memory()
    return [
        (a, b) for n, (a, b) in enumerate(pairs) if left.count(f"### Pair {n}\n\n{note(a)}{note(b)}") != 2
    ]


def lost_by_write(folder, pairs, *, one_id=False):
    """Under one id the second may wait in a proposal. Otherwise both must be in memory."""
    lost = []
    for number, (a, b) in enumerate(pairs):
        repo = tiered(Repo.create(folder / str(number), git=False), scratch=note(a, "pair" * one_id))
        (first,) = texts(repo)
        result = repo.json("write", b, *(["--id", "pair"] if one_id else []))
        after = texts(repo)
        second_waits = one_id and any(p["status"] == "open" for p in result["proposals"])
        extended = result["decision"] == "update" and first.rstrip(".") in after[0]
        if not extended and (after[0] != first or not (len(after) == 2 or second_waits)):
            lost.append((a, b))
    return lost
