"""The promises, on seeded random memories."""

import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.markdown.document import Document
from hygiene.project import Project
from tests.helpers.support import EFFORT, NOW, STATE, Repo, ops

WORDS = [
    "The cache is cold",
    "the cache is **cold**.",
    "Use pnpm",
    "Ticket 7 is open",
    "Ticket 8 is open",
    "缓存是冷的",
]
TAILS = [
    "",
    "",
    " (evidence: PR 4)",
    "  ",
    "\n  and it wraps",
    "\n  - a detail",
    "\n\n  ```\n  ## Scratch\n  ```",
]
notes = st.builds(
    "{} {}{}{}{}".format,
    st.sampled_from(["-", "-", "*", "1.", "- [ ]", "- [x]"]),
    st.sampled_from(["", "2026-11-02 ", "2026-12-01 ", "2026-12-21 ", "2026-12-24 ", "2031-01-01 "]),
    st.sampled_from(["", "[observed] ", "[observed] ", "[decided] ", "[hypothesis] ", "[security] "]),
    st.sampled_from(WORDS),
    st.sampled_from(TAILS),
)
between = st.sampled_from(
    ["", "", "<!-- A remark -->", "\nSome prose.\n", "### Billing", "\n### 2026-12-02\n"]
)
bodies = st.lists(st.one_of(notes, notes, notes, between), max_size=8).map("\n".join)


@st.composite
def memories(draw):
    titles = draw(st.permutations(["Scratch", "Episodic", "Durable facts", "Open questions"]))
    gap = draw(st.sampled_from(["\n", "\n\n"]))
    sections = (
        f"## {title}{gap}{draw(bodies) or '_None yet._'}" for title in titles[: draw(st.integers(2, 4))]
    )
    # The proposals have their place already, so that all other bytes can be compared.
    text = gap.join(["# Memory\n\nLast hygiene: never\n\n## Hygiene proposals", *sections])
    text = (text + draw(st.sampled_from(["", "\n"]))).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return draw(st.sampled_from(["", "\ufeff"])) + text


def entries(repo):
    return Project.open(repo.root, NOW).memory.entries


@settings(max_examples=300)
@given(
    st.text(st.sampled_from("ab -#\r\n\t\x0c\x85\u2028é漢😀"), max_size=40),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_reading_and_writing_is_the_identity(text, encoding):
    assert Document.decode("a.md", text.encode(encoding)).data == text.encode(encoding)


@settings(max_examples=40 * EFFORT)
@given(memories())
def test_a_pass_loses_nothing_is_idempotent_and_is_inverted_by_undo(text):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder))
        repo.write(STATE, text)
        repo.write("memory-hygiene.yaml", "auto_apply: [compact, evict]\nmax_score_drop: 100\n")
        repo.write("memory-budget.md", "- scratch_max_lines: 4\n")
        repo.commit()
        before, old_entries = repo.memory(), entries(repo)

        applied = ops(repo.json("run", "--apply"), "applied")
        after, archive = repo.read(), repo.archive()
        missing = Counter(entry.raw for entry in old_entries) - Counter(entry.raw for entry in entries(repo))
        unarchived = [raw for raw, copies in missing.items() if archive.count(raw) < copies]
        # Only the survivor of a fold may have changed, and it still says the same.
        assert len(unarchived) <= applied.count("dedupe")
        assert {e.text for e in old_entries if e.raw in unarchived} <= {e.text for e in entries(repo)}

        assert ops(repo.json("run", "--apply"), "applied") == []
        assert (repo.read(), repo.archive()) == (after, archive)

        if applied:
            repo.hygiene("undo")
        assert repo.memory() == before and not repo.archive()
