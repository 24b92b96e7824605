"""Supersession, sweeping, reactivation, and taking any of them back."""

import pytest

from tests.helpers.ledgers import (
    BOOK,
    CONTINUITY,
    INDEX,
    archived,
    build,
    fact,
    flagged,
    footer,
    found,
    live,
    log_path,
    memory_files,
    review,
    settled_review,
    thread,
    waiting,
    write_log,
)
from tests.helpers.support import TOKEN, Repo, later


def superseding(repo, event, decisions=None, invariants=()):
    build(repo, decisions or [fact("rest-v1"), fact("rest-v2")], (), invariants, logs=3)
    write_log(repo, 2, event)


@pytest.mark.parametrize(
    "event",
    [
        "- Superseded: rest-v1 → rest-v2",
        "- **Superseded:** `rest-v1` -> `rest-v2` (unlike the plan, rest-v2 → rest-v3)",
        "- Superseded:\n  - rest-v1 → rest-v2",
    ],
)
def test_a_logged_supersession_archives_the_old_fact_at_once_and_links_both(repo, event):
    superseding(repo, event)
    settled_review(repo)
    old = archived(repo)["rest-v1"]
    assert (old["tier"], old["superseded-by"], old["uses"]) == ("superseded", "rest-v2", "1")
    assert list(live(repo)) == ["rest-v2"] and live(repo)["rest-v2"]["supersedes"] == "rest-v1"
    assert "— superseded by rest-v2 — 2026-Q4.md" in repo.read(INDEX)
    write_log(repo, 3, "- Reactivated: rest-v1")
    assert not found(review(repo), "over-archived") and "rest-v1" not in live(repo)


def test_an_invalidated_fact_has_no_successor(repo):
    superseding(repo, "- Superseded: rest-v1 (invalidated)")
    review(repo)
    assert archived(repo)["rest-v1"]["tier"] == "superseded"
    assert "superseded-by" not in archived(repo)["rest-v1"]


@pytest.mark.parametrize(
    "event",
    [
        "- Superseded: (none, but see rest-v1 → rest-v2)",
        "- Superseded: rest-v1 → partly, by the new design",
        "- Superseded (partial): rest-v1 → rest-v2",
        "- Referenced: rest-v1 → rest-v2",
    ],
)
def test_other_talk_of_supersession_is_no_event(repo, event):
    superseding(repo, event)
    review(repo)
    assert not archived(repo)


@pytest.mark.parametrize("nothing", ["none", "-", "(none)", "n/a", "~"])
def test_a_placeholder_in_superseded_by_supersedes_nothing(repo, nothing):
    build(repo, [fact("in-force", superseded_by=nothing, supersedes=nothing)], logs=2)
    assert not found(review(repo), "dangling") and not archived(repo)


def test_logs_that_supersede_both_ways_leave_it_to_a_reader(repo):
    superseding(repo, "- Superseded: rest-v1 → rest-v2")
    write_log(repo, 3, "- Superseded: rest-v2 → rest-v1")
    proposals = waiting(settled_review(repo), "retire")
    assert sorted(proposals) == sorted(live(repo)) == ["rest-v1", "rest-v2"]
    repo.hygiene("approve", proposals["rest-v2"]["id"], "--by", "ana")
    review(repo)
    assert list(live(repo)) == ["rest-v1"]


def test_a_supersession_that_a_person_took_back_is_not_redone_unasked(repo):
    superseding(repo, "- Superseded: rest-v1 → rest-v2")
    review(repo)
    repo.hygiene("undo")
    assert "brought it back" in waiting(review(repo), "retire")["rest-v1"]["reason"]
    assert live(repo)["rest-v1"]["tier"] == "active"


@pytest.mark.parametrize("place", ["core", "invariant"])
def test_only_a_person_retires_what_never_decays(repo, place):
    old = [fact("rest-v1", tier="core" if place == "core" else "active")]
    where = ([*old, fact("rest-v2")], ()) if place == "core" else ([fact("rest-v2")], old)
    superseding(repo, "- Superseded: rest-v1 → rest-v2", *where)
    proposal = waiting(review(repo), "retire")["rest-v1"]
    assert proposal["gate"] == "human" and "superseded-by" not in live(repo)["rest-v1"]
    repo.hygiene("approve", proposal["id"], "--by", "ana")
    assert archived(repo)["rest-v1"]["superseded-by"] == "rest-v2"


def test_closed_threads_are_swept_inline_and_as_files(repo):
    threads = [thread("done-inline", closed=True), thread("done-lately", closed=True)]
    build(repo, threads=threads, named={0: "done-inline done-file open-file", 10: "done-lately"})
    whole = f"# Ship it\n\n{thread('done-file', closed=True, tier='archive-candidate')}\nA note below.\n"
    repo.write("memory/open-threads/thread-done-file.md", whole)
    repo.write("memory/open-threads/thread-never-named.md", thread("never-named", closed=True))
    repo.write("memory/open-threads/thread-open-file.md", f"- [ ] Open.\n\nMore.\n\n{footer('open-file')}\n")
    repo.write("memory/open-threads/thread-no-box.md", f"# Undecided\n\nProse.\n{footer('no-box')}\n")
    write_log(repo, 1, "- no-box")
    before = memory_files(repo)
    result = settled_review(repo)
    assert sorted(archived(repo)) == ["done-file", "done-inline", "never-named"]
    assert sorted(live(repo)) == ["done-lately", "no-box", "open-file"]
    assert whole in repo.read(BOOK) and "memory/open-threads/thread-done-file.md" not in repo.files()
    assert "tick box" in waiting(result, "fade")["no-box"]["reason"]
    repo.hygiene("undo")
    assert memory_files(repo) == before


@pytest.mark.parametrize("thread_files", [False, True])
def test_what_a_log_names_comes_back_from_the_archive(repo, thread_files):
    past = [fact("wanted-fact", tier="archived"), fact("long-gone"), thread("wanted-thread", closed=True)]
    build(
        repo,
        [fact("is-live")],
        archived=past,
        named={3: "long-gone", 4: "wanted-thread", 24: "wanted-fact is-live"},
    )
    if thread_files:
        repo.write("memory/open-threads/README.md", "One file a thread.\n")
    assert flagged(repo.json("check", code=1), "over-archived") == ["wanted-fact", "wanted-thread"]
    assert "Reactivated:     2" in repo.hygiene("run", "--apply").out
    back = fact("wanted-fact", last_used="2026-03-25", uses=2)
    assert f"{back}\n## Open Threads" in repo.read(CONTINUITY)
    home = "memory/open-threads/thread-wanted-thread.md" if thread_files else CONTINUITY
    assert "- [x] The work on wanted-thread." in repo.read(home)
    assert list(archived(repo)) == ["long-gone"] and "wanted" not in repo.read(INDEX)
    repo.hygiene("check")


def test_a_faded_fact_returns_to_the_section_that_it_left(repo):
    build(repo, named={0: "tabs-rule"})
    repo.append(CONTINUITY, f"\n## Conventions\n\n{fact('tabs-rule')}\n---\n\n## Last\n")
    review(repo)
    write_log(repo, 25, "- Reactivated: tabs-rule")
    review(repo, now=later(days=1))
    back = fact("tabs-rule", last_used="2026-03-26", uses=2)
    assert repo.read(CONTINUITY).endswith(f"## Conventions\n\n{back}\n---\n\n## Last\n")
    assert not archived(repo) and "tabs-rule" not in repo.read(INDEX)


def test_two_archived_copies_are_reported_and_neither_comes_back(repo):
    build(repo, archived=[fact("twice-over"), fact("twice-over", "Other words.")], logs=3)
    assert "2 copies" in found(settled_review(repo), "over-archived")[0]["message"]
    assert not live(repo)


def test_a_restored_fact_does_not_fade_again_unasked(repo):
    build(repo, [fact("first-one", "Refunds take a week."), fact("second-one")])
    review(repo)
    repo.hygiene("restore", "take a week")
    assert list(live(repo)) == ["first-one"] and list(archived(repo)) == ["second-one"]
    assert "first-one" not in repo.read(INDEX)
    assert waiting(review(repo), "fade")["first-one"]["gate"] == "review"


def test_undo_works_in_a_fresh_clone_and_keeps_what_was_written_since(repo, tmp_path):
    build(
        repo,
        [fact("fades-away"), fact("stays-on")],
        archived=[fact("comes-back")],
        named={24: "stays-on comes-back"},
    )
    before = memory_files(repo)
    repo.commit()
    review(repo, "--commit")
    clone = Repo.clone(repo.root, tmp_path / "clone", "--single-branch")
    clone.append(CONTINUITY, "Bo.\n")
    clone.hygiene("undo")
    assert memory_files(clone) == before | {CONTINUITY: before[CONTINUITY] + b"Bo.\n"}


def test_a_secret_is_never_moved_or_shown_and_a_log_is_never_edited(repo):
    build(repo, [fact("deploy-key", f"The key is {TOKEN}.")])
    write_log(repo, 3, prose=f"Used {TOKEN}.")
    log = repo.read(log_path(3))
    done = repo.hygiene("run", "--apply", "--json")
    assert sorted(f["file"] for f in found(done.json, "secret")) == [CONTINUITY, log_path(3)]
    assert TOKEN not in done.out and not archived(repo)
    repo.hygiene("approve", waiting(done.json, "redact")["deploy-key"]["id"], "--by", "ana")
    review(repo)
    assert list(archived(repo)) == ["deploy-key"] and TOKEN not in repo.read(BOOK)
    assert repo.read(log_path(3)) == log


def test_a_sensitive_fact_fades_only_at_a_persons_word(repo):
    build(repo, [fact("tls-only", "[security] TLS everywhere.")])
    assert waiting(review(repo), "fade")["tls-only"]["gate"] == "human"


def test_a_ledger_behind_a_link_is_reviewed_where_it_lies(repo):
    build(repo, [fact("fades-away")], archived=[fact("long-gone")])
    (repo.root / "memory").rename(repo.root / "notes")
    (repo.root / "memory").symlink_to("notes")
    review(repo)
    assert sorted(archived(repo)) == ["fades-away", "long-gone"]
    write_log(repo, 25, "- fades-away")
    review(repo)
    assert list(live(repo)) == ["fades-away"]


def test_restore_brings_back_what_another_tool_archived(repo):
    build(repo, archived=[fact("old-rule", "Invoices are kept."), fact("other-rule", "Logs are kept.")])
    assert "old-rule, other-rule" in repo.hygiene("restore", "are kept", code=2).err
    assert "old-rule" in repo.hygiene("restore", "old-rule").out
    assert list(live(repo)) == ["old-rule"] and "old-rule" not in repo.read(INDEX)
    assert waiting(review(repo), "fade")["old-rule"]["gate"] == "review"
    repo.hygiene("report")


def test_a_fact_that_a_log_supersedes_is_in_no_conflict_with_its_successor(repo):
    facts = [
        fact("mail-old", "Mail goes out through Postmark."),
        fact("mail-new", "Mail goes out through SES."),
    ]
    build(repo, facts, logs=2)
    assert "conflict" in [finding["code"] for finding in repo.check()["findings"]]
    write_log(repo, 2, "- Superseded: mail-old → mail-new")
    result = repo.check()
    assert "conflict" not in [finding["code"] for finding in result["findings"]]
    assert [p["gate"] for p in result["proposals"] if p["op"] == "retire"] == ["auto"]
