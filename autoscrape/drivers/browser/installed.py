"""Which browser this machine has, and a driver for it."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.plan.plan import Plan

_MAC = "/Applications/{0}.app/Contents/MacOS/{0}"
_PROGRAMS = {
    "chrome": (
        *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
        *(_MAC.format(name) for name in ("Google Chrome", "Chromium")),
        r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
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
_INSTALL = {
    "darwin": "brew install --cask google-chrome",
    "win32": "winget install Google.Chrome",
}.get(sys.platform, "sudo apt-get install chromium chromium-driver")


@dataclass(frozen=True)
class Installed:
    family: str  # chrome, edge or firefox
    browser: str
    driver: str


def find_browser(plan: Plan) -> Installed:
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
    for family, binary in found:
        name = _DRIVERS[family]
        if driver := os.environ.get(f"SE_{name.removeprefix('ms').upper()}") or shutil.which(name):
            return Installed(family, binary, driver)
    return Installed(*found[0], _download_driver(*found[0]))


def _download_driver(family: str, binary: str) -> str:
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
