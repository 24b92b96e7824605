"""Runs the real Claude Code and Codex against a stand-in server, and returns what they sent to it."""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_BINARIES = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
}


def find_client(folder, name):
    return next(Path(folder, "node_modules").resolve().glob(_BINARIES[name]), None)


def has_only_loopback():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def in_a_namespace(module, arguments):
    """Runs the module again where there is no network but loopback."""
    script = 'ip link set lo up && exec "$@"'
    command = ["unshare", "-rn", "sh", "-c", script, "sh", sys.executable, "-m", module, *arguments]
    return subprocess.run(command).returncode


class _Refusing(BaseHTTPRequestHandler):
    """The first request is all that we want, and a refusal ends the client's turn."""

    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        body = json.dumps({"type": "error", "error": {"type": "invalid_request_error", "message": "Seen."}})
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def client_environment(binary, project, home, url):
    """All that the client gets: a temporary home, a dummy key and the stand-in's address."""
    environment = {"HOME": str(home), "PATH": f"{binary.parent}:/usr/bin:/bin"}
    if binary.name == "claude":
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        return environment | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", **quiet}
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(
        f'model_provider = "stand-in"\n[model_providers.stand-in]\nname = "stand-in"\nbase_url = "{url}/v1"\n'
        f'env_key = "DUMMY_KEY"\n[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n'
    )
    return environment | {"DUMMY_KEY": "dummy"}


def sent_by(binary, project, home):
    """The bodies of its requests at start-up in the project, as one text."""
    assert has_only_loopback()
    with ThreadingHTTPServer(("127.0.0.1", 0), _Refusing) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        environment = client_environment(binary, project, home, f"http://127.0.0.1:{server.server_port}")
        done = subprocess.run(
            [binary, "-p" if binary.name == "claude" else "exec", "Hello"],
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=90,
        )
        server.shutdown()
    assert server.bodies, f"{binary.name} sent nothing: {done.stderr.decode()[-500:]}"
    return b"\n".join(server.bodies).decode("utf-8", "replace")
