"""What a pass gives back. Its keys are public: add to them, and change none."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from hygiene.model.records import Remark
from hygiene.model.serialization import JsonModel

STARTUP_TOKENS = "startup_tokens:"


class BudgetLine(JsonModel):
    name: str
    before: int
    after: int
    limit: int | None
    unit: str

    @property
    def leads(self) -> bool:
        """What every session pays for comes first, with a cap or without."""
        return self.name.startswith(STARTUP_TOKENS)

    @property
    def is_over(self) -> bool:
        return self.limit is not None and self.after > self.limit

    @property
    def fullness(self) -> float:
        return 0 if self.limit is None else self.after / max(1, self.limit)


class DeductionLine(JsonModel):
    cause: str
    area: str
    points: int
    remedy: str


class ScoreLine(JsonModel):
    before: int
    after: int
    deductions: list[DeductionLine]


class Coverage(JsonModel):
    """How much of the memory the audit has read, in statements."""

    statements: int
    confirmed: int
    """A reader found that it holds, and the proof still stands."""
    rules: int
    """There is nothing to check."""
    unknown: int
    false: int
    proof_gone: int
    unread: int
    unread_tokens: int = Field(default=0, exclude=True)

    @property
    def in_short(self) -> str:
        return f"{self.confirmed:,}/{self.statements:,} confirmed, {self.unread:,} unread"

    def __str__(self) -> str:
        rest = {
            "found false": self.false,
            "whose proof has gone": self.proof_gone,
            "unknown": self.unknown,
            "with nothing to check": self.rules,
        }
        more = "".join(f", {count:,} {what}" for what, count in rest.items() if count)
        return f"{self.confirmed:,} of {self.statements:,} statements confirmed{more}, {self.unread:,} never read"


class Refusal(JsonModel):
    id: str
    reason: str


class Reading(JsonModel):
    """What an agent has done for one command."""

    agent: str
    accepted: int = 0
    refused: list[Refusal] = []
    rejected: int = 0
    """Corrections that the verifier turned down."""
    remaining: int = 0
    tokens: int = 0
    cost_usd: float = 0
    failures: list[str] = []
    notices: list[str] = Field(default=[], exclude=True)

    def __str__(self) -> str:
        parts = {
            "verdict" + "s" * (self.accepted != 1) + " stored": self.accepted,
            "refused": len(self.refused),
            "rejected by the verifier": self.rejected,
        }
        done = [f"{count:,} {what}" for what, count in parts.items() if count]
        if self.tokens:
            done.append(f"{self.tokens:,} tokens" + f" (${self.cost_usd:.2f})" * bool(self.cost_usd))
        if self.remaining <= len(self.refused) or self.failures:
            return f"Agent {self.agent}: {', '.join(done) or ('no answer' if self.failures else 'nothing new to read')}."
        return (
            f"Agent {self.agent}: {', '.join(done) or 'the token caps leave no room'}. "
            f"Statements left for a later run: {self.remaining:,}. `--all` reads them now."
        )


class PlaceLine(JsonModel):
    file: str
    line: int
    text: str
    fixable: bool = Field(default=False, exclude=True)
    private: bool = Field(default=False, exclude=True)


class FindingLine(JsonModel):
    id: str
    code: str
    severity: Literal["error", "warning"]
    file: str
    line: int | None
    entries: list[str]
    message: str
    new: bool
    """The last pass did not report it; with `check --since`, the change brought it."""
    places: list[PlaceLine] = []
    """Each exact line, with the words on it that the finding is about."""
    mended: bool = False
    """It is gone from the memory as the run leaves it."""
    is_exact: bool = Field(default=False, exclude=True)
    """Its message does not list its places."""
    is_false: bool = Field(default=False, exclude=True)
    fixable: bool = False
    """`hygiene fix` mends it."""
    in_the_budget: bool = Field(default=False, exclude=True)
    """The table of sizes shows it."""


class ProposalLine(JsonModel):
    id: str
    op: str
    gate: Literal["auto", "review", "human"]
    status: Literal["open", "approved", "applied"]
    file: str
    line: int | None
    entries: list[str]
    reason: str
    phase: int
    waits_for: str
    command: str
    needs: list[str]
    asked: bool = Field(default=False, exclude=True)
    """It is open, and an answer could apply it."""
    is_repair: bool = Field(default=False, exclude=True)
    is_verified: bool = Field(default=False, exclude=True)
    """A verifier has found it right, so `hygiene fix` applies it."""
    is_news: bool = Field(default=False, exclude=True)
    """A verifier has approved it since the last pass, and it still waits."""
    for_a_verifier: bool = Field(default=False, exclude=True)


class Result(JsonModel):
    """Every text in it has had its secrets masked."""

    run: str
    mode: str
    """`light`, `full`, `none`, or the name of the command."""
    phase: int
    layouts: list[str] = []
    budget: list[BudgetLine] = []
    score: ScoreLine | None = None
    findings: list[FindingLine] = []
    proposals: list[ProposalLine] = []
    snapshot: str | None = None
    wrote: list[str] = []
    """The files that the command changed. Empty for `check`, and for a run that stood by."""
    committed: bool | None = None
    """With `--commit`, whether the commit was made."""
    stood_by: str | None = None
    """Why a pass wrote nothing here."""
    returned: list[str] = []
    """The entries that `undo` or `restore` brought back."""
    notices: list[str] = []
    unchecked: list[str] = []
    """What could not be checked, as when git fails. These are among the notices too."""
    not_returned: list[str] = []
    """What `undo` could not bring back, with the cause."""
    applying_from: datetime | None = None
    """When the report-only week ends, while it lasts."""
    audit: Coverage | None = None
    doubts: int = 0
    """How many statements and pairs the rules suspect, and leave to a reader."""
    accepted: int | None = None
    """How many verdicts `audit --submit` stored."""
    refused: list[Refusal] = []
    diff: str | None = None
    """What `fix` changes."""
    review: str | None = None
    """A ledger's `## Memory Review` block."""
    decision: Literal["create", "skip", "update", "consolidate"] | None = None
    """What `write` made of the note."""
    entry: str | None = None
    """The entry that holds the note now, unless it waits in a proposal."""
    critique: list[str] = []
    remarks: list[Remark] = []
    """The critique again, with each suggested setting and value apart."""
    tokens: int = 0
    cost_usd: float = 0
    """Where the agent's client tells it."""
    reading: Reading | None = None
    exit_code: int = 0
    is_news: bool = Field(default=False, exclude=True)
    """`run --quiet` speaks of it."""

    def after(self, reading: Reading, wrote: Sequence[str]) -> "Result":
        """With the work of the agent that ran before the command."""
        update = {
            "reading": reading, "accepted": reading.accepted, "refused": reading.refused,
            "tokens": self.tokens + reading.tokens, "cost_usd": reading.cost_usd,
            "wrote": list(dict.fromkeys([*wrote, *self.wrote])),
            "notices": [*self.notices, *reading.notices, str(reading), *reading.failures],
            "exit_code": self.exit_code or int(bool(reading.failures)),
        }  # fmt: skip
        return self.model_copy(update=update)

    def unanswered(self) -> list[FindingLine]:
        """The errors, and the warnings that neither a proposal nor the table of sizes shows."""
        answered = {entry for proposal in self.proposals for entry in proposal.entries}
        shown = {f.id for f in self.findings if f.in_the_budget or not answered.isdisjoint(f.entries)}
        return [
            finding for finding in self.findings if finding.severity == "error" or finding.id not in shown
        ]


@dataclass(frozen=True)
class Hit:
    """Its keys are public."""

    text: str
    id: str
    date: str | None
    file: str
    line: int
    place: str
    """The file and heading that it stands or stood under."""
    private: bool
    archived: bool = False
    archived_on: str | None = None
    why: str | None = None
    restore: str | None = None
