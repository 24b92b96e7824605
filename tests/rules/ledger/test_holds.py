"""The declaration-gap check, on real commits, and the ways to answer it."""

import pytest

from tests.helpers.ledgers import (
    CONTINUITY,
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
    words,
    write_log,
)
from tests.helpers.support import NOW, Repo, later

RULE = "**Rates round half even.** See `pay/rates.py`."


def history(repo, facts, work, *, threads=(), logs=12):
    """One commit a log, with a window of logs 7 to 11. `work` gives the paths that a log's commit touches."""
    build(repo, facts, threads, logs=1)
    repo.write(POLICY, "- active_window: 2\n- archive_window: 5\n")
    for number in range(logs):
        if number:
            write_log(repo, number)
        for path in work.get(number, ()):
            repo.write(path, str(number))
        repo.commit(f"Work of session {number}", moment(number, 1))
    return repo


@pytest.fixture
def held(repo):
    facts = [fact("rates-rule", RULE), fact("hub-rule", "Keep `CHANGES.md` short.")]
    work = {number: ["CHANGES.md"] for number in range(12)} | {9: ["pay/rates.py"]}
    return history(repo, facts, work)


def fades(repo):
    return [proposal["id"] for proposal in waiting(repo.check(), "fade").values()]


def test_work_on_its_path_holds_a_fact_and_a_hub_does_not(held):
    proposal = waiting(settled_review(held), "fade")["rates-rule"]
    assert list(archived(held)) == ["hub-rule"]
    assert proposal["gate"] == "review" and live(held)["rates-rule"]["tier"] == "archive-candidate"
    shown = words(held.hygiene("proposals", proposal["id"]).out)
    assert held.git("rev-parse", "HEAD~2")[:7] in shown and f"pay/rates.py (log {log_name(9)})" in shown
    held.hygiene("approve", proposal["id"], "--by", "ana")
    assert "rates-rule" in archived(held)


def test_to_reject_a_fade_reaffirms_the_fact_in_one_new_log(held):
    proposal = waiting(review(held), "fade")["rates-rule"]
    before = memory_files(held)
    held.hygiene("reject", proposal["id"], "--by", "ana", "--reason", "unlike hub-rule")
    (new,) = memory_files(held).keys() - before.keys()
    assert new == f"memory/sessions/{NOW:%Y-%m-%d-%H%M%S}.md"
    assert "rates-rule" in held.read(new).partition("## Memory References")[2]
    fields = live(held)["rates-rule"]
    assert (fields["tier"], fields["uses"], fields["last_used"]) == ("active", "2", "2026-12-25")
    result = held.check()
    assert not waiting(result, "fade") and not found(result, "over-archived")
    held.hygiene("undo")
    assert memory_files(held) == before
    assert waiting(held.check(), "fade")["rates-rule"]["gate"] == "review"


def test_a_reaffirmed_fact_fades_again_in_its_time(held):
    held.hygiene("reject", waiting(review(held), "fade")["rates-rule"]["id"], "--by", "ana")
    for number in range(310, 316):
        write_log(held, number)
    review(held, now=later(days=30))
    assert "rates-rule" in archived(held)


def test_rejections_share_one_log_or_go_to_the_callers_own(held, tmp_path):
    other = held.copy_to(tmp_path / "other")
    held.hygiene("reject", *fades(held), "--by", "ana")
    assert len(list(held.root.glob("memory/sessions/*"))) == 13
    other.append(log_path(11), "\n## Next\n\nMore.\n")
    other.hygiene("reject", *fades(other), "--by", "ana", "--session-log", log_path(11))
    assert len(list(other.root.glob("memory/sessions/*"))) == 12
    assert other.read(log_path(11)).endswith("(re-affirmed)\n\n## Next\n\nMore.\n")
    for repo in (held, other):
        assert [fields["tier"] for fields in live(repo).values()] == ["active", "active"]


def test_reject_pin_makes_the_facts_core_and_writes_no_log(held):
    held.hygiene("reject", *fades(held), "--pin", "--by", "ana")
    assert len(list(held.root.glob("memory/sessions/*"))) == 12
    review(held)
    assert [fields["tier"] for fields in live(held).values()] == ["core", "core"]


@pytest.mark.parametrize(
    ("text", "path", "is_held"),
    [
        ("Each `skills/<name>/SKILL.md` has a title.", "skills/pay/SKILL.md", True),
        ("Nothing in `pay/` may block.", "pay/deep/io.py", True),
        ("See `./pay/rates.py:40`.", "pay/rates.py", True),
        ("See pay/rates.py.", "pay/rates.py", True),
        ("See `pay\\rates.py`.", "pay/rates.py", True),
        ("Routes live in `app/[id]/*.ts`.", "app/[id]/page.ts", True),
        ("Targets go in the `Makefile`.", "Makefile", True),
        ("Read `docs/Our Rules.md`.", "docs/Our Rules.md", True),
        ("Fixed-point sums are in `pay/rates.py`.", "pay/rates.py", True),
        ("Completed orders are frozen by `pay/rates.py`.", "pay/rates.py", True),
        ("**Shipped v2.1: new rounding.** In `pay/rates.py`.", "pay/rates.py", False),
        ("See `pay/rates.py`.", "pay/rates.pyi", False),
    ],
)
def test_the_ways_to_name_a_path(repo, text, path, is_held):
    history(repo, [fact("a-rule", text)], {7: [path]}, logs=8)
    assert waiting(repo.check(), "fade")["a-rule"]["gate"] == ("review" if is_held else "auto")


@pytest.mark.parametrize(("sessions", "gate"), [([6], "auto"), ([7], "review"), ([*range(6), 9], "review")])
def test_only_the_windows_commits_count_and_one_commit_makes_no_hub(repo, sessions, gate):
    history(repo, [fact("rates-rule", RULE)], {number: ["pay/rates.py"] for number in sessions})
    assert waiting(repo.check(), "fade")["rates-rule"]["gate"] == gate


def test_a_path_that_is_busy_only_lately_is_no_hub(repo):
    for _ in range(30):
        repo.commit("Early work", moment(-1))
    history(repo, [fact("rates-rule", RULE)], {8: ["pay/rates.py"], 9: ["pay/rates.py"]})
    assert waiting(repo.check(), "fade")["rates-rule"]["gate"] == "review"


@pytest.mark.parametrize(("enriched", "gate"), [(6, "auto"), (8, "review")])
def test_a_commit_belongs_to_the_log_that_the_next_commit_carries(repo, enriched, gate):
    history(repo, [fact("rates-rule", RULE)], {})
    repo.write("pay/rates.py", "")
    repo.commit("Code alone", moment(11, 2))
    repo.append(log_path(enriched), "\n## Later\n")
    repo.commit("Enrich a log", moment(11, 3))
    proposal = waiting(repo.check(), "fade")["rates-rule"]
    assert proposal["gate"] == gate
    assert (log_name(enriched) in proposal["reason"]) == (gate == "review")


def test_a_project_in_a_subfolder_is_checked_against_its_own_paths(repo):
    inner = history(
        Repo.create(repo.root / "shop", git=False), [fact("rates-rule", RULE)], {9: ["pay/rates.py"]}
    )
    assert "touched pay/rates.py" in waiting(inner.check(), "fade")["rates-rule"]["reason"]


@pytest.mark.parametrize("lack", ["shallow", "no git history"])
def test_without_history_a_fact_that_names_a_path_is_held(repo, tmp_path, lack):
    facts = [fact("rates-rule", RULE), fact("no-path")]
    if lack == "shallow":
        repo = Repo.clone(history(repo, facts, {}).root.as_uri(), tmp_path / "clone", "--depth=1")
    else:
        repo = build(Repo.create(tmp_path / "plain", git=False), facts)
    before = memory_files(repo)
    assert lack in waiting(review(repo), "fade")["rates-rule"]["reason"]
    assert list(archived(repo)) == ["no-path"]
    repo.hygiene("undo")
    assert memory_files(repo) == before


@pytest.mark.parametrize(
    ("prose", "numbers", "gate"),
    [
        ("Raised retry_budget to five.", [20], "review"),
        ("修改了retry_budget的值", [20], "review"),
        ("Checked that the webhooks still back off and are retried.", [20], "review"),
        ("Raised retry_budget to five.", [4], "auto"),
        ("Raised retry_budget to five.", range(10, 25), "auto"),
        ("Raised max_retry_budget_ms.", [20], "auto"),
        ("Looked at retry-rule.", [20], "auto"),
        ("## Memory Review\n- retry_budget is fading", [20], "auto"),
    ],
)
def test_a_distinctive_term_in_a_window_logs_prose_holds_a_fact(repo, prose, numbers, gate):
    build(repo, [fact("retry-rule", "**Webhooks are retried.** Up to `retry_budget` times.")])
    for number in numbers:
        write_log(repo, number, prose=prose)
    assert waiting(repo.check(), "fade")["retry-rule"]["gate"] == gate


def test_a_standing_rule_is_held(repo):
    covering = "- Use tabs.\n- Wrap at 80.\n" + fact("style-rules", "No globals.")
    build(repo, [fact("much-used"), covering], logs=33, named=dict.fromkeys(range(1, 12), "much-used"))
    proposals = waiting(review(repo), "fade")
    assert "12 uses" in proposals["much-used"]["reason"]
    assert "bullets above" in proposals["style-rules"]["reason"]


@pytest.mark.parametrize("committed", [True, False])
def test_a_thread_closed_inside_the_window_is_a_missed_declaration(repo, committed):
    history(repo, [], {}, threads=[thread("just-closed"), thread("long-closed", closed=True)])
    repo.edit(CONTINUITY, "- [ ]", "- [x]")
    if committed:
        repo.commit("Close it", moment(11, 2))
    result = review(repo)
    assert flagged(result, "undeclared-reference") == list(waiting(result, "sweep")) == ["just-closed"]
    assert list(archived(repo)) == ["long-closed"]
    repo.hygiene("reject", waiting(result, "sweep")["just-closed"]["id"], "--by", "ana")
    assert not found(repo.check(), "undeclared-reference") and not waiting(repo.check(), "sweep")


def test_an_edit_needs_a_declaration_and_a_rewrap_or_our_own_refresh_does_not(repo):
    history(repo, [fact("is-edited", "Five tries."), fact("is-rewrapped", "Ten seconds each.")], {}, logs=4)
    review(repo)
    repo.edit(CONTINUITY, "Five", "Six")
    repo.edit(CONTINUITY, "Ten seconds", "Ten\n  seconds")
    assert flagged(repo.check(), "undeclared-reference") == ["is-edited"]
    write_log(repo, 4, "- Referenced: is-edited")
    write_log(repo, 5)
    assert not found(repo.check(), "undeclared-reference")
