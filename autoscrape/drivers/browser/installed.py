"""Which browsers this machine has, with their drivers, in the order in which to try them."""

import logging
import os
import re
import shutil
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.plan.plan import Plan

log = logging.getLogger(__name__)

_MAC = "/Applications/{0}.app/Contents/MacOS/{0}"
_PROGRAMS = {
    "chrome": (
        *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
        *(_MAC.format(name) for name in ("Google Chrome", "Chromium")),
        r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
        r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
        r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    ),
    "edge": (
        *("microsoft-edge", "microsoft-edge-stable", _MAC.format("Microsoft Edge")),
        r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
    ),
    "firefox": (
        *("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"),
        r"%ProgramFiles%\Mozilla Firefox\firefox.exe",
    ),
}
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # start and load pages sooner
_DRIVERS = {"chrome": "chromedriver", "edge": "msedgedriver", "firefox": "geckodriver"}
# A snap is walled off from other programs, so its browser and its driver work only with each other.
_SNAP_DRIVERS = {"chromium": "chromium.chromedriver", "firefox": "firefox.geckodriver"}
_STARTS_SNAP = re.compile(rb"/snap/(?:bin/)?(chromium|firefox)\b")
_INSTALL = {
    "darwin": "brew install --cask google-chrome",
    "win32": "winget install Google.Chrome",
}.get(sys.platform, "sudo apt-get install chromium chromium-driver")


@dataclass(frozen=True)
class Installed:
    family: str  # chrome, edge or firefox
    browser: str
    driver: str  # empty until one has been downloaded
    snap: str = ""  # the name of the snap that holds both


class Choice:
    """The first installed browser that starts. All workers share one."""

    def __init__(self, plan: Plan) -> None:
        self._left = find_browsers(plan)
        self._failures: list[str] = []
        self._is_settled = False
        self._lock = threading.RLock()
        self.best()  # fails now, before a run is begun, if no driver can be had

    def best(self) -> Installed:
        with self._lock:
            while self._left and not (first := self._left[0]).driver:
                try:
                    self._left[0] = replace(first, driver=_download_driver(first))
                except AutoScrapeError as error:
                    self.reject(first, error)
            if not self._left:
                raise AutoScrapeError("\n".join(self._failures))
            return self._left[0]

    def settle(self) -> None:
        self._is_settled = True

    def reject(self, installed: Installed, error: AutoScrapeError) -> None:
        """A run never changes from a browser that has worked, so the error then goes on up."""
        with self._lock:
            if self._is_settled and installed is self._left[0]:
                raise error
            if installed in self._left:
                self._left.remove(installed)
                self._failures.append(str(error))
                if self._left:
                    log.info("Cannot use %s. Trying %s.", installed.browser, self._left[0].browser)


def find_browsers(plan: Plan) -> list[Installed]:
    """Those with a driver come first, and snaps last."""
    wanted = (plan.driver or "").lower().replace("chromium", "chrome")
    if plan.browser_binary:
        binary = shutil.which(plan.browser_binary)
        if not binary:
            raise UsageError(f"--browser-binary {plan.browser_binary} is not a program. Check it.")
        named = (family for family in _PROGRAMS if family in Path(binary).name.lower())
        found = [(wanted or next(named, "chrome"), binary)]
    else:
        shells = () if plan.show_browser or not shutil.which("chromedriver") else _SHELLS
        found = [
            (family, binary)
            for family, names in _PROGRAMS.items()
            for name in (*(shells if family == "chrome" else ()), *names)
            if wanted in ("", family) and (binary := shutil.which(os.path.expandvars(name)))
        ]
    if not found:
        raise AutoScrapeError(
            f"{plan.driver or 'No browser'} {'is not' if plan.driver else 'is'} installed. To get "
            f"a browser: {_INSTALL}\nFor a site that needs no scripts, --backend requests will do."
        )
    distinct: dict[str, Installed] = {}
    for family, binary in found:
        snap = _snap_of(binary)
        installed = Installed(family, binary, _driver_for(family, snap), snap)
        distinct.setdefault(snap or os.path.realpath(binary), installed)
    return sorted(distinct.values(), key=lambda one: (bool(one.snap), not one.driver))


def _driver_for(family: str, snap: str) -> str:
    name = _DRIVERS[family]
    if chosen := os.environ.get(f"SE_{name.removeprefix('ms').upper()}"):
        return chosen
    names = (_SNAP_DRIVERS[snap], name) if snap else (name,)
    found = (shutil.which(name, path=folder) for name in names for folder in os.get_exec_path())
    return next((driver for driver in found if driver and _snap_of(driver) == snap), "")


def _snap_of(program: str) -> str:
    """Ubuntu's /usr/bin/firefox, chromium-browser and their drivers are scripts that start one."""
    start = b""
    with suppress(OSError), Path(program).open("rb") as file:
        start = file.read(2**13)
    found = _STARTS_SNAP.search(os.fsencode(program) + b" " + start * start.startswith(b"#!"))
    return found[1].decode() if found else "firefox" * ("/snap/bin/geckodriver" in program)


def _download_driver(installed: Installed) -> str:
    family, binary = installed.family, installed.browser
    if installed.snap:
        raise AutoScrapeError(
            f"{binary} is a snap, and its driver, {_SNAP_DRIVERS[installed.snap]}, is not on the "
            f"PATH. Add /snap/bin to the PATH, or: sudo snap install {installed.snap}"
        )
    # Imported late: it reads a .env file into the environment.
    from webdriver_manager import chrome, firefox, microsoft

    kind = "chromium" if "chromium" in binary.lower() else "google-chrome"
    try:
        if family == "chrome":
            return str(chrome.ChromeDriverManager(chrome_type=kind).install())
        manager = (
            firefox.GeckoDriverManager
            if family == "firefox"
            else microsoft.EdgeChromiumDriverManager
        )
        return str(manager().install())
    except Exception as error:  # it raises whatever its HTTP client and unpacker do
        raise AutoScrapeError(
            f"{binary} needs {_DRIVERS[family]}, which is not installed and could not be "
            f"downloaded ({str(error)[:200]}). Put it on the PATH, or: {_INSTALL}"
        ) from None
