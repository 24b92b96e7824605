"""A chat endpoint on loopback, with scripted answers."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hygiene.compare.llm import Model

SILENCE = object()


class Endpoint(ThreadingHTTPServer):
    reply: object = "SKIP"
    """A message, an HTTP status, a raw body, or SILENCE."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.authorizations: list[str] = []
        self.requests: list[tuple[dict, dict]] = []
        self.refused: set[str] = set()
        self.closing = threading.Event()

    def model(self, token_cap: int = 10_000, timeout: float = 10) -> Model:
        return Model(self.url, "tiny", token_cap=token_cap, timeout=timeout)


class Handler(BaseHTTPRequestHandler):
    server: Endpoint

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((dict(self.headers), request))
        self.server.authorizations.append(self.headers["Authorization"])
        reply = 400 if self.server.refused & request.keys() else self.server.reply
        if reply is SILENCE:
            self.server.closing.wait()
            return
        completion = {"choices": [{"message": {"content": str(reply)}}], "usage": {"total_tokens": 200}}
        body = reply if isinstance(reply, bytes) else json.dumps(completion).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[Endpoint]:
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
