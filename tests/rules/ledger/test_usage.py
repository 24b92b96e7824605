"""Uses, tiers, origins, stamps and triggers."""

import pytest

from tests.helpers.ledgers import (
    CONTINUITY,
    INDEX,
    POLICY,
    archived,
    build,
    fact,
    flagged,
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
    write_log,
)
from tests.helpers.support import codes, later, ops


def test_each_gap_gives_its_tier(repo):
    gaps = {"gap-8": 8, "gap-9": 9, "gap-20": 20, "gap-21": 21}
    build(repo, [fact(name) for name in gaps], named={24 - gap: name for name, gap in gaps.items()})
    result = settled_review(repo)
    assert {name: (f["tier"], f["uses"], f["last_used"]) for name, f in live(repo).items()} == {
        "gap-8": ("active", "2", "2026-03-17"),
        "gap-9": ("archive-candidate", "2", "2026-03-16"),
        "gap-20": ("archive-candidate", "2", "2026-03-05"),
    }
    assert flagged(result, "overdue") == list(archived(repo)) == ["gap-21"]
    assert flagged(result, "stale-metadata") == ["gap-20", "gap-21", "gap-9"]
    assert "- gap-21 — What gap-21 stands for. — faded — 2026-Q4.md\n" in repo.read(INDEX)


def test_a_new_fact_is_working_until_it_is_named_again_or_grows_older(repo):
    facts = [fact("new-once", created="2026-03-22"), fact("new-twice", created="2026-03-22")]
    facts += [fact("older-once", created="2026-03-21", tier="working")]
    build(repo, facts, named={0: "", 20: "older-once", 21: "new-once new-twice", 22: "new-twice"})
    review(repo)
    assert [fields["tier"] for fields in live(repo).values()] == ["working", "active", "active"]


def test_one_busy_day_does_not_fade_what_was_written_that_morning(repo):
    build(repo, [fact("this-morning")], logs=1)
    for minute in range(25):
        repo.write(f"memory/sessions/2026-03-01-12{minute:02}00.md", "# Session\n")
    review(repo)
    assert live(repo)["this-morning"]["tier"] == "working"


def test_what_never_decays_stays(repo):
    untouched = [
        fact("is-core", tier="core", uses=7),
        fact("never-named", uses=9),
        "- A bullet with no footer.\n",
    ]
    threads = [thread("still-open", tier="working"), fact("under-way", "[~] Half done.")]
    named = {0: "is-core pinned-one still-open under-way an-invariant", 1: "still-open"}
    build(
        repo, [*untouched, fact("pinned-one", "[pin] Stays.")], threads, [fact("an-invariant")], named=named
    )
    settled_review(repo)
    assert not archived(repo)
    assert all(text in repo.read(CONTINUITY) for text in untouched)
    assert (live(repo)["still-open"]["tier"], live(repo)["still-open"]["uses"]) == ("working", "2")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("## Memory References\n- referenced: other, `use-redis` (why)", True),
        ("## Memory references\r\n* **Relied on:** [[Use-Redis]].\r\n", True),
        ("## Memory References\n- Referenced: other,\n  use-\n  redis", True),
        ("## Memory References\n- Referenced: use-redis-cluster, re-use-redis", False),
        ("We spoke of use-redis.\n\n## Memory References\n(none)", False),
        ("## Memory References\n(none)\n## Memory Review\n- Archived: use-redis", False),
    ],
)
def test_only_a_whole_id_under_memory_references_is_a_use(repo, text, counts):
    build(repo, [fact("use-redis")], logs=3)
    repo.write(log_path(2), text)
    repo.write("memory/sessions/INDEX.md", "## Memory References\n- use-redis\n")
    review(repo)
    assert live(repo)["use-redis"]["uses"] == ("2" if counts else "1")


@pytest.mark.parametrize("name", ["ADR-7", "db_pool", "api.v2", "größe-limit", "缓存-规则"])
def test_an_id_that_is_not_kebab_case_is_counted_too(repo, name):
    build(repo, threads=[thread(name, closed=True)], named={24: f"`{name}`."})
    review(repo)
    assert live(repo)[name]["uses"] == "2"


def test_a_refresh_changes_the_values_and_nothing_else(repo):
    odd = "<!--tier:  working|id: odd-one |team: pay | uses:1 | last_used: 2026-03-01|created: 2026-03-01 -->"
    build(repo, [f"* Text with uses: 1 | tier: working in it.  \n\t{odd} \n"], named={20: "odd-one"})
    before = repo.read(CONTINUITY)
    review(repo)
    new = odd.replace("working", "active").replace("uses:1", "uses:2").replace("03-01|", "03-21|")
    stamp = f"**last_review:** 2026-12-25 | through {log_name(24)}"
    assert repo.read(CONTINUITY) == before.replace(odd, new).replace("**last_review:** (none yet)", stamp)


def test_a_missing_origin_is_the_log_that_created_the_fact(repo):
    build(repo, [fact("made-here"), fact("only-cited"), fact("has-one", origin="elsewhere")], logs=4)
    write_log(repo, 2, "- Created: made-here (beside only-cited), has-one")
    write_log(repo, 3, "- Created: made-here")
    review(repo)
    assert [fields.get("origin") for fields in live(repo).values()] == [log_name(2), None, "elsewhere"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- **last_review:** (none yet)", "- **last_review:** {day} | through {log}"),
        ("- last_review: 2026-03-02 | {old}.md", "- last_review: {day} | {log}.md"),
        ("* **last_review**: 2026-03-02", "* **last_review**: {day} | through {log}"),
        (
            "- **last_review:** 2026-03-02 | through {old} — by Ana",
            "- **last_review:** {day} | through {log} (earlier, 2026-03-02: by Ana)",
        ),
        ("- **status:** fine", "- **status:** fine\n- **last_review:** {day} | through {log}"),
    ],
)
def test_the_stamp_keeps_its_style_and_its_remark(repo, old, new):
    values = {"day": "2026-12-25", "log": log_name(11), "old": log_name(1)}
    build(
        repo,
        [fact("a-fact", "Mind\n  `last_review`: it is a stamp.")],
        logs=12,
        stamps=old.format(**values) + "\n",
    )
    assert found(settled_review(repo), "review-overdue")
    assert f"shop\n{new.format(**values)}\n\n" in repo.read(CONTINUITY)
    assert not found(repo.check(), "review-overdue")


def test_the_triggers_fire_at_their_limits(repo):
    stamps = f"- **last_review:** 2026-03-01 | through {log_name(0)}\n"
    facts = [fact("one-fact"), fact("a-core", tier="core")]
    build(repo, facts, [thread("open-one"), thread("closed-one", closed=True)], logs=10, stamps=stamps)
    lines = repo.read(CONTINUITY).count("\n")
    policy = "- continuity_max_facts: {}\n- continuity_max_lines: {}\n- closed_narrative_max_lines: {}\n"
    repo.write(POLICY, policy.format(2, lines, 2))
    assert set(codes(repo.check())) == {"stale-metadata"}
    score = repo.check()["score"]["before"]
    repo.write(POLICY, policy.format(1, lines - 1, 1))
    write_log(repo, 10)
    result = repo.check()
    assert [len(found(result, c)) for c in ("review-overdue", "continuity-bloat", "closed-thread-bloat")] == [
        1,
        2,
        1,
    ]
    assert {row["name"]: row["before"] - row["limit"] for row in result["budget"]} == dict.fromkeys(
        ("continuity_max_facts", "continuity_max_lines", "closed_narrative_max_lines"), 1
    )
    assert result["score"]["before"] < score


def test_check_and_a_report_only_run_leave_the_ledger_and_its_stamp(repo):
    before = memory_files(build(repo, [fact("gone-stale")]))
    assert ops(repo.check(), "open") == ["fade", "retier"]
    assert "Report only" in repo.hygiene("run", "--report-only").out
    repo.hygiene("run", "--light", "--apply")
    assert memory_files(repo) == before


def test_fifty_two_idle_weeks_fade_nothing_more_than_the_first(repo):
    facts = [fact("fades-first"), fact("on-the-edge"), fact("is-held", "Keep `pay/rates.py` pure.")]
    build(repo, facts, [thread("is-stalled")], [fact("an-invariant")], logs=45, named={24: "on-the-edge"})
    repo.write("pay/rates.py", "")
    repo.commit(when=moment(44, 1))
    review(repo)
    first = memory_files(repo)
    assert list(archived(repo)) == ["fades-first"]
    for week in range(1, 53):
        assert not ops(review(repo, now=later(weeks=week)), "applied")
    assert memory_files(repo) == first


def test_auto_core_is_proposed_only_where_enabled_and_waits_for_a_person(repo):
    build(repo, [fact("much-used"), fact("less-used")], logs=4, named={1: "much-used", 2: "much-used"})
    for number in (1, 2):
        repo.append(log_path(number), "\n## Memory Review\n- Archived: 0\n")
    repo.write(POLICY, "- enabled: false\n- core_min_uses: 3\n- core_min_reviews: 2\n")
    assert not waiting(repo.check(), "make-core")
    repo.edit(POLICY, "false", "true")
    ((name, proposal),) = waiting(review(repo), "make-core").items()
    assert (name, proposal["gate"], live(repo)[name]["tier"]) == ("much-used", "human", "active")
    repo.hygiene("approve", proposal["id"], "--by", "ana")
    assert live(repo)[name]["tier"] == "core"


def test_the_ledgers_own_trigger_starts_one_pass_for_each_new_log(repo):
    build(repo, [fact("one-fact"), fact("another-fact")], logs=3).write(POLICY, "- continuity_max_facts: 1\n")
    review(repo)
    assert review(repo, "--due", now=later(minutes=1))["mode"] == "none"
    write_log(repo, 3)
    assert [review(repo, "--due", now=later(minutes=n))["mode"] for n in (2, 3)] == ["full", "none"]
