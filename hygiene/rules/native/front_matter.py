"""Front matter that does not parse. Its bytes are never rewritten."""

import re
from functools import lru_cache

from hygiene.errors import ParseError
from hygiene.layouts.native.layout import Native
from hygiene.markdown.document import Document
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt
from hygiene.model.findings import Code, Cost, Finding
from hygiene.rules.context import Output

BAD_FRONTMATTER = Code(
    "bad-frontmatter", "Front matter is not valid YAML.", Cost("rot", 1, 3, "quote the value")
)

_VALUE = r"""(?:[A-Za-z0-9](?>(?:[^:]|:(?=\S))*)|"[^"\\]*+"|'[^']*+')"""
# Nearly all front matter has this shape, and seeing so is a hundred times faster than parsing it.
_PLAIN_LINE = regex(rf"(  )?([A-Za-z_]{{1,40}}):(?: {_VALUE}|( *))")


def _is_plain(lines: list[str]) -> bool:
    keys, in_mapping = set(), False
    for line in lines:
        match = _PLAIN_LINE.fullmatch(line) if line.isprintable() else None
        if not match or match[2] in keys or (match[1] and not in_mapping):
            return False
        keys.add(match[2])
        in_mapping = in_mapping if match[1] else match[3] is not None
    return True


@lru_cache(maxsize=4096)
def _yaml_fault(text: str) -> tuple[int, str] | None:
    if _is_plain(text.split("\n")):
        return None
    from hygiene.config.strict_yaml import parse_yaml

    try:
        parse_yaml(text, "", 2)
    except ParseError as error:
        remedy = "Put a value with `: ` in single quotes."
        return error.line, f"does not parse: {excerpt(error.cause, 120)}. {remedy}"
    return None


def _fault(document: Document) -> tuple[int, str] | None:
    # With no key after it, the line of dashes is only a rule.
    if not re.match(r"--- *\n[\w\"'-]+ *:", document.span(0, 2)):
        return None
    first = document.blocks[0]
    if first.kind != "front-matter":
        return 1, "is never closed. Add a `---` line after it."
    return _yaml_fault(document.span(1, first.end - 1))


def front_matter(native: Native) -> Output:
    for file in native.files.values():
        if file.files.layout == "claude-memory" and (fault := _fault(file.document)):
            yield Finding(
                BAD_FRONTMATTER, f"The front matter {fault[1]}", file.path, fault[0], [file.as_entry()]
            )
