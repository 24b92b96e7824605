"""Users' text stays text in the Markdown that we write."""

import html
import re

from hygiene.markdown.patterns import regex
from hygiene.markdown.words import one_line

_MARKDOWN = regex(r"[\\`*\[\]|~]|(?<!\w)_|_(?!\w)")
# Agents load the proposals. After an escaped character, Claude Code would take this for an import.
_IMPORT = regex(r"(?<![^\W_])@(?=\\?[~./]|[\w-]++[./][\w\\])")
_MORE_MARKDOWN = regex(r"[>#$]|^[-+=]|^\d++[.)]|:(?=//)|www\.")


def escape_markdown(text: str) -> str:
    escaped = _IMPORT.sub(r"\\@", _MARKDOWN.sub(r"\\\g<0>", one_line(text)))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace("-->", "--&gt;")


def unescape_markdown(text: str) -> str:
    return html.unescape(re.sub(r"\\([\\`*\[\]|~_@])", r"\1", text))


def escape_for_a_page(text: str) -> str:
    """Nor may it start a heading or a list, become a link, or notify an @name or an #issue."""
    text = _MORE_MARKDOWN.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", escape_markdown(text))
    return text.replace("@", "@\u200b")


def _fence(text: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", text)))


def code_span(text: str) -> str:
    """Only in one of these does GitHub not notify an @name, follow a link or close the issue in `fixes #1`."""
    fence, pad = _fence(line := one_line(text), 1), " " * ("`" in text)
    return f"{fence}{pad}{line}{pad}{fence}"


def code_block(text: str, language: str = "") -> str:
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"
