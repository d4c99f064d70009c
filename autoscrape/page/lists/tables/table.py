"""The records of a table or an ARIA grid: its rows, without those that only frame them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, islice, takewhile, zip_longest

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.pairs import DIGIT, are_pairs
from autoscrape.page.lists.rows import HEADINGS, Row, frames_list, leads_up
from autoscrape.page.lists.tables.aria_rows import aria_rows
from autoscrape.page.lists.tables.grid import laid_out, size_of
from autoscrape.page.lists.tables.header_words import header_words
from autoscrape.page.lists.tables.table_body import in_turns, records_in
from autoscrape.page.page import Element, Page, having
from autoscrape.text.phrases import Phrases

_GRID_ROLES = frozenset({"grid", "table", "treegrid"})
_PAIR_HEADERS = Phrases(r"(?:field|property|attribute|key|item|label|column)\|(?:value|details?)")
_HEADER_NAME = re.compile(r"head|hdr|titles?\b")
_FEW_ROWS = 8  # these are looked through sooner than an XPath is made


@dataclass(frozen=True)
class Table:
    headers: list[str]  # the lowest header of each column
    titles: list[str]  # the same, with the headers above it
    rows: list[Row]


def is_table(element: Element) -> bool:
    if element.get("role") in _GRID_ROLES and element.tag != "table":
        return next(element.iter("table"), None) is None
    return element.tag == "table"


def read_table(page: Page, table: Element) -> Table:
    """No rows are returned for a calendar, or for the labels and values of a single record."""
    rows = _html_rows(page, table) if table.tag == "table" else aria_rows(page, table)
    heads, body = _split_head(page, rows)
    if body and not heads:
        heads = _head_apart(page, table, len(body[0].cells)) or _hidden_head(page, table, body[0])
    headers = [stack[-1] if stack else "" for stack in _header_stacks(page, heads, page.text_of)]
    if len(headers) > 1 and len(set(headers)) == 1:  # a title
        headers = []
    repeated = [head.lines for head in heads]
    above = rows[: len(rows) - len(body)]
    titles = [row.text for row in above if len(row.lines) == 1 and not frames_list(row)]
    body = [row for row in body if row.lines not in repeated and not leads_up(row)]
    if not headers and (several := in_turns(body)):
        return Table([], [], several)
    records = records_in(page, body, len(headers))
    _give_first_band(page, table, records, titles)
    if _is_calendar(records) or _describes_one_thing(page, headers, records):
        return Table([], [], [])
    if headers and _is_stacked(heads, records):
        titles = [page.text_of(cell) for head in heads for cell in head.cells]
        return Table(headers, titles, _paired(records))
    stacks = _header_stacks(page, heads, partial(header_words, page))
    return Table(headers, [" ".join(stack) for stack in stacks[: len(headers)]], records)


def has_empty_table(page: Page) -> bool:
    grids = filter(is_table, (*page.tree.iter("table"), *having(page.tree, "role")))
    tables = (read_table(page, grid) for grid in grids if page.visible(grid))
    return any(len(table.headers) > 1 and not table.rows for table in tables)


def announced_rows(container: Element) -> int:
    """How many rows, headers included, a grid tells screen readers that it has."""
    counts = (e.get("aria-rowcount", "") for e in (container, *container.iterancestors()))
    return next((int(count) for count in counts if count.isdecimal() and len(count) < 12), 0)


def _html_rows(page: Page, table: Element) -> list[Row]:
    rows = []
    for group in (group for group in table if group.tag != "tfoot" and page.visible(group)):
        is_row = group.tag == "tr"  # only a script puts a row directly into a table
        texts = [page.lines_of(group)] if is_row else page.lines_of_children(group)
        elements = [group] if is_row else group[:]
        if not is_row and _has_only_cells(group):
            own = [element[:] for element in elements]
        else:
            own = [[c for c in element if c.tag in ("td", "th")] for element in elements]
        if page.hides_any(chain(elements, *own)):
            shown = list(map(page.visible, elements))
            elements, texts = list(compress(elements, shown)), list(compress(texts, shown))
            own = [list(filter(page.visible, cells)) for cells in compress(own, shown)]
        merged = group.xpath("boolean(tr/*/@rowspan) or boolean(tr/*/@colspan)")
        seen: Iterable[Sequence[Element | None]] = laid_out(own, size_of) if merged else own
        for element, lines, cells, columns in zip(elements, texts, own, seen, strict=True):
            if lines and element.tag == "tr":
                rows.append(Row([element], lines, cells, columns))
    return rows


def _has_only_cells(group: Element) -> bool:
    return len(group) > _FEW_ROWS and bool(group.xpath("count(*/*) = count(tr/td) + count(tr/th)"))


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
        return titles[0] and size_of(row.cells[0])[0] == 1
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
        if heads := _head_on_top(page, wrapper, width):
            return heads
    return []


def _head_on_top(page: Page, wrapper: Element, width: int) -> list[Row]:
    """A header that only its styles put above the rows: in the markup, it follows them."""
    for after in islice(wrapper.itersiblings(), 3):
        other = next(after.iter("table"), None)
        if other is not None and next(islice(other.iter("tr"), 1, None), None) is None:
            for row in _html_rows(page, other):
                is_named = all("head" in name_of(cell) for cell in row.cells)
                if len(row.cells) == width and len(row.lines) > 1 and is_named:
                    return [row]
    return []


def _hidden_head(page: Page, table: Element, first: Row) -> list[Row]:
    """A grid may hide its own header, to draw a copy that stays in view."""
    heads = table.findall("thead/tr")
    if not heads or page.visible(heads[-1]) or len(heads[-1]) != len(first.elements[0]):
        return []
    pairs = zip(heads[-1], first.elements[0], strict=True)
    cells = [title for title, cell in pairs if page.visible(cell)]
    lines = list(filter(None, map(page.text_of, cells)))
    return [Row([heads[-1]], lines, cells, cells)] if len(lines) > 1 else []


def _header_stacks(
    page: Page, heads: list[Row], words: Callable[[Element], str]
) -> list[list[str]]:
    """The headers of each column from the top down, less a title that spans them all."""
    levels = [h for n, h in enumerate(heads) if not (n and _holds_filters(page, h))]
    levels = [head for head in levels if len(set(head.columns)) > 1] or levels[-1:]
    columns = zip_longest(*(head.columns for head in levels))
    texts = ((words(cell) for cell in column if cell is not None) for column in columns)
    return [list(dict.fromkeys(filter(None, stack))) for stack in texts]


def _give_first_band(page: Page, table: Element, records: list[Row], titles: list[str]) -> None:
    """The first group's title may stand above the column headers, or above the table."""
    if not titles and records and records[-1].band:
        befores = filter(page.text_of, islice(table.itersiblings(preceding=True), 2))
        titles = [page.text_of(e) for e in islice(befores, 1) if e.tag in HEADINGS]
    for row in takewhile(lambda row: not row.band, records) if titles else ():
        row.band = titles[-1]


def _is_stacked(heads: list[Row], rows: list[Row]) -> bool:
    """Whether two rows of headers name the cells of two rows in each record."""
    if len(heads) != 2 or len(rows) % 2 or len(heads[0].cells) != len(heads[1].cells):
        return False
    forms = [re.sub(r"[\w ]+", lambda run: str(run[0][0].isdigit()), row.text) for row in rows]
    return heads[0].lines != heads[1].lines and set(forms[::2]).isdisjoint(forms[1::2])


def _paired(rows: list[Row]) -> list[Row]:
    return [
        Row(
            upper.elements + lower.elements,
            upper.lines + lower.lines,
            upper.cells + lower.cells,
            [*upper.columns, *lower.columns],
            upper.band,
        )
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
