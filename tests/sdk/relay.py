"""Stands between the examples and the server, to note what they ask and to have two accidents at known moments."""

import http.client
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from server import Server

CRASH_TICK = 5


@dataclass
class Write:
    token: str
    route: str
    key: str | None
    body: Any
    status: int
    reply: Any


class Relay(ThreadingHTTPServer):
    """Kills the server once it has committed the victim's batch for `CRASH_TICK`, and loses that reply."""

    def __init__(self, backend: Server, victim: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.backend, self.victim = backend, victim
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.writes: list[Write] = []
        self.streams: list[str] = []
        self.has_crashed = self.has_damaged = False
        self.is_down = threading.Event()

    def crashes_after(self, write: Write) -> bool:
        self.writes.append(write)
        if self.has_crashed or write.token != self.victim or write.body.get("tick") != CRASH_TICK:
            return False
        self.has_crashed = True
        self.is_down.set()
        self.backend.kill()
        self.backend.start()
        self.is_down.clear()
        return True

    def damage(self, line: bytes) -> bytes:
        """Takes the objects out of one delta after the crash."""
        if self.has_damaged or not line.startswith(b"data: "):
            return line
        sync = json.loads(line.removeprefix(b"data: "))
        if sync["full"] or not sync["objects"] or sync["game"]["tick"] < CRASH_TICK + 3:
            return line
        self.has_damaged = True
        return f"data: {json.dumps(sync | {'objects': []})}\n".encode()


class Handler(BaseHTTPRequestHandler):
    server: Relay

    def forward(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.is_down.is_set():
            return
        backend = http.client.HTTPConnection(self.server.backend.url.removeprefix("http://"), timeout=120)
        try:
            backend.request(self.command, self.path, body or None, dict(self.headers))
            self.answer(body, backend.getresponse())
        except (OSError, http.client.HTTPException):
            # The client finds its connection closed, as it would without the relay.
            pass
        finally:
            backend.close()

    do_GET = do_POST = forward

    def answer(self, body: bytes, reply: http.client.HTTPResponse) -> None:
        kind = reply.headers["Content-Type"]
        content = b"" if kind == "text/event-stream" else reply.read()
        if self.command == "POST":
            token, key = self.headers["Authorization"].split()[-1], self.headers["Idempotency-Key"]
            write = Write(token, self.path.split("/")[-1], key, json.loads(body), reply.status, json.loads(content))
            if self.server.crashes_after(write):
                return
        self.send_response(reply.status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(content)
        if kind == "text/event-stream":
            self.server.streams.append(self.path)
            for line in reply:
                self.wfile.write(self.server.damage(line))

    def log_message(self, format: str, *args: Any) -> None:
        pass
