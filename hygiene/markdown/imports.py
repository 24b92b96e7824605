"""The `@path` that brings one file into another. Claude Code and Gemini CLI each read it in their own way."""

from collections.abc import Iterator

from hygiene.markdown.parser import tokens
from hygiene.markdown.patterns import regex

_MAY_IMPORT = regex(r"(?<![^\W_])(?<!\\)@[\w./~]")
# Markdown would cut a name at the backslash before a space, so this stands in for the two.
_SPACE = "\ue000"
_CLAUDE = regex(rf"(?<!\S)@([\w./~{_SPACE}-]{{1,300}}+)")
_CODE_OR_GEMINI = regex(r"(?s)(`++).*?\1|(?<!\S)@([./A-Za-z]\S*)")
# A name with no slash and no dot is more likely a person's.
_CODE_OR_PATH = regex(r"(?<![\\`])(`++).*?(?<!`)\1(?!`)|(?<![^\W_])(?<!\\)(@)(?=[~./]|[\w/-]++\.[A-Za-z])")


def may_import(text: str) -> bool:
    return "@" in text and bool(_MAY_IMPORT.search(text))


def claude_imports(text: str) -> Iterator[tuple[int, str]]:
    """Yields the line and the name of each. They count in any plain text, and may end a sentence."""
    for line, token in tokens(text.replace("\\ ", _SPACE)) if may_import(text) else ():
        if token.type == "text":
            yield from (
                (line, name.rstrip("._").replace(_SPACE, " ")) for name in _CLAUDE.findall(token.content)
            )


def gemini_imports(text: str) -> Iterator[tuple[int, str]]:
    """Yields the line and the name of each. A name runs from white space to white space, punctuation and all."""
    line = position = 0
    for match in _CODE_OR_GEMINI.finditer(text) if "@" in text else ():
        if match[2]:
            line, position = line + text.count("\n", position, match.start()), match.start()
            yield line, match[2]


def without_imports(text: str) -> str:
    """Escapes each `@` that would bring in a file."""
    return _CODE_OR_PATH.sub(lambda found: "\\@" if found[2] else found[0], text) if "@" in text else text
