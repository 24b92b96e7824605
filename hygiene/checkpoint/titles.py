"""What a heading or a label says that its notes are."""

import re
from functools import cache, lru_cache
from typing import Literal, get_args

from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex

Role = Literal["priority", "boundary", "risk", "action", "question", "blocked", "parked", "done", "retired"]

_TITLE_PARTS = regex(r"[/&,:：()（）\[\]—–|]| - | and ")


@cache
def _patterns() -> dict[Role, re.Pattern[str]]:
    before = f"(?:(?:{cue('title-qualifier').pattern}) ){{0,2}}"
    after = "(?: actuelle| actual| atual| right now| now| today| for .*)?"
    return {role: regex(f"{before}(?:{cue(f'{role}-role').pattern}){after}") for role in get_args(Role)}


@lru_cache(maxsize=4096)
def roles_of(title: str) -> frozenset[Role]:
    """A whole part of the title must match, so "Next.js" is no next step and "Focus rings" no priority."""
    parts = (" ".join(re.findall(r"p\d|[^\W\d_]+", part)) for part in _TITLE_PARTS.split(title[:200].lower()))
    return frozenset(
        role for part in parts for role, pattern in _patterns().items() if pattern.fullmatch(part)
    )
