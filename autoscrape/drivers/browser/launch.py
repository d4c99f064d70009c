"""Starting a browser through Selenium, here or on a Grid, and leaving nothing of it behind."""

import contextlib
import importlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
import urllib3
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.webdriver import WebDriver

from autoscrape.drivers.browser.bidi import Bidi
from autoscrape.drivers.browser.devtools import DevTools
from autoscrape.drivers.browser.grid import Offer, offer_of
from autoscrape.drivers.browser.installed import Installed, find_browser
from autoscrape.drivers.browser.options import options_for
from autoscrape.drivers.browser.session import Session
from autoscrape.drivers.browser.traffic import Download, Traffic
from autoscrape.errors import AutoScrapeError, BrowserLost, NoRoom, Refused
from autoscrape.plan.plan import Plan

_SELENIUM_ERRORS = (WebDriverException, urllib3.exceptions.HTTPError, OSError)
_GRID_QUEUE = 330  # seconds; a Grid keeps a request for a browser waiting for 300
# The wait while other workers have browsers: the one that waits holds a task that they could do.
_GRID_GLANCE = 20
_KEEP_ALIVE = 20.0
# A shell script that waits on a pipe from us. If we are killed outright the pipe closes, and the
# script ends the browser's processes and removes its folder.
_UNDERTAKER = 'read _; kill -KILL "-$1"; sleep 1; rm -rf -- "$2"'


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
        self._choice = offer_of(plan.remote_hub) if is_remote else find_browser(plan)
        self._on_grid: set[Browser] = set()
        self.room = self._choice.room if isinstance(self._choice, Offer) else 1

    def browser(self) -> Browser:
        if isinstance(self._choice, Offer):
            return _OnGrid(self._plan, self._scratch, self._choice, self._on_grid)
        return _Local(self._plan, self._scratch, self._choice)


class _Local(Browser):
    def __init__(self, plan: Plan, scratch: Path, installed: Installed) -> None:
        super().__init__(plan, scratch)
        self._installed = installed
        self._folder = Path(tempfile.mkdtemp(prefix="", dir=scratch))
        self._service: Any = None
        self._undertaker: subprocess.Popen[bytes] | None = None

    def start(self, traffic: Traffic) -> Session:
        family, downloads = self._installed.family, self._folder / "downloads"
        downloads.mkdir()
        options = options_for(family, self.plan, downloads)
        options.binary_location = self._installed.browser
        try:
            self._start_driver()
            webdriver = _connect(self._service.service_url, options, 60)
        except _SELENIUM_ERRORS as error:
            display = " --show-browser needs a screen." if self.plan.show_browser else ""
            raise AutoScrapeError(
                f"{self._installed.browser} would not start: {_first_lines(error)}\nCheck that it "
                f"runs, and that {self._installed.driver} is of the same version.{display}"
            ) from None
        if family == "firefox":
            socket = webdriver.capabilities["webSocketUrl"]
            return Bidi(socket, self.plan, traffic, self.scratch, local=True)
        address = webdriver.capabilities[options.KEY]["debuggerAddress"]
        about = urllib3.request("GET", f"http://{address}/json/version", timeout=30).json()
        return DevTools(about["webSocketDebuggerUrl"], self.plan, traffic, self.scratch, downloads)

    def _start_driver(self) -> None:
        module = importlib.import_module(f"selenium.webdriver.{self._installed.family}.service")
        self._service = module.Service(
            self._installed.driver,
            # TMPDIR puts the browser's profile in our folder. A session of its own keeps Ctrl-C
            # from the driver, so that we can close the browser in good order.
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._folder)),
            popen_kw={"start_new_session": True},
        )
        self._service.start()
        if os.name == "posix":
            group = str(self._service.process.pid)
            self._undertaker = subprocess.Popen(
                ["/bin/sh", "-c", _UNDERTAKER, "sh", group, self.scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def close(self) -> None:
        driver = getattr(self._service, "process", None)
        if driver and driver.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(driver.pid).children(recursive=True)
                for process in (driver, *family):
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                _await_end(family)
            driver.communicate()
        if driver and os.name == "posix":
            with contextlib.suppress(OSError):  # what a crashed driver left
                os.killpg(driver.pid, signal.SIGKILL)
        self._service = None
        undertaker, self._undertaker = self._undertaker, None
        if undertaker:
            undertaker.kill()
            undertaker.communicate()
        shutil.rmtree(self._folder, ignore_errors=True)


def _await_end(processes: list[psutil.Process]) -> None:
    """Wait until the processes have ended. A zombie counts as ended: it can write no files."""
    deadline = time.monotonic() + 3
    for process in processes:
        with contextlib.suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                psutil.wait_procs([process], timeout=0.002)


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
    config = ClientConfig(url.rstrip("/"), proxy=direct, timeout=timeout)
    return WebDriver(url.rstrip("/"), options=options, client_config=config)


def _first_lines(error: Exception) -> str:
    text = getattr(error, "msg", None) or str(error)
    return " ".join(text.partition("; For documentation")[0].splitlines()[:2])[:300]
