"""The lines that are proved or verified false, and the files that fail to load, as the last look left them."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel, TypeAdapter, ValidationError

from hygiene.engine.detail import changed_texts
from hygiene.engine.survey import Survey
from hygiene.errors import HygieneError
from hygiene.files.disk import write_atomically
from hygiene.files.locations import LOCAL
from hygiene.markdown.words import digest, excerpt
from hygiene.model.proposals import is_verified
from hygiene.project import Project
from hygiene.rules.audited import FOUND_FALSE

_FILE = LOCAL + "false-lines.json"
_FAILS_TO_LOAD = ("load-limit", "never-loaded")


class FalseLine(BaseModel):
    key: str
    """Of what is false, and not of the line, so that an edit beside the words makes nothing new."""
    file: str
    line: int = 0
    """0 for a file that fails to load."""
    text: str = ""
    """A hash of the line."""
    says: str
    is_loaded: bool
    is_proved: bool = False
    can_be_fixed: bool = False


def _hash(state: Survey, file: str, line: int) -> str:
    document = state.memory.documents.get(file)
    return digest(*document.bare[line - 1 : line]) if document else ""


def false_lines(state: Survey) -> Iterator[FalseLine]:
    memory, repaired = state.memory, {entry for p in state.proposals if p.is_repair for entry in p.entries}
    for finding in state.findings:
        if finding.code in _FAILS_TO_LOAD:
            key = digest(finding.code, finding.file)
            yield FalseLine(key=key, file=finding.file, says=excerpt(finding.message, 200), is_loaded=True)
        for place in finding.exact if finding.is_false and finding.code != FOUND_FALSE else ():
            entry = next((e for e in finding.entries if e.file == place.file), finding.entries[0])
            yield FalseLine(
                key=digest(place.file, finding.code, place.text), file=place.file, line=place.line,
                text=_hash(state, place.file, place.line), says=excerpt(finding.message, 200), is_proved=True,
                is_loaded=memory.loading_of(entry) == "always", can_be_fixed=entry in repaired,
            )  # fmt: skip
    for proposal in (p for p in state.proposals if is_verified(p) and p.settles and p.is_from_the_audit):
        entry, (old, new) = proposal.entries[0], (text.split("\n") for text in changed_texts(proposal))
        right = excerpt(" ".join(line for line in new if line not in old).removeprefix("- "), 200)
        yield FalseLine(
            key=proposal.key, file=entry.file, line=entry.line, text=_hash(state, entry.file, entry.line),
            says=f'It should read "{right}"' if right else f'"{excerpt(entry.text)}" is obsolete.',
            is_loaded=memory.loading_of(entry) == "always", can_be_fixed=True,
        )  # fmt: skip


def remember(project: Project, lines: list[FalseLine]) -> None:
    """It only spares the hook a wait, so a failure to write it is none."""
    with suppress(OSError, HygieneError):
        data = TypeAdapter(list[FalseLine]).dump_json(lines)
        if project.git and data != (project.source.read(_FILE) or b"[]"):
            write_atomically(project.writable_tree().locate(_FILE), data)


def remembered(project: Project) -> list[FalseLine]:
    """Less the lines that have been edited since."""
    try:
        lines = TypeAdapter(list[FalseLine]).validate_json(project.source.read(_FILE) or b"[]")
    except ValidationError:
        return []
    document = project.workspace.document
    return [f for f in lines if not f.line or f.text == digest(*document(f.file).bare[f.line - 1 : f.line])]
