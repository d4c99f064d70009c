"""Firefox, over the WebDriver BiDi connection of its Selenium session."""

import base64
import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autoscrape import limits
from autoscrape.drivers.browser.session import Arrival, Frame, Session, page_script
from autoscrape.drivers.browser.traffic import Download, Traffic
from autoscrape.drivers.browser.wire import Message, Rejected, Wire
from autoscrape.drivers.cookies import Cookie
from autoscrape.drivers.faults import AGENT, cut_off, failed_in_browser, too_many_redirects
from autoscrape.drivers.response import Body, Response, by_name
from autoscrape.errors import TryAgain
from autoscrape.page.forms.submission import Request
from autoscrape.plan.plan import Plan

_KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}  # fmt: skip
# Firefox logs a script's exceptions, but not the promises that it leaves rejected.
_REJECTED = "autoscrape: a promise was rejected"
_LOG_REJECTIONS = f"""() => {{
  const log = console.debug.bind(console);
  addEventListener("unhandledrejection", () => log("{_REJECTED}"));
}}"""


class Bidi(Session):
    def __init__(
        self, wire_url: str, plan: Plan, traffic: Traffic, scratch: Path, *, local: bool
    ) -> None:
        super().__init__(plan, traffic, scratch)
        self.wire = Wire(wire_url, self._on_event)
        self._local = local
        self._broken = ""  # the address of the last answer, if it broke off
        self._unread: dict[str, Message] = {}  # by window, the event that ended its latest page
        self._set_aside: dict[str, Traffic] = {}  # by window that only fetches a file
        self.windows += (
            w["context"] for w in self.wire.call("browsingContext.getTree")["contexts"]
        )
        first = Frame(self.windows[0], self.windows[0])
        self.user_agent = f"{self.evaluate(first, 'navigator.userAgent', 30)} {AGENT}"
        self.wire.call("emulation.setUserAgentOverride", {"userAgent": self.user_agent})
        for script in (_LOG_REJECTIONS, page_script()):
            self.wire.call("script.addPreloadScript", {"functionDeclaration": script})
        self.wire.call("session.subscribe", {"events": ["browsingContext", "log", "network"]})
        self.wire.call("network.addIntercept", {"phases": ["beforeRequestSent", "authRequired"]})
        kept = {"dataTypes": ["response"], "maxEncodedDataSize": limits.PAGE_BYTES}
        self._collector = self.wire.call("network.addDataCollector", kept)["collector"]

    def arrival(self, window: str) -> Arrival:
        """With the markup as it was sent, by which a page that broke off is known."""
        arrival, answer = super().arrival(window), self._unread.pop(window, None)
        if answer and "html" in arrival.headers.get("content-type", ""):
            which = {"request": answer["request"]["request"], "collector": self._collector}
            # The browser keeps none for a page from its cache.
            with contextlib.suppress(Rejected):
                asked = {"dataType": "response", "disown": True, **which}
                sent = self.wire.call("network.getData", asked)["bytes"]
                body, is_text = Body({}, self.scratch), sent["type"] == "string"
                body.data += sent["value"].encode() if is_text else base64.b64decode(sent["value"])
                url = answer["response"]["url"]
                arrival.response = Response(url, arrival.status, arrival.headers, body)
        return arrival

    def evaluate(self, frame: Frame, expression: str, timeout: float) -> str | None:
        value: str | None = self._evaluate(frame, expression, timeout)
        return value

    def frame_in(self, frame: Frame, expression: str) -> Frame:
        return Frame(
            frame.window, self._evaluate(frame, f"{expression}.contentWindow", 10)["context"]
        )

    def navigate(self, window: str, url: str, referrer: str | None, timeout: float) -> None:
        self.traffic.announce(window)
        # A download or a refusal counts as a failed navigation; the events tell them apart.
        with contextlib.suppress(Rejected):
            self.wire.call(
                "browsingContext.navigate", {"context": window, "url": url}, None, timeout
            )

    def fetch(self, url: str, timeout: float) -> Response:
        """The text that a window shows of it."""
        window = self.new_window()
        self.windows.remove(window)
        self.traffic.end(window)
        traffic = self._set_aside[window] = Traffic(self.traffic.rules)
        where = {"context": window, "url": url, "wait": "interactive"}
        try:
            self.wire.call("browsingContext.navigate", where, None, timeout)
            text = self.evaluate(Frame(window, window), "document.body.textContent", timeout)
        except Rejected as error:
            # An error status without a body fails the navigation, and is an answer all the same.
            if window not in self.arrivals or self.arrivals[window].status < 400:
                if "REDIRECT" in str(error):
                    raise too_many_redirects(url) from None
                raise traffic.obstacle or failed_in_browser(url, str(error)) from None
            text = ""
        finally:
            with contextlib.suppress(Rejected):
                self.wire.call("browsingContext.close", {"context": window})
            del self._set_aside[window]
            arrival = self.arrivals.pop(window, Arrival(200, {}))
        body = Body({}, self.scratch)
        body.data += (text or "").encode()
        headers = arrival.headers | {"content-type": "text/plain; charset=utf-8"}
        return Response(url, arrival.status, headers, body)

    def new_window(self) -> str:
        window: str = self.wire.call("browsingContext.create", {"type": "window"})["context"]
        if window not in self.windows:
            self.windows.append(window)
        return window

    def close_window(self, window: str) -> None:
        self.windows.remove(window)
        # Wait for the window to close: a pop-up of the same name would otherwise open in it.
        with contextlib.suppress(Rejected):
            self.wire.call("browsingContext.close", {"context": window})

    def click(self, window: str, x: float, y: float) -> None:
        moves: list[Message] = [{"type": "pointerMove", "x": int(x), "y": int(y)}]
        moves += ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform(window, "pointer", moves)

    def type(self, frame: Frame, keys: Sequence[str]) -> None:
        strokes = ("keyDown", "keyUp")
        moves = [{"type": kind, "value": _KEYS.get(key, key)} for key in keys for kind in strokes]
        self._perform(frame.id, "key", moves)

    def cookies(self) -> list[Cookie]:
        return [
            Cookie(
                c["name"],
                c["value"]["value"],
                c["domain"],
                c["path"],
                c["secure"],
                c["httpOnly"],
                0,
            )
            for c in self.wire.call("storage.getCookies")["cookies"]
        ]

    def screenshot(self, window: str, *, full_page: bool) -> bytes:
        how = {"context": window, "origin": "document" if full_page else "viewport"}
        return base64.b64decode(self.wire.call("browsingContext.captureScreenshot", how)["data"])

    def _evaluate(self, frame: Frame, expression: str, timeout: float) -> Any:
        how = {"target": {"context": frame.id}, "awaitPromise": True, "userActivation": True}
        reply = self.wire.call("script.evaluate", {"expression": expression, **how}, None, timeout)
        if reply["type"] == "exception":
            raise TryAgain(f"The page could not be read ({reply['exceptionDetails']['text']}).")
        return reply["result"].get("value")

    def _perform(self, context: str, device: str, moves: list[Message]) -> None:
        source = {"type": device, "id": device, "actions": moves}
        self.wire.call("input.performActions", {"context": context, "actions": [source]})

    def _on_event(self, event: Message) -> None:
        about = event["params"]
        context = about.get("context")
        traffic = self._set_aside.get(context, self.traffic)
        match event["method"].partition(".")[2]:
            case "beforeRequestSent":
                with self.wire.off_the_clock():
                    self._on_request(about, traffic)
            case "authRequired" if about["isBlocked"]:
                self._on_challenge(about)
            case "responseStarted":
                self._on_response(about)
            case "responseCompleted":
                traffic.end(about["request"]["request"])
                if about["navigation"] and context in self.windows:
                    self._unread[context] = about
            case "fetchError":
                traffic.end(about["request"]["request"])
                is_page = about["navigation"] and traffic.end(f"page {context}")
                if about["navigation"] and "PARTIAL_TRANSFER" in about["errorText"]:
                    self._broke_off(about["request"]["url"], traffic, is_page=is_page)
                elif is_page and "ABORT" not in about["errorText"] and not traffic.downloads:
                    traffic.page_failed(about["request"]["url"], about["errorText"])
            case "navigationStarted" if about["url"].startswith("http"):
                traffic.announce(context)
            case "domContentLoaded" | "navigationFailed" if about["url"] != "about:blank":
                traffic.loaded = True
                traffic.end(context)
                traffic.end(f"page {context}")
            case "contextCreated" if not about.get("parent") and context not in self.windows:
                self.windows.append(context)
                traffic.announce(context)
            case "contextDestroyed" if context in self.windows:
                self.windows.remove(context)
                traffic.end(f"page {context}")
            case "entryAdded" if _is_script_failure(about):
                traffic.script_failed()
            case "userPromptOpened":
                accept = traffic.accepts_dialog(about["type"], about["message"])
                self.wire.send(
                    "browsingContext.handleUserPrompt", {"context": context, "accept": accept}
                )
            case "downloadWillBegin" if about["url"] != self._broken:
                traffic.downloads[about["url"]] = Download(about["url"], about["suggestedFilename"])
                traffic.start(about["url"], essential=True)
                traffic.end(f"page {context}")
            case "downloadEnd":
                file = Path(about["filepath"]) if self._local and about.get("filepath") else None
                traffic.download_ended(about["url"], file, whole=about["status"] == "complete")

    def _broke_off(self, url: str, traffic: Traffic, *, is_page: bool) -> None:
        """Firefox never reports the end of such a download, and may report its start later."""
        self._broken = url
        if is_page:
            traffic.obstacle = cut_off(url)
        traffic.download_ended(url, None, whole=False)

    def _on_request(self, about: Message, traffic: Traffic) -> None:
        sent, context = about["request"], about["context"]
        allowed = True
        if about["navigation"] and sent["url"].startswith("http"):
            whole_page = context in self.windows
            request = Request(sent["method"], sent["url"], None, None)
            follows = about["redirectCount"] > 0
            allowed = traffic.allows(request, whole_page=whole_page, redirected=follows)
            traffic.end(context)
            traffic.end(f"page {context}")
            if allowed:
                traffic.start(f"page {context}", essential=whole_page)
        elif sent.get("destination") == "script":
            traffic.start(sent["request"], essential=False)
        if about["isBlocked"]:
            verb = "continueRequest" if allowed else "failRequest"
            self.wire.send(f"network.{verb}", {"request": sent["request"]})

    def _on_challenge(self, about: Message) -> None:
        sent, by_proxy = about["request"], about["response"]["status"] == 407
        answer: Message = {"action": "cancel"}
        if login := self.login_for(sent["request"], sent["url"], by_proxy=by_proxy):
            credentials = {"type": "password", "username": login.name, "password": login.password}
            answer = {"action": "provideCredentials", "credentials": credentials}
        self.wire.send("network.continueWithAuth", {"request": sent["request"], **answer})

    def _on_response(self, about: Message) -> None:
        response, context = about["response"], about["context"]
        headers = by_name((h["name"], h["value"]["value"]) for h in response["headers"])
        if about["navigation"] and (context in self.windows or context in self._set_aside):
            self.arrivals[context] = Arrival(response["status"], headers)
            self._unread.pop(context, None)
            self._broken = ""
            if response["status"] in (204, 205):
                self.traffic.end(f"page {context}")
        elif about["request"].get("initiatorType") in ("fetch", "xmlhttprequest"):
            self.traffic.data_arrived(
                response["url"], response["status"], headers.get("retry-after")
            )


def _is_script_failure(entry: Message) -> bool:
    is_exception = entry["type"] == "javascript" and entry["level"] == "error"
    return is_exception or entry["text"] == _REJECTED
