"""A canary in an ignored, untracked or linked file reaches no tracked file, and no output meant for others."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.markdown.secrets import find_secrets
from tests.helpers.support import EFFORT, STATE, TOKEN, Repo, fact, later, ops, state_text
from tests.helpers.tiers import applying
from tests.reader.helpers import THREE, correction, id_of, start, submit

CANARY = "zanzibar"
SHARED = "- Run the linter before you push any branch.\n"
NOTES = (
    f"# {CANARY} notes\n\n{SHARED}- The {CANARY} box reboots on Sundays.\n- The {CANARY} box reboots on Sundays.\n"
    f"- The cache holds 90 entries for {CANARY}.\n- Helpers for {CANARY} live in `src/util.py`.\n"
    f"- See [{CANARY}](gone-{CANARY}.md).\n- Yesterday we moved {CANARY} to Redis.\n"
)
VALUES = f'"""Settings of the {CANARY} deployment, kept here."""\nDB_NAME = "{CANARY}"\nPOOL_SIZE = 9  # {CANARY}\n'
MEMORY = f"""# Shop

@notes/mine.md

{SHARED}- The cache holds 70 entries.
- `DB_NAME` is `shop_dev`, and `POOL_SIZE` is 4.
- Settings are in `conf/app.py`, beside the others in `conf/`.
- Helpers live in `src/util.py`. See [the guide](docs/guide.md).
"""
PLACES = {
    "conf/app.py": VALUES,
    ".env.prod": f"DB_NAME={CANARY}\n",
    f"conf/{CANARY}.py": VALUES,
    f"{CANARY}/guide.md": NOTES,
    "notes/mine.md": NOTES,
    "AGENTS.md": NOTES,
    "api/CLAUDE.md": NOTES,
    ".claude/rules/mine.md": NOTES,
    ".claude/memory/topic.md": f"---\nname: {CANARY}\ndescription: {CANARY}\ntype: project\n---\n\n{NOTES}",
}
WAYS = ["ignored", "untracked", "link to ignored", "link to untracked", "assume-unchanged"]


def hide(repo, path, way, number):
    """Commits what stands for the file, and returns a function that plants the canary."""
    real = f"hidden/{number}{Path(path).suffix}" if way.startswith("link") and CANARY not in path else path
    if real != path:
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to("../" * path.count("/") + real)
    if way.endswith("ignored"):
        repo.append(".git/info/exclude", f"/{real}\n")
    is_tracked = way == "assume-unchanged" and CANARY not in path
    if is_tracked:
        repo.write(path, 'DB_NAME = "shop_dev"\n' if path.endswith(".py") else "\n")

    def plant():
        if is_tracked:
            repo.git("update-index", "--assume-unchanged", path)
        repo.write(real, PLACES[path])

    return plant


@settings(max_examples=15 * EFFORT)
@given(st.fixed_dictionaries({path: st.sampled_from(WAYS) for path in PLACES}))
def test_no_canary_gets_out(ways):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder))
        repo.write(".git/info/exclude", "")
        repo.write("CLAUDE.md", MEMORY)
        repo.write(".claude/memory/MEMORY.md", "# Index\n")
        repo.write(STATE, state_text(durable=fact("db", "`DB_NAME` is `shop_dev`.", evidence="conf/app.py")))
        repo.write("memory-hygiene.yaml", "phase: 3\nreport_only_days: 0\nmax_score_drop: 100\n")
        for path in ("src/util.py", "conf/base.py", "docs/guide.md"):
            repo.write(path, f"# About {path}\n")
        plants = [hide(repo, path, way, number) for number, (path, way) in enumerate(ways.items())]
        repo.commit()
        repo.git("mv", "src/util.py", "src/tools.py")
        repo.git("rm", "-q", "docs/guide.md")
        repo.commit(when="2026-06-01T12:00:00Z")
        for plant in plants:
            plant()

        assert CANARY in json.dumps(repo.check())
        repo.hygiene("run", "--commit")
        for_others = [
            ("check", "--format", "sarif"),
            ("audit",),
            ("audit", "--json"),
            ("report", "--format", "md"),
        ]
        said = [repo.hygiene(*command, code=None).out for command in for_others]
        repo.hygiene("fix", "--by", "ana", "--commit", now=later(minutes=1))
        repo.hygiene("approve", "--op", "dedupe", "--all", "--by", "ana", "--commit", now=later(minutes=2))
        repo.hygiene("run", "--commit", now=later(minutes=3))
        said += [repo.hygiene(*command, now=later(minutes=4), code=None).out for command in for_others]

        assert "src/tools.py" in repo.git("show", "HEAD:CLAUDE.md") and all(said)
        for text in (*said, repo.git("log", "--all", "-p", "--text"), repo.git("diff", "HEAD")):
            assert CANARY not in text


def test_a_name_that_only_a_new_file_has_is_not_called_gone(repo):
    repo.write("pay.py", "def settle_invoice():\n    pass\n")
    repo.write("CLAUDE.md", "- Call `settle_invoice()` to close a bill.\n")
    repo.commit()
    repo.write("pay.py", "")
    repo.commit(when="2026-06-01T12:00:00Z")
    assert repo.check()["findings"]
    repo.write("billing.py", "def settle_invoice():\n    pass\n")
    assert not repo.check()["findings"]


@pytest.fixture
def with_private_notes(repo):
    start(repo)
    repo.write(
        "CLAUDE.local.md", f"- The {CANARY} account is the one that pays late.\n- 桑给巴尔账户总是迟付\n"
    )
    return repo


@pytest.mark.parametrize("words", [CANARY.title(), "the one that pays late", "巴尔账户"])
def test_a_verdict_cannot_carry_a_private_note_into_a_tracked_file(with_private_notes, words):
    repo = with_private_notes
    absent = {"id": id_of(repo, "euros"), "verdict": "holds", "proof": [{"absent": words}]}
    result = submit(repo, correction(repo, f"Refunds are tried three times for {words}."), absent, code=1)
    assert ["only a private note" in row["reason"] for row in result["refused"]] == [True, True]
    assert ops(submit(repo, correction(repo, proof=THREE)), "open") == ["correct"]
    proposal = repo.proposal("correct")["id"]
    assert (
        "only a private note" in repo.hygiene("reject", proposal, "--verifier", "--reason", words, code=1).err
    )


# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Lm2Xv9" + "Rt4Kp8Zc" + "1Nb6Wd3H" + "j5Fs0Gy2"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"The key {start}{RANDOM} works"
            for start in ("glrt-", "GOCSPX-", "hvs.", "dop_v1_", "shpat_", "lin_api_")
        ),
        f"sshpass -p {RANDOM[:10]} ssh box",
        f"docker login -u ana -p '{RANDOM[:12]}' registry",
        f"redis-cli -h cache -a {RANDOM[:12]}",
        f"psql --password {RANDOM[:12]}",
        f"Set-Cookie: PHPSESSID={RANDOM}; Path=/",
        f"https://shop.blob.test/a?sv=1&sig={RANDOM}",
        f"AccountKey={RANDOM}==",
        "Authorization: Basic " + "YW5hOmh1bnRlcjI=",
        f"machine git.test login ana password {RANDOM[:10]}",
        TOKEN,
    ],
)
def test_usual_shapes_of_secret_are_found(text):
    assert len(find_secrets(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "sshpass -p $PASSWORD ssh box",
        "mongosh -p 27017 and redis-cli -p 6379",
        "docker login --password-stdin registry2",
        "Cookie: sessionid=<your-session-id>",
        "dapi_client_factory_for_version2_endpoints",
        "see pul-request-template-for-release-2026",
        "Authorization: Basic credentials-go-here",
        "--token ${GITHUB_TOKEN}",
    ],
)
def test_their_look_alikes_are_not(text):
    assert not find_secrets(text)


@pytest.mark.parametrize("how", ["--assume-unchanged", "--skip-worktree", "filter"])
def test_a_tiered_file_whose_text_git_is_not_given_stays_private(repo, how):
    repo.git("config", "filter.crypt.clean", "tr a-z n-za-m")
    repo.write(".gitattributes", f"{STATE} filter=crypt\n" if how == "filter" else "")
    applying(repo)
    if how != "filter":
        repo.git("update-index", how, STATE)
    repo.edit(STATE, "walrus", CANARY)
    assert "expire" in ops(repo.json("run", "--commit"), "applied")
    assert repo.git("log", "--all", "--oneline", "-S", CANARY) == ""


@pytest.mark.parametrize("host, is_refused", [(CANARY, True), ("elsewhere", False)])
def test_a_verdict_cannot_carry_a_value_of_an_ignored_env_file(repo, host, is_refused):
    repo.write("db.py", 'host = os.environ["DB_HOST"]\n')
    repo.write(".gitignore", ".env\n")
    repo.write(".env", f"DB_HOST={CANARY}\n")
    repo.write("CLAUDE.md", "# Notes\n\n- The database runs on localhost.\n")
    repo.commit()
    verdict = {"id": id_of(repo, "database"), "verdict": "wrong", "text": f"- The database runs on {host}."}
    verdict["proof"] = [{"path": "db.py", "quote": "DB_HOST"}]
    repo.hygiene("audit", "--submit", "-", "--by", "bot", stdin=json.dumps(verdict), code=None)
    repo.hygiene("run")
    assert (host.encode() not in repo.files().get(".hygiene/audit.jsonl", b"")) == is_refused


@pytest.mark.parametrize(
    "text",
    [
        "Server=x;User Id=sa;Pwd=" + "Xk29fjw0qLz;",
        "clone https://" + "a1b2c3d4e5" * 4 + "@example.org/o/r.git",
        "MAILGUN_KEY=key-" + "3ax6xnjp29jd6fds4gc373sgvjxteol0",
        "AWS_SECRET_ACCESS_KEY=/" + "JalrXUtnFEMI9K7MDENG3bPxRfiCYzq81Lm0aBc",
        "SECRET_KEY_BASE=" + "9f8a7b6c5d" * 4,
        "postgres://app:" + "p@ssW0rd91x@db/x",
        'SECRET_KEY="' + '8x(k2@v#q9z!m4w)e7r^t1y6u3i0o5p"',
        "the root password for staging is " + "Xk29fjw0qLy",
    ],
)
def test_a_secret_is_known_by_where_it_stands(text):
    assert find_secrets(text)
