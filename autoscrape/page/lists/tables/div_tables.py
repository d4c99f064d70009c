"""Tables made of plain blocks, which only their looks and a row of titles make tables."""

from collections.abc import Iterator
from itertools import islice

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import SAMPLE, Row
from autoscrape.page.lists.tables.table import Table
from autoscrape.page.page import Element, Page, having

_LONGEST_TITLE = 50


def with_titles(page: Page, rows: list[Row]) -> Table:
    """The run as a table, if a row just above it names as many columns as each record has."""
    sample = rows[:SAMPLE]
    widths = {len(_cells(page, row.elements[0])) for row in sample}
    if len(widths) == 1 and (width := widths.pop()) > 1 and all(not r.is_loose for r in sample):
        titles = _own_titles(page, rows, width)
        body = rows[1:] if titles else rows
        if titles := titles or _titles_above(page, rows[0].elements[0], width):
            for row in body:
                row.columns = row.cells = _cells(page, row.elements[0])
            return Table(titles, titles, body)
    return Table([], [], rows)


def lone_rows(page: Page) -> Iterator[Table]:
    """Such tables with a single record. Only an earlier page can tell them from a titled box."""
    for head in filter(page.visible, having(page.tree, "class")):
        below = next(filter(page.visible, head.itersiblings()), None)
        if "head" in name_of(head) and below is not None and (lines := page.lines_of(below)):
            yield with_titles(page, [Row([below], lines)])


def _own_titles(page: Page, rows: list[Row], width: int) -> list[str]:
    """The first row may be built like the others, but has words where they all have numbers."""
    first, below = rows[0], rows[1:SAMPLE]
    is_plain = not DIGIT.search(first.text) and first.elements[0].find(".//a[@href]") is None
    if not (is_plain and width > 2 and len(below) > 1 and all(DIGIT.search(r.text) for r in below)):
        return []
    return _titles(page, first.elements[0], width)


def _titles_above(page: Page, first: Element, width: int) -> list[str]:
    for outer in outwards(first, 3):
        for before in islice(filter(page.visible, outer.itersiblings(preceding=True)), 2):
            inner = (e for e in islice(before.iter(), 4) if "head" in name_of(e))
            if titles := next(filter(None, (_titles(page, e, width) for e in inner)), None):
                return titles
    return []


def _titles(page: Page, row: Element, width: int) -> list[str]:
    titles = [" ".join(page.lines_of(cell)[:1]) for cell in _cells(page, row)]
    fits = len(titles) == width and sum(map(bool, titles)) > max(1, width / 2)
    return titles if fits and max(map(len, titles)) < _LONGEST_TITLE else []


def _cells(page: Page, row: Element) -> list[Element]:
    """The parts side by side in it. Grids put empty handles for resizing between them."""
    while True:
        parts = [e for e in row if page.visible(e) and e.tag != "br"]
        parts = [e for e in parts if len(e) or e.text or not _is_handle(e)]
        filled = [e for e in parts if len(e) or (e.text or "").strip()]
        if len(filled) != 1 or len(filled[0]) < 1 or len(parts) > 2:
            is_bare = any((text or "").strip() for text in (row.text, *(e.tail for e in row)))
            return [] if is_bare else parts
        row = filled[0]


def _is_handle(element: Element) -> bool:
    return any(word in name_of(element) for word in ("handle", "resize", "clear", "spacer"))
