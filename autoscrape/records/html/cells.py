"""The values of a row under column headers: one for each cell, whatever the cell holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from autoscrape.page.lists.listing import Listing
from autoscrape.page.lists.rows import Row
from autoscrape.page.page import Element, Page
from autoscrape.records.html.cards import Cards, Shown
from autoscrape.records.html.filling import Filling, Place, column_name
from autoscrape.records.html.fragments import Fragment, fragments_of, joined, plain_text
from autoscrape.records.html.links import LinkColumns
from autoscrape.records.model import unused_name
from autoscrape.text.phrases import Phrases
from autoscrape.text.words import fold

_ACTIONS = Phrases(r"(?:select|actions?|options|view|open|details?|edit|more|show|expand)")
_PLAIN_LINKS = LinkColumns()


@dataclass
class Cells:
    captions: dict[str, str] = field(default_factory=dict)  # columns that only hold a control
    links: dict[str, LinkColumns] = field(default_factory=dict)
    lists: set[str] = field(default_factory=set)  # columns whose cells hold lists of items
    below: Cards = field(default_factory=Cards)  # for the wide rows that continue a record

    @classmethod
    def learn(cls, rows: Sequence[tuple[Page, Listing, Row]]) -> "Cells":
        seen = defaultdict(list)
        links = defaultdict(list)
        untitled = set()
        for page, listing, row in rows:
            addresses: set[str] = set()
            for name, title, cell in _named_cells(listing, row):
                fragments = fragments_of(page, [cell])
                seen[name].append(fragments)
                links[name].append((page, own := _links(fragments), set(addresses)))
                addresses.update(link.get("href", "") for link in own)
                untitled |= set() if title else {name}
        captions = {name: _caption(name, cells, name in untitled) for name, cells in seen.items()}
        return cls(
            {name: caption for name, caption in captions.items() if caption is not None},
            {name: LinkColumns.learn(found) for name, found in links.items()},
            {name for name, cells in seen.items() if any(len(_items(c)) > 1 for c in cells)},
            Cards.learn([Shown(page, rest) for page, _, row in rows if (rest := _rest(row))], seen),
        )

    def fill(self, page: Page, listing: Listing, row: Row, filling: Filling) -> None:
        values, is_traced = filling.values, filling.places is not None
        names = _names(tuple(listing.titles), len(row.columns))
        links: list[Element] = []
        for (name, title, opening), cell in zip(names, row.columns):  # noqa: B905 (for speed)
            if cell is None:
                continue
            text = None if is_traced or name in self.lists else plain_text(cell, links)
            if text is None or (title and len(cell) and text.lower().startswith(opening)):
                links = self._fill_cell(page, name, title, cell, filling)
            elif (text or title) and not (self.captions and self._is_caption(name, text)):
                values[name] = text
            if links:
                caption = "" if title else column_name(self.captions.get(name, ""))
                self.links.get(name, _PLAIN_LINKS).fill(page, links, caption or name, filling)
                links = []
        if len(row.elements) > 1 and (rest := _rest(row)):
            self.below.fill(Shown(page, rest), filling)

    def _is_caption(self, name: str, text: str) -> bool:
        return name in self.captions and text in ("", self.captions[name])

    def _fill_cell(
        self, page: Page, name: str, title: str, cell: Element, filling: Filling
    ) -> list[Element]:
        """Returns its links."""
        fragments = _less_header(fragments_of(page, [cell]), title)
        text = joined(fragments)
        if text and name in self.lists:
            self._fill_list(name, fragments, filling)
        elif (text or title) and not self._is_caption(name, text):
            filling.put(name, text, None if filling.places is None else _place(cell, fragments))
        return _links(fragments)

    def _fill_list(self, name: str, fragments: list[Fragment], filling: Filling) -> None:
        texts = [text for item in _items(fragments) or [fragments] if (text := joined(item))]
        holder = next((e for e in fragments[0].chain if e.tag in ("ul", "ol")), None)
        filling.put(name, texts, None if holder is None else Place(holder, items="li"))
        filling.children[name] = [{name: text} for text in texts]


def _named_cells(listing: Listing, row: Row) -> Iterator[tuple[str, str, Element]]:
    """Each cell with its column's name, and with its header if it has one."""
    names = _names(tuple(listing.titles), len(row.columns))
    for (name, title, _), cell in zip(names, row.columns, strict=False):
        if cell is not None:
            yield name, title, cell


@lru_cache(maxsize=256)
def _names(headers: tuple[str, ...], width: int) -> list[tuple[str, str, str]]:
    """For each column: its name, its header, and that in lower case."""
    names: dict[str, str] = {}
    for number in range(width):
        title = column_name("".join(headers[number : number + 1]))
        names[unused_name(title or f"column {number + 1}", names)] = title
    return [(name, title, title.lower()) for name, title in names.items()]


def _rest(row: Row) -> list[Element]:
    """The rows of a record whose cells stand under no header."""
    if len(row.elements) == 1:
        return []
    holders = {outer for cell in row.cells[:1] + row.cells[-1:] for outer in cell.iterancestors()}
    return [e for e in row.elements[1:] if e not in holders and e.get("role") != "row"]


def _links(fragments: list[Fragment]) -> list[Element]:
    return [link for fragment in fragments for link in fragment.links]


def _caption(name: str, cells: list[list[Fragment]], is_untitled: bool) -> str | None:
    """The words of a column that says nothing about its records, as "Details" in every row."""
    texts = {joined(fragments) for fragments in cells}
    if len(texts) > 1 or not (is_untitled or _ACTIONS.are_all_of(name)):
        return None
    shown = (fragment for fragments in cells for fragment in fragments if fragment.text.strip())
    pressed = all(
        f.is_icon or any(e.tag in ("a", "button", "input") for e in f.chain) for f in shown
    )
    return texts.pop() if pressed else None


def _items(fragments: list[Fragment]) -> list[list[Fragment]]:
    """The items of the list that fills a cell, if one does."""
    items = defaultdict(list)
    for fragment in fragments:
        items[next((e for e in fragment.chain[1:] if e.tag == "li"), None)].append(fragment)
    return [] if None in items else list(items.values())


def _less_header(fragments: list[Fragment], title: str) -> list[Fragment]:
    """Tables that fold up on a phone repeat the header in each cell."""
    repeated = len(fragments) > 1 and len(fragments[0].chain) > 1 and not fragments[0].links
    return fragments[1:] if repeated and fold(fragments[0].text) == fold(title) else fragments


def _place(cell: Element, fragments: list[Fragment]) -> Place:
    shown = [fragment for fragment in fragments if fragment.text.strip()]
    if shown and all(fragment.attribute for fragment in shown):
        return Place(shown[0].chain[-1], shown[0].attribute)
    return Place(cell)
