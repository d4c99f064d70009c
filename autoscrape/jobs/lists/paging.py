"""Getting from one page of a list to the next, by button or by scrolling."""

import re
import zlib
from dataclasses import dataclass

from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.visitor import Visitor
from autoscrape.lazy import lazy
from autoscrape.page.controls import Control
from autoscrape.page.lists.empty_panels import empty_panels
from autoscrape.page.lists.listing import Listing, listings, main_listing
from autoscrape.page.lists.rows import Row
from autoscrape.page.notices.statements import Statements, statements_about
from autoscrape.page.page import SCROLLS, Page

BARREN_PAGES = 3  # paging ends after this many with no new record
_CLOCK = re.compile(r"\d+:\d\d(:\d\d(\.\d+)?)?")


@dataclass(frozen=True)
class ListView:
    """One page of a list, with the records that it shows."""

    page: Page
    listing: Listing | None

    @classmethod
    def first(cls, page: Page, like: str | None = None, before: Page | None = None) -> "ListView":
        """Results are a list that was not there `before`, and of the length that the page says."""
        standing = {other.keys for other in listings(before)} if before else set()
        fresh = (other for other in listings(page) if other.keys not in standing)
        listing = (like and main_listing(page, like)) or next(fresh, None) or main_listing(page)
        says = statements_about(page, listing)
        shown = says.shown or says.total
        if listing and shown and len(listing.records) != shown:
            fitting = (other for other in listings(page)[:3] if len(other.records) == shown)
            if says.last or len(listing.records) > shown:
                listing = next(fitting, None if shown == 1 else listing)
        return cls(page, listing)

    def then(self, page: Page) -> "ListView":
        """A later page, read the same way."""
        return ListView(page, main_listing(page, self.listing.shape) if self.listing else None)

    @property
    def records(self) -> list[Row]:
        return self.listing.records if self.listing else []

    @lazy
    def says(self) -> Statements:
        return statements_about(self.page, self.listing)

    @property
    def has_more(self) -> bool:
        """Whether the page says that it is not the last of its list."""
        says = self.says
        cut = says.last is not None and says.last < (says.total or 0)
        return bool(self.listing) and (cut or (says.page or 0) < (says.pages or 0))

    @lazy
    def keys(self) -> tuple[int, ...]:
        """What tells this page from others: its records or, where none can be made out, lines."""
        if self.listing:
            return self.listing.keys
        return tuple(zlib.crc32(_CLOCK.sub("", line).encode()) for line in self.page.lines)

    def is_followed_by(self, page: Page) -> bool:
        later = self.then(page)
        if not later.listing and empty_panels(page).keys() - empty_panels(self.page).keys():
            return True  # its rows may all be still to come
        return bool(later.listing) == bool(self.listing) and later.keys != self.keys


def is_plain_link(control: Control) -> bool:
    """Whether going to its address is all that it does."""
    return bool(control.url) and "onclick" not in control.element.attrib


def reached(visitor: Visitor, view: ListView, page: Page) -> ListView:
    """A later page of the list, with all that its panels hold."""
    return view.then(unfolded(page, visitor))


def turn(visitor: Visitor, view: ListView, control: Control) -> ListView:
    if control.element.tag == "link" and control.url:
        return reached(visitor, view, visitor.open(control.url))
    return reached(visitor, view, visitor.press(view.page, control.element, view.is_followed_by))


def scroll(visitor: Visitor, view: ListView, *, has_next: bool) -> ListView:
    """The list after scrolling on. Beside a Next button, only a list's own box can hide rows."""
    if not view.listing:
        return view
    container = view.listing.container
    boxes = [box for box in (container, *container.iterancestors()) if SCROLLS in box.attrib]
    if not boxes or (has_next and boxes[0].tag == "html"):
        return view
    rows = [record.elements[0] for record in view.records]
    page = visitor.driver.scroll(view.page, rows, view.is_followed_by)
    return reached(visitor, view, page) if page else view
