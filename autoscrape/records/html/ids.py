"""What tells two rows apart that read the same: the id in a link, an attribute or a script."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, urlsplit

from autoscrape.page.page import Element, Page

_ID_NAME = re.compile(
    r"(?!.*(?:sess|search|query|request|token|user|row))(?:id|.+[_-]id|\w{3,}id)", re.I
)
# A shorter number may be the row's place in the list, and a longer one the time.
_ID = re.compile(r"\d{4,9}")
_CALL = re.compile(r"""\w\(\s*['"]?(\d+)['"]?\s*\)""")
_HOLDERS = frozenset({"data-id", "onclick", "href"})
_SIGNS = ("data-id=", "onclick=", "javascript:")


def may_hide_ids(page: Page) -> bool:
    """Spares most pages a look at each element of each row."""
    return any(sign in page.html for sign in _SIGNS)


def hidden_ids(parts: Sequence[Element]) -> tuple[str, ...]:
    """Those that no column holds."""
    found = []
    for part in parts:
        for element in (each for each in part.iter() if not _HOLDERS.isdisjoint(each.keys())):
            script = f"{element.get('onclick', '')} {element.get('href', '')}"
            found += [element.get("data-id", ""), *(_CALL.findall(script) if "(" in script else ())]
    return tuple(filter(_ID.fullmatch, found))


def linked_ids(parts: Sequence[Element]) -> tuple[str, ...]:
    """The rest of an address may belong to the search or the session, and not to the record."""
    hrefs = (link.get("href", "") for part in parts for link in part.iter("a"))
    return tuple(each for href in hrefs for each in _ids_in(href))


def _ids_in(href: str) -> Iterator[str]:
    try:
        address = urlsplit(href)
    except ValueError:
        return
    name = address.path.partition(";")[0].rstrip("/").rpartition("/")[2]
    if address.scheme != "javascript" and any(map(str.isdigit, name)):
        yield name
    yield from (value for name, value in parse_qsl(address.query) if _ID_NAME.fullmatch(name))
