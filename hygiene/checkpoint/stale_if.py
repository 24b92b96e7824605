"""The three forms of an alphaX `stale_if` that can be judged: a day, an age, and a change to a path."""

import re

from hygiene.checkpoint.inputs import CheckpointInputs
from hygiene.markdown.cues import cue
from hygiene.markdown.dates import DateReader
from hygiene.markdown.patterns import regex
from hygiene.model.entries import Entry

_A_DAY = regex(
    r"(?i)(?>(?:\W|\b(?:after|past|on|by|it|is|today|the|date|has|passed|passes|not|reviewed)\b)*)"
)
_AN_AGE = regex(r"(?i)(?:older than|not reviewed (?:for|in|within)|after) (\d{1,4}) days\.?")
_WORD = regex(r"(?<![\w./-])[\w./-]*[\w/]")


def why_met(inputs: CheckpointInputs, condition: Entry) -> str | None:
    """Empty if it is not met, and None if only a reader can say."""
    project, text, reviewed = inputs.project, condition.raw, inputs.alphax.reviewed
    day = DateReader(project.policy.zone).within(text)
    if day and day.ages_from and _A_DAY.fullmatch(text.replace(day.text, "")):
        return f"{day.day} has passed" if day.ages_from <= project.now else ""
    if not reviewed or not (since := reviewed.ages_from):
        return None
    if days := _AN_AGE.fullmatch(text):
        return f"it was reviewed {age} days ago" if (age := (project.now - since).days) > int(days[1]) else ""
    paths = [
        word for word in _WORD.findall(text) if re.search(r"[./]", word) or project.codebase.exists(word)
    ]
    rest = _WORD.sub(lambda word: "" if word[0] in paths else word[0], text)
    if not project.git or not paths or not cue("any-change").fullmatch(rest):
        return None
    folders = tuple(path.removeprefix("./").rstrip("/") + "/" for path in paths)
    later = (commit for commit in project.git.log.commits if commit.authored > since)
    change = next((c for c in later if any(f"{path}/".startswith(folders) for path in c.changes)), None)
    return f"see {change.short}" if change else ""
