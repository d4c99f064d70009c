"""The addresses of forum pages."""

import re

from autoscrape.page import urls
from autoscrape.page.page import Element, Page

_SESSION = re.compile(r"(?<=[?&;])(?:s|sid|\w*sess\w*)=[0-9a-z]{20,}(?:[&;]|(?=#|$))", re.IGNORECASE)


def without_session(url: str) -> str:
    """Forums add the visitor's session to every link until they see their cookie come back."""
    plain = _SESSION.sub("", url)
    return url if plain == url else re.sub(r"[?&;](?=#|$)", "", plain)


def key_of(url: str) -> str:
    return urls.canonical(without_session(url))


def address_of(page: Page, link: Element | None) -> str | None:
    """Where a link leads; as it was written, on a loose page whose own address is unknown."""
    href = "" if link is None else link.get("href", "").strip()
    if href in ("", "#"):
        return None
    if href[0] == "#":
        return page.url.partition("#")[0] + href
    if page.base or re.match(r"\w+:", href):
        return urls.resolve(page.base, href)
    return href
