"""The threads that a review raises, the stubs that it cuts, and the summary that it leaves."""

import pytest

from tests.helpers.ledgers import (
    BOOK,
    CONTINUITY,
    INDEX,
    POLICY,
    archived,
    build,
    fact,
    flagged,
    footer,
    found,
    live,
    log_name,
    log_path,
    memory_files,
    moment,
    review,
    settled_review,
    thread,
    waiting,
    words,
    write_log,
)
from tests.helpers.support import later, ops

STALLED = "close-stalled-threads-20261225"
INVARIANTS = "reverify-invariants-20261225"


@pytest.mark.parametrize("home", [CONTINUITY, f"memory/open-threads/thread-{STALLED}.md"])
def test_stalled_threads_share_one_gate_which_is_extended(repo, home):
    threads = [thread("soap-adapter"), thread("csv-import"), thread("never-named", created="2026-02-01")]
    build(repo, threads=threads, logs=42, named={0: "soap-adapter", 1: "csv-import"})
    if home != CONTINUITY:
        repo.write("memory/open-threads/.gitkeep", "")
    assert flagged(settled_review(repo), "thread-stale") == ["never-named", "soap-adapter"]
    gate = "- [ ] **Close stalled threads (due):** soap-adapter (41 sessions), never-named (42 sessions)"
    assert gate in words(repo.read(home))
    repo.commit(when=moment(41, 1))
    write_log(repo, 42)
    review(repo, now=later(days=7))
    assert "Also: csv-import (41 sessions)." in repo.read(home)
    assert sorted(live(repo)) == [STALLED, "csv-import", "never-named", "soap-adapter"]
    assert "[x]" not in repo.read(CONTINUITY) and not found(repo.check(later(days=7)), "undeclared-reference")


def test_a_gate_that_someone_else_raised_is_the_one_extended(repo):
    gate = f"- [ ] **Close stalled threads (due):** other. {footer('ot-close-stalled-threads-20260401')}\n"
    build(repo, threads=[gate, thread("soap-adapter")], logs=42)
    settled_review(repo)
    assert "other.\n  Also: soap-adapter (41 sessions).\n  <!-- id: ot-close" in repo.read(CONTINUITY)
    assert len(live(repo)) == 2


def test_a_gate_that_was_ticked_with_nothing_decided_is_raised_anew(repo):
    build(repo, threads=[thread("soap-adapter"), thread("csv-import")], logs=42)
    review(repo)
    repo.edit(CONTINUITY, "[ ] **Close", "[x] **Close")
    write_log(repo, 42, "- Referenced: csv-import (still wanted)")
    review(repo)
    assert "- [ ] **Close stalled threads (due):** soap-adapter (42 sessions) —" in repo.read(CONTINUITY)
    assert f"{STALLED}-2" in live(repo)


def test_invariants_are_put_to_a_person_on_their_own_cadence(repo):
    build(repo, [fact("is-core", tier="core"), fact("is-plain")], (), [fact("no-globals")], logs=39)
    repo.write("memory/vision.md", "# Vision\n")
    assert not found(review(repo), "invariants-due")
    write_log(repo, 39)
    assert found(settled_review(repo), "invariants-due")
    text = words(repo.read(CONTINUITY))
    assert "(due):** confirm that no-globals, is-core and the Vision (memory/vision.md) still hold" in text
    assert f"**last_invariant_check:** 2026-12-25 | through {log_name(39)} ## " in text
    for number in range(40, 80):
        write_log(repo, number)
    assert f"still waiting in {INVARIANTS}" in repo.hygiene("run", "--apply", now=later(days=1)).out
    assert repo.read(CONTINUITY).count("Re-verify") == 1


def test_with_no_invariants_nothing_is_asked(repo):
    build(repo, logs=41)
    assert "none to confirm" in repo.hygiene("run", "--apply").out and not live(repo)


def test_a_link_to_nothing_or_to_the_superseded_is_drift(repo):
    threads = [
        thread("serves-vision", "Fine. → serves: the-vision"),
        thread("serves-nothing", "Lost. → serves: no-such-goal"),
        thread("serves-old", "Stale (serves: `old-goal`)"),
        thread("was-closed", "Past. → serves: no-such-goal", closed=True),
    ]
    decisions = [fact("cdn-rule", "The CDN serves: static-assets only.")]
    build(repo, decisions, threads, logs=2, archived=[fact("old-goal", tier="superseded")])
    repo.write("memory/vision.md", f"# Vision\n\n> Why.\n>\n> {footer('the-vision', tier='core')}\n")
    assert flagged(settled_review(repo), "dangling") == ["serves-nothing", "serves-old"]
    text = words(repo.read(CONTINUITY))
    assert text.count("- [ ] Drift:") == 1
    assert "serves-nothing doesn't serve no-such-goal" in text and "old-goal, which is superseded" in text


def test_a_drift_that_someone_closed_is_not_raised_again_once_swept(repo):
    build(repo, threads=[thread("serves-nothing", "→ serves: no-such-goal")], logs=2)
    review(repo)
    repo.edit(CONTINUITY, "[ ] Drift", "[x] Drift")
    for number in range(300, 322):
        write_log(repo, number)
    review(repo, now=later(days=40))
    assert list(archived(repo)) == ["drift-20261225"] and list(live(repo)) == ["serves-nothing"]


def test_a_contradiction_is_raised_and_only_a_person_picks_the_winner(repo):
    facts = [fact(f"timeout-{n}", f"The payment gateway timeout is {n} seconds.") for n in (30, 60)]
    result = settled_review(build(repo, facts, logs=2))
    assert "- [ ] Contradiction: timeout-30 conflicts with timeout-60" in repo.read(CONTINUITY)
    assert not archived(repo)
    repo.hygiene(
        "approve", waiting(result, "resolve")["timeout-30"]["id"], "--keep", "timeout-60", "--by", "ana"
    )
    review(repo)
    assert archived(repo)["timeout-30"]["superseded-by"] == "timeout-60"


STORY = (
    "(feature — MERGED as [PR #12](https://example.com/12); `9a7b3a47`) **Refunds go out in batches.**\n"
    + "".join(f"  Step {n} of the long story.\n" for n in range(12))
    + "  Lesson: batch before you retry. → serves: the-goal"
)


@pytest.fixture
def wordy(repo):
    threads = [thread("refund-batches", STORY, closed=True, origin=log_name(0)), thread("is-open", STORY)]
    build(repo, [fact("the-goal")], [*threads, thread("is-short", closed=True)], logs=6)
    repo.write(POLICY, "- closed_narrative_max_lines: 10\n")
    repo.commit(when=moment(5, 1))
    return repo


def test_an_approved_condense_leaves_a_stub_and_archives_the_full_text(wordy):
    ((name, proposal),) = waiting(review(wordy), "condense").items()
    before, fields = memory_files(wordy), live(wordy)[name]
    wordy.hygiene("approve", proposal["id"], "--verifier", "--by", "checker")
    assert memory_files(wordy) == before
    assert ops(settled_review(wordy), "applied").count("condense") == 1
    assert (
        "- [x] (feature — MERGED as PR #12) **Refunds go out in batches.**\n"
        "  Refs: PR #12, `9a7b3a47`.\n"
        "  Lesson: batch before you retry.\n"
        f"  Full text: {BOOK}; origin: {log_name(0)}. (serves: the-goal)\n"
        "  <!-- id: refund-batches"
    ) in wordy.read(CONTINUITY)
    assert f"### Earlier text of refund-batches\n\n- [x] {STORY}\n" in wordy.read(BOOK)
    assert live(wordy)[name] == fields and not archived(wordy)
    assert not wordy.check()["findings"]
    wordy.hygiene("undo")
    assert memory_files(wordy) == before


def test_a_persons_text_replaces_the_draft_and_stays_text(wordy):
    proposal = waiting(wordy.check(), "condense")["refund-batches"]
    assert (
        "Shorten"
        in wordy.hygiene("approve", proposal["id"], "--by", "ana", "--text", "word " * 200, code=2).err
    )
    text = f"Batched.\n## Heading\n{footer('forged', tier='core')} " + "- and more " * 20
    wordy.hygiene("approve", proposal["id"], "--by", "ana", "--text", text)
    assert "- [x] Batched. ## Heading &lt;!--" in wordy.read(CONTINUITY) and "forged" not in live(wordy)
    assert "\n  - and" not in wordy.read(CONTINUITY)


def test_a_stub_is_swept_in_its_turn_and_can_come_back(wordy):
    wordy.hygiene("approve", "--op", "condense", "--all", "--by", "ana")
    for number in range(6, 22):
        write_log(wordy, number)
    review(wordy)
    assert "refund-batches" in archived(wordy)
    write_log(wordy, 22, "- refund-batches")
    review(wordy)
    assert "refund-batches" in live(wordy) and STORY in wordy.read(BOOK)
    assert "(earlier text of refund-batches)" in wordy.read(INDEX)


def test_a_stub_keeps_the_tag_that_guards_it(wordy):
    wordy.edit(CONTINUITY, "Step 3", "[security] Step 3")
    proposal = waiting(wordy.check(), "condense")["refund-batches"]
    wordy.hygiene("approve", proposal["id"], "--by", "ana")
    assert proposal["gate"] == "human" and ". [security] (serves" in wordy.read(CONTINUITY)


def test_under_the_cap_nobody_is_asked_to_condense(wordy):
    wordy.write(POLICY, "")
    assert not waiting(wordy.check(), "condense")


def test_the_summary_goes_to_the_callers_log_and_revives_nothing(repo):
    build(repo, [fact("fades-away")], [thread("is-swept", closed=True)], [fact("no-globals")], logs=41)
    before = memory_files(repo)
    settled_review(repo, "--session-log", log_path(40))
    references, _, summary = repo.read(log_path(40)).partition("## Memory Review ")
    assert summary.startswith(f"(2026-12-25, through {log_name(40)})\n")
    assert f"Archived: 1 → {BOOK} (fades-away) - Swept threads: 1 → {BOOK} (is-swept)" in words(summary)
    assert "Archive-verify:  pass" in summary and f"prompted in {INVARIANTS}" in summary
    assert f"- Created: {INVARIANTS}" in references and "fades-away" not in references
    assert (live(repo)[INVARIANTS]["uses"], live(repo)[INVARIANTS]["origin"]) == ("1", log_name(40))
    assert all(repo.files()[log_path(n)] == before[log_path(n)] for n in range(40))
    repo.hygiene("undo")
    assert memory_files(repo) == before


@pytest.mark.parametrize("name", [log_path(23), log_path(25), "README.md", "../elsewhere.md"])
def test_the_session_log_must_be_the_newest(repo, name):
    before = build(repo, [fact("fades-away")]).files()
    assert log_path(24) in repo.hygiene("run", "--apply", "--session-log", name, code=2).err
    assert repo.files() == before


def test_a_report_only_run_leaves_the_session_log_and_says_so(repo):
    before = memory_files(build(repo, [fact("fades-away")]))
    assert "session log was left" in repo.hygiene("run", "--report-only", "--session-log", log_name(24)).out
    assert memory_files(repo) == before


def test_once_begun_the_other_stubs_stay_on_offer_until_the_next_review(wordy):
    wordy.edit(CONTINUITY, "- [ ] (feature", "- [x] (feature")
    wordy.write(POLICY, "- closed_narrative_max_lines: 25\n")
    wordy.hygiene("approve", waiting(review(wordy), "condense")["is-open"]["id"], "--by", "ana")
    result = wordy.check()
    assert not found(result, "closed-thread-bloat") and list(waiting(result, "condense")) == [
        "refund-batches"
    ]
    review(wordy, now=later(days=7))
    assert not waiting(wordy.check(later(days=7)), "condense")
