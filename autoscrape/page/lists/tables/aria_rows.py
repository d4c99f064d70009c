"""The rows of a grid that is a table only by its ARIA roles."""

from collections.abc import Sequence

from autoscrape.page.lists.rows import Row
from autoscrape.page.lists.tables.grid import size
from autoscrape.page.page import Element, Page, select

_CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})


def aria_rows(page: Page, grid: Element) -> list[Row]:
    """Grids with frozen columns draw a row in several pieces that share an index."""
    pieces: dict[object, Row] = {}
    for piece in filter(page.visible, select(grid, ".//*[@role='row']")):
        row = pieces.setdefault(piece.get("aria-rowindex") or piece, Row([], []))
        cells = [cell for cell in piece.iter() if cell.get("role") in _CELL_ROLES]
        if lines := page.lines_of(piece):
            row.elements.append(piece)
            row.lines += lines
        row.cells += filter(page.visible, cells or (piece if lines else ()))
    rows = [row for row in pieces.values() if row.lines]
    # Some grids put their column headers in no row.
    titles = select(grid, ".//*[@role='columnheader'][not(ancestor::*[@role='row'])]")
    if titles := list(filter(page.visible, titles)):
        rows.insert(0, Row([grid], [page.text_of(title) for title in titles], titles))
    _lay_out(rows)
    return rows


def _lay_out(rows: Sequence[Row]) -> None:
    """Where every cell states its column, the markup may have them in any order, or leave gaps."""
    is_stated = all(_start(cell) for row in rows for cell in row.cells)
    starts = sorted({_start(cell) for row in rows for cell in row.cells}) if is_stated else []
    for row in rows:
        if starts:
            row.cells.sort(key=_start)
            covered = {_start(c) + n: c for c in row.cells for n in range(_width(c, starts[-1]))}
            row.columns = [covered.get(start) for start in starts]
        else:
            row.columns = [cell for cell in row.cells for _ in range(_width(cell, 100))]


def _start(cell: Element) -> int:
    stated = cell.get("aria-colindex", "")
    return int(stated) if stated.isdecimal() and len(stated) < 4 else 0


def _width(cell: Element, most: int) -> int:
    stated = cell.get("aria-colspan")
    return min(size(stated, None)[0], most) if stated else 1
