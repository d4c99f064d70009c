"""A page's style sheets as one text, each fetched once."""

from collections.abc import Callable
from functools import lru_cache

from autoscrape.drivers.response import Response
from autoscrape.errors import Refused, TryAgain
from autoscrape.page import urls
from autoscrape.page.page import Page


class Styles:
    def __init__(self, fetch: Callable[[str], Response]) -> None:
        self._fetch = fetch
        self._sheet = lru_cache(maxsize=256)(self._fetch_sheet)

    def of(self, page: Page) -> str:
        sheets = []
        for element in page.tree.iter("style", "link"):
            if element.tag == "style":
                sheet = element.text or ""
            elif element.get("rel", "").lower().split() == ["stylesheet"]:
                url = urls.resolve(page.base, element.get("href", ""))
                sheet = self._sheet(url) if url and element.get("href") else ""
            else:
                continue
            media = element.get("media", "all")
            sheets.append(sheet if media in ("all", "") else f"@media {media} {{\n{sheet}\n}}")
        return "\n".join(sheets)

    def _fetch_sheet(self, url: str) -> str:
        try:
            response = self._fetch(url)
        except (Refused, TryAgain):
            return ""  # a style sheet that fails is no reason to lose its page
        text = response.text() if response.status == 200 else ""
        response.body.discard()
        return text
