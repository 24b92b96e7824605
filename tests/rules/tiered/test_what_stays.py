"""The tiers keep what the next working day needs."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.helpers.support import STATE, codes, fact, later, ops, state_text
from tests.helpers.tiers import AT_ONCE, applying, tiers_holding

MONDAY = datetime(2026, 9, 7, tzinfo=UTC)
# The day on which it is written, from that Monday; the last day that needs it; and the note.
DIARY = [
    (0, 1, "Poking at the flaky checkout spec, suspect the price cache"),
    (0, 4, "Demo for finance on Friday, keep staging stable"),
    (1, 20, "Never run the migration against prod, it locks the orders table"),
    (2, 3, "rebased the voucher branch, two conflicts left in cart.py"),
    (3, 11, "Priya is away next week so reviews go to Tom"),
    (4, 7, "Half way through the tax rewrite; rounding is the bit that's left"),
    (7, 17, "Deploy freeze starts Sep 22 and lifts on the 24th of September"),
    (8, 20, "The importer choked again. Don't feed it files over 2 GB"),
    (9, 10, "Waiting to hear back from the carrier about label sizes"),
    (10, 18, "Sandbox certificate runs out 2026-09-25"),
    (11, 14, "Got the geocoder compiling, tests still red"),
    (12, 14, "Paged at night: queue backed up, bumped the workers by hand"),
    (14, 15, "Looking at why thumbnails come out blurry"),
    (16, 20, "We decided to drop the fax gateway"),
    (18, 20, "Stopped in the middle of renaming the invoice columns"),
]


def test_three_weeks_of_notes_lose_nothing_that_is_still_needed(repo):
    repo.hygiene("init", "--tiered", now=MONDAY)
    repo.commit(when=MONDAY)
    for day in range(22):
        morning = MONDAY + timedelta(days=day, hours=5)
        repo.hygiene("run", "--due", "--apply", now=morning)
        live = repo.memory()
        assert not [text for first, last, text in DIARY if first < day <= last and text not in live], day
        for text in (text for first, _, text in DIARY if first == day):
            repo.hygiene("write", text, now=morning + timedelta(hours=11))
    gone = [text for *_, text in DIARY if text not in repo.memory()]
    assert gone == [text for _, last, text in DIARY if last < 20]
    assert all(text in repo.archive() for text in gone)


@pytest.mark.parametrize(
    ("settings", "last_hour"),
    [
        ("scratch_ttl: 48h", 48),
        ("scratch_ttl: 2 working days", 96),
        ("scratch_ttl: 1wd", 72),
        # There the note was written on Saturday, at one in the morning.
        ("scratch_ttl: 1wd\nschedule: {timezone: Asia/Tokyo}", 71),
    ],
)
def test_working_days_pass_over_the_weekend(repo, settings, last_hour):
    friday = datetime(2026, 12, 18, 16, tzinfo=UTC)
    repo.write("memory-hygiene.yaml", f"{AT_ONCE}{settings}\n")
    repo.write(STATE, state_text("- 2026-12-18T16:00Z The cart is half done"))
    for hours, expired in ((last_hour, False), (last_hour + 1, True)):
        assert ("expired-scratch" in codes(repo.check(friday + timedelta(hours=hours)))) == expired


@pytest.mark.parametrize(
    ("note", "tiers"),
    [
        ("**Do not** restart the walrus by hand", ["Episodic"]),
        ("The walrus must never see raw card numbers", ["Episodic"]),
        ("The walrus is shared, so don't truncate it", ["Episodic"]),
        ("Never saw the walrus fail locally", []),
        ("Don't know why the walrus is slow", []),
        ("The walrus never finished", []),
        ("[hypothesis] Never run the walrus twice", []),
        ("The walrus moves on 2026-12-25", ["Scratch"]),
        ("The walrus moves on Jan 4", ["Scratch"]),
        ("[ttl: 999999w] The walrus is here for good", ["Scratch"]),
        ("The walrus moves on the 28th", ["Scratch"]),
        ("The walrus runs until the end of December", ["Scratch"]),
        ("The walrus is due by end of month", ["Scratch"]),
        ("The walrus is back in three weeks", ["Scratch"]),
        ("The walrus is back in 3 days", []),
        ("The walrus moved on the 4th of November", []),
        ("Lesson from today: the walrus bites", ["Episodic"]),
        ("The walrus moved on 2026-12-24", []),
        ("The walrus moved on Nov 4", []),
        ("The walrus moved on Jan 4, 2026", []),
        ("[ttl: 1d] The walrus moves on 2027-01-04", []),
    ],
)
def test_prohibitions_and_days_to_come_outlive_scratch(repo, note, tiers):
    applying(repo, f"- 2026-12-10 {note}").hygiene("run", "--light")
    assert tiers_holding(repo, "walrus") == tiers


def test_an_episodic_note_is_compacted_only_after_its_last_day(repo):
    applying(repo, "", episodic="- 2026-12-10 Freeze from 2026-12-28 until 2027-01-04")
    assert ops(repo.check(later(days=10)), "open") == []
    assert ops(repo.check(later(days=11)), "open") == ["compact"]


def test_a_verifiers_objection_is_shown_with_the_note(repo):
    applying(repo, "", episodic="- 2026-12-22 [decided] Prices are kept as Decimal euros")
    reason = "store.py has integer cents"
    repo.hygiene(
        "reject", repo.proposal("promote")["id"], "--verifier", "--by", "checker", "--reason", reason
    )
    (finding,) = [f for f in repo.check()["findings"] if f["code"] == "doubted-note"]
    assert reason in finding["message"]
    assert reason in repo.hygiene("recall", "euros").out


def test_one_changed_constant_is_one_decision_about_a_fact(repo):
    repo.write("pay.py", "MAX_RETRIES = 5\n")
    repo.write("docs/pay.md", "Refunds are tried five times.\n")
    repo.write(STATE, state_text(durable=fact("retries", "`MAX_RETRIES` is 5", evidence="docs/pay.md")))
    repo.commit(when="2026-11-30T10:00:00Z")
    repo.write("pay.py", "MAX_RETRIES = 8\n")
    repo.write("docs/pay.md", "Refunds are tried eight times.\n")
    repo.commit(when="2026-12-10T10:00:00Z")
    assert ops(repo.check(), "open") == ["correct"]


def test_recall_finds_prefixes_and_puts_a_correction_before_its_old_wording(repo):
    notes = "- 2026-12-24 The deployment resets `retryCount`"
    applying(repo, notes, durable=fact("weight", "Parcels over 30 kg are refused", as_of="2026-06-01"))
    repo.hygiene("reject", repo.proposal("refresh")["id"], "--by", "ana", "--text", "The limit is 31.5 kg")
    assert [len(repo.json("recall", word)["hits"]) for word in ("deploy", "retry")] == [1, 1]
    hits = repo.json("recall", "parcels refused")["hits"]
    assert [(hit["id"], hit["archived"]) for hit in hits] == [("weight", False), ("weight", True)]


def test_write_claims_neither_a_note_that_waits_nor_the_loss_of_one_that_was_folded(repo):
    applying(repo, "")
    assert repo.hygiene("write", "Money is cents", "--tier", "durable").out.startswith("Not in memory yet")
    said = [repo.hygiene("write", "The cart test is slow", now=later(hours=n)).out for n in range(3)]
    assert "archived before" not in said[-1]


def test_the_verdict_on_week_one_counts_what_an_idle_pass_held_back(repo):
    repo.hygiene("init", "--tiered", now=MONDAY)
    repo.commit(when=MONDAY)
    repo.hygiene("run", now=MONDAY)
    repo.hygiene("write", "Trying the new geocoder", now=MONDAY + timedelta(hours=6))
    repo.hygiene("run", "--light", now=MONDAY + timedelta(days=4))
    assert "would have applied 1 change" in repo.hygiene("run", now=MONDAY + timedelta(days=7)).out
