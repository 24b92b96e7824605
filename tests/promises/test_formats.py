"""A project as format 1 stored it opens whole, with no git history and no snapshot."""

import pytest

from tests.helpers.support import CHECKOUT, later, ops

STORED = CHECKOUT / "tests/data/format-1"
NEXT_DAY = later(days=1)


@pytest.fixture
def stored(repo):
    repo.copy_in(STORED).commit()
    return repo


def test_its_decisions_still_stand(stored):
    result = stored.json("run", "--apply", now=NEXT_DAY)
    assert "demote" in ops(result, "applied")
    assert "refresh" not in ops(result, "open") + ops(result, "applied")
    assert "promote" in ops(result, "open") and any("Invoices" in p["reason"] for p in result["proposals"])
    assert not [notice for notice in result["notices"] if "damaged" in notice]


def test_its_runs_can_be_reported_and_undone(stored, rotten):
    assert "cart flake" in stored.hygiene("report", "20261225T090000Z", now=NEXT_DAY).out
    for _ in range(2):
        stored.hygiene("undo", now=NEXT_DAY)
    assert stored.memory() == rotten.memory() and not stored.archive()


def test_its_archive_gives_back_an_entry(stored):
    stored.hygiene("restore", "nightly export", now=NEXT_DAY)
    assert "The nightly export ran 40 minutes late" in stored.memory()
