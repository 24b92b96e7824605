"""Turns any entry of any layout into its claims: in prose, in tables and in fences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from hygiene.cache.results import Results
from hygiene.claims.claim import Claim, Form
from hygiene.claims.extract import (
    commands_in,
    counts_in,
    default_in_row,
    file_after,
    labels_in,
    lines_in,
    names_in,
    paths_in,
    patterns_in,
    ports_in,
    products_in,
    references_in,
    settings_in,
    versions_in,
)
from hygiene.claims.tense import (
    is_aside,
    is_asserted,
    is_record,
    is_sample,
    is_warned_of,
    may_know_of_a_change,
    sentence_around,
)
from hygiene.claims.trees import TreeRow, rows_of
from hygiene.config.agents import INSTRUCTION_LAYOUTS, REFERENCE_LAYOUTS
from hygiene.markdown.document import Document
from hygiene.markdown.fences import fences_in
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import CODE_SPAN, blanked, code_spans, without, without_fences
from hygiene.markdown.words import word_set
from hygiene.model.entries import Entry

_SHELLS = word_set("sh bash zsh shell console powershell pwsh fish text txt") | {""}
# These show what some other file or program says.
_QUOTING = word_set("md markdown diff patch mermaid log output json jsonc xml html http")
# An evidence field has a rule of its own, and the other fields state nothing. Without its opening,
# Cursor's `[a](mdc:src/a.py)` is a path from the root.
_NOT_A_STATEMENT = regex(
    r"(?s:<!--.{0,2000}?-->)|https?://[^\s<>()`]++|\((?:evidence|also seen|owner|as_of):[^()\n]*+\)|(?<=\])\(mdc:"
    r"|(?m:^[ \t]*+(?:[-*+] )?(?:id|evidence|owner|status|as_of|confidence|supersedes|tags):.*)"
)
_IMPORT = regex(r"\s*+(?:import|from|use) ")
_LONGEST = 20_000


@dataclass(eq=False)
class Mention:
    entry: Entry
    claim: Claim
    rows: Sequence[TreeRow] = ()
    """The whole tree, for one of its rows."""
    is_in_a_sample: bool = False
    """It stands in a fence or a column that is shown as an example."""

    @cached_property
    def _around(self) -> tuple[str, str]:
        """Worked out late, since most claims hold and then it does not matter."""
        return sentence_around(_statement(self.entry.raw), self.claim)

    @cached_property
    def is_asserted(self) -> bool:
        """True if it was stated as a fact on the day that it was written."""
        if is_record(self.entry) or not is_asserted(self.claim, *self._around):
            return False
        if is_warned_of(self.entry, self.claim):
            return False
        # Instructions are there to be followed, so even their examples should name files that exist.
        is_followed = self.entry.layout in INSTRUCTION_LAYOUTS and self.entry.layout not in REFERENCE_LAYOUTS
        # A bare name in one shows only how such things are named.
        points = self.claim.kind in ("link", "command") or (
            self.claim.kind == "path" and "/" in self.claim.written.rstrip("/")
        )
        return (is_followed and points) or not self.is_aside

    @property
    def is_aside(self) -> bool:
        is_a_page_of_samples = is_sample(
            [self.entry.file.rpartition("/")[2].replace("_", " ").replace(".", " ")]
        )
        return self.is_in_a_sample or is_a_page_of_samples or is_aside(self.claim, *self._around)

    @cached_property
    def is_of_today(self) -> bool:
        """True if, besides, no word of its sentence shows that the writer knew of a change."""
        return self.is_asserted and not (self.is_aside or may_know_of_a_change(*self._around))

    @property
    def literal(self) -> str:
        """The words by which history is searched. A number means nothing without its name."""
        claim, raw = self.claim, self.entry.raw
        start = raw.rfind(claim.name, 0, claim.start) if claim.kind in ("version", "setting") else -1
        return raw[start : claim.end] if start >= 0 and "\n" not in raw[start : claim.end] else claim.written

    @property
    def sentence(self) -> str:
        """The part of its sentence that stands on its line, as it is written."""
        before, after = self._around[0].rpartition("\n")[2], self._around[1].partition("\n")[0]
        return self.entry.raw[self.claim.start - len(before) : self.claim.end + len(after)].strip()

    @property
    def marked(self) -> str:
        """Its sentence, with `<>` in place of the literal."""
        return "<>".join(self._around)

    @property
    def is_in_a_command(self) -> bool:
        spans = code_spans(self.line_text)
        return self.claim.form == "shell" or any(" " in span and self.claim.written in span for span in spans)

    @property
    def is_in_sample_code(self) -> bool:
        """Such code makes up many of its names, but not those that it imports."""
        return self.claim.form == "source" and not _IMPORT.match(self.line_text)

    @cached_property
    def line(self) -> int:
        """In its entry, from 0."""
        return self.entry.raw.count("\n", 0, self.claim.start)

    @property
    def line_text(self) -> str:
        return self.entry.raw.split("\n")[self.line]


@lru_cache(maxsize=16)
def _statement(raw: str) -> str:
    """Returns an entry's text, with spaces for what states nothing."""
    return without(_NOT_A_STATEMENT, raw[:_LONGEST])


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + blanked(text[start:end]) + text[end:]


def _placed(claims: Iterable[Claim], offset: int, form: Form) -> Iterator[Claim]:
    return (claim._replace(start=claim.start + offset, form=form) for claim in claims)


def _in_tree(entry: Entry, body: str, offset: int, rows: Sequence[TreeRow]) -> Iterator[Mention]:
    starts = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=offset))
    # What lies in a hidden folder of the user's home is not the project's.
    for row in (row for row in rows if not row.path.startswith("~/.")):
        start = starts[row.line] + row.column
        yield Mention(entry, Claim("path", row.path, row.name, start=start, form="tree"), rows)
        about = (*names_in(row.remark, is_code=False), *counts_in(row.remark))
        yield from (Mention(entry, claim) for claim in _placed(about, start + len(row.name), "shell"))


def _in_fence(entry: Entry, language: str, body: str, offset: int) -> Iterator[Mention]:
    if language in _QUOTING:
        return
    if rows := rows_of(body.split("\n")):
        yield from _in_tree(entry, body, offset, rows)
    elif language in _SHELLS:
        found = [*paths_in(body), *patterns_in(body), *commands_in(body)]
        found += [*names_in(body, is_code=True), *counts_in(body)]
        yield from (Mention(entry, claim) for claim in _placed(found, offset, "shell"))
    else:
        found = [*names_in(body, is_code=True), *(path for path in paths_in(body) if "/" in path.name)]
        yield from (Mention(entry, claim) for claim in _placed(found, offset, "source"))


def _defaults(text: str) -> Iterator[Claim]:
    column, offset = None, 0
    for line in text.split("\n") if "|" in text and "efault" in text else ():
        titles = [cell.strip(" *").lower() for cell in line.strip().strip("|").split("|")]
        if column is not None:
            yield from _placed(default_in_row(line, column), offset, "span")
        column = next(
            (n for n, title in enumerate(titles) if n and title in ("default", "default value")), column
        )
        offset += len(line) + 1


def _in_prose(entry: Entry, text: str) -> Iterator[Claim]:
    for link in references_in(text, entry.file):
        yield link
        if link.kind == "link":  # A dead link is one cause, though its title may repeat its path.
            title = text.rfind(link.value, 0, link.start) if link.value.strip("`") in link.written else -1
            start = link.start if title < 0 or not link.value else title
            text = _blank(text, start, link.end + len(link.symbol) + 1)
    yield from (*paths_in(text), *patterns_in(text), *settings_in(text), *_defaults(text))
    if any(map(str.isdigit, text)):
        yield from (*versions_in(text), *counts_in(text), *lines_in(text))
    yield from ports_in(without_fences(entry.raw[:_LONGEST]))
    plain = text
    for span in CODE_SPAN.finditer(text):
        yield from _placed((*commands_in(span[0]), *labels_in(span[0])), span.start(), "span")
        for name in _placed(names_in(span[0], is_code=True), span.start(), "span"):
            yield name._replace(value=file_after(text, name))
        plain = _blank(plain, *span.span()) if " " in span[0] else plain
    # "make sure" and "just run" are no commands, and nobody writes "npm run" but to run it.
    words = without(CODE_SPAN, text)
    yield from (claim for claim in commands_in(words) if claim.symbol or claim.value in ("pnpm", "yarn"))
    yield from names_in(words, is_code=False)
    yield from products_in(plain)


def _is_in_a_column_of_examples(text: str, claim: Claim) -> bool:
    if not text.startswith("|"):
        return False
    column = text.count("|", text.rfind("\n", 0, claim.start) + 1, claim.start)
    titles = text.partition("\n")[0].split("|")[column : column + 1]
    return any(title.strip(" *").lower().startswith("example") for title in titles)


def links_of(entry: Entry) -> Iterator[Mention]:
    """All that a record claims of today: it may name what is gone, but its links should still lead somewhere."""
    if "]" in entry.raw or "mem:" in entry.raw:
        yield from (
            Mention(entry, link) for link in references_in(without_fences(_statement(entry.raw)), entry.file)
        )


def mentions_in(entry: Entry, lead: str = "") -> Iterator[Mention]:
    """`lead` is the line above the entry, which may say what a fence is for."""
    text = _statement(entry.raw)
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    prose = without_fences(text)
    for fence in fences_in(lines):
        above = prose[: starts[fence.lines.start]].rstrip().rpartition("\n")[2] or lead
        start, end = starts[fence.body.start], starts[fence.body.stop]
        is_in_a_sample = is_sample([*entry.topic[-1:], above[-80:]])
        for mention in _in_fence(entry, fence.language, text[start:end], start):
            mention.is_in_a_sample = is_in_a_sample
            yield mention
    if prose.strip():
        for claim in _in_prose(entry, prose):
            yield Mention(entry, claim, is_in_a_sample=_is_in_a_column_of_examples(text, claim))


def mentions_of_a_file(cache: Results, document: Document, entries: Sequence[Entry]) -> Iterator[Mention]:
    """The claims of these entries. What a text says never changes, so it is kept between commands."""
    kinds = ["all" if not is_record(entry) else "none" if entry.ages else "links" for entry in entries]

    def found_in(entry: Entry, kind: str) -> Iterable[Mention]:
        if kind != "all":
            return links_of(entry) if kind == "links" else ()
        above = document.bare[max(0, entry.start - 2) : entry.start]
        return mentions_in(entry, next(filter(None, reversed(above)), ""))

    def extract() -> tuple[list[Sequence[TreeRow]], list[tuple[int, Claim, int, bool]]]:
        found = [
            (n, mention)
            for n, pair in enumerate(zip(entries, kinds, strict=True))
            for mention in found_in(*pair)
        ]
        trees = {id(mention.rows): mention.rows for _, mention in found}
        places = {name: place for place, name in enumerate(trees)}
        return list(trees.values()), [(n, m.claim, places[id(m.rows)], m.is_in_a_sample) for n, m in found]

    spans = (f"{entry.start} {entry.end} {entry.topic[-1:]}" for entry in entries)
    trees, claims = cache.get(("claims", document.path, document.text, *kinds, *spans), extract)
    rows = [list(map(TreeRow._make, tree)) for tree in trees]
    for number, claim, tree, is_in_a_sample in claims:
        yield Mention(entries[number], Claim._make(claim), rows[tree], is_in_a_sample)
