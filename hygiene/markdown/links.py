"""Links and wikilinks, with their places in the text."""

import html
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import COMMENT, with_spans_filled, without, without_fences

_LINK = regex(
    r"\[(?P<title>(?>(?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,400}))\]"
    r"\((?:<(?P<bracketed>[^<>\n]{1,500})>|(?P<plain>(?>(?:[^()\"\n]|\([^()\n]{0,60}\)){1,500})))(?:\"[^\"\n]{0,200}\")?\)"
)
DEFINITION = regex(r" {0,3}\[([^\[\]]{1,200})\]:\s")
_DEFINED_LINK = regex(
    r"(?m)^ {0,3}\[(?P<title>[^\[\]\n^]{1,200})\]: +(?P<plain>\S{1,500})(?P<bracketed>)(?= *$| +[\"'(])"
)
WIKILINK = regex(r"\[\[([^\[\]|#:\n]{1,200})[^\[\]\n]{0,200}\]\]")
_INDEX_LINE = regex(r"\s*+(?:(?:[-*+]|\d+[.)]) +)?[*_]{0,2}\[(?![ xX]\] )")
# Sites indent the headings of a tab, and let a heading or a tag name its own anchor.
_HEADING = regex(
    r"(?m)^[ \t>]*+(?:[-*] |\d{1,9}\. )?#{1,6} (.*)|^(.+)\n(?:={3,}|-{3,})\s*$|<h[1-6][^<>]*+>(?>(?:\s|<[^<>]*+>)*)([^<>]+)"
)
_NAMED_ANCHOR = regex(r"\b(?:id|name)=[\"']([^\"'\n]+)|\{:? ?#([\w-]+)[^{}\n]*+\}?")


class Link(NamedTuple):
    written: str
    start: int
    title: str
    destination: str
    destination_start: int

    @property
    def target(self) -> str:
        """The destination without its anchor, query or line number."""
        return re.split(r"[#?]|:\d+(?:[:-]\d+)?$", self.destination)[0]

    @property
    def anchor(self) -> str:
        rest = self.destination[len(self.target) :]
        return rest[1:] if rest.startswith("#") else ""

    @property
    def is_relative(self) -> bool:
        """True if it leads to a file, or into its own, by a path from there."""
        return bool(self.target or self.anchor) and not re.match(
            r"[a-zA-Z][\w+.-]*:|[/~$<{]|@/|www\.", self.target
        )

    @property
    def is_from_the_top(self) -> bool:
        """GitHub reads `/docs/a.md` from the top of the repository."""
        return self.target.startswith("/") and self.target[1:2].isalnum()

    def path_from(self, file: str) -> str:
        path = posixpath.join(posixpath.dirname(file), unquote(self.target))
        return posixpath.normpath(path) if self.target else file


def links_in(text: str) -> Iterator[Link]:
    """Yields inline links, then definitions. Code and comments hold none."""
    if "](" not in text and "]:" not in text:
        return
    prose = without(COMMENT, with_spans_filled(without_fences(text)))
    for match in (*_LINK.finditer(prose), *_DEFINED_LINK.finditer(prose)):
        start, end = match.span("bracketed" if match["bracketed"] else "plain")
        written, title = (text[slice(*match.span(group))] for group in (0, "title"))
        destination = text[start:end].strip()
        yield Link(written, match.start(), title, destination, text.index(destination, start))


def file_links(text: str) -> list[Link]:
    return [link for link in links_in(text) if link.target and link.is_relative]


def without_links(text: str, shown: Callable[[Link], str] = lambda link: link.title) -> str:
    for link in sorted(links_in(text), key=lambda link: -link.start):
        text = text[: link.start] + shown(link) + text[link.start + len(link.written) :]
    return text


def letters_of(heading: str) -> str:
    """Sites make anchors in different ways, and agree only on the letters."""
    return re.sub(r"[\W_]", "", unquote(without_links(heading)).lower())


def is_index_line(raw: str) -> bool:
    """It opens with its link, so it is there to point and not to state."""
    return bool(_INDEX_LINE.match(raw))


def link_target(path: str, file: str) -> str:
    relative = posixpath.relpath("/" + path.lstrip("/"), "/" + posixpath.dirname(file).lstrip("/"))
    return re.sub(r"[\s()<>#?%\"]", lambda character: quote(character[0]), relative)


def loose_name(name: str) -> str:
    """A file's name as a wikilink may spell it."""
    return re.sub(r"[\s_-]+", "-", posixpath.basename(name).lower().removesuffix(".md"))


def has_anchor(text: str, anchor: str) -> bool:
    wanted, prose = {letters_of(anchor), letters_of(re.sub(r"[-_]\d+$", "", anchor))}, without_fences(text)
    found = (*_NAMED_ANCHOR.findall(prose), *_HEADING.findall(_NAMED_ANCHOR.sub("", prose)))
    return any(letters_of(html.unescape("".join(groups))) in wanted for groups in found)
