"""Rules know entries and nothing of syntax. To add one, write it and list it here.

A rule sees the findings and proposals of those before it, so the order matters: what makes an entry
untouchable comes first, and the budget, which takes only what is left to take, comes last.
"""

import importlib
import pkgutil
from collections.abc import Callable

from hygiene.model.findings import SCORE_DROP, Code
from hygiene.rules import (
    audited,
    budget,
    conflicts,
    duplicates,
    episodic,
    native,
    requests,
    scratch,
    secrets,
    unreadable,
    upkeep,
    vanished,
    wording,
)
from hygiene.rules.context import Context, Output
from hygiene.rules.ledger.review import review_steps, soundness
from hygiene.rules.native.orphans import orphans
from hygiene.rules.native.repeats import pasted_twice
from hygiene.rules.stale.findings import stale_findings
from hygiene.rules.tiered import evidence, facts, promotion

RULES: list[Callable[[Context], Output]] = [
    unreadable.unreadable,
    unreadable.bad_dates,
    secrets.secrets,
    soundness,
    conflicts.conflicts,
    requests.requests,
    facts.durable_facts,
    audited.found_false,
    evidence.evidence,
    vanished.vanished_facts,
    review_steps,
    scratch.expired_scratch,
    pasted_twice,
    duplicates.duplicates,
    promotion.promotions,
    episodic.stale_episodic,
    native.native_files,
    stale_findings,
    orphans,
    wording.dated_wording,
    budget.over_budget,
    upkeep.overdue,
]


_FOR_SCRATCH = (
    *(unreadable.unreadable, unreadable.bad_dates, secrets.secrets, soundness, conflicts.conflicts),
    *(
        facts.durable_facts,
        vanished.vanished_facts,
        scratch.expired_scratch,
        budget.over_budget,
        upkeep.overdue,
    ),
)
LIGHT_RULES = [*(rule for rule in RULES if rule in _FOR_SCRATCH), native.limits_alone]
"""What expires or guards a scratch note, and what finds an error. None of them reads the code."""


def all_codes() -> list[Code]:
    """Every code that is declared in a layout or a rule, by name."""
    packages = map(importlib.import_module, ("hygiene.layouts", __name__))
    names = (found.name for p in packages for found in pkgutil.walk_packages(p.__path__, p.__name__ + "."))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    codes = {id(value): value for value in (SCORE_DROP, *values) if isinstance(value, Code) and value.means}
    return sorted(codes.values(), key=lambda code: (code, code.severity))
