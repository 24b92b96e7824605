"""Real memory from public repositories."""

from tests.helpers.support import CORPUS, Repo, codes, needs_corpus
from tests.layouts.native.helpers import approve_all, markdown_files

pytestmark = needs_corpus


def test_codey_os(tmp_path):
    repo = Repo.clone(CORPUS / "native/codey-os.bundle", tmp_path / "clone")
    result = repo.check()
    assert codes(result) == ["bad-frontmatter", "bad-frontmatter", "dead-evidence", "dead-link"]
    (dead,) = [finding for finding in result["findings"] if finding["code"] == "dead-evidence"]
    assert "ec337d4" in dead["message"]
    assert {place["text"] for place in dead["places"]} == {"gui/start.sh"}


def test_scholar_research(tmp_path):
    repo = Repo.clone(CORPUS / "native/scholar-research.bundle", tmp_path / "clone")
    before = markdown_files(repo)
    result = repo.check()
    assert codes(result) == ["duplicate", "stale-episodic"]
    assert "repeats 13 entries" in result["findings"][0]["message"]
    approve_all(repo)
    assert not repo.check()["findings"]
    repo.hygiene("undo")
    assert markdown_files(repo) == before
