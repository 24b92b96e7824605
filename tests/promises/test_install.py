"""The product as a user gets it: installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.claims.helpers import rot
from tests.helpers.support import CHECKOUT, Repo
from tests.reader.helpers import MENDED, start

SHIPPED = [
    "hygiene",
    "policies",
    "reports",
    "schedules",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
]


def pip(*arguments):
    quiet = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *quiet], check=True)


@pytest.mark.parametrize("origin", ["wheel", "git url"])
def test_it_works_once_installed(tmp_path, agent, origin):
    source, site = Repo.create(tmp_path / "source"), tmp_path / "site"
    for name in SHIPPED:
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, source.root / name)
    source.commit()
    if origin == "wheel":
        pip("wheel", source.root, "--wheel-dir", tmp_path)
    pip(
        "install",
        next(tmp_path.glob("*.whl"), f"git+{source.root.as_uri()}"),
        "--target",
        site,
        "--no-compile",
    )
    shutil.rmtree(source.root)
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {"bin", "hygiene"}

    project = Repo.create(tmp_path / "project")

    def installed(*arguments, stdin=b""):
        environment = os.environ | {"PYTHONPATH": str(site), "TMPDIR": str(tmp_path)}
        line = [sys.executable, site / "bin" / "hygiene", *arguments]
        return subprocess.run(
            line, cwd=project.root, env=environment, input=stdin, capture_output=True, check=True
        ).stdout

    assert any(p["status"] == "applied" for p in json.loads(installed("demo", "--json"))["proposals"])
    installed("init", "--tool", "claude")
    assert {"memory-hygiene.yaml", ".claude/skills/memory-write/SKILL.md"} <= set(project.files())
    assert b"<html" in installed("report", "--format", "html")

    mended = Repo.create(tmp_path / "mended")
    start(mended)
    installed("fix", "--agent", "command", "--root", mended.root)
    assert MENDED in mended.read("CLAUDE.md")

    rot(mended, "Totals are in `sums.py`.", {"sums.py": "TOTAL = 1\n"}, {"sums.py": None})
    event = {"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(mended.root)}
    # On a slow machine the first call runs out of patience, and leaves its look for a later one.
    answers = (installed("hook", stdin=json.dumps(event).encode()) for _ in range(10))
    assert any(b"sums.py" in answer for answer in answers)
