"""Ranked search of texts in any script, on SQLite's FTS5. The index lives in memory only."""

import re
import sqlite3
import unicodedata
from collections.abc import Container, Sequence
from contextlib import closing
from itertools import pairwise

from hygiene.markdown.patterns import regex

# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean do not part all their words with spaces.
UNSPACED = regex(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]++")
_MOST_TERMS, _OPENING = 60, 240
# The stemmer turns the prefix "deploy" into "deploi", which "deployment" does not start with.
_TABLES = {"stems": "porter unicode61 remove_diacritics 2", "spellings": "unicode61 remove_diacritics 2"}


def _spaced(text: str) -> str:
    """With each character of such a script, and each pair, as a word."""
    text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()).casefold()
    return UNSPACED.sub(lambda run: f" {' '.join([*run[0], *map(''.join, pairwise(run[0]))])} ", text)


def search(query: str, texts: Sequence[str], lesser: Container[int] = ()) -> list[int]:
    """The numbers of the texts that have a word of the query.

    Those with most words come first, then those that open with them, then those not `lesser`, then by BM25.
    """
    words = [
        word for word in dict.fromkeys(_spaced(query).replace("\0", " ").split()) if re.search(r"\w", word)
    ]
    # Quoted, no word is read as an operator.
    terms = ['"' + word.replace('"', " ") + '"' + "*" * (len(word) > 3) for word in words[:_MOST_TERMS]]
    if not terms:
        return []
    # The first words of a long entry say what it is about, so they count twice.
    rows = [(number, text[:_OPENING], text) for number, text in enumerate(map(_spaced, texts))]
    with closing(sqlite3.connect(":memory:")) as index:
        for table, tokenizer in _TABLES.items():
            index.execute(f"CREATE VIRTUAL TABLE {table} USING fts5(opening, words, tokenize='{tokenizer}')")
            index.executemany(f"INSERT INTO {table} (rowid, opening, words) VALUES (?, ?, ?)", rows)

        def matching(wanted: str) -> list[int]:
            found = (
                index.execute(f"SELECT rowid FROM {table}(?) ORDER BY rank", (wanted,)) for table in _TABLES
            )
            return list(dict.fromkeys(row for some in found for (row,) in some))

        holders = [set(matching(term)) for term in terms]
        openings = set(matching(f"opening: ({' AND '.join(terms)})"))
        ranked = matching(" OR ".join(terms))
    return sorted(
        ranked, key=lambda row: (-sum(row in some for some in holders), row not in openings, row in lesser)
    )
