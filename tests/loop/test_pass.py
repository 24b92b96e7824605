"""One pass over the tiered layout: what it takes, what it leaves, and what it says."""

import pytest

import hygiene
from tests.helpers.support import (
    CORPUS,
    NOW,
    STATE,
    TOKEN,
    Repo,
    codes,
    fact,
    later,
    needs_corpus,
    ops,
    state_text,
)

OLD = "- 2026-12-01 [observed] An old note"


def section(repo, title):
    return repo.read().split(f"\n## {title}")[1].split("\n## ")[0]


def test_the_rotten_memory_comes_out_right(rotten):
    before = rotten.read()
    result = rotten.json("run", "--full", "--apply")

    assert ops(result, "applied") == ["carry", "dedupe", "expire", "expire"]
    assert ops(result, "open") == [
        *("assign", "compact", "demote", "expire", "promote", "promote", "promote"),
        *("refresh", "resolve", "revoke"),
    ]
    assert set(codes(result)) == {
        *("expired-scratch", "stale-episodic", "duplicate", "bad-date", "conflict", "no-owner"),
        *("review-due", "dead-evidence", "hypothesis-in-durable"),
    }
    gone = before[before.index("- 2026-12-19") : before.index("- 2026-12-20")]
    assert gone in rotten.archive() and "cart flake" in rotten.archive()
    assert "select *" not in rotten.read() and "cart flake" not in rotten.read()
    for stays in ("admin export", "Load test", "Ask finance", "build 5120", "voucher endpoint", "mistyped"):
        assert stays in section(rotten, "Scratch")
    episodic = section(rotten, "Episodic")
    for stays in (
        "Refund retries",
        "payment SDK",
        "integer cents",
        "PR 441",
        "PR 442",
        "订单服务",
        "库存服务",
    ):
        assert stays in episodic
    (cache,) = [line for line in episodic.split("\n") if "CI cache" in line]
    assert cache.startswith("- 2026-12-24") and all(
        w in cache for w in ("2026-12-21", "2026-12-22", "PR 440")
    )
    assert rotten.memory().endswith(before[before.index("## Durable facts\n\n- id") :])
    assert "Last hygiene: 2026-12-25  \n" in rotten.read() and "<!-- Agents: append" in rotten.read()


def test_a_second_run_changes_no_memory_file(rotten):
    rotten.hygiene("run", "--apply")
    first = rotten.read(), rotten.archive()
    assert ops(rotten.json("run", "--apply"), "applied") == []
    assert (rotten.read(), rotten.archive()) == first


def test_check_writes_nothing_and_fails_on_an_error(rotten):
    before = rotten.files()
    result = rotten.json("check", code=1)
    assert rotten.files() == before and not (rotten.root / ".hygiene").exists()
    assert ops(result, "applied") == [] and "expire" in ops(result, "open")


def test_strict_fails_on_a_warning(repo):
    repo.write(STATE, state_text(scratch=OLD))
    repo.hygiene("check")
    repo.hygiene("check", "--strict", code=1)


def test_check_since_fails_only_on_what_the_change_brought(rotten):
    rotten.hygiene("check", "--since", "HEAD")
    rotten.edit(STATE, "## Noise", "- 2026-12-24 [hypothesis] The queue never loses a job\n\n## Noise")
    result = rotten.json("check", "--since", "HEAD", code=1)
    assert [f["code"] for f in result["findings"] if f["new"]] == ["hypothesis-in-durable"]


def test_a_light_pass_handles_scratch_only_and_leaves_the_proposals_standing(rotten):
    rotten.hygiene("run", "--report-only")
    result = rotten.json("run", "--light", "--apply")
    assert ops(result, "applied") == ["carry", "expire", "expire"]
    assert rotten.memory().count("CI cache") == 3
    assert "**demote**" in rotten.read() and "**refresh**" in rotten.read()


def test_a_report_only_run_shows_what_it_would_do_and_how_applying_starts(rotten):
    before = rotten.memory()
    out = rotten.hygiene("run").out
    assert rotten.memory() == before and not rotten.archive()
    assert "expire" in out and "cart flake" in out and "hygiene init" in out and "\x1b" not in out


def test_the_terminal_does_not_list_what_the_run_mended(repo):
    repo.write(STATE, state_text(scratch=OLD))
    out = repo.hygiene("run", "--apply").out
    assert "Done" in out and "hygiene undo" in out and "Findings" not in out


@pytest.mark.parametrize(
    ("note", "expires"),
    [
        ("- 2026-12-23T08:59Z [observed] A note", True),
        ("- 2026-12-23T09:01Z [observed] A note", False),
        ("- 2026-12-23T10:30+02:00 [observed] A note", True),
        ("- 2026-12-22 A note", True),
        ("- 2026-12-23 A note", False),
        ("- 2026/12/01 A note", True),
        ("- Dec 1, 2026: A note", True),
        ("* **01.12.2026** A note", True),
        ("1. [2026-12-01] A note", True),
        ("- 2026-12-01 — [observed] A note. Evidence: PR 4", True),
        ("### 2026-12-01\n\n- A note", True),
        ("- [x] 2026-12-01 A note", True),
        ("- [ ] 2026-12-01 A note", False),
        ("- 2026-12-01 A note\n  - [x] done\n  - [ ] still to do", False),
        ("- 2026-12-01 [pin] A note", False),
        ("- 2026-12-01 [ttl: 30d] A note", False),
        ("- 2026-12-24 [ttl: 1h] A note", True),
        ("- 2026-12-01 A note #security", False),
        ("- 2026-12-01 [contested] A note", False),
        ("- 03/04/2026 A note", False),
        ("- 03/04/2026 A note\n- 24/12/2026 Another", True),
        ("- 2026-02-30 A note", False),
        ("- A note", False),
    ],
)
def test_what_expires(repo, note, expires):
    repo.write(STATE, state_text(scratch=note))
    repo.hygiene("run", "--apply")
    assert ("A note" in repo.archive(), "A note" in repo.memory()) == (expires, not expires)


def test_an_undated_note_ages_from_its_commit(repo):
    repo.write(STATE, state_text(scratch="- Committed long ago"))
    repo.commit()
    repo.append(STATE, "- Not committed yet\n")
    repo.hygiene("run", "--apply")
    assert "long ago" in repo.archive() and "Not committed" in repo.memory()
    repo.hygiene("run", "--apply", now=later(days=3))
    assert "Not committed" in repo.archive()


def test_a_shallow_clone_dates_nothing(repo, tmp_path):
    repo.write(STATE, state_text(scratch="- Undated"))
    repo.commit()
    repo.commit("More")
    clone = Repo.clone(repo.root.as_uri(), tmp_path / "shallow", "--depth=1")
    assert ops(clone.json("run", "--apply"), "applied") == []


@pytest.mark.parametrize("label", ["### {}\n", "**{}**\n", "{}:"])
def test_one_statement_under_two_headings_is_no_duplicate(repo, label):
    lists = (
        f"{label.format(name)}\n- 2026-12-24 [observed] Retry three times"
        for name in ("Service A", "Service B")
    )
    repo.write(STATE, state_text(episodic="\n\n".join(lists)))
    assert repo.json("run", "--apply")["findings"] == []


def test_a_lone_label_hides_no_conflict(repo):
    facts = "What holds:\n\n" + fact("db", "The database listens on port 5432")
    repo.write(
        STATE, state_text(durable=facts, episodic="- 2026-12-24 [decided] The database listens on port 5433")
    )
    assert "conflict" in codes(repo.check())


def test_a_procedure_may_repeat_a_step(repo):
    repo.write(STATE, state_text(scratch="1. Open the cart\n2. Click pay\n3. Click back\n4. Click pay"))
    assert ops(repo.json("run", "--apply"), "applied") == []


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        ("DB_PASS=Xk92mPq7Lz4v", True),
        ("curl -s -u admin:Xk92mPq7Lz4w localhost", True),
        ("mysql -u root -pS3cr3tW0rd9", True),
        ("postgres://app:Xk92mPq7@db/app", True),
        ("curl -u admin:$ADMIN_PASSWORD localhost", False),
        ("mysql -u root -p shop_2026", False),
        ("postgres://app:dev_password@localhost/app", False),
        ("postgres://app:devpass@localhost/app", False),
        ("http://7c1e4b09d2a84f6e93b5a0c8d17f2e64@localhost:8000/0", True),
        ("The token is base64url-encoded", False),
        ("API key: 1Password/Engineering", False),
    ],
)
def test_what_is_a_secret(repo, text, is_secret):
    repo.write(STATE, state_text(scratch=f"- 2026-12-25 [observed] {text}"))
    assert codes(repo.check()) == ["secret"] * is_secret


@pytest.mark.parametrize(
    "pair", [("The token is base64-encoded", "The token is HS256-signed"), ("Tested", "40 tests look off")]
)
def test_notes_that_can_both_be_true_do_not_conflict(repo, pair):
    repo.write(STATE, state_text(scratch="\n".join(f"- 2026-12-25 [observed] {text}" for text in pair)))
    assert codes(repo.check()) == []


def test_dated_headings_do_not_part_duplicates(repo):
    notes = "### 2026-12-23\n\n- The cache is cold\n\n### 2026-12-24\n\n- The cache is cold"
    repo.write(STATE, state_text(episodic=notes))
    assert ops(repo.json("run", "--apply"), "applied") == ["dedupe"]
    assert "- The cache is cold (also seen: 2026-12-23)" in repo.read()


def test_compact_and_evict_wait_unless_the_policy_lists_them(repo):
    fresh = "\n".join(f"- 2026-12-25 [observed] Order {n} was looked at" for n in range(5))
    repo.write(STATE, state_text(scratch=fresh, episodic=OLD))
    repo.write("memory-budget.md", "- scratch_max_lines: 3\n")
    waiting = repo.json("run", "--apply")
    assert ops(waiting, "applied") == [] and "compact" in ops(waiting, "open")

    repo.write("memory-hygiene.yaml", "auto_apply: [compact, evict]\n")
    result = repo.json("run", "--apply")
    assert ops(result, "applied") == ["compact", "evict"]
    assert all(line["after"] <= line["limit"] for line in result["budget"])
    assert repo.archive().count("was looked at") == 2 and OLD in repo.archive()
    assert "memory-archive" in section(repo, "Episodic")


def test_a_secret_is_not_moved_and_reaches_nothing_that_we_write(repo):
    repo.write(STATE, state_text(scratch=f"{OLD}\n- 2026-12-01 [observed] The token is {TOKEN}"))
    done = repo.hygiene("run", "--apply")
    assert "secret" in done.out and TOKEN not in done.out and TOKEN not in repo.hygiene("check", code=1).out
    holders = [path for path, data in repo.files().items() if TOKEN.encode() in data]
    assert holders == [STATE]
    assert repo.read().count(TOKEN) == 1 and "An old note" in repo.archive()
    assert "hygiene/backup" not in repo.git("branch")


def test_nothing_is_applied_beside_conflict_markers(repo):
    repo.write(STATE, state_text(scratch=f"<<<<<<< HEAD\n{OLD}\n=======\n- Theirs\n>>>>>>> other"))
    before = repo.read()
    assert "MEMORY-STATE.md:15" in repo.hygiene("run", "--apply", code=3).err
    assert "conflict-marker" in codes(repo.json("run", "--report-only"))
    assert repo.read() == before


def test_a_loop_that_stopped_is_overdue(repo):
    repo.write(STATE, state_text())
    repo.hygiene("run")
    assert codes(repo.check(later(days=1))) == []
    assert codes(repo.check(later(days=10))) == ["hygiene-overdue"]


def test_a_score_drop_is_never_silent(repo):
    repo.write(STATE, state_text(durable="".join(fact(f"f{n}", f"Thing {n} is in use") for n in range(3))))
    repo.commit()
    repo.hygiene("run")
    repo.write(STATE, state_text())
    result = repo.json("run", now=later(days=1), code=1)
    (drop,) = [f for f in result["findings"] if f["code"] == "score-drop"]
    assert "vanished-fact" in drop["message"] and "hygiene undo" in drop["message"]
    assert "score-drop" in repo.read("memory-run-log.md")


def test_a_note_among_the_proposals_is_kept_and_reported(rotten):
    rotten.hygiene("run")
    rotten.edit(STATE, "\n## Noise", "- 2026-12-01 A stray note\n\n## Noise")
    assert "stray-note" in codes(rotten.json("run", "--apply"))
    assert "- 2026-12-01 A stray note\n" in rotten.read()


def test_the_proposals_stay_within_fifteen_lines(repo):
    facts = "".join(fact(f"f{n}", f"Ticket {n} is closed", owner="") for n in range(30))
    repo.write(STATE, state_text(durable=facts, scratch="\n".join(f"{OLD} {n}" for n in range(30))))
    repo.hygiene("run")
    lines = section(repo, "Hygiene proposals").strip().split("\n")
    assert len(lines) <= 15 and sum("expire" in line for line in lines) == 1 and "more" in lines[-1]


@pytest.mark.parametrize("how", ["environment", "policy"])
def test_a_pause_stops_every_writer(rotten, monkeypatch, how):
    if how == "policy":
        rotten.write("memory-hygiene.yaml", "paused: true\n")
    else:
        monkeypatch.setenv("MEMORY_PAUSE", "1")
    before = rotten.files()
    for command in (["run", "--apply"], ["undo"], ["restore", "x"], ["write", "A note"], ["init"]):
        assert "Paused" in rotten.hygiene(*command).out
    assert rotten.files() == before


def test_files_dir_moves_our_files(repo):
    repo.write(STATE, state_text(scratch=OLD))
    repo.write("memory-hygiene.yaml", "files_dir: ops/memory\n")
    repo.hygiene("run", "--apply")
    assert OLD in repo.read("ops/memory/memory-archive/2026-Q4.md")
    assert "hygiene-full" in repo.read("ops/memory/memory-run-log.md")
    repo.hygiene("undo")
    assert OLD in repo.read()


def test_the_python_api_runs_the_same_pass(rotten):
    expected = rotten.check()
    assert [f.id for f in hygiene.check(rotten.root, now=NOW).findings] == [
        f["id"] for f in expected["findings"]
    ]
    result = hygiene.run(rotten.root, phase=2, now=NOW)
    assert isinstance(result, hygiene.Result) and result.snapshot and "cart flake" in rotten.archive()
    with pytest.raises(hygiene.HygieneError, match="no such folder"):
        hygiene.run(rotten.root / "missing")


@needs_corpus
@pytest.mark.parametrize("name", ["own", "poisoned", "mended"])
def test_real_projects_run_in_every_phase(repo, name):
    repo.copy_in(CORPUS / "tiered" / name).commit()
    log = repo.files().get("memory-run-log.md", b"")
    results = [repo.json("run", "--phase", phase) for phase in (1, 2, 3)]
    assert ("hypothesis-in-durable" in codes(results[-1])) == (name == "poisoned")
    assert "bad-budget" not in codes(results[0])
    added = repo.files()["memory-run-log.md"].removeprefix(log.rstrip()).decode()
    assert added.count("| hygiene-full |") == 3 and added.count("| ts |") == (not log)


def test_a_light_pass_reads_no_code_and_leaves_the_score_and_the_proposals(rotten, monkeypatch):
    rotten.hygiene("init")
    rotten.hygiene("run", "--apply", code=None)
    rotten.hygiene("write", "The disk is nearly full [ttl: 1h]", "--by", "ana")
    rotten.hygiene("run", "--apply", code=None)
    twin = rotten.copy_to(rotten.root.with_name("twin"))
    with monkeypatch.context() as patch:
        patch.setattr("hygiene.loop.passes._light_plan", lambda *_: None)
        whole = twin.json("run", "--light", "--apply", now=later(hours=3), code=None)
    monkeypatch.delattr("hygiene.project.Project.codebase")
    light = rotten.json("run", "--light", "--apply", now=later(hours=3), code=None)
    assert ops(light, "applied") == ["expire"] and "<!-- hygiene:p-" in rotten.read()
    assert (light["score"], light["notices"], rotten.read()) == (
        whole["score"],
        whole["notices"],
        twin.read(),
    )
