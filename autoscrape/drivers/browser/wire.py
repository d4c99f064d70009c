"""A WebSocket to the browser. DevTools and BiDi both send numbered commands, and events between."""

import contextlib
import json
import socket
import time
from collections.abc import Callable, Iterator
from typing import Any

import websocket

from autoscrape.errors import BrowserLost
from autoscrape.plan.logins import login_header, without_login

Message = dict[str, Any]
# http_proxy is for sites. The library heeds a list of exempt hosts only if it is given a proxy.
_NO_PROXY: dict[str, Any] = {"http_proxy_host": "unused.invalid", "http_no_proxy": ["*"]}


class Rejected(Exception):
    """The browser would not carry out a command, mostly because its document has gone."""


class Overdue(Exception):
    """No reply came in time."""


class Wire:
    """Has one owner, and handles events only while that owner waits for something."""

    def __init__(self, url: str, on_event: Callable[[Message], None]) -> None:
        try:
            self._socket = websocket.create_connection(
                without_login(url),
                30,
                header=login_header(url),
                suppress_origin=True,
                skip_utf8_validation=True,
                **_NO_PROXY,
            )
        except (OSError, websocket.WebSocketException) as error:
            cause = str(error).partition(" -+-+-")[0]
            raise BrowserLost(f"Cannot listen to the browser ({cause}).") from None
        self._on_event = on_event
        self._last_id = 0
        self._replies: dict[int, Message | None] = {}
        self._sessions: dict[int, str | None] = {}  # of the calls that wait
        self._excused = 0.0

    def clock(self) -> float:
        return time.monotonic() - self._excused

    @contextlib.contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """For time spent on an event, such as a long download, which no wait is to count."""
        excused, began = self._excused, time.monotonic()
        yield
        self._excused = excused + time.monotonic() - began

    def send(self, method: str, params: Message | None = None, session: str | None = None) -> int:
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params or {}}
        try:
            self._socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        except (OSError, websocket.WebSocketException):
            raise _lost() from None
        return self._last_id

    def call(
        self,
        method: str,
        params: Message | None = None,
        session: str | None = None,
        timeout: float = 30,
    ) -> Message:
        number, deadline = self.send(method, params, session), self.clock() + timeout
        self._replies[number], self._sessions[number] = None, session
        try:
            while (reply := self._replies[number]) is None:
                if self.clock() >= deadline:
                    raise Overdue(method)
                self.pump(deadline - self.clock())
        finally:
            del self._replies[number], self._sessions[number]
        if "error" in reply:
            raise Rejected(reply.get("message") or reply["error"])
        result: Message = reply["result"]
        return result

    def abandon_calls(self, session: str) -> None:
        """End the calls that wait on a window or frame that has gone, and so will never reply."""
        for number, reply in self._replies.items():
            if self._sessions[number] == session:
                self._replies[number] = reply or {"error": "gone"}

    def pump(self, seconds: float) -> bool:
        """Handle one message, if one comes in time."""
        try:
            self._socket.settimeout(max(seconds, 0.001))
            # Plain `recv` starts its time anew at each ping, and a Grid pings even for a lost node.
            kind, text = self._socket.recv_data(control_frame=True)
        except websocket.WebSocketTimeoutException:
            return False
        except (OSError, websocket.WebSocketException):
            raise _lost() from None
        if kind in (websocket.ABNF.OPCODE_PING, websocket.ABNF.OPCODE_PONG):
            return False
        if kind == websocket.ABNF.OPCODE_CLOSE:
            raise _lost()
        message = json.loads(text)
        if "method" in message:
            self._on_event(message)
        elif message.get("id") in self._replies:
            self._replies[message["id"]] = message
        return True

    def cut(self) -> None:
        """Safe from any thread."""
        with contextlib.suppress(OSError, AttributeError):
            self._socket.sock.shutdown(socket.SHUT_RDWR)  # type: ignore[union-attr]

    def close(self) -> None:
        self._socket.shutdown()


def _lost() -> BrowserLost:
    return BrowserLost("The browser stopped answering.")
