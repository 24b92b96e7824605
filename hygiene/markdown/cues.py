"""Loads the cue words from `cues.txt`."""

import re
from functools import cache
from pathlib import Path


@cache
def sources() -> dict[str, str]:
    """Returns the text of each pattern, by its name."""
    sections = Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n[")[1:]
    return {
        title.rstrip("]"): "".join(line for line in lines if not line.startswith("# "))
        for title, *lines in map(str.splitlines, sections)
    }


def _embedded(reference: re.Match[str]) -> str:
    pattern = cue(reference[1]).pattern
    return f"(?i:{pattern[4:]})" if pattern.startswith("(?i)") else f"(?:{pattern})"


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<<([a-z-]+)>>", _embedded, sources()[name]))
