"""A ledger's smoke test. The questions are for a reader; whether their pointers lead anywhere can be checked."""

import re
from collections.abc import Iterator

from hygiene.checkpoint.inputs import plain
from hygiene.checkpoint.result import SmokeQuestion
from hygiene.layouts.ledger.layout import ARCHIVE, CONTINUITY, SESSIONS, THREADS, VISION, Ledger
from hygiene.markdown.blocks import BULLET
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.words import excerpt
from hygiene.project import Project

SMOKE_TEST = "memory/smoke-test.md"
_ARROW = regex(r"\(\s?(?:→|->|=>|see:? )")
_PATH = regex(r"(?<![\w./:-])\.?\w[\w./-]{0,200}(?:\.md|/)(?![\w/-])")
_PLACES = {
    "continuity": CONTINUITY,
    "instructions": "memory/instructions.md",
    "vision": VISION,
    "session": SESSIONS,
    "sessions": SESSIONS,
    "archive": ARCHIVE,
}


_TITLE_OR_PLACE = regex(rf"(?i)[\"“]([^\"“”]{{1,80}})[\"”]|(?<![\w./-])({'|'.join(_PLACES)})(?![\w/-]|\.\w)")


def _simple(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower().replace("&", "and")))


def _has_answer(document: Document, title: str) -> bool:
    """Something stands under such a heading, or the words themselves are in the text."""
    wanted = _simple(title)
    under = [block for block in document.blocks if any(wanted in _simple(h.title) for h in block.headings)]
    return any(block.kind != "heading" for block in under) if under else wanted in _simple(document.text)


def _targets(project: Project, pointer: str) -> Iterator[tuple[str, bool]]:
    """Each file and section that a pointer names, and whether it is there."""
    named: list[tuple[str, str]] = []
    matches = _TITLE_OR_PLACE.finditer(pointer)
    words = [(m.start(), m[1] or "", _PLACES.get((m[2] or "").lower(), "")) for m in matches]
    unquoted = _TITLE_OR_PLACE.sub(lambda match: " " * len(match[0]), pointer)
    words += ((match.start(), "", match[0]) for match in _PATH.finditer(unquoted))
    for _, title, path in sorted(words):
        if title:
            path = named.pop()[0] if named and not named[-1][1] else named[-1][0] if named else CONTINUITY
        elif project.codebase.exists(f"memory/{path}"):
            path = f"memory/{path}"
        named.append((path, title))
    for path, title in dict.fromkeys(named):
        if project.source.kind(path) == "file":
            document = project.workspace.document(path)
            there = _has_answer(document, title) if title else bool(document.text.strip())
        else:
            there = bool(project.source.names(path))
        there = there or (_simple(title) == "open threads" and bool(project.source.names(THREADS)))
        yield f'{path} "{title}"' if title else path, there


def smoke_test(project: Project) -> list[SmokeQuestion]:
    if not project.memory.find(Ledger) or project.source.kind(SMOKE_TEST) != "file":
        return []
    document, questions = project.workspace.document(SMOKE_TEST), []
    for block in (block for block in document.blocks if block.kind == "item"):
        text = plain(BULLET.sub("", mask(document.span(block.start, block.end)), count=1))
        if arrow := _ARROW.search(text):
            targets = list(_targets(project, text[arrow.end() :]))
            question = excerpt(text[: arrow.start()].rstrip("*_ "), 160)
            live = [name for name, there in targets if there]
            dead = [f"{name} is missing or empty" for name, there in targets if not there]
            place = f"{SMOKE_TEST}:{block.start + 1}"
            questions.append(SmokeQuestion(place=place, question=question, leads_to=live, dead=dead))
    return questions
