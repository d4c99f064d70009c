"""How each browser is set up."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from autoscrape.plan.plan import Plan

_CHROMIUM_FLAGS = (
    "--window-size=1366,900",
    "--no-first-run",
    "--mute-audio",
    # Nothing of the browser's own goes out: no updates, reports or guesses at the next page.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--disable-sync",
    "--disable-quic",
    "--no-pings",
    # A list and its detail page are open side by side, and both must keep their pace.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-dev-shm-usage",
    "--disable-features=BackForwardCache,RenderDocument,Translate,OptimizationHints,MediaRouter,"
    "AutofillServerCommunication,NetworkTimeServiceQuerying,Prerender2,PaintHolding,"
    # An http:// site is opened as typed, with no try at https:// and no warning in its place.
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    # On macOS, Chrome copies itself at each start, and leaves the copy if it is killed.
    "MacAppCodeSignClone",
)
_CHROMIUM_PREFERENCES = {
    "plugins.always_open_pdf_externally": True,
    # A profile whose folder we name would open the New Tab page, which loads things from Google.
    "session.restore_on_startup": 4,
    "session.startup_urls": ["about:blank"],
}


def options_for(family: str, plan: Plan, downloads: Path | None) -> Any:
    """Without `downloads`, the browser is on a Grid node."""
    options = (
        _firefox(plan, downloads) if family == "firefox" else _chromium(family, plan, downloads)
    )
    options.page_load_strategy = "none"
    options.unhandled_prompt_behavior = "ignore"
    options.accept_insecure_certs = plan.ignore_certificate_errors
    return options


def _shows_images(plan: Plan) -> bool:
    return plan.load_images or plan.show_browser


def _chromium(family: str, plan: Plan, downloads: Path | None) -> Any:
    if family == "edge":
        from selenium.webdriver.edge.options import Options
    else:
        from selenium.webdriver.chrome.options import Options  # type: ignore[assignment]

    options, flags = Options(), list(_CHROMIUM_FLAGS)
    if not plan.show_browser:
        flags += ["--headless", "--disable-gpu"]
    if not _shows_images(plan):
        flags += ["--blink-settings=imagesEnabled=false", "--disable-remote-fonts"]
    # Chromium will not start as root with its sandbox on. A node on this machine is root too.
    is_here = downloads or urlsplit(plan.remote_hub).hostname in ("localhost", "127.0.0.1", "::1")
    if is_here and hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    if plan.proxy:
        proxy = urlsplit(plan.proxy)
        server = f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"
        flags += [f"--proxy-server={server}", "--proxy-bypass-list=<-loopback>"]
    for flag in flags:
        options.add_argument(flag)
    options.add_experimental_option("prefs", _CHROMIUM_PREFERENCES)
    return options


def _firefox(plan: Plan, downloads: Path | None) -> Any:
    from selenium.webdriver.common.proxy import Proxy
    from selenium.webdriver.firefox.options import Options

    options = Options()
    options.enable_bidi = True
    if not plan.show_browser:
        options.add_argument("-headless")
    preferences: dict[str, str | int | bool] = {
        "pdfjs.disabled": True,
        "permissions.default.image": 1 if _shows_images(plan) else 2,
        "network.proxy.allow_hijacking_localhost": True,
    }
    if downloads:
        preferences |= {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in preferences.items():
        options.set_preference(name, value)
    if plan.proxy:
        server = urlsplit(plan.proxy).netloc.rpartition("@")[2]
        options.proxy = Proxy({"httpProxy": server, "sslProxy": server})
    return options
