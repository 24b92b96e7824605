"""A bare repository and a local server that together play GitHub."""

import json
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from tests.helpers.support import Repo

BRANCH = "hygiene/weekly"


class _PullRequests(BaseHTTPRequestHandler):
    def answer(self):
        hub, address = self.server.hub, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        number = address.path.removeprefix("/repos/team/shop/pulls").strip("/")
        status, headers = hub.failures.pop() if hub.failures else (200, {})
        if status != 200:
            reply = {"message": "Not now"}
        elif self.headers["Authorization"] != "Bearer job-token":
            status, reply = 401, {"message": "Bad credentials"}
        elif self.command == "GET":
            reply = [p for p in hub.open_pulls() if [f"team:{p['head']}"] == parse_qs(address.query)["head"]]
        elif self.command == "PATCH":
            reply = hub.pulls[int(number) - 1]
            reply.update(sent)
        elif hub.allows_pulls:
            reply = sent | {
                "number": len(hub.pulls) + 1,
                "state": "open",
                "html_url": "https://example.com/pull",
            }
            hub.pulls.append(reply)
        else:
            status, reply = 403, {"message": "Not permitted"}
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


class Hub:
    def __init__(self, folder, port):
        self.folder, self.port, self.names = folder, port, count()
        self.pulls, self.allows_pulls, self.summary = [], True, ""
        self.failures = []
        self.remote = Repo.create(folder / "remote.git", git=False)
        self.remote.git("init", "-q", "--bare", "-b", "main")

    def open_pulls(self):
        return [pull for pull in self.pulls if pull["state"] == "open"]

    def host(self, repo, *options):
        written = repo.json("schedule", "github", "--install-from", "./tool", *options)
        (text,) = written["files"].values()
        self.step = yaml.safe_load(text)["jobs"]["hygiene"]["steps"][-1]
        repo.write(".github/workflows/memory-hygiene.yml", text)
        repo.commit()
        repo.git("push", "-q", str(self.remote.root), "main")

    def clone(self, *options):
        return Repo.clone(self.remote.root.as_uri(), self.folder / f"clone-{next(self.names)}", *options)

    def read(self, branch, path="MEMORY-STATE.md"):
        return self.remote.git("show", f"{branch}:{path}")

    def tip(self, branch=BRANCH):
        return self.remote.git("rev-parse", branch).strip()

    def run(self, now, event="schedule", code=0, runner=None):
        """The generated workflow's last step, in a fresh clone."""
        runner = runner or self.clone("-b", BRANCH if event == "push" else "main")
        summary = self.folder / f"summary-{next(self.names)}"
        summary.touch()
        environment = dict.fromkeys(self.step.get("env", ()), "job-token") | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": event,
            "GITHUB_REPOSITORY": "team/shop",
            "GITHUB_API_URL": f"http://127.0.0.1:{self.port}",
            "GITHUB_STEP_SUMMARY": str(summary),
            "no_proxy": "127.0.0.1",
        }
        with pytest.MonkeyPatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, value)
            project = Repo(runner.root / self.step.get("working-directory", "."))
            outcome = project.hygiene(*shlex.split(self.step["run"])[1:], now=now, code=code)
        self.summary = summary.read_text("utf-8")
        return outcome

    def push(self, branch, change, when, author="ana"):
        person = self.clone("-b", branch)
        change(person)
        commit = person.commit(when=when, author=author)
        person.git("push", "-q")
        return commit

    def squash(self, when):
        (pull,) = self.open_pulls()
        self.push("main", lambda person: person.git("merge", "--squash", f"origin/{pull['head']}"), when)
        pull["state"] = "closed"


@contextmanager
def serving(folder):
    with HTTPServer(("127.0.0.1", 0), _PullRequests) as server:
        server.hub = Hub(folder, server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.hub
        server.shutdown()
