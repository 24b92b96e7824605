"""What a checkpoint gives back. Its keys are public: add to them, and change none."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator

from hygiene.markdown.secrets import mask
from hygiene.markdown.words import one_line
from hygiene.model.result import Coverage, Reading
from hygiene.model.serialization import JsonModel

Grade = Literal["pass", "partial", "fail"]
Basis = Literal["observed", "inferred", "remembered", "missing"]
"""Seen in the files or in git; concluded by an agent; only said by the memory; looked for and not found."""
Standing = Literal["contradicted", "dead", "missing", "vague", "outdated", "unchecked", "holds"]
"""What a claim's evidence is worth, worst first."""
Text = Annotated[str, AfterValidator(lambda text: one_line(mask(text)).replace("....", "..."))]


class Observation(JsonModel):
    basis: Basis
    text: Text
    place: Text = ""
    """`file:line`, or a commit."""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Call(JsonModel):
    call: Grade
    summary: Text
    evidence: list[Text]
    """The remarks as lines, less those about what is missing."""
    gap: Text
    remedy: Text
    remarks: list[Observation]

    @classmethod
    def of(
        cls, call: Grade, summary: str, remarks: list[Observation], gap: str = "", remedy: str = ""
    ) -> "Call":
        evidence = [str(remark) for remark in remarks if remark.basis != "missing"]
        return cls(call=call, summary=summary, evidence=evidence, gap=gap, remedy=remedy, remarks=remarks)


class Lifecycle(JsonModel):
    place: Text
    claim: Text
    standing: Standing
    representation: Text
    extraction_reason: Text
    retrieval_path: Text
    expiry_rule: Text
    verification: Text


class SmokeQuestion(JsonModel):
    place: Text
    question: Text
    leads_to: list[Text]
    dead: list[Text]


class Fact(JsonModel):
    place: Text
    text: Text
    why: Text = ""


class Comparison(JsonModel):
    commit: str
    cutoff: datetime
    calls: dict[str, Grade]
    """As they were then."""
    stayed: list[Fact]
    changed: list[Fact]
    added: list[Fact]
    removed: list[Fact]
    """With the places that they had then."""
    should_have_changed: list[Fact]


class Checkpoint(JsonModel):
    """Every text in it is one line, with its secrets masked."""

    cutoff: datetime
    commit: str | None
    """The commit that was read, or the one under the work tree."""
    source: Literal["work tree", "commit"]
    layouts: list[str]
    audit: Coverage
    calls: dict[str, Call]
    next_action: Text
    parked: list[Text]
    questions: list[Text]
    """What no rule can judge. None of it is scored."""
    claims: list[Lifecycle]
    smoke_test: list[SmokeQuestion]
    notices: list[Text]
    since: Comparison | None = None
    reading: Reading | None = None
    """What the agent has spent, and why it failed."""
    exit_code: int
