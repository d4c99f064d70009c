"""The controls of a page that may belong to a pager, and the evidence that they do."""

import re
from collections import Counter
from itertools import islice

from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.page.controls import Control
from autoscrape.page.furniture import is_dormant, name_of, outwards
from autoscrape.page.lists.listing import main_listing, record_elements
from autoscrape.page.notices.statements import may_state_place, statements
from autoscrape.page.page import Element, Page, once
from autoscrape.page.paging.addresses import has_page_number, turns_by_address
from autoscrape.page.paging.numbering import Numbers, is_named_pager, number_rows
from autoscrape.page.paging.turns import Turn, turn_in, turn_of
from autoscrape.page.recurring import controls_that

_WIDGET_NAME = re.compile(
    r"carousel|slider|slideshow|\bslides?\b|swiper|slick|\bowl\b|picker|flatpickr"
    r"|(?:light|fancy|color|shadow|thick|swipe|veno) ?box|light ?(?:gallery|case)|highslide"
    r"|photo ?swipe|pretty ?photo|\b(?:pswp|mfp|cbox|splide|glide|flickity|fotorama|galleria)\b"
    r"|\b(?:lb|lg|pp|bx|flex|nivo|gallery|image|photo) (?:next|prev|(?:direction )?nav)"
    r"|\bcalendar\b|\bwizard\b|breadcrumb|\btabs? (?:scroll|nav|header)"
)
_PICTURE = re.compile(r"[^?#]*\.(?:jpe?g|png|gif|webp)", re.IGNORECASE)
_PLACE_IN_A_TEXT = re.compile(r"[^\d?#]+#[^/!].*|#(?:id|fn|note|foot|ref|cite)\D*\d+")


class PagerParts:
    def __init__(self, page: Page) -> None:
        self.page = page

    @lazy
    def turns(self) -> dict[Control, Turn]:
        """The visible controls that look like part of a pager, disabled ones included."""
        turns = {
            control: turn
            for control in controls_that(self.page, turn_of)
            if not _leads_into_a_text(control)
            and (turn := turn_of(control))
            and (turn is not Turn.NUMBER or self._may_number_pages(control))
            and self.is_offered(control)
            and not _leaves_the_pages(control)
        }
        # A clickable wrapper and the link inside it are one control.
        wrappers = {e for control in turns for e in outwards(control.element, 2)[1:]}
        return {
            control: turn
            for control, turn in turns.items()
            if control.element not in wrappers or control.element.tag in ("a", "button")
        }

    @lazy
    def numbers(self) -> list[Numbers]:
        """Not the small pagers beside a forum's threads, which turn the pages of other lists."""
        rows = number_rows(self.page, self.turns)
        return [row for row in rows if row.current or not self.in_record(row.element)]

    @lazy
    def is_stated(self) -> bool:
        """Whether the page says where in a list it is."""
        if not may_state_place(self.page):
            return False
        said = statements(self.page)
        return said.page is not None or said.first is not None

    def is_offered(self, control: Control) -> bool:
        """Whether it is in sight, and no part of a carousel, a date picker or the like."""
        around = [e for e in outwards(control.element, 5) if e.tag not in ("body", "html", "main")]
        return (
            control.visible
            and not any(is_dormant(self.page, e) for e in around[:2])
            and not any(map(_is_widget, around))
        )

    def in_record(self, element: Element) -> bool:
        return not record_elements(self.page).isdisjoint((element, *element.iterancestors()))

    def by_numbers(self, control: Control) -> bool:
        near = set(outwards(control.element, 3))
        return any(not near.isdisjoint(outwards(row.element, 1)) for row in self.numbers)

    def in_pager(self, control: Control) -> bool:
        if self.by_numbers(control) or is_named_pager(control.element):
            return True
        return turns_by_address(self.page.url, control.url) if control.url else self.is_stated

    def is_per_record(self, control: Control) -> bool:
        """Whether each record has such a control. A real pager shows at most twice."""
        if not self.in_record(control.element):
            return False
        listing = main_listing(self.page)
        tabled = bool(listing and listing.headers)
        return tabled or self._tally[self.turns.get(control)] > 2 or not self.in_pager(control)

    def turns_beside(self, control: Control) -> set[Turn | None]:
        """What the smallest group around a control offers; greyed-out arrows are mere text."""
        for around in outwards(control.element, 3)[1:]:
            parts = list(islice(around.iter(), 100))
            texts = (text.strip() for e in parts for text in (e.text, e.tail) if text)
            found = {turn_in(text) for text in texts if 0 < len(text) < 30}
            found.update(map(self._turn_by_element.get, parts))
            if found - {None, self.turns[control]}:
                return found
        return set()

    def _may_number_pages(self, control: Control) -> bool:
        """Outside a pager, "Page 7" is a title, and a number in a record is an id or a count."""
        if control.text[:1].isalpha() or self.in_record(control.element):
            return is_named_pager(control.element)
        return True

    @lazy
    def _tally(self) -> Counter[Turn | None]:
        return Counter(self.turns.values())

    @lazy
    def _turn_by_element(self) -> dict[Element, Turn]:
        return {control.element: turn for control, turn in self.turns.items()}


pager_parts = once(PagerParts)


def _leads_into_a_text(control: Control) -> bool:
    """As footnotes and cross-references do."""
    named = _PLACE_IN_A_TEXT.fullmatch(control.href or "")
    return named is not None and "onclick" not in control.element.attrib


def _leaves_the_pages(control: Control) -> bool:
    """To a picture, or to another site with no page number, as a logo called "Next" does."""
    here, there = control.page.url, control.url
    if there is None:
        return False
    elsewhere = here.startswith("http") and not urls.same_site(here, there)
    return bool(_PICTURE.fullmatch(there)) or (elsewhere and not has_page_number(there))


def _is_widget(element: Element) -> bool:
    named = _WIDGET_NAME.search(name_of(element)) is not None
    return named or element.get("aria-roledescription") == "carousel"
