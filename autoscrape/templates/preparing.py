"""What a template can ask, in a comment, to have done to a page before Hext reads it.

Hext cannot carry a merged cell's value from one row to the next, nor see past a tag left open.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autoscrape import limits
from autoscrape.errors import Refused
from autoscrape.page.lists.grid import laid_out, size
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
        room = _fill(_children(group, "tr"), room)
    return (document.html or "") if room < limits.PAGE_BYTES else html


def _fill(rows: list[LexborNode], room: int) -> int:
    """Copy each merged cell into the places it covers. Returns the room left for copies."""
    own = [_children(row, "td", "th") for row in rows]
    for row, cells, line in zip(rows, own, laid_out(own, _size), strict=True):
        seen = {cell and cell.mem_id for cell in line}
        if len(line) == len(cells) or (len(seen) == len(cells) == 1 and _size(cells[0])[1] == 1):
            continue  # nothing is merged, or it is a band across the table: a heading or a pager
        waiting = cells[::-1]
        for cell in line:
            if waiting and cell and cell.mem_id == waiting[-1].mem_id:
                waiting.pop()
                continue
            copy = cell or row.parser.create_node("td")
            room = _charge(room, copy)
            if waiting:
                waiting[-1].insert_before(copy)
            else:
                row.insert_child(copy)
    return room


def _charge(room: int, cell: LexborNode) -> int:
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
    """A cell that holds a table lays the page out, and copies of it would repeat its records."""
    found = size(cell.attrs.get("colspan"), cell.attrs.get("rowspan"))
    return found if found == (1, 1) or cell.css_first("table") is None else (1, 1)
