"""Chrome, Chromium and Edge, over the DevTools connection of their Selenium session."""

import base64
import contextlib
import string
from collections.abc import Sequence
from pathlib import Path

from autoscrape import limits
from autoscrape.drivers.browser.interception import Interception
from autoscrape.drivers.browser.session import Frame, Session, page_script
from autoscrape.drivers.browser.traffic import Download, Traffic
from autoscrape.drivers.browser.wire import Message, Rejected, Wire
from autoscrape.drivers.cookies import Cookie
from autoscrape.drivers.faults import AGENT, failed_in_browser, too_large
from autoscrape.drivers.flow import Flow
from autoscrape.drivers.http import follow, get
from autoscrape.drivers.response import Response, by_name
from autoscrape.errors import BrowserLost, TryAgain
from autoscrape.page import urls
from autoscrape.plan.plan import Plan

_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
_WORKERS = ("worker", "service_worker")
_PARTS = ("Document", "Script", "Stylesheet")
_KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32,
    "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
    ".": 190, ",": 188, "-": 189, "/": 191,
    **{key: ord(key.upper()) for key in string.ascii_letters + string.digits},
}  # fmt: skip


class DevTools(Session):
    can_replay = True

    def __init__(
        self, url: str, plan: Plan, traffic: Traffic, scratch: Path, downloads: Path | None
    ) -> None:
        super().__init__(plan, traffic, scratch)
        self.wire = Wire(url, self._on_event)
        self._downloads = downloads
        self._sessions: dict[str, str] = {}  # by window, and by frame with a process of its own
        self._worlds: dict[str, tuple[str, int]] = {}  # by frame, where its scripts run
        self._sites: dict[str, str] = {}  # by session, the address on show
        self._page_requests: dict[str, str] = {}  # the latest, and its window
        self._done_without: list[str] = []  # patterns of addresses
        self._unwatched: set[str] = set()  # sessions of the windows that only fetch a file
        self._interception = Interception(self, plan)
        self.user_agent = f"{self.wire.call('Browser.getVersion')['userAgent']} {AGENT}"
        self._interception.enable()
        # A Grid node has chosen its own folder, from which Selenium fetches the files.
        folder = {"behavior": "allowAndName", "downloadPath": str(downloads)}
        how = folder if downloads else {"behavior": "default"}
        self.wire.send("Browser.setDownloadBehavior", {**how, "eventsEnabled": True})
        self.wire.call("Target.setAutoAttach", {**_ATTACH, "filter": [{"type": "page"}]})
        self._await_setup(self.windows[0] if self.windows else self.new_window())

    def evaluate(self, frame: Frame, expression: str, timeout: float) -> str | None:
        how = {"awaitPromise": True, "returnByValue": True, "userGesture": True}
        reply = self._evaluate(frame, {"expression": expression, **how}, timeout)
        value: str | None = reply.get("value")
        return value

    def frame_in(self, frame: Frame, expression: str) -> Frame:
        handle = self._evaluate(frame, {"expression": expression}, 10).get("objectId")
        node = self.wire.call("DOM.describeNode", {"objectId": handle}, self._world(frame)[0])
        return Frame(frame.window, node["node"].get("frameId", ""))

    def navigate(self, window: str, url: str, referrer: str | None, timeout: float) -> None:
        where = {"url": url} | ({"referrer": referrer} if referrer else {})
        self.wire.call("Page.navigate", where, self._session(window), timeout)

    def fetch(self, url: str, timeout: float) -> Response:
        return follow(get(url), lambda hop: self._fetch_once(hop.url, timeout))

    def new_window(self) -> str:
        window: str = self.wire.call("Target.createTarget", {"url": "about:blank"})["targetId"]
        while window not in self.windows and self.wire.pump(10):
            pass
        self._await_setup(window)
        return window

    def close_window(self, window: str) -> None:
        self.windows.remove(window)
        self.wire.send("Target.closeTarget", {"targetId": window})

    def click(self, window: str, x: float, y: float) -> None:
        session, where = self._session(window), {"x": x, "y": y}
        button = {**where, "button": "left", "clickCount": 1}
        self.wire.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **where}, session)
        self.wire.send("Input.dispatchMouseEvent", {"type": "mousePressed", **button}, session)
        self.wire.call("Input.dispatchMouseEvent", {"type": "mouseReleased", **button}, session)

    def type(self, frame: Frame, keys: Sequence[str]) -> None:
        session = self._session(frame.window)
        for number, key in enumerate(keys, 1):
            which = {"key": key, "windowsVirtualKeyCode": _KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            down = {"type": "keyDown", "text": text} if text else {"type": "rawKeyDown"}
            self.wire.send("Input.dispatchKeyEvent", which | down, session)
            release = self.wire.call if number == len(keys) else self.wire.send
            release("Input.dispatchKeyEvent", which | {"type": "keyUp"}, session)

    def cookies(self) -> list[Cookie]:
        return list(map(_cookie, self.wire.call("Storage.getCookies")["cookies"]))

    def change_cookies(self, new: Sequence[Cookie], gone: Sequence[Cookie]) -> None:
        for cookie in (*new, *gone):
            fields = {
                "name": cookie.name,
                "value": cookie.value,
                "domain": cookie.domain,
                "path": cookie.path,
                "secure": cookie.secure,
                "httpOnly": cookie.http_only,
            }
            if expires := 1 if cookie in gone else cookie.expires:
                fields["expires"] = expires
            with contextlib.suppress(Rejected):  # the browser would refuse it from the site too
                self.wire.call("Storage.setCookies", {"cookies": [fields]})

    def do_without(self, url: str) -> None:
        self._done_without.append(f"{url}*")
        for session in self._sessions.values():
            self.wire.send("Network.setBlockedURLs", {"urls": self._done_without}, session)

    def screenshot(self, window: str, *, full_page: bool) -> bytes:
        session, how = self._session(window), {}
        self.wire.send("Page.bringToFront", {}, session)
        if full_page:
            size = self.wire.call("Page.getLayoutMetrics", {}, session)["cssContentSize"]
            clip = {**size, "height": min(size["height"], 16000), "scale": 1}
            how = {"clip": clip, "captureBeyondViewport": True}
        return base64.b64decode(self.wire.call("Page.captureScreenshot", how, session)["data"])

    def _fetch_once(self, url: str, timeout: float) -> Response:
        self.traffic.rules.admit(url)
        window, answers = self.new_window(), self._interception.set_aside
        self.windows.remove(window)
        self._unwatched.add(session := self._session(window))
        answers[window] = None
        try:
            cause = self.wire.call("Page.navigate", {"url": url}, session, timeout).get("errorText")
        finally:
            self.wire.send("Target.closeTarget", {"targetId": window})
            answer = answers.pop(window)
        if isinstance(answer, Response):
            return answer
        raise answer or failed_in_browser(url, cause or "")

    def _await_setup(self, window: str) -> None:
        """Wait until a new window has our script and listeners, or its first page has neither."""
        self.evaluate(Frame(window, window), "''", 30)

    def _evaluate(self, frame: Frame, request: Message, timeout: float) -> Message:
        session, context = self._world(frame)
        where = {"contextId": context} if context else {}
        reply = self.wire.call("Runtime.evaluate", request | where, session, timeout)
        if "exceptionDetails" in reply:
            detail = reply["result"].get("description", "").partition("\n")[0]
            raise TryAgain(f"The page could not be read ({detail}).")
        result: Message = reply["result"]
        return result

    def _world(self, frame: Frame) -> tuple[str, int]:
        if frame.id in self._sessions or frame.id not in self._worlds:
            return self._session(frame.id), 0
        return self._worlds[frame.id]

    def _session(self, target: str) -> str:
        if target not in self._sessions:
            raise Rejected("gone")
        return self._sessions[target]

    def _attach(self, session: str, target: Message) -> None:
        inner = [{"type": kind} for kind in ("iframe", *_WORKERS)]
        setup: list[tuple[str, Message]] = [
            ("Page.enable", {}),
            ("Runtime.enable", {}),
            ("Network.enable", {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1}),
            ("Network.setBlockedURLs", {"urls": self._done_without}),
            # A page that a service worker fetched would escape the rules, or come from its cache.
            ("Network.setBypassServiceWorker", {"bypass": True}),
            ("Network.setUserAgentOverride", {"userAgent": self.user_agent}),
            ("Emulation.setFocusEmulationEnabled", {"enabled": True}),
            ("Page.addScriptToEvaluateOnNewDocument", {"source": f"({page_script()})()"}),
            ("Target.setAutoAttach", {**_ATTACH, "filter": inner}),
            ("Runtime.runIfWaitingForDebugger", {}),
        ]
        for method, params in setup:
            self.wire.send(method, params, session)
        self._sessions[target["targetId"]] = session
        if target["type"] == "page":
            self.windows.append(target["targetId"])
            self.traffic.end("window")
            if target.get("openerId"):
                self.traffic.loaded = True

    def _detach(self, target: str) -> None:
        session = self._sessions.pop(target, "")
        self._sites.pop(session, None)
        self._unwatched.discard(session)
        self.arrivals.pop(target, None)
        if target in self.windows:
            self.windows.remove(target)
            self.traffic.end(f"page {target}")
        self.wire.abandon_calls(session)

    def _on_event(self, event: Message) -> None:
        about, session, traffic = event["params"], event.get("sessionId", ""), self.traffic
        if session in self._unwatched:
            return
        match event["method"]:
            case "Fetch.requestPaused" | "Fetch.authRequired":
                if about["frameId"] in self.windows and about["resourceType"] == "Document":
                    self._page_requests = {about.get("networkId", ""): about["frameId"]}
                self._interception.handle(about)
            case "Network.requestWillBeSent" if about.get("type") in _PARTS:
                self._request_began(about)
            case "Network.responseReceived" if about["type"] in ("XHR", "Fetch"):
                self._data_arrived(about["response"], self._sites.get(session, ""))
            case "Network.loadingFinished":
                traffic.end(about["requestId"])
                # A pop-up can have its document before we are told of navigations in it.
                if window := self._page_requests.pop(about["requestId"], None):
                    traffic.end(f"page {window}")
            case "Network.loadingFailed":
                self._request_failed(about, self._sites.get(session, ""))
            case "Page.frameRequestedNavigation" if about["url"].startswith("http"):
                traffic.announce("window" if "new" in about["disposition"] else about["frameId"])
            case "Page.navigatedWithinDocument":
                traffic.end(about["frameId"])
            case "Page.windowOpen":
                traffic.announce("window")
            case "Page.frameNavigated":
                traffic.loaded = True
                traffic.end(about["frame"]["id"])
                traffic.end(f"page {about['frame']['id']}")
                if about["frame"]["id"] in self._sessions:
                    self._sites[session] = about["frame"]["url"]
            case "Page.javascriptDialogOpening":
                accept = traffic.accepts_dialog(about["type"], about["message"])
                self.wire.send("Page.handleJavaScriptDialog", {"accept": accept}, session)
            case "Runtime.executionContextCreated" if about["context"]["auxData"]["isDefault"]:
                frame = about["context"]["auxData"]["frameId"]
                self._worlds[frame] = (session, about["context"]["id"])
            case "Runtime.exceptionThrown":
                traffic.script_failed()
            case "Page.frameDetached":
                self._worlds.pop(about["frameId"], None)
            case "Target.attachedToTarget" if about["targetInfo"]["type"] in _WORKERS:
                # Chromium holds a page's workers at their start, whether or not we ask for them.
                self.wire.send("Runtime.runIfWaitingForDebugger", {}, about["sessionId"])
            case "Target.attachedToTarget":
                self._attach(about["sessionId"], about["targetInfo"])
            case "Target.detachedFromTarget":
                self._detach(about["targetId"])
            case "Inspector.targetCrashed":
                raise BrowserLost("The page crashed its browser.")
            # A link marked `download` is reported as a cancelled one after we have taken its file.
            case "Browser.downloadWillBegin" if about["url"] != self._interception.taken:
                traffic.downloads[about["guid"]] = Download(
                    about["url"], about["suggestedFilename"], flow=Flow()
                )
                traffic.start(about["guid"], essential=True)
            case "Browser.downloadProgress":
                self._download_moved(about)

    def _download_moved(self, about: Message) -> None:
        name = about["guid"]
        if (download := self.traffic.downloads.get(name)) and download.flow:
            download.flow.note(about["receivedBytes"])
        if about["receivedBytes"] > limits.DOWNLOAD_BYTES:
            self.wire.send("Browser.cancelDownload", {"guid": name})
            self.traffic.obstacle = too_large("download", limits.DOWNLOAD_BYTES)
        if about["state"] != "inProgress":
            file = self._downloads / name if self._downloads else None
            self.traffic.download_ended(name, file, whole=about["state"] == "completed")

    def _request_began(self, about: Message) -> None:
        is_whole_page = about["type"] == "Document" and about.get("frameId") in self.windows
        # A worker's script has no loader, and its end is reported to the worker alone.
        if about["request"]["url"].startswith("http") and about["loaderId"] and not is_whole_page:
            self.traffic.parts[about["requestId"]] = (about["type"], about["request"]["url"])
            if about["type"] != "Stylesheet":
                self.traffic.start(about["requestId"], essential=False)

    def _request_failed(self, about: Message, site: str) -> None:
        traffic, cause = self.traffic, about["errorText"]
        if traffic.end(about["requestId"]) or about.get("canceled"):
            return
        if about["type"] == "Document" and traffic.failed_at:
            traffic.page_failed(traffic.failed_at, cause)
        elif about["type"] in ("XHR", "Fetch") and site.startswith("http"):
            traffic.fault = traffic.fault or TryAgain(f"A request of {site} failed ({cause}).")

    def _data_arrived(self, response: Message, site: str) -> None:
        url = response["url"]
        headers = by_name(response["headers"].items())
        is_own = url.startswith("http") and site.startswith("http") and urls.same_site(url, site)
        self.traffic.data_arrived(
            url, response["status"] if is_own else 200, headers.get("retry-after")
        )


def _cookie(found: Message) -> Cookie:
    return Cookie(
        name=found["name"],
        value=found["value"],
        domain=found["domain"],
        path=found["path"],
        secure=found["secure"],
        http_only=found["httpOnly"],
        expires=max(int(found["expires"]), 0),
    )
