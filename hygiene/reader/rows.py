"""Reads an answer: a JSON array or JSON Lines. A bad row is refused, and the others count."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.model.records import Judged, Proof
from hygiene.model.result import Refusal

Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [] if value is None else [value])
InLowerCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_MOST_EDITS, _MOST_PROOFS = 50, 10
_PROOFS = (
    {"path", "quote"}, {"exists"}, {"absent"}, {"absent", "within"}, {"count", "total"},
    {"count", "total", "within"}, {"commit"},
)  # fmt: skip
# A model may talk, or open a fence, before it answers.
_OPENING = regex(r"(?m)^[ \t]*+(?:\[\s*+(?:[{\]]|\Z)|\{\s*+\")|\[\s*+\{\s*+\"")
_ROWS = r"\[(?=\s*+\{\s*+\"id\")"
_MORE_ROWS, _WRAPPED_ROWS = regex(_ROWS), regex(rf"\s*+\{{\s*+\"\w++\": *+{_ROWS}")
_BETWEEN_ROWS = regex(r"[\s,]*+")
_Row = TypeVar("_Row", bound=BaseModel)


class Row(BaseModel):
    id: Annotated[list[str], Listed, Field(min_length=1)]
    """Several statements may share a verdict and its proof."""
    verdict: Annotated[Judged, InLowerCase]
    text: str | None = None
    edits: Annotated[list[tuple[str, str]], Listed, Field(max_length=_MOST_EDITS)] = []
    """In place of `text`: old words and new ones, which spares writing a long statement out again."""
    proof: Annotated[list[Proof], Listed, Field(max_length=_MOST_PROOFS)] = []

    def text_for(self, old: str) -> str:
        """Raises ValueError if an edit has no one place."""
        if self.text:
            return self.text
        edits = dict(self.edits)
        if amiss := [words for words in edits if old.count(words) != 1 or not words]:
            raise ValueError(
                f'the statement must have "{excerpt(amiss[0])}" exactly once, for it to be edited'
            )
        # All at once, since one edit's new words may be another's old ones.
        text, made = re.subn("|".join(map(re.escape, edits)), lambda match: edits[match[0]], old)
        if made < len(edits):
            raise ValueError("two of its edits overlap")
        return text

    @property
    def fault(self) -> str:
        if self.verdict in ("rule", "unknown"):
            return ""
        if not self.proof:
            return f"`{self.verdict}` needs a proof"
        if any(set(proof.model_dump(exclude_defaults=True)) not in _PROOFS for proof in self.proof):
            return 'a proof is {"path", "quote"}, {"exists"}, {"absent"}, {"count", "is"} or {"commit"}'
        if self.verdict == "wrong" and (self.id[1:] or not (self.text or self.edits)):
            return "`wrong` is for one statement, and needs `text` or `edits`"
        return ""


class Answer(NamedTuple):
    rows: list[tuple[int, str]]
    """The JSON of each, with its number."""
    fault: str = ""


def _arrays_from(text: str, start: int) -> Answer:
    """Row by row, so that an answer that was cut off keeps the rows that were paid for."""
    rows: list[tuple[int, str]] = []
    decoder = json.JSONDecoder()
    while gap := _BETWEEN_ROWS.match(text, start):
        if text.startswith("]", gap.end()):
            # A model may go on, or think again, in a second array.
            if not (more := _MORE_ROWS.search(text, gap.end())):
                break
            start = more.end()
            continue
        try:
            start = decoder.raw_decode(text, gap.end())[1]
        except (ValueError, RecursionError):
            return Answer(rows, f"its answer was cut off, or is broken JSON, after {len(rows)} rows")
        rows.append((len(rows) + 1, text[gap.end() : start]))
    return Answer(rows)


def answer_in(text: str) -> Answer:
    if not (opening := _OPENING.search(text)):
        return Answer([], f'its answer is no JSON array of verdicts: "{excerpt(text, 80)}"')
    if opening[0].lstrip().startswith("[") or _WRAPPED_ROWS.match(text, opening.start()):
        return _arrays_from(text, text.index("[", opening.start()) + 1)
    lines = enumerate(text.split("\n"), 1)
    return Answer([(number, line) for number, line in lines if line.lstrip().startswith("{")])


def submitted(text: str) -> Answer:
    """From `audit --submit`, where a line that is no verdict is refused, and not taken for talk."""
    lines = [
        (n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip() and not line.startswith("```")
    ]
    array = answer_in(text) if lines and lines[0][1].lstrip().startswith("[") else None
    return array if array and not array.fault else Answer(lines)


def _name_in(row: str) -> str:
    try:
        name = json.loads(row)["id"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""
    return name if isinstance(name, str) else ""


def rows_of(answer: Answer, kind: type[_Row]) -> Iterator[_Row | Refusal]:
    for number, row in answer.rows:
        try:
            yield kind.model_validate_json(row.encode("utf-8", "replace"))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
            yield Refusal(
                id=excerpt(_name_in(row)) or f"line {number}", reason=excerpt(f"line {number}: {cause}", 200)
            )


def _joined(earlier: Row | None, row: Row) -> Row:
    """A model may give a row for each fault of one statement. Otherwise its last word counts."""
    if not (earlier and earlier.edits and row.edits):
        return row
    edits, proof = dict([*earlier.edits, *row.edits]), [*earlier.proof, *row.proof]
    return row.model_copy(update={"edits": list(edits.items())[:_MOST_EDITS], "proof": proof[:_MOST_PROOFS]})


def by_statement(rows: Sequence[Row], among: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """A range covers the statements that were asked about, less those that have a row of their own."""
    named: dict[str, Row] = {}
    for row in rows:
        for name in (name.strip().lower() for name in row.id):
            named[name] = _joined(named.get(name), row)
    places = {name: place for place, name in enumerate(among)}
    for name, row in named.items():
        first, _, last = (part.strip() for part in name.partition(".."))
        if first in places and last in places and row.verdict not in ("wrong", "obsolete"):
            yield from ((each, row) for each in among[places[first] : places[last] + 1] if each not in named)
        else:
            yield name, row
