"""What cannot be read with certainty: conflict markers, dates, caps, and notes in the wrong place."""

from hygiene.layouts.proposals import stray_notes
from hygiene.markdown.blocks import CONFLICT_LINE
from hygiene.markdown.document import Document
from hygiene.markdown.fences import FENCE
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.rules.context import Context, Output

BAD_DATE = Code(
    "bad-date",
    "A date or a time to live cannot be read, or lies in the future.",
    Cost("rot", 1, 3, "write dates as YYYY-MM-DD"),
    light=True,
    guards=("frozen",),
)
CONFLICT_MARKER = Code(
    "conflict-marker",
    "A file holds the markers of a merge conflict.",
    Cost("trust", 15, 15, "finish the merge"),
    "error",
)
BAD_BUDGET = Code(
    "bad-budget",
    "A line of the budget looks like a cap and names none.",
    Cost("upkeep", 2, 4, "mend the line"),
    light=True,
)
STRAY_NOTE = Code("stray-note", "A note stands among the proposals.")


def _is_shown(document: Document, line: int) -> bool:
    """A marker right inside a fence's edge is an example, also where a fence within a fence has upset the pairs."""
    outside = line - 1 if document.bare[line].startswith("<") else line + 1
    return bool(FENCE.match(document.span(outside, outside + 1)))


def conflict_marker(document: Document) -> Finding | None:
    if "<<<<<<<" not in document.text and ">>>>>>>" not in document.text:
        return None
    for block in document.blocks:
        for line in range(block.start, block.end) if block.kind != "code" else ():
            if CONFLICT_LINE.match(document.bare[line]) and not _is_shown(document, line):
                message = "A merge conflict is unresolved. Nothing is applied until its markers are gone."
                return Finding(CONFLICT_MARKER, message, document.path, line + 1)
    return None


def unreadable(context: Context) -> Output:
    project, memory = context.project, context.memory
    yield from memory.problems
    for path, cause in memory.unread.items():
        project.skipped_checks[path] = cause.removeprefix(f"{path}: ").rstrip(".")
    proposals = context.workspace.document(project.locations.proposals)
    yield from filter(None, map(conflict_marker, (memory.documents | {proposals.path: proposals}).values()))
    for line, message in project.unknown_caps:
        yield Finding(BAD_BUDGET, message, project.locations.budget, line, subject=message)
    for block in stray_notes(proposals):
        note = Entry.lines_of(proposals, block.start, block.end)
        message = f"{note.label} stands among the proposals, where it never ages. Move it to its section."
        yield Finding.on([note], STRAY_NOTE, message)


def bad_dates(context: Context) -> Output:
    reported = set()
    for entry in context.memory.entries:
        dated = entry.date
        # Elsewhere nothing ages, and a date to come is usually a deadline.
        if not (entry.is_short_lived or entry.is_fact) or not entry.active:
            continue
        if dated and (fault := dated.fault(context.project.now)):
            if entry.dated or (entry.file, dated) not in reported:
                reported.add((entry.file, dated))
                remedy = (
                    "Correct it, or put the day of writing first" if dated.start else "Write it as YYYY-MM-DD"
                )
                message = f"{dated.text} {fault}, so {entry.label} does not age. {remedy}."
                yield Finding.on([entry], BAD_DATE, message)
        elif not dated and "as_of" in entry.fields:
            yield Finding.on([entry], BAD_DATE, f"The as_of of {entry.label} is no date. Write YYYY-MM-DD.")
        elif "ttl" in entry.tags and entry.ttl is None:
            message = f"The ttl of {entry.label} is no duration, so it does not age. Write [ttl: 14d]."
            yield Finding.on([entry], BAD_DATE, message)
