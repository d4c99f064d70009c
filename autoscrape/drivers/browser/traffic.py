"""What the network did during one action, whichever protocol reported it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autoscrape.drivers.driver import Fetch, Rules
from autoscrape.drivers.faults import failed_in_browser, passing_fault
from autoscrape.drivers.flow import Flow
from autoscrape.drivers.response import Response
from autoscrape.errors import AutoScrapeError, TryAgain
from autoscrape.page.export_controls import commits_user
from autoscrape.page.forms.submission import Request
from autoscrape.page.page import Document

_ANNOUNCED = 0.5  # seconds for a navigation or window that was asked for to begin
_SIDE_LOAD = 5.0  # seconds that a script or frame may hold a page up


@dataclass
class Download:
    url: str
    name: str
    file: Path | None = None  # where the browser put it, unless that is on a Grid node
    flow: Flow | None = None  # Firefox reports no progress


@dataclass
class Traffic:
    rules: Rules
    fetch: Fetch | None = None  # for a robots.txt that only the browser can read
    paced: bool = False  # the action has waited its turn, which covers its first request
    pressed: bool = False  # the action is a press, so "Continue?" is answered yes
    wary: bool = False  # unless it speaks of a cost or of mail
    headers: Mapping[str, str] = field(default_factory=dict)  # for the page asked for
    prepared: Response | None = None  # stands in for the page asked for

    requests: list[Request] = field(default_factory=list)  # for whole pages, not their redirects
    alerts: list[str] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    downloads: dict[str, Download] = field(default_factory=dict)
    bodiless: Response | None = None  # an answer that left the window as it was
    obstacle: AutoScrapeError | OSError | None = None  # why the page asked for did not come
    failed_at: str = ""
    fault: TryAgain | None = None  # a script's own request failed
    fetched_data: bool = False
    loaded: bool = False  # some window or frame has a new document
    # By id, the type and address of each script, style sheet and frame that is still loading.
    parts: dict[str, tuple[str, str]] = field(default_factory=dict)
    _waiting: dict[str, float] = field(default_factory=dict)  # by id, when to stop waiting

    @property
    def busy(self) -> bool:
        now = time.monotonic()
        return any(until > now for until in self._waiting.values())

    @property
    def stirred(self) -> bool:
        return bool(self.loaded or self.requests or self.alerts or self.downloads or self.documents)

    def announce(self, name: str) -> None:
        self._waiting[name] = time.monotonic() + _ANNOUNCED

    def start(self, name: str, *, essential: bool) -> None:
        self._waiting[name] = float("inf") if essential else time.monotonic() + _SIDE_LOAD

    def end(self, name: str) -> bool:
        self.parts.pop(name, None)
        return self._waiting.pop(name, None) is not None

    def allows(self, request: Request, *, whole_page: bool, redirected: bool) -> bool:
        """Put a request for a page or a frame to the rules."""
        try:
            self.rules.admit(request.url)
            if whole_page:
                self.rules.obey_robots(request.url, self.fetch)
            if whole_page and not redirected:
                if not self.paced:
                    self.rules.pace(request.url)
                self.paced = False
                self.requests.append(request)
        except AutoScrapeError as error:
            self.obstacle = error if whole_page else self.obstacle
            return False
        return True

    def page_failed(self, url: str, cause: str) -> None:
        self.obstacle = self.obstacle or failed_in_browser(url, cause)

    def data_arrived(self, url: str, status: int, retry_after: str | None) -> None:
        self.fetched_data = True
        self.fault = passing_fault(url, status, retry_after) or self.fault

    def accepts_dialog(self, kind: str, message: str) -> bool:
        """Note what an alert says. A question is answered yes only if our press brought it up."""
        if kind == "alert":
            self.alerts.append(message)
        agrees = self.pressed and not (self.wary and commits_user(message))
        return kind in ("alert", "beforeunload") or agrees

    def script_failed(self) -> None:
        if self.pressed and self.fetched_data:
            self.fault = self.fault or TryAgain("The page's script failed on its data.")

    def stalled_download(self, seconds: float) -> Download | None:
        running = (download for name, download in self.downloads.items() if name in self._waiting)
        return next((d for d in running if d.flow and d.flow.slow_for > seconds), None)

    def download_ended(self, name: str, file: Path | None, *, whole: bool) -> None:
        if self.end(name) and whole:
            self.downloads[name].file = file
        elif download := self.downloads.pop(name, None):
            self.obstacle = self.obstacle or TryAgain(f"The download of {download.name} broke off.")
