"""Starting a browser through Selenium, here or on a Grid."""

import contextlib
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import urllib3
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.webdriver import WebDriver

from autoscrape.drivers.browser.bidi import Bidi
from autoscrape.drivers.browser.devtools import DevTools
from autoscrape.drivers.browser.grid import Offer, offer_of
from autoscrape.drivers.browser.installed import Choice, Installed
from autoscrape.drivers.browser.options import options_for
from autoscrape.drivers.browser.processes import DriverProcess
from autoscrape.drivers.browser.session import Session
from autoscrape.drivers.browser.traffic import Download, Traffic
from autoscrape.errors import AutoScrapeError, BrowserLost, NoRoom, Refused
from autoscrape.plan.logins import login_in, without_login
from autoscrape.plan.plan import Plan

_SELENIUM_ERRORS = (WebDriverException, urllib3.exceptions.HTTPError, OSError)
_GRID_QUEUE = 330  # seconds; a Grid keeps a request for a browser waiting for 300
# The wait while other workers have browsers: the one that waits holds a task that they could do.
_GRID_GLANCE = 20
_KEEP_ALIVE = 20.0


class Browser(ABC):
    """One browser and its Selenium session. `close` is safe at any stage, and from any thread."""

    def __init__(self, plan: Plan, scratch: Path) -> None:
        self.plan = plan
        self.scratch = scratch

    @abstractmethod
    def start(self, traffic: Traffic) -> Session: ...

    @abstractmethod
    def close(self) -> None: ...

    def collect(self, download: Download) -> Path:
        """The finished download, on this machine."""
        if download.file is None:
            raise BrowserLost(f"The browser did not say where it put {download.name}.")
        return download.file

    def keep_alive(self) -> None:  # noqa: B027
        pass


class Launcher:
    """Settles once which browser a run uses."""

    def __init__(self, plan: Plan, scratch: Path) -> None:
        self._plan = plan
        self._scratch = scratch
        is_remote = (plan.driver or "").lower() == "remote"
        self._choice = offer_of(plan.remote_hub) if is_remote else Choice(plan)
        self._on_grid: set[Browser] = set()
        self.room = self._choice.room if isinstance(self._choice, Offer) else 1

    def browser(self) -> Browser:
        if isinstance(self._choice, Offer):
            return _OnGrid(self._plan, self._scratch, self._choice, self._on_grid)
        return _Local(self._plan, self._scratch, self._choice)


class _Local(Browser):
    def __init__(self, plan: Plan, scratch: Path, choice: Choice) -> None:
        super().__init__(plan, scratch)
        self._choice = choice
        self._process: DriverProcess | None = None

    def start(self, traffic: Traffic) -> Session:
        while True:
            installed = self._choice.best()
            self._process = process = DriverProcess(installed, self.scratch)
            try:
                session = self._start(installed, process, traffic)
            except _SELENIUM_ERRORS as error:
                process.end()
                if not self._process:  # it was closed meanwhile
                    raise BrowserLost("The browser was closed as it started.") from None
                self._choice.reject(installed, self._failure(installed, error))
            else:
                self._choice.settle()
                return session

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()

    def _start(self, installed: Installed, process: DriverProcess, traffic: Traffic) -> Session:
        url, folder = process.start()
        (downloads := folder / "downloads").mkdir()
        options = options_for(installed.family, self.plan, downloads)
        if not installed.snap:  # a snap's driver knows its browser, and can start no other
            options.binary_location = installed.browser
        elif installed.family != "firefox":
            options.add_argument(f"--user-data-dir={folder / 'profile'}")
        webdriver = _connect(url, options, 60)
        if installed.family == "firefox":
            socket = webdriver.capabilities["webSocketUrl"]
            return Bidi(socket, self.plan, traffic, self.scratch, local=True)
        address = webdriver.capabilities[options.KEY]["debuggerAddress"]
        about = urllib3.request("GET", f"http://{address}/json/version", timeout=30).json()
        return DevTools(about["webSocketDebuggerUrl"], self.plan, traffic, self.scratch, downloads)

    def _failure(self, installed: Installed, error: Exception) -> AutoScrapeError:
        display = " --show-browser needs a screen." if self.plan.show_browser else ""
        return AutoScrapeError(
            f"{installed.browser} would not start: {_first_lines(error)}\nCheck that it "
            f"runs, and that {installed.driver} is of the same version.{display}"
        )


class _OnGrid(Browser):
    def __init__(self, plan: Plan, scratch: Path, offer: Offer, running: set[Browser]) -> None:
        super().__init__(plan, scratch)
        self._running = running
        self._offer = offer
        self._webdriver: WebDriver | None = None
        self._heard_at = time.monotonic()

    def start(self, traffic: Traffic) -> Session:
        options = options_for(self._offer.family, self.plan, None)
        if self._offer.manages_downloads:
            options.enable_downloads = True
        patience = _GRID_GLANCE if self._running else _GRID_QUEUE
        try:
            webdriver = self._webdriver = _connect(self.plan.remote_hub, options, patience)
        except _SELENIUM_ERRORS as error:
            failure = NoRoom if self._running else BrowserLost
            raise failure(f"The Grid gave no browser: {_first_lines(error)}") from None
        self._running.add(self)
        webdriver.command_executor.client_config.timeout = 60  # type: ignore[union-attr]
        # Nodes in containers name addresses that only they can reach; the hub relays the same path.
        hub = urlsplit(self.plan.remote_hub)
        base = f"{hub.scheme.replace('http', 'ws')}://{hub.netloc}"
        if self._offer.family == "firefox":
            path = urlsplit(webdriver.capabilities["webSocketUrl"]).path
            return Bidi(base + path, self.plan, traffic, self.scratch, local=False)
        path = urlsplit(webdriver.capabilities.get("se:cdp", "")).path
        return DevTools(base + path, self.plan, traffic, self.scratch, None)

    def collect(self, download: Download) -> Path:
        if not self._offer.manages_downloads or not self._webdriver:
            raise Refused(
                f"{download.name} is on a Grid node that does not hand files over. "
                "Start the nodes with --enable-managed-downloads true."
            )
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            names = self._webdriver.get_downloadable_files()
            self._webdriver.download_file(
                download.name if download.name in names else names[0], str(folder)
            )
            if len(names) == 1:
                self._webdriver.delete_downloadable_files()
            return next(folder.iterdir())
        except (*_SELENIUM_ERRORS, IndexError) as error:
            raise BrowserLost(f"The node kept {download.name}: {_first_lines(error)}") from None

    def keep_alive(self) -> None:
        """A node ends a session that sends no WebDriver command for a while."""
        if self._webdriver and time.monotonic() > self._heard_at + _KEEP_ALIVE:
            self._heard_at = time.monotonic()
            with contextlib.suppress(*_SELENIUM_ERRORS):
                self._webdriver.timeouts  # noqa: B018

    def close(self) -> None:
        self._running.discard(self)
        webdriver, self._webdriver = self._webdriver, None
        if webdriver:
            webdriver.command_executor.client_config.timeout = 10  # type: ignore[union-attr]
            with contextlib.suppress(*_SELENIUM_ERRORS):
                webdriver.quit()


def _connect(url: str, options: Any, timeout: int) -> WebDriver:
    # HTTP_PROXY is for sites; the client would send driver commands through it too.
    direct = Proxy({"proxyType": ProxyType.DIRECT})
    address = without_login(url).rstrip("/")
    name, password = login_in(url) or (None, None)
    config = ClientConfig(address, proxy=direct, timeout=timeout, username=name, password=password)
    return WebDriver(address, options=options, client_config=config)


def _first_lines(error: Exception) -> str:
    text = getattr(error, "msg", None) or str(error)
    return " ".join(text.partition("; For documentation")[0].splitlines()[:2])[:300]
