"""What a Selenium Grid has to offer."""

from dataclasses import dataclass
from typing import Any

import urllib3

from autoscrape.errors import AutoScrapeError
from autoscrape.plan.logins import login_header, without_login

_FAMILIES = {"chrome": "chrome", "MicrosoftEdge": "edge", "firefox": "firefox"}


@dataclass(frozen=True)
class Offer:
    family: str
    room: int
    manages_downloads: bool


def offer_of(hub: str) -> Offer:
    where, login = without_login(hub), login_header(hub)
    try:
        url = f"{where.rstrip('/')}/status"
        status = urllib3.request("GET", url, headers=login, timeout=10, retries=False)
        if status.status in (401, 403):
            cause = "does not accept that" if login else "asks for a"
            raise AutoScrapeError(
                f"The Grid at {where} {cause} user name and password. Give them as in "
                f"--remote-hub {where.replace('://', '://NAME:PASSWORD@', 1)}"
            )
        nodes = [n for n in status.json()["value"].get("nodes", ()) if n["availability"] == "UP"]
    except (urllib3.exceptions.HTTPError, ValueError, LookupError, TypeError):
        raise AutoScrapeError(
            f"No Selenium Grid answers at {where}. Start one, or correct --remote-hub."
        ) from None
    for name, family in _FAMILIES.items():
        slots = [slot for node in nodes for slot in _slots(node, name)]
        if slots:
            downloads = all(slot["stereotype"].get("se:downloadsEnabled") for slot in slots)
            return Offer(family, max(1, sum(_room(node, name) for node in nodes)), downloads)
    raise AutoScrapeError("The Grid has no node with Chrome, Edge or Firefox. Start one.")


def _slots(node: dict[str, Any], browser: str) -> list[dict[str, Any]]:
    return [slot for slot in node["slots"] if slot["stereotype"].get("browserName") == browser]


def _room(node: dict[str, Any], browser: str) -> int:
    """Slots overstate it: a node runs only so many browsers, of all kinds together."""
    busy = sum(bool(slot.get("session")) for slot in node["slots"])
    free = sum(not slot.get("session") for slot in _slots(node, browser))
    return max(0, min(free, int(node["maxSessions"]) - busy))
