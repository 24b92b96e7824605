"""The hits of `hygiene recall`."""

from collections.abc import Iterator, Sequence

from click import style

from hygiene.markdown.spans import sentences
from hygiene.markdown.words import excerpt
from hygiene.model.result import Hit
from hygiene.output.terminal import with_root


def _passage(text: str, query: str) -> str:
    """Of a long entry, its start and the sentence with most of the query."""
    words = query.casefold().split()
    best = max(sentences(text), key=lambda part: sum(word in part.casefold() for word in words))
    return excerpt(text, 500) if best in text[:500] else f"{excerpt(text, 150)} {excerpt(best, 350)}"


def _lines(hit: Hit, query: str, root: str) -> Iterator[str]:
    yield "- " + _passage(hit.text, query)
    about = [hit.date, f"{hit.file}:{hit.line}", "private" * hit.private]
    about += [f"archived {hit.archived_on or ''} from {hit.place} ({hit.why})"] if hit.archived else [hit.why]
    yield style("  " + excerpt("; ".join(filter(None, about)), 500), dim=True)
    yield from [f"  Bring it back: {with_root(hit.restore, root)}"] if hit.restore else []


def render_hits(hits: Sequence[Hit], query: str, root: str) -> str:
    text = "\n".join(line for hit in hits for line in _lines(hit, query, root))
    return text or "Nothing in the memory or its archives has these words."
