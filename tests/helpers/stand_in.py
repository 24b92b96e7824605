"""A server that speaks just enough of the Messages and Responses APIs to lead a real client through a turn."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def _messages(calls, text):
    blocks = [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": {}}
        for n, (name, _) in enumerate(calls)
    ]
    deltas = [{"type": "input_json_delta", "partial_json": json.dumps(arguments)} for _, arguments in calls]
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    pairs = list(zip(blocks, deltas, strict=True))
    for index, (block, delta) in enumerate(
        pairs or [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    ):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if calls else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _responses(calls, text):
    items = [
        {"type": "function_call", "call_id": f"call_{n}", "name": name, "arguments": json.dumps(arguments)}
        for n, (name, arguments) in enumerate(calls)
    ]
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    for item in items or [
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    ]:
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    yield {"type": "response.completed", "response": {"id": "resp_1", "usage": usage}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetched.append(self.path)
        self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.bodies.append(body)
        events = (_responses if "responses" in self.path else _messages)(*self.server.turn(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode())

    def log_message(self, *_):
        pass


@contextmanager
def standing_in(turn):
    """`turn` takes a request's body, and returns the tool calls to ask for, or none and the last text."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.bodies, server.fetched, server.turn = [], [], turn
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
