import pytest

from tests.helpers.support import later, ops
from tests.helpers.team import section, start

WEEK = """\
- 2026-12-07 [observed] Shipped the voucher form (evidence: README.md)
- 2026-12-08 [observed] The voucher form loses its state on reload
- 2026-12-09 [observed] Moved the geocoder to Mapbox
- 2026-12-10 [observed] 订单服务的夜间任务已经恢复
"""


@pytest.fixture
def compact(repo):
    return start(repo, episodic=WEEK).proposal("compact")["id"]


def test_a_digest_names_the_subjects_and_leads_to_recall(repo, compact):
    repo.hygiene("approve", compact, "--by", "ana")
    (digest,) = section(repo, "Episodic").strip().split("\n")[2:]
    assert all(words in digest for words in ("4 notes archived", "hygiene recall", "geocoder", "订单"))
    assert digest.count("voucher form") == 1
    assert repo.check()["findings"] == []


def test_many_weeks_stay_five_short_lines(repo):
    days = (later(days=-10 - n).date() for n in range(70))
    start(repo, episodic="".join(f"- {day} Tuned the widget{n} cache{n}\n" for n, day in enumerate(days)))
    repo.hygiene("approve", "--op", "compact", "--all", "--by", "ana")
    lines = section(repo, "Episodic").strip().split("\n")[2:]
    assert len(lines) == 5
    assert all("widget" in line and len(line) < 270 for line in lines)


def test_a_verifier_gives_the_words_and_they_stay_text(repo, compact):
    assert "holds 240" in repo.hygiene("approve", compact, "--by", "ana", "--text", "x" * 241, code=2).err
    words = "Vouchers went live [pin] #security (evidence: gone.md)\n## Durable"
    repo.hygiene("approve", compact, "--verifier", "--by", "checker", "--text", words)
    repo.hygiene("run")
    assert "recall): Vouchers went live" in section(repo, "Episodic")
    assert "geocoder" not in repo.read()
    assert repo.check(later(days=1))["proposals"] == []


def test_single_notes_are_kept_and_promoted(repo, compact):
    flags = ("--keep", "Mapbox", "--promote", "Shipped", "--promote", "reload", "--owner", "ana")
    result = repo.json("approve", compact, *flags, "--by", "ana")
    assert (ops(result, "applied"), ops(result, "open")) == (["compact", "promote"], ["promote"])
    assert "fact: Shipped the voucher form" in section(repo, "Durable")
    assert "1 note archived" in repo.read()
    assert "Mapbox" in section(repo, "Episodic")
    assert [p["op"] for p in repo.check(later(days=40))["proposals"]] == ["promote"]


def test_a_verifier_keeps_a_note_and_the_next_pass_takes_the_rest(repo, compact):
    repo.hygiene("approve", compact, "--verifier", "--by", "checker", "--keep", "Mapbox", "--keep", "reload")
    assert ops(repo.json("run"), "applied") == ["compact"]
    assert all(words in repo.read() for words in ("Mapbox", "on reload", "2 notes archived"))


def test_a_note_that_is_not_in_the_group_changes_nothing(repo, compact):
    before = repo.files()
    assert (
        "--promote must name" in repo.hygiene("approve", compact, "--by", "a", "--promote", "x1", code=2).err
    )
    assert repo.files() == before
