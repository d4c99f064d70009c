"""The further tabs of detail pages. Each has labels of its own, so each has its own reader."""

from collections import defaultdict
from collections.abc import Mapping

from autoscrape.extract.sources import SourcePage
from autoscrape.page.lists.panels import opened
from autoscrape.page.page import Page
from autoscrape.records.html.facts import OTHER_TEXT
from autoscrape.records.html.filling import Filling
from autoscrape.records.html.reader import HtmlReader
from autoscrape.records.model import Batch, Column, Record


class TabReaders:
    def __init__(self, sample: Mapping[SourcePage, Page], behind: str | None = None) -> None:
        pages = defaultdict(list)
        for source, page in sample.items():
            if source.tab:
                pages[source.tab].append(page)
        self._behind = behind
        self._readers = {tab: HtmlReader.of_single_records(p, behind) for tab, p in pages.items()}

    @property
    def columns(self) -> list[Column]:
        return [
            Column(_named(column.name, tab), column.is_link)
            for tab, reader in self._readers.items()
            for column in reader.columns
            if column.name != "title"
        ]

    def read(self, tab: str, page: Page, base: str) -> Batch:
        """One record, even an empty one: a tab may have nothing to say."""
        reader = self._readers.get(tab) or HtmlReader.of_single_records([page], self._behind)
        filling = reader.fill_page(opened(page), Filling(base))
        values = {_named(name, tab): value for name, value in filling.values.items()}
        values.pop("title", None)
        children = {_named(name, tab): items for name, items in filling.children.items()}
        return Batch([Record(values, children=children)])


def _named(name: str, tab: str) -> str:
    """What has no label is named after its tab."""
    return {"items": tab, "text": f"{tab} text", OTHER_TEXT: f"{tab} other text"}.get(name, name)
