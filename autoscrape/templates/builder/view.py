"""A page and its text as Hext reads them."""

import copy
from collections.abc import Iterator
from html import unescape
from itertools import islice

from lxml import etree

from autoscrape.page.lists.panels import opened
from autoscrape.page.lists.tables.grid import size_of
from autoscrape.page.marks import copy_marks
from autoscrape.page.markup import as_dom, close_empty
from autoscrape.page.page import Element, Page, having, once
from autoscrape.templates.preparing import copies, join_words
from autoscrape.templates.rule import NUMBER
from autoscrape.text.words import collapse

Scope = tuple[Element, ...]  # the elements of one record

# Hext puts a space around every other element.
_INLINE = frozenset(
    """a abbr acronym b bdo big cite code del dfn em fieldset font i img ins kbd label legend map
    object q s samp small span strike strong sub sup tt u var""".split()  # noqa: SIM905
)


class _Seen(Page):
    """A page that `as_seen` has prepared."""


def as_seen(page: Page) -> Page:
    """The page with the tree that a built template runs on. Picks are elements of this tree."""
    return page if isinstance(page, _Seen) else _prepared(page)


@once
def _prepared(page: Page) -> Page:
    seen = _Seen(page.url, page.html, markup=as_dom(join_words(close_empty(page.html))))
    copy_marks(page.tree, seen.tree)
    return opened(seen)  # Hext reads closed panels too


@once
def numbered(page: Page) -> tuple[str, list[Element]]:
    """Markup in which each element states its number, and the elements by number."""
    twin = copy.deepcopy(page.tree)
    for number, element in enumerate(twin.iter("*")):
        element.set(NUMBER, str(number))
    markup = etree.tostring(twin, method="html", encoding="unicode")
    doctype = page.markup[: max(page.markup.find("<html"), 0)]
    return doctype + markup, list(page.tree.iter("*"))


def cells_of(page: Page, row: Element) -> list[Element]:
    """The cell that a person sees in each column of a row, which may belong to a row above."""
    return _merged_rows(page).get(row) or list(row)


@once
def _merged_rows(page: Page) -> dict[Element, list[Element]]:
    groups = {lineage(cell)[:3][-1] for cell in having(page.tree, "rowspan", "colspan")}
    blank, merged = etree.Element("td"), {}
    for rows in (group.findall("tr") for group in groups if group.tag in ("tbody", "tfoot")):
        cells = [list(row.iterchildren("td", "th")) for row in rows]
        for row, added in zip(rows, copies(cells, _size), strict=True):
            line = merged[row] = list(row)
            for cell, before in added:
                place = len(line) if before is None else line.index(before)
                line.insert(place, blank if cell is None else cell)
    return merged


def _size(cell: Element) -> tuple[int, int]:
    return size_of(cell) if cell.find(".//table") is None else (1, 1)


def text_of(element: Element) -> str:
    """What `@text` gives: hidden text and no-break spaces included."""
    return collapse("".join(_pieces(element)) if len(element) else element.text or "")


def start_of(element: Element) -> str:
    """As much of its text as a test needs, for an element that may hold the whole page."""
    if not len(element):
        return text_of(element)
    return collapse("".join(islice(_pieces(element), 600)))


def _pieces(element: Element) -> Iterator[str]:
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag not in _INLINE:
            yield " "
        if event == "start":
            yield inner.text or ""
        elif inner is not element:
            yield inner.tail or ""


def inner_html(element: Element) -> str:
    """What `@inner-html` gives: tags, and text with its character references resolved."""
    markup = etree.tostring(element, method="html", encoding="unicode", with_tail=False)
    return unescape(markup[markup.find(">") + 1 : markup.rfind("<")])


def lineage(element: Element, scope: Scope = ()) -> list[Element]:
    """The element and its ancestors, up to and including the one in `scope`."""
    line = [element]
    while line[-1] not in scope and (parent := line[-1].getparent()) is not None:
        line.append(parent)
    return line


def position(element: Element) -> int:
    """As `:nth-child` counts."""
    parent = element.getparent()
    return 1 if parent is None else parent.index(element) + 1
