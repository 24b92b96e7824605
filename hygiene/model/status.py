"""What `hygiene status` says."""

from datetime import datetime

from pydantic import Field

from hygiene.model.result import BudgetLine, Coverage
from hygiene.model.serialization import JsonModel


class Waiting(JsonModel):
    id: str
    op: str
    status: str
    waits_for: str
    reason: str
    asked: bool = Field(exclude=True)
    """An answer could apply it."""


class Status(JsonModel):
    phase: int
    policy_phase: int
    has_policy: bool
    report_only_days_left: int
    paused: str
    layouts: list[str]
    score: int | None
    """None until a command has recorded one."""
    budget: list[BudgetLine]
    stale: int
    """Dated entries that have outlived their time."""
    sessions_since_review: int | None
    """In a ledger."""
    last_light: datetime | None
    last_full: datetime | None
    next_light: datetime
    next_full: datetime
    overdue: str
    due: str
    """The pass that `run --due` would run here now: `light`, `full` or nothing."""
    proposals: list[Waiting]
    to_decide: int
    """It may be more than `proposals` lists."""
    automatic: dict[str, int]
    """What the phase has held back, by operation."""
    audit: Coverage

    @property
    def needs_attention(self) -> bool:
        return bool(self.to_decide or self.overdue)
