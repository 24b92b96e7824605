import subprocess
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.claims.checkers.evidence import check_evidence, prepare_evidence
from hygiene.claims.settings import changed_setting
from hygiene.project import Project
from tests.engine.helpers import approve, finding, remember, section
from tests.helpers.support import NOW, STATE, TOKEN, Repo, codes, fact, ops

AS_OF = datetime(2026, 6, 1, tzinfo=UTC)
LATER = "2026-12-10T12:00:00Z"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("evidence") / "shop")
    repo.write("src/pay.py", "def charge():\n    pass\n\nclass Cart:\n    def total(self): ...\n")
    repo.write("docs/money.md", "# Money\n\n## Rounding rules\n")
    repo.write("docs/adr/0004-cents.md", "# Cents\n")
    for name in ("src/busy.py", "src/old.py", "src/gone.py", "lib/a.py", "docs/my notes.md", "docs/说明.md"):
        repo.write(name, f"the text of {name}\n" * 5)
    repo.write("docs/adr/0005-queue.md", "# Queue\n")
    repo.write("Makefile", "all:\n")
    repo.write(".gitignore", "build/\n.env\n")
    (repo.root.parent / "outside.txt").write_text("PORT = 1\n")
    (repo.root / "link.txt").symlink_to("../outside.txt")
    repo.commit("Start the shop (#442)")
    repo.append("src/busy.py", "more\n")
    repo.append("docs/adr/0005-queue.md", "Superseded.\n")
    repo.git("mv", "src/old.py", "src/middle.py")
    repo.git("mv", "lib", "pkg")
    repo.git("rm", "-q", "src/gone.py")
    repo.commit("Tidy up", when=LATER)
    repo.git("mv", "src/middle.py", "src/new.py")
    repo.commit("Rename again", when=LATER)
    return repo


def verdicts(repo, evidence, statement=""):
    return check_evidence(Project.open(repo.root, NOW).codebase, evidence, AS_OF, statement)


CASES = {
    "holds": [
        *("src/pay.py", "./src/pay.py", "`src/pay.py`", "src\\pay.py", "[pay](src/pay.py)", "Makefile"),
        *("src/pay.py:5", "src/pay.py#L1-L5", "src/pay.py:2:400", "src/pay.py:charge", "src/*.py"),
        *("src/pay.py::Cart.total", "charge() in src/pay.py", "docs/money.md#rounding-rules"),
        *("docs/my notes.md", "docs/my%20notes.md", "docs/说明.md", "see docs/money.md."),
        *("PR 442", "#442", "PR #442", "ADR-0004", "adr 4"),
    ],
    "unconfirmed": ["src/busy.py", "src/busy.py:2", "src/", "ADR-0005"],
    "obsolete": [
        *("src/old.py", "src/old.py:3", "lib/a.py", "lib/", "docs/money.md#rounding"),
        *("src/gone.py", "never/was.py", "src/pay.py:6", "src/pay.py#L2-L90", "src/pay.py:refund"),
        *("docs/money.md#vouchers", "ADR-0009", "commit abc1234", "0123456789abcdef0123456789abcdef01234567"),
    ],
    "unknown": [
        *("https://example.com/a.md", "build/out.js", ".env", "/etc/hosts", "../outside.txt", "link.txt"),
        *("src/../../outside.txt", "C:\\work\\a.py", "~/notes.md", "billing:src/pay.py", "acme/billing#12"),
        *("PR 7", "agreed on the call", "Node.js", "n/a", "2026/06/01", ".git/config", "ana@example.com"),
    ],
}


@pytest.mark.parametrize(("state", "evidence"), [(s, e) for s, cited in CASES.items() for e in cited])
def test_verdict(shop, state, evidence):
    found = verdicts(shop, evidence)
    assert [verdict.state for verdict in found] == [state]
    from_recent_history = Project.open(shop.root, NOW).codebase
    prepare_evidence(from_recent_history, [evidence], AS_OF)
    assert check_evidence(from_recent_history, evidence, AS_OF) == found


def test_a_verdict_names_its_commits_and_the_new_path(shop):
    tidy = shop.git("rev-parse", "--short=7", "HEAD~").strip()
    changed, moved, dead, commit = verdicts(shop, f"src/busy.py, src/old.py; src/gone.py and commit {tidy}")
    assert changed.detail == f"{tidy} 2026-12-10 Tidy up"
    assert moved.new_path == "src/new.py"
    assert dead.detail.startswith(f"deleted in {tidy}")
    assert commit.state == "holds"


def test_a_shallow_clone_cannot_vouch_for_history_nor_deny_it(shop, tmp_path):
    first = shop.git("rev-list", "--max-parents=0", "HEAD").strip()
    clone = Repo.clone(shop.root.as_uri(), tmp_path / "clone", "--depth=1")
    found = verdicts(clone, f"{first}, PR 442, src/busy.py, never/was.py")
    assert [verdict.state for verdict in found] == ["unknown"] * 3 + ["obsolete"]


def test_what_a_sparse_checkout_leaves_out_is_not_dead(shop, tmp_path):
    clone = Repo.clone(shop.root, tmp_path / "clone", "--sparse")
    assert [v.state for v in verdicts(clone, "src/pay.py, pkg/, src/gone.py")] == ["unknown"] * 2 + [
        "obsolete"
    ]


def test_a_move_is_followed_once_it_is_staged(shop, tmp_path):
    repo = shop.copy_to(tmp_path / "copy")
    repo.git("mv", "src/pay.py", "src/checkout.py")
    (repo.root / "src/busy.py").rename(repo.root / "pkg/busy.py")
    assert [v.new_path for v in verdicts(repo, "src/pay.py, src/busy.py")] == ["src/checkout.py", ""]


def test_without_git_paths_are_still_checked(tmp_path):
    repo = Repo.create(tmp_path / "plain", git=False)
    repo.write("a.py", "")
    found = verdicts(repo, "a.py, b.py, commit abc1234, PR 4")
    assert [verdict.state for verdict in found] == ["holds", "obsolete", "unknown", "unknown"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"/.:#,*`([% \\\0", "..", "%00", "src", "pay.py", "L9", "x" * 300, "PR "])))
def test_no_evidence_text_is_a_crash(shop, pieces):
    evidence = "a" + "".join(pieces)
    assert {verdict.state for verdict in verdicts(shop, evidence, "LIMIT is 5")} <= {*CASES, "wrong"}


@pytest.fixture
def git_calls(monkeypatch):
    calls, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda line, **rest: calls.append(line) or run(line, **rest))
    return calls


def test_evidence_is_never_part_of_a_command_line(repo, git_calls):
    cited = ["--output=made.txt", "$(touch made.txt)", ":(top)made.txt", "a.py; touch made.txt"]
    remember(repo, *(fact(f"f{n}", f"Topic {n} exists", evidence=text) for n, text in enumerate(cited)))
    git_calls.clear()
    assert "dead-evidence" in codes(repo.check())
    assert "made.txt" not in repr(git_calls)
    assert not (repo.root / "made.txt").exists()


def test_git_is_asked_no_more_for_many_facts_than_for_few(repo, git_calls):
    for n in range(8):
        repo.write(f"old{n}.py", f"file {n}\n")
    repo.commit()
    for n in range(8):
        repo.git("mv", f"old{n}.py", f"new{n}.py")
        repo.commit()
    counts = []
    for size in (2, 8):
        cited = [f"README.md, old{n}.py, gone{n}.py, commit abc123{n}" for n in range(size)]
        remember(repo, *(fact(f"f{n}", f"Ticket {n} is done", evidence=text) for n, text in enumerate(cited)))
        git_calls.clear()
        assert ops(repo.check(), "open") == ["repoint"] * size
        counts.append(len(git_calls))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("statement", "path", "content", "found"),
    [
        ("MAX_RETRIES is 5", "a.py", "MAX_RETRIES = 7\n", "7"),
        ("MAX_RETRIES is 5.", "a.py", "# MAX_RETRIES = 5\nMAX_RETRIES: int = 7\n", "7"),
        ("The timeout is 30 seconds", "a.yaml", "timeout: 45\n", "45"),
        ("`region` is `eu-west-1`", "a.json", '{"region": "us-east-2"}', "us-east-2"),
        ("LOG_LEVEL=debug", ".env.example", "LOG_LEVEL=info\n", "info"),
        ("strict is true", "a.toml", "strict = false\n", "false"),
        ("node_version is 20.1.0", "a.yml", "node_version: 22.3.0\n", "22.3.0"),
        ("MAX_RETRIES is 5", "a.py", "MAX_RETRIES = 5\n", None),
        ("MAX_ROWS is 10,000", "a.py", "MAX_ROWS = 10_000\n", None),
        ("The timeout is 30 seconds", "a.js", "timeout: 30000,\n", None),
        ("TTL is 2h", "a.py", "TTL = 7200\n", None),
        ("MAX_RETRIES is 5", "a.py", "MAX_RETRIES = DEFAULT\n", None),
        ("LIMIT is 3600", "a.py", "LIMIT = 60 * 60\n", None),
        ("`MODE` is `fast`", "a.py", "MODE = chosen\n", None),
        ("LOG_LEVEL is configurable", "a.ini", "LOG_LEVEL = info\n", None),
        ("strict is true", "a.yml", "strict: yes\n", None),
        ("We cap retries to 5", "a.py", "MAX = 5\nretries = 0\n", None),
        ("PORT is 80", "a.ini", "[a]\nPORT = 81\n[b]\nPORT = 80\n", None),
    ],
)
def test_named_setting(statement, path, content, found):
    mismatch = changed_setting(statement, path, content)
    assert (mismatch and mismatch.found) == found


def test_a_changed_setting_is_reported_with_both_values_and_never_refreshed(repo):
    repo.write("app.py", "MAX_RETRIES = 7\n")
    remember(repo, fact("retries", "MAX_RETRIES is 5", evidence="app.py"))
    assert "the fact says MAX_RETRIES is 5, the file says 7" in finding(repo, "changed-evidence")["message"]
    assert ops(repo.check(), "open") == ["revoke"]


def test_a_secret_in_a_cited_file_is_not_quoted(repo):
    repo.write("app.py", f'BOT = "{TOKEN}"\n')
    remember(repo, fact("bot", "`BOT` is `unset`", evidence="app.py"))
    out = repo.hygiene("run").out
    assert "the file says" in out
    assert TOKEN[8:20] not in out + repo.read()


def test_an_old_fact_whose_file_has_changed_names_the_commits_until_it_is_refreshed(repo):
    remember(repo, fact("name", "The project has a name", as_of="2026-06-01"))
    repo.append("README.md", "More.\n")
    commit = repo.commit("Say more", when=LATER)
    assert f"{commit[:7]} 2026-12-10 Say more" in finding(repo, "changed-evidence")["message"]
    approve(repo, repo.proposal("refresh"), by="ben")
    assert "as_of: 2026-12-25" in repo.read()
    assert codes(repo.check()) == []


def test_repoint_follows_a_rename_drops_what_is_dead_and_keeps_the_rest(repo):
    repo.write("src/a.py", "def run(): ...\n")
    repo.write("data.py", "x\n")
    remember(repo, fact("run", "Jobs start in one place", evidence="src/a.py:run, a.py, data.py, PR 9"))
    repo.git("mv", "src/a.py", "src/b.py")
    repo.commit(when=LATER)
    approve(repo, repo.proposal("repoint"))
    assert "evidence: src/b.py:run, data.py, PR 9\n" in section(repo, "Durable")
    assert codes(repo.check()) == []


@pytest.mark.parametrize(("git_saw_it", "proposed"), [(False, []), (True, ["repoint"] * 5)])
def test_a_renamed_project_folder_is_one_finding_and_revokes_nothing(repo, git_saw_it, proposed):
    for n in range(5):
        repo.write(f"{'app' if git_saw_it else 'shop'}/m{n}.py", f"module {n}\n")
    remember(repo, *(fact(f"f{n}", f"Ticket {n} is done", evidence=f"app/m{n}.py") for n in range(5)))
    if git_saw_it:
        repo.git("mv", "app", "shop")
        repo.commit(when=LATER)
    result = repo.check()
    assert (codes(result), ops(result, "open")) == (["dead-evidence"], proposed)


def test_a_project_in_a_subfolder_checks_paths_from_there(repo):
    inner = Repo(repo.root / "service")
    inner.write("a.py", "x\n")
    remember(inner, fact("a", "It is here", evidence="a.py"))
    inner.git("mv", "a.py", "b.py")
    repo.commit(when=LATER)
    approve(inner, inner.proposal("repoint"))
    assert "evidence: b.py" in inner.read(STATE)
