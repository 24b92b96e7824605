"""Words that were true on the day they were written: "yesterday", and "until" a day that has passed."""

from hygiene.config.agents import REFERENCE_LAYOUTS
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import sentences, without_code
from hygiene.markdown.words import excerpt
from hygiene.model.entries import Entry
from hygiene.model.findings import Code, Cost, Finding
from hygiene.rules.context import Context, Output

RELATIVE_DATE = Code(
    "relative-date", 'An undated note says "yesterday" or the like.', Cost("rot", 1, 3, "write the date out")
)
PASSED_DATE = Code(
    "passed-date",
    'A note holds "until" a day that has passed.',
    Cost("rot", 1, 3, "update or remove the note"),
)

_SPAN = r"(?:night|week|month|quarter|sprint|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_RELATIVE = regex(
    rf"(?i)(?<!the )(?<!from )(?<!\+ )\b(?:(?P<past>yesterday|earlier today|last {_SPAN}|this (?:morning|afternoon)"
    r"|(?:\d{1,3}|a|an|two|three|four|five|six|a few|a couple of|several) (?:day|week|month)s? ago|today(?= (?:we|i)\b))"
    rf"|tomorrow|next {_SPAN})\b(?!['’-])"
)
_QUOTED = regex(r"\"[^\"\n]{1,200}\"|“[^”\n]{1,200}”")
# Looking for these first is far quicker than running the patterns on every note.
_RELATIVE_HINTS = (
    "yesterday",
    "today",
    "tomorrow",
    "last ",
    "next ",
    " ago",
    "this morning",
    "this afternoon",
)
_UNTIL_HINTS = ("until ", "till ", "valid through ", "expires ")


def _sentences(entry: Entry) -> list[str]:
    return sentences(_QUOTED.sub(" ", without_code(entry.text[:5000])), clauses=True)


def _relative_words(entry: Entry) -> str:
    for sentence in _sentences(entry):
        match = _RELATIVE.search(sentence)
        has_its_tense = match and cue("past-tense" if match["past"] else "future").search(sentence)
        if match and has_its_tense and not cue("instruction").match(sentence):
            return match[0]
    return ""


def _has_a_date(context: Context, entry: Entry, dates: DateReader) -> bool:
    in_the_entry = entry.date or dates.within(entry.raw)
    return bool(in_the_entry) or any(layout.is_dated(entry.file, dates) for layout in context.memory.layouts)


def dated_wording(context: Context) -> Output:
    project = context.project
    dates = DateReader(project.policy.zone)
    for entry in context.memory.entries:
        if entry.kind not in ("note", "fact", "link") or entry.is_named_in_logs or entry.is_short_lived:
            continue
        if entry.layout in REFERENCE_LAYOUTS:
            continue
        lowered = entry.text.lower()
        words = _relative_words(entry) if any(hint in lowered for hint in _RELATIVE_HINTS) else ""
        if words and not _has_a_date(context, entry, dates):
            written = context.committed_at(entry)
            known = "git cannot date it"
            if written:
                known = f"git dates it {written.astimezone(project.policy.zone).date()}"
            message = f'"{words}" in {entry.label} has lost its meaning; {known}. Write the date out.'
            yield Finding.on([entry], RELATIVE_DATE, message)
        may_end = entry.active and any(hint in lowered for hint in _UNTIL_HINTS)
        for sentence in _sentences(entry) if may_end else ():
            match = cue("until").search(sentence)
            until = dates.at(sentence, match.end()) if match else None
            is_of_the_past = cue("was").search(sentence)
            if until and until.ages_from and until.ages_from < project.now and not is_of_the_past:
                if not (entry.dated and entry.dated.start and entry.dated.start >= until.ages_from):
                    yield Finding.on(
                        [entry], PASSED_DATE, f'"{excerpt(sentence, 90)}": {until.text} has passed.'
                    )
                    break
