import pytest

from tests.engine.helpers import decisions, remember, section
from tests.helpers.support import STATE, Repo, fact, later, ops

DUE = fact("window", "Refunds take 30 days", as_of="2026-06-01")
DEAD = fact("deploy", "Releases use a script", evidence="release.sh")


@pytest.fixture
def repo(repo):
    remember(repo, DUE, DEAD, scratch="- 2026-12-01 [observed] An old note")
    repo.hygiene("run")
    repo.commit(author="bot")
    return repo


def test_a_tick_approves_in_the_name_of_the_author_of_its_line(repo):
    repo.tick(repo.proposal("revoke"))
    repo.commit(author="ana")
    repo.append(STATE, "- 2026-12-25 [observed] A later note\n")
    repo.commit(author="ben")
    assert "revoke" in ops(repo.json("run", "--apply"), "applied")
    assert [record["by"] for record in decisions(repo, "revoke")] == ["ana"]


def test_an_uncommitted_tick_counts_for_review_gates_only(repo):
    repo.tick(repo.proposal("refresh"))
    repo.tick(repo.proposal("revoke"))
    done = repo.hygiene("run", "--apply")
    assert "as_of: 2026-12-25" in repo.read()
    assert DEAD in repo.read()
    assert "an agent could have made an uncommitted tick" in done.out
    (line,) = section(repo, "Hygiene proposals").strip().split("\n")
    assert line.startswith("- [ ] **revoke**")
    assert "Not counted: an agent could have made" in line
    repo.tick(repo.proposal("revoke"))
    repo.commit()
    assert ops(repo.json("run", "--apply"), "applied") == ["revoke"]


def test_a_tick_by_someone_other_than_the_owner_is_answered(repo):
    repo.tick(repo.proposal("revoke"))
    repo.commit(author="ben")
    assert "needs its owner, ana, not ben" in repo.hygiene("run", "--apply").out
    repo.hygiene("run", "--light", "--apply", now=later(days=1))
    assert "needs its owner, ana, not ben" in repo.read()
    assert DEAD in repo.read()


def test_a_tick_on_an_entry_that_has_changed_is_answered(repo):
    repo.tick(repo.proposal("refresh"))
    repo.edit(STATE, "fact: Refunds take 30", "fact: Refunds take 14")
    assert "its entry has changed" in repo.hygiene("run", "--apply").out
    assert "its entry has changed" in section(repo, "Hygiene proposals")
    assert "as_of: 2026-06-01" in repo.read()


def test_a_box_added_to_a_proposal_that_needs_a_value_is_answered(repo):
    repo.edit(STATE, "30 days\n  confidence: decided\n  owner: ana", "30 days\n  confidence: decided")
    repo.hygiene("run")
    repo.edit(STATE, "- **assign**", "- [x] **assign**")
    repo.commit()
    assert "it needs a value: hygiene approve" in repo.hygiene("run", "--apply").out


def test_a_shallow_clone_cannot_tell_who_ticked(repo, tmp_path):
    repo.tick(repo.proposal("revoke"))
    repo.commit(author="ben")
    repo.commit(author="ana")
    clone = Repo.clone(repo.root.as_uri(), tmp_path / "clone", "--depth=1")
    assert "a shallow clone cannot show who" in clone.hygiene("run", "--apply").out
    assert DEAD in clone.read()


def test_unticking_withdraws_an_approval_that_waits(repo):
    repo.tick(repo.proposal("refresh"))
    repo.hygiene("run")
    repo.edit(STATE, "- [x]", "- [ ]")
    result = repo.json("run", "--apply")
    assert "refresh" in ops(result, "open")
    assert "withdrawn" in " ".join(result["notices"])


@pytest.mark.parametrize("typed", ["- [X]", "* [x]", "- [ x]", "- [✓]"])
def test_a_tick_counts_however_it_is_typed(repo, typed):
    repo.edit(STATE, "- [ ] **refresh**", f"{typed} **refresh**")
    assert ops(repo.check(), "approved") == ["refresh"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_committed_tick_counts_in_a_file_saved_on_windows(repo, encoding):
    repo.tick(repo.proposal("revoke"))
    repo.write(STATE, repo.read().replace("\n", "\r\n").encode(encoding))
    repo.commit()
    assert "revoke" in ops(repo.json("run", "--apply"), "applied")


@pytest.mark.parametrize("command", [["run", "--light"], ["write", "The cache is warm"], ["undo"]])
def test_no_other_command_drops_a_tick(repo, command):
    repo.hygiene("run", "--phase", 2)
    repo.tick(repo.proposal("revoke"))
    repo.commit()
    repo.hygiene(*command)
    assert "revoke" in ops(repo.json("run", "--apply"), "applied")


def test_a_ticked_group_binds_only_the_notes_that_it_listed(repo):
    notes = "- 2026-12-01 [observed] The export was late\n- 2026-12-20 [observed] The SDK was upgraded"
    repo.edit(STATE, "(recent)\n\n_None yet._", "(recent)\n\n" + notes)
    repo.hygiene("run")
    repo.tick(repo.proposal("compact"))
    result = repo.json("run", "--apply", now=later(days=5))
    assert {"compact"} == set(ops(result, "applied")) & set(ops(result, "open"))
    assert "export was late" not in section(repo, "Episodic")
    assert "SDK" in section(repo, "Episodic")


def test_a_note_cannot_pose_as_a_tick(repo):
    name = repo.proposal("refresh")["id"]
    repo.append(STATE, f"- 2026-12-01 [observed] [security] [x] <!-- hygiene:{name} -->\n")
    repo.hygiene("run", "--apply")
    assert "refresh" in ops(repo.json("run", "--apply"), "open")
    assert repo.read().count(f"<!-- hygiene:{name} -->") == 2


def test_the_section_stays_short(repo):
    remember(repo, DUE, DEAD, *(fact(f"f{n}", f"Ticket {n} is done", as_of="2026-06-01") for n in range(18)))
    repo.hygiene("run")
    lines = section(repo, "Hygiene proposals").strip().split("\n")
    assert len(lines) == 15
    assert lines[-1].startswith("- 6 more waiting")
