"""Bad input, and ordinary files however they were saved."""

import codecs

import pytest

from tests.helpers.ledgers import (
    BOOK,
    CONTINUITY,
    POLICY,
    archived,
    archived_footers,
    build,
    fact,
    flagged,
    footer,
    found,
    live,
    live_footers,
    log_name,
    log_path,
    memory_files,
    review,
    settled_review,
    thread,
    waiting,
    write_log,
)
from tests.helpers.support import Repo


def line_of(repo, text):
    return repo.read(CONTINUITY).partition(text)[0].count("\n") + 1


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (footer("is-bad", uses="many"), "`uses`"),
        (footer("is-bad", created="03/01/2026"), "`created`"),
        (footer("is-bad", last_used="2026-02-30"), "`last_used`"),
        (footer("is-bad", tier="cor"), "`tier`"),
        (footer("is-bad", tier="core | tier: active"), "twice"),
        (footer("is-bad", tier=""), "lacks tier"),
        (footer("", origin="is-bad"), "lacks id"),
        (footer("is-bad really"), "its id"),
        (footer("is-bad").removesuffix(" -->"), "same line"),
        (footer("is-bad").replace(" | uses", "\n  | uses"), "same line"),
    ],
)
def test_a_malformed_footer_is_reported_with_its_line_and_its_fact_stays(repo, bad, cause):
    text = f"- Its footer is wrong.\n  {bad}\n"
    build(repo, [text, fact("is-good")], named={0: "is-bad is-good"})
    (finding,) = found(repo.json("check", code=1), "bad-footer")
    assert finding["line"] == line_of(repo, bad) and cause in finding["message"]
    settled_review(repo)
    assert text in repo.read(CONTINUITY) and list(archived(repo)) == ["is-good"]


def test_a_repeated_id_is_reported_and_neither_fact_is_touched(repo):
    twins = [fact("same-id", "The first."), fact("same-id", "The second.")]
    build(repo, twins)
    line = line_of(repo, "The second")
    assert [finding["line"] for finding in found(review(repo), "duplicate-id")] == [line]
    assert all(twin in repo.read(CONTINUITY) for twin in twins)


def test_a_fact_in_both_places_is_reported_and_not_archived_again(repo):
    build(repo, [fact("in-both")], archived=[fact("in-both")])
    assert flagged(repo.json("check", code=1), "both") == ["in-both"]
    assert "fail (in-both: both)" in repo.hygiene("run", "--apply").out
    assert len(archived_footers(repo)) == len(live_footers(repo)) == 1


def test_a_link_to_an_unknown_id_dangles(repo):
    build(repo, [fact("new-one", supersedes="old-one, no-such-id")], logs=2, archived=[fact("old-one")])
    assert "no-such-id" in "".join(finding["message"] for finding in found(repo.check(), "dangling"))
    assert flagged(repo.check(), "dangling") == ["new-one"]


def test_a_conflict_marker_stops_the_review_unless_a_log_only_quotes_it(repo):
    markers = "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> topic\n"
    build(repo, [fact("fades-away")])
    write_log(repo, 3, prose=markers)
    assert not found(repo.check(), "conflict-marker")
    repo.append(CONTINUITY, markers)
    before = memory_files(repo)
    assert f"{CONTINUITY}:{line_of(repo, '<<<<<<<')}:" in repo.hygiene("run", "--apply", code=3).err
    assert memory_files(repo) == before


@pytest.mark.parametrize("name", ["notes", "2026-13-01-090000", "2026-04-01-0900", "2026_04_01"])
def test_an_oddly_named_log_ages_nothing_and_protects_what_it_names(repo, name):
    build(repo, [fact("on-the-edge"), fact("named-there")], named={4: "on-the-edge"})
    repo.write(f"memory/sessions/{name}.md", "## Memory References\n- named-there\n")
    result = review(repo)
    assert [(f["file"], f["line"]) for f in found(result, "odd-log-name")] == [
        (f"memory/sessions/{name}.md", 1)
    ]
    assert not archived(repo) and list(waiting(result, "fade")) == ["named-there"]


def test_a_log_named_by_its_date_alone_counts_and_is_reported(repo):
    build(repo, [fact("a-fact")])
    repo.write("memory/sessions/2026-04-01.md", "## Memory References\n- a-fact\n")
    assert found(settled_review(repo), "date-only-session")
    assert live(repo)["a-fact"]["last_used"] == "2026-04-01"


@pytest.mark.parametrize(
    "heading", ["### Memory References", "**Memory references:**", "##Memory References"]
)
def test_a_use_under_a_mistyped_heading_holds_the_fact(repo, heading):
    build(repo, [fact("a-fact")])
    repo.write(log_path(20), f"# Session\n\n{heading}\n- Referenced: a-fact\n")
    assert log_name(20) in waiting(review(repo), "fade")["a-fact"]["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "A paragraph, and no bullet.\n{}\n",
        "- A bullet.\n\nIts second paragraph, not indented.\n\n{}\n",
    ],
)
def test_a_fact_of_unclear_extent_is_held_and_moves_whole(repo, text):
    text = text.format(footer("a-fact", tier="archive-candidate"))
    proposal = waiting(review(build(repo, [text])), "fade")["a-fact"]
    repo.hygiene("approve", proposal["id"], "--by", "ana")
    assert text in repo.read(BOOK)


@pytest.mark.parametrize(
    "text",
    [
        "- On one line. {}\n",
        "- The footer is not indented.\n{}\n",
        "- The footer stands apart.\n\n{}\n",
        "1. Numbered.\n   {}\n",
        "* With parts:\n  - one\n\n  ```\n  <!-- id: sample | uses: N -->\n  ## no heading\n  ```\n  {}\n",
        "- 缓存必须在部署前清空 🙂\n\t{}\n",
    ],
)
def test_a_fact_leaves_and_returns_word_for_word(repo, text):
    build(repo, [text.format(footer("a-fact")), "## Right below\n"], named={0: "a-fact"})
    review(repo)
    assert text.format(footer("a-fact", tier="archive-candidate")) in repo.read(BOOK)
    write_log(repo, 25, "- a-fact")
    settled_review(repo)
    assert text.format(footer("a-fact", last_used="2026-03-26", uses=2)) in repo.read(CONTINUITY)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "ansi": lambda text: text.encode("cp1252"),
    "open-end": lambda text: text.rstrip("\n").encode(),
    "trailing-spaces": lambda text: text.replace("\n", "  \n").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_review_is_the_same_however_the_files_were_saved(repo, tmp_path, form):
    facts = [fact("fades-away", "Café prices."), fact("stays-on")]
    named = {40: "stays-on comes-back"}
    build(
        repo, facts, [thread("is-open")], [fact("a-law")], logs=42, archived=[fact("comes-back")], named=named
    )
    repo.write(POLICY, "- archive_window: 30  # sessions | not days\n")
    write_log(repo, 41, prose="Café.")
    other = Repo.create(tmp_path / "other")
    for path in memory_files(repo):
        other.write(path, SAVED_AS[form](repo.read(path)))
    before = memory_files(other)
    plain, saved = (review(each, "--session-log", log_path(41)) for each in (repo, other))
    for key, field in (("findings", "code"), ("proposals", "op")):
        assert [(i[field], i["line"]) for i in saved[key]] == [(i[field], i["line"]) for i in plain[key]]
    if form != "trailing-spaces":
        assert other.files()[CONTINUITY] == SAVED_AS[form](repo.read(CONTINUITY))
    other.hygiene("undo")
    assert memory_files(other) == before


@pytest.mark.parametrize(
    "line",
    [
        "- archive_window:   30    # not referenced: archived | see above",
        "* **Archive window**: 30 sessions",
        "| `archive_window` | 30 |",
    ],
)
def test_the_policys_window_is_read_however_it_is_written(repo, line):
    build(repo, [fact("a-fact")]).write(POLICY, f"# Policy\n\n{line}\n- some_new_knob: 4\n")
    assert not found(repo.check(), "overdue")


@pytest.mark.parametrize("line", ["- archive_window: soon", "- archive_window: -5", "- archive_windw: 50"])
def test_a_setting_that_cannot_be_read_is_an_error_with_its_line(repo, line):
    build(repo, [fact("a-fact")]).write(POLICY, f"# Policy\n{line}\n")
    error = repo.hygiene("run", "--apply", code=2).err
    assert f"{POLICY}:2" in error and "archive_window" in error


@pytest.mark.parametrize(("text", "logs"), [("", 0), ("", 41), (fact("a-law", tier="core").rstrip(), 41)])
def test_a_ledger_with_no_sections_or_no_logs_is_reviewed(repo, text, logs):
    build(repo, logs=logs).write(CONTINUITY, text)
    before = memory_files(repo)
    settled_review(repo)
    assert (
        repo.read(CONTINUITY).count("## Project State")
        == repo.read(CONTINUITY).count("last_review")
        == bool(logs)
    )
    if logs:
        repo.hygiene("undo")
    assert memory_files(repo) == before


def test_an_ignored_ledger_is_reviewed_and_reaches_no_tracked_file(repo):
    build(
        repo,
        [fact("fades-away", "Quokka pricing.")],
        [thread("is-open")],
        logs=42,
        archived=[fact("comes-back")],
        named={41: "comes-back"},
    )
    repo.write(".gitignore", "memory/\n")
    repo.commit()
    before = memory_files(repo)
    settled_review(repo, "--session-log", log_path(41))
    assert "(fades-away)" in repo.read(log_path(41))
    assert list(archived(repo)) == ["fades-away"] and "comes-back" in live(repo)
    repo.commit()
    published = repo.git("log", "--all", "-p")
    assert not [word for word in ("Quokka", "fades-away", "is-open", "comes-back") if word in published]
    repo.hygiene("undo")
    assert memory_files(repo) == before


def test_an_ignored_archive_gives_nothing_back_to_a_tracked_file_and_the_review_goes_on(repo):
    build(repo, [fact("fades-away")], archived=[fact("is-private")], named={24: "is-private"})
    repo.write(".gitignore", "memory/archive/\n")
    assert flagged(settled_review(repo), "over-archived") == ["is-private"]
    assert sorted(archived(repo)) == ["fades-away", "is-private"]
