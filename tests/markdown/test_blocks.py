"""Our scanner against a CommonMark parser, and where it parts from it on purpose."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hygiene.markdown.blocks import scan

WELL_FORMED = [
    *("# Title", "## Section ##", "Underlined\n---", "A paragraph\nof two lines", "***"),
    *("- An item", "* An item\n  that wraps", "- An item\nthat wraps lazily", "1. A numbered item"),
    *("- One\n- Two\n  - nested\n\n  More of two", "- Code:\n  ```\n  # no heading\n  - no item\n  ```"),
    *(
        "```\n# no heading\n- no item\n```",
        "~~~~\n~~~\n## no heading\n~~~~",
        "<!--\n- no item\n\n# none\n-->",
    ),
]


def spans(text):
    return [(b.kind, b.start, b.end) for b in scan(text.split("\n")) if b.kind in ("heading", "item")]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(WELL_FORMED), max_size=10).map("\n\n".join))
def test_headings_and_items_agree_with_commonmark(text):
    lines, kinds = text.split("\n"), {("heading_open", 0): "heading", ("list_item_open", 1): "item"}
    theirs = [
        (kinds[token.type, token.level], token.map[0], max(n + 1 for n in range(*token.map) if lines[n]))
        for token in MarkdownIt("commonmark").parse(text)
        if (token.type, token.level) in kinds
    ]
    assert spans(text) == theirs


def test_an_unclosed_fence_or_comment_hides_nothing():
    for opener in ("```", "<!-- never closed"):
        assert spans(f"{opener}\n\n## Durable\n- A fact") == [("heading", 2, 3), ("item", 3, 4)]


def test_code_pasted_under_a_bullet_belongs_to_it():
    assert spans("- The query:\n```\nselect 1\n```\n- Next") == [("item", 0, 4), ("item", 4, 5)]
