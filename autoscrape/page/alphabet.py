"""An A-to-Z bar that divides a list, so that a page shows the records of one letter."""

import re
from collections.abc import Iterator, Sequence

from autoscrape.page import addresses
from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import outwards
from autoscrape.page.numbering import is_marked
from autoscrape.page.page import Element, Page
from autoscrape.page.phrases import Phrases, plain
from autoscrape.page.records import Listing

_FEWEST = 5
_OWN_LETTER = re.compile(r"(?<=[?&])[^=&]+=[A-Za-z](?:&|$)")
_OTHER_INITIALS = Phrases(r"#|0 ?- ?9|1 ?- ?9|123|\d|other")


def letter_links(page: Page) -> dict[str, Control]:
    """The entries of the page's bar that can be pressed, by their text."""
    pressable = [c for c in controls(page) if c.visible and not c.disabled]
    letters = [control for control in pressable if _is_letter(control.text)]
    for bar in outwards(letters[0].element, 3)[1:] if len(letters) >= _FEWEST else ():
        inside = set(bar.iter())
        if len({control.text for control in letters if control.element in inside}) >= _FEWEST:
            entries = (c for c in pressable if c.element in inside)
            return {
                c.text: c for c in entries if c in letters or _OTHER_INITIALS.are_all_of(c.text)
            }
    return {}


def other_letters(page: Page, listing: Listing | None, typed: Sequence[str]) -> list[str]:
    """The letters under which the rest of the list is. `typed` is what was searched for."""
    links = letter_links(page)
    if not links or not all(_narrows_search(page, link) for link in links.values()):
        return []
    # A search for "Smith" shows only S, whatever the bar does.
    words = tuple(filter(None, (plain(value).strip("%*") for value in typed)))
    for letter in _maybe_current(page, links, surely=listing is None):
        if listing is None:
            is_current = not any(word.startswith(plain(letter)) for word in words)
        else:
            is_current = _is_filed_under(page, listing, plain(letter), words)
        if is_current:
            return [text for text in links if text != letter]
    return []


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _narrows_search(page: Page, link: Control) -> bool:
    """Unlike a bar that browses the whole site, or jumps down the page."""
    if link.url is None:
        return (link.href or "#") == "#" or not (link.href or "").startswith("#")
    return addresses.keeps_search(_OWN_LETTER.sub("", page.url), link.url)


def _maybe_current(page: Page, links: dict[str, Control], *, surely: bool) -> Iterator[str]:
    """The marked letter; or else those that are no links, and the first."""
    elements = [link.element for link in links.values()]
    around_last = set(elements[-1].iterancestors())
    bar = next(e for e in elements[0].iterancestors() if e in around_last)
    marked = [text for e in bar.iter() if _stands_out(e) and _is_letter(text := page.text_of(e))]
    if len(set(marked)) == 1:
        yield marked[0]
    elif not surely:
        shown = (word for text in bar.itertext() for word in str(text).replace("|", " ").split())
        yield from (word for word in shown if _is_letter(word) and word not in links)
        yield next(filter(_is_letter, links))


def _stands_out(element: Element) -> bool:
    return element.tag in ("b", "strong") or is_marked(element)


def _is_filed_under(page: Page, listing: Listing, letter: str, typed: tuple[str, ...]) -> bool:
    """Whether one field of every record, or its last word, starts with the letter."""
    rows = [
        [plain(line) for element in record.elements for line in page.lines_of(element)]
        for record in listing.records
    ]
    for column in zip(*rows, strict=False):
        # A column that says "Active" in every row is not what they are filed by.
        if len(set(column)) == 1 < len(column):
            continue
        for names in (column, [text.rpartition(" ")[2] for text in column]):
            if all(name.startswith(letter) for name in names):
                return not all(name.startswith(typed) for name in names)
    return False
