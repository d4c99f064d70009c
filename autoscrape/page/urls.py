"""Addresses, read as a browser reads them."""

import re
from functools import lru_cache

from ada_url import URL, join_url

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|msclkid|phpsessid|jsessionid)=", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)
_PLAIN_LINK = re.compile(r"([\w.-][\w./-]*)(#[\w.-]*)?", re.ASCII)
_FOLDER = re.compile(r"https?://[^/?#\\]+/(?:[^?#]*[/\\])?")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


def resolve(base: str, href: str) -> str | None:
    """The web address that `href` leads to; None for mailto:, javascript:, file: and nonsense."""
    # Links repeat. To be found in the cache, each is asked with only what its address depends on.
    if href[:1] == "/":
        return _resolve(_root(base), href)
    if (plain := _PLAIN_LINK.fullmatch(href)) and (folder := _FOLDER.match(base)):
        url = _resolve(folder[0], plain[1])
        return url and url + (plain[2] or "")
    return _resolve(base, href)


@lru_cache(maxsize=2**14)
def _resolve(base: str, href: str) -> str | None:
    try:
        url = join_url(base or "about:blank", href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


@lru_cache(maxsize=2**14)
def canonical(url: str) -> str:
    """One spelling for the addresses of one page. It is a key to compare, not an address to ask."""
    address, _, fragment = url.partition("#")
    if "%" in address:
        address = _ESCAPE.sub(_plainest, address)
    path, _, query = address.partition("?")
    if ";" in path:
        path = _SESSION_IN_PATH.sub("", path)
    if query:
        pairs = [pair for pair in query.split("&") if pair and not _TRACKING.match(pair)]
        query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    # In a single-page application, "#/x" and "#!x" name pages, not places on a page.
    route = f"#{fragment}" if fragment[:1] in ("/", "!") and len(fragment) > 1 else ""
    return f"{path}?{query}{route}" if query else path + route


def _plainest(escape: re.Match[str]) -> str:
    letter = chr(int(escape[0][1:], 16))
    unreserved = letter.isascii() and (letter.isalnum() or letter in "-._~")
    return letter if unreserved else escape[0].upper()


def origin(url: str) -> str:
    """Scheme, host and port of a resolved address."""
    return _parts(_root(url))[0]


def hostname(url: str) -> str:
    return _parts(_root(url))[1]


def same_site(one: str, other: str) -> bool:
    """Whether two addresses are on one host, with or without "www." and TLS."""
    return _parts(_root(one))[2] == _parts(_root(other))[2]


@lru_cache(maxsize=256)
def _root(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


@lru_cache(maxsize=4096)
def _parts(root: str) -> tuple[str, str, str]:
    url = URL(root)
    return url.origin, url.hostname.strip("[]"), url.host.removeprefix("www.")
