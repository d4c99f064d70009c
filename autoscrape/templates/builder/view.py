"""A page and its text as Hext reads them."""

import copy
from collections.abc import Iterator
from html import unescape
from itertools import islice

from lxml import etree

from autoscrape import limits
from autoscrape.page.markup import as_dom, close_empty
from autoscrape.page.page import Element, Page, having, once
from autoscrape.templates.builder.rule import NUMBER
from autoscrape.templates.preparing import join_words, unmerge
from autoscrape.text.words import collapse

Scope = tuple[Element, ...]  # the elements of one record

# Hext puts a space around every other element.
_INLINE = frozenset(
    """a abbr acronym b bdo big cite code del dfn em fieldset font i img ins kbd label legend map
    object q s samp small span strike strong sub sup tt u var""".split()  # noqa: SIM905
)


def as_seen(page: Page) -> Page:
    """The page with the tree that a browser builds. Picks are elements of this tree."""
    if as_seen not in page.readings:
        if page.html.count("<") > limits.NESTING:
            _ = page.tree  # refuses nesting that would stall the other parsers
        seen = Page(page.url, as_dom(join_words(close_empty(page.html))))
        page.readings[as_seen] = seen.readings[as_seen] = seen
        seen.readings[source_of] = page.html
    answer: Page = page.readings[as_seen]
    return answer


def source_of(page: Page) -> str:
    """The markup as it was saved."""
    return str(page.readings.get(source_of, page.html))


@once
def numbered(page: Page) -> tuple[str, list[Element]]:
    """Markup in which each element states its number, and the elements by number."""
    twin = copy.deepcopy(page.tree)
    for number, element in enumerate(twin.iter("*")):
        element.set(NUMBER, str(number))
    markup = etree.tostring(twin, method="html", encoding="unicode")
    doctype = page.html[: max(page.html.find("<html"), 0)]
    return doctype + markup, list(page.tree.iter("*"))


@once
def unmerged(page: Page) -> str:
    """The numbered markup with merged cells repeated, each copy under its original's number."""
    return unmerge(numbered(page)[0])


def cells_of(page: Page, row: Element) -> list[Element]:
    """The cell that a person sees in each column of a row, which may belong to a row above."""
    return _merged_rows(page).get(row) or list(row)


@once
def _merged_rows(page: Page) -> dict[Element, list[Element]]:
    if not having(page.tree, "rowspan", "colspan"):
        return {}
    elements = numbered(page)[1]
    blank = etree.Element("td")
    return {
        elements[int(row.attrib[NUMBER])]: [
            elements[int(cell.attrib[NUMBER])] if NUMBER in cell.attrib else blank for cell in row
        ]
        for row in Page("", unmerged(page)).tree.iter("tr")
        if NUMBER in row.attrib
    }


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
