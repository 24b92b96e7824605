import gc
import os

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.helpers.support import CHECKOUT, Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    # Shrinking a case that runs real commands takes minutes.
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")
# As the command's own entry point does, which most tests go around.
gc.set_threshold(200_000, 20, 20)


@pytest.fixture(autouse=True, scope="session")
def plain_environment(tmp_path_factory):
    """No test sees the machine's git settings, home folder or CI."""
    home = tmp_path_factory.mktemp("home")
    (home / "template").mkdir()
    # No sample hooks and no maintenance after each commit: thousands of repositories are made.
    quick = f"[init]\ntemplateDir = {(home / 'template').as_posix()}\n[maintenance]\nauto = false\n[gc]\nauto = 0\n"
    (home / ".gitconfig").write_text("[user]\nname = tester\nemail = tester@example.com\n" + quick)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "HYGIENE_", "CLAUDE_", "XDG_")) or name in (
                "CI",
                "MEMORY_PAUSE",
            ):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / ".gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
        patch.setenv("XDG_STATE_HOME", str(home / "state"))
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        patch.setenv("PYTHONPATH", str(CHECKOUT))
        yield


@pytest.fixture
def repo(tmp_path):
    made = Repo.create(tmp_path / "project")
    made.write("README.md", "# A project\n")
    return made


@pytest.fixture
def rotten(tmp_path):
    made = Repo.create(tmp_path / "rotten").copy_in(CHECKOUT / "tests/data/rotten")
    made.commit()
    return made


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name, folder in {
        "CLAUDE_CONFIG_DIR": "claude",
        "XDG_STATE_HOME": "state",
        "XDG_CONFIG_HOME": "config",
    }.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    return tmp_path / "claude"


@pytest.fixture
def agent(tmp_path_factory, monkeypatch):
    from tests.reader.helpers import Agent

    return Agent(tmp_path_factory.mktemp("agent"), monkeypatch)
