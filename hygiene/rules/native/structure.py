"""Damage to the shape of an instruction file: a fence that never closes, a block that repeats, a hidden letter."""

from collections import defaultdict
from collections.abc import Iterator

from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.markdown.fences import FENCE, outside_fences
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing
from hygiene.model.findings import Finding
from hygiene.rules.context import Output
from hygiene.rules.duplicates import DUPLICATE
from hygiene.rules.native.unloaded import NEVER_LOADED

_INVISIBLE = regex("[\\u200b-\\u200d\\u2060\\ufeff\\u202a-\\u202e]")


def _open_fence(file: NativeFile) -> Iterator[Finding]:
    lines = file.document.bare
    start = next((number for number, line in outside_fences(lines) if FENCE.match(line)), None)
    if start is not None and any(line.startswith(("## ", "@")) for line in lines[start:]):
        message = (
            "A code fence is never closed, so the headings and imports below it count as code. Close it."
        )
        yield Finding(NEVER_LOADED, message, file.path, start + 1, [file.as_entry()], "fence")


def _repeated_blocks(file: NativeFile) -> Iterator[Finding]:
    document = file.document
    blocks: dict[str, list[range]] = defaultdict(list)
    for pair in document.structure.pairs:
        if pair.is_marker and pair.lines.start in document.structure.generated:
            blocks[pair.name].append(pair.lines)
    for name, spans in blocks.items():
        first, *later = ({document.bare[number].strip() for number in span[1:-1]} - {""} for span in spans)
        # One marker may also enclose different things by design.
        if any(2 * len(first & other) > len(other) for other in later):
            lines = listing([str(span.start + 1) for span in spans], 6)
            message = (
                f'A tool has written its block "{excerpt(name)}" on lines {lines}. Delete all but the last.'
            )
            yield Finding(
                DUPLICATE, message, file.path, spans[1].start + 1, [file.as_entry()], f"block {name}"
            )


def _invisible_characters(file: NativeFile) -> Iterator[Finding]:
    """Hermes takes one for a hidden instruction."""
    for number, line in enumerate(file.document.bare, 1):
        if found := _INVISIBLE.search(line):
            message = f"Hermes drops text with the invisible character U+{ord(found[0]):04X}. Delete it."
            yield Finding(NEVER_LOADED, message, file.path, number, subject=line)


def broken_structure(native: Native) -> Output:
    for file in native.files.values():
        if file.when in ("always", "scope"):
            yield from _open_fence(file)
            yield from _repeated_blocks(file)
        if file.files.layout == "hermes":
            yield from _invisible_characters(file)
