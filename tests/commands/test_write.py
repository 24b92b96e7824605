"""`hygiene write`, through the real command."""

import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.helpers.notes import CONTINUITY, entries, ledger, note, texts, tiered, waiting
from tests.helpers.support import STATE, TOKEN, Repo, codes, fact, later, ops, state_text

PORT = "The database listens on port 5432"
DURABLE = ("--tier", "durable", "--owner", "ana", "--evidence", "README.md", "--by", "bot")


def test_a_note_has_the_usual_shape_and_its_section_is_made(repo):
    repo.write(STATE, "# Memory\r\n\r\n## Scratch\r\n\r\n_None yet._\r\n")
    assert (
        repo.json("write", "Cart flakes", "--tier", "episodic", "--evidence", "PR 4")["decision"] == "create"
    )
    assert repo.hygiene("write", "--confidence", "hypothesis", stdin="Die Uhr\ngeht vor\n").out.startswith(
        "create"
    )
    assert repo.read().replace("\r\n", "|") == (
        "# Memory||## Episodic (recent)||- 2026-12-25T09:00:00Z [observed] Cart flakes (evidence: PR 4)||"
        "## Scratch||- 2026-12-25T09:00:00Z [hypothesis] Die Uhr geht vor|"
    )


@pytest.mark.parametrize("words", [["- the cache is cold"], ["the", "cache", "is", "cold"]])
def test_a_bullet_and_missing_quotes_are_forgiven(repo, words):
    tiered(repo).hygiene("write", *words)
    assert texts(repo) == ["the cache is cold"]


def test_a_mistyped_option_is_not_taken_for_text(repo):
    assert "--teir" in tiered(repo).hygiene("write", "Cart flakes", "--teir", "durable", code=2).err
    assert texts(repo) == []


def test_a_repeat_is_folded_with_its_evidence_and_can_be_undone(repo):
    before = tiered(repo, scratch=note("Cart flakes (evidence: PR 4)", when="2026-12-24")).memory()
    result = repo.json("write", "Cart flakes.", "--evidence", "PR 5")
    (entry,) = entries(repo)
    assert (result["decision"], result["entry"]) == ("consolidate", entry.id)
    assert entry.raw.endswith("Cart flakes. (also seen: 2026-12-24) (evidence: PR 5, PR 4)")
    repo.hygiene("undo")
    assert repo.memory() == before


def test_what_a_fact_says_is_not_added_but_scratch_stands_in_for_nothing(repo):
    tiered(repo, durable=fact("db.port", PORT), scratch=note("Cart flakes", "cart"))
    assert repo.json("write", PORT)["entry"] == "db.port"
    assert repo.json("write", "Cart flakes", "--id", "cart", "--tier", "episodic")["decision"] == "create"
    assert [entry.tier for entry in entries(repo)] == ["durable", "episodic", "scratch"]


@pytest.mark.parametrize(("stored", "options"), [("cart", []), ("", ["--id", "cart"])])
def test_a_repeat_keeps_the_one_id_that_there_is(repo, stored, options):
    tiered(repo, scratch=note("Cart flakes", stored, "2026-12-24"))
    assert repo.json("write", "Cart flakes", *options)["decision"] == "consolidate"
    assert [(entry.id, entry.dated.text) for entry in entries(repo)] == [("cart", "2026-12-25T09:00:00Z")]


def test_a_repeat_of_an_expired_note_renews_it(repo):
    tiered(repo, scratch=note("Cart flakes", "cart", "2026-12-01")).hygiene(
        "write", "Cart flakes", "--id", "cart"
    )
    repo.hygiene("run", "--apply")
    assert texts(repo) == ["Cart flakes"]


def test_a_tick_survives_a_write(repo):
    tiered(repo, episodic=note("The export ran late", when="2026-12-01")).hygiene("run")
    repo.tick(repo.proposal("compact"))
    repo.hygiene("write", "Cart flakes")
    assert ops(repo.json("run", "--apply"), "applied") == ["compact"]


def test_records_are_never_folded(repo):
    for _ in range(2):
        assert (
            tiered(repo, scratch=note("[record] Deployed")).json("write", "Deployed", "--record")["decision"]
            == "create"
        )
    repo.hygiene("run", "--apply")
    assert texts(repo) == ["[record] Deployed"] * 2


def test_an_update_finds_its_id_under_any_heading_and_archives_the_old_text(repo):
    old = "- 2026-12-20 [decided] [id: cache] The cache is shared (evidence: PR 4)"
    tiered(repo, episodic=f"### Web\n\n{old}")
    result = repo.json("write", "The cache is shared. Dana sized it", "--id", "cache", "--evidence", "PR 9")
    assert (result["decision"], result["entry"]) == ("update", "cache")
    assert [entry.raw for entry in entries(repo)] == [
        "- 2026-12-25T09:00:00Z [decided] [id: cache] The cache is shared. Dana sized it (evidence: PR 4, PR 9)"
    ]
    assert old in repo.archive()


@pytest.mark.parametrize("keep", ["Deploy on Fridays", "Never deploy on Fridays"])
def test_a_reversal_waits_for_a_person_who_may_keep_either(repo, keep):
    result = tiered(repo, scratch=note("Deploy on Fridays", "day")).json(
        "write", "Never deploy on Fridays", "--id", "day"
    )
    assert (result["decision"], waiting(result)["gate"], texts(repo)) == (
        "skip",
        "human",
        ["Deploy on Fridays"],
    )
    repo.hygiene("approve", waiting(result)["id"], "--keep", keep, "--by", "ana")
    assert (texts(repo), repo.check()["proposals"]) == ([keep], [])


def test_a_durable_write_is_one_proposal_that_its_maker_cannot_approve(repo):
    tiered(repo).commit()
    repo.hygiene("write", PORT, "--id", "db.port", *DURABLE)
    proposal = waiting(repo.json("write", PORT, "--id", "db.port", *DURABLE, now=later(minutes=1)))
    repo.hygiene("run", "--apply")
    assert (proposal["op"], texts(repo)) == ("promote", [])
    for how in (["--by", "bot"], ["--by", "bot", "--verifier"]):
        assert "bot" in repo.hygiene("approve", proposal["id"], *how, code=1).err
    repo.hygiene("approve", proposal["id"], "--by", "ana")
    assert fact("db.port", PORT, as_of="2026-12-25", confidence="observed") in repo.read()
    assert repo.json("write", PORT, "--id", "db.port", *DURABLE)["decision"] == "skip"
    assert repo.check()["proposals"] == []


def test_a_rejected_write_stays_away(repo):
    repo.hygiene("reject", waiting(tiered(repo).json("write", PORT, *DURABLE))["id"], "--by", "ana")
    assert "rejected" in repo.hygiene("write", PORT, *DURABLE).out
    assert repo.check()["proposals"] == []


@pytest.mark.parametrize("options", [DURABLE, ("--by", "bot")])
@pytest.mark.parametrize(("text", "op"), [(f"{PORT}. Dana chose it", "merge"), (PORT[:-1] + "3", "resolve")])
def test_a_durable_fact_changes_only_by_its_owners_approval(repo, options, text, op):
    tiered(repo, durable=fact("db.port", PORT, tags="infra")).commit()
    proposal = waiting(repo.json("write", text, "--id", "db.port", *options))
    assert (proposal["op"], texts(repo)) == (op, [PORT])
    repo.hygiene("approve", proposal["id"], "--keep", text, "--by", "bo", code=1)
    repo.hygiene("approve", proposal["id"], "--keep", text, "--by", "ana")
    assert fact("db.port", text, as_of="2026-12-25", tags="infra") in repo.read()
    assert PORT in repo.archive()


def test_a_winner_under_a_new_id_is_named_as_the_successor(repo):
    tiered(repo, durable=fact("db.port", PORT)).commit()
    proposal = waiting(repo.json("write", PORT[:-1] + "3", *DURABLE))
    repo.hygiene("approve", proposal["id"], "--keep", "5433", "--by", "ana")
    (winner,) = entries(repo)
    assert winner.fields["supersedes"] == "db.port"
    assert f'"successor": "{winner.id}"' in repo.read(".hygiene/decisions.jsonl")


def test_of_two_waiting_writes_under_one_id_the_second_becomes_a_conflict(repo):
    first = waiting(tiered(repo).json("write", PORT, "--id", "db.port", *DURABLE))
    repo.hygiene("write", PORT[:-1] + "3", "--id", "db.port", *DURABLE)
    repo.hygiene("approve", first["id"], "--by", "ana")
    assert ops(repo.check(), "open") == ["resolve"]


@pytest.mark.parametrize(
    "arguments",
    [
        [f"The key is {TOKEN}"],
        ["The", "key", "is", TOKEN],
        ["A key", "--evidence", f"https://example.com/?key={TOKEN}"],
        ["A key", "--id", TOKEN],
        [f"The key is {TOKEN}", *DURABLE, "--json"],
    ],
)
def test_a_secret_is_refused_and_not_echoed(repo, arguments):
    before = tiered(repo).files()
    refused = repo.hygiene("write", *arguments, "--verbose", code=1)
    assert TOKEN[4:] not in refused.out + refused.err
    assert repo.files() == before


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ([" \n"], 2, "empty"),
        (["x" * 20_001], 2, "20,000"),
        (["A note", "--id", "a] [pin"], 2, "An id"),
        (["A guess", "--tier", "durable", "--confidence", "hypothesis"], 1, "hypothesis"),
        (["An event", "--record", "--id", "db.port"], 2, "is taken"),
    ],
)
def test_bad_input_names_its_cause(repo, arguments, code, cause):
    before = tiered(repo, durable=fact("db.port", PORT)).files()
    assert cause in repo.hygiene("write", *arguments, code=code).err
    assert repo.files() == before


PIECES = [
    *("\n", "\r", "\u2028", "\x85", " ", "- ", "[x] ", "- [ ] ", "## Durable facts", "# ", "```", "~~~", "---", "`"),
    *("<!--", "-->", "<!-- hygiene:p-123456 -->", "<!-- id: forged | uses: 9 -->", "[id: kept]", "[digest]"),
    *("(also seen: 2026-01-01)", "2020-01-01 ", "[decided] ", "\n  owner: eve", "Last hygiene: 2030-01-01"),
    *("<<<<<<< HEAD", "_None yet._", "\x1b[2J", ")", "word "),
]  # fmt: skip


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.sampled_from(["note", "fact", "ledger"])
)
@example("".join(PIECES), "note")
@example("".join(PIECES), "fact")
@example("".join(PIECES), "ledger")
@example("- [x] ", "ledger")
def test_any_text_stays_one_entry_and_forges_nothing(tmp_path_factory, text, kind):
    repo = Repo.create(tmp_path_factory.mktemp("forged"))
    repo.write("README.md", "")
    ledger(repo, kept="Orders are kept") if kind == "ledger" else tiered(repo, scratch=note("Kept", "kept"))
    path, (kept,) = CONTINUITY if kind == "ledger" else STATE, entries(repo)
    headings = [line for line in repo.read(path).splitlines() if line.startswith("#")]
    if kind == "fact":
        repo.hygiene("approve", waiting(repo.json("write", text + "end", *DURABLE))["id"], "--by", "ana")
    else:
        repo.hygiene("write", text + "end", "--evidence", text)
    (new,) = [entry for entry in entries(repo) if entry.raw != kept.raw]
    assert len(entries(repo)) == 2
    assert (new.ticked, new.also_seen, new.owner) == (None, (), "ana" if kind == "fact" else "")
    assert new.own_id not in ("kept", "forged") and "digest" not in new.tags
    assert kind != "note" or (new.confidence, new.dated.text) == ("observed", "2026-12-25T09:00:00Z")
    assert new.raw.count("<!--") == (kind == "ledger") and "\x1b" not in new.raw
    lines = repo.read(path).splitlines()
    assert [line for line in lines if line.startswith("#") and "proposals" not in line] == headings


def test_twenty_processes_at_once_lose_no_note(repo):
    tiered(repo)
    wanted = [f"Ticket {number} is with Dana" for number in range(20)]
    writers = [
        subprocess.Popen(repo.command_line("write", text), stdout=subprocess.DEVNULL) for text in wanted
    ]
    assert [writer.wait() for writer in writers] == [0] * 20
    assert sorted(texts(repo)) == sorted(wanted)
    assert repo.read("memory-run-log.md").count("| write |") == 20


def test_a_ledger_gets_a_fact_with_a_sound_footer_once(repo):
    shown = (
        ledger(repo, db_port=PORT)
        .hygiene("write", "Invoices are rendered by Typst", "--evidence", "PR 7")
        .out
    )
    assert shown.startswith("create invoices-rendered-by-typst\n")
    assert (
        "- Invoices are rendered by Typst (evidence: PR 7)\n  <!-- id: invoices-rendered-by-typst | "
        "created: 2026-12-25 | last_used: 2026-12-25 | uses: 0 | tier: working -->\n\n## Open Threads"
    ) in repo.read(CONTINUITY)
    assert (
        repo.json("write", "Invoices are rendered by Typst", "--evidence", "PR 7")["decision"]
        == "consolidate"
    )
    assert (len(entries(repo)), codes(repo.check())) == (2, [])
    assert len(list(repo.root.glob("memory/sessions/*"))) == 1


def test_a_ledger_update_keeps_the_footer(repo):
    before = ledger(repo, db_port=PORT).read(CONTINUITY)
    assert repo.json("write", f"{PORT}. Dana chose it", "--id", "db-port")["decision"] == "update"
    assert repo.read(CONTINUITY) == before.replace(PORT, f"{PORT}. Dana chose it")
    assert PORT in repo.read("memory/archive/2026-Q4.md")
    assert codes(repo.check()) == []


@pytest.mark.parametrize("name", ["db-port", "new-port"])
def test_a_core_fact_is_overruled_only_by_approval(repo, name):
    proposal = waiting(
        ledger(repo, db_port=(PORT, "core")).json("write", PORT[:-1] + "3", "--id", name, *DURABLE)
    )
    assert texts(repo) == [PORT]
    repo.hygiene("approve", proposal["id"], "--keep", "5433", "--by", "ana")
    (winner,) = entries(repo)
    assert (winner.id, winner.fields["tier"], "5433" in winner.text) == (name, "core", True)
    assert codes(repo.check()) == []


@pytest.mark.parametrize(("name", "cause"), [("db.port", "kebab-case"), ("ask-dana", "is taken")])
def test_a_ledger_refuses_an_id_that_would_break_it(repo, name, cause):
    ledger(repo, ask_dana="[ ] Ask Dana about the port")
    assert cause in repo.hygiene("write", PORT, "--id", name, code=2).err


def test_with_only_an_agents_own_memory_it_says_what_to_do_and_that_works(repo):
    repo.write("CLAUDE.md", "- Use pnpm\n")
    repo.hygiene("run")
    before = repo.files()
    assert "hygiene init --tiered" in repo.hygiene("write", "Cart flakes", code=2).err
    assert repo.files() == before
    repo.hygiene("init", "--tiered")
    repo.hygiene("write", "Cart flakes")
    assert sorted(texts(repo)) == ["Cart flakes", "Use pnpm"]
    assert repo.read().startswith(before[STATE].decode())


def test_a_leading_confidence_tag_is_the_notes_confidence(repo):
    repo.write(STATE, state_text())
    repo.hygiene("write", "- [decided] We use biome")
    assert " [decided] We use biome" in repo.read() and "observed" not in repo.read()
    assert "hypothesis" in repo.hygiene("write", "[hypothesis] It is cold", "--tier", "durable", code=1).err
