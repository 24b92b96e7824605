"""A full or closed output and Ctrl-C end with one line."""

import os
import subprocess

import pytest

from hygiene.loop import passes
from tests.helpers.tiers import applying


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")  # noqa: PTH110
@pytest.mark.parametrize("command", [["check"], ["check", "--json"], ["run", "--due"], ["check", "--help"]])
@pytest.mark.parametrize("output", ["full", "closed", "a pipe with no reader"])
def test_an_output_that_cannot_be_written(repo, command, output):
    applying(repo).hygiene("run")
    reader, writer = os.pipe()
    os.close(reader)
    redirect = {"full": ">/dev/full", "closed": ">&-"}.get(output, "")
    line = ["sh", "-c", f'exec "$@" {redirect}', "sh", *repo.command_line(*command)]
    done = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 2 and done.stderr.startswith("hygiene: ") and done.stderr.count("\n") == 1


def test_ctrl_c(repo, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(passes, "plan_pass", interrupt)
    done = applying(repo).hygiene("check", code=130)
    assert done.err.startswith("hygiene: interrupted") and done.err.count("\n") == 1
