"""The syntax of a note: `- DATE [observed] text (also seen: DATE) (evidence: PR 441)`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hygiene.markdown.blocks import BULLET, Block, Heading, indent_of
from hygiene.markdown.dates import Dated, DateReader, parse_duration
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import with_spans_filled, without_code
from hygiene.model.entries import Entry, Tier

CONFIDENCES = ("observed", "decided", "hypothesis")

_CHECKBOX = regex(r"\[([ xX])\](?:\s+|$)")
_OPENERS = regex(r"[*_`\[(（【]{0,3}")
_CLOSERS = regex(r":?[*_`\])）】]{0,3}(?:\s*+[—–:：|·,](?!\S)|\s++-(?=\s)|\s*+[—：])?\s*+")
_CONFIDENCE = regex(r"(?i)[*_`]{0,2}[\[(] ?(observed|decided|hypothesis) ?[\])]")
_LEADING_TAG = regex(r"\[[^\[\]\n]{1,40}\](?![(\[])\s*+")
_TAG = regex(r"\[ ?([^\W\d][\w -]{0,30}?)(?: ?[:=] ?([^\[\]\n]{1,120}?))? ?\](?![(\[])")
_HASHTAG = regex(r"(?<![^\s(,])#([^\W\d][\w-]{0,40})")
_TAG_LIST = regex(r"(?i)\btags?: *([^\n)]{1,200})")
_TRAILER = regex(
    r"(?i)\((evidence|also seen|owner|as_of):\s*+((?>(?:[^()]|\([^()]{0,300}\)){0,2000}))\)"
    r"|(?<![\w(])(?-i:\*{0,2}(Evidence):\*{0,2}) ([^\n]*)"
)
_ENDS_LEAD = regex(r"\n[ \t]*+(?:\n|[-*+] |\d{1,9}[.)] |```|~~~|<!--)")
_MORE_DAYS = regex(r"and (\d{1,9}) more")


@dataclass(frozen=True)
class _Trailer:
    name: str
    value: str
    start: int
    end: int


def _lead_end(text: str) -> int:
    """Where the note's first paragraph ends, and its code or sub-bullets begin."""
    match = _ENDS_LEAD.search(text)
    return match.start() if match else len(text)


def _trailers(text: str) -> list[_Trailer]:
    if ":" not in text:
        return []
    # Same length, so that positions hold; a trailer quoted as code is only text.
    shadow = with_spans_filled(text[: _lead_end(text)])
    found = []
    for match in _TRAILER.finditer(shadow):
        group = 2 if match[1] else 4
        value = " ".join(text[match.start(group) : match.end(group)].split())
        start = match.start()
        while start and text[start - 1].isspace():
            start -= 1
        found.append(_Trailer(match[group - 1].lower(), value, start, match.end()))
    return found


def _without(text: str, trailers: Sequence[_Trailer]) -> str:
    for trailer in reversed(trailers):
        text = text[: trailer.start] + text[trailer.end :]
    return text


def tags_in(text: str) -> dict[str, str]:
    """`[pin]`, `[ttl: 14d]`, `#security` and `tags: a, b`, with their values."""
    if "[" not in text and "#" not in text and ":" not in text:
        return {}
    prose = without_code(re.sub(r"`(\[[\w: -]{1,30}\])`", r"\1", text))
    tags = {name.lower(): "" for name in _HASHTAG.findall(prose)}
    for names in _TAG_LIST.findall(prose):
        tags |= dict.fromkeys(re.findall(r"[\w-]+", names.lower()), "")
    for names in re.findall(r"\[([\w-]{1,30}(?:, ?[\w-]{1,30}){1,9})\](?![(\[])", prose):
        tags |= dict.fromkeys(re.findall(r"[\w-]+", names.lower()), "")
    return tags | {name.lower(): value for name, value in _TAG.findall(prose)}


def _read_prefix(entry: Entry, body: str, dates: DateReader) -> str:
    """Takes the box, date and confidence, in any order, and returns what is left."""
    position, other_tags = 0, ""
    for _ in range(8):
        opened = _OPENERS.match(body, position)
        dated = None if entry.dated or not opened else dates.at(body, opened.end())
        if entry.ticked is None and (box := _CHECKBOX.match(body, position)):
            entry.ticked, position = box[1] != " ", box.end()
            continue
        after = body[opened.end() + len(dated.text) :][:2] if dated and opened else ""
        if dated and opened and not re.match(r"[\w/'’]|[-.]\w", after, re.A):
            entry.dated, position = dated, opened.end() + len(dated.text)
        elif not entry.confidence and (tag := _CONFIDENCE.match(body, position)):
            entry.confidence, position = tag[1].lower(), tag.end()
        elif other := _LEADING_TAG.match(body, position):
            other_tags, position = other_tags + other[0], other.end()
            continue
        else:
            break
        closed = _CLOSERS.match(body, position)
        position = closed.end() if closed else position
    return other_tags + body[position:]


def read_note(entry: Entry, dates: DateReader) -> Entry:
    """Fills in an entry from its raw text."""
    bullet = BULLET.match(entry.raw)
    body = _read_prefix(entry, entry.raw[bullet.end() :] if bullet else entry.raw.lstrip(), dates)
    trailers = _trailers(body)
    values: dict[str, str] = {}
    for trailer in trailers:
        values[trailer.name] = ", ".join(filter(None, (values.get(trailer.name), trailer.value)))
    if "also seen" in values:
        entry.also_seen = tuple(dates.every(values["also seen"]))
        if not entry.also_seen:
            trailers = [trailer for trailer in trailers if trailer.name != "also seen"]
            del values["also seen"]
    entry.text = _without(body, trailers).strip()
    entry.evidence, entry.owner = values.get("evidence", ""), values.get("owner", "")
    tags = tags_in(body)
    entry.confidence = entry.confidence or next((name for name in CONFIDENCES if name in tags), "")
    # Most notes have neither, and share the empty defaults.
    entry.tags = frozenset(tags) or entry.tags
    entry.fields = values | {k: v for k, v in tags.items() if k in ("ttl", "id")} or entry.fields
    entry.own_id = tags.get("id", "")
    if entry.own_id:
        entry.text = re.sub(r"\[id ?[:=][^\]]{1,120}\] ?", "", entry.text, count=1).strip()
    entry.ttl = parse_duration(tags["ttl"]) if "ttl" in tags else entry.ttl
    return entry


def place_entry(
    document: Document, block: Block, layout: str, tier: Tier, below: Sequence[Heading], dates: DateReader
) -> Entry:
    """An entry for a block, knowing only where it stands. `below` are the headings under its tier's."""
    entry = Entry(document.path, block.start, block.end, document.span(block.start, block.end), layout)
    entry.tier, entry.private = tier, document.private
    entry.generated = document.is_generated(block.start, block.end)
    entry.headings = tuple(heading.title for heading in block.headings)
    topic = []
    for heading in below:
        dated = dates.within(heading.title)
        entry.inherited_date = dated or entry.inherited_date
        title = heading.title.replace(dated.text, "").strip(" -–—:()[]*") if dated else heading.title
        topic += [title] if title else []
    entry.topic = tuple(topic)
    return entry


def set_trailer(raw: str, name: str, value: str) -> str:
    """Evidence stays last, where other tools look for it."""
    trailers = _trailers(raw)
    written = f" ({name}: {value})" if value else ""
    if old := [trailer for trailer in trailers if trailer.name == name]:
        return _without(raw[: old[-1].start] + written + raw[old[-1].end :], old[:-1])
    position = next((t.start for t in trailers if t.name == "evidence"), len(raw[: _lead_end(raw)].rstrip()))
    return raw[:position] + written + raw[position:]


def seen_trailer(dates: Sequence[Dated], earlier: Sequence[Entry]) -> str:
    """A note repeated all year must not grow all year, so the middle dates become a count."""
    counted = (_MORE_DAYS.search(entry.fields.get("also seen", "")) for entry in earlier)
    hidden = sum(int(match[1]) for match in counted if match) + max(0, len(dates) - 12)
    shown = [*dates[:1], *dates[1:][-11:]]
    return ", ".join(dated.text for dated in shown) + (f" and {hidden} more" if hidden else "")


def note_text(when: str, confidence: str, text: str, evidence: str = "") -> str:
    first, *rest = text.split("\n")
    indented = (line if not line or len(indent_of(line)) > 1 else "  " + line.lstrip() for line in rest)
    note = "\n".join([f"- {when} [{confidence}] {first}", *indented])
    return set_trailer(note, "evidence", evidence) if evidence else note
