"""Puts someone's words into an entry, where they can forge nothing."""

import re

from hygiene.layouts.facts import set_fact_field
from hygiene.layouts.notes import note_text
from hygiene.model.entries import Entry
from hygiene.text.imports import without_imports
from hygiene.text.words import one_line


def as_text(text: str) -> str:
    """Someone's words on one line, where they can pose as no heading, comment, box, import or other entry."""
    return without_imports(as_value(text))


def as_value(text: str) -> str:
    """Like `as_text`, for a field whose value is compared, such as the owner `@ana.lee`."""
    line = one_line(text).replace("<!--", "&lt;!--").replace("-->", "--&gt;")
    return re.sub(r"\[([ xX])\](?!\()", r"\\[\1\\]", line) if re.match(r"[-*+ ]*+\[", line) else line


def reworded(entry: Entry, text: str) -> str:
    """Its raw text with another statement, and all else as it was."""
    if entry.kind == "fact" and entry.has_fields:
        return set_fact_field(entry.raw, "fact", as_text(text))
    if entry.text in entry.raw:
        before, _, after = entry.raw.rpartition(entry.text)
        return before + as_text(text) + after
    when = entry.dated.text if entry.dated else ""
    return note_text(when, entry.confidence or "observed", as_text(text), entry.evidence).replace(
        "-  [", "- [", 1
    )
