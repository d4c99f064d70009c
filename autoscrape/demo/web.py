"""A small web server on loopback: a function turns each request into a response."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode


@dataclass
class DemoRequest:
    method: str
    path: str
    query: str
    headers: Message
    body: bytes
    fields: dict[str, str] = field(init=False)  # of the query and of a posted form

    def __post_init__(self) -> None:
        pairs = f"{self.query}&{self.body.decode('latin-1')}"
        self.fields = dict(parse_qsl(pairs, keep_blank_values=True))

    def get(self, name: str, default: str = "") -> str:
        return self.fields.get(name, default)

    @property
    def page(self) -> int:
        number = self.get("page")
        return max(1, int(number)) if number.isdecimal() else 1

    def url(self, **changes: object) -> str:
        """The address that asks the same again, with some fields changed."""
        return f"{self.path}?{urlencode(self.fields | changes)}"


@dataclass
class DemoResponse:
    body: str | bytes | Iterable[bytes] = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(
        self, answer: Callable[[DemoRequest], DemoResponse], port: int = 0, host: str = "127.0.0.1"
    ) -> None:
        super().__init__((host, port), _Handler)
        self.answer = answer
        self.url = f"http://{host}:{self.server_port}"

    @contextmanager
    def running(self) -> Iterator[str]:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield self.url
        finally:
            self.shutdown()
            self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Browsers hang up whenever they like.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # headers and body leave together

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self._send(self.server.answer(DemoRequest(self.command, path, query, self.headers, body)))

    do_HEAD = do_POST = do_GET

    def _send(self, response: DemoResponse) -> None:
        body = response.body.encode() if isinstance(response.body, str) else response.body
        end = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(response.status)
        for name, value in {"Content-Type": response.type, **end, **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)
                self.wfile.flush()

    def log_message(self, format: str, *args: Any) -> None:
        """The portal shares its terminal with the scraper, so it keeps quiet."""
