"""Which of a page's lists a pager belongs to."""

from autoscrape.page.controls import Control
from autoscrape.page.furniture import common_ancestor
from autoscrape.page.lists.listing import Listing, listings
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Page, in_page_order, once
from autoscrape.page.paging.pager import ways_in_lists


def next_of(page: Page, listing: Listing | None) -> Control | None:
    """The next control of this very list."""
    return next_by_shape(page).get(listing.shape) if listing else None


@once
def next_by_shape(page: Page) -> dict[str, Control]:
    found: dict[str, Control] = {}
    for control in ways_in_lists(page):
        if owner := owner_of(control):
            found.setdefault(owner.shape, control)
    return found


def owner_of(control: Control) -> Listing | None:
    """Of the lists in its smallest box, the one before it, unless a heading comes between."""
    page, element = control.page, control.element
    heights = {e: height for height, e in enumerate([element, *element.iterancestors()])}
    rows = {
        each.records[0].elements[0]: each
        for each in reversed(listings(page))
        if each.container.getroottree().getroot() is page.tree
        and heights.keys().isdisjoint(row.elements[0] for row in each.records)
    }
    if len(rows) < 2:
        return next(iter(rows.values()), None)
    lowest = min((common_ancestor([element, row]) for row in rows), key=heights.__getitem__)
    near = [row for row in rows if common_ancestor([element, row]) is lowest]
    in_rows = {part for row in near for record in rows[row].records for part in record.elements}
    headings = [e for e in lowest.iter(*HEADINGS) if in_rows.isdisjoint((e, *e.iterancestors()))]
    order = in_page_order([element, *near, *headings], page.tree)
    place = order.index(element)
    after = (e for e in order[place + 1 :] if e in rows)
    choices = [*order[:place][-1:], *after, *reversed(order[:place])]
    return next(rows[e] for e in choices if e in rows)
