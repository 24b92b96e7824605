"""Git's merge driver for the memory and the archive. What is not certain is a conflict."""

from collections import Counter
from pathlib import Path

from hygiene.files.disk import write_atomically
from hygiene.git.merge import merge_lines
from hygiene.layouts.archive import is_archive
from hygiene.layouts.archive_changes import ArchiveChange, header_of
from hygiene.markdown.document import Document
from hygiene.store.entry_merge import is_disputed, merged_by_entry


def _merged_archive(base: Document, ours: Document, theirs: Document) -> Document | None:
    mine, other = ArchiveChange.between(base, ours), ArchiveChange.between(base, theirs)
    # An entry that both sides took out may have been edited by one of them.
    if set(mine.removed) & set(other.removed) or header_of(theirs) not in (header_of(base), header_of(ours)):
        return None
    return other.unless_in(ours).applied_to(ours)


def _placed_lines(document: Document) -> Counter[tuple[str, str]]:
    """Each line with its nearest heading. A file's title does not count as one."""
    lines: Counter[tuple[str, str]] = Counter()
    for block in document.blocks:
        under = block.headings[-1] if block.headings and block.kind != "heading" else None
        title = under.title if under and under.line != document.structure.title else ""
        lines.update((title, line) for line in document.bare[block.start : block.end] if line.strip())
    return lines


def _keeps_both_sides(base: Document, ours: Document, theirs: Document, merged: Document) -> bool:
    """A clean merge of lines can still put a note under another heading, or keep one that was removed."""
    if is_disputed(base, ours, theirs):
        return False
    was, now = _placed_lines(base), _placed_lines(merged)
    for side in (ours, theirs):
        removed = set(base.bare) - set(side.bare)
        if (_placed_lines(side) - was) - now or any(line.strip() for line in removed & set(merged.bare)):
            return False
    return True


def _as_one_conflict(ours: Document, theirs: Document) -> Document:
    mine, other = ours.lines, theirs.lines
    shortest = min(len(mine), len(other))
    head = next((n for n in range(shortest) if mine[n] != other[n]), shortest)
    tail = next((n for n in range(shortest - head) if mine[-1 - n] != other[-1 - n]), shortest - head)
    opening, middle, closing = ours.terminated("<<<<<<< ours\n=======\n>>>>>>> theirs")
    ours_alone, theirs_alone = mine[head : len(mine) - tail], other[head : len(other) - tail]
    conflict = [opening, *ours_alone, middle, *theirs_alone, closing]
    return ours.with_lines([*mine[:head], *conflict, *mine[len(mine) - tail :]])


def _as_bytes(data: bytes) -> Document:
    """Only whole lines move, so each byte is read as one character, whatever the code page."""
    return Document.from_text("", data.decode("latin-1"), "latin-1")


def merge_files(base: Path, ours: Path, theirs: Path) -> bool:
    """Leaves the result in `ours`, as git expects. Returns False if it holds conflict markers."""
    sides = [path.read_bytes() for path in (base, ours, theirs)]
    is_wide = any(b"\0" in data for data in sides)
    was, mine, other = (Document.decode(str(ours), data) if is_wide else _as_bytes(data) for data in sides)
    merge = _merged_archive if is_archive(mine) and is_archive(other) else merged_by_entry
    merged = merge(was, mine, other)
    is_clean = merged is not None
    # Git takes UTF-16 for binary, and merges no lines of it.
    if merged is None and not is_wide:
        data, has_no_markers = merge_lines(base, ours, theirs)
        by_lines = _as_bytes(data)
        is_clean = has_no_markers and _keeps_both_sides(was, mine, other, by_lines)
        merged = by_lines if is_clean or not has_no_markers else None
    merged = merged or _as_one_conflict(mine, other)
    write_atomically(ours.resolve(), merged.data or b"")
    return is_clean
