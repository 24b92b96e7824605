"""Conflicts and likenesses in a full pass, through the real command."""

import random
import subprocess
import sys

import pytest

from tests.helpers.notes import CONTINUITY, entries, ledger, note, texts, tiered
from tests.helpers.pairs import HERE, lost_by_run, lost_by_write, must_stay_apart
from tests.helpers.support import CORPUS, STATE, Repo, codes, needs_corpus, ops

PORT = "The proxy listens on port {}".format


def found(repo, code):
    return [finding for finding in repo.check()["findings"] if finding["code"] == code]


@pytest.mark.parametrize(
    "folder", [HERE, pytest.param(CORPUS / "pairs", marks=needs_corpus)], ids=["own", "corpus"]
)
def test_no_pair_that_must_stay_apart_loses_a_statement(tmp_path, folder):
    pairs = must_stay_apart(sorted(folder.glob("*.tsv")))
    sample = random.Random(0).sample(pairs, 200)
    assert lost_by_run(tmp_path / "run", sample) == []
    assert lost_by_write(tmp_path / "write", sample[:12]) == []
    assert lost_by_write(tmp_path / "id", sample[12:18], one_id=True) == []


def test_the_measure_of_loss_can_fail(tmp_path):
    same = [("Tag each release", "Tag each release.")]
    assert lost_by_run(tmp_path / "run", same) == lost_by_write(tmp_path / "write", same) == same


@pytest.mark.parametrize(("kept", "gone"), [("db.port", "db.staging-port"), ("db.staging-port", "db.port")])
def test_the_rotten_conflict_ends_either_way(rotten, kept, gone):
    (conflict,) = found(rotten, "conflict")
    assert all(word in conflict["message"] for word in (kept, gone, '"5432" against "5433"'))
    rotten.hygiene("run", "--apply")
    before, resolve = rotten.memory(), rotten.proposal("resolve")
    owner = next(entry.owner for entry in entries(rotten) if entry.id == gone)
    rotten.hygiene("approve", resolve["id"], "--keep", kept, "--verifier", code=1)
    rotten.hygiene("approve", resolve["id"], "--keep", "port", "--by", owner, code=2)
    rotten.hygiene("approve", resolve["id"], "--keep", kept, "--by", owner)
    assert {kept, gone} & {entry.id for entry in entries(rotten)} == {kept}
    assert (f"id: {gone}\n" in rotten.archive(), found(rotten, "conflict")) == (True, [])
    rotten.hygiene("undo")
    assert rotten.memory() == before


def test_a_cluster_is_one_finding_and_one_decision(repo):
    tiered(repo, episodic="".join(note(PORT(port)) for port in (81, 82, 83)))
    assert codes(repo.check()) == ["conflict"]
    repo.hygiene("approve", repo.proposal("resolve")["id"], "--keep", "82", "--by", "ana")
    assert texts(repo) == [PORT(82)]


def test_a_rejected_conflict_stays_away_until_an_entry_changes(repo):
    tiered(repo, episodic=note(PORT(81)) + note(PORT(82)))
    repo.hygiene("reject", repo.proposal("resolve")["id"], "--by", "ana")
    assert codes(repo.check()) == []
    repo.edit(STATE, "port 82", "port 83")
    assert codes(repo.check()) == ["conflict"]


@pytest.mark.parametrize("wording", [None, "Vault holds the secrets"])
def test_a_merge_keeps_one_wording_and_all_the_evidence(repo, wording):
    notes = note("Secrets live in Vault (evidence: PR 1)") + note(
        "Secrets are stored in Vault (evidence: PR 2)"
    )
    assert ops(tiered(repo, episodic=notes).json("run", "--apply"), "open") == ["merge"]
    options = ["--text", wording] if wording else []
    repo.hygiene("approve", repo.proposal("merge")["id"], "--verifier", *options)
    repo.hygiene("run", "--phase", "2")
    (entry,) = entries(repo)
    assert (entry.text, entry.evidence) == (wording or "Secrets are stored in Vault", "PR 2, PR 1")
    assert "Secrets live in Vault" in repo.archive()


def test_a_conflict_keeps_even_a_light_pass_from_expiring_its_notes(repo):
    tiered(repo, scratch=note(PORT(81), when="2026-12-01") + note(PORT(82)))
    assert ops(repo.json("run", "--light", "--apply"), "applied") == []


def test_a_ledger_raises_one_thread_and_a_ruling_supersedes(repo):
    ledger(repo, old_port=PORT(81), new_port=PORT(82)).commit()
    for _ in range(2):
        repo.hygiene("run", "--apply")
    assert repo.read(CONTINUITY).count("- [ ] Contradiction: old-port conflicts with new-port") == 1
    repo.hygiene("approve", repo.proposal("resolve")["id"], "--keep", "new-port", "--by", "ana")
    repo.hygiene("run", "--apply")
    assert "tier: superseded | superseded-by: new-port" in repo.read("memory/archive/2026-Q4.md")
    assert PORT(81) not in texts(repo)
    assert found(repo, "conflict") == []


def test_ids_made_of_the_texts_own_words_make_no_likeness(repo):
    ledger(
        repo,
        **{
            f"never_cache_responses_{api}": f"Never cache responses of the {api} API"
            for api in ("orders", "catalog")
        },
    )
    assert found(repo, "similar") == []


def test_a_ledger_merge_keeps_the_survivors_footer(repo):
    ledger(repo, vault="Secrets live in Vault", secrets="Secrets are\n  stored in Vault")
    repo.hygiene("approve", repo.proposal("merge")["id"], "--text", "Vault holds the secrets", "--by", "ana")
    assert [(entry.id, entry.text) for entry in entries(repo)] == [("secrets", "Vault holds the secrets")]
    assert codes(repo.check()) == []


def test_instruction_files_conflict_only_where_they_are_read_together(repo):
    repo.write("CLAUDE.md", "# Rules\n\n- Use pnpm\n- Tag each release\n")
    repo.write(".claude/rules/tools.md", "- Never use pnpm\n- Write tests first\n")
    repo.write("web/AGENTS.md", f"- {PORT(81)}\n")
    repo.write("api/AGENTS.md", f"- {PORT(82)}\n")
    repo.commit()
    (conflict,) = found(repo, "conflict")
    assert '"Never"' in conflict["message"]
    repo.hygiene("approve", repo.proposal("resolve")["id"], "--keep", "use pnpm", "--by", "ana")
    assert repo.read(".claude/rules/tools.md") == "- Write tests first\n"


def test_a_ruling_under_one_heading_leaves_the_others_alone(repo):
    first = f"## Web\n\n- {PORT(81)}\n\n## Mail\n\n- {PORT(80)}\n\n## Search\n\n"
    repo.write("CLAUDE.md", f"{first}- {PORT(81)}\n- {PORT(82)}\n")
    repo.hygiene("approve", repo.proposal("resolve")["id"], "--keep", "82", "--by", "ana")
    assert repo.read("CLAUDE.md") == f"{first}- {PORT(82)}\n"


@pytest.mark.parametrize(("kind", "count"), [("project", 0), ("feedback", 1)])
def test_two_reports_may_tell_of_one_thing_but_two_rules_should_not(repo, kind, count):
    repo.write(".claude/memory/MEMORY.md", "- [A](a.md)\n- [B](b.md)\n")
    for name, text in {"a": "Secrets live in Vault", "b": "Secrets are stored in Vault"}.items():
        repo.write(f".claude/memory/{name}.md", f"---\nname: {name}\ntype: {kind}\n---\n\n{text}\n")
    assert len(found(repo, "similar")) == count


def test_with_nothing_to_compare_the_evaluator_is_not_loaded(repo):
    line = tiered(repo, scratch=note(PORT(81))).command_line("run", "--light")[1:]
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *line], capture_output=True, text=True
    ).stderr
    assert "hygiene.rules.conflicts" in imported
    assert "hygiene.compare.evaluator" not in imported


@needs_corpus
@pytest.mark.parametrize(
    "name", ["ledger/mercury", "ledger/agent-memory", "native/codey-os", "native/scholar-research"]
)
def test_real_memory_raises_no_false_alarm(tmp_path, name):
    result = Repo.clone(CORPUS / f"{name}.bundle", tmp_path / "clone").check()
    assert result["layouts"]
    assert {"conflict", "similar"}.isdisjoint(codes(result))
