import pytest

from tests.helpers.projects import STALE, TRUE, auto_memory, everything, hygiene, moved
from tests.helpers.support import codes


@pytest.fixture
def three(tmp_path):
    made = [
        moved(tmp_path / name, text) for name, text in (("good", TRUE), ("stale", STALE), ("broken", TRUE))
    ]
    made[2].write("memory-hygiene.yaml", "phase: nine\n")
    return made


@pytest.mark.parametrize("command", ["check", "status", "proposals", "run"])
def test_a_broken_project_comes_first_and_stops_no_other(three, command):
    done = hygiene(command, *(repo.root for repo in three), "--json")
    broken, *others = done.json["projects"]
    assert done.code == 2 and broken["path"] == str(three[2].root) and "phase" in broken["error"]
    assert len(others) == 2 and not any("error" in other for other in others)


def test_each_project_has_the_result_that_it_has_alone(three):
    good, stale, _ = three
    listed = hygiene("check", good.root, stale.root, "--json").json["projects"]
    assert listed == [{"path": str(repo.root)} | repo.check() for repo in (stale, good)]
    assert hygiene("check", good.root, stale.root, "--strict").code == 1
    assert "projects" not in hygiene("check", good.root, "--json").json


def test_one_queue_names_the_project_of_each_proposal(three):
    good, stale, _ = three
    shown = hygiene("proposals", good.root, stale.root).out
    assert f"--review --root {stale.root}" in shown and stale.proposal("repoint")["id"] in shown


def test_a_project_named_twice_runs_once(three):
    good = three[0]
    assert hygiene("run", good.root, f"{good.root}/.").code == 0
    assert len(good.read(".hygiene/runs.jsonl").splitlines()) == 1


def test_every_auto_memory_is_checked_against_its_own_repository(tmp_path, home):
    for name in ("alpha", "beta.js", "my app"):
        auto_memory(home, moved(tmp_path / name).root, STALE)
    auto_memory(home, moved(tmp_path / "delta").root, TRUE)
    gone = auto_memory(home, tmp_path / "gone", STALE)
    before = everything(tmp_path)

    result = hygiene("check", "--claude-memory", "--json").json
    found = {project["path"].rpartition("/")[2]: codes(project) for project in result["projects"]}
    assert found == {
        "alpha": ["dead-evidence"],
        "beta.js": ["dead-evidence"],
        "my app": ["dead-evidence"],
        "delta": [],
    }
    assert result["gone"] == [str(gone.parent)]
    shown = hygiene("check", "--claude-memory").out
    assert shown.count("is now src/tools.py") == 3 and str(gone.parent) in shown and "init --private" in shown
    assert {
        path: data for path, data in everything(tmp_path).items() if "hygiene-cache" not in path.parts
    } == before


def test_a_transcript_settles_which_of_two_folders_a_name_means(tmp_path, home):
    moved(tmp_path / "a-b")
    auto_memory(home, moved(tmp_path / "a.b").root, STALE, ran_in=tmp_path / "a.b/src")
    (only,) = hygiene("check", "--claude-memory", "--json").json["projects"]
    assert only["path"] == str(tmp_path / "a.b")


def test_a_home_with_no_auto_memory_says_so():
    done = hygiene("check", "--claude-memory")
    assert (done.code, done.out) == (0, "No auto memory was found.\n")
