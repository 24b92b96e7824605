"""A heading is a statement, and so is a whole fence."""

import json

from hygiene.claims.statements import key_of
from tests.claims.helpers import change
from tests.helpers.support import NOW, codes
from tests.reader.helpers import PAY, THREE, id_of, packet, submit

FENCE = "```sh\nretry --times 5\nmake pay\n```\n"
MEMORY = (
    f"# Notes\n\n## Five refunds\n\n- They are tried again.\n\n### How\n\n{FENCE}\n## Style\n\n- Be brief.\n"
)


def corrected(repo, words, **verdict):
    change(repo, {"CLAUDE.md": MEMORY, "pay.py": PAY})
    submit(repo, {"id": id_of(repo, words), "proof": [THREE], **verdict})
    proposal = repo.proposal("correct")
    repo.hygiene("approve", proposal["id"], "--by", "ana")
    after = repo.read("CLAUDE.md")
    repo.hygiene("undo")
    assert repo.read("CLAUDE.md") == MEMORY
    return after


def test_a_heading_is_corrected_at_its_own_level(repo):
    after = corrected(repo, "Five", verdict="wrong", text="# Three refunds")
    assert after == MEMORY.replace("Five", "Three")


def test_an_obsolete_heading_takes_its_section_along(repo):
    assert corrected(repo, "Five", verdict="obsolete") == "# Notes\n\n## Style\n\n- Be brief.\n"


def test_a_fence_is_corrected_whole(repo):
    after = corrected(repo, "retry --times", verdict="wrong", text="retry --times 3\nmake pay")
    assert after == MEMORY.replace("times 5", "times 3")


def test_verdicts_on_the_rows_of_a_fence_keep_counting(repo):
    change(repo, {"CLAUDE.md": MEMORY, "pay.py": PAY})
    stored = {"v": 1, "ts": NOW.isoformat(), "by": "reader", "proof": [THREE]}
    rows = [
        {"key": key_of("CLAUDE.md", "make pay"), "verdict": "holds"},
        {"key": key_of("CLAUDE.md", "retry --times 5"), "verdict": "wrong", "text": "retry --times 3"},
    ]
    repo.write(".hygiene/audit.jsonl", "".join(json.dumps(stored | row) + "\n" for row in rows))
    assert "retry" not in str(packet(repo)["statements"])
    assert codes(repo.check()) == ["found-false"] and repo.check()["audit"]["confirmed"] == 1
    repo.hygiene("approve", repo.proposal("correct")["id"], "--by", "ana")
    assert repo.read("CLAUDE.md") == MEMORY.replace("times 5", "times 3")
