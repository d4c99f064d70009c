"""Acting on a live page, and the one wait for what comes of it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autoscrape import limits
from autoscrape.drivers.browser.exchanges import PATIENCE, Exchange, Moment
from autoscrape.drivers.browser.launch import Browser
from autoscrape.drivers.browser.outstanding import Outstanding
from autoscrape.drivers.browser.overheard import Overheard
from autoscrape.drivers.browser.session import HANDLE, Frame, Session, page_script
from autoscrape.drivers.browser.wire import Overdue, Rejected
from autoscrape.drivers.driver import Until
from autoscrape.drivers.faults import too_large, too_slow
from autoscrape.drivers.response import ServedPage
from autoscrape.errors import BrowserLost, TryAgain
from autoscrape.page.notices import trouble
from autoscrape.page.page import REF, SCROLLS, Document, Element, Page

_GLANCE = 0.1  # how long each further look waits for a change
_LONG_GLANCE = 0.5  # the same, while a request is known to be slow
_SILENCE = 0.15  # after this much, a page with nothing pending is not going to change
TICKING_SILENCE = 4.0  # the same where a clock, a poll or a socket still might change it
_FRAME_MARK = re.compile('\0 as-frame="([^"]+)"\0')

Report = dict[str, Any]


@dataclass(frozen=True)
class _Place:
    """Where a document is. One in a frame from another origin has the element that holds it."""

    frame: Frame
    holder: str | None = None


class Tab:
    def __init__(self, session: Session, browser: Browser, timeout: float) -> None:
        self.session = session
        self.window = session.windows[0]  # the one being looked at
        self.focused = ""  # the REF of the element that has the keyboard
        self.stirred = False  # whether the last action had any effect at all
        self.exchanges: list[Exchange] = []  # those of the last small step
        self.calm_fields: set[object] = set()  # where real keys had no effect but the text
        self._browser = browser
        self._timeout = timeout
        self._places: dict[str, _Place] = {}  # by the document's name, with which its REFs begin
        self._learned = {"idleTimers": "", "endless": ""}
        self._outstanding = Outstanding(session, timeout)
        self._known_windows = set(session.windows)
        self._opener = self.window
        self._used_frame: Frame | None = None  # Firefox sends keys to one frame, not to a window
        self._seen: dict[str, str] = {}  # by window, the document last reported
        self._overheard: dict[str, Overheard] = {}  # by window

    def shows(self, page: Page) -> bool:
        """Whether the page's document is still open; if so, its window is now the one looked at."""
        name = _document(page.tree.get(REF, ""))
        window = next((window for window, shown in self._seen.items() if shown == name), None)
        if window in self.session.windows:
            self.window = window or self.window
            return True
        return False

    def close_popups(self, keep: Sequence[str]) -> None:
        for window in [window for window in self.session.windows if window not in keep]:
            self.session.close_window(window)
            self._seen.pop(window, None)
            self._overheard.pop(window, None)

    def go(self, url: str, referrer: str | None) -> Page:
        self._known_windows = set(self.session.windows)
        try:
            if "#" in url:  # or the browser would only move within the document that it has
                self.session.navigate(self.window, "about:blank", None, self._timeout)
            self.session.navigate(self.window, url, referrer, self._timeout)
        except Overdue:
            raise _stuck(url, self._timeout) from None
        except Rejected as error:
            raise BrowserLost(f"The browser would not open {url} ({error}).") from None
        return self.wait(url=url, follow_popups=False)

    def do(
        self, action: str, element: Element | str, value: str = "", *, settle: bool = False
    ) -> str:
        """One small step, with no look at the page."""
        ref = element if isinstance(element, str) else element.get(REF, "")
        request = {"action": action, "ref": ref, "value": value, "begin": True}
        frame = self._place(ref).frame
        self._used_frame = self._used_frame if action == "corner" else frame
        try:
            report = self._ask(frame, request | {"settle": PATIENCE * 1000 * settle})
        except Rejected:
            raise _vanished() from None
        self.exchanges = [Exchange(**facts) for facts in report["exchanges"]]
        return str(report["result"])

    def act(
        self, action: str, element: Element, value: str = "", until: Until | None = None, **how: Any
    ) -> Page:
        ref = element.get(REF, "")
        self._known_windows = set(self.session.windows)
        request = {"action": action, "ref": ref, "value": value, "begin": True}
        self._used_frame = self._place(ref).frame
        if self._place(ref).holder:
            self.do(action, ref, value, settle=True)
            request = {}
        return self.wait(until, request, **how)

    def click(self, element: Element, until: Until | None = None) -> Page:
        """Click with the real pointer if it can reach the element, and otherwise by script."""
        ref = element.get(REF, "")
        if not (spot := self.do("aim", ref)):
            return self.act("click", element, until=until)
        x, y = map(float, spot.split())
        while holder := self._place(ref).holder:
            left, top = map(float, self.do("corner", holder).split())
            x, y, ref = x + left, y + top, holder
        self._known_windows = set(self.session.windows)
        self._input(self.session.click, self.window, x, y)
        return self.wait(until, {"action": "dropBanners"})

    def type(self, keys: Sequence[str], until: Until | None = None) -> Page:
        """Press keys in the element that an earlier step has focused."""
        used = self._used_frame
        frame = used if used and used.window == self.window else Frame(self.window, self.window)
        self._input(self.session.type, frame, keys)
        return self.wait(until)

    def wait(
        self,
        until: Until | None = None,
        request: Report | None = None,
        *,
        url: str = "",
        follow_popups: bool = True,
        ticking_silence: float = TICKING_SILENCE,
        patient: bool = False,
    ) -> Page:
        """Wait until the page has settled, and `until` holds or nothing pending could make it."""
        session, traffic = self.session, self.session.traffic
        clock = session.wire.clock
        deadline, lively_at, request = clock() + self._timeout, clock(), request or {}
        scrolled = held = False
        while True:
            report = self._look(request, deadline, url, follow_popups)
            if isinstance(report, Page):
                return report
            page = self._page(report)
            self.stirred = bool(report["stirred"] or traffic.stirred)
            arrived = (until is None or until(page)) and not trouble.busy(page)
            if page.documents:
                return page
            now = Moment(page, arrived, traffic.pressed, traffic.loaded)
            exchanges = [Exchange(**facts) for facts in report["exchanges"]]
            was_held, held = (
                held,
                self._outstanding.holds_up(
                    now,
                    exchanges,
                    unfinished=bool(report["unfinished"]),
                    overdue=clock() >= deadline,
                ),
            )
            if held or was_held:
                # Once the answer has come, the page is given its usual time to draw it.
                request = {"forChange": True, "settle": _LONG_GLANCE * 1000} if held else {}
                lively_at = clock()
                continue
            pending = report["working"] or report["expecting"]
            if (arrived or not pending) and (fault := self._outstanding.failure(now, exchanges)):
                raise fault
            if arrived or (page.alerts and not report["expecting"]):
                return page
            if pending and clock() >= deadline:
                raise too_slow(page.url, self._timeout)
            if traffic.fault and not pending:
                raise traffic.fault
            if not (pending or scrolled) and trouble.busy(page) and SCROLLS in page.markup:
                # What is still "Loading…" may be waiting to come into view.
                scrolled, request = True, {"action": "toFoot"}
                continue
            lively_at = clock() if pending else lively_at
            answered = (report["answered"] or traffic.loaded) and not patient
            answered = answered and not trouble.busy(page)
            silence = 0 if answered else ticking_silence if report["ticking"] else _SILENCE
            if not pending and clock() >= min(lively_at + silence, deadline):
                self._outstanding.check_empty_answer(now, exchanges, self._ask_again)
                return page
            request = {"forChange": True, "settle": _GLANCE * 1000}

    def _ask_again(self, exchange: Exchange, old: str, new: str) -> tuple[int, str]:
        request = {"action": "askAgain", "value": json.dumps([exchange.key, old, new])}
        answer = self._ask(Frame(self.window, self.window), request)["result"]
        status, _, reply = str(answer).partition(" ")
        return int(status), reply

    def _look(
        self, request: Report, deadline: float, url: str, follow_popups: bool
    ) -> Report | Page:
        """A report on the settled window; or a Page, for an answer that no window shows."""
        session, traffic = self.session, self.session.traffic
        clock = session.wire.clock
        while True:
            while traffic.busy and not request.get("ref"):
                if clock() > deadline and not traffic.downloads:
                    raise _stuck(url or "The page", self._timeout)
                is_quiet = not session.wire.pump(0.05)
                if is_quiet and (slow := traffic.stalled_download(self._timeout)):
                    raise _stuck(slow.url, self._timeout)
            if traffic.obstacle:
                raise traffic.obstacle
            if url and (traffic.bodiless or traffic.downloads) and not traffic.loaded:
                return self._unshown(url)
            self._choose_window(follow_popups)
            patience = max(0.05, min(PATIENCE, deadline - clock()))
            asked, request = {"settle": patience * 1000, "report": True, **request}, {}
            try:
                report = self._inlined(Frame(self.window, self.window), asked, None)
            except Rejected:
                if clock() > deadline:
                    raise _stuck(url or "The page", self._timeout) from None
                session.wire.pump(0.005)
                continue
            before = self.window
            self._choose_window(follow_popups)
            if not traffic.busy and not traffic.obstacle and self.window == before:
                if report["url"] != "about:blank" or not (traffic.documents or traffic.downloads):
                    return report
                if self.window not in self._known_windows:
                    session.close_window(self.window)  # it was opened only to start the download
                    continue
                return report

    def _choose_window(self, follow_popups: bool) -> None:
        windows = self.session.windows
        if not windows:
            raise BrowserLost("The browser's window was closed.")
        new = [window for window in windows if window not in self._known_windows]
        if new and follow_popups:
            self._opener = self.window if self.window in self._known_windows else self._opener
            self.window = new[-1]
        elif self.window not in windows:
            self.window = self._opener if self._opener in windows else windows[0]

    def _inlined(self, frame: Frame, request: Report, holder: str | None) -> Report:
        """A frame's report, with those of the frames from other origins set into it."""
        report = self._ask(frame, request)
        self._places[report["document"]] = _Place(frame, holder)
        heard = self._overheard.get(frame.window)
        if not heard or (heard.document != report["document"] and not holder):
            heard = self._overheard[frame.window] = Overheard(report["document"])
        heard.note(report)
        self._learned = {name: report[name][-20000:] for name in self._learned}
        contents = {}
        for ref in report["frames"].split():
            try:
                inner = self.session.frame_in(frame, f"{HANDLE}.element({json.dumps(ref)})")
                asked = {"settle": request["settle"], "report": True, "asFrame": True}
                part = self._inlined(inner, asked, ref)
            except (Rejected, TryAgain):
                continue  # a frame that failed to load, or has just gone
            contents[ref] = part["html"] if part["url"].startswith("http") else ""
            for name in ("working", "expecting", "ticking", "stirred", "answered", "exchanges"):
                report[name] += part[name]
        if report["frames"]:
            report["html"] = _FRAME_MARK.sub(lambda mark: contents.get(mark[1], ""), report["html"])
        return report

    def _ask(self, frame: Frame, request: Report) -> Report:
        call = f"{HANDLE}?.run({json.dumps({'action': 'nothing', **self._learned, **request})})"
        allowed = request.get("settle", 0) / 1000 + self._timeout
        try:
            answer = self.session.evaluate(frame, call, allowed)
            if answer is None:  # a blank window gets no script from the browser
                answer = self.session.evaluate(frame, f"({page_script()})(), {call}", allowed)
        except Overdue:
            raise _stuck("The page", self._timeout) from None
        report: Report = json.loads(answer or "{}")
        if report.get("gone"):
            raise _vanished()
        return report

    def _input(self, send: Any, *what: object) -> None:
        try:
            send(*what)
        except Rejected:
            pass  # the input itself made the page leave
        except Overdue:
            raise _stuck("The page", self._timeout) from None

    def _page(self, report: Report) -> Page:
        if len(report["html"]) > 2 * limits.PAGE_BYTES:
            raise too_large("page", limits.PAGE_BYTES)
        parts = report["html"].split("\0")
        arrival = self.session.arrival(self.window)
        is_new = self._seen.get(self.window) != report["document"]
        self._seen[self.window], self.focused = report["document"], report["focused"]
        if is_new:
            live = set(self._seen.values())
            self._places = {n: p for n, p in self._places.items() if n in live or p.holder}
        return ServedPage(
            report["url"],
            "".join(parts[::2]),
            "".join(parts),
            "browser",
            arrival.status,
            arrival.headers,
            report["encoding"],
            tuple(self.session.traffic.alerts),
            self._documents(),
            replies=self._overheard[self.window].replies,
            painted=self._overheard[self.window].painted,
            response=arrival.response if self.session.traffic.loaded else None,
        )

    def _unshown(self, url: str) -> Page:
        response = self.session.traffic.bodiless
        status, headers = (response.status, response.headers) if response else (200, {})
        where = response.url if response else url
        return Page(where, "", "", "browser", status, headers, documents=self._documents())

    def _documents(self) -> tuple[Document, ...]:
        traffic = self.session.traffic
        while traffic.downloads:
            download = traffic.downloads.pop(next(iter(traffic.downloads)))
            file = self._browser.collect(download)
            url = download.url if download.url.startswith("http") else download.url[:100]
            traffic.documents.append(Document(url, download.name, file, "browser"))
        return tuple(traffic.documents)

    def _place(self, ref: str) -> _Place:
        if _document(ref) not in self._places:
            raise _vanished()
        return self._places[_document(ref)]


def _document(ref: str) -> str:
    return ref.partition(".")[0]


def _vanished() -> TryAgain:
    return TryAgain("The page changed just as it was being used.", 0)


def _stuck(url: str, seconds: float) -> BrowserLost:
    """A window that timed out may never answer again, so the next try takes a new browser."""
    return BrowserLost(str(too_slow(url, seconds)))
