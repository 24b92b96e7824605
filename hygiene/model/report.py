"""What a report says. Its keys are public: add to them, and change none."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import Field

from hygiene.markdown.words import safe_to_show
from hygiene.model.records import Remark
from hygiene.model.result import BudgetLine, Coverage, DeductionLine, FindingLine, ProposalLine
from hygiene.model.serialization import JsonModel


@dataclass(frozen=True)
class Rate:
    op: str
    removed: int
    came_back: int


class RunLine(JsonModel):
    run: str
    ts: datetime
    mode: str
    """`light`, `full`, or the name of the command."""
    phase: int
    score: tuple[int, int] | None
    budget: dict[str, tuple[int, int, int]]
    """Before, after and limit."""
    applied: dict[str, int]
    unapplied: dict[str, int]
    undoes: str
    undo: str
    """The command that takes it back, while there is something to take back."""
    undone: bool
    snapshot: str
    tokens: int

    @property
    def is_pass(self) -> bool:
        return self.mode in ("light", "full")


class DoneLine(JsonModel):
    run: str
    ts: datetime
    op: str
    entry: str
    file: str
    text: str
    by: str
    came_back: str
    """`undone`, `restored` or nothing."""
    restore: str


class WaitingLine(ProposalLine):
    diff: str | None = None
    """Only the first proposals have one, as each takes a trial of the change."""
    evidence: list[str] = Field(default_factory=list)
    blocks: list[str] = Field(default_factory=list)
    """The verifier's objections."""


class CallLine(JsonModel):
    call: str
    summary: str
    evidence: list[str]
    gap: str


class CheckpointPart(JsonModel):
    calls: dict[str, CallLine] = {}
    next_action: str = ""
    problem: str = ""
    """Why there is no checkpoint."""
    withheld: int = 0


class Report(JsonModel):
    project: str
    generated: datetime
    layouts: list[str]
    phase: int
    run: str | None
    """The run that was asked for, or else the last."""
    of_one_run: bool
    """Then score, budget, done and critique are that run's. Waiting, findings and checkpoint are always today's."""
    score: int | None
    audit: Coverage | None
    deductions: list[DeductionLine]
    budget: list[BudgetLine]
    runs: list[RunLine]
    """Oldest first, up to `run`."""
    done: list[DoneLine]
    automatic: list[ProposalLine]
    waiting: list[WaitingLine]
    findings: list[FindingLine]
    """The errors, and the warnings that no proposal answers."""
    critique: list[Remark]
    rates: list[Rate]
    checkpoint: CheckpointPart
    withheld: int
    """How many items were left out because they quote files that git ignores."""

    def masked(self) -> "Report":
        return Report.model_validate(_masked(self.model_dump()))


def _masked(value: Any) -> Any:
    if isinstance(value, str):
        return safe_to_show(value).encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {_masked(key): _masked(item) for key, item in value.items()}
    return [_masked(item) for item in value] if isinstance(value, list) else value
