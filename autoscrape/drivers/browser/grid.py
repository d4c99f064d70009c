"""What a Selenium Grid has to offer."""

from dataclasses import dataclass
from typing import Any

import urllib3

from autoscrape.errors import AutoScrapeError

_FAMILIES = {"chrome": "chrome", "MicrosoftEdge": "edge", "firefox": "firefox"}


@dataclass(frozen=True)
class Offer:
    family: str
    room: int
    manages_downloads: bool


def offer_of(hub: str) -> Offer:
    try:
        status = urllib3.request("GET", f"{hub.rstrip('/')}/status", timeout=10, retries=False)
        nodes = [n for n in status.json()["value"].get("nodes", ()) if n["availability"] == "UP"]
    except (urllib3.exceptions.HTTPError, ValueError, LookupError, TypeError):
        where = hub.rpartition("@")[2]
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
