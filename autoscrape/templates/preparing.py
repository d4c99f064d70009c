"""What a template can ask, in a comment, to have done to a page before Hext reads it.

Hext cannot carry a merged cell's value from one row to the next, nor see past a tag left open.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autoscrape import limits
from autoscrape.errors import Refused

REQUEST = "# merged cells: repeat"
_REQUESTED = re.compile(rf"^\s*{REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
CLOSE_REQUEST = "# empty tags: close"
_CLOSE_REQUESTED = re.compile(rf"^\s*{CLOSE_REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
_EMPTY = re.compile(
    r"<(a|b|i|em|strong|u|font|small|span|div|p|[uod]l|li|d[dt]|t[dh]|label|button|ins|h[1-6]|abbr"
    r"|time|sup|blockquote|section|article|aside|nav|header|footer|form|table|select|canvas|video"
    r"|object|iframe|script|noscript|style|title|template|textarea)"
    r"""(?:\s[^<>]*["'\s])?\s?/>|<script\b.*?(?:</script|\Z)""",
    re.IGNORECASE | re.DOTALL,
)
JOIN_REQUEST = "# highlights: remove"
_JOIN_REQUESTED = re.compile(rf"^\s*{JOIN_REQUEST}\s*$", re.IGNORECASE | re.MULTILINE)
_INSIDE_WORDS = re.compile(r"</?(?:mark|wbr|nobr|bdi)(?:[\s/][^<>]*)?>", re.IGNORECASE)
_SPAN = re.compile(r"""span\s*=\s*["']?\s*(?!1\b)\d""", re.IGNORECASE)
_WIDEST = 1000  # as in the HTML standard


def as_requested(template: str, html: str) -> str:
    """The markup that the template's comments ask to be run on."""
    html = close_empty(html) if _CLOSE_REQUESTED.search(template) else html
    html = join_words(html) if _JOIN_REQUESTED.search(template) else html
    return unmerge(html) if repeats_merged(template) else html


def close_empty(html: str) -> str:
    """XML tools write `<iframe/>`, which HTML leaves open to swallow the rest of the page."""
    return _EMPTY.sub(lambda tag: f"{tag[0][:-2]}></{tag[1]}>" if tag[1] else tag[0], html)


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
    spanning = {c.parent.mem_id for c in document.css("[rowspan], [colspan]") if c.parent}
    room = limits.PAGE_BYTES
    for group in groups:
        room = _fill(_children(group, "tr"), spanning, room)
    return (document.html or "") if room < limits.PAGE_BYTES else html


def _fill(rows: list[LexborNode], spanning: set[int], room: int) -> int:
    """Copy each merged cell into the places it covers. Returns the room left for copies."""
    above: dict[int, tuple[LexborNode, int]] = {}  # by column: a tall cell, and its last row
    for number, row in enumerate(rows):
        above = {column: tall for column, tall in above.items() if tall[1] >= number}
        if not above and row.mem_id not in spanning:
            continue
        cells = _children(row, "td", "th")
        if len(cells) == 1 and not above and _span(cells[0], "rowspan") == 1:
            continue  # a band across the table: a heading, a remark or a pager
        column = 0
        for cell in cells:
            while column in above:
                room = _charge(room, above[column][0])
                cell.insert_before(above[column][0])
                column += 1
            width, height = min(_span(cell, "colspan"), _WIDEST), _span(cell, "rowspan")
            if (width, height) != (1, 1) and cell.css_first("table") is not None:
                width = height = 1  # it lays the page out, and copies would repeat its records
            for _ in range(width - 1):
                room = _charge(room, cell)
                cell.insert_after(cell)
            if height != 1:
                last = number + height - 1 if height else len(rows)
                above.update(dict.fromkeys(range(column, column + width), (cell, last)))
            column += width
        for place in range(column, max(above, default=-1) + 1):
            copy = above[place][0] if place in above else row.parser.create_node("td")
            room = _charge(room, copy)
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


def _span(cell: LexborNode, name: str) -> int:
    """A rowspan of 0 reaches to the end of its group."""
    written = cell.attrs.get(name)
    digits = written and re.match(r"\s*(\d{1,5})", written)
    return max(int(digits[1]), name == "colspan") if digits else 1
