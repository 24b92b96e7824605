"""The code that a statement names, however it is worded. A `rule` is read again when that code changes."""

from collections.abc import Iterator, Sequence

from hygiene.claims.codebase import Codebase, is_test
from hygiene.claims.words import defines, words_of_code
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import CODE_SPAN
from hygiene.markdown.words import digest

_TOKEN = regex(r"(?<![\w./-])(?:\./)?([\w.][\w./-]{1,200}\w)")
_LOOKS_LIKE_CODE = regex(r"[/_]|\w\.\w|[a-z][A-Z]")
_MOST_FILES, _LINES_OF_A_DEFINITION = 10, 4


def tokens_in(text: str) -> list[str]:
    """What may be a path or a name: the words of code spans, and others that are spelled like code."""
    quoted = (token for span in CODE_SPAN.finditer(text) for token in _TOKEN.findall(span[0]))
    return list(dict.fromkeys([*quoted, *filter(_LOOKS_LIKE_CODE.search, _TOKEN.findall(text))]))


def _parts(code: Codebase, name: str) -> Iterator[str]:
    """A file's content, a folder's name, or the first lines of each definition."""
    if paths := [path for path in code.live.ending(name) if path in code.tracked]:
        for path in sorted(set(paths) - code.memory_files, key=len)[:1]:
            yield " ".join(code.text(path).split()) + " " if path in code.files else path
        return
    word = name.rpartition(".")[2]
    holders = words_of_code(code).holders(word) if word.isidentifier() and len(word) > 3 else []
    for path in [path for path in holders if not is_test(path)][:_MOST_FILES]:
        lines = code.text(path).split("\n")
        for number, line in enumerate(lines):
            if defines(line, word, by_keyword=True):
                yield " ".join(" ".join(lines[number : number + _LINES_OF_A_DEFINITION]).split())
            elif _LOOKS_LIKE_CODE.search(word) and defines(line, word):
                yield line.strip()


def named_in(code: Codebase, text: str) -> Iterator[str]:
    return (name for name in tokens_in(text) if next(_parts(code, name), ""))


def state_of(code: Codebase, names: Sequence[str]) -> str:
    return digest(*(part for name in names for part in (name, *_parts(code, name))))[:12] if names else ""
