"""What a template can ask, in a comment, to have done to a page before Hext reads it.

Hext cannot carry a merged cell's value from one row to the next, nor see past a tag left open.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autoscrape import limits
from autoscrape.errors import Refused
from autoscrape.page.lists.tables.grid import Cell, laid_out, size
from autoscrape.page.markup import close_empty

REQUEST = "# merged cells: repeat"
_REQUESTED = re.compile(rf"^\s*{REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
CLOSE_REQUEST = "# empty tags: close"
_CLOSE_REQUESTED = re.compile(rf"^\s*{CLOSE_REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
JOIN_REQUEST = "# highlights: remove"
_JOIN_REQUESTED = re.compile(rf"^\s*{JOIN_REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
_INSIDE_WORDS = re.compile(r"</?(?:mark|wbr|nobr|bdi)(?:[\s/][^<>]*)?>", re.IGNORECASE)
_SPAN = re.compile(r"""span\s*=\s*["']?\s*(?!1\b)\d""", re.IGNORECASE)


def as_requested(template: str, html: str) -> str:
    """The markup that the template's comments ask to be run on."""
    html = close_empty(html) if _CLOSE_REQUESTED.search(template) else html
    html = join_words(html) if _JOIN_REQUESTED.search(template) else html
    return unmerge(html) if repeats_merged(template) else html


def join_words(html: str) -> str:
    """Hext puts spaces around these tags, and would read a highlighted name as "Smith son"."""
    return _INSIDE_WORDS.sub("", html)


def repeats_merged(template: str) -> bool:
    return _REQUESTED.search(template) is not None


def unmerge(html: str) -> str:
    """Tables as a person sees them: a merged cell stands in each row and column it covers."""
    if not _SPAN.search(html):
        return html
    document = LexborHTMLParser(html)
    groups = document.css(":is(tbody, tfoot):has(> tr > :is([rowspan], [colspan]))")
    room = limits.PAGE_BYTES
    for group in groups:
        rows = _children(group, "tr")
        cells = [_children(row, "td", "th") for row in rows]
        for row, added in zip(rows, copies(cells, _size), strict=True):
            for cell, before in added:
                copy = cell or document.create_node("td")
                room = _charge(room, copy)
                if before:
                    before.insert_before(copy)
                else:
                    row.insert_child(copy)
    return (document.html or "") if room < limits.PAGE_BYTES else html


def copies(
    rows: Sequence[Sequence[Cell]], measure: Callable[[Cell], tuple[int, int]]
) -> Iterator[list[tuple[Cell | None, Cell | None]]]:
    """For each row of a group: the merged cells to repeat in it, and the cell to put each before.

    None stands for an empty cell in the first place, and for the row's end in the second.
    """
    for cells, line in zip(rows, laid_out(rows, measure), strict=True):
        added: list[tuple[Cell | None, Cell | None]] = []
        # One flat cell across the table is a heading or a pager, and no value of any column.
        band = len(cells) == 1 == measure(cells[0])[1] and all(cell is cells[0] for cell in line)
        waiting = [None, *reversed(cells)]
        for cell in () if band else line:
            if cell is not None and cell is waiting[-1]:
                waiting.pop()
            else:
                added.append((cell, waiting[-1]))
        yield added


def _charge(room: int, cell: LexborNode) -> int:
    """Make the cell a single one, and return the room that is left after a copy of it."""
    for name in ("rowspan", "colspan"):
        if name in cell.attrs:
            del cell.attrs[name]
    room -= len(cell.html or "") + 200  # a node takes more memory than its markup
    if room < 0:
        raise Refused("The page's merged cells, once repeated, are over the size limit for a page.")
    return room


def _children(parent: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in parent.iter() if child.tag in tags]


def _size(cell: LexborNode) -> tuple[int, int]:
    """A cell that holds a table counts as single: copies of it would repeat that table's rows."""
    found = size(cell.attrs.get("colspan"), cell.attrs.get("rowspan"))
    return found if found == (1, 1) or cell.css_first("table") is None else (1, 1)
