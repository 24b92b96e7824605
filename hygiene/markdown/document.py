"""A file as lines of text that turn back into its exact bytes."""

import codecs
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from hygiene.errors import InputError
from hygiene.markdown.blocks import Block, scan
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import Secret, find_secrets
from hygiene.markdown.structure import Structure

_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
_LINE = regex(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")


def unreadable(place: str, cause: str) -> InputError:
    return InputError(
        f"{place}: {cause}. Save it as UTF-8, or name its encoding in the policy, as in `encoding: cp1251`."
    )


def encoding_of(data: bytes, given: str = "") -> tuple[bytes, str]:
    """Returns the byte order mark, which is written back, and the encoding. `given` is for what is not UTF-8."""
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return bom, encoding
    # UTF-16 with no mark passes for UTF-8, but for the NUL beside each line end.
    if b"\0\n" not in data and data.decode("utf-8", "ignore").encode() == data:
        return b"", "utf-8"
    if given:
        return b"", given
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    return b"", codecs.lookup(found or "utf-8").name


def known_encoding(name: str) -> str:
    """Its usual name. Raises ValueError unless it is an encoding that Markdown can be saved in."""
    try:
        name = codecs.lookup(name).name
        if "- a\n".encode(name) == b"- a\n" or name.endswith(("-le", "-be")):
            return name
    except (LookupError, ValueError):
        pass
    raise ValueError("write the name of an encoding, such as cp1251 or shift_jis")


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, a form feed or U+2028 stays inside its line."""
    return _LINE.findall(text)


@dataclass(frozen=True, eq=False)
class Document:
    path: str
    lines: tuple[str, ...] = ()
    """Every line has its line end; `open_end` says that the file lacks the last one."""
    open_end: bool = False
    eol: str = "\n"
    encoding: str = "utf-8"
    bom: bytes = b""
    exists: bool = True
    private: bool = False
    """It is kept out of git, so its text may reach no tracked file."""

    @classmethod
    def decode(cls, path: str, data: bytes, private: bool = False, encoding: str = "") -> "Document":
        bom, encoding = encoding_of(data, encoding)
        body = data[len(bom) :]
        try:
            text = body.decode(encoding)
        except UnicodeDecodeError as error:
            line = body.count(b"\n", 0, error.start) + 1
            raise unreadable(f"{path}:{line}", f"this is not readable text in {encoding}") from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise unreadable(f"{path}:{line}", "a NUL byte, so this is not text")
        if not encoding.startswith("utf-") and text.encode(encoding, "replace") != body:
            raise unreadable(path, f"written back as {encoding}, its bytes would change")
        return replace(cls.from_text(path, text, encoding), bom=bom, private=private)

    @classmethod
    def from_text(cls, path: str, text: str, encoding: str) -> "Document":
        lines = split_lines(text)
        ends = Counter(line[len(line.rstrip("\r\n")) :] for line in lines) if "\r" in text else Counter()
        eol = max(("\n", "\r\n", "\r"), key=ends.__getitem__)
        open_end = bool(lines) and lines[-1][-1] not in "\r\n"
        if open_end:
            lines[-1] += eol
        return cls(path, tuple(lines), open_end, eol, encoding)

    @cached_property
    def data(self) -> bytes | None:
        if not self.exists:
            return None
        text = "".join(self.lines)
        if self.open_end and self.lines:
            text = text[: len(text) - len(self.lines[-1]) + len(self.bare[-1])]
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError:
            raise InputError(
                f"{self.path}: its encoding, {self.encoding}, cannot hold the new text. "
                "Save it as UTF-8, or set `encoding` in the policy."
            ) from None

    @cached_property
    def bare(self) -> list[str]:
        return [line.rstrip("\r\n") for line in self.lines]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.bare)

    @cached_property
    def blocks(self) -> list[Block]:
        return scan(self.bare)

    def blocks_between(self, start: int, end: int) -> list[Block]:
        first, last = (bisect_left(self.blocks, line, key=lambda block: block.start) for line in (start, end))
        return self.blocks[first:last]

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.bare, self.blocks)

    def is_generated(self, start: int, end: int) -> bool:
        """True if any of these lines lies in a block that another tool writes."""
        generated = self.structure.generated
        return bool(generated) and not generated.isdisjoint(range(start, end))

    @cached_property
    def secrets(self) -> list[Secret]:
        """Their positions count in `text`."""
        return find_secrets(self.text)

    @cached_property
    def has_ignores(self) -> bool:
        return "hygiene:ignore" in self.text

    def span(self, start: int, end: int) -> str:
        return "\n".join(self.bare[start:end])

    def terminated(self, text: str) -> list[str]:
        """New text as lines in this file's own form."""
        return [line + self.eol for line in text.split("\n")]

    def with_lines(self, lines: list[str], open_end: bool | None = None) -> "Document":
        keep_open = self.open_end if open_end is None else open_end
        keep_open = keep_open and bool(lines) and bool(lines[-1].rstrip("\r\n"))
        return replace(self, lines=tuple(lines), open_end=keep_open, exists=True)
