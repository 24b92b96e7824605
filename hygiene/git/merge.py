"""Git's own merge of lines, and the rules that give some files to our driver instead."""

import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hygiene.errors import ApplyError
from hygiene.git.run import run_git

DRIVER_KEY = "merge.hygiene.driver"


def merge_lines(base: Path, ours: Path, theirs: Path) -> tuple[bytes, bool]:
    """Returns the merged text, and whether it is clean. With `--diff3`, each side of a conflict keeps all its lines."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    paths = (str(path.resolve()) for path in (ours, base, theirs))
    reply = run_git(ours.resolve().parent, "merge-file", "--stdout", "--diff3", *labels, *paths)
    if not (reply.ok or reply.data):
        raise ApplyError(f"git could not merge {ours}: {reply.cause}")
    return reply.data, reply.ok


def _driver() -> str:
    return shlex.join([sys.executable, "-P", "-m", "hygiene", "merge"]).replace("%", "%%") + " %O %A %B"


def set_driver(root: Path) -> None:
    """Git takes a driver only from a clone's own settings."""
    run_git(root, "config", "--local", DRIVER_KEY, _driver()).checked("The merge driver could not be set")


def merge_rule(path: str, how: str) -> str:
    return f"/{path.replace(' ', '[[:space:]]')} merge={how}\n"


@contextmanager
def merge_options(rules: Mapping[str, str]) -> Iterator[list[str]]:
    """Yields git's options for one merge by these rules, in a clone that need not have them."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "attributes")
        file.write_text("".join(merge_rule(path, how) for path, how in rules.items()), "utf-8")
        yield ["-c", f"core.attributesFile={file}", "-c", f"{DRIVER_KEY}={_driver()}"]
