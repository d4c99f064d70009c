"""The addresses of forum pages."""

import re

from autoscrape.page import urls
from autoscrape.page.page import Element, Page

PROFILE = re.compile(
    r"(?:^|[/=])(?:u|users?|members?|memberlist|profiles?|people|author)(?:[/.;?&]|-\d|$)|/[~@]\w",
    re.IGNORECASE,
)
_SESSION = re.compile(
    r"(?<=[?&;])(?:s|sid|\w*sess\w*)=[0-9a-z]{20,}(?:[&;]|(?=#|$))", re.IGNORECASE
)
_PAGING = re.compile(
    r"&(?:page\w*|pg|start|offset|from|st|post|p)=\d+|[/_-](?:page|seite|p)[/_-]?\d+(?=[/.?]|$)/?"
    r"|(?<=\d)\.\d+$"
)


def without_session(url: str) -> str:
    """Forums add the visitor's session to every link until they see their cookie come back."""
    plain = _SESSION.sub("", url)
    return url if plain == url else re.sub(r"[?&;](?=#|$)", "", plain)


def key_of(url: str) -> str:
    return urls.canonical(without_session(url))


def address_of(page: Page, link: Element) -> str | None:
    return resolved(page, link.get("href", ""))


def resolved(page: Page, href: str) -> str | None:
    """Where an href leads; as it was written, on a loose page whose own address is unknown."""
    href = href.strip()
    if href in ("", "#"):
        return None
    if not page.url:
        return href if urls.resolve("http://unknown.invalid/", href) else None
    # A <base> would send "#post-7" to another page.
    url = urls.resolve(page.url if href[0] == "#" else page.base, href)
    return url and without_session(url)


def stated_address(page: Page) -> str:
    """Where a page says that it is; empty if it does not."""
    claims = page.tree.xpath(
        "head/link[@rel='canonical']/@href | head/meta[@property='og:url']/@content"
    )
    return next(filter(None, (urls.resolve(page.base, claim) for claim in claims)), "")


def without_paging(url: str) -> str:
    """What the addresses of one thread's pages have in common."""
    return _PAGING.sub("", key_of(url).replace("?", "?&")).rstrip("/?")
