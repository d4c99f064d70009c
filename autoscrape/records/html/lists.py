"""How the records of one list are read, on every page that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

from autoscrape.page.lists.kinds import varied
from autoscrape.page.lists.listing import Listing
from autoscrape.page.lists.rows import Row
from autoscrape.page.page import Page
from autoscrape.records.html.cards import Cards, Shown
from autoscrape.records.html.cells import Cells
from autoscrape.records.html.filling import Filling
from autoscrape.records.html.headings import Headings
from autoscrape.records.html.ids import hidden_ids, may_hide_ids
from autoscrape.records.model import Column, Record, Values

Found = tuple[Page, Listing]

_SAMPLE = 80  # records, enough to tell what recurs


@dataclass
class ListReader:
    shape: str
    cells: Cells
    cards: Cards
    headings: Headings
    columns: list[Column]

    @classmethod
    def learn(cls, found: Sequence[Found]) -> "ListReader":
        rows = [(page, each, row) for page, each in found for row in each.records]
        rows = [rows[number] for number in varied([row.elements for _, _, row in rows], _SAMPLE)]
        cells = Cells.learn(
            [(page, each, row) for page, each, row in rows if _is_headed(each, row)]
        )
        cards = Cards.learn([_shown(p, row) for p, each, row in rows if not _is_headed(each, row)])
        reader = cls(found[0][1].shape, cells, cards, Headings(), [])
        reader.columns = columns_of([reader.fill(*row, Filling(places={})) for row in rows])
        reader.headings = Headings.learn(found, [column.name for column in reader.columns])
        reader.columns += reader.headings.columns
        return reader

    def fill(self, page: Page, listing: Listing, row: Row, filling: Filling) -> Filling:
        if _is_headed(listing, row):
            self.cells.fill(page, listing, row, filling)
        else:
            self.cards.fill(_shown(page, row), filling)
        return filling

    def records(self, page: Page, listing: Listing, base: str = "") -> list[Record]:
        records = []
        headings = self.headings.of(page, listing) if self.headings.levels else repeat(None)
        for number, (row, above) in enumerate(zip(listing.records, headings, strict=False), 1):
            filling = self.fill(page, listing, row, Filling(base))
            values: Values = filling.values | above if above else filling.values
            linked = bool(filling.addresses)
            records.append(
                Record(values, number, row.text, row.key, row.counter, linked, filling.children)
            )
        if may_hide_ids(page):
            for record, row in zip(records, listing.records, strict=True):
                record.ids = hidden_ids(row.elements)
        return records


def columns_of(fillings: Sequence[Filling]) -> list[Column]:
    """In the order of the page: a column that few records have goes after its neighbour there."""
    names: list[str] = []
    links = set()
    for filling in sorted(fillings, key=lambda filling: -len(filling.values)):
        at = 0
        for name in filling.values:
            if name not in names:
                names.insert(at, name)
            at = names.index(name) + 1
        links |= {name for name, p in (filling.places or {}).items() if p.attribute == "href"}
    return [Column(name, is_link=name in links) for name in names]


def _is_headed(listing: Listing, row: Row) -> bool:
    """A row that is one wide cell, such as a small table of its own, is under no one header."""
    is_wide = len(row.cells) == 1 < len(row.columns) and len(set(row.columns)) == 1
    return bool(listing.headers and row.columns) and not is_wide


def _shown(page: Page, row: Row) -> Shown:
    return Shown(page, row.elements, row.columns, row.is_loose, lead=row.lead)
