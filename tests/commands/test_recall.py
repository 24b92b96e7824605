import shlex

import pytest

from tests.claims.helpers import in_layout
from tests.helpers.support import STATE, TOKEN, later
from tests.helpers.team import start

NOTES = [
    "The invoice tests need TZ=UTC",
    "订单服务的夜间任务已经恢复",
    "Кэш очищается при деплое",
    "Le café est fermé",
]


@pytest.fixture
def expired(repo):
    start(
        repo,
        scratch="".join(f"- 2026-12-01 {note}\n" for note in NOTES),
        episodic="- 2026-12-24 Invoices are PDFs",
    )
    repo.hygiene("run")
    return repo


def hits(repo, *query):
    return repo.json("recall", *query)["hits"]


@pytest.mark.parametrize(
    ("query", "number"), [("tz invoices", 0), ("夜间", 1), ("КЭШ", 2), ("cafe", 3), ('"tests" NOT (*', 0)]
)
def test_an_archived_note_is_found_in_any_script(expired, query, number):
    assert hits(expired, query)[0]["text"] == NOTES[number]


def test_a_hit_says_where_it_was_and_how_it_comes_back(expired):
    before = expired.files()
    old, live = hits(expired, "invoice tests")
    assert (old["archived"], old["date"], old["archived_on"], live["archived"]) == (
        True,
        "2026-12-01",
        "2026-12-25",
        False,
    )
    assert old["why"].startswith("expire") and old["place"].startswith(STATE)
    assert len(hits(expired, "invoice", "--limit", 1)) == 1 and expired.files() == before
    expired.hygiene(*shlex.split(old["restore"])[1:])
    assert NOTES[0] in expired.read() and not hits(expired, "TZ")[0]["archived"]


def test_secrets_are_masked_and_private_text_stays_out_of_a_jobs_log(repo, monkeypatch):
    in_layout(repo, "CLAUDE.local.md", ["The staging host is zanzibar"])
    in_layout(repo, "CLAUDE.md", [f"The staging key is {TOKEN}"])
    assert sorted(hit["private"] for hit in hits(repo, "staging")) == [False, True]
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    shown = repo.hygiene("recall", "staging").out
    assert "key is" in shown and TOKEN not in shown and "zanzibar" not in shown


def test_write_says_that_a_note_was_archived_before(expired):
    def notices(text):
        return expired.json("write", text, now=later(hours=1))["notices"]

    assert "archived before" in notices("Invoice tests need TZ=UTC set")[0]
    assert notices("The tests are slow today") == []
