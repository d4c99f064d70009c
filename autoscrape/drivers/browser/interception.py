"""Chromium pauses each request for a page and each answer, and these are the decisions."""

import base64
import time

from autoscrape import limits
from autoscrape.drivers.browser.session import Arrival, Session
from autoscrape.drivers.browser.wire import Message, Overdue, Rejected
from autoscrape.drivers.faults import cut_off, too_many_redirects, too_slow
from autoscrape.drivers.http import redirected
from autoscrape.drivers.response import REDIRECTS, Body, Response, by_name
from autoscrape.errors import AutoScrapeError
from autoscrape.page import urls
from autoscrape.page.forms.submission import Request
from autoscrape.plan.plan import Plan

# The body is handed over unpacked, and its cookies have been taken already.
_SPENT_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "set-cookie"}
_LARGEST_READ = 2**18  # bytes
_QUICK_READ = 0.05  # seconds


class Interception:
    """Reads each page's response before the browser does.

    That lets us enforce size limits, save a document's exact bytes, and show the answer to a POST
    again without sending it twice.
    """

    def __init__(self, session: Session, plan: Plan) -> None:
        self._session = session
        self._timeout = plan.page_timeout
        self._wants_media = plan.load_images
        # By window, the answer to a request whose bytes are wanted, and not to be shown.
        self.set_aside: dict[str, Response | AutoScrapeError | OSError | None] = {}
        self.taken = ""  # the address of the last document that we read in the browser's place
        self._hops = 0
        self._private_origins: set[str] = set()

    def enable(self) -> None:
        patterns = [
            {"resourceType": "Document", "requestStage": s} for s in ("Request", "Response")
        ]
        if not self._wants_media:
            patterns.append({"resourceType": "Media"})
        if self._session.proxy_login:
            patterns.append({"urlPattern": "*"})
        self._session.wire.send("Fetch.enable", {"patterns": patterns, "handleAuthRequests": True})

    def handle(self, paused: Message) -> None:
        wire = self._session.wire
        with wire.off_the_clock():
            method, params = self._decide(paused)
        if method == "failRequest":
            self._session.traffic.end(f"page {paused['frameId']}")
        wire.send(f"Fetch.{method}", {"requestId": paused["requestId"], **params})

    def _decide(self, paused: Message) -> tuple[str, Message]:
        if "authChallenge" in paused:
            return "continueWithAuth", {"authChallengeResponse": self._credentials(paused)}
        if paused["resourceType"] != "Document":
            unwanted = paused["resourceType"] == "Media" and not self._wants_media
            return ("failRequest", {"errorReason": "BlockedByClient"}) if unwanted else _GO_ON
        whole_page = paused["frameId"] in self._session.windows
        is_aside = paused["frameId"] in self.set_aside
        if is_aside and "responseStatusCode" not in paused:
            return _GO_ON
        if "responseStatusCode" not in paused and "responseErrorReason" not in paused:
            return self._on_request(paused, whole_page)
        try:
            return self._keep(paused) if is_aside else self._on_response(paused, whole_page)
        except (Rejected, Overdue):
            error: AutoScrapeError | OSError = cut_off(paused["request"]["url"])
        except (AutoScrapeError, OSError) as refusal:
            error = refusal
        if whole_page:
            self._session.traffic.obstacle = error
        if is_aside:
            self.set_aside[paused["frameId"]] = error
        return _STAY

    def _keep(self, paused: Message) -> tuple[str, Message]:
        status = paused["responseStatusCode"]
        headers = by_name((h["name"], h["value"]) for h in paused["responseHeaders"])
        body = self._read(paused, headers) if status == 200 else Body({}, self._session.scratch)
        self.set_aside[paused["frameId"]] = Response(
            paused["request"]["url"], status, headers, body
        )
        return _STAY

    def _on_request(self, paused: Message, whole_page: bool) -> tuple[str, Message]:
        traffic, sent = self._session.traffic, paused["request"]
        traffic.end(paused["frameId"])
        if whole_page:
            traffic.start(f"page {paused['frameId']}", essential=True)
            if response := traffic.prepared:
                traffic.prepared = None
                return self._show(response, paused["frameId"])
        follows = "redirectedRequestId" in paused
        if not traffic.allows(_request(sent), whole_page=whole_page, redirected=follows):
            return _STAY
        if whole_page:
            self._hops = self._hops + 1 if follows else 0
        if whole_page and traffic.headers:
            return "continueRequest", {"headers": _entries({**sent["headers"], **traffic.headers})}
        return _GO_ON

    def _on_response(self, paused: Message, whole_page: bool) -> tuple[str, Message]:
        traffic, url = self._session.traffic, paused["request"]["url"]
        if "responseErrorReason" in paused:
            if whole_page:
                traffic.failed_at = url  # the event that follows names the cause
            return _GO_ON
        status = paused["responseStatusCode"]
        headers = by_name((h["name"], h["value"]) for h in paused["responseHeaders"])
        if status in REDIRECTS and "location" in headers:
            redirected(_request(paused["request"]), status, headers["location"])
            if self._hops + 1 >= limits.REDIRECTS:
                raise too_many_redirects(url)
            return _GO_ON
        if not whole_page and ("html" in headers.get("content-type", "html") or status >= 300):
            traffic.data_arrived(
                url, status if traffic.pressed else 200, headers.get("retry-after")
            )
            return _GO_ON
        response = Response(url, status, headers, self._read(paused, headers))
        if response.body.is_short and status == 200:
            response.body.discard()
            raise cut_off(url)
        if document := response.document("browser"):
            is_decoration = not whole_page and headers.get("content-type", "").startswith(
                ("image", "text/plain")
            )
            if not is_decoration:
                traffic.documents.append(document)
                self.taken = url
        if document or status in (204, 205, 304):
            traffic.bodiless = response if whole_page else traffic.bodiless
            return _STAY
        return self._show(response, paused["frameId"])

    def _read(self, paused: Message, headers: dict[str, str]) -> Body:
        wire, body = self._session.wire, Body(headers, self._session.scratch)
        deadline = time.monotonic() + self._timeout
        stream = wire.call("Fetch.takeResponseBodyAsStream", {"requestId": paused["requestId"]})
        # A read returns only when it is full, so a slow download is read in small parts.
        least = int(limits.SLOWEST_DOWNLOAD * self._timeout / 2) + 1
        size = _LARGEST_READ if "html" in headers.get("content-type", "") else least
        try:
            while True:
                # A large document may take its time for as long as it keeps coming.
                left = (
                    self._timeout - body.flow.slow_for if body.path else deadline - time.monotonic()
                )
                asked_at, reading = time.monotonic(), {"handle": stream["stream"], "size": size}
                part = wire.call("IO.read", reading, timeout=left)
                was_quick = time.monotonic() < asked_at + _QUICK_READ
                size = min(size * 2, _LARGEST_READ) if was_quick else max(size // 4, least)
                data = part["data"]
                body.write(base64.b64decode(data) if part.get("base64Encoded") else data.encode())
                if part["eof"]:
                    body.close()
                    return body
        except Overdue:
            body.discard()
            raise too_slow(paused["request"]["url"], self._timeout) from None
        finally:
            wire.send("IO.close", {"handle": stream["stream"]})

    def _show(self, response: Response, frame: str) -> tuple[str, Message]:
        if frame in self._session.windows:
            self._session.arrivals[frame] = Arrival(response.status, response.headers, response)
            self._allow_neighbours(response.url)
        headers = {n: v for n, v in response.headers.items() if n not in _SPENT_HEADERS}
        # Judged by its content, this is a page, whatever it was called.
        headers.pop("content-disposition", None)
        if "html" not in headers.get("content-type", ""):
            headers["content-type"] = "text/html"
        if response.unstated_encoding() == "utf-8":  # which the browser would garble
            headers["content-type"] += "; charset=utf-8"
        return "fulfillRequest", {
            "responseCode": response.status,
            "responsePhrase": "OK",
            "responseHeaders": _entries(headers),
            # Without a body, the browser would show an error page of its own.
            "body": base64.b64encode(response.content() or b" ").decode(),
        }

    def _allow_neighbours(self, url: str) -> None:
        """Let a page from a private address load things from its own network.

        Chromium treats a response that we supply as public, and would block those requests.
        """
        origin = urls.origin(url)
        if origin not in self._private_origins and self._session.traffic.rules.is_private(url):
            self._private_origins.add(origin)
            # Versions differ in which of these names they know.
            for name in ("local-network-access", "local-network", "loopback-network"):
                grant = {"permission": {"name": name}, "setting": "granted", "origin": origin}
                self._session.wire.send("Browser.setPermission", grant)

    def _credentials(self, paused: Message) -> Message:
        challenge = paused["authChallenge"]
        by_proxy = challenge.get("source") == "Proxy"
        login = self._session.login_for(paused["requestId"], challenge["origin"], by_proxy=by_proxy)
        if login is None:
            return {"response": "CancelAuth"}
        return {
            "response": "ProvideCredentials",
            "username": login.name,
            "password": login.password,
        }


_GO_ON: tuple[str, Message] = ("continueRequest", {})
_STAY: tuple[str, Message] = ("failRequest", {"errorReason": "Aborted"})  # the window is unchanged


def _entries(headers: dict[str, str]) -> list[Message]:
    return [{"name": name, "value": value} for name, value in headers.items()]


def _request(sent: Message) -> Request:
    parts = (base64.b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    body = b"".join(parts) if sent["method"] == "POST" else None
    return Request(sent["method"], sent["url"], body, sent["headers"].get("Content-Type"))
