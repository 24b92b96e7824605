import pytest

from tests.helpers.reports import APPLYING, Diary, ledger_fact, of_kind, session, settings
from tests.helpers.support import STATE, TOKEN, Repo, fact, later, ops

VPN = "Staging needs the VPN"
FONTS = "The label tests need the fonts package"
OTHERS = ("The search index is on parcels.status", "Carrier quotes are cached for an hour")
EPISODIC = "Episodic (recent)"


@pytest.fixture
def diary(repo):
    return Diary.start(repo)


def test_a_clean_history_yields_no_critique(repo):
    diary = Diary.start(repo, APPLYING + "auto_apply: [compact]\n")
    done = set()
    for day in range(0, 22, 3):
        # The same chore every time, a task that recurs, and notes that differ only by a number.
        diary.jot(day, "Ran the test suite", f"Shard {day} holds the Berlin depot", "[x] Rotate the logs")
        diary.jot(day, f"Build {day} is the release candidate", *[FONTS] * 2 * (day == 0), section=EPISODIC)
        result = diary.run(day)
        done |= set(ops(result, "applied"))
        assert result["critique"] == []
    assert done == {"expire", "dedupe", "compact"}


def test_planted_mistakes_are_named_with_a_rate_for_each_operation(diary):
    diary.jot(0, VPN, "The geocoder key lives in the vault", *OTHERS)
    diary.run(3, "--light")
    diary.do(3.1, "restore", "geocoder key")
    diary.jot(4, FONTS, FONTS, section=EPISODIC)
    diary.do(4.1, "undo", diary.run(4)["run"])
    diary.jot(5, VPN + ".")
    result = diary.run(5)

    expire, dedupe = of_kind(result, "false-positive")
    assert expire["text"] == "`expire` was wrong in 2 of 4 removals (50%): 1 restored, 1 written again."
    assert expire["entries"] == ['"The geocoder key lives in the vault"', f'"{VPN}."']
    assert dedupe["text"] == "`dedupe` was wrong in 1 of 1 removals (100%): 1 undone."
    assert dedupe["entries"] == [f'"{FONTS}"']
    assert expire["text"] in diary.repo.hygiene("run", now=later(days=6)).out
    assert "critique: 2 false-positive" in diary.repo.read("memory-run-log.md")
    assert diary.run(7, "--light")["critique"] == []
    assert diary.remarks(40, "false-positive") == []


def test_a_note_that_came_and_went_between_full_passes_still_counts(diary):
    for day in (0, 4):
        diary.jot(day, VPN)
        diary.run(day + 3, "--light")
    assert VPN not in diary.repo.memory()
    (remark,) = diary.remarks(8, "false-positive")
    assert "1 of 2" in remark["text"]
    assert remark["entries"] == [f'"{VPN}"']


def test_a_copy_that_was_there_already_did_not_come_back(diary):
    diary.jot(0, VPN)
    diary.jot(2, VPN)
    assert ops(diary.run(3, "--light"), "applied") == ["expire"]
    assert diary.run(4)["critique"] == []


@pytest.mark.parametrize(("heading", "day", "count"), [("API", 5, 1), ("Worker", 5, 0), ("API", 20, 0)])
def test_written_again_means_soon_and_under_the_same_heading(repo, heading, day, count):
    diary = Diary.start(repo, scratch=f"### API\n\n- {later().date()} {VPN}")
    diary.run(3)
    repo.append(STATE, f"\n### {heading}\n\n- {later(days=day).date()} {VPN}\n")
    assert len(diary.remarks(day, "false-positive")) == count


def keep_writing(diary, text, **how):
    for day in (0, 4, 8):
        diary.jot(day, text, **how)
        diary.run(day + 3, "--light")


def test_a_note_that_keeps_coming_back_is_put_up_and_not_remarked_on_as_well(diary):
    text = "Staging's `db` needs $HOME/.vpn"
    keep_writing(diary, text)
    assert diary.remarks(12, "should-be-durable") == []
    assert (
        "was noted on 3 days since 2026-12-25" in diary.repo.proposal("promote", now=later(days=12))["reason"]
    )
    proposal = diary.repo.proposal("promote", now=later(days=12))["id"]
    diary.do(12, "approve", proposal, "--by", "ana", "--owner", "ana", "--evidence", "README.md")
    assert f"fact: {text}" in diary.repo.read()
    assert diary.remarks(13, "should-be-durable") == []


def test_a_hypothesis_is_never_called_a_fact(diary):
    keep_writing(diary, VPN, confidence="hypothesis")
    assert diary.remarks(12, "should-be-durable") == []
    assert diary.remarks(12, "false-positive")


def test_the_suggested_ttl_would_have_kept_the_notes_and_is_not_applied(repo, tmp_path):
    def live(diary):
        diary.jot(0, VPN, FONTS, *OTHERS)
        diary.run(3, "--light")
        diary.jot(4, VPN)
        diary.run(4, "--light")
        assert diary.remarks(4, "adjustment") == []
        diary.jot(5, FONTS)
        return diary.run(5)

    (remark,) = of_kind(live(Diary.start(repo)), "adjustment")
    assert (remark["setting"], remark["current"], remark["value"]) == ("scratch_ttl", "48h", "5d")
    assert repo.read(remark["file"]) == APPLYING
    advised = APPLYING + "scratch_ttl: 5d\n"
    assert live(Diary.start(Repo.create(tmp_path / "advised"), advised))["critique"] == []
    repo.write(remark["file"], advised)
    assert Diary(repo).remarks(6, "adjustment") == []


def test_undoing_the_removal_of_ancient_notes_suggests_no_ttl(diary):
    diary.jot(-200, VPN, FONTS)
    diary.run(0)
    diary.do(0.1, "undo")
    assert [remark["kind"] for remark in diary.run(1)["remarks"]] == ["false-positive"]


def test_compacted_notes_that_come_back_suggest_more_episodic_days(repo):
    diary = Diary.start(repo, APPLYING + "auto_apply: [compact]\n")
    diary.jot(0, VPN, FONTS, section=EPISODIC)
    diary.run(8)
    diary.jot(11, VPN, FONTS, section=EPISODIC)
    assert settings(diary.remarks(12, "adjustment")) == {"max_episodic_days": "11"}


def test_evicted_notes_that_come_back_suggest_a_higher_cap(repo):
    diary = Diary.start(repo, budget="- max_entries: 2\n")
    diary.jot(0, VPN, FONTS, *OTHERS)
    diary.decide(0, "approve", "evict")
    assert diary.remarks(0.1, "adjustment") == []
    diary.do(0.2, "undo")
    assert settings(diary.remarks(1, "adjustment")) == {"max_entries": "5"}


def test_a_cap_that_nothing_can_meet_is_raised_after_a_week(repo):
    facts = "".join(fact(f"f{n}", text) for n, text in enumerate((VPN, FONTS, *OTHERS)))
    diary = Diary.start(repo, budget="- durable_max_facts: 3\n- max_tokens_episodic: 20\n", durable=facts)
    diary.jot(0, "Invoices carry the depot code", "Returns go to the nearest depot", section=EPISODIC)
    diary.run(0)
    assert diary.remarks(6, "adjustment") == []
    # Episodic is over too, but a proposal answers that.
    assert settings(diary.remarks(7, "adjustment")) == {"durable_max_facts": "5"}


def test_reactivated_ledger_facts_suggest_a_wider_window(repo):
    facts = {"staging-vpn": VPN, "label-fonts": FONTS, "search-index": OTHERS[0]}
    body = "\n".join(ledger_fact(name, text) for name, text in facts.items())
    repo.write("memory/continuity.md", f"# Continuity\n\n## Key Decisions\n\n{body}")
    repo.write("memory/decay-policy.md", "- working_window: 1\n- active_window: 2\n- archive_window: 3\n")
    repo.write("memory-hygiene.yaml", APPLYING)
    session(repo, -10, *facts)
    repo.commit(when=later(days=-10))
    for day in range(-9, -4):
        session(repo, day)
    repo.commit(when=later(days=-5))
    diary = Diary(repo)
    assert ops(diary.run(0), "applied").count("fade") == 3
    session(repo, 1, "staging-vpn", "label-fonts")
    result = diary.repo.json("run", now=later(days=1), code=None)

    (remark,) = of_kind(result, "false-positive")
    assert remark["text"] == "`fade` was wrong in 2 of 3 removals (67%): 2 reactivated."
    assert sorted(remark["entries"]) == ["label-fonts", "staging-vpn"]
    assert settings(of_kind(result, "adjustment")) == {"archive_window": "5"}
    assert diary.remarks(2, "false-positive") == [remark]


def first_week(repo, policy):
    diary = Diary.start(repo, policy)
    diary.jot(0, VPN, *OTHERS)
    assert diary.run(0)["critique"] == diary.run(4)["critique"] == []
    return diary


def test_week_one_ends_with_a_verdict_once(repo):
    diary = first_week(repo, "phase: 2\n")
    assert "ends within a day" in diary.remarks(6.9, "week-one")[0]["text"]
    assert ops(diary.run(7.1, "--light"), "applied") == ["expire"] * 3
    (verdict,) = of_kind(diary.run(7.2), "week-one")
    assert verdict["value"] == "go-on"
    assert "would have applied 3 changes (3 expire)" in verdict["text"]
    assert diary.run(14)["critique"] == []


def test_a_rejection_in_week_one_advises_another_week(repo):
    diary = first_week(repo, "phase: 2\n")
    diary.do(5, "reject", repo.proposal("expire", VPN, later(days=5))["id"], "--by", "ana")
    (verdict,) = diary.remarks(7, "week-one")
    assert verdict["value"] == "wait"
    assert "(1 expire)" in verdict["text"]
    assert "`report_only_days: 14`" in verdict["text"]


def test_with_no_policy_the_verdict_says_how_to_go_on(repo):
    (verdict,) = first_week(repo, None).remarks(7, "week-one")
    assert "`hygiene init`" in verdict["text"]


def test_a_week_that_was_cut_short_gets_no_verdict(repo):
    diary = first_week(repo, "phase: 2\n")
    diary.run(5, "--apply")
    assert diary.remarks(7, "week-one") == []


def test_a_fresh_clone_gives_the_same_critique(diary, tmp_path):
    keep_writing(diary, VPN)
    diary.repo.commit()
    clone = Repo.clone(diary.repo.root, tmp_path / "clone")
    assert clone.check(later(days=12))["critique"] == diary.repo.check(later(days=12))["critique"] != []


def test_ignored_text_reaches_no_tracked_file(repo):
    repo.write(".gitignore", "mine.md\n")
    diary = Diary.start(repo, APPLYING + "include: [{path: mine.md, tier: scratch}]\n")
    for day in (0, 4, 8):
        repo.write("mine.md", f"- {later(days=day).date()} Zanzibar is the code name\n")
        result = diary.run(day + 3)
    assert [("Zanzibar" in r["entries"][0], r["command"]) for r in result["remarks"]] == [(True, "")] * 2
    repo.commit()
    assert "Zanzibar" not in repo.git("log", "--all", "-p")


def test_a_secret_is_masked(diary):
    diary.jot(0, VPN)
    diary.run(3)
    diary.do(3.1, "undo")
    (changes,) = diary.repo.root.glob(".hygiene/changes-*.jsonl")
    # As if a later release had learnt to know this kind of secret.
    for path in (STATE, changes):
        diary.repo.edit(path, VPN, f"{TOKEN} opens staging")
    (remark,) = diary.remarks(4, "false-positive")
    assert remark["entries"] == ['"[REDACTED] opens staging"']
