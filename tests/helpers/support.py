"""A real project in a real repository, driven through the real command."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from hygiene.cli import cli

CHECKOUT = Path(__file__).parents[2]
CORPUS = CHECKOUT.parent / "shared" / "corpus"
NOW = datetime(2026, 12, 25, 9, tzinfo=UTC)
STATE = "MEMORY-STATE.md"
STORE = ".git/hygiene"
# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

EFFORT = int(os.environ.get("EFFORT", "1"))
"""Multiplies the cases of the slowest property tests."""

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the shared corpus is not beside this checkout")


def later(**span):
    return NOW + timedelta(**span)


def state_text(scratch="", episodic="", durable=""):
    sections = {"Durable facts": durable, "Episodic (recent)": episodic, "Scratch (session)": scratch}
    body = "".join(f"\n## {title}\n\n{text.strip() or '_None yet._'}\n" for title, text in sections.items())
    return "# Memory State\n\nLast hygiene: never\n" + body


def fact(name, text, **fields):
    usual = {"confidence": "decided", "owner": "ana", "evidence": "README.md", "status": "active"}
    fields = usual | {"as_of": "2026-12-01"} | fields
    return f"- id: {name}\n  fact: {text}\n" + "".join(f"  {k}: {v}\n" for k, v in fields.items() if v)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@dataclass
class Repo:
    root: Path

    @classmethod
    def create(cls, root, *, git=True):
        root.mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        if git:
            repo.git("init", "-q", "-b", "main")
        return repo

    @classmethod
    def clone(cls, source, root, *options):
        subprocess.run(
            ["git", "clone", "-q", *options, str(source), str(root)], check=True, capture_output=True
        )
        return cls(root)

    def copy_in(self, folder):
        for path in folder.rglob("*"):
            if path.is_file():
                self.write(path.relative_to(folder), path.read_bytes())
        return self

    def copy_to(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Repo(root)

    def write(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)

    def append(self, path, text):
        with (self.root / path).open("ab") as file:
            file.write(text.encode())

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def read(self, path=STATE):
        return (self.root / path).read_bytes().decode()

    def memory(self):
        """The tiered file without the two parts that every pass rewrites."""
        return without_our_lines(self.read())

    def archive(self):
        """With the one that lies in the private store while the project has none of our files."""
        books = (
            path
            for home in ("", ".git/hygiene/unadopted/")
            for path in self.root.glob(home + "memory-archive/2*.md")
        )
        return "".join(path.read_text("utf-8") for path in sorted(books))

    def files(self):
        found = (path for path in self.root.rglob("*") if path.is_file())
        return {str(p.relative_to(self.root)): p.read_bytes() for p in found if ".git" not in p.parts}

    def stored(self):
        """The bytes of every file in the private store, joined."""
        return b"".join(path.read_bytes() for path in (self.root / STORE).rglob("*") if path.is_file())

    def git(self, *arguments, **environment):
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, env=os.environ | environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def commit(self, message="Work", when="2026-05-01T12:00:00Z", author="ana"):
        when = when if isinstance(when, str) else when.isoformat()
        self.git("add", "-A")
        who = f"{author} <{author}@example.com>"
        self.git(
            "commit",
            "-q",
            "--allow-empty",
            "-m",
            message,
            "--author",
            who,
            "--date",
            when,
            GIT_COMMITTER_DATE=when,
        )
        return self.git("rev-parse", "HEAD").strip()

    def _arguments(self, arguments, now):
        return [*map(str, arguments), "--root", str(self.root), "--now", now.isoformat()]

    def hygiene(self, *arguments, now=NOW, stdin=None, code=0):
        """Runs the command in this process. `code=None` accepts any exit status."""
        done = CliRunner().invoke(cli, self._arguments(arguments, now), input=stdin, catch_exceptions=False)
        assert code in (None, done.exit_code), done.output
        return Outcome(done.exit_code, done.stdout, done.stderr)

    def json(self, *arguments, now=NOW, code=0):
        return self.hygiene(*arguments, "--json", now=now, code=code).json

    def check(self, now=NOW):
        return self.json("check", now=now, code=None)

    def command_line(self, *arguments, now=NOW):
        return [sys.executable, "-m", "hygiene", *self._arguments(arguments, now)]

    def process(self, *arguments, now=NOW, **environment):
        """Runs the command as a process of its own."""
        line = self.command_line(*arguments, now=now)
        done = subprocess.run(
            line, env=os.environ | environment, capture_output=True, stdin=subprocess.DEVNULL
        )
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    def proposal(self, op, words="", now=NOW):
        (found,) = [p for p in self.check(now)["proposals"] if p["op"] == op and words in p["reason"]]
        return found

    def tick(self, proposal):
        (line,) = [line for line in self.read().split("\n") if f"hygiene:{proposal['id']}" in line]
        self.edit(STATE, line, line.replace("- [ ]", "- [x]", 1))


def without_our_lines(text):
    kept, ours = [], False
    for line in text.splitlines(keepends=True):
        ours = "Hygiene proposals" in line if line.startswith("#") else ours
        if not ours and "Last hygiene" not in line:
            kept.append(line)
    return "".join(kept)


def codes(result):
    return sorted(finding["code"] for finding in result["findings"])


def ops(result, status):
    return sorted(proposal["op"] for proposal in result["proposals"] if proposal["status"] == status)
