"""Files are whole after any fault, and patterns mean the same in every Python that we claim."""

import ast
import itertools
import re

import pytest

from tests.helpers.injection import NOT_REACHED, run_with_fault
from tests.helpers.support import CHECKOUT, Repo


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_init_leaves_each_file_whole_or_absent(tmp_path, fault):
    (done := Repo.create(tmp_path / "done")).hygiene("init")
    for step in itertools.count(0, 2):
        repo = Repo.create(tmp_path / str(step))
        if run_with_fault(repo, ["init"], fault, step) == NOT_REACHED:
            break
        visible = repo.git("ls-files", "--others", "--exclude-standard").split()
        assert {
            name: repo.files()[name] for name in visible if ".gitignore" not in name
        }.items() <= done.files().items()
    assert step > 10


def test_no_pattern_has_a_possessive_group():
    """Python before 3.11.5 matches those wrongly."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert possessive.search("(?:ab)*+")
    for path in (CHECKOUT / "hygiene").rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        docs = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docs)
        assert not [text for text in texts if isinstance(text, str) and possessive.search(text)], path
