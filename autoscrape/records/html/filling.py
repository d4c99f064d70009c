"""One record's values as they are gathered, and where on the page each of them stands."""

import re
from dataclasses import dataclass, field

from autoscrape.page import urls
from autoscrape.page.page import Element
from autoscrape.records.model import Values
from autoscrape.text.messages import printable
from autoscrape.text.words import clean

_ARROWS = "▲▼△▽▴▾↑↓⇅↕⬆⬇"
_SORTING = re.compile(
    r"[^\w)%]*\b(?:(?:click|activate) to sort\b.*"
    r"|(?:sort(?:ed)? (?:by |in )?)?(?:asc|desc)ending(?: order)?\W*)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Place:
    """An element's text, or one of its attributes."""

    element: Element
    attribute: str | None = None
    part: str | None = None  # the piece of it that is meant, if not all
    label: str = ""  # the words in the same element that announce the part
    after: bool = False  # the part is in the bare text that follows the element
    items: str = ""  # the tag of the children that each give a value, if it is a list


@dataclass(slots=True)
class Filling:
    base: str = ""  # the address that links start from; without one they stay as written
    places: dict[str, Place] | None = None  # kept only where a template is to be made of them
    values: Values = field(default_factory=dict)
    children: dict[str, list[Values]] = field(default_factory=dict)
    addresses: set[str] = field(default_factory=set)  # those that have a column already

    def put(self, name: str, value: str | list[str], place: Place | None = None) -> None:
        self.values[name] = value
        if self.places is not None and place:
            self.places[name] = place

    def put_links(self, name: str, links: list[Element], *, several: bool) -> None:
        if several or len(links) > 1:
            found = list(map(self._address, dict.fromkeys(a.get("href", "") for a in links)))
            self.values[name] = found if several or len(found) > 1 else found[0]
        else:
            self.values[name] = self._address(links[0].get("href", ""))
        if self.places is not None:
            self.places[name] = Place(links[0], "href")

    def _address(self, href: str) -> str:
        self.addresses.add(href)
        return (self.base and urls.resolve(self.base, href)) or href


def column_name(title: str) -> str:
    """A header or label as a column's name: without its colon, sort arrow or quotation marks."""
    plain = re.sub(r'["\\\ufffd\ue000-\uf8ff]', "", printable(clean(title)))
    plain = _SORTING.sub("", plain) or plain
    return plain.lstrip(f" _{_ARROWS}").rstrip(f" :：*{_ARROWS}")
