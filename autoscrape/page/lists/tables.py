"""The records of a table or an ARIA grid: its rows, without those that only frame them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.pairs import DIGIT, are_pairs
from autoscrape.page.lists.rows import Row, frames_list
from autoscrape.page.page import Element, Page, having, select
from autoscrape.text.phrases import Phrases

_GRID_ROLES = frozenset({"grid", "table", "treegrid"})
_CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_TOTAL = Phrases(
    r"(?:(?:grand|sub|page)[ -]?)?(?:totals?|totale|totaal|totalt|sum|summe|gesamt|gesamtsumme"
    r"|insgesamt|razem|celkem|итого|всего)(?: general| ?\(.*\)| ?:.*| for .*| \d+ \w+)?"
)
_PAIR_HEADERS = Phrases(r"(?:field|property|attribute|key|item|label|column)\|(?:value|details?)")
_HEADER_NAME = re.compile(r"head|hdr|titles?\b")


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[Row]


def is_table(element: Element) -> bool:
    if element.get("role") in _GRID_ROLES and element.tag != "table":
        return next(element.iter("table"), None) is None
    return element.tag == "table"


def read_table(page: Page, table: Element) -> Table:
    """No rows are returned for a calendar, or for the labels and values of a single record."""
    rows = _html_rows(page, table) if table.tag == "table" else _aria_rows(page, table)
    heads, body = _split_head(page, rows)
    if body and not heads:
        heads = _head_apart(page, table, len(body[0].cells))
    headers = _headers(page, heads)
    if len(headers) > 1 and len(set(headers)) == 1:  # a title
        headers = []
    titles = [head.lines for head in heads]
    records = _records(page, [row for row in body if row.lines not in titles], len(headers))
    if _is_calendar(records) or _describes_one_thing(page, headers, records):
        return Table([], [])
    in_twos = _is_stacked(heads, records) if headers else _alternate(records)
    return Table(headers, _paired(records) if in_twos else records)


def has_empty_table(page: Page) -> bool:
    grids = filter(is_table, (*page.tree.iter("table"), *having(page.tree, "role")))
    tables = (read_table(page, grid) for grid in grids if page.visible(grid))
    return any(len(table.headers) > 1 and not table.rows for table in tables)


def announced_rows(container: Element) -> int:
    """How many rows, headers included, a grid tells screen readers that it has."""
    counts = (e.get("aria-rowcount", "") for e in (container, *container.iterancestors()))
    return next((int(count) for count in counts if count.isdecimal() and len(count) < 12), 0)


def _html_rows(page: Page, table: Element) -> list[Row]:
    rows = select(table, "tr | *[not(self::tfoot or self::table or self::tr)]/tr")
    return [
        Row([row], lines, list(row.iterchildren("td", "th")))
        for row in rows
        if page.visible(row) and (lines := page.lines_of(row))
    ]


def _aria_rows(page: Page, grid: Element) -> list[Row]:
    """Grids with frozen columns draw a row in several pieces that share an index."""
    rows: dict[object, Row] = {}
    for piece in select(grid, ".//*[@role='row']"):
        if page.visible(piece) and (lines := page.lines_of(piece)):
            row = rows.setdefault(piece.get("aria-rowindex") or piece, Row([], []))
            row.elements.append(piece)
            row.lines += lines
            row.cells += [c for c in piece.iter() if c.get("role") in _CELL_ROLES] or list(piece)
    # Some grids put their column headers in no row.
    titles = select(grid, ".//*[@role='columnheader'][not(ancestor::*[@role='row'])]")
    loose = [Row([grid], [page.text_of(title) for title in titles], titles)] if titles else []
    return loose + list(rows.values())


def _split_head(page: Page, rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A title or a pager may stand above the header, and a row of filters below it."""
    heads: list[Row] = []
    start = 0
    for place, row in enumerate(rows):
        if _is_head(row) or (not heads and _looks_like_head(page, row, rows[place + 1 :][:8])):
            heads.append(row)
            start = place + 1
        elif heads and _holds_filters(page, row):
            start = place + 1
        elif len(row.cells) > 1 or heads or place > 2:
            break
    return heads, rows[start:]


def _is_head(row: Row) -> bool:
    group = next(row.elements[0].iterancestors())
    if group.tag == "thead" and not _is_swallowed(row, group):
        return True
    titles = [c.tag == "th" or c.get("role") == "columnheader" for c in row.cells]
    if len(titles) == 1:
        return titles[0] and cell_span(row.cells[0], "colspan") == 1
    return (
        sum(titles) > 1 and sum(titles) >= len(row.lines) - (len(titles) > 4) and any(titles[1:3])
    )


def _is_swallowed(row: Row, head: Element) -> bool:
    """A <thead> that is never closed holds the records too."""
    if head.getnext() is not None or head[0].find("th") is None:
        return False
    element = row.elements[0]
    return element is not head[0] and len(row.lines) > 1 and element.find("th") is None


def _looks_like_head(page: Page, row: Row, below: list[Row]) -> bool:
    """Older sites write headers as ordinary cells: bold, named so, or words above numbers."""
    below = [other for other in below if len(other.cells) == len(row.cells)]
    if len(row.lines) < 2 or not below or any(len(x) > 40 or x.endswith(":") for x in row.lines):
        return False
    if _set_off(row) and not _set_off(below[0]):
        return True
    if (len(row.cells) < 3 and len(below) < 6) or any(map(DIGIT.search, row.lines)):
        return False
    return any(
        page.text_of(cell) and all(DIGIT.search(page.text_of(r.cells[column])) for r in below)
        for column, cell in enumerate(row.cells)
    )


def _set_off(row: Row) -> bool:
    marked = sum(
        _HEADER_NAME.search(name_of(cell)) is not None
        or next(cell.iter("b", "strong"), None) is not None
        for cell in row.cells
    )
    element = row.elements[0]
    named = _HEADER_NAME.search(name_of(element)) or "bold" in element.get("style", "")
    return bool(named) or marked >= len(row.lines)


def _holds_filters(page: Page, row: Row) -> bool:
    fields = list(row.elements[0].iter("select", "button"))
    return bool(fields) and row.text == " ".join(filter(None, map(page.text_of, fields)))


def _head_apart(page: Page, table: Element, width: int) -> list[Row]:
    """Scrolling grids keep their header in a table of its own, just before the body's."""
    for wrapper in outwards(table, 3):
        for before in islice(wrapper.itersiblings(preceding=True), 2):
            other = next(before.iter("table"), None)
            if other is not None and next(islice(other.iter("tr"), 3, None), None) is None:
                heads, body = _split_head(page, _html_rows(page, other))
                return heads if heads and not body and len(heads[-1].cells) >= width else []
    return []


def _headers(page: Page, heads: list[Row]) -> list[str]:
    """A name for each column; under a header that spans several, the lowest one counts."""
    names: dict[int, str] = {}
    reaches: dict[int, int] = {}
    for level, head in enumerate(heads):
        if level and _holds_filters(page, head):
            continue
        column = 0
        for cell in filter(page.visible, head.cells):
            while reaches.get(column, 0) > level:
                column += 1
            text, depth = page.text_of(cell), cell_span(cell, "rowspan")
            for _ in range(cell_span(cell, "colspan")):
                names[column] = text or names.get(column, "")
                reaches[column] = level + depth
                column += 1
    return [names[column] for column in sorted(names)]


def cell_span(cell: Element, direction: str) -> int:
    span = cell.get(direction, "").strip()
    return max(1, int(span)) if span.isdecimal() and len(span) < 4 else 1


def _records(page: Page, body: list[Row], columns: int) -> list[Row]:
    """A row that spans the table continues the record above, unless such rows head groups."""
    if not body:
        return []
    widths = Counter(len(row.cells) for row in body)
    width = columns or max(widths, key=lambda cells: cells * widths[cells])
    records: list[Row] = []
    spanning: list[tuple[int, list[str]]] = []  # cells that reach down, by their last row
    grouped = continued = False
    for place, row in enumerate(body):
        spanning = [(last, lines) for last, lines in spanning if last >= place]
        if len(row.cells) < width and _is_band(row, width, bool(spanning)):
            if frames_list(row) or _TOTAL.are_all_of(row.lines[0]):
                continue
            grouped = grouped or not records
            if not grouped and (continued or place < len(body) - 1 or place == 1):
                continued = True
                records[-1].elements += row.elements
                records[-1].lines += row.lines
        elif not _is_summary(row, at_end=place >= len(body) - 2, alone=len(body) == 1):
            if spanning:
                row.lines = [line for _, lines in spanning for line in lines] + row.lines
            records.append(row)
            if len(widths) > 1:
                tall = (cell for cell in row.cells if cell.get("rowspan"))
                spanning += ((place + cell_span(c, "rowspan") - 1, page.lines_of(c)) for c in tall)
    return records


def _is_band(row: Row, width: int, under_tall_cell: bool) -> bool:
    if any(cell_span(cell, "colspan") > 1 for cell in row.cells):
        # A sealed case may have only its number and one wide cell.
        numbered = cell_span(row.cells[0], "colspan") == 1 and DIGIT.search(row.lines[0])
        return len(row.lines) == 1 or (len(row.cells) <= width / 2 and not numbered)
    return len(row.cells) <= 1 and not under_tall_cell


def _is_summary(row: Row, at_end: bool, alone: bool) -> bool:
    if len(row.lines) == 1 and (alone or (at_end and len(row.cells) == 1)):
        return frames_list(row)
    return (at_end or len(row.lines) < len(row.cells)) and _TOTAL.are_all_of(row.lines[0])


def _is_stacked(heads: list[Row], rows: list[Row]) -> bool:
    """Whether two rows of headers name the cells of two rows in each record."""
    if len(heads) != 2 or len(rows) % 2 or len(heads[0].cells) != len(heads[1].cells):
        return False
    forms = [re.sub(r"[\w ]+", lambda run: str(run[0][0].isdigit()), row.text) for row in rows]
    return heads[0].lines != heads[1].lines and set(forms[::2]).isdisjoint(forms[1::2])


def _alternate(rows: list[Row]) -> bool:
    """Whether rows of two builds take turns, as a title and its text do. Stripes are one build."""
    if len(rows) < 6 or len(rows) % 2:
        return False
    builds = [
        (len(row.cells), *(e.tag for cell in row.cells[:1] for e in cell[:1])) for row in rows
    ]
    upper, lower = set(builds[::2]), set(builds[1::2])
    return len(upper) == len(lower) == 1 and upper != lower


def _paired(rows: list[Row]) -> list[Row]:
    return [
        Row(upper.elements + lower.elements, upper.lines + lower.lines, upper.cells + lower.cells)
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]


def _is_calendar(rows: list[Row]) -> bool:
    return 0 < len(rows) < 8 and all(
        line.isdecimal() and len(line) < 3 and len(row.cells) in (7, 8)
        for row in rows
        for line in row.lines
    )


def _describes_one_thing(page: Page, headers: list[str], rows: list[Row]) -> bool:
    if headers:
        return _PAIR_HEADERS.are_all_of("|".join(headers))
    if any(len(row.cells) not in (2, 4) for row in rows):
        return False
    halves = [row.cells[2:] for row in rows[:40] if len(row.cells) == 4]
    return are_pairs(page, [row.cells for row in rows]) and (not halves or are_pairs(page, halves))
