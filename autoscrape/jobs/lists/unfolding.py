"""Opening the panels that ask the site for their rows only then."""

from contextlib import suppress
from functools import partial

from autoscrape.errors import NothingThere
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.lists.empty_panels import empty_panels, with_dropped
from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import is_same_path


def unfolded(page: Page, visitor: Visitor) -> Page:
    """With each empty panel opened once. The rows of one that closes again are read too."""
    if not visitor.runs_scripts or page.documents or page.status >= 400:
        return page
    whole = page
    for name in empty_panels(page):
        if control := empty_panels(page).get(name):
            with suppress(NothingThere):
                later = visitor.press(page, control.element, partial(_is_opened, name))
                if is_same_path(page.url, later.url):
                    page, whole = later, with_dropped(later, whole)
    return whole


def _is_opened(name: str, page: Page) -> bool:
    return name not in empty_panels(page)
