"""Keeps an agent from carrying a private note into a tracked file.

An agent has read the private notes by itself, and we cannot know where its words come from. So it may
not use a word, or a run of words, that only private text has.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from hygiene.errors import InputError
from hygiene.markdown.patterns import regex
from hygiene.markdown.search import UNSPACED
from hygiene.project import Project

_WORD = regex(r"[^\W_]+")
_SETTING = regex(r"(?m)^[ \t]*+(?:export )?[\w.\"'-]++ ?[=:] ?(\S++)[ \t\r]*+$")
_LARGEST_SETTINGS = 2**16
_RUN, _SHORTEST_WORD = 4, 3
LEAK = "it has words that only a private note has"


def _pieces(text: str) -> Iterator[str]:
    words = _WORD.findall(UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", text.casefold()))
    yield from (word for word in words if len(word) >= _SHORTEST_WORD)
    yield from (" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))


def _local_settings(project: Project) -> Iterator[str]:
    """The words of each value that a file such as `.env` sets on this machine."""
    for path in project.git.loose_files() if project.git else ():
        with suppress(InputError):
            data = b"" if path.endswith(".md") else project.source.read(path) or b""
            if len(data) <= _LARGEST_SETTINGS:
                values = _SETTING.findall(data.decode("utf-8", "replace"))
                yield from (piece for value in values for piece in _pieces(value) if " " not in piece)


def _private_pieces(project: Project) -> set[str]:
    documents = [*project.memory.documents.values()]
    documents += (document for layout in project.memory.layouts for document in layout.past_documents)
    texts = [document.text for document in documents if document.private]
    texts += (found.entry.raw for found in project.archived() if found.entry.private)
    pieces = {piece for text in texts for piece in _pieces(text)}.union(_local_settings(project))
    shared = (document.text for document in documents if pieces and not document.private)
    return pieces.difference(*map(_pieces, shared))


def leaks(project: Project, text: str, quotes: Iterable[str] = ()) -> bool:
    """`quotes` are known to come from tracked files."""
    private = project.once(_private_pieces, lambda: _private_pieces(project))
    suspects = private.intersection(_pieces(text)).difference(*map(_pieces, quotes))
    if any(" " in piece for piece in suspects) or (suspects and not project.git):
        return True
    return any(not (project.git and project.git.has_word(word)) for word in sorted(suspects))
