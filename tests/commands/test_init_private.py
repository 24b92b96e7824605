from tests.helpers.projects import STALE, TRUE, auto_memory, everything, hygiene, moved
from tests.helpers.support import later


def test_a_private_project_is_mended_and_undone_with_no_file_of_ours_in_it(tmp_path, home):
    repo = moved(tmp_path / "app", STALE)
    memory = auto_memory(home, repo.root, STALE + "- The port is fixed.\n")
    files, branches = repo.files(), repo.git("for-each-ref")

    repo.hygiene("init", "--private")
    repo.hygiene("run", "--apply")
    repo.hygiene("fix", "--by", "ana", now=later(minutes=1))
    assert repo.files() == files | {"CLAUDE.md": TRUE.encode()} and "src/tools.py" in memory.read_text()
    assert repo.git("for-each-ref") == branches

    repo.hygiene("undo", now=later(minutes=2))
    assert repo.files() == files and "src/util.py" in memory.read_text()


def test_one_schedule_serves_every_private_project(tmp_path):
    repos = [moved(tmp_path / name, STALE) for name in ("one", "two", "gone")]
    for repo in repos:
        repo.hygiene("init", "--private")
    repos[2].root.rename(tmp_path / "elsewhere")
    (line,) = {repo.hygiene("schedule", "cron").out for repo in repos[:2]}
    assert "run --due --quiet --all-private" in line

    def modes():
        return [p["mode"] for p in hygiene("run", "--due", "--all-private", "--json").json["projects"]]

    assert (modes(), modes()) == (["full", "full"], ["none", "none"])
    idle = hygiene("run", "--due", "--quiet", "--all-private")
    assert idle.out + idle.err == ""
    assert str(repos[2].root) in hygiene("status", "--all-private").err


def test_records_in_the_repository_are_never_hidden(tmp_path):
    repo = moved(tmp_path / "app", TRUE)
    repo.hygiene("init")
    before = everything(tmp_path)
    assert "would hide" in repo.hygiene("init", "--private", code=2).err
    assert everything(tmp_path) == before


def test_a_private_project_is_not_committed(tmp_path):
    repo = moved(tmp_path / "app", STALE)
    repo.hygiene("init", "--private")
    head = repo.git("rev-parse", "HEAD")
    assert "is private" in repo.hygiene("run", "--commit", code=None).out
    assert repo.git("rev-parse", "HEAD") == head
    repo.hygiene("schedule", "github", code=2)
