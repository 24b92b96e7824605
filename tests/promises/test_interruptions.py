"""A seeded share of the faults that `./dev bench faults` injects at every step."""

import itertools
import os
import random

import pytest

from hygiene.store.transaction import Transaction
from tests.helpers.scenarios import COMMANDS, EDITS, FAULTS, LAYOUTS, Scenario

STRIDE = 20
pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="faults are injected in a forked process")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_next_command_recovers(tmp_path, layout, command):
    scenario, chance = Scenario.create(tmp_path, layout, command), random.Random(f"{layout} {command}")
    for number in itertools.count():
        if not scenario.check(
            FAULTS[number % 3], number * STRIDE + chance.randrange(STRIDE), chance.choice(EDITS)
        ):
            break
    assert number >= 3


def test_without_recovery_the_check_fails(tmp_path, monkeypatch):
    scenario = Scenario.create(tmp_path, "tiered", "run")
    monkeypatch.setattr(Transaction, "recover", lambda _: "")
    with pytest.raises(AssertionError):
        for step in range(60, 120, 10):
            scenario.check("kill", step, "none")
