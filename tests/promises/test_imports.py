"""The source has no import cycle, and only `hygiene/git/` builds git's arguments."""

import re
from graphlib import TopologicalSorter

import grimp

from tests.helpers.support import CHECKOUT


def test_no_file_imports_itself_by_way_of_others():
    graph = grimp.build_graph("hygiene", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_only_the_git_package_starts_git():
    starts_git = re.compile(r"\bgit\.(?:ask|probe|run)\(|\brun_(?:git|remote)\(")
    files = [
        path for path in (CHECKOUT / "hygiene").rglob("*.py") if starts_git.search(path.read_text("utf-8"))
    ]
    assert {path.parent.name for path in files} == {"git"}
