"""Two files that are copies of each other, and that no agent loads together. They drift apart unseen."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from hygiene.config.agents import AGENTS
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.finder import folder_of
from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.loads import unsent_lines
from hygiene.markdown.blocks import unformatted
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing, plural
from hygiene.model.findings import Finding, Place
from hygiene.rules.context import Context, Output
from hygiene.rules.duplicates import DUPLICATE

_MAIN_FILES = (
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
)
_LEAST_LINES, _LEAST_CHARACTERS = 3, 100
# Of each file's text. Notes of one store often share a form, so they must share more.
_LEAST_SHARE_OF_MAIN, _LEAST_SHARE_OF_NOTES = 0.5, 0.75
# A line in more files than this is a template's.
_MOST_HOLDERS = 6
_MOST_PLACES = 20
_AN_AGENT = regex(rf"(?i)\b(?:{'|'.join(AGENTS)})\b")

Lines = dict[str, int]
"""By its words, the number of each line that says something."""


def _lines(file: NativeFile) -> Lines:
    document = file.document
    unread = unsent_lines(document) | document.structure.generated | document.structure.sections.keys()
    words = ((unformatted(line).rstrip("."), n) for n, line in enumerate(document.bare) if n not in unread)
    return {text: number for text, number in words if len(text) > 8 and text.strip("|:-")}


def _family(file: NativeFile) -> str:
    if posixpath.basename(file.path) in _MAIN_FILES and not file.document.private:
        return "main " + folder_of(file.path.removeprefix(".github/"))
    if file.files.layout == "skills":
        return "skill " + file.path.split("/", 2)[2]
    is_note = file.on_demand and file.files.syntax in ("markdown", "topic")
    return file.reaches[0].agent if is_note and not all(not e.can_be_folded for e in file.entries) else ""


def _alike(files: list[NativeFile], least: float) -> Iterator[tuple[NativeFile, Lines, NativeFile, Lines]]:
    lines = [_lines(file) for file in files]
    holders: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(lines):
        for text in own:
            holders[text].append(number)
    shared = Counter(
        pair for some in holders.values() if len(some) <= _MOST_HOLDERS for pair in combinations(some, 2)
    )
    for (a, b), count in sorted(shared.items()):
        size = sum(map(len, lines[a].keys() & lines[b].keys())) if count >= _LEAST_LINES else 0
        if size >= max(_LEAST_CHARACTERS, *(least * sum(map(len, lines[n])) for n in (a, b))):
            yield files[a], lines[a], files[b], lines[b]


def _drift(file: NativeFile, own: Lines, other: Lines) -> list[Place]:
    """A line that names an agent was written for that one."""
    differing = (own[text] for text in own.keys() - other.keys())
    numbers = sorted(n for n in differing if not _AN_AGENT.search(file.document.bare[n]))
    return [
        Place(file.path, n + 1, excerpt(file.document.bare[n], 100), file.document.private) for n in numbers
    ]


def _remedy(first: NativeFile, second: NativeFile, *, both_have_more: bool) -> str:
    if first.on_demand and first.files.layout != "skills":
        return "Keep one of them."
    importer, kept = (second, first) if posixpath.basename(first.path) == "AGENTS.md" else (first, second)
    # The importer's agent would be told what is meant for the other alone.
    if both_have_more and posixpath.basename(kept.path) != "AGENTS.md":
        return "Move the shared text to a file of its own, and have both load that."
    if posixpath.basename(importer.path) not in ("CLAUDE.md", "GEMINI.md"):
        return "Keep the text in one, and make the other a link to it."
    name = posixpath.relpath("/" + kept.path, "/" + posixpath.dirname(importer.path))
    return f"Keep the shared text in {kept.path}, and put `@{name}` in its place in {importer.path}."


def _were_the_same(context: Context, first: NativeFile, second: NativeFile) -> bool:
    """Each agent needs its own copy of a skill, and one that always differed was adapted to it."""
    ours, theirs = (
        {edit.new for edit in context.project.codebase.edits_of([file.path])} for file in (first, second)
    )
    return any(blob.strip("0") for blob in ours & theirs)


def twins(context: Context, native: Native) -> Output:
    families: dict[str, list[NativeFile]] = defaultdict(list)
    for file in native.files.values():
        families[_family(file)].append(file)
    families.pop("", None)
    for family, files in families.items():
        least = _LEAST_SHARE_OF_MAIN if family.startswith("main ") else _LEAST_SHARE_OF_NOTES
        named: set[str] = set()
        for first, ours, second, theirs in _alike(files, least) if files[1:] else ():
            are_read_together = native.loaded_together(first.path, second.path) and not first.on_demand
            if second.path in named or are_read_together:
                continue
            named.add(second.path)
            sides = [side for side in (_drift(second, theirs, ours), _drift(first, ours, theirs)) if side]
            # Copies for several agents are in order as long as they agree.
            if family.startswith(("main ", "skill ")) and not sides:
                continue
            if family.startswith("skill ") and not _were_the_same(context, first, second):
                continue
            drift = "; ".join(
                f"only {side[0].file} has {'lines' if side[1:] else 'line'} {listing([str(p.line) for p in side])} "
                f'("{excerpt(side[0].text, 40)}")'
                for side in sides
            )
            shared = plural(len(ours.keys() & theirs.keys()), "line")
            how = "They do not differ."
            if drift:
                how = f"They share {shared} and have drifted apart: {drift}."
            remedy = _remedy(first, second, both_have_more=len(sides) > 1)
            message = f"{second.path} is a copy of {first.path}. {how} {remedy}"
            places = [place for side in sides for place in side[:_MOST_PLACES]]
            path, line = (places[0].file, places[0].line) if places else (second.path, 1)
            yield Finding(
                DUPLICATE, message, path, line, [second.as_entry(), first.as_entry()], "twins", places
            )
