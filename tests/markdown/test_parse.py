"""Our fences, code spans and links against markdown-it-py, on generated documents and on real memory."""

from urllib.parse import unquote

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hygiene.markdown.fences import fences_in
from hygiene.markdown.links import links_in
from hygiene.markdown.spans import code_spans, sentences, without_fences
from tests.helpers.support import CORPUS, Repo, needs_corpus

INLINE = [
    *("words", "`a.py`", "``a ` b``", "`npm run\nbuild`", "\\`", "`[no](link.md)`", "**bold**"),
    *(
        "[a](b.md)",
        "[`a`](docs/b.md#c)",
        "[a [b]](<c d.md>)",
        '[a](b.md "title")',
        "[a](b_(c).md)",
        "[top](#top)",
    ),
]
FENCES = ["```\n[no](link.md) `none`\n```", "~~~~py\n~~~\n```\n~~~~", "````md\n```sh\nls\n```\n````"]
sentence = st.lists(st.sampled_from(INLINE), min_size=1, max_size=5).map(" ".join)
block = st.one_of(st.sampled_from(FENCES), sentence, sentence.map("- {}".format))


def ours(text):
    return (
        [fence.lines.start for fence in fences_in(text.split("\n"))],
        [" ".join(span.strip("`").split()) for span in code_spans(without_fences(text))],
        sorted(unquote(link.destination) for link in links_in(text) if link.written.endswith(")")),
    )


def theirs(text):
    blocks = MarkdownIt("commonmark").parse(text)
    inline = [token for block in blocks for token in block.children or ()]
    links = (token for token in inline if token.type in ("link_open", "image") and token.markup != "autolink")
    return (
        [block.map[0] for block in blocks if block.type == "fence"],
        [" ".join(token.content.strip("`").split()) for token in inline if token.type == "code_inline"],
        sorted(unquote(token.attrs.get("href", token.attrs.get("src"))) for token in links),
    )


@settings(max_examples=300)
@given(st.lists(block, max_size=6).map("\n\n".join))
def test_generated_documents_read_as_commonmark_says(text):
    assert ours(text) == theirs(text)


@needs_corpus
def test_real_memory_reads_as_commonmark_says(tmp_path):
    texts = []
    for bundle in sorted(CORPUS.glob("native/*.bundle")):
        clone = Repo.clone(bundle, tmp_path / bundle.stem).root
        texts += (path.read_text("utf-8") for path in clone.rglob("*.md") if path.is_file())
    assert len(texts) > 50
    assert list(map(ours, texts)) == list(map(theirs, texts))


def test_an_unclosed_fence_hides_nothing():
    assert [link.target for link in links_in("```\nSee [a](b.md).")] == ["b.md"]


def test_a_sentence_ends_at_a_full_stop_an_item_or_a_row():
    text = "Use one, e.g. Redis. `make` builds it\n- Тест прошёл. Всё\n| a |"
    assert sentences(text) == ["Use one, e.g. Redis.", "`make` builds it", "Тест прошёл.", "Всё", "| a |"]
