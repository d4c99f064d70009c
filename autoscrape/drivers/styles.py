"""A page's style sheets as one text, each fetched once."""

from collections.abc import Callable
from functools import lru_cache, partial

from autoscrape.drivers.response import Response
from autoscrape.errors import Refused, TryAgain
from autoscrape.page import urls
from autoscrape.page.page import Page, apply_styles, style_sheets


class Styles:
    def __init__(self, fetch: Callable[[str], Response]) -> None:
        self._fetch = fetch
        self._sheet = lru_cache(maxsize=256)(self._fetch_sheet)

    def of(self, page: Page) -> str:
        return "\n".join(style_sheets(page.tree, partial(self._linked, page)))

    def applied(self, page: Page, *, linked: bool) -> Page:
        """A fresh page, marked with what its own sheets hide and perhaps the `linked` ones."""
        apply_styles(
            page.tree, page.markup, partial(self._linked, page) if linked else lambda _: ""
        )
        return page

    def _linked(self, page: Page, href: str) -> str:
        url = urls.resolve(page.base, href)
        return self._sheet(url) if url else ""

    def _fetch_sheet(self, url: str) -> str:
        try:
            response = self._fetch(url)
        except (Refused, TryAgain):
            return ""  # a style sheet that fails is no reason to lose its page
        text = response.text() if response.status == 200 else ""
        response.body.discard()
        return text
