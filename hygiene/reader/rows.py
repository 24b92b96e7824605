"""Reads a reader's verdicts, one JSON object a line. A bad line is refused, and the others count."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from hygiene.markdown.words import excerpt
from hygiene.model.records import Judged, Proof
from hygiene.model.result import Refusal

_Listed = BeforeValidator(
    lambda value: value if isinstance(value, list) else [] if value is None else [value]
)


class Row(BaseModel):
    id: Annotated[list[str], _Listed, Field(min_length=1)]
    """Several statements may share a verdict and its proof."""
    verdict: Judged
    text: str | None = None
    proof: Annotated[list[Proof], _Listed, Field(max_length=10)] = []

    @property
    def fault(self) -> str:
        if self.verdict in ("rule", "unknown"):
            return ""
        if not self.proof:
            return f"`{self.verdict}` needs a proof"
        forms = ({"path", "quote"}, {"absent"}, {"commit"})
        if any(set(proof.model_dump(exclude_defaults=True)) not in forms for proof in self.proof):
            return 'a proof is {"path", "quote"}, {"absent"} or {"commit"}'
        if self.verdict == "wrong" and (self.id[1:] or not self.text):
            return "`wrong` is for one statement, and needs `text`"
        return ""


def _name_in(line: str) -> str:
    try:
        name = json.loads(line)["id"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""
    return name if isinstance(name, str) else ""


def _lines(text: str) -> list[tuple[int, str]]:
    """A model may wrap its answer in a fence, or give it as one array."""
    lines = [
        (n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip() and not line.startswith("```")
    ]
    if lines and lines[0][1].lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return list(enumerate(map(json.dumps, json.loads("\n".join(line for _, line in lines))), 1))
    return lines


def rows_in(text: str) -> Iterator[Row | Refusal]:
    for number, line in _lines(text):
        try:
            yield Row.model_validate_json(line.encode("utf-8", "replace"))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
            yield Refusal(
                id=excerpt(_name_in(line)) or f"line {number}", reason=excerpt(f"line {number}: {cause}", 200)
            )
