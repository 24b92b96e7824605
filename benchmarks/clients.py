"""Compares our model of loading with what the real Claude Code and Codex send to a stand-in server.

Usage: ./dev bench clients FOLDER, where `npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex` has run.
The clients get an empty environment, a temporary home and a dummy key, in a network namespace with only loopback.
"""

import fcntl
import json
import re
import shutil
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tabulate import tabulate

from benchmarks.common import scratch_folder
from hygiene.layouts.native.layout import Native
from hygiene.project import Project
from tests.helpers.support import Repo

MARK = re.compile(r"MARK\d+X")
LONG = "".join(f"- Rule {n} is about a part of the shop that needs some words. {{}}\n" for n in range(700))
CASES = {
    "instructions and rules": {
        "CLAUDE.md": "{}\n\n<!-- {} -->\n",
        "CLAUDE.local.md": "{}",
        ".claude/CLAUDE.md": "{}",
        ".claude/rules/a.md": "{}",
        ".claude/rules/deep/b.md": "---\ndescription: {}\n---\n{}",
        ".claude/rules/paths.md": "---\npaths: [src/**]\n---\n{}",
        ".claude/rules/globs.md": "---\nglobs: src/**\n---\n{}",
        ".claude/rules/c.mdc": "{}",
        ".claude/memory/MEMORY.md": "{}",
        ".claude/skills/x/SKILL.md": "---\nname: x\ndescription: A skill\n---\n{}",
        "src/CLAUDE.md": "{}",
        "AGENTS.md": "{}",
        "MEMORY-STATE.md": "# Memory State\n\n## Durable facts\n\n- {}\n",
    },
    "AGENTS.md alone": {
        "AGENTS.md": "{} @more.md",
        "more.md": "{}",
        ".claude/AGENTS.md": "{}",
        "src/AGENTS.md": "{}",
    },
    "a local file shadows it": {"AGENTS.md": "{}", "CLAUDE.local.md": "{}"},
    "imports": {
        "CLAUDE.md": "# See @h.md\n\n**@b.md**\n\n> @q.md\n\n"
        "Read @dot.md. And (@no.md), `@code.md`, @a\\ b.md and @t.txt\n\n@1.md\n",
        **dict.fromkeys(("h.md", "b.md", "q.md", "dot.md", "no.md", "code.md", "a b.md", "t.txt"), "{}"),
        **{f"{n}.md": f"{{}} @{n + 1}.md" for n in range(1, 7)},
    },
    "an override": {"AGENTS.md": "{}", "AGENTS.override.md": "{}"},
    "an empty override": {"AGENTS.md": "{}", "AGENTS.override.md": ""},
    "past the limit": {"AGENTS.md": LONG},
    "Codex's settings": {
        "TEAM.md": LONG,
        ".codex/config.toml": 'project_doc_max_bytes = 2000\nproject_doc_fallback_filenames = ["TEAM.md"]\n',
    },
}


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(
            self.rfile.read(int(self.headers["content-length"])).decode("utf-8", "replace")
        )
        self.send_response(400)
        self.end_headers()
        self.wfile.write(
            b'{"type": "error", "error": {"type": "invalid_request_error", "message": "a stand-in"}}'
        )

    def log_message(self, *_):
        pass


def raise_loopback():
    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH14x", b"lo", up))


def marked(folder, files):
    repo, numbers = Repo.create(folder), iter(range(10**6))
    for path, text in files.items():
        repo.write(path, re.sub(r"\{\}", lambda _: f"MARK{next(numbers)}X", text) + "\n" * bool(text))
    repo.commit()
    return repo


def modelled(repo, agent):
    native = Project.open(repo.root).memory.find(Native)
    sent = native.sent_at_start_up(agent) if native else {}
    return {
        mark for file, lines in sent.items() for n in lines for mark in MARK.findall(file.document.bare[n])
    }


def seen(server, programs, agent, repo, home):
    url = f"http://127.0.0.1:{server.server_port}"
    (home / ".codex").mkdir(parents=True)
    (home / ".codex/config.toml").write_text(
        f'model_provider = "own"\n[model_providers.own]\nname = "own"\nbase_url = "{url}/v1"\nenv_key = "KEY"\n'
        f'[projects.{json.dumps(str(repo.root))}]\ntrust_level = "trusted"\n'
    )
    folders = dict.fromkeys(str(Path(shutil.which(name)).parent) for name in ("node", "git", "sh"))
    env = {"HOME": str(home), "PATH": ":".join(folders), "KEY": "dummy"}
    env |= {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": url} if agent == "claude" else {}
    server.bodies.clear()
    with suppress(subprocess.TimeoutExpired):
        line = [programs / agent, "-p" if agent == "claude" else "exec", "Hello"]
        subprocess.run(
            line, cwd=repo.root, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=90
        )
    if not server.bodies:
        sys.exit(f"{agent} sent nothing to the stand-in.")
    return set(MARK.findall("".join(server.bodies)))


def compare(modules):
    raise_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.bodies, rows = [], []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for package in ("@anthropic-ai/claude-code", "@openai/codex"):
        print(package, json.loads((modules / package / "package.json").read_text())["version"])
    with scratch_folder() as folder:
        for number, (name, files) in enumerate(CASES.items()):
            repo = marked(Path(folder, str(number)), files)
            places = {mark: path for path in files for mark in MARK.findall(repo.read(path))}
            for agent in ("claude", "codex"):
                real = seen(server, modules / ".bin", agent, repo, Path(folder, f"{agent}{number}"))
                wrong = real ^ modelled(repo, agent)
                rows.append(
                    (
                        name,
                        agent,
                        len(places),
                        len(real),
                        len(wrong),
                        " ".join(sorted({places[m] for m in wrong})),
                    )
                )
    print(tabulate(rows, ["case", "client", "marked lines", "sent", "modelled wrongly", "in"]))
    return int(any(row[4] for row in rows))


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return compare(Path(sys.argv[1], "node_modules").resolve())
    return subprocess.call(
        ["unshare", "--net", "--map-root-user", sys.executable, "-m", "benchmarks.clients", sys.argv[1]]
    )


if __name__ == "__main__":
    sys.exit(main())
