"""Suspected secrets, wherever they stand in a memory file."""

from collections.abc import Iterator, Sequence
from functools import partial

from hygiene.markdown.document import Document
from hygiene.markdown.fences import fences_in
from hygiene.markdown.secrets import is_made_up, mask
from hygiene.model.edits import Replace
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.rules.context import Context, Output

SECRET = Code(
    "secret",
    "A file holds what looks like a secret.",
    Cost("trust", 15, 30, "rotate it, and approve `redact`"),
    "error",
    guards=("frozen", "pinned"),
    fault="it holds a suspected secret",
)


def _holders(document: Document, entries: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    by_line = {line: entry for entry in entries for line in range(entry.start, entry.end)}
    fenced = {line for fence in fences_in(document.bare) for line in fence.body}
    line = position = 0
    covered = -1
    for secret in document.secrets:
        line += document.text.count("\n", position, secret.start)
        position = secret.start
        last = line + document.text.count("\n", secret.start, secret.end)
        if last < covered or (line in fenced and is_made_up(secret, document.text)):
            continue
        entry = by_line.get(line)
        if not entry or last >= entry.end:
            start, end = entry.start if entry else line, by_line[last].end if last in by_line else last + 1
            entry = Entry.lines_of(document, start, end)
        covered = entry.end
        yield entry, secret.kind


def _has_a_secret(document: Document) -> bool:
    return bool(document.secrets)


def secrets(context: Context) -> Output:
    memory = context.memory
    past = [document for layout in memory.layouts for document in layout.past_documents]
    for document in (*memory.documents.values(), *past):
        if not context.project.cache.get(("secrets", document.text), partial(_has_a_secret, document)):
            continue
        entries = [entry for entry in (*memory.entries, *memory.archived) if entry.file == document.path]
        for entry, kind in _holders(document, entries):
            reason = f"{entry.label} holds a suspected secret ({kind})"
            is_log = any(layout.is_log(document.path) for layout in memory.layouts)
            remedy = "Rotate it, then approve `redact`."
            if is_log:
                remedy = "Rotate it; past logs are never edited."
            elif entry.generated:
                remedy = "Rotate it, and remove it where the tool that generates this block finds it."
            overlapped = [
                e for e in entries if e is not entry and e.start < entry.end and entry.start < e.end
            ]
            yield (finding := Finding.on([entry, *overlapped], SECRET, f"{reason}. {remedy}"))
            if not is_log:
                yield Proposal(Op.REDACT, [entry], reason, [Replace(entry, mask(entry.raw))], settles=finding)
