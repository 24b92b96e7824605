"""Closed threads cut to stubs while they wait out the window."""

import re
import textwrap

from hygiene.errors import InputError
from hygiene.layouts.facts import as_text
from hygiene.layouts.ledger.facts import status_and_title
from hygiene.layouts.ledger.footers import split_footer
from hygiene.layouts.ledger.layout import ARCHIVE
from hygiene.markdown.blocks import BULLET
from hygiene.markdown.dates import quarter
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import without_fences
from hygiene.markdown.words import excerpt, plural
from hygiene.model.edits import Archive, Edit, Replace
from hygiene.model.entries import Entry
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.records.history import FULL
from hygiene.rules.context import Output
from hygiene.rules.ledger.threads import SERVES
from hygiene.rules.ledger.usage import Review

STUB_LINES = 6
_BODY_LINES = STUB_LINES - 2
"""The pointer and the footer take one each."""
_WIDTH = 100
_REFERENCE = regex(r"\bPR #?\d{1,9}|\bADR-\d{1,6}|`[0-9a-f]{7,12}`")
_LESSON = regex(r"(?i)\blessons?(?: learned)?\W{0,3}:\W{0,3}(.{8,600}?[.!])(?:\s|$)")
_ENDING = regex(
    r"(?i)\W{0,3}(?:outcome|result|resolution|resolved|closed|done|shipped|fixed|completed?|merged|released"
    r"|landed|dropped|abandoned|reverted|rejected|cancell?ed|won't fix)\b"
)


def _closed(text: str) -> str:
    """Cut text must not leave a code span or a bracket open."""
    text = text.rstrip("( ")
    text += "`" * (text.count("`") % 2)
    return text + ")" * max(0, text.count("(") - text.count(")"))


def _wrapped(text: str) -> list[str]:
    lines = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    # A line must not happen to open like a bullet, a heading or a fence.
    for number in range(len(lines) - 1, 0, -1):
        if re.match(r"[-+*>#]+ |\d+[.)] |```|~~~", lines[number]):
            lines[number - 1 : number + 1] = [" ".join(lines[number - 1 : number + 1])]
    return lines


def _fitted(text: str, most: int) -> list[str]:
    lines = _wrapped(text)
    return [*lines[: most - 1], " ".join(lines[most - 1 :])] if len(lines) > most else lines


def _draft(thread: Entry, lesson: str = "") -> list[str]:
    text = " ".join(without_fences(thread.text).split())
    references = list(dict.fromkeys(_REFERENCE.findall(text)))[:6]
    tail = [f"Refs: {', '.join(references)}."] if references else []
    if not lesson and (found := _LESSON.search(text)):
        lesson = f"Lesson: {_closed(excerpt(found[1].replace('**', ''), 170))}"
    tail += _fitted(lesson, 2)
    lines = _BODY_LINES - len(tail)
    room, (status, title) = max(lines * _WIDTH - 10, 150), status_and_title(thread)
    first, *later = re.split(r"(?<=[.!。])\s(?![a-z])", text.replace("**", ""))
    # How it ended is what a stub is for, so that is never cut, though its last line runs long.
    told = _closed(next((sentence for sentence in later if _ENDING.match(sentence)), ""))
    if title:
        # What follows the last word of the outcome is a reference, which has a line of its own.
        status = re.sub(r"(?:[;,] (?:`[0-9a-f]{7,40}`|PR #?\d+))+$", "", status)
        outcome = f"({_closed(status)}) " if status else ""
        head = f"{outcome}**{_closed(excerpt(title, max(room - len(outcome), _WIDTH)))}**"
    else:
        head = _closed(excerpt(first, room) if told else first)
    return [*_fitted(head if status else f"{head} {told}", lines), *tail]


def _pointer(review: Review, thread: Entry) -> str:
    """With the marks that rules go by, which must outlive the prose."""
    context = review.context
    origin = f"; origin: {thread.fields['origin']}" if thread.fields.get("origin") else ""
    guarded = {"pin", "pinned", *context.human_tags}
    marks = [f"[{tag}]" for tag in sorted(thread.tags & guarded)]
    marks += [f"(serves: {name})" for name in dict.fromkeys(SERVES.findall(thread.text))]
    return " ".join([f"Full text: {ARCHIVE}/{quarter(context.project.today)}.md{origin}.", *marks])


def _condense(review: Review, thread: Entry, lines: int) -> Proposal:
    def edits(answer: Answer) -> list[Edit]:
        given = as_text(re.sub(r"^\s*+[-*] \[[xX]\] ", "", answer.text))
        if len(given) > (most := _BODY_LINES * _WIDTH * 2):
            raise InputError(f"--text has {len(given):,} characters, and a stub holds {most}. Shorten it.")
        is_whole = given and not given.lower().startswith("lesson:")
        first, *rest = (_fitted(given, _BODY_LINES) if is_whole else _draft(thread, given)) or [thread.own_id]
        opening = BULLET.match(thread.raw)
        indent, bullet = (opening[1], opening[0].strip()) if opening else ("", "-")
        body = [f"{indent}{bullet} [x] {first}", *rest, _pointer(review, thread)]
        stub = f"\n{indent}{' ' * len(bullet)} ".join(body)
        return [Replace(thread, f"{stub}\n{split_footer(thread.raw)[1]}", Archive("condensed"))]

    return Proposal(
        Op.CONDENSE, [thread], f"{thread.label} is closed and runs to {plural(lines, 'line')}", edits
    )


def narrative_lines(thread: Entry) -> int:
    return sum(bool(line.strip()) for line in thread.raw.split("\n"))


def condensing(review: Review) -> Output:
    context = review.context
    taken = context.being_taken()
    closed = {
        thread: narrative_lines(thread) for thread in review.sound if thread.ticked and thread not in taken
    }
    # Once someone has begun on them, the rest stay on offer until the next review.
    begun = next(
        (r for r in reversed(context.project.history.runs) if r.op == FULL or Op.CONDENSE in r.applied), None
    )
    decided = any(d.op == Op.CONDENSE and d.action == "approve" for d in context.decided.standing.values())
    is_over = sum(closed.values()) > review.ledger.policy.closed_narrative_max_lines
    if is_over or decided or (begun and begun.op != FULL):
        for thread, lines in sorted(closed.items(), key=lambda item: -item[1]):
            if lines > STUB_LINES + 1 and thread not in review.ledger.doubts:
                yield _condense(review, thread, lines)
