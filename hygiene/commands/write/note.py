"""What `hygiene write` was given: checked, and made safe to stand in a memory file."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from hygiene.config.people import Person
from hygiene.config.policy import Policy
from hygiene.errors import InputError, RefusedError
from hygiene.layouts.facts import as_text, as_value
from hygiene.markdown.dates import timestamp
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import find_secrets
from hygiene.markdown.spans import CODE_SPAN

MOST_CHARACTERS = 20_000
# Marks that only we may set: they say which entry this is, and how often it was seen.
_OUR_MARKS = regex(r"(?i)\[(?= ?(?:id ?[:=]|digest ?\]))|\((?=also seen:)|#(?=digest\b)")
_OWN_CONFIDENCE = regex(r"(?i)\A((?:[-*+] )?(?:\d{4}-\d\d-\d\d\S{0,20} )?)\[(observed|decided|hypothesis)\] ")
_OPENS_A_BLOCK = regex(r"#{1,6}(?: |$)|```|~~~|>|([-*_]) ?\1 ?\1")


def _statement(text: str) -> str:
    line = re.sub(r"\A(?>(?:[-*+] )+)", "", as_text(text))
    quoted = {at for span in CODE_SPAN.finditer(line) for at in range(*span.span())}
    line = _OUR_MARKS.sub(lambda mark: mark[0] if mark.start() in quoted else f"&#{ord(mark[0])};", line)
    return "\\" + line if _OPENS_A_BLOCK.match(line) else line


def _evidence(text: str) -> str:
    """It stands in brackets, which one of its own must not close."""
    line = _statement(text)
    unmatched = re.search(r"[()]", re.sub(r"\([^()]{0,300}\)", "", line))
    return line.replace("(", "%28").replace(")", "%29") if unmatched else line


@dataclass(frozen=True)
class Note:
    text: str
    by: str
    tier: str = "scratch"
    confidence: str = ""
    id: str = ""
    evidence: str = ""
    owner: str = ""
    record: bool = False

    def as_meant(self) -> "Note":
        """An agent may copy the shape of the notes that it sees, and lead with `[decided]`."""
        tag = _OWN_CONFIDENCE.match(self.text)
        if not tag or self.confidence not in ("", tag[2].lower()):
            return self
        return replace(self, text=tag[1] + self.text[tag.end() :], confidence=tag[2].lower())

    def check(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise InputError(
                f"A note holds at most {MOST_CHARACTERS:,} characters. Put the rest in a file and cite it."
            )
        if not re.sub(r"[-*+\s]", "", self.text):
            raise InputError("The note is empty. Give its text as an argument or on standard input.")
        for text in (self.text, as_text(self.text), self.id, self.evidence, self.owner, self.by):
            if secrets := find_secrets(text):
                raise RefusedError(
                    f"Not stored: it holds a suspected secret ({secrets[0].kind}). Say where it is kept instead."
                )
        if self.id and not re.fullmatch(r"\w[\w./-]{0,100}", self.id):
            raise InputError("An id is made of letters, digits, dots and hyphens, such as db.port.")
        if max(len(self.evidence), len(self.owner)) > 1000:
            raise InputError("--evidence and --owner hold at most 1,000 characters each.")
        if self.tier == "durable" and self.confidence == "hypothesis":
            raise RefusedError("Not stored: a hypothesis cannot be a durable fact. Write it to Scratch.")

    def values(self, now: datetime, policy: Policy) -> dict[str, str]:
        is_the_owners_word = self.tier == "durable" and Person(self.by).speaks_for(self.owner, policy)
        values = {
            "text": "[record] " * self.record + _statement(self.text),
            "tier": self.tier,
            "confidence": self.confidence or ("decided" if is_the_owners_word else "observed"),
            "at": timestamp(now),
            "id": self.id,
            "evidence": _evidence(self.evidence),
            "owner": as_value(self.owner),
        }
        return {name: value for name, value in values.items() if value}
